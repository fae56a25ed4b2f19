"""Tells the faults of a branch's code from those of the defines that we guessed for it.

Some macros stand for values or code that only the host knows, and some pick another stage or language.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from shader_lsp.api.analyzed_file import AnalyzedFile
from shader_lsp.ide.inactive_branches import inactive_ranges
from shader_lsp.source import codes
from shader_lsp.source.phrases import closest, slips_between
from shader_lsp.source.problems import Coverage, Diagnostic, Severity
from shader_lsp.source.text import Location
from shader_lsp.workspace.branches.directives import Branch
from shader_lsp.workspace.branches.solver import NO_CHANGE, Setting, Solver
from shader_lsp.workspace.planning.plan import Plan

WORD = re.compile(r"[A-Za-z_]\w*")
NEEDS_OPTIONS = (codes.UNAVAILABLE_FEATURE.name,)  # a newer version, say, which the host picks with the macro

_REPEATS = (codes.REDECLARED_NAME.name, codes.CONFLICTING_FUNCTION.name, codes.MACRO_REDEFINED.name)
_SYNTAX = (codes.SYNTAX_ERROR.name, codes.MISSING_SEMICOLON.name, codes.UNBALANCED_BRACE.name)
_STAGE_WORD = re.compile(r"(?i)vert|frag|pixel|comp|geom|tess|hull|domain|mesh|stage|(?<![a-z])[vpfgchdma]sh?(?![a-z])")
_LANGUAGES = frozenset(("glsl", "hlsl", "wgsl", "msl", "pssl", "slang", "cuda", "opencl", "cpp", "cxx", "cplusplus"))
# At the end of a name, these often pick a language, and sometimes a feature.
_OTHER_SIDE, _OUR_SIDE = ("cpu", "host", "metal"), ("gpu", "shader", "device")
_CALLED = re.compile(r"\b([A-Za-z_]\w*)[ \t]*\(")
_NO_USE = re.compile(r"//.*|^[ \t]*#[ \t]*(?:(?:el)?if.*|(?:define|undef)[ \t]+\w+)", re.MULTILINE)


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

    @cached_property
    def words(self) -> Counter[str]:
        """How often the unit's files have each, outside conditions and line comments."""
        texts = (_NO_USE.sub("", file.text) for file in self.analyzed.analysis.files().values())
        return Counter(word for text in texts for word in WORD.findall(text))


def is_active(branch: Branch, inactive: list[Location]) -> bool:
    offset = branch.first_code or 0
    return not any(each.start <= offset < each.end for each in inactive)


def quoted_words(message: str) -> list[str]:
    quotes = re.findall(r"'([^']*)'", message.partition("; did you mean")[0])
    return [word for each in quotes for word in WORD.findall(each)]


def _parts(name: str) -> list[str]:
    return re.findall(r"[a-z]+", name.lower()) or [""]


class Blame:
    """For the trials of one unit."""

    def __init__(self, solver: Solver, plan: Plan) -> None:
        self._solver, self._plan, self._is_header = solver, plan, plan.root != plan.path

    def misfit(self, trial: Trial) -> str | None:
        """Why the branch cannot be meant for this unit under the setting, whatever else its errors say."""
        if self.is_foreign(trial):
            return "it is for another language"
        for error in trial.errors:
            if error.code == codes.MISSING_INCLUDE.name:
                return error.message
            if error.code in codes.UNKNOWN_NAMES and error.location.text.startswith("__"):
                return f"it needs {error.location.text}, which another compiler may have"
            if error.code == codes.WRONG_STAGE.name and self._takes_stage(trial):
                return "it is for another stage"
            if error.code in _REPEATS and self._is_alternative(error, trial):
                return "it does not go with the rest of this shader"
        return None

    def language_macros(self, setting: Setting) -> set[str]:
        """Those that it sets and that seem to name another language, or clears and that seem to name this one."""
        own, found = self._plan.options.language, set[str]()
        for name, value in setting.values.items():
            parts = _parts(name)
            if value in (None, "0"):
                is_named = own in parts or parts[-1] in _OUR_SIDE
            else:
                is_named = own not in parts and (not _LANGUAGES.isdisjoint(parts) or parts[-1] in _OTHER_SIDE)
            found.update([name] if is_named else ())
        return found

    def is_foreign(self, trial: Trial) -> bool:
        """Under a macro such as `IS_METAL`, which may as well be about a material, one error is still a slip."""
        names = self.language_macros(trial.setting)
        if any(not _LANGUAGES.isdisjoint(_parts(each)) for each in names):
            return any(each.severity in (Severity.ERROR, Severity.WARNING) for each in trial.new)
        return bool(names) and len({each.message for each in trial.errors}) > 1

    def _takes_stage(self, trial: Trial) -> bool:
        """A macro such as `VS` or `FRAGMENT` picks a stage. Under any other, the wrong stage's built-in is a slip."""
        return self._is_header or any(map(_STAGE_WORD.search, trial.setting.values))

    def _is_alternative(self, error: Diagnostic, trial: Trial) -> bool:
        """Whether the author takes one of the two declarations or the other. An includer may bring its own."""
        own = self._solver.sources.outline(error.location.file).branch_at(error.location.start)
        taken = (each for each in self._solver.walk(trial.setting).taken if error.location.text in each.declared)
        return bool(own.parent) and any(
            (each.parent and each not in own.outwards() and own not in each.outwards())
            or (self._is_header and each.file.path == self._plan.root != own.file.path)
            for each in taken
        )

    def doubt(self, trial: Trial, error: Diagnostic) -> str | None:
        """Why the error may come from our setting, and not from the code."""
        if error.coverage is not Coverage.FULLY or error.code in NEEDS_OPTIONS:
            return error.message
        if name := self._made_up_value(trial, error):
            return f"it needs the value that the host gives {name}"
        if error.code in codes.UNKNOWN_NAMES:
            return self._supplier(next(iter(quoted_words(error.message)), ""), trial)
        if error.code not in _SYNTAX and not self._is_new_code(error.location):
            # The code computes with that number, and ours need not be one that it is meant for.
            numbers = (name for name, value in trial.setting.values.items() if value and trial.words[name])
            return next((f"the rest of the code is not meant for that value of {name}" for name in numbers), None)
        return None

    def is_our_doing(self, trial: Trial, warning: Diagnostic) -> bool:
        is_clash = warning.code in _REPEATS and self._is_alternative(warning, trial)
        return is_clash or self._made_up_value(trial, warning) is not None

    def _made_up_value(self, trial: Trial, diagnostic: Diagnostic) -> str | None:
        """A macro at its place whose value we had to guess."""
        place = diagnostic.location
        names = {*WORD.findall(place.text), *quoted_words(diagnostic.message)}
        line = set(WORD.findall(place.file.line_text(place.line)))
        for name, value in trial.setting.macros:
            # Only where it is merely tested for being defined is its value a guess.
            if name in names or (name in line and (value is None or not self._solver.is_number(name))):
                return name
        return None

    def _is_new_code(self, place: Location) -> bool:
        branch = self._solver.sources.outline(place.file).branch_at(place.start)
        return branch not in self._solver.walk(NO_CHANGE).taken

    def _supplier(self, name: str, trial: Trial) -> str | None:
        """Who else may declare an unknown name."""
        if name.isupper() and not self._is_slip(name, trial):
            return f"it needs {name}, which the host may define"
        if not self._is_header or name not in self._called(trial):
            return None
        others = (each for each in self._solver.sources.branches() if each.file.path != self._plan.path)
        is_left_to_others = any(name in each.declared for each in others) or (
            self._calls_back(trial) and not self._is_slip(name, trial)
        )
        return f"it needs {name}, which an includer may declare" if is_left_to_others else None

    def _is_slip(self, name: str, trial: Trial) -> bool:
        """Whether the name is written only once, and is much like one that the code has too."""
        texts = [file.text for file in trial.analyzed.analysis.files().values()]
        if sum(len(re.findall(rf"\b{name}\b", text)) for text in texts if name in text) > 1:
            return False
        others = {word for text in texts for word in WORD.findall(text) if word.isupper() == name.isupper()}
        meant = closest(name, sorted(others - {name}))
        return meant is not None and slips_between(name, meant) <= 2

    def _called(self, trial: Trial) -> set[str]:
        return set(_CALLED.findall(_NO_USE.sub("", trial.analyzed.analysis.file.text)))

    def _calls_back(self, trial: Trial) -> bool:
        """Whether the header already calls a function that its includer writes for it."""
        taken, root = self._solver.walk(NO_CHANGE).taken, trial.analyzed.analysis.unit.root
        written = {name for each in taken if each.file.path == root.path for name in each.declared}
        others = {name for each in taken if each.file.path != root.path for name in each.declared}
        return bool(self._called(trial) & (written - others) & set(_CALLED.findall(root.text)))
