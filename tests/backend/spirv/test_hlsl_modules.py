import re
from functools import partial

import pytest

from shader_lsp.semantics.model.options import Stage, Target
from tests.backend.spirv.modules import check_spirv

check = partial(check_spirv, name="a.hlsl", target=Target.VULKAN)
POINT = "struct Point { float4 position : SV_Position; float2 uv : TEXCOORD; };"
FACTORS = "struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };"


def test_structs_of_an_entry_point_become_variables():
    source = """
        struct In { float3 place : POSITION; float2x3 turn : TURN; int index : SV_VertexID; bool is_lit : LIT; };
        struct Out { float4 position : SV_Position; float2 near : SV_ClipDistance0; float far : SV_ClipDistance1; };
        Out main(In given, nointerpolation out uint tag : TAG) { tag = given.index; return (Out)given.turn._21; }
    """
    locations = ("%place Location 0", "%turn Location 1", "%is_lit Location 3", "%tag Location 0", "%tag Flat")
    builtins = ("%index BuiltIn VertexIndex", "%position BuiltIn Position", "_ptr_Output__arr_float_uint_3")
    check(source, *locations, *builtins, stage=Stage.VERTEX)


def test_fragment():
    source = f"""{POINT}
        Texture2D picture : register(t3, space1); SamplerComparisonState compare; float gain;
        float4 main(Point p, uint layer : LAYER, out float depth : SV_DepthLessEqual) : SV_Target2 {{
            clip(p.uv);
            depth = picture.SampleCmpLevelZero(compare, p.uv, gain);
            return picture.Load(int3(p.position.xy, layer));
        }}
    """
    decorations = ("%position BuiltIn FragCoord", "%layer Flat", "Location 2", "%picture Binding 3", "DepthLess")
    check(source, *decorations, "OpDemoteToHelperInvocation", "OpImageSampleDrefExplicitLod", "OpImageFetch")


def test_an_input_that_is_interpolated_again():
    source = f"{POINT} float2 main(Point p) : SV_Target {{ return EvaluateAttributeSnapped(p.uv, int2(4, 4)); }}"
    check(source, "InterpolateAtOffset %uv", "%float_0_0625")


@pytest.mark.parametrize(("size", "group"), [("8, 8, 1", "Quads"), ("32, 1, 1", "Linear")])
def test_derivatives_in_a_compute_shader(size, group):
    check(f"groupshared float x; [numthreads({size})] void main() {{ x = ddx(x); }}", f"DerivativeGroup{group}KHR")


def test_hull_and_domain():
    hull = f"""{POINT} {FACTORS}
        [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("factors")]
        Point main(InputPatch<Point, 3> patch, uint i : SV_OutputControlPointID) {{ return patch[i]; }}
        Factors factors(OutputPatch<Point, 3> patch) {{ return (Factors)patch[1].uv.x; }}
    """
    check(hull, "SpacingFractionalOdd", "BuiltIn TessLevelInner", "OpControlBarrier", stage=Stage.TESS_CONTROL)
    domain = f"""{POINT} {FACTORS}
        [domain("tri")]
        Point main(Factors f, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> patch) {{ return patch[2]; }}
    """
    check(domain, "Triangles", "BuiltIn TessCoord", absent=["Spacing"], stage=Stage.TESS_EVALUATION)


def test_geometry():
    source = f"""{POINT}
        void emit(inout TriangleStream<Point> stream, Point p) {{ stream.Append(p); }}
        [maxvertexcount(3)]
        void main(line Point ends[2], inout TriangleStream<Point> stream) {{ emit(stream, ends[1]); }}
    """
    check(source, "InputLines", "OutputTriangleStrip", "OpEmitVertex", stage=Stage.GEOMETRY)


def test_amplification_and_mesh():
    task = """
        struct Work { uint n; }; groupshared Work work;
        [numthreads(1, 1, 1)] void main() { DispatchMesh(1, 1, 1, work); }
    """
    check(task, "OpEmitMeshTasksEXT", "TaskPayloadWorkgroupEXT", stage=Stage.TASK)
    mesh = f"""{POINT}
        [outputtopology("triangle")] [numthreads(3, 1, 1)]
        void main(uint i : SV_GroupIndex, out vertices Point points[3], out indices uint3 faces[1]) {{
            SetMeshOutputCounts(3, 1); points[i] = (Point)i; faces[0] = uint3(0, 1, 2);
        }}
    """
    check(mesh, "OutputVertices 3", "BuiltIn PrimitiveTriangleIndicesEXT", stage=Stage.MESH)


@pytest.mark.parametrize(("body", "model"), [("", "GLCompute"), ("DispatchMesh(1, 1, 1, work);", "TaskEXT")])
def test_an_entry_point_in_an_included_file(body, model):
    header = f"struct Work {{ uint n; }}; groupshared Work work; [numthreads(1, 1, 1)] void main() {{ {body} }}"
    check('#include "body.hlsli"', f"OpEntryPoint {model}", files={"body.hlsli": header})


def test_ray_stages_that_share_a_function():
    source = """
        struct Light { float3 color; };
        RaytracingAccelerationStructure scene;
        float3 sky() { return WorldRayDirection(); }
        [shader("raygeneration")] void start() { Light l = (Light)0; TraceRay(scene, 0, 255, 0, 0, 0, (RayDesc)1, l); }
        [shader("miss")] void miss(inout Light l) { l.color = sky(); }
        [shader("closesthit")]
        void hit(inout Light l, BuiltInTriangleIntersectionAttributes a) { l.color = sky() + WorldRayDirection(); }
    """
    text = check(source, "OpTraceRayKHR")
    assert re.findall(r"OpEntryPoint (\w+)", text) == ["RayGenerationKHR", "MissKHR", "ClosestHitKHR"]


def test_descriptor_heaps():
    source = """
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
            Texture2D picture = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
            RWStructuredBuffer<float4> results = ResourceDescriptorHeap[1];
            SamplerState plain = SamplerDescriptorHeap[0];
            results[0] = picture.SampleLevel(plain, 0, 0);
        }
    """
    text = check(source, "SampledImageArrayNonUniformIndexing")
    assert re.findall(r"%(Resource|Sampler)\w+ Binding (\d)", text) == [("Resource", "0")] * 2 + [("Sampler", "1")]


def test_an_offset_that_is_constant_only_at_the_call():
    source = """
        Texture2D picture; SamplerState plain;
        float4 near(float2 uv, int2 offset) { return picture.Sample(plain, uv, offset); }
        float4 nearer(float2 uv, int2 offset = 1) { return near(uv, offset); }
        float4 main(float2 uv : UV) : SV_Target { return nearer(uv) + picture.Load(0, int2(uv)); }
    """
    check(source, "ConstOffset", "OpIAdd")


@pytest.mark.parametrize(
    ("element", "expected"), [("float2", "2 Rg32f"), ("float3", "2 Unknown"), ("int", "2 R32i"), ("bool", "2 R32ui")]
)
def test_a_storage_image_has_the_format_of_its_element(element, expected):
    check(f"RWTexture2D<{element}> t; [numthreads(1, 1, 1)] void main() {{ t[uint2(0, 0)] = 1; }}", expected)


def test_device_addresses_and_partitions():
    source = """
        struct Item { float3 place; bool is_lit; };
        uint64_t start;
        [numthreads(1, 1, 1)] void main() {
            Item item = vk::RawBufferLoad<Item>(start);
            vk::RawBufferStore<float3>(start + 16, WaveMultiPrefixSum(item.place, WaveMatch(item.is_lit)));
        }
    """
    check(source, "OpConvertUToPtr", "1 Offset 12", "Aligned 4", "PartitionedExclusiveScan")


def test_a_file_with_no_entry_point():
    source = """
        struct Tree { RWByteAddressBuffer nodes; void open(RWByteAddressBuffer given) { nodes = given; } };
        uint first(Tree tree) { return tree.nodes.Load(0); }
    """
    check(source, "%first = OpFunction", "; Global variables stand in")


def test_entry_points_that_are_compiled_apart_agree_on_registers():
    source = """
        cbuffer Scene : register(b0) { float4 shift; };
        Texture2D picture : register(t0);
        float4 place(float4 p : P) : SV_Position { return p + shift; }
        float4 shade() : SV_Target { return picture.Load(0); }
    """
    for entry in ("place", "shade"):
        check_spirv(source, "%picture Binding 100", name="a.hlsl", entry=entry)
