import random

import pytest

from shader_lsp import languages
from shader_lsp.languages.wgsl.syntax.frontend import WgslSyntax

PIECES = ["x", "_y1", "é", "xé", "1", "0x1F", "2.5e-3f", ".5", "\u0663", "$", " ", "\t", "\xa0", "<<=", *"+-<>=.(),;{}"]


@pytest.mark.parametrize("language", languages.NAMES)
def test_a_comment_at_the_end_changes_no_token(language):
    """A block comment takes the line off the lexer's fast path."""
    lexer, chance = languages.language_named(language).syntax.lexer, random.Random(1)

    def tokens(text):
        return [(each.kind, each.text, each.start, each.end) for each in lexer.tokens(text)]

    for _ in range(500):
        line = "".join(chance.choices(PIECES, k=6))
        assert tokens(line) == tokens(f"{line} /**/"), line


@pytest.mark.parametrize("mark", "\v\f\x85\u2028\u2029")
def test_every_line_break_of_wgsl_ends_a_comment(mark):
    assert [token.text for token in WgslSyntax.lexer.tokens(f"a // b{mark}c\nd")] == ["a", "c", "d"]


def test_only_the_nuls_that_end_a_file_are_blank():
    assert [token.text for token in WgslSyntax.lexer.tokens("a\0b\0\0\n")] == ["a", "\0", "b"]
