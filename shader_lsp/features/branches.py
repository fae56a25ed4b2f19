"""Looks into an inactive `#if` branch, by analysing a text of the same length in which that branch is taken."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from shader_lsp.features.written import Line, directive_of, files_of, is_within, written_lines, written_names
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.segments import INLINE_STRIDE

OPENING = ("if", "ifdef", "ifndef")
CONTINUING = ("elif", "else")
_MOST_VARIANTS = 24


def inactive_ranges(analysis: Analysis, file: SourceFile) -> list[Location]:
    """Of the first reading of the file; an include guard makes all of a later one inactive."""
    readings = [each for each in analysis.unit.placements if each[1].file.path == file.path]
    return [
        Location(file, base + start, base + end)
        for segment, inclusion, base in readings
        if segment.inactive and inclusion is readings[0][1]
        for start, end in segment.inactive
        if end < INLINE_STRIDE
    ]


def as_if_active(analysis: Analysis, offset: int, file: SourceFile | None = None) -> Analysis:
    """The analysis itself, if the offset is in active code."""
    file = file or analysis.file
    ranges = inactive_ranges(analysis, file)
    region = next((each for each in ranges if each.start <= offset < each.end + (each.end == len(file.text))), None)
    if region is None:
        return analysis
    text = file.text
    for branches, following in _enclosing(written_lines(analysis, file), offset):
        if following >= region.start:
            for branch in branches:
                text = _forced(text, branch, branch is branches[-1])
    return analysis.with_files({file.path: SourceFile(file.path, text)})


def variants_showing(analyses: Sequence[Analysis], wanted: Callable[[Analysis], Iterable[Location]]) -> list[Analysis]:
    """Further analyses, in which the wanted places are active that are so in none of the given ones."""
    hidden: dict[tuple[str, int], tuple[Analysis, Location]] = {}
    active: set[tuple[str, int]] = set()
    for analysis in analyses:
        ranges_in = cache(partial(inactive_ranges, analysis))
        for location in wanted(analysis):
            if any(is_within(location, each) for each in ranges_in(location.file)):
                hidden.setdefault((location.file.path, location.start), (analysis, location))
            else:
                active.add((location.file.path, location.start))
    variants: list[Analysis] = []
    for place, (analysis, location) in hidden.items():
        if place not in active and len(variants) < _MOST_VARIANTS and not any(_shows(v, location) for v in variants):
            variants.append(as_if_active(analysis, location.start, location.file))
    return variants


def code_naming(analysis: Analysis, name: str, reach: Location | None) -> list[Location]:
    found = written_names(analysis, name)
    return [location for location, line in found if is_within(location, reach) and directive_of(line) is None]


def _shows(analysis: Analysis, location: Location) -> bool:
    is_read = location.file.path in files_of(analysis)
    return is_read and not any(is_within(location, each) for each in inactive_ranges(analysis, location.file))


def _enclosing(lines: list[Line], offset: int) -> list[tuple[list[Line], int]]:
    """For each conditional around the offset: its directives so far, and where the line after the last one starts."""
    stack: list[tuple[list[Line], int]] = []
    for index, line in enumerate(lines):
        if line[-1].end >= offset:
            break
        name = directive_of(line)
        following = lines[index + 1][0].start if index + 1 < len(lines) else offset
        if name in OPENING:
            stack.append(([line], following))
        elif name in CONTINUING and stack:
            stack[-1] = [*stack[-1][0], line], following
        elif name == "endif" and stack:
            stack.pop()
    return stack


def _forced(text: str, line: Line, holds: bool) -> str:
    keyword = line[1]
    new = f"{'elif' if keyword.text == 'elif' else 'if'} {int(holds)}"
    start, end = keyword.start, line[-1].end
    if keyword.text == "else" or end - start < len(new):
        return text
    return text[:start] + new + _blanked(text[start + len(new) : end]) + text[end:]


def _blanked(text: str) -> str:
    """Line breaks stay where they are, continued."""
    return "".join(character if character in "\\\r\n" else " " for character in text)
