"""the extension's server under Pyodide, as a multiple of the native wait; needs Node and `npm run package`"""

import shutil
import statistics
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.editor import Editor, expect
from benchmarks.measures import SHADER_LSP, show
from benchmarks.shaders import DIALECTS, lines_with, write_shader

_PROGRAM = Path(__file__).parents[1] / "vscode-extension/dist/pyodide/main.mjs"
_SESSIONS = 3
_EDITS = 20


def _session(server: Sequence[str], path: Path, times: dict[str, list[float]]) -> None:
    line = lines_with(path, "return facing")[150]
    start = time.perf_counter()
    with Editor(server=server) as editor:
        expect(not editor.open(path), "a valid file")
        times["launch to first diagnostics"].append((time.perf_counter() - start) * 1000)
        for n in range(_EDITS):
            start = time.perf_counter()
            editor.replace(path, line, min(n, 1), f"facing += {f'missing{n}' if n % 2 else f'{n}.5'};\n")
            expect(bool(editor.error_lines(path)) == bool(n % 2), "an error after every other edit")
            times["edit in a body"].append((time.perf_counter() - start) * 1000)


def run(scratch: Path, options: Namespace) -> None:
    if not (_PROGRAM.exists() and shutil.which("node")):
        return show("not built, or no Node")
    rows: dict[str, list[str]] = defaultdict(list)
    for name, dialect in DIALECTS.items():
        path = write_shader(scratch / name, "large", dialect, 300)
        native, ours = defaultdict(list), defaultdict(list)
        for _ in range(_SESSIONS):
            _session([*SHADER_LSP, "serve"], path, native)
            _session(["node", str(_PROGRAM)], path, ours)
        for label in native:
            took = statistics.median(ours[label])
            rows[label].append(f"{took:.0f} ms = {took / statistics.median(native[label]):.1f}")
    show("median = native waits", *DIALECTS)
    for label, cells in rows.items():
        show(label, *cells)
    return None
