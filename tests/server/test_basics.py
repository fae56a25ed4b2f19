import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from tests.support.client import SERVER, command, diagnostics_where, edit, hover_at, open_document, start

URI = "file:///project/a.frag"


@pytest_lsp.fixture(config=SERVER)
async def client(lsp_client: pytest_lsp.LanguageClient):
    yield
    await lsp_client.shutdown_session()


def errors(found):
    return [each for each in found if each.severity == types.DiagnosticSeverity.Error]


async def errors_when(client, uri, count):
    return errors(await diagnostics_where(client, uri, lambda found: len(errors(found)) == count))


@pytest.mark.parametrize("profile", ["visual-studio-code", "neovim", "emacs"])
async def test_diagnostics_follow_edits(client, profile):
    await start(client, profile)
    (found,) = await open_document(client, URI, "uniform vec3 tint;\nvoid main() { tint.x = 1.0; }\n")
    assert (found.code, found.message, found.source) == (
        "not-assignable",
        "cannot assign to uniform 'tint'",
        "shader-lsp",
    )
    assert found.range == types.Range(types.Position(1, 14), types.Position(1, 20))
    related = [each.location.range.start for each in found.related_information or ()]
    assert related == ([] if profile == "emacs" else [types.Position(0, 13)])  # Emacs says that it cannot show them
    edit(client, URI, 2, (0, 0), (0, 8), "")
    await errors_when(client, URI, 0)
    edit(client, URI, 3, (1, 23), (1, 26), "sin(1.0, 2.0)")
    (found,) = await errors_when(client, URI, 1)
    assert "\ncandidate: float sin(float " in found.message
    client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(URI)))
    await errors_when(client, URI, 0)


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
async def test_columns_in_each_encoding(client, encoding, width):
    await start(client, "neovim", encoding)
    # A form feed and U+2028 end no line; nor does the byte order mark change anything.
    text = "\ufeff// \f\u2028\r\n/*é😀*/vec2 v = vec2(0); float x = v.z;\r\n"
    (found,) = await open_document(client, URI, text)
    assert found.range.start == types.Position(1, width + 34)
    hover = await hover_at(client, URI, 1, width + 32)
    assert ("vec2 v" in hover.contents.value, hover.range.start.character) == (True, width + 32)
    edit(client, URI, 2, (1, width + 34), (1, width + 35), "y")
    await errors_when(client, URI, 0)


async def test_an_include_follows_its_open_buffer(client, tmp_path):
    await start(client)
    header, main = tmp_path / "lib.glsl", (tmp_path / "main.frag").as_uri()
    header.write_text("float gain = nope;\n")
    (on_include,) = await open_document(client, main, '#include "lib.glsl"\nvoid main() { gain += 1.0; }\n')
    assert (on_include.code, on_include.related_information[0].location.uri) == ("include-error", header.as_uri())
    assert [each.code for each in await errors_when(client, header.as_uri(), 1)] == ["undeclared-name"]
    await open_document(client, header.as_uri(), "float gain = 1.0;\n")
    await errors_when(client, main, 0)
    edit(client, header.as_uri(), 2, (0, 6), (0, 10), "loss")
    assert [each.code for each in await errors_when(client, main, 1)] == ["undeclared-name"]


async def test_settings_come_at_start_and_later(client):
    await start(client, options={"defines": {"LEVEL": 2}, "stage": "nonsense"})
    text = "#if LEVEL != 2\n#error wrong level\n#endif\n"
    assert await open_document(client, URI, text) == []
    assert "'stage'" in client.messages[0].message
    change = types.DidChangeConfigurationParams({"shaderLsp": {"defines": {"LEVEL": "3"}}})
    client.workspace_did_change_configuration(change)
    await errors_when(client, URI, 1)


async def test_views_lead_back_to_the_source(client):
    await start(client)
    await open_document(client, URI, "#version 450\nlayout(std430) buffer B {\n  vec3 a;\n  int b;\n};\n")
    for name, line, source in ("layout", "b ", 3), ("preprocessed", "vec3 a;", 2), ("tree", "anon@0", 1):
        view = await command(client, "shaderLsp.view", uri=URI, view=name)
        lines = dict(zip(view["text"].split("\n"), view["sources"], strict=True))
        assert next(lines[text] for text in lines if line in text and "block," not in text) == {
            "uri": URI,
            "line": source,
        }


async def test_the_stage_and_target_can_be_read_and_chosen(client):
    await start(client)
    await open_document(client, URI, "#version 450\nvoid main() { discard; }\n")
    context = await command(client, "shaderLsp.context", uri=URI)
    assert (context["language"], context["stage"], context["target"]) == ("glsl", "frag", "opengl")
    assert (await command(client, "shaderLsp.context", uri=URI, choose={"stage": "vert"}))["stage"] == "vert"
    assert [each.code for each in await errors_when(client, URI, 1)] == ["wrong-stage"]


async def test_wrong_requests_leave_the_server_serving(client):
    await start(client)
    edit(client, "file:///never-opened.frag", 2, (0, 0), (0, 1), "x")
    assert await hover_at(client, "file:///never-opened.frag", 0, 0) is None
    await open_document(client, "untitled:Untitled-1", "float x;")
    assert await hover_at(client, "untitled:Untitled-1", 99, 99) is None
    for arguments in {"uri": "untitled:Untitled-1", "view": "nope"}, {"uri": URI, "view": "tree"}, {}:
        with pytest.raises(JsonRpcInvalidParams):
            await command(client, "shaderLsp.view", **arguments)
    edit(client, "untitled:Untitled-1", 2, (7, 0), (9, 9), " int y = x;")
    assert [each.code for each in await errors_when(client, "untitled:Untitled-1", 1)] == ["type-mismatch"]
