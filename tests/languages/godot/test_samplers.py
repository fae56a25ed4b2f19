import pytest

from tests.support.snippets import Shader

SOURCE = """
shader_type canvas_item;
uniform sampler2D first : filter_nearest, source_color;
uniform sampler2D second : %s;
vec4 read(sampler2D from) { return texture(from, vec2(0.0)); }
vec4 relay(float gain, sampler2D from) { return gain * read(from); }
void fragment() { COLOR = read(first) + %s; }
"""


@pytest.mark.parametrize(
    ("hints", "call", "marked"),
    [
        ("filter_nearest", "read(second)", []),
        ("filter_linear", "texture(second, UV)", []),
        ("filter_linear", "read(second)", ["second"]),
        ("filter_nearest, repeat_enable", "relay(1.0, second)", ["second"]),
        ("filter_nearest, hint_screen_texture", "read(second)", ["second"]),
        ("filter_nearest", "read(TEXTURE)", ["TEXTURE"]),
    ],
)
def test_samplers_for_one_parameter_must_agree(hints, call, marked):
    found = Shader(SOURCE % (hints, call), "a.gdshader").diagnostics
    assert [(each.code, each.location.text) for each in found] == [("invalid-hint", each) for each in marked]


def test_an_edit_to_a_hint_reaches_the_call():
    shader = Shader(SOURCE % ("filter_linear", "relay(1.0, second)"), "a.gdshader")
    assert shader.codes == ["invalid-hint"]
    shader.replace("filter_linear", "filter_nearest")
    assert shader.codes == []
