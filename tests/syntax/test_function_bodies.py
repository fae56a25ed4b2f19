import pytest

from shader_lsp import languages
from shader_lsp.syntax.function_bodies import without_bodies


def skipped(text, language="hlsl"):
    return without_bodies(languages.language_named(language).syntax, text)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("float f(float x) { return x; }", "float f(float x) ;"),
        (
            "float4 f(float2 a = float2(0, 1)) : SV_Target\n{\n  return 0;\n}",
            "float4 f(float2 a = float2(0, 1)) : SV_Target ;",
        ),
        ("struct S { float a; float f() { if (a) { return 1; } return 0; } };", "struct S { float a; float f() ; };"),
        ("Box<float> S::f() { return b; }", "Box<float> S::f() ;"),
        ('void f() { // }\n  printf("}"); /* } */ }\nint x;', "void f() ; int x;"),
        ("void f() {\n#if A\n if (a) {\n#else\n if (b) {\n#endif\n }\n}\nint x;", "void f() ; int x;"),
    ],
)
def test_a_definition_becomes_a_prototype(text, left):
    assert " ".join(skipped(text).split()) == left


@pytest.mark.parametrize(
    "text",
    [
        "cbuffer Frame : register(b0) { float time; };",
        "cbuffer NAMED(Frame) { float time; };",
        "CBUFFER(Frame, 0) { float time; };",
        "#define GETTER(n) \\\n  float get() { return n; }\n",
        "void f() {\n#define LATER 1\n}",
        'void f() {\n#include "more.h"\n}',
        "#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n}",
        "void f() { if (a) { g(); } else if (b) { h(); }",
        "void f() { struct Local { int a; }; }",
        "uint f() { return vk::RawBufferLoad(0); }",
        "uint f() { return __COUNTER__; }",
    ],
)
def test_what_is_no_body_or_can_affect_later_code_stays(text):
    assert skipped(text) == text


def test_a_body_that_tells_the_target_stays():
    text = "int f() { return gl_VertexIndex; }"
    assert skipped(text, "glsl") == text
    assert "return" not in skipped("int f() { return gl_VertexID; }", "glsl")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_later_code_keeps_its_line_and_column(end):
    lines = skipped(end.join(["void f()", "{", "  g();", "} int x;", "int y;"])).splitlines()
    assert lines[3:] == ["  int x;", "int y;"]
