"""The states that a pass or an object sets."""

from collections.abc import Mapping
from typing import TypeAlias

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import concrete
from shader_lsp.languages.hlsl.checking.summary import Setting
from shader_lsp.languages.hlsl.effects import shaders
from shader_lsp.languages.hlsl.effects.state_table import SAMPLER, StateTable, state_table
from shader_lsp.languages.hlsl.tables.rows import Row
from shader_lsp.languages.hlsl.types.traits import holds_numbers, is_unknown
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Image, Opaque, Type
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.syntax.nodes import ABSENT, NAME, Node

_Value: TypeAlias = Expression | EntryPoint | str | None


def _table(context: Context) -> StateTable:
    assert context.version.compiler
    return state_table(context.version.compiler.states)


def check_states(context: Context, node: Node, block: str) -> dict[str, Setting]:
    rows, settings = _table(context).blocks[block], {}
    for state in node.children:
        if state.kind == "states":  # of one element of an array
            check_states(context, state, block)
        elif state.kind in ("state", "state_call") and (row := _row(context, state.name, rows, block)):
            settings[row.name] = Setting(context.span(state.name), _check_state(context, state, row))
    return settings


def _row(context: Context, name: Node, rows: Mapping[str, Row], block: str) -> Row | None:
    assert context.version.compiler
    row = rows.get(name.text.lower())
    if row is None or (context.version.compiler.heeds_case and name.text != row.name and "any_case" not in row.tags):
        message = f"a {block} has no state '{name.text}'"
        context.report_unknown(hlsl_codes.INVALID_STATE, name, message, (each.name for each in rows.values()))
    return row


def _check_state(context: Context, state: Node, row: Row) -> _Value:
    if ("calls" in row.tags) != (state.kind == "state_call"):
        way = "(...)" if "calls" in row.tags else " = ..."
        context.report(hlsl_codes.INVALID_STATE, state.name, f"this is written '{row.name}{way};'")
        return None
    if state.kind == "state":
        if state.index is not ABSENT:
            _check_value(context, state.index, row, "number")
        return _check_value(context, state.value, row, row.tags.get("takes", "shader"))
    kinds, arguments = row.listed("calls"), state.items
    least = sum(not kind.startswith("?") for kind in kinds)
    if not least <= len(arguments) <= len(kinds):
        bound = counted(len(kinds), "argument") if least == len(kinds) else f"{least} to {len(kinds)} arguments"
        context.report(codes.NO_OVERLOAD, state.name, f"'{row.name}' takes {bound}, not {len(arguments)}")
        return None
    values = [_check_value(context, each, row, kind.lstrip("?")) for kind, each in zip(kinds, arguments, strict=False)]
    return values[0]


def _check_value(context: Context, node: Node, row: Row, kind: str) -> _Value:
    assert context.version.compiler
    words = _table(context).words.get(kind)
    if kind == "shader" and context.version.compiler.names_shaders:
        return shaders.check_named_shader(context, node, Stage(row.tags["shader"]))
    if kind == "shader" and shaders.is_shader(node):
        return shaders.check_shader(context, node, Stage(row.tags["shader"]))
    if node.kind == NAME and words and (word := words.get(node.text.lower())):
        return word
    if node.kind == NAME and context.lookup(node.text) is None:
        return _unknown_word(context, node, row, kind)
    if node.kind == "parenthesized":
        return _check_value(context, node.expression, row, kind)
    if node.kind == "states":
        check_states(context, node, SAMPLER)
    elif node.kind == "initializer_list":
        for each in node.children:
            _check_value(context, each, row, kind)
    elif node.kind == "binary" and node.operator.kind in ("|", "+") and words:
        _check_value(context, node.left, row, kind)
        _check_value(context, node.right, row, kind)
    else:
        return _check_expression(context, node, row, kind)
    return None


def _check_expression(context: Context, node: Node, row: Row, kind: str) -> Expression | None:
    value = concrete(context, context.expression(node))
    context.result.loose_expressions.append(value)
    if is_unknown(value.type):
        return None
    if value.constant != 0 and (wanted := _wanted(context, value.type, row, kind)):
        context.report(codes.TYPE_MISMATCH, value, f"'{row.name}' needs {wanted}, not {context.quoted(value.type)}")
        return None
    if "constant" in row.tags and value.phase is not Phase.CONSTANT:
        context.report(codes.NOT_CONSTANT, value, f"'{row.name}' needs a constant value")
    return value


def _unknown_word(context: Context, name: Node, row: Row, kind: str) -> _Value:
    """A name that is neither declared nor one of the state's own words."""
    words = _table(context).words.get(kind)
    if name.text.lower() == "null" or kind == "words":
        return name.text
    if name.text.lower() in ("true", "false") or context.may_be_skipped(name.text):
        return _check_expression(context, name, row, "any")
    if words:
        spellings = (each.upper() if name.text.isupper() else each for each in words.values())
        context.report_unknown(codes.UNDECLARED_NAME, name, f"'{name.text}' is not a value of '{row.name}'", spellings)
    elif "lenient" in row.tags:
        message = f"'{name.text}' is not declared; MonoGame takes that, but FXC does not"
        context.report_unknown(hlsl_codes.UNDECLARED_TEXTURE, name, message, context.visible_names())
    else:
        _check_expression(context, name, row, kind)
    return None


def _wanted(context: Context, type_: Type, row: Row, kind: str) -> str:
    """What the state needs, unless the type is that."""
    assert context.version.compiler
    name = type_.name.lower() if isinstance(type_, Opaque) else ""
    if kind == "shader":
        wanted = row.name.removeprefix("Set")
        # Stream output makes a geometry shader of another stage's.
        fits = name == wanted.lower() or (wanted == "GeometryShader" and name.endswith("shader"))
        return "" if fits else f"a '{wanted}'"
    if kind == "texture":
        return "" if isinstance(type_, Image) or name.startswith("texture") else "a texture"
    if kind in _table(context).blocks:
        return "" if name == kind.lower() else f"a '{kind}'"
    return "" if kind == "any" or holds_numbers(type_) else "a number"
