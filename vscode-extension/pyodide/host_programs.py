"""Runs the user's compilers through Node, as Pyodide can start no process. The server waits while one runs."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import node

from host_system import ask, temporary_folders


def _which(name: str) -> str | None:
    is_windows = os.name == "nt"
    for folder in os.environ.get("PATH", "").split(os.pathsep):
        path = os.path.join(folder, f"{name}.exe" if is_windows else name)
        if os.path.isfile(path) and (is_windows or os.stat(path).st_mode & 0o111):
            return path
    return None


@contextmanager
def _temporary_folder() -> Iterator[str]:
    temporary_folders.add(folder := ask(node.makeTemporaryFolder, "shader-lsp-"))
    try:
        yield folder
    finally:
        temporary_folders.remove(folder)
        ask(node.remove, folder)


def _run(command: Sequence[str], *, cwd: str, timeout: float, **streams: object) -> subprocess.CompletedProcess[bytes]:
    """It gets no input, and its output is captured."""
    try:
        status, output, errors = ask(node.run, command[0], json.dumps(command[1:]), cwd, timeout)
    except TimeoutError:
        raise subprocess.TimeoutExpired(command, timeout) from None
    return subprocess.CompletedProcess(command, status, output.encode("latin-1"), errors.encode("latin-1"))


def install() -> None:
    shutil.which, tempfile.TemporaryDirectory, subprocess.run = _which, _temporary_folder, _run
