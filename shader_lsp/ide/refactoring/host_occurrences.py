"""Finds a shader's name in the host's code, which we do not edit."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path, PurePath
from typing import NamedTuple

from shader_lsp.ide.inactive_branches import is_for_host
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.speculative_edits import Steps
from shader_lsp.ide.symbol_target import Place
from shader_lsp.ide.token_search import raw_occurrences
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import Location, SourceFile, decode
from shader_lsp.workspace.files.index import distance

MOST_FILE_BYTES = 2 << 20
MOST_BYTES = 128 << 20
_BYTES_PER_STEP = 1 << 20
_LEAST_COST = 4 << 10  # of opening a file, in bytes
# With the files that hold shader code among other text.
_HOST_NAME = re.compile(
    r"\.(?:[ch](?:pp|xx)?|cc|hh|inl|inc|ipp|cppm|ixx|cuh?|mm?|swift|metal|rs|zig|odin|nim|d|go|pyx?|lua|gd|[cm]?[jt]s"
    r"|[jt]sx|vue|svelte|html?|cs|java|kt|scala|dart|hx|jl|(?:gd)?shader|wesl)$"
)


class HostOccurrences(NamedTuple):
    places: list[Location]  # the first in each file, the nearest file first
    unread: int  # files that were past the limits, or unreadable


def in_host_branches(name: str, analyses: Iterable[Analysis]) -> list[Location]:
    found = {
        (place.file.path, place.start): (analysis, place)
        for analysis in analyses
        for place, _ in raw_occurrences(analysis, name, having="__cplusplus")
    }
    return [place for analysis, place in found.values() if is_for_host(analysis, place)]


def in_host_files(name: str, near: str, readers: Readers, edited: Collection[Place] = ()) -> Steps[HostOccurrences]:
    """As a whole word, also in strings and comments; but not in the shaders there that are `edited`."""
    paths, for_shaders = set[str](), set[str]()
    for index in (yield from readers.indexes(near)):
        by_name = index.listing.by_name.items()
        paths.update(path for base, own in by_name if _HOST_NAME.search(base) for path in own)
        for_shaders.update(index.included_files(), index.shaders())
    word = re.compile(rf"{re.escape(name)}\b(?<!\w{re.escape(name)})")  # the literal first, for a quick search
    places, unread, spent = [], 0, 0
    for path in sorted(paths - for_shaders, key=lambda path: (distance(near, path), PurePath(path).name)):
        file = readers.workspace.files.buffers.get(path) or (_read(path) if spent < MOST_BYTES else None)
        if file is None:
            unread += 1
            continue
        if match := next((each for each in word.finditer(file.text) if (path, each.start()) not in edited), None):
            places.append(Location(file, *match.span()))
        before, spent = spent, spent + max(len(file.text), _LEAST_COST)
        if before // _BYTES_PER_STEP < spent // _BYTES_PER_STEP:
            yield None
    return HostOccurrences(places, unread)


def _read(path: str) -> SourceFile | None:
    """Not through `Files`, whose cache these would fill."""
    try:
        place = Path(path)
        is_fit = place.is_file() and place.stat().st_size <= MOST_FILE_BYTES
        return SourceFile(path, decode(place.read_bytes())) if is_fit else None
    except (OSError, ValueError):
        return None
