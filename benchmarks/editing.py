"""from an action in the editor to its answer, for a shader of 3,300 lines"""

import statistics
import time
from argparse import Namespace
from collections import defaultdict
from pathlib import Path

from benchmarks.editor import Editor, expect
from benchmarks.measures import glslang_milliseconds, in_runs, milliseconds, show
from benchmarks.shaders import DIALECTS, lines_with, write_shader

_ROUNDS = 30
_SESSIONS = 3


class _Typist:
    """Each edit is new text, so that no answer can come from a cache."""

    def __init__(self, path: Path, line: int) -> None:
        self.path = path
        self.line = line
        self.times: dict[str, list[float]] = defaultdict(list)
        self.megabytes = 0.0

    def session(self, *, is_generated: bool) -> None:
        start = time.perf_counter()
        with Editor() as self.editor:
            self.times["start"].append((time.perf_counter() - start) * 1000)
            self.times["open"].append(milliseconds(lambda: expect(not self.editor.open(self.path), "a valid file")))
            for n in range(_ROUNDS // _SESSIONS):
                self._in_body(n)
            if is_generated:
                self._in_declarations()
            self.megabytes = self.editor.megabytes

    def _edit(self, label: str, path: Path, line: int, count: int, text: str, *, is_wrong: bool = False) -> None:
        start = time.perf_counter()
        self.editor.replace(path, line, count, text)
        errors = self.editor.error_lines(self.path)
        self.times[label].append((time.perf_counter() - start) * 1000)
        expect(bool(errors) == is_wrong, f"{'an' if is_wrong else 'no'} error after {text!r}")

    def _ask(self, feature: str, column: int, wanted: str) -> None:
        start = time.perf_counter()
        answer = self.editor.ask(feature, self.path, self.line, column)
        self.times[feature].append((time.perf_counter() - start) * 1000)
        expect(wanted in str(answer), f"'{wanted}' in the {feature}")

    def _in_body(self, n: int) -> None:
        path, line = self.path, self.line
        declaration = f"{'let' if path.suffix == '.wgsl' else 'float'} probe{n} = "
        self._edit("edit in a body", path, line, 0, f"{declaration}missing{n};\n", is_wrong=True)
        self._edit("edit in a body", path, line, 1, f"{declaration}{n}.5;\n")
        self._ask("hover", declaration.index("probe"), f"probe{n}")
        self._ask("completion", len(declaration), "normalize")
        self._edit("edit that opens a brace", path, line, 1, f"if ({n} > 1) {{\n", is_wrong=True)
        self._edit("", path, line, 1, "")

    def _in_declarations(self) -> None:
        path, header = self.path, self.path.with_name("common.h")
        rows = path.read_text().splitlines(keepends=True)
        (struct,), macros = lines_with(path, "struct Light"), lines_with(path, "#define GAIN")
        for n in range(_ROUNDS // _SESSIONS):
            self._edit("edit to a shared struct", path, struct, 1, rows[struct].replace("tint", f"tint{n}"))
        for macro in macros:  # WGSL has neither macros nor headers
            self.editor.open(header)
            self.editor.ask("hover", path, 0, 0)  # takes in the diagnostics that opening it may have sent
            for n in range(_ROUNDS // _SESSIONS):
                self._edit("edit to a macro", path, macro, 1, f"#define GAIN {n}.25\n")
                self.editor.ask("hover", header, 0, 0)
            for n in range(_ROUNDS // _SESSIONS):
                value = f"missing{n}" if n % 2 else f"{n}.5 * reach"
                self._edit("edit to a header", header, 1, 1, f"    return {value};\n", is_wrong=bool(n % 2))


def run(scratch: Path, options: Namespace) -> None:
    paths = {name: write_shader(scratch / name, "large", dialect, 300) for name, dialect in DIALECTS.items()}
    if options.file:
        typists = {options.file.name: _Typist(options.file.resolve(), options.line - 1)}
    else:
        typists = {name: _Typist(path, lines_with(path, "return facing")[150]) for name, path in paths.items()}
    glslang = (options.file and glslang_milliseconds(options.file)) or glslang_milliseconds(paths["GLSL"])
    assert glslang
    for typist in list(typists.values()) * _SESSIONS:
        typist.session(is_generated=not options.file)
    show("one glslang run", f"{glslang:.1f} ms")
    show("median = glslang runs", *typists)
    times = [typist.times for typist in typists.values()]
    for label in filter(None, list(times[0])):
        show(label, *(in_runs(statistics.median(each[label]), glslang) if each[label] else "" for each in times))
    show("memory", *(f"{typist.megabytes:.0f} MB" for typist in typists.values()))
