"""Statements that seem to do something other than they do."""

from bisect import bisect_left

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.types.entities import Enumeration, Scope
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.source.phrases import listed
from shader_lsp.syntax.nodes import ABSENT, Node

_NAMES_SHOWN = 4


def check_dangling_else(context: Context, outer: Node) -> None:
    """For an `if` that has neither braces nor an `else`."""
    inner = outer.then
    while inner.kind in ("attributed", "for", "while"):
        inner = inner.body
    if inner.kind == "if" and inner.otherwise is not ABSENT:
        tokens = context.item.tokens
        word = tokens[bisect_left(tokens, inner.otherwise.start, key=lambda token: token.start) - 1]
        message = "this 'else' belongs to the nearest 'if', not to the outer one; add braces to say which is meant"
        context.report(hlsl_codes.DANGLING_ELSE, word if word.text == "else" else inner.otherwise, message)


def check_cases(context: Context, selector: Node, enumeration: Enumeration, cases: list[tree.Case]) -> None:
    """For the innermost `switch`, while it is still open: its labels may stand in nested blocks too."""
    handled = context.body.switches[-1][1]
    if None in handled or not all(case.labels and case.labels[0].constant is not None for case in cases):
        return
    constants = (each for each in enumeration.scope.values() if isinstance(each, Variable))
    missing = [f"'{each.name}'" for each in constants if each.value is not None and each.value not in handled]
    if len(missing) > _NAMES_SHOWN:
        missing[_NAMES_SHOWN - 1 :] = [f"{len(missing) - _NAMES_SHOWN + 1} more"]
    if missing:
        context.report(
            hlsl_codes.MISSING_CASE, selector, f"this 'switch' has no 'default', and no case for {listed(missing)}"
        )


def check_leaked_names(context: Context, leaked: Scope) -> None:
    """Before HLSL 2021 a loop's variables outlive it. That harms none that was itself a loop's."""
    own = context.body.loop_variables
    for name, variable in leaked.items():
        if isinstance(variable, Variable) and variable.span:
            earlier = context.scopes[-1].get(name)
            if isinstance(earlier, Variable) and earlier not in own:
                message = f"before HLSL 2021, the loop's '{name}' hides the earlier one even after the loop"
                context.report(hlsl_codes.REDECLARED_LOOP_VARIABLE, variable.span, message, *declared_here(earlier))
            own.add(variable)
