"""Reads the qualifiers of a declaration."""

from dataclasses import dataclass, field

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.expressions import constant_integer
from shader_lsp.languages.glsl.words import Word, layout_qualifiers, requirement
from shader_lsp.semantics.options import Stage
from shader_lsp.semantics.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.types import BOOL, Image, Numeric, Type, innermost
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, Node

PRECISIONS = ("lowp", "mediump", "highp")
PACKINGS = ("shared", "packed", "std140", "std430", "scalar")
MATRIX_ORDERS = ("row_major", "column_major")

_FLOAT_PRECISION = "#precision float"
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


@dataclass(slots=True)
class Written:
    """Qualifiers as they stand in the source. `places` has the token of each word and layout name."""

    storage: Storage | None = None
    storage_word: Node = ABSENT
    precision: str = ""
    flags: set[str] = field(default_factory=set)
    layout: dict[str, int | None] = field(default_factory=dict)
    places: dict[str, Node] = field(default_factory=dict)
    subroutine: Node | None = None

    def resolved(self, context: Context, storage: Storage, type_: Type, where: Node) -> Qualifiers:
        flags = self.flags - {"const"} if storage is Storage.CONSTANT else self.flags
        precision = self.precision or default_precision(context, type_)
        if not precision and context.dialect.is_es and precision_key(type_):
            message = "a fragment shader has no default precision for 'float'; add 'precision mediump float;' above"
            context.report(glsl_codes.MISSING_PRECISION, where, message)
            context.environment.set(_FLOAT_PRECISION, "mediump")  # one message is enough
        if precision and not self.precision:
            flags = flags | {"default-precision"}
        return Qualifiers(storage, precision, frozenset(flags), self.layout)


def read_qualifiers(context: Context, node: Node) -> Written:
    written = Written()
    for child in node.children:
        if child.kind == "layout":
            for item in child.children:
                _read_layout_item(context, item, written)
        elif child.kind == "subroutine":
            written.subroutine = child
        else:
            _read_word(context, child, written)
    return written


def _read_word(context: Context, token: Node, written: Written) -> None:
    word, clash = token.text, None
    if word in PRECISIONS:
        clash, written.precision = written.precision, word
    elif word not in _STORAGE:
        clash = word if word in written.flags else None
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
        context.report(glsl_codes.INVALID_QUALIFIER, token, message)


def _read_layout_item(context: Context, item: Node, written: Written) -> None:
    name, value_node = item.children
    key, known = name.text.lower(), layout_qualifiers()
    if key not in known:
        message = f"'{name.text}' is not a layout qualifier"
        context.report_unknown(
            glsl_codes.UNKNOWN_LAYOUT_QUALIFIER, name, message, (each.text for each in known.values())
        )
        return
    _check_available(context, name, known[key])
    if ("value" in known[key].tags) != (value_node is not ABSENT):
        problem = "needs a value" if value_node is ABSENT else "takes no value"
        context.report(glsl_codes.INVALID_QUALIFIER, name, f"'{name.text}' {problem}")
        return
    value = None
    if value_node is not ABSENT:
        expression = constant_integer(context, value_node, f"'{name.text}'")
        if expression is None or not isinstance(expression.value, int):
            return
        value = expression.value
        if value < 0:
            context.report(glsl_codes.INVALID_QUALIFIER, value_node, f"'{name.text}' cannot be negative")
            return
        if key.endswith("align") and value.bit_count() != 1:
            context.report(codes.INVALID_OFFSET, value_node, f"'{name.text}' must be a power of two, not {value}")
            return
    override(written.layout, key, value)
    written.places[key] = name


def _check_available(context: Context, name: Node, word: Word) -> None:
    if not word.gate.admits_target(context.target):
        context.report(glsl_codes.UNAVAILABLE_FEATURE, name, f"'{name.text}' is only for Vulkan")
    elif context.dialect.is_declared and not word.gate.admits_dialect(context.dialect):
        message = f"'{name.text}' needs {requirement(word.gate, context.dialect)}"
        context.report(glsl_codes.UNAVAILABLE_FEATURE, name, message)


def override(layout: dict[str, int | None], key: str, value: int | None) -> None:
    """Of two packing rules, or two matrix orders, the later one counts."""
    for rivals in (PACKINGS, MATRIX_ORDERS):
        if key in rivals:
            for rival in rivals:
                layout.pop(rival, None)
    layout[key] = value


def precision_key(type_: Type) -> str | None:
    """Names the default precision that the type follows; None if it has no precision."""
    type_ = innermost(type_)
    if isinstance(type_, Numeric):
        if type_.scalar is BOOL or type_.scalar.bits != 32:
            return None
        return _FLOAT_PRECISION if type_.scalar.is_float else "#precision int"
    return f"#precision {type_}" if isinstance(type_, Image) else None


def default_precision(context: Context, type_: Type) -> str:
    """Precision has no meaning in desktop OpenGL."""
    if not (context.dialect.is_es or context.is_vulkan) or (key := precision_key(type_)) is None:
        return ""
    if isinstance(chosen := context.lookup(key), str):
        return chosen
    if context.dialect.is_es and isinstance(innermost(type_), Image):
        return "lowp"
    if context.dialect.is_es and context.stage is Stage.FRAGMENT:
        return "mediump" if key.endswith("int") else ""
    return "highp"
