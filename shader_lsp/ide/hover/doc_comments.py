"""The comment that documents a declaration: the one right above it, or else the one that ends its line."""

import re

from shader_lsp.source.text import Location, SourceFile

_TRAILING = re.compile(r"[;,]\s*(?://[/!]?<?(.*)|/\*[*!]?<?(.*?)\*/\s*)$")
_DECORATION = re.compile(r"^\s*(?://[/!]?|/\*[*!]?|\*(?!/))?|\*+/\s*$")
_RULER = re.compile(r"[-=*/#_~\s]*")
_ATTRIBUTES_ONLY = re.compile(r"\s*(?:(?:@\w+(?:\([^()]*\))?|\[.*\]|template\s*<.*>|layout\s*\(.*\))\s*)+")
_MOST_LINES = 40


def doc_comment(declaration: Location) -> str:
    file, line = declaration.file, declaration.line
    text = file.line_text(line)
    column = declaration.end - file.line_starts[line]
    # A comment above `struct S { int a; };` or `void f(int a)` is not about `a`.
    is_nested = "{" in text[:column] or text.count("(", 0, column) > text.count(")", 0, column)
    if not is_nested and (above := _comment_above(file, line)):
        return above
    match = _TRAILING.search(text, column)
    return (match[1] or match[2] or "").strip() if match else ""


def _comment_above(file: SourceFile, line: int) -> str:
    while line > 0 and _ATTRIBUTES_ONLY.fullmatch(file.line_text(line - 1)):
        line -= 1
    above = [file.line_text(number).strip() for number in range(line - 1, max(line - _MOST_LINES, 0) - 1, -1)]
    if above and above[0].endswith("*/"):
        count = next((index + 1 for index, text in enumerate(above) if "/*" in text), 0)
        count = count if count and above[count - 1].startswith("/*") else 0
    else:
        count = next((index for index, text in enumerate(above) if not text.startswith("//")), len(above))
    lines = [_DECORATION.sub("", text).strip() for text in reversed(above[:count])]
    return "\n".join("" if _RULER.fullmatch(text) else text for text in lines).strip()
