"""Formats the inputs of the command line, from bytes to bytes. It writes nothing."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

import webencodings

from shader_lsp.api.formatting import LeftAloneError, format_file
from shader_lsp.api.inputs import STDIN, is_folder
from shader_lsp.formatting.edits import Edit
from shader_lsp.formatting.errors import FormatError
from shader_lsp.source.internal_errors import internal_error
from shader_lsp.source.text import SourceFile, decode
from shader_lsp.syntax.preprocessing.macros import NOWHERE
from shader_lsp.workspace.planning.language_detection import choose_language
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace


@dataclass(slots=True)
class FormattedFile:
    given: str  # the path as the user wrote it
    before: bytes = b""
    after: bytes = b""  # the same, if it was not formatted
    edits: list[Edit] = field(default_factory=list)  # if they were asked for
    notes: list[tuple[int | None, str]] = field(default_factory=list)  # each with its line
    failure: str | None = None
    is_skipped: bool = False


class FileFormatter:
    def __init__(self, settings: Settings, stdin_name: str | None, *, wants_edits: bool, heeds_exclude: bool) -> None:
        self._workspace = Workspace()
        self._settings, self._stdin_name = settings, stdin_name
        self._wants_edits, self._heeds_exclude = wants_edits, heeds_exclude

    def __call__(self, given: str) -> FormattedFile:
        result = FormattedFile(given)
        try:
            self._format(result)
        except LeftAloneError as error:
            result.notes, result.is_skipped = [(None, f"left as it is: {error}")], True
        except FormatError as error:
            result.failure = str(error)
        except OSError as error:
            result.failure = (error.strerror or str(error)).lower()
        except UnicodeError:
            result.failure = "it starts as UTF-16, but is damaged"
        except Exception as error:
            result.failure = internal_error(error, NOWHERE).message
        return result

    def _format(self, result: FormattedFile) -> None:
        given, workspace = result.given, self._workspace
        name = self._stdin_name or given if given == STDIN else given
        path = workspace.files.reach(name)
        if is_folder(given):
            raise FormatError("there are no shaders in this folder")
        if given == STDIN:
            result.before = result.after = sys.stdin.buffer.read()
        if self._heeds_exclude and workspace.projects.exclude(path):
            result.is_skipped = True
            return
        if given != STDIN:
            workspace.files.read(path)  # it refuses a pipe, and a file that is too large
            result.before = result.after = Path(path).read_bytes()
        file = SourceFile(path, decode(result.before))
        if "\0" in file.text:
            raise FormatError("it has NUL bytes, so it is not text; UTF-16 is read only with a byte order mark")
        assumed = (choose_language(file, None) or ("glsl",))[0] if name == STDIN else None
        formatted = format_file(workspace, file, self._settings, assumed_language=assumed)
        result.notes = [(file.line_of(each), "this does not parse, so it stays as it is") for each in formatted.left]
        if edits := formatted.edits():
            result.after = _encoded_like(result.before, file.text, formatted.text)
            result.edits = edits if self._wants_edits else []


def _encoded_like(data: bytes, old: str, new: str) -> bytes:
    """`data` is `old` in some encoding, between a byte order mark and NULs that both stay."""
    encoding = webencodings.decode(data, "utf-8", "surrogateescape")[1]
    mark, body, padding = data.partition(webencodings.encode(old, encoding, "surrogateescape"))
    if not body:
        raise UnicodeError
    encoded: bytes = webencodings.encode(new, encoding, "surrogateescape")
    return mark + encoded + padding
