"""Techniques and passes, and what effects add to a variable: annotations, a state block, a compiled shader."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import casts
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import concrete
from shader_lsp.languages.hlsl.checking.summary import Pass, Setting
from shader_lsp.languages.hlsl.declarations.specifiers import Specified, read_specifier, with_dimensions
from shader_lsp.languages.hlsl.effects import shaders, states
from shader_lsp.languages.hlsl.effects.state_table import PASS, block_of
from shader_lsp.languages.hlsl.types.entities import EffectPart
from shader_lsp.languages.hlsl.types.traits import is_unknown
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model.symbols import Phase, Role
from shader_lsp.semantics.model.tree import Expression, Statement
from shader_lsp.semantics.model.types import STRING, Opaque, Type, innermost
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, Node


def check_technique(context: Context, node: Node) -> list[Statement]:
    """Also a group of techniques, and a pass."""
    if node.name is not ABSENT:  # for the outline; no code can name it
        symbol = EffectPart(node.name.text, Opaque(node.keyword.text), context.span(node.name))
        context.add_reference(node.name, symbol, Role.DEFINITION)
    _check_annotations(context, node.attributes)
    if node.kind == "pass":
        _check_pass(context, node)
    else:
        for each in node.items:
            if each.kind in ("technique", "pass"):
                check_technique(context, each)
    return []


def _check_pass(context: Context, node: Node) -> None:
    assert context.version.compiler
    settings = states.check_states(context, node.body, PASS)
    values = [each.value for name, each in settings.items() if name.endswith("Shader")]
    shaders = [each for each in values if not isinstance(each, str)]  # `NULL` is a word
    entries = tuple(each for each in shaders if isinstance(each, EntryPoint))
    found = Pass(context.span(node.keyword), settings, entries if len(entries) == len(shaders) else ())
    context.summary.passes.append(found)
    context.version.compiler.check_pass(context, found)


def is_effect_value(node: Node) -> bool:
    """Whether it is an initializer that only the effects framework gives a meaning."""
    if node.kind == "initializer_list":
        return any(map(is_effect_value, node.children))
    return node.kind == "states" or shaders.is_shader(node)


def check_declarator(context: Context, specified: Specified, declarator: Node) -> dict[str, Setting]:
    _check_annotations(context, declarator.attributes)
    values = (each for each in (declarator.body, declarator.initializer) if is_effect_value(each))
    return {name: setting for each in values for name, setting in _check_value(context, specified.type, each).items()}


def _check_value(context: Context, type_: Type, node: Node) -> dict[str, Setting]:
    if node.kind == "initializer_list":
        for each in node.children:
            _check_value(context, type_, each)
    elif node.kind == "states":
        assert context.version.compiler
        if block := block_of(context.version.compiler, type_):
            return states.check_states(context, node, block)
        if not is_unknown(type_):
            context.report(hlsl_codes.INVALID_STATE, node, f"{context.quoted(type_)} has no states")
    elif shaders.is_shader(node):
        shaders.check_shader(context, node, None)
        element = innermost(type_)
        if not is_unknown(element) and not (isinstance(element, Opaque) and element.name.lower().endswith("shader")):
            context.report(codes.TYPE_MISMATCH, node, f"a shader cannot be the value of {context.quoted(type_)}")
    elif node.text != "NULL":
        context.result.loose_expressions.append(context.expression(node))
    return {}


def misplaced_value(context: Context, node: Node) -> Expression:
    return context.reject(hlsl_codes.INVALID_STATE, node, "this can only be the value of a state or of a variable")


def _check_annotations(context: Context, node: Node) -> None:
    for each in node.children:
        if each.kind != "effect_annotation":
            continue
        assert context.version.compiler
        name, written = each.name, each.initializer
        if context.version.compiler.types_annotations and each.specifier is ABSENT:
            context.report(codes.SYNTAX_ERROR, name, f"an annotation needs a type, as in 'string {name.text}'")
        elif context.version.compiler.types_annotations:
            type_ = with_dimensions(context, read_specifier(context, each.specifier).type, each.dimensions)
            if written is not ABSENT:
                context.result.loose_expressions.append(casts.initializer(context, written, type_, name.text))
        elif written is not ABSENT and written.kind != "initializer_list":
            value = concrete(context, context.expression(written))
            context.result.loose_expressions.append(value)
            if value.phase is not Phase.CONSTANT and value.type is not STRING:
                context.report(codes.NOT_CONSTANT, value, "an annotation needs a constant value")
