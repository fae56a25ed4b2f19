import pytest

from tests.support.snippets import Shader, check_diagnostics

COMPUTE = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint count; uint data[]; };
void sync(bool c) { if (c) barrier(); }
uint lane() { return gl_LocalInvocationIndex; }
void get(out uint id) { id = gl_GlobalInvocationID.x; }
"""


def compute(body):
    return Shader(f"{COMPUTE}void main() {{ {body} }}", "a.comp", lints=True)


@pytest.mark.parametrize(
    "body",
    [
        "if (gl_GlobalInvocationID.x >= count) return; barrier();",
        "for (uint i = lane(); i < count; i += 64u) barrier();",
        "for (uint i = 0u; i < 4u; i++) { barrier(); if (data[lane()] == 0u) break; }",
        "uint id; get(id); sync(id > 3u);",
        "bool on = false; if (lane() == 0u) on = true; if (on) barrier();",
        "switch (lane()) { case 0u: data[0] = 1u; default: sync(true); }",
    ],
)
def test_divergent_barriers(body):
    assert compute(body).codes == ["divergent-barrier"]


@pytest.mark.parametrize(
    "body",
    [
        "if (lane() < 32u) data[0] = 1u; barrier();",
        "if (gl_WorkGroupID.x >= count) return; barrier();",
        "if (gl_GlobalInvocationID.y >= count) return; barrier();",
        "if (gl_GlobalInvocationID.x / 64u >= count) return; barrier();",
        "for (uint s = 32u; s > 0u; s >>= 1) { if (lane() < s) data[lane()]++; barrier(); }",
        "for (uint i = lane(); i < count; i += 64u) data[i] = 0u; barrier();",
        "uint k = lane(); k = count; sync(k > 0u);",
        "if (lane() == 0u) memoryBarrier();",
        "if (false && lane() == 0u) { if (false) barrier(); }",
    ],
)
def test_uniform_barriers(body):
    assert compute(body).codes == []


def test_the_chain_leads_to_the_input_and_follows_edits_of_a_callee():
    shader = compute("uint id = lane(); sync(id > 3u);")
    assert [each.location.text for each in shader.diagnostics[0].related] == ["c", "c", "sync(id > 3u)", "id", "lane()"]
    shader.replace("return gl_LocalInvocationIndex", "return gl_WorkGroupID.x")
    assert shader.codes == []


def test_hlsl_tells_the_members_of_an_input_apart_and_blames_the_call_of_a_header():
    source = """
        #include "sync.hlsli"
        struct In { uint3 group : SV_GroupID; uint index : SV_GroupIndex; };
        [numthreads(8, 8, 1)] void main(In input) {
            if (input.group.x > 0) GroupMemoryBarrierWithGroupSync();
            if (input.index > 0) sync();
            //                   ^^^^^^ divergent-barrier: 'GroupMemoryBarrierWithGroupSync', within 'sync',
        }
    """
    files = {"sync.hlsli": "void sync() { GroupMemoryBarrierWithGroupSync(); }"}
    check_diagnostics(source, name="a.hlsl", files=files, lints=True)


def test_derivatives():
    source = """
        Texture2D t; SamplerState s; bool on;
        float4 main(float2 uv : UV, nointerpolation float k : K) : SV_Target {
            float4 sum = 0;
            if (on || k > 0) sum += ddx(uv.x);
            if (uv.x > 0) sum += t.SampleLevel(s, uv, 0) + ddy(uv.x);
            //                                             ^^^^^^^^^ divergent-derivative
            if (uv.y > 0) sum += t.Sample(s, uv);
            //                   ^^^^^^^^^^^^^^^ divergent-sample
            return sum;
        }
    """
    check_diagnostics(source, name="a.hlsl", lints=True, severities={"divergent-sample": "warning"})


def test_one_early_return_is_one_fault():
    (problem,) = compute("if (lane() > 3u) return;\nbarrier();\nbarrier();").diagnostics
    assert problem.location.line == COMPUTE.count("\n") + 1
