"""Names and syntax that come from another language."""

import pytest

from shader_lsp.semantics.foreign_names import _rows
from tests.support.fixes import check_fix
from tests.support.snippets import check_diagnostics, open_shader

FRAMES = {
    "glsl": "#version 450\nfloat g();\nvoid f(float x, float y, vec3 v, mat3 m, int i) {{\n{}\n}}\n",
    "hlsl": "float g();\nvoid f(float x, float y, float3 v, float3x3 m, int i) {{\n{}\n}}\n",
    "wgsl": "fn g() -> f32 {{ return 1; }}\nfn f(x: f32, y: f32, v: vec3f, m: mat3x3f, b: bool) {{\n{}\n}}\n",
}
NAME, TYPE, SYNTAX = "undeclared-name", "unknown-type", "syntax-error"


@pytest.mark.parametrize(
    ("language", "code", "body", "fixed"),
    [
        ("glsl", TYPE, "float3 c = v; v = c * c.x;", "vec3 c = v; v = c * c.x;"),
        ("glsl", TYPE, "float4x3 c; vec4 p = c * v;", "mat3x4 c; vec4 p = c * v;"),
        ("glsl", NAME, "x = lerp(x, y, 0.5);", "x = mix(x, y, 0.5);"),
        ("glsl", NAME, "v = saturate(v * x).zyx;", "v = clamp(v * x, 0.0, 1.0).zyx;"),
        ("glsl", NAME, "x = 2.0 * fmod(x + 1.0, y);", "x = 2.0 * ((x + 1.0) - y * trunc((x + 1.0) / y));"),
        ("glsl", NAME, "x = fmod(g(), y);", None),
        ("glsl", NAME, "v = mul(m, v + v);", "v = m * (v + v);"),
        ("glsl", NAME, "x = mul(v, v);", None),
        ("glsl", NAME, "mat2 r = float2x2(x, -y, y, x);", "mat2 r = transpose(mat2x2(x, -y, y, x));"),
        ("glsl", SYNTAX, "x = (float)i / y;", "x = float(i) / y;"),
        ("glsl", SYNTAX, "v = (float3)v.x;", "v = vec3(v.x);"),
        ("glsl", SYNTAX, "static const float k = 1.0; x = k;", "const float k = 1.0; x = k;"),
        ("hlsl", TYPE, "vec3 c = v; v = c;", "float3 c = v; v = c;"),
        ("hlsl", TYPE, "mat2x3 c = 0; v = mul(c, v.xy);", "float3x2 c = 0; v = mul(c, v.xy);"),
        ("hlsl", NAME, "v = vec3(x, y, 1);", "v = float3(x, y, 1);"),
        ("hlsl", NAME, "v = vec3(x + y).zyx;", "v = ((float3)(x + y)).zyx;"),
        ("hlsl", NAME, "x = fract(y);", "x = frac(y);"),
        ("hlsl", NAME, "x = mod(x, 2);", "x = x - 2 * floor(1.0 * x / 2);"),
        ("hlsl", NAME, "x = mod(i++, 2);", None),
        ("hlsl", "no-overload", "x = atan(y, x);", "x = atan2(y, x);"),
        ("hlsl", NAME, "x = gl_FragCoord.x;", None),
        ("wgsl", TYPE, "let c: float = x;", "let c: f32 = x;"),
        ("wgsl", NAME, "let c = mod(x, y);", "let c = x - y * floor(x / y);"),
        ("wgsl", NAME, "let c = -fmod(x, y);", "let c = -(x % y);"),
        ("wgsl", SYNTAX, "let c = x < y ? x : y; _ = c;", "let c = select(y, x, x < y); _ = c;"),
        ("wgsl", SYNTAX, "_ = sin(b ? 1.0 : x > y ? x : y);", "_ = sin(select(select(y, x, x > y), 1.0, b));"),
        ("wgsl", SYNTAX, "_ = (b ? x : y) > y ? x : y;", "_ = select(y, x, (select(y, x, b)) > y);"),
        ("wgsl", SYNTAX, "_ = b ? x > y : x < y;", "_ = select((x < y), x > y, b);"),
        ("wgsl", SYNTAX, "_ = b ? g() : y;", None),
        ("wgsl", SYNTAX, "vec3f n = v; n.x = n.y;", "var n: vec3f = v; n.x = n.y;"),
        ("wgsl", SYNTAX, "const float k = x; _ = k;", "let k: f32 = x; _ = k;"),
        ("wgsl", SYNTAX, "for (int i = 0; i < 2; i++) {}", "for (var i: i32 = 0; i < 2; i++) {}"),
        ("wgsl", SYNTAX, "if (b) return;", "if (b) { return; }"),
    ],
)
def test_one_message_and_a_fix(language, code, body, fixed):
    frame = FRAMES[language]
    found = check_fix(frame.format(body), fixed and frame.format(fixed), code, name=f"a.{language}", language=language)
    assert language.upper() in found.message


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "float twice(in float x, vec2 p) { return x * p.x; }",
            "fn twice(x: f32, p: vec2f) -> f32 { return x * p.x; }",
        ),
        ("void nothing() {}\nfn f() { nothing(); }", "fn nothing() {}\nfn f() { nothing(); }"),
        ("fn f(f32 x) -> f32 { return x; }", "fn f(x: f32) -> f32 { return x; }"),
        ("const float PI = 3.14;\nconst T = 2 * PI;", "const PI: f32 = 3.14;\nconst T = 2 * PI;"),
        ("struct S { vec3 a; }\nfn f(s: S) { _ = s.a.z; }", "struct S { a: vec3f, }\nfn f(s: S) { _ = s.a.z; }"),
    ],
)
def test_c_declarations_in_wgsl(before, after):
    check_fix(before, after, SYNTAX, name="a.wgsl")


def test_what_is_declared_in_a_foreign_way_is_still_checked():
    check_diagnostics(
        """
        fn f() -> f32 {
            vec2 p = vec2f(1);
        //  ^^^^^^ syntax-error: WGSL writes 'var p: vec2f'
            return p.z;
        //           ^ invalid-swizzle
        }
        """,
        name="a.wgsl",
    )


@pytest.mark.parametrize(
    "source",
    [
        "float f(float x) { return saturate(x); }\nfloat saturate(float x) { return x; }",
        "float saturate(float x) { return x; }\nfloat f() { return saturate(true); }",
        "float f() { return frac + half; }",
    ],
)
def test_the_users_own_names_are_not_taken_for_foreign(source):
    messages = [each.message for each in open_shader(f"#version 450\n{source}").diagnostics]
    assert messages and not [each for each in messages if "comes from" in each]


@pytest.mark.parametrize("language", FRAMES)
def test_every_function_that_is_suggested_exists(language):
    renames = [row.replacement for _, row in _rows(language) if row.use == "call" and row.replacement.isidentifier()]
    calls = " ".join(f"{name}(x);" for name in renames)
    shader = open_shader(FRAMES[language].format(calls), name=f"a.{language}", language=language)
    assert renames and not [each.message for each in shader.diagnostics if each.code == NAME]
