"""Walks an expression's syntax and gives its typed tree. The rule for each kind lives in its own module."""

from collections.abc import Callable

from shader_lsp.languages.glsl.checking import access, calls, constructors, operators, subroutines
from shader_lsp.languages.glsl.checking.access import use_member, use_variable
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.rules import storage_types
from shader_lsp.languages.glsl.rules.arguments import check_not_combined
from shader_lsp.languages.glsl.syntax.literals import read_number
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.types import parameterized
from shader_lsp.languages.glsl.types.conversions import to_scalar
from shader_lsp.languages.glsl.types.names import CALLBACK, NAME_OF, gate_of_type
from shader_lsp.semantics import c_rules
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import NO_QUALIFIERS
from shader_lsp.semantics.model.symbols import ExposedMember, Function, Parameter, Phase, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    BOOL,
    ERROR,
    FLOAT,
    INT,
    INT64,
    STRING,
    Array,
    Struct,
    Type,
    is_integer_scalar,
)
from shader_lsp.source import codes
from shader_lsp.syntax import nodes
from shader_lsp.syntax.nodes import NAME, NUMBER, Node


def check_expression(context: Context, node: Node) -> Expression:
    return _CHECKS[node.kind](context, node)


def constant_integer(context: Context, node: Node, what: str) -> Expression | None:
    """An expression whose `value` is an int, or None once the reason has been reported."""
    value = check_expression(context, node)
    context.result.loose_expressions.append(value)
    if value.type is ERROR:
        return None
    if not is_integer_scalar(value.type):
        context.report(codes.TYPE_MISMATCH, value, f"{what} must be an integer, not {context.quoted(value.type)}")
        return None
    if value.phase is Phase.RUNTIME:
        context.report(codes.NOT_CONSTANT, value, f"{what} must be a constant expression")
    return value if value.value is not None else None


def array_of(context: Context, element: Type, sizes: list[Node]) -> Type:
    """`sizes` go from the outermost dimension in; ABSENT leaves one open."""
    for node in reversed(sizes):
        if isinstance(element, Array):
            where = node if node is not nodes.ABSENT else context.item.tokens[0]
            context.require(where, "array-of-arrays")
        if node is nodes.ABSENT:
            element = Array(element, None)
            continue
        size = constant_integer(context, node, "an array's size")
        length = size.value if size else None
        if size and isinstance(length, int) and (length > 0 or size.phase is Phase.SPECIALIZED):
            element = Array(element, max(length, 1), size if size.phase is Phase.SPECIALIZED else None)
            continue
        if size:
            context.report(codes.INVALID_ARRAY_SIZE, size, f"an array's size must be positive, not {length}")
        element = ERROR
    return element


def parameterized_type(context: Context, node: Node) -> Type:
    return parameterized.instantiate(context, node, constant_integer)


def split_dimensions(node: Node) -> tuple[Node, list[Node]]:
    """`float[2][]` as its base and its sizes."""
    sizes = []
    while node.kind in ("index", "unsized"):
        sizes.append(node.index if node.kind == "index" else nodes.ABSENT)
        node = node.base
    return node, sizes[::-1]


def _name(context: Context, node: Node) -> Expression:
    text = node.text
    meaning = context.lookup(text)
    if meaning is None:
        if text in ("true", "false"):
            return tree.literal(node, BOOL, text == "true")
        meaning = context.builtin_variable(text)
    if isinstance(meaning, Variable):
        return use_variable(context, node, meaning)
    if isinstance(meaning, ExposedMember):
        return use_member(context, node, meaning)
    if context.find_type(node, meaning):
        context.report(codes.NOT_A_VALUE, node, f"'{text}' is a type, not a value")
    elif meaning is not None:
        context.report(codes.NOT_A_VALUE, node, f"'{text}' is a function, not a value", *declared_here(meaning))
    else:
        context.report_undeclared(node, codes.UNDECLARED_NAME, f"'{text}' is not declared")
    return context.invalid(node)


def _number(context: Context, node: Node) -> Expression:
    literal = read_number(node.text)
    if isinstance(literal, str):
        # An extension that we do not know may bring a suffix.
        return (
            context.invalid(node)
            if context.item.lacks_context
            else context.reject(codes.INVALID_LITERAL, node, literal)
        )
    scalar, value = literal
    if scalar is FLOAT and node.text[-1] in "fF":
        context.require(node, "float-suffix")
    elif scalar is not FLOAT and scalar is not INT and (scalar.bits < 32 or not context.builtin_type(NAME_OF[scalar])):
        what = f"a literal of type {context.quoted(scalar)}"
        if context.require_gates(node, what, [gate_of_type(NAME_OF[scalar])]):
            storage_types.require_arithmetic(context, node, scalar, "a literal of")
    return tree.literal(node, scalar, value)


def _string(context: Context, node: Node) -> Expression:
    return tree.StringLiteral(node.start, node.end, STRING, node.text)


def _parenthesized(context: Context, node: Node) -> Expression:
    return c_rules.parenthesized(node, check_expression(context, node.expression))


def _assign(context: Context, node: Node) -> Expression:
    target, value = check_expression(context, node.left), check_expression(context, node.right)
    return operators.assign(context, node, node.operator, target, value)


def _prefix(context: Context, node: Node) -> Expression:
    return operators.unary(context, node, node.operator, check_expression(context, node.operand))


def _select(context: Context, node: Node) -> Expression:
    condition = check_expression(context, node.condition)
    context.branches += 1
    first, second = check_expression(context, node.then), check_expression(context, node.otherwise)
    context.branches -= 1
    return operators.select(context, node, condition, first, second)


def _comma(context: Context, node: Node) -> Expression:
    operands = [check_expression(context, child) for child in node.children]
    for operand in operands:
        check_not_combined(context, operand)
    return tree.Comma(node.start, node.end, operands[-1].type, operands)


def _field(context: Context, node: Node) -> Expression:
    base, name = node.children
    return access.field(context, node, check_expression(context, base), name)


def _index(context: Context, node: Node) -> Expression:
    operand, subscript = node.children
    return access.index(context, node, check_expression(context, operand), check_expression(context, subscript))


def _call(context: Context, node: Node) -> Expression:
    callee, *rest = node.children
    if len(rest) == 1 and rest[0].text == "void":
        rest = []
    check = _function_or_value if callee.text in builtins.names_tagged("callbacks") else check_expression
    arguments = []
    for argument in rest:
        arguments.append(check(context, argument))
    if callee.kind == NAME:
        result = _named_call(context, node, callee, [], arguments)
    else:
        result = _other_call(context, node, callee, arguments)
    if result:
        return result
    value = check_expression(context, callee)
    through = subroutines.call_through(context, node, value, arguments)
    return through or c_rules.reject_call(context, node, value, arguments)


def _named_call(
    context: Context, node: Node, name: Node, sizes: list[Node], arguments: list[Expression]
) -> Expression | None:
    """None if the name is no type's or function's."""
    meaning = context.lookup(name.text)
    if context.version.number == 110 and isinstance(meaning, Variable | ExposedMember | None):
        meaning = context.lookup(context.function_key(name.text))
    if type(meaning) is not tuple and (type_ := context.find_type(name, meaning)):
        if sizes:
            context.require(node.callee, "array-value", "constructing")
            type_ = array_of(context, type_, sizes)
        return constructors.construct(context, node, type_, arguments)
    if name.text == "nonuniformEXT" and len(arguments) == 1:
        return _nonuniform(context, node, name, arguments[0])
    if not sizes and (meaning is None or isinstance(meaning, tuple)):
        return calls.call(context, node, name, meaning or (), arguments)
    return None


def _other_call(context: Context, node: Node, callee: Node, arguments: list[Expression]) -> Expression | None:
    """Of a method, or of the constructor of a type that is more than a name."""
    if callee.kind == "field" and callee.name.text in ("length", "length64"):
        if arguments:
            context.report(codes.NO_OVERLOAD, arguments[0], "'length()' takes no arguments")
        length = access.length(context, node, check_expression(context, callee.base))
        if callee.name.text == "length64" and context.require(callee.name, "length64"):
            return to_scalar(context, length, INT64)
        return length
    name, sizes = split_dimensions(callee)
    if name.kind == "spirv_type":
        context.report(codes.NOT_CHECKED, name, "what is built on 'spirv_type' is not checked")
        return context.invalid(node, *arguments)
    if name.kind == "parameterized":
        type_ = array_of(context, parameterized_type(context, name), sizes)
        return constructors.construct(context, node, type_, arguments)
    return _named_call(context, node, name, sizes, arguments) if name.kind == NAME else None


def _cast(context: Context, node: Node) -> Expression:
    """It means what the constructor does."""
    name, value = node.type, check_expression(context, node.operand)
    meaning = context.lookup(name.text)
    type_ = context.find_type(name, meaning)
    if type_ is None and meaning is None:
        context.report_undeclared(name, codes.UNKNOWN_TYPE, f"there is no type '{name.text}'")
    elif type_ is None:
        context.report(codes.UNKNOWN_TYPE, name, f"'{name.text}' is not a type", *declared_here(meaning))
    elif isinstance(type_, Struct):
        context.report(codes.INVALID_CONSTRUCTOR, name, "nothing can be cast to a struct")
    else:
        return constructors.construct(context, node, type_, [value])
    return context.invalid(node, value)


def _function_or_value(context: Context, node: Node) -> Expression:
    functions = context.lookup(node.text) if node.kind == NAME else None
    if not isinstance(functions, tuple):
        return check_expression(context, node)
    context.add_reference(node, functions[0])
    context.report(codes.NOT_CHECKED, node, f"the signature of '{node.text}' is not checked against this call")
    context.result.calls.append((context.function, functions[0], context.span(node)))
    return tree.Name(node.start, node.end, CALLBACK, Variable(node.text, CALLBACK, None, NO_QUALIFIERS))


def _type_as_value(context: Context, node: Node) -> Expression:
    return context.reject(codes.NOT_A_VALUE, node, f"'{node.name.text}' is a type, not a value")


def _nonuniform(context: Context, node: Node, name: Node, value: Expression) -> Expression:
    context.require(name, "nonuniform")
    function = Function(name.text, (Parameter("value", value.type),), value.type, operation="nonuniform")
    context.add_reference(name, function)
    return tree.Call(node.start, node.end, value.type, [value], function)


_CHECKS: dict[str, Callable[[Context, Node], Expression]] = {
    NAME: _name,
    NUMBER: _number,
    nodes.STRING: _string,
    "parenthesized": _parenthesized,
    "binary": c_rules.binary_check(check_expression, operators.binary),
    "assign": _assign,
    "prefix": _prefix,
    **c_rules.postfix_checks(check_expression, operators.step),
    "select": _select,
    "comma": _comma,
    "field": _field,
    "index": _index,
    "call": _call,
    "spirv_type": _type_as_value,
    "cast": _cast,
    "parameterized": _type_as_value,
}
