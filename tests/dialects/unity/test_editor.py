import random

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from shader_lsp.source.text import SourceFile
from tests.support.client import diagnostics_where, hover_at
from tests.support.unity import LIT, PROJECT

NAME = "Assets/a.shader"


async def opened(editor, text=LIT, **more):
    await editor.start({**PROJECT, NAME: text, **more})
    await editor.open(NAME, "shaderlab")
    return types.TextDocumentIdentifier(editor.uri(NAME))


def at(marked, text=LIT):
    """The position of the `$` in a piece of the text."""
    before, _, after = marked.partition("$")
    return types.Position(*SourceFile("", text).position(text.index(before + after) + len(before)))


def applied(text, edits):
    file = SourceFile("", text)
    for each in sorted(edits, key=lambda each: each.range.start, reverse=True):
        start, end = (file.offset(it.line, it.character) for it in (each.range.start, each.range.end))
        text = text[:start] + each.new_text + text[end:]
    return text


async def renamed(editor, marked, new_name, name=NAME):
    """The new texts, by the files' names."""
    text = (editor.folder.root / name).read_text()
    asked = types.RenameParams(types.TextDocumentIdentifier(editor.uri(name)), at(marked, text), new_name)
    edit = await editor.client.text_document_rename_async(asked)
    changes = {each.text_document.uri.rpartition("/")[2]: each.edits for each in edit.document_changes}
    return {each: applied((editor.folder.root / "Assets" / each).read_text(), own) for each, own in changes.items()}


async def test_hover_outline_and_folding(editor):
    document, client = await opened(editor), editor.client
    for marked, words in {
        "Bl$end": "The fragment is multiplied",
        "OneMinus$SrcAlpha": "1 minus the fragment's alpha",
        "[_C$ull]": '[Enum(Off, 0, Back, 2)] _Cull ("Cull", Float) = 2',
        "[Main$Texture]": "Material.mainTexture",
        '"Geo$metry+1"': "Queue 2000",
        "HLSLINC$LUDE": "put before every HLSLPROGRAM",
        "shader_fe$ature": "Only those that materials use",
        "return _Ti$nt.a": "half4 _Tint",
    }.items():
        place = at(marked)
        assert words in (await hover_at(client, document.uri, place.line, place.character)).contents.value

    def names(symbols):
        return [(each.name, names(each.children)) if each.children else each.name for each in symbols]

    (root,) = await client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    properties, (subshader, inside) = names(root.children)
    assert (root.name, subshader) == ("Example/Lit", "SubShader 0")
    assert properties == ("Properties", ["_BaseMap", "_Tint", "_Glow", "_Cull"])
    assert inside[1:] == ["vert", ("Forward", ["_BaseMap", "sampler_BaseMap", "frag"]), ("Pass 1", ["frag"])]

    folds = await client.text_document_folding_range_async(types.FoldingRangeParams(document))
    assert {(2, 7), (13, 19), (21, 38), (33, 34)} <= {(each.start_line, each.end_line) for each in folds}


async def test_completion(editor):
    document = await opened(editor)
    for old, marked, offered, absent in [
        ("Blend SrcAlpha OneMinusSrcAlpha", "Blend One $", "OneMinusDstColor", "Cull"),
        ("Blend SrcAlpha OneMinusSrcAlpha", "ZW$", "ZWrite", "SubShader"),
        ("Blend SrcAlpha OneMinusSrcAlpha", "Stencil { Pass $ }", "IncrWrap", "Always"),
        ("Cull [_Cull]", "Cull [$]", "_Cull", "HDR"),
        ("[Toggle]", "[$]", "HDR", "_Cull"),
        ("Color) = (1, 1, 1, 1)", "$", "2DArray", "Cull"),
        ('"DepthOnly"', '"Sha$"', "ShadowCaster", "Geometry"),
        ('"Queue" = "Geometry+1"', "$", '"RenderType"', "Cull"),
        ("Fallback Off", "// $", None, "Fallback"),
        ("shader_feature _GLOW_ON", "multi$", "multi_compile_fog", "float4"),
        ("fragment frag", "fragment $", "frag", "float4"),
        ("_Tint.a", "_Ti$", "_Tint", "Cull"),
    ]:
        text = LIT.replace(old, marked, 1)
        editor.type(NAME, text.replace("$", ""))
        found = await editor.client.text_document_completion_async(
            types.CompletionParams(document, types.Position(*SourceFile("", text).position(text.index("$"))))
        )
        labels = {each.label for each in found.items}
        assert (offered in labels if offered else not labels, absent in labels) == (True, False), marked


async def test_a_property_is_linked_to_its_variable(editor):
    document, client = await opened(editor), editor.client
    for start, end in [
        ('_Ti$nt ("', "half4 $_Tint"),
        ("half4 _Ti$nt", '$_Tint ("'),
        ("_Ti$nt.a", "half4 $_Tint"),
        ("[_Cu$ll]", '$_Cull ("'),
        ("vertex ve$rt", "float4 $vert"),
        ("fragment fr$ag", "half4 $frag(float2"),
    ]:
        found = await client.text_document_definition_async(types.DefinitionParams(document, at(start)))
        assert [each.range.start for each in found] == [at(end)], start
    asked = types.ReferenceParams(types.ReferenceContext(include_declaration=True), document, at('$_Tint ("'))
    assert len(await client.text_document_references_async(asked)) == LIT.count("_Tint")


async def test_rename(editor):
    await opened(editor)
    for marked in ('$_BaseMap ("', "Texture2D $_BaseMap"):
        assert await renamed(editor, marked, "_Albedo") == {"a.shader": LIT.replace("_BaseMap", "_Albedo")}
    assert "materials" in editor.client.messages[-1].message
    assert await renamed(editor, "$_Tint.a", "_Hue") == {"a.shader": LIT.replace("_Tint", "_Hue")}
    assert await renamed(editor, "[$_Cull]", "_Side") == {"a.shader": LIT.replace("_Cull", "_Side")}
    assert await renamed(editor, "$_Glow", "_Lit") == {
        "a.shader": LIT.replace("_Glow", "_Lit").replace("_GLOW", "_LIT")
    }
    both = LIT.replace("vert\n", "place\n").replace("vert(", "place(")
    assert await renamed(editor, "float4 $vert", "place") == {"a.shader": both}
    one = LIT.replace("fragment frag", "fragment shade", 1).replace("frag(float2", "shade(float2")
    assert await renamed(editor, "fragment $frag", "shade") == {"a.shader": one}
    for taken in ("_Cull", "uv", "ToClip", "float", "lerp", "two words"):
        with pytest.raises(JsonRpcException, match="Cannot rename"):
            await renamed(editor, "$_Tint.a", taken)


async def test_a_rename_follows_a_header_to_the_other_shaders_that_share_it(editor):
    text = LIT.replace("half4 _Tint;", "float _Gain;").replace("CBUFFER_END", 'CBUFFER_END\n#include "tint.hlsl"')
    await opened(editor, text, **{"Assets/b.shader": text, "Assets/tint.hlsl": "half4 _Tint;\n"})
    await editor.open("Assets/tint.hlsl", "hlsl")
    new = text.replace("_Tint", "_Hue")
    expected = {"a.shader": new, "b.shader": new, "tint.hlsl": "half4 _Hue;\n"}
    assert await renamed(editor, '$_Tint ("', "_Hue") == expected
    assert await renamed(editor, "$_Tint", "_Hue", "Assets/tint.hlsl") == expected


async def test_a_rename_never_changes_a_package(editor):
    text = LIT.replace("half4 _Tint;", "float _Gain;").replace(
        'Core.hlsl"', 'Core.hlsl"\n#include "Packages/com.a.b/tint.hlsl"'
    )
    await opened(editor, text, **{"Library/PackageCache/com.a.b@1/tint.hlsl": "half4 _Tint;\n"})
    with pytest.raises(JsonRpcException, match="not the project's to change"):
        await renamed(editor, '$_Tint ("', "_Hue")


async def test_keywords_are_variants_to_pick(editor):
    await opened(editor, LIT.replace("_Tint * 2", "_Tnit"))
    await editor.expect(NAME)
    assert "_GLOW_ON=1" in (await editor.context(NAME))["variants"]
    await editor.context(NAME, choose={"variant": "_GLOW_ON=1"})
    await editor.expect(NAME, "undeclared-name")


async def test_formatting(editor):
    messy = LIT.replace("        Cull [", "Cull [").replace(") * _Tint", ")*_Tint")
    document, options = await opened(editor, messy), types.FormattingOptions(tab_size=4, insert_spaces=True)
    edits = await editor.client.text_document_formatting_async(types.DocumentFormattingParams(document, options))
    assert applied(messy, edits) == LIT
    asked = types.DocumentOnTypeFormattingParams(document, at("*_Tint;$", messy), ";", options)
    edits = await editor.client.text_document_on_type_formatting_async(asked)
    assert applied(messy, edits) == messy.replace(")*_Tint", ") * _Tint")


async def test_after_edits_it_shows_what_a_fresh_check_does(editor):
    document, dice, text = await opened(editor), random.Random(20), LIT
    for _ in range(12):
        lines = dice.choice([text, LIT]).split("\n")
        lines.insert(dice.randrange(1, len(lines) - 1), lines.pop(dice.randrange(1, len(lines) - 1)))
        editor.type(NAME, text := "\n".join(lines))
        editor.folder.write({"Assets/fresh.shader": text})
        fresh = (each for each in editor.folder.check("Assets/fresh.shader") if each["path"].endswith(".shader"))
        wanted = sorted((each["line"] - 1, each["code"]) for each in fresh)

        def is_same(found, wanted=wanted):
            shown = (each for each in found if each.severity != types.DiagnosticSeverity.Hint)
            return sorted((each.range.start.line, each.code) for each in shown) == wanted

        assert is_same(await diagnostics_where(editor.client, document.uri, is_same))
