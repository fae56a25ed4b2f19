import pytest

from tests.support.snippets import Shader
from tests.support.wgsl import BOUND, check, check_line

POSITION = "-> @builtin(position) vec4f { return vec4f(); }"
BLENDING = "enable dual_source_blending; struct S { @location(0) @blend_src(0) a: f32"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fn f(@location(0) a: f32) {}", "only for the inputs and outputs"),
        ("@fragment @vertex fn f() {}", "already a fragment shader"),
        ("@fragment @workgroup_size(1) fn f() {}", "needs '@compute'"),
        ("@compute @workgroup_size(0) fn f() {}", "at least 1"),
        ("@compute @workgroup_size(1i, 1u) fn f() {}", "all 'i32' or all 'u32'"),
        ("@compute @workgroup_size(65536, 65536) fn f() {}", "at most"),
        ("enable subgroup_size_control; @compute @workgroup_size(6) @subgroup_size(3) fn f() {}", "power of 2"),
        ("@fragment fn f(@location(0) a: bool) {}", "a number or a vector"),
        ("@fragment fn f(@builtin(position) a: vec3f) {}", "has the type 'vec4f'"),
        ("@fragment fn f(@builtin(position, less) a: vec4f) {}", "only 'frag_depth'"),
        ("enable clip_distances; struct S { @builtin(clip_distances) a: array<f32, 9> }", "N up to 8"),
        ("struct S { @interpolate(flat) a: f32 }", "needs '@location'"),
        ("struct S { @location(0) @interpolate(flat, center) a: f32 }", "'first' or 'either'"),
        ("struct S { @location(0) @interpolate(linear, first) a: f32 }", "'center'"),
        ("struct S { @location(0) @interpolate(linear) a: i32 }", "integers cannot"),
        ("struct S { @location(0) @invariant a: f32 }", "needs '@builtin(position)'"),
        (BLENDING + ", @location(1) @blend_src(1) b: f32 }", "needs '@location(0)'"),
    ],
)
def test_wrong_attributes(line, message):
    check_line(line, "invalid-attribute", message)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("@vertex fn f() {}", "must return '@builtin(position)'"),
        ("@fragment fn f(a: f32) {}", "needs '@location' or '@builtin'"),
        ("@fragment fn f() -> f32 { return 1; }", "the result needs"),
        ("@fragment fn f(@location(0) a: u32) {}", "'@interpolate(flat)'"),
        ("@fragment fn f(@builtin(position) @location(0) a: vec4f) {}", "not both"),
        (f"@vertex fn f(@builtin(position) a: vec4f) {POSITION}", "a vertex output or a fragment input"),
        ("@compute @workgroup_size(1) fn f(@location(0) a: f32) {}", "no '@location' inputs"),
        ("struct S { @location(0) a: f32 } @fragment fn f(s: S, @location(0) b: f32) {}", "used twice"),
        ("struct S { @location(0) a: f32, @location(0) b: f32 } @fragment fn f(s: S) {}", "used twice"),
        ("struct I { @location(0) a: f32 } struct S { i: I } @fragment fn f(s: S) {}", "another struct"),
        (BLENDING + " }", "one for source 1"),
        (BLENDING + ", @location(0) @blend_src(1) b: vec2f }", "one type"),
        (BLENDING + ", @location(1) b: f32 }", "every member"),
    ],
)
def test_wrong_interfaces(line, message):
    check_line(line, "invalid-interface", message)


def test_a_compute_shader_needs_its_size():
    check_line("@compute fn f() {}", "invalid-entry-point", "'@workgroup_size'")


def test_sound_interfaces():
    check(f"""
        {BLENDING}, @location(0) @blend_src(1) b: f32, @builtin(frag_depth, less) depth: f32 }}
        struct V {{ @invariant @builtin(position) p: vec4f, @location(0) @interpolate(flat, either) id: u32 }}
        @vertex fn v(@location(0) id: u32) -> V {{ return V(); }}
        @fragment fn f(v: V) -> S {{ return S(); }}
    """)


def test_stage_limits_reach_through_calls():
    shader = check(f"""
        var<workgroup> tile: f32;
        {BOUND} var<storage, read_write> out: f32;
        fn inner() {{
            discard;
            //^ wrong-stage: 'discard' is only for fragment shaders, but 'main' is a vertex shader
            _ = dpdx(1.0);
            //  ^^^^ wrong-stage
            _ = tile + out;
            //  ^^^^ wrong-stage: only for compute shaders
            //         ^^^ wrong-stage: only for fragment and compute shaders
        }}
        fn outer() {{ inner(); }}
        fn unused() {{ workgroupBarrier(); }}
        @vertex fn main() -> @builtin(position) vec4f {{ outer(); return vec4f(); }}
    """)
    notes = [note.message for note in shader.diagnostics[0].related]
    assert notes == ["'outer' calls 'inner' here", "'main' calls 'outer' here"]


def test_a_binding_is_shared_only_between_entry_points():
    check(f"""
        {BOUND} var a: sampler;
        {BOUND} var b: sampler;
        //^ invalid-binding: 'both' uses 'a' and 'b'
        fn helper() {{ _ = b; }}
        @fragment fn first() {{ _ = a; }}
        @fragment fn second() {{ helper(); }}
        @fragment fn both() {{ _ = a; helper(); }}
    """)
    two = "var<immediate> a: f32; var<immediate> b: f32; @fragment fn f() { _ = a + b; }"
    check_line(two, "invalid-binding", "both immediate")


def test_the_entry_points_of_a_module():
    text = f"override n = 8; @compute @workgroup_size(n, 2) fn a() {{}} @vertex fn b() {POSITION} fn c() {{}}"
    compute, vertex = Shader(text, "test.wgsl").analysis.module.entry_points
    assert (compute.stage, dict(compute.modes)) == ("comp", {"local_size_x": 8, "local_size_y": 2})
    assert len(compute.specialized_size) == 2
    assert (vertex.stage, vertex.function.result_qualifiers.builtin) == ("vert", "Position")
    chosen = Shader(text, "test.wgsl", entry="b").analysis.module.entry_points
    assert [each.function.name for each in chosen] == ["b"]
