import pytest

from shader_lsp.ide.diagnostics import dead_code
from shader_lsp.ide.diagnostics.collect import diagnostics
from tests.ide.markers import Marked

C_LIKE = [
    "int f(int p) { int «a» = 1, b = 2, _c; return b; } // a",
    "void f() { int «a»; { int a = 1; a++; } }",
    "void f() { int a;\n#if 0\na++;\n#endif\n}",
    "#define DROP(x)\nvoid f() { int a; DROP(a); }",
    "#define USE a++\nvoid f() { int a; USE; }",
    "void f() { int a; = = ) a ] ( ; }",
    "int f(int p) { return p; «int a = p; return a;» }",
    "int f(bool p) { if (p) return 1; else { return 2; } «p = !p;» }",
    "int f(bool p) { if (p) return 1; return 2; }",
    "void f(int p) { while (p > 0) { continue; «p--;» } p++; }",
    "void f(int p) { for (;;) { switch (p) { default: break; } } «p++;» }",
    "void f(int p) { for (;;) { if (p > 0) break; } p++; }",
    "int f(int p) { switch (p) { case 0: return 1; break; default: p++; } return p; }",
    "int f() {\n#if 1\nreturn 1;\n#endif\nreturn 2; }",
]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        *((language, source) for language in ("glsl", "hlsl") for source in C_LIKE),
        ("wgsl", "fn f(p: i32) -> i32 { let «a» = 1; var «c»: i32; let b = 2; return b; }"),
        ("wgsl", "fn f() { var p = 1; loop { continuing { break if p > 0; } } p++; }"),
        ("wgsl", "fn f() { var p = 1; switch p { case 0 { return; } default { p++; } } discard; p++; }"),
    ],
)
def test_unused_locals_and_unreachable_code(language, source):
    shader = Marked(language, source)
    shader.assert_marks(each.location for each in shader.hints)


def test_no_hint_where_the_language_warns_of_unreachable_code_itself():
    shader = Marked("wgsl", "fn f(p: i32) -> i32 { return p; let a = p; return a; }")
    assert (shader.codes, shader.hints) == (["unreachable-code"], [])


def test_hints_are_worked_out_again_only_for_the_edited_function(monkeypatch):
    shader = Marked("glsl", "void a() { int x; }\nvoid b() { int y; }\nvoid c() { int z; }\n")
    assert len(shader.hints) == 3
    looked_at, unused = [], dead_code._unused
    monkeypatch.setattr(dead_code, "_unused", lambda *arguments: looked_at.append(1) or unused(*arguments))
    shader.replace("int y;", "int y;\nint w;")
    assert [each.location.text for each in shader.hints] == ["x", "y", "w", "z"]
    assert len(looked_at) == 1


@pytest.mark.parametrize(
    ("language", "start", "word"), [("glsl", "void", "int"), ("hlsl", "void", "int"), ("wgsl", "fn", "let")]
)
@pytest.mark.parametrize(
    "body",
    [
        "T a = 1; // shader-lsp: ignore unused-variable\nT «b» = 1;",
        "  /* shader-lsp: ignore other, unused-variable */\r\n// shader-lsp: ignore more\nT a = 1;\nT «b» = 1;",
        "T «a» = 1; // shader-lsp: ignore unreachable-code",
        "T a = 1;\nT b = 1;\n// shader-lsp: ignore-file unused-variable",
    ],
)
def test_silencing_by_comment(language, start, word, body):
    shader = Marked(language, f"{start} f() {{\n{body.replace('T', word)}\n}}")
    shader.assert_marks(each.location for each in shader.hints)


def test_a_comment_silences_warnings_but_no_errors():
    assert Marked("glsl", "#if 1\n#endif x").codes == ["extra-tokens"]
    assert Marked("glsl", "#if 1\n#endif x // shader-lsp: ignore extra-tokens").codes == []
    assert Marked("glsl", "int a = b; // shader-lsp: ignore undeclared-name").codes == ["undeclared-name"]


def test_severities_are_adjusted_after_silencing():
    shader = Marked("glsl", "void f() { int a; }")
    assert diagnostics(shader.analysis, lambda found: found[1:], hints=True) == []
