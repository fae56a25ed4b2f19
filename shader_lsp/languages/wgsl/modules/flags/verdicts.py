"""Decides which problems hold whatever the host sets the unknown flags to.

A declaration is tried under a few settings that together keep each of its branches. A problem that one of them shows is
dropped if another setting keeps that code and does not have the problem.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from math import prod
from typing import NamedTuple

from shader_lsp.languages.wgsl.modules.checking import Checked
from shader_lsp.languages.wgsl.modules.flags.conditions import (
    Guard,
    Values,
    choices_in,
    holds,
    opposite,
    satisfying,
    satisfying_most,
    spelled,
)
from shader_lsp.languages.wgsl.modules.flags.relevance import NAME_CODES, SYNTAX_CODES, relevant_guards, statement_at
from shader_lsp.languages.wgsl.modules.linking import Finding
from shader_lsp.languages.wgsl.modules.resolution import ROOT, Modules
from shader_lsp.languages.wgsl.modules.syntax.chunks import Chunk
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import is_error
from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Code, Problem, Severity
from shader_lsp.source.spans import Span

_ALL_TRIED = 16  # up to this many settings of the relevant flags, each is tried
_NEAREST_TRIED = 12  # of more: the guards that are tried both ways


@dataclass(eq=False)
class Trial:
    """One chunk under one setting."""

    values: Values
    findings: list[Finding]
    items: list[Checked]
    uses_errors: bool = False  # whether other declarations have any

    # These are first asked for when the findings are all there.

    @cached_property
    def codes_at(self) -> dict[int, list[Code]]:
        found: dict[int, list[Code]] = {}
        for each in self.findings:
            found.setdefault(each.site, []).append(each.problem.code)
        return found

    @cached_property
    def has_errors(self) -> bool:
        return self.uses_errors or any(map(may_hide_others, self.findings))

    def errors(self) -> list[Finding]:
        return [each for each in self.findings if each.problem.code.severity is Severity.ERROR]


class Verdict(NamedTuple):
    problems: list[Problem]
    has_mended: bool  # whether the first trial has problems that other settings do not


class _TooManyError(Exception):
    pass


class Judge:
    """For one chunk of the root."""

    def __init__(self, modules: Modules, chunk: Chunk, known: Values, first: Trial, run: Callable[[Values], Trial]):
        self._modules = modules
        self._chunk = chunk
        self._known = known
        self._first = first
        self._run = run
        self._trials = {key_of(first.values): first}

    def verdict(self) -> Verdict:
        problems, has_mended, judged = list[Problem](), False, set[object]()
        try:
            trials = [self._first, *self._covering()]
            for trial in trials:
                for finding in trial.findings:
                    if (key := (finding.site, finding.problem.code.name)) in judged:
                        continue
                    if (cure := self._cure(finding, trial, ())) is None:
                        problems.append(self._weighed(finding))
                        continue
                    judged.add(key)
                    has_mended |= trial is self._first
                    if cure not in trials:  # the problem may have hidden a real one
                        trials.append(cure)
                judged.update((each.site, each.problem.code.name) for each in trial.findings)
        except _TooManyError:
            message = f"this would have to be tried under over {limits.SETTINGS_PER_DECLARATION} settings of its flags"
            first = self._chunk.tokens[0]
            span = Span(self._chunk.anchor, first.start, first.end)
            problems.append(Problem(codes.NOT_CHECKED, f"{message}; set some in 'defines'", span))
        return Verdict(problems, has_mended)

    def _weighed(self, finding: Finding) -> Problem:
        """An engine sets its flags together, so it may never keep a branch that its usual setting leaves out."""
        problem, guard = finding.problem, self._chunk.guard_at(finding.site)
        is_in_doubt = self._modules.project.usual_flags and not holds(guard, self._first.values)
        is_syntax = self._modules.syntax.parses_all_branches and problem.code.name in SYNTAX_CODES
        if not is_in_doubt or is_syntax or problem.code.severity is not Severity.ERROR:
            return problem
        message = f"{problem.message} (an error if the host sets its flags so that {spelled(guard)})"
        return replace(problem, code=replace(problem.code, severity=Severity.WARNING), message=message)

    def showing(self, offset: int) -> Values:
        """A setting that keeps the code at the offset, and mends as much as it can up to there."""
        kept = self._chunk.guard_at(offset)
        trial = self._first if holds(kept, self._first.values) else self._with(self._first, kept)
        if trial is None:  # the settings switch it off
            return {**self._first.values, **(satisfying(kept, {}) or {})}
        statement = statement_at(self._chunk, offset)
        end = self._chunk.tokens[statement.stop - 1].end if statement else offset
        return self._mended(trial, kept, max(end, offset)).values

    def _mended(self, trial: Trial, kept: Guard, end: int) -> Trial:
        def errors(each: Trial) -> list[Finding]:
            return sorted((error for error in each.errors() if error.site <= end), key=lambda error: -error.site)

        tried: set[int] = set()
        try:
            while error := next((each for each in errors(trial) if each.site not in tried), None):
                tried.add(error.site)
                cure = self._cure(error, trial, kept, is_near=True)
                if cure and (len(tried) == 1 or len(errors(cure)) < len(errors(trial))):
                    trial = cure
        except _TooManyError:
            pass
        return trial

    def _covering(self) -> Iterator[Trial]:
        guards = [guard for guard in dict.fromkeys(self._chunk.token_guards) if not holds(guard, self._first.values)]
        while guards := [guard for guard in guards if satisfying(guard, self._known) is not None]:
            trial = self._trial({**self._first.values, **satisfying_most(guards, self._known)})
            guards = [guard for guard in guards[1:] if not holds(guard, trial.values)]
            yield trial

    def _with(self, trial: Trial, guard: Guard) -> Trial | None:
        chosen = satisfying(guard, self._known)
        return None if chosen is None else self._trial({**trial.values, **chosen})

    def _trial(self, values: Values) -> Trial:
        if (trial := self._trials.get(key := key_of(values))) is None:
            if len(self._trials) == limits.SETTINGS_PER_DECLARATION:
                raise _TooManyError
            trial = self._trials[key] = self._run(values)
        return trial

    def _cure(self, finding: Finding, origin: Trial, kept: Guard, *, is_near: bool = False) -> Trial | None:
        """A trial that keeps the code and lacks the problem. With `is_near`, one that changes only what it must."""
        kept += self._chunk.guard_at(finding.site)
        for trial in () if is_near else self._trials.values():
            if holds(kept, trial.values) and self._lacks(trial, finding):
                return trial
        for chosen in self._choices(relevant_guards(self._modules, ROOT, self._chunk, finding), kept, origin):
            if self._lacks(trial := self._trial({**origin.values, **chosen}), finding):
                return trial
        return None

    def _choices(self, guards: list[Guard], kept: Guard, origin: Trial) -> Iterator[Values]:
        choices = choices_in(guards, self._known)
        if not choices or (start := satisfying(kept, self._known)) is None:
            return
        nearest = list(islice((guard for guard in guards if choices_in([guard], self._known)), _NEAREST_TRIED))
        flipped = (opposite(guard) if holds(guard, origin.values) else guard for guard in nearest)
        yield from filter(None, (satisfying(kept + guard, self._known) for guard in flipped))
        yield satisfying_most(guards, start)
        yield satisfying_most(reversed(guards), start)
        yield satisfying_most(map(opposite, guards), start)
        for values in product(*choices.values()) if prod(map(len, choices.values())) <= _ALL_TRIED else ():
            if chosen := satisfying(kept, {**self._known, **dict(zip(choices, values, strict=True))}):
                yield chosen

    def _lacks(self, trial: Trial, finding: Finding) -> bool:
        code = finding.problem.code
        at_site = trial.codes_at.get(finding.site, ())
        if any(each.name == code.name or each.severity is code.severity is Severity.ERROR for each in at_site):
            return False
        if code.name in SYNTAX_CODES or not trial.has_errors:
            return True
        ranges = (each for checked in trial.items for each in checked.item.recovered_ranges)
        if any(start <= finding.site <= end for start, end in ranges):
            return False
        return code.name in NAME_CODES or not _is_hidden(trial, finding.problem.span)


def may_hide_others(finding: Finding) -> bool:
    """An unknown value or module leaves expressions without a type, as an error does."""
    return finding.problem.code.severity is Severity.ERROR or finding.problem.code.leaves_unchecked


def _is_hidden(trial: Trial, span: Span) -> bool:
    """Whether another error has left the innermost expression around the span without a type."""
    innermost = None
    for checked in (each for each in trial.items if each.item.anchor is span.anchor):
        pending: list[tree.TreeNode] = [*checked.nodes, *checked.loose_expressions]
        while pending:
            node = pending.pop()
            if node.start <= span.start and span.end <= node.end:
                innermost = node if isinstance(node, tree.Expression) else innermost
                pending += node.children()
    return innermost is not None and is_error(innermost.type)


def key_of(values: Values) -> frozenset[tuple[str, str]]:
    return frozenset((name, value) for name, value in values.items() if value is not None)
