"""`cbuffer`, `tbuffer`, and the `$Globals` that loose uniforms make."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import casts, name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations import variables
from shader_lsp.languages.hlsl.declarations.annotations import check_register, read_annotations, refuse
from shader_lsp.languages.hlsl.declarations.attribute_places import BUFFER, check_attribute_places
from shader_lsp.languages.hlsl.declarations.specifiers import (
    Specified,
    check_place,
    qualifiers_of,
    read_modifiers,
    read_variable_specifier,
)
from shader_lsp.languages.hlsl.effects.declarations import check_declarator
from shader_lsp.languages.hlsl.layout.packing import CBUFFER, block_of
from shader_lsp.languages.hlsl.layout.vulkan_layout import GLOBALS
from shader_lsp.languages.hlsl.rules.vulkan_offsets import check_offsets
from shader_lsp.languages.hlsl.types.entities import LooseUniform
from shader_lsp.languages.hlsl.types.traits import is_unknown
from shader_lsp.languages.hlsl.version import LanguageVersion
from shader_lsp.languages.hlsl.warnings.initializers import note_default
from shader_lsp.semantics.layout import REGISTER, layout_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Block, ExposedMember, Role, Variable
from shader_lsp.semantics.model.tree import Statement
from shader_lsp.semantics.model.types import ERROR, Array, Member, Struct
from shader_lsp.source import codes
from shader_lsp.source.problems import Note
from shader_lsp.syntax.nodes import ABSENT, Node

_NOT_MEMBERS = frozenset(("static", "typedef", "groupshared"))


def check_buffer(context: Context, node: Node) -> list[Statement]:
    keyword, name = node.keyword, node.name
    if context.scopes:
        context.report(hlsl_codes.INVALID_DECLARATION, keyword, f"a '{keyword.text}' must be global")
        return []
    annotations, is_texture = read_annotations(context, node.annotations), keyword.text == "tbuffer"
    refuse(context, annotations, f"a {keyword.text}", "register", "semantic")
    check_register(context, annotations, Struct("", (), None), "t" if is_texture else "b")
    specified = read_modifiers(context, node.modifiers)
    check_attribute_places(context, specified.attributes, BUFFER)
    qualifiers = qualifiers_of(context, specified, annotations, Storage.UNIFORM)
    variable = Variable("", ERROR, context.span(name), qualifiers)
    members: dict[Member, Node] = {}  # each with its `packoffset`
    statements: list[Statement] = []
    later = []
    for child in node.body.children:
        if child.kind == "declaration":
            statements += _declare(context, child, name.text, variable, members)
        elif child.kind == "function":
            later.append(child)
        else:
            statements += context.statement(child)
    struct = Struct(name.text, tuple(members), variable.span, is_block=True, is_complete=not context.item.is_broken)
    variable.type = struct
    context.add_reference(name, struct, Role.DEFINITION)
    _check_packoffsets(context, name, struct, members)
    if members:
        kind = variables.buffer_kind(context, qualifiers, is_texture=is_texture)
        context.result.blocks.append(block_of(context.version, name.text, struct, kind, variable))
        check_offsets(context, context.result.blocks[-1])
        context.result.nodes.append(tree.Declare(name.start, name.end, variable, None))
    context.result.nodes += statements
    return [each for function in later for each in context.statement(function)]


def _declare(
    context: Context, node: Node, buffer: str, variable: Variable, members: dict[Member, Node]
) -> list[Statement]:
    """Resources and static variables take no room: they are globals like any other."""
    specified, declarators = read_variable_specifier(context, node.specifier), node.declarators.children
    if not _NOT_MEMBERS.isdisjoint(specified.words) or not variables.is_data(specified.type):
        return variables.declare_all(context, specified, declarators, in_buffer=True)
    check_place(context, specified, "a global variable")
    for declarator in declarators:
        name = name_resolution.last_name(declarator.name)
        member, packoffset = _member(context, specified, name, declarator, buffer)
        if context.version.compiler:
            check_declarator(context, specified, declarator)
        context.declare(name, ExposedMember(variable, len(members), member))
        context.add_reference(name, member, Role.DEFINITION)
        members[member] = packoffset
    return []


def _member(context: Context, specified: Specified, name: Node, declarator: Node, buffer: str) -> tuple[Member, Node]:
    type_ = variables.declared_type(context, specified, name, declarator.dimensions)
    annotations = read_annotations(context, declarator.annotations)
    refuse(context, annotations, "a member of a buffer", "semantic", "register", "packoffset")
    is_open = isinstance(type_, Array) and type_.length is None
    if declarator.initializer is not ABSENT:
        value = casts.initializer(context, declarator.initializer, type_, name.text)
        context.result.loose_expressions.append(value)
        note_default(context, name)
        type_ = value.type if is_open else type_
    elif is_open:
        context.report(codes.INVALID_ARRAY_SIZE, name, f"'{name.text}' needs a size")
        type_ = ERROR
    qualifiers = qualifiers_of(context, specified, annotations, Storage.UNIFORM)
    return Member(name.text, type_, context.span(name), qualifiers, buffer), annotations.packoffset


def _check_packoffsets(context: Context, name: Node, struct: Struct, packoffsets: dict[Member, Node]) -> None:
    if all(node is ABSENT for node in packoffsets.values()) or is_unknown(struct):
        return
    if loose := next((member for member, node in packoffsets.items() if node is ABSENT), None):
        message = f"'{loose.name}' has no 'packoffset' though other members do; FXC refuses that, and DXC picks a place"
        context.report(hlsl_codes.MIXED_PACKOFFSET, name, message, Note("declared here", loose.span))
    declared = [placed for placed in layout_of(struct, CBUFFER).members if packoffsets[placed.member] is not ABSENT]
    for placed in declared:
        into = placed.offset % REGISTER
        if into and (placed.layout.is_raised or into + placed.size > REGISTER):
            reason = "start a register" if placed.layout.is_raised else "not cross into the next register"
            message = f"{context.quoted(placed.member.type)} must {reason}"
            context.report(codes.INVALID_OFFSET, packoffsets[placed.member], message)
    for earlier, later in pairwise(sorted(declared, key=lambda placed: placed.offset)):
        if later.offset < earlier.offset + earlier.size:
            taken = f"{earlier.offset} to {earlier.offset + earlier.size - 1}"
            message = f"'{later.member.name}' overlaps '{earlier.member.name}', which takes bytes {taken}"
            note = Note("declared here", earlier.member.span)
            context.report(codes.INVALID_OFFSET, packoffsets[later.member], message, note)


@lru_cache(maxsize=16)
def globals_block(uniforms: tuple[LooseUniform, ...], version: LanguageVersion) -> Block:
    struct = Struct(GLOBALS, tuple(each.member for each in uniforms), uniforms[0].span, is_block=True)
    return replace(block_of(version, struct.name, struct, "constant buffer", None), gathered=uniforms)
