"""Which bit-fields share a word. Each rule gives the bit where `field` starts in the word of `previous`, or None."""

from shader_lsp.semantics.model.types import Kind, Member, Scalar


def width_of(member: Member) -> int | None:
    return member.qualifiers.layout.get("bits")


def _behind(previous: Member, start: int, field: Member) -> int | None:
    before, width = width_of(previous), width_of(field)
    if before is None or width is None or not isinstance(previous.type, Scalar) or not isinstance(field.type, Scalar):
        return None
    fits = previous.type.bits == field.type.bits >= start + before + width
    return start + before if fits else None


def on_d3d(previous: Member, start: int, field: Member) -> int | None:
    """Types of one size share. A field with no bits ends the word."""
    if width_of(field) == 0 and width_of(previous) and isinstance(previous.type, Scalar):
        return previous.type.bits
    return None if width_of(previous) == 0 else _behind(previous, start, field)


def on_vulkan(previous: Member, start: int, field: Member) -> int | None:
    """They need the same sign too; an enum is signed. A field with no bits is like any other."""
    return _behind(previous, start, field) if _is_signed(previous) == _is_signed(field) else None


def in_vulkan_size(previous: Member, start: int, field: Member) -> int | None:
    """DXC sizes a struct as if only fields of the very same type shared."""
    return _behind(previous, start, field) if previous.type is field.type else None


def _is_signed(field: Member) -> bool:
    return isinstance(field.type, Scalar) and (field.type.kind is Kind.INT or field.type.flavor == "enum")
