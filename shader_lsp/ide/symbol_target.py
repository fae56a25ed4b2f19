"""What the name at the cursor stands for, in a form that other analyses can recognise."""

from collections.abc import Iterator
from dataclasses import dataclass

from shader_lsp.ide.brackets import partner
from shader_lsp.ide.completion.approximate_types import symbols_named
from shader_lsp.ide.completion.context import typing_place
from shader_lsp.ide.cursor import Cursor
from shader_lsp.ide.inactive_branches import as_if_active
from shader_lsp.ide.scope import Scope
from shader_lsp.ide.symbol_facts import definitions_in, is_built_in, name_of, per_item
from shader_lsp.ide.token_search import raw_lines
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model.symbols import Function, Reference, Symbol, Variable
from shader_lsp.semantics.model.types import Member
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.raw_tokens import Line, directive_of

Place = tuple[str, int]  # a path and an offset: the same in every analysis of one text


@dataclass(frozen=True, slots=True)
class SymbolTarget:
    analysis: Analysis  # one in which the cursor's code is active
    location: Location
    meaning: Symbol | Macro | None  # None for a macro's parameter
    declarations: list[Location]  # a definition before prototypes; none for a built-in
    reach: Location | None = None  # the function or `#define` outside which it cannot be named

    @property
    def name(self) -> str:
        return self.location.text


def place_of(location: Location) -> Place:
    return location.file.path, location.start


def target_at(analysis: Analysis, offset: int) -> SymbolTarget | None:
    """A cursor just after a name counts as on it."""
    text = analysis.file.text
    if not f"_{text[offset : offset + 1] or ' '}".isidentifier():
        offset -= 1
    if offset < 0 or not f"_{text[offset]}".isidentifier():
        return None
    analysis = as_if_active(analysis, offset)
    cursor = Cursor.at(analysis, offset)
    if cursor is None:
        return None
    if use := cursor.macro():
        return _macro_target(analysis, cursor.locate(use.name), use.macro)
    if reference := cursor.reference():
        return _symbol_target(analysis, cursor.locate(reference), reference.symbol)
    return _unchecked_target(analysis, offset)


def declarations_of(analysis: Analysis, symbol: Symbol) -> list[Location]:
    if is_built_in(symbol):
        return []
    if isinstance(symbol, Function):
        places = [analysis.unit.locate(span) for _, span in analysis.declarations_of(symbol)]
    else:
        places = [analysis.declaration_of(symbol)]
    return [place for place in places if place]


def macros_named(analysis: Analysis, name: str) -> list[Macro]:
    return [macro for segment, _, _ in analysis.unit.placements for macro in segment.definitions if macro.name == name]


def macro_parameters(line: Line) -> list[Token]:
    if directive_of(line) != "define" or len(line) < 4 or line[3].text != "(" or line[3].start != line[2].end:
        return []
    return [token for token in line[4 : partner(line, 3)] if token.kind == NAME]


def references_named(analysis: Analysis, name: str) -> Iterator[tuple[CheckedItem, Reference]]:
    return ((checked, each) for checked in analysis.module.items for each in _by_name(checked).get(name, ()))


@per_item
def _by_name(checked: CheckedItem) -> dict[str, list[Reference]]:
    texts = {token.start: token.text for token in checked.item.tokens if token.spelled is None}
    result: dict[str, list[Reference]] = {}
    for reference in checked.references:
        # The last segment of a path starts no token.
        name = (reference.is_written and texts.get(reference.start)) or name_of(reference.symbol)
        result.setdefault(name, []).append(reference)
    return result


def spelling_locations(analysis: Analysis, checked: CheckedItem, reference: Reference, name: str) -> list[Location]:
    """Where a reference is written: for one that a macro made, in that macro's body. None for a pasted name."""
    if reference.is_written:
        spans = [Span(checked.item.anchor, reference.start, reference.end)]
    else:
        made = _made_by_macros(checked).get((reference.start, name), [])
        is_member = isinstance(reference.symbol, Member)
        fitting = [span for span, follows_dot in made if follows_dot == is_member]
        spans = fitting or [span for span, _ in made]
    return [place for span in spans if (place := analysis.unit.locate(span)) and place.text == name]


@per_item
def _made_by_macros(checked: CheckedItem) -> dict[tuple[int, str], list[tuple[Span, bool]]]:
    result: dict[tuple[int, str], list[tuple[Span, bool]]] = {}
    previous = ""
    for token in checked.item.tokens:
        if token.spelled:
            result.setdefault((token.start, token.text), []).append((token.spelled, previous == "."))
        previous = token.text
    return result


def _macro_target(analysis: Analysis, location: Location, macro: Macro) -> SymbolTarget:
    macros = dict.fromkeys([macro, *macros_named(analysis, macro.name)])
    return SymbolTarget(
        analysis, location, macro, [place for each in macros if (place := analysis.unit.locate(each.span))]
    )


def _symbol_target(analysis: Analysis, location: Location, symbol: Symbol) -> SymbolTarget:
    reach = None
    if isinstance(symbol, Variable) and (span := symbol.span):
        items = (checked for checked in analysis.module.items if checked.item.anchor is span.anchor)
        for definition in (each for checked in items for each in definitions_in(checked)):
            if definition.start < span.start < definition.end:
                reach = analysis.unit.locate(Span(span.anchor, definition.start, definition.end))
    return SymbolTarget(analysis, location, symbol, declarations_of(analysis, symbol), reach)


def _unchecked_target(analysis: Analysis, offset: int) -> SymbolTarget | None:
    """A name in a directive, or in code that a syntax error hid from the checker."""
    file = analysis.file
    line = next((each for each in raw_lines(analysis, file) if each[-1].end > offset), [])
    token = next((each for each in line if each.start <= offset < each.end and each.kind == NAME), None)
    place = typing_place(analysis, token.start) if token else None
    if token is None or place is None or place.directive in ("", "include"):
        return None
    location = Location(file, token.start, token.end)
    if parameter := next((each for each in macro_parameters(line) if each.text == token.text), None):
        declaration = Location(file, parameter.start, parameter.end)
        return SymbolTarget(analysis, location, None, [declaration], Location(file, line[3].start, line[-1].end))
    if macros := macros_named(analysis, token.text):
        return _macro_target(analysis, location, macros[-1])
    for checked, reference in references_named(analysis, token.text):
        if place_of(location) in map(place_of, spelling_locations(analysis, checked, reference, token.text)):
            return _symbol_target(analysis, location, reference.symbol)
    cursor = Cursor.at(analysis, offset)
    is_skipped = cursor is not None and any(token.text in item.skipped_names for item in cursor.segment.items)
    if not is_skipped and place.directive != "define":
        return None
    # A macro's body can name what is declared after it.
    scope = Scope(analysis, token.start if is_skipped else len(file.text))
    symbols = symbols_named(scope, [*place.before, token], len(place.before))
    return _symbol_target(analysis, location, symbols[0]) if symbols else None
