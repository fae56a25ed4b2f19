import pytest

from tests.support.snippets import Shader


def found(body):
    text = "#version 450\nuniform int n; int g; void bump() { g++; }\n"
    text += f"void f(inout float w[4], inout vec3 v) {{ {body} }}"
    return Shader(text, lints=True).diagnostics


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("for (uint i = 3u; i >= 0u; i--) v += 1.0;", "'i' is unsigned"),
        ("for (int i = n; i >= 0; i++) v += 1.0;", "counts up, away from its bound"),
        ("for (int i = 9; i < 0; i--) v += 1.0;", "never runs"),
        ("int i = 0; while (i < n) v += 1.0;", "nothing in the loop changes 'i'"),
        ("int i = 0; do { v += 1.0; } while (i < n);", "nothing in the loop changes 'i'"),
        ("for (int i = 0; i <= 4; i++) w[i] = 0.0;", "reaches 4, but only 0 to 3"),
        ("for (int i = 0; i < 4; i++) w[i] = w[i + 1];", "reaches 4"),
        ("for (int i = 0; i < 4; i++) w[i] = w[i - 1];", "reaches -1"),
        ("for (int i = 4; i > 0; i -= 2) w[i] = 0.0;", "reaches 4"),
        ("for (int i = 0; 4 > i; i++) for (int k = 0; k < 2; k++) v[i] = 0.0;", "reaches 3"),
    ],
)
def test_faulty_loops(body, words):
    (problem,) = found(body)
    assert words in problem.message


@pytest.mark.parametrize(
    "body",
    [
        "for (uint i = 3u; i >= 0u; i--) if (i == 0u) break;",
        "for (uint i = 3u; i < 4u; i--) w[i] = 0.0;",
        "for (int i = 0; i < n;) i += 2;",
        "int k = n; for (int i = 0; k > i; i++) v += 1.0;",
        "int k = n; while (k-- > 0) v += 1.0;",
        "while (g < n) bump();",
        "for (int i = 0; i < 8; i += 4) w[i / 2] = 0.0;",
        "for (int i = 0; i < 5; i += 3) w[i] = 0.0;",
        "for (int i = 0; i < 8; i++) if (i < 4) w[i] = 0.0;",
        "for (int i = 0; i < 8; i++) { if (i >= n) break; w[i] = 0.0; }",
        "for (int i = 0; i < 4; i++) w[i] = i > 0 ? w[i - 1] : 0.0;",
        "for (int i = 0; i < 5; i++) { w[i] = 0.0; i += 2; }",
    ],
)
def test_sound_loops(body):
    assert found(body) == []


def test_fixes():
    (past,) = found("for (int i = 0; i <= 4; i++) w[i] = 0.0;")
    assert (past.fix.location.text, past.fix.text) == ("<=", "<")
    (copied,) = found("for (int y = 0; y < 3; y++) for (int x = 0; x < 3; y++) v += 1.0;")
    assert (copied.fix.location.text, copied.fix.text) == ("y", "x")


def test_a_wgsl_pointer_may_change_the_counter():
    assert Shader("fn f() { var i = 0; let p = &i; while i < 4 { *p += 1; } }", "a.wgsl", lints=True).codes == []
