import pytest

from shader_lsp.ide.layout.table import block_layout
from tests.support.snippets import check_diagnostics, check_hover

BLOCK = "#version 450\nlayout(std140, binding = 0) uniform U { float a[]; float z; vec4 last[]; } u;\n"


def places(shader):
    (block,) = shader.analysis.blocks
    layout = block_layout(block)
    return [each.offset for each in layout.members], layout.size


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("", ([0, 16, 32], 48)),
        ("float f() { return u.a[7]; } float g() { return u.a[2]; }", ([0, 128, 144], 160)),
        ("const int n = 2; vec4 f() { return u.last[n + 1]; }", ([0, 16, 32], 96)),
    ],
)
def test_the_highest_constant_index_gives_the_length(code, expected):
    assert places(check_diagnostics(BLOCK + code)) == expected


def test_an_edit_in_a_later_function_moves_the_offsets():
    shader = check_diagnostics(BLOCK + "float f() { return u.a[7]; }")
    shader.replace("a[7]", "a[3]")
    assert places(shader)[0] == [0, 64, 80]


def test_the_hovers():
    code = BLOCK + "float f() { return u.a[7] + u.z; }"
    check_hover(code.replace("u.z", "u.$0z"), "offset 128")
    check_hover(code.replace("float a", "float $0a"), "size 128")
    check_hover(code.replace("uniform U", "uniform $0U"), "float[8]", "160 bytes")


def test_a_buffer_reference_has_one_element_as_in_glslang():
    source = """
        #version 460
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer R { float a[]; float z; };
        float f(R r) { return r.a[3]; }
    """
    assert places(check_diagnostics(source)) == ([0, 4], 8)
