"""Who calls a function, and whom it calls."""

from collections.abc import Iterable
from dataclasses import dataclass

from shader_lsp.ide.navigation.references import mentions_of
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


def call_node_of(subject: SymbolTarget) -> CallNode | None:
    return _node(subject.analysis, subject.meaning) if isinstance(subject.meaning, Function) else None


def incoming_calls(subject: SymbolTarget, units: Iterable[Analysis] = ()) -> Calls:
    return _grouped(
        (analysis, caller.function, Span(checked.item.anchor, mention.start, mention.end))
        for analysis in (subject.analysis, *units)
        for checked, mention in mentions_of(subject, analysis)
        for caller in definitions_in(checked)
        if mention.role is Role.USE and caller.body.start <= mention.start < caller.body.end
    )


def outgoing_calls(subject: SymbolTarget) -> Calls:
    return _grouped(
        (subject.analysis, mention.symbol, Span(checked.item.anchor, mention.start, mention.end))
        for checked, own in mentions_of(subject, subject.analysis)
        for caller in definitions_in(checked)
        if own.role is Role.DEFINITION and caller.start <= own.start < caller.end
        for mention in checked.references
        if isinstance(mention.symbol, Function) and mention.role is Role.USE
        if caller.body.start <= mention.start < caller.body.end
    )


def _node(analysis: Analysis, function: Function) -> CallNode | None:
    places = declarations_of(analysis, function)
    return CallNode(name_of(function), analysis.language.printer.function(function), places[0]) if places else None


def _grouped(calls: Iterable[tuple[Analysis, Function, Span]]) -> Calls:
    groups: dict[tuple[Place, str], tuple[CallNode, dict[Place, Location]]] = {}
    for analysis, function, span in calls:
        if (other := _node(analysis, function)) and (call := analysis.unit.locate(span)):
            groups.setdefault((place_of(other.location), other.name), (other, {}))[1][place_of(call)] = call
    return [(other, list(places.values())) for other, places in groups.values()]
