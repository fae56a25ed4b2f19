"""Walks an expression's syntax and gives its typed tree. Types are here too, as array sizes are expressions."""

from collections.abc import Callable

from shader_lsp.languages.godot.checking import calls, constructors, operators
from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.rules.names import report_undeclared
from shader_lsp.languages.godot.syntax.literals import read_number
from shader_lsp.languages.godot.tables import builtins
from shader_lsp.languages.godot.types.names import SWIZZLE_SETS, TYPES
from shader_lsp.semantics import access, c_rules
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    BOOL,
    ERROR,
    INT,
    Array,
    Matrix,
    Scalar,
    Struct,
    Type,
    Vector,
    is_error,
    is_integer_scalar,
)
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, NAME, NUMBER, STRING, Node


def check_expression(context: Context, node: Node) -> Expression:
    return _CHECKS[node.kind](context, node)


def check_value(context: Context, node: Node, wanted: Type) -> Expression:
    """A list in braces takes its element type from the array that it fills."""
    if node.kind == "initializer_list" and isinstance(wanted, Array):
        return constructors.construct(
            context, node, wanted, [check_expression(context, each) for each in node.children]
        )
    return check_expression(context, node)


def split_dimensions(node: Node) -> tuple[Node, list[Node]]:
    """`float[2]` as its base and its sizes. ABSENT leaves one open."""
    sizes = []
    while node.kind in ("index", "unsized"):
        sizes.append(node.index if node.kind == "index" else ABSENT)
        node = node.base
    return node, sizes[::-1]


def _find_type(context: Context, name: Node) -> Type | None:
    type_ = TYPES.get(name.text) or context.environment.get(name.text)
    if not isinstance(type_, Type):
        return None
    context.add_reference(name, type_)
    return type_


def check_type(context: Context, node: Node) -> Type:
    name, sizes = split_dimensions(node)
    if type_ := _find_type(context, name):
        return array_of(context, node, type_, sizes)
    if (meaning := context.lookup(name.text)) is None:
        report_undeclared(context, name, codes.UNKNOWN_TYPE, f"there is no type '{name.text}'")
    else:
        context.report(codes.UNKNOWN_TYPE, name, f"'{name.text}' is not a type", *declared_here(meaning))
    return ERROR


def reports_call(context: Context, value: Expression, what: str) -> bool:
    """For a constant that Godot must work out as it parses."""
    calls = (each for each in tree.walk(value) if isinstance(each, tree.Call))
    if call := next(calls, None) if value.phase is Phase.CONSTANT else None:
        context.report(codes.NOT_CONSTANT, call, f"Godot calls no function in {what}, not even '{call.function.name}'")
    return call is not None


def array_of(context: Context, where: Node, element: Type, sizes: list[Node]) -> Type:
    if not sizes:
        return element
    if len(sizes) > 1 or isinstance(element, Array):
        context.report(codes.INVALID_TYPE, where, "Godot has no arrays of arrays")
        return ERROR
    if sizes[0] is ABSENT:
        return Array(element, None)
    size = check_expression(context, sizes[0])
    context.result.loose_expressions.append(size)
    if reports_call(context, size, "an array's size"):
        return ERROR
    if is_integer_scalar(size.type) and isinstance(length := size.constant, int) and length > 0:
        return Array(element, length)
    if not is_error(size.type) and (size.phase is not Phase.CONSTANT or size.value is not None):
        context.report(codes.INVALID_ARRAY_SIZE, size, "an array's size must be a constant integer above 0")
    return ERROR


def _name(context: Context, node: Node) -> Expression:
    text = node.text
    if text in ("true", "false"):
        return tree.literal(node, BOOL, text == "true")
    meaning = context.lookup(text) or context.builtin_variable(text)
    if isinstance(meaning, Variable):
        context.add_reference(node, meaning)
        return tree.name_of(meaning, node)
    if _find_type(context, node):
        context.report(codes.NOT_A_VALUE, node, f"'{text}' is a type, not a value")
    elif meaning is not None or builtins.functions_named(text, context.shader_type):
        context.report(codes.NOT_A_VALUE, node, f"'{text}' is a function, not a value", *declared_here(meaning))
    else:
        report_undeclared(context, node, codes.UNDECLARED_NAME, f"'{text}' is not declared")
    return context.invalid(node)


def _number(context: Context, node: Node) -> Expression:
    if isinstance(literal := read_number(node.text), str):
        return context.reject(codes.INVALID_LITERAL, node, literal)
    return tree.literal(node, literal[0], literal[1])


def _list(context: Context, node: Node) -> Expression:
    parts = [check_expression(context, each) for each in node.children]
    if isinstance(parts[0].type, Array):
        return context.reject(codes.INVALID_TYPE, node, "Godot has no arrays of arrays", *parts)
    return constructors.construct(context, node, Array(parts[0].type, None), parts)


def _assign(context: Context, node: Node) -> Expression:
    target = check_expression(context, node.left)
    return operators.assign(context, node, node.operator, target, check_value(context, node.right, target.type))


def _prefix(context: Context, node: Node) -> Expression:
    return operators.unary(context, node, node.operator.kind, check_expression(context, node.operand))


def _select(context: Context, node: Node) -> Expression:
    return operators.select(context, node, *(check_expression(context, each) for each in node.children))


def _comma(context: Context, node: Node) -> Expression:
    operands = [check_expression(context, each) for each in node.children]
    return tree.Comma(node.start, node.end, operands[-1].type, operands)


def _field(context: Context, node: Node) -> Expression:
    operand, name = check_expression(context, node.base), node.name
    type_ = operand.type
    if is_error(type_) or not name.text:
        return context.invalid(node, operand)
    if isinstance(type_, Struct):
        return access.member_of(context, node, operand, type_, name)
    if isinstance(type_, Vector):
        return access.swizzle_of(context, node, operand, type_, name, SWIZZLE_SETS)
    advice = "; Godot cannot swizzle a scalar" if isinstance(type_, Scalar) else ""
    context.report(codes.UNKNOWN_MEMBER, name, f"{context.quoted(type_)} has no member '{name.text}'{advice}")
    return context.invalid(node, operand)


def _index(context: Context, node: Node) -> Expression:
    operand, index = (check_expression(context, each) for each in node.children)
    type_ = operand.type
    if is_error(type_) or is_error(index.type):
        return context.invalid(node, operand, index)
    if isinstance(type_, Array):
        part, count = type_.element, type_.length
    elif isinstance(type_, Matrix | Vector):
        part, count = (type_.column, type_.columns) if isinstance(type_, Matrix) else (type_.scalar, type_.components)
    else:
        return context.reject(codes.INVALID_INDEX, node, f"{context.quoted(type_)} cannot be indexed", operand, index)
    if not is_integer_scalar(index.type):
        context.report(codes.INVALID_INDEX, index, f"an index must be an integer, not {context.quoted(index.type)}")
        return context.invalid(node, operand, index)
    if count and isinstance(value := index.constant, int) and not 0 <= value < count:
        message = f"the index {value} is outside {context.quoted(type_)}, which goes from 0 to {count - 1}"
        context.report(codes.INDEX_OUT_OF_RANGE, index, message)
    return context.folded(tree.Index(node.start, node.end, part, operand, index))


def _call(context: Context, node: Node) -> Expression:
    callee, arguments = node.callee, [check_expression(context, each) for each in node.items]
    if callee.kind == "field" and callee.name.text == "length" and not arguments:
        return _length(context, node, check_expression(context, callee.base))
    name, sizes = split_dimensions(callee)
    if name.kind == NAME and (type_ := _find_type(context, name)):
        return constructors.construct(context, node, array_of(context, callee, type_, sizes), arguments)
    if callee.kind == NAME and _names_function(context, callee.text):
        own = context.environment.get(callee.text)
        return calls.call(context, node, callee, own if isinstance(own, tuple) else (), arguments)
    return c_rules.reject_call(context, node, check_expression(context, callee), arguments)


def _names_function(context: Context, name: str) -> bool:
    """Only a local hides a function: a uniform or a parameter called `step` does not."""
    meaning = context.lookup(name)
    if not isinstance(meaning, Variable):
        return meaning is not None or context.builtin_variable(name) is None
    is_local = meaning.qualifiers.storage in (Storage.LOCAL, Storage.CONSTANT)
    is_hidden = is_local and meaning is not context.environment.get(name)
    return not is_hidden and (name in builtins.FUNCTIONS.names or isinstance(context.environment.get(name), tuple))


def _length(context: Context, node: Node, operand: Expression) -> Expression:
    if isinstance(operand.type, Array):
        return tree.Length(node.start, node.end, INT, operand, phase=Phase.CONSTANT, value=operand.type.length)
    if not is_error(operand.type):
        message = f"only an array has '.length()', and this is {context.quoted(operand.type)}"
        context.report(codes.UNKNOWN_MEMBER, node.callee.name, message)
    return context.invalid(node, operand)


_CHECKS: dict[str, Callable[[Context, Node], Expression]] = {
    NAME: _name,
    NUMBER: _number,
    STRING: lambda context, node: context.reject(codes.SYNTAX_ERROR, node, "only 'hint_enum' takes strings"),
    "parenthesized": lambda context, node: c_rules.parenthesized(node, check_expression(context, node.expression)),
    "initializer_list": _list,
    "binary": c_rules.binary_check(check_expression, operators.binary),
    "assign": _assign,
    "prefix": _prefix,
    **c_rules.postfix_checks(check_expression, operators.step),
    "select": _select,
    "comma": _comma,
    "field": _field,
    "index": _index,
    "call": _call,
}
