"""Reads the settings that an editor sends as JSON."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from cattrs import BaseValidationError, Converter, transform_error

from shader_lsp.workspace.settings import Settings, editor_key

_UNSET = (None, "", "auto")
_FIELDS = {editor_key(each.name): each.name for each in fields(Settings)}


def _exactly(value: object, wanted: type) -> object:
    if not isinstance(value, wanted):
        raise TypeError(value)
    return value


def _text(value: object, _: type) -> str:
    if isinstance(value, bool):
        return str(int(value))
    return str(value if isinstance(value, int | float) else _exactly(value, str))


_converter = Converter()
_converter.register_structure_hook(bool, _exactly)
_converter.register_structure_hook_func(lambda wanted: wanted is str, _text)
# cattrs would take a lone string for a list of its letters.
_converter.register_structure_hook_func(
    lambda wanted: wanted == tuple[str, ...],
    lambda value, _: tuple(_converter.structure(_exactly(value, list), list[str])),
)


def read_editor_settings(data: Any) -> tuple[Settings, list[str]]:
    """The settings, and a complaint about each value that had to be left out. Unknown keys are the editor's own."""
    settings, complaints = Settings(), []
    for key, value in data.items() if isinstance(data, Mapping) else ():
        if key not in _FIELDS or value in _UNSET or value == []:  # Lua cannot tell an empty table from an empty list
            continue
        try:
            settings = settings.overridden_by(_converter.structure({_FIELDS[key]: value}, Settings))
        except BaseValidationError as error:
            reason = transform_error(error)[0].partition(" @ ")[0]
            complaints.append(f"the setting '{key}' cannot be {value!r} ({reason}), so it is ignored")
    return settings, complaints
