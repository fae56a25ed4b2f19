import random

import pytest

from shader_lsp.ide.layout.picture import MOST_PIECES, layout_picture
from shader_lsp.ide.layout.table import used_bytes
from shader_lsp.semantics.layout import descend, layout_of
from tests.support.snippets import open_shader


def blocks_of(source, name="test.comp"):
    header = "#version 460\n" if name.endswith(".comp") else ""
    analysis = open_shader(header + source, name=name).analysis
    return layout_picture(analysis, lambda location: location.text)["blocks"]


def sketch(layout):
    """One line for each row: its offset, then each cell's path and size."""

    def cell_text(cell):
        name = layout["pieces"][cell["piece"]]["path"] if "piece" in cell else "pad"
        return f"{name}:{cell['size']}{'!' if cell.get('overlaps') else ''}"

    return [
        f"{row['offset']} " + (row.get("fold") or " | ".join(map(cell_text, row["cells"]))) for row in layout["rows"]
    ]


def sketches(source, **options):
    return {layout["rule"]: sketch(layout) for layout in blocks_of(source, **options)[0]["layouts"]}


def test_a_block_is_drawn_under_its_own_rule_first_and_then_the_others():
    drawn = sketches("layout(std430) buffer B { float a; vec3 b; float c[2]; };")
    assert list(drawn) == ["std430", "std140", "scalar"]
    assert drawn["std430"] == ["0 a:4 | pad:12", "16 b:12 | c[0]:4", "32 c[1]:4 | pad:12"]
    assert drawn["std140"] == ["0 a:4 | pad:12", "16 b:12 | pad:4", "32 c[0]:4 | pad:12", "48 c[1]:4 | pad:12"]
    assert drawn["scalar"] == ["0 a:4 | b:12", "16 c[0]:4 | c[1]:4"]


def test_a_matrix_is_drawn_by_its_columns_or_its_rows():
    drawn = sketches("layout(std430) buffer B { mat2x3 m; layout(row_major) mat2x3 r; };")
    assert drawn["std430"] == [
        "0 m, column 0:12 | pad:4",
        "16 m, column 1:12 | pad:4",
        "32 r, row 0:8 | r, row 1:8",
        "48 r, row 2:8 | pad:8",
    ]


def test_a_piece_that_crosses_rows_has_a_cell_in_each():
    assert sketches("buffer B { vec2 a; vec3 b; };")["scalar"] == ["0 a:8 | b:8", "16 b:4"]


def test_an_hlsl_member_can_lie_in_the_tail_of_an_array_and_a_matrix_of_one_line_is_one_piece():
    drawn = sketches("cbuffer C { float a[2]; float b; float4x1 m; };", name="test.hlsl")
    assert drawn["D3D cbuffer"][:2] == ["0 a[0]:4 | pad:12", "16 a[1]:4 | b:4 | pad:8"]
    assert drawn["relaxed std430"] == ["0 a[0]:4 | a[1]:4 | b:4 | pad:4", "16 m:16"]


def test_bit_fields_share_a_word_and_do_not_count_as_overlapping():
    drawn = sketches("struct B { uint a : 1; uint b : 8; float c; }; StructuredBuffer<B> all;", name="test.hlsl")
    assert drawn["D3D structured"] == ["0 a, bit 0:4 | b, bits 1 to 8:4 | c:4"]


def test_a_language_with_one_rule_is_compared_with_tight_packing_and_std140():
    source = "struct U { @size(8) a: f32, b: vec3f }  @group(0) @binding(0) var<uniform> u: U;"
    drawn = sketches(source, name="test.wgsl")
    assert list(drawn) == ["wgsl", "scalar", "std140"]
    assert drawn["scalar"] == ["0 a:4 | pad:4 | b:8", "16 b:4"]


def test_the_middle_of_a_long_array_is_folded():
    assert sketches("layout(std430) buffer B { float a; vec2 v[100000000]; int z; };")["std430"] == [
        "0 a:4 | pad:4 | v[0]:8",
        "16 v[1]:8 | v[2]:8",
        "32 v[3]:8 | v[4]:8",
        "48 v[5] to [99999998], 8 bytes each",
        "800000000 v[99999999]:8 | z:4 | pad:4",
    ]


def test_a_runtime_array_goes_on():
    assert sketches("struct P { vec3 p; }; layout(std430) buffer B { uint n; P all[]; };")["std430"] == [
        "0 n:4 | pad:12",
        "16 all[0].p:12 | pad:4",
        "32 all[1].p:12 | pad:4",
        "48 all[2] onward, 16 bytes each",
    ]


def test_a_long_gap_is_folded():
    drawn = sketches("layout(std140) uniform U { float a; layout(offset = 1000000000) float b; };")
    assert drawn["std140"] == ["0 a:4 | pad:12", "16 999999984 bytes of padding", "1000000000 b:4 | pad:12"]


def test_declared_offsets_can_overlap_under_another_rule():
    drawn = sketches("layout(std430) buffer B { float a[2]; layout(offset = 16) float b; };")
    assert drawn["std140"][1] == "16 a[1]:4 | b:4! | pad:12"


def test_structs_that_describe_billions_of_members_are_cut_short():
    structs = "".join(f"struct S{n + 1} {{ S{n} a, b, c, d; }};" for n in range(14))
    layout = blocks_of(f"struct S0 {{ vec4 v; }}; {structs} buffer B {{ S14 s; }};")[0]["layouts"][0]
    assert len(layout["pieces"]) == MOST_PIECES
    assert layout["rows"][-1] == {"offset": 16 * MOST_PIECES, "fold": "the rest is too much to draw", "size": None}


def test_a_member_with_an_error_is_left_out_and_remarked_on():
    (block,) = blocks_of("layout(std430) buffer B { float a; Unknown u; Unknown many[9]; float b; };")
    assert sketch(block["layouts"][0]) == ["0 a:4 | b:4"]
    assert "not reliable" in block["remarks"][0]


def test_a_piece_names_its_member_and_says_why_it_lies_there():
    (block,) = blocks_of("struct L { float r; vec3 c; }; layout(std140) uniform U { L lamps[2]; };")
    assert block["location"] == "U"
    assert block["members"] == [{"name": name, "location": name} for name in ("lamps", "r", "c")]
    assert block["layouts"][0]["pieces"][3] == {
        "holders": [0],
        "member": 2,
        "path": "lamps[1].c",
        "caption": "lamps[1]",
        "type": "vec3",
        "offset": 48,
        "size": 12,
        "componentSize": 4,
        "reason": "A `vec3` aligns to 16; 12 bytes of padding before it.",
    }


def random_members(rng, types):
    sizes = ["", "", "", "[1]", "[3]", "[7]", "[50]", "[2][9]", "[20][2]"]
    return " ".join(f"{rng.choice(types)} m{n}{rng.choice(sizes)};" for n in range(rng.randint(1, 4)))


@pytest.mark.parametrize("seed", range(40))
def test_cells_and_folds_cover_each_byte_once_and_agree_with_the_layout(seed):
    rng = random.Random(seed)
    types = ["float", "vec2", "vec3", "double", "dvec3", "mat3", "mat4x2"]
    source = f"struct S {{ {random_members(rng, types)} }}; buffer B {{ {random_members(rng, [*types, 'S', 'S'])} }};"
    analysis = open_shader(f"#version 460\n{source}", name="test.comp").analysis
    struct = analysis.blocks[0].struct
    for picture in layout_picture(analysis, str)["blocks"][0]["layouts"]:
        layout = layout_of(
            struct, next(each for each in analysis.language.layout_rules if each.name == picture["rule"])
        )
        parts = [part for row in picture["rows"] for part in row.get("cells", [row])]
        assert [part["offset"] for part in parts] == [0, *(part["offset"] + part["size"] for part in parts[:-1])]
        assert parts[-1]["offset"] + parts[-1]["size"] == layout.size
        assert {placed.offset for _, placed in descend(layout)} <= {piece["offset"] for piece in picture["pieces"]}
        data = sum(part["size"] for part in parts if "piece" in part)
        folded = sum(part["size"] for part in parts if "fold" in part)
        assert data <= used_bytes(struct) <= data + folded


def test_a_rule_is_drawn_once_though_16_bit_types_vary_it():
    shader = open_shader("cbuffer U { half a; min16float b; };", name="a.hlsl", enable_16bit_types=True)
    rules = [layout["rule"] for layout in layout_picture(shader.analysis, str)["blocks"][0]["layouts"]]
    assert rules.count("D3D cbuffer") == 1
