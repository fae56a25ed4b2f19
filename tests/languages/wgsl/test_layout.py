import pytest

from shader_lsp.ide.views.layout import block_data
from tests.support.snippets import check_hover
from tests.support.wgsl import BOUND, check, check_line


def blocks(source):
    analysis = check(source).analysis
    return [block_data(block, analysis.language.printer) for block in analysis.blocks]


@pytest.mark.parametrize(
    ("members", "offsets", "size"),
    [
        ("a: f32, b: vec3f, c: f32", [0, 16, 28], 32),
        ("a: f32, b: array<f32, 3>, c: f32", [0, 4, 16], 20),
        ("a: f32, b: mat2x2f, c: mat3x3f", [0, 8, 32], 80),
        ("a: f16, b: vec3h, c: f16, d: mat3x2h", [0, 8, 14, 16], 32),
        ("a: f32, b: Inner, c: f32", [0, 4, 8], 12),
        ("a: f32, @align(32) b: f32, @size(10) c: f32, d: f32", [0, 32, 36, 48], 64),
    ],
)
@pytest.mark.parametrize("space", ["uniform", "storage"])
def test_offsets_are_the_same_in_both_spaces(members, offsets, size, space):
    block = blocks(f"enable f16; struct Inner {{ a: f32 }} struct S {{ {members} }} {BOUND} var<{space}> s: S;")[0]
    assert ([member["offset"] for member in block["members"]], block["size"], block["rule"]) == (offsets, size, "wgsl")


def test_every_struct_that_a_buffer_reaches_is_listed():
    found = blocks(f"""
        struct Leaf {{ a: vec3f }}
        struct Branch {{ leaves: array<Leaf, 2>, last: Leaf }}
        struct Unused {{ a: f32 }}
        {BOUND} var<storage> tree: array<Branch>;
        {BOUND} var<storage> forest: array<Branch>;
    """)
    assert [block["name"] for block in found] == ["tree", "Branch", "Leaf", "forest"]
    assert found[0]["members"][0]["arrayStride"] == 48


@pytest.mark.parametrize(
    ("members", "needs_feature"),
    [
        ("a: array<f32, 4>", True),
        ("a: f32, b: Inner", True),
        ("a: Inner, b: f32", True),
        ("a: Inner, @align(16) b: f32, c: array<vec4f, 2>, d: mat2x2f", False),
    ],
)
def test_a_uniform_buffer_says_when_it_needs_the_standard_layout(members, needs_feature):
    block = blocks(f"struct Inner {{ a: f32 }} struct S {{ {members} }} {BOUND} var<uniform> s: S;")[0]
    assert ("uniform_buffer_standard_layout" in str(block.get("remarks"))) == needs_feature


@pytest.mark.parametrize(
    ("member", "message"),
    [
        ("@align(12) a: f32", "power of 2"),
        ("@align(8) a: vec3f", "aligns to 16"),
        ("@size(8) a: vec3f", "takes 12 bytes"),
        ("@size(8) a: array<f32>", "runtime-sized"),
    ],
)
def test_wrong_placement(member, message):
    check_line(f"struct S {{ {member} }}", "invalid-attribute", message)


def test_a_members_hover_gives_its_offset():
    source = f"struct S {{ a: f32, $0b: vec3<f32> }} {BOUND} var<uniform> s: S;"
    check_hover(source, "b: vec3f", "offset 16", "12 bytes of padding", name="test.wgsl")
