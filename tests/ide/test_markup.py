from shader_lsp.ide.markup import Code, Prose, Sentence, as_plain_text, quote


def test_plain_text_drops_our_bold_and_keeps_the_users_stars():
    parts = [Sentence(f"**offset 16** in {quote('a**b')}"), Prose("x**2"), Code("y**2")]
    assert as_plain_text(parts) == "offset 16 in `a**b`\n\nx**2\n\ny**2"
