"""Built-in functions that all invocations must reach together, so that they may be called only in some places."""

from shader_lsp.languages.glsl.context import Context
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source import codes

_BEGIN, _END = "beginInvocationInterlock", "endInvocationInterlock"


def check_place(context: Context, call: tree.Call) -> None:
    operation = call.function.operation
    is_interlock = operation in (_BEGIN, _END)
    if not (is_interlock or (operation == "barrier" and context.stage is Stage.TESS_CONTROL)):
        return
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
