from lsprotocol import types

MESSY = "void main() {\n/* 😀 */ int a=1;\nif(a>0){\na=2; // b=3;\n}\n}\n"
TWO_SPACES = types.FormattingOptions(tab_size=2, insert_spaces=True)


def shown(edits):
    return [
        (each.range.start.line, each.range.start.character, each.range.end.character, each.new_text)
        for each in edits or ()
    ]


async def opened(editor, files, name="a.frag", language="glsl"):
    await editor.start({each: text.encode() for each, text in files.items()})
    await editor.open(name, language)
    return types.TextDocumentIdentifier(editor.uri(name))


async def test_edits_touch_only_the_white_space_that_changes(editor):
    document = await opened(editor, {"a.frag": MESSY})
    whole = await editor.client.text_document_formatting_async(types.DocumentFormattingParams(document, TWO_SPACES))
    assert shown(whole)[:3] == [(1, 0, 0, "  "), (1, 14, 14, " "), (1, 15, 15, " ")]
    assert {line for line, *_ in shown(whole)} == {1, 2, 3, 4}

    lines = types.Range(types.Position(3, 1), types.Position(4, 0))
    asked = types.DocumentRangeFormattingParams(document, lines, TWO_SPACES)
    part = await editor.client.text_document_range_formatting_async(asked)
    assert shown(part) == [(3, 0, 0, "    "), (3, 1, 1, " "), (3, 2, 2, " ")]

    async def lines_after(typed, line, column):
        asked = types.DocumentOnTypeFormattingParams(document, types.Position(line, column), typed, TWO_SPACES)
        return {line for line, *_ in shown(await editor.client.text_document_on_type_formatting_async(asked))}

    assert await lines_after(";", 3, 4) == {3}
    assert await lines_after(";", 3, 12) == set()  # in the comment
    assert await lines_after("}", 4, 1) == {2, 3, 4}
    assert await lines_after("\n", 2, 0) == {1}


async def test_editorconfig_wins_over_the_editor(editor):
    files = {"a.frag": "void main() {\nreturn;\n}\n", ".editorconfig": "[*]\nindent_style = tab\n"}
    asked = types.DocumentFormattingParams(await opened(editor, files), TWO_SPACES)
    assert shown(await editor.client.text_document_formatting_async(asked)) == [(1, 0, 0, "\t")]


async def test_a_foreign_dialect_is_left_alone_with_one_note(editor):
    document = await opened(editor, {"a.wgsl": "#import a\nconst  b=1;\n"}, "a.wgsl", "wgsl")
    for _ in range(2):
        asked = types.DocumentFormattingParams(document, TWO_SPACES)
        assert await editor.client.text_document_formatting_async(asked) is None
    assert ["does not know" in each.message for each in editor.client.messages] == [True]
