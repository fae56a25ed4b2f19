"""Puts in order what is read before a shader: a version line, the host's preludes and the user's."""

from collections.abc import Sequence
from pathlib import PurePath

from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.detection import Detection
from shader_lsp.workspace.files.names import has_version_line
from shader_lsp.workspace.planning.plan import Prelude
from shader_lsp.workspace.settings.model import HOSTS, Settings


def preludes_for(
    setup: Setup, settings: Settings, names: Sequence[str], code: str, detection: Detection, reasons: dict[str, str]
) -> tuple[Prelude, ...]:
    """`names` are the user's, among which a host's name marks the place of its preludes. Adds to `reasons`."""
    result = [Prelude(name) for name in names if name not in HOSTS]
    place = next((at for at, name in enumerate(names) if name in HOSTS), 0)
    result[place:place] = (Prelude(name, text, is_sought=text is None) for name, text in setup.preludes)
    has_host = any(PurePath(name).stem in HOSTS for name, _ in setup.preludes[:1])
    if names or has_host:
        reasons["preludes"] = "the settings say so" if names else reasons["dialect"]
    # A system of modules has its own ways to read the defines.
    if not setup.overlay and (constants := detection.declarations_for(code, settings.defines)):
        result.insert(0, Prelude("<defines>", constants))
    # Such a host writes the version line itself.
    version = (has_host and setup.default_version) or settings.default_version
    if version and (line := detection.version_line(version)) and not has_version_line(code):
        result.insert(0, Prelude(f"<{line}>", f"{line}\n"))
        reasons["version"] = f"the file states no version, so it is read as {version}"
    return tuple(result)
