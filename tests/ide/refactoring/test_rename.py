import pytest

from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.rename import check_renamable
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.ide.refactoring.workspace_rename import rename_everywhere
from tests.ide.markers import Marked
from tests.support.snippets import tidy
from tests.support.steps import finished


def rename(shader, new_name):
    return finished(
        rename_everywhere(check_renamable(shader.subject), new_name, Readers(shader.workspace))
    ).replacements


def c_like(cases):
    return [
        (language, *(case if isinstance(case, tuple) else [case])) for language in ("glsl", "hlsl") for case in cases
    ]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        *c_like(
            [
                "float «old»; float f(float old) { return old; } float g() { return «$0old»; } // old",
                "float f(float «old») { return «old$0»; } float g(float old, float fresh) { return old; }",
                "float fresh; float f(float «old$0») { return «old»; }",
                "struct S { int «old»; }; int old; int f(S s) { return s.«$0old» + old; }",
                "struct «old» { int a; }; «old» f(«$0old» s) { return s; }",
                "void «old»(int a); void old(bool a) {} void «old»(int a) {} void g() { «$0old»(1); old(true); }",
                "float «$0old»; void proto(float old);",
                "float «$0old»;\n#define GET («old» * 2.0)\nfloat f() { return GET + GET; }",
                "#define TWICE(old) (old + old)\nfloat f(float «old») { return TWICE(«$0old»); }",
                "float «$0old»; float f() {\n#ifdef OFF\nreturn «old»;\n#else\nreturn -«old»;\n#endif\n}",
                "float «old»; void f() {\n#if 0\n«$0old» = 1.0;\n#endif\n}",
                "#define «$0old» 1\n#define K «old»\n#ifndef «old»\nint b = «old»;\n#endif\nint a = K;",
                "float «$0old»;\n#define SQUARE(a) (a * a)\nfloat f() { return SQUARE(«old»); }",
                "float «$0old»;\n#ifdef __cplusplus\ninline auto get() -> float { return ::old; }\n#endif",
                "#define M(«old», b) («$0old» + b)\nfloat old = M(1.0, 2.0);",
                "float f() {\r\n  /* é */ float «$0old» = 1.0;\r\n  return «old»;\r\n}",
            ]
        ),
        ("glsl", "layout(std140) uniform U { float «old»; }; float f() { return «$0old»; }"),
        ("glsl", "struct S { float «$0x»; }; float f(S s, vec2 v) { return s.«x» + (v.x) + v.x; }"),
        ("glsl", "layout(location = 0) in float «$0location»; float f() { return «location»; }"),
        ("glsl", "#version 330\nfloat «$0sample»;"),
        ("hlsl", "cbuffer C { float «old»; }; float f() { return «$0old»; }"),
        ("hlsl", "struct S { int a; int «old»() { return a; } }; int f(S s) { return s.«$0old»(); }"),
        ("hlsl", "namespace n { float «old»; } float old; float f() { return n::«$0old» + old; }"),
        (
            "hlsl",
            "template<class T> T g(T «$0old») { return «old» + «old»; } float f() { return g(1.0) + g(1); }",
        ),
        ("wgsl", "fn f() -> i32 { return «$0old»(); } fn «old»() -> i32 { let old = 1; return old; }"),
        ("wgsl", "struct V { @builtin(position) «$0position»: vec4f } fn f(v: V) -> f32 { return v.«position».x; }"),
        ("wgsl", "@compute @workgroup_size(«old») fn main() {} override «$0old»: u32 = 1;"),
        ("wgsl", "@compute @workgroup_size(1) fn «$0main»() {}"),
    ],
)
def test_rename_changes_the_marked_names_and_leaves_no_error(language, source):
    shader = Marked(language, source)
    assert shader.errors == []
    shader.apply(rename(shader, "fresh"))
    pieces = tidy(source).replace("$0", "").replace("«", "»").split("»")
    pieces[1::2] = ["fresh"] * len(pieces[1::2])
    assert shader.text == "".join(pieces)
    assert shader.errors == []


@pytest.mark.parametrize(
    ("language", "source", "new", "reason"),
    [
        *c_like(
            [
                ("void f() { float $0a; float b; }", "b", "would collide"),
                ("float $0a; float b;", "b", "would collide"),
                ("void $0f(int a) {} void g(bool a) {}", "g", "would collide"),
                ("struct S { int $0a; int b; };", "b", "would collide"),
                ("#define B 1\nfloat $0a;", "B", "collide with the macro"),
                ("#define $0A 1\nfloat b;", "b", "would collide"),
                ("#define M($0a) (a + b)", "b", "would collide"),
                ("float $0f() { return 1.0; }", "abs", "built-in"),
                ("float $0a; float f(float b) { return a + b; }", "b", "captured"),
                ("float b; float f(float $0a) { return a + b; }", "b", "captured"),
                ("float f(float $0a) { return abs(a); }", "abs", "that would"),
                ("float $0a;", "while", "reserved"),
                ("float $0a;", "float", "reserved"),
                ("float $0a;", "1a", "not a valid name"),
                ("float $0a;", "a b", "not a valid name"),
                ("float f() { return $0abs(1.0); }", "b", "built in"),
                ("float f() { return $0 1.0; }", "b", ""),
                ("float $0a;\n#define GET a\n", "b", "macro that is not expanded"),
                (
                    "#define GET a\nfloat f(float $0a) { return GET; } float g(float a) { return GET; }",
                    "b",
                    "that would",
                ),
                ("#define CAT(x, y) x##y\nfloat $0ab; float f() { return CAT(a, b); }", "c", "puts 'ab' together"),
                ("#define DROP(x)\nvoid f(float $0a) { DROP(a); }", "b", "not checked"),
                ("float $0a; void f() { = = ) a ] ( ; }", "b", "has an error"),
                ('float $0a;\n#include "gone.h"', "b", "'gone.h' is missing"),
                (
                    "float $0a;\n#define GET a\nfloat f() { return GET; } void g(float b) {\n#if X\nGET;\n#endif\n}",
                    "b",
                    "that would",
                ),
                ("#ifdef X\nint a;\n#else\nfloat $0a;\n#endif\n", "b", "inactive branch"),
                ("float $0a; void f() {\n#if X\nfloat a;\n#endif\n#if X\na = 1.0;\n#endif\n}", "b", "inactive branch"),
                ("float $0a; float f() {\n#if X\nfloat b;\n#endif\nreturn a; }", "b", "inactive branch"),
            ]
        ),
        (
            "hlsl",
            "void g(int a) {} void $0g(float a) {} template<class T> void h(T t) { g(t); } void f() { h(1); h(1.5f); }",
            "b",
            "that would",
        ),
        ("hlsl", "struct S { int m; }; void f(int $0a) { S s; }", "S", "the type of that name"),
        ("hlsl", "void $0f() {}", "matrix", "built-in|reserved"),
        ("hlsl", 'void $0hit() {} TriangleHitGroup group = { "", "hit" };', "b", "a string in test.hlsl"),
        ("hlsl", "interface I { int $0f(); }; class C : I { int f() { return 1; } };", "b", "interface"),
        ("hlsl", "interface I { int f(); }; class C : I { int $0f() { return 1; } };", "b", "interface"),
        ("glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4($0iTime); }", "b", "the host chose"),
        ("glsl", "void $0mainImage(out vec4 c, vec2 p) { c = vec4(1); }", "b", "the host chose"),
        ("glsl", "#version 120\nfloat $0a;", "filter", "reserved"),
        ("glsl", "struct S { int $0a; };", "length", "built-in method"),
        ("glsl", "struct $0S { int a; }; layout(location = 0) in float x;", "location", "would collide"),
        ("hlsl", "struct $0S { int a; }; void f() { S made = (S)0; }", "made", "would collide"),
        *(
            (language, f"struct S {{ float $0r; }};\n{macro}\nfloat f(S s, {vector} v) {{ {body} }}", new, "")
            for language, vector in (("glsl", "vec4"), ("hlsl", "float4"))
            for new in ("g", "x", "red")
            for macro, body in (
                ("#define FIRST(v) v.r", "return FIRST(s) + FIRST(v);"),
                ("#define BOTH(a, b) (a.r + b.r)", "return BOTH(s, v);"),
                ("#define BOTH(m) (s.m + v.m)", "return BOTH(r);"),
                ("#define FIRST(v) v.r", f"return FIRST(s) + FIRST({vector}(1, 2, 3, 4));"),
                ("#define FIRST(v) v.r\n#define A FIRST\n#define B A(v)", "\n#if X\nB;\n#endif\nreturn FIRST(s);"),
            )
        ),
        ("glsl", "float f(vec2 v) { return v.x; }\n#define $0x 1", "y", "also a swizzle"),
        ("glsl", "float $0a;", "gl_a", "reserved"),
        ("glsl", "void $0main() {}", "start", "entry point"),
        ("glsl", "out float $0gl_FragDepth;", "depth", "built in"),
        ("wgsl", "const $0a = 1; const b = 2;", "b", "would collide"),
        ("wgsl", "const $0a = 1; fn f(b: i32) -> i32 { return a + b; }", "b", "captured"),
        ("wgsl", "const $0a = 1;", "fn", "reserved"),
        ("wgsl", "const $0a = 1;", "class", "reserved"),
        ("wgsl", "const $0a = 1;", "__a", "reserved"),
        ("wgsl", "fn f($0a: f32) { var v: f32; }", "f32", "the type of that name"),
    ],
)
def test_rename_refuses_with_the_reason(language, source, new, reason):
    with pytest.raises(RefusalError, match=reason or None):
        rename(Marked(language, source), new)


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
class TestAcrossFiles:
    HEADER = "#ifndef A_H\n#define A_H\nfloat old() { return 1.0; }\n#endif\n"

    def units(self, language, other):
        source = '#include "a.h"\n#include "a.h"\nfloat f() { return $0old(); }'
        shader = Marked(language, source, files={"a.h": self.HEADER})
        file = shader.write(f"other.{language}", f'#include "a.h"\n{other}')
        return shader, shader.workspace.analyze(file, shader.settings)

    def test_every_includer_follows(self, language):
        shader, other = self.units(language, "float g() { return old(); }")
        shader.apply(rename(shader, "fresh"))
        buffers = shader.workspace.files.buffers
        assert all("fresh()" in file.text and "old" not in file.text for file in buffers.values())
        assert shader.errors == []
        assert shader.workspace.analyze(buffers[other.file.path], shader.settings).diagnostics == []

    @pytest.mark.parametrize("declaration", ["float $0old;", "#define $0old 1.0"])
    def test_a_file_that_only_an_inactive_branch_includes_follows(self, language, declaration):
        source = f'{declaration}\n#ifdef EXTRA\n#include "b.h"\n#endif'
        shader = Marked(language, source, files={"b.h": "float g() { return old; }"})
        assert rename(shader, "fresh")[0].location.file.path.endswith("b.h")

    def test_a_macro_is_renamed_in_the_condition_of_an_inactive_include(self, language):
        shader = Marked(language, '#define $0old\n#ifndef old\n#include "b.h"\n#endif', files={"b.h": ""})
        assert len(rename(shader, "fresh")) == 2

    def test_a_collision_in_another_includer_is_refused(self, language):
        shader, _ = self.units(language, "float fresh;")
        with pytest.raises(RefusalError, match=r"collide with the declaration in other\."):
            rename(shader, "fresh")
