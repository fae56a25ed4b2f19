import pytest

from shader_lsp.ide.refactoring.offer import INLINE_VARIABLE
from tests.ide.refactoring.code_motion.checks import check_refusal, refactored

EDITS = [
    (
        "glsl",
        "int f(int a) {\n  int $0b = a + 1;\n  return b * 2 + b;\n}",
        "int f(int a) {\n  return (a + 1) * 2 + (a + 1);\n}",
    ),
    (
        "glsl",
        "int f(int a) { int b = a * 2; return max($0b, 1) + b; }",
        "int f(int a) { return max(a * 2, 1) + a * 2; }",
    ),
    ("glsl", "float f(int a) { float $0b = a; return b / 2; }", "float f(int a) { return float(a) / 2; }"),
    ("glsl", "float f(int a) { float $0b = 2; return a / b; }", "float f(int a) { return a / 2.0; }"),
    ("glsl", "int f(int a) { int $0b = -a; return a-b; }", "int f(int a) { return a-(-a); }"),
    ("glsl", "int f() { int a = 1, $0b = 2, c = b; return c; }", "int f() { int a = 1, c = 2; return c; }"),
    ("glsl", "int f() { int $0b = next();  // once\n return b; }", "int f() { // once\n return next(); }"),
    (
        "glsl",
        "#define SQ(x) x * x\nint f(int a) { int $0b = a + 1; return SQ(b); }",
        "#define SQ(x) x * x\nint f(int a) { return SQ((a + 1)); }",
    ),
    (
        "hlsl",
        "float f(float3 a) { float $0b = a.x; float2 c = b; return b.xx.y; }",
        "float f(float3 a) { float2 c = a.x; return a.x.xx.y; }",
    ),
    ("hlsl", "float f(float a) { int $0b = a * 2; return b; }", "float f(float a) { return (int)(a * 2); }"),
    ("hlsl", "float f() { float2 $0b = {1, 2}; return b.y; }", "float f() { return float2(1, 2).y; }"),
    (
        "wgsl",
        "fn f() -> f32 { let $0b = 16777217.0; return b - 16777216.0; }",
        "fn f() -> f32 { return f32(16777217.0) - 16777216.0; }",
    ),
    ("wgsl", "fn f(a: i32) -> i32 { let $0b = a + 1; return b & 3; }", "fn f(a: i32) -> i32 { return (a + 1) & 3; }"),
    ("wgsl", "fn f() { let $0p = &g; *p = 1; next(); *p = 2; }", "fn f() { *(&g) = 1; next(); *(&g) = 2; }"),
    ("godot", "void fragment() { float $0b = UV.x; ALBEDO = vec3(b); }", "void fragment() { ALBEDO = vec3(UV.x); }"),
]


@pytest.mark.parametrize(("language", "before", "after"), EDITS)
def test_edits(language, before, after):
    assert refactored(INLINE_VARIABLE, language, before) == after


@pytest.mark.parametrize(
    ("language", "source", "reason"),
    [
        ("glsl", "int f() { int $0b = 1; b++; return b; }", "written to"),
        ("glsl", "int f() { int $0b = g; next(); return b; }", "'g'"),
        ("glsl", "int f() { int $0b = next(); return b + b; }", "repeated"),
        ("glsl", "int f(bool c) { int $0b = next(); return c ? b : 0; }", "another condition"),
        ("glsl", "int f(bool c) { int $0b = next(); if (c) return 0; return b; }", "another condition"),
        (
            "glsl",
            "vec4 f(vec2 p) { vec4 $0b = texture(t, p); if (p.x > 0) return b; return p.xyxy; }",
            "another condition",
        ),
        ("glsl", "int f(int a) { int $0b = a; while (g < b) { a--; } return 0; }", "'a'"),
        ("glsl", "int f() { int $0b = data[0]; memoryBarrier(); return b; }", "memory"),
        ("glsl", "int f() { int $0b = g; { int g = 2; return b; } }", "change its meaning"),
        ("glsl", "float f(float a) { precise float $0b = a * a; return b + a; }", "precise"),
        ("glsl", "int f() { int $0b = 1;\n#ifdef X\nb = 2;\n#endif\nreturn b; }", "inactive branch"),
        ("glsl", "int f(int a) { int $0b = a;\n#ifdef X\na = 2;\n#endif\nreturn b; }", "inactive branch"),
        ("glsl", "void h() {\n#ifdef X\ng = 1;\n#endif\n}\nint f() { int $0b = g; h(); return b; }", "globals"),
        ("glsl", "#define LOG(x)\nint f() { int $0b = 1; LOG(b); return b; }", "a macro"),
        ("glsl", "#define N 1\nint f() { int $0b = g * N;\n#undef N\n#define N 2\nreturn b; }", "change its meaning"),
        ("es", "float f(float a) { highp float $0b = a; return b * a; }", "highp"),
        ("es", "float f(float a) { highp float $0b = 0.1; return b * a; }", "highp"),
        ("hlsl", "int f() { static int $0b = g; return b; }", "one call to the next"),
        ("hlsl", "int f() { int $0b = data[0]; data[1] = 2; return b; }", "memory"),
        ("wgsl", "fn f() -> i32 { var a = 1; let p = &a; let $0b = a; *p = 2; return b; }", "'a'"),
        ("wgsl", "fn f() -> i32 { let $0b = 0; return g / b; }", "cause an error"),
    ],
)
def test_refusals(language, source, reason):
    check_refusal(INLINE_VARIABLE, language, source, reason)
