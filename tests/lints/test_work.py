"""Lints look only where there can be something to find, and still find it."""

import pytest

from shader_lsp.lints import runner
from shader_lsp.semantics.flow import summaries
from tests.support.snippets import Shader


def _codes(shader):
    return [each.code for each in shader.analyzed.diagnostics()]


def _after_edits(text, *edits):
    shader = Shader(text, lints=True)
    for old, new in edits:
        shader.replace(old, new)
        shader.analyzed.diagnostics()
    return shader


def test_after_an_edit_only_its_own_statement_is_visited(monkeypatch):
    text = "float f(float a) {\n    float x = 0.5;\n" + "    x += a * 2.0;\n" * 50 + "    x -= 1.0;\n    return x;\n}\n"
    shader = _after_edits(text, ("-= 1.0", "-= 2.0"))
    visited, visit = [], runner._visit_all
    monkeypatch.setattr(
        runner, "_visit_all", lambda context, nodes, *rest: visited.append(nodes) or visit(context, nodes, *rest)
    )
    shader.replace("x -= 2.0", "x -= a - a")
    assert _codes(shader) == ["identical-operands"]
    assert len(visited) == 2  # the blocks, and the statement
    shader.replace("0.5", "0.25")
    assert _codes(shader) == ["identical-operands"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("    a = 1.0;\n    result = a;\n", "lost-parameter-write"),
        ("    result = n / 3 + a;\n    result += n % 3;\n", "integer-division"),
    ],
)
def test_a_statement_is_judged_again_if_the_verdict_rests_on_another(body, code):
    text = f"#version 450\nfloat result;\nvoid f(float a, int n) {{\n    result = 0.5;\n{body}}}\n"
    shader = _after_edits(text, ("0.5", "0.25"), ("0.25", "0.125"))
    assert _codes(shader) == []
    shader.replace(body.splitlines()[1], "    result += 2.0;")
    assert _codes(shader) == [code]


def test_only_functions_that_can_have_an_unset_value_are_walked(monkeypatch):
    walked, walk = [], summaries.assignments_of
    monkeypatch.setattr(summaries, "assignments_of", lambda each: walked.append(each.function.name) or walk(each))
    text = """
        float sound(float a) { float b = a; if (a > 0) { float c = b; b += c; } return b; }
        float nested(float a) { if (a > 0) { float b; return b; } return a; }
        float circular(float a) { float b = a + b; return b; }
        void silent(out float a) {}
    """
    assert len(_codes(Shader(text, "a.hlsl", lints=True))) == 3
    assert set(walked) == {"nested", "circular", "silent"}
