"""Applies the directives that turn warnings off, or into errors, from their own line on."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from shader_lsp.ide.diagnostics.collect import muted
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.problems import Diagnostic, Severity
from shader_lsp.source.text import Location
from shader_lsp.syntax.preprocessing.warning_switches import SWITCHED_CODES, Action
from shader_lsp.syntax.translation_unit import Unit

_Place = tuple[int, int]  # in the order that a compiler reads: a segment's number, and an offset in it


def with_pragmas(analysis: Analysis, found: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """An error stays one, whatever a directive says."""
    found, named = list(found), SWITCHED_CODES.read(analysis.unit.final_state) or frozenset()
    if not named or named.isdisjoint(each.code for each in found):
        yield from found
        return
    (places, states), order = _states(analysis), _ReadingOrder(analysis.unit)
    for each in found:
        action = None
        if each.code in named and each.severity is not Severity.ERROR:
            place = order.place(each.location) or (each.included_at and order.place(each.included_at))
            action = states[bisect_right(places, place)].get(each.code) if place else None
        if action is Action.IGNORE:
            yield from muted(each)
        else:
            yield replace(each, severity=Severity.ERROR) if action is Action.ERROR else each


def _states(analysis: Analysis) -> tuple[list[_Place], list[dict[str, Action]]]:
    """Where each directive stands; and what holds for each code at the start, and after each directive."""
    places: list[_Place] = []
    states: list[dict[str, Action]] = [{}]
    pushed: list[dict[str, Action]] = []
    for number, (segment, _, _) in enumerate(analysis.unit.placements):
        for directive in segment.kept_directives:
            for action, codes in analysis.language.syntax.warning_switches(directive):
                state = states[-1]
                if action is Action.PUSH:
                    pushed.append(state)
                elif action is Action.POP:
                    state = pushed.pop() if pushed else state
                else:
                    state = state | dict.fromkeys(codes, action)
                # One in a file that is included in the middle of a declaration counts from that one's end.
                places.append(max([(number, directive[0].start), *places[-1:]]))
                states.append(state)
    return places, states


class _ReadingOrder:
    """A file that is read several times counts where it is read first."""

    def __init__(self, unit: Unit) -> None:
        self._starts: dict[str, list[tuple[int, int]]] = {}  # for each file: its segments' offsets and numbers
        for number, (_, inclusion, offset) in enumerate(unit.placements):
            starts = self._starts.setdefault(inclusion.file.path, [])
            if not starts or offset > starts[-1][0]:
                starts.append((offset, number))

    def place(self, location: Location) -> _Place | None:
        if not (starts := self._starts.get(location.file.path)):
            return None
        offset, number = starts[bisect_right(starts, location.start, key=lambda each: each[0]) - 1]
        return number, location.start - offset
