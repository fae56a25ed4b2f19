"""Attributes in double brackets. Compilers pass over those that they do not know."""

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.expressions import constant_integer
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, Node

_COUNTED = ("dependency_length", "iteration_multiple")


def check_on_statement(context: Context, attributes: Node) -> None:
    context.require(attributes, "statement-attribute")
    for attribute in attributes.children:
        name, arguments = attribute.name, attribute.items
        if name.text in _COUNTED and arguments:
            value = constant_integer(context, arguments[0], f"the value of '{name.text}'")
            if value and isinstance(value.value, int) and value.value < 1:
                context.report(glsl_codes.INVALID_ARGUMENT, value, f"'{name.text}' must be at least 1")


def check_on_function(context: Context, attributes: Node) -> None:
    if attributes is ABSENT or not context.require(attributes, "function-attribute"):
        return
    if {"inline", "noinline"} <= {attribute.name.text for attribute in attributes.children}:
        context.report(codes.INVALID_QUALIFIER, attributes, "'inline' cannot be combined with 'noinline'")
