"""Compares the offsets of random HLSL buffers with those that the code from DXC reads.

    python -m tools.dxc_layouts --seeds 0 500 -- dxc

Each seed is one shader of eight buffers. Even seeds are for D3D, and odd ones for Vulkan.
"""

import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from shader_lsp.ide.layout.table import block_layout
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import REGISTER, Layout, Placed
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.types import Array, Matrix, Struct, Type, Vector
from shader_lsp.source.problems import Severity
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace
from tools.dxc_layouts.compiled import dxil_offsets, spirv_offsets
from tools.dxc_layouts.shaders import RandomShader, Read


class RefusedError(Exception):
    pass


def shader_for(seed: int) -> RandomShader:
    rng = Random(seed)
    vulkan_layout = rng.choice(["relaxed", "relaxed", "gl", "dx", "scalar"]) if seed % 2 else None
    return RandomShader(rng, vulkan_layout, has_16_bit_types=rng.random() < 0.4, is_row_major=rng.random() < 0.25)


def flags_of(shader: RandomShader) -> list[str]:
    flags = {
        "-enable-16bit-types": shader.has_16_bit_types,
        "-Zpr": shader.is_row_major,
        "-spirv": shader.vulkan_layout,
        f"-fvk-use-{shader.vulkan_layout}-layout": shader.vulkan_layout not in (None, "relaxed"),
    }
    # Without -Vd, one buffer that the validator objects to would cost the other seven.
    return ["-T", "cs_6_6", "-Vd", *(flag for flag, is_set in flags.items() if is_set)]


def their_offsets(compiler: list[str], shader: RandomShader, file: Path) -> list[int | None]:
    output = file.with_suffix(".out")
    command = [*compiler, str(file), *flags_of(shader), "-Fo" if shader.vulkan_layout else "-Fc", str(output)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        lines = (done.stdout + done.stderr).splitlines() or ["it crashed"]
        raise RefusedError(next((line for line in lines if "error" in line), lines[0]))
    if shader.vulkan_layout:
        return spirv_offsets(output.read_bytes())
    return dxil_offsets(output.read_text("utf-8", "replace"), has_16_bit_types=shader.has_16_bit_types)


def analyze(shader: RandomShader, file: Path) -> Analysis:
    settings = Settings(
        stage=Stage.COMPUTE,
        target=Target.VULKAN if shader.vulkan_layout else Target.D3D,
        vulkan_layout=shader.vulkan_layout,
        enable_16bit_types=shader.has_16_bit_types,
        matrix_order="row" if shader.is_row_major else None,
    )
    return Workspace().analyze(SourceFile(str(file), file.read_text()), settings)


def find(layout: Layout, name: object) -> tuple[Placed, int] | None:
    for placed in layout.members:
        if placed.member.name == name:
            return placed, placed.offset
        if not placed.member.name and (inner := find(placed.layout, name)):
            return inner[0], placed.offset + inner[1]
    return None


def our_offset(analysis: Analysis, read: Read, *, is_vulkan: bool) -> tuple[str, int]:
    """With the name of the block."""
    block = next(
        each
        for each in analysis.blocks
        if (each.variable and each.variable.name == read.variable if read.variable else each.struct.is_block)
        and (read.variable or find(block_layout(each), read.path[0]))
    )
    layout, steps = block_layout(block), list(read.path)
    type_: Type = block.struct
    offset = (read.element or 0) * layout.size
    if read.variable and not block.struct.name.startswith("S"):  # a buffer of numbers
        steps.insert(0, "element")
    while steps:
        step = steps.pop(0)
        if isinstance(type_, Struct):
            placed, within = find(layout, step)
            type_, layout, offset = placed.member.type, placed.layout, offset + within
        elif isinstance(type_, Array):
            type_, layout, offset = type_.element, layout.element, offset + step * layout.array_stride
        elif isinstance(type_, Vector):
            offset += "xyzw".index(step) * type_.scalar.bits // 8
        elif isinstance(type_, Matrix):
            line, within = step if layout.is_row_major else step[::-1]
            if block.defect and not is_vulkan:  # its remark says that DXC reads from the start of the register
                offset -= offset % REGISTER
            offset += line * (layout.matrix_stride or type_.scalar.bits // 8) + within * type_.scalar.bits // 8
    return read.variable or block.name, offset


def compare(compiler: list[str], seed: int, folder: Path, totals: Counter[str]) -> None:
    shader, file = shader_for(seed), folder / f"{seed}.hlsl"
    file.write_text(shader.source())
    heading = f"seed {seed} ({' '.join(flags_of(shader)[3:])})"
    try:
        theirs = their_offsets(compiler, shader, file)
    except RefusedError as error:
        totals["shaders that DXC refuses"] += 1
        print(f"{heading}: DXC refuses it: {error}")
        return
    analysis = analyze(shader, file)
    if error := next((each for each in analysis.diagnostics if each.severity is Severity.ERROR), None):
        totals["differences"] += 1
        print(f"{heading}: only shader-lsp refuses it: {error.message}")
        return
    totals.update({"buffers": shader.blocks, "reads": len(theirs)})
    differing = set()
    for read, expected in zip(shader.reads, theirs, strict=True):
        block, offset = our_offset(analysis, read, is_vulkan=bool(shader.vulkan_layout))
        if expected is None:
            totals["reads with no offset in DXC's code"] += 1
        elif offset != expected and block not in differing:
            differing.add(block)
            print(f"{heading}: {block}: DXC reads {read.text()} at {expected}, not at {offset}")
    totals["differences"] += len(differing)


def main() -> int:
    parser = ArgumentParser(prog="python -m tools.dxc_layouts", description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", nargs=2, type=int, default=(0, 100), metavar=("FIRST", "END"))
    parser.add_argument("--keep", type=Path, help="a folder to leave the shaders in")
    parser.add_argument("compiler", nargs="+", help="the command that runs DXC")
    arguments, totals = parser.parse_args(), Counter[str]()
    with TemporaryDirectory() as scratch:
        for seed in range(*arguments.seeds):
            compare(arguments.compiler, seed, arguments.keep or Path(scratch), totals)
    print(", ".join(f"{count} {what}" for what, count in totals.items()))
    return 1 if totals["differences"] or not totals["buffers"] else 0


if __name__ == "__main__":
    sys.exit(main())
