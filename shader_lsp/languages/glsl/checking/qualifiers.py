"""Reads the qualifiers of a declaration."""

from functools import cache

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking import spirv_intrinsics
from shader_lsp.languages.glsl.checking.context import Context, defaults_key
from shader_lsp.languages.glsl.checking.declared import Declared, Place, Written
from shader_lsp.languages.glsl.checking.expressions import constant_integer
from shader_lsp.languages.glsl.rules import qualifier_words
from shader_lsp.languages.glsl.rules.qualifier_words import INLINE_SPIRV
from shader_lsp.languages.glsl.tables.words import keywords, layout_group, layout_qualifiers
from shader_lsp.languages.glsl.types import precisions
from shader_lsp.languages.glsl.types.names import LongVector
from shader_lsp.languages.glsl.types.precisions import PRECISIONS
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.types import Numeric, Type
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, NUMBER, Node

_STORAGE = {
    "in": Storage.INPUT,
    "attribute": Storage.INPUT,
    "out": Storage.OUTPUT,
    "inout": Storage.INOUT_PARAMETER,
    "varying": Storage.OUTPUT,
    "uniform": Storage.UNIFORM,
    "buffer": Storage.BUFFER,
    "shared": Storage.WORKGROUP,
    "taskPayloadSharedEXT": Storage.TASK_PAYLOAD,
    "tileImageEXT": Storage.TILE_IMAGE,
    **{
        storage.value.removesuffix("EXT") + vendor: storage
        for storage in (
            Storage.RAY_PAYLOAD,
            Storage.INCOMING_RAY_PAYLOAD,
            Storage.HIT_ATTRIBUTE,
            Storage.CALLABLE_DATA,
            Storage.INCOMING_CALLABLE_DATA,
            Storage.HIT_OBJECT_ATTRIBUTE,
        )
        for vendor in ("EXT", "NV")
    },
}
_DEFAULTED = frozenset(["default-precision"])


def read_qualifiers(context: Context, node: Node) -> Written:
    written = Written()
    for child in node.children:
        if child.kind == "layout":
            context.require_keyword(child, "layout")
            for item in child.children:
                _read_layout_item(context, item, written)
        elif child.kind == "subroutine":
            context.require_keyword(child, "subroutine")
            written.subroutine = child
        elif child.kind == "spirv_qualifier":
            spirv_intrinsics.read_qualifier(context, child, written)
        elif not child.text:
            written.is_complete = False
        else:
            context.require_keyword(child, child.text)
            _read_word(context, child, written)
    if len(node.children) > 1:
        qualifier_words.check_order(context, node.children)
    return written


def resolve(context: Context, declared: Declared) -> Qualifiers:
    written = declared.written
    flags = written.flags - {"const"} if declared.storage is Storage.CONSTANT else written.flags
    if written.spirv:
        flags = flags | {INLINE_SPIRV, *written.spirv}
    precision = written.precision or precisions.default_for(context, declared.type, declared.name)
    if not (flags or written.precision or written.layout or declared.storage is Storage.OUTPUT):
        return _plain(declared.storage, precision)
    if precision and not written.precision:
        flags = flags | _DEFAULTED
    layout = written.layout
    if declared.storage is Storage.OUTPUT and declared.place is Place.VARIABLE:
        layout = {**context.layout_state(defaults_key(Storage.OUTPUT)), **layout}
    return Qualifiers(declared.storage, precision, frozenset(flags), layout)


def unqualified(context: Context, type_: Type, storage: Storage, where: Node) -> Qualifiers | None:
    """For a parameter, result or local of a number's type with nothing written before it, to which no rule applies.

    None for other types. Most declarations are such, and so are spared `check_declared` and `resolve`.
    """
    if not isinstance(type_, Numeric) or type(type_) is LongVector or type_.scalar in context.storage_only:
        return None
    return _plain(storage, precisions.default_for(context, type_, where))


@cache
def _plain(storage: Storage, default_precision: str) -> Qualifiers:
    """Most declarations have no qualifiers, and share these."""
    return Qualifiers(storage, default_precision, _DEFAULTED if default_precision else frozenset())


def _read_word(context: Context, token: Node, written: Written) -> None:
    word, clash = token.text, None
    if word in PRECISIONS:
        clash, written.precision = written.precision, word
    elif word not in _STORAGE:
        group = keywords()[word].tags["group"]
        rivals = written.of_group(group) if group in ("interpolation", "auxiliary") else []
        clash = rivals[0].text if rivals else word if word in written.flags and group != "memory" else None
        written.flags.add(word)
    elif {word, written.storage_word.text} == {"in", "out"}:
        written.storage = Storage.INOUT_PARAMETER
    elif written.storage:
        clash = written.storage_word.text
    else:
        is_input = word == "varying" and context.stage is Stage.FRAGMENT
        written.storage, written.storage_word = Storage.INPUT if is_input else _STORAGE[word], token
    written.places[word] = token
    if clash:
        message = f"'{word}' is given twice" if clash == word else f"'{word}' cannot be combined with '{clash}'"
        context.report(codes.INVALID_QUALIFIER, token, message)


def _read_layout_item(context: Context, item: Node, written: Written) -> None:
    name, value_node = item.name, item.value
    key, known = name.text.lower(), layout_qualifiers()
    if key not in known:
        message = f"'{name.text}' is not a layout qualifier"
        context.report_unknown(
            glsl_codes.UNKNOWN_LAYOUT_QUALIFIER, name, message, (each.text for each in known.values())
        )
        written.is_complete = False
        return
    if ("value" in known[key].tags) != (value_node is not ABSENT):
        problem = "needs a value" if value_node is ABSENT else "takes no value"
        context.report(codes.INVALID_QUALIFIER, name, f"'{name.text}' {problem}")
        written.is_complete = False
        return
    value = None
    if value_node is not ABSENT and (value := _layout_value(context, name, value_node)) is None:
        written.is_complete = False
        return
    for rival in override(written.layout, key, value):
        written.layout_places.pop(rival, None)
    written.layout_places[key] = name


def _layout_value(context: Context, name: Node, node: Node) -> int | None:
    expression = constant_integer(context, node, f"'{name.text}'")
    if expression is None or not isinstance(value := expression.value, int):
        return None
    key = name.text.lower()
    least = int(layout_qualifiers()[key].tags.get("min", 0))
    if value < least:
        problem = f"must be at least {least}" if least else "cannot be negative"
        context.report(codes.INVALID_QUALIFIER, node, f"'{name.text}' {problem}")
    elif key.endswith(("align", "descriptor_stride")) and value.bit_count() != 1:
        context.report(codes.INVALID_OFFSET, node, f"'{name.text}' must be a power of two, not {value}")
    else:
        if node.kind != NUMBER:
            context.require(node, "layout-expression")
        return value
    return None


def override(layout: dict[str, int | None], key: str, value: int | None) -> list[str]:
    """Of two names in one group, such as two packing rules, the later one counts. Gives those that no longer do."""
    group = layout_group(key)
    rivals = [each for each in layout if layout_group(each) == group] if group else []
    for rival in rivals:
        del layout[rival]
    layout[key] = value
    return rivals
