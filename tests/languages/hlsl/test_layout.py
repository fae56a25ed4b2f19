import pytest

from shader_lsp.ide.layout.table import block_layout
from shader_lsp.ide.views.layout import block_data
from shader_lsp.semantics.model.options import Target
from shader_lsp.semantics.model.types import named_members
from tests.support.hlsl import NAME, check, check_line
from tests.support.snippets import check_hover, hover_text

STRUCTS = "struct Inner { float2 x; }; struct Base { float3 p; };"
D3D, VULKAN = {"target": Target.D3D}, {"target": Target.VULKAN}


def blocks(source, **settings):
    analysis = check(source, **settings).analysis
    return [block_data(block, analysis.language.printer) for block in analysis.blocks]


def offsets(source, **settings):
    (block,) = blocks(source, **settings)
    return [member["offset"] for member in block["members"]]


def in_buffer(holder, members, base=""):
    return f"{STRUCTS} struct S {base} {{ {members} }}; {holder}<S> buffer;"


@pytest.mark.parametrize(
    ("members", "on_d3d", "on_vulkan"),
    [
        ("float a; float3 b; float c;", [0, 4, 16], [0, 4, 16]),
        ("float2 a; float3 b; float c;", [0, 16, 28], [0, 16, 28]),
        ("float a[2]; float b;", [0, 20], [0, 32]),
        ("float3x3 a; float b;", [0, 44], [0, 48]),
        ("float a; Inner b; float c;", [0, 16, 24], [0, 16, 32]),
        ("float2x3 a; float b;", [0, 40], [0, 48]),
        ("row_major float2x3 a; float b;", [0, 28], [0, 32]),
        ("bool a; double b; half c;", [0, 8, 16], [0, 8, 16]),
    ],
)
def test_constant_buffers(members, on_d3d, on_vulkan):
    for source in (f"{STRUCTS} cbuffer C {{ {members} }}", in_buffer("ConstantBuffer", members)):
        assert (offsets(source, **D3D), offsets(source, **VULKAN)) == (on_d3d, on_vulkan)


@pytest.mark.parametrize(
    ("members", "on_d3d", "on_vulkan"),
    [
        ("float2 a; float3 b; float c;", [0, 8, 20], [0, 16, 28]),
        ("float a[2]; float3x3 b; float c;", [0, 8, 44], [0, 16, 64]),
        ("float a; Inner b; double c;", [0, 4, 16], [0, 8, 16]),
        ("uint a : 20; int b : 12; uint c : 1; uint d;", [0, 0, 4, 8], [0, 4, 8, 12]),
    ],
)
def test_structured_buffers(members, on_d3d, on_vulkan):
    source = in_buffer("StructuredBuffer", members)
    assert (offsets(source, **D3D), offsets(source, **VULKAN)) == (on_d3d, on_vulkan)


@pytest.mark.parametrize(("padding", "offset"), [("uint : 2;", 0), ("uint : 28;", 4), ("uint : 0;", 4)])
def test_a_bit_field_with_no_name_takes_room(padding, offset):
    assert offsets(in_buffer("StructuredBuffer", f"uint a : 3; {padding} uint b : 4;"), **D3D)[-1] == offset


def test_the_members_of_a_base_are_listed_as_the_structs_own():
    source = in_buffer("ConstantBuffer", "float q;", ": Base")
    assert [member["name"] for member in blocks(source)[0]["members"]] == ["p", "q"]
    assert (offsets(source, **D3D), offsets(source, **VULKAN)) == ([0, 12], [0, 16])


@pytest.mark.parametrize(
    ("layout", "expected"),
    [("relaxed", [0, 4, 16, 48]), ("gl", [0, 16, 32, 64]), ("dx", [0, 4, 16, 36]), ("scalar", [0, 4, 16, 24])],
)
def test_the_vulkan_layouts(layout, expected):
    source = "cbuffer C { float a; float3 b; float c[2]; float d; }"
    assert offsets(source, vulkan_layout=layout, **VULKAN) == expected
    assert offsets(source, vulkan_layout=layout, **D3D) == [0, 4, 16, 36]


def test_the_dx_layout_spreads_a_single_row_over_registers():
    source = "cbuffer C { float1x3 a; float4 b; }"
    assert [offsets(source, vulkan_layout=each, **VULKAN)[1] for each in ("relaxed", "dx")] == [16, 48]


@pytest.mark.parametrize(
    ("before", "type_", "order", "offset"),
    [
        ("", "float2x4", None, 56),
        ("", "float2x4", "row", 32),
        ("", "column_major float2x4", "row", 56),
        ("#pragma pack_matrix(row_major)", "float2x4", None, 32),
        ("#pragma pack_matrix(column_major)", "float2x4", "row", 56),
        ("typedef row_major float2x4 Rows;", "Rows", None, 32),
    ],
)
def test_matrix_order(before, type_, order, offset):
    assert offsets(f"{before}\ncbuffer C {{ {type_} m; float after; }}", matrix_order=order) == [0, offset]


def test_sixteen_bit_types_move_offsets():
    source = "cbuffer C { half a; min16uint3 b; float c; }"
    assert [offsets(source, enable_16bit_types=each) for each in (False, True)] == [[0, 16, 32], [0, 2, 8]]


def test_a_sixteen_bit_matrix_takes_as_much_of_a_d3d_cbuffer_as_a_wide_one():
    assert offsets("cbuffer C { half2x2 m; half after; }", enable_16bit_types=True) == [0, 24]


def test_declared_offsets():
    assert offsets("cbuffer C { float4 a : packoffset(c1); float b : packoffset(c2.y); }") == [16, 36]
    assert offsets("float4 a : register(c3); float b;") == [48, 64]
    source = in_buffer("ConstantBuffer", "float a; [[vk::offset(32)]] float b; float c;")
    assert (offsets(source, **D3D), offsets(source, **VULKAN)) == ([0, 4, 8], [0, 32, 36])


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ("float4 a : packoffset(c0); float b : packoffset(c0.w);", "'b' overlaps 'a', which takes bytes 0 to 15"),
        ("float3 a : packoffset(c0.z);", "not cross into the next register"),
        ("float a[2] : packoffset(c0.y);", "start a register"),
    ],
)
def test_bad_offsets(members, message):
    check_line(f"cbuffer C {{ {members} }}", "invalid-offset", message)


@pytest.mark.parametrize("target", [D3D, VULKAN])
def test_loose_uniforms_make_one_block(target):
    source = """
        uniform bool b; uniform bool4 b4;
        static float own; Texture2D picture; groupshared float tile[4];
        int i; const int4 i4;
        namespace n { float f; float4 f4; }
    """
    assert blocks(source, **target)[0]["name"] == "$Globals"
    assert offsets(source, **target) == [0, 16, 32, 48, 64, 80]


def test_blocks_have_the_name_of_their_type_once_for_each_rule():
    source = "struct S { float x; }; ConstantBuffer<S> a; RWStructuredBuffer<S> b; [[vk::push_constant]] S c;"
    assert [(block["name"], block["kind"], block["rule"]) for block in blocks(source)] == [
        ("S", "constant buffer", "relaxed std140"),
        ("S", "structured buffer", "relaxed std430"),
        ("S", "push constants", "relaxed std430"),
    ]


TAIL = "cbuffer C { float a[2]; float $0b; }"


def test_the_hover_says_where_the_targets_differ():
    check_hover(TAIL, "offset 20", "fits in the last 16 bytes", "On Vulkan", "at offset 32, not 20", name=NAME)
    check_hover(f"[[vk::binding(0)]] {TAIL}", "offset 32", "On D3D", "at offset 20, not 32", name=NAME)


@pytest.mark.parametrize(("source", "settings"), [(TAIL, D3D), ("cbuffer C { float3 a; float $0b; }", {})])
def test_it_is_silent_if_a_target_is_set_or_they_agree(source, settings):
    text = hover_text(source, name=NAME, **settings)
    assert "offset" in text
    assert "Vulkan" not in text


@pytest.mark.parametrize("source", ["float a; float4 $0tint;", "float a; float4 tint; float4 f() { return $0tint; }"])
def test_the_hover_of_a_loose_uniform(source):
    check_hover(source, "float4 tint", "offset 16", "Globals", name=NAME)


# The numbers below are those that code from DXC 1.8 loads from.
@pytest.mark.parametrize(
    ("source", "on_d3d", "on_vulkan"),
    [
        ("cbuffer C { min16float a; min16int b; float c; }", [0, 4, 16], [0, 4, 8]),
        ("cbuffer C { row_major bool2x2 a; float b; }", [0, 32], [0, 32]),
        ("struct S { min16float a; float b; }; ConstantBuffer<S> c;", [0, 4], [0, 4]),
        ("float a; float3 b : register(c4); float c;", [76, 64, 80], [76, 64, 80]),
        ("float a : register(c2); float b : register(c1); float c;", [32, 16, 36], [32, 16, 36]),
        ("bool a : register(b2); float b;", [32, 36], [0, 4]),
        ("cbuffer C { float a : packoffset(c1); float b; float c : packoffset(c3); }", [16, 52, 48], [16, 20, 48]),
        ("struct E {}; cbuffer C { float a; E b; float c; }", [0, 4, 4], [0, 4, 4]),
        ("struct E {}; struct S { float a; E b; float c; }; ConstantBuffer<S> d;", [0, 16, 16], [0, 4, 4]),
        ("struct S { float a; struct { float b; }; float c; }; ConstantBuffer<S> d;", [0, 16, 20], [0, 16, 32]),
        ("struct S { uint a : 3; uint : 0; uint b : 3; }; StructuredBuffer<S> c;", [0, 0, 4], [0, 0, 0]),
        ("struct S { float a; row_major float1x2 b; float c; }; ConstantBuffer<S> d;", [0, 16, 24], [0, 4, 12]),
    ],
)
def test_the_corners_of_each_target(source, on_d3d, on_vulkan):
    analyses = [check(source, severities={"mixed-packoffset": "off"}, **target).analysis for target in (D3D, VULKAN)]
    found = [block_layout(analysis.blocks[0]).members for analysis in analyses]
    assert [[placed.offset for placed in members] for members in found] == [on_d3d, on_vulkan]


ROWS, COLUMNS = "\n#pragma pack_matrix(row_major)\n", "\n#pragma pack_matrix(column_major)\n"


@pytest.mark.parametrize(
    ("source", "offset"),
    [
        (f"{ROWS} typedef float2x4 M; {COLUMNS} cbuffer C {{ M m; float after; }}", 32),
        (f"typedef float2x4 M; {ROWS} cbuffer C {{ M m; float after; }}", 32),
        (f"typedef float2x4 M[1]; {ROWS} cbuffer C {{ M m; float after; }}", 56),
        (f"cbuffer C {{ float2x4 m; {ROWS} float after; }}", 56),
        ('cbuffer C { _Pragma("pack_matrix(row_major)") float2x4 m; float after; }', 32),
        ("#define ORDER row_major\n#pragma pack_matrix(ORDER)\ncbuffer C { float2x4 m; float after; }", 32),
        (f"{ROWS} template<typename T> struct S {{ T m; float after; }}; ConstantBuffer<S<float2x4> > c;", 56),
    ],
)
def test_how_far_a_pragma_reaches(source, offset):
    assert offsets(source, **D3D) == [0, offset]


def test_the_other_vulkan_layouts_keep_the_quirks_of_dxc():
    assert offsets("cbuffer C { double3x3 a; float b; }", vulkan_layout="dx", **VULKAN) == [0, 56]
    assert offsets("tbuffer C { float a[2]; float b; }", vulkan_layout="dx", **VULKAN) == [0, 20]
    source = "struct S { double x; float y; }; cbuffer C { S a[2]; float b; }"
    assert offsets(source, vulkan_layout="scalar", **VULKAN) == [0, 24]


@pytest.mark.parametrize(
    ("members", "remark"),
    [
        ("float a; float3x1 m;", "places 'm' at 4, but its code reads it from 0"),
        ("double2x2 m;", "gives 'm' 32 bytes, but its code reads 48"),
        ("double4x4 m[2];", "the elements of 'm' so that they overlap"),
        ("double4x4 m; float3x1 n;", ""),
    ],
)
def test_a_matrix_that_dxc_misreads_is_pointed_out(members, remark):
    remarks = blocks(f"cbuffer C {{ {members} }}", **D3D)[0].get("remarks", [])
    assert [remark in each for each in remarks] == [True] * bool(remark)


def test_the_members_of_an_unnamed_struct_belong_to_the_one_around_it():
    before = "struct S { float a; struct { struct { float b; }; }; float sum() { return a + b; } };"
    check_hover(f"{before} cbuffer C {{ S s; }} float f() {{ return s.$0b; }}", "`s.b`", "offset 16", name=NAME, **D3D)
    check(f"{before} float f() {{ S s = {{ 1, 2 }}; s.b += 1; return s.sum(); }}")
    check_line("struct S { float a; struct { float a; }; };", "redeclared-name")


def test_the_hover_has_a_table_for_each_target_that_it_may_be():
    text = hover_text("cbuffer $0C { float a[2]; float b; }", name=NAME)
    assert "Constant buffer: **D3D cbuffer**, 24 bytes" in text
    assert "Constant buffer on Vulkan: **relaxed std140**, 48 bytes" in text


def test_a_long_name_does_not_widen_the_table_of_a_hover():
    name = "previousViewProjectionWithoutJitterForMotionVectors"
    text = hover_text(f"cbuffer $0C {{ float a; float4x4 {name}; }}", name=NAME, **D3D)
    table = text.split("```shader-layout\n")[1].split("\n```")[0].split("\n")
    assert max(map(len, table)) <= 64
    assert table[table.index(name) + 1].split() == ["float4x4", "16", "64", "16"]


def test_an_unnamed_struct_lends_its_names():
    source = "struct S { float a; struct { float b; uint : 2; }; }; ConstantBuffer<S> s;"
    assert [each.name for each in named_members(check(source).analysis.blocks[0].struct)] == ["a", "b"]


@pytest.mark.parametrize(
    "source",
    [
        "StructuredBuffer<row_major float3x4> b;",
        f"{ROWS} StructuredBuffer<float3x4> b;",
        f"{ROWS} typedef float3x4 M; {COLUMNS} StructuredBuffer<M> b;",
    ],
)
def test_only_vulkan_heeds_the_order_of_a_buffer_of_matrices(source):
    assert ["rowMajor" in blocks(source, **target)[0]["members"][0] for target in (D3D, VULKAN)] == [False, True]
    assert "On Vulkan, the matrices are stored by rows" in blocks(source)[0]["remarks"][0]


BACKWARDS = "struct S { [[vk::offset(32)]] float a; [[vk::offset(0)]] float b; }; struct Outer { S s; float z; };"


def test_on_vulkan_a_struct_ends_with_its_last_declared_member():
    (element,) = blocks(BACKWARDS + "StructuredBuffer<S> items;", **VULKAN)
    assert element["size"] == 4
    assert offsets(BACKWARDS + "StructuredBuffer<Outer> items;", **VULKAN) == [0, 4]
    (block,) = check(BACKWARDS + "StructuredBuffer<Outer> items;", **VULKAN).analysis.blocks
    assert "DXC gives 's' 4 bytes, but its members reach to 36" in block.remark


def test_a_constant_buffer_has_room_for_members_that_are_placed_backwards():
    (block,) = check(BACKWARDS + "ConstantBuffer<S> frame;", **VULKAN).analysis.blocks
    assert (block_layout(block).size, block.remark) == (48, "")
