"""Writes the rows out, and settles the blank lines."""

from shader_lsp.formatting.rows import Row, columns_of, new_columns_of
from shader_lsp.formatting.style import Indent
from shader_lsp.syntax.nodes import COMMENT


def print_rows(rows: list[Row], text: str, indent: Indent, last_break: str, *, keeps_lines: bool, is_last: bool) -> str:
    """`last_break` is added to a last line that has none."""
    pieces = [text[: rows[0].start]] if rows else [text]
    blank, is_first = "", True
    for row in rows:
        line_break = text[row.end : row.stop]
        if not row.tokens and not row.is_kept:
            blank = blank + line_break if keeps_lines else "" if is_first else blank or line_break
            continue
        pieces += (blank, text[row.start : row.end] if row.is_kept else _line(row, text, indent), line_break)
        blank, is_first = "", False
        if not line_break and not row.is_kept and not pieces[-2].rstrip().endswith("\\"):
            pieces.append(last_break)
    return "".join(pieces) + ("" if is_last else blank)


def _line(row: Row, text: str, indent: Indent) -> str:
    tokens = row.tokens
    start, end = tokens[0].start, tokens[-1].end
    if row.is_regular:
        return row.indent + text[start:end]
    gaps = [" " * gap for gap in row.gaps]
    if indent.uses_tabs and text.find("\t", start, end) >= 0:
        # Tabs stay where they still reach from the same column to the same column.
        written, new = columns_of(row, text, indent.tab_width), new_columns_of(row)
        for index in range(1, len(tokens)):
            is_same = written[index - 1 : index + 1] == new[index - 1 : index + 1]
            if is_same and (row.is_frozen or index in row.padded or tokens[index].kind == COMMENT):
                gaps[index] = text[tokens[index - 1].end : tokens[index].start]
    return row.indent + "".join([gap + token.text for gap, token in zip(gaps, tokens, strict=True)])
