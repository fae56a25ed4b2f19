"""`format`."""

import os

from shader_lsp.api.formatting import format_source
from shader_lsp.api.library.arguments import code_of, settings_of
from shader_lsp.api.library.calls import isolated
from shader_lsp.api.library.shader import ShaderError
from shader_lsp.formatting.errors import FormatError
from shader_lsp.formatting.style import WIDEST_INDENT, Style
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.paths import normal_path


def format(
    text: str, *, path: str | os.PathLike[str] | None = None, indent: int | str | None = None, **settings: object
) -> str:
    """The text with its indentation, spacing and blank lines settled. Give `language`, unless the path shows it.

    `indent` is a number of spaces or "tab"; by default it is the text's own. The `.editorconfig` of `path` wins over
    it. Raises ShaderError if the text cannot be formatted.
    """
    if indent not in (None, "tab", *range(1, WIDEST_INDENT + 1)):
        raise ValueError(f"'indent' cannot be {indent!r}; it must be 'tab', or a number from 1 to {WIDEST_INDENT}")
    style = Style(uses_tabs=True) if indent == "tab" else Style(False, int(indent)) if indent else Style()
    file = SourceFile("shader-text" if path is None else normal_path(os.fsdecode(path)), code_of(text))
    try:
        result = isolated(lambda: format_source(file, settings_of(settings), style))
    except FormatError as error:
        raise ShaderError(f"cannot format the text: {error}") from None
    return "\ufeff" * text.startswith("\ufeff") + result
