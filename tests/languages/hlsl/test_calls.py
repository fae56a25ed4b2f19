import pytest

from shader_lsp.languages.hlsl.tables import builtins, objects
from tests.support.hlsl import check, check_line, checked_expression, in_function, type_of, value_of

RESOURCES = """
    struct Item { float3 at; uint count; };
    Texture2D<float3> picture; Texture2DArray<float> layers; Texture3D volume; TextureCube sky;
    RWTexture2D<uint> counts; Buffer<float2> pairs; StructuredBuffer<Item> items; RWStructuredBuffer<Item> results;
    AppendStructuredBuffer<Item> added; ConsumeStructuredBuffer<Item> taken; RWByteAddressBuffer bytes;
    ConstantBuffer<Item> current; SamplerState smooth; SamplerComparisonState shadow;
    Texture2DMS<float4> many; RaytracingAccelerationStructure scene;
"""
VALUES = "bool3 b3, int i, uint u, uint2 at, float f, float2 uv, float3 v, float4 f4, float3x4 m"


@pytest.mark.parametrize(
    ("overloads", "argument", "chosen"),
    [
        ("int float", "1", "int"),
        ("int float", "1.0", "float"),
        ("half float", "int", "float"),
        ("float double", "half", None),
        ("uint uint64_t", "int", "uint64_t"),
        ("uint float", "int", "uint"),
        ("bool float", "uint", "bool"),
        ("int uint", "float", None),
        ("float float3", "int3", "float3"),
        ("float float3", "half", "float"),
        ("float2 float3", "float", None),
    ],
)
def test_overloads_are_ranked_as_dxc_ranks_them(overloads, argument, chosen):
    before = " ".join(f"{each} pick({each} x) {{ return x; }}" for each in overloads.split())
    text, parameters = (f"pick({argument})", "") if argument[0].isdigit() else ("pick(a)", f"{argument} a")
    if chosen:
        assert type_of(text, before, parameters) == chosen
    else:
        check_line(in_function(f"{text};", parameters), "ambiguous-call", before=before)


def test_a_function_of_the_users_joins_the_built_in_ones():
    before = "float max(float a, float b, float c) { return max(a, max(b, c)); }"
    assert type_of("max(v, max(1, 2, 3))", before, VALUES) == "float3"


def test_default_arguments_are_filled_in():
    call, _ = checked_expression("f(1)", "float f(float a, int b = 7); float f(float a, int b) { return a * b; }")
    assert [each.constant for each in call.operands] == [1.0, 7]


@pytest.mark.parametrize(
    ("text", "type_"),
    [
        ("lerp(v, 1, f)", "float3"),
        ("sqrt(i)", "float"),
        ("abs(i)", "int"),
        ("sign(v)", "int3"),
        ("mul(m, f4)", "float3"),
        ("mul(v, m)", "float4"),
        ("mul(m, transpose(m))", "float3x3"),
        ("select(b3, 1, v)", "float3"),
        ("asuint(uv)", "uint2"),
        ("unpack_u8u32(u)", "uint4"),
        ("WaveActiveSum(v)", "float3"),
        ("WaveActiveBallot(f > 0)", "uint4"),
        ("picture.SampleLevel(smooth, uv, 0, int2(1, 0))", "float3"),
        ("picture.GatherRed(smooth, uv)", "float4"),
        ("picture.Load(int3(at, 0))", "float3"),
        ("picture.mips[1][at]", "float3"),
        ("picture.GetDimensions(at.x, at.y)", "void"),
        ("layers.SampleCmpLevelZero(shadow, v, f)", "float"),
        ("sky.SampleGrad(smooth, v, v, v)", "float4"),
        ("many.sample[0][at]", "float4"),
        ("counts[at] += 1", "uint"),
        ("pairs[u]", "float2"),
        ("items[u].at", "float3"),
        ("InterlockedMax(results[u].count, 1, u)", "void"),
        ("added.Append(taken.Consume())", "void"),
        ("bytes.Store<Item>(0, current)", "void"),
        ("bytes.Load3(0)", "uint3"),
        ("current.at", "float3"),
        ("Texture2D<uint> t = ResourceDescriptorHeap[NonUniformResourceIndex(u)]; t[at]", "uint"),
        ("SamplerState s = SamplerDescriptorHeap[0]; picture.SampleLevel(s, uv, 0)", "float3"),
        ("RayQuery<0> q; q.TraceRayInline(scene, 0, 255, (RayDesc)0); q.CommittedObjectToWorld3x4()", "float3x4"),
    ],
)
def test_built_in_functions_and_methods(text, type_):
    assert type_of(text, RESOURCES, VALUES) == type_


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("max(1, 2, 3)", "no-overload", "takes 2 arguments, not 3"),
        ("cross(uv, uv)", "no-overload", ""),
        ("determinant(v)", "no-overload", ""),
        ("asuint(b3)", "no-overload", ""),
        ("sincos(f, 1, f)", "not-assignable", ""),
        ("saturat(f)", "undeclared-name", "did you mean 'saturate'"),
        ("picture.Sample(shadow, uv)", "no-overload", ""),
        ("layers.SampleLevel(smooth, uv, 0)", "no-overload", ""),
        ("volume.SampleCmpLevelZero(shadow, v, f)", "unknown-member", ""),
        ("items.IncrementCounter()", "unknown-member", ""),
        ("picture[u]", "invalid-index", "must be 'uint2'"),
        ("picture[at] = 1", "not-assignable", "read-only"),
        ("items[0].count = 1", "not-assignable", "read-only"),
        ("current.count = 1", "not-assignable", "read-only"),
        ("Texture2D<float> t = picture", "type-mismatch", ""),
    ],
)
def test_mistakes(text, code, message):
    check_line(in_function(f"{text};", VALUES), code, message, RESOURCES)


@pytest.mark.parametrize(("argument", "code"), [("uv", "no-overload"), ("f4", "no-overload"), ("-v", "not-assignable")])
def test_an_out_argument_must_be_a_variable_of_that_size(argument, code):
    check_line(in_function(f"fill({argument});", VALUES), code, before="void fill(out float3 x) { x = 1; }")


def test_a_global_resource_can_be_pointed_elsewhere():
    check("RWBuffer<uint> a, b; void aim() { a = b; a[0] = 1; }")


def test_built_in_functions_are_folded():
    assert value_of("dot(max(float2(1, 5), 2), float2(1, 10))") == 52.0


def test_every_row_of_the_tables_is_sound_and_explained():
    groups = {group for row in objects.object_rows().values() for group in row.listed("methods")}
    for name in builtins.FUNCTIONS.names:
        group, _, method = name.rpartition(".")
        assert builtins.FUNCTIONS.overloads(name)
        assert group in ("", "vk", *groups)
        assert builtins.FUNCTIONS.documentation(name) or builtins.FUNCTIONS.documentation(method), name
