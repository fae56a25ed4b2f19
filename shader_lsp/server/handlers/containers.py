"""How a handler asks the text around a document's programs."""

from collections.abc import Callable
from typing import TypeVar

from shader_lsp.dialects.programs import Container
from shader_lsp.ide.containers.links import Linked, link_at, link_to, place_of_link, targets_of
from shader_lsp.ide.symbol_target import target_at
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.documents import Document
from shader_lsp.server.requests import AtPosition
from shader_lsp.server.session import Session

_T = TypeVar("_T")


async def ask_outer(session: Session, uri: str, feature: Callable[[Container], _T]) -> _T | None:
    """None for a plain file."""

    def run(document: Document) -> _T | None:
        return feature(cut.container) if (cut := session.parts.cut(document)) else None

    return await session.ask_document(uri, run, needs_includer=False)


async def ask_outer_at(session: Session, params: AtPosition, feature: Callable[[Container, int], _T]) -> _T | None:
    def at_offset(container: Container) -> _T:
        return feature(container, session.positions.offset(container.file, params.position))

    return await ask_outer(session, params.text_document.uri, at_offset)


async def linked_at(session: Session, params: AtPosition) -> Linked | None:
    """From either side: in the container, in one of its programs, or in a header that is read in one."""
    programs = session.workspace.files.programs

    def analyses_of(container: Container) -> dict[str, Analysis]:
        if document := session.document_at(container.file.path):
            found = [*map(session.contexts.analysis, session.parts.of(document))]
        else:
            paths = session.programs_in(container.file.path)
            found = [each for path in paths for each in session.ask_variants(path, path, lambda it: it, 1)]
        return {part.program.name: each for each in found if (part := programs.part(each.unit.root.path))}

    def run(document: Document) -> Linked | None:
        cut = session.parts.cut(document)
        if cut and (link := link_at(cut.container, session.positions.offset(document.file, params.position))):
            container, place = cut.container, place_of_link(cut.container, link)
        else:
            for part in session.parts.at(document, params.position, session.positions)[:1]:
                analysis = session.contexts.analysis(part)
                is_in_program = analysis.unit.root.path in programs.documents
                offset = session.positions.offset(analysis.file, params.position)
                if is_in_program and (target := target_at(analysis, offset)) and (found := link_to(target, programs)):
                    (container, link), place = found, target.location.in_document
                    break
            else:
                return None
        return Linked(container, link, place, list(targets_of(link, analyses_of(container))))

    uri = params.text_document.uri
    return None if session.is_host(uri) else await session.ask_document(uri, run, needs_includer=False)
