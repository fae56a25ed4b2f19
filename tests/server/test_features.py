"""Each feature through a real server process."""

from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls import uris
from pygls.exceptions import JsonRpcException
from pytest_lsp import LanguageClient

from tests.support.client import SERVER, command, diagnostics_where, open_document, unwatched_capabilities

HEADER = "// Twice as much.\nfloat twice(float value) { return 2.0 * value; }\n"
OTHER = '#include "common.glsl"\nfloat unopened() { return twice(1.0); }\n'
MAIN = """#include "common.glsl"
struct Light { vec3 colour; };
layout(std140) uniform Scene { float near; vec4 tint; float far; };
void main() {
    Light lamp;
    /* é𝄞 */ lamp.colour = vec3(twice(near));
    int spare;
#if 0
    lamp.colour = tint.rgb;
#endif
}
"""


class Editor:
    """A folder with `MAIN` open. Columns count UTF-16 units."""

    def __init__(self, client, folder, language="glsl"):
        self.client, self.folder, self.language = client, folder, language
        self.name = "main.frag" if language == "glsl" else f"main.{language}"
        self.uri = (folder / self.name).as_uri()
        self.document = types.TextDocumentIdentifier(self.uri)
        self.text = MAIN

    async def start(self, capabilities=None, text=MAIN, **options):
        capabilities = capabilities or unwatched_capabilities("neovim")
        capabilities.general = types.GeneralClientCapabilities(position_encodings=["utf-16"])
        for name, content in {"common.glsl": HEADER, "other.frag": OTHER, self.name: text}.items():
            (self.folder / name).write_text(content, "utf-8")
        params = types.InitializeParams(capabilities, root_uri=self.folder.as_uri(), initialization_options=options)
        await self.client.initialize_session(params)
        self.text = text
        return await open_document(self.client, self.uri, text, self.language)

    def at(self, before):
        """The position just after the first such text."""
        lines = self.text[: self.text.index(before) + len(before)].split("\n")
        return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)

    async def ask(self, method, before=None, **more):
        position = {"position": self.at(before)} if before else {}
        params = types.METHOD_TO_TYPES[f"textDocument/{method}"][2](text_document=self.document, **position, **more)
        return await self.client.protocol.send_request_async(f"textDocument/{method}", params)

    async def actions(self, before, only=None):
        here = types.Range(self.at(before), self.at(before))
        found = await self.ask("codeAction", range=here, context=types.CodeActionContext([], only))
        return {each.title: each for each in found}

    def apply(self, edit):
        """To the files on disk. Gives the new text of the open one."""
        changes = edit.changes or {each.text_document.uri: each.edits for each in edit.document_changes}
        for uri, edits in changes.items():
            path = Path(uris.to_fs_path(uri))
            lines = [line.encode("utf-16-le") for line in path.read_text("utf-8").splitlines(keepends=True)]
            data = b"".join(lines)
            for each in sorted(edits, key=lambda each: each.range.start, reverse=True):
                start, end = (
                    len(b"".join(lines[: at.line])) + 2 * at.character for at in (each.range.start, each.range.end)
                )
                data = data[:start] + each.new_text.encode("utf-16-le") + data[end:]
            path.write_text(data.decode("utf-16-le"), "utf-8")
        return (self.folder / self.name).read_text("utf-8")

    async def codes_after(self, edit):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document))
        await diagnostics_where(self.client, self.uri, lambda found: not found)
        self.text = self.apply(edit)
        return sorted(each.code for each in await open_document(self.client, self.uri, self.text, self.language))


@pytest_lsp.fixture(config=SERVER)
async def client(lsp_client: LanguageClient):
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, tmp_path):
    return Editor(client, tmp_path)


def places(locations):
    return [(each.uri.rpartition("/")[2], each.range.start.line) for each in locations]


async def test_completion_and_signature_help(editor):
    await editor.start()
    assert [each.label for each in (await editor.ask("completion", "𝄞 */ lamp.")).items] == ["colour"]
    items = sorted((await editor.ask("completion", "= vec3(")).items, key=lambda each: each.sort_text)
    assert items[0].label == "lamp"
    twice = next(each for each in items if each.label == "twice")
    assert twice.documentation is None
    assert "Twice as much." in (await editor.client.completion_item_resolve_async(twice)).documentation.value
    assert "common.glsl" in [each.text_edit.new_text for each in (await editor.ask("completion", '"com')).items]
    by_sign = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, "(")
    assert not (await editor.ask("completion", "= vec3(", context=by_sign)).items
    [signature] = (await editor.ask("signatureHelp", "twice(")).signatures
    assert signature.label[slice(*signature.parameters[0].label)] == "float value"


async def test_navigation(editor):
    await editor.start()
    assert places(await editor.ask("definition", "vec3(tw")) == [("common.glsl", 1)]
    assert places(await editor.ask("declaration", "vec3(tw")) == [("common.glsl", 1)]
    assert places(await editor.ask("typeDefinition", "𝄞 */ la")) == [("main.frag", 1)]
    found = await editor.ask("references", "vec3(tw", context=types.ReferenceContext(include_declaration=False))
    assert places(found) == [("main.frag", 5), ("other.frag", 1)]
    _, write = await editor.ask("documentHighlight", "Light la")
    assert (write.kind, write.range.start) == (types.DocumentHighlightKind.Write, editor.at("𝄞 */ "))
    [link] = await editor.ask("documentLink")
    assert link.target.endswith("/common.glsl")


async def test_call_hierarchy(editor):
    await editor.start()
    [twice] = await editor.ask("prepareCallHierarchy", "vec3(tw")
    callers = await editor.client.call_hierarchy_incoming_calls_async(types.CallHierarchyIncomingCallsParams(twice))
    assert [each.from_.name for each in callers] == ["main", "unopened"]
    params = types.CallHierarchyOutgoingCallsParams(callers[1].from_)
    assert [each.to.name for each in await editor.client.call_hierarchy_outgoing_calls_async(params)] == ["twice"]


async def test_symbols_and_ranges(editor):
    await editor.start()
    symbols = await editor.ask("documentSymbol")
    assert [(each.name, len(each.children or ())) for each in symbols] == [("Light", 1), ("Scene", 3), ("main", 0)]
    found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("unop"))
    assert places(each.location for each in found) == [("other.frag", 1)]
    assert [(each.start_line, each.end_line) for each in await editor.ask("foldingRange")] == [(3, 9), (7, 8)]
    [selection] = await editor.ask("selectionRange", positions=[editor.at("twice(ne")])
    assert selection.parent.range == types.Range(editor.at("= vec3("), editor.at("twice(near)"))


async def test_rename_across_files(editor):
    await editor.start()
    assert (await editor.ask("prepareRename", "vec3(tw")).start == editor.at("= vec3(")
    with pytest.raises(JsonRpcException, match=r"collide with the declaration in other\.frag"):
        await editor.ask("rename", "vec3(tw", new_name="unopened")
    with pytest.raises(JsonRpcException, match="built in"):
        await editor.ask("prepareRename", "= ve")
    edit = await editor.ask("rename", "vec3(tw", new_name="doubled")
    assert await editor.codes_after(edit) == ["smaller-order", "unused-variable"]
    for path in editor.folder.iterdir():
        assert "doubled(" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("vertex", "fragment", "follows"),
    [
        ("out vec2 old;", "in vec2 old;", True),
        ("out V { vec2 old; };", "in V { vec2 old; };", True),
        ("uniform vec2 old;", "uniform vec2 old;", True),
        ("layout(location = 0) out vec2 old;", "layout(location = 0) in vec2 old;", False),
        ("vec2 old = vec2(1);", "vec2 old = vec2(1);", False),
    ],
)
async def test_rename_takes_along_a_stage_that_matches_by_name(editor, vertex, fragment, follows):
    other = editor.folder / "main.vert"
    other.write_text(f"#version 450\n{vertex}\nvoid main() {{ gl_Position = old.xyxy; }}\n")
    await editor.start(text=f"#version 450\n{fragment}\nvoid main() {{ gl_FragDepth = old.x; }}\n")
    assert await editor.codes_after(await editor.ask("rename", "vec2 ol", new_name="fresh")) == []
    assert (editor.text.count("fresh"), other.read_text().count("fresh")) == (2, 2 * follows)


async def test_semantic_tokens_and_inlay_hints(editor):
    await editor.start(inlayParameters=False)
    line = types.Range(types.Position(5, 0), types.Position(6, 0))
    data = (await editor.ask("semanticTokens/range", range=line)).data
    assert list(data[:3]) == [5, editor.at("𝄞 */ ").character, len("lamp")]
    assert list((await editor.ask("semanticTokens/full")).data[-5:]) == [2, 0, len("    lamp.colour = tint.rgb;"), 0, 0]
    hints = await editor.ask("inlayHint", range=types.Range(types.Position(0, 0), types.Position(99, 0)))
    assert (hints[2].position, hints[2].label) == (editor.at("tint;"), "offset 16")
    assert "value:" not in [each.label for each in hints]


async def test_hints_and_their_actions(editor):
    capabilities = unwatched_capabilities("visual-studio-code")
    found = {each.code: each for each in await editor.start(capabilities)}
    assert list(found["unused-variable"].tags) == [types.DiagnosticTag.Unnecessary]
    reorder = (await editor.actions("uniform Sc"))["Reorder 'Scene' from 48 to 32 bytes (host code must follow)"]
    assert any(each.needs_confirmation for each in reorder.edit.change_annotations.values())
    assert await editor.codes_after(reorder.edit) == ["unused-variable"]
    [silence] = (await editor.actions("int sp", only=["quickfix"])).values()
    assert await editor.codes_after(silence.edit) == []


async def test_a_quick_fix(editor):
    await editor.start(text="int f(float x) { return x; }\n")
    [fix] = (await editor.actions("return ", only=["quickfix"])).values()
    assert fix.title.startswith("Convert 'x' to 'int'")
    assert await editor.codes_after(fix.edit) == []


OTHER_LANGUAGES = {
    "hlsl": """struct Scene { float near; float4 tint; float far; };
ConstantBuffer<Scene> scene;
float twice(float value) { return 2 * value; }
float shade() {
    return twice(scene.naer);
}
""",
    "wgsl": """struct Scene { near: f32, tint: vec4f, far: f32 }
@group(0) @binding(0) var<uniform> scene: Scene;
fn twice(value: f32) -> f32 { return 2 * value; }
fn shade() -> f32 {
    return twice(scene.naer);
}
""",
}


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
async def test_the_features_in_other_languages(client, tmp_path, language):
    editor = Editor(client, tmp_path, language)
    await editor.start(text=OTHER_LANGUAGES[language])
    assert [each.label for each in (await editor.ask("completion", "(scene.")).items] == ["near", "tint", "far"]
    assert "value" in (await editor.ask("signatureHelp", "return twice(")).signatures[0].label
    assert await editor.codes_after((await editor.actions(".na"))["Change to 'near'"].edit) == ["smaller-order"]
    assert places(await editor.ask("definition", "return tw")) == [(editor.name, 2)]
    assert places(await editor.ask("typeDefinition", "twice(sc")) == [(editor.name, 0)]
    assert len(await editor.ask("documentHighlight", "return tw")) == 2
    [twice] = await editor.ask("prepareCallHierarchy", "return tw")
    callers = await client.call_hierarchy_incoming_calls_async(types.CallHierarchyIncomingCallsParams(twice))
    assert [each.from_.name for each in callers] == ["shade"]
    assert [each.name for each in await editor.ask("documentSymbol")] == ["Scene", "scene", "twice", "shade"]
    assert [each.start_line for each in await editor.ask("foldingRange")] == [3]
    hints = await editor.ask("inlayHint", range=types.Range(types.Position(0, 0), types.Position(9, 0)))
    assert {"offset 16", "value:"} <= {each.label for each in hints}
    assert list((await editor.ask("semanticTokens/full")).data[:3]) == [0, len("struct "), len("Scene")]
    await editor.codes_after(await editor.ask("rename", "(scene.ne", new_name="nearest"))
    assert editor.text.count("nearest") == 2
    actions = await editor.actions("struct Sc", only=["quickfix"])
    reorder = actions["Reorder 'Scene' from 48 to 32 bytes (host code must follow)"]
    assert await editor.codes_after(reorder.edit) == []


async def test_views_and_host_code_open_in_a_file(editor):
    capabilities = unwatched_capabilities("neovim")
    capabilities.text_document.code_action = None  # lsprotocol's reader takes any action with a command for a bare one
    await editor.start(capabilities)
    actions = await editor.actions("uniform Sc")
    for title, expected in {"Show Intermediate Tree": "Function Definition", "Show 'Scene' as Rust": "repr(C)"}.items():
        await command(editor.client, actions[title].command, **actions[title].arguments[0])
        path = Path(uris.to_fs_path(editor.client.shown_documents[-1].uri))
        assert expected in path.read_text("utf-8")
    assert (
        "offset: 16"
        in (await command(editor.client, "shaderLsp.hostCode", uri=editor.uri, format="typescript"))["text"]
    )
    with pytest.raises(JsonRpcException, match="no block 'Other'"):
        await command(editor.client, "shaderLsp.hostCode", uri=editor.uri, format="c", block="Other")


async def test_a_client_with_its_own_views_is_offered_none(editor):
    await editor.start(ownViews=True)
    assert "Show 'Scene' as C++" in await editor.actions("uniform Sc")
    assert await editor.actions("void ma") == {}


async def test_a_client_can_say_in_its_options_that_it_shows_documents(editor):
    await editor.start(types.ClientCapabilities(), showDocument=True)
    assert "Show SPIR-V" in await editor.actions("void ma")


async def test_a_client_that_can_do_little(editor):
    await editor.start(types.ClientCapabilities())
    assert [(each.name, each.container_name) for each in await editor.ask("documentSymbol")][1] == ("colour", "Light")
    assert (await editor.ask("signatureHelp", "twice(")).signatures[0].parameters[0].label == "float value"
    assert max(each.kind for each in (await editor.ask("completion", "= vec3(")).items) <= 18
    assert (await editor.ask("rename", "Light la", new_name="bulb")).document_changes is None
    assert await editor.actions("uniform Sc") == {}
