"""Simple questions about one type, and the plain types behind enums and literals."""

from shader_lsp.languages.hlsl.types.entities import Enumeration
from shader_lsp.semantics.model.types import (
    ABSTRACT_FLOAT,
    ABSTRACT_INT,
    ERROR,
    FLOAT,
    INT,
    Numeric,
    Scalar,
    Struct,
    Type,
    contains,
)

DEFAULTS = {ABSTRACT_INT: INT, ABSTRACT_FLOAT: FLOAT}


def is_scoped_enum(type_: Type) -> bool:
    return isinstance(type_, Enumeration) and type_.is_scoped


def holds_numbers(type_: Type) -> bool:
    return contains(type_, lambda part: isinstance(part, Numeric))


def without_literal(type_: Type) -> Type:
    """What a literal's type becomes where it meets no other."""
    return (
        type_.with_scalar(DEFAULTS[type_.scalar]) if isinstance(type_, Numeric) and type_.scalar in DEFAULTS else type_
    )


def decayed(scalar: Scalar) -> Scalar:
    return scalar.underlying if isinstance(scalar, Enumeration) else scalar


def is_unknown(type_: Type) -> bool:
    """Whether an error, which has been reported, hides some of the type."""
    return contains(type_, lambda part: part is ERROR or (isinstance(part, Struct) and not part.is_complete))
