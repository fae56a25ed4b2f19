"""The blocks of a shader: each buffer variable, and each struct that a buffer holds."""

from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.types.traits import RULES, is_plain, layout
from shader_lsp.semantics.layout import round_up
from shader_lsp.semantics.model.symbols import Block, Variable
from shader_lsp.semantics.model.types import ERROR, Array, Member, Struct, Type, contains, innermost
from shader_lsp.source.environment import Key

_LISTED = Key[tuple[Struct, ...]]("block")  # of a name, which structs of several modules may have
_KINDS = {"uniform": "uniform buffer", "storage": "storage buffer", "immediate": "immediate data"}


def add_variable_block(context: Context, variable: Variable, space: str) -> None:
    """A variable that is not a struct is laid out as the one member of a block that has its name."""
    type_ = variable.type
    if type_ is ERROR or not is_plain(type_):
        add_struct_blocks(context, type_)  # of a binding array
        return
    if isinstance(type_, Struct):
        struct = type_
        _is_new(context, struct)
    else:
        member = Member(variable.name, type_, variable.span, owner=variable.name)
        struct = Struct(variable.name, (member,), variable.span, is_block=True)
    remark = _portability_remark(type_) if space == "uniform" else ""
    context.result.blocks.append(Block(struct.name, struct, RULES, _KINDS[space], variable, remark=remark))
    for member in struct.members:
        add_struct_blocks(context, member.type)


def add_struct_blocks(context: Context, type_: Type) -> None:
    """Adds the structs within the type that no earlier buffer has listed."""
    struct = innermost(type_)
    if isinstance(struct, Struct) and _is_new(context, struct):
        context.result.blocks.append(Block(struct.name, struct, RULES, "struct in a buffer"))
        for member in struct.members:
            add_struct_blocks(context, member.type)


def _is_new(context: Context, struct: Struct) -> bool:
    """Notes it as listed."""
    listed = context.environment.state(_LISTED.of(struct.name)) or ()
    if struct not in listed:
        context.environment.set_state(_LISTED.of(struct.name), (*listed, struct))
    return struct not in listed


def _portability_remark(type_: Type) -> str:
    if not contains(type_, _breaks_16_byte_rules):
        return ""
    return (
        "This needs the language feature uniform_buffer_standard_layout. Without it, arrays and nested structs in a"
        " uniform buffer must keep to multiples of 16 bytes."
    )


def _breaks_16_byte_rules(type_: Type) -> bool:
    if isinstance(type_, Array):
        return bool((layout(type_).array_stride or 0) % 16)
    members = layout(type_).members if isinstance(type_, Struct) else ()
    for placed, following in zip(members, (*members[1:], None), strict=False):
        part = placed.member.type
        if isinstance(part, Array | Struct) and placed.offset % 16:
            return True
        if (
            isinstance(part, Struct)
            and following
            and following.offset < placed.offset + round_up(placed.layout.size, 16)
        ):
            return True
    return False
