"""the extension's server under Pyodide, as a multiple of the native wait; needs Node and `npm run package`"""

import shutil
import statistics
import sys
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.editor import Editor, expect
from benchmarks.measures import show
from benchmarks.shaders import DIALECTS, lines_with, write_shader

_EXTENSION = Path(__file__).parents[1] / "vscode-extension"
# The same copy of the server, started as the extension starts it.
_NATIVE = [sys.executable, "-I", str(_EXTENSION / "bundled"), "--stdio"]
_PYODIDE = ["node", str(_EXTENSION / "dist/pyodide/main.mjs")]
_SESSIONS = 3
_EDITS = 20

_Times = dict[str, list[float]]


def _session(server: Sequence[str], path: Path, times: _Times) -> None:
    line = lines_with(path, "return facing")[0]
    start = time.perf_counter()
    with Editor(server=server) as editor:
        expect(not editor.open(path), "a valid file")
        times["launch to diagnostics"].append((time.perf_counter() - start) * 1000)
        times["  the launch's CPU time"].append(launched := editor.processor_seconds * 1000)
        for n in range(_EDITS):
            start = time.perf_counter()
            editor.replace(path, line, min(n, 1), f"facing += {f'missing{n}' if n % 2 else f'{n}.5'};\n")
            expect(bool(editor.error_lines(path)) == bool(n % 2), "an error after every other edit")
            times["edit in a body"].append((time.perf_counter() - start) * 1000)
        times["  an edit's CPU time"].append((editor.processor_seconds * 1000 - launched) / _EDITS)


def _compare(path: Path) -> dict[str, str]:
    native, ours = defaultdict(list), defaultdict(list)
    _session(_NATIVE, path, defaultdict(list))  # which leaves its bytecode and the parser's tables
    for _ in range(_SESSIONS):
        _session(_NATIVE, path, native)
        _session(_PYODIDE, path, ours)
    medians = {label: statistics.median(times) for label, times in ours.items()}
    return {label: f"{took:.0f} ms = {took / statistics.median(native[label]):.1f}" for label, took in medians.items()}


def run(scratch: Path, options: Namespace) -> None:
    if not (Path(_PYODIDE[1]).exists() and shutil.which("node")):
        return show("not built, or no Node")
    for functions in 10, 300:
        columns = [_compare(write_shader(scratch / name, "timed", each, functions)) for name, each in DIALECTS.items()]
        show(f"{functions} functions", *DIALECTS)
        for label in columns[0]:
            show(label, *(column[label] for column in columns))
    return None
