"""Where a symbol or macro is named: references and highlights."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from shader_lsp.ide.inactive_branches import HiddenPlaces, code_naming
from shader_lsp.ide.refactoring.speculative_edits import Steps
from shader_lsp.ide.symbol_facts import is_built_in, kind_of, name_of, per_item
from shader_lsp.ide.symbol_target import (
    Place,
    SymbolTarget,
    declarations_of,
    macro_parameters,
    place_of,
    references_named,
    spelling_locations,
)
from shader_lsp.ide.token_search import raw_occurrences
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Reference, Role, Symbol
from shader_lsp.semantics.model.types import Member
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location, is_within
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.raw_tokens import directive_of


@dataclass(frozen=True, slots=True)
class Occurrence:
    location: Location
    is_declaration: bool = False
    is_assigned: bool = False


def shared_paths(target: SymbolTarget) -> set[str]:
    """The files whose other includers can name the target too."""
    return set() if target.reach else {each.file.path for each in target.declarations}


class ReferenceSearch:
    """Takes units one at a time, so that a large workspace's need not all be in memory."""

    def __init__(self, target: SymbolTarget) -> None:
        self._target, self._hidden = target, HiddenPlaces()
        self._found: dict[Place, Occurrence] = {}

    def take(self, analysis: Analysis) -> None:
        target = self._target
        self._collect(analysis)
        if not isinstance(target.meaning, Macro | None) and target.declarations:
            self._hidden.note(analysis, code_naming(analysis, target.name, target.reach))

    def finish(self) -> Steps[list[Occurrence]]:
        """With those of the target's own unit, and of inactive branches."""
        self.take(self._target.analysis)
        yield from self._hidden.show(self._collect)
        return _in_order(self._found.values())

    def _collect(self, analysis: Analysis) -> None:
        for each in _under_other_names(self._target, analysis):
            self._found.setdefault(place_of(each.location), each)
        self._found |= {place_of(each.location): each for each in occurrences(self._target, analysis)}


def _under_other_names(target: SymbolTarget, analysis: Analysis) -> Iterator[Occurrence]:
    """An import can give a global another name."""
    if analysis.linking is None or target.reach or not target.declarations or isinstance(target.meaning, Member):
        return
    places, declared = set(map(place_of, target.declarations)), target.declarations[0].text
    for checked in analysis.module.items:
        for each in checked.references:
            if name_of(each.symbol) == declared and _is_target(target, places, analysis, each.symbol):
                location = analysis.unit.locate(Span(checked.item.anchor, each.start, each.end))
                yield from [Occurrence(location, each.role is not Role.USE)] if location else ()


def highlights(target: SymbolTarget) -> list[Occurrence]:
    path = target.location.file.path
    return _in_order(each for each in occurrences(target, target.analysis) if each.location.file.path == path)


def _in_order(found: Iterable[Occurrence]) -> list[Occurrence]:
    by_place = {place_of(each.location): each for each in found}
    return [by_place[place] for place in sorted(by_place)]


def occurrences(target: SymbolTarget, analysis: Analysis) -> Iterator[Occurrence]:
    """A name that a macro pastes together occurs where that macro is used."""
    if target.meaning is None:
        names = (
            location for location, _ in raw_occurrences(analysis, target.name) if is_within(location, target.reach)
        )
        yield from (Occurrence(each, place_of(each) == place_of(target.declarations[0])) for each in names)
    elif isinstance(target.meaning, Macro):
        yield from _macro_occurrences(analysis, target.name)
    else:
        for checked, reference in references_to(target, analysis):
            whole = analysis.unit.locate(Span(checked.item.anchor, reference.start, reference.end))
            is_assigned = reference.is_written and reference.end in _assigned_names(checked)
            for location in spelling_locations(analysis, checked, reference, target.name) or filter(None, [whole]):
                yield Occurrence(location, reference.role is not Role.USE, is_assigned)


def references_to(target: SymbolTarget, analysis: Analysis) -> Iterator[tuple[CheckedItem, Reference]]:
    places = set(map(place_of, target.declarations))
    verdicts: dict[int, bool] = {}
    for checked, reference in references_named(analysis, target.name):
        if id(reference.symbol) not in verdicts:
            verdicts[id(reference.symbol)] = _is_target(target, places, analysis, reference.symbol)
        if verdicts[id(reference.symbol)]:
            yield checked, reference


def _is_target(target: SymbolTarget, places: set[Place], analysis: Analysis, symbol: Symbol) -> bool:
    if places:
        return not places.isdisjoint(map(place_of, declarations_of(analysis, symbol)))
    own = target.meaning
    return is_built_in(symbol) and not isinstance(own, Macro | None) and kind_of(symbol) is kind_of(own)


def _macro_occurrences(analysis: Analysis, name: str) -> Iterator[Occurrence]:
    """A macro works on the text, so this is every such name that did not reach the parser as itself."""
    plain = {
        place_of(location)
        for checked, reference in references_named(analysis, name)
        for location in spelling_locations(analysis, checked, reference, name)
    }
    for location, line in raw_occurrences(analysis, name):
        if place_of(location) not in plain and all(each.text != name for each in macro_parameters(line)):
            yield Occurrence(location, directive_of(line) == "define" and line[2].start == location.start)


@per_item
def _assigned_names(checked: CheckedItem) -> set[int]:
    """Where the names end that an assignment writes through."""
    targets: list[tree.Expression] = []
    for node in (node for root in checked.nodes for node in tree.walk(root)):
        if isinstance(node, tree.Assign):
            targets.append(node.target)
        elif isinstance(node, tree.Increment):
            targets.append(node.operand)
        elif isinstance(node, tree.Call):
            pairs = zip(node.function.parameters, node.operands, strict=False)
            targets += [argument for parameter, argument in pairs if parameter.is_written]
    ends = set()
    for target in targets:
        while isinstance(target, tree.Field | tree.Swizzle | tree.Index | tree.Dereference):
            ends.add(target.end)
            target = target.operand
        ends.add(target.end)
    return ends
