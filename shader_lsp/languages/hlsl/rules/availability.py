"""Which functions have bodies so far, and HLSL's names for the stages."""

from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.source.environment import Key
from shader_lsp.source.spans import Extent

# Of a signature: those with its hash that have a body so far, and whether that leads to `DispatchMesh`.
_DEFINED = Key[tuple[tuple[Function, bool], ...]]("defined")
STAGE_NAMES = {
    Stage.FRAGMENT: "pixel",
    Stage.TESS_CONTROL: "hull",
    Stage.TESS_EVALUATION: "domain",
    Stage.TASK: "amplification",
}


def stage_name(stage: Stage) -> str:
    return STAGE_NAMES.get(stage, stage.words)


def defined_key(function: Function) -> Key[tuple[tuple[Function, bool], ...]]:
    return _DEFINED.of(f"{function.name} {hash(function.key)}")


def definition_of(context: Context, function: Function) -> bool | None:
    """Whether its body leads to `DispatchMesh`; None if it has none so far."""
    return next((found for other, found in context.state(defined_key(function)) if other.key == function.key), None)


def record_definition(context: Context, function: Function, *, dispatches_mesh: bool = False) -> None:
    key = defined_key(function)
    others = (each for each in context.state(key) if each[0].key != function.key)
    context.environment.set_state(key, (*others, (function, dispatches_mesh)))


def note_call(context: Context, where: Extent, callee: Function) -> None:
    context.result.calls.append((context.function, callee, context.span(where)))
    context.body.dispatches_mesh |= bool(definition_of(context, callee))
