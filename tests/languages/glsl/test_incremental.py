import pytest

from tests.support.edits import check_random_edits
from tests.support.grammars import check_same_trees_as_lark, shift_reduce_conflicts
from tests.support.snippets import Shader, open_shader

HEADER = """\
#pragma once
#define SQUARE(x) ((x) * (x))
#define COUNT 3
struct Lamp { vec3 place; float power[COUNT]; };
float glow(Lamp lamp) { return SQUARE(lamp.power[1]); }
"""
MAIN = """\
#version 450
#include "lamp.glsl"
#include "lamp.glsl"
#define JOIN(a, b) \\
    a ## b
const int SIZE = COUNT + 1;
const int HERE = __LINE__;
layout(std140, binding = 0) uniform Scene {
    Lamp lamps[SIZE];
    layout(row_major) mat3 turn;
} scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
float dim(float level);
#if COUNT > 2
/* Halves it. */
float dim(float level) { return level / 2; }
#else
float dim(float level) { return level; }
#endif
float dim(vec2 level) {
    const float table[] = {
#include "table.inc"
    };
    return dim(level.x) * table[1];
}
void main() {
    float JOIN(to, tal) = 0;
    for (int i = 0; i < SIZE; ++i) {
        switch (i) { case 0: continue; default: break; }
        total += i > 1 ? glow(scene.lamps[i]) : dim(uv);
    }
    do { total -= HERE; } while (total > 1.0);
    if (total < 0.0) discard; else color = vec4(scene.turn * vec3(uv, total), 1);
}
"""
FILES = {"main.frag": MAIN, "lamp.glsl": HEADER, "table.inc": "0.25, 0.5,\n"}
FRAGMENTS = [
    "#if 0",
    "#ifdef VULKAN",
    "#else",
    "#endif",
    "#undef COUNT",
    "#define COUNT 1",
    "#define uv color",
    "#line 40",
    '#include "missing.glsl"',
    "#extension GL_EXT_scalar_block_layout : require",
    "layout(set = 1) uniform sampler2D image;",
    "layout(std430) buffer;",
    "layout(location = 0) in vec4 other;",
    "layout(depth_less) out float gl_FragDepth;",
    "layout(push_constant) uniform Push { int pushed; };",
    "invariant color;",
    "float open[];",
    "precision lowp float;",
    "float totals;",
    "float glow(int level) { return 0.0; }",
    "struct Lamp { int size; };",
    "SQUARE(",
    "\\",
    "if (true) {",
    "return;",
]


def test_the_subject_is_sound():
    assert Shader(MAIN, "main.frag", FILES).codes == []


@pytest.mark.parametrize("seed", range(16))
def test_random_edits_give_what_a_fresh_analysis_gives(seed):
    check_random_edits(seed, "main.frag", FILES, FRAGMENTS)


def test_our_driver_builds_larks_trees():
    check_same_trees_as_lark("glsl", Shader(MAIN, "main.frag", FILES).analysis.unit.items)


def test_the_only_conflict_is_the_dangling_else(caplog):
    assert shift_reduce_conflicts("glsl", caplog) == ["ELSE"]


THREE_FUNCTIONS = """
    #version 450
    #define GAIN 2.0
    struct S { float x; };
    float a(float x) { return x * GAIN; }
    float b(S s) { return s.x; }
    float c() { return a(1.0); }
"""


@pytest.mark.parametrize(
    ("old", "new", "read", "rechecked"),
    [
        ("x * GAIN", "x + GAIN", 1, ["a"]),
        ("float a(float x)", "float a(double x)", 1, ["a", "c"]),
        ("float x; }", "float x, y; }", 1, ["b"]),
        ("GAIN 2.0", "GAIN 3.0", 2, ["a"]),
        ("{ return s.x", "{\n\n return s.x", 1, ["b"]),
        ("{ return s.x", "{ if (true) { return s.x", 1, ["b", "c"]),
    ],
)
def test_an_edit_redoes_only_what_it_affects(old, new, read, rechecked):
    shader = open_shader(THREE_FUNCTIONS)
    shader.replace(old, new)
    assert (shader.analysis.unit.segments_read, shader.rechecked) == (read, rechecked)


def test_a_header_is_read_and_checked_once_for_all_its_includers():
    text = '#version 450\n#include "lamp.glsl"\nvoid main() {}\n'
    shader = Shader(text, "first.frag", FILES)
    shader.name = "second.frag"
    shader.set_text(text)
    assert (shader.analysis.unit.segments_read, shader.rechecked) == (3, ["main"])
