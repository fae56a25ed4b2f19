"""Rules for particular built-ins: where barriers may be called, cooperative operands, and memory semantics."""

from collections.abc import Callable, Mapping

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.types.cooperative_matrices import component_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Array, Numeric, Opaque, innermost, is_error
from shader_lsp.source import codes

_BEGIN, _END = "beginInvocationInterlock", "endInvocationInterlock"


def check_place(context: Context, call: tree.Call) -> None:
    operation = call.function.operation
    is_interlock = operation in (_BEGIN, _END)
    if not (is_interlock or (operation == "barrier" and context.stage is Stage.TESS_CONTROL)):
        return
    context.depend_on_order()
    if problem := _place_problem(context) or (is_interlock and _order_problem(context, operation)):
        subject = f"'{call.function.name}()'" + ("" if is_interlock else " in a tessellation control shader")
        context.report(codes.MISPLACED_STATEMENT, call, f"{subject} {problem}")


def _place_problem(context: Context) -> str:
    if not context.is_in_main:
        return "must be in 'main'"
    if context.branches or context.loops or context.switches:
        return "cannot be inside a branch or a loop"
    return "cannot come after a 'return'" if context.has_returned else ""


def _order_problem(context: Context, operation: str) -> str:
    earlier = list(context.once_only_calls)
    context.once_only_calls.append(operation)
    if operation in earlier:
        return "may be called only once"
    if (operation == _END) != bool(earlier):
        return (
            "must come after the call that begins the interlock"
            if operation == _END
            else "must come before the call that ends the interlock"
        )
    return ""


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


_ACQUIRE, _RELEASE, _BOTH, _AVAILABLE, _VISIBLE, _VOLATILE = (
    builtins.limit(f"gl_Semantics{name}")
    for name in ("Acquire", "Release", "AcquireRelease", "MakeAvailable", "MakeVisible", "Volatile")
)
_ORDERS = _ACQUIRE | _RELEASE | _BOTH
_SEMANTICS = _ORDERS | _AVAILABLE | _VISIBLE | _VOLATILE
_STORAGES = sum(builtins.limit(f"gl_StorageSemantics{name}") for name in ("Buffer", "Shared", "Image", "Output"))


def check_memory_semantics(context: Context, call: tree.Call, arguments: Mapping[str, Expression]) -> None:
    def pair(suffix: str) -> tuple[int, int] | None:
        given = [arguments.get(name + suffix) for name in ("storage", "semantics")]
        storage, semantics = (each and each.constant for each in given)
        if not (isinstance(storage, int) and isinstance(semantics, int)):
            return None
        if problem := _semantics_problem(call.function.name, storage, semantics):
            context.report(glsl_codes.INVALID_ARGUMENT, arguments["semantics" + suffix], problem)
            return None
        return storage, semantics

    pair("")
    equal, unequal = pair("Equal"), pair("Unequal")
    if equal and unequal and (problem := _failure_problem(equal, unequal)):
        context.report(glsl_codes.INVALID_ARGUMENT, arguments["semanticsUnequal"], f"a failed comparison {problem}")


def _semantics_problem(function: str, storage: int, semantics: int) -> str:
    order = semantics & _ORDERS
    acquires, releases = order & (_ACQUIRE | _BOTH), order & (_RELEASE | _BOTH)
    faults = (
        (semantics & ~_SEMANTICS, "the semantics may hold only 'gl_Semantics...' bits"),
        (storage & ~_STORAGES, "the storage semantics may hold only 'gl_StorageSemantics...' bits"),
        (order.bit_count() > 1, "the semantics may hold only one of Acquire, Release and AcquireRelease"),
        (acquires and function.endswith(("Store", "Arrive")), f"'{function}' cannot acquire"),
        (releases and function.endswith(("Load", "Wait")), f"'{function}' cannot release"),
        (
            not order and (storage or function == "memoryBarrier"),
            "the semantics need Acquire, Release or AcquireRelease",
        ),
        (order and not storage, "acquiring or releasing needs storage semantics"),
        (semantics & _AVAILABLE and not releases, "'gl_SemanticsMakeAvailable' needs Release or AcquireRelease"),
        (semantics & _VISIBLE and not acquires, "'gl_SemanticsMakeVisible' needs Acquire or AcquireRelease"),
        (semantics & _VOLATILE and "Barrier" in function, "a barrier cannot be 'gl_SemanticsVolatile'"),
    )
    return next((message for is_fault, message in faults if is_fault), "")


def _failure_problem(equal: tuple[int, int], unequal: tuple[int, int]) -> str:
    (storage, semantics), (own_storage, own) = equal, unequal
    if own & (_RELEASE | _BOTH):
        return "writes nothing, so it cannot release"
    is_stronger = own & _ACQUIRE and not semantics & (_ACQUIRE | _BOTH)
    if is_stronger or own & _VISIBLE & ~semantics or own_storage & ~storage:
        return "cannot order more than a successful one"
    return "must be volatile exactly if a successful one is" if (own ^ semantics) & _VOLATILE else ""
