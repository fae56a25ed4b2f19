"""Runs only the directives of a translation unit. That is quick enough to try hundreds of sets of defines."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from shader_lsp.source import limits
from shader_lsp.source.environment import Environment, History
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.nodes import NAME, STRING, Token, spell
from shader_lsp.syntax.preprocessing.hooks import PreprocessorHooks
from shader_lsp.syntax.preprocessing.macros import NOWHERE, Macro
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.raw_tokens import Line
from shader_lsp.syntax.segments import FileState, IncludeRequest, IncludeResolver, find_include
from shader_lsp.workspace.branches.directives import Action, Branch, Definition, Outline, outline_of

Table = dict[str, object]  # as the preprocessor keeps it


class Evaluator(Preprocessor):
    """The real preprocessor's judgement of one condition, under any macros."""

    def __init__(self, syntax: PreprocessorHooks, resolve: IncludeResolver, file: SourceFile) -> None:
        super().__init__(syntax, Environment(History({})), resolve, file, 0, FileState())

    def holds(self, directive: Token, arguments: list[Token], table: Table) -> bool:
        self._use(table)
        return self._test(directive, arguments)

    def expanded(self, tokens: list[Token], table: Table) -> list[Token]:
        self._use(table)
        return self.expander.expand(tokens)

    def _use(self, table: Table) -> None:
        self.environment.table, self.expander.produced = table, 0
        self.problems.clear()
        self.expander.uses.clear()


@dataclass(slots=True)
class Walk:
    """One pass over the directives. Its clock counts definitions."""

    initial: Table
    taken: set[Branch] = field(default_factory=set)
    tested_at: dict[Branch, int] = field(default_factory=dict)
    errors: list[Branch] = field(default_factory=list)  # those whose `#error` was met
    lacking: list[Branch] = field(default_factory=list)  # those with an include that is not found
    changes: dict[str, list[tuple[int, Definition]]] = field(default_factory=lambda: defaultdict(list))
    time: int = 0

    def definition_at(self, name: str, time: int) -> Definition | None:
        changes = self.changes.get(name, [])
        index = bisect_left(changes, time, key=lambda each: each[0])
        return changes[index - 1][1] if index else None

    def table_at(self, time: int, tokens: Iterable[Token]) -> Table:
        """The macros that the tokens may expand through. An undefined one is there too, as None."""
        table: Table = {name: value for name, value in self.initial.items() if name[0] == "#"}
        names = [each.text for each in tokens if each.kind == NAME and each.text != "defined"]
        for name in names:
            if name not in table:
                definition = self.definition_at(name, time)
                macro = table[name] = definition.macro if definition else self.initial.get(name)
                if isinstance(macro, Macro):
                    own = (*(macro.parameters or ()), "defined")
                    names += [each.text for each in macro.body if each.kind == NAME and each.text not in own]
        return table


class Sources:
    """A root file with its preludes, and all that they could include."""

    def __init__(
        self, root: SourceFile, preludes: Sequence[str], syntax: PreprocessorHooks, resolve: IncludeResolver
    ) -> None:
        self.syntax = syntax
        self.evaluator = Evaluator(syntax, resolve, root)
        self._resolve = resolve
        self._found: dict[tuple[str, str], SourceFile | None] = {}
        first = (find_include(resolve, IncludeRequest(path, False, NOWHERE), root)[0] for path in preludes)
        self._starts = [*filter(None, first), root]

    def outline(self, file: SourceFile) -> Outline:
        return outline_of(file, self.syntax.lexer)

    @cached_property
    def sites(self) -> dict[Branch, list[Branch]]:
        """For each file's top branch, the branches that include it."""
        sites: dict[Branch, list[Branch]] = {self.outline(each).top: [] for each in self._starts}
        for top in (tops := list(sites)):
            for branch in self.outline(top.file).branches:
                for line in (each.line for each in branch.steps if isinstance(each, Action)):
                    if line[1].text == "include" and (file := self._included(line, top.file, {})):
                        if (inner := self.outline(file).top) not in sites:
                            tops.append(inner)
                        sites.setdefault(inner, []).append(branch)
        return sites

    def branches(self) -> Iterator[Branch]:
        return (branch for top in self.sites for branch in self.outline(top.file).branches)

    @cached_property
    def definitions(self) -> Mapping[str, list[Definition]]:
        found: dict[str, list[Definition]] = defaultdict(list)
        for branch in self.branches():
            for step in branch.steps:
                if isinstance(step, Definition):
                    found[step.name].append(step)
        return dict(found)

    @cached_property
    def tests(self) -> Mapping[str, list[Branch]]:
        """By the name of a macro."""
        found: dict[str, list[Branch]] = defaultdict(list)
        for branch in self.branches():
            for name in branch.tested_names:
                found[name].append(branch)
        return dict(found)

    def walk(self, initial: Table, edits: Mapping[Location, Macro | None], fixed: Collection[str]) -> Walk:
        """`edits` replace the definitions on some lines. Those of the `fixed` macros do nothing."""
        walk, table, once = Walk(initial), dict(initial), set[Branch]()
        budget = iter(range(limits.INCLUDES_PER_UNIT))

        def define(definition: Definition) -> None:
            if edits and definition.line in edits:
                if edits[definition.line] is None:
                    return
                definition = definition._replace(macro=edits[definition.line])
            if definition.macro is None or definition.name not in fixed:
                walk.changes[definition.name].append((walk.time, definition))
                walk.time += 1
                table[definition.name] = definition.macro

        def enter(branch: Branch, top: Branch, depth: int) -> None:
            walk.taken.add(branch)
            if branch.is_refusal:
                walk.errors.append(branch)
            for step in branch.steps:
                if isinstance(step, Definition):
                    define(step)
                elif isinstance(step, list):
                    if chosen := next((each for each in step if self._is_taken(each, walk, table)), None):
                        enter(chosen, top, depth)
                elif (name := step.line[1].text) == "error":
                    walk.errors.append(branch)
                elif name == "pragma":
                    once.add(top)
                elif (file := self._included(step.line, branch.file, table)) is None:
                    walk.lacking.append(branch)
                elif depth < limits.INCLUDE_DEPTH and next(budget, None) is not None:
                    read(file, depth + 1)

        def read(file: SourceFile, depth: int) -> None:
            top = self.outline(file).top
            if top not in once and not (self.syntax.includes_once and top in walk.taken):
                enter(top, top, depth)

        for each in self._starts:
            read(each, 0)
        return walk

    def _is_taken(self, branch: Branch, walk: Walk, table: Table) -> bool:
        assert branch.directive
        _, word, *arguments = branch.directive
        walk.tested_at.setdefault(branch, walk.time)
        return word.text == "else" or self.evaluator.holds(word, arguments, table)

    def _included(self, line: Line, includer: SourceFile, table: Table) -> SourceFile | None:
        tokens = self.evaluator.expanded(line[2:], table) if line[2:] and line[2].kind == NAME else line[2:]
        closer = next((index for index, token in enumerate(tokens) if token.kind in (STRING, ">")), None)
        if closer is None:
            return None
        if (key := (includer.path, name := spell(tokens[: closer + 1]))) not in self._found:
            self._found[key] = find_include(self._resolve, IncludeRequest(name[1:-1], closer > 0, NOWHERE), includer)[0]
        return self._found[key]
