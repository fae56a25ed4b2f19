"""The emitted code is compiled or run, and must report the offsets that `layout_of` gives."""

import json
import re
import subprocess
from math import prod

import pytest

from shader_lsp.ide.layout.alternate_rules import known_rules, under_rule
from shader_lsp.ide.layout.host_code import HOST_LANGUAGES, Choices, Source, why_not_expressible
from shader_lsp.ide.layout.table import block_layout
from shader_lsp.semantics.model.options import Target
from shader_lsp.semantics.model.types import Array, Matrix, Struct
from tests.ide.markers import Marked
from tests.support.programs import require_program

GLSL_MEMBERS = """
    float a; vec3 b; bool c; mat3 d; float e[3]; vec3 f[2][2]; layout(row_major) mat2x3 g; Inner h; float i;
    Inner j[2]; float k; dvec3 l; float16_t m; uint8_t n; int64_t o; mat3 p[2]; float q;
"""
SHADERS = {
    "glsl": "#extension GL_EXT_shader_explicit_arithmetic_types : enable\nstruct Inner { double x; vec3 y; };"
    + "".join(
        f"layout({rule}) buffer B{rule} {{ {GLSL_MEMBERS} }} {rule}_;" for rule in ("std140", "std430", "scalar")
    ),
    "hlsl": """
        struct Inner { float3 x; float y[2]; };
        cbuffer Packed { float a; float2 b; float3x3 c; float d; float e[3]; float2 f; Inner g; float h; Inner i[2];
                         int j; row_major float2x3 k; bool l; float2x2 m[2]; float n; float1x3 o; double p; };
        struct Element { float3 a; double b; half c; Inner d[2]; }; StructuredBuffer<Element> elements;
    """,
    "wgsl": """
        struct Inner { x: vec3f, @size(32) y: atomic<u32> }
        struct Outer { a: f32, @align(32) b: vec2i, c: mat3x3f, d: array<vec3u, 2>, e: array<Inner, 2>, f: mat4x2f }
        @group(0) @binding(0) var<storage, read_write> outer: Outer;
    """,
}


def blocks_of(language, source):
    shader = Marked(language, source, target=Target.D3D if language == "hlsl" else None)
    return [(block, shader.analysis) for block in shader.analysis.blocks]


def emitted(host, blocks, **choices):
    assert not any(why_not_expressible(block) for block, _ in blocks)
    return HOST_LANGUAGES[host].write([Source(analysis, [block]) for block, analysis in blocks], Choices(**choices))


def leaves(type_, layout, offset, path):
    """Each scalar, vector, column or row: the steps to it in the host's code, and our offset."""
    if isinstance(type_, Struct):
        for placed in layout.members:
            yield from leaves(placed.member.type, placed.layout, offset + placed.offset, (*path, placed.member.name))
        return
    if isinstance(type_, Array):
        count, stride, part = type_.length, layout.array_stride, (type_.element, layout.element)
    elif isinstance(type_, Matrix) and layout.matrix_stride:
        count, stride, part = type_.rows if layout.is_row_major else type_.columns, layout.matrix_stride, (None, None)
    else:
        yield path, offset
        return
    for index in range(count):
        yield from leaves(*part, offset + index * stride, (*path, index))


def resolved(dtype, path):
    """The path as the host's code has it, with its `value` wrappers and `_last` parts, and NumPy's offset."""
    steps, offset, shape, holder, name = [], 0, (), None, None
    for step in path:
        if not shape and dtype.names and dtype.names[0] == "value" != step:
            steps.append("value")
            dtype, shape = dtype["value"].base, dtype["value"].shape
        if isinstance(step, int) and step < shape[0]:
            shape = shape[1:]
            offset += step * dtype.itemsize * prod(shape)
        else:
            if isinstance(step, int):
                steps.pop()
                dtype, offset, step = *holder, f"{name}_last"
            holder, name = (dtype, offset), step
            field, start = dtype.fields[step]
            dtype, shape, offset = field.base, field.shape, offset + start
        steps.append(step)
    return steps, offset


def probes(blocks):
    """For each leaf: its block, its designator in C or Rust, our offset, and NumPy's."""
    dtypes = {}
    exec(emitted("numpy", blocks), dtypes)
    for block, _ in blocks:
        layout = block_layout(block)
        assert dtypes[block.name].itemsize == layout.size
        for path, ours in leaves(block.struct, layout, 0, ()):
            steps, theirs = resolved(dtypes[block.name], path)
            yield (
                block.name,
                "".join(f"[{each}]" if isinstance(each, int) else f".{each}" for each in steps),
                ours,
                theirs,
            )


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def compiled(host, text, folder):
    source, program = folder / f"main.{'rs' if host == 'rust' else host}", folder / "main"
    source.write_text(text)
    strict = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
    compiler, *flags = {
        "c": ["cc", "-std=c11", *strict],
        "cpp": ["c++", "-std=c++11", *strict],
        "rust": ["rustc", "--edition=2021", "-Dwarnings", "-Adead_code"],
    }[host]
    run(require_program(compiler), *flags, source, "-o", program)
    return run(program)


@pytest.mark.parametrize("language", SHADERS)
def test_numpy_offsets(language):
    found = list(probes(blocks_of(language, SHADERS[language])))
    assert len(found) > 10
    assert [each for each in found if each[2] != each[3]] == []


@pytest.mark.parametrize("host", ["c", "cpp", "rust"])
@pytest.mark.parametrize("language", SHADERS)
def test_compiled_offsets(language, host, tmp_path):
    blocks = blocks_of(language, SHADERS[language])
    found = list(probes(blocks))
    if host == "rust":
        line = (
            "{{ let v: {0} = unsafe {{ core::mem::zeroed() }};"
            'println!("{{}}", core::ptr::addr_of!(v{1}) as usize - core::ptr::addr_of!(v) as usize); }}'
        )
        main = "fn main() {"
    else:
        line = '{{ {0} v; printf("%d\\n", (int)((char *)&v{1} - (char *)&v)); }}'
        main = "#include <stdio.h>\nint main(void) {"
    program = "\n".join([emitted(host, blocks), main, *(line.format(*each) for each in found), "}\n"])
    assert [*map(int, compiled(host, program, tmp_path).split())] == [each[2] for each in found]


AWKWARD = """
    struct type { float self; float signed_; float auto; int _pad4; vec4 __proto__; };
    layout(std140) buffer lambda { float register; type type; vec3 rest[]; } one;
    layout(std430) buffer OnlyArray { type items[]; } two;
    layout(std430) buffer _Hidden { float _Values[]; } three;
"""


@pytest.mark.parametrize("host", ["c", "cpp", "rust"])
def test_awkward_names_and_runtime_arrays_compile(host, tmp_path):
    values = "LAMBDA_REST_OFFSET, LAMBDA_REST_STRIDE, ONLYARRAY_ITEMS_STRIDE"
    main = f'fn main() {{ println!("{{}} {{}} {{}}", {values}); }}'
    if host != "rust":
        values = values.replace(" ", " (int)")
        main = f'#include <stdio.h>\nint main(void) {{ printf("%d %d %d", (int){values}); }}\n'
    assert compiled(host, emitted(host, blocks_of("glsl", AWKWARD)) + main, tmp_path).split() == ["48", "16", "32"]


def test_awkward_names_and_runtime_arrays_in_numpy():
    names = {}
    exec(emitted("numpy", blocks_of("glsl", AWKWARD)), names)
    assert (names["lambda_"].itemsize, names["lambda_rest"].itemsize, names["OnlyArray_items"].itemsize) == (48, 16, 32)


SMALL_FLOATS = """
    #extension GL_EXT_bfloat16 : require
    #extension GL_EXT_float_e4m3 : require
    #extension GL_EXT_float_e5m2 : require
    layout(std430) buffer B { floate4m3_t a; fe5m2vec2 b; bfloat16_t c; };
"""


def test_floats_that_no_host_has_are_their_bits(tmp_path):
    blocks, names = blocks_of("glsl", SMALL_FLOATS), {}
    exec(emitted("numpy", blocks), names)
    assert [names["B"][name].base.name for name in "abc"] == ["uint8", "uint8", "uint16"]
    compiled("c", emitted("c", blocks) + "int main(void) {}\n", tmp_path)
    compiled("rust", emitted("rust", blocks) + "fn main() {}\n", tmp_path)


HEADERS = "assert ctype errno float limits locale math signal stdbool stddef stdint stdio stdlib string time"
# What windows.h defines these as.
WINDOWS = "#define near\n#define far\n#define small char\n#define interface struct\n#define IN\n#define OPAQUE 2\n"


@pytest.mark.parametrize("host", ["c", "cpp"])
def test_members_named_like_macros_compile_after_the_usual_headers(host, tmp_path):
    heading = "".join(f"#include <{name}.h>\n" for name in HEADERS.split()) + WINDOWS
    (header := tmp_path / "usual.h").write_text(heading)
    defined = run(require_program("cc"), "-std=c11", "-dM", "-E", header)
    macros = set(re.findall(r"#define ([a-zA-Z]\w*)(?: |$)", defined, re.MULTILINE)) - {"bool", "true", "false"}
    assert {"near", "INT32_MAX", "EDOM"} < macros
    members = " ".join(f"{name}: f32," for name in sorted(macros - {"interface", "static_assert", "NULL", "alignas"}))
    source = f"struct S {{ {members} }} @group(0) @binding(0) var<storage> s: S;"
    text = emitted(host, blocks_of("wgsl", source)[:1])
    assert "float near_;" in text
    compiled(host, f"{heading}{text}int main(void) {{}}\n", tmp_path)


def test_typescript_offsets(tmp_path):
    text = emitted("typescript", blocks_of("glsl", AWKWARD)).replace(" as const;", ";")
    (tmp_path / "main.mjs").write_text(f"{text}console.log(JSON.stringify(lambdaLayout));")
    members = json.loads(run(require_program("node"), tmp_path / "main.mjs"))["members"]
    assert members["type"]["members"]["__proto__"] == {"type": "vec4", "offset": 32, "size": 16}
    assert (members["rest"]["offset"], members["rest"]["arrayStride"]) == (48, 16)


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ("Missing a;", "has an error"),
        ("vec4 a; layout(offset = 4) float b;", "'a' and 'b' overlap"),
        ("float a[]; layout(offset = 0) float b;", "'a' and 'b' overlap"),
    ],
)
def test_what_no_host_struct_can_say(members, reason):
    [(block, _)] = blocks_of("glsl", f"layout(std430) buffer B {{ {members} }};")
    assert reason in why_not_expressible(block)


def test_a_block_under_another_rule():
    [(block, _)] = blocks_of("glsl", "layout(std140) uniform U { float a[2]; vec3 b; };")
    sizes = {name: block_layout(under_rule(block, known_rules()[name])).size for name in ("std140", "std430", "scalar")}
    assert sizes == {"std140": 48, "std430": 32, "scalar": 20}
