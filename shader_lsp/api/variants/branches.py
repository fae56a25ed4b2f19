"""`check --all-branches`: checks the branches of a file that none of its variants takes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import PurePath

from shader_lsp.api.analyzed_file import run_plan
from shader_lsp.api.variants.blame import Trial, is_active
from shader_lsp.api.variants.branch_trials import Trials
from shader_lsp.api.variants.findings import faults_in, in_reading_order
from shader_lsp.api.variants.runs import Run, VariantRuns
from shader_lsp.ide.diagnostics.planned_diagnostics import ranked
from shader_lsp.ide.inactive_branches import is_for_host
from shader_lsp.source.codes import INCLUDE_ERROR
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Coverage, Diagnostic, Severity
from shader_lsp.source.text import Location
from shader_lsp.workspace import codes
from shader_lsp.workspace.branches.directives import Branch, outline_of
from shader_lsp.workspace.branches.solver import Goal, Setting
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import Settings

MOST_BRANCHES = 1_000  # that are searched for in one file
_MOST_WAYS = 3  # to one branch that are analysed
_MOST_VARIANTS = 8
_MOST_INCLUDERS = 8  # for one branch
_OPENING = " (with "


def without_setting(message: str) -> str:
    return message.rpartition(_OPENING)[0] or message


class BranchCheck:
    """`found` is what the variants gave."""

    def __init__(self, runs: VariantRuns, done: Sequence[Run], found: list[Diagnostic], *, hints: bool) -> None:
        assert runs.first
        self._runs, self._done, self._hints, self._analysis = runs, done, hints, runs.first.analysis
        self._found = faults_in(found)
        self._known = set(self._found)
        self._notes: list[Diagnostic] = []
        self._seen = [each.inactive for each in done]
        self._edited: list[tuple[Trials, Setting]] = []  # the latest that were checked with a `#define` changed
        self._includers: dict[str, Trials | None] = {}

    def diagnostics(self) -> list[Diagnostic]:
        syntax = self._analysis.language.syntax
        if not syntax.has_preprocessor or self._runs.active.foreign_dialect:
            return list(self._found.values())
        top, *branches = outline_of(self._analysis.file, syntax.lexer).branches
        if not self._runs.active.variant and self._done[0].meets_error:
            self._replace_ruled_out(top)
        unreached: set[Branch] = set()
        budget = iter(range(MOST_BRANCHES))
        for branch in branches:
            if branch.parent in unreached:
                unreached.add(branch)
            elif branch.first_code is not None and not any(is_active(branch, each) for each in self._seen):
                if next(budget, None) is None:
                    self._note(branch, f"not checked, nor are later ones: the file has over {MOST_BRANCHES:,} to try")
                    break
                if not self._check(branch):
                    unreached.add(branch)
        for path in self._includers:
            self._runs.workspace.release(path)
        return in_reading_order([*self._found.values(), *self._notes])

    def _replace_ruled_out(self, top: Branch) -> None:
        """With no defines the file ends in `#error`, so nobody compiles it that way."""
        for trials in self._variants:
            setting = next(trials.solver.solutions([Goal(top)]), None)
            if setting and setting.size and (trial := trials.best(top, setting)):
                self._found, self._seen = {}, []
                self._report(top, trials, replace(trial, new=trial.analyzed.diagnostics(hints=self._hints)))

    def _check(self, branch: Branch) -> bool:
        if is_for_host(self._analysis, Location(branch.file, branch.first_code or 0, branch.first_code or 0)):
            self._note(branch, "not checked: it is for C++", Coverage.FULLY)
            return False
        misfit = None
        for trials, setting in islice(self._ways_to(branch), _MOST_WAYS):
            if (trials, setting) in self._edited:
                return True
            if (trial := trials.best(branch, setting)) is None:
                continue
            why = trials.blame.misfit(trial)
            if trials.blame.is_foreign(trial):
                misfit = misfit or f"{self._described(trials, setting)}, {why}"
                continue
            if fitting := trials.in_another_stage(branch, trial) if why else trial:
                self._report(branch, trials, fitting)
                return True
            misfit = misfit or (None if setting.edits else f"{self._described(trials, setting)}, {why}")
        why, coverage = (misfit, Coverage.PARTLY) if misfit else self._obstacle(branch)
        self._note(branch, f"not checked: {why}", coverage)
        return False

    def _ways_to(self, branch: Branch) -> Iterator[tuple[Trials, Setting]]:
        """A shader that takes a header's branch as it is gives it a truer context than any define of ours."""
        ways: list[tuple[Trials, Setting]] = []
        for group in (chain(self._variants, self._other_includers(branch)), self._silent_includers(branch)):
            for trials in () if ways else group:
                for setting in islice(trials.solver.solutions([Goal(branch)]), 1):
                    if setting.size:
                        ways.append((trials, setting))
                    else:
                        yield trials, setting
        yield from sorted(ways, key=lambda way: way[1].size)
        for trials in () if ways else self._variants:
            earlier = [each for owner, each in self._edited if owner is trials and self._is_done(branch, trials, each)]
            found = chain(earlier, trials.solver.solutions([Goal(branch)], may_edit=True))
            yield from ((trials, each) for each in islice(found, 1))

    def _is_done(self, branch: Branch, trials: Trials, earlier: Setting) -> bool:
        return earlier.option is None and branch in trials.solver.walk(earlier).taken

    @cached_property
    def _variants(self) -> list[Trials]:
        """One for each stage, entry point or named variant."""
        runs, by_group = self._runs, {each.configuration.group: each.configuration for each in reversed(self._done)}
        chosen = islice(reversed(by_group.values()), _MOST_VARIANTS)
        found = (self._trials(runs.plan(each), partial(runs.changed_plan, each)) for each in chosen)
        return list(filter(None, found))

    def _other_includers(self, branch: Branch) -> Iterator[Trials]:
        """Those that mention a macro on which the branch depends."""
        names = self._variants[0].solver.deciding_names(branch) if self._includer_texts else []
        paths = (
            path
            for group in (names[:1], names[1:2], names[2:])
            for path, text in self._includer_texts.items()
            if any(name in text for each in group for name in each)
        )
        yield from islice(filter(None, map(self._trials_in, paths)), _MOST_INCLUDERS)

    def _silent_includers(self, branch: Branch) -> Iterator[Trials]:
        """Those that leave open a macro which the includer at hand defines."""
        levels = self._variants[0].solver.deciding_names(branch) if self._includer_texts else []
        names = [name for each in levels[:1] for name in each if name in self._analysis.unit.root.text]
        paths = (path for path, text in self._includer_texts.items() if any(name not in text for name in names))
        yield from filter(None, map(self._trials_in, islice(paths, _MOST_WAYS)))

    @cached_property
    def _includer_texts(self) -> dict[str, str]:
        """By path, but for the one at hand."""
        runs, active = self._runs, self._runs.active
        if active.root == active.path or runs.given.includer or not self._variants:
            return {}
        files = map(runs.workspace.files.get, runs.workspace.includers(active.path))
        return {file.path: file.text for file in files if file and file.path != active.root}

    def _trials_in(self, includer: str) -> Trials | None:
        workspace, given, path = self._runs.workspace, self._runs.given, self._runs.active.path

        def replan(plan: Plan, changes: Settings) -> Plan:
            return workspace.replanned(plan, given.overridden_by(changes))

        if includer not in self._includers:
            plan = next((replace(each, path=path) for each in workspace.plans_of(includer, given)), None)
            self._includers[includer] = self._trials(plan, partial(replan, plan)) if plan else None
        return self._includers[includer]

    def _trials(self, plan: Plan, replan: Callable[[Settings], Plan]) -> Trials | None:
        runs = self._runs
        start = run_plan(runs.workspace, plan, runs.file)
        return (
            Trials(runs.workspace, runs.file, start, replan, runs.given, self._known, hints=self._hints)
            if start
            else None
        )

    def _report(self, branch: Branch, trials: Trials, trial: Trial) -> None:
        doubts = {id(each): why for each in trial.errors if (why := trials.blame.doubt(trial, each))}
        words = self._described(trials, trial.setting)
        if doubts:
            self._note(branch, f"only partly checked: {words}, {next(iter(doubts.values()))}")
        elif trial.setting.is_hypothetical:
            self._note(
                branch,
                f"in no build as the code stands, so its faults are only warnings; it is checked {words}",
                Coverage.FULLY,
            )
        if trial.setting.is_hypothetical:
            self._edited = [(trials, trial.setting), *self._edited[:_MOST_VARIANTS]]
        elif trial.setting.option:
            text = branch.file.text
            outside = [Location(branch.file, 0, branch.heading.start), Location(branch.file, branch.end, len(text))]
            self._seen.append([*trial.inactive, *outside])
        else:
            self._seen.append(trial.inactive)
        has_errors = len(doubts) < len(trial.errors)
        for fault, each in faults_in(trial.new).items():
            if id(each) not in doubts and fault not in self._found and self._is_told(each, has_errors):
                if each.severity is Severity.WARNING and trials.blame.is_our_doing(trial, each):
                    continue
                # No build has that code until someone edits the file, so it must not fail one.
                severity = (
                    Severity.WARNING
                    if trial.setting.is_hypothetical and each.severity is Severity.ERROR
                    else each.severity
                )
                if not (trial.setting.is_hypothetical and each.code == INCLUDE_ERROR.name):
                    self._found[fault] = replace(each, message=f"{each.message} ({words})", severity=severity)

    def _is_told(self, diagnostic: Diagnostic, has_errors: bool) -> bool:
        """A warning counts only in code that no variant has: elsewhere, the variants judge better."""
        if diagnostic.severity is Severity.ERROR:
            return has_errors
        place = diagnostic.location
        is_own = place.file.path == self._analysis.file.path
        return is_own and all(any(each.start <= place.start < each.end for each in run.inactive) for run in self._done)

    def _described(self, trials: Trials, setting: Setting) -> str:
        plan, words = trials.start.plan, setting.words()
        if plan.root != self._runs.active.root:
            words.append(f"{PurePath(plan.root).name} as the includer")
        if plan.variant and len(self._variants) > 1:
            words.append(f"the variant '{plan.variant}'")
        return f"with {listed(words or ['no further defines'], 'and')}"

    def _obstacle(self, branch: Branch) -> tuple[str, Coverage]:
        """A branch that cannot be compiled at all leaves no gap in the check."""
        for trials in self._variants:
            solver = trials.solver
            if next(solver.solutions([Goal(branch)]), None) is not None or solver.has_given_up:
                return "we found no defines that reach it", Coverage.PARTLY
            if next(solver.solutions([Goal(branch)], heeds_errors=False), None) is not None:
                return "the defines that reach it end in '#error'", Coverage.FULLY
        if not self._variants:
            return "we found no defines that reach it", Coverage.PARTLY
        return self._variants[0].solver.why_unreached(branch)

    def _note(self, branch: Branch, state: str, coverage: Coverage = Coverage.PARTLY) -> None:
        code = codes.UNREACHED_BRANCH
        message = f"this branch is {state}"
        self._notes += ranked(
            [Diagnostic(code.name, code.severity, message, branch.heading, coverage=coverage)],
            self._runs.active.settings.severities,
        )
