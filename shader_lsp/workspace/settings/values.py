"""Validates JSON or TOML data as settings. An invalid key or value is reported and skipped."""

import json
import re
from collections.abc import Mapping
from dataclasses import is_dataclass
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from cattrs import Converter

from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.workspace.settings.combinations import MOST_VALUES
from shader_lsp.workspace.settings.model import Settings, editor_key
from shader_lsp.workspace.settings.schema import described, typed_fields

Keys = tuple[str | int, ...]
_T = TypeVar("_T")


class Complaint(NamedTuple):
    keys: Keys  # the way to it from the top of the data
    message: str


def _exactly(value: object, wanted: type) -> object:
    if not isinstance(value, wanted):
        raise TypeError(value)
    return value


def _text(value: object, wanted: type[str]) -> str:
    """Serves the enumerations of strings too."""
    if isinstance(value, bool):
        return str(int(value))
    text = str(value if isinstance(value, int | float | Decimal) else _exactly(value, str))
    if "\0" in text:
        raise ValueError(text)
    return wanted(text)


def _plain(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else str(value)


def _is_literal(wanted: Any) -> bool:
    return get_origin(wanted) is Literal


_converter = Converter(detailed_validation=False)
_converter.register_structure_hook(bool, _exactly)
_converter.register_structure_hook(str, _text)
# A version is as good with quotes as without.
_converter.register_structure_hook_func(
    _is_literal,
    lambda value, wanted: {str(each): each for each in get_args(wanted)}[str(value)],
)
# cattrs would take a lone string for a list of its letters.
_converter.register_structure_hook_func(
    lambda wanted: wanted == tuple[str, ...],
    lambda value, _: tuple(_converter.structure(_exactly(value, list), list[str])),
)


class Reader:
    def __init__(self, *, is_stored: bool) -> None:
        """`is_stored`: the data comes with a project, and so cannot hold the settings that are marked `local`."""
        self._is_stored = is_stored
        self.complaints: list[Complaint] = []

    def record(self, owner: type[_T], data: Mapping[str, Any], keys: Keys = (), other_keys: tuple[str, ...] = ()) -> _T:
        """`other_keys` are those that the caller reads itself."""
        every = typed_fields(owner).items()
        known = {name: entry for name, entry in every if not (self._is_stored and "local" in entry[0].metadata)}
        found = {}
        for name, value in data.items():
            if name in known:
                found[name] = self.value(known[name][1], value, (*keys, name), known[name][0].metadata)
            elif name not in other_keys:
                hint = did_you_mean(closest(name, [*known, *other_keys]))
                self.complaints.append(Complaint((*keys, name), f"there is no setting '{name}'{hint}"))
        return owner(**{name: value for name, value in found.items() if value is not None})

    def value(self, type_: Any, value: Any, keys: Keys, rules: Mapping[str, str] | None = None) -> Any:
        """None for a wrong one."""
        rules = rules or {}
        is_table = get_origin(type_) is Mapping
        if is_table and isinstance(value, Mapping):
            table = self._table(get_args(type_)[1], value, keys, rules)
            listed = tuple(each for values in table.values() if isinstance(values, tuple) for each in values)
            return None if self._within_limit(listed, keys) is None else table
        if isinstance(type_, type) and is_dataclass(type_) and isinstance(value, Mapping):
            return self.record(type_, value, keys)
        try:
            result = None if is_table or is_dataclass(type_) else _converter.structure(value, type_)
        except (KeyError, TypeError, ValueError):
            result = None
        if isinstance(result, tuple) and "pattern" in rules:
            return self._within_limit(tuple(self._table(str, dict.fromkeys(result, ""), keys, rules)), keys)
        if result is None or ("pattern" in rules and not re.fullmatch(rules["pattern"], result)):
            self.reject(keys, value, rules["like"] if "like" in rules and type_ is str else described(type_))
            return None
        return result

    def reject(self, keys: Keys, value: object, wanted: str) -> None:
        name = ".".join(key for key in keys if isinstance(key, str))
        shown = repr(value) if isinstance(value, str) else json.dumps(value, default=_plain, ensure_ascii=False)
        self.complaints.append(Complaint(keys, f"'{name}' cannot be {shown}; it must be {wanted}"))

    def _table(self, type_: Any, data: Mapping[str, Any], keys: Keys, rules: Mapping[str, str]) -> dict[str, Any]:
        found = {}
        for name, value in data.items():
            if "pattern" in rules and not re.fullmatch(rules["pattern"], name):
                self.complaints.append(Complaint((*keys, name), f"'{name}' in '{keys[-1]}' is not {rules['like']}"))
            elif value == [] and get_origin(type_) is tuple:
                self.reject((*keys, name), value, "a list of at least one value")
            elif (result := self.value(type_, value, (*keys, name))) is not None:
                found[name] = result
        return found

    def _within_limit(self, values: tuple[str, ...], keys: Keys) -> tuple[str, ...] | None:
        if len(values) <= MOST_VALUES:
            return values
        self.complaints.append(Complaint(keys, f"'{keys[-1]}' has over {MOST_VALUES} values"))
        return None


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
