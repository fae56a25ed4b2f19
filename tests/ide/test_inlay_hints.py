import pytest

from shader_lsp.ide.inlay_hints import InlayKind, inlay_hints
from tests.ide.markers import Marked


def with_inlays(language, source, *kinds):
    shader = Marked(language, source)
    text = shader.text
    for each in reversed(inlay_hints(shader.analysis, 0, len(text), kinds)):
        text = f"{text[: each.offset]}‹{each.label}›{text[each.offset :]}"
    return text


def check_inlays(language, kind, expected):
    source = "".join(expected.replace("›", "‹").split("‹")[::2])
    assert with_inlays(language, source, kind) == expected
    assert with_inlays(language, source) == source


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        (
            "glsl",
            "layout(std140) uniform U‹std140: 32 bytes (12 of padding)› "
            "{ float a;‹offset 0, then 12 bytes of padding› vec3 b;‹offset 16› float c;‹offset 28› };",
        ),
        ("glsl", "layout(std430) buffer B‹std430: 12 bytes› { float a[2],‹offset 0› b;‹offset 8› };"),
        ("glsl", "struct S { float a; };"),
        ("glsl", "layout(std140) uniform U { Missing a; float b; };"),
        (
            "wgsl",
            "struct S‹wgsl: 16 bytes (4 of padding)› { a: f32,‹offset 0, then 4 bytes of padding› "
            "b: vec2<f32>‹offset 8› } @group(0) @binding(0) var<storage> s: S;",
        ),
    ],
)
def test_offsets_and_padding(language, expected):
    check_inlays(language, InlayKind.OFFSET, expected)


def test_offsets_in_a_cbuffer():
    found = with_inlays("hlsl", "cbuffer C { float2 a; float3 b; };", InlayKind.OFFSET)
    assert "float2 a;‹offset 0, then 8 bytes of padding› float3 b;‹offset 16" in found


def test_a_struct_under_two_rules_shows_both():
    source = "struct S { float a[2]; int b; }; layout(std140) uniform U { S u; }; layout(std430) buffer B { S s; };"
    assert "int b;‹std140: offset 32, then 12 bytes of padding; std430: offset 8›" in with_inlays(
        "glsl", source, InlayKind.OFFSET
    )


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("glsl", "float a[‹2›] = float[](1.0, 2.0); float b[1]; float c = 1.0;"),
        ("hlsl", "static float a[‹2›] = {1, 2}; static float b[1];"),
        ("wgsl", "fn f(v: f32) { let a‹: f32› = v * 2; var b: i32 = 1; var c‹: bool› = v > 0; let d = missing; }"),
    ],
)
def test_inferred_types(language, expected):
    check_inlays(language, InlayKind.TYPE, expected)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("glsl", "void g(float gain, int size); void f(int size) { g(‹gain:›(max(1.0, 2.0)), size); }"),
        ("glsl", "#define BOTH 1.0, 2\nvoid g(float gain, int size); void f() { g(‹gain:›BOTH); }"),
        ("hlsl", "struct S { void g(float gain, int size) {} }; void f(S s) { s.g(‹gain:›1, ‹size:›2); }"),
        ("wgsl", "fn g(all: array<i32, 2>, size: i32) {} fn f() { g(‹all:›array<i32, 2>(1, 2), ‹size:›2); }"),
    ],
)
def test_parameter_names(language, expected):
    check_inlays(language, InlayKind.PARAMETER, expected)
