"""What must stay as it is. SHADER_LSP_FUZZ_ROUNDS makes the seeded test longer."""

import os
import random
import re
from pathlib import Path

import pytest

from shader_lsp.formatting import formatter
from shader_lsp.formatting.errors import FormatError
from shader_lsp.formatting.layout import spacing
from shader_lsp.languages import language_named
from shader_lsp.source import limits
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.raw_tokens import directive_of, lines_in
from shader_lsp.workspace.files.names import language_from_name
from tests.support.formatting import check_format, formatting
from tests.support.mutations import mutated

EXAMPLES = [
    each for each in sorted((Path(__file__).parents[2] / "examples").iterdir()) if language_from_name(each.name)
]
ROUNDS = int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "25"))


@pytest.mark.parametrize(
    "kept",
    [
        "#define  ADD(a,b) \\\n  ((a)+(b))  \\\n\n",
        "#define A (x)\n#  pragma  odd(a,b)\n",
        "/* a,b\n     c=d */\n// e=f  \n",
        "// a \\\n   int  b=1;\n",
        "// shader-lsp: format off\nint  a=1;\n\n\n  // shader-lsp: format on\n",
        "/* clang-format off */\nvoid f(){\n}\n\n\nint  a=1;\n/* clang-format on */\n",
        "#if 0\n  not  { code\n#endif\n",
        "#ifdef __cplusplus\nvoid f(T* a,T& b);\n#endif\n",
        "#define QUOTE(a) #a\n#define NAMED(a) QUOTE(a)\nstring s=NAMED(a+b);\n",
        "void broken(){\nx=1+;\n\n\n}\n",
        "void unended(){\n  int a=1\n  int b=2;\n}\n",
        "void unclosed(){\n  if(a){\n    b=2;\n}\n",
    ],
)
def test_it_stays_and_the_rest_is_formatted(kept):
    before, after = f"int x=1;\n{kept}void g(){{\ny=2;\n}}\n", f"int x = 1;\n{kept}void g() {{\n    y = 2;\n}}\n"
    assert formatting(before, "hlsl", indent_size=4).text == after


def test_lines_keep_their_numbers_where_the_code_reads_them():
    check_format("\n\nint a=1;\n\n\nint b=__LINE__;\n", "\n\nint a = 1;\n\n\nint b = __LINE__;\n")


def test_each_line_keeps_its_break():
    assert formatting("int a=1;\r\nint b=2;\nint c;").text == "int a = 1;\r\nint b = 2;\nint c;\r\n"


def test_a_result_with_other_tokens_is_refused(monkeypatch):
    monkeypatch.setattr(spacing, "_rule", lambda left, right: 0)
    with pytest.raises(FormatError, match=r"near line 2 .* a fault in shader-lsp"):
        formatting("// a\nint a;\n")


@pytest.mark.parametrize(("opener", "closer"), [("(", ")"), ("#if 1\n", "#endif\n"), ("if (a)\n", "")])
def test_nesting_has_a_limit(opener, closer):
    depth = limits.FORMAT_NESTING + 1
    with pytest.raises(FormatError, match="nested more than 256 deep"):
        formatting(f"void f() {{\n{opener * depth}1\n{closer * depth};\n}}")


def test_only_the_function_that_changed_is_formatted_again(monkeypatch):
    text, memory, done = "".join(f"void f{n}() {{\n  x={n};\n}}\n\n" for n in range(20)), {}, []
    real = formatter.format_part
    formatter.Formatted(SourceFile("a", text), language_named("glsl"), memory=memory)
    monkeypatch.setattr(formatter, "format_part", lambda part, rules: done.append(part.text) or real(part, rules))
    again = formatter.Formatted(
        SourceFile("a", text := text.replace("=7", "=70")), language_named("glsl"), memory=memory
    )
    assert done == ["void f7() {\n  x=70;\n}\n\n"]
    assert again.text == formatting(text).text


def meaning(text, language):
    """The tokens, with each directive as one; and the comments."""
    syntax = language_named(language).syntax
    pieces = []
    for line in lines_in(syntax.lexer, text):
        is_directive = syntax.has_preprocessor and directive_of(line) is not None
        pieces += [Directive(text[line[0].start : line[-1].end])] if is_directive else line
    comments = [text[start:end] for start, end in syntax.lexer.comments(text)]
    return [each.text for each in syntax.with_templates(pieces) or pieces], comments


class Directive:
    def __init__(self, text):
        self.text = text


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_damaged_shaders_keep_their_tokens_and_settle_in_one_run(path):
    rng, language, changed = random.Random(path.name), language_from_name(path.name), 0
    for _ in range(ROUNDS):
        text = mutated(path.read_text("utf-8"), rng) if rng.random() < 0.6 else path.read_text("utf-8")
        text = re.sub(" ", lambda _: rng.choice(["  ", "\t", "\n", "   "]) if rng.random() < 0.03 else " ", text)
        style = {"uses_tabs": rng.choice([True, False]), "braces": rng.choice(["keep", "same-line", "next-line"])}
        once = formatting(text, language, indent_size=4, **style).text
        assert meaning(once, language) == meaning(text, language), text
        assert formatting(once, language, indent_size=4, **style).text == once, text
        changed += once != text
    assert changed > ROUNDS / 10
