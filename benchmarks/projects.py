"""searches, a rename and views in a project whose shaders share large headers"""

import re
import statistics
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.editor import Editor, Message, expect
from benchmarks.measures import glslang_milliseconds, in_runs, milliseconds, show
from benchmarks.shaders import DIALECTS, generated, write_shader

_RUNS = 5
_SHADERS = 350
_BETWEEN_HOVERS = 0.1  # seconds


class _Row(NamedTuple):
    method: str
    params: Message
    is_right: Callable[[Any], object]


def run(scratch: Path, options: Namespace) -> None:
    """Each request is the first that a new server gets, with the one shader open."""
    shader, name = (options.shader.resolve(), options.name) if options.shader else (_project(scratch), "GetView")
    yardstick = write_shader(scratch / "yardstick", "large", DIALECTS["GLSL"], 300)
    figures: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    for _ in range(_RUNS):
        for label, row in _rows(shader, name).items():
            glslang = glslang_milliseconds(yardstick, 3)
            assert glslang
            figures[label].append((glslang, *_measured(shader, name, row)))
    show("", "answer", "slowest hover", "most memory")
    for label, runs in figures.items():
        glslang, took, wait, megabytes = map(statistics.median, zip(*runs, strict=True))
        show(label, in_runs(took, glslang), in_runs(wait, glslang), f"{megabytes:.0f} MB")


def _project(scratch: Path) -> Path:
    """A quarter of its shaders use a macro of the header, which has 11,000 lines."""
    folder, hlsl = scratch / "project", DIALECTS["HLSL"]
    write_shader(folder, "small", hlsl, 1)
    library = generated(hlsl._replace(entry=""), 1000).replace("depth, 1", "GetView().x, 1")
    (folder / "library.hlsli").write_text(f"cbuffer Frame {{ float4 view; }};\n#define GetView() (view)\n{library}")
    for number in range(_SHADERS):
        own = generated(hlsl._replace(top="", entry=""), 9).replace("shade", f"pass{number}_")
        calls = "".join(f"    sum += shade{each}(float3(1, 1, 1), sum);\n" for each in range(0, 1000, 4))
        start = "0" if number % 4 else "GetView().y"
        entry = f"float main() : SV_Target {{\n    float sum = {start};\n{calls}    return sum;\n}}\n"
        (folder / f"pass{number}.hlsl").write_text(f'#include "library.hlsli"\n{own}{entry}')
    return folder / "pass0.hlsl"


def _place(shader: Path, name: str) -> tuple[int, int]:
    lines = shader.read_text("utf-8-sig", "replace").split("\n")
    found = ((number, re.search(rf"\b{name}\b", line.partition("//")[0])) for number, line in enumerate(lines))
    return next((number, match.start()) for number, match in found if match)


def _rows(shader: Path, name: str) -> dict[str, _Row]:
    line, column = _place(shader, name)
    at = {"textDocument": {"uri": shader.as_uri()}, "position": {"line": line, "character": column}}

    def view(kind: str, word: str) -> _Row:
        params = {"command": "shaderLsp.view", "arguments": [{"uri": shader.as_uri(), "view": kind}]}
        return _Row("workspace/executeCommand", params, lambda found: word in found["text"])

    return {
        "workspace symbols": _Row("workspace/symbol", {"query": name}, lambda found: name in str(found)),
        "references": _Row(
            "textDocument/references", {**at, "context": {"includeDeclaration": True}}, lambda found: len(found) > 1
        ),
        "rename": _Row("textDocument/rename", {**at, "newName": f"{name}Anew"}, lambda found: found["changes"]),
        "view of the IR": view("ir", "ret"),
        "view of the SPIR-V": view("spirv", "OpFunctionEnd"),
    }


def _measured(shader: Path, name: str, row: _Row) -> tuple[float, float, float]:
    """The time of the answer, the longest that a hover took meanwhile, and the most memory."""
    line, column = _place(shader, name)
    with Editor(shader.parent) as editor:
        editor.open(shader)
        editor.ask("hover", shader, line, column)
        answers: list[tuple[float, Any]] = []
        start, number = time.perf_counter(), editor.begin(row.method, row.params)

        def note(message: Message) -> None:
            if message.get("id") == number and "method" not in message:
                expect("error" not in message, f"no error, but got {message.get('error')}")
                answers.append(((time.perf_counter() - start) * 1000, message["result"]))

        editor.on_message, waits, megabytes = note, [], []
        while not answers:
            waits.append(milliseconds(lambda: expect(name in str(editor.ask("hover", shader, line, column)), name)))
            megabytes.append(editor.megabytes)
            time.sleep(0 if answers else _BETWEEN_HOVERS)
    expect(row.is_right(answers[0][1]), f"a result of {row.method}")
    return answers[0][0], max(waits), max(megabytes)
