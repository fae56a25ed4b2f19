from itertools import pairwise

import pytest

from shader_lsp.ide.folding_ranges import folds
from shader_lsp.ide.selection_ranges import selection_ranges
from tests.ide.markers import Marked


def folded(language, source):
    return [(each.first, each.last, each.kind.value) for each in folds(Marked(language, source).analysis)]


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
@pytest.mark.parametrize(("language", "word"), [("glsl", "void"), ("hlsl", "void"), ("wgsl", "fn")])
def test_braces_and_comments_fold(language, word, line_break):
    lines = ["// a {", "// b", f"{word} f() {{", "  /* c", "  */", "  if (true) {", "    g(", "  }", "}"]
    expected = [(0, 1, "comment"), (2, 7, "code"), (3, 4, "comment"), (5, 6, "code")]
    assert folded(language, line_break.join(lines)) == expected


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_directives_fold(language):
    lines = ["#include <a>", "#include <b>", "#if A", "void f(int a) {", "#else", "void f() {", "#endif", "", "}"]
    assert folded(language, "\n".join(lines)) == [
        (0, 1, "includes"),
        (2, 3, "region"),
        (4, 5, "region"),
        (5, 7, "code"),
    ]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "float f(vec2 v) { return max(1.0, $0v.x * 2.0); }\n"),
        ("glsl", "#if 0\nfloat f(vec2 v) { return max(1.0, $0v.x * 2.0); }\n#endif"),
        ("hlsl", "float f(float2 v) { return max(1.0, $0v.x * 2.0); }\n"),
        ("wgsl", "fn f(v: vec2f) -> f32 { return max(1.0, $0v.x * 2.0); }\n"),
    ],
)
def test_a_selection_grows_by_syntax(language, source):
    shader = Marked(language, source)
    texts = [each.text for each in selection_ranges(shader.analysis, shader.cursor)]
    expected = ["v", "v.x", "v.x * 2.0", "1.0, v.x * 2.0", "max(1.0, v.x * 2.0)", "return max(1.0, v.x * 2.0);"]
    assert [each for each in texts if each in expected] == expected
    assert texts[-1] == shader.text
    assert all(inner in outer for inner, outer in pairwise(texts))
