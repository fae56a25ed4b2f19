"""`textDocument/documentSymbol` and `workspace/symbol`."""

from collections.abc import Iterable
from functools import partial

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from shader_lsp.ide.containers.outline import nested_outline
from shader_lsp.ide.navigation.document_symbols import Entry, flattened, outline, query_pattern
from shader_lsp.ide.navigation.workspace_symbols import RawSymbols
from shader_lsp.ide.refactoring.speculative_edits import Steps
from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.server.edits import finished
from shader_lsp.server.handlers.containers import ask_outer
from shader_lsp.server.requests import capability, compute
from shader_lsp.server.session import Session
from shader_lsp.source.text import SourceFile

_Kind = types.SymbolKind
_KINDS = {
    NameKind.STRUCT: _Kind.Struct,
    NameKind.BLOCK: _Kind.Interface,
    NameKind.TYPE: _Kind.Class,
    NameKind.FUNCTION: _Kind.Function,
    NameKind.CONSTANT: _Kind.Constant,
    NameKind.MEMBER: _Kind.Field,
    NameKind.MACRO: _Kind.Constant,
    NameKind.NAMESPACE: _Kind.Namespace,
}
_ENOUGH = 200  # an editor asks again as the query grows


def _once(by_program: list[list[Entry]]) -> list[Entry]:
    """Programs may share declarations."""
    if len(by_program) == 1:
        return by_program[0]
    found = {(each.location.in_document.start, each.name): each for entries in by_program for each in entries}
    return [found[key] for key in sorted(found)]


def register(server: LanguageServer, session: Session) -> None:
    outlines: dict[str, tuple[SourceFile, list[Entry]]] = {}

    def kind_of(entry: Entry, support: str) -> types.SymbolKind:
        kind = _KINDS.get(entry.kind, _Kind.Variable)
        is_known = kind is not _Kind.Struct or kind in (capability(session, f"{support}.symbol_kind.value_set") or ())
        return kind if is_known else _Kind.Class

    def flat(entries: Iterable[tuple[Entry, str]], support: str) -> list[types.SymbolInformation]:
        return [
            types.SymbolInformation(
                session.location(each.location), each.name, kind_of(each, support), container_name=holder or None
            )
            for each, holder in entries
        ]

    def nested(entry: Entry) -> types.DocumentSymbol:
        kind, extents = kind_of(entry, "text_document.document_symbol"), (entry.whole, entry.location)
        whole, name = map(session.positions.range, extents)
        children = [*map(nested, entry.children)] or None
        return types.DocumentSymbol(entry.name, kind, whole, name, detail=entry.detail or None, children=children)

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    async def on_document(
        params: types.DocumentSymbolParams,
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
        uri = params.text_document.uri
        entries = _once([] if session.is_host(uri) else await session.ask_each(uri, outline) or [])
        entries = await ask_outer(session, uri, partial(nested_outline, entries=entries)) or entries
        if capability(session, "text_document.document_symbol.hierarchical_document_symbol_support"):
            return [*map(nested, entries)]
        return flat(flattened(entries), "text_document.document_symbol")

    @server.feature(types.WORKSPACE_SYMBOL)
    async def on_workspace(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        pattern, found = query_pattern(params.query), list[tuple[Entry, str]]()

        def search(paths: list[str]) -> Steps[list[SourceFile]]:
            """Gives the files that must be analysed: those that are open or hold programs, and where macros declare."""
            left, files = [], list[SourceFile]()
            for path in paths:
                yield None
                files += filter(None, [session.workspace.files.get(path)])
            symbols = RawSymbols(files, pattern)
            for file in files:
                yield None
                if len(found) < _ENOUGH and pattern.search(file.text):
                    is_plain = not session.document_at(file.path) and session.programs_in(file.path) == [file.path]
                    entries = (yield from symbols.of(file)) if is_plain else None
                    found.extend(entries or ())
                    left += [file] * (entries is None)
            return left

        for file in await finished(session, search(await session.shader_paths())):
            if not session.document_at(path := file.path) and len(found) >= _ENOUGH:
                break
            if path not in outlines or outlines[path][0] is not file:
                programs = await compute(session, partial(session.programs_in, path))
                outlines[path] = file, _once([await session.ask_file(each, outline) or [] for each in programs])
            found += [each for each in flattened(outlines[path][1]) if pattern.search(each[0].name)]
        return flat(found, "workspace.symbol")
