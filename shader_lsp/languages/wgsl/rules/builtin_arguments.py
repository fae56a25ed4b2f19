"""What built-in functions demand of their arguments' values, as far as those are constant."""

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.tables.words import inclusive_range
from shader_lsp.languages.wgsl.types.conversions import settled
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import FLOAT, HALF, Numeric
from shader_lsp.semantics.model.values import Number, components

_LARGEST_EXPONENTS = {HALF: 16, FLOAT: 128}
_LARGEST_ABSTRACT_EXPONENT = 1024


def check_arguments(context: Context, call: tree.Call) -> bool:
    """Whether they are all fine."""
    function = call.function
    error = _error_between(call)
    for parameter, operand in zip(function.parameters, call.operands, strict=True):
        if "constant" in parameter.qualifiers.flags:
            settled(context, operand, Phase.CONSTANT, f"'{parameter.name}' of '{function.name}'")
        if parameter.name in function.tags:
            allowed = inclusive_range(function.tags[parameter.name])
            if outside := [each for each in _known(operand) if each not in allowed]:
                error = operand, f"'{parameter.name}' goes from {allowed[0]} to {allowed[-1]}, not {outside[0]}"
    if error:
        context.report_strictly(wgsl_codes.INVALID_ARGUMENT, error[0], f"in '{function.name}', {error[1]}")
    return error is None or context.is_naga


def _known(operand: Expression) -> list[Number]:
    return [] if operand.constant is None else components(operand.constant)


def _error_between(call: tree.Call) -> tuple[Expression, str] | None:
    name, operands = call.function.name, call.operands
    if name == "clamp":
        for low, high in zip(_known(operands[1]), _known(operands[2]), strict=False):
            if low > high:
                return operands[1], f"the low limit {low} is above the high limit {high}"
    elif name == "smoothstep":
        for low, high in zip(_known(operands[0]), _known(operands[1]), strict=False):
            if low == high:
                return operands[0], f"the edges must differ, but both are {low}"
    elif name in ("extractBits", "insertBits"):
        for offset, count in zip(_known(operands[-2]), _known(operands[-1]), strict=False):
            if offset + count > (bits := call.type.scalar.bits if isinstance(call.type, Numeric) else 0):
                return operands[-1], f"{count} bits at offset {offset} go past the {bits} that there are"
    elif name == "ldexp" and isinstance(call.type, Numeric):
        largest = _LARGEST_EXPONENTS.get(call.type.scalar, _LARGEST_ABSTRACT_EXPONENT)
        if max(_known(operands[1]), default=0) > largest:
            return operands[1], f"the exponent can be at most {largest}"
    return None
