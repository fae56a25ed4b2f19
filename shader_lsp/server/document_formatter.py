"""Formats open documents, and does the work of a large one's first request ahead, when typing rests."""

from contextlib import suppress

from shader_lsp.api.container_formatting import FormattedContainer
from shader_lsp.api.formatting import LeftAloneError, format_file
from shader_lsp.formatting.errors import FormatError
from shader_lsp.formatting.formatter import Formatted, Memory
from shader_lsp.formatting.layout.indentation import DEFAULT_SIZE, written_indent
from shader_lsp.formatting.structure.parsed import parts_of
from shader_lsp.formatting.style import Style
from shader_lsp.server.documents import Document
from shader_lsp.server.session import Session
from shader_lsp.workspace.planning.language_detection import UnknownLanguageError, code_of

_WORTH_IT = 10_000  # characters; less is formatted in a few milliseconds
_LARGEST_PART = 30_000


class DocumentFormatter:
    """Runs on the analysis thread. It keeps the result for each declaration, so a request costs what has changed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._memories: dict[str, Memory] = {}  # by URI
        self._prepared: set[str] = set()
        self._last_request: tuple[Document, Style] | None = None
        session.work_ahead.append(self.prepare)

    def format(self, document: Document, style: Style) -> Formatted | FormattedContainer:
        """`style` is the editor's. Raises FormatError."""
        formatted = self._formatted(document, style)
        self._last_request = document, style
        self._prepared.add(document.uri)
        return formatted

    def prepare(self, uri: str) -> None:
        documents = self._session.documents
        self._memories = {each: memory for each, memory in self._memories.items() if each in documents}
        self._prepared.intersection_update(list(documents))
        document = documents.get(uri)
        if not document or document.is_host or uri in self._prepared or len(document.file.text) < _WORTH_IT:
            return
        with suppress(FormatError, UnknownLanguageError):  # a request will say why
            if self._has_small_parts(document):
                self._formatted(document, self._likely_style(document))
        self._prepared.add(uri)

    def _likely_style(self, document: Document) -> Style:
        """The editor's options come only with a request. Most editors find them in the file; others have one set."""
        last = self._last_request
        return last[1] if last and last[1] != _style_in(last[0]) else _style_in(document)

    def _formatted(self, document: Document, style: Style) -> Formatted | FormattedContainer:
        session, file = self._session, document.file
        if session.workspace.projects.exclude(file.path):
            raise LeftAloneError("'exclude' in shader-lsp.toml names it")
        analysis = None if session.parts.cut(document) else session.contexts.analysis(document)
        return format_file(
            session.workspace,
            file,
            document.chosen,
            style,
            assumed_language=analysis.language.name if analysis else None,
            # A header is read as the command line reads it, with no includer.
            unit=analysis.unit if analysis and not analysis.unit.includer else None,
            memory=self._memories.setdefault(document.uri, {}),
            pause=session.scheduler.pause,
        )

    def _has_small_parts(self, document: Document) -> bool:
        """A part cannot give way to typing, and an edit anywhere in it undoes the work."""
        if self._session.parts.cut(document):
            return False
        analysis = self._session.contexts.analysis(document)
        return all(len(part.text) <= _LARGEST_PART for _, part in parts_of(analysis.unit, analysis.language.syntax))


def _style_in(document: Document) -> Style:
    written = written_indent(code_of(document.file), DEFAULT_SIZE)
    size = written.size if written else DEFAULT_SIZE
    return Style(bool(written and written.uses_tabs), indent_size=size, tab_width=size)
