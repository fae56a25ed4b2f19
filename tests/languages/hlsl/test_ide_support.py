import pytest

from shader_lsp.ide.completion.signature_help import signature_help
from tests.ide.markers import Marked
from tests.support.snippets import check_hover


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("$0groupshared float a;", "threads of a group"),
        ("Texture2D t : $0register(t0);", "s for samplers"),
        ("void f(float2 uv : $0TEXCOORD1) {}", "Only a name"),
    ],
)
def test_a_word_is_explained(source, expected):
    check_hover(source, expected, name="a.hlsl")


def test_a_matrix_is_built_from_rows():
    shader = Marked("hlsl", "void f(float3 v) { float2x3(v, $0 }")
    found = signature_help(shader.analysis, shader.cursor)
    assert "(float3 row0, float3 row1)" in found.signatures[found.active].label


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("$0float3x4 m;", "with 3 rows and 4 columns"),
        ("static const float2x2 $0m = { 1, 2, 3, 4 };", "float2x2(1.0, 2.0, 3.0, 4.0)"),
        ("float f(float3 v) { return $0dot(v, v); }", "float dot(float3 a, float3 b)"),
        ("Texture2D<uint2> $0t : register(t3, space1);", "Texture2D<uint2> t : register(t3, space1)"),
        ("template<typename T> T twice(T v) { return $0v + v; }", "T v"),
        ("template<typename T> struct S { vector<T, 2> $0pair; };", "vector<T, 2> pair"),
    ],
)
def test_a_hover_speaks_hlsl(source, expected):
    check_hover(source, expected, name="a.hlsl")


def test_basic_types_are_offered_and_16_bit_ones_only_when_enabled():
    offered = Marked("hlsl", "void f() { $0 }").offered()
    assert {"float", "float4x4", "half2", "uint"} <= set(offered) and "float16_t" not in offered
    assert "float16_t" in Marked("hlsl", "void f() { $0 }", enable_16bit_types=True).offered()
