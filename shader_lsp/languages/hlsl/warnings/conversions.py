"""Implicit conversions that lose something."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.types.traits import DEFAULTS
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import BOOL, INT, UINT, Numeric, Scalar, Struct, is_opaque
from shader_lsp.semantics.model.values import Value, format_float, from_bits
from shader_lsp.source.phrases import counted


def check_constant(context: Context, value: Expression, target: Scalar, result: Value | None) -> None:
    """For a constant that has another value in the integer type that it is converted to."""
    source, before = value.type, value.constant
    if not isinstance(source, Scalar) or not isinstance(before, int | float):
        return
    if source.is_float:
        # What is computed, as `SIZE * 0.5`, is rounded on purpose more often than not.
        operand = value.operand if isinstance(value, tree.Unary) and value.op is Op.NEGATE else value
        if not isinstance(operand, tree.Literal):
            return
    elif -(1 << target.bits) <= before < 1 << target.bits:  # the bits are kept, as in `uint mask = ~1;`
        return
    shown = format_float(source, before) if source.is_float else before
    context.report(hlsl_codes.CHANGED_CONSTANT, value, f"{shown} becomes {result} in {context.quoted(target)}")


def check_bit_field(context: Context, target: tree.Field, value: Expression) -> None:
    holder, number = target.operand.type, value.constant
    member = holder.members[target.index] if isinstance(holder, Struct) else None
    if member and (bits := member.qualifiers.layout.get("bits")) and isinstance(number, int):
        signed = from_bits(INT, number) if value.type is UINT else number  # -1 sets all bits
        if all(each not in range(-(1 << bits), 1 << bits) for each in (number, signed)):
            message = f"{number} does not fit in the {counted(bits, 'bit')} of '{member.name}'"
            context.report(hlsl_codes.CHANGED_CONSTANT, value, message)


def check_narrowing(context: Context, value: Expression, source: Numeric, target: Numeric) -> None:
    """For a value that is no constant, and gets a scalar type of fewer bits."""
    is_literal = source.scalar in DEFAULTS or value in context.literal_choices
    if not is_literal and BOOL not in (source.scalar, target.scalar):
        message = f"{context.quoted(source)} is narrowed to {context.quoted(target)}; a cast would say that it is meant"
        context.report(hlsl_codes.IMPLICIT_NARROWING, value, message)


def check_coherence(context: Context, value: Expression, holder: Qualifiers, name: str) -> None:
    """For a resource that is given to a parameter or a variable."""
    origin = value
    while isinstance(origin, tree.Index):
        origin = origin.operand
    if not is_opaque(value.type) or not isinstance(origin, tree.Name):
        return
    if "coherent" in origin.variable.qualifiers.flags and "coherent" not in holder.flags:
        message = f"'{origin.variable.name}' is 'globallycoherent', but '{name}' is not"
        context.report(hlsl_codes.LOST_COHERENCE, value, f"{message}, so other groups may miss what it writes")
