"""The documents that the editor has open. We apply edits ourselves: pygls breaks lines in places that LSP does not."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lsprotocol import types
from pygls import uris

from shader_lsp.server.positions import Positions
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files import normal_path
from shader_lsp.workspace.settings import Settings

_LANGUAGE_IDS = ("glsl", "hlsl", "wgsl")


def path_of(uri: str) -> str:
    """A document that is not a file, such as `untitled:1`, goes by its URI."""
    path = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return normal_path(path) if path else uri


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    """One version. Each edit makes a new one, so the analysis thread never sees one change."""

    uri: str
    version: int
    file: SourceFile
    language: str | None  # as the editor says
    chosen: Settings = field(default_factory=Settings)  # by the user, for this document alone

    @staticmethod
    def opened(item: types.TextDocumentItem) -> "Document":
        language = next((name for name in _LANGUAGE_IDS if name == item.language_id), None)
        return Document(item.uri, item.version, SourceFile(path_of(item.uri), item.text), language)

    def changed(
        self, version: int, changes: Sequence[types.TextDocumentContentChangeEvent], positions: Positions
    ) -> "Document":
        file = self.file
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = sorted(positions.offset(file, each) for each in (change.range.start, change.range.end))
                file = file.edited(start, end, change.text)
            else:
                file = SourceFile(file.path, change.text)
        return replace(self, version=version, file=file)
