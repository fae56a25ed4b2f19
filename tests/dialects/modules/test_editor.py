from itertools import accumulate

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from shader_lsp.source.text import SourceFile
from tests.support.client import command, diagnostics_where
from tests.support.modules import OIL, OIL_MAIN, WESL, WESL_MAIN
from tests.support.snippets import tidy

SUN, UTIL, WAVES = "shaders/lights/sun.wesl", "shaders/util.wgsl", "game/assets/shaders/waves.wgsl"


class Document:
    """An open file. A place in it is a piece of its text with a `$` at the cursor."""

    def __init__(self, editor, name):
        self.editor, self.client, self.name, self.uri = editor, editor.client, name, editor.uri(name)
        self.id = types.TextDocumentIdentifier(self.uri)
        self.text = self.saved = (editor.folder.root / name).read_text()

    def type(self, text):
        self.text = text
        self.editor.type(self.name, text)

    def at(self, marked):
        before, _, after = marked.partition("$")
        return types.Position(*SourceFile("", self.text).position(self.text.index(before + after) + len(before)))

    def path(self, uri):
        return self.editor.folder.root / uri.removeprefix(self.editor.folder.root.as_uri() + "/")

    def line_at(self, place):
        return self.path(place.uri).read_text().split("\n")[place.range.start.line].strip()

    async def hover(self, marked):
        found = await self.client.text_document_hover_async(types.HoverParams(self.id, self.at(marked)))
        return found.contents.value if found else ""

    async def definition(self, marked):
        found = await self.client.text_document_definition_async(types.DefinitionParams(self.id, self.at(marked)))
        first = found[0] if isinstance(found, list | tuple) else found
        place = (
            types.Location(first.target_uri, first.target_selection_range) if hasattr(first, "target_uri") else first
        )
        return self.path(place.uri).name, self.line_at(place)

    async def references(self, marked):
        asked = types.ReferenceParams(types.ReferenceContext(True), self.id, self.at(marked))
        found = await self.client.text_document_references_async(asked)
        return sorted((self.path(each.uri).name, each.range.start.line + 1) for each in found)

    async def completions(self, old, marked):
        self.type(self.saved.replace(old, marked.replace("$", "§"), 1))
        place = self.at("$§")
        self.type(self.text.replace("§", ""))
        found = await self.client.text_document_completion_async(types.CompletionParams(self.id, place))
        return {each.label for each in getattr(found, "items", found) or ()}

    def edited(self, edit):
        """The new texts, by the files' names."""
        changes = edit.changes or {each.text_document.uri: each.edits for each in edit.document_changes}
        texts = {uri: self.text if uri == self.uri else self.path(uri).read_text() for uri in changes}
        return {self.path(uri).name: applied(texts[uri], own) for uri, own in changes.items()}

    async def renamed(self, marked, name):
        asked = types.RenameParams(self.id, self.at(marked), name)
        return self.edited(await self.client.text_document_rename_async(asked))

    async def fixes(self, code):
        """The text after each fix of the diagnostic, by the fix's title."""
        found = await diagnostics_where(self.client, self.uri, lambda found: code in [each.code for each in found])
        diagnostic = next(each for each in found if each.code == code)
        asked = types.CodeActionParams(self.id, diagnostic.range, types.CodeActionContext([diagnostic], ["quickfix"]))
        actions = await self.client.text_document_code_action_async(asked)
        return {each.title: self.edited(each.edit).get(self.path(self.uri).name) for each in actions if each.edit}


def applied(text, edits):
    file = SourceFile("", text)
    for each in sorted(edits, key=lambda each: each.range.start, reverse=True):
        start, end = (file.offset(it.line, it.character) for it in (each.range.start, each.range.end))
        text = text[:start] + each.new_text + text[end:]
    return text


async def opened(editor, name, files=()):
    await editor.start({**(OIL if name in OIL else WESL), **dict(files)})
    await editor.open(name, "wgsl")
    await editor.expect(name)
    return Document(editor, name)


async def test_hover_and_navigation_in_wesl(editor):
    main = await opened(editor, WESL_MAIN)
    for marked, words in {
        "= l$it(": "How much of it falls on a surface",
        "sun: S$un": "A light far away",
        "shi$ne as": "fn package::lights::sun::shine(",
        "sun.bi$as": "offset 16",
        "*= f$og.x": "vec2f",
        "package::util::tw$ice(light)": "fn package::util::twice(x: f32) -> f32",
    }.items():
        assert words in await main.hover(marked), marked
    for marked, place in {
        "= l$it(": ("sun.wesl", "fn shine(sun: Sun, normal: vec3f) -> f32 {"),
        "{S$un,": ("sun.wesl", "struct Sun {"),
        "sun.bi$as": ("sun.wesl", "@if(SHADOWS) bias: f32,"),
        "package::util::tw$ice(light)": ("util.wgsl", "fn twice(x: f32) -> f32 {"),
        "import package::ut$il;": ("util.wgsl", "const SCALE = 2.0;"),
        "(ut$il::twice": ("util.wgsl", "const SCALE = 2.0;"),
        "= package::ut$il::twice": ("util.wgsl", "const SCALE = 2.0;"),
    }.items():
        assert await main.definition(marked) == place, marked
    uses = [("main.wesl", 16), ("main.wesl", 17), ("sun.wesl", 1), ("sun.wesl", 12), ("util.wgsl", 3)]
    assert await main.references("(util::tw$ice") == uses
    await editor.open(UTIL, "wgsl")
    assert await Document(editor, UTIL).references("fn tw$ice") == uses

    asked = types.SignatureHelpParams(main.id, main.at("lit(sun, $"))
    found = await main.client.text_document_signature_help_async(asked)
    assert found.signatures[0].label.endswith("shine(sun: Sun, normal: vec3f) -> f32")
    symbols = await main.client.text_document_document_symbol_async(types.DocumentSymbolParams(main.id))
    assert [each.name for each in symbols] == ["sun", "main"]
    symbols = await main.client.workspace_symbol_async(types.WorkspaceSymbolParams("shine"))
    assert [each.name for each in symbols] == ["shine"]


async def test_hover_and_navigation_in_bevy(editor):
    main = await opened(editor, OIL_MAIN)
    for marked, words in {
        "*= ti$nt": "vec4f",
        "in.col$or": "vec4f",
        "col$or.a": "vec4f",
        "es.hei$ght": "offset 0",
    }.items():
        assert words in await main.hover(marked), marked
    assert await main.definition("in: Sur$face") == ("io.wgsl", "struct Surface {")
    assert await main.definition("in.col$or") == ("io.wgsl", "@location(1) color: vec4f,")
    assert (await main.definition('"shaders/wa$ves'))[0] == "waves.wgsl"
    assert await main.references("(wa$ve(") == [("main.wgsl", 4), ("main.wgsl", 11), ("waves.wgsl", 8)]


async def test_completion_in_wesl(editor):
    main = await opened(editor, WESL_MAIN)
    for old, marked, offered, absent in [
        ("package::util;", "$", {"package", "super"}, {"normalize"}),
        ("package::util;", "package::$", {"util", "lights"}, {"twice"}),
        ("package::util;", "package::util::{SCALE, $}", {"twice", "spare"}, {"lights"}),
        ("(util::twice(light)", "(util::$", {"twice", "SCALE"}, {"normalize"}),
        ("(util::twice(light)", "($", {"lit", "Sun", "util", "light", "normalize"}, {"shine", "twice", "fog"}),
        ("lit(sun,", "lit(sun.$,", {"power", "bias"}, set()),
        ("fog.x", "$", {"fog", "light"}, set()),
        ("fog.x", "fog.$", {"x", "y"}, {"z"}),
        ("@if(SHADOWS)", "@if($)", {"SHADOWS", "FOG"}, {"light"}),
    ]:
        found = await main.completions(old, marked)
        assert offered <= found and not absent & found, marked


async def test_completion_in_bevy(editor):
    main = await opened(editor, OIL_MAIN)
    for old, marked, offered, absent in [
        ("bevy_pbr::io::Surface", "$", {"bevy_pbr", "bevy_render"}, {"normalize"}),
        ("io::Surface", "io::$", {"Surface"}, {"Older"}),
        ('waves.wgsl"', '$"', {"waves.wgsl"}, set()),
        ("    wave,", "    $", {"wave"}, {"TAU"}),
        ("in.uv.x", "in.$", {"uv", "color"}, set()),
        ("*= tint", "*= $", {"tint", "wave"}, set()),
        ("VERTEX_COLORS", "$", {"VERTEX_UVS", "QUALITY"}, {"color"}),
    ]:
        found = await main.completions(old, marked)
        assert offered <= found and not absent & found, marked


async def test_rename_in_wesl(editor):
    other = "import package::lights::sun::Sun;\n@if(DEBUG)\nfn bias(sun: Sun) -> f32 { return sun.bias * sun.power; }\n"
    main = await opened(editor, WESL_MAIN, {"shaders/other.wesl": other})
    texts = {name.rpartition("/")[2]: tidy(text) for name, text in {**WESL, "other.wesl": other}.items()}

    def replaced(old, new, *names):
        return {name: texts[name].replace(old, new) for name in names}

    assert await main.renamed("(util::tw$ice", "double") == replaced(
        "twice", "double", "main.wesl", "sun.wesl", "util.wgsl"
    )
    assert await main.renamed("shi$ne as", "glow") == replaced("shine", "glow", "main.wesl", "sun.wesl")
    assert await main.renamed("= l$it(", "glow") == replaced("lit", "glow", "main.wesl")
    assert await main.renamed("var li$ght", "glow") == {
        "main.wesl": main.text.replace("light", "glow").replace("glows", "lights")
    }
    assert await main.renamed("sun.bi$as", "gap") == {
        **replaced("bias", "gap", "main.wesl", "sun.wesl"),
        **replaced(".bias", ".gap", "other.wesl"),
    }
    await editor.open(SUN, "wgsl")
    assert await Document(editor, SUN).renamed("pow$er", "watts") == replaced(
        "power", "watts", "sun.wesl", "other.wesl"
    )
    for marked, name in [("(util::tw$ice", "spare"), ("(util::tw$ice", "shine"), ("{S$un", "main")]:
        with pytest.raises(JsonRpcException, match=name):
            await main.renamed(marked, name)


async def test_rename_in_bevy(editor):
    main = await opened(editor, OIL_MAIN)
    renamed = await main.renamed("waves: Wa$ves", "Sea")
    assert renamed == {
        "main.wgsl": main.text.replace("Waves", "Sea"),
        "waves.wgsl": tidy(OIL[WAVES]).replace("Waves", "Sea"),
    }
    with pytest.raises(JsonRpcException):
        await main.renamed("in: Sur$face", "Skin")


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "after"),
    [
        (WESL_MAIN, "-= sun.bias", "-= SCALE", "import package::util::SCALE;", "import package::util;\n"),
        (OIL_MAIN, "waves.height", "TAU", "#import bevy_render::maths::TAU", "    wave,\n}\n"),
    ],
)
async def test_an_import_is_added_and_removed(editor, name, old, new, line, after):
    main = await opened(editor, name)
    main.type(main.saved.replace(old, new))
    main.type((await main.fixes("undeclared-name"))[f"Add '{line}'"])
    assert main.text == main.saved.replace(old, new).replace(after, f"{after}{line}\n")
    await editor.expect(name)
    main.type(main.saved.replace(after, f"{after}{line}\n"))
    assert (await main.fixes("unused-import"))[
        f"Remove the import of '{line.split('::')[-1].strip(';')}'"
    ] == main.saved
    (hint,) = (each for each in main.client.diagnostics[main.uri] if each.code == "unused-import")
    assert hint.severity == types.DiagnosticSeverity.Hint and list(hint.tags) == [types.DiagnosticTag.Unnecessary]


async def test_importers_follow_a_module(editor):
    main = await opened(editor, WESL_MAIN)
    await editor.open(UTIL, "wgsl")
    editor.type(UTIL, WESL[UTIL].replace("x: f32", "x: f32, y: f32"))
    await diagnostics_where(main.client, main.uri, lambda found: "no-overload" in [each.code for each in found])
    editor.type(UTIL, WESL[UTIL])
    await editor.expect(WESL_MAIN)
    main.type(main.saved + "const A: bool = package::later::B;\n")
    await editor.expect(WESL_MAIN, "missing-module")
    editor.folder.write({"shaders/later.wesl": "const B = 1;\n"})
    await editor.expect(WESL_MAIN, "type-mismatch")
    await editor.open("shaders/later.wesl", "wgsl")
    for text, code in [("const C = 1;", "missing-item"), ("const B = 1;", "type-mismatch")]:
        editor.type("shaders/later.wesl", text)
        await editor.expect(WESL_MAIN, code)


@pytest.mark.parametrize(("name", "member"), [(WESL_MAIN, "power"), (OIL_MAIN, "wind")])
async def test_views_and_formatting(editor, name, member):
    main = await opened(editor, name)
    for view, words in {"preprocessed": member, "layout": member, "ir": "fragment", "spirv": "OpEntryPoint"}.items():
        shown = await command(main.client, "shaderLsp.view", uri=main.uri, view=view)
        assert words in shown["text"], view
        assert len({each["uri"] for each in shown["sources"] if each}) > (view != "layout"), view
    main.type(main.saved.replace("\n    ", "\n").replace(", ", ","))
    edits = await main.client.text_document_formatting_async(
        types.DocumentFormattingParams(main.id, types.FormattingOptions(4, True))
    )
    assert applied(main.text, edits) == main.saved


async def test_calls_links_hints_and_tokens(editor):
    main = await opened(editor, WESL_MAIN)
    client, whole = main.client, types.Range(types.Position(0, 0), main.at("(light));\n}$"))
    asked = types.CallHierarchyPrepareParams(main.id, main.at("(util::tw$ice"))
    (item,) = await client.text_document_prepare_call_hierarchy_async(asked)
    calls = await client.call_hierarchy_incoming_calls_async(types.CallHierarchyIncomingCallsParams(item))
    assert sorted(main.path(each.from_.uri).name for each in calls) == ["main.wesl", "sun.wesl"]
    links = await client.text_document_document_link_async(types.DocumentLinkParams(main.id))
    assert sorted(main.path(each.target).name for each in links) == ["sun.wesl", "util.wgsl"]
    hints = await client.text_document_inlay_hint_async(types.InlayHintParams(main.id, whole))
    assert main.at("var light$") in [each.position for each in hints]
    tokens = await client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(main.id))
    assert set(accumulate(tokens.data[::5])) == {0, 3, 6, 7, 15, 16}  # no branch is coloured as inactive
