"""Checks what a program passes in."""

import os
from collections.abc import Mapping
from dataclasses import fields

from shader_lsp.api.library.shader import ShaderError
from shader_lsp.ide.diagnostics.codes import all_codes
from shader_lsp.source import limits
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.workspace.files.paths import absolute_path
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.settings.values import Reader


def code_of(text: object) -> str:
    """Without the byte order mark that `read_text` leaves."""
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    if len(text) > limits.FILE_BYTES:
        raise ShaderError(f"the text is larger than {limits.FILE_BYTES >> 20} MiB")
    return text.removeprefix("\ufeff")


def settings_of(keywords: Mapping[str, object]) -> Settings:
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
