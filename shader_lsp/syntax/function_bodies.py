"""Turns a header's function definitions into prototypes, on its text, at a small part of the cost of lexing it.

Macros are not expanded, so it can be wrong. What it leaves then has syntax errors, which the caller must look for.
"""

import re
from collections.abc import Iterator
from string import punctuation

from shader_lsp.syntax.language import Syntax

_MARK = re.compile(r'\{|\}|"[^"\r\n]*+"|#[ \t]*+(\w*+)(?:[^\\\r\n]++|\\\r\n|\\[\s\S])*+')
_SEMANTIC = re.compile(r"\s*+(?::\s*+\w++\s*+)?")
_LONGEST_HEADING = 4000  # characters
_PUNCTUATION_TO_SPACES = str.maketrans(dict.fromkeys(punctuation.replace("_", ""), " "))
_Marks = Iterator[re.Match[str]]


def without_bodies(syntax: Syntax, text: str) -> str:
    """All else keeps its line and column. A body stays if it can affect what follows it."""
    code = syntax.lexer.without_comments(text, lambda comment: " " * len(comment))
    marks, pieces, done, previous = _MARK.finditer(code), list[str](), 0, 0
    for mark in marks:
        start, head_start, previous = mark.start(), previous, mark.end()
        if mark[0] != "{" or not _is_heading(syntax, code[max(head_start, start - _LONGEST_HEADING) : start]):
            continue
        previous, is_plain = _body_end(marks, len(code))
        if is_plain and not syntax.needs_body(set(code[start:previous].translate(_PUNCTUATION_TO_SPACES).split())):
            pieces += (text[done:start], ";", _blanked(text[start + 1 : previous]))
            done = previous
    return "".join([*pieces, text[done:]])


def _is_heading(syntax: Syntax, head: str) -> bool:
    """Whether it ends with a type, a name and parameters, where the first two share a line."""
    closer = opener = head.rfind(")")
    if closer < 0 or not _SEMANTIC.fullmatch(head, closer + 1):
        return False
    while (opener := head.rfind("(", 0, opener)) > 0:
        if head.count("(", opener, closer) > head.count(")", opener, closer):
            type_, name = ["", "", *head[head.rfind("\n", 0, opener) + 1 : opener].split()][-2:]
            is_type = type_.endswith(">") or (type_.isidentifier() and type_ != "auto" and type_ not in syntax.keywords)
            return is_type and name.replace("::", "_").isidentifier()
    return False


def _body_end(marks: _Marks, size: int) -> tuple[int, bool]:
    """Takes the marks up to its end. The flag says that it is whole, with no directives but whole conditionals."""
    depth, is_plain = 1, True
    depths: list[int] = []  # at each open `#if`
    for mark in marks:
        directive = mark[1]
        if directive is None:
            depth += (mark[0] == "{") - (mark[0] == "}")
            if depth == 0:
                return mark.end(), is_plain and not depths
        elif directive in ("if", "ifdef", "ifndef"):
            depths.append(depth)
        elif directive not in ("elif", "else", "endif"):
            is_plain = False
        elif not depths:
            return mark.end(), False
        elif directive == "endif":
            depths.pop()
        else:
            depth = depths[-1]
    return size, False


def _blanked(text: str) -> str:
    last_line = len(text) - max(text.rfind("\n"), text.rfind("\r")) - 1
    return "\n" * (text.count("\n") + text.count("\r") - text.count("\r\n")) + " " * last_line
