import cProfile
import pstats

import pytest

from tests.support.snippets import Shader
from tests.support.wgsl import check

DECLARATIONS = """
    enable subgroups;
    @group(0) @binding(0) var<uniform> same: u32;
    @group(0) @binding(1) var<storage, read_write> written: array<u32>;
    @group(0) @binding(2) var image: texture_storage_2d<r32uint, read_write>;
    var<workgroup> tile: array<u32, 4>;
    fn first(a: u32, b: u32) -> u32 { return a; }
    fn put(p: ptr<function, u32>, a: u32) { *p = a; }
    fn wait() { workgroupBarrier(); }
    fn wait_if(a: u32) { if a > 0 { wait(); } }
    fn wait_on(p: ptr<function, u32>) { wait_if(*p); }
"""


def codes(body):
    inputs = (
        "@builtin(local_invocation_index) own: u32, @builtin(workgroup_id) group: vec3u, @builtin(subgroup_id) s: u32"
    )
    return Shader(f"{DECLARATIONS} @compute @workgroup_size(4) fn f({inputs}) {{ {body} }}", "test.wgsl").codes


@pytest.mark.parametrize(
    "body",
    [
        "wait_if(same + group.x + arrayLength(&written) + textureDimensions(image).x);",
        "wait_if(workgroupUniformLoad(&tile[same]));",
        "wait_if(first(same, own));",
        "if own > 0 { tile[0] = 1; } wait();",
        "for (var i = 0u; i < own; i++) { if i > 2 { break; } } wait();",
        "switch own { case 0 { break; } default {} } wait();",
        "loop { wait(); if own > 0 { break; } break; }",
        "var a = own; a = 1; wait_if(a);",
        "var a = own; let p = &a; *p = 1; wait_on(p);",
        "var a = own; put(&a, same); wait_if(a);",
        "var a = vec2(own); a.yx = vec2(0); wait_if(a.x);",
        "var a = 0u; if same > 0 { a = own; return; } wait_if(a);",
        "if s > 0 { _ = subgroupAdd(own); }",
        "if subgroupAdd(same) > 0 { _ = subgroupShuffleUp(own, s); }",
    ],
)
def test_uniform(body):
    assert codes(body) == []


@pytest.mark.parametrize(
    "body",
    [
        "if own > 0 { workgroupBarrier(); }",
        "if own > 0 { return; } wait();",
        "switch own { default { wait(); } }",
        "while own > 0 { wait(); }",
        "loop { wait(); continuing { break if own > 0; } }",
        "while same > 0 { if own > 0 { continue; } wait(); }",
        "while same > 0 { if own > 0 { return; } } wait();",
        "_ = own > 0 && workgroupUniformLoad(&tile[0]) > 0;",
        "if own > 0 { _ = false && workgroupUniformLoad(&tile[0]) > 0; }",
        "wait_if(written[0]);",
        "wait_if(tile[0]);",
        "wait_if(textureLoad(image, vec2(0)).x);",
        "wait_if(first(own, same));",
        "wait_if(s);",
        "wait_if(subgroupAdd(same));",
        "var a = 0u; if own > 0 { a = 1; } wait_if(a);",
        "var a = 0u; while same > 0 { wait_if(a); a = own; }",
        "var a = vec2(own); a.x = 0; wait_if(a.x);",
        "var a = array(0u, 0u); a[own] = 1; wait_if(a[0]);",
        "var a = own; a += 1; wait_on(&a);",
        "var a = 0u; put(&a, own); wait_if(a);",
        "_ = workgroupUniformLoad(&tile[own]);",
        "if own > 0 { _ = subgroupAdd(1); }",
        "if subgroupElect() { _ = subgroupAdd(1); }",
        "_ = subgroupShuffleXor(1, own);",
        "@diagnostic(off, derivative_uniformity) if own > 0 { workgroupBarrier(); }",
    ],
)
def test_not_uniform(body):
    assert codes(body) == ["non-uniform"]


def test_the_chain_of_causes_crosses_functions():
    shader = check("""
        fn edge(level: f32) -> f32 {
            if level > 0 { return fwidth(level); }
            //                    ^^^^^^ non-uniform: 'fwidth' must be called in control flow that is uniform
            return 0;
        }
        @fragment fn main(@location(0) uv: vec2f) {
            let x = uv.x;
            _ = edge(x);
        }
    """)
    assert [(note.message, note.location.text) for note in shader.diagnostics[0].related] == [
        ("control flow depends on this value", "level > 0"),
        ("that depends on the parameter 'level'", "level"),
        ("'level' of 'edge' is given here", "edge(x)"),
        ("'x' gets its value here", "x"),
        ("the input 'uv' may differ", "uv"),
    ]


def test_the_filter_nearest_to_the_call_sets_the_severity():
    shader = check("""
        diagnostic(warning, derivative_uniformity);
        @diagnostic(info, derivative_uniformity) fn slope() { _ = dpdx(1.0); }
        //                                                        ^^^^ non-uniform
        @fragment fn main(@location(0) x: f32) {
            if x > 0 @diagnostic(off, derivative_uniformity) { _ = dpdx(x); slope(); }
            if x > 0 { _ = dpdy(x); }
            //             ^^^^ non-uniform
            @diagnostic(error, derivative_uniformity) if x > 0 { _ = fwidth(x); }
            //                                                       ^^^^^^ non-uniform
        }
    """)
    assert [each.severity for each in shader.diagnostics] == ["information", "warning", "error"]


def test_discard_leaves_control_flow_uniform():
    check("@fragment fn main(@location(0) x: f32) { if x > 0 { discard; } _ = dpdx(x); }")


@pytest.mark.parametrize(
    "statement",
    [
        "for (var i = 0; i < 4; i++) {{ v{0} += 1; }}",
        "loop {{ v{0}++; if v{0} > 3 {{ break; }} else if v{0} < 0 {{ continue; }} }}",
        "if v{0} > 0 {{ return 1; }} v{0} = 2;",
        "switch v{0} {{ case 1 {{ v{0} = 2; }} default {{}} }}",
        "v{0}++; if v{0} > 0 {{ break; }}",
    ],
)
def test_the_work_grows_with_the_function_alone(statement):
    def calls(count):
        variables = "".join(f"var v{index} = 0;\n" for index in range(count))
        body = "".join(statement.format(index) + "\n" for index in range(count))
        text = f"fn f() -> i32 {{ {variables} while v0 < 9 {{ {body} }} return v0; }}"
        with cProfile.Profile() as profile:
            assert Shader(text, "a.wgsl").codes == []
        return pstats.Stats(profile).total_calls

    calls(1)
    assert calls(240) < 4.2 * calls(60)
