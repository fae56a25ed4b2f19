"""The benchmark's command line."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks import editing, endurance, formatting, projects, pyodide, scale, strings, targets, throughput, workspace

PARTS = {
    each.__name__.rpartition(".")[2]: each
    for each in (targets, editing, strings, formatting, throughput, scale, workspace, projects, endurance, pyodide)
}


def main() -> str | None:
    listed = "\n".join(f"  {name:11} {part.__doc__}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks", epilog=f"parts:\n{listed}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="all of them, if none is named")
    parser.add_argument("--corpus", type=Path, help="the folder of the real shaders that `targets` names")
    parser.add_argument("--edits-only", action="store_true", help="limit `targets` to opening and editing")
    parser.add_argument("--file", type=Path, help="a valid shader of your own, for `editing`, `formatting` and views")
    parser.add_argument("--line", type=int, help="a line of it that starts a statement in a function")
    parser.add_argument("--folder", type=Path, help="GLSL shaders of your own, for `throughput`")
    parser.add_argument("--shader", type=Path, help="a shader in the top folder of your own project, for `projects`")
    parser.add_argument("--name", help="a name that it uses, and a header declares")
    options = parser.parse_args()
    if bool(options.shader) != bool(options.name):
        parser.error("--shader and --name go together")
    if unknown := set(options.parts).difference(PARTS):
        parser.error(f"there is no part '{unknown.pop()}'")
    if bool(options.file) != bool(options.line) and (
        options.line or options.parts not in (["formatting"], ["projects"])
    ):
        parser.error("--file and --line go together")
    if not shutil.which("glslang"):
        return "the benchmark needs glslang on PATH, as its figures are ratios to that"
    for name in options.parts or PARTS:
        print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name].run(Path(scratch).resolve(), options)
    return None


if __name__ == "__main__":
    sys.exit(main())
