"""Types as they are written: names, and generators with their template lists."""

from collections.abc import Callable
from dataclasses import replace

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.context import Context, without_parentheses
from shader_lsp.languages.wgsl.rules import limits
from shader_lsp.languages.wgsl.rules.address_spaces import check_stored, read_view
from shader_lsp.languages.wgsl.rules.limits import type_depth
from shader_lsp.languages.wgsl.types.conversions import concrete, settled
from shader_lsp.languages.wgsl.types.naga import NAGA_TYPES, WIDE_SCALARS, BindingArray
from shader_lsp.languages.wgsl.types.names import (
    BUFFER,
    MATRICES,
    SCALARS,
    TEXTURES,
    VECTORS,
    WIDE_ATOMIC,
    OverrideArray,
    texel_of,
)
from shader_lsp.languages.wgsl.types.traits import is_handle, is_plain, layout
from shader_lsp.semantics.layout import is_runtime_sized
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Alias, Phase
from shader_lsp.semantics.model.types import (
    DOUBLE,
    ERROR,
    FLOAT,
    HALF,
    INT,
    INT64,
    UINT,
    UINT64,
    Array,
    Atomic,
    Numeric,
    Opaque,
    Pointer,
    Scalar,
    Struct,
    Type,
    is_integer_scalar,
    matrix,
    nesting_of,
    vector,
)
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted, listed
from shader_lsp.syntax.nodes import ABSENT, NAME, Node

_SCALARS = tuple(SCALARS.values())


def name_and_template(node: Node) -> tuple[Node, Node]:
    return (node.name, node.template) if node.kind == "templated" else (node, ABSENT)


def check_type(context: Context, node: Node) -> Type:
    if node.kind == "parenthesized":
        node = without_parentheses(node)
    name, template = name_and_template(node)
    if name.kind != NAME:
        context.report(codes.UNKNOWN_TYPE, node, "expected a type")
        return ERROR
    meaning, text = context.lookup(name.text), name.text
    if meaning is not None and isinstance(meaning, Struct | Alias):
        context.add_reference(name, meaning)
        type_ = meaning.type if isinstance(meaning, Alias) else meaning
    elif (
        meaning is None
        and text in context.compiler.types
        and (template is ABSENT or text not in context.compiler.generators)
    ):
        type_ = context.compiler.types[text]
        context.add_reference(name, type_)
        if isinstance(type_, Numeric) and type_.scalar is HALF:
            context.require("f16", name, f"'{text}'")
    elif meaning is None and text in context.compiler.generators:
        return _generated(context, node, name, template.children)
    else:
        if meaning := meaning or context.compiler.functions.overloads(text):
            context.report_misused(codes.UNKNOWN_TYPE, name, meaning, "a type")
        else:
            context.report_undeclared(
                name,
                codes.UNKNOWN_TYPE,
                f"there is no type '{text}'",
                [*context.compiler.types, *context.compiler.generators],
            )
        return ERROR
    return type_ if template is ABSENT or has_no_template(context, name, template) else ERROR


def has_no_template(context: Context, name: Node, template: Node) -> bool:
    if template is not ABSENT:
        context.report(wgsl_codes.INVALID_TEMPLATE, template, f"'{name.text}' takes nothing in angle brackets")
    return template is ABSENT


def _generated(context: Context, node: Node, name: Node, arguments: list[Node]) -> Type:
    text = name.text
    build, counts, example = _GENERATORS[text]
    if len(arguments) not in counts:
        wanted = listed([*map(str, counts[:-1]), counted(counts[-1], "argument")])
        message = f"'{text}' takes {wanted} in angle brackets, as in '{text}<{example}>'"
        context.report(wgsl_codes.INVALID_TEMPLATE, node, message)
        return ERROR
    type_ = build(context, text, arguments)
    if type_ is not ERROR:
        context.add_reference(name, type_)
    return type_


def _one_of(context: Context, generator: str, node: Node, choices: tuple[Type, ...], *in_naga: Type) -> Type:
    type_ = check_type(context, node)
    choices += in_naga if context.is_naga else ()
    if type_ is ERROR or type_ in choices:
        return type_
    message = f"'{generator}' holds {listed(map(context.quoted, choices))}, not {context.quoted(type_)}"
    context.report(codes.INVALID_TYPE, node, message)
    return ERROR


def _vector(context: Context, name: str, arguments: list[Node]) -> Type:
    element = _one_of(context, name, arguments[0], _SCALARS, *WIDE_SCALARS.values())
    return vector(element, VECTORS[name]) if isinstance(element, Scalar) else ERROR


def _matrix(context: Context, name: str, arguments: list[Node]) -> Type:
    element = _one_of(context, name, arguments[0], (FLOAT, HALF), DOUBLE)
    return matrix(element, *MATRICES[name]) if isinstance(element, Scalar) else ERROR


def _atomic(context: Context, name: str, arguments: list[Node]) -> Type:
    element = _one_of(context, name, arguments[0], (INT, UINT, vector(UINT, 2)), INT64, UINT64, FLOAT)
    if element is ERROR or isinstance(element, Scalar):
        return Atomic(element) if isinstance(element, Scalar) else ERROR
    context.require("atomic_vec2u_min_max", arguments[0], "'atomic<vec2u>'")
    return WIDE_ATOMIC


def _texture(context: Context, name: str, arguments: list[Node]) -> Type:
    texel = _one_of(context, name, arguments[0], (FLOAT, INT, UINT))
    return ERROR if texel is ERROR else replace(TEXTURES[name], texel=texel)


def _storage_texture(context: Context, name: str, arguments: list[Node]) -> Type:
    format_, access = context.enumerant(arguments[0], "texel format"), context.enumerant(arguments[1], "access mode")
    return (
        replace(TEXTURES[name], texel=texel_of(format_), format=format_, access=access) if format_ and access else ERROR
    )


def _pointer(context: Context, name: str, arguments: list[Node]) -> Type:
    view = read_view(context, arguments[0], arguments[2] if len(arguments) > 2 else None)
    pointee = check_type(context, arguments[1])
    if view is None or pointee is ERROR or not check_stored(context, arguments[1], pointee, view, is_variable=False):
        return ERROR
    return Pointer(pointee, *view)


def check_part(context: Context, node: Node, type_: Type, holder: str) -> Type:
    """The type, if an array or struct (the holder) may hold it. A runtime array is the caller's to judge."""
    if isinstance(type_, OverrideArray):
        reason = ": only a whole 'workgroup' variable may be sized by an override"
    elif isinstance(type_, Struct) and is_runtime_sized(type_):
        reason = ", which ends with a runtime-sized array"
    elif is_plain(type_):
        if nesting_of(type_) >= limits.TYPE_DEPTH - 2 and type_depth(type_) >= limits.TYPE_DEPTH:
            context.report(codes.LIMIT_EXCEEDED, node, f"types are nested more than {limits.TYPE_DEPTH} deep here")
            return ERROR
        return type_
    else:
        reason = ""
    context.report(codes.INVALID_TYPE, node, f"{holder} cannot hold {context.quoted(type_)}{reason}")
    return ERROR


def _array(context: Context, name: str, arguments: list[Node]) -> Type:
    element = check_part(context, arguments[0], check_type(context, arguments[0]), "an array")
    if is_runtime_sized(element):
        context.report(codes.INVALID_TYPE, arguments[0], "the elements of an array need a fixed size")
        element = ERROR
    if len(arguments) == 1:
        return ERROR if element is ERROR else Array(element, None)
    count = _count(context, arguments[1], "an array's size")
    if count is None or element is ERROR:
        return ERROR
    length = count.value if isinstance(count.value, int) and count.value > 0 else 1
    if count.phase is Phase.SPECIALIZED:
        return OverrideArray(element, length, count, count.variable if isinstance(count, tree.Name) else count)
    array = Array(element, length)
    if (size := layout(array).size) > limits.BYTES:
        context.report(codes.INVALID_ARRAY_SIZE, count, f"the array takes {size:,} bytes; the most is {limits.BYTES:,}")
        return ERROR
    return array


def _binding_array(context: Context, name: str, arguments: list[Node]) -> Type:
    element = check_type(context, arguments[0])
    if isinstance(element, BindingArray) or not (is_handle(element) or is_plain(element)):
        context.report(codes.INVALID_TYPE, arguments[0], f"'{name}' cannot hold {context.quoted(element)}")
        return ERROR
    count = _count(context, arguments[1], "an array's size") if len(arguments) > 1 else None
    length = count.constant if count and isinstance(count.constant, int) else None
    return ERROR if element is ERROR else BindingArray(element, length)


def _returning_vertices(context: Context, name: str, arguments: list[Node]) -> Type:
    context.word(arguments[0], "option", ["vertex_return"])
    return NAGA_TYPES[name]


def _buffer(context: Context, name: str, arguments: list[Node]) -> Type:
    size = _count(context, arguments[0], "a buffer's size")
    if size is None:
        return ERROR
    if not isinstance(size.constant, int):
        return Opaque(BUFFER.name, (size.variable.name if isinstance(size, tree.Name) else "...",))
    if size.constant % (unit := 2 if context.is_enabled("f16") else 4):
        context.report(codes.INVALID_ARRAY_SIZE, size, f"a buffer's size must be a multiple of {unit}")
    return Opaque(BUFFER.name, (size.constant,))


def _count(context: Context, node: Node, what: str) -> tree.Expression | None:
    """A positive constant, or an override expression."""
    was_unevaluated, context.is_unevaluated = context.is_unevaluated, False
    count = concrete(context, context.check_value(context, node))
    context.is_unevaluated = was_unevaluated
    context.result.loose_expressions.append(count)
    if count.type is ERROR or not settled(context, count, Phase.SPECIALIZED, what):
        return None
    if not is_integer_scalar(count.type):
        context.report(codes.INVALID_ARRAY_SIZE, node, f"{what} must be an integer, not {context.quoted(count.type)}")
        return None
    if isinstance(count.constant, int) and count.constant < 1:
        context.report(codes.INVALID_ARRAY_SIZE, node, f"{what} must be positive, not {count.constant}")
        return None
    return None if count.phase is Phase.CONSTANT and count.value is None else count


# How each kind is built, how many arguments it takes, and an example of them.
_GENERATORS: dict[str, tuple[Callable[[Context, str, list[Node]], Type], tuple[int, ...], str]] = {
    **dict.fromkeys(VECTORS, (_vector, (1,), "f32")),
    **dict.fromkeys(MATRICES, (_matrix, (1,), "f32")),
    "atomic": (_atomic, (1,), "u32"),
    **{name: (_texture, (1,), "f32") for name in TEXTURES if "storage" not in name},
    **{name: (_storage_texture, (2,), "rgba8unorm, write") for name in TEXTURES if "storage" in name},
    "ptr": (_pointer, (2, 3), "function, f32"),
    "array": (_array, (1, 2), "f32, 4"),
    "buffer": (_buffer, (1,), "64"),
    "binding_array": (_binding_array, (1, 2), "texture_2d<f32>, 16"),
    **dict.fromkeys(("ray_query", "acceleration_structure"), (_returning_vertices, (1,), "vertex_return")),
}
