"""A shader as IR and as SPIR-V. Where there can be neither, the reasons are diagnostics."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from shader_lsp.backend.ir.lower import lower, lower_varyings
from shader_lsp.backend.ir.model import UnsupportedError
from shader_lsp.backend.ir.passes.varyings import Linker, Varyings
from shader_lsp.backend.ir.text import lines_of
from shader_lsp.backend.spirv import encoding
from shader_lsp.backend.spirv.assembly import Assembly
from shader_lsp.backend.spirv.vocabulary import Version, parse_version
from shader_lsp.backend.spirv.write import DEFAULT_VERSION, write
from shader_lsp.ide.diagnostics.codes import CANNOT_LOWER
from shader_lsp.ide.diagnostics.collect import diagnostics
from shader_lsp.ide.views.listing import Listing
from shader_lsp.ide.views.preprocessed import assumed
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.codes import INCLUDE_ERROR
from shader_lsp.source.interludes import interlude
from shader_lsp.source.internal_errors import internal_error
from shader_lsp.source.problems import Coverage, Diagnostic, Severity
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location
from shader_lsp.syntax.preprocessing.macros import NOWHERE

_T = TypeVar("_T")


class NoOutputError(Exception):
    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics[0].message)
        self.diagnostics = diagnostics


class Compiled(NamedTuple):
    binary: bytes
    notes: list[str]  # what was supplied for Vulkan


def require_checked(found: Iterable[Diagnostic]) -> None:
    """The checker passes over what it does not know, so a module could lack that."""
    if refusals := [
        Diagnostic(
            CANNOT_LOWER.name,
            Severity.ERROR,
            f"cannot lower code that was not fully checked: {each.message}",
            each.location,
        )
        for each in found
        if each.coverage is not Coverage.FULLY
    ]:
        raise NoOutputError(refusals)


def require_entry_point(analysis: Analysis) -> None:
    """Only a library may be given an empty one. Code of a known stage is meant to run."""
    if (stage := analysis.options.stage) and not analysis.module.entry_points:
        message = f"cannot lower a {stage.words} shader that has no entry point; name one with --entry"
        raise NoOutputError([Diagnostic(CANNOT_LOWER.name, Severity.ERROR, message, Location(analysis.file, 0, 0))])


def require_valid(found: Sequence[Diagnostic]) -> None:
    if errors := [each for each in found if each.severity is Severity.ERROR and each.code != INCLUDE_ERROR.name]:
        raise NoOutputError(errors)
    require_checked(found)


def _guarded(analysis: Analysis, compute: Callable[[], _T]) -> _T:
    if reason := analysis.language.why_not_compiled:
        raise NoOutputError([Diagnostic(CANNOT_LOWER.name, Severity.ERROR, reason, Location(analysis.file, 0, 0))])
    interlude()
    require_valid(diagnostics(analysis))  # even if the user has turned an error off
    try:
        return compute()
    except UnsupportedError as error:
        code, message, span = CANNOT_LOWER, f"cannot lower {error.what}", error.source
    except Exception as failure:
        problem = internal_error(failure, NOWHERE)
        code, message, span = problem.code, problem.message, None
    location = (span and analysis.unit.locate(span)) or Location(analysis.file, 0, 0)
    raise NoOutputError([Diagnostic(code.name, Severity.ERROR, message, location)])


def _listing(analysis: Analysis, lines: Iterable[tuple[str, Span | None, bool]]) -> Listing:
    placed = []
    for text, span, is_step in lines:
        interlude()
        placed.append((text, span and analysis.unit.locate(span), is_step))
    return linked_by_steps(placed)


def linked_by_steps(placed: Sequence[tuple[str, Location | None, bool]]) -> Listing:
    """An editor scrolls to the first line that is linked. So code that has steps is linked to those alone."""
    with_steps = {(place.file.path, place.line) for _, place, is_step in placed if place and is_step}
    listing = Listing()
    for text, place, is_step in placed:
        is_linked = place and (is_step or (place.file.path, place.line) not in with_steps)
        for line in text.split("\n"):  # a string may hold a line break
            listing.add(line, place if is_linked else None)
    return listing


def _assembly(analysis: Analysis, linker: Linker | None, version: Version | None = None) -> Assembly:
    chosen = analysis.options.switch("spirv_version")
    return write(lower(analysis, linker), version or (parse_version(str(chosen)) if chosen else DEFAULT_VERSION))


def ir_listing(analysis: Analysis, linker: Linker | None = None) -> Listing:
    analysis = analysis.compilable
    lines: list[tuple[str, Span | None]] = [(f"// {note}", None) for note in assumed(analysis)]
    lines += _guarded(analysis, lambda: lines_of(lower(analysis, linker)))
    return _listing(analysis, ((text, span, not text.endswith(" = var")) for text, span in lines))


def spirv_listing(analysis: Analysis, linker: Linker | None = None) -> Listing:
    analysis = analysis.compilable
    notes = [(f"; {note}", None, False) for note in assumed(analysis)]
    return _guarded(analysis, lambda: _listing(analysis, chain(notes, encoding.listing(_assembly(analysis, linker)))))


def spirv_module(analysis: Analysis, linker: Linker | None = None) -> Compiled:
    analysis = analysis.compilable

    def compiled() -> Compiled:
        assembly = _assembly(analysis, linker)
        return Compiled(encoding.binary(assembly), [*assumed(analysis), *assembly.notes])

    module = _guarded(analysis, compiled)
    require_entry_point(analysis)
    return module


def stage_varyings(analysis: Analysis) -> Varyings:
    return _guarded(analysis.compilable, lambda: lower_varyings(analysis.compilable))


def spirv_with_lines(analysis: Analysis, version: Version) -> tuple[bytes, list[Location | None]]:
    """A binary, and the places that its `OpLine` numbers stand for, from 1."""
    analysis, numbers = analysis.compilable, dict[Span, int]()

    def marked() -> bytes:
        assembly = _assembly(analysis, None, version)
        assembly.mark_lines(lambda span: numbers.setdefault(span, len(numbers) + 1))
        return encoding.binary(assembly)

    return _guarded(analysis, marked), [analysis.unit.locate(span) for span in numbers]


def explanation(analysis: Analysis, error: NoOutputError, comment: str) -> Listing:
    """What a view shows in place of its code."""
    listing = Listing()
    listing.add(f"{comment} There is no code to show:")
    for diagnostic in error.diagnostics:
        place = diagnostic.location
        file = "" if place.file.path == analysis.file.path else f"{PurePath(place.file.path).name}, "
        listing.add(f"{comment} {file}line {place.line + 1}: {diagnostic.message}", place)
    return listing


def ir_view(analysis: Analysis, shown: Sequence[Diagnostic] = ()) -> Listing:
    """`shown` are the diagnostics that the user sees, which may give further reasons to refuse."""
    try:
        require_valid(shown)
        return ir_listing(analysis)
    except NoOutputError as error:
        return explanation(analysis, error, "//")


def spirv_view(analysis: Analysis, shown: Sequence[Diagnostic] = ()) -> Listing:
    try:
        require_valid(shown)
        return spirv_listing(analysis)
    except NoOutputError as error:
        return explanation(analysis, error, ";")
