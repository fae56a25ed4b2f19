"""Which functions have bodies, and what each uses that only some stages or shader models have.

A function's limits include those of its callees, and are kept in the environment. So an edit that leaves them as they
were rechecks no caller, and an entry point is judged with no walk over the call graph.
"""

from collections.abc import Iterable

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context, Limit
from shader_lsp.languages.hlsl.version import shader_model
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.source.environment import Key
from shader_lsp.source.phrases import listed
from shader_lsp.source.spans import Extent

# Of a name: each of its overloads that has a body so far, with its limits.
DEFINED = Key[tuple[tuple[Function, tuple[Limit, ...]], ...]]("defined")
STAGE_NAMES = {
    Stage.FRAGMENT: "pixel",
    Stage.TESS_CONTROL: "hull",
    Stage.TESS_EVALUATION: "domain",
    Stage.TASK: "amplification",
}


def stage_name(stage: Stage) -> str:
    return STAGE_NAMES.get(stage, stage.words)


def definition_of(context: Context, function: Function) -> tuple[Limit, ...] | None:
    """The limits of its body; None if it has none so far."""
    return next((found for other, found in context.state(DEFINED.of(function.name)) if other.key == function.key), None)


def record_definition(context: Context, function: Function, limits: Iterable[Limit]) -> None:
    distinct: dict[tuple[str, str], Limit] = {}
    for limit in sorted(limits):
        distinct.setdefault(limit[1:], limit)
    others = (each for each in context.state(DEFINED.of(function.name)) if each[0].key != function.key)
    context.environment.set_state(DEFINED.of(function.name), (*others, (function, tuple(distinct.values()))))


def note_limit(context: Context, where: Extent, word: str, stages: str = "", model: str = "") -> None:
    is_lacking = (shader_model(model) or (0, 0)) > context.version.shader_model
    if stages or is_lacking:
        context.body.limits.append((Limit(word, stages, model if is_lacking else ""), context.span(where), ""))


def note_call(context: Context, where: Extent, callee: Function) -> None:
    span, limits = context.span(where), definition_of(context, callee)
    context.result.calls.append((context.function, callee, span))
    if limits is None:
        context.summary.early_calls.append(callee)
    context.body.limits += [(limit, span, callee.name) for limit in limits or ()]


def check_limits(context: Context, stage: Stage | None) -> None:
    """Only warnings: DXC objects after it has removed dead code, and we do not know what is dead."""
    for limit, span, callee in context.body.limits:
        stages = [Stage(each) for each in limit.stages.split(",") if each]
        if limit.shader_model:
            need = f"needs shader model {limit.shader_model}"
        elif stage and stage not in stages:
            need = f"is only for {listed(map(stage_name, stages), 'and')} shaders"
        else:
            continue
        message = f"'{callee}' uses '{limit.word}', which {need}" if callee else f"'{limit.word}' {need}"
        context.report(hlsl_codes.UNSUPPORTED_USE, span, message)
