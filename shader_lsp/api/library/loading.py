"""`load` and `loads`."""

import os
from collections.abc import Mapping
from dataclasses import fields, replace

from shader_lsp.api.inputs import STDIN, outcomes, workspace_for
from shader_lsp.api.library.calls import isolated
from shader_lsp.api.library.shader import Shader, ShaderError, shader_of
from shader_lsp.ide.diagnostics.codes import all_codes
from shader_lsp.source import limits
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.paths import absolute_path
from shader_lsp.workspace.settings.model import NO_INCLUDER, Settings
from shader_lsp.workspace.settings.values import Reader


def load(path: str | os.PathLike[str], **settings: object) -> Shader:
    """Reads and checks a file. The keywords are the settings, such as `defines={"LAMPS": 4}`; shader-lsp.toml applies.

    Errors in the shader become its `diagnostics`. Raises OSError if the file cannot be read, and ShaderError if it
    cannot be checked at all.
    """
    return isolated(lambda: _load(os.fsdecode(path), None, _settings(settings)))


def loads(text: str, *, path: str | os.PathLike[str] = "string", **settings: object) -> Shader:
    """As `load`, for code that is taken to be at `path`. Give `language`, unless the path or the code shows it."""
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    if len(text) > limits.FILE_BYTES:
        raise ShaderError(f"the text is larger than {limits.FILE_BYTES >> 20} MiB")

    def work() -> Shader:
        given = _settings(settings)
        given = replace(given, includer=given.includer or NO_INCLUDER)
        return _load(os.fsdecode(path), text.removeprefix("\ufeff").rstrip("\0"), given)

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


def _settings(keywords: Mapping[str, object]) -> Settings:
    known = [each.name for each in fields(Settings)]
    for name in keywords:
        if name not in known:
            raise TypeError(f"there is no setting '{name}'{did_you_mean(closest(name, known))}")
    reader = Reader(is_stored=False)
    settings = reader.record(Settings, {name: _plain(value) for name, value in keywords.items() if value is not None})
    complaints = [each.message for each in reader.complaints]
    complaints += [f"there is no diagnostic code '{each}'" for each in settings.severities if each not in all_codes()]
    if complaints:
        raise ValueError("; ".join(complaints))
    return settings.based_at(absolute_path(""))


def _plain(value: object) -> object:
    """As TOML would hold it."""
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return value.item() if type(value).__module__ == "numpy" and hasattr(value, "item") else value
