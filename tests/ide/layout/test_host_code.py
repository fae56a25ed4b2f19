"""The emitted code is compiled or run, and must report the offsets that `layout_of` gives."""

import json
import re
from math import prod

import pytest

from shader_lsp.ide.layout.alternate_rules import known_rules, under_rule
from shader_lsp.ide.layout.host_code import HOST_LANGUAGES, Choices, Source, why_not_expressible
from shader_lsp.ide.layout.table import block_layout
from shader_lsp.semantics.model.options import Target
from shader_lsp.semantics.model.types import Array, Matrix, Struct
from tests.ide.layout.host_tools import compiled, run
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


@pytest.fixture(scope="module")
def every_language():
    """Their inner structs share a name, and so are told apart."""
    blocks = [each for language, source in SHADERS.items() for each in blocks_of(language, source)]
    blocks = [each for each in blocks if each[0].name != "Inner"]
    return blocks, list(probes(blocks))


@pytest.mark.parametrize("library", ["glm", "directxmath"])
def test_offsets_with_a_cpp_library(every_language, library, tmp_path):
    blocks, found = every_language
    code = emitted("cpp", blocks, libraries=[library], namespace=("game", "gpu"))
    assert {"glm": "glm::mat3x4 d;", "directxmath": "DirectX::XMFLOAT3X4 d;"}[library] in code
    if library == "directxmath":  # its matrices have no rows to index
        found = [each for each in found if not each[1].endswith("]")]
    line = '{{ game::gpu::{0} v; printf("%d\\n", (int)((char *)&v{1} - (char *)&v)); }}'
    program = "\n".join([code, "#include <stdio.h>\nint main() {", *(line.format(*each) for each in found), "}\n"])
    assert [*map(int, compiled("cpp", program, tmp_path).split())] == [each[2] for each in found]


@pytest.mark.parametrize("libraries", [[], ["unity"]])
def test_csharp_offsets(every_language, libraries, tmp_path):
    blocks, found = every_language
    code = emitted("csharp", blocks, libraries=libraries, namespace=("Game", "Gpu"))
    assert ("UnityEngine.Vector3 b;" in code) == bool(libraries)
    line = "{{ var v = new Game.Gpu.{0}(); Mark(ref v{1}); Find(ref v); }}"
    program = (
        code
        + """
        static class Program {
            static System.Span<byte> Bytes<T>(ref T it) where T : struct {
                return MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref it, 1));
            }
            static void Mark<T>(ref T part) where T : struct { Bytes(ref part).Fill(1); }
            static void Find<T>(ref T whole) where T : struct {
                var bytes = Bytes(ref whole).ToArray();
                var size = bytes.Length == Marshal.SizeOf(whole) ? bytes.Length : -1;
                System.Console.WriteLine(System.Array.IndexOf(bytes, (byte)1) + " " + size);
            }
            static void Main() {
    """
    )
    output = compiled("csharp", "\n".join([program, *(line.format(*each) for each in found), "}}"]), tmp_path)
    sizes = {block.name: block_layout(block).size for block, _ in blocks}
    assert output.splitlines() == [f"{offset} {sizes[name]}" for name, _, offset, _ in found]


def test_typescript_views(every_language, tmp_path):
    blocks, found = every_language
    # Numbers lie in one flat array, whose first element stands for the rest here.
    found = [each for each in found if set(re.search(r"[][0-9]*$", each[1])[0]) <= set("[0]")]
    paths = [(name, re.sub(r"(\[0])+$", "", path)) for name, path, *_ in found]
    lines = [f"console.log(start(view{name}(new ArrayBuffer(4096), 64){path}) - 64);" for name, path in paths]
    lines.append("function start(it: any): number { return it.byteOffset ?? start(it.value ?? it[0]); }")
    kinds = "const s = viewBstd430(); const typed: [Float32Array, Uint32Array, Float64Array, Uint16Array, Uint8Array,"
    kinds += " BigInt64Array] = [s.d, s.c, s.l, s.m, s.n, s.o]; console.log(typed.map((it) => it.length).join(' '));"
    output = compiled("typescript", "\n".join([emitted("typescript", blocks), *lines, kinds]), tmp_path)
    assert [*map(int, output.split())] == [*(each[2] for each in found), 12, 1, 3, 1, 1, 1]


def test_rust_with_glam_and_bytemuck(every_language, tmp_path):
    """In the scalar block, a vector of four floats may not lie where glam's would."""
    blocks = [*every_language[0], *blocks_of("glsl", MISALIGNED)]
    code = emitted("rust", blocks, libraries=["glam", "bytemuck"])
    expected = [
        "aligned: glam::Vec4",
        "whole: glam::Mat4",
        "shifted: [f32; 4]",
        "inside: [f32; 4]",
        "d: [glam::Vec4; 3]",
    ]
    assert [each for each in expected if f"pub {each}," not in code] == []
    main = """fn main() {
        let mut it: Tight = bytemuck::Zeroable::zeroed();
        it.aligned = glam::Vec4::new(1.0, 2.0, 3.0, 4.0);
        println!("{:?}", &bytemuck::cast_slice::<u8, f32>(bytemuck::bytes_of(&it))[15..18]);
    }"""
    assert compiled("rust", code + main, tmp_path, crates=True) == "[0.0, 1.0, 2.0]\n"


MISALIGNED = """
    struct Part { vec4 inside; };
    layout(scalar) buffer Tight { mat4 whole; vec4 aligned; float a; vec4 shifted; Part part; vec3 b; };
"""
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


def test_awkward_names_and_runtime_arrays_in_csharp(tmp_path):
    more = "layout(std430) buffer Float3 { vec3 Float3; float string; float Equals; float System; float Length[2]; } x;"
    main = """static class Program { static void Main() {
        var it = new lambda_rest { value = new Padded_vec3 { value = new Float3_2(1, 2, 3) } };
        System.Console.Write(it.value.value[2] + " " + ShaderConstants.LAMBDA_REST_OFFSET);
    } }"""
    assert compiled("csharp", emitted("csharp", blocks_of("glsl", AWKWARD + more)) + main, tmp_path) == "3 48"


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


def test_a_buffer_of_plain_numbers_does_not_take_the_name_of_a_system_type(tmp_path):
    code = emitted("cpp", blocks_of("hlsl", "StructuredBuffer<uint> counts;"))
    assert "struct uint_ {" in code
    compiled("cpp", f"#include <cstdlib>\n{code}int main() {{}}\n", tmp_path)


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


REMARKS = [
    "ends with \\ ",
    "ends with ??/",
    "*\u200b/ \u202e turned \x85 #error \u2028 #error \x0c \x1b[0m",
    "``` compile_error!() <b> & </summary> [x]",
    "@ts-expect-error",
    "coding: nothing",
]
DOCUMENTED = (
    "// Closes */ early\nstruct Lamp {\n"
    + "".join(f"/* {each}\n*/\nm{index}: f32,\n" for index, each in enumerate(REMARKS))
    + "last: f32, // in lumens\n}\n@group(2) @binding(5) var<storage> lamp: Lamp;"
)
USES = {
    "c": '#include <stdio.h>\nint main(void) { printf("%d", (int)offsetof(Lamp, last) + TEST_LAMP_BINDING); }\n',
    "cpp": '#include <cstdio>\nint main() { printf("%d", int(offsetof(Lamp, last) + TEST_LAMP_BINDING)); }\n',
    "rust": 'fn main() { print!("{}", core::mem::offset_of!(Lamp, last) as u32 + TEST_LAMP_BINDING); }',
    "csharp": "class P { static void Main() { System.Console.Write("
    '(int)Marshal.OffsetOf<Lamp>("last") + ShaderConstants.TEST_LAMP_BINDING); } }',
    "typescript": "console.log(viewLamp().last.byteOffset + TEST_LAMP_BINDING);",
    "numpy": 'print(Lamp.fields["last"][1] + TEST_LAMP_BINDING)',
}


@pytest.mark.parametrize("host", USES)
def test_comments_carry_over_and_stay_comments(host, tmp_path):
    code = emitted(host, blocks_of("wgsl", DOCUMENTED))
    assert [each for each in ("early", "in lumens", "turned", "ends with ??/") if each not in code] == []
    assert host != "rust" or "```" not in code
    assert compiled(host, code + USES[host], tmp_path).strip() == "29"
