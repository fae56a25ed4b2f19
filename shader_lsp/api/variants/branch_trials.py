"""Analyses a unit under defines that we worked out. Macros often come in sets, so an error makes us try more."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from shader_lsp.api.analyzed_file import AnalyzedFile, run_plan
from shader_lsp.api.variants.blame import NEEDS_OPTIONS, WORD, Blame, Trial, is_active, quoted_words
from shader_lsp.api.variants.findings import Fault, faults_in
from shader_lsp.ide.inactive_branches import with_text
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.branches.directives import Branch
from shader_lsp.workspace.branches.solver import Goal, Setting, Solver
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

_MOST_REPAIRS = 12  # analyses for one branch
_ALTERNATIVES = 3
_USUAL_STAGES = (Stage.VERTEX, Stage.FRAGMENT, Stage.COMPUTE)


class Trials:
    """For one unit in one variant. `replan` gives its plan with further settings; `known` are the file's faults."""

    def __init__(
        self,
        workspace: Workspace,
        file: SourceFile,
        start: AnalyzedFile,
        replan: Callable[[Settings], Plan],
        given: Settings,
        known: Collection[Fault],
        *,
        hints: bool,
    ) -> None:
        self.start = start
        self.solver = Solver(workspace, start.analysis, start.plan, given)
        self._workspace, self._file, self._replan, self._hints = workspace, file, replan, hints
        self._known = known
        self.blame = Blame(self.solver, start.plan)

    def best(self, branch: Branch, setting: Setting) -> Trial | None:
        """The trial with the fewest errors, of `setting` and those near it. None if the branch is not taken."""
        best, tried = self._trial(branch, setting), {setting.key}
        pending = self._repairs(branch, best) if best else iter(())
        while (
            best
            and self._needs_repair(best)
            and len(tried) <= _MOST_REPAIRS
            and (other := next(pending, None)) is not None
        ):
            if other.key not in tried and self.blame.language_macros(other) <= self.blame.language_macros(setting):
                tried.add(other.key)
                if (trial := self._trial(branch, other)) and self._is_better(trial, best):
                    best, pending = trial, self._repairs(branch, trial)
        return best

    def in_another_stage(self, branch: Branch, misfit: Trial) -> Trial | None:
        """With the branches left out that declare what this one does, such as another `main`."""
        taken, own = self.solver.walk(misfit.setting).taken, [*branch.outwards()]
        siblings = self.solver.sources.outline(branch.file).branches
        rivals = (each for each in siblings if each in taken and each not in own and each.parent is own[-1].parent)
        goals = [Goal(branch), *(Goal(each, False) for each in rivals if each.declared & own[-1].declared)]
        for setting in islice(self.solver.solutions(goals, misfit.setting, may_edit=True), 1):
            trials = (self._trial(branch, setting._replace(option=("stage", each))) for each in _USUAL_STAGES)
            fitting = (each for each in trials if each and not self.blame.misfit(each))
            return min(fitting, key=lambda each: len(each.errors), default=None)
        return None

    def _needs_repair(self, trial: Trial) -> bool:
        return any(each.code not in NEEDS_OPTIONS for each in trial.errors) and not self.blame.is_foreign(trial)

    def _is_better(self, trial: Trial, best: Trial) -> bool:
        """A declaration that we bring in may need another in turn, so new errors of that kind are no step back."""
        before, now = faults_in(best.errors).keys(), faults_in(trial.errors)
        added = [each for fault, each in now.items() if fault not in before]
        is_mendable = all(each.code in codes.UNKNOWN_NAMES and self._declarers(each, trial.setting) for each in added)
        return bool(before - now.keys()) and (len(now) < len(before) or is_mendable)

    def _trial(self, branch: Branch, setting: Setting) -> Trial | None:
        analyzed = run_plan(self._workspace, self._replan(setting.settings), self._file)
        if analyzed is None:
            return None
        analyzed = _with_edits(analyzed, setting)
        found = faults_in(_as_written(each, setting) for each in analyzed.diagnostics(hints=self._hints))
        new = [each for fault, each in found.items() if fault not in self._known]
        ours = dict(setting.macros)  # the code may define one of these too, with another value than our 1
        new = [each for each in new if not (each.code == codes.MACRO_REDEFINED.name and each.location.text in ours)]
        if setting.option:  # the rest of the unit need not be meant for another version or target
            new = [each for each in new if each.location.file.path == branch.file.path]
            new = [each for each in new if branch.holds(each.location.start)]
        trial = Trial(setting, analyzed, new)
        return trial if is_active(branch, trial.inactive) else None

    def _repairs(self, branch: Branch, trial: Trial) -> Iterator[Setting]:
        own, solutions = Goal(branch), partial(self.solver.solutions, may_edit=bool(trial.setting.edits))
        goals = dict.fromkeys(goal for error in trial.errors for goal in self._remedies(error, trial.setting))
        for goal in (each for each in goals if each.is_taken or each.branch not in branch.outwards()):
            yield from islice(solutions([own, goal], trial.setting), 1)
            yield from islice(solutions([goal, own]), 1)
        yield from islice(solutions([own]), _ALTERNATIVES + 1)

    def _remedies(self, error: Diagnostic, setting: Setting) -> Iterator[Goal]:
        """To take a branch that declares what is missing, or to leave one that does not go with ours."""
        yield from map(Goal, self._declarers(error, setting))
        for place in (*(each.location for each in error.related if each.location), error.location):
            if (other := self.solver.sources.outline(place.file).branch_at(place.start)).parent:
                yield Goal(other, False)
                yield from (Goal(each) for each in other.group if each is not other)

    def _declarers(self, error: Diagnostic, setting: Setting) -> list[Branch]:
        names, taken = set(WORD.findall(error.location.text)), self.solver.walk(setting).taken
        if error.code not in codes.UNKNOWN_NAMES or error.location.text not in error.message:
            names.update(quoted_words(error.message))
        if error.code == codes.CONFLICTING_FUNCTION.name:  # another define may make a parameter's type differ
            names.update(filter(str.isupper, WORD.findall(error.location.file.line_text(error.location.line))))
        return [each for each in self.solver.sources.branches() if each not in taken and names & each.declared]


def _with_edits(analyzed: AnalyzedFile, setting: Setting) -> AnalyzedFile:
    files: dict[str, SourceFile] = {}
    for definition, value in setting.edits:
        place = definition.line
        file = files.get(place.file.path, place.file)
        files[file.path] = with_text(
            file, file.text[: place.start] + (definition.rewritten(value) or place.text) + file.text[place.end :]
        )
    return replace(analyzed, analysis=analyzed.analysis.with_files(files)) if files else analyzed


def _as_written(diagnostic: Diagnostic, setting: Setting) -> Diagnostic:
    """In the files as they are, whose offsets the edits keep."""
    files = {each.line.file.path: each.line.file for each, _ in setting.edits}

    def moved(place: Location) -> Location:
        return replace(place, file=files.get(place.file.path, place.file))

    related = tuple(replace(each, location=each.location and moved(each.location)) for each in diagnostic.related)
    included_at = diagnostic.included_at and moved(diagnostic.included_at)
    return replace(diagnostic, location=moved(diagnostic.location), related=related, included_at=included_at, fix=None)
