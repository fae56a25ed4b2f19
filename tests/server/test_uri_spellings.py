"""The server, in a project whose includes and URIs spell one file in several ways."""

import os
from urllib.parse import quote

import pytest
from lsprotocol import types

from shader_lsp.source import limits
from tests.support.client import diagnostics_where, hover_at, open_document

HEADER = "#pragma once\ncbuffer Scene { float3 sun; float gain; };\n"
SKY = '#include "common/scene.hlsli"\n#include "..\\Shaders\\COMMON\\Scene.HLSLI"\n'
SEA = '#include "COMMON\\SCENE.hlsli"\n'
MAIN = "float4 main() : SV_Target { return gain; }\n"
FILES = {"Shaders/Common/Scene.hlsli": HEADER, "Shaders/Sky.hlsl": SKY + MAIN, "Shaders/Sea.hlsl": SEA + MAIN}


def as_vs_code_spells(path):
    return path.as_uri() if os.name != "nt" else f"file:///{quote(path.drive.lower() + path.as_posix()[2:])}"


async def renamed_places(client, uri, line, character):
    params = types.RenameParams(types.TextDocumentIdentifier(uri), types.Position(line, character), "exposure")
    edit = await client.text_document_rename_async(params)
    changes = edit.changes or {each.text_document.uri: each.edits for each in edit.document_changes}
    return {uri: [(each.range.start.line, each.range.start.character) for each in changes[uri]] for uri in changes}


async def test_it_checks_hovers_and_renames_with_mixed_case_includes(editor):
    await editor.start(FILES, profile="neovim")
    client, root, column = editor.client, editor.folder.root, MAIN.index("gain")
    other_case = root / "shaders/common/SCENE.hlsli"
    header = as_vs_code_spells(other_case if other_case.exists() else root / "Shaders/Common/Scene.hlsli")
    sky = as_vs_code_spells(root / "Shaders/Sky.hlsl")

    found = await open_document(client, sky, SKY + MAIN + "static float x = nope;\n", "hlsl")
    assert [each.code for each in found if each.severity == types.DiagnosticSeverity.Error] == ["undeclared-name"]
    await open_document(client, sky, SKY + MAIN, "hlsl")
    assert "offset 12" in (await hover_at(client, sky, 2, column)).contents.value.lower().replace("*", "")

    unsaved = HEADER.replace("float gain", "\nfloat4 fog; float gain")
    await open_document(client, header, unsaved, "hlsl")
    assert "offset 32" in (await hover_at(client, sky, 2, column)).contents.value.lower().replace("*", "")
    places = await renamed_places(client, sky, 2, column)
    assert (places.pop(header), places.pop(sky)) == ([(2, len("float4 fog; float "))], [(2, column)])
    assert [(uri.rpartition("/Shaders/")[2], edits) for uri, edits in places.items()] == [("Sea.hlsl", [(1, column)])]


@pytest.mark.skipif(os.name == "nt", reason="making a link takes a privilege on Windows")
async def test_a_header_that_is_open_through_a_link_is_the_same_header(editor):
    editor.folder.write(FILES)
    (editor.folder.root / "Alias").symlink_to("Shaders/Common")
    await editor.start({}, profile="neovim")
    header, column = editor.uri("Alias/Scene.hlsli"), MAIN.index("gain")
    await open_document(editor.client, header, f"\n{HEADER}", "hlsl")
    assert await renamed_places(editor.client, header, 2, 35) == {
        header: [(2, 34)],
        editor.uri("Shaders/Sky.hlsl"): [(2, column)],
        editor.uri("Shaders/Sea.hlsl"): [(1, column)],
    }


async def test_deep_code_gets_the_limits_message(editor):
    await editor.start({})
    depth, uri = limits.CALL_DEPTH // 2, editor.uri("deep.frag")
    await open_document(editor.client, uri, f"#version 450\nfloat x = {'abs(' * depth}1.0{')' * depth};\n")
    await diagnostics_where(editor.client, uri, lambda found: "limit-exceeded" in [each.code for each in found])
