from difflib import unified_diff

import pytest

from shader_lsp.ide.views.backend import spirv_listing
from tests.support.snippets import Shader

STEPS = [f"if (color.x > {at}.0) color += vec4({at}.5) * sin(color.wzyx); else color.y *= 2.0;" for at in range(30)]


def listing(steps):
    helper = "float twice(float x) { float sum = x + x; return sum; }"
    body = "\n".join(steps)
    text = f"#version 450\nout vec4 color;\n{helper}\nvoid main() {{\ncolor.x = twice(1.0);\n{body}\n}}"
    return spirv_listing(Shader(text).analysis).text.splitlines()


@pytest.mark.parametrize(
    "line", ["float sum = twice(color.x * 0.37);", "color += vec4(9, 8, 7, 6);", "if (color.z > 0.0) return;"]
)
@pytest.mark.parametrize("at", [0, 15])
def test_an_added_line_changes_little_of_a_listing(line, at):
    before, after = listing(STEPS), listing([*STEPS[:at], line, *STEPS[at:]])
    changed = [each for each in unified_diff(before, after, n=0) if each[:2] not in ("@@", "--", "++")]
    assert len(before) > 500
    assert 0 < len(changed) < 25, "\n".join(changed)


def test_an_earlier_call_moves_no_function():
    def lines(extra):
        long = "\n".join(STEPS)
        functions = f"void first() {{\n{long}\n}}\nvoid second() {{\n{long}\n}}"
        text = f"#version 450\nout vec4 color;\n{functions}\nvoid main() {{ {extra} first(); second(); }}"
        return spirv_listing(Shader(text).analysis).text.splitlines()

    assert 0 < sum(each[0] in "+-" for each in unified_diff(lines(""), lines("second();"), n=0)) < 10
