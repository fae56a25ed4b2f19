import pytest

from shader_lsp.ide.completion.signature_help import signature_help
from tests.ide.markers import Marked

OVERLOADS = "void g(float a, int b) {} void g(bool yes, float c, float d) {}\n"


def shown(language, source):
    """The active signature, with the active parameter between bars."""
    shader = Marked(language, source)
    if (found := signature_help(shader.analysis, shader.cursor)) is None:
        return None
    signature = found.signatures[found.active]
    start, end = signature.parameters[found.argument]
    return f"{signature.label[:start]}|{signature.label[start:end]}|{signature.label[end:]}"


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("g($0", "void g(|float a|, int b)"),
        ("g(1.0, $0", "void g(float a, |int b|)"),
        ("g(true, $0", "void g(bool yes, |float c|, float d)"),
        ("g($0true, 1.0, 2.0);", "void g(|bool yes|, float c, float d)"),
        ("g(true, max(1.0, 2.0), (1.0 + $0", "void g(bool yes, float c, |float d|)"),
        ("g(1.0, 2)$0;", None),
        ("if ($0", None),
        ("\n#if 0\ng(true, $0\n#endif\n", "void g(bool yes, |float c|, float d)"),
        ("\n#define M(first, second) first\nM(1, $0", "M(first, |second|)"),
    ],
)
def test_the_matching_overload_is_active(language, call, expected):
    assert shown(language, f"{OVERLOADS}void f() {{ {call} }}") == expected


@pytest.mark.parametrize(
    ("language", "source", "part"),
    [
        ("glsl", "void f(vec3 v) { mix(v, $0 }", ", |vec3 "),
        ("glsl", "uniform samplerCube s; void f() { texture(s, $0 }", ", |vec3 "),
        ("glsl", "struct S { int a; vec2 b; }; void f() { S(1, $0 }", "int a, |vec2 b|"),
        ("glsl", "void f(vec3 v) { vec4(v, $0 }", "vec3 xyz, |float w|"),
        ("glsl", "void f(vec3 v) { mat2x3(v, $0 }", "(vec3 column0, |vec3 column1|)"),
        ("wgsl", "fn f(x: f32) { _ = mat2x2(x, $0 }", "m00: f32, |m01: f32|"),
        ("hlsl", "void f(float3 v) { lerp(v, $0 }", " y|"),
        ("hlsl", "Texture2D t; SamplerState s; void f() { t.Sample(s, $0 }", ", |float2 "),
        ("hlsl", "struct S { int add(int a, int b) { return a; } }; void f(S s) { s.add(1, $0 }", "int a, |int b|"),
        ("wgsl", "fn g(a: array<f32, 2>, b: i32) {} fn f() { g(array<f32, 2>(), $0 }", "|b: i32|"),
        ("wgsl", "fn f(v: vec3f) { _ = mix(v, $0 }", ": vec3"),
        ("wgsl", "struct S { a: i32, b: u32 } fn f() { _ = S(1, $0 }", "|b: u32|"),
    ],
)
def test_builtins_methods_and_constructors(language, source, part):
    assert part in shown(language, source)
