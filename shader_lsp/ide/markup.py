"""Text for a hover, in parts that can be written as Markdown or as plain text. A user's words always stay text."""

import re
from dataclasses import dataclass

_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>~|&$]|(?<![^\W_])_|_(?![^\W_])|^[#=+-]|(?<=\d)[.)](?= )", re.MULTILINE)
_BACKTICKS = re.compile(r"`+")
_QUOTED_OR_BOLD = re.compile(r"((`+).*?\2)|\*\*")


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


@dataclass(frozen=True, slots=True)
class Code:
    """Tables go in one too: VS Code and Neovim both keep its columns aligned, as neither does a Markdown table's."""

    text: str
    language: str = "text"

    def markdown(self) -> str:
        fence = _fence(self.text, 3)
        return f"{fence}{self.language}\n{self.text}\n{fence}"


@dataclass(frozen=True, slots=True)
class Sentence:
    """Our own Markdown. Names and types go in through `quote`."""

    text: str

    def markdown(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Prose:
    """Text that is not ours, such as a comment."""

    text: str

    def markdown(self) -> str:
        lines = "\n".join(line.strip() for line in self.text.split("\n"))
        return _MARKDOWN_SIGNS.sub(r"\\\g<0>", lines).replace("\n", "  \n")


Part = Code | Sentence | Prose


def quote(text: str) -> str:
    fence, margin = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{margin}{text}{margin}{fence}"


def as_markdown(parts: list[Part]) -> str:
    return "\n\n".join(part.markdown() for part in parts)


def as_plain_text(parts: list[Part]) -> str:
    texts = (_QUOTED_OR_BOLD.sub(r"\1", part.text) if type(part) is Sentence else part.text for part in parts)
    return "\n\n".join(texts)
