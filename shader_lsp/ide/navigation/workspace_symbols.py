"""The symbols of a closed file, with no analysis."""

import re
from functools import lru_cache

from shader_lsp import languages
from shader_lsp.ide.navigation.declared_names import Declared, declared_names
from shader_lsp.ide.navigation.document_symbols import Entry
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.raw_tokens import lines_in
from shader_lsp.workspace.files.names import language_from_name


def lexer_for(path: str) -> Lexer:
    """A header that is not named as a shader is in one of the C family, whose words are cut alike."""
    return languages.language_named(language_from_name(path) or "hlsl").syntax.lexer


@lru_cache(maxsize=4096)
def declared_in(file: SourceFile) -> list[Declared]:
    return list(declared_names(lines_in(lexer_for(file.path), file.text)))


def raw_symbols(file: SourceFile, query: re.Pattern[str]) -> list[tuple[Entry, str]] | None:
    """Those that match, each with its holder's name. None if only an analysis can tell, as a macro may declare one."""
    found = []
    for token, kind, holder, _ in declared_in(file) if query.search(file.text) else ():
        if query.search(token.text):
            if kind is None:
                return None
            place = Location(file, token.start, token.end)
            found.append((Entry(token.text, kind, "", place, place), holder))
    return found
