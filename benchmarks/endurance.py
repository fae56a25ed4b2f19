"""memory over 10,000 edits and 1,000 files opened and closed, and a burst of edits"""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from benchmarks.editor import Editor, Message, expect
from benchmarks.measures import show
from benchmarks.shaders import DIALECTS, lines_with, write_shader

_BURST = 100


def _memory_over(editor: Editor, count: int, step: Callable[[int], object]) -> list[str]:
    readings = []
    for n in range(1, count + 1):
        step(n)
        if n in (count // 10, count // 2, count):
            readings.append(f"{editor.megabytes:.0f} MB")
    return readings


def _edits(path: Path) -> list[str]:
    (struct,), body = lines_with(path, "struct Light"), lines_with(path, "toward.x * depth")[0]
    declaration = path.read_text().splitlines(keepends=True)[struct]

    def edit(n: int) -> None:
        if n % 10:
            statement = (f"facing += missing{n};", f"facing += {n}.5;", f"if (facing > {n}.0) {{")[n % 3]
            editor.replace(path, body, 1, f"{statement}\n")
        else:
            editor.replace(path, struct, 1, declaration.replace("tint", f"tint{n}"))
        editor.error_lines(path)

    with Editor() as editor:
        editor.open(path)
        return _memory_over(editor, 10_000, edit)


def _files(folder: Path) -> list[str]:
    dialects = list(DIALECTS.values())

    def visit(n: int) -> None:
        path = write_shader(folder / f"part{n // 10}", f"shader{n}", dialects[n % len(dialects)], 20)
        expect(not editor.open(path), "a valid file")
        editor.close(path)

    with Editor() as editor:
        return _memory_over(editor, 1000, visit)


def _analyses_of_a_burst(path: Path) -> int:
    body, messages = lines_with(path, "toward.x * depth")[0], list[Message]()
    with Editor() as editor:
        editor.open(path)
        editor.on_message = messages.append
        for n in range(_BURST):
            editor.replace(path, body, 1, f"facing += {n}.5;\n")
        editor.error_lines(path)
    return sum(message.get("method") == "textDocument/publishDiagnostics" for message in messages)


def run(scratch: Path, options: Namespace) -> None:
    show("after", "a tenth", "half", "all")
    for name, dialect in DIALECTS.items():
        show(f"10,000 edits, {name}", *_edits(write_shader(scratch, "edited", dialect, 20)))
    show("1,000 files", *_files(scratch))
    analyses = _analyses_of_a_burst(write_shader(scratch, "large", DIALECTS["GLSL"], 300))
    show(f"analyses for {_BURST} edits in a row", str(analyses))
