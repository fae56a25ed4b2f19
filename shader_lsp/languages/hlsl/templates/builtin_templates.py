"""The types that take arguments: `vector<>`, `matrix<>`, textures, buffers and other objects."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.layout.packing import STRUCTURED
from shader_lsp.languages.hlsl.tables import builtins, objects
from shader_lsp.languages.hlsl.types.entities import Enumeration, TemplateArgument
from shader_lsp.languages.hlsl.version import LanguageVersion
from shader_lsp.semantics.layout import layout_of
from shader_lsp.semantics.model.types import (
    ERROR,
    FLOAT,
    VOID,
    Numeric,
    Scalar,
    Struct,
    Type,
    Vector,
    contains,
    is_error,
    matrix,
    vector,
)
from shader_lsp.source.phrases import counted
from shader_lsp.syntax.nodes import Node

_SHAPES = {"vector": ["?scalar", "?size"], "matrix": ["?scalar", "?size", "?size"]}
_WANTED = {
    "scalar": "a scalar type",
    "size": "a number from 1 to 4",
    "int": "a number",
    "texel": "a scalar or vector type",
    "typed": "a type of at most 16 bytes",
    "struct": "a struct",
    "element": "a type of data",
}
_TEXEL_BYTES = 16


def _row(name: str, version: LanguageVersion) -> objects.ObjectRow | None:
    return builtins.object_row(name.removeprefix(builtins.VULKAN_NAMESPACE), version)


def is_template(name: str, version: LanguageVersion) -> bool:
    return name in _SHAPES or bool((row := _row(name, version)) and row.parameters)


def _suits(kind: str, value: TemplateArgument) -> bool:
    if isinstance(value, int):
        return kind == "int" or (kind == "size" and 1 <= value <= 4)
    if kind == "texel":
        return isinstance(value, Scalar | Vector)
    if kind == "typed":
        return _suits("element", value) and (isinstance(value, Numeric) or not is_oversized(value))
    if kind in ("scalar", "struct"):
        return isinstance(value, Scalar if kind == "scalar" else Struct)
    return kind == "element" and value is not VOID and not contains(value, _is_resource)


def is_oversized(texel: Type) -> bool:
    """DXC minds a vector or matrix that is too large only if the resource is used."""
    return layout_of(texel, STRUCTURED).size > _TEXEL_BYTES


def _is_resource(type_: Type) -> bool:
    return bool(objects.tag_of(type_, "register"))


def instance(context: Context, where: Node, name: str, nodes: list[Node], values: list[TemplateArgument]) -> Type:
    row = _row(name, context.version)
    kinds = row.parameters if row else _SHAPES[name]
    required = sum(not kind.startswith("?") for kind in kinds)
    if not required <= len(values) <= len(kinds):
        bound = f"at most {counted(len(kinds), 'argument')}" if values else f"{counted(required, 'argument')} in '<>'"
        bound = counted(required, "argument") if values and len(values) < required else bound
        context.report(hlsl_codes.INVALID_TEMPLATE, where, f"'{name}' takes {bound}")
        return ERROR
    is_sound = True
    for kind, node, value in zip((kind.lstrip("?") for kind in kinds), nodes, values, strict=False):
        if isinstance(value, Type) and is_error(value):
            is_sound = False
        elif not _suits(kind, value):
            shown = context.quoted(value) if isinstance(value, Type) else value
            context.report(hlsl_codes.INVALID_TEMPLATE, node, f"'{name}' needs {_WANTED[kind]} here, not {shown}")
            is_sound = False
    if not is_sound:
        return ERROR
    if row:
        words = {each.text for each in nodes[0].modifiers.children} if nodes and nodes[0].kind == "modified" else set()
        return objects.object_type(row, tuple(values), "".join(words & {"unorm", "snorm"}))
    scalar = next((each for each in values if isinstance(each, Scalar)), FLOAT)
    scalar = scalar.underlying if isinstance(scalar, Enumeration) else scalar
    first, second, *_ = (*(each for each in values if isinstance(each, int)), 4, 4)
    return vector(scalar, first) if name == "vector" else matrix(scalar, second, first)
