import json

import pytest

from tests.support.snippets import check_hover, hover_text

SHADERS = {
    "a.comp": """
        #version 450
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer Data { float data[]; };
        layout(binding = 1) uniform sampler2D picture;
        layout(binding = 2, r32f) uniform image2D target;
        layout(binding = 3) uniform sampler2D unused;
        shared vec4 tile[8];
        float wave(float x) { return sin(x) + sqrt(2.0) + textureLod(picture, vec2(x), 0).x; }
        void main() {
            for (int i = 0; i < data.length(); i++) tile[i].x = wave(data[i]) + wave(textureSize(picture, 0).x);
            barrier();
            if (false) data[0] = 1;
            if (tile[0].x > 0) imageStore(target, ivec2(0), vec4(data[1]));
        }""",
    "a.hlsl": """
        RWStructuredBuffer<float> Data; Texture2D picture; RWTexture2D<float> target; SamplerState smooth;
        groupshared float4 tile[8];
        float wave(float x) { return sin(x) + picture.SampleLevel(smooth, x, 0).x; }
        [numthreads(8, 1, 1)] void main() {
            uint n, stride; Data.GetDimensions(n, stride);
            for (uint i = 0; i < n; i++) tile[i].x = wave(Data[i]) + wave(1);
            GroupMemoryBarrierWithGroupSync();
            target[uint2(0, 0)] = tile[0].x > 0 ? Data.Load(1) : 0;
        }""",
    "a.wgsl": """
        @group(0) @binding(0) var<storage, read_write> Data: array<f32>;
        @group(0) @binding(1) var picture: texture_2d<f32>;
        @group(0) @binding(2) var target_: texture_storage_2d<r32float, write>;
        @group(0) @binding(3) var smooth_: sampler;
        var<workgroup> tile: array<vec4f, 8>;
        fn wave(x: f32) -> f32 { return sin(x) + textureSampleLevel(picture, smooth_, vec2(x), 0).x; }
        @compute @workgroup_size(8) fn main() {
            let p = &Data[1];
            for (var i = 0u; i < arrayLength(&Data); i++) { tile[i].x = wave(Data[i]) + wave(1); }
            workgroupBarrier();
            if tile[0].x > 0 { textureStore(target_, vec2(0), vec4(*p)); }
        }""",
}
COUNTS = {"samples": 2, "texelAccesses": 1, "bufferAccesses": 2, "branches": 1, "loops": 1, "transcendentals": 2}


@pytest.mark.parametrize("name", SHADERS)
def test_each_call_counts(folder, name):
    folder.write({name: SHADERS[name]})
    status, output = folder.run("cost", name, "--format", "json")
    [entry] = json.loads(output)
    wave, main = entry["functions"]
    assert (status, entry["path"], wave["name"], wave["samples"], "resources" in wave) == (0, name, "wave", 1, False)
    assert main.items() >= {**COUNTS, "barriers": 1, "complete": True, "stage": "comp", "sharedMemory": 128}.items()
    assert {"Data", "picture"} < set(main["resources"])
    assert "unused" not in main["resources"]


def test_the_table(folder):
    folder.write({"a.comp": SHADERS["a.comp"], "b.frag": "float f(float x);\nvoid main() { f(sin(gl_FragCoord.x)); }"})
    lines = [" ".join(line.split()) for line in folder.run("cost", ".")[1].splitlines()]
    assert lines[1] == "function samples texels buffers branches loops transcendentals barriers"
    assert {"main 2 1 2 1 1 2 1", "main 0 0 0 0 0 1 0 or more"} < set(lines)
    assert "main uses Data, picture, target; 128 bytes of shared memory" in lines
    assert lines[-1].endswith("counts before optimization, not times.")


def test_a_function_s_hover():
    source = SHADERS["a.comp"].replace("main", "$0main")
    counts = "2 texture samples, 1 texel access, 2 buffer accesses, 1 branch, 1 loop, 2 transcendental operations"
    check_hover(source, counts, "not times", "`Data`, `picture`, `target`", "128 bytes", name="a.comp")
    assert "calls" not in hover_text("float $0twice(float x) { return x + x; }")


def test_a_hole_may_hide_more(folder):
    folder.write({"a.js": "const fs = `#version 300 es\nvoid f() { }\nvoid main() { f(); ${more} }`;"})
    [entry] = json.loads(folder.run("cost", "a.js", "--format", "json")[1])
    assert [each["complete"] for each in entry["functions"]] == [True, False]
