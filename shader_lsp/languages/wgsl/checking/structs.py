"""Declarations of types: structs and aliases."""

from dataclasses import replace

from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.checking.type_specifiers import check_part, check_type
from shader_lsp.languages.wgsl.rules import limits
from shader_lsp.languages.wgsl.rules.attributes import Attributes, number_of, read_attributes, report
from shader_lsp.languages.wgsl.rules.interface_attributes import check_locations, interface_qualifiers
from shader_lsp.languages.wgsl.types.traits import has_error, is_runtime_array, layout
from shader_lsp.semantics.model.symbols import Alias, Role
from shader_lsp.semantics.model.types import ERROR, Member, Struct, Type
from shader_lsp.source import codes
from shader_lsp.source.problems import Note
from shader_lsp.syntax.nodes import SKIPPED, Node


def check_alias(context: Context, node: Node) -> None:
    name = node.name
    context.define(name, Alias(name.text, check_type(context, node.type), context.span(name)))


def check_struct(context: Context, node: Node) -> None:
    name, parts = node.name, node.items
    read_attributes(context, node.attributes, "struct")
    members: dict[str, Member] = {}
    for part in parts:
        if part.kind == SKIPPED:
            continue
        member = _member(context, part, name.text, is_last=part is parts[-1])
        if earlier := members.get(member.name):
            message = f"'{name.text}' already has a member '{member.name}'"
            context.report(codes.REDECLARED_NAME, part.name, message, Note("first declared here", earlier.span))
        else:
            members[member.name] = member
    is_complete = not context.item.recovered_ranges and not context.item.skipped_names
    struct = Struct(name.text, tuple(members.values()), context.span(name), is_complete=is_complete)
    if not 0 < len(parts) <= limits.MEMBERS:
        context.report(codes.INVALID_TYPE, name, f"a struct needs from 1 to {limits.MEMBERS:,} members")
    elif (size := layout(struct).size) > limits.BYTES:
        context.report(codes.INVALID_TYPE, name, f"the struct takes {size:,} bytes; the most is {limits.BYTES:,}")
    check_locations(context, struct)
    context.define(name, struct)


def _member(context: Context, node: Node, owner: str, *, is_last: bool) -> Member:
    name, type_node = node.name, node.type
    attributes = read_attributes(context, node.attributes, "member")
    type_ = check_part(context, type_node, check_type(context, type_node), "a struct")
    if is_runtime_array(type_) and not is_last:
        context.report(codes.INVALID_ARRAY_SIZE, type_node, "only a struct's last member may be a runtime-sized array")
    qualifiers = interface_qualifiers(context, attributes, type_)
    qualifiers = replace(qualifiers, layout={**qualifiers.layout, **_placement(context, attributes, type_)})
    member = Member(name.text, type_, context.span(name), qualifiers, owner)
    context.check_new_name(name)
    context.add_reference(name, member, Role.DEFINITION)
    return member


def _placement(context: Context, attributes: Attributes, type_: Type) -> dict[str, int]:
    result = {}
    natural, quoted = layout(ERROR if has_error(type_) else type_), context.quoted(type_)
    if (attribute := attributes.get("align")) and (align := number_of(context, attribute, least=1)):
        if align.bit_count() != 1:
            report(context, attribute.node, f"'@align' must be a power of 2, not {align}")
        elif align < natural.align:
            report(context, attribute.node, f"{quoted} aligns to {natural.align}, so '@align' cannot be {align}")
        else:
            result["align"] = align
    if (attribute := attributes.get("size")) and (size := number_of(context, attribute, least=1)):
        if is_runtime_array(type_):
            report(context, attribute.node, "a runtime-sized array cannot have '@size'")
        elif size < natural.size:
            report(context, attribute.node, f"{quoted} takes {natural.size} bytes, so '@size' cannot be {size}")
        else:
            result["size"] = size
    return result
