"""searches, a rename and views in a project whose shaders share large headers"""

import re
import statistics
import time
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from operator import sub
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.editor import Editor, Message, expect
from benchmarks.measures import glslang_milliseconds, glslang_seconds, show
from benchmarks.shaders import DIALECTS, generated, write_shader

_RUNS = 5
_SHADERS = 350
_BETWEEN_HOVERS = 0.2  # seconds


class _Row(NamedTuple):
    shader: Path
    name: str  # to hover on
    method: str
    params: Message
    is_right: Callable[[Any], object]


def run(scratch: Path, options: Namespace) -> None:
    """Each request is the first that a new server gets, with the one shader open."""
    shader, name = (options.shader.resolve(), options.name) if options.shader else (_project(scratch), "GetView")
    yardstick = write_shader(scratch / "yardstick", "large", DIALECTS["GLSL"], 300)
    viewed = (
        options.file.resolve() if options.file else write_shader(scratch / "view", "long", DIALECTS["GLSL"], 1, 3000)
    )
    show("in glslang runs", "answer", "in processor time", "slowest hover", "in processor time", "most memory")
    for label, row in (_searches(shader, name) | _views(viewed)).items():
        *ratios, megabytes = map(
            statistics.median, zip(*(_measured(row, yardstick) for _ in range(_RUNS)), strict=True)
        )
        show(label, *(f"{each:.1f}" for each in ratios), f"{megabytes:.0f} MB")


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


def _searches(shader: Path, name: str) -> dict[str, _Row]:
    line, column = _place(shader, name)
    at = {"textDocument": {"uri": shader.as_uri()}, "position": {"line": line, "character": column}}
    row = partial(_Row, shader, name)
    return {
        "workspace symbols": row("workspace/symbol", {"query": name}, lambda found: name in str(found)),
        "references": row(
            "textDocument/references", {**at, "context": {"includeDeclaration": True}}, lambda found: len(found) > 1
        ),
        "rename": row("textDocument/rename", {**at, "newName": f"{name}Anew"}, lambda found: found["changes"]),
    }


def _views(shader: Path) -> dict[str, _Row]:
    def view(kind: str, word: str) -> _Row:
        params = {"command": "shaderLsp.view", "arguments": [{"uri": shader.as_uri(), "view": kind}]}
        return _Row(shader, "main", "workspace/executeCommand", params, lambda found: word in found["text"])

    return {"view of the IR": view("ir", "= func("), "view of the SPIR-V": view("spirv", "OpFunctionEnd")}


def _measured(row: _Row, yardstick: Path) -> list[float]:
    """The answer and the slowest hover meanwhile, each by the clock and in processor time; then the most memory."""
    clock_run, processor_run = glslang_milliseconds(yardstick, 1), glslang_seconds(yardstick, 2)
    assert clock_run
    place, answers, hovers, megabytes = _place(row.shader, row.name), [], [], []
    with Editor(row.shader.parent) as editor:

        def now() -> tuple[float, float]:
            return time.perf_counter() * 1000 / clock_run, editor.processor_seconds / processor_run

        def note(message: Message) -> None:
            if message.get("id") == number and "method" not in message:
                expect(message.get("result") and row.is_right(message["result"]), f"a result: {str(message)[:200]}")
                answers.extend(map(sub, now(), start))

        editor.open(row.shader)
        editor.ask("hover", row.shader, *place)
        start, number, editor.on_message = now(), editor.begin(row.method, row.params), note
        while not answers:
            time.sleep(_BETWEEN_HOVERS)
            asked = now()
            expect(row.name in str(editor.ask("hover", row.shader, *place)), "a hover")
            hovers.append([*map(sub, now(), asked)])
            megabytes.append(editor.megabytes)
    return [*answers, *map(max, zip(*hovers, strict=True)), max(megabytes)]
