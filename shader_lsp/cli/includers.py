"""Naming a header checks the shaders that include it, as a change to it may break any of them."""

from collections.abc import Sequence

from shader_lsp.cli.inputs import Outcome
from shader_lsp.workspace.files.names import is_header_name, stage_from_name
from shader_lsp.workspace.files.store import normal_path
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace


def further_includers(
    workspace: Workspace, inputs: Sequence[str], named: Sequence[str], settings: Settings
) -> list[str]:
    """The shaders that may read a named file and are no inputs themselves, spelt in the manner of that file."""
    if settings.includer or settings.stage or settings.entry:  # these say how to read the file, so it has one context
        return []
    known, wanted, result = set(map(normal_path, inputs)), set(named), []
    for given in inputs:
        path = normal_path(given)
        may_be_header = given in wanted and not stage_from_name(path) and workspace.files.get(path)
        for includer in workspace.includers(path) if may_be_header else ():
            if includer not in known and not is_header_name(includer):
                known.add(includer)
                result.append(Outcome(given, None, []).shown_path(includer))
    return result
