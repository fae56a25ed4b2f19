"""OpenGL's subroutines: a type is a signature, and a uniform of that type is called like a function."""

from shader_lsp.languages.glsl.checking.calls import resolved
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.types.conversions import conversion_cost
from shader_lsp.semantics import overloads
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model.symbols import Alias, Function, Role
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Opaque, is_error
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

_SIGNATURE = Key[Function]("subroutine")  # for each subroutine type's name
_MARK = ("subroutine",)


def _signature(context: Context, name: str) -> Function | None:
    return context.environment.state(_SIGNATURE.of(name))


def declare_type(context: Context, name: Node, signature: Function) -> None:
    alias = Alias(name.text, Opaque(name.text, _MARK), context.span(name))
    context.declare(name, alias)
    context.add_reference(name, alias, Role.DEFINITION)
    context.environment.set_state(_SIGNATURE.of(name.text), signature)


def check_implements(context: Context, function: Function, type_names: list[Node]) -> None:
    for name in type_names:
        meaning, signature = context.lookup(name.text), _signature(context, name.text)
        if signature is None or not context.find_type(name, meaning):
            context.report_undeclared(name, codes.UNKNOWN_TYPE, f"there is no subroutine type '{name.text}'")
        elif (signature.result, signature.key[1]) != (function.result, function.key[1]):
            message = f"'{function.name}' does not have the signature of '{name.text}'"
            context.report(codes.TYPE_MISMATCH, name, message, *declared_here(meaning))


def call_through(context: Context, where: Extent, callee: Expression, arguments: list[Expression]) -> Expression | None:
    """None if the callee is not a subroutine uniform."""
    type_ = callee.type
    signature = _signature(context, type_.name) if isinstance(type_, Opaque) and type_.arguments == _MARK else None
    if signature is None:
        return None
    context.result.loose_expressions.append(callee)
    types, cost = [argument.type for argument in arguments], conversion_cost(context.version)
    if overloads.viable([signature], types, cost):
        return resolved(context, where, signature, arguments)
    if not any(map(is_error, types)):
        context.report_no_overload(callee, signature.name, arguments, [signature], cost)
    return context.invalid(where, *arguments)
