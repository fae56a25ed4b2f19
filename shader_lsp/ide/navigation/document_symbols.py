"""The declarations of a file: document symbols, and what a search for workspace symbols looks through."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from shader_lsp.ide.brackets import member_end, partner
from shader_lsp.ide.cursor import own_items
from shader_lsp.ide.symbol_facts import detail_of, is_in_body, kind_of, name_of, per_item
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.semantics.model.symbols import Reference, Role
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import Token

_CONTAINERS = (NameKind.STRUCT, NameKind.BLOCK, NameKind.TYPE, NameKind.NAMESPACE)


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    kind: NameKind
    detail: str
    location: Location  # of the name
    whole: Location
    children: list["Entry"] = field(default_factory=list)


def outline(analysis: Analysis) -> list[Entry]:
    top: list[Entry] = []
    holders: list[Entry] = []
    entries = (*_namespaces(analysis), *_entries(analysis))
    for entry in sorted(entries, key=lambda each: (each.location.start, each.kind not in _CONTAINERS)):
        while holders and not holders[-1].whole.start <= entry.whole.start <= entry.whole.end <= holders[-1].whole.end:
            holders.pop()
        (holders[-1].children if holders else top).append(entry)
        if entry.kind in _CONTAINERS:
            holders.append(entry)
    return top


def flattened(entries: list[Entry], holder: str = "") -> Iterator[tuple[Entry, str]]:
    """Each entry with the name of the one that holds it."""
    for entry in entries:
        yield entry, holder
        yield from flattened(entry.children, entry.name)


def query_pattern(query: str) -> re.Pattern[str]:
    """Finds a word that has the query's letters in order, in a name or in a file's whole text."""
    first, *rest = map(re.escape, "".join(query.split()) or [""])
    return re.compile(first + "".join(rf"[^\W{letter}]*+{letter}" for letter in rest), re.IGNORECASE)


def _namespaces(analysis: Analysis) -> Iterator[Entry]:
    """Each end of a namespace is an item of its own. One that is not closed reaches to the end of the file."""
    file = analysis.file
    opened: list[tuple[str, int, Location]] = []

    def entry(word: str, start: int, name: Location, end: int) -> Entry:
        label = "(anonymous namespace)" if word == "namespace" else word
        return Entry(label, NameKind.NAMESPACE, "", name, Location(file, start, max(end, name.end)))

    def place(checked: CheckedItem, token: Token) -> Location | None:
        found = analysis.unit.locate(Span(checked.item.anchor, token.start, token.end))
        return found if found and found.file.path == file.path else None

    for checked, _ in own_items(analysis):
        tokens = checked.item.tokens
        if len(tokens) == 1 and tokens[0].text == "}" and opened:
            if end := place(checked, tokens[0]):
                yield entry(*opened.pop(), end.end)
        elif len(tokens) > 1 and tokens[-1].text == "{" and any(each.text == "namespace" for each in tokens[-3:]):
            first, name = place(checked, tokens[0]), place(checked, tokens[-2])
            if first and name:
                opened.append((tokens[-2].text, min(first.start, name.start), name))
    yield from (entry(*each, len(file.text)) for each in opened)


def _entries(analysis: Analysis) -> Iterator[Entry]:
    unit, printer = analysis.unit, analysis.language.printer
    found = [each for checked, _ in own_items(analysis) for each in _declared(checked, printer)]
    for macro in (macro for segment, _ in unit.own_placements() for macro in segment.definitions):
        whole = macro.span._replace(end=macro.body[-1].end) if macro.body else macro.span
        found.append((macro.name, NameKind.MACRO, "", macro.span, whole))
    for name, kind, detail, span, whole in dict.fromkeys(found):
        location, extent = unit.locate(span), unit.locate(whole)
        if location and extent and location.file.path == analysis.file.path:
            is_around = extent.file is location.file and extent.start <= location.start and location.end <= extent.end
            yield Entry(name, kind, detail, location, extent if is_around else location)


@per_item
def _declared(checked: CheckedItem, printer: TypePrinter) -> list[tuple[str, NameKind, str, Span, Span]]:
    references = [
        each
        for each in checked.references
        if each.role is not Role.USE
        and kind_of(each.symbol) is not NameKind.PARAMETER
        and not is_in_body(checked, each)
    ]
    anchor, tokens = checked.item.anchor, checked.item.tokens
    index_at = {(token.start, token.text): index for index, token in enumerate(tokens)}
    references.sort(key=lambda each: each.start)
    result = []
    for position, reference in enumerate(references):
        symbol = reference.symbol
        index = index_at.get((reference.start, name := name_of(symbol)))
        if index is not None and not _is_template_parameter(tokens, index):
            first, last = _declaration(tokens, index, reference, references[position + 1 : position + 2])
            spans = Span(anchor, reference.start, reference.end), Span(anchor, tokens[first].start, tokens[last].end)
            result.append((name, kind_of(symbol), detail_of(symbol, printer), *spans))
    return result


def _is_template_parameter(tokens: Sequence[Token], name: int) -> bool:
    depth = 0
    for index in range(name - 1, 0, -1):
        if tokens[index].text in (";", "{", "}"):
            break
        depth += {"<": -1, ">": 1, ">>": 2}.get(tokens[index].text, 0)
        if depth < 0:
            return tokens[index - 1].text == "template"
    return False


def _declaration(
    tokens: Sequence[Token], name: int, reference: Reference, following: list[Reference]
) -> tuple[int, int]:
    """The indices of its first and last token."""
    kind = kind_of(reference.symbol)
    first = last = name
    while first > 0 and tokens[first - 1].text not in (";", "{", "}"):
        first -= 1
    is_enumerator = first > 0 and tokens[first - 1].text == "{" and tokens[name - 1].text in ("{", ",")
    if kind is NameKind.MEMBER or is_enumerator:
        return name, member_end(tokens, name, following[0].start if following else None)
    while last + 1 < len(tokens) and tokens[last].text != ";":
        last += 1
        if tokens[last].text == "<" and "=" in [each.text for each in tokens[last + 2 : last + 4]]:
            # An effect's annotations have `;`s of their own.
            ends = (at for at in range(last, len(tokens)) if (tokens[at - 1].text, tokens[at].text) == (";", ">"))
            last = next(ends, last)
        if tokens[last].text == "{":
            last = partner(tokens, last) or len(tokens) - 1
            if kind not in (NameKind.VARIABLE, NameKind.CONSTANT):
                break
    return first, last
