from pathlib import Path

import pytest

from tests.support.edits import check_random_edits
from tests.support.grammars import check_same_trees_as_lark, shift_reduce_conflicts
from tests.support.snippets import Shader

EXAMPLE = (Path(__file__).parents[3] / "examples" / "water.gdshader").read_text("utf-8")
FILES = {
    "a.gdshader": EXAMPLE.replace("#define WAVES 3", '#include "b.gdshaderinc"'),
    "b.gdshaderinc": "#define WAVES 3\nvarying int kind;\nvoid cut() { discard; }\nvoid light() { cut(); }\n",
}
FRAGMENTS = [
    "shader_type canvas_item;",
    "render_mode blend_add;",
    "stencil_mode write, 1;",
    "group_uniforms;",
    '#include "b.gdshaderinc"',
    "crest = 1.0;",
    "kind = 1;",
    "cut();",
    "discard;",
    "SCREEN_TEXTURE",
    "uniform float total;",
    ": hint_color",
    "switch (1) { case 1: break; }",
]


@pytest.mark.parametrize("seed", range(4))
def test_edits_give_what_a_fresh_analysis_does(seed):
    check_random_edits(seed, "a.gdshader", FILES, FRAGMENTS)


def test_an_edit_in_a_body_checks_that_function_alone():
    shader = Shader(EXAMPLE, "a.gdshader")
    assert shader.codes == []
    shader.replace("TIME * speed", "TIME / speed")
    assert shader.rechecked == ["height_of"]


def test_a_helper_that_starts_to_discard_is_noticed_in_vertex():
    shader = Shader(EXAMPLE, "a.gdshader")
    shader.replace("return wave", "if (place.x < 0.0) { discard; } return wave")
    assert "wrong-stage" in shader.codes


def test_the_only_conflict_is_the_dangling_else(caplog):
    assert shift_reduce_conflicts("godot", caplog) == ["ELSE"]


def test_the_parser_agrees_with_lark():
    check_same_trees_as_lark("godot", Shader(EXAMPLE, "a.gdshader").analysis.unit.items)
