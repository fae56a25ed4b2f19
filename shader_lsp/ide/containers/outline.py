"""A container's outline and folds, with those of its programs."""

from collections.abc import Iterator, Sequence

from shader_lsp.dialects.programs import Container
from shader_lsp.ide.folding_ranges import Fold, FoldKind, comment_folds
from shader_lsp.ide.navigation.document_symbols import Entry
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import COMMENT, Token


def nested_outline(container: Container, entries: Sequence[Entry]) -> list[Entry]:
    """`entries` are the programs'. Each goes below the innermost section that holds it."""
    file = container.file
    sections = [
        Entry(each.name, each.kind, each.detail, Location(file, *each.heading), Location(file, *each.whole))
        for each in container.sections()
    ]
    top: list[Entry] = []
    holders: list[Entry] = []
    own = set(map(id, sections))
    for entry in sorted((*sections, *entries), key=lambda each: each.whole.in_document.start):
        whole = entry.whole.in_document
        while holders and holders[-1].whole.end < whole.end:
            holders.pop()
        (holders[-1].children if holders else top).append(entry)
        if id(entry) in own:
            holders.append(entry)
    return top


def outer_folds(container: Container) -> Iterator[Fold]:
    file = container.file
    comments = [Token(COMMENT, file.text[start:end], start, end) for start, end in container.comments()]
    blocks = (Fold(file.line_of(start), file.line_of(end) - 1, FoldKind.CODE) for start, end in container.foldable())
    return (each for each in (*blocks, *comment_folds(file, comments)) if each.last > each.first)
