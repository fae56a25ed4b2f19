import random

import pytest

from shader_lsp import languages
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.nodes import BAD, COMMENT, CONTINUATION, NAME, NEWLINE, WHITE_SPACE
from shader_lsp.syntax.raw_tokens import raw_tokens
from tests.support.snippets import open_shader

TRIVIA = (COMMENT, WHITE_SPACE, NEWLINE, CONTINUATION)
PIECES = ["x", "é", "1.5", "//", "/*", "*/", "\\\n", "\\\r\n", "\\ \n", "\r\n", "#if 0\n", *'/*"\\ \t\n\r#;\v\u2028\0']


def lexer_of(language):
    return languages.language_named(language).syntax.lexer


def places(tokens):
    return [(each.kind, each.start, each.end) for each in tokens]


@pytest.mark.parametrize("language", languages.NAMES)
def test_the_stream_is_the_text_and_agrees_with_the_lexer(language):
    lexer, chance = lexer_of(language), random.Random(1)
    for _ in range(3000):
        text = "".join(chance.choices(PIECES, k=chance.randrange(14)))
        raw = raw_tokens(SourceFile("a", text), lexer)
        assert "".join(each.text for each in raw.tokens) == text
        assert all(text[each.start : each.end] == each.text != "" for each in raw.tokens)
        assert places(each for each in raw.tokens if each.kind not in TRIVIA) == places(lexer.tokens(text))
        assert not any(each.text.strip(" \t\v\u2028\0") for each in raw.tokens if each.kind == WHITE_SPACE), text
        comments = [each for each in raw.tokens if each.kind == COMMENT]
        unclosed = [each for each in lexer.tokens(text) if (each.kind, each.text) == (BAD, "/*")]
        expected = [each for each in places(comments) if not unclosed or each[1] < unclosed[0].start]
        assert places(raw.comments) == expected + [(COMMENT, each.start, len(text)) for each in unclosed], text


def test_each_kind_of_trivia():
    raw = raw_tokens(SourceFile("a", "a\\\nb \\\r\n// c\r\n"), lexer_of("glsl"))
    assert [(each.kind, each.text) for each in raw.tokens] == [
        (NAME, "a\\\nb"),
        (WHITE_SPACE, " "),
        (CONTINUATION, "\\\r\n"),
        (COMMENT, "// c"),
        (NEWLINE, "\r\n"),
    ]


@pytest.mark.parametrize(
    ("language", "text", "comments"),
    [
        ("hlsl", 'f("\\" // no"); // a \\\n b\nc', ["// a \\\n b"]),
        ("glsl", "/* a /* b */ c */", ["/* a /* b */"]),
        ("wgsl", "/* a /* b */ c */ // d \\\n e", ["/* a /* b */ c */", "// d \\"]),
    ],
)
def test_comments_follow_the_language(language, text, comments):
    assert [each.text for each in raw_tokens(SourceFile("a", text), lexer_of(language)).comments] == comments


@pytest.mark.parametrize(
    ("line", "is_ignored"),
    [
        ("// a remark // shader-lsp: ignore-file extra-tokens", True),
        ('#define A "// shader-lsp: ignore-file extra-tokens"', False),
        ("/* // shader-lsp: ignore-file extra-tokens */", False),
    ],
)
def test_an_ignore_comment_must_be_a_comment(line, is_ignored):
    assert open_shader(f"{line}\n#if 1\n#endif x").codes == ([] if is_ignored else ["extra-tokens"])
