"""Naming a header checks the shaders that include it, as a change to it may break any of them."""

from collections.abc import Sequence
from typing import NamedTuple

from shader_lsp.workspace.file_names import is_header_name, stage_from_name
from shader_lsp.workspace.files import normal_path
from shader_lsp.workspace.settings import Settings
from shader_lsp.workspace.workspace import Workspace


class Work(NamedTuple):
    path: str
    is_includer: bool = False  # checked only for the sake of the next input


def with_includers(workspace: Workspace, inputs: Sequence[str], named: Sequence[str], settings: Settings) -> list[Work]:
    """Each includer comes once, right before the first named header that it may read."""
    if settings.includer or settings.stage or settings.entry:  # these say how to read the file, so it has one context
        return [*map(Work, inputs)]
    known, wanted, result = set(map(normal_path, inputs)), set(named), []
    for given in inputs:
        path = normal_path(given)
        may_be_header = given in wanted and not stage_from_name(path) and workspace.files.get(path)
        for includer in workspace.includers(path) if may_be_header else ():
            if includer not in known and not is_header_name(includer):
                known.add(includer)
                result.append(Work(includer, is_includer=True))
        result.append(Work(given))
    return result
