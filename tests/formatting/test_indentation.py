import pytest

from tests.support.formatting import check_format, check_reindented, formatting


def test_bodies_without_braces():
    check_reindented("""
        void f()
        {
            if (a)
                for (;;)
                    if (b)
                        x();
                    else if (c)
                        y();
                    else
                    {
                        z();
                    }
            else
                w();
            // Done.
            do {
                x();
            } while (a);
            if (a &&
                b) {
                x();
            }
            switch (a) {
                case 1:
                    x();
                    break;
                default: {
                    y();
                }
            }
        }
    """)


def test_wgsl():
    check_reindented(
        """
        struct S {
            @location(0)
            a: f32,
            b: f32
        }
        @vertex
        fn f(
            a: f32,
        ) -> S {
            switch a {
                case 1, 2: {
                    x = 1 +
                        2;
                }
                default {}
            }
            loop {
                continuing {
                    break if a;
                }
            }
        }
        """,
        "wgsl",
    )


def test_branches_that_each_open_the_same_brace():
    check_reindented("""
        #ifdef A
        void f(int a) {
        #else
        void f() {
        #endif
        #if B
            if (b) {
        #elif C
            if (c) {
        #else
            {
        #endif
                x();
            }
        }
    """)


def test_macros_that_stand_for_syntax_need_no_definition():
    check_reindented(
        """
        DECLARE_TEXTURE(a)
        [numthreads(1, 1, 1)]
        void f(OUT(float) b) {
            UNROLL for (;;) {
                highp float c = 1;
            }
            FOR_EACH(i) {
                x();
            }
        }
        """,
        "hlsl",
    )


def test_what_authors_differ_on_is_kept():
    check_format(
        """
        CBUFFER_START(A)
            float a;
        CBUFFER_END
        namespace flat {
        int b;
        }
        namespace deep {
            void f() {
                #ifdef A
                    x();
                #endif
                for (;;)
                for (;;) {
                    switch (a) {
                    case 1:
                        break;
                    }
                }
            }
        }
        """,
        language="hlsl",
    )


@pytest.mark.parametrize(
    ("written", "style", "wanted"),
    [
        ("  ", {}, "  "),
        ("\t", {}, "\t"),
        ("", {}, "    "),
        ("\t", {"indent_size": 3}, "   "),
        ("  ", {"uses_tabs": True}, "\t"),
        ("  ", {"uses_tabs": False}, "  "),
    ],
)
def test_the_style_or_else_the_file_gives_the_indentation(written, style, wanted):
    text = f"void f() {{\n{written}x();\ny();\n}}\n"
    assert formatting(text, **style).text == f"void f() {{\n{wanted}x();\n{wanted}y();\n}}\n"


def test_tabs_indent_and_spaces_line_up():
    check_format("void f() {\n  go(a,\n     b);\n}\n", "void f() {\n\tgo(a,\n\t   b);\n}\n", uses_tabs=True)


SAME_LINE = "void f() {\n    if (a) {\n        x();\n    } else {\n        y();\n    }\n    {\n    }\n}\n"
NEXT_LINE = SAME_LINE.replace("f() {", "f()\n{").replace(") {", ")\n    {").replace("} else {", "}\n    else\n    {")


def test_braces():
    check_format(SAME_LINE, NEXT_LINE, braces="next-line")
    check_format(NEXT_LINE, SAME_LINE, braces="same-line")
    check_format(NEXT_LINE)
    check_format("void f() // why\n{\n}\nvoid g()\n#define A\n{\n}\n", braces="same-line")


def test_stacked_loops_with_attributes_stay_stacked():
    loop = "    [unroll]\n    for (int i = 0; i < 2; i++)\n"
    check_format(f"void f() {{\n{loop}{loop}        g();\n}}\n", language="hlsl")


def test_a_sentence_in_an_inactive_branch_does_not_go_on_below_it():
    check_format("#if BITS > 13\nToo many bits.\n#endif\n#if BITS < 1\nToo few bits.\n#endif\nint a;\n")


def test_a_break_may_stand_under_the_braces_of_its_case():
    check_format("""
        void main() {
            switch (a) {
                case 1:
                {
                    f();
                }
                break;
                case 2: {
                    g();
                }
                    break;
            }
        }
    """)
