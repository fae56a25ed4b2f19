import pytest

from tests.features.markers import Marked

ES = "#version 300 es\nprecision highp float;\n"


@pytest.mark.parametrize(
    ("language", "source", "mended"),
    [
        ("glsl", "float f(float colour) { return color; }", "return colour;"),
        ("glsl", "struct Scene { int a; }; int f(Scene scene) { return scenne.a; }", "return scene.a;"),
        ("hlsl", "struct S { float reach; }; float f(S s) { return s.raech; }", "s.reach;"),
        ("wgsl", "fn f(v: vec3f) -> vec3f { return normalise(v); }", "normalize(v)"),
        ("glsl", "int f() {\n  int a = 1\n  return a;\n}", "a = 1;\n"),
        ("hlsl", "int f() {\n  int a = 1\n  return a;\n}", "a = 1;\n"),
        ("wgsl", "fn f() -> i32 {\n  let a = 1\n  return a;\n}", "a = 1;\n"),
        ("glsl", "int f(float x) { int a = x * 2.0; return a; }", "a = int(x * 2.0);"),
        ("glsl", "ivec2 f(vec2 x) { return x; }", "return ivec2(x);"),
        ("glsl", "void f(vec4 x, out vec3 y) { y = x; }", "y = vec3(x);"),
        ("glsl", "void f(float x, out vec3 y) { y = x; }", "y = vec3(x);"),
        ("glsl", "void f(int x) { if (x) {} }", "if (bool(x))"),
        ("glsl", "float f(vec2 v, float i) { return v[i]; }", "v[int(i)]"),
        ("glsl", "void g(int a, int b) {} void f(float x) { g(1, x); }", "g(1, int(x))"),
        ("glsl", "#define HALF 0.5\nint f() { return HALF; }", "return int(HALF);"),
        ("glsl", f"{ES}float f(int i, float x) {{ return i * x; }}", "float(i) * x"),
        ("glsl", f"{ES}float f(int i, float x) {{ return pow(x, i); }}", "pow(x, float(i))"),
        ("wgsl", "fn f(x: f32) -> i32 { let a: i32 = x; return a; }", "= i32(x);"),
        ("wgsl", "fn f(x: f32) -> u32 { return x + 1; }", "return u32(x + 1);"),
        ("wgsl", "fn f(i: i32, x: f32) -> f32 { return x * i; }", "x * f32(i)"),
        ("wgsl", "fn f(i: u32, x: f32) -> f32 { return pow(x, i); }", "pow(x, f32(i))"),
        ("wgsl", "fn g(a: u32) {} fn f(x: f32) { g(x); }", "g(u32(x))"),
        ("wgsl", "fn f(x: f32) { var a = 1; a = x; _ = a; }", "a = i32(x);"),
        ("hlsl", "float3 f(float4 x) { float3 a = x; return a; }", "a = (float3)x;"),
        ("hlsl", "float3 f(float4 x) { return x * 2; }", "return (float3)(x * 2);"),
        (
            "glsl",
            "#version 450\nlayout(scalar, binding = 0) buffer B { int a; };",
            "450\n#extension GL_EXT_scalar_block_layout",
        ),
        ("wgsl", "fn f(a: f16) {}", "enable f16;\n"),
    ],
)
def test_a_fix_leaves_no_diagnostic(language, source, mended):
    shader = Marked(language, source)
    assert shader.codes
    shader.apply(shader.fixes()[:1])
    assert mended in shader.text
    assert shader.codes == []


@pytest.mark.parametrize(
    "source",
    [
        "vec4 f(vec2 x) { return x; }",
        "struct Scene { int a; }; int f() { return scenne.a; }",
        "struct S { int a; }; int f(S s) { return s; }",
        "#define BAD int a = 0.5; a++\nvoid f() { BAD; }",
        "#define NAME color\nfloat f(float colour) { return NAME; }",
    ],
)
def test_no_fix_where_none_would_mend_the_error(source):
    shader = Marked("glsl", source)
    assert shader.errors
    assert shader.fixes() == []


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "void f() {\r\n\tint a;\r\n}"),
        ("hlsl", "void f() {\r\n\tint a;\r\n}"),
        ("wgsl", "fn f() {\r\n\tlet a = 1;\r\n}"),
    ],
)
def test_silencing_adds_a_comment_above(language, source):
    shader = Marked(language, source)
    shader.apply(shader.fixes())
    assert "{\r\n\t// shader-lsp: ignore unused-variable\r\n\t" in shader.text
    assert shader.hints == []
