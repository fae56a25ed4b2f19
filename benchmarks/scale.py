"""what ten times the input costs `check`, with the cost of starting taken off"""

import os
import subprocess
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.editor import expect
from benchmarks.measures import SHADER_LSP, show
from benchmarks.shaders import DIALECTS, write_shader

COLUMNS = "time", "memory", "time with starting"
_REPEATS = 5


def _cost(path: Path) -> tuple[float, int]:
    """Seconds of processor time, and peak memory in the system's own unit."""
    usages = []
    for _ in range(_REPEATS):
        with subprocess.Popen([*SHADER_LSP, "check", "-j1", path], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        expect(status == 0, f"no errors in {path.name}")
        usages.append(usage)
    return min(each.ru_utime + each.ru_stime for each in usages), min(each.ru_maxrss for each in usages)


def _growth(write: Callable[[int], Path], size: int) -> list[str]:
    least, small, large = (_cost(write(count)) for count in (1, size, 10 * size))
    net = [(large[each] - least[each]) / (small[each] - least[each]) for each in (0, 1)]
    return [f"{each:.1f} times" for each in (*net, large[0] / small[0])]


def _write_files(scratch: Path, count: int) -> Path:
    """In one folder, in pairs of stages."""
    folder = scratch / f"files{count}"
    for n in range(max(count // 2, 1)):
        fragment = write_shader(folder, f"shader{n}", DIALECTS["GLSL"], 1)
        fragment.with_suffix(".vert").write_text(f"#version 450\nvoid main() {{ gl_Position = vec4({n}); }}\n")
    return folder


def _write_variants(scratch: Path, list_name: str, line: str, count: int) -> Path:
    """Each differs in a macro that the shader reads, so none can share an analysis."""
    (folder := scratch / f"{list_name}{count}").mkdir()
    (folder / list_name).write_text("".join(line.replace("$n", str(n)) + "\n" for n in range(count)))
    (folder / "a.hlsl").write_text("float main() : SV_Target {\n    return N;\n}\n")
    return folder


def run_projects(scratch: Path) -> None:
    show("200 to 2,000 files", *_growth(partial(_write_files, scratch), 200))
    for label, list_name, line in (
        ("named variants", "shader-lsp.toml", "variants.v$n.defines.N = $n"),
        ("listed builds", "shaders.cfg", "a.hlsl -T ps -D N=$n"),
    ):
        show(f"160 to 1,600 {label}", *_growth(partial(_write_variants, scratch, list_name, line), 160))


def run(scratch: Path, options: Namespace) -> None:
    show("", *COLUMNS)
    for name, dialect in DIALECTS.items():
        write = partial(write_shader, scratch, "shader", dialect)
        show(f"{name}, 500 to 5,000 functions", *_growth(write, 500))
        show(f"{name}, 5,000 to 50,000 in one", *_growth(partial(write, 1), 5000))
    run_projects(scratch)
