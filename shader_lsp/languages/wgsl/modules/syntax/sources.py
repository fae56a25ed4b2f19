"""A module's file: its chunks, and the names that it declares and imports under any setting of the flags."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Hashable
from functools import cached_property
from typing import NamedTuple

from shader_lsp.languages.wgsl.modules.syntax.chunks import Chunk, ModuleSyntax
from shader_lsp.languages.wgsl.modules.syntax.imports import Import, ImportStatement
from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Anchor, Span
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.preprocessing.macros import NOWHERE
from shader_lsp.syntax.translation_unit import SegmentCache


class Imported(NamedTuple):
    chunk: Chunk
    statement: ImportStatement
    leaf: Import

    def span(self, index: int) -> Span:
        """Of one segment of the path."""
        token = self.leaf.path[min(index, len(self.leaf.path) - 1)]
        return Span(self.chunk.anchor, token.start, token.end)

    @property
    def name_span(self) -> Span:
        return Span(self.chunk.anchor, self.leaf.name.start, self.leaf.name.end)


class ModuleSource:
    def __init__(self, file: SourceFile, chunks: list[Chunk], offsets: list[int], problems: list[Problem]) -> None:
        self.file = file
        self.chunks = chunks
        self.offsets = offsets
        self.problems = problems  # that no one chunk has

    @cached_property
    def exports(self) -> dict[str, list[Chunk]]:
        found: dict[str, list[Chunk]] = {}
        for chunk in self.chunks:
            for name in chunk.globals:
                found.setdefault(name, []).append(chunk)
        return found

    @cached_property
    def imports(self) -> dict[str, list[Imported]]:
        """By the name that they bring into scope."""
        found: dict[str, list[Imported]] = {}
        for chunk in self.chunks:
            for statement in chunk.statements:
                for leaf in statement.imports:
                    found.setdefault(leaf.name.text, []).append(Imported(chunk, statement, leaf))
        return found

    @cached_property
    def names_in_broken_imports(self) -> frozenset[str]:
        broken = (each for chunk in self.chunks for each in chunk.statements if each.is_broken)
        return frozenset(token.text for each in broken for token in each.tokens)

    @cached_property
    def has_gaps(self) -> bool:
        return any(chunk.gaps for chunk in self.chunks)

    @cached_property
    def has_global_gap(self) -> bool:
        """Whether the host writes declarations into it."""
        return any(chunk.gaps and len(chunk.tokens) == 1 for chunk in self.chunks)

    @cached_property
    def nameless(self) -> list[Chunk]:
        """Those that may hold a directive or an assertion."""
        words = ("enable", "requires", "diagnostic", "const_assert")
        chunks = (chunk for chunk in self.chunks if any(word in chunk.text for word in words))
        return [chunk for chunk in chunks if chunk.outline is chunk]

    @cached_property
    def placed(self) -> dict[Anchor, tuple[Chunk, int]]:
        return {chunk.anchor: (chunk, offset) for chunk, offset in zip(self.chunks, self.offsets, strict=True)}

    @cached_property
    def interface(self) -> list[Hashable]:
        return [chunk.interface for chunk in self.chunks]

    def chunk_at(self, offset: int) -> tuple[Chunk, int] | None:
        """With the offset within it."""
        index = bisect_right(self.offsets, offset) - 1
        return (self.chunks[index], offset - self.offsets[index]) if index >= 0 else None

    def index_of(self, chunk: Chunk) -> int:
        return bisect_right(self.offsets, self.placed[chunk.anchor][1]) - 1

    def mentioned(self, names: Collection[str]) -> set[str]:
        """Those of the names that its code may use."""
        if self.has_gaps:
            return set(names)
        return set[str]().union(*(chunk.words.intersection(names) for chunk in self.chunks if chunk.words))


def source_of(file: SourceFile, syntax: ModuleSyntax, cache: SegmentCache, pause: Callable[[], None]) -> ModuleSource:
    """Only the chunks that an edit touched are read again."""
    if len(file.text) > limits.FILE_BYTES:
        message = f"this file is larger than {limits.FILE_BYTES >> 20} MiB, and is not checked"
        return ModuleSource(file, [], [], [Problem(codes.LIMIT_EXCEEDED, message, NOWHERE)])
    known = cache.of(syntax, file)
    if isinstance(known.whole, ModuleSource) and known.whole.file is file:
        return known.whole
    chunks: list[Chunk] = []
    offsets, offset, state = [], 0, syntax.first_state
    while offset < len(file.text):
        for chunk in known.at.get(offset, ()):
            if isinstance(chunk, Chunk) and chunk.before == state:
                break
        else:
            pause()
            chunk = syntax.read_chunk(file.text, offset, state)
            known.add(offset, chunk)
        chunks.append(chunk)
        offsets.append(offset)
        offset, state = offset + chunk.length, chunk.after
    source = known.whole = ModuleSource(file, chunks, offsets, list(syntax.problems_at_end(chunks)))
    return source
