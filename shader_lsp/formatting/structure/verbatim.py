"""Finds the rows that must stay as they are, although they parse."""

import re

from shader_lsp.formatting.rows import Row
from shader_lsp.syntax.nodes import COMMENT

_MARKER = re.compile(r"/[/*]\s*(?:shader-lsp:\s*format|clang-format)\s+(off|on)\b").match
OPENING, SWITCHING = ("if", "ifdef", "ifndef"), ("elif", "elifdef", "elifndef", "else")
# What is in these branches is prose, or the host's C++.
_FOREIGN = re.compile(r"if (?:0|\( 0 \))|ifdef __cplusplus|if (?:defined ?)?\(? ?__cplusplus ?\)?").fullmatch
_FOREIGN_OTHERWISE = re.compile(r"ifndef __cplusplus|if ! defined ?\(? ?__cplusplus ?\)?").fullmatch


def keep_marked(rows: list[Row]) -> None:
    """From `format off` to `format on`, with both markers."""
    is_off = False
    for row in rows:
        row.is_kept |= is_off
        if row.tokens is not row.code:
            for token in row.tokens:
                if token.kind == COMMENT and (marker := _MARKER(token.text)):
                    is_off = marker[1] == "off"
                    row.is_kept |= is_off


def ignore_foreign_branches(rows: list[Row]) -> None:
    enclosing: list[tuple[bool, bool]] = []  # whether the branch is foreign, and whether the next will be
    is_foreign = False
    for row in rows:
        was_foreign = is_foreign
        if row.directive in OPENING:
            condition = " ".join((row.directive, *row.words))
            enclosing.append((is_foreign, _FOREIGN_OTHERWISE(condition) is not None))
            is_foreign = is_foreign or _FOREIGN(condition) is not None
        elif enclosing and row.directive in SWITCHING:
            was_foreign, is_foreign = enclosing[-1][0], any(enclosing[-1])
        elif enclosing and row.directive == "endif":
            was_foreign = is_foreign = enclosing.pop()[0]
        if was_foreign:
            row.is_foreign = row.is_ignored = row.is_kept = True


def keep_quoted_arguments(rows: list[Row]) -> None:
    """A macro that has `#x` makes a string of its argument, spaces and all. So do those that pass theirs to it."""
    users: dict[str, list[str]] = {}
    for row in rows:
        if row.directive == "define":
            for word in row.words[1:]:
                users.setdefault(word, []).append(row.words[0])
    quoting, pending = set[str](), ["#"]
    while pending:
        found = set(users.get(pending.pop(), ())) - quoting
        quoting |= found
        pending += found
    depth, is_called = 0, False
    for row in rows if quoting else ():
        row.is_kept |= depth > 0
        for token in row.code:
            if depth or (is_called and token.text == "("):
                depth += (token.text == "(") - (token.text == ")")
                row.is_kept = True
            is_called = token.text in quoting
