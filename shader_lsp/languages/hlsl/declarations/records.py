"""Structs, classes and interfaces: their members, bases, bit-fields and methods."""

from collections.abc import Callable

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.checking.context import Body, Context
from shader_lsp.languages.hlsl.checking.integers import integer_value
from shader_lsp.languages.hlsl.declarations import variables
from shader_lsp.languages.hlsl.declarations.annotations import read_annotations, refuse
from shader_lsp.languages.hlsl.declarations.specifiers import (
    Specified,
    check_place,
    named_type,
    qualifiers_of,
    read_modifiers,
    read_variable_specifier,
)
from shader_lsp.languages.hlsl.layout import bit_fields
from shader_lsp.languages.hlsl.rules.work_graphs import note_record
from shader_lsp.languages.hlsl.types.entities import Origin, Record
from shader_lsp.languages.hlsl.validation.payloads import check_payload
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Alias, Role
from shader_lsp.semantics.model.types import ERROR, Array, Member, Scalar, Type, innermost, is_error
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, NAME, SKIPPED, Node, Token

# Stands in for a base that is in error, or that depends on a template's parameters.
_UNKNOWN_BASE = Record("", (), None, is_complete=False)


def record_name(node: Node) -> Node:
    """The path that a `record`, `anonymous_record` or `elaborated` declares."""
    return ABSENT if node.kind == "anonymous_record" else node.name


def elaborated_type(context: Context, node: Node) -> Type:
    """`struct S` with no body. If it is not known yet, nothing is checked against it until it is."""
    found = name_resolution.resolve(context, record_name(node), wants_type=True)
    if type_ := name_resolution.as_type(context, found):
        return type_
    if found.name.text and context.lookup_innermost(found.name.text) is None:
        context.bind(found.name.text, Alias(found.name.text, ERROR, None))
    return ERROR


def declare_record(context: Context, node: Node, origin: Origin | None) -> Type:
    path, body = record_name(node), node.body
    name = path if path is ABSENT else name_resolution.last_name(path)
    attributes = read_modifiers(context, node.attributes).attributes
    check_payload(context, node, attributes)
    note_record(context, name, attributes)
    bases = _bases(context, name, node.bases.children if node.kind == "record" else [])
    text = name.text + (origin.suffix if origin else "")
    record = Record(
        text,
        (),
        context.span(node.keyword if name is ABSENT else name),
        is_complete=False,
        ancestors=tuple(dict.fromkeys(each for base in bases for each in base.lineage())),
        namespace=context.namespace,
        prefix=f"{context.prefix}{text}::",
        origin=origin,
        converts_by_shape=context.version.year < 2021,
    )
    if origin:
        context.append_state(origin.key, (origin, record))
    if name.text:
        earlier = context.lookup_innermost(name.text)
        if isinstance(earlier, Alias) and earlier.type is ERROR and earlier.span is None:
            context.unbind(name.text)
        context.declare(name, record)
        context.add_reference(name, record, Role.DEFINITION)
    # The methods of a nested struct wait for the outermost one.
    outer, bodies = context.postponed, list[Callable[[], None]]()
    postponed = bodies if outer is None else outer
    with (
        context.changed(owner=record, function=None, body=Body(), postponed=postponed),
        context.scope(*record.scopes()),
    ):
        members = _members(context, record, [member for base in bases for member in base.members], body)
        is_broken = context.item.is_broken and _has_gap(context, body)
        record.complete(members, is_whole=all(base.is_complete for base in bases) and not is_broken)
    for check_body in bodies:
        check_body()
    return record


def _has_gap(context: Context, body: Node) -> bool:
    """Whether a syntax error may have cost the struct a member."""
    is_recovered = any(start <= body.end and body.start <= end for start, end in context.item.recovered_ranges)
    # A half-typed member has a `;` of no width, and may lack its semantic.
    is_recovered |= any(each.kind == "declaration" and each.end == each.declarators.end for each in body.children)
    return is_recovered or bool(context.item.skipped_names) or any(child.kind == SKIPPED for child in body.children)


def _bases(context: Context, name: Node, nodes: list[Node]) -> list[Record]:
    bases: list[Record] = []
    for node in nodes:
        # A base may be given the struct itself, which is not known yet.
        is_given = node.kind == "instance" and any(each.text == name.text for each in node.items)
        with context.scope({name.text: Alias(name.text, ERROR, None)} if is_given else {}):
            base = _base(context, node)
        if base.members and any(each.members for each in bases):
            context.report(codes.INVALID_TYPE, node, "only one base can have data; the others must be interfaces")
            base = _UNKNOWN_BASE
        bases.append(base)
    return bases


def _base(context: Context, node: Node) -> Record:
    type_ = named_type(context, name_resolution.resolve(context, node, wants_type=True))
    if isinstance(type_, Record):
        return type_
    if type_ is not ERROR:
        context.report(codes.INVALID_TYPE, node, f"a base must be a struct or a class, not {context.quoted(type_)}")
    return _UNKNOWN_BASE


def _members(context: Context, record: Record, members: list[Member], body: Node) -> list[Member]:
    """`members` starts as the inherited ones."""
    inherited = len(members)
    for child in body.children:
        if child.kind == "declaration":
            specified, declarators = read_variable_specifier(context, child.specifier), child.declarators.children
            if "static" not in specified.words and "typedef" not in specified.words:
                check_place(context, specified, "a member")
                for declarator in declarators:
                    members.append(_member(context, record, specified, declarator, members, inherited))
                continue
            statements = variables.declare_all(context, specified, declarators)
        elif child.kind == "tag" and child.type.kind == "anonymous_record":
            members.append(_unnamed_member(context, record, child, is_after_base=0 < inherited == len(members)))
            continue
        else:
            statements = context.statement(child)
        context.add_global_nodes(statements)
    return members


def _unnamed_member(context: Context, record: Record, tag: Node, *, is_after_base: bool) -> Member:
    """`struct { ... };`, whose members are named as if they were those of the struct around it."""
    read_modifiers(context, tag.modifiers)
    inner = context.tag_type(tag.type)
    assert isinstance(inner, Record)
    for name, member in inner.scope.items():
        if isinstance(member, Member) and member.span and name:
            context.declare(Token(NAME, name, member.span.start, member.span.end), member)
    qualifiers = Qualifiers(layout={"after_base": None} if is_after_base else {})
    return Member("", context.member_type(tag.type.keyword, inner), inner.span, qualifiers, record.name)


def _member(
    context: Context, record: Record, specified: Specified, declarator: Node, before: list[Member], inherited: int
) -> Member:
    name, annotations = name_resolution.last_name(declarator.name), read_annotations(context, declarator.annotations)
    type_ = _member_type(
        context, record, name, variables.declared_type(context, specified, name, declarator.dimensions)
    )
    if declarator.initializer is not ABSENT:
        context.report(
            codes.INVALID_INITIALIZER,
            declarator.initializer,
            "a member cannot have a default value, unless it is static",
        )
    if (word := specified.words.get("const")) and word.text == "const":
        context.report(codes.INVALID_QUALIFIER, word, "a member cannot be 'const', unless it is static")
    refuse(context, annotations, "a member of a struct", "semantic", "width", "register")
    is_first = len(before) == inherited
    if annotations.width is not ABSENT:
        annotations.layout |= _bit_field(context, name, annotations.width, type_, None if is_first else before[-1])
    if is_first and inherited:
        annotations.layout["after_base"] = None
    qualifiers = qualifiers_of(context, specified, annotations, Storage.LOCAL)
    member = Member(name.text, type_, context.span(name), qualifiers, record.name)
    context.declare(name, member)
    context.add_reference(name, member, Role.DEFINITION)
    return member


def _member_type(context: Context, record: Record, name: Node, type_: Type) -> Type:
    if innermost(type_) is record or (isinstance(held := innermost(type_), Record) and _encloses(held, record)):
        context.report(codes.INVALID_TYPE, name, f"{context.quoted(innermost(type_))} cannot hold itself")
        return ERROR
    if isinstance(type_, Array) and type_.length is None and variables.is_data(type_):
        context.report(codes.INVALID_ARRAY_SIZE, name, f"'{name.text}' needs a size")
        return ERROR
    return context.member_type(name, type_)


def _encloses(outer: Record, inner: Record) -> bool:
    return not outer.is_complete and not outer.members and inner.prefix.startswith(outer.prefix)


def _bit_field(context: Context, name: Node, node: Node, type_: Type, previous: Member | None) -> dict[str, int | None]:
    context.require_2021(node, "a bit-field")
    width = integer_value(context, context.expression(node), "the width of a bit-field")
    if width is None or is_error(type_):
        return {}
    if not isinstance(type_, Scalar) or type_.is_float:
        context.report(
            hlsl_codes.INVALID_BIT_FIELD, node, f"a bit-field must be an integer, not {context.quoted(type_)}"
        )
        return {}
    if not bool(name.text) <= width <= type_.bits:
        context.report(hlsl_codes.INVALID_BIT_FIELD, node, f"this bit-field needs from 1 to {type_.bits} bits")
        return {}
    field = Member("", type_, None, Qualifiers(layout={"bits": width}))
    pack = bit_fields.on_vulkan if context.version.is_vulkan else bit_fields.on_d3d
    start = previous and pack(previous, previous.qualifiers.layout.get("bit_offset") or 0, field)
    return {"bits": width, "bit_offset": start or 0, **({} if start is None else {"shares_word": None})}
