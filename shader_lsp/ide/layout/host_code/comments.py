"""A shader's comments as comments of the host's language. Nothing in one can end it, or speak to a tool."""

import re
import unicodedata
from html import escape

# Controls, marks that turn the direction of text, and bytes that were not UTF-8. Compilers refuse each of these.
_UNSAFE = frozenset(("Cc", "Cf", "Cs", "Cn"))
_MARKDOWN = re.compile(r"`{3,}|~{3,}|(?<![`\\])(`[^`]+`)(?!`)|[\\`<\[]")


def plain_lines(text: str) -> list[str]:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [line if line.isascii() and line.isprintable() else "".join(map(_visible, line)).strip() for line in lines]


def _visible(character: str) -> str:
    return "\ufffd" if unicodedata.category(character) in _UNSAFE else character


def c_comment(text: str, indent: str = "") -> list[str]:
    """A backslash at the end of a line, or its trigraph, would draw the next line into the comment."""
    lines = (f"{line} //" if line.endswith(("\\", "??/")) else line for line in plain_lines(text))
    return [f"{indent}// {line}".rstrip() for line in lines]


def rust_comment(text: str, indent: str = "") -> list[str]:
    """rustdoc reads Markdown, and `cargo test` would run a fenced block as code."""
    lines = (
        _MARKDOWN.sub(lambda match: match[1] or "".join(f"\\{each}" for each in match[0]), line)
        for line in plain_lines(text)
    )
    return [f"{indent}/// {line}".rstrip() for line in lines]


def csharp_comment(text: str, indent: str = "") -> list[str]:
    lines = "\n".join(escape(line, quote=False) for line in plain_lines(text))
    return [f"{indent}/// {line}".rstrip() for line in f"<summary>{lines}</summary>".split("\n")] if lines else []


def typescript_comment(text: str, indent: str = "") -> list[str]:
    """An `@` would start a tag, such as `@ts-expect-error` or `@deprecated`."""
    lines = [line.replace("*/", "*\\/").replace("@", "\\@") for line in plain_lines(text)]
    if len(lines) > 1:
        return [f"{indent}/**", *(f"{indent} * {line}".rstrip() for line in lines), f"{indent} */"]
    return [f"{indent}/** {line} */" for line in lines]


def python_comment(text: str, indent: str = "") -> list[str]:
    return [f"{indent}#: {line}".rstrip() for line in plain_lines(text)]
