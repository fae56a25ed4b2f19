import pytest

from shader_lsp.features.signatures import signature_help
from tests.features.markers import Marked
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
