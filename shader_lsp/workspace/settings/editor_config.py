"""What `.editorconfig` files say of a shader's indentation."""

from shader_lsp.formatting.errors import FormatError
from shader_lsp.formatting.style import WIDEST_INDENT, Style


def editor_config_style(path: str) -> Style:
    """`path` is absolute. A value that means nothing is passed over, as EditorConfig asks. Raises FormatError."""
    import editorconfig  # only the formatter needs it

    try:
        found = editorconfig.get_properties(path)
    except (editorconfig.EditorConfigError, UnicodeDecodeError) as error:
        raise FormatError(f"an .editorconfig above it cannot be read: {' '.join(str(error).split())}") from None
    return Style(
        uses_tabs={"tab": True, "space": False}.get(found.get("indent_style", "")),
        indent_size=_width(found.get("indent_size", "")),
        tab_width=_width(found.get("tab_width", "")),
        ends_with_newline={"true": True, "false": False}.get(found.get("insert_final_newline", "")),
    )


def _width(text: str) -> int | None:
    return next((each for each in range(1, WIDEST_INDENT + 1) if text == str(each)), None)
