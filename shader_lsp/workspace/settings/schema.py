"""The types of the settings as JSON Schema, and in words."""

from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from shader_lsp.source.phrases import listed
from shader_lsp.workspace.settings.model import Settings

Json = dict[str, Any]

_WORDS = {"boolean": "true or false", "array": "a list of strings", "object": "a table"}


def typed_fields(owner: Any) -> dict[str, tuple[Field[Any], Any]]:
    """The fields of a dataclass, each with its type less None."""
    hints = get_type_hints(owner)
    return {each.name: (each, _without_none(hints[each.name])) for each in fields(owner)}


@cache
def switch_values() -> list[tuple[str, Any]]:
    """Each setting of a language's own that has few values, with each of them."""
    switches = ((name, type_) for name, (each, type_) in typed_fields(Settings).items() if "switch" in each.metadata)
    return [(name, value) for name, type_ in switches for value in ((True,) if type_ is bool else get_args(type_))]


def _without_none(type_: Any) -> Any:
    is_union = get_origin(type_) in (Union, UnionType)
    return next(each for each in get_args(type_) if each is not NoneType) if is_union else type_


def schema_of(type_: Any, pattern: str | None = None) -> Json:
    origin, arguments = get_origin(type_), get_args(type_)
    matching = {"pattern": f"^(?:{pattern})$"} if pattern else {}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is tuple:
        return {"type": "array", "items": {"type": "string", **matching}}
    if origin is Mapping:
        names = {"propertyNames": matching} if matching else {}
        is_list = get_origin(arguments[1]) is tuple  # of a macro's values, which need no quotes
        values = {"type": "array", "items": schema_of(str), "minItems": 1} if is_list else schema_of(arguments[1])
        return {"type": "object", **names, "additionalProperties": values}
    if is_dataclass(type_):
        properties = {
            name: {"description": each.metadata["about"], **schema_of(kind, each.metadata.get("pattern"))}
            for name, (each, kind) in typed_fields(type_).items()
            if "local" not in each.metadata
        }
        return {"type": "object", "properties": properties, "additionalProperties": False}
    if issubclass(type_, Enum):
        return {"enum": [each.value for each in type_]}
    return {"type": "boolean"} if type_ is bool else {"type": ["string", "number", "boolean"], **matching}


def described(type_: Any) -> str:
    schema = schema_of(type_)
    return listed(map(repr, schema["enum"])) if "enum" in schema else _WORDS.get(str(schema["type"]), "a string")
