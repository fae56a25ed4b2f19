"""Walks the tokens as written, through every branch. Gives each token its role and each row its level.

The parser sees one branch, after macros; so this follows only brackets and a few keywords.
"""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from shader_lsp.formatting import roles
from shader_lsp.formatting.errors import FormatError
from shader_lsp.formatting.roles import BINARY, KEYWORD, OPERAND_ENDS, UNKNOWN, is_macro_like
from shader_lsp.formatting.rows import Bracket, Continuation, Row, code_rows
from shader_lsp.formatting.structure.regions import (
    conditional_blocks,
    indented_conditionals,
    indented_macro_pairs,
    indented_namespaces,
)
from shader_lsp.formatting.structure.templates import ANNOTATIONS
from shader_lsp.formatting.structure.verbatim import OPENING, SWITCHING
from shader_lsp.source import limits
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import BAD, NAME, NUMBER, STRING, Token

_CONDITIONAL = frozenset(("if", "for", "while", "switch"))
_KEYWORDS = _CONDITIONAL | {"else", "do", "return", "case", "default", "loop", "continuing", "const_assert"}
_CHAINS = (("for", "for"), ("for", "["), ("else", "if"))  # the second may stand under the first; `[` is `[unroll]`
_LOOSE = frozenset(("layout", "template", "operator", "subroutine"))
_WORDS = _KEYWORDS | _LOOSE | {"struct", "enum", "namespace"}
_ACCESS = frozenset(("public", "private", "protected"))
_PLAIN = frozenset((NUMBER, STRING, ".", "::", "@", roles.TEMPLATE_OPEN, roles.TEMPLATE_CLOSE, UNKNOWN))
_SIGNS = frozenset(("+", "-", "*", "&"))
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
# A row after one of the first, or that starts with one of the second, goes on with the statement.
_UNFINISHED = frozenset((BINARY, KEYWORD, roles.PREFIX, roles.CAST_CLOSE, roles.TEMPLATE_OPEN, ",", ".", "::"))
_FRESH = frozenset((NAME, "@", "[", "{", "}", "++", "--", ANNOTATIONS))


class _Control(NamedTuple):
    """An `if`, a loop or an `else` whose body has not ended."""

    word: str
    row: Row
    outer: _Control | None


@dataclass(slots=True)
class _Frame:
    """An open bracket, or the file. Only a block has statements."""

    bracket: Bracket | None
    closer: str
    closer_role: str
    is_block: bool
    level: int = 0  # of its closer
    inner: int = 0  # of its statements
    margin: int = -1  # how far what opened it was indented
    word: str = ""  # the keyword that it belongs to
    first: Row | None = None  # of the statement under way
    heading: str = ""  # the last keyword of that statement
    control: _Control | None = None
    ended: _Control | None = None  # those of the last statement, which an `else` may go on with
    label: Row | None = None  # the last `case`
    is_after_label: bool = False
    questions: int = 0


@dataclass(slots=True)
class _State:
    frames: list[_Frame]
    previous: Token
    item_start: int = 0  # the row where no bracket was last open

    def copied(self) -> _State:
        return _State([copy(each) for each in self.frames], self.previous, self.item_start)


@dataclass(slots=True)
class _Conditional:
    before: _State
    level: int | None  # of its directives; None if they stay
    outer: tuple[int, int] | None  # if its contents are indented: the level and the margin around it
    after: _State | None = None  # of the branch that counts
    has_broken: bool = False
    is_foreign: bool = False


def nest(rows: list[Row], syntax: Syntax, base_level: int) -> list[int]:
    """Gives the offset of each stretch whose brackets do not pair up. Its rows are kept."""
    return _Walker(rows, syntax, base_level).walk()


class _Walker:
    def __init__(self, rows: list[Row], syntax: Syntax, base_level: int) -> None:
        self._rows = rows
        self._is_c_like = syntax.is_c_like
        self._keywords = {word for word in _KEYWORDS if word in syntax.keywords} | {"return"}
        self._state = _State([_Frame(None, "", "", is_block=True, inner=base_level)], Token(";", ";", 0, 0))
        self._before_lists = ("=", "return", *(() if syntax.is_c_like else ("::", "import", "#import")))
        self._conditionals: list[_Conditional] = []
        self._indented = indented_conditionals(rows)
        self._indented_namespaces = indented_namespaces(rows) if "namespace" in syntax.keywords else set()
        self._conditional_blocks = {} if syntax.is_c_like else conditional_blocks(rows)
        self._indented_namespaces |= {row for row, is_indented in self._conditional_blocks.items() if is_indented}
        self._macro_pairs = indented_macro_pairs(list(code_rows(rows))) if syntax.has_preprocessor else {}
        self._comments: list[Row] = []  # that wait for the row that they are about
        self._is_lost = False
        self._unpaired: list[int] = []
        self._kept_until = 0

    def walk(self) -> list[int]:
        for number, row in enumerate(self._rows):
            if row.directive is not None:
                self._directive(row)
            elif row.is_ignored:
                self._pass_over(row)
            elif row.code:
                self._code(row, number)
            elif row.tokens:
                self._comments.append(row)
        self._place_comments(None)
        self._find_footing(len(self._rows))
        return self._unpaired

    def _pass_over(self, row: Row) -> None:
        if row.code:
            self._place_comments(None)
            if self._conditionals:
                top = self._conditionals[-1]
                top.is_foreign, top.has_broken = row.is_foreign, not row.is_foreign

    def _find_footing(self, number: int) -> None:
        """No bracket can be open at this row."""
        state = self._state
        if self._is_lost or any(frame.word != "namespace" for frame in state.frames[1:]):
            lost = self._rows[max(state.item_start, self._kept_until) : number]
            self._unpaired += [row.start for row in lost[:1]]
            for row in lost:
                row.is_kept = True
            while state.frames[-1].bracket and state.frames[-1].word != "namespace":
                state.frames.pop()
            self._end_statement(state.frames[-1])
            self._is_lost, self._kept_until, state.previous = False, number, Token(";", ";", 0, 0)

    # Directives and comments

    def _directive(self, row: Row) -> None:
        frame = self._state.frames[-1]
        self._place_comments(row)
        if row.directive in OPENING:
            if len(self._conditionals) >= limits.FORMAT_NESTING:
                raise FormatError(f"conditionals are nested more than {limits.FORMAT_NESTING} deep")
            level, outer = self._directive_level(row, frame), None
            if row in self._indented and self._is_between_statements(frame) and row.width > frame.margin:
                level, outer = frame.inner, (frame.inner, frame.margin)
                frame.inner, frame.margin = frame.inner + 1, row.width
            self._conditionals.append(_Conditional(self._state.copied(), level, outer))
        elif self._conditionals and (row.directive in SWITCHING or row.directive == "endif"):
            level = self._conditionals[-1].level if row.width else None
            self._end_branch(is_last=row.directive == "endif")
        else:
            level = self._directive_level(row, frame)
        row.level = -1 if level is None else level

    def _is_between_statements(self, frame: _Frame) -> bool:
        return frame.is_block and not frame.control and (not frame.first or self._ends_with_macro(frame))

    def _directive_level(self, row: Row, frame: _Frame) -> int | None:
        if not (row.width and frame.inner and frame.is_block):
            return None
        return frame.inner if row.width > frame.margin else frame.inner - 1 or None

    def _end_branch(self, *, is_last: bool) -> None:
        """What follows goes on from the first branch; or from one that holds part of a declaration that is ignored."""
        top = self._conditionals[-1]
        if self._state.previous.kind == "." and top.before.previous.kind != ".":
            self._state = top.before.copied()  # a sentence, which stands for an `#error`
        if top.after is None or top.has_broken:
            top.after = None if top.is_foreign and not is_last else self._state
        if not is_last:
            top.has_broken = top.is_foreign = False
            self._state = top.before.copied()
            return
        self._conditionals.pop()
        self._state = top.after or self._state
        if top.outer and len(self._state.frames) == len(top.before.frames):
            self._state.frames[-1].inner, self._state.frames[-1].margin = top.outer

    def _place_comments(self, following: Row | None) -> None:
        frame = self._state.frames[-1]
        for row in self._comments:
            row.scope, row.level = frame.bracket, frame.inner
            first = following.code[0].text if following and following.code else ""
            if following and following.directive is not None and not row.width and not following.width:
                row.level = 0
            elif following and first and first not in ")]}":
                is_label = following is frame.label or first in ("case", "default", "else")
                if not is_label or row.width <= following.width:
                    row.level, row.place = following.level, following.place
                elif first == "else":
                    row.level = following.level + 1
            elif not frame.is_block and frame.first:
                row.level = frame.first.level
                row.place = Continuation(frame.first, frame.bracket, is_closer=False, starts_element=True)
        self._comments = []

    # Rows of code

    def _code(self, row: Row, number: int) -> None:
        state = self._state
        if row.starts_item:
            self._find_footing(number)
            self._end_statement(state.frames[-1])
        frame = state.frames[-1]
        is_at_top = frame.bracket is None or frame.word == "namespace"
        if is_at_top and not frame.first and not self._is_lost:
            state.item_start = number
        step = self._macro_pairs.get(row, 0) if frame.is_block else 0
        if step < 0:
            self._place_comments(None)
            frame.inner = max(frame.inner - 1, 0)
        self._place(row, frame)
        if row.level > limits.FORMAT_NESTING:
            raise FormatError(f"statements are nested more than {limits.FORMAT_NESTING} deep")
        if self._comments:
            self._place_comments(row)
        self._tokens(row)
        if step > 0:
            frame.inner += 1

    def _place(self, row: Row, frame: _Frame) -> None:
        token, previous = row.code[0], self._state.previous
        row.scope, is_closer = frame.bracket, token.text == frame.closer
        if frame.is_block and is_closer:
            row.level = frame.level
            row.place = frame.bracket.row.place if frame.bracket and frame.word == "argument" else None
        elif frame.first and not (frame.is_block and self._is_fresh(token, previous, frame)):
            starts_element = frame.bracket is not None and (previous.kind == "," or not frame.bracket.rows)
            bracket = None if frame.is_block else frame.bracket
            row.level = frame.first.level
            row.place = Continuation(frame.first, bracket, is_closer=is_closer, starts_element=starts_element)
            if bracket and not is_closer:
                bracket.rows.append(row)
        else:
            if frame.first and token.text != "{" and self._ends_with_macro(frame):
                self._end_statement(frame)
            row.level = frame.first.level if frame.first else self._statement_level(row, frame)
            if token.text != "{" and frame.first:
                frame.first = row

    def _is_fresh(self, token: Token, previous: Token, frame: _Frame) -> bool:
        """Whether it follows an attribute, a type or a macro on a line of its own, or opens a body."""
        if token.text == "{":
            return True
        if previous.kind in _UNFINISHED or (previous.kind == roles.LABEL_COLON and not self._is_c_like):
            return False
        return token.kind in _FRESH

    def _ends_with_macro(self, frame: _Frame) -> bool:
        if frame.first and frame.word == "annotations":  # it may share the line of the `<`
            return is_macro_like(self._state.previous.text) is not None
        if not frame.first or not is_macro_like(name := frame.first.code[0].text):
            return False
        previous = self._state.previous
        return previous.kind == ")" or (previous.text == name and not frame.control)

    def _statement_level(self, row: Row, frame: _Frame) -> int:
        word = row.code[0].text
        if word == "else" and (control := _last_if(frame.ended)):
            return control.row.level
        if control := frame.control:
            is_chain = (control.word, word) in _CHAINS and row.width == control.row.width
            return control.row.level + (word != "{" and not is_chain)
        if frame.word == "switch" and word in ("case", "default"):
            if frame.label is None:
                is_flush = 0 < row.width <= frame.margin
                frame.inner = frame.level + (not is_flush) + self._is_c_like
            frame.label = row
            return frame.inner - self._is_c_like
        if frame.is_after_label and frame.label and word == "{" and row.width <= frame.label.width:
            return frame.label.level
        if word == "break" and frame.label and self._state.previous.text == "}" and 0 < row.width == frame.label.width:
            return frame.label.level  # under the braces of its case
        if word in _ACCESS and [each.text for each in row.code[1:]] == [":"]:
            return frame.level
        return frame.inner

    def _end_statement(self, frame: _Frame) -> None:
        frame.ended, frame.control = frame.control, None
        frame.first, frame.heading, frame.questions, frame.is_after_label = None, "", 0, False

    # Tokens

    def _tokens(self, row: Row) -> None:
        state = self._state
        frames, previous = state.frames, state.previous
        frame = frames[-1]
        for index, token in enumerate(row.code):
            kind = token.kind
            if frame.first is None:
                frame.first = row
            if kind == NAME:
                if token.text in _WORDS and previous.kind not in (".", "@", "::"):
                    self._word(token, row, frame)
            elif kind in _PLAIN:
                pass
            elif kind == ",":
                if frame.is_block and frame.word == "members":
                    self._end_statement(frame)
            elif kind == ";":
                if frame.is_block:
                    self._end_statement(frame)
            elif kind in ("(", "[", "{", ANNOTATIONS):
                frame = self._opened(row, index, previous, frame)
                frames.append(frame)
                if len(frames) > limits.FORMAT_NESTING:
                    raise FormatError(f"brackets are nested more than {limits.FORMAT_NESTING} deep")
            elif kind in (")", "]", "}") or (kind == frame.closer and _ends_annotations(row.code, index, previous)):
                self._close(row, index)
                frame = frames[-1]
            elif kind == BAD:
                token.kind, row.is_kept = UNKNOWN, True
            else:
                self._operator(token, previous, frame)
            previous = token
        state.previous = previous

    def _word(self, token: Token, row: Row, frame: _Frame) -> None:
        word = token.text
        if word in _LOOSE:
            token.kind = roles.LOOSE_NAME if self._is_c_like else NAME
            return
        if word in self._keywords:
            token.kind = KEYWORD
        elif word in _KEYWORDS:
            return
        if not frame.is_block or (frame.heading == "enum" and word == "struct"):
            return
        frame.heading = word
        if word in ("else", "do") and self._is_c_like:
            outer = control.outer if word == "else" and (control := _last_if(frame.ended)) else frame.control
            frame.control, frame.first = _Control(word, row, outer), None

    def _opened(self, row: Row, index: int, previous: Token, outer: _Frame) -> _Frame:
        token, bracket = row.code[index], Bracket(row, index)
        closer = role = _CLOSERS[token.text]
        if token.text == "(":
            if previous.kind == KEYWORD and previous.text in _CONDITIONAL and self._is_c_like:
                return _Frame(bracket, closer, roles.CONDITION_CLOSE, False, word=previous.text, first=outer.first)
            is_call = previous.kind in OPERAND_ENDS
            role = roles.CAST_CLOSE if self._is_c_like and not is_call and _is_cast(row.code, index) else role
        elif token.text == "[":
            is_doubled = index + 1 < len(row.code) and row.code[index + 1].text == "["
            if is_doubled or previous.kind not in OPERAND_ENDS or (index == 0 and row.place is None):
                token.kind, role = roles.ATTRIBUTE_OPEN, roles.ATTRIBUTE_CLOSE
        elif token.text == "<":
            return self._block(bracket, closer, roles.ANNOTATIONS_CLOSE, outer, "annotations")
        elif previous.text in self._before_lists or (not outer.is_block and previous.text != ")"):
            token.kind, role = roles.LIST_OPEN, roles.LIST_CLOSE
        elif row in self._conditional_blocks and bracket.is_hanging:
            return self._block(bracket, closer, role, outer, "namespace")
        else:
            return self._block(bracket, closer, role, outer, self._block_word(outer))
        return _Frame(bracket, closer, role, False, first=outer.first)

    def _block_word(self, outer: _Frame) -> str:
        if not outer.is_block:
            return "argument"
        if outer.heading == "enum" or (outer.heading == "struct" and not self._is_c_like):
            return "members"
        return outer.heading

    def _block(self, bracket: Bracket, closer: str, role: str, outer: _Frame, word: str) -> _Frame:
        first = outer.first or bracket.row
        if bracket.index == 0 and outer.control and first is bracket.row:
            first = outer.control.row
        if word == "namespace" and bracket.row not in self._indented_namespaces:
            return _Frame(bracket, closer, role, True, first.level, first.level, outer.margin, word)
        return _Frame(bracket, closer, role, True, first.level, first.level + 1, first.width, word)

    def _close(self, row: Row, index: int) -> None:
        token, frames = row.code[index], self._state.frames
        if frames[-1].closer != token.text:
            self._is_lost = True
            return
        frame = frames.pop()
        token.kind, outer = frame.closer_role, frames[-1]
        if not outer.is_block or frame.word == "annotations":
            return
        if frame.is_block or (outer.first and outer.first.code[0].text.startswith("#import")):
            self._end_statement(outer)
        elif token.kind == roles.CONDITION_CLOSE:
            control = outer.control
            start = outer.first or row
            is_chained = control and control.word == "else" and frame.word == "if" and control.row.level == start.level
            outer.control = _Control(frame.word, start, control.outer if control and is_chained else control)
            # `if (a &&` above `b) {` has its body under the `if`.
            outer.first = start if index + 1 < len(row.code) else None

    def _operator(self, token: Token, previous: Token, frame: _Frame) -> None:
        text, follows_operand = token.text, previous.kind in OPERAND_ENDS
        if previous.text == "operator" and self._is_c_like:
            token.kind = UNKNOWN
        elif text in ("++", "--"):
            token.kind = roles.POSTFIX if follows_operand else roles.PREFIX
        elif text in ("!", "~") or (text in _SIGNS and not follows_operand and previous.kind != UNKNOWN):
            token.kind = roles.PREFIX
        elif text == ":" and not frame.questions and self._is_label(previous, frame):
            token.kind = roles.LABEL_COLON
            if frame.is_block and self._is_c_like:
                self._end_statement(frame)
                frame.is_after_label = True
        elif follows_operand and text not in ("...", "#", "##"):
            token.kind = BINARY
            frame.questions += (text == "?") - (text == ":" and frame.questions > 0)
        else:
            token.kind = UNKNOWN
            if previous.kind == BINARY and previous.end == token.start:  # such as `->`, where the language has none
                previous.kind = UNKNOWN

    def _is_label(self, previous: Token, frame: _Frame) -> bool:
        return not self._is_c_like or frame.heading in ("case", "default") or previous.text in _ACCESS


def _ends_annotations(code: list[Token], index: int, previous: Token) -> bool:
    """A macro may stand for the last of them, with its `;`."""
    return previous.kind == ";" or index + 1 == len(code) or code[index + 1].text in ("=", ";", "{")


def _last_if(control: _Control | None) -> _Control | None:
    while control and control.word != "if":
        control = control.outer
    return control


def _is_cast(code: list[Token], start: int) -> bool:
    """Before a sign, only a built-in type tells `(T)-x` from `(a) - x`."""
    index = start + 1
    while index < len(code) and code[index].kind in (NAME, "::"):
        index += 1
    if index == start + 1:
        return False
    name = code[index - 1].text
    while index < len(code) and code[index].kind in (roles.TEMPLATE_OPEN, "["):
        closers = (each for each in range(index, min(index + 20, len(code))) if code[each].text in (">", "]"))
        index = next(closers, len(code)) + 1
    if index + 1 >= len(code) or code[index].kind != ")":
        return False
    following = code[index + 1]
    if following.kind in ("-", "+", "++", "--"):
        return roles.is_numeric_type(name) is not None or (name[0].isupper() and following.kind in ("++", "--"))
    return following.kind in (NAME, NUMBER, "(", "!", "~")
