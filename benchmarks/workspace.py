"""hovers while a workspace of 5,000 shaders is indexed"""

import statistics
import time
from argparse import Namespace
from pathlib import Path

from benchmarks.editor import Editor, Message, expect
from benchmarks.measures import glslang_milliseconds, in_runs, milliseconds, show
from benchmarks.shaders import DIALECTS, lines_with, write_shader

_SHADERS = 5000
_BETWEEN_HOVERS = 0.005  # seconds


def run(scratch: Path, options: Namespace) -> None:
    paths = [write_shader(scratch / f"part{n // 50}", f"shader{n}", DIALECTS["GLSL"], 10) for n in range(_SHADERS)]
    path, line, glslang = paths[0], lines_with(paths[0], "return facing")[0], glslang_milliseconds(paths[0])
    assert glslang
    progress: dict[str, float] = {}

    def note_progress(message: Message) -> None:
        if message.get("method") == "$/progress":
            progress[message["params"]["value"]["kind"]] = time.perf_counter()

    with Editor(scratch) as editor:
        editor.on_message, times = note_progress, []
        editor.open(path)
        while "end" not in progress:
            took = milliseconds(lambda: expect("float" in str(editor.ask("hover", path, line, 12)), "a type"))
            times += [took] if "begin" in progress else []
            time.sleep(_BETWEEN_HOVERS)
        show("indexing", f"{(progress['end'] - progress['begin']) * 1000:.0f} ms", f"{editor.megabytes:.0f} MB")
    show(f"median of {len(times)} hovers", in_runs(statistics.median(times), glslang))
    show("slowest hover", in_runs(max(times), glslang))
