"""The clock, the yardstick, and how figures are printed."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

SHADER_LSP = [sys.executable, "-m", "shader_lsp"]


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def glslang_milliseconds(path: Path, runs: int = 5) -> float | None:
    """The median time of one run, as OpenGL or else as Vulkan. None if glslang rejects the file either way."""
    for flags in [], ["-V", "--target-env", "vulkan1.3", "-o", os.devnull]:
        start = time.perf_counter()
        if _accepts(path, flags):
            first = (time.perf_counter() - start) * 1000
            others = (milliseconds(partial(_accepts, path, flags)) for _ in range(runs - 1))
            return statistics.median([first, *others])
    return None


def glslang_seconds(path: Path, runs: int) -> float:
    """The mean processor time of one run."""
    for flags in [], ["-V", "--target-env", "vulkan1.3", "-o", os.devnull]:
        times = []
        for _ in range(runs):
            with subprocess.Popen(
                ["glslang", *flags, path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            ) as process:
                _, status, usage = os.wait4(process.pid, 0)
            times.append(usage.ru_utime + usage.ru_stime)
        if status == 0:
            return sum(times) / runs
    raise SystemExit(f"glslang rejects {path.name}")


def _accepts(path: Path, flags: list[str]) -> bool:
    return subprocess.run(["glslang", *flags, path], capture_output=True).returncode == 0


def show(label: str, *cells: str, width: int = 30) -> None:
    print(f"  {label:{width}}" + "".join(f"{cell:>22}" for cell in cells), flush=True)


def in_runs(took: float, glslang: float) -> str:
    """A time, and how many runs of glslang that is."""
    share = glslang / took
    ratio = f"{took / glslang:.1f}" if share < 3 else f"1/{share:.{int(share < 10)}f}"
    return f"{took:.1f} ms = {ratio:>6}"
