import pytest

from shader_lsp.ide.semantic_tokens import Trait, semantic_tokens
from tests.ide.markers import Marked


def coloured(shader):
    return [(shader.text[each.start : each.end], each.kind, each.traits) for each in semantic_tokens(shader.analysis)]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "struct S { float m; }; const float K = 1.0; float f(S s) { return abs(s.m) * K; }"),
        ("hlsl", "struct S { float m; }; static const float K = 1.0; float f(S s) { return abs(s.m) * K; }"),
        ("wgsl", "struct S { m: f32 } const K = 1.0; fn f(s: S) -> f32 { return abs(s.m) * K; }"),
    ],
)
def test_names_are_coloured_by_meaning(language, source):
    found = coloured(Marked(language, source))
    for expected in [
        ("S", "struct", Trait.DECLARATION),
        ("K", "constant", Trait.DECLARATION | Trait.READ_ONLY),
        ("f", "function", Trait.DECLARATION),
        ("abs", "function", Trait.BUILT_IN),
        ("m", "member", 0),
    ]:
        assert expected in found
    assert [kind for text, kind, _ in found if text == "s"] == ["parameter"] * 2


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_inactive_lines_are_dimmed_and_macro_arguments_coloured_once(language):
    source = (
        "#define TWICE(x) x + x\n#if 0\r\nint a;\r\n\r\n  int b;\r\n  #else\nint f(int p) { return TWICE(p); }\n#endif"
    )
    found = [(text, kind) for text, kind, _ in coloured(Marked(language, source)) if text != "int"]
    assert found == [
        ("TWICE", "macro"),
        ("int a;", None),
        ("  int b;", None),
        ("f", "function"),
        ("p", "parameter"),
        ("TWICE", "macro"),
        ("p", "parameter"),
    ]
