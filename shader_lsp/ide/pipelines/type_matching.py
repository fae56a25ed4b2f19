"""Compares types from different files, whose structs are never the same object."""

from dataclasses import replace

from shader_lsp.semantics.model.types import Array, Image, Numeric, Struct, Type, contains, is_error


def are_alike(first: Type, second: Type) -> bool:
    """A type with an error in it is like any other."""
    if contains(first, is_error) or contains(second, is_error):
        return True
    match first, second:
        case Array() as one, Array() as other:
            has_same_length = None in (one.length, other.length) or one.length == other.length
            return has_same_length and are_alike(one.element, other.element)
        case Struct() as one, Struct() as other:
            pairs = zip(one.members, other.members, strict=False)
            return len(one.members) == len(other.members) and all(are_alike(a.type, b.type) for a, b in pairs)
        case Numeric() as one, Numeric() as other:
            has_same_scalar = (one.scalar.kind, one.scalar.bits) == (other.scalar.kind, other.scalar.bits)
            return has_same_scalar and one.with_scalar(other.scalar) is other
        case Image() as one, Image() as other:
            # One descriptor can be seen with or without its sampler, and with or without comparing.
            return replace(one, texel=other.texel, use=other.use, is_depth=other.is_depth, access=other.access) == other
    return type(first) is type(second)
