"""Finds, reads and analyses the files at given paths. A failure becomes a diagnostic, and the others go on."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from shader_lsp.api.analyzed_file import AnalyzedFile, run_plan
from shader_lsp.api.documents import document_diagnostics
from shader_lsp.ide.diagnostics.planned_diagnostics import settings_diagnostics
from shader_lsp.source import codes, limits
from shader_lsp.source.internal_errors import internal_error
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Code, Coverage, Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile, decode
from shader_lsp.syntax.preprocessing.macros import NOWHERE
from shader_lsp.workspace.embedding.hosts import host_of, is_installed, may_hold_shaders
from shader_lsp.workspace.files.indexes import repository_of
from shader_lsp.workspace.files.names import has_shared_extension, is_shader_name
from shader_lsp.workspace.files.paths import absolute_path, normal_path, path_below, spelt_like
from shader_lsp.workspace.files.programs import Cut
from shader_lsp.workspace.files.store import walk
from shader_lsp.workspace.planning.language_detection import UnknownLanguageError, choose_language, is_shader_text
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.planning.variants import variants_named
from shader_lsp.workspace.settings.model import NO_INCLUDER, Settings
from shader_lsp.workspace.settings.projects import Project
from shader_lsp.workspace.workspace import Workspace

STDIN = "-"
FINE, HAS_ERRORS, UNREADABLE = range(3)

_NOT_TEXT = "this file has NUL bytes, so it is not text; UTF-16 is read only with a byte order mark"


class UnusableInputError(Exception):
    """The message is for the user."""


@dataclass(frozen=True, slots=True)
class Outcome:
    given: str  # the path as the user wrote it
    analyzed: AnalyzedFile | None
    diagnostics: list[Diagnostic]
    is_wanted: bool = True  # False for a possible includer that turned out to read no named file
    programs: tuple[tuple[str, AnalyzedFile], ...] | None = None  # by name, for a document that holds programs

    @property
    def status(self) -> int:
        if any(each.code == codes.UNREADABLE_FILE.name for each in self.diagnostics):
            return UNREADABLE
        return HAS_ERRORS if any(each.severity is Severity.ERROR for each in self.diagnostics) else FINE

    @property
    def analyses(self) -> list[tuple[str, AnalyzedFile]]:
        """Each with its program's name, which is empty for a plain file."""
        return list(self.programs or ([("", self.analyzed)] if self.analyzed else []))

    def shown_path(self, path: str) -> str:
        """The input as it was given, and another file in the same manner: relative or absolute."""
        if path == normal_path(self.given):
            return self.given
        path = spelt_like(path, [absolute_path(self.given)])
        try:
            return path if Path(self.given).is_absolute() else Path(os.path.relpath(path)).as_posix()
        except ValueError:  # on another drive
            return path


def is_folder(given: str) -> bool:
    return given != STDIN and os.path.isdir(given)  # noqa: PTH112 - Path.is_dir raises on some bad paths


def workspace_for(paths: Iterable[str]) -> Workspace:
    """As if an editor had opened the given folders; and, if an input is in it, the working folder's repository."""
    workspace, here, paths = Workspace(), Path(normal_path("")), list(paths)
    home = str(repository_of(here) or here)
    folders = [normal_path(each) for each in paths if is_folder(each)]
    is_at_home = any(path_below(home, absolute_path(each)) for each in paths)
    workspace.indexes.folders = (home, *folders) if is_at_home else tuple(folders)
    return workspace


def shaders(workspace: Workspace, paths: Iterable[str], *, in_strings: bool = True) -> list[str]:
    """A folder with no shaders stays in the list, to be reported."""
    found = ((given, is_folder(given) and [*filter(None, shaders_in(workspace, given, in_strings))]) for given in paths)
    return [each for given, inside in found for each in inside or [given]]


def shaders_in(workspace: Workspace, folder: str, in_strings: bool = True) -> Iterator[str | None]:
    """With a None after each small step, where a caller may pause."""
    installed: str | None = None  # the folder of packages that we are in
    for parent, names in walk(folder):
        yield None
        if not (installed and parent.startswith(installed + os.sep)):
            installed = parent if parent != folder and is_installed(parent, names) else None
        for name in (each for each in names if is_shader_name(each) or (host_of(each) and not installed)):
            given = os.path.join(parent, name)  # noqa: PTH118 - keeps the folder as it was given
            if workspace.projects.exclude(path := workspace.files.reach(given)):
                continue
            if host_of(name):
                yield given if in_strings and _holds_shaders(workspace, path) else None
            elif not has_shared_extension(name) or ((file := workspace.files.get(path)) and is_shader_text(file)):
                yield given


def _holds_shaders(workspace: Workspace, path: str) -> bool:
    """Or may hold some, but is passed over. The text is not kept, as most host files are not read again."""
    try:
        file = SourceFile(path, decode(Path(path).read_bytes()))
    except (OSError, ValueError):
        return False
    if not may_hold_shaders(file.text) or workspace.settings_for(file, Settings()).embedded is False:
        return False
    if len(file.text) > limits.FILE_BYTES:
        return True
    cutter = workspace.cutter(file, Settings())
    return cutter is not None and bool((found := cutter(file)).programs or found.diagnostics)


def with_settings_problems(workspace: Workspace, found: Iterable[Outcome]) -> Iterator[Outcome]:
    """The errors of a settings file go with the first input that uses it."""
    seen: set[Project] = set()
    for outcome in found:
        new = [each for each in workspace.projects.of(workspace.files.reach(outcome.given)).all if each not in seen]
        seen.update(new)
        problems = [problem for project in new for problem in settings_diagnostics(project)]
        yield replace(outcome, diagnostics=[*problems, *outcome.diagnostics])


def outcomes(paths: Iterable[str], settings: Settings, workspace: Workspace | None = None) -> Iterator[Outcome]:
    """In the active variant. A header is put in an includer only if it has errors by itself."""
    paths = list(paths)
    workspace = workspace or workspace_for(paths)

    def analyze(given: str, file: SourceFile) -> Outcome:
        if cut := workspace.cut(file, settings):
            return _run_programs(workspace, given, cut, settings)
        if settings.includer is None:
            with suppress(UnknownLanguageError):
                if (alone := _run(workspace, given, file, replace(settings, includer=NO_INCLUDER))).status == FINE:
                    return alone
        return _run(workspace, given, file, settings)

    return with_settings_problems(workspace, (guarded(workspace, each, analyze) for each in shaders(workspace, paths)))


def plan_input(workspace: Workspace, given: str, file: SourceFile, settings: Settings) -> Plan:
    is_nameless = given == STDIN and not choose_language(file, None)
    plan = workspace.plan(file, settings, "glsl" if is_nameless else None)
    if settings.variant and plan.variants and not variants_named(plan.variants, settings.variant):
        raise UnusableInputError(f"it has no variant '{settings.variant}', only {', '.join(plan.variants)}")
    if settings.includer not in (None, NO_INCLUDER, workspace.files.programs.document_of(plan.root)):
        raise UnusableInputError(f"{settings.includer} does not include it")
    return plan


def _run(workspace: Workspace, given: str, file: SourceFile, settings: Settings) -> Outcome:
    analyzed = run_plan(workspace, plan_input(workspace, given, file, settings), file)
    results = [(analyzed, analyzed.diagnostics())] if analyzed else []
    return Outcome(given, analyzed, document_diagnostics(workspace, None, settings, results))


def chosen_programs(cut: Cut, settings: Settings) -> list[SourceFile]:
    """Those that the given name, stage and entry point select. One that states none of its own takes those."""
    parts = [
        part
        for part in cut.parts.values()
        if settings.program in (None, part.name)
        and (not settings.stage or part.program.setup.stage in (None, settings.stage))
        and (not settings.entry or part.program.setup.entry in (None, settings.entry))
    ]
    if cut.parts and not parts:
        names = listed([part.name for part in cut.parts.values()], "and")
        raise UnusableInputError(f"none of its programs is the one asked for; it has {names}")
    return [part.file for part in parts]


def _run_programs(workspace: Workspace, given: str, cut: Cut, settings: Settings) -> Outcome:
    files = chosen_programs(cut, settings)
    runs = (run_plan(workspace, plan_input(workspace, given, file, settings), file) for file in files)
    programs = tuple((cut.parts[each.plan.path].name, each) for each in runs if each)
    found = document_diagnostics(workspace, cut, settings, [(each, each.diagnostics()) for _, each in programs])
    return Outcome(given, programs[0][1] if programs else None, found, programs=programs)


def guarded(workspace: Workspace, given: str, work: Callable[[str, SourceFile], Outcome]) -> Outcome:
    """Reads the input and works on it. Whatever goes wrong becomes a diagnostic."""
    path = workspace.files.reach(given)
    if is_folder(given):
        return _failure(given, codes.UNREADABLE_FILE, "there are no shaders in this folder")
    try:
        file = SourceFile(path, decode(sys.stdin.buffer.read())) if given == STDIN else workspace.files.read(path)
        if "\0" in file.text:
            return _failure(given, codes.UNREADABLE_FILE, _NOT_TEXT)
        if given == STDIN:  # its programs are read from it again
            workspace.files.buffers[path] = file
        return work(given, file)
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        return _failure(given, codes.UNREADABLE_FILE, f"cannot read this file: {reason}")
    except UnicodeDecodeError:
        return _failure(given, codes.UNREADABLE_FILE, "cannot read this file: it starts as UTF-16, but is damaged")
    except (UnknownLanguageError, UnusableInputError) as error:
        return _failure(given, codes.UNREADABLE_FILE, f"cannot check this file: {error}")
    except Exception as failure:
        problem = internal_error(failure, NOWHERE)
        return _failure(given, problem.code, problem.message)
    finally:
        workspace.release(path)


def _failure(given: str, code: Code, message: str) -> Outcome:
    nowhere = Location(SourceFile(normal_path(given), ""), 0, 0)
    return Outcome(given, None, [Diagnostic(code.name, code.severity, message, nowhere, coverage=Coverage.NOT)])
