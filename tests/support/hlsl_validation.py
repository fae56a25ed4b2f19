"""One-line HLSL shaders, as DXC's validator gets them: with a target, a stage and an entry point."""

from shader_lsp.semantics.model.options import Stage, Target
from tests.support.hlsl import NAME
from tests.support.snippets import Shader

GLOBALS = """\
Texture2D day; Texture2D night; SamplerState smooth; RWBuffer<float> sink; RWStructuredBuffer<uint> counts;
cbuffer Frame { uint count; float level; int2 shift; };
struct V { float4 at : SV_Position; };
"""
_HEADINGS = {
    "vert": "float4 main(float2 uv : UV) : SV_Position",
    "frag": "float4 main(float2 uv : UV) : SV_Target",
    "comp": "[numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID)",
    "task": "[numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID)",
    "mesh": '[outputtopology("triangle")] [numthreads(3, 1, 1)] '
    "void main(uint i : SV_GroupIndex, out vertices V v[3], out indices uint3 faces[1])",
}


def shader(stage, source, **settings):
    """`MAIN` stands for the usual heading of the stage. With no stage, it is a library."""
    chosen = {"stage": Stage(stage), "entry": "main"} if stage else {}
    text = GLOBALS + source.replace("MAIN", _HEADINGS.get(stage, ""))
    return Shader(text, NAME, **{"target": Target.D3D, **chosen, **settings})


def errors(stage, source, **settings):
    return [each for each in shader(stage, source, **settings).diagnostics if each.severity == "error"]


def check_verdict(stage, source, expected, **settings):
    """`expected` is "code: part of the message" for the one error, or empty for none."""
    found = errors(stage, source, **settings)
    code, _, message = expected.partition(": ")
    assert [each.code for each in found] == ([code] if code else []), [each.message for each in found]
    assert all(message in each.message for each in found), found[0].message
