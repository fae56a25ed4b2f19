"""What has been typed before the cursor. It is read from the text, since half-typed code may parse in any way."""

from dataclasses import dataclass

from shader_lsp.ide.cursor import Cursor
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.raw_tokens import directive_of, lines_in

_TOKENS_READ = 400
_MARK = "x"  # put at the cursor: the token that it ends up in says what is being typed


@dataclass(frozen=True, slots=True)
class TypingPlace:
    """Offsets count from the start of the file."""

    before: list[Token]  # the latest tokens of code, or those of the directive that the cursor is in
    start: int  # of the word being typed
    directive: str | None  # empty while its name is being typed
    is_name: bool  # False in a number


def typing_place(analysis: Analysis, offset: int) -> TypingPlace | None:
    """None in a comment."""
    start = _reading_start(analysis, offset)
    lines = lines_in(analysis.language.syntax.lexer, analysis.file.text[start:offset] + _MARK, start)
    if not lines or (word := lines[-1][-1]).end <= offset:
        return None
    *earlier, line = lines
    if line[0].text == "#":
        return TypingPlace(line[:-1], word.start, line[1].text if len(line) > 2 else "", word.kind == NAME)
    before = [token for each in earlier if directive_of(each) is None for token in each]
    return TypingPlace(before + line[:-1], word.start, None, word.kind == NAME)


def _reading_start(analysis: Analysis, offset: int) -> int:
    """Some way back, and outside comments, so that a long function is not read whole."""
    cursor = Cursor.at(analysis, offset)
    if cursor is None:
        return 0
    earlier = [token for item in cursor.segment.items for token in item.tokens if token.end <= cursor.offset]
    return max(cursor.base + (earlier[-_TOKENS_READ].start if len(earlier) > _TOKENS_READ else 0), 0)
