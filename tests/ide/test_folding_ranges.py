import pytest

from shader_lsp.ide.folding_ranges import folds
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
