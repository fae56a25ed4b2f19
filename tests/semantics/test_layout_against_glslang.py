"""Random blocks get glslang's offsets, strides and sizes."""

import random
import re
import subprocess
from collections import defaultdict

import pytest

from shader_lsp.ide.layout.table import block_layout
from shader_lsp.semantics.layout import round_up
from shader_lsp.semantics.model.options import Target
from tests.support.programs import require_program
from tests.support.snippets import Shader

BLOCKS = 30
PRELUDE = """#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
"""
PREFIXES = {"": "float", "i": "int", "b": "bool", "d": "double", "f16": "float16_t", "u8": "uint8_t", "i64": "int64_t"}


def random_member(rng, name, structs):
    prefix = rng.choice([*PREFIXES, "", "", ""])
    matrix = f"{rng.choice(['', '', 'd', 'f16'])}mat{rng.randint(2, 4)}x{rng.randint(2, 4)}"
    choices = [PREFIXES[prefix], f"{prefix}vec{rng.randint(2, 4)}", f"{prefix}vec3", matrix]
    dimensions = "".join(f"[{rng.randint(1, 3)}]" for _ in range(rng.choice([0, 0, 0, 1, 1, 2])))
    return f"{rng.choice(choices + rng.sample(structs, bool(structs)))} {name}{dimensions};"


def random_block(rng, number, structs):
    lines = []
    for index in range(rng.randint(1, 6)):
        # Offsets are far apart and a multiple of every alignment, so that they are always valid.
        extra = ["row_major", "column_major", f"align = {1 << rng.randint(2, 6)}", f"offset = {index << 22}"]
        layout = f"layout({', '.join(rng.sample(extra, rng.randint(1, 2)))}) " if rng.random() < 0.3 else ""
        lines.append(layout + random_member(rng, f"m{index}", structs))
    if rng.random() < 0.2:
        lines.append(f"{rng.choice([*structs, 'vec3'])} tail[];")
    layout = rng.choice(["std140", "std430", "scalar"]) + rng.choice(["", "", ", row_major", ", align = 32"])
    return f"layout({layout}, binding = {number}) buffer B{number} {{ {' '.join(lines)} }} b{number};"


def random_shader(rng):
    structs, lines = [], []
    for number in range(4):
        members = " ".join(random_member(rng, f"f{index}", structs[:2]) for index in range(rng.randint(1, 4)))
        lines.append(f"struct S{number} {{ {members} }};")
        structs.append(f"S{number}")
    lines += [random_block(rng, number, structs) for number in range(BLOCKS)]
    uses = " ".join(f"b{number}.m0 = b{number}.m0;" for number in range(BLOCKS))  # reflection skips unused blocks
    return PRELUDE + "\n".join(lines) + f"\nvoid main() {{ {uses} }}\n"


class Decorations:
    """The layout that a SPIR-V listing states."""

    def __init__(self, listing):
        self.types = {match[1]: match[2].split() for match in re.finditer(r"(%\w+) = (OpType.*)", listing)}
        self.numbers = defaultdict(dict)
        pattern = r"Op(?:Member)?Decorate (%\w+)( \d+)? (Offset|ArrayStride|MatrixStride) (\d+)"
        for target, member, name, number in re.findall(pattern, listing):
            self.numbers[target, member.strip()][name] = int(number)

    def members(self, struct):
        for index, type_ in enumerate(self.types[struct][1:]):
            numbers, strides = self.numbers[struct, str(index)], []
            while "Array" in self.types[type_][0]:
                strides.append(self.numbers[type_, ""]["ArrayStride"])
                type_ = self.types[type_][1]
            nested = list(self.members(type_)) if self.types[type_][0] == "OpTypeStruct" else []
            yield numbers["Offset"], strides, numbers.get("MatrixStride"), nested


def our_members(layout):
    for placed in layout.members:
        strides, level = [], placed.layout
        while level.element:
            strides.append(level.array_stride)
            level = level.element
        yield placed.offset, strides, placed.layout.matrix_stride, list(our_members(placed.layout))


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("seed", range(8))
def test_random_blocks(seed, glslang, tmp_path):
    source, binary = tmp_path / "blocks.comp", tmp_path / "blocks.spv"
    source.write_text(random_shader(random.Random(seed)))
    reflection = run(glslang, "-V", "-q", source, "-o", binary)
    ends = dict(re.findall(r"^(B\d+): offset -1, type \w+, size (\d+)", reflection, re.MULTILINE))
    decorations = Decorations(run(require_program("spirv-dis"), binary))
    shader = Shader(source.read_text(), "blocks.comp", target=Target.VULKAN)
    assert (shader.codes, len(shader.analysis.blocks)) == ([], BLOCKS)
    for block in shader.analysis.blocks:
        layout = block_layout(block)
        assert list(our_members(layout)) == list(decorations.members(f"%{block.name}")), block.name
        # glslang's size ends with the last member. It counts a runtime array as one element, and takes the last
        # member to have the block's matrix order, although its own SPIR-V does not.
        last = layout.members[-1].member
        if last.name != "tail" and ("row_major" in last.qualifiers.layout) == block.is_row_major:
            end = int(ends[block.name])
            assert layout.members[-1].offset + layout.members[-1].size == end, block.name
            assert layout.size == (end if block.rules.name == "scalar" else round_up(end, layout.align)), block.name
