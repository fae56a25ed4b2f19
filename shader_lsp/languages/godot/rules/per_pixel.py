"""Keeps what needs a pixel, such as `discard`, out of vertex() and of what that calls."""

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.spans import Extent

# A function is defined before its callers, so each learns this from its callees with no walk of the call graph.
_USES = Key[str]("per-pixel use")


def _key(context: Context, function: Function) -> Key[str]:
    return _USES.of(context.printer.function(function))


def note_use(context: Context, where: Extent, word: str, through: str = "") -> None:
    if context.function_name == "vertex" and context.is_processor("vertex"):
        what = f"'{through}' uses '{word}', which" if through else f"'{word}'"
        context.report(codes.WRONG_STAGE, where, f"{what} cannot be used in vertex()")
    elif context.function:
        context.environment.set_state(_key(context, context.function), word)


def note_call(context: Context, where: Extent, callee: Function) -> None:
    if "per-pixel" in callee.tags:
        note_use(context, where, callee.name)
    elif not callee.operation and (word := context.environment.state(_key(context, callee))):
        note_use(context, where, word, callee.name)
