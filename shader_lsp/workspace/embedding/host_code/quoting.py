"""How each kind of string literal is delimited, and how text is escaped in it."""

import re
import sys
import unicodedata
from dataclasses import dataclass
from enum import Enum
from functools import cache

from shader_lsp.source.text import LINE_BREAK
from shader_lsp.workspace.embedding.hosts import Host


class Format(Enum):
    """What marks the holes in a literal."""

    DOLLAR = "${"  # JavaScript's templates
    BRACES = "{"  # f-strings, `str.format`, `format!`, `std::format`
    PERCENT = "%"  # `printf`, and Python's operator


@dataclass(frozen=True, slots=True)
class Quoting:
    host: Host
    opener: str
    closer: str
    is_raw: bool = False  # escapes stay as they are
    spans_lines: bool = False
    interpolation: Format | None = None  # where the host's own lexer sees the holes

    @property
    def heeds_backslash(self) -> bool:
        """Python and JavaScript let one keep a raw string open, too."""
        return not self.is_raw or self.host in (Host.PYTHON, Host.JAVASCRIPT)


SCRIPT = Quoting(Host.HTML, "<script>", "</script", is_raw=True, spans_lines=True)

_OPENERS = {
    Host.JAVASCRIPT: re.compile(r"""(?P<prefix>)(?P<quote>["'`])"""),
    Host.PYTHON: re.compile(r"""(?P<prefix>[a-zA-Z]{0,2})(?P<quote>\"""|'''|"|')"""),
    Host.RUST: re.compile(r'[bc]?(?:(?P<prefix>r)(?P<fence>#*))?(?P<quote>")'),
    Host.C: re.compile(r'(?:u8|[uUL])?(?P<prefix>R)?(?P<quote>")(?(prefix)(?P<fence>[^\\()\s]{0,16})\()'),
}
_BREAK = r"\r\n?|\n"
ESCAPES = {
    Host.JAVASCRIPT: rf"\\(?:{_BREAK}|x[\da-fA-F]{{2}}|u[\da-fA-F]{{4}}|u\{{[\da-fA-F]+\}}|.)",
    Host.PYTHON: (
        rf"\\(?:{_BREAK}|x[\da-fA-F]{{2}}|u[\da-fA-F]{{4}}|U[\da-fA-F]{{8}}|N\{{[\w -]+\}}|[0-7]{{1,3}}|[\\'\"abfnrtv])"
    ),
    Host.RUST: rf"\\(?:(?:{_BREAK})[ \t\r\n]*|x[\da-fA-F]{{2}}|u\{{[\da-fA-F]+\}}|.)",
    Host.C: rf"\\(?:{_BREAK}|x[\da-fA-F]+|u[\da-fA-F]{{4}}|U[\da-fA-F]{{8}}|[0-7]{{1,3}}|.)",
}
_LETTERS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


def quoting_at(host: Host, text: str, offset: int) -> Quoting | None:
    match = _OPENERS[host].match(text, offset)
    return match and _quoting(host, match[0], (match["prefix"] or "").lower(), match["quote"])


@cache
def _quoting(host: Host, opener: str, prefix: str, quote: str) -> Quoting:
    is_raw = "r" in prefix
    if host is Host.JAVASCRIPT:
        return Quoting(host, opener, quote, False, quote == "`", Format.DOLLAR if quote == "`" else None)
    if host is Host.PYTHON:
        return Quoting(host, opener, quote, is_raw, len(quote) > 1, Format.BRACES if set(prefix) & set("ft") else None)
    if host is Host.RUST:
        return Quoting(host, opener, quote + "#" * opener.count("#"), is_raw, spans_lines=True)
    return Quoting(host, opener, f'){opener.partition(quote)[2][:-1]}"' if is_raw else quote, is_raw, is_raw)


def unescaped(escape: str) -> str:
    kind, rest = escape[1], escape[2:].strip("{}")
    if kind in "\r\n":
        return ""
    if kind in "xuU" and rest:
        return chr(min(int(rest, 16), sys.maxunicode))
    if kind == "N" and rest:
        try:
            return unicodedata.lookup(rest)
        except KeyError:
            return escape
    return chr(int(escape[1:], 8)) if kind in "01234567" else _LETTERS.get(kind, kind)


@cache
def plain_text(quoting: Quoting) -> re.Pattern[str]:
    """Matches as far as nothing ends the literal, opens a hole, or looks like the start of another literal."""
    stops = [quoting.closer, *(["<!--", "<script"] if quoting is SCRIPT else [quoting.opener])]
    stops += [] if quoting.spans_lines else ["\r", "\n"]
    pairs = [r"\\(?:\r\n|[^{}])"] if quoting.heeds_backslash else []
    stops += ["\\"] if pairs else []
    if quoting.interpolation is Format.BRACES:
        pairs, stops = [*pairs, r"\{\{|\}\}"], [*stops, "{", "}"]
    elif quoting.interpolation:
        stops.append("${")
    firsts, any_stop = re.escape("".join({stop[0] for stop in stops})), "|".join(map(re.escape, stops))
    return re.compile("(?:" + "|".join([f"[^{firsts}]++", *pairs, f"(?!(?i:{any_stop}))."]) + ")*+", re.DOTALL)


def escaped(text: str, quoting: Quoting, format_: Format | None, before: str) -> str | None:
    """The text as it must be written in such a literal, after `before`. None if the literal cannot hold it."""
    if not quoting.is_raw:
        mark = quoting.closer[0]
        text = text.replace("\\", "\\\\").replace(mark, "\\" + mark)
        text = text if quoting.spans_lines else LINE_BREAK.sub(r"\\n", text)
        text = text.replace("$", "\\$") if format_ is Format.DOLLAR else text
    if format_ is Format.BRACES:
        text = text.replace("{", "{{").replace("}", "}}")
    elif format_ is Format.PERCENT:
        text = text.replace("%", "%%")
    # Together with its neighbours it may still end the literal, or be taken into an escape.
    whole = before + text
    match = plain_text(quoting).match(whole + quoting.closer)
    follows_escape = not quoting.is_raw and re.search(r"\\(?:x[\da-fA-F]*|[0-7]{1,2})\Z", before[-12:])
    is_swallowed = follows_escape and re.match(r"[\da-fA-F]", text)
    return text if match and match.end() == len(whole) and not is_swallowed else None
