"""`load` and `loads`."""

import os
from dataclasses import replace

from shader_lsp.api.inputs import STDIN, outcomes, workspace_for
from shader_lsp.api.library.arguments import code_of, settings_of
from shader_lsp.api.library.calls import isolated
from shader_lsp.api.library.shader import Shader, shader_of
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.settings.model import NO_INCLUDER, Settings


def load(path: str | os.PathLike[str], **settings: object) -> Shader:
    """Reads and checks a file. The keywords are the settings, such as `defines={"LAMPS": 4}`; shader-lsp.toml applies.

    Errors in the shader become its `diagnostics`. Raises OSError if the file cannot be read, and ShaderError if it
    cannot be checked at all.
    """
    return isolated(lambda: _load(os.fsdecode(path), None, settings_of(settings)))


def loads(text: str, *, path: str | os.PathLike[str] = "shader-text", **settings: object) -> Shader:
    """As `load`, for code that is taken to be at `path`. Give `language`, unless the path or the code shows it."""

    def work() -> Shader:
        given = settings_of(settings)
        given = replace(given, includer=given.includer or NO_INCLUDER)
        return _load(os.fsdecode(path), code_of(text).rstrip("\0"), given)

    return isolated(work)


def _load(given: str, text: str | None, settings: Settings) -> Shader:
    given = f"./{given}" if given == STDIN else given
    workspace = workspace_for([given])
    path = workspace.files.reach(given)
    if text is None:
        workspace.files.read(path)  # for its OSError
    elif os.path.isdir(path):  # noqa: PTH112 - never raises
        raise ValueError(f"'{given}' is a folder; give the text another `path`")
    else:
        workspace.files.buffers[path] = SourceFile(path, text)
    return shader_of(next(outcomes([given], settings, workspace)), workspace, settings)
