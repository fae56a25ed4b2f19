"""`[numthreads(8, 8, 1)]`, `[[vk::binding(0)]]` and the like."""

import re
from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import concrete
from shader_lsp.languages.hlsl.checking.integers import integer_value
from shader_lsp.languages.hlsl.checking.name_resolution import spelled
from shader_lsp.languages.hlsl.tables.rows import Row, rows_by_lower_name
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.types import ERROR, Scalar
from shader_lsp.source import codes
from shader_lsp.source.phrases import closest, counted, did_you_mean, listed
from shader_lsp.syntax.nodes import Node

_IMAGE_FORMAT = re.compile(
    r"(?:r|rg|rgba)(?:(?:8|16)(?:snorm)?|(?:16|32)f|(?:8|16|32)u?i)|r64u?i|r11g11b10f|rgb10a2(?:ui)?|unknown"
)
_CONTRARY = (("unroll", "loop"), ("unroll", "fastopt"))


class Attribute(NamedTuple):
    node: Node
    row: Row
    values: list[int | str | None]  # None where an argument is not known

    def number(self, position: int = 0) -> int | None:
        value = self.values[position] if position < len(self.values) else None
        return value if isinstance(value, int) else None

    @property
    def text(self) -> str:
        return self.values[0] if self.values and isinstance(self.values[0], str) else ""

    @property
    def word(self) -> str:
        """What its string stands for, in GLSL's words."""
        return _choices(self.row).get(self.text.lower(), "")


Attributes = dict[str, Attribute]  # by name, in lower case


def _choices(row: Row) -> dict[str, str]:
    return dict(each.partition(":")[::2] for each in row.listed("one"))


def read_attribute(context: Context, node: Node) -> Attribute | None:
    name_node, arguments = node.name, node.items
    name, known = spelled(name_node), rows_by_lower_name("attributes")
    row = known.get(name.lower())
    if row is None:
        if name:
            hint = did_you_mean(closest(name, (each.name for each in known.values())))
            context.report(hlsl_codes.IGNORED_ATTRIBUTE, name_node, f"unknown attribute '{name}' is ignored{hint}")
        return None
    kinds = row.parameters
    required = sum(not kind.startswith("?") for kind in kinds)
    if "variadic" in row.tags:
        kinds += kinds[-1:] * (len(arguments) - len(kinds))
    if not required <= len(arguments) <= len(kinds):
        wanted = f"{required} to " * (required < len(kinds)) + counted(len(kinds), "argument")
        wanted = f"at least {counted(required, 'argument')}" if "variadic" in row.tags else wanted
        context.report(hlsl_codes.INVALID_ATTRIBUTE, node, f"'{name}' takes {wanted}, not {len(arguments)}")
        return Attribute(node, row, [])
    return Attribute(node, row, [_value(context, row, *pair) for pair in zip(kinds, arguments, strict=False)])


def _value(context: Context, row: Row, kind: str, node: Node) -> int | str | None:
    if kind.endswith("any"):
        return None
    value = context.expression(node)
    if kind.endswith("value"):
        context.result.loose_expressions.append(value)
        return None
    if row.name.startswith("vk::ext_") and context.is_generic and _is_dependent(value):
        context.report(codes.NOT_CONSTANT, node, f"an argument of '{row.name}' cannot depend on a template's parameter")
    if (
        kind.endswith("number")
        and isinstance(value.type, Scalar)
        and value.type.is_float
        and value.constant is not None
    ):
        context.result.loose_expressions.append(concrete(context, value))
        return None
    if kind.endswith("int") and row.name.startswith("vk::") and _is_not_natural(value):
        context.result.loose_expressions.append(concrete(context, value))
        message = f"DXC does not use this value: '{row.name}' needs a whole number that is not negative"
        context.report(hlsl_codes.IGNORED_ATTRIBUTE, node, message)
        return None
    if kind.endswith(("int", "number")):
        if "on" not in row.tags:
            return integer_value(context, value, f"an argument of '{row.name}'")
        if isinstance(value.constant, int) and value.constant < 0:
            context.report(hlsl_codes.IGNORED_ATTRIBUTE, node, f"the count of '{row.name}' cannot be negative")
        context.result.loose_expressions.append(value)  # a statement's attribute is only a hint
        return None
    if not isinstance(value, tree.StringLiteral):
        if value.type is not ERROR:
            context.report(hlsl_codes.INVALID_ATTRIBUTE, node, f"'{row.name}' needs a string")
        return None
    text, choices = value.text[1:-1], _choices(row)
    if row.name == "vk::image_format" and not _IMAGE_FORMAT.fullmatch(text):
        message = f'"{text}" is ignored, as it is no format that DXC knows, such as "rgba8" or "r32f"'
        context.report(hlsl_codes.IGNORED_ATTRIBUTE, node, message)
    if choices and text.lower() not in choices:
        allowed = listed(f'"{each}"' for each in choices)
        context.report(hlsl_codes.INVALID_ATTRIBUTE, node, f"'{row.name}' needs {allowed}")
    return text


def _is_not_natural(value: tree.Expression) -> bool:
    return isinstance(value.constant, float) or (isinstance(value.constant, int) and value.constant < 0)


def _is_dependent(value: tree.Expression) -> bool:
    return value.phase is Phase.CONSTANT and value.constant is None and isinstance(value.type, Scalar)


def vulkan_layout(attributes: Attributes) -> dict[str, int | None]:
    layout: dict[str, int | None] = {}
    for attribute in attributes.values():
        keys = attribute.row.listed("layout")
        if not attribute.row.parameters:
            layout |= dict.fromkeys(keys)
        layout |= {key: value for key, value in zip(keys, attribute.values, strict=False) if isinstance(value, int)}
    if "vk::binding" in attributes:
        layout.setdefault("set", 0)
    if format_ := attributes.get("vk::image_format"):
        layout[format_.text] = None
    return layout


def statement_hints(context: Context, attributes: Attributes, statement: str) -> frozenset[str]:
    hints = []
    for first, second in _CONTRARY:
        if first in attributes and second in attributes:
            message = f"'{first}' cannot be combined with '{second}'"
            context.report(hlsl_codes.INVALID_ATTRIBUTE, attributes[second].node, message)
    if "branch" in attributes and "flatten" in attributes:
        message = "'branch' cannot be combined with 'flatten'; DXC refuses that where an entry point reaches it"
        context.report(hlsl_codes.UNSUPPORTED_USE, attributes["flatten"].node, message)
    for attribute in attributes.values():
        if statement in attribute.row.listed("on"):
            hints += attribute.row.listed("hint")
        else:
            message = f"'{attribute.row.name}' means nothing before this statement, and is ignored"
            context.report(hlsl_codes.IGNORED_ATTRIBUTE, attribute.node, message)
    return frozenset(hints)
