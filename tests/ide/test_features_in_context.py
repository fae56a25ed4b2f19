"""Features answer in the file in focus, whatever is read before or around it."""

import pytest
from lsprotocol import types

FILES = {
    "a.frag": """
        #version 450
        const float SCALE = 2.0;
        #include "lib.glsl"
        void main() {
            float here = scaled(1.0);
        #include "body.glsl"
        }
    """,
    "lib.glsl": "float scaled(float x) {\n    return x * SCALE;\n}\n",
    "body.glsl": "float twice = here;\ntwice *= SCALE;\n",
    "toy.glsl": "const float SCALE = 2.0;\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(iTime * SCALE); }\n",
}


@pytest.mark.parametrize(("name", "home"), [("lib.glsl", "a.frag"), ("body.glsl", "a.frag"), ("toy.glsl", "toy.glsl")])
async def test_features(editor, name, home):
    await editor.start(FILES, profile="neovim")
    await editor.open(name)
    client, lines = editor.client, FILES[name].split("\n")
    document, position = types.TextDocumentIdentifier(editor.uri(name)), types.Position(1, lines[1].index("SCALE") + 2)

    definition = await client.text_document_definition_async(types.DefinitionParams(document, position))
    assert [getattr(each, "uri", None) or each.target_uri for each in definition] == [editor.uri(home)]
    completion = await client.text_document_completion_async(types.CompletionParams(document, position))
    assert "SCALE" in [item.label for item in completion.items]
    highlights = await client.text_document_document_highlight_async(types.DocumentHighlightParams(document, position))
    assert highlights[-1].range.start == types.Position(1, position.character - 2)
    renaming = await client.text_document_rename_async(types.RenameParams(document, position, "GAIN"))
    edited = renaming.changes or [change.text_document.uri for change in renaming.document_changes]
    assert {editor.uri(name), editor.uri(home)} <= set(edited)
    symbols = await client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    assert all(symbol.name in FILES[name] for symbol in symbols or ())
    assert not await client.text_document_document_link_async(types.DocumentLinkParams(document))
    tokens = await client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(document))
    assert sum(tokens.data[::5]) < len(lines)
