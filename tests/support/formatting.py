"""Formats snippets."""

from textwrap import dedent

from shader_lsp.formatting.formatter import Formatted
from shader_lsp.formatting.style import Style
from shader_lsp.languages import language_named
from shader_lsp.source.text import SourceFile


def formatting(text, language="glsl", **style):
    return Formatted(SourceFile("snippet", text), language_named(language), Style(**style))


def check_format(before, after=None, language="glsl", **style):
    """With no `after`, the text must stay as it is. A second run must change nothing."""
    before, after = (dedent(each).removeprefix("\n") for each in (before, before if after is None else after))
    assert formatting(before, language, **style).text == after
    assert formatting(after, language, **style).text == after


def check_reindented(text, language="glsl"):
    """The text comes back when its indentation is stripped."""
    check_format("".join(each.lstrip(" ") for each in dedent(text).splitlines(keepends=True)), text, language)
