"""The result of analysing one file in one context. Every feature works from this."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter, itemgetter

from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.flow.summaries import Leads, UnitFlow, leads_in
from shader_lsp.semantics.language import Language, Module
from shader_lsp.semantics.model.options import Options
from shader_lsp.semantics.model.symbols import Alias, Block, Function, Role, Symbol, Variable
from shader_lsp.semantics.model.types import Member, Struct
from shader_lsp.semantics.modules import Linking
from shader_lsp.semantics.stretches import gathered, within
from shader_lsp.source.problems import PREAMBLE, Coverage, Diagnostic, Edit, Fix, Problem, Related
from shader_lsp.source.spans import Anchor, Declaration, Span
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.segments import Segment
from shader_lsp.syntax.translation_unit import Unit


def _blocks(items: list[CheckedItem]) -> Iterator[Block]:
    return (block for checked in items for block in checked.blocks)


def _problems(items: list[CheckedItem]) -> Iterator[Problem]:
    return (problem for checked in items for problem in checked.problems)


@dataclass(frozen=True)
class Analysis:
    language: Language
    options: Options  # with what was inferred filled in
    unit: Unit
    module: Module
    rechecked: list[CheckedItem]  # the items whose earlier results could not be reused
    # What the analysis would be, in the same context, if these files (by path) had other texts.
    with_files: Callable[[Mapping[str, SourceFile]], Analysis]
    # The includes that only a search of the workspace found: by name and the includer's folder, the chosen file first.
    guessed_includes: Mapping[tuple[str, str], Sequence[str]] = field(default_factory=dict)
    linking: Linking | None = None  # for a program of modules
    lacks_bodies: bool = False  # those of its headers' functions, as in a preview

    @property
    def file(self) -> SourceFile:
        """The file in focus. Offsets that features take count in it."""
        return self.unit.file

    def focused_on(self, path: str) -> Analysis | None:
        """The same unit, seen from one of its files. None if it does not read that file."""
        root = self.unit.root
        if path == self.file.path:
            return self
        files = (root, *(file for _, file in self.unit.includes))
        if (file := next((each for each in files if each and each.path == path), None)) is None:
            return None

        def with_files(changed: Mapping[str, SourceFile]) -> Analysis:
            other = self.with_files(changed)
            return other.focused_on(path) or other

        unit = replace(self.unit, file=file, includer=None if file is root else root)
        return replace(self, unit=unit, with_files=with_files)

    @property
    def compilable(self) -> Analysis:
        """What a compiler could be given: for a program with unknown flags, one setting of them."""
        return self.linking.compilable() if self.linking else self

    @cached_property
    def flow(self) -> UnitFlow:
        return UnitFlow(self.module.items)

    @property
    def own_segments(self) -> Mapping[Anchor, tuple[Segment, int]]:
        """Those of the file in focus, with their offsets."""
        return self.unit.own_by_anchor

    @cached_property
    def own_items(self) -> list[CheckedItem]:
        return within(self.module.items, self.own_segments)

    @cached_property
    def own_leads(self) -> Leads:
        """Those of the file in focus."""
        found = [] if self.language.conventions.zeroes_variables else gathered(self.own_items, leads_in)
        return Leads(
            [flow for each in found for flow in each.functions], [name for each in found for name in each.globals]
        )

    @cached_property
    def blocks(self) -> list[Block]:
        return gathered(self.module.items, _blocks) + self.module.blocks

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """Those of the file and of its includes, in the order that a reader of the file meets them.

        Nothing is withheld here, so they are not for showing as they are.
        """
        found = {}
        for problem in self._problems():
            diagnostic = self.place(problem)
            location = diagnostic.location
            own = diagnostic.included_at or location
            if self.unit.includer and own.file.path != self.file.path:
                continue
            # A macro that uses an argument twice, or a header read twice, repeats a problem.
            found[own.start, location.file.path, location.start, location.end, problem.message] = diagnostic
        return [found[key] for key in sorted(found)]

    def files(self) -> dict[str, SourceFile]:
        """All that the unit reads, by path."""
        included = (file for _, file in self.unit.includes if file)
        placed = dict.fromkeys(map(attrgetter("file"), map(itemgetter(1), self.unit.placements)))
        return {file.path: file for file in (*included, *placed, self.file)}

    def declaration_of(self, symbol: Symbol | Declaration) -> Location | None:
        """The name in the symbol's declaration; a function's definition is preferred to a prototype."""
        span = None
        if isinstance(symbol, Function):
            span = None if symbol.operation else next(iter(self.declarations_of(symbol)), (None, None))[1]
        elif isinstance(symbol, Variable | Member | Struct | Alias):
            span = symbol.span
        return span and self.unit.locate(span)

    def declarations_of(self, function: Function) -> list[tuple[Function, Span]]:
        """The definition first, then the prototypes. They may name the parameters differently."""
        return self._function_declarations.get(function.key, [])

    @cached_property
    def _function_declarations(self) -> dict[Hashable, list[tuple[Function, Span]]]:
        result: dict[Hashable, list[tuple[Function, Span]]] = {}
        for checked in self.module.items:
            for each in checked.function_declarations:
                symbol = each.symbol
                assert isinstance(symbol, Function)
                entries = result.setdefault(symbol.key, [])
                position = 0 if each.role is Role.DEFINITION else len(entries)
                entries.insert(position, (symbol, Span(checked.item.anchor, each.start, each.end)))
        return result

    def _problems(self) -> Iterator[Problem]:
        if self.linking:
            yield from self.linking.problems()
            return
        yield from self.unit.problems
        yield from gathered(self.module.items, _problems)
        yield from self.module.problems

    def place(self, problem: Problem) -> Diagnostic:
        location = self.unit.locate(problem.span) or Location(self.unit.root, 0, 0)
        related = []
        for note in problem.notes:
            place = note.place
            if not isinstance(place, Span):
                related.append(Related(note.message, self.declaration_of(place) if place else None))
            elif where := self.unit.locate(place):
                related.append(Related(note.message, where))
        related += self._macro_notes(problem.span)
        code, included_at = problem.code, self.unit.including_line(problem.span)
        fix = self._edit(problem.fix) if problem.fix else None
        follows = self.unit.unknown_before(problem.span.anchor)
        coverage = Coverage.PARTLY if code.leaves_unchecked else Coverage.FULLY
        return Diagnostic(
            code.name, code.severity, problem.message, location, tuple(related), fix, included_at, follows, coverage
        )

    def _macro_notes(self, span: Span) -> list[Related]:
        """Points at the definition of a macro whose body holds the problem."""
        for use in self.unit.macro_uses(span.anchor):
            if (use.name.start, use.end) == span[1:] and (where := self.unit.locate(use.macro.span)):
                return [Related(f"in the expansion of macro '{use.macro.name}'", where)]
        return []

    def _edit(self, fix: Fix) -> Edit | None:
        span = self.module.preamble if fix.span is PREAMBLE else fix.span
        location = span and self.unit.locate(span)
        if not location or location.text != fix.old:
            return None
        return Edit(fix.title, location, fix.new.replace("\n", "\r\n") if "\r\n" in location.file.text else fix.new)
