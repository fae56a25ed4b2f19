"""Walks an expression's syntax and gives its typed tree. The rule for each kind lives in its own module."""

import math
from collections.abc import Callable

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import access, calls, casts, name_resolution, operators
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import concrete, contents
from shader_lsp.languages.hlsl.declarations.specifiers import check_place, read_specifier, with_dimensions
from shader_lsp.languages.hlsl.effects.declarations import misplaced_value
from shader_lsp.languages.hlsl.layout.packing import STRUCTURED
from shader_lsp.languages.hlsl.tables import builtins
from shader_lsp.languages.hlsl.types.entities import FunctionTemplate, Record
from shader_lsp.languages.hlsl.types.literals import read_number
from shader_lsp.languages.hlsl.types.traits import is_unknown
from shader_lsp.languages.hlsl.warnings import precedence
from shader_lsp.semantics import c_rules
from shader_lsp.semantics.layout import layout_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import STRING, UINT, VOID, Struct, Type, contains, is_error, is_opaque
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent, Span
from shader_lsp.syntax.nodes import NAME, NUMBER, Node, Token


def check_expression(context: Context, node: Node) -> Expression:
    return _CHECKS[node.kind](context, node)


def _path(context: Context, node: Node) -> Expression:
    if node.kind == NAME and type(meaning := context.lookup(node.text)) is Variable:  # most are, and need no more
        return access.use_variable(context, node, node, meaning)
    return name_resolution.as_value(context, node, name_resolution.resolve(context, node))


def _number(context: Context, node: Node) -> Expression:
    text = node.text
    if context.version.compiler and text[-1] in "fFhH" and text[:-1].isdigit():
        text = f"{text[:-1]}.{text[-1]}"
    literal = read_number(text, context.version.has_16_bit_types)
    if isinstance(literal, str):
        return context.reject(codes.INVALID_LITERAL, node, literal)
    if literal[1] == math.inf and "#" not in node.text:
        context.report(
            hlsl_codes.CHANGED_CONSTANT,
            node,
            f"this is too large for {context.quoted(literal[0])}, and becomes infinity",
        )
    return tree.literal(node, *literal)


def _strings(context: Context, node: Node) -> Expression:
    text = "".join(piece.text[1:-1] for piece in node.children)
    return tree.StringLiteral(node.start, node.end, STRING, f'"{text}"')


def _parenthesized(context: Context, node: Node) -> Expression:
    inner = check_expression(context, node.expression)
    if type(inner) is tree.Assign:
        context.body.inner_changes.add(inner)
    return c_rules.parenthesized(node, inner)


def _overloaded(
    context: Context, where: Extent, sign: Extent, symbol: str, holder: Expression, *arguments: Expression
) -> Expression | None:
    """The call of the holder's own operator, if it has one."""
    if not isinstance(holder.type, Record):
        return None
    found = holder.type.find(f"operator{symbol}")
    if not isinstance(found, tuple):
        return None if holder.type.is_complete else context.invalid(where, holder, *arguments)
    if symbol != "[]":  # DXC finds no other operator that is a template
        found = tuple(each for each in found if not isinstance(each, FunctionTemplate))
    if not found or not (arguments or symbol == "()"):
        kind = "takes one operand" if found else "is a template"
        context.report(codes.INVALID_OPERANDS, sign, f"DXC never uses an operator that {kind}; call a named method")
        return context.invalid(where, holder, *arguments)
    name = Token(NAME, f"operator{symbol}", sign.start, sign.end, context.span(sign))
    return calls.call(context, calls.CallSite(where, name, list(arguments), found, "", holder))


def _binary(context: Context, node: Node) -> Expression:
    left_node, sign, right_node = node.children
    left, right = check_expression(context, left_node), check_expression(context, right_node)
    if sign.kind in precedence.SIGNS and "binary" in (left_node.kind, right_node.kind):
        precedence.check_binary(context, node, left, right)
    return _overloaded(context, node, sign, sign.kind, left, right) or operators.binary(
        context, node, sign, left, right
    )


def _assign(context: Context, node: Node) -> Expression:
    target = check_expression(context, node.left)
    if node.right.kind == "initializer_list":
        source = casts.initializer(context, node.right, target.type, "this assignment")
    else:
        source = check_expression(context, node.right)
    return operators.assign(context, node, node.operator, target, source)


def _prefix(context: Context, node: Node) -> Expression:
    sign, operand = node.operator, check_expression(context, node.operand)
    return _overloaded(context, node, sign, sign.kind, operand) or operators.unary(context, node, sign.kind, operand)


def _select(context: Context, node: Node) -> Expression:
    condition, first, second = [
        check_expression(context, child) for child in (node.condition, node.then, node.otherwise)
    ]
    if node.condition.kind == "binary":
        precedence.check_selection(context, node.condition, condition)
    return operators.select(context, node, condition, first, second)


def _comma(context: Context, node: Node) -> Expression:
    operands = [concrete(context, check_expression(context, child)) for child in node.children]
    holder = operands[0].type
    if isinstance(holder, Record) and isinstance(holder.find("operator,"), tuple):
        sign = Span(context.anchor, node.left.end, node.right.start)
        return _overloaded(context, node, sign, ",", *operands) or context.invalid(node, *operands)
    return tree.Comma(node.start, node.end, operands[-1].type, operands)


def _cast(context: Context, node: Node) -> Expression:
    specified = read_specifier(context, node.specifier)
    check_place(context, specified, "a type")
    target = with_dimensions(context, specified.type, node.dimensions)
    return casts.cast(context, node, target, check_expression(context, node.operand))


def _sizeof(context: Context, node: Node) -> Expression:
    """The size that the type has in a structured buffer on D3D."""
    operand = node.operand
    found = name_resolution.type_or_value(context, operand.expression if operand.kind == "parenthesized" else operand)
    if isinstance(found, Expression):
        context.result.loose_expressions.append(found := concrete(context, found))
    type_ = found if isinstance(found, Type) else found.type
    if is_unknown(type_):
        return tree.Invalid(node.start, node.end, UINT, [], phase=Phase.CONSTANT)
    if type_ in (VOID, STRING) or contains(type_, is_opaque):
        return context.reject(codes.INVALID_OPERANDS, node, f"{context.quoted(type_)} has no size")
    return tree.literal(node, UINT, layout_of(type_, STRUCTURED).size)


def _field(context: Context, node: Node) -> Expression:
    operand, path = check_expression(context, node.base), node.name
    if path.kind == "qualified":
        found = name_resolution.resolve(context, path)
        if found.meaning is None:
            name_resolution.report_unknown(context, found, codes.UNKNOWN_MEMBER, "")
        meaning = None if isinstance(found.meaning, Type) and is_error(found.meaning) else found.meaning
        return access.member_value(context, node, operand, found.name, meaning)
    return access.field(context, node, operand, name_resolution.last_name(path))


def _index(context: Context, node: Node) -> Expression:
    inner, subscript_node = node.children
    plane = inner.base if inner.kind == "index" else inner
    if plane is not inner and plane.kind == "field" and plane.name.text in ("mips", "sample"):
        image, word = check_expression(context, plane.base), plane.name
        first, subscript = check_expression(context, inner.index), check_expression(context, subscript_node)
        if texel := access.plane_texel(context, node, image, word.text, first, subscript):
            return texel
        operand = _indexed(context, inner, access.field(context, plane, image, word), first)
        return _indexed(context, node, operand, subscript)
    return _indexed(context, node, check_expression(context, inner), check_expression(context, subscript_node))


def _indexed(context: Context, node: Node, operand: Expression, subscript: Expression) -> Expression:
    bracket = Span(context.anchor, node.end - 1, node.end)
    return _overloaded(context, node, bracket, "[]", operand, subscript) or access.index(
        context, node, operand, subscript
    )


def _call(context: Context, node: Node) -> Expression:
    callee, *rest = node.children
    while callee.kind == "parenthesized":
        callee = callee.expression
    if callee.kind == "field":
        holder = contents(check_expression(context, callee.base))
        return _method(context, node, callee, holder, [check_expression(context, each) for each in rest])
    arguments = [check_expression(context, argument) for argument in rest]
    if callee.kind not in name_resolution.PATHS:
        return _call_value(context, node, check_expression(context, callee), arguments)
    found = name_resolution.resolve(context, callee)
    if (type_ := name_resolution.as_type(context, found)) is not None:
        if callee is not node.callee and len(arguments) == 1:  # a cast to a type that the parser did not know
            return casts.cast(context, node, type_, arguments[0])
        return casts.construct(context, node, type_, arguments)
    if found.meaning is None or isinstance(found.meaning, tuple):
        return calls.call_named(context, node, found, arguments)
    return _call_value(context, node, name_resolution.as_value(context, callee, found), arguments)


def _call_value(context: Context, node: Node, value: Expression, arguments: list[Expression]) -> Expression:
    if result := _overloaded(context, node, Span(context.anchor, node.end - 1, node.end), "()", value, *arguments):
        return result
    return c_rules.reject_call(context, node, value, arguments)


def _method(context: Context, node: Node, callee: Node, holder: Expression, arguments: list[Expression]) -> Expression:
    path, type_ = callee.name, holder.type
    name = name_resolution.last_name(path)
    given = name_resolution.template_arguments(context, path.items) if path.kind == "instance" else None
    if isinstance(type_, Struct):
        is_qualified = path.kind == "qualified"
        found = name_resolution.resolve(context, path).meaning if is_qualified else None
        found = found if isinstance(found, tuple) else access.member_named(context, type_, name)
        if isinstance(found, tuple):
            return calls.call(context, calls.CallSite(node, name, arguments, found, "", holder, given))
        return _call_value(context, node, access.member_value(context, callee, holder, name, found), arguments)
    if builtins.methods_named(type_, name.text):
        return calls.call(context, calls.CallSite(node, name, arguments, (), name.text, holder, given))
    if not is_error(type_):
        message = f"{context.quoted(type_)} has no method '{name.text}'"
        context.report_unknown(codes.UNKNOWN_MEMBER, name, message, builtins.method_names(type_))
    return context.invalid(node, holder, *arguments)


_CHECKS: dict[str, Callable[[Context, Node], Expression]] = {
    **dict.fromkeys(name_resolution.PATHS, _path),
    NUMBER: _number,
    "strings": _strings,
    "parenthesized": _parenthesized,
    "binary": _binary,
    "assign": _assign,
    "prefix": _prefix,
    **c_rules.postfix_checks(check_expression, operators.step),
    "select": _select,
    "comma": _comma,
    "cast": _cast,
    "sizeof": _sizeof,
    "field": _field,
    "index": _index,
    "call": _call,
    **dict.fromkeys(("compile", "assembly", "states"), misplaced_value),
}
