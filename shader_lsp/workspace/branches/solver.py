"""Searches for the defines under which some branches are taken, and no `#error` is met.

It finds the first condition that stands in the way, changes one macro so that this goes the other way, and walks the
directives again. A macro that the code itself defines is changed by reaching or avoiding its `#define`.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import PurePath
from typing import Any, NamedTuple

from shader_lsp import languages
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.options import Options
from shader_lsp.source.environment import is_key
from shader_lsp.source.problems import Coverage
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.language import predefine
from shader_lsp.syntax.nodes import NAME, NUMBER, Token
from shader_lsp.syntax.preprocessing.conditions import Condition, ConditionError
from shader_lsp.syntax.preprocessing.hooks import HOST_PREPROCESSOR
from shader_lsp.syntax.preprocessing.macros import NOWHERE, Macro
from shader_lsp.workspace.branches.directives import Branch, Definition
from shader_lsp.workspace.branches.walks import Sources, Table, Walk
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.planning.variants import Macros, described_macros, settings_for
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.settings.schema import switch_values
from shader_lsp.workspace.workspace import Workspace

MOST_STEPS = 400  # of one search
_MOST_VALUES = 24
_RESERVED = ("__", "GL_", "gl_", "_WIN", "_MSC_", "_XBOX", "_GAMING_")
_NOTHING = Settings()
_DEEPEST = 12  # macros that decide macros


Option = tuple[str, Any]  # a setting that the compiler shows through a macro, and a value of it


class Setting(NamedTuple):
    """Changes to the context that a file was analysed in."""

    macros: tuple[tuple[str, str | None], ...] = ()  # None is undefined
    option: Option | None = None
    valued: frozenset[str] = frozenset()  # the macros for which 1 is a number, and not just "defined"
    edits: tuple[tuple[Definition, str | None], ...] = ()  # `#define` lines, as if they gave another value or none

    @property
    def key(self) -> object:
        return frozenset(self.macros), self.option, frozenset(self.edits)

    @property
    def is_hypothetical(self) -> bool:
        """Whether no build could have it, with the files as they are."""
        return bool(self.edits) or (self.option is not None and self.option[0] == "stage")

    @property
    def size(self) -> int:
        return len(self.macros) + bool(self.option) + len(self.edits)

    @property
    def values(self) -> Macros:
        """Of the macros that it changes in either way."""
        return {**dict(self.macros), **{each.name: value for each, value in self.edits}}

    @property
    def settings(self) -> Settings:
        return replace(settings_for(dict(self.macros)), **dict([self.option] if self.option else []))

    def words(self) -> list[str]:
        """Each goes after "with", as `HDR defined` and `SAMPLES=4` do."""
        edited = {each.name: value for each, value in self.edits}
        words = [f"{each} in place of its '#define'" for each in described_macros(edited, edited)]
        return [
            *described_macros(dict(self.macros), self.valued),
            *words,
            *([f"{self.option[0]} = {json.dumps(self.option[1])}"] if self.option else []),
        ]

    def has(self, name: str) -> bool:
        return any(name == each for each, _ in self.macros) or any(name == each.name for each, _ in self.edits)

    def plus(self, name: str, value: str | None, *, is_valued: bool) -> "Setting":
        return self._replace(
            macros=(*self.macros, (name, value)), valued=self.valued | ({name} if is_valued else set())
        )


NO_CHANGE = Setting()


class Goal(NamedTuple):
    branch: Branch
    is_taken: bool = True


class _GiveUpError(Exception):
    pass


class Solver:
    """For one unit. It changes nothing that `given` sets."""

    def __init__(self, workspace: Workspace, analysis: Analysis, plan: Plan, given: Settings = _NOTHING) -> None:
        fixed, self._given = {*given.defines, *given.undefines}, given
        language, options, resolve = analysis.language, analysis.options, workspace.includes_for(plan).resolve
        self.sources = Sources(analysis.unit.root, [each.path for each in plan.preludes], language.syntax, resolve)
        self.has_given_up = False  # in the latest search
        self._lexer, self._fixed, self._pause, self._steps = language.syntax.lexer, fixed, workspace.pause, 0
        self._defines: Macros = dict(options.defines)
        own = language.predefined_macros(options)
        others = ((each, language.predefined_macros(changed)) for each, changed in _other_options(options))
        self._predefined: dict[Option | None, Mapping[str, str]] = {None: own}
        self._predefined |= {each: macros for each, macros in others if macros != own}
        # What a directive such as `#version` predefines shows only afterwards.
        self._of_compiler: Table = {
            name: each
            for name, each in analysis.unit.final_state.items()
            if isinstance(each, Macro) and each.span is NOWHERE and name not in self._defines
            if name not in own
        }
        if options.host_preprocessor:
            self._of_compiler[HOST_PREPROCESSOR.name] = options.host_preprocessor
        self._host_wins = options.host_preprocessor is not None  # over a `#define` in the code
        self._may_edit = False
        self._walks: dict[Setting, Walk] = {}

    def walk(self, setting: Setting) -> Walk:
        if (walk := self._walks.pop(setting, None)) is None:
            self._pause()
            edits = {each.line: self._macro(each.name, value) for each, value in setting.edits}
            initial = self._initial(setting)
            walk = self.sources.walk(initial, edits, initial if self._host_wins else ())
        self._walks[setting] = walk
        if len(self._walks) > _MOST_VALUES:
            del self._walks[next(iter(self._walks))]
        return walk

    def solutions(
        self, goals: Sequence[Goal], start: Setting = NO_CHANGE, *, heeds_errors: bool = True, may_edit: bool = False
    ) -> Iterator[Setting]:
        """Each keeps all that `start` has."""
        self._steps, self.has_given_up, self._may_edit = 0, False, may_edit
        try:
            for each in self._meet_all(goals, start, heeds_errors, set()):
                steps = self._steps  # the caller may search for something else meanwhile
                yield each
                self._steps, self._may_edit = steps, may_edit
        except _GiveUpError:
            self.has_given_up = True

    def settable_macros(self, first: SourceFile) -> list[str]:
        """Those that a condition tests and the host could set; those of one file first."""
        walk, branches = self.walk(NO_CHANGE), (*self.sources.outline(first).branches, *self.sources.branches())
        names = dict.fromkeys(name for each in branches for name in each.tested_names)
        return [name for name in names if self._is_hosts(name, walk.definition_at(name, walk.time))]

    def deciding_names(self, branch: Branch) -> list[list[str]]:
        """The macros that the conditions on the way to it test, then those that decide these, and so on."""
        levels: list[list[str]] = []
        branches, seen = [branch], set[str]()
        while True:
            tests = (rival for each in branches for outer in each.outwards() for rival in _up_to(outer))
            names = list(dict.fromkeys(name for each in tests for name in each.tested_names))
            guards = {name for name in names if any(map(self._is_guard, self.sources.definitions.get(name, ())))}
            if not (names := [name for name in names if name not in seen and name not in guards]):
                return levels
            levels.append(names)
            seen.update(names)
            branches = [each.branch for name in names for each in self.sources.definitions.get(name, ())]

    def why_unreached(self, branch: Branch) -> tuple[str, Coverage]:
        """For one that the search has tried everything for. Only another compiler could then have more to check."""
        walk = self.walk(NO_CHANGE)
        names = [name for level in self.deciding_names(branch) for name in level]
        for name in names:
            if self.is_compilers(name):
                return f"it depends on {name}, which only a compiler defines", Coverage.PARTLY
            if name in self._fixed:
                return f"it depends on {name}, which you have set", Coverage.FULLY
            own = (each for _, each in walk.changes.get(name, ()) if each.macro and not each.is_default)
            if definition := next(own, None):
                return (
                    f"it depends on {name}, which {PurePath(definition.branch.file.path).name} defines",
                    Coverage.FULLY,
                )
        return "no defines reach it", Coverage.FULLY

    def is_number(self, name: str) -> bool:
        """Whether the code computes with the macro in an `#if`, as opposed to asking only whether it is defined."""
        for branch in self.sources.tests.get(name, ()):
            words = [each.text for each in branch.directive or () if each.kind != "("]
            if any(word == name and before not in ("defined", "ifdef", "ifndef") for before, word in pairwise(words)):
                return True
        return False

    def is_compilers(self, name: str) -> bool:
        """Such a macro tells which compiler is reading, so defining it would only pretend."""
        is_reserved = name.startswith(_RESERVED)
        is_predefined = name in self._of_compiler or any(name in each for each in self._predefined.values())
        return (is_reserved or is_predefined) and name not in self._defines

    def _initial(self, setting: Setting) -> Table:
        values = {
            **self._predefined.get(setting.option, self._predefined[None]),
            **self._defines,
            **dict(setting.macros),
        }
        macros = (predefine(self._lexer, name, value) for name, value in values.items() if value is not None)
        return {**self._of_compiler, **{each.name: each for each in macros}}

    def _meet_all(
        self, goals: Sequence[Goal], setting: Setting, heeds_errors: bool, seen: set[object]
    ) -> Iterator[Setting]:
        if setting.key in seen:
            return
        seen.add(setting.key)
        walk = self.walk(setting)
        avoided = (Goal(each, False) for each in walk.errors if heeds_errors)
        unmet = next((each for each in chain(goals, avoided) if (each.branch in walk.taken) != each.is_taken), None)
        if unmet is None:
            yield setting
        elif unmet.is_taken or Goal(unmet.branch) not in goals:
            for better in self._towards(unmet, setting, ()):
                yield from self._meet_all(goals, better, heeds_errors, seen)

    def _meet(self, goal: Goal, setting: Setting, pending: tuple[Goal, ...]) -> Iterator[Setting]:
        if (goal.branch in self.walk(setting).taken) == goal.is_taken:
            yield setting
        else:
            for better in self._towards(goal, setting, pending):
                yield from self._meet(goal, better, pending)

    def _towards(self, goal: Goal, setting: Setting, pending: tuple[Goal, ...]) -> Iterator[Setting]:
        """Larger settings, in which the first thing that kept the goal from being met is gone."""
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise _GiveUpError
        if goal in pending or len(pending) > _DEEPEST:
            return
        pending, taken = (*pending, goal), self.walk(setting).taken
        top = self.sources.outline(goal.branch.file).top
        if not goal.is_taken:
            for branch in goal.branch.outwards():
                yield from self._flip(branch, False, setting, pending)
                for earlier in _up_to(branch)[:-1]:
                    yield from self._flip(earlier, True, setting, pending)
        if not goal.is_taken or top not in taken:
            for site in (each for each in self.sources.sites.get(top, ()) if (each in taken) != goal.is_taken):
                yield from self._meet(Goal(site, goal.is_taken), setting, pending)
            return
        blocked = [each for each in goal.branch.outwards() if each not in taken][-1]
        rival = next((each for each in _up_to(blocked)[:-1] if each in taken), None)
        yield from self._flip(rival or blocked, rival is None, setting, pending)

    def _flip(self, branch: Branch, wanted: bool, setting: Setting, pending: tuple[Goal, ...]) -> Iterator[Setting]:
        assert branch.directive
        _, word, *tokens = branch.directive
        if word.text in ("ifdef", "ifndef"):
            tokens, wanted = [Token(NAME, "defined", 0, 0), *tokens[:1]], wanted == (word.text == "ifdef")
        walk = self.walk(setting)
        if word.text == "else" or (time := walk.tested_at.get(branch)) is None:
            return
        for atom, value in self._wrong_atoms(tokens, wanted, walk.table_at(time, tokens), frozenset()):
            yield from self._changes(atom, value, time, setting, pending)

    def _wrong_atoms(
        self, tokens: list[Token], wanted: bool, table: Table, expanding: frozenset[str]
    ) -> Iterator[tuple[list[Token], bool]]:
        """The parts between `&&` and `||` of which one has to change next, each with the value that it needs."""
        if not tokens or self._holds(tokens, table) == wanted:
            return
        for operator in ("||", "&&"):
            if len(parts := _split(tokens, operator)) > 1:
                wrong = [each for each in parts if self._holds(each, table) != wanted]
                for part in wrong if wanted == (operator == "||") else wrong[:1]:
                    yield from self._wrong_atoms(part, wanted, table, expanding)
                return
        macro = table.get(tokens[0].text) if len(tokens) == 1 and tokens[0].text not in expanding else None
        if _is_bracketed(tokens):
            yield from self._wrong_atoms(tokens[1:-1], wanted, table, expanding)
        elif tokens[0].kind == "!" and (len(tokens) == 2 or _is_bracketed(tokens[1:])):
            yield from self._wrong_atoms(tokens[1:], not wanted, table, expanding)
        elif isinstance(macro, Macro) and any(each.kind in ("||", "&&") for each in macro.body):
            yield from self._wrong_atoms(list(macro.body), wanted, table, expanding | {macro.name})
            yield tokens, wanted
        else:
            yield tokens, wanted

    def _changes(
        self, atom: list[Token], wanted: bool, time: int, setting: Setting, pending: tuple[Goal, ...]
    ) -> Iterator[Setting]:
        walk = self.walk(setting)
        table = walk.table_at(time, atom)
        # In `MODE == MODE_FAST`, the constant is not bent to fit a value that was picked for the switch.
        may_edit = self._may_edit and not any(map(setting.has, table))

        def works(name: str, macro: Macro | None) -> bool:
            further = walk.table_at(time, macro.body) if macro else {}
            return self._holds(atom, {**further, **table, name: macro}) == wanted

        def by_definitions(name: str, current: Definition | None) -> Iterator[Setting]:
            for each in self.sources.definitions.get(name, ()):
                if each.branch not in walk.taken and not each.is_default and works(name, each.macro):
                    yield from self._meet(Goal(each.branch), setting, pending)
            if current and not current.is_default:
                yield from self._meet(Goal(current.branch, False), setting, pending)

        for name in (each for each in table if not is_key(each)):
            if self.is_compilers(name):
                for option, macros in self._predefined.items() if setting.option is None else ():
                    value, is_free = macros.get(name), option and getattr(self._given, option[0]) is None
                    if is_free and value != self._predefined[None].get(name) and works(name, self._macro(name, value)):
                        yield setting._replace(option=option)
            current = walk.definition_at(name, time)
            yield from by_definitions(name, current)
            is_hosts = self._is_hosts(name, current)
            edited = current if may_edit and current and self._is_editable(current) else None
            if setting.has(name) or not (is_hosts or edited):
                continue
            for value in self._values(name, atom, walk, time, pending[0].branch):
                if not works(name, self._macro(name, value)):
                    continue
                if is_hosts and not (value is None and current):
                    yield setting.plus(name, value, is_valued=any(each.kind in (NUMBER, "==") for each in atom))
                elif edited and edited.rewritten(value):
                    yield setting._replace(edits=(*setting.edits, (edited, value)))

    def _is_editable(self, definition: Definition) -> bool:
        is_own = definition.name not in self._fixed and not self.is_compilers(definition.name)
        return is_own and definition.is_switch and not self._is_guard(definition)

    def _is_hosts(self, name: str, current: Definition | None) -> bool:
        """Whether the host could define the macro, and so decide its value here."""
        if name in self._fixed or self.is_compilers(name) or name in ("true", "false"):
            return False
        if current is None:
            return not any(map(self._is_guard, self.sources.definitions.get(name, ())))
        return (current.is_default or (self._host_wins and current.is_switch)) and not self._is_guard(current)

    def _is_guard(self, definition: Definition) -> bool:
        """It has no value, and code follows it."""
        branch, macro = definition.branch, definition.macro
        is_first = bool(branch.steps) and branch.steps[0] is definition
        has_more = len(branch.steps) > 1 or len(branch.declared) > 1
        is_whole_file = branch.parent is not None and branch.parent.first_code is None and not branch.parent.parent
        is_guarding = has_more and len(branch.group) == 1 and (is_whole_file or not (macro and macro.body))
        words = "".join(each.text for each in (branch.directive or ())[1:] if each.kind not in "()")
        is_tested = words in (f"ifndef{definition.name}", f"if!defined{definition.name}")
        return macro is not None and is_tested and is_first and is_guarding

    def _values(self, name: str, atom: list[Token], walk: Walk, time: int, goal: Branch) -> list[str | None]:
        """The numbers that the macro is compared with, here or elsewhere, and their neighbours."""
        own = [each.directive[2:] for each in goal.outwards() if each.directive and name in each.tested_names]
        others = (each.directive[2:] for each in self.sources.tests.get(name, ()) if each.directive)
        numbers = [
            _value_of(token)
            for tokens in (*own, atom, *others)
            for token in self.sources.evaluator.expanded(tokens, {**walk.table_at(time, tokens), name: None})
            if token.kind == NUMBER
        ]
        near = (each + step for each in dict.fromkeys(numbers) for step in (0, 1, -1) if each + step >= 0)
        values = list(dict.fromkeys(map(str, (1, 0, *near))))[:_MOST_VALUES]
        return [*values, None, "-1"]

    def _macro(self, name: str, value: str | None) -> Macro | None:
        return None if value is None else predefine(self._lexer, name, value)

    def _holds(self, tokens: list[Token], table: Table) -> bool:
        return self.sources.evaluator.holds(_IF, tokens, table)


_IF = Token(NAME, "if", 0, 0)


def _other_options(options: Options) -> Iterator[tuple[Option, Options]]:
    """Each value of the target and of the languages' own settings."""
    for target in languages.detection_for(options.language).targets:
        yield ("target", target), replace(options, target=target)
    for name, value in switch_values():
        yield (name, value), replace(options, switches=tuple({**dict(options.switches), name: value}.items()))


def _up_to(branch: Branch) -> list[Branch]:
    """Those whose conditions decide on it: the earlier ones of its conditional, and itself."""
    return branch.group[: branch.group.index(branch) + 1]


def _value_of(number: Token) -> int:
    with suppress(ConditionError):
        return Condition(_IF, [number], lambda _: 0).expression()
    return 0


def _depths(tokens: Iterable[Token]) -> Iterator[int]:
    """Of the brackets that are open after each."""
    depth = 0
    for each in tokens:
        yield (depth := depth + (each.kind == "(") - (each.kind == ")"))


def _is_bracketed(tokens: list[Token]) -> bool:
    return len(tokens) > 1 and tokens[-1].kind == ")" and all(_depths(tokens[:-1]))


def _split(tokens: list[Token], operator: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token, depth in zip(tokens, _depths(tokens), strict=True):
        if depth == 0 and token.kind == "?":
            return [tokens]
        if depth == 0 and token.kind == operator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts
