"""Alias analysis: a call may not reach one variable in two ways if either way writes to it."""

from collections.abc import Iterator
from functools import cache

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.accesses import Access, note_access
from shader_lsp.languages.wgsl.summary import PointerArgument, Summary
from shader_lsp.semantics.qualifiers import Storage
from shader_lsp.semantics.symbols import Function, Variable
from shader_lsp.source.problems import Note, Problem

Accesses = dict[Variable, Access]


def aliasing_problems(summaries: dict[str, Summary]) -> Iterator[Problem]:
    @cache
    def accesses_of(name: str) -> Accesses:
        """By the function and all that it calls, to module-scope variables and through its own parameters."""
        summary = summaries[name]
        result = dict(summary.accesses)
        for callee in summary.callees:
            for variable, access in accesses_of(callee).items():
                if variable.qualifiers.storage is not Storage.IN_PARAMETER:
                    note_access(result, variable, access)
        for function, arguments in summary.pointer_calls:
            for argument, access in through(function, arguments):
                if argument.origin.variable.qualifiers.storage is not Storage.LOCAL:
                    note_access(result, argument.origin.variable, access)
        return result

    def through(function: Function, arguments: list[PointerArgument]) -> Iterator[tuple[PointerArgument, Access]]:
        """The arguments that the callee reads or writes through."""
        for argument in arguments:
            if access := accesses_of(function.name).get(summaries[function.name].parameters[argument.position]):
                yield argument, access

    for summary in summaries.values():
        for function, arguments in summary.pointer_calls:
            if _may_alias(arguments) and (used := list(through(function, arguments))):
                yield from _call_problems(function, used, accesses_of(function.name))


def _may_alias(arguments: list[PointerArgument]) -> bool:
    """Pointers to distinct locals cannot, and then no callee has to be looked at."""
    variables = {argument.origin.variable for argument in arguments}
    return len(variables) < len(arguments) or any(each.qualifiers.storage is not Storage.LOCAL for each in variables)


def _call_problems(
    function: Function, used: list[tuple[PointerArgument, Access]], inside: Accesses
) -> Iterator[Problem]:
    earlier: Accesses = {}
    for argument, access in used:
        variable = argument.origin.variable
        other, direct = earlier.get(variable), inside.get(variable)
        if other and (other.writes or access.writes):
            message = f"two arguments point into '{variable.name}', and '{function.name}' writes through one of them"
            yield Problem(wgsl_codes.ALIASED_POINTER, message, argument.span, (_note(other), _note(access)))
        elif direct and (direct.writes or access.writes):
            message = (
                f"'{function.name}' reaches '{variable.name}' both by name and through this pointer, and writes it"
            )
            yield Problem(wgsl_codes.ALIASED_POINTER, message, argument.span, (_note(direct), _note(access)))
        note_access(earlier, variable, access)


def _note(access: Access) -> Note:
    return Note("written here" if access.writes else "read here", access.span)
