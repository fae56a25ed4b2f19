from dataclasses import replace

import pytest

from shader_lsp.ide.refactoring.fixes.quick_fixes import quick_fixes
from shader_lsp.ide.refactoring.speculative_edits import after_edits, applied
from shader_lsp.source.problems import Edit
from shader_lsp.source.text import Location, SourceFile
from tests.ide.markers import Marked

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
        ("glsl", "#define SIZE 8.0\nint f() { return SIZE; }", "return int(SIZE);"),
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
        ("glsl", "float f(float x) {\n  retrun x;\n}", "return x;"),
        ("glsl", "float f(float x) {\n  retrun x * 2.0;\n}", "return x *"),
        ("glsl", "float f(float x) {\n  retrun (x);\n}", "return (x)"),
        ("glsl", "unifrom float t;\nfloat f() { return t; }", "uniform float"),
        ("glsl", "#version 450\nlayuot(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }", "layout("),
        ("glsl", "#version 450\nlayout(binding = 0) unifrom B { float t; };\nfloat f() { return t; }", "uniform B"),
        ("glsl", "void f(float x) {\n  fi (x > 0.0) { x = 1.0; } else { x = 2.0; }\n}", "if (x"),
        ("glsl", "void f(float x) {\n  fi (x > 0.0)\n    x = 1.0;\n}", "if (x"),
        ("glsl", "void f(float x) {\n  if (x > 0.0) x = 1.0;\n  esle x = 2.0;\n}", "else x"),
        ("glsl", "void f() {\n  fro (int i = 0; i < 2; i++) { break; }\n}", "for (int"),
        ("glsl", "void f() {\n  while (true) { braek; }\n}", "break;"),
        ("glsl", "strcut S { int a; };\nint f(S s) { return s.a; }", "struct S"),
        ("hlsl", "float f(float x) {\n  retrun x;\n}", "return x;"),
        ("hlsl", "float f(float x) {\n  Return x + 1;\n}", "return x +"),
        ("hlsl", "cbufer B : register(b0) { float t; };\nfloat f() { return t; }", "cbuffer B"),
        ("hlsl", "stuct S { float t; };\nfloat f(S s) { return s.t; }", "struct S"),
        ("hlsl", "float4 main() : SV_Postion { return 0; }", ": SV_Position {"),
        ("hlsl", "float4 main(float4 p : SV_POSTION) : SV_Target { return p; }", ": SV_POSITION)"),
        ("hlsl", "struct O { float4 a : SV_Target; float4 b : SV_Traget1; };\nO main() { return (O)0; }", "Target1;"),
        ("hlsl", "struct V { float4 p : SV_Postion; };\nV main() { return (V)0; }", ": SV_Position;"),
        ("hlsl", "statc const float t = 1;\nfloat f() { return t; }", "static const"),
        ("hlsl", "void f(float x) {\n  whiel (x > 0)\n  {\n    x--;\n  }\n}", "while (x"),
        ("wgsl", "fn f(x: f32) -> f32 {\n  retrun x;\n}", "return x;"),
        ("wgsl", "fn f(x: f32) -> f32 {\n  lte y = x;\n  return y;\n}", "let y"),
        ("wgsl", "fn f(x: f32) {\n  fi (x > 0) { return; }\n}", "if (x"),
        ("wgsl", "stuct S { a: f32 }\nfn f(s: S) -> f32 { return s.a; }", "struct S"),
        ("wgsl", "struct S {\n  a: f32\n  b: f32,\n}", "a: f32,\n"),
        ("wgsl", "struct S {\n  a: vec2<f32>\n  @size(8) b: f32,\n}", "<f32>,\n"),
        ("wgsl", "struct S { a: f32 b: f32 }", "a: f32, b"),
        ("wgsl", "struct S {\n  a: f32;\n  b: f32,\n}", "a: f32,\n"),
        ("wgsl", "fn f(a: f32 b: f32) {}", "a: f32, b"),
        ("wgsl", "fn f(\n  a: f32\n  b: f32\n) {}", "a: f32,\n"),
        ("wgsl", "fn f(a: f32) -> f32 { return max(a 1.0); }", "max(a, 1.0)"),
        ("wgsl", "fn f(a: f32) -> f32 {\n  return max(\n    a\n    1.0\n  );\n}", "a,\n"),
        ("glsl", "float f(float a) { return max(a 1.0); }", "max(a, 1.0)"),
        ("wgsl", "fn f() -> i32 { let a = 1; a += 2; return a; }", "var a = 1"),
        ("wgsl", "fn f() { for (let i = 0; i < 2; i++) {} }", "(var i"),
        ("wgsl", "fn f() -> vec2f { let v = vec2f(); v.x = 1; return v; }", "var v"),
    ],
)
def test_a_fix_leaves_no_diagnostic(language, source, mended):
    shader = Marked(language, source)
    assert len(shader.codes) == 1
    shader.apply(shader.fixes()[:1])
    assert mended in shader.text
    assert shader.codes == []


def in_function(language, line):
    if language == "wgsl":
        return Marked(language, f"fn f(n: u32, i: i32, x: f32, a: vec3f) {{\n    var w = n;\n    {line}\n}}")
    if language == "hlsl":
        return Marked(language, f"void f(uint n, int i, float x, float3 a, float4 c) {{\n    {line}\n}}")
    heading = "#define THIRD 1 / 3\nfloat g() { return 0.0; }\n"
    return Marked(language, f"{ES}{heading}void f(uint n, int i, float x, vec3 a, vec4 c) {{\n    {line}\n}}")


def mended_lines(shader):
    fixes = [each for each in shader.fixes() if not each.title.startswith("Silence")]
    return [applied(shader.text, [(each.location, each.text)]).split("\n")[-2].strip() for each in fixes]


@pytest.mark.parametrize(
    ("language", "line", "offered"),
    [
        ("wgsl", "let h = n * 0.5;", ["let h = f32(n) * 0.5;"]),
        ("wgsl", "let h = 0.5 * n;", ["let h = 0.5 * f32(n);"]),
        ("wgsl", "let h = n * x;", ["let h = f32(n) * x;"]),
        ("wgsl", "let h = n / 2 * x;", ["let h = f32(n) / 2.0 * x;"]),
        ("wgsl", "let h: f32 = (i + 1) / i;", ["let h: f32 = (f32(i + 1)) / f32(i);"]),
        ("wgsl", "let h = max(n, 0.5);", ["let h = max(f32(n), 0.5);"]),
        ("wgsl", "let h = max(i, x);", ["let h = max(f32(i), x);"]),
        ("wgsl", "let h = i < n;", ["let h = i < i32(n);"]),
        ("wgsl", "let h = n << i;", ["let h = n << u32(i);"]),
        ("wgsl", "let h = n % i;", []),
        ("wgsl", "let h: u32 = n * 0.5;", []),
        ("wgsl", "w *= 0.5;", []),
        ("wgsl", "w *= x;", []),
        ("wgsl", "w = 0.5;", []),
        ("wgsl", "w = -1i;", []),
        ("wgsl", "if (x = 0.5) {}", ["if (x == 0.5) {}"]),
        ("wgsl", "if (a < a) {}", ["if (all(a < a)) {}", "if (any(a < a)) {}"]),
        ("wgsl", "if (0.0 < x < 1.0) {}", ["if (0.0 < x && x < 1.0) {}"]),
        ("glsl", "float t = 1 / 3;", ["float t = 1.0 / 3.0;"]),
        ("glsl", "float t = 1;", ["float t = 1.0;"]),
        ("glsl", "float t = 010;", ["float t = float(010);"]),
        ("glsl", "float t = -i / 4 + 1;", ["float t = float(-i) / 4.0 + 1.0;"]),
        ("glsl", "float t = (i / 4) % 2;", ["float t = float((i / 4) % 2);"]),
        ("glsl", "float t = pow(x, 1 / 3);", ["float t = pow(x, 1.0 / 3.0);"]),
        ("glsl", "vec3 t = 1 / 3;", ["vec3 t = vec3(1.0 / 3.0);"]),
        ("glsl", "float t = abs(i / 3);", []),
        ("glsl", "float t = THIRD;", []),
        ("glsl", "float t = i * 0.5;", ["float t = float(i) * 0.5;"]),
        ("glsl", "float t = x * (x > 0.5);", ["float t = x * float((x > 0.5));"]),
        ("glsl", "int t = 0.5;", []),
        ("glsl", "uint t = -1;", []),
        ("glsl", "i *= 0.5;", []),
        ("glsl", "x = x % 2;", []),
        ("glsl", "a = a * c;", []),
        ("glsl", "a = mix(a, c, x);", []),
        ("glsl", "a = (1.0, 0.5, 0.0);", ["a = vec3(1.0, 0.5, 0.0);"]),
        ("glsl", "if (x = 0.5) {}", ["if (x == 0.5) {}"]),
        ("glsl", "while (i = 1) {}", ["while (i == 1) {}"]),
        ("glsl", "x = (i = 1) ? x : 0.0;", ["x = (i == 1) ? x : 0.0;"]),
        ("glsl", "if (x += 0.5) {}", []),
        ("glsl", "if (a) {}", []),
        ("glsl", "if (i == 1 || 2) {}", []),
        ("glsl", "if (i & 1 == 0) {}", []),
        ("glsl", "if (lessThan(a, a)) {}", ["if (all(lessThan(a, a))) {}", "if (any(lessThan(a, a))) {}"]),
        ("glsl", "if (0.0 < x < 1.0) {}", ["if (0.0 < x && x < 1.0) {}"]),
        ("glsl", "if (i > 0 || 1.0 >= abs(x) > 0.0) {}", ["if (i > 0 || 1.0 >= abs(x) && abs(x) > 0.0) {}"]),
        ("glsl", "if (0.0 < g() < 1.0) {}", []),
        ("glsl", "if (0 < i++ < 9) {}", []),
        ("glsl", "if (0.0 < x > 1.0) {}", []),
        ("glsl", "x = (x 2.0);", []),
        ("glsl", "if (x > 0.0)", []),
        ("glsl", "x = x\n        x * 2.0;", []),
        ("hlsl", "if (a < a) {}", ["if (all(a < a)) {}", "if (any(a < a)) {}"]),
        ("hlsl", "a = a * c;", ["a = a * (float3)c;"]),
    ],
)
def test_a_fix_is_what_the_author_meant_or_is_not_offered(language, line, offered):
    shader = in_function(language, line)
    assert shader.codes
    assert mended_lines(shader) == offered


@pytest.mark.parametrize(
    ("line", "title", "is_preferred"),
    [
        ("x = i;", "Convert 'i' to 'float'", True),
        ("i = x;", "Convert 'x' to 'int', dropping the fraction", False),
        ("n = i;", "Convert 'i' to 'uint', dropping the sign", False),
        ("a = c;", "Convert 'c' to 'vec3', dropping components", False),
    ],
)
def test_a_fix_that_loses_something_says_so_and_is_never_applied_unasked(line, title, is_preferred):
    shader = in_function("glsl", line)
    (fix,) = quick_fixes(shader.analysis, shader.diagnostics, shader.diagnostics[0].location)
    assert (fix.edit.title, fix.is_preferred) == (title, is_preferred)


def test_a_selection_with_many_errors_gets_few_trials(monkeypatch):
    shader, trials = in_function("glsl", "x = i; x = nope;\n" * 100), []
    monkeypatch.setattr(
        "shader_lsp.ide.refactoring.fixes.quick_fixes.after_edits",
        lambda *given: trials.append(given) or after_edits(*given),
    )
    assert shader.fixes()[0].text == "float(i)"
    assert len(trials) <= 8


def test_a_fix_in_a_file_that_is_no_shader_is_offered_as_it_is():
    shader = in_function("glsl", "x = nope;")
    edit = Edit("Define it", Location(SourceFile("/project/shader-lsp.toml", "old"), 0, 3), "new")
    found = replace(shader.diagnostics[0], fix=edit)
    assert [each.edit for each in quick_fixes(shader.analysis, [found], found.location)] == [edit]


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
