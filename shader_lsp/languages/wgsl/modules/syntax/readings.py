"""A chunk as one setting of the flags leaves it: parsed into items, as plain WGSL is."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property

from shader_lsp.languages.wgsl.modules.flags.conditions import Values, holds
from shader_lsp.languages.wgsl.modules.syntax.chunks import HOLE, Chunk, ModuleSyntax
from shader_lsp.languages.wgsl.modules.syntax.imports import ImportStatement
from shader_lsp.languages.wgsl.syntax.item_dependencies import IMPORT, ItemDependencies
from shader_lsp.source.environment import Environment, History
from shader_lsp.source.spans import Span
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.items import read_segment
from shader_lsp.syntax.nodes import NAME, SKIPPED, Node, Token
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.segments import FileState, Item, Segment

WgslItem = Item[ItemDependencies]

_READINGS_KEPT = 48
_COPIES_KEPT = 16
_PLACEHOLDER = re.compile(r"#\{(\w+)\}")


class Reading:
    def __init__(self, segment: Segment, statements: dict[WgslItem, ImportStatement]) -> None:
        self.segment = segment
        self.statements = statements
        self._copies: dict[WgslItem, dict[Hashable, WgslItem]] = {}

    @cached_property
    def declarers(self) -> dict[str, WgslItem]:
        return {name: item for item in reversed(self.segment.items) for name in item.state.declared}

    def linked(self, item: WgslItem, prefix: str, links: dict[str, str], *, is_main: bool) -> WgslItem:
        """The item with its names tied to these globals. Each such copy keeps checks of its own.

        Those of the main analysis are apart, so that trying other settings cannot push their checks out.
        """
        copies, key = self._copies.setdefault(item, {}), (is_main, prefix, *links.items())
        if (copy := copies.pop(key, None)) is None:
            copy = replace(item, checks=[])
            copy.state = item.state.linked(prefix, links)
            if len(copies) == _COPIES_KEPT:
                copies.pop(next(iter(copies))).checks.clear()
        copies[key] = copy
        return copy

    def __del__(self) -> None:
        for copies in self._copies.values():
            for copy in copies.values():
                copy.checks.clear()  # they refer back to the item


def hole_names(hole: Node) -> list[str]:
    return _PLACEHOLDER.findall(hole.text)


def reading_of(chunk: Chunk, syntax: ModuleSyntax, values: Values | None, constants: Values) -> Reading:
    """With None for the values, every branch is kept. `constants` fill the holes."""
    kept = tuple([values is None or holds(guard, values) for guard in chunk.guards])
    filled = tuple([constants.get(name) for hole in chunk.holes for name in hole_names(hole)])
    reading: Reading | None = chunk.readings.pop((kept, filled), None)
    if reading is None:
        reading = _read(chunk, syntax, values, constants)
        if len(chunk.readings) == _READINGS_KEPT:
            del chunk.readings[next(iter(chunk.readings))]
    chunk.readings[kept, filled] = reading
    return reading


def _read(chunk: Chunk, syntax: ModuleSyntax, values: Values | None, constants: Values) -> Reading:
    parts = [part for part in chunk.parts if values is None or holds(part.guard, values)]
    # Copies, as parsing gives keywords and the brackets of templates their kinds.
    tokens = [Token(each.kind, each.text, each.start, each.end) for part in parts for each in part.tokens]
    if chunk.gaps:
        tokens = [Token(SKIPPED, "", each.start, each.end) if each.start in chunk.gaps else each for each in tokens]
    if chunk.holes:
        tokens = [each for token in tokens for each in _filled(token, chunk, syntax, constants)]
    segment = read_segment(syntax, _Given(syntax, chunk, tokens), Lines(chunk.text, 0))
    segment.length = chunk.length
    if values is not None and chunk.guards:
        segment.inactive = [(start, end) for guard, start, end in chunk.stretches() if not holds(guard, values)]
    for item in segment.items if chunk.is_outline else ():
        item.is_broken = True  # so that no `return` is missed
    for item in segment.items if chunk.gaps else ():
        if gaps := [(each.start, each.end) for each in item.tokens if each.kind == SKIPPED]:
            item.is_broken, item.recovered_ranges = True, [*item.recovered_ranges, *gaps]
    active = (each for each in chunk.statements if values is None or holds(each.guard, values))
    statements = {_import_item(chunk, each): each for each in active}
    if statements:
        segment.items = sorted([*segment.items, *statements], key=lambda item: item.tokens[0].start)
    return Reading(segment, statements)


def _filled(token: Token, chunk: Chunk, syntax: ModuleSyntax, values: Values) -> Iterable[Token]:
    if token.kind != HOLE:
        return (token,)
    if any(values.get(name) is None for name in hole_names(token)):
        return (Token(NAME, token.text, token.start, token.end),)
    text = _PLACEHOLDER.sub(lambda match: values[match[1]] or "", token.text)
    return (
        Token(each.kind, each.text, token.start, token.end, Span(chunk.anchor, token.start, token.end))
        for each in syntax.lexer.tokens(text)
    )


def _import_item(chunk: Chunk, statement: ImportStatement) -> WgslItem:
    start, end = statement.tokens[0].start, statement.tokens[-1].end
    tree = Node("start", [Node(IMPORT, [], start, end)], start, end)
    item: WgslItem = Item(chunk.anchor, statement.tokens, tree, is_broken=statement.is_broken)
    item.state = ItemDependencies(item)
    item.state.imported = [(each.name.text, each.path[-1], each.alias) for each in statement.imports]
    return item


class _Given(Preprocessor):
    """Gives the parser tokens that are chosen already."""

    def __init__(self, syntax: ModuleSyntax, chunk: Chunk, tokens: list[Token]) -> None:
        super().__init__(syntax, Environment(History({})), lambda *_: None, SourceFile("", ""), 0, FileState())
        self.anchor = self.segment.anchor = chunk.anchor
        self._pending = iter([tokens] if tokens else [])

    def next_tokens(self, *, is_in_braces: bool = False) -> list[Token] | None:
        return next(self._pending, None)
