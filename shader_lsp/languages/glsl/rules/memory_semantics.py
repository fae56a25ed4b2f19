"""The ordering arguments of atomics and barriers (GL_KHR_memory_scope_semantics)."""

from collections.abc import Mapping

from shader_lsp.languages.glsl import builtins
from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import Context
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression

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
