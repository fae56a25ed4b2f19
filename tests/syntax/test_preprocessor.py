import pytest

from shader_lsp.ide.views.preprocessed import preprocessed_view
from tests.support.snippets import Shader, check_diagnostics, open_shader


def tokens_of(source, **options):
    unit = Shader(source, **options).analysis.unit
    return " ".join(token.text for item in unit.items for token in item.tokens)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#define A 1 + 2\nA * A", "1 + 2 * 1 + 2"),
        ("#define F(x, y) y x\nF((a, b), c)", "c ( a , b )"),
        ("#define F (x) x\nF", "( x ) x"),
        ("#define F(x) -x\n-F(-1)", "- - - 1"),
        ("#define F() 1\nF() F", "1 F"),
        ("#define F(x) [x]\nF()", "[ ]"),
        ("#define F(x) x\nF\n(\n1\n)", "1"),
        ("#define F(x) x\nF\n#define G 2\nG", "F 2"),
        ("#define F(x) x\nF(\n#ifdef NO\n1\n#else\n2\n#endif\n)", "2"),
        ("#define A A B\n#define B A\nA", "A A"),
        ("#define F(x) x\nF(F(F(1)))", "1"),
        ("#define F(x) x(1)\n#define G(x) x + x\nF(G)", "1 + 1"),
        ("#define F(x) x\n#define SELF 1 + SELF\nF(SELF)", "1 + SELF"),
        ("#define G F\n#define F(x) x + 1\nG(2)", "2 + 1"),
        ("#define J(a, b) a##b\n#define N 3\nJ(vec, N) J(+, =) J(, x) J(y, )", "vecN += x y"),
        ("#define J(a, b) a##b\n#define K(a, b) J(a, b)\n#define N 3\nK(vec, N)", "vec3"),
        ("#define J(a, b, c) q a##b##c\nJ(, , z) J(x, , z)", "q z q xz"),
        ("#define J(a, b) a##b\n#define AB 7\nJ(A, B)", "7"),
        ('#define S(x) #x\nS(a  + "b")', r'"a + \"b\""'),
        ("#define V(a, ...) a(__VA_ARGS__)\nV(f, 1, 2) V(g)", "f ( 1 , 2 ) g ( )"),
        ("#define V(a, rest...) a(0, ##rest)\nV(f, 1, 2) V(g)", "f ( 0 , 1 , 2 ) g ( 0 )"),
        ("#define A 1\n#undef A\nA", "A"),
        ("#define A 1 \\\n + 2\nA", "1 + 2"),
        ("#define A 1 \\\r\n + 2\r\nA", "1 + 2"),
        ("fl\\\noat x; // comment \\\nstill comment\ny", "float x ; y"),
        ("#define A 1 /* two\nlines */ + 2\nA", "1 + 2"),
        ("/* c */ # /* c */ define A 1\n#\nA", "1"),
        ("#version 450\n__LINE__\n#line 10 3\n__LINE__ __FILE__ __VERSION__", "2 10 3 450"),
        ("#version 120\n#line 10\n__LINE__", "11"),
        ("#define HERE __LINE__\n\nHERE", "3"),
        ("#version 300 es\nGL_ES GL_core_profile", "1 GL_core_profile"),
        ("#version 330\nGL_ES GL_core_profile GL_ARB_gpu_shader5", "GL_ES 1 1"),
        ("#if 0\n#if 1\na\n#else\nb\n#endif\n#bogus 'x\n#elif 1\nc\n#elif 1\nd\n#else\ne\n#endif", "c"),
    ],
)
def test_expansion(source, expected):
    assert tokens_of(source) == expected


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("1 + 2 * 3 == 7", True),
        ("-7 / 2 == -3 && -7 % 2 == -1", True),
        ("0x10 == 020 && 16u == 1 << 4", True),
        ("~0 == -1 && !0 && (3 ^ 1) == 2 && (4 | 1) == 5 && (6 & 3) == 2", True),
        ("8 - 2 - 1 == 5", True),
        ("defined A && defined(A) && !defined B", True),
        ("A == 2 && TWICE(A) == 4", True),
        ("UNKNOWN", False),
        ("0 && 1 / 0", False),
        ("1 ? 0 : 1", False),
    ],
)
def test_conditions(condition, holds):
    shader = Shader(f"#define A 2\n#define TWICE(x) (x + x)\n#if {condition}\nint yes;\n#endif\n")
    assert (shader.codes, len(shader.analysis.unit.items)) == ([], holds)


def test_defines_from_the_settings():
    assert tokens_of("N HALF(4)", defines={"N": "3", "HALF(x)": "x / 2"}) == "3 4 / 2"


def test_vulkan_is_defined_once_the_code_shows_that_it_is_for_vulkan():
    assert tokens_of("#version 450\nint i = gl_VertexIndex + VULKAN;", name="a.vert").endswith("+ 100 ;")
    assert tokens_of("#version 450\nint i = gl_VertexID + VULKAN;", name="a.vert").endswith("+ VULKAN ;")


def test_faults_in_directives():
    check_diagnostics("""
        #version 450
          #defin A
        // ^^^^^ invalid-directive: did you mean 'define'
        #define A 1
        #define A 1
        #define A 2
        //      ^ macro-redefined
        #define F(x, x) x
        //           ^ invalid-directive: two parameters
        #define P(x) ## x
        //           ^^ invalid-paste
        #if 1 +
        //    ^ invalid-condition
        #else
        #else
        //^ unbalanced-conditional: cannot follow
        #endif junk
        //     ^^^^ extra-tokens
        #endif
        //^ unbalanced-conditional: has no '#if'
        #if 1 / 0
        //    ^ invalid-condition: division by zero
        #endif
        #error not  this way
        //^ error-directive: not this way
        #version 330
        //^ invalid-version
        #ifdef A
        //^ unbalanced-conditional: no '#endif'
    """)


def test_a_bad_macro_call_is_one_error():
    check_diagnostics("""
        #define MIX(a, b) a + b
        void main() {
            float x = MIX(1.0) * 2.0;
        //            ^^^ macro-arguments: takes 2 arguments, not 1
            float y = MIX(1.0, 2.0;
        //            ^^^ macro-arguments: lacks its ')'
            x = y;
        }
    """)


def test_an_error_in_a_macros_body_is_at_its_use_and_points_at_the_definition():
    shader = check_diagnostics("""
        #define SCALE(x) x * gain
        float a = SCALE(2.0);
        //        ^^^^^^^^^^ undeclared-name: 'gain'
    """)
    assert [(note.location.line, note.location.text) for note in shader.diagnostics[0].related] == [(0, "SCALE")]


def test_an_error_in_a_macros_argument_is_at_the_argument_and_said_once():
    check_diagnostics("""
        #define SQUARE(x) x * x
        float a = SQUARE(1.0 + nope);
        //                     ^^^^ undeclared-name
    """)


def test_line_does_not_move_diagnostics():
    assert Shader("#line 500\nint a = b;").diagnostics[0].location.line == 1


def test_runaway_expansion_is_stopped(monkeypatch):
    monkeypatch.setattr("shader_lsp.source.limits.EXPANDED_TOKENS", 1000)
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    assert Shader(f"#define M0 ;\n{doubling}M40\nint after = nope;").codes == ["limit-exceeded", "undeclared-name"]


class TestIncludes:
    def test_relative_to_the_includer_then_the_include_folders(self):
        files = {"lib/a.glsl": '#include "b.glsl"\n#include <c.glsl>', "lib/b.glsl": "int b;", "sys/c.glsl": "int c;"}
        assert tokens_of('#include "lib/a.glsl"', files=files, include_dirs=("/project/sys",)) == "int b ; int c ;"

    def test_pragma_once_and_guards(self):
        files = {"a.h": "#pragma once\nint a;", "b.h": "#ifndef B\n#define B\nint b;\n#endif"}
        assert tokens_of('#include "a.h"\n#include "b.h"\n' * 2, files=files) == "int a ; int b ;"

    def test_the_same_header_under_different_macros(self):
        source = '#define T int\n#include "f.h"\n#undef T\n#define T vec2\n#include "f.h"\n'
        assert tokens_of(source, files={"f.h": "T f(T x);"}) == "int f ( int x ) ; vec2 f ( vec2 x ) ;"

    def test_an_open_buffer_comes_before_the_disk(self, tmp_path):
        (tmp_path / "a.h").write_text("int disk;")
        name = str(tmp_path / "main.frag")
        assert tokens_of('#include "a.h"', name=name) == "int disk ;"
        assert tokens_of('#include "a.h"', files={str(tmp_path / "a.h"): "int open;"}, name=name) == "int open ;"

    @pytest.mark.parametrize("source", ['#include "a.h"\n', 'void main() {\n#include "a.h"\n}\n'])
    def test_an_error_is_in_the_header_and_on_the_include_line(self, source):
        shader = Shader(source, files={"a.h": '#include "b.h"\n', "b.h": "\nfloat x = nope;\n"})
        inner, summary = (each for each in shader.diagnostics if each.severity == "error")
        assert (inner.location.file.path[-3:], inner.location.line, inner.location.text) == ("b.h", 1, "nope")
        assert (summary.code, summary.location.text) == ("include-error", '"a.h"')
        assert summary.message == "in b.h, line 2: 'nope' is not declared"

    def test_a_missing_one_silences_what_it_might_explain(self):
        check_diagnostics("""
            #include "gone.glsl"
            //       ^^^^^^^^^^^ missing-include
            DECLARE_THINGS(1)
            void main() {
                Thing thing = helper(LIMIT);
                float x = true;
            //            ^^^^ type-mismatch
            }
        """)

    def test_a_cycle_is_one_error(self):
        shader = Shader('#include "a.h"', files={"a.h": '#include "a.h"\n#include "a.h"'})
        assert shader.codes == ["limit-exceeded", "include-error"]


def test_the_preprocessed_view_keeps_lines_and_leads_back_to_them():
    shader = open_shader(
        """
        #version 450
        #include "a.h"
        #define ADD(a, b) (a + b)
        void main() {
        #if 0
            gone();
        #endif
            float x = -ADD(1.0,
                           -2.0); // why
        }
        """,
        files={"a.h": "\nint fromHeader;"},
    )
    listing = preprocessed_view(shader.analysis)
    assert listing.lines == ["#version 450", "int fromHeader;", "void main() {", "    float x = - (1.0 + -2.0);", "}"]
    assert [place.line for place in listing.sources] == [0, 1, 3, 7, 9]


def test_a_continuation_may_split_the_end_of_a_comment():
    assert Shader("/* a *\\\n/ int a = nope;").codes == ["undeclared-name"]
