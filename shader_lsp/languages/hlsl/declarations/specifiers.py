"""The part of a declaration before its names: attributes, qualifiers and a type."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.integers import array_of
from shader_lsp.languages.hlsl.declarations.annotations import Annotations, split_semantic, system_value
from shader_lsp.languages.hlsl.declarations.attribute_places import GLOBAL, LOCAL, MEMBER, check_attribute_places
from shader_lsp.languages.hlsl.declarations.attributes import Attributes, read_attribute, vulkan_layout
from shader_lsp.languages.hlsl.syntax import keywords
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.entities import Dependent, Typedef
from shader_lsp.languages.hlsl.types.printer import FLAGS
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Alias, ExposedMember, Variable
from shader_lsp.semantics.model.types import ERROR, Array, Matrix, Member, Numeric, Type, innermost, is_error, is_opaque
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, NAME, Node

_ALLOWED = {
    "a global variable": keywords.INTERPOLATIONS | {"static", "uniform", "extern", "shared", "groupshared"},
    "a local variable": {"static", "volatile"},
    "a parameter": keywords.INTERPOLATIONS
    | keywords.DIRECTIONS
    | keywords.PRIMITIVES
    | keywords.MESH_ROLES
    | {"uniform"},
    "a member": keywords.INTERPOLATIONS | {"static"},
    "a function": keywords.INTERPOLATIONS | {"static", "inline", "export", "extern", "uniform"},
    "a type": {"typedef"},
}
_ALLOWED_BY_FXC = {
    "a global variable": ("volatile", "inline"),
    "a member": ("in", "out", "inout", "uniform"),
    "a function": ("shared",),
}
_CHILDREN = attrgetter("children")
_OLD_SYSTEM_VALUES = {"VPOS": "FragCoord", "VFACE": "FrontFacing"}
_EXCLUSIVE = (
    ("row_major", "column_major"),
    ("unorm", "snorm"),
    ("static", "extern"),
    ("static", "uniform"),
    ("static", "export"),
    ("groupshared", "uniform"),
    ("inout", "in"),
    ("inout", "out"),
    ("const", "out"),
    ("const", "inout"),
    ("uniform", "out"),
    ("uniform", "inout"),
    *(("nointerpolation", word) for word in ("linear", "centroid", "noperspective", "sample")),
)


@dataclass(slots=True)
class Specified:
    words: dict[str, Node] = field(default_factory=dict)
    attributes: Attributes = field(default_factory=dict)
    type: Type = ERROR
    order: str = ""  # of matrices, where a word, a typedef or a pragma gives it
    element_order: str = ""  # the same, of the matrices in a structured buffer
    written: str = ""  # the type's text, if it depends on a template's parameters


def read_modifiers(context: Context, *lists: Node) -> Specified:
    result = Specified()
    for node in chain.from_iterable(map(_CHILDREN, lists)):
        if node.kind != "attribute":
            if node.text in result.words:
                code = codes.INVALID_QUALIFIER if node.text in keywords.DIRECTIONS else hlsl_codes.IGNORED_QUALIFIER
                context.report(code, node, f"'{node.text}' is given twice")
            result.words[node.text] = node
        elif attribute := read_attribute(context, node):
            result.attributes[attribute.row.name.lower()] = attribute
    if len(result.words) > 1:
        for first, second in _EXCLUSIVE:
            if first in result.words and second in result.words:
                message = f"'{first}' cannot be combined with '{second}'"
                context.report(codes.INVALID_QUALIFIER, result.words[second], message)
        if "centroid" in result.words and "sample" in result.words:
            context.report(hlsl_codes.IGNORED_QUALIFIER, result.words["centroid"], "'sample' overrides 'centroid'")
    return result


def read_specifier(context: Context, node: Node) -> Specified:
    type_node, modifiers, trailing = node.type, node.modifiers, node.trailing
    result = read_modifiers(context, modifiers, trailing) if modifiers.children or trailing.children else Specified()
    for word in trailing.children:
        if word.text not in ("const", "volatile", "static", "typedef", "inline", "extern"):
            context.report(codes.INVALID_QUALIFIER, word, f"'{word.text}' must come before the type")
    is_parameter = False
    if type_node.kind in name_resolution.PATHS:
        found = name_resolution.resolve(context, type_node, wants_type=True)
        result.type = named_type(context, found)
        if context.is_generic and result.type is ERROR:
            result.written = name_resolution.spelled(type_node)
        is_parameter = bool(context.instance_depth) and type(found.meaning) is Alias
        if isinstance(found.meaning, Typedef):
            result.order, result.element_order = found.meaning.order, found.meaning.element_order
            if found.meaning.is_const:
                result.words.setdefault("const", type_node)
    else:
        result.type = context.tag_type(type_node)
    if result.words:
        _check_type_words(context, result)
    # A pragma does not reach into a typedef's array, nor into what a template's parameter stands for.
    if isinstance(result.type, Matrix) and not result.order and not is_parameter:
        result.order = context.matrix_order_at(node)
    if type_node.kind == "instance" and type_node.items and is_opaque(result.type):
        result.element_order = _written_order(context, type_node.items[0]) or context.matrix_order_at(node)
    return result


def _written_order(context: Context, argument: Node) -> str:
    if argument.kind == "modified":
        return next((word.text for word in argument.modifiers.children if word.text in keywords.MATRIX_ORDERS), "")
    meaning = context.lookup(argument.text) if argument.kind == NAME else None
    return meaning.order if isinstance(meaning, Typedef) else ""


def read_variable_specifier(context: Context, node: Node) -> Specified:
    """After `Light Light;` the name means the variable. An instance is spared, as it sees later names too."""
    name = node.type
    hider = context.lookup(name.text) if name.kind == NAME and not context.instance_depth else None
    specified = read_specifier(context, node)
    if hider and isinstance(hider, Variable | Member | ExposedMember) and specified.type is not ERROR:
        message = f"the type '{name.text}' is hidden here by a variable of that name"
        context.report(codes.UNKNOWN_TYPE, name, message, *declared_here(hider))
    return specified


def named_type(context: Context, found: name_resolution.Resolved) -> Type:
    if type_ := name_resolution.as_type(context, found):
        return type_
    name = found.name
    if found.meaning is not None or (found.holder is None and context.lookup(name.text)):
        context.report(codes.UNKNOWN_TYPE, name, f"'{name.text}' is not a type")
    else:
        name_resolution.report_unknown(context, found, codes.UNKNOWN_TYPE, f"there is no type '{name.text}'")
    return ERROR


def _check_type_words(context: Context, specified: Specified) -> None:
    element = innermost(specified.type)
    is_float = isinstance(element, Numeric) and element.scalar.is_float
    for text, word in specified.words.items():
        if text in keywords.MATRIX_ORDERS:
            specified.order = text
            if not isinstance(element, Matrix) and not is_error(element):
                context.report(codes.INVALID_QUALIFIER, word, f"'{text}' is only for matrices")
        elif text in ("unorm", "snorm") and not is_float and not is_error(element):
            context.report(codes.INVALID_QUALIFIER, word, f"'{text}' is only for floating-point types")
        elif text == "globallycoherent" and not is_error(element) and not _can_be_coherent(element):
            context.report(codes.INVALID_QUALIFIER, word, f"'{text}' is only for resources that can be written")


def _can_be_coherent(type_: Type) -> bool:
    return is_opaque(type_) and objects.tag_of(type_, "register") in ("u", "")


def check_place(context: Context, specified: Specified, what: str) -> None:
    if specified.attributes:
        is_static = "static" in specified.words and what in (LOCAL, MEMBER)
        check_attribute_places(context, specified.attributes, GLOBAL if is_static else what)
    if not specified.words:
        return
    tolerated = _ALLOWED_BY_FXC.get(what, ()) if context.version.compiler else ()
    for text, word in specified.words.items():
        if text not in keywords.TYPE_QUALIFIERS and text not in _ALLOWED[what] and text not in tolerated:
            context.report(codes.INVALID_QUALIFIER, word, f"{what} cannot be '{text}'")


def with_dimensions(context: Context, element: Type, dimensions: Node) -> Type:
    if not dimensions.children:
        return element
    sizes = [dimension.size for dimension in dimensions.children]
    if any(size is ABSENT for size in sizes[1:]):
        context.report(codes.INVALID_ARRAY_SIZE, dimensions, "only an array's first dimension may lack a size")
        return ERROR
    return array_of(context, element, sizes)


@lru_cache(maxsize=256)
def _plain(storage: Storage, *words: str) -> Qualifiers:
    """Most declarations have a word or two at most, and share these."""
    return Qualifiers(storage, "", frozenset(FLAGS[word] for word in words if word in FLAGS))


def qualifiers_of(context: Context, specified: Specified, annotations: Annotations, storage: Storage) -> Qualifiers:
    is_annotated = annotations.layout or annotations.semantic.text or specified.attributes or specified.written
    if not (is_annotated or "uniform" in specified.words or isinstance(specified.type, (Matrix, Array))):
        return _plain(storage, *specified.words)
    flags = _plain(storage, *specified.words).flags
    if context.version.compiler and "uniform" in specified.words and storage is Storage.IN_PARAMETER:
        flags |= {"uniform"}
    layout, semantic, builtin = dict(annotations.layout), annotations.semantic.text, ""
    if isinstance(innermost(specified.type), Matrix):
        layout[specified.order or ("row_major" if context.version.is_row_major else "column_major")] = None
    if semantic and context.version.compiler:
        builtin = _OLD_SYSTEM_VALUES.get(semantic.upper(), "")
    if semantic and (row := system_value(semantic)):
        builtin = row.tags.get("builtin", "")
        if row.name == "SV_Target":
            layout["location"] = split_semantic(semantic)[1]
    if specified.attributes:
        layout |= vulkan_layout(specified.attributes)
        builtin = named.text if (named := specified.attributes.get("vk::builtin")) else builtin
        if any("inline" in each.row.tags for each in specified.attributes.values()):
            flags |= {"inline-spirv"}
    if specified.written:
        return Dependent(storage, "", flags, layout, builtin, semantic, specified.written)
    return Qualifiers(storage, "", flags, layout, builtin, semantic)
