"""Where the `vk::` attributes can stand, and what Vulkan cannot have."""

import pytest

from shader_lsp.semantics.model.options import Target
from tests.support.hlsl import NAME, check, check_line
from tests.support.snippets import open_shader

BEFORE = "struct A { float4 x; };"
REFUSED = [
    ("[[vk::location(1)]] cbuffer C { float a; }", "is for a parameter, a member or a function, not a cbuffer"),
    ("[[vk::push_constant]] cbuffer C { float a; }", "is for a global variable"),
    ("cbuffer C { [[vk::offset(16)]] float a; }", "is for a member, not a global variable"),
    ("struct S { [[vk::binding(1)]] Texture2D t; };", "not a member"),
    ("void f([[vk::binding(1)]] Texture2D t) {}", "not a parameter"),
    ("void f() { [[vk::constant_id(1)]] const int k = 1; }", "not a local variable"),
    ("[[vk::location(1)]] typedef float F;", "not a type"),
    ("[[vk::post_depth_coverage]] Texture2D t;", "is for a function"),
    ("[[vk::push_constant]] [[vk::binding(0)]] A a;", "cannot be combined with 'vk::binding'"),
    ("[[vk::shader_record_ext]] [[vk::binding(0)]] cbuffer C { float a; }", "cannot be combined"),
    ('struct S { [[vk::builtin("PointSize"), vk::location(0)]] float a; };', "cannot be combined"),
    ('struct S { [[vk::builtin("Size")]] float a; };', '"PointSize"'),
    ("[[vk::push_constant]] A a; [[vk::push_constant]] A b;", "one block of push constants, and 'a' is that"),
    ("[[vk::shader_record_ext]] A a;", "only for a cbuffer"),
    ("[[vk::counter_binding(1)]] StructuredBuffer<A> b;", "that has a counter"),
    ("[[vk::combinedImageSampler]] RWTexture2D<float> t;", "a read-only texture or a sampler"),
    ('[[vk::image_format("rgba8")]] Texture2D t;', "a writable texture"),
    ("[[vk::input_attachment_index(0)]] Texture2D t;", "a subpass input"),
    ("[[vk::ext_builtin_input(1)]] const int a;", "must be 'static'"),
    ("[[vk::ext_builtin_input(1)]] static int a;", "must be 'const'"),
]


@pytest.mark.parametrize(("line", "message"), REFUSED)
def test_refused_on_vulkan_alone(line, message):
    check_line(line, "invalid-attribute", message, BEFORE, target=Target.VULKAN)
    check(BEFORE + line, target=Target.D3D)


@pytest.mark.parametrize(("target", "severity"), [(Target.VULKAN, "error"), (None, "warning")])
def test_only_a_warning_where_the_target_is_a_guess(target, severity):
    assert [each.severity for each in open_shader(REFUSED[0][0], name=NAME, target=target).diagnostics] == [severity]


def test_in_their_places():
    source = """
        [[vk::binding(0), vk::counter_binding(1)]] AppendStructuredBuffer<A> appended;
        [[vk::combinedImageSampler, vk::binding(2)]] Texture2DMS<float> picture;
        [[vk::combinedImageSampler, vk::binding(2)]] SamplerState filter;
        [[vk::image_format("rg16snorm")]] Buffer<float2> typed[2];
        [[vk::shader_record_ext]] ConstantBuffer<A> record;
        [[vk::push_constant]] ConstantBuffer<A> pushed : register(b0);
        cbuffer C { [[vk::binding(3)]] Texture2D inner; }
        struct S { [[vk::binding(4)]] static Texture2D t; [[vk::offset(0), vk::location(0)]] float a; };
        [[vk::location(0)]] float f([[vk::location(1)]] float a) { [[vk::binding(5)]] static Texture2D t; return a; }
    """
    check(BEFORE + source, target=Target.VULKAN)


@pytest.mark.parametrize(
    "line",
    [
        "[[vk::ext_instruction(1.5)]] float f(float a);",
        "[[vk::binding(-1)]] Texture2D t;",
        '[[vk::image_format("RGBA8")]] RWTexture2D<float4> t;',
    ],
)
def test_arguments_that_dxc_passes_over(line):
    check_line(line, "ignored-attribute", target=Target.VULKAN)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ("Texture2D t; float opacity;", "both resources and data"),
        ("struct { SamplerState s; } inner; A a;", "both resources and data"),
        ("StructuredBuffer<A> b[2];", "buffers"),
        ("ByteAddressBuffer b;", "buffers"),
    ],
)
def test_resources_in_a_global_struct(members, message):
    before = f"{BEFORE} struct S {{ {members} }};"
    check_line("S s[2];", "invalid-type", message, before, target=Target.VULKAN)
    check(before + "static S s; cbuffer C { S inside; }", target=Target.VULKAN)
    check(before + "S s;", target=Target.D3D)


def test_a_global_struct_of_textures_and_samplers():
    check("struct S { Texture2D t; SamplerState s; Buffer<float> b; }; S s;", target=Target.VULKAN)


def test_a_typedef_of_a_structured_buffer_keeps_its_order():
    source = "typedef StructuredBuffer<row_major float2x3> Rows; typedef Rows Same; Same rows;"
    assert check(source, target=Target.VULKAN).analysis.blocks[0].is_row_major
    assert not check(source, target=Target.D3D).analysis.blocks[0].is_row_major


def with_offsets(members, holder="[[vk::push_constant]] S s;", use="s.last"):
    main = f"float4 main() : SV_Target {{ return (float){use}; }}"
    source = f"struct S {{ {members} }}; {holder} {main}"
    found = open_shader(source, name=NAME, target=Target.VULKAN, entry="main").diagnostics
    return [(each.code, each.severity, each.location.text, each.message) for each in found]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ("float3 a; [[vk::offset(8)]] float last;", "overlaps 'a', which takes bytes 0 to 11"),
        ("[[vk::offset(4)]] float a; [[vk::offset(0)]] float b; float last;", "overlaps 'a'"),
        ("float a; [[vk::offset(6)]] float last;", "a multiple of 4, not 6"),
        ("float a; [[vk::offset(8)]] float4 last;", "would cross a 16-byte boundary"),
    ],
)
@pytest.mark.parametrize(
    ("holder", "use"),
    [
        ("[[vk::push_constant]] S s;", "s.last"),
        ("cbuffer C { S s; }", "s.last"),
        ("StructuredBuffer<S> s;", "s[0].last"),
    ],
)
def test_an_offset_that_does_not_fit(members, message, holder, use):
    ((*found, said),) = with_offsets(members, holder, use)
    assert found == ["invalid-offset", "error", "last"]
    assert message in said
    assert with_offsets(members, holder, use="1") == []


def test_offsets_go_by_the_rule_of_the_buffer():
    members = "float a[2]; [[vk::offset(8)]] float2 last;"
    assert with_offsets(members) == []
    assert [each[0] for each in with_offsets(members, "ConstantBuffer<S> s;")] == ["invalid-offset"]
    assert with_offsets("[[vk::offset(16)]] float a; [[vk::offset(4)]] float3 last;") == []
