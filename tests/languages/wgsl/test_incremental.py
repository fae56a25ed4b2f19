import random
from pathlib import Path

import pytest

from tests.support.edits import check_random_edits
from tests.support.grammars import check_same_trees_as_lark, shift_reduce_conflicts
from tests.support.snippets import Shader, open_shader

EXAMPLE = (Path(__file__).parents[3] / "examples" / "ripples.wgsl").read_text("utf-8")
MAIN = """\
enable f16;
requires pointer_composite_access;
diagnostic(warning, derivative_uniformity);
@compute @workgroup_size(width)
fn main(@builtin(local_invocation_index) own: u32) {
    var total = vec2<f16>();
    for (var i = 0; i < COUNT; i++) {
        switch i { case 0, 1: { continue; } default { wait(scene.lamps[i].kind); } }
    }
    loop { /* a /* nested */ comment */
        add(&level, glow(scene.lamps[own]));
        continuing { break if level > 1 || own >> 1 == 0; }
    }
    while !(level < 0) { level -= 1; }
    _ = total.yx;
}
fn wait(kind: u32) {
    if kind == 0 { workgroupBarrier(); } else if kind == 1 { return; } else { tile[0] = 1; }
}
fn add(sum: ptr<private, f32>, amount: f32) { *sum += amount; }
@must_use fn glow(lamp: Lamp) -> f32 { return lamp.power[1]; }
struct Scene { lamps: Lamps, @align(32) turn: mat3x3f }
alias Lamps = array<Lamp, COUNT>;
struct Lamp { kind: u32, power: array<f32, 2> }
@group(0) @binding(0) var<storage> scene: Scene;
var<private> level = 0.0;
var<workgroup> tile: array<u32, width>;
@id(0) override width = 8;
const COUNT = 1 + 2;
const_assert COUNT > 2;
"""
FRAGMENTS = [
    "<",
    ">",
    "@",
    "fn",
    "enable subgroups;",
    "diagnostic(off, derivative_uniformity);",
    "const COUNT = Lamps()[0].kind;",
    "const f32 = 1;",
    "alias u32 = i32;",
    "@id(0) override other = 1;",
    "@group(0) @binding(0) var<uniform> lamp: Lamp;",
    "fn glow() { main(); }",
    "@fragment fn paint() { wait(1); }",
    "wait(own);",
    "level = f32(tile[0]);",
    "if level > 0 { return; }",
    "discard;",
    "loop {",
]
STATEMENT_BITS = [
    *("", " ", "\n", "\r\n", ";", "{", "}", "{}", "/*", "*/", "//", "else {}", "} ; {", "} const c = 1; ; {", "@a"),
    *("let v = array<vec2<u32>, 2>();", "if a<b { c>d; }\n", "\nstruct S { a: i32 }\n", "  }\n  if true {", "$"),
]


@pytest.mark.parametrize("text", [MAIN, EXAMPLE])
def test_the_subjects_are_sound(text):
    assert Shader(text, "main.wgsl").codes == []


@pytest.mark.parametrize("seed", range(16))
def test_random_edits_give_what_a_fresh_analysis_gives(seed):
    check_random_edits(seed, "main.wgsl", {"main.wgsl": MAIN if seed % 4 else EXAMPLE}, FRAGMENTS)


def test_our_driver_builds_larks_trees():
    check_same_trees_as_lark("wgsl", Shader(MAIN, "main.wgsl").analysis.unit.items)


def test_the_grammar_has_no_conflicts(caplog):
    assert shift_reduce_conflicts("wgsl", caplog) == []


THREE_FUNCTIONS = """
    fn c() -> f32 { return a(1.0); }
    fn a(x: f32) -> f32 { return x * GAIN; }
    fn b(s: S) -> f32 { return s.x; }
    const GAIN = 2.0;
    struct S { x: f32 }
    var<private> level: f32;
"""


@pytest.mark.parametrize(
    ("old", "new", "rechecked"),
    [
        ("x * GAIN", "x + GAIN", ["a"]),
        ("x * GAIN;", "x * ", ["a"]),
        ("x * GAIN", "x * level", ["a", "c"]),  # its result is no longer uniform
        ("a(x: f32)", "a(x: f32, y: f32)", ["a", "c"]),
        ("x: f32 }", "x: f32, y: f32 }", ["b"]),
        ("GAIN = 2.0", "GAIN = 3.0", ["a"]),
        ("{ return s.x", "{\n\n return s.x * a(level)", ["b"]),
        ("var<private>", "const other = 1; var<private>", []),
    ],
)
def test_an_edit_redoes_only_what_it_affects(old, new, rechecked):
    shader = open_shader(THREE_FUNCTIONS, name="test.wgsl")
    shader.replace(old, new)
    assert (shader.analysis.unit.segments_read, shader.rechecked) == (1, rechecked)


def _shape(node):
    return node.kind, node.text, node.start, node.end, [_shape(child) for child in node.children]


def _syntax(shader):
    return [(list(map(_shape, item.tokens)), _shape(item.tree)) for item in shader.analysis.unit.items]


@pytest.mark.parametrize("seed", range(2))
def test_parsing_only_some_statements_gives_the_same_tokens_and_trees(seed):
    rng, shader = random.Random(seed), Shader(MAIN, "main.wgsl")
    body = range(MAIN.index("    var total"), MAIN.index("fn add"))
    for _ in range(60):
        at = rng.choice(body)
        at = MAIN.index("\n", at) + rng.randrange(2) if rng.random() < 0.6 else at
        text = MAIN[:at] + rng.choice(STATEMENT_BITS) + MAIN[at + rng.choice([0, 0, 0, 1, 5]) :]
        shader.set_text(text)
        assert _syntax(shader) == _syntax(Shader(text, "main.wgsl")), text
        shader.set_text(MAIN)
