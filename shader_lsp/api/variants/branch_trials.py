"""Analyses a unit under defines that we worked out, and tells the faults of its code from those of our guess.

Macros often come in sets, and some stand for values or code that only the host knows. So an error counts only if no
further define mends it, and if it does not rest on a value that we made up.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

from shader_lsp.api.analyzed_file import AnalyzedFile, run_plan
from shader_lsp.api.variants.findings import Fault, faults_in
from shader_lsp.ide.inactive_branches import inactive_ranges, with_text
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source import codes
from shader_lsp.source.phrases import closest, slips_between
from shader_lsp.source.problems import Coverage, Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.branches.directives import Branch
from shader_lsp.workspace.branches.solver import Goal, Setting, Solver
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

_MOST_REPAIRS = 12  # analyses for one branch
_ALTERNATIVES = 3
_WORD = re.compile(r"[A-Za-z_]\w*")
_CAPITALS = re.compile(r"\b[A-Z_][A-Z\d_]*\b")
_STAGE_WORD = re.compile(r"(?i)vert|frag|pixel|comp|geom|tess|hull|domain|mesh|stage|(?<![a-z])[vpfgchdma]sh?(?![a-z])")
_USUAL_STAGES = (Stage.VERTEX, Stage.FRAGMENT, Stage.COMPUTE)
_REPEATS = (codes.REDECLARED_NAME.name, codes.CONFLICTING_FUNCTION.name, codes.MACRO_REDEFINED.name)
_NEEDS_OPTIONS = (codes.UNAVAILABLE_FEATURE.name,)  # a newer version, say, which the host picks with the macro
_UNKNOWN_NAMES = (codes.UNDECLARED_NAME.name, codes.UNKNOWN_TYPE.name)


@dataclass(frozen=True)
class Trial:
    setting: Setting
    analyzed: AnalyzedFile
    new: list[Diagnostic]  # those that the unit does not have without the setting

    @cached_property
    def errors(self) -> list[Diagnostic]:
        return [each for each in self.new if each.severity is Severity.ERROR and each.code != codes.INCLUDE_ERROR.name]

    @cached_property
    def inactive(self) -> list[Location]:
        return inactive_ranges(self.analyzed.analysis, self.analyzed.analysis.file)


def is_active(branch: Branch, inactive: list[Location]) -> bool:
    offset = branch.first_code or 0
    return not any(each.start <= offset < each.end for each in inactive)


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
        self.solver = Solver(workspace, start.analysis, start.plan, {*given.defines, *given.undefines})
        self._workspace, self._file, self._replan, self._hints = workspace, file, replan, hints
        self._known = known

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
            if other.key not in tried:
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
            fitting = (each for each in trials if each and not self.misfit(each))
            return min(fitting, key=lambda each: len(each.errors), default=None)
        return None

    def _needs_repair(self, trial: Trial) -> bool:
        return any(each.code not in _NEEDS_OPTIONS for each in trial.errors)

    def _is_better(self, trial: Trial, best: Trial) -> bool:
        """A declaration that we bring in may need another in turn, so new errors of that kind are no step back."""
        before, now = faults_in(best.errors).keys(), faults_in(trial.errors)
        added = [each for fault, each in now.items() if fault not in before]
        is_mendable = all(each.code in _UNKNOWN_NAMES and self._declarers(each, trial.setting) for each in added)
        return bool(before - now.keys()) and (len(now) < len(before) or is_mendable)

    def _trial(self, branch: Branch, setting: Setting) -> Trial | None:
        analyzed = run_plan(self._workspace, self._replan(setting.settings), self._file)
        if analyzed is None:
            return None
        analyzed = _with_edits(analyzed, setting)
        found = faults_in(_as_written(each, setting) for each in analyzed.diagnostics(hints=self._hints))
        new = [each for fault, each in found.items() if fault not in self._known]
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
        names, taken = set(_WORD.findall(error.location.text)), self.solver.walk(setting).taken
        if error.code not in _UNKNOWN_NAMES or error.location.text not in error.message:
            names.update(_quoted_words(error.message))
        return [each for each in self.solver.sources.branches() if each not in taken and names & each.declared]

    def misfit(self, trial: Trial) -> str | None:
        """Why the branch cannot be meant for this unit under the setting, whatever else its errors say."""
        for error in trial.errors:
            if error.code == codes.MISSING_INCLUDE.name:
                return error.message
            if error.code == codes.WRONG_STAGE.name and self._takes_stage(trial):
                return "it is for another stage"
            if error.code in _REPEATS and self._is_alternative(error, trial):
                return "it does not go with the rest of this shader"
        return None

    def _takes_stage(self, trial: Trial) -> bool:
        """A macro such as `VS` or `FRAGMENT` picks a stage. Under any other, the wrong stage's built-in is a slip."""
        names = (*dict(trial.setting.macros), *(each.name for each, _ in trial.setting.edits))
        is_header = trial.analyzed.plan.root != trial.analyzed.plan.path
        return is_header or any(map(_STAGE_WORD.search, names))

    def _is_alternative(self, error: Diagnostic, trial: Trial) -> bool:
        """Whether the two declarations lie in branches of which the author takes one or the other."""
        own = self.solver.sources.outline(error.location.file).branch_at(error.location.start)
        taken = (each for each in self.solver.walk(trial.setting).taken if error.location.text in each.declared)
        return bool(own.parent) and any(
            each.parent and each not in own.outwards() and own not in each.outwards() for each in taken
        )

    def doubt(self, trial: Trial, error: Diagnostic) -> str | None:
        """Why the error may come from our setting, and not from the code."""
        if error.coverage is not Coverage.FULLY or error.code in _NEEDS_OPTIONS:
            return error.message
        names = {*_WORD.findall(error.location.text), *_quoted_words(error.message)}
        line = set(_WORD.findall(error.location.file.line_text(error.location.line)))
        for name, value in trial.setting.macros:
            # Only where it is merely tested for being defined is its value a guess.
            if name in names or (name in line and (value is None or not self.solver.is_number(name))):
                return f"it needs the value that the host gives {name}"
        name = next(iter(_quoted_words(error.message)), "") if error.code in _UNKNOWN_NAMES else ""
        if name.isupper() and not self._is_slip(name, trial):
            return f"it needs {name}, which the host may define"
        return None

    def _is_slip(self, name: str, trial: Trial) -> bool:
        """Whether a name in capitals is written only once, and is much like one that is written too."""
        words = Counter(
            word for file in trial.analyzed.analysis.files().values() for word in _CAPITALS.findall(file.text)
        )
        return words[name] == 1 and (meant := closest(name, words)) is not None and slips_between(name, meant) <= 2


def _quoted_words(message: str) -> list[str]:
    return [
        word
        for quoted in re.findall(r"'([^']*)'", message.partition("; did you mean")[0])
        for word in _WORD.findall(quoted)
    ]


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
