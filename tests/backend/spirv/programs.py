"""Compute shaders that report numbers. In a snippet, a line `a / b => 3, -2` says what an expression gives there.

Numbers with a point are compared as floats, and the others as 32-bit integers. What comes before a line `---` stands
at file scope. Bindings 1 (storage) and 2 (uniform) hold the floats 0, 1, 2 and so on, so a float that is read from
them tells its offset in words. Binding 3 starts as zeros.
"""

import struct
from array import array
from dataclasses import dataclass

import pytest

from shader_lsp.semantics.model.options import Target
from tests.backend.spirv.modules import compiled
from tests.support.snippets import tidy

COUNTING = array("f", range(4096)).tobytes()
_UNWRITTEN = b"\xad" * (1 << 14)


@dataclass(frozen=True)
class Dialect:
    file: str
    frame: str
    report: str
    spellings: dict  # by kind: the scalar, and the start of a vector's name
    float_bits: str

    def type(self, kind, width):
        scalar, vector = self.spellings[kind]
        return scalar if width == 1 else vector.replace("N", str(width))

    def reporting(self, expression, kind, width, start):
        kind = "f" if kind == "f" else "i"
        parts = ["seen"] if width == 1 else [f"seen.{axis}" for axis in "xyzw"[:width]]
        bits = self.float_bits if kind == "f" else ""
        stores = " ".join(f"results[{at}] = {bits}({part});" for at, part in enumerate(parts, start))
        return self.report.format(type=self.type(kind, width), expression=expression, stores=stores)

    def program(self, declarations, statements, size=1):
        return self.frame.format(declarations=declarations, statements="\n".join(statements), size=size)


GLSL = Dialect(
    "test.comp",
    "#version 460\n{declarations}\nlayout(binding = 0) buffer Results {{ int results[]; }};\n"
    "layout(local_size_x = {size}) in;\nvoid main() {{\n{statements}\n}}\n",
    "{{ {type} seen = {type}(({expression})); {stores} }}",
    {"f": ("float", "vecN"), "i": ("int", "ivecN"), "u": ("uint", "uvecN"), "b": ("bool", "bvecN")},
    "floatBitsToInt",
)
HLSL = Dialect(
    "test.hlsl",
    "{declarations}\nRWStructuredBuffer<int> results : register(u0);\n"
    "[numthreads({size}, 1, 1)]\nvoid main(uint lane : SV_GroupIndex) {{\n{statements}\n}}\n",
    "{{ {type} seen = ({type})({expression}); {stores} }}",
    {"f": ("float", "floatN"), "i": ("int", "intN"), "u": ("uint", "uintN"), "b": ("bool", "boolN")},
    "asint",
)
WGSL = Dialect(
    "test.wgsl",
    "{declarations}\n@group(0) @binding(0) var<storage, read_write> results: array<i32>;\n"
    "@compute @workgroup_size({size})\nfn main(@builtin(local_invocation_index) lane: u32) {{\n{statements}\n}}\n",
    "{{ let seen = {type}({expression}); {stores} }}",
    {"f": ("f32", "vecNf"), "i": ("i32", "vecNi"), "u": ("u32", "vecNu"), "b": ("bool", "vecN<bool>")},
    "bitcast<i32>",
)


def numbers_in(data, kind, width, start):
    return list(struct.unpack_from(f"<{width}{'f' if kind == 'f' else 'i'}", data, 4 * start))


def comparable(numbers, kind):
    if kind == "f":
        return pytest.approx(numbers, rel=1e-3, abs=1e-3)
    return [(int(number) + (1 << 31)) % (1 << 32) - (1 << 31) for number in numbers]


def _number(text):
    return float(text) if "." in text else {"true": 1, "false": 0}[text] if text.isalpha() else int(text, 0)


def execute(lavapipe, dialect, source, data=COUNTING, overrides=None, **settings):
    """The buffers afterwards."""
    target = Target.WEBGPU if dialect is WGSL else Target.VULKAN
    module, _ = compiled(source, name=dialect.file, target=target, **settings)
    return lavapipe.run(module, [_UNWRITTEN, data, data, b""], overrides)


def check_numbers(lavapipe, dialect, snippet, size=1, **options):
    """Gives what the shader left in binding 3."""
    declarations, _, body = tidy(snippet).rpartition("---\n")
    statements, claims, start = [], [], 0
    for line in body.splitlines():
        expression, is_claim, answer = line.partition(" => ")
        if is_claim:
            expected = [_number(each.strip()) for each in answer.partition("//")[0].split(",")]
            place = "f" if isinstance(expected[0], float) else "i", len(expected), start
            claims.append((expression.strip(), expected, place))
            line, start = dialect.reporting(expression, *place), start + len(expected)
        statements.append(line)
    results, _, _, written = execute(lavapipe, dialect, dialect.program(declarations, statements, size), **options)
    wrong = [
        f"{expression} gives {found}, not {expected}"
        for expression, expected, place in claims
        if (found := numbers_in(results, *place)) != comparable(expected, place[0])
    ]
    assert claims
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)
    return written
