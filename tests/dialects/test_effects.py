"""What effects for FXC and for ReShade share: the editor's features, the formatter, and soundness under edits."""

import os
import random
from contextlib import suppress

import pytest
from lsprotocol import types

from shader_lsp.api.views import VIEWS
from shader_lsp.formatting.errors import FormatError
from shader_lsp.ide.diagnostics.collect import diagnostics
from shader_lsp.source.text import SourceFile
from tests.support.client import hover_at
from tests.support.edits import check_random_edits
from tests.support.effects import DIRECT3D_9, DIRECT3D_11, EFFECTS, RESHADE
from tests.support.formatting import check_format, check_reindented, formatting
from tests.support.mutations import mutated
from tests.support.snippets import Shader

ROUNDS = int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "80"))
FRAGMENTS = ["technique T {", "pass {", "< a = 1; >", "= sampler_state {", "compile ps_2_0 Paint()", "namespace N {"]


def at(text, marked):
    before, _, after = marked.partition("$")
    return types.Position(*SourceFile("", text).position(text.index(before + after) + len(before)))


async def opened(editor, text):
    await editor.start({"a.fx": text})
    await editor.open("a.fx", "hlsl")
    return types.TextDocumentIdentifier(editor.uri("a.fx"))


@pytest.mark.parametrize(
    ("text", "use", "outline"),
    [
        (DIRECT3D_9, "Pa$int(0.5)", ["Transform", "Tint", "Picture", "Reader", "Place", "Paint", ("Draw", ["First"])]),
        (DIRECT3D_11, "Pa$int())", ["Picture", "Smooth", "Additive", "Place", "Paint", ("Draw", ["First"])]),
        (
            RESHADE,
            "= Pa$int",
            ["Gain", ("Glow", ["Half", "Reader", "Writer", "Fill"]), "Paint", ("Brighten", ["Last"])],
        ),
    ],
    ids=list(EFFECTS),
)
async def test_a_pass_leads_to_its_entry_point(editor, text, use, outline):
    document, client = await opened(editor, text), editor.client
    found = await client.text_document_definition_async(types.DefinitionParams(document, at(text, use)))
    assert found[0].range.start == at(text, "float4 $Paint")
    edit = await client.text_document_rename_async(types.RenameParams(document, at(text, use), "Shade"))
    assert len(edit.document_changes[0].edits) == 2

    def names(symbols):
        return [(each.name, names(each.children)) if each.children else each.name for each in symbols]

    assert names(await client.text_document_document_symbol_async(types.DocumentSymbolParams(document))) == outline


@pytest.mark.parametrize(
    ("text", "offers", "hovers"),
    [
        (
            DIRECT3D_9,
            {"$MinFilter": "AddressU", "= $LINEAR": "Point", "compile $ps": "ps_2_0", "$ZEnable": "CullMode"},
            {"tex$2D(": "filtered", "Min$Filter": "MinFilter"},
        ),
        (
            RESHADE,
            {"$ui_min": "ui_max", "= $RGBA16F": "RG8", "$PixelShader": "RenderTarget", "Glow::$Reader": "Writer"},
            {"tex2D$store": "Writes one texel", "ui_t$ype": "widget", "Dispatch$SizeX": "How many groups"},
        ),
    ],
    ids=["fxc", "reshade"],
)
async def test_completion_and_hover(editor, text, offers, hovers):
    document, client = await opened(editor, text), editor.client
    for marked, label in offers.items():
        found = await client.text_document_completion_async(types.CompletionParams(document, at(text, marked)))
        assert label in [each.label for each in found.items], marked
    for marked, words in hovers.items():
        place = at(text, marked)
        found = await hover_at(client, document.uri, place.line, place.character)
        assert found and words in found.contents.value, marked


@pytest.mark.parametrize("name", EFFECTS)
def test_formatting_restores_the_indentation(name):
    check_reindented(EFFECTS[name], "hlsl")


def test_formatting_annotations():
    check_format(
        """
        float a<string name="A";float most=2;> =1;
        uniform int b < SLIDER
        ui_label="B";
        CATEGORY
        > =2;
        bool f(int c, int d) { return c<d; }
        """,
        """
        float a < string name = "A"; float most = 2; > = 1;
        uniform int b < SLIDER
            ui_label = "B";
            CATEGORY
        > = 2;
        bool f(int c, int d) { return c < d; }
        """,
        "hlsl",
    )


@pytest.mark.parametrize("name", EFFECTS)
def test_edits_give_what_a_fresh_analysis_does(name):
    check_random_edits(name, "a.fx", {"a.fx": EFFECTS[name]}, FRAGMENTS, steps=ROUNDS // 4)


@pytest.mark.parametrize("name", EFFECTS)
def test_mutated_effects_are_answered(name):
    rng, shader, faulty = random.Random(name), Shader(EFFECTS[name], "a.fx", lints=True), 0
    for _ in range(ROUNDS):
        shader.set_text(text := mutated(EFFECTS[name], rng, rng.choice(list(EFFECTS.values()))))
        found = [*diagnostics(shader.analysis, hints=True), *shader.diagnostics]
        assert not [each.message for each in found if each.code == "internal-error"], text
        assert all(0 <= it.start <= it.end <= len(it.file.text) for it in (each.location for each in found)), text
        assert not any("shader-lsp failed" in view(shader.analyzed).text for view in VIEWS.values()), text
        with suppress(FormatError):
            assert "".join(formatting(text, "hlsl").text.split()) == "".join(text.split())
        faulty += bool(found)
    assert faulty > ROUNDS / 4
