"""What a front end needs to read another language's syntax as its own, so that one message is all that it costs."""

from shader_lsp.source import codes
from shader_lsp.source.problems import Fix, Reporter
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.parsing.indentation import Lines
from shader_lsp.syntax.preprocessing.macros import NOWHERE

OPENERS = frozenset(("(", "[", "_OPEN"))
CLOSERS = frozenset((")", "]", "_CLOSE"))
_STATEMENT_BOUNDS = frozenset("{};")
MOST_TRANSLATED = 100  # in one item; error recovery takes the rest


def made(text: str, at: Token, kind: str = "") -> Token:
    """A token that the source lacks. It lies on another."""
    return Token(kind or text, text, at.start, at.end, NOWHERE)


def made_name(text: str, at: Token) -> Token:
    return made(text, at, NAME)


def kind_at(tokens: list[Token], index: int) -> str:
    return tokens[index].kind if 0 <= index < len(tokens) else ""


def closer(tokens: list[Token], index: int) -> int | None:
    """Of the bracket at `index`, if that is closed before the statement ends."""
    depth, is_for = 0, kind_at(tokens, index - 1) == "for"
    for at in range(index, len(tokens)):
        kind = tokens[at].kind
        if (depth := depth + (kind in OPENERS) - (kind in CLOSERS)) == 0:
            return at
        if kind in _STATEMENT_BOUNDS and not (is_for and kind == ";"):
            break
    return None


def report_foreign(reporter: Reporter, lines: Lines, first: Token, last: Token, message: str, new: str | None) -> None:
    """`new` is this language's text for the tokens. It is not offered if it would cost a comment or a directive."""
    span, old = Span(reporter.anchor, first.start, last.end), lines.text_between(first.start, last.end)
    fix = None
    if new is not None and all(old.count(mark) == new.count(mark) for mark in ("//", "/*", "#")):
        title = f"Change to '{' '.join(new.split())}'" if new else f"Remove '{old}'"
        fix = Fix(title, span, old, new.replace("\r\n", "\n"))
    reporter.report(codes.SYNTAX_ERROR, span, message, fix=fix)
