"""real shaders against our targets for speed; needs --corpus"""

import statistics
import time
from argparse import Namespace
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from benchmarks import projects, scale
from benchmarks.editor import Editor, expect
from benchmarks.measures import glslang_milliseconds, in_runs, milliseconds, show
from benchmarks.shaders import DIALECTS, lines_with, write_shader

_SESSIONS = 5
_ROUNDS = 10
_USERS = 300
_WGSL = (".wgsl", ".wesl")


class _Shader(NamedTuple):
    label: str
    path: str  # in the corpus
    line: int  # starts a statement; counts from 1
    edit: str  # the targets, in runs of glslang
    opening: str = ""
    has_preview: bool = False  # its own diagnostics come first, and then all


_SMALL = _Shader("172 lines of GLSL", "glsl-sascha/pbrtexture/pbrtexture.frag", 132, "1/45")
_LARGE = _Shader("3,436 lines of GLSL", "glsl-fsr2/accumulate_flat.comp", 1699, "1/45", "1.5")
_WICKED = _Shader("HLSL over 13,000 lines", "hlsl-wicked/visibility_shadeCS.hlsl", 40, "1/30", "3", True)
_LONG = _Shader("3,500-line WGSL function", "wgsl-unity/unity_webgpu_000002778F740030.fs.wgsl", 2001, "1/5")
_SHADERS = (
    _SMALL,
    _LARGE,
    _WICKED,
    _Shader("263 lines of WGSL", "wgsl-wgpu/src/water/water.wgsl", 250, ""),
    _LONG,
    _Shader("Bevy's PBR shader, in WESL", "wesl-bevy/crates/bevy_pbr/src/render/pbr.wesl", 63, "1/20"),
    _Shader("Bevy's PBR shader, in naga_oil", "oil-bevy/crates/bevy_pbr/src/render/pbr.wgsl", 66, "1/20"),
)
Times = dict[str, list[float]]


def run(scratch: Path, options: Namespace) -> None:
    """Each figure is the median of five new servers, each held against glslang as it ran just before."""
    if not options.corpus:
        return show("left out, for lack of --corpus")
    corpus: Path = options.corpus.resolve()
    runs: dict[str, list[tuple[float, float]]] = defaultdict(list)
    targets = {"comment above a struct": "1/30", "comment above a macro": "1/30"}
    for _ in range(_SESSIONS):
        for shader in _SHADERS:
            path = corpus / shader.path
            glslang = glslang_milliseconds(corpus / _LARGE.path if path.suffix in (".hlsl", *_WGSL) else path, 3)
            assert glslang
            for action, times in _session(path, shader).items():
                runs[f"{action}, {shader.label}"].append((statistics.median(times), glslang))
            targets |= {f"edit, {shader.label}": shader.edit, f"open, {shader.label}": shader.opening}
        assert glslang
        for label, times in (_comments(scratch) | _later_opening(corpus)).items():
            runs[label].append((statistics.median(times), glslang))
    show("", "median", "target", width=52)
    for label, pairs in sorted(runs.items(), key=lambda each: each[0].partition(",")[0]):
        took = statistics.median(took for took, _ in pairs)
        ratio = statistics.median(took / glslang for took, glslang in pairs)
        show(label, in_runs(took, took / ratio), targets.get(label, ""), width=52)
    if not options.edits_only:
        print("\n  hlsl-wicked, `GetCamera`; the targets are 15, 30 and 100 runs, a hover within 1, and 300 MB")
        projects.run(scratch, Namespace(shader=corpus / _WICKED.path, name="GetCamera", file=corpus / _LONG.path))
        print("\n  `check -j1`, in processor time; the target is 10 times")
        show("", *scale.COLUMNS)
        scale.run_projects(scratch)
    return None


def _session(path: Path, shader: _Shader) -> Times:
    """Puts a statement before the line, mends it, leaves a brace open there, and takes it out. Each text is new."""
    times: Times = defaultdict(list)
    line = shader.line - 1
    declare, type_ = ("let", "f32") if path.suffix in _WGSL else ("float", "float")

    def edit(label: str, count: int, text: str) -> list[int]:
        start = time.perf_counter()
        editor.replace(path, line, count, text)
        errors = editor.error_lines(path)
        times[label].append((time.perf_counter() - start) * 1000)
        return errors

    def ask(feature: str, column: int, wanted: str) -> None:
        start = time.perf_counter()
        answer = editor.ask(feature, path, line, column)
        times[feature].append((time.perf_counter() - start) * 1000)
        expect(wanted in str(answer), f"'{wanted}' in the {feature}")

    with Editor() as editor:
        times["open"].append(milliseconds(lambda: expect(not editor.open(path), "a valid file")))
        if shader.has_preview:  # the edits below are those of the whole analysis, which are the slower
            rest = milliseconds(lambda: expect(not editor.error_lines(path), "valid headers"))
            times["open with all bodies"].append(times["open"][0] + rest)
        for n in range(_ROUNDS):
            start = f"{declare} probe_{n:04} = "
            expect(edit("edit", 0, f"{start}missing_{n};\n") == [line], "one error, on the edited line")
            expect(not edit("edit", 1, f"{start}{n}.5;\n"), "no error")
            ask("hover", len(declare) + 3, type_)
            ask("completion", len(start), "normalize")
            expect(edit("half a statement", 1, f"{start}{n}.5 *\n"), "an error for half a statement")
            expect(edit("open brace", 1, f"if ({n} > 1) {{\n"), "an error for an open brace")
            edit("", 1, "")
    del times[""]
    return times


def _later_opening(corpus: Path) -> Times:
    """The first file of a language also pays for loading it."""
    started = time.perf_counter()
    with Editor() as editor:
        start = (time.perf_counter() - started) * 1000
        editor.open(corpus / _SMALL.path)
        later = milliseconds(lambda: expect(not editor.open(corpus / _LARGE.path), "a valid file"))
    return {"start of the server": [start], f"open as a second file, {_LARGE.label}": [later]}


def _comments(scratch: Path) -> Times:
    dialect = DIALECTS["GLSL"]
    top = dialect.top.replace("#define", "// Gain.\n#define").replace("struct", "// Light.\nstruct")
    all_users = dialect._replace(top=top, function=dialect.function.replace("$more", dialect.shade))
    path, times = write_shader(scratch, "users", all_users, _USERS), defaultdict(list)
    with Editor() as editor:
        editor.open(path)
        for label, comment in ("comment above a struct", "// Light."), ("comment above a macro", "// Gain."):
            (line,) = lines_with(path, comment)
            for n in range(1, _ROUNDS + 1):
                start = time.perf_counter()
                editor.replace(path, line, 1, f"{comment} {'x' * n}\n")
                expect(not editor.error_lines(path), "no error")
                times[label].append((time.perf_counter() - start) * 1000)
    return times
