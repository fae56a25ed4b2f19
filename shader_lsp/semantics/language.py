"""What a front end supplies. Code outside `languages/` sees a language only through this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic

from shader_lsp.semantics.checker import CheckedItem, Summary
from shader_lsp.semantics.layout import Rules
from shader_lsp.semantics.model.options import Options, Stage
from shader_lsp.semantics.model.symbols import Block, Function, Symbol
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.stretches import CheckedItems, ItemStretch
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source import codes, limits
from shader_lsp.source.environment import Environment, History, Leap, Trace
from shader_lsp.source.internal_errors import internal_error
from shader_lsp.source.problems import Problem, Severity
from shader_lsp.source.spans import Span
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.segments import Item, State, variants_kept
from shader_lsp.syntax.translation_unit import Unit


@dataclass(frozen=True, slots=True)
class EntryPoint:
    function: Function
    stage: Stage | None
    # By GLSL's layout words: "local_size_x": 8, "triangles": None, "early_fragment_tests": None.
    modes: Mapping[str, int | None] = field(default_factory=dict)
    # Where the host can override the work group's size: the expression for each axis that is given.
    specialized_size: tuple[Expression, ...] = ()
    # Of a tessellation control stage that has one: runs once for the patch, after all its control points.
    patch_function: Function | None = None


@dataclass(frozen=True, slots=True)
class Conventions:
    """What a language defines and SPIR-V leaves open, so that the back end must spell it out."""

    zeroes_variables: bool = False  # those with no initializer
    masks_shifts: bool = False  # a count is taken modulo the width
    # Integer x / 0 is x and x % 0 is 0, as for the lowest int by -1; a float saturates as it becomes an integer.
    defines_overflow: bool = False
    passes_matrices_by_row: bool = False  # between stages, each location holds a row
    infers_image_formats: bool = False  # a storage image that states none has the one of its element type
    assigns_right_first: bool = False  # an assignment evaluates its source before its target
    checks_bounds: bool = False  # no index or texel coordinate reaches outside what it is applied to
    min_skips_nan: bool = False  # `min` and `max` of a NaN and a number give the number


@dataclass(frozen=True, slots=True)
class ExternalCompiler:
    """The reference compiler that the `compiler` view runs on a language's preprocessed code."""

    programs: tuple[str, ...]  # its names; the first that is on PATH is run
    # From the options, the entry point's name and the code: argument lists, tried in turn until one is accepted.
    arguments: Callable[[Options, str | None, str], list[list[str]]]


@dataclass(slots=True)
class Module:
    """A checked unit. `items` are in an order in which each uses only what those before it declare."""

    items: list[CheckedItem]
    problems: list[Problem] = field(default_factory=list)  # of the rules across items
    entry_points: list[EntryPoint] = field(default_factory=list)
    heading: list[str] = field(default_factory=list)  # the version and the like, for the top of the tree view
    blocks: list[Block] = field(default_factory=list)  # those that no one item declares
    preamble: Span | None = None  # the start of the line where a directive for the whole file can be inserted
    pipelines: list[tuple[EntryPoint, ...]] | None = None  # if the code says which entry points run together


_STRETCHES_KEPT = 16
_CheckItem = Callable[[Item[State], Environment[Any]], CheckedItem[Summary]]


def _start_of(item: Item) -> Span:
    return Span(item.anchor, item.tokens[0].start, item.tokens[0].end)


def _has_error(checked: CheckedItem) -> bool:
    return any(problem.code.severity is Severity.ERROR for problem in checked.problems)


class CheckRun:
    """Checks items one after another, reusing each earlier result whose lookups still give the same answers."""

    def __init__(self, history: History, pause: Callable[[], None], root: SourceFile) -> None:
        self._variants_kept = variants_kept(root)
        self.environment = Environment(history)
        self.rechecked: list[CheckedItem] = []
        self.cut_short: Problem | None = None
        self.lacks_bodies = False  # if so, nobody reads the problems across items
        self.steps = 0  # the items that were checked or replayed one by one, and the stretches replayed whole
        self._history = history
        self._pause = pause

    def check_all(
        self, items: Iterable[Item[State]], check_item: _CheckItem[State, Summary]
    ) -> list[CheckedItem[Summary]]:
        pending, index, room = list(items), 0, limits.ITEMS_WITH_ERRORS
        stretches: list[ItemStretch] = []
        while index < len(pending):
            stretch = self._leap(pending, index, room) or self._step(pending, index, room, check_item)
            stretches.append(stretch)
            index, room = index + len(stretch.items), room - stretch.failures
            if room < 0:
                message = f"more than {limits.ITEMS_WITH_ERRORS:,} declarations have errors; the rest is not checked"
                self.cut_short = Problem(codes.LIMIT_EXCEEDED, message, _start_of(pending[index - 1]))
                break
        self.steps += len(stretches)
        self._history.stretches = {each.items[0]: each for each in stretches if each.leap}
        return CheckedItems(stretches)

    def _leap(self, items: list[Item], index: int, room: int) -> ItemStretch | None:
        stretch: ItemStretch | None = self._history.stretches.get(items[index])
        if stretch and stretch.leap and stretch.failures <= room:
            is_same = items[index : index + len(stretch.items)] == stretch.items
            return stretch if is_same and self.environment.leap(stretch.leap) else None
        return None

    def _step(self, items: list[Item], start: int, room: int, check_item: _CheckItem) -> ItemStretch:
        """Takes items one by one, for as long as they are all new, or all replayed. `room` is for those with errors."""
        environment, stretch, traces = self.environment, ItemStretch([]), list[Trace]()
        first, is_new = environment.stamp, self._is_new(items[start])
        # Where leaping may go on. With many stretches, they are better joined again.
        firsts = self._history.stretches if len(self._history.stretches) < _STRETCHES_KEPT else {}
        for item in map(items.__getitem__, range(start, len(items))):
            if stretch.items and (self._is_new(item) is not is_new or (item in firsts and not is_new)):
                break
            checked: Any
            for trace, checked in item.checks:  # noqa: B007 - the first that still stands is the result
                if environment.replay(trace):
                    break
            else:
                checked = self._check(item, check_item)
                trace = item.checks[0][0]
            stretch.items.append(item)
            stretch.checked.append(checked)
            traces.append(trace)
            stretch.failures += bool(checked.problems and _has_error(checked))
            if stretch.failures > room:
                break
        self.steps += len(traces) - 1
        stretch.leap = Leap(first, traces, environment.stamp)
        return stretch

    def _is_new(self, item: Item) -> bool:
        """To this unit. Another program of its document may have checked it already."""
        return not item.checks or (bool(self._last_items) and item not in self._last_items)

    @cached_property
    def _last_items(self) -> set[Item]:
        return set().union(*(each.items for each in self._history.stretches.values()))

    def _check(self, item: Item, check_item: _CheckItem) -> CheckedItem:
        self._pause()
        try:
            checked = check_item(item, self.environment)
        except Exception as error:
            checked = CheckedItem(item, problems=[internal_error(error, _start_of(item))])
        trace = self.environment.finish_step()
        checked.declared = trace.writes
        if checked.log:
            checked.log.trace = trace
        item.checks[:] = [(trace, checked), *item.checks][: self._variants_kept]
        self.rechecked.append(checked)
        return checked


class Language(ABC, Generic[State]):
    name: str
    syntax: Syntax[State]
    printer: TypePrinter
    layout_rules: tuple[Rules, ...]  # those that its blocks can have
    conventions = Conventions()
    external_compiler: ExternalCompiler | None = None
    why_not_compiled = ""  # for a language that has no IR or SPIR-V

    def predefined_macros(self, options: Options) -> Mapping[str, str]:
        return {}

    def syntax_state(self, options: Options) -> Mapping[str, object]:
        """What the hooks of its syntax need of the options, by the names of their keys."""
        return {}

    @abstractmethod
    def infer(self, unit: Unit[State], options: Options) -> Options:
        """Fills in what the options leave open, as far as the unit's hints decide it."""

    def may_need_bodies(self, given: Options, inferred: Options) -> bool:
        """Whether a function's body that `Syntax.needs_body` passed over could make `infer` decide otherwise."""
        return False

    @abstractmethod
    def check(self, unit: Unit[State], options: Options, run: CheckRun) -> Module: ...

    @abstractmethod
    def documentation(self, symbol: Symbol) -> str:
        """One line on a built-in function, variable or type; empty for anything else."""
