import pytest

from shader_lsp.ide.navigation.call_hierarchy import call_node_of, incoming_calls, outgoing_calls
from shader_lsp.ide.navigation.goto import declaration, definition, include_links, type_definition
from shader_lsp.ide.navigation.references import ReferenceSearch, highlights
from tests.ide.markers import Marked
from tests.support.snippets import check_hover
from tests.support.steps import finished

WITH_MACROS = [
    "#define «SIZE» 4\nfloat a[SI$0ZE];",
    "#define «SIZE» 4\n#define TWICE (2 * $0SIZE)",
    "#define M(«a», b) (b + a$0)",
    "#define GET gain$0\nfloat «gain»;",
    "#define GET gain$0\nfloat gain; float f(float «gain») { return GET; }",
    "#define ID(x) x\nfloat f(float «a») { return ID($0a); }",
    "float «g»; void f() {\n#ifdef OFF\n$0g = 1.0;\n#endif\n}",
    "void f() {\n#if 1\n#else\nfloat «own»;\nown$0 = 1.0;\n#endif\n}",
    "float f(); float «f»() { return 1.0; } float g() { return $0f(); }",
    "void f(int a) {} void «f»(bool a) {} void g() { f$0(true); }",
    "float «g»; void f() { = = ) $0g ] ( ; }",
]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        *((language, source) for language in ("glsl", "hlsl") for source in WITH_MACROS),
        ("glsl", "float a; void f() { float «a»; { a$0 = 1.0; } }"),
        ("glsl", "uniform U { float «gain»; }; float f() { return $0gain; }"),
        ("glsl", "float f() { return $0abs(1.0); }"),
        ("hlsl", "cbuffer C { float «gain»; }; float f() { return $0gain; }"),
        (
            "hlsl",
            "struct S { int «m»() { return 1; } }; struct T { int m() { return 2; } }; int f(S s) { return s.$0m(); }",
        ),
        ("wgsl", "fn f() -> i32 { return $0later; } const «later» = 1;"),
        ("wgsl", "struct S { «a»: i32 } fn f(s: S) -> i32 { return s.a$0; }"),
        ("wgsl", "alias «A» = i32; var<private> v: $0A;"),
    ],
)
def test_definition(language, source):
    shader = Marked(language, source)
    shader.assert_marks(definition(shader.analysis, shader.cursor))


def test_hover_in_an_inactive_branch():
    check_hover("#ifdef OFF\nconst int $0n = 2 * 3;\n#endif", "n = 6")


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_declaration_is_the_prototype(language):
    shader = Marked(language, "float «f»(); float f() { return 1.0; } float g() { return $0f(); }")
    shader.assert_marks(declaration(shader.analysis, shader.cursor))


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "struct «S» { int a; }; S all_[2]; int f() { return $0all_[0].a; }"),
        ("glsl", "struct «S» { int a; }; S make(); int f() { return $0make().a; }"),
        ("hlsl", "struct «S» { int a; }; StructuredBuffer<S> $0b;"),
        ("wgsl", "struct «S» { a: i32 } fn f($0p: ptr<function, array<S, 2>>) {}"),
    ],
)
def test_type_definition(language, source):
    shader = Marked(language, source)
    shader.assert_marks(type_definition(shader.analysis, shader.cursor))


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_across_includes(language):
    shader = Marked(language, '#include "«a.h»"\nfloat f() { return $0g(); }', files={"a.h": "\nfloat g();"})
    [place] = definition(shader.analysis, shader.cursor)
    assert (place.file.path[-3:], place.line, place.text) == ("a.h", 1, "g")
    [(link, target)] = include_links(shader.analysis)
    shader.assert_marks([link])
    assert definition(shader.analysis, link.start)[0].file is target is place.file


C_LIKE_REFERENCES = [
    "float «a»; float f(float a) { return a; } float g() { return «$0a» + «a»; }",
    "struct S { int «x»; }; struct T { int x; }; int f(S s, T t) { return s.«x$0» + t.x; }",
    "void «f»(int a); void f(bool a); void «f»(int a) {} void g() { «$0f»(1); f(true); }",
    "float «$0a»;\n#define GET («a» * 2.0)\nfloat f() { return GET + GET; }",
    "float «$0a»; float f() {\n#ifdef OFF\nreturn «a»;\n#else\nreturn -«a»;\n#endif\n}",
    "#define «$0N» 1\n#define M(N) N\n#define K «N»\n#ifdef «N»\nint a = «N»;\n#else\nint b = «N»;\n#endif\n// N",
    "float f(float a) { return «abs$0»(a) + float(«abs»(1)); }",
]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        *((language, source) for language in ("glsl", "hlsl") for source in C_LIKE_REFERENCES),
        ("wgsl", "fn f() -> «S» { return «$0S»(1); } struct «S» { a: i32 }"),
        ("wgsl", "const «a» = 1; fn f() -> i32 { let a = «a$0» + 1; return a; }"),
    ],
)
def test_references(language, source):
    shader = Marked(language, source)
    shader.assert_marks(each.location for each in finished(ReferenceSearch(shader.subject).finish()))


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "void f() { vec2 $0v; «v».x = v.y; «v» += v; modf(v, «v»); }"),
        ("hlsl", "void g(out float2 o); void f() { float2 $0v; «v».x = v.y; «v»[0]++; g(«v»); }"),
        ("wgsl", "fn f() { var $0v: vec2i; «v».x = v.y; «v»[0]++; }"),
    ],
)
def test_highlights_tell_writes_from_reads(language, source):
    shader = Marked(language, source)
    found = highlights(shader.subject)
    shader.assert_marks(each.location for each in found if each.is_assigned)
    assert [each.is_declaration for each in found] == [True] + [False] * (len(found) - 1)


@pytest.mark.parametrize(("language", "word"), [("glsl", "void"), ("hlsl", "void"), ("wgsl", "fn")])
def test_call_hierarchy(language, word):
    source = "T leaf() {} T $0mid() { leaf(); leaf(); } T top() { «mid»(); leaf(); «mid»(); }".replace("T", word)
    shader = Marked(language, source)
    assert call_node_of(shader.subject).name == "mid"
    [(caller, places)] = incoming_calls(shader.subject, shader.subject.analysis)
    assert caller.name == "top"
    shader.assert_marks(places)
    assert [(node.name, len(places)) for node, places in outgoing_calls(shader.subject)] == [("leaf", 2)]
