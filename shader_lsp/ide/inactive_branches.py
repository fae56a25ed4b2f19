"""Looks into an inactive `#if` branch, by analysing a text of the same length in which that branch is taken."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial

from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Steps, computed, where
from shader_lsp.ide.token_search import raw_lines, raw_occurrences
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.source_map import ProgramFile
from shader_lsp.source.text import Location, SourceFile, is_within
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.raw_tokens import Line, directive_of, raw_tokens
from shader_lsp.syntax.segments import INLINE_STRIDE

OPENING = ("if", "ifdef", "ifndef")
CONTINUING = ("elif", "else")
_MOST_VARIANTS = 24  # for a search, which may be incomplete
_MOST_VARIANTS_TRIED = 500  # for an edit, which may not
_IS_CPP = r"(?:defined)?\(?__cplusplus\)?"
_ONLY_IN_CPP = re.compile(rf"ifdef__cplusplus|(?:el)?if(?:[^|]*&&)?{_IS_CPP}(?:(?:&&|>)[^|]*)?")
_ALWAYS_OUTSIDE_CPP = re.compile(rf"ifndef__cplusplus|(?:el)?if(?:.*\|\|)?!{_IS_CPP}(?:\|\|.*)?")
_FILE_NAME = re.compile(r'["<](.*\.\w+)[">]')

Wanted = Callable[[Analysis], Iterable[Location]]


def inactive_ranges(analysis: Analysis, file: SourceFile) -> list[Location]:
    """Of the first reading of the file; an include guard makes all of a later one inactive."""
    if analysis.linking:
        return analysis.linking.excluded() if file.path == analysis.unit.root.path else []
    readings = [each for each in analysis.unit.placements if each[1].file.path == file.path]
    return [
        Location(file, base + start, base + end)
        for segment, inclusion, base in readings
        if segment.inactive and inclusion is readings[0][1]
        for start, end in segment.inactive
        if end < INLINE_STRIDE
    ]


def _hidden_ranges(analysis: Analysis, file: SourceFile) -> list[Location]:
    """Flags that are unknown hide code without making it inactive. An imported module is only seen in part."""
    if analysis.linking is None:
        return inactive_ranges(analysis, file)
    return analysis.linking.hidden() if file.path == analysis.unit.root.path else [Location(file, 0, len(file.text))]


def as_if_active(analysis: Analysis, offset: int, file: SourceFile | None = None) -> Analysis:
    """The analysis itself, if the offset is in active code."""
    file = file or analysis.file
    if analysis.linking:
        return (file.path == analysis.unit.root.path and analysis.linking.showing(offset)) or analysis
    ranges = inactive_ranges(analysis, file)
    region = next((each for each in ranges if each.start <= offset < each.end + (each.end == len(file.text))), None)
    if region is None:
        return analysis
    text = file.text
    for branches, following in enclosing_branches(raw_lines(analysis, file), offset):
        if following >= region.start:
            for branch in branches:
                text = _forced(text, branch, branch is branches[-1])
    return analysis.with_files({file.path: with_text(file, text)})


def with_text(file: SourceFile, text: str) -> SourceFile:
    """For a text of the same length, so that a program's map still holds."""
    return ProgramFile(file.path, text, file.map) if isinstance(file, ProgramFile) else SourceFile(file.path, text)


class HiddenPlaces:
    """For a search: the wanted places that no unit shows. It keeps only the units that it may need again."""

    def __init__(self) -> None:
        self._hidden: dict[tuple[str, int], tuple[Analysis, Location]] = {}
        self._shown: set[tuple[str, int]] = set()

    def note(self, analysis: Analysis, wanted: Iterable[Location]) -> None:
        ranges_in = cache(partial(_hidden_ranges, analysis))
        for location in wanted:
            place = location.file.path, location.start
            if not any(is_within(location, each) for each in ranges_in(location.file)):
                self._shown.add(place)
                self._hidden.pop(place, None)
            elif place not in self._shown:
                self._hidden.setdefault(place, (analysis, location))

    def show(self, take: Callable[[Analysis], None]) -> Steps[None]:
        """Hands over further analyses, in which they are active."""
        for _ in range(_MOST_VARIANTS):
            if self._hidden:
                analysis, location = self._hidden.pop(next(iter(self._hidden)))
                variant = yield from computed(partial(as_if_active, analysis, location.start, location.file))
                take(variant)
                yield None
                read = variant.files()
                self.note(variant, [each for _, each in self._hidden.values() if each.file.path in read])


def all_variants_showing(analyses: Sequence[Analysis], wanted: Wanted) -> Steps[list[Analysis]]:
    """Further analyses in which the wanted places are active, and those that these bring to light; but no C++."""
    variants: list[Analysis] = []
    done: set[tuple[str, int]] = set()
    while analyses:
        places, fresh = [], list[Analysis]()
        for analysis in analyses:
            yield None
            places.append((analysis, [*wanted(analysis)]))
        for analysis, location in _hidden(places, done):
            if is_for_host(analysis, location) or any(_shows(each, location) for each in fresh):
                continue
            if len(variants) == _MOST_VARIANTS_TRIED:
                raise RefusalError(
                    f"over {len(variants)} inactive branches would have to be tried, as {where(location)}"
                )
            fresh.append((yield from computed(partial(as_if_active, analysis, location.start, location.file))))
            variants.append(fresh[-1])
        analyses = fresh
    return variants


def _hidden(
    wanted: Iterable[tuple[Analysis, Iterable[Location]]], done: set[tuple[str, int]]
) -> list[tuple[Analysis, Location]]:
    """The wanted places that are not `done` yet, and that none of the analyses shows. All then count as done."""
    hidden: dict[tuple[str, int], tuple[Analysis, Location]] = {}
    for analysis, places in wanted:
        ranges_in = cache(partial(_hidden_ranges, analysis))
        for location in places:
            if any(is_within(location, each) for each in ranges_in(location.file)):
                hidden.setdefault((location.file.path, location.start), (analysis, location))
            else:
                done.add((location.file.path, location.start))
    found = [each for place, each in hidden.items() if place not in done]
    done.update(hidden)
    return found


def code_naming(analysis: Analysis, name: str, reach: Location | None) -> list[Location]:
    found = raw_occurrences(analysis, name)
    return [location for location, line in found if is_within(location, reach) and directive_of(line) is None]


def with_macros_naming(analysis: Analysis, names: Iterable[str]) -> list[str]:
    """The names, and the macros that can expand to one of them, however indirectly."""
    found = list(dict.fromkeys(names))
    for name in found:
        lines = (line for _, line in raw_occurrences(analysis, name) if directive_of(line) == "define")
        found += [each for each in dict.fromkeys(line[2].text for line in lines) if each not in found]
    return found


def includes_written(analysis: Analysis) -> Iterator[tuple[Location, str | None]]:
    """Each `#include`, and each macro that names a file, active or not. The name is None for `#include MACRO`."""
    for file in analysis.files().values():
        yield from _includes_in(file, analysis.language.syntax.lexer)


@lru_cache(maxsize=512)
def _includes_in(file: SourceFile, lexer: Lexer) -> list[tuple[Location, str | None]]:
    """Kept, as a rename asks for those of the same headers in unit after unit."""
    found: list[tuple[Location, str | None]] = []
    for line in raw_tokens(file, lexer).lines if "include" in file.text or '"' in file.text else ():
        if (directive := directive_of(line)) in ("include", "define") and len(line) > 2 + (directive == "define"):
            rest = file.text[line[2 + (directive == "define")].start : line[-1].end]
            if _FILE_NAME.fullmatch(rest) or directive == "include":
                found.append((Location(file, line[0].start, line[-1].end), rest[1:-1] if rest[0] in '"<' else None))
    return found


def is_for_host(analysis: Analysis, location: Location) -> bool:
    """Whether it lies in a branch of a shared header that only a C++ compiler takes."""
    if "__cplusplus" not in location.file.text or "__cplusplus" in analysis.unit.final_state:
        return False
    for branches, _ in enclosing_branches(raw_lines(analysis, location.file), location.start):
        *earlier, own = ("".join(token.text for token in line[1:]) for line in branches)
        if _ONLY_IN_CPP.fullmatch(own) or any(map(_ALWAYS_OUTSIDE_CPP.fullmatch, earlier)):
            return True
    return False


def _shows(analysis: Analysis, location: Location) -> bool:
    is_read = location.file.path in analysis.files()
    return is_read and not any(is_within(location, each) for each in _hidden_ranges(analysis, location.file))


def enclosing_branches(lines: list[Line], offset: int) -> list[tuple[list[Line], int]]:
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
