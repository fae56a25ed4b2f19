import random
from dataclasses import replace
from itertools import permutations

import pytest

from shader_lsp.ide.layout.optimize_order import footprint, savings, smaller_order
from shader_lsp.ide.layout.structs import structs_in
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.reordering.workspace_reorder import reorder_everywhere
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.semantics.layout import layout_of
from tests.ide.markers import Marked
from tests.support.snippets import tidy
from tests.support.steps import finished

WASTEFUL = "struct S { float a; vec4 b; float c; };\nlayout(std430) buffer B { S all_[]; };\n"
WGSL_USE = "\n@group(0) @binding(0) var<storage> s: S;"


HLSL = "struct S { float a; float4 b; float c; }; ConstantBuffer<S> buffer;\n"
SIX = "{1, 2, 2, 2, 2, 3}"


def edits(shader):
    _, name = next(savings(shader.analysis))
    return finished(reorder_everywhere(shader.analysis, name.start, Readers(shader.workspace)))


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
        *(
            ("hlsl", HLSL + known + wrapper.replace("CODE", code))
            for wrapper in ("CODE", "\n#ifdef OFF\nCODE\n#endif", "\n#if 0\n#if 0\nCODE\n#endif\n#endif")
            for known, code in (
                ("struct D : S { };", f"static D d = {SIX};"),
                ("struct D : S { int d; };", "static D d = {1, 2, 2, 2, 2, 3, 4};"),
                ("struct O { S s; };", f"static O o = {SIX};"),
                ("struct O { S s[1]; }; typedef O T;", f"static T o = {SIX};"),
                ("struct O { S s; };\n#define T O\n", f"static T o = {SIX};"),
                ("static S s;", "static float six[6] = { s };"),
                ("struct O { S s; }; static float six[6];", "O f() { return (O)six; }"),
                ("", f"struct D : S {{ }}; static D d = {SIX};"),
                (f"template<class T> T make() {{ T t = {SIX}; return t; }}", "S f() { return make<S>(); }"),
                ("template<class T> struct Box { T t; };", f"static Box<S> box = {SIX};"),
            )
        ),
        ("hlsl", HLSL + f"struct D : S {{ }};\n#define MAKE(name) D name = {SIX}"),
        ("glsl", WASTEFUL + "struct O { S s; };\n#if 0\nO o = {{1.0, vec4(0), 2.0}};\n#endif"),
        (
            "glsl",
            WASTEFUL
            + "struct O { S s; };\n#if A\nstruct P { O o; };\n#endif\n#if B\nP p = {{{1, vec4(0), 2}}};\n#endif",
        ),
        ("wgsl", "struct S { a: f32, b: vec4f, c: f32 } const k = S(1, vec4f(), 2);" + WGSL_USE),
    ],
)
def test_no_action_where_the_order_matters(language, source):
    shader = Marked(language, source)
    with pytest.raises(RefusalError, match=r"in test\.\w+, line"):
        edits(shader)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", WASTEFUL + "#if 0\nfloat f() { S s = all_[0]; return s.a; }\n#endif"),
        ("glsl", WASTEFUL + "struct O { S s; int i; }; O f() { return O(all_[0], 1); }"),
        ("glsl", WASTEFUL + "#ifdef __cplusplus\ninline S make() { return S{}; }\n#endif"),
        ("hlsl", HLSL + "struct D : S { int d; }; static D d = (D)0;"),
        ("hlsl", HLSL + "cbuffer Other { float x; float4 y; float z; };"),
    ],
)
def test_uses_that_go_by_name_are_no_obstacle(language, source):
    assert len(edits(Marked(language, source))) == 1


def test_no_action_where_another_includer_constructs_it():
    shader = Marked("glsl", WASTEFUL, name="a.glsl")
    assert edits(shader)
    shader.write("b.frag", '#include "a.glsl"\nS s = S(1.0, vec4(0), 2.0);')
    with pytest.raises(RefusalError, match=r"by their order in b\.frag, line 2"):
        edits(shader)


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
