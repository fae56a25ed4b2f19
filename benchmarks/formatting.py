"""formatting a shader of 3,300 lines in a running server, and one of ten times that, in processor time"""

import time
from argparse import Namespace
from pathlib import Path

from benchmarks.editor import Editor, expect
from benchmarks.measures import glslang_seconds, show
from benchmarks.shaders import DIALECTS, HEADER, generated

_ROUNDS = 10
_FUNCTIONS = 300
_INDENT = 4
_REST, _IDLE = 1.0, 0.02  # the server is idle once it uses less than the second in the first, in seconds


def _until_idle(editor: Editor) -> None:
    spent = -1.0
    while spent + _IDLE < (spent := editor.processor_seconds):
        time.sleep(_REST)


def _server_seconds(path: Path, rounds: int, *, rests: bool) -> list[float]:
    """For each request. Each follows an edit, and has that line to mend."""
    times, last = [], path.read_text("utf-8").count("\n")
    with Editor() as editor:
        editor.open(path)
        if rests:
            _until_idle(editor)
        for number in range(rounds + 1):
            editor.replace(path, last, 1, f"const int added{number}=1;\n")
            editor.error_lines(path)
            before = editor.processor_seconds
            edits = editor.format(path, _INDENT)
            times.append(editor.processor_seconds - before)
            expect(edits and edits[-1]["range"]["start"]["line"] == last, "an edit to the new line")
    return times


def _figures(path: Path, rounds: int) -> tuple[float, float, float]:
    (at_once,) = _server_seconds(path, 0, rests=False)
    first, *later = _server_seconds(path, rounds, rests=True)
    return at_once, first, sum(later) / rounds


def run(scratch: Path, options: Namespace) -> None:
    text = options.file.read_text("utf-8-sig") if options.file else generated(DIALECTS["GLSL"], _FUNCTIONS)
    small, large = (scratch / f"{name}{options.file.suffix if options.file else '.frag'}" for name in "ab")
    (scratch / "common.h").write_text(HEADER)
    small.write_text(text + "\n", "utf-8")
    large.write_text((text + "\n") * 10, "utf-8")  # what is declared twice still parses
    glslang = glslang_seconds(small, _ROUNDS)
    labels = ("the first request, as the file opens", "the first request, after a rest", "after an edit")
    times = zip(labels, _figures(small, _ROUNDS), _figures(large, 3), strict=True)
    show("", "time", "glslang runs", "ten times the text")
    for label, one, ten in times:
        show(label, f"{one * 1000:.0f} ms", f"{one / glslang:.2f}", f"{ten / one:.1f} times")
