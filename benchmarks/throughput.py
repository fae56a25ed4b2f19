"""`check` on a folder from a cold start, against one glslang run for each file"""

import json
import subprocess
from argparse import Namespace
from pathlib import Path

from benchmarks.editor import expect
from benchmarks.measures import SHADER_LSP, glslang_milliseconds, milliseconds, show
from benchmarks.shaders import DIALECTS, write_shader


def run(scratch: Path, options: Namespace) -> None:
    if not options.folder:
        for n in range(200):
            write_shader(scratch, f"shader{n}", DIALECTS["GLSL"], 1 + n % 10)
    command, paths = [*SHADER_LSP, "check", str(options.folder or scratch), "--format", "json"], set[Path]()

    def check(*flags: str) -> None:
        done = subprocess.run([*command, *flags], stdout=subprocess.PIPE)
        expect(done.returncode in (0, 1), "a folder that can be read")
        paths.update(Path(entry["path"]) for entry in json.loads(done.stdout))

    times = milliseconds(check), milliseconds(lambda: check("--jobs", "1"))
    accepted = list(filter(None, (glslang_milliseconds(path, runs=1) for path in paths)))
    expect(accepted, "shaders that glslang accepts")
    show(f"glslang on {len(accepted)} files", f"{sum(accepted):.0f} ms")
    for label, took in zip(("all cores", "one core"), times, strict=True):
        show(f"check on {len(paths)}, {label}", f"{took:.0f} ms", f"{sum(accepted) / took:.1f} times as fast")
