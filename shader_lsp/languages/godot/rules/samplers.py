"""Godot compiles a function once, with one sampler for each parameter, so all that are passed for it must agree."""

import re
from typing import NamedTuple

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.codes import INVALID_HINT
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Variable
from shader_lsp.semantics.model.types import Image, innermost
from shader_lsp.source.environment import Key
from shader_lsp.source.problems import Note

_SAMPLING = re.compile(r"\b(?:filter_\w+|repeat_\w+|hint_(?:screen|depth|normal_roughness)_texture)\b")


class _Passed(NamedTuple):
    sampler: Variable
    hints: frozenset[str]


# Of a function's parameter: the first sampler that it got, and the parameters that it is passed on to.
_PASSED = Key[_Passed]("sampler")
_ONWARD = Key[tuple[str, ...]]("sampler passed on")


def _slot(context: Context, function: Function, position: int) -> str:
    return f"{context.printer.function(function)} {position}"


def check_arguments(context: Context, callee: Function, arguments: list[tree.Expression]) -> None:
    for position, argument in enumerate(arguments):
        name = argument.operand if isinstance(argument, tree.Index) else argument
        if not isinstance(name, tree.Name) or not isinstance(innermost(name.type), Image):
            continue
        variable, slot = name.variable, _slot(context, callee, position)
        own = [each.name for each in context.function.parameters] if context.function else []
        if variable.qualifiers.builtin or variable.qualifiers.storage is Storage.UNIFORM:
            hints = [variable.name] if variable.qualifiers.builtin else _SAMPLING.findall(variable.qualifiers.semantic)
            _pass(context, argument, _Passed(variable, frozenset(hints)), slot)
        elif context.function and variable.name in own:
            key = _ONWARD.of(_slot(context, context.function, own.index(variable.name)))
            if slot not in (onward := context.environment.state(key) or ()):
                context.environment.set_state(key, (*onward, slot))


def _pass(context: Context, where: tree.Expression, passed: _Passed, slot: str) -> None:
    pending = [slot]
    for each in pending:
        if (earlier := context.environment.state(_PASSED.of(each))) is None:
            context.environment.set_state(_PASSED.of(each), passed)
            pending += context.environment.state(_ONWARD.of(each)) or ()
        elif earlier.hints != passed.hints:
            message = (
                f"'{passed.sampler.name}' and '{earlier.sampler.name}' reach one parameter, but are not sampled alike;"
                " give them the same filter, repeat and screen hints, or each a function of its own"
            )
            span = earlier.sampler.span
            context.report(INVALID_HINT, where, message, *[Note("declared here", span)] * bool(span))
            return
