"""Namespaces and `using`. A namespace's names are globals whose keys start with its prefix."""

from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.checking.context import NAMESPACES, Context
from shader_lsp.languages.hlsl.types.entities import Namespace
from shader_lsp.semantics.model.tree import Statement
from shader_lsp.semantics.model.types import ERROR
from shader_lsp.source import codes
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import Node


def open_namespace(context: Context, node: Node) -> list[Statement]:
    name = node.name
    if name.text:
        namespace = Namespace(f"{context.namespace}{name.text}::")
        earlier = context.lookup_innermost(name.text)
        if context.has_loose_names and earlier not in (None, namespace):
            context.bind(f"{name.text}::", namespace)
        elif earlier != namespace:
            context.declare(name, namespace)
        context.namespace = namespace.prefix
    context.append_state(NAMESPACES, (context.namespace, Span(context.anchor, node.end - 1, node.end)))
    return []


def close_namespace(context: Context, node: Node) -> list[Statement]:
    opened = context.state(NAMESPACES)
    if not opened and node.keyword.text:
        context.report(codes.UNBALANCED_BRACE, node, "this '}' closes nothing")
    context.environment.set_state(NAMESPACES, opened[:-1] or None)
    context.namespace = opened[-2][0] if len(opened) > 1 else ""
    return []


def use_namespace(context: Context, node: Node) -> list[Statement]:
    holder = name_resolution.holder_of(context, node.name)
    if isinstance(holder, Namespace):
        context.use_namespace(holder.prefix)
    elif holder is not None:
        context.report(codes.INVALID_TYPE, node.name, f"{context.quoted(holder)} is not a namespace")
    return []


def use_name(context: Context, node: Node) -> list[Statement]:
    found = name_resolution.resolve(context, node.name)
    name, meaning = found.name, found.meaning
    earlier = context.lookup_innermost(name.text)
    if meaning is None and not found.builtin:
        name_resolution.report_unknown(context, found, codes.UNDECLARED_NAME, f"'{name.text}' is not declared")
    elif isinstance(earlier, tuple) and isinstance(meaning, tuple):
        context.bind(name.text, (*earlier, *(each for each in meaning if each not in earlier)))
    elif meaning is not None and meaning is not ERROR and earlier is not meaning:
        context.declare(name, meaning)
    return []
