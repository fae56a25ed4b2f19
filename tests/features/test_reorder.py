import random
from dataclasses import replace
from itertools import permutations

import pytest

from shader_lsp.features.laid_out import structs_in
from shader_lsp.features.reorder import reordering
from shader_lsp.features.smaller_order import footprint, savings, smaller_order
from shader_lsp.semantics.layout import layout_of
from tests.features.markers import Marked
from tests.support.snippets import tidy

WASTEFUL = "struct S { float a; vec4 b; float c; };\nlayout(std430) buffer B { S all_[]; };\n"
WGSL_USE = "\n@group(0) @binding(0) var<storage> s: S;"


def edits(shader, units=()):
    return [edit for each in savings(shader.analysis) if (edit := reordering(shader.analysis, *each, units))]


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        (
            "glsl",
            """
            layout(std140) uniform U { // of the block
                // Above a,
                // on two lines.
                float a; // beside a

                /* above b */ layout(row_major) mat4 b;
                float c; /* beside
                            c */
                // At the end.
            } u;
            """,
            """
            layout(std140) uniform U { // of the block
                /* above b */ layout(row_major) mat4 b;
                // Above a,
                // on two lines.
                float a; // beside a
                float c; /* beside
                            c */
                // At the end.
            } u;
            """,
        ),
        (
            "glsl",
            "layout(std140) uniform U { vec3 a, b; highp float c, d; };",
            "layout(std140) uniform U { vec3 a; highp float c; vec3 b; highp float d; };",
        ),
        (
            "glsl",
            "layout(std430) buffer B {\r\n\tint a; // é\r\n\tvec4 b;\r\n\tint c; vec4 rest[]; };",
            "layout(std430) buffer B {\r\n\tvec4 b;\r\n\tint a; // é\r\n\tint c;\r\n\tvec4 rest[]; };",
        ),
        (
            "glsl",
            "layout(std430) buffer B {\n int a;\n int b; // b\n vec4 c;\n vec2 d; };",
            "layout(std430) buffer B {\n vec4 c;\n vec2 d;\n int a;\n int b; // b\n };",
        ),
        ("glsl", WASTEFUL, WASTEFUL.replace("float a; vec4 b;", "vec4 b; float a;")),
        ("hlsl", "cbuffer C { float a; float4 b; float c; };", "cbuffer C { float4 b; float a; float c; };"),
        (
            "wgsl",
            "struct S {\n  a: f32, // a\n  @align(16) b: array<f32, 4>,\n  c: f32\n}" + WGSL_USE,
            "struct S {\n  @align(16) b: array<f32, 4>,\n  a: f32, // a\n  c: f32,\n}" + WGSL_USE,
        ),
    ],
)
def test_reordering_keeps_comments_and_ends_the_hint(language, before, after):
    shader = Marked(language, before)
    assert [each.code for each in shader.hints] == ["smaller-order"]
    shader.apply(edits(shader))
    assert shader.text == tidy(after)
    assert shader.errors == shader.hints == []


def test_the_hint_gives_both_sizes():
    shader = Marked("glsl", "layout(std140) uniform «U» { float a; vec3 b; vec3 c; vec4 d; vec2 e; vec3 f; float g; };")
    [hint] = shader.hints
    assert hint.message.startswith("96 bytes, could be 80")
    shader.assert_marks([hint.location])


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "layout(std140) uniform U { vec3 a; float b; };"),
        ("glsl", "layout(std140) uniform U { float a; layout(offset = 16) vec4 b; float c; };"),
        ("glsl", "layout(std140) uniform U { float a; vec4 b; Missing c; };"),
        ("glsl", "uniform DriverDecides { float a; vec4 b; float c; };"),
        ("hlsl", "cbuffer C { float a : packoffset(c0); float4 b : packoffset(c1); float c : packoffset(c2); };"),
    ],
)
def test_no_hint(language, source):
    assert Marked(language, source).hints == []


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", WASTEFUL + "S s = S(1.0, vec4(0), 2.0);"),
        ("glsl", WASTEFUL + "S s[1] = {{1.0, vec4(0), 2.0}};"),
        ("glsl", WASTEFUL + "S s = S(1.0, missing);"),
        ("glsl", WASTEFUL + "#if 0\nS s = S(1.0, vec4(0), 2.0);\n#endif"),
        ("glsl", WASTEFUL + "#define MAKE S(1.0, vec4(0), 2.0)"),
        ("glsl", WASTEFUL + "in S s;"),
        ("glsl", WASTEFUL.replace("vec4 b;", "\n#if 1\nvec4 b;\n#endif\n")),
        ("glsl", "#define MEMBERS vec4 b; float c;\nlayout(std140) uniform U { float a; MEMBERS };"),
        ("hlsl", "struct S { float a; float4 b; float c; }; ConstantBuffer<S> c; static S s = {1, 2, 2, 2, 2, 3};"),
        ("wgsl", "struct S { a: f32, b: vec4f, c: f32 } const k = S(1, vec4f(), 2);" + WGSL_USE),
    ],
)
def test_no_action_where_the_order_matters(language, source):
    shader = Marked(language, source)
    assert list(savings(shader.analysis))
    assert edits(shader) == []


def test_no_action_where_another_includer_constructs_it():
    shader = Marked("glsl", WASTEFUL, name="a.glsl")
    assert edits(shader)
    other = shader.write("b.frag", '#include "a.glsl"\nS s = S(1.0, vec4(0), 2.0);')
    assert edits(shader, [shader.workspace.analyze(other, shader.settings)]) == []


@pytest.mark.parametrize(
    ("language", "start", "types"),
    [
        ("glsl", "layout(std140) uniform U", "float vec2 vec3 vec4 mat3"),
        ("glsl", "layout(std430) buffer U", "float vec2 vec3 vec4 mat2"),
        ("hlsl", "cbuffer U", "float float2 float3 float4"),
    ],
)
def test_the_order_found_is_the_best_one(language, start, types):
    chance = random.Random(1)
    for _ in range(25):
        members = "".join(f"{chance.choice(types.split())} m{number};" for number in range(5))
        [use] = structs_in(Marked(language, f"{start} {{ {members} }};").analysis.blocks[0])
        orders = (replace(use.struct, members=each) for each in permutations(use.struct.members))
        best = min(footprint(each, layout_of(each, use.block.rules)) for each in orders)
        saving = smaller_order(use)
        assert (saving.smaller_size if saving else footprint(use.struct, use.layout)) == best, members
