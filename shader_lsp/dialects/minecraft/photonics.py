"""The Photonics mod fills the empty files of a pack's `photonics` folder, and includes the others in its own programs.

What it declares changes with each release of the mod, so those names count as unknown, like a missing include's.
"""

from collections.abc import Callable, Iterator
from pathlib import PurePath

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Coverage, Diagnostic
from shader_lsp.source.text import Location, SourceFile


def without_mod_names(analysis: Analysis, found: list[Diagnostic]) -> Iterator[Diagnostic]:
    if not any(each.code in codes.UNKNOWN_NAMES for each in found) or not (has_mod := _where_mod_declares(analysis)):
        yield from found
        return
    withheld: list[Diagnostic] = []
    for each in found:
        if each.code in codes.UNKNOWN_NAMES and has_mod(each.location):
            withheld.append(each)
        else:
            yield each
    if withheld:
        names = dict.fromkeys(each.location.text for each in withheld)
        message = (
            f"{counted(len(names), 'name')} not checked, such as '{next(iter(names))}': the Photonics mod adds some"
        )
        place, note = withheld[0].included_at or withheld[0].location, codes.NOT_CHECKED
        yield Diagnostic(note.name, note.severity, message, place, coverage=Coverage.PARTLY)


def _where_mod_declares(analysis: Analysis) -> Callable[[Location], bool] | None:
    unit = analysis.unit
    if _is_in_mod_folder(unit.root):
        return lambda _: True
    lexer = analysis.language.syntax.lexer
    stubs = (at for at, file in unit.includes if file and _is_in_mod_folder(file) and not any(lexer.tokens(file.text)))
    if (stub := next(stubs, None)) is None:
        return None
    read_before: dict[SourceFile, int] = {}  # where the last segment before the stub ends
    for segment, inclusion, offset in unit.placements:
        if segment.anchor is stub.span.anchor:
            break
        read_before[inclusion.file] = offset + segment.length
    return lambda place: place.start >= read_before.get(place.file, 0)


def _is_in_mod_folder(file: SourceFile) -> bool:
    return "/shaders/photonics/" in PurePath(file.path).as_posix()
