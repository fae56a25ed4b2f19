import re
from functools import partial

from tests.backend.spirv.modules import check_spirv

check = partial(check_spirv, name="a.wgsl")


def test_all_entry_points_are_in_one_module():
    source = """
        struct Corner { @builtin(position) @invariant at: vec4f, @location(1) @interpolate(flat) tag: u32 }
        @group(0) @binding(0) var depths: texture_depth_2d_array;
        @group(0) @binding(1) var compare: sampler_comparison;
        @group(0) @binding(2) var canvas: texture_storage_2d<rgba8unorm, write>;
        @vertex fn place(@builtin(vertex_index) i: u32) -> Corner { return Corner(vec4f(), i); }
        @fragment fn shade(corner: Corner) -> @location(0) f32 {
            if corner.tag == 0 { discard; }
            return textureSampleCompare(depths, compare, corner.at.xy, corner.tag, 0.5);
        }
        @compute @workgroup_size(8, 4) fn clear() { textureStore(canvas, vec2(0, 0), vec4f()); }
    """
    expected = ("BuiltIn Position", "BuiltIn FragCoord", "LocalSize 8 4 1", "Rgba8", "%canvas NonReadable")
    text = check(source, *expected, "OpDemoteToHelperInvocation", "OpImageSampleDrefImplicitLod")
    assert re.findall(r'OpEntryPoint (\w+) \S+ "(\w+)"', text) == [
        ("Vertex", "place"),
        ("Fragment", "shade"),
        ("GLCompute", "clear"),
    ]


def test_overrides():
    source = """
        @id(0) override width = 8u;
        override gain: f32;
        @compute @workgroup_size(width * 2) fn main() { _ = gain; }
    """
    check(source, "%width SpecId 0", "%gain SpecId 1", "OpSpecConstantOp %uint IMul", "; 'gain' has no default")


def test_shared_variables_start_as_null():
    source = "var<workgroup> n: u32; @compute @workgroup_size(1) fn main() { n++; }"
    check(source, "Workgroup %null_uint", "OpConstantNull %uint")


def test_names_outside_ascii():
    check("fn größe(α: f32, β: f32) -> f32 { return α * β; }", '"größe"', '"β"')
