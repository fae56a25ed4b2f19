"""Types as declarations write them, struct definitions included."""

from collections.abc import Iterator

from shader_lsp.languages.glsl.checking import spirv_intrinsics
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.declared import Declared, Place, Written
from shader_lsp.languages.glsl.checking.expressions import array_of, parameterized_type, split_dimensions
from shader_lsp.languages.glsl.checking.qualifiers import read_qualifiers, resolve
from shader_lsp.languages.glsl.rules.declaration import check_declared, check_global_name, check_new_name
from shader_lsp.languages.glsl.types.names import PARAMETERIZED
from shader_lsp.languages.glsl.types.parameterized import reject_bare
from shader_lsp.languages.glsl.types.traits import has_open_size
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Role
from shader_lsp.semantics.model.types import ERROR, VOID, Member, Struct, Type, innermost
from shader_lsp.source import codes
from shader_lsp.source.problems import Note
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import ABSENT, NAME, SKIPPED, Node


def check_type(context: Context, node: Node) -> Type:
    if node.kind == NAME:
        return _named_type(context, node)
    base, sizes = split_dimensions(node)
    read = {"struct": _struct, "parameterized": parameterized_type, "spirv_type": spirv_intrinsics.read_type}.get(
        base.kind, _named_type
    )
    return array_of(context, read(context, base), sizes)


def _named_type(context: Context, name: Node) -> Type:
    meaning = context.lookup(name.text)
    if type_ := context.find_type(name, meaning):
        return reject_bare(context, name, name.text) if meaning is None and name.text in PARAMETERIZED else type_
    if meaning is None:
        context.report_undeclared(name, codes.UNKNOWN_TYPE, f"there is no type '{name.text}'")
    else:
        context.report(codes.UNKNOWN_TYPE, name, f"'{name.text}' is not a type", *declared_here(meaning))
    return ERROR


def qualifiers_and_type(node: Node) -> tuple[Node, Node]:
    """Of a declaration or prototype. In a function, the grammar leaves no placeholder for missing qualifiers."""
    if node.kind in ("declaration", "prototype"):
        return node.qualifiers, node.type
    if node.kind == "local":
        return ABSENT, node.type
    *qualifiers, type_node = node.leading
    return qualifiers[0] if qualifiers else ABSENT, type_node


def declared_type(context: Context, base: Type, declarator: Node) -> Type:
    """The type of one name in a declaration: `float[2] a[3]` has three elements of `float[2]`."""
    name, dimensions = declarator.name, declarator.dimensions
    if innermost(base) is VOID:
        context.report(codes.INVALID_TYPE, name, f"'{name.text}' cannot have the type 'void'")
        return ERROR
    if dimensions is ABSENT:
        return base
    return array_of(context, base, [dimension.size for dimension in dimensions.children])


def member_declarations(context: Context, members: Node) -> Iterator[tuple[Node, Type, Written]]:
    """The name, type and qualifiers of each member of a struct or block, with repeated names left out."""
    seen: dict[str, Node] = {}
    for line in members.children:
        if line.kind == SKIPPED:
            continue
        type_node = line.type
        if split_dimensions(type_node)[0].kind == "struct":
            context.require(Span(context.anchor, type_node.start, type_node.start + len("struct")), "embedded-struct")
        written, base = read_qualifiers(context, line.qualifiers), check_type(context, type_node)
        for declarator in line.declarators.children:
            name, initializer = declarator.name, declarator.initializer
            if initializer is not ABSENT:
                context.report(codes.INVALID_INITIALIZER, initializer, "a member cannot have an initializer")
            type_ = context.member_type(name, declared_type(context, base, declarator))
            if name.text in seen:
                first = Note("first declared here", context.span(seen[name.text]))
                context.report(codes.REDECLARED_NAME, name, f"there is already a member '{name.text}'", first)
            elif name.text:
                seen[name.text] = name
                yield name, type_, written


def is_intact(context: Context, node: Node) -> bool:
    """Whether the members of a struct or block were all read as they were meant."""
    if not context.item.is_broken:
        return True
    return not context.item.skipped_names or not any(
        node.start <= token.start < node.end and token.text in context.item.skipped_names
        for token in context.item.tokens
    )


def _struct(context: Context, node: Node) -> Struct:
    name, members_node = node.name, node.members
    members = []
    for member_name, type_, written in member_declarations(context, members_node):
        check_new_name(context, member_name)
        if has_open_size(type_):
            context.report(codes.INVALID_ARRAY_SIZE, member_name, "an array in a struct needs a size")
        declared = Declared(Place.FIELD, member_name, type_, Storage.PRIVATE, written)
        check_declared(context, declared)
        qualifiers = resolve(context, declared)
        members.append(Member(member_name.text, type_, context.span(member_name), qualifiers, name.text))
        context.add_reference(member_name, members[-1], Role.DEFINITION)
    if members_node is ABSENT:
        context.report(codes.INVALID_TYPE, node, "a struct needs at least one member")
    span = context.span(node if name is ABSENT else name)
    struct = Struct(name.text, tuple(members), span, is_complete=is_intact(context, node))
    if name.text:
        check_new_name(context, name)
        check_global_name(context, name)
        context.declare(name, struct)
        context.add_reference(name, struct, Role.DEFINITION)
    return struct
