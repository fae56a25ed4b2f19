"""Rewrites a struct or block with its members in another order. Each member's comments go with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from shader_lsp.ide.brackets import member_end, partner
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement, where
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.types import Struct
from shader_lsp.source.text import LINE_BREAK, Location, indentation, line_break_of
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.raw_tokens import RawTokens, is_line_comment, raw_tokens


@dataclass(frozen=True, slots=True)
class _MemberText:
    """A member's text."""

    above: str  # comments, and the blank space between them and the code
    code: str
    beside: str  # comments on the line where it ends
    has_line_comment: bool  # among those beside it


def rewritten(analysis: Analysis, struct: Struct, name: Location, order: Sequence[int]) -> Replacement:
    """`order` has the members' present indices. It does not ask whether any code relies on them."""
    refusal = RefusalError(f"'{struct.name}' {where(name)} has a directive, a macro or other code among its members")
    file, members = name.file, struct.members
    raw = raw_tokens(file, analysis.language.syntax.lexer)
    tokens = [token for line in raw.lines for token in line if token.start >= name.start]
    opener = next((index for index, token in enumerate(tokens) if token.text in ("{", ";")), 0)
    closer = partner(tokens, opener) if tokens and tokens[opener].text == "{" else None
    if closer is None:
        raise refusal
    body = tokens[opener : closer + 1]
    index_at = {token.start: index for index, token in enumerate(body)}
    places = [analysis.declaration_of(member) for member in members]
    names = [index_at.get(place.start, 0) if place and place.file.path == file.path else 0 for place in places]
    is_plain = all(token.text not in ("#", "{") for token in body[1:])
    if not is_plain or any(body[index].text != member.name for index, member in zip(names, members, strict=True)):
        raise refusal
    cut = _members_text(file.text, raw, body, names)
    if cut is None:
        raise refusal
    start, end, texts = cut
    is_one_line = file.line_of(body[0].start) == file.line_of(body[-1].start)
    gap = " " if is_one_line else line_break_of(file) + indentation(file.line_text(file.line_of(body[1].start)))
    text = gap.join(texts[each].above + texts[each].code + texts[each].beside for each in order)
    if texts[order[-1]].has_line_comment and not LINE_BREAK.match(file.text, end):
        text += line_break_of(file)
    return Replacement(Location(file, start, end), text)


def _members_text(
    text: str, raw: RawTokens, body: list[Token], names: list[int]
) -> tuple[int, int, list[_MemberText]] | None:
    """Where the members' text starts and ends, and that of each. `float a, b;` is split into two declarations."""
    separator = ";" if any(token.text == ";" for token in body) else ","
    texts: list[_MemberText] = []
    start = done = _line_rest(text, raw, body[0].end, body[1].start)
    first, shared = 1, ""
    for name, following in zip_longest(names, names[1:]):
        last = member_end(body, name, None if following is None else body[following].start)
        if name < first or any(token.text == ";" for token in body[first:name]):
            return None  # something that is no member lies between them
        is_closed = body[last].text in (";", ",")
        code = text[body[first].start : body[last].start if is_closed else body[last].end]
        end = _line_rest(text, raw, body[last].end, body[last + 1].start)
        above, beside = text[done : body[first].start].lstrip(), text[body[last].end : end]
        has_line_comment = any(map(is_line_comment, raw.comments_between(body[last].end, end)))
        texts.append(_MemberText(above, shared + code + separator, beside, has_line_comment))
        is_continued = separator == ";" and body[last].text == ","
        shared = (shared or text[body[first].start : body[name].start]) if is_continued else ""
        first, done = last + 1, end
    blank = len(text[start : body[1].start]) - len(text[start : body[1].start].lstrip())
    return (start + blank, done, texts) if first == len(body) - 1 else None


def _line_rest(text: str, raw: RawTokens, start: int, limit: int) -> int:
    """Where the comments end that start on this line. Only comments and blank space lie before `limit`."""
    for comment in raw.comments_between(start, limit):
        if LINE_BREAK.search(text, start, comment.start):
            break
        start = comment.end
    return start
