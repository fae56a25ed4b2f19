"""One slip gives one diagnostic, and the code after it is still checked."""

import pytest

from tests.support.snippets import Shader, check_diagnostics, check_hover

CANARY = "float canary = true;"


def codes_in_body(line):
    text = f"void f(float x) {{}}\nvoid main() {{\n    float a = 1.0;\n    {line}\n    {CANARY}\n}}\n"
    return [(each.code, each.location.line) for each in Shader(text).diagnostics]


@pytest.mark.parametrize(
    "line",
    ["a = 2.0", "float b = a", "f(a)", "a++", "float b", "return", "vec2 v = vec2(a, a)", "do {} while (a > 0.0)"],
)
def test_a_lost_semicolon(line):
    assert codes_in_body(line) == [("missing-semicolon", 3), ("type-mismatch", 4)]


@pytest.mark.parametrize(
    "line",
    [
        "a = (a + 1.0;",
        "f(a;",
        "f(a));",
        "a = a + ;",
        "a = a +",
        "a = max(a,",
        "a = max(a, sin(",
        "a = a.",
        "a = max(a a);",
        "float b = ;",
        "if (a > 0.0 { a = 1.0; }",
        "if a > 0.0) { a = 1.0; }",
        "for (int i = 0; i < 3) { a += 1.0; }",
        "float b[2] = { 1.0,",
        "a = ) ] ? * 2.0;",
        "else a = 1.0;",
    ],
)
def test_half_typed_statements(line):
    assert codes_in_body(line) == [("syntax-error", 3), ("type-mismatch", 4)]


@pytest.mark.parametrize(
    "line",
    [
        "uniform float a",
        "struct S { float a; }",
        "struct S { float a };",
        "layout(location = 0 in vec3 a;",
        "uniform Block { vec3 a; } block",
        "void f( { }",
        "void f(float a,) { }",
        "float f(float a)",
        "}",
    ],
)
def test_half_typed_declarations(line):
    found = Shader(f"#version 450\n{line}\nvoid main() {{\n    {CANARY}\n}}\n").diagnostics
    assert [each.location.line for each in found] == [1, 3], [each.message for each in found]


def test_an_unclosed_brace_is_found_by_its_indentation_and_spares_the_next_function():
    check_diagnostics("""
        float first(float x) {
            if (x > 0.0) {
        //               ^ unbalanced-brace: never closed
                x = 1.0;
            return x;
        }
        uniform float gain;
        float second() { return first(gain) + nope; }
        //                                    ^^^^ undeclared-name
    """)


def test_a_surplus_brace_does_not_spill_the_body_into_the_file():
    check_diagnostics("""
        float f(float x) {
            if (x > 0.0)
                x = 1.0;
            }
        //  ^ unbalanced-brace: closes nothing
            x += 2.0;
            return x;
        }
        float g() { return f(1.0); }
    """)


def test_a_body_written_without_indentation_is_not_cut():
    check_diagnostics("void main() {\nfloat a;\nif (a > 0.0) {\n}\nelse if (a < 0.0) {\n}\n  }\nfloat b;")


def test_names_in_unreadable_text_are_not_reported_again():
    assert Shader("uniform ) ( vec3 * tint ];\nvoid main() { vec3 c = tint; }").codes == ["syntax-error"]


def test_hover_works_below_a_lost_semicolon():
    check_hover("void main() {\n vec3 v = vec3(1)\n v.$0zy;\n}", "vec2")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("float a; /* never closed", "unterminated-comment"),
        ("float a = 1.0; @@", "invalid-character"),
        ("float\u00a0a;", "invalid-character"),
        ("float größe;", "invalid-character"),
        ("float a = 1.0q;", "invalid-literal"),
    ],
)
def test_bad_characters(text, code):
    assert Shader(text).codes == [code]


def test_a_fault_of_ours_costs_only_its_own_item(monkeypatch):
    monkeypatch.setattr("shader_lsp.languages.glsl.checking.operators.select", lambda *arguments: 1 / 0)
    shader = Shader("float a() { return true ? 1.0 : 2.0; }\nfloat b() { return a() + nope; }")
    assert shader.codes == ["internal-error", "undeclared-name"]


@pytest.mark.parametrize(
    "chain",
    ["a = a" + " + a" * 3000 + ";", "if (a > 1.0) a = 2.0; else " * 3000 + "a = 0.0;"],
    ids=["operators", "else-if"],
)
def test_long_chains_are_ordinary(chain):
    assert Shader(f"void main() {{ float a; {chain} }}").codes == []


def test_a_missing_opening_brace_is_one_error():
    check_diagnostics(
        """
        struct Lamp
        //     ^^^^ syntax-error: expected '{' after 'Lamp'
            a: f32,
        }
    """,
        name="test.wgsl",
    )


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_recovery_takes_the_same_hints_from_any_line_end(line_end):
    text = "void f() {\n    if (true) {\n        int a = 1\n        int b = nope*a*a*a;\n}\nvoid g() {\n    f(1);\n}\n"
    found = [
        [(each.code, each.location.line) for each in Shader(text.replace("\n", end)).diagnostics]
        for end in ("\n", line_end)
    ]
    assert (
        found == [[("unbalanced-brace", 1), ("missing-semicolon", 2), ("undeclared-name", 3), ("no-overload", 6)]] * 2
    )
