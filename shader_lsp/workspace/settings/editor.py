"""Reads the settings that an editor sends as JSON."""

import re
from collections.abc import Mapping
from typing import Any

from shader_lsp.workspace.settings.model import Settings, editor_key
from shader_lsp.workspace.settings.schema import typed_fields
from shader_lsp.workspace.settings.values import Reader

# Lua cannot tell an empty table from an empty list, so both mean "not set" for every type.
_UNSET: tuple[object, ...] = (None, "", "auto", [], {})
_FIELDS = {editor_key(name): (each, type_) for name, (each, type_) in typed_fields(Settings).items()}
_FOLDER_VARIABLE = re.compile(r"\$\{workspace(?:Folder|Root)(?::([^}]*))?\}")


def read_editor_settings(data: Any) -> tuple[Settings, list[str]]:
    """The settings, and a complaint about each value that had to be left out. Unknown keys are the editor's own."""
    reader, found = Reader(is_stored=False), {}
    for key, value in data.items() if isinstance(data, Mapping) else ():
        if key in _FIELDS and value not in _UNSET:
            each, type_ = _FIELDS[key]
            if (result := reader.value(type_, value, (key,), each.metadata)) is not None:
                found[each.name] = result
    return Settings(**found), [f"{each.message}, so it is ignored" for each in reader.complaints]


def placed_in(settings: Settings, folder: str, named_folders: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """With paths that start from an opened folder, and a complaint about each include folder that does not exist."""

    def value(match: re.Match[str]) -> str:
        return folder if match[1] is None else named_folders.get(match[1], match[0])

    placed = settings.based_at(folder, lambda path: _FOLDER_VARIABLE.sub(value, path))
    return placed, [f"there is no include folder '{each}'" for each in placed.missing_folders()]
