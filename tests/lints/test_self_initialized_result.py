"""A half-typed declaration can run on into a line that assigns to the variable."""

from tests.support.snippets import Shader


def test_a_local_that_its_own_initializer_assigns_can_be_returned():
    text = "float f(float a) {\n    float l =\n    l *= a;\n    return l;\n}\n"
    found = Shader(text, "a.hlsl", lints=True).analyzed.diagnostics(hints=True)
    assert "internal-error" not in [each.code for each in found]
