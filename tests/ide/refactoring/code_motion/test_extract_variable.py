import pytest

from shader_lsp.ide.refactoring.offer import EXTRACT_VARIABLE
from tests.ide.refactoring.code_motion.checks import check_refusal, refactored

EDITS = [
    (
        "glsl",
        "float f(float a) {\n\treturn «(a + 1)» * 2;\n}",
        "float f(float a) {\n\tfloat value = a + 1;\n\treturn value * 2;\n}",
    ),
    ("glsl", "float f(int a) { return «a / 2»; }", "float f(int a) { int value = a / 2; return value; }"),
    (
        "glsl",
        "vec4 f(vec2 value) { return textureOffset(t, value, «ivec2(1, 0)»); }",
        "vec4 f(vec2 value) { const ivec2 value2 = ivec2(1, 0); return textureOffset(t, value, value2); }",
    ),
    (
        "glsl",
        "void f(int a) {\r\n  if (a > 0)\r\n    g = «next()»;\r\n}",
        "void f(int a) {\n  if (a > 0) {\n    int value = next();\n    g = value;\n  }\n}",
    ),
    (
        "glsl",
        "#define real float\nreal f(real a) { return «a * a»; }",
        "#define real float\nreal f(real a) { real value = a * a; return value; }",
    ),
    (
        "es",
        "float f(float a) { return «time * a»; }",
        "float f(float a) { highp float value = time * a; return value; }",
    ),
    ("es", "float f() { return time * «0.1»; }", "float f() { const highp float value = 0.1; return time * value; }"),
    ("hlsl", "half f(half a) { return a * «0.5»; }", "half f(half a) { const half value = 0.5; return a * value; }"),
    (
        "hlsl",
        "void f(int a) {\n  switch (a) {\n  case 0:\n    g = «a + 1»;\n  default:\n    break;\n  }\n}",
        "void f(int a) {\n  switch (a) {\n  case 0:\n    {\n      int value = a + 1;\n      g = value;\n"
        "    }\n  default:\n    break;\n  }\n}",
    ),
    (
        "wgsl",
        "fn f(a: u32) -> u32 { return a * «(1 + 2)»; }",
        "fn f(a: u32) -> u32 { const value = 1 + 2; return a * value; }",
    ),
    (
        "wgsl",
        "fn f() {\n  if g > 0 {} else if «next() > 1» {}\n}",
        "fn f() {\n  if g > 0 {} else {\n    let condition = next() > 1;\n    if condition {}\n  }\n}",
    ),
    (
        "godot",
        "void fragment() { ALBEDO = «NORMAL * 0.5»; }",
        "void fragment() { vec3 value = NORMAL * 0.5; ALBEDO = value; }",
    ),
]


@pytest.mark.parametrize(("language", "before", "after"), EDITS)
def test_edits(language, before, after):
    assert refactored(EXTRACT_VARIABLE, language, before).replace("\r\n", "\n") == after


@pytest.mark.parametrize(
    ("language", "source", "reason"),
    [
        ("glsl", "bool f(int i) { return i < 4 && «data[i]» > 0; }", "under a condition"),
        ("glsl", "int f(int i) { return i > 0 ? «8 / i» : 0; }", "under a condition"),
        ("glsl", "vec4 f(vec2 p) { return p.x > 0 ? «texture(t, p)» : vec4(0); }", "under a condition"),
        ("glsl", "void f() { for (int i = 0; «i * 2» < 4; i++) {} }", "'i'"),
        ("glsl", "void f() { while («g + 1» < 4) next(); }", "'g'"),
        ("glsl", "int f() { return next() + «g * 2»; }", "'g'"),
        ("glsl", "void f() { int a = 1, b = «a + 1»; }", "'a'"),
        ("glsl", "void f() { «data[0]» = 1; }", "written to"),
        ("glsl", "void f() { atomicAdd(«data[0]», 1); }", "written to"),
        ("glsl", "void f(int a) {\n#ifdef X\nif (a > 0)\n#endif\ng = «a + 1»; }", "another variant"),
        ("hlsl", "#define UNROLL\nvoid f(int a) { UNROLL if («a > 0») g++; }", "another variant"),
        ("hlsl", "struct S { int n; void up() { n++; } };\nvoid f(S s[2]) { «s[0]».up(); }", "written to"),
        (
            "hlsl",
            "Texture2D t[];\nfloat4 f(int i) { return t[«NonUniformResourceIndex(i)»][int2(0, 0)]; }",
            "non-uniform",
        ),
        ("wgsl", "fn f() { var a = array(1, 2); let p = &«a[0]»; }", "written to"),
        (
            "wgsl",
            "fn up(p: ptr<function, i32>) -> i32 { *p += 1; return 0; }\n"
            "fn f() { var a = 1; let p = &a; g = up(p) + «a * 2»; }",
            "'a'",
        ),
    ],
)
def test_refusals(language, source, reason):
    check_refusal(EXTRACT_VARIABLE, language, source, reason)
