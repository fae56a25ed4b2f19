"""The code that the parser sees: includes read, macros expanded, inactive branches and comments gone."""

from itertools import groupby

from shader_lsp.ide.views.listing import Listing
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.interludes import interlude
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import Token, spell
from shader_lsp.syntax.segments import Segment


def preprocessed_view(analysis: Analysis) -> Listing:
    listing = Listing()
    if linking := analysis.compilable.linking:
        for text, source in (*((f"// {note}", None) for note in assumed(analysis.compilable)), *linking.text()):
            listing.add(text, source)
        return listing
    for segment, _, _ in analysis.unit.placements:
        for directive in segment.kept_directives:
            listing.add(spell(directive), _locate(analysis, segment, directive[0]))
        placed = [
            (token, place)
            for item in segment.items
            for token in item.tokens
            if token.text and (place := _locate(analysis, segment, token))
        ]
        for _, group in groupby(_with_lines(placed), lambda entry: entry[0]):
            _, tokens, places = zip(*group, strict=True)
            source = places[0].file.line_text(places[0].line)
            listing.add(source[: len(source) - len(source.lstrip())] + spell(tokens), places[0])
    return listing


def assumed(analysis: Analysis) -> list[str]:
    """What a view must say if the code that it shows rests on flags that the settings do not give."""
    names = analysis.linking.assumptions() if analysis.linking else []
    return [f"Assumed for the flags that the host sets, with all others off: {', '.join(names)}"] if names else []


def _locate(analysis: Analysis, segment: Segment, token: Token) -> Location | None:
    interlude()
    return analysis.unit.locate(Span(segment.anchor, token.start, token.end))


def _with_lines(placed: list[tuple[Token, Location]]) -> list[tuple[tuple[str, int], Token, Location]]:
    """All of a macro's expansion goes on the line where its use starts."""
    result = []
    line, last_line = ("", 0), 0
    for token, place in placed:
        interlude()
        if place.file.path != line[0] or place.line > last_line:
            line, last_line = (place.file.path, place.line), 0
        last_line = max(last_line, place.file.line_of(place.end))
        result.append((line, token, place))
    return result
