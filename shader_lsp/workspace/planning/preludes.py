"""Works out what is read before a file: a default version, a host's declarations, the user's files."""

from dataclasses import dataclass, field

from shader_lsp.semantics.detection import Host, Inference
from shader_lsp.semantics.model.options import Stage
from shader_lsp.workspace.files.names import has_version_line
from shader_lsp.workspace.files.store import Files
from shader_lsp.workspace.planning.language_detection import code_of
from shader_lsp.workspace.planning.plan import Prelude
from shader_lsp.workspace.settings.model import HOSTS, Settings


@dataclass(slots=True)
class Prefix:
    preludes: list[Prelude] = field(default_factory=list)
    hosts: list[Host] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)


def prefix_of(
    files: Files, path: str, code: str, inference: Inference, settings: Settings, stage: Stage | None
) -> Prefix:
    prefix, names = Prefix(), list(settings.preludes or ())
    if path in names:
        del names[names.index(path) :]
    if names:
        prefix.reasons["preludes"] = "the settings say so"
    # The user's preludes may declare what a host would, or hold the version.
    code = "\n".join([*(code_of(file) for name in names if name not in HOSTS and (file := files.get(name))), code])
    if settings.preludes != () and set(names).isdisjoint(HOSTS) and (seen := inference.recognised_host(code)):
        names.insert(0, seen[0])
        prefix.reasons["preludes"] = f"'{seen[1]}' shows that the code is for {seen[0]}"
    for name in names:
        if name not in HOSTS:
            prefix.preludes.append(Prelude(name))
        elif host := inference.host(name, code, stage):
            prefix.hosts.append(host)
            prefix.preludes.append(Prelude(host.prelude.path, host.prelude.text))
    version = next((host.version for host in prefix.hosts if host.version), settings.default_version)
    if version and (line := inference.version_line(version)) and not has_version_line(code):
        prefix.preludes.insert(0, Prelude(f"<{line}>", f"{line}\n"))
        prefix.reasons["version"] = f"the file states no version, so it is read as {version}"
    return prefix
