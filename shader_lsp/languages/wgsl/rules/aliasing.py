"""Alias analysis: a call may not reach one variable in two ways if either way writes to it."""

from collections.abc import Iterator

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.summary import PointerArgument, Summary
from shader_lsp.languages.wgsl.rules.accesses import Access, note_access
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Variable
from shader_lsp.source.problems import Note, Problem

Accesses = dict[Variable, Access]


class _Callees:
    def __init__(self, summaries: dict[str, Summary]) -> None:
        self._summaries = summaries
        self._accesses: dict[str, Accesses] = {}

    def accesses_of(self, name: str) -> Accesses:
        """By the function and all that it calls, to module-scope variables and through its own parameters."""
        if name in self._accesses:
            return self._accesses[name]
        summary = self._summaries[name]
        result = self._accesses[name] = dict(summary.accesses)
        for callee in summary.callees:
            for variable, access in self.accesses_of(callee).items():
                if variable.qualifiers.storage is not Storage.IN_PARAMETER:
                    note_access(result, variable, access)
        for function, arguments in summary.pointer_calls:
            for argument, access in self.through(function, arguments):
                if argument.origin.variable.qualifiers.storage is not Storage.LOCAL:
                    note_access(result, argument.origin.variable, access)
        return result

    def through(self, function: Function, arguments: list[PointerArgument]) -> Iterator[tuple[PointerArgument, Access]]:
        """The arguments that the callee reads or writes through."""
        parameters = self._summaries[function.name].parameters
        for argument in arguments:
            if access := self.accesses_of(function.name).get(parameters[argument.position]):
                yield argument, access


def aliasing_problems(summaries: dict[str, Summary]) -> Iterator[Problem]:
    callees = _Callees(summaries)
    for summary in summaries.values():
        for function, arguments in summary.pointer_calls:
            if _may_alias(arguments) and (used := list(callees.through(function, arguments))):
                yield from _call_problems(function, used, callees.accesses_of(function.name))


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
