"""The colours, inlay hints and folds of a document's programs, at the document's own positions."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence

from shader_lsp.ide.folding_ranges import Fold, folds
from shader_lsp.ide.inlay_hints import Inlay, InlayKind, inlay_hints
from shader_lsp.ide.semantic_tokens import Coloured, semantic_tokens
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.source_map import ProgramFile


def tokens_in_document(analyses: Sequence[Analysis]) -> list[Coloured]:
    """In order, and with no overlaps. Shared code is dimmed only if it is inactive in every program."""
    files = [each.file for each in analyses if isinstance(each.file, ProgramFile)]
    if not files:
        return [token for each in analyses for token in semantic_tokens(each)]
    found = [list(_mapped(file, semantic_tokens(each))) for file, each in zip(files, analyses, strict=True)]
    dimmed = [[each.start for each in tokens if each.kind is None] for tokens in found]

    def is_inactive_in_all(token: Coloured) -> bool:
        holders = (starts for file, starts in zip(files, dimmed, strict=True) if file.map.copies_of(*token[:2]))
        return all(starts[(at := bisect_left(starts, token.start)) : at + 1] == [token.start] for starts in holders)

    result, done = list[Coloured](), 0
    for token in sorted((each for tokens in found for each in tokens), key=lambda each: each.start):
        if token.start >= done and (token.kind is not None or is_inactive_in_all(token)):
            result.append(token)
            done = token.end
    return result


def _mapped(file: ProgramFile, tokens: list[Coloured]) -> list[Coloured]:
    places = ((each, file.in_document(*each[:2])) for each in tokens if file.map.is_verbatim(*each[:2]))
    return sorted(
        (each._replace(start=place.start, end=place.end) for each, place in places), key=lambda each: each.start
    )


def inlays_in_document(analysis: Analysis, start: int, end: int, kinds: Collection[InlayKind]) -> Iterator[Inlay]:
    """Between two offsets of the document."""
    file = analysis.file
    if not isinstance(file, ProgramFile):
        yield from inlay_hints(analysis, start, end, kinds)
        return
    for each in inlay_hints(analysis, 0, len(file.text), kinds):
        offset = file.in_document(each.offset, each.offset).start
        if start <= offset <= end and file.map.is_verbatim(each.offset, each.offset):
            yield each._replace(offset=offset)


def folds_in_document(analysis: Analysis) -> list[Fold]:
    file = analysis.file
    if not isinstance(file, ProgramFile):
        return folds(analysis)

    def line(number: int) -> int:
        end = file.offset(number, len(file.text))  # a line may start in the host's text before the string
        return file.in_document(end, end).line

    found = (Fold(line(first), line(last), kind) for first, last, kind in folds(analysis))
    return [each for each in found if each.last > each.first]
