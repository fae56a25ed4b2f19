"""Definitions, references, highlights, include links and the call hierarchy."""

from collections.abc import Callable
from functools import partial
from itertools import chain

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.containers.links import linked_definition, place_of_link, same_links
from shader_lsp.ide.navigation import goto
from shader_lsp.ide.navigation.call_hierarchy import (
    CallNode,
    Calls,
    call_node_of,
    incoming_calls,
    joined,
    outgoing_calls,
)
from shader_lsp.ide.navigation.references import ReferenceSearch, highlights, shared_paths
from shader_lsp.ide.refactoring.candidates import macro_references
from shader_lsp.ide.symbol_target import SymbolTarget, target_at
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.conversions import path_of
from shader_lsp.server.edits import finished, readers_for
from shader_lsp.server.handlers.containers import linked_at
from shader_lsp.server.requests import AtPosition, ask_at, ask_shader_at, compute
from shader_lsp.server.session import Session
from shader_lsp.source.text import Location

_JUMPS: dict[str, Callable[[Analysis, int], list[Location]]] = {
    types.TEXT_DOCUMENT_DEFINITION: goto.definition,
    types.TEXT_DOCUMENT_DECLARATION: goto.declaration,
    types.TEXT_DOCUMENT_TYPE_DEFINITION: goto.type_definition,
}


def register(server: LanguageServer, session: Session) -> None:
    for method, find in _JUMPS.items():
        _register_jump(server, session, method, find)
    _register_calls(server, session)

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def on_references(params: types.ReferenceParams) -> list[types.Location] | None:
        places: dict[tuple[str, int], Location] = {}
        if linked := await linked_at(session, params):
            targets = linked.targets
            for link in same_links(linked.container, linked.link):
                if params.context.include_declaration or not link.is_declaration:
                    places[linked.container.file.path, link.start] = place_of_link(linked.container, link)
        elif subject := await ask_at(session, params, target_at):
            targets = await compute(session, lambda: _in_all_programs(session, subject), is_repeatable=True)
        else:
            return None
        for target in targets:
            if (found := await finished(session, macro_references(target, readers_for(session)))) is None:
                search = ReferenceSearch(target)
                for path in sorted(shared_paths(target)):
                    await session.ask_units_with(path, search.take, target.name)
                found = await finished(session, search.finish())
            for each in found:
                if params.context.include_declaration or not each.is_declaration:
                    place = each.location.in_document
                    places[place.file.path, place.start] = place
        return [*map(session.location, places.values())]

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    async def on_highlight(params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
        def answer(analysis: Analysis, offset: int) -> list[types.DocumentHighlight]:
            subject, kinds = target_at(analysis, offset), types.DocumentHighlightKind
            return [
                types.DocumentHighlight(
                    session.positions.range(each.location),
                    kinds.Text if each.is_declaration else kinds.Write if each.is_assigned else kinds.Read,
                )
                for each in (highlights(subject) if subject else ())
            ]

        return await ask_shader_at(session, params, answer)

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def on_links(params: types.DocumentLinkParams) -> list[types.DocumentLink]:
        by_program = await session.ask_each(params.text_document.uri, goto.include_links) or ()
        links = {place.in_document: file for found in by_program for place, file in found}
        return [
            types.DocumentLink(session.positions.range(at), session.uri_of(file.path)) for at, file in links.items()
        ]


def _in_all_programs(session: Session, subject: SymbolTarget) -> list[SymbolTarget]:
    """The symbol, and what each other program of the document makes of the text that declares it."""
    twins = [twin for place in subject.declarations[:1] for twin in session.workspace.files.programs.twins(place)]
    found = (session.ask_variants(twin.file.path, twin.file.path, partial(_target_in, twin.start), 1) for twin in twins)
    return [subject, *(target for targets in found for target in targets if target)]


def _target_in(offset: int, analysis: Analysis) -> SymbolTarget | None:
    return target_at(analysis, offset)


def _register_jump(
    server: LanguageServer, session: Session, method: str, find: Callable[[Analysis, int], list[Location]]
) -> None:
    @server.feature(method)
    async def on_jump(params: AtPosition) -> list[types.Location] | None:
        linked = None if method == types.TEXT_DOCUMENT_TYPE_DEFINITION else await linked_at(session, params)
        found = (linked and linked_definition(linked)) or await ask_at(session, params, find)
        return [session.location(each) for each in found or ()] or None


def _register_calls(server: LanguageServer, session: Session) -> None:
    def item(node: CallNode) -> types.CallHierarchyItem:
        place = session.location(node.location)
        kind = types.SymbolKind.Function
        return types.CallHierarchyItem(node.name, kind, place.uri, place.range, place.range, detail=node.signature)

    async def subject_of(given: types.CallHierarchyItem) -> SymbolTarget | None:
        def find(analysis: Analysis) -> SymbolTarget | None:
            offset = session.positions.offset_within(analysis.file, given.selection_range.start)
            return None if offset is None else target_at(analysis, offset)

        for path in await compute(session, partial(session.programs_in, path_of(given.uri))):
            if subject := await session.ask_file(path, find):
                return subject
        return None

    def converted(calls: Calls) -> list[tuple[types.CallHierarchyItem, list[types.Range]]]:
        return [(item(node), [*map(session.positions.range, places)]) for node, places in calls]

    @server.feature(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
    async def on_prepare(params: types.CallHierarchyPrepareParams) -> list[types.CallHierarchyItem] | None:
        subject = await ask_shader_at(session, params, target_at)
        node = call_node_of(subject) if subject else None
        return [item(node)] if node else None

    @server.feature(types.CALL_HIERARCHY_INCOMING_CALLS)
    async def on_incoming(params: types.CallHierarchyIncomingCallsParams) -> list[types.CallHierarchyIncomingCall]:
        if (subject := await subject_of(params.item)) is None:
            return []
        in_unit = partial(incoming_calls, subject)
        found = [await compute(session, lambda: in_unit(subject.analysis))]
        for path in sorted(shared_paths(subject)):
            found += await session.ask_units_with(path, in_unit, subject.name)
        calls = joined(chain.from_iterable(found))
        return [types.CallHierarchyIncomingCall(*each) for each in converted(calls)]

    @server.feature(types.CALL_HIERARCHY_OUTGOING_CALLS)
    async def on_outgoing(params: types.CallHierarchyOutgoingCallsParams) -> list[types.CallHierarchyOutgoingCall]:
        subject = await subject_of(params.item)
        calls = await compute(session, lambda: outgoing_calls(subject) if subject else [])
        return [types.CallHierarchyOutgoingCall(*each) for each in converted(calls)]
