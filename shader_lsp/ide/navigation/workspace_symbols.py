"""The symbols of a closed file, with no analysis."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from shader_lsp import languages
from shader_lsp.ide.navigation.declared_names import Declared, declared_names
from shader_lsp.ide.navigation.document_symbols import Entry
from shader_lsp.ide.refactoring.macro_graph import DEFINE
from shader_lsp.ide.refactoring.speculative_edits import Steps
from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.raw_tokens import Line, lines_in
from shader_lsp.workspace.files.names import language_from_name

_LINES_PER_STEP = 200


def lexer_for(path: str) -> Lexer:
    """A header that is not named as a shader is in one of the C family, whose words are cut alike."""
    return languages.language_named(language_from_name(path) or "hlsl").syntax.lexer


def lexed(file: SourceFile) -> Steps[list[Line]]:
    """In steps, as a large file takes longer than a hover may wait."""
    lexer, lines, position = lexer_for(file.path), [], 0
    while position < len(file.text):
        line, position = lexer.line(file.text, position, 0)
        if line:
            lines.append(line)
            if len(lines) % _LINES_PER_STEP == 0:
                yield None
    return lines


@lru_cache(maxsize=4096)
def _known(file: SourceFile) -> list[list[Declared]]:
    """Empty until the file has been read."""
    return []


def _declared_in(file: SourceFile) -> Steps[list[Declared]]:
    if not (known := _known(file)):
        known.append([*declared_names((yield from lexed(file)))])
    return known[0]


class RawSymbols:
    """For one search in some files, whose macros may declare names."""

    def __init__(self, files: Sequence[SourceFile], query: re.Pattern[str]) -> None:
        self._files, self._query = files, query
        self._kinds: dict[tuple[str, int], list[NameKind | None]] = {}

    def of(self, file: SourceFile) -> Steps[list[tuple[Entry, str]] | None]:
        """Those that match, each with its holder's name. None if only an analysis can tell."""
        found = []
        for token, kind, holder, _, argument in (yield from _declared_in(file)):
            if self._query.search(token.text):
                kinds = self._declared_as(argument) if argument else [kind]
                if None in kinds:
                    return None
                place = Location(file, token.start, token.end)
                found += [(Entry(token.text, each, "", place, place), holder) for each in kinds[:1] if each]
        return found

    def _declared_as(self, argument: tuple[str, int]) -> list[NameKind | None]:
        if argument not in self._kinds:
            self._kinds[argument] = [*self._read_definitions(*argument)]
        return self._kinds[argument]

    def _read_definitions(self, macro: str, number: int) -> Iterator[NameKind | None]:
        """What each makes of the argument. None if it hands it on or pastes it, or if there is none."""
        defining = (each for each in self._files if macro in each.text)
        found = [(file, each) for file in defining for each in DEFINE.findall(file.text) if each[0] == macro]
        if not found:
            yield None
        for file, (_, parameters, body) in found:
            names = re.findall(r"\w+", parameters)[number : number + 1]
            if not names or re.search(rf"#\s*{names[0]}\b|\b{names[0]}\s*#", body):
                yield None
            declared = declared_names(lines_in(lexer_for(file.path), f"{body}\n;"))
            yield from (each.kind for each in declared if each.token.text in names)
