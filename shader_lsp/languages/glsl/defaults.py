"""Declarations that declare no name: `layout(...) in;`, `precision highp float;`, `invariant gl_Position;`."""

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import MODES, Context
from shader_lsp.languages.glsl.expressions import check_expression
from shader_lsp.languages.glsl.qualifiers import PRECISIONS, Written, override, precision_key, read_qualifiers
from shader_lsp.languages.glsl.type_specifiers import check_type
from shader_lsp.languages.glsl.words import layout_qualifiers
from shader_lsp.semantics.qualifiers import Storage
from shader_lsp.semantics.types import ERROR, FLOAT, INT, is_opaque
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import Node


def defaults_key(storage: Storage) -> str:
    return f"#defaults {storage.value}"


def check_defaults(context: Context, node: Node) -> None:
    written = read_qualifiers(context, node.children[0])
    if written.storage is None:
        if "primitive_culling" not in written.layout and written.places:
            message = "these qualifiers need 'in', 'out', 'uniform' or 'buffer', or something to qualify"
            context.report(glsl_codes.INVALID_QUALIFIER, node, message)
        return
    if context.scopes:
        context.report(codes.MISPLACED_STATEMENT, node, "default qualifiers can be set only outside functions")
        return
    for key, value in written.layout.items():
        if "mode" not in layout_qualifiers()[key].tags:
            _set(context, defaults_key(written.storage), key, value)
            continue
        earlier = context.layout_state(MODES).get(key, value)
        if earlier != value:
            context.report(glsl_codes.INVALID_QUALIFIER, written.places[key], f"'{key}' is already set to {earlier}")
        elif value == 0 and not key.startswith("max_") and not key.endswith("_id"):
            context.report(glsl_codes.INVALID_QUALIFIER, written.places[key], f"'{key}' must be at least 1")
        else:
            _set(context, MODES, key, value)
            # A geometry shader names a primitive for each direction.
            _set(context, f"{MODES} {written.storage.value}", key, value)


def _set(context: Context, state: str, key: str, value: int | None) -> None:
    layout = dict(context.layout_state(state))
    override(layout, key, value)
    context.environment.set(state, layout)


def check_precision(context: Context, node: Node) -> None:
    word, type_node = node.children
    type_ = check_type(context, type_node)
    if word.text not in PRECISIONS:
        context.report(glsl_codes.INVALID_QUALIFIER, word, "'precision' needs 'lowp', 'mediump' or 'highp'")
    elif type_ not in (FLOAT, INT, ERROR) and not is_opaque(type_):
        message = f"a default precision is for 'float', 'int' or an opaque type, not {context.quoted(type_)}"
        context.report(codes.INVALID_TYPE, type_node, message)
    elif key := precision_key(type_):
        context.bind(key, word.text)


def requalify(context: Context, written: Written, names: list[Node]) -> None:
    if written.places and not (written.flags & {"invariant", "precise"} or "constant_id" in written.layout):
        message = "only 'invariant' and 'precise' can be added to a variable that is already declared"
        context.report(glsl_codes.INVALID_QUALIFIER, next(iter(written.places.values())), message)
    context.result.loose_expressions += [check_expression(context, name) for name in names]
