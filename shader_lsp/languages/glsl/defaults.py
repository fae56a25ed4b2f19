"""Declarations that declare no name: `layout(...) in;`, `precision highp float;`, `invariant gl_Position;`."""

from shader_lsp.languages.glsl.context import Context, defaults_key
from shader_lsp.languages.glsl.declared import Declared, Place, Written
from shader_lsp.languages.glsl.expressions import check_expression
from shader_lsp.languages.glsl.places import storage_of
from shader_lsp.languages.glsl.precisions import PRECISIONS, precision_key
from shader_lsp.languages.glsl.qualifiers import override, read_qualifiers
from shader_lsp.languages.glsl.rules import modes, qualifier_places
from shader_lsp.languages.glsl.rules.declaration import check_declared
from shader_lsp.languages.glsl.summary import Redeclaration
from shader_lsp.languages.glsl.type_names import ATOMIC_COUNTER
from shader_lsp.languages.glsl.type_specifiers import check_type
from shader_lsp.languages.glsl.words import layout_qualifiers
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import ERROR, FLOAT, INT, VOID, is_opaque
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import NAME, Node


def check_defaults(context: Context, node: Node) -> None:
    written = read_qualifiers(context, node.children[0])
    storage = written.storage or Storage.PRIVATE
    if context.scopes:
        context.report(codes.MISPLACED_STATEMENT, node, "default qualifiers can be set only outside functions")
        return
    check_declared(context, Declared(Place.DEFAULT, Node(NAME, [], node.start, node.end), VOID, storage, written))
    layout = dict(context.layout_state(defaults_key(storage)))
    for key, value in written.layout.items():
        if "mode" in layout_qualifiers()[key].tags:
            modes.set_mode(context, storage, key, value, written.layout_places[key])
        elif key != "xfb_stride":
            override(layout, key, value)
            context.environment.set(defaults_key(storage), layout)


def check_precision(context: Context, node: Node) -> None:
    word, type_node = node.children
    type_ = check_type(context, type_node)
    if word.text and not context.require_keyword(word, word.text):
        return
    if word.text not in PRECISIONS:
        context.report(codes.INVALID_QUALIFIER, word, "'precision' needs 'lowp', 'mediump' or 'highp'")
    elif type_ not in (FLOAT, INT, ERROR) and not is_opaque(type_):
        message = f"a default precision is for 'float', 'int' or an opaque type, not {context.quoted(type_)}"
        context.report(codes.INVALID_TYPE, type_node, message)
    elif type_ == ATOMIC_COUNTER and word.text != "highp":
        context.report(codes.INVALID_QUALIFIER, word, "an atomic counter is always 'highp'")
    elif key := precision_key(type_):
        context.bind(key, word.text)


def requalify(context: Context, written: Written, names: list[Node]) -> None:
    for token in written.tokens:
        if token.text not in ("invariant", "precise", "constant_id"):
            message = "only 'invariant' and 'precise' can be added to a variable that is already declared"
            context.report(codes.INVALID_QUALIFIER, token, message)
            break
    used = dict(context.summary.used)
    for name in names:
        value = check_expression(context, name)
        context.result.loose_expressions.append(value)
        context.result.added_flags.append((value, frozenset(written.flags)))
        if "invariant" in written.flags and (storage := storage_of(value)):
            only = Written(flags={"invariant"}, places={"invariant": written.places["invariant"]})
            qualifier_places.check_placement(context, Declared(Place.VARIABLE, name, value.type, storage, only))
            context.summary.redeclarations.append(Redeclaration((name.text,), context.span(name)))
    context.summary.used = used  # naming it here is no use
