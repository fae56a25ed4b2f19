"""Who calls a function, and whom it calls."""

from collections.abc import Iterable
from dataclasses import dataclass

from shader_lsp.ide.navigation.references import references_to
from shader_lsp.ide.symbol_facts import definitions_in, name_of
from shader_lsp.ide.symbol_target import Place, SymbolTarget, declarations_of, place_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.symbols import Function, Role
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location


@dataclass(frozen=True, slots=True)
class CallNode:
    name: str
    signature: str
    location: Location


Calls = list[tuple[CallNode, list[Location]]]  # with the places of the calls, which lie in the caller


def call_node_of(target: SymbolTarget) -> CallNode | None:
    return _node(target.analysis, target.meaning) if isinstance(target.meaning, Function) else None


def incoming_calls(target: SymbolTarget, analysis: Analysis) -> Calls:
    """Those in one unit."""
    return _grouped(
        (analysis, caller.function, Span(checked.item.anchor, reference.start, reference.end))
        for checked, reference in references_to(target, analysis)
        for caller in definitions_in(checked)
        if reference.role is Role.USE and caller.body.start <= reference.start < caller.body.end
    )


def outgoing_calls(target: SymbolTarget) -> Calls:
    return _grouped(
        (target.analysis, reference.symbol, Span(checked.item.anchor, reference.start, reference.end))
        for checked, own in references_to(target, target.analysis)
        for caller in definitions_in(checked)
        if own.role is Role.DEFINITION and caller.start <= own.start < caller.end
        for reference in checked.references
        if isinstance(reference.symbol, Function) and reference.role is Role.USE
        if caller.body.start <= reference.start < caller.body.end
    )


def _node(analysis: Analysis, function: Function) -> CallNode | None:
    places = declarations_of(analysis, function)
    return CallNode(name_of(function), analysis.language.printer.function(function), places[0]) if places else None


def _grouped(calls: Iterable[tuple[Analysis, Function, Span]]) -> Calls:
    found = ((_node(analysis, function), analysis.unit.locate(span)) for analysis, function, span in calls)
    return joined((other, [call]) for other, call in found if other and call)


def joined(calls: Iterable[tuple[CallNode, list[Location]]]) -> Calls:
    """With each function, and each of its calls, once."""
    groups: dict[tuple[Place, str], tuple[CallNode, dict[Place, Location]]] = {}
    for other, places in calls:
        known = groups.setdefault((place_of(other.location), other.name), (other, {}))[1]
        known |= {place_of(each): each for each in places}
    return [(other, list(places.values())) for other, places in groups.values()]
