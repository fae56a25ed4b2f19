"""Turns the paths on the command line into analyses. One bad input never stops the others."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from shader_lsp.features.diagnostics import diagnostics
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source import codes
from shader_lsp.source.faults import fault_problem
from shader_lsp.source.problems import Code, Diagnostic, Severity
from shader_lsp.source.text import Location, SourceFile, decode
from shader_lsp.syntax.macros import NOWHERE
from shader_lsp.workspace.file_names import has_shared_extension, has_version_line, language_from_name
from shader_lsp.workspace.files import normal_path
from shader_lsp.workspace.settings import Settings
from shader_lsp.workspace.workspace import UnknownLanguageError, Workspace

STDIN = "-"
FINE, HAS_ERRORS, UNREADABLE = range(3)


@dataclass(frozen=True, slots=True)
class Outcome:
    given: str  # the path as the user wrote it
    analysis: Analysis | None
    diagnostics: list[Diagnostic]

    @property
    def status(self) -> int:
        if any(each.code == codes.UNREADABLE_FILE.name for each in self.diagnostics):
            return UNREADABLE
        return HAS_ERRORS if any(each.severity is Severity.ERROR for each in self.diagnostics) else FINE

    def shown_path(self, file: SourceFile) -> str:
        """The input as it was given, and an include in the same manner: relative or absolute."""
        if file.path == normal_path(self.given):
            return self.given
        try:
            return file.path if Path(self.given).is_absolute() else Path(os.path.relpath(file.path)).as_posix()
        except ValueError:  # on another drive
            return file.path


def outcomes(paths: Iterable[str], settings: Settings) -> Iterator[Outcome]:
    workspace = Workspace()
    for given in paths:
        if given == STDIN or not os.path.isdir(given):  # noqa: PTH112 - Path.is_dir raises on some bad paths
            yield analyze(workspace, given, settings)
        elif found := list(shaders_in(workspace, given)):
            yield from (analyze(workspace, path, settings) for path in found)
        else:
            yield _failure(given, codes.UNREADABLE_FILE, "there are no shaders in this folder")


def shaders_in(workspace: Workspace, folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        for name in sorted(filter(language_from_name, names)):
            path = os.path.join(parent, name)  # noqa: PTH118 - keeps the folder as it was given
            file = workspace.files.find(name, [normal_path(parent)]) if has_shared_extension(name) else None
            if not has_shared_extension(name) or (file and has_version_line(file.text)):
                yield path


def analyze(workspace: Workspace, given: str, settings: Settings) -> Outcome:
    path = normal_path(given)
    try:
        file = SourceFile(path, decode(sys.stdin.buffer.read())) if given == STDIN else workspace.files.read(path)
        if "\0" in file.text:
            return _failure(given, codes.UNREADABLE_FILE, "this is not UTF-8 text; if it is UTF-16, save it as UTF-8")
        analysis = workspace.analyze(file, settings, "glsl" if given == STDIN else None)
        return Outcome(given, analysis, diagnostics(analysis))
    except OSError as error:
        return _failure(
            given, codes.UNREADABLE_FILE, f"cannot read this file: {(error.strerror or str(error)).lower()}"
        )
    except UnknownLanguageError as error:
        return _failure(given, codes.UNREADABLE_FILE, f"cannot check this file: {error}")
    except Exception as fault:
        problem = fault_problem(fault, NOWHERE)
        return _failure(given, problem.code, problem.message)
    finally:
        workspace.forget(path)


def _failure(given: str, code: Code, message: str) -> Outcome:
    nowhere = Location(SourceFile(normal_path(given), ""), 0, 0)
    return Outcome(given, None, [Diagnostic(code.name, code.severity, message, nowhere)])
