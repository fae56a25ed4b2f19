"""Expressions: from syntax to the typed tree."""

from collections.abc import Callable

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking import operators
from shader_lsp.languages.wgsl.checking.calls import resolve_call
from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.checking.literals import number_literal
from shader_lsp.languages.wgsl.rules import limits
from shader_lsp.languages.wgsl.rules.limits import check_expression_depth
from shader_lsp.languages.wgsl.syntax.frontend import BOOLEAN
from shader_lsp.languages.wgsl.types.conversions import concrete
from shader_lsp.languages.wgsl.types.memory_views import MODULE_STORAGES, view_of
from shader_lsp.languages.wgsl.types.names import OverrideArray
from shader_lsp.semantics.access import member_of, swizzle_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    BOOL,
    ERROR,
    INT,
    VOID,
    Array,
    Atomic,
    Matrix,
    Pointer,
    Struct,
    Type,
    Vector,
    is_integer_scalar,
)
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import NAME, NUMBER, Node

_LETTERS = ("xyzw", "rgba")


def check_value(context: Context, node: Node) -> Expression:
    if node.end - node.start > limits.EXPRESSION_NESTING and not context.is_measured:  # no shorter one is too deep
        check_expression_depth(context, node)
        context.is_measured = True
        value = _CHECKS[node.kind](context, node)
        context.is_measured = False
        return value
    return _CHECKS[node.kind](context, node)


def _name(context: Context, name: Node) -> Expression:
    variable = context.lookup(name.text) or context.compiler.constants.get(name.text)
    if not isinstance(variable, Variable):
        return _not_a_value(context, name, name)
    context.add_reference(name, variable)
    if variable.qualifiers.storage not in MODULE_STORAGES:
        return tree.name_of(variable, name)
    if variable not in context.summary.variables:
        context.summary.variables[variable] = context.span(name)
    return _loaded(context, tree.name_of(variable, name))


def _loaded(context: Context, reference: Expression) -> Expression:
    """naga lets an atomic be read and assigned as the number that it holds."""
    if context.is_naga and isinstance(reference.type, Atomic):
        context.atomics[reference], reference.type = reference.type, reference.type.scalar
    return reference


def _templated(context: Context, node: Node) -> Expression:
    name = node.name
    if not isinstance(context.lookup(name.text), Variable):
        return _not_a_value(context, node, name)
    message = f"this reads as '{name.text}' with a template list; put the comparison in parentheses"
    return context.reject(wgsl_codes.INVALID_TEMPLATE, node, message)


def _not_a_value(context: Context, node: Node, name: Node) -> Expression:
    text = name.text
    meaning = context.lookup(text) or context.compiler.functions.overloads(text)
    if meaning or text in context.compiler.types or text in context.compiler.generators:
        context.report_misused(codes.NOT_A_VALUE, name, meaning or None, "a value")
    else:
        context.report_undeclared(name, codes.UNDECLARED_NAME, f"'{text}' is not declared")
    return context.invalid(node)


def _boolean(context: Context, token: Node) -> Expression:
    return tree.literal(token, BOOL, token.text == "true")


def check_call(context: Context, node: Node) -> Expression:
    """Unlike `check_value`, this accepts a call that returns nothing."""
    return resolve_call(context, node, [check_value(context, each) for each in node.arguments.children])


def _call(context: Context, node: Node) -> Expression:
    result = check_call(context, node)
    if result.type is VOID:
        return context.reject(codes.NOT_A_VALUE, node, f"'{node.callee.text}' returns no value", result)
    return result


def _prefix(context: Context, node: Node) -> Expression:
    sign, operand = node.operator.kind, check_value(context, node.operand)
    if operand.type is ERROR:
        return context.invalid(node, operand)
    if sign == "&":
        return _address_of(context, node, operand)
    if sign == "--":
        return operators.unary(context, node, "-", operators.unary(context, node, "-", operand))
    if sign != "*":
        return operators.unary(context, node, sign, operand)
    if not isinstance(operand.type, Pointer):
        message = f"'*' needs a pointer, not {context.quoted(operand.type)}"
        return context.reject(codes.INVALID_OPERANDS, node, message, operand)
    return _loaded(context, tree.Dereference(node.start, node.end, operand.type.pointee, operand))


def _address_of(context: Context, node: Node, operand: Expression) -> Expression:
    view, operand.type = view_of(operand), context.atomics.pop(operand, operand.type)
    if view is None:
        message = "only a 'var', or a part of one, has an address"
    elif view.space == "handle":
        message = "a texture or sampler has no address; pass it as it is"
    elif isinstance(operand, tree.Swizzle | tree.Index) and isinstance(operand.operand.type, Vector):
        context.report_strictly(codes.INVALID_OPERANDS, node, "the components of a vector have no address")
        return context.invalid(node, operand)
    else:
        return tree.AddressOf(node.start, node.end, Pointer(operand.type, *view), operand)
    return context.reject(codes.INVALID_OPERANDS, node, message, operand)


def _composite(context: Context, node: Node) -> Expression:
    """The operand of `.` or `[]`, which both see through a pointer."""
    operand = check_value(context, node)
    if isinstance(operand.type, Pointer):
        return tree.Dereference(operand.start, operand.end, operand.type.pointee, operand)
    return operand


def _field(context: Context, node: Node) -> Expression:
    operand, name = _composite(context, node.base), node.name
    type_ = operand.type
    if type_ is ERROR or not name.text:
        return context.invalid(node, operand)
    if isinstance(type_, Vector):
        return swizzle_of(context, node, operand, type_, name, _LETTERS)
    if isinstance(type_, Struct):
        return _loaded(context, member_of(context, node, operand, type_, name))
    if context.is_naga and isinstance(type_, Matrix) and name.text in list(_LETTERS[0][: type_.columns]):
        context.report_strictly(codes.UNKNOWN_MEMBER, name, "the columns of a matrix have indices, and no letters")
        column = tree.literal(name, INT, _LETTERS[0].index(name.text))
        return context.folded(tree.Index(node.start, node.end, type_.column, operand, column))
    context.report(codes.UNKNOWN_MEMBER, name, f"{context.quoted(type_)} has no members or components")
    return context.invalid(node, operand)


def _index(context: Context, node: Node) -> Expression:
    operand = _composite(context, node.base)
    index = concrete(context, check_value(context, node.index))
    if index.phase is not Phase.CONSTANT:
        operand = concrete(context, operand)
    element, count = _elements(operand.type)
    if operand.type is ERROR or index.type is ERROR:
        return context.invalid(node, operand, index)
    if element is None:
        message = f"{context.quoted(operand.type)} cannot be indexed"
        return context.reject(codes.INVALID_INDEX, node, message, operand, index)
    if not is_integer_scalar(index.type):
        context.report(codes.INVALID_INDEX, index, f"an index must be 'i32' or 'u32', not {context.quoted(index.type)}")
        return context.invalid(node, operand, index)
    if isinstance(at := index.constant, int) and (at < 0 or (count and at >= count)):
        message = f"index {at} is outside {context.quoted(operand.type)}"
        context.report_value(
            index, message + (f", which goes from 0 to {count - 1}" if count else ""), codes.INDEX_OUT_OF_RANGE
        )
    return _loaded(context, context.folded(tree.Index(node.start, node.end, element, operand, index)))


def _elements(type_: Type) -> tuple[Type | None, int | None]:
    """What indexing the type gives, and how many there are if that is known."""
    if isinstance(type_, Array):
        return type_.element, None if isinstance(type_, OverrideArray) else type_.length
    if isinstance(type_, Matrix):
        return type_.column, type_.columns
    return (type_.scalar, type_.components) if isinstance(type_, Vector) else (None, None)


def _binary(context: Context, node: Node) -> Expression:
    left_node, operator, right_node = node.children
    if context.is_naga and left_node.kind == "binary" and left_node.operator.kind != operator.kind:
        left_node, operator, right_node = (node := operators.regrouped(node)).children
    sign = operator.kind
    is_clear = "binary" not in (left_node.kind, right_node.kind) or operators.check_mixing(context, node)
    left = check_value(context, left_node)
    if sign in ("&&", "||") and left.constant is (sign == "||"):
        was_unevaluated, context.is_unevaluated = context.is_unevaluated, True
        right = check_value(context, right_node)
        context.is_unevaluated = was_unevaluated
        if right.type is BOOL:
            context.has_skipped_code = context.has_skipped_code or right.phase is Phase.RUNTIME
            op = operators.BINARY[sign]
            return tree.Binary(node.start, node.end, BOOL, op, left, right, phase=Phase.CONSTANT, value=left.value)
    else:
        right = check_value(context, right_node)
    if not is_clear:
        return context.invalid(node, left, right)
    if sign == "--":
        sign, right = "-", operators.unary(context, right, "-", right)
    return operators.binary(context, node, sign, left, right)


_CHECKS: dict[str, Callable[[Context, Node], Expression]] = {
    NAME: _name,
    NUMBER: number_literal,
    BOOLEAN: _boolean,
    "templated": _templated,
    "parenthesized": lambda context, node: check_value(context, node.expression),
    "call": _call,
    "prefix": _prefix,
    "field": _field,
    "index": _index,
    "binary": _binary,
}
