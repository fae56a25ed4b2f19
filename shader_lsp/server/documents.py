"""The documents that the editor has open. We apply edits ourselves: pygls breaks lines in places that LSP does not."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lsprotocol import types

from shader_lsp.dialects.programs import Program
from shader_lsp.server.conversions import Positions, path_of
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.names import (
    has_shared_extension,
    has_version_line,
    is_shader_name,
    language_from_name,
)
from shader_lsp.workspace.settings.model import Settings

_LANGUAGE_IDS = {"glsl": "glsl", "hlsl": "hlsl", "wgsl": "wgsl", "gdshader": "godot", "gdshaderinc": "godot"}
_HOST_IDS = ("c", "cpp", "objective-c", "objective-cpp", "objc", "objcpp", "cuda", "cuda-cpp", "csharp", "cs", "fsharp")


def _is_host(language_id: str, file: SourceFile) -> bool:
    """Editors have many ids for shaders, and take some of their extensions for other languages."""
    if not language_id or any(word in language_id for word in (*_LANGUAGE_IDS, "shader")):
        return False
    if language_id in _HOST_IDS:
        is_named = bool(language_from_name(file.path)) and not has_shared_extension(file.path)
    else:
        is_named = is_shader_name(file.path) or bool(language_from_name(f"_.{language_id}"))
    return not is_named and not has_version_line(file.text.lstrip().partition("\n")[0])


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    """One version. Each edit makes a new one, so the analysis thread never sees one change."""

    uri: str
    version: int
    file: SourceFile
    language: str | None  # as the editor says
    chosen: Settings = field(default_factory=Settings)  # by the user, for this document alone
    is_host: bool = False  # in another language, such as C++: ours only as far as a shader includes it
    program: Program | None = None  # if this stands for one of the document's programs, whose file it then has

    @property
    def key(self) -> str:
        """Tells apart the documents, and the programs of each."""
        return f"{self.uri}\n{self.file.path}" if self.program else self.uri

    @staticmethod
    def opened(item: types.TextDocumentItem) -> "Document":
        file, language_id = (
            SourceFile(path_of(item.uri), item.text),
            getattr(item.language_id, "value", item.language_id),
        )
        language = _LANGUAGE_IDS.get(language_id)
        return Document(item.uri, item.version, file, language, is_host=_is_host(str(language_id).lower(), file))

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
