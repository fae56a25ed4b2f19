"""An index that differs between invocations must be marked on the very operand that reads the resource."""

import re

import pytest

from tests.backend.spirv.modules import check_spirv

GLSL = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D maps[];
layout(location = 0) flat in int id;
layout(location = 0) out vec4 color;
#define READ(index) texture(maps[index], vec2(0))
"""
HLSL = """Texture2D maps[] : register(t0);
SamplerState nearest : register(s1);
#define READ(index) maps[index].Sample(nearest, 0)
"""


def is_marked(text):
    (operand,) = re.findall(r"OpImageSample\w+ %\w+ (%\w+)", text)
    return f"OpDecorate {operand} NonUniform" in text and "SampledImageArrayNonUniformIndexing" in text


@pytest.mark.parametrize(
    ("declarations", "body"),
    [
        ("", "int i = nonuniformEXT(id); color = READ(i + 1);"),
        ("", "int i = 0; for (int n = 0; n < 2; n++) { color = READ(i); i = nonuniformEXT(id); }"),
        ("", "color = READ(id > 3 ? nonuniformEXT(id) : 0);"),
        ("vec4 read(int i) { return READ(i); }", "color = read(0) + read(nonuniformEXT(id));"),
        ("vec4 read(nonuniformEXT int i) { return READ(i); }", "color = read(id);"),
        ("vec4 read(sampler2D s) { return texture(s, vec2(0)); }", "color = read(maps[nonuniformEXT(id)]);"),
        ("int pick() { return nonuniformEXT(id); }", "color = READ(pick());"),
        ("nonuniformEXT int pick() { return id; }", "color = READ(pick());"),
        ("void pick(out int i) { i = nonuniformEXT(id); }", "int i; pick(i); color = READ(i);"),
        ("struct S { int i; }; S kept;", "kept.i = nonuniformEXT(id); S copy = kept; color = READ(copy.i);"),
        ("", "nonuniformEXT int ids[2] = int[](id, 0); color = READ(ids[0]);"),
    ],
)
def test_glsl(declarations, body):
    assert is_marked(check_spirv(f"{GLSL}{declarations}\nvoid main() {{ {body} }}"))


@pytest.mark.parametrize(
    ("declarations", "body"),
    [
        ("", "uint i = NonUniformResourceIndex(id); return READ(i);"),
        ("float4 read(uint i) { return READ(i); }", "return read(NonUniformResourceIndex(id));"),
        ("uint pick(uint i) { return NonUniformResourceIndex(i); }", "return READ(pick(id));"),
        ("Texture2D pick(uint i) { return maps[NonUniformResourceIndex(i)]; }", "return pick(id).Sample(nearest, 0);"),
    ],
)
def test_hlsl(declarations, body):
    source = f"{HLSL}{declarations}\nfloat4 main(uint id : ID) : SV_Target {{ {body} }}"
    assert is_marked(check_spirv(source, name="a.hlsl"))


def test_an_unmarked_index_stays_so():
    assert not is_marked(check_spirv(f"{GLSL}void main() {{ int i = nonuniformEXT(id); color = READ(id) * i; }}"))
