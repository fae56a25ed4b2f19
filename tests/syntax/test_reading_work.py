"""What the reader need not lex line by line."""

import pytest

from shader_lsp.syntax.lexer import Lexer
from tests.support.snippets import Shader


def _lines_lexed(text, monkeypatch):
    starts, line = [], Lexer.line
    with monkeypatch.context() as patch:
        patch.setattr(
            Lexer, "line", lambda self, lexed, *rest: starts.append(lexed == text) or line(self, lexed, *rest)
        )
        assert Shader(text).codes == []
    return sum(starts)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("shape", ["#if 0\n{}#endif\n", "void f(float x)\n{{\n{}}}\n"])
def test_inactive_lines_and_plain_statements_are_not_lexed_one_by_one(shape, end, monkeypatch):
    few, many = (shape.format("    x *= 2.0;\n" * count).replace("\n", end) for count in (2, 200))
    assert _lines_lexed(few, monkeypatch) == _lines_lexed(many, monkeypatch)


@pytest.mark.parametrize("hidden", ["/*\n#endif\n*/", "a \\\n#endif", '"/*"', "a * b # c", "// /*"])
def test_only_a_real_directive_ends_inactive_code(hidden):
    assert Shader(f"#if 0\nnot code\n{hidden}\nnor this\n#endif\nfloat a = missing;\n").codes == ["undeclared-name"]


def test_a_function_is_read_again_when_one_of_its_words_becomes_a_macro():
    shader = Shader("#define OTHER 1\nfloat f(float x)\n{\n    return x *\n        GAIN;\n}\n")
    assert shader.codes == ["undeclared-name"]
    shader.replace("OTHER", "GAIN")
    assert shader.codes == []
