"""What the functions on cooperative types, tensors and 8-bit floats ask of their arguments' parameters."""

from collections.abc import Callable

from shader_lsp.languages.glsl import builtins
from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.cooperative_matrices import component_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Array, Numeric, Opaque, innermost, is_error

_OUT_OF_BOUNDS = builtins.limit("gl_TensorOperandsOutOfBoundsValueARM")


def check_cooperative(context: Context, call: tree.Call) -> None:
    rule = _RULES.get(call.function.name)
    if rule and not any(is_error(each.type) for each in call.operands) and (problem := rule(context, call)):
        context.report(glsl_codes.INVALID_ARGUMENT, call, problem)


def _parameters(value: Expression) -> tuple[object, ...]:
    return value.type.arguments if isinstance(value.type, Opaque) else ()


def _multiply_add(context: Context, call: tree.Call) -> str:
    a, b, c = (_parameters(each)[2:] for each in call.operands[:3])
    if (a[0], a[1], b[1]) != (c[0], b[0], c[1]):
        return f"{a[0]}x{a[1]} times {b[0]}x{b[1]} cannot be added to {c[0]}x{c[1]}"
    if (*a[2:], *b[2:], *c[2:]) not in ((), (0, 1, 2)):
        return "the matrices must have the uses 'gl_MatrixUseA', 'gl_MatrixUseB' and 'gl_MatrixUseAccumulator'"
    return ""


def _outer_product(context: Context, call: tree.Call) -> str:
    scalars = {each.type.scalar for each in call.operands[:2] if isinstance(each.type, Numeric)}
    return "the two vectors must have the same component type" if len(scalars) > 1 else ""


def _tensor_size(context: Context, call: tree.Call) -> str:
    rank, dimension = _parameters(call.operands[0])[1], call.operands[1].constant
    is_outside = isinstance(rank, int) and isinstance(dimension, int) and dimension >= rank
    return f"a tensor of rank {rank} has no dimension {dimension}" if is_outside else ""


def _tensor_access(context: Context, call: tree.Call) -> str:
    tensor, coordinates, data, *rest = call.operands
    scalar, rank = _parameters(tensor)
    if isinstance(coordinates.type, Array) and coordinates.type.length != rank:
        return f"a tensor of rank {rank} needs as many coordinates, not {coordinates.type.length}"
    if innermost(data.type) is not scalar:
        return f"the data must have the component type of {context.quoted(tensor.type)}"
    if not (rest and isinstance(operands := rest[0].constant, int) and operands & _OUT_OF_BOUNDS):
        return ""
    if call.function.name != "tensorReadARM":
        return "only reading has a value for what is out of bounds"
    is_given = len(rest) > 1 and rest[1].type is scalar and rest[1].phase is not Phase.RUNTIME
    return "" if is_given else "a constant of the tensor's component type must follow, for what is out of bounds"


def _saturated(context: Context, call: tree.Call) -> str:
    target, source = (each.type for each in call.operands)
    scalars = [each.scalar if isinstance(each, Numeric) else component_of(each) for each in (target, source)]
    if [scalar is not None and scalar.is_float and scalar.bits == 8 for scalar in scalars] != [True, False]:
        return "this converts to an 8-bit float, from any other number"
    if isinstance(target, Numeric) and isinstance(source, Numeric):
        is_alike = source.with_scalar(target.scalar) is target
    else:
        is_alike = _parameters(call.operands[0])[1:4] == _parameters(call.operands[1])[1:4]
    return "" if is_alike else f"{context.quoted(target)} and {context.quoted(source)} differ in shape"


_RULES: dict[str, Callable[[Context, tree.Call], str]] = {
    "coopMatMulAdd": _multiply_add,
    "coopMatMulAddNV": _multiply_add,
    "coopVecOuterProductAccumulateNV": _outer_product,
    "tensorSizeARM": _tensor_size,
    "tensorReadARM": _tensor_access,
    "tensorWriteARM": _tensor_access,
    "saturatedConvertEXT": _saturated,
}
