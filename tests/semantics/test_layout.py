import pytest

from shader_lsp.ide.views.layout import block_data
from shader_lsp.semantics.model.options import Target
from tests.support.snippets import Shader, check_diagnostics

PRELUDE = "#version 460\n#extension GL_EXT_scalar_block_layout : enable\n"


def block_of(source, target=Target.VULKAN):
    shader = Shader(PRELUDE + source, target=target)
    assert shader.codes == []
    return block_data(shader.analysis.blocks[-1], shader.analysis.language.printer)


@pytest.mark.parametrize(
    ("members", "std140", "std430", "scalar"),
    [
        ("vec3 a; float b;", [0, 12, 16], [0, 12, 16], [0, 12, 16]),
        ("float a; vec3 b;", [0, 16, 32], [0, 16, 32], [0, 4, 16]),
        ("float a[3]; float b;", [0, 48, 64], [0, 12, 16], [0, 12, 16]),
        ("bool a; mat2 b; int c;", [0, 16, 48, 64], [0, 8, 24, 32], [0, 4, 20, 24]),
        ("mat2x3 a; layout(row_major) mat2x3 b; int c;", [0, 32, 80, 96], [0, 32, 56, 64], [0, 24, 48, 52]),
        ("float a; dvec3 b;", [0, 32, 64], [0, 32, 64], [0, 8, 32]),
        ("layout(offset = 32) int b; layout(align = 64) int c;", [32, 64, 128], [32, 64, 128], [32, 64, 68]),
        ("int count; vec2 rest[];", [0, 16, 16], [0, 8, 8], [0, 4, 4]),
    ],
)
def test_offsets_and_then_size(members, std140, std430, scalar):
    for rule, expected in {"std140": std140, "std430": std430, "scalar": scalar}.items():
        block = block_of(f"layout({rule}, binding = 0) buffer B {{ {members} }};")
        assert [*(member["offset"] for member in block["members"]), block["size"]] == expected, rule


@pytest.mark.parametrize(
    ("start", "target", "rule", "is_up_to_the_driver"),
    [
        ("layout(binding = 0) uniform", "vulkan", "std140", False),
        ("layout(binding = 0) buffer", "vulkan", "std430", False),
        ("layout(std140) uniform; layout(push_constant) uniform", "vulkan", "std430", False),
        ("layout(scalar) buffer; layout(binding = 0) buffer", "vulkan", "scalar", False),
        ("layout(std140, std430) buffer", "opengl", "std430", False),
        ("uniform", "opengl", "std140", True),
        ("layout(packed) buffer", "opengl", "std430", True),
    ],
)
def test_the_rule(start, target, rule, is_up_to_the_driver):
    block = block_of(f"{start} B {{ float a; }};", Target(target))
    assert (block["rule"], "driver decides" in str(block.get("remarks"))) == (rule, is_up_to_the_driver)


def test_nested_offsets_count_from_the_block_and_follow_its_matrix_order():
    block = block_of("struct S { float f; mat4x2 m; }; layout(binding = 0, row_major) buffer B { int a; S s[2]; };")
    nested = block["members"][1]
    assert (nested["offset"], nested["arrayStride"]) == (16, 48)
    matrix = nested["members"][1]
    assert [matrix[key] for key in ("offset", "size", "align", "matrixStride", "rowMajor")] == [32, 32, 16, 16, True]


def test_explicit_offsets_must_fit():
    check_diagnostics("""
        #version 450
        layout(std140) uniform U {
            vec4 a;
            layout(offset = 8) float b;
        //         ^^^^^^ invalid-offset: 'a', which takes bytes 0 to 15
            layout(offset = 20) vec2 c;
        //         ^^^^^^ invalid-offset: 'vec2' aligns to 8
            layout(align = 12) float d;
        //                 ^^ invalid-offset: power of two
        };
    """)
