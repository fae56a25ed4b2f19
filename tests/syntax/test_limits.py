"""Past a limit, the answer is a diagnostic that names it."""

import pytest

from shader_lsp.source import limits
from tests.support.snippets import Shader

DOUBLING = "#define M0 ;\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(8))


@pytest.mark.parametrize(
    ("limit", "text", "words"),
    [
        ("EXPANDED_TOKENS", DOUBLING + "M8", "more than 100 tokens here"),
        ("EXPANDED_TOKENS_PER_UNIT", DOUBLING + "M2\n" * 50, "more than 100 tokens; the rest"),
        ("MACRO_NESTING", "#define F(x) x\n" + "F(" * 101 + ")" * 101, "nested more than 100 deep"),
        ("RECOVERY_DEPTH", "void main() " + "{" * 101, "nested too deeply"),
    ],
    ids=lambda value: value if value.isupper() else "",
)
def test_a_limit(monkeypatch, limit, text, words):
    assert "limit-exceeded" not in Shader(text).codes
    monkeypatch.setattr(limits, limit, 100)
    (found,) = Shader(text).diagnostics
    assert (found.code, words in found.message) == ("limit-exceeded", True)


def test_nesting_past_the_call_depth_costs_only_its_own_declaration():
    deep = "(" * limits.CALL_DEPTH + "1" + ")" * limits.CALL_DEPTH
    assert Shader(f"int a = {deep};\nint b = nope;").codes == ["limit-exceeded", "undeclared-name"]


def test_a_constant_too_large_to_hold_has_no_value_but_is_no_error():
    levels = "".join(
        f"struct S{n + 1} {{ S{n} a, b; }}; const S{n + 1} c{n + 1} = S{n + 1}(c{n}, c{n});\n" for n in range(40)
    )
    shader = Shader("struct S0 { int a; }; const S0 c0 = S0(1);\n" + levels + "const bool same = c40 == c40;")
    assert (shader.codes, shader.analysis.module.items[-1].nodes[0].variable.value) == ([], None)
