"""Writes output files atomically, and never over a user's source."""

import codecs
import errno
import os
import shutil
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from shader_lsp.source.text import decode
from shader_lsp.workspace.files.names import dialect_from_name, has_shared_extension, language_from_name
from shader_lsp.workspace.files.paths import normal_path

STDOUT = "-"
WRITING = threading.Lock()  # held while a draft exists, so that Ctrl-C leaves none behind
_SAMPLE_BYTES = 4096


class OutputError(Exception):
    """The message is for the user."""


def write_output(target: str, data: bytes, *, magic: bytes, sources: Iterable[str] = ()) -> None:
    """`magic` starts every output of this kind. `sources` are the files that it was made from."""
    if target in (STDOUT, "/dev/stdout", "/dev/fd/1"):
        _print(data)
        return
    try:
        if Path(target).exists() and not Path(target).is_file():  # a device or a pipe
            Path(target).write_bytes(data)
            return
        path = Path(normal_path(target))  # a link stays a link
        if path.exists() and (reason := _why_to_keep(path, target, magic, sources)):
            raise OutputError(f"will not overwrite {target}: {reason}")
        replace_file(target, data)
    except OSError as error:
        raise OutputError(f"cannot write {target}: {(error.strerror or str(error)).lower()}") from None


def replace_file(target: str, data: bytes) -> None:
    """Atomically. A link stays a link, and the permissions stay. Raises OSError."""
    with WRITING:
        _replace(Path(normal_path(target)), data)


def _print(data: bytes) -> None:
    if sys.stdout.isatty():
        raise OutputError("will not write a binary to the terminal; redirect it, or give -o a file")
    sys.stdout.flush()
    sys.stdout.buffer.write(data)


def _why_to_keep(path: Path, target: str, magic: bytes, sources: Iterable[str]) -> str | None:
    for source in sources:
        with suppress(OSError, ValueError):
            if path.samefile(source):
                return "the output is made from it"
    with path.open("rb") as file:
        start = file.read(_SAMPLE_BYTES)
    if start.removeprefix(codecs.BOM_UTF8).startswith(magic):
        return None
    names = [each for each in (target, path.name) if not has_shared_extension(each)]
    if any(language_from_name(name) or dialect_from_name(name) for name in names):
        return "it is a shader"
    return "it holds text, and not an earlier output" if start and _is_text(start) else None


def _is_text(start: bytes) -> bool:
    try:
        return "\0" not in decode(start)
    except UnicodeDecodeError:  # UTF-16, cut short
        return True


def _replace(path: Path, data: bytes) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not tempfile, whose files only their owner can read.
    draft = path.with_name(f".shader-lsp-{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
        if sys.platform != "win32":
            with suppress(OSError):  # a run as root must not take the user's file
                os.chown(draft, (old := path.stat()).st_uid, old.st_gid)
        with suppress(OSError):
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
