"""Puts the diagnostics of a document's programs at the document's own positions, each once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from shader_lsp.ide.diagnostics.codes import UNNECESSARY
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.source_map import ProgramFile
from shader_lsp.source.text import Location, SourceFile


def in_document(diagnostic: Diagnostic) -> Diagnostic:
    """A fix stays as it is: it is converted when it is offered."""
    related = tuple(replace(each, location=each.location and each.location.in_document) for each in diagnostic.related)
    included_at = diagnostic.included_at and diagnostic.included_at.in_document
    return replace(diagnostic, location=diagnostic.location.in_document, related=related, included_at=included_at)


def merged(
    by_program: Sequence[tuple[SourceFile, Iterable[Diagnostic]]], own: Iterable[Diagnostic]
) -> list[Diagnostic]:
    """`own` are the container's. Shared code is unused only if no program that has it uses it."""
    found: dict[object, Diagnostic] = {}
    votes: Counter[object] = Counter()
    for diagnostics in (own, *(each for _, each in by_program)):
        keyed = {_key(each): each for each in map(in_document, diagnostics)}
        votes.update(keyed.keys())
        found |= {key: each for key, each in keyed.items() if key not in found}
    files = [file for file, _ in by_program]
    kept = (
        each
        for key, each in found.items()
        if each.code not in UNNECESSARY or votes[key] >= _holders(each.location, files)
    )
    return sorted(kept, key=lambda each: (each.included_at or each.location).start)


def _key(diagnostic: Diagnostic) -> object:
    place = diagnostic.location
    return place.file.path, place.start, diagnostic.code, diagnostic.message


def _holders(place: Location, files: Sequence[SourceFile]) -> int:
    maps = (each.map for each in files if isinstance(each, ProgramFile) and each.map.document.path == place.file.path)
    return sum(bool(each.copies_of(place.start, place.start + 1)) for each in maps)
