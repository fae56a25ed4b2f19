import pytest
from lsprotocol import types

from shader_lsp.formatting.style import Style
from shader_lsp.server.documents import Document
from shader_lsp.server.format_ahead import FormatAhead
from shader_lsp.server.session import Session

FUNCTION = "float f{0}(float x) {{\n  return x*{0}.0;\n}}\n\n"
LARGE = "".join(map(FUNCTION.format, range(800)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LARGE, [Style(uses_tabs=False, indent_size=2, tab_width=2)]),
        (FUNCTION.format(0), []),
        (f"#ifndef GUARD\n{LARGE}#endif\n", []),
    ],
    ids=["large", "small", "one part"],
)
def test_a_large_document_is_formatted_once_in_its_own_style(folder, text, expected):
    folder.write({"a.frag": text})
    session, uri, styles = Session(), (folder.root / "a.frag").as_uri(), []
    session.documents[uri] = Document.opened(types.TextDocumentItem(uri, "glsl", 0, text))
    FormatAhead(session, lambda document, style: styles.append(style))
    for work in session.work_ahead * 2:
        work(uri)
    assert styles == expected
