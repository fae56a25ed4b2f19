import random

import pytest

from shader_lsp import languages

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
