"""Uniforms and varyings."""

from dataclasses import replace

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.checking.declarations import check_variables, declared, declared_type, value_type
from shader_lsp.languages.godot.checking.expressions import check_type, check_value
from shader_lsp.languages.godot.checking.qualifiers import UNIFORM, VARYING, read_qualifiers, words_of
from shader_lsp.languages.godot.codes import INVALID_HINT
from shader_lsp.languages.godot.rules import varyings
from shader_lsp.languages.godot.rules.hints import check_hints
from shader_lsp.languages.godot.types.conversions import coerce, is_literal, passed
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Statement
from shader_lsp.semantics.model.types import ERROR, Array, Matrix, Numeric, Struct, innermost, is_error, is_opaque
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, Node, spell


def check_global(context: Context, node: Node) -> list[Statement]:
    """For a declaration outside functions, with hints or without."""
    is_hinted, words = node.kind == "hinted", words_of(node.qualifiers)
    declarators = [node.declarator] if is_hinted else node.declarators.children
    is_uniform = not {"uniform", "global", "instance"}.isdisjoint(words)
    if is_hinted and not is_uniform:
        context.report(INVALID_HINT, node.annotations, "only a uniform can have hints")
    if not is_uniform and "varying" not in words:
        return check_variables(context, node.qualifiers, node.type, declarators)
    if is_uniform and "uniform" not in words:
        context.report(codes.INVALID_QUALIFIER, node.qualifiers, "'uniform' must follow 'global' or 'instance'")
    if len(declarators) > 1:
        message = f"each {'uniform' if is_uniform else 'varying'} needs a declaration of its own"
        context.report(codes.SYNTAX_ERROR, declarators[1].name, message)
    base = check_type(context, node.type)
    order, storage = (UNIFORM, Storage.UNIFORM) if is_uniform else (VARYING, Storage.PRIVATE)
    qualifiers = read_qualifiers(context, node.qualifiers, order, storage, base)
    if is_hinted:
        hints = node.annotations
        written = spell(each for each in context.item.tokens if hints.start <= each.start < hints.end)
        qualifiers = replace(qualifiers, semantic=written)
    statements: list[Statement] = []
    for declarator in declarators:
        name, what = declarator.name, "a uniform" if is_uniform else "a varying"
        type_ = value_type(context, name, declared_type(context, base, declarator), what, takes_samplers=is_uniform)
        variable = Variable(name.text, type_, context.span(name), qualifiers)
        (_check_uniform if is_uniform else _check_varying)(context, node, declarator, variable)
        statements.append(declared(context, declarator, variable, None))
    return statements


def _check_varying(context: Context, node: Node, declarator: Node, varying: Variable) -> None:
    if declarator.initializer is not ABSENT:
        context.report(codes.INVALID_INITIALIZER, declarator.initializer, "a varying cannot have a default value")
    varyings.check_declaration(context, declarator.name, varying)


def _check_uniform(context: Context, node: Node, declarator: Node, uniform: Variable) -> None:
    if problem := _type_problem(context, uniform):
        context.report(codes.INVALID_TYPE, declarator.name, problem)
    default = declarator.initializer
    if node.kind == "hinted":
        check_hints(context, node.annotations.children, uniform.type)
        if default is not ABSENT:
            context.report(INVALID_HINT, node.annotations, "hints go before the '=' and the default value")
        default = node.initializer
    if default is not ABSENT:
        _check_default(context, default, uniform)


def _type_problem(context: Context, uniform: Variable) -> str:
    type_, flags = uniform.type, uniform.qualifiers.flags
    if isinstance(innermost(type_), Struct):
        return "a uniform cannot be a struct"
    if "instance" in flags and context.shader_type not in ("", "spatial", "canvas_item"):
        return f"a {context.shader_type} shader cannot have instance uniforms"
    if "instance" in flags and (isinstance(type_, Matrix | Array) or is_opaque(type_)):
        return f"an instance uniform must be a scalar or a vector, not {context.quoted(type_)}"
    return "a global uniform cannot be an array" if "global" in flags and isinstance(type_, Array) else ""


def _check_default(context: Context, node: Node, uniform: Variable) -> None:
    """It is what the material starts with, and no initializer: the shader never runs it."""
    value, type_ = check_value(context, node, uniform.type), uniform.type
    if not is_error(value.type) and type_ is not ERROR:
        if not isinstance(type_, Numeric):
            context.report(codes.INVALID_INITIALIZER, value, f"{context.quoted(type_)} cannot have a default value")
        elif is_literal(value):
            value = passed(context, value, type_) or coerce(context, value, type_, f"'{uniform.name}'")
        else:
            message = "a uniform's default must be a literal, or a constructor of literals; Godot computes nothing here"
            context.report(codes.NOT_CONSTANT, value, message)
    context.result.loose_expressions.append(value)
