"""Enums. Each is a scalar type of its own, and its enumerators are constants."""

from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.integers import integer_value
from shader_lsp.languages.hlsl.declarations.specifiers import named_type
from shader_lsp.languages.hlsl.types.entities import CONSTANT, Enumeration
from shader_lsp.semantics.model.symbols import Alias, Phase, Role, Variable
from shader_lsp.semantics.model.types import BOOL, ERROR, INT, Scalar, Type
from shader_lsp.semantics.model.values import wrap
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, Node


def declare_enumeration(context: Context, node: Node) -> Type:
    name = node.name
    enumeration = Enumeration(name.text, _underlying(context, node.base), is_scoped=node.keyword is not ABSENT)
    if name.text:
        alias = Alias(name.text, enumeration, context.span(name))
        context.declare(name, alias)
        context.add_reference(name, alias, Role.DEFINITION)
    constants: list[tuple[Node, Variable]] = []
    following: int | None = 0
    # Until the closing brace, the enumerators are plain integers.
    with context.scope(enumeration.scope):
        for constant_name, value_node in ((each.name, each.value) for each in node.body.children):
            if value_node is not ABSENT:
                following = integer_value(context, context.expression(value_node), "an enumerator's value")
            value = None if following is None else wrap(enumeration.underlying, following)
            span = context.span(constant_name)
            constant = Variable(constant_name.text, enumeration.underlying, span, CONSTANT, Phase.CONSTANT, value)
            context.declare(constant_name, constant)
            context.add_reference(constant_name, constant, Role.DEFINITION)
            constants.append((constant_name, constant))
            following = None if following is None else following + 1
    for constant_name, constant in constants:
        constant.type = enumeration
        if not enumeration.is_scoped and enumeration.scope.get(constant.name) is constant:
            context.declare(constant_name, constant)
    return enumeration


def _underlying(context: Context, base: Node) -> Scalar:
    type_ = INT if base is ABSENT else named_type(context, name_resolution.resolve(context, base, wants_type=True))
    if isinstance(type_, Scalar) and type_.is_integer:
        return type_
    if type_ not in (ERROR, BOOL):
        context.report(codes.INVALID_TYPE, base, f"an enum needs an integer type, not {context.quoted(type_)}")
    return INT
