"""Files with several stages, through the command line and a real server."""

import json
import os
import random

import pytest
from lsprotocol import types

from tests.support.client import command, edit, hover_at
from tests.support.mutations import mutated

SECTIONS = """\
#shader vertex
#version 330 core
layout(std140) uniform Camera { float zoom; vec3 eye; };
out vec2 place;
void main() { place = eye.xy * zoom; gl_Position = vec4(place, 0.0, 1.0); }

#shader fragment
#version 330 core
in vec2 place;
out vec4 colour;
void main() { colour = vec4(place, 0.0, 1.0); }
"""
SOKOL = """\
@block maths
float twice(float x) { return x * 2.0; }
@end
@vs corner
@include_block maths
in vec4 position;
out float shade;
void main() { shade = twice(position.x); gl_Position = position; }
@end
@fs paint
in float shade;
out vec4 colour;
@include_block maths
void main() { colour = vec4(twice(shade)); }
@end
@program flat corner paint
"""
SLANG = """\
#version 450
layout(push_constant) uniform Push { float gain; } params;
#pragma stage vertex
layout(location = 0) out vec2 place;
void main() { place = vec2(params.gain); gl_Position = vec4(1.0); }
#pragma stage fragment
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(place, params.gain, 1.0); }
"""
GODOT = """\
#[versions]
coarse = "#define STEPS 1";
fine = "#define STEPS 4\\n#define FINE";
#[compute]
#version 450
#VERSION_DEFINES
layout(local_size_x = STEPS) in;
void main() {
#ifdef FINE
    float share = 0.25;
#endif
}
"""
FILES = {"a.shader": SECTIONS, "sokol.glsl": SOKOL, "a.slang": SLANG, "godot.glsl": GODOT}


def found(folder, name, text, *arguments):
    folder.write({name: text})
    return [(each["line"], each["code"]) for each in folder.check(name, *arguments)]


def at(text, needle):
    before = text[: text.index(needle)]
    return types.Position(before.count("\n"), len(before.rpartition("\n")[2]))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_right_file_is_fully_checked(folder, name, encoding):
    folder.write({name: f"// é\n{FILES[name]}".replace("\n", "\r\n").encode(encoding)})
    (entry,) = json.loads(folder.run("check", "--format", "json", ".")[1])
    assert (entry["diagnostics"], entry["checked"]) == ([], "fully")


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("a.shader", "colour = vec4(place", "colour = vec4(eye.xy", [(11, "undeclared-name")]),
        ("a.shader", "in vec2 place", "in vec3 other; in vec2 place", [(9, "unfed-input")]),
        ("a.shader", "#shader fragment", "#shader fragmnt", [(7, "invalid-section")]),
        ("a.shader", "#shader fragment", "/*\n#shader geometry\n*/\n#shader fragment /* a\nb */", []),
        ("sokol.glsl", "x * 2.0", "y * 2.0", [(2, "undeclared-name")]),
        ("sokol.glsl", "flat corner", "flat corne", [(16, "invalid-section")]),
        ("sokol.glsl", "@end\n@fs", "@fs", [(4, "invalid-section")]),
        (
            "sokol.glsl",
            "@include_block maths\nin",
            "@include_block math\nin",
            [(5, "invalid-section"), (8, "not-checked")],
        ),
        ("sokol.glsl", "@include_block maths\nin", "@include maths.glsl\nin", [(5, "not-checked"), (8, "not-checked")]),
        ("a.slang", "float gain; }", "float gain; flot b; }", [(2, "unknown-type")]),
        ("godot.glsl", "0.25", "vec2(STEPS)", [(10, "type-mismatch")]),
        ("godot.glsl", "#[compute]", "#[comptue]", [(4, "invalid-section")]),
    ],
)
def test_a_fault_is_reported_once_on_its_line(folder, name, old, new, expected):
    assert old in FILES[name]
    assert found(folder, name, FILES[name].replace(old, new)) == expected


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (
            "a.shader",
            "in vec2 place;\nout vec4 colour;\nvoid main() { colour = vec4(place,",
            "in vec3 place;\nout vec4 colour;\nvoid main() { colour = vec4(place.xy,",
        ),
        (
            "a.slang",
            "in vec2 place;\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(place,",
            "in vec3 place;\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(place.xy,",
        ),
        (
            "sokol.glsl",
            "in float shade;\nout vec4 colour;\n@include_block maths\nvoid main() { colour = vec4(twice(shade",
            "in vec2 shade;\nout vec4 colour;\n@include_block maths\nvoid main() { colour = vec4(twice(shade.x",
        ),
    ],
)
def test_the_stages_are_checked_against_each_other(folder, name, old, new):
    assert {code for _, code in found(folder, name, FILES[name].replace(old, new))} == {"interface-mismatch"}


def test_shared_code_is_unused_only_if_no_stage_uses_it(folder):
    text = "const float ONE = 1.0;\n" + SECTIONS.replace("0.0, 1.0); }\n\n", "0.0, ONE); }\n\n")
    assert [each for each in found(folder, "a.glsl", text, "--hints") if each[0] == 1] == []


def test_a_libretro_stage_may_start_in_an_included_file(folder):
    head, _, rest = SLANG.partition("#pragma stage vertex")
    vertex, marker, fragment = rest.partition("#pragma stage fragment")
    folder.write({"stage.inc": f"#pragma stage vertex{vertex}"})
    text = f'{head}#include "stage.inc"\n#pragma include_optional "absent.inc"\n{marker}{fragment}'
    assert found(folder, "a.slang", text) == []
    folder.write({"stage.inc": f"#pragma stage vertex{vertex.replace('gl_Position', 'discard; gl_Position')}"})
    assert [each["path"] for each in folder.check("a.slang")] == ["stage.inc", "a.slang"]


def test_the_commands_take_one_program_or_all(folder):
    folder.write({"a.slang": SLANG})
    (entry,) = json.loads(folder.run("layout", "--format", "json", "a.slang")[1])
    assert [each["name"] for each in entry["blocks"]] == ["Push"]
    contexts = json.loads(folder.run("context", "--format", "json", "a.slang")[1])
    assert [(each["program"], each["stage"]) for each in contexts] == [("vertex", "vert"), ("fragment", "frag")]
    assert folder.run("spirv", "a.slang", "-o", "a.spv")[0] == 2
    assert folder.run("spirv", "a.slang", "--stage", "frag", "-o", "b.spv")[0] == 0
    assert folder.run("spirv", "a.slang", "--out-dir", "out")[0] == 0
    written = {each.name: each.read_bytes() for each in folder.root.rglob("*.spv")}
    assert sorted(written) == ["a.slang.fragment.spv", "a.slang.vertex.spv", "b.spv"]
    assert written["b.spv"] == written["a.slang.fragment.spv"] != written["a.slang.vertex.spv"]
    assert folder.codes("a.slang", "--program", "nope") == ["unreadable-file"]


def test_blocks_that_multiply_are_refused(folder):
    blocks = "".join(f"@block b{n + 1}\n@include_block b{n} b{n}\n@end\n" for n in range(60))
    text = f"@block b0\nfloat x;\n@end\n{blocks}@vs a\n@include_block b60\n@end\n"
    assert found(folder, "a.glsl", text) == [(1, "limit-exceeded")]


@pytest.mark.parametrize("name", FILES)
def test_mutated_files_are_answered(folder, name):
    rng, rounds = random.Random(name), int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "30"))
    texts = {f"{n}{name}": mutated(FILES[name], rng, rng.choice([*FILES.values()])) for n in range(rounds)}
    folder.write({each: text.encode(errors="replace") for each, text in texts.items()})
    codes = folder.codes("-j1", ".")
    assert codes and "internal-error" not in codes


async def test_features_work_at_the_files_own_positions(editor):
    await editor.start({"a.shader": SECTIONS})
    await editor.open("a.shader")
    uri, client = editor.uri("a.shader"), editor.client
    document, eye = types.TextDocumentIdentifier(uri), at(SECTIONS, "eye;")
    hover = await hover_at(client, uri, eye.line, eye.character)
    assert "16" in hover.contents.value and hover.range.start == eye
    assert await hover_at(client, uri, 6, 3) is None
    use = at(SECTIONS, "place, 0.0, 1.0); }\n"[:5] + ", 0.0, 1.0); }\n\n")
    (target,) = await client.text_document_definition_async(types.DefinitionParams(document, use))
    assert (target.uri, target.range.start) == (uri, at(SECTIONS, "place;"))
    view = await command(client, "shaderLsp.view", uri=uri, view="tree", position={"line": 10, "character": 0})
    assert "colour" in view["text"] and "zoom" not in view["text"]
    assert {each["line"] for each in view["sources"] if each} <= {8, 9, 10}
    outline = await client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    assert [each.range.start.line for each in outline if each.name == "main"] == [4, 10]

    editor.type("a.shader", SECTIONS.replace("colour =", "color ="))
    assert (await editor.expect("a.shader", "undeclared-name"))[0].range.start.line == 10
    edit(client, uri, 9, (2, 0), (2, 0), "\n\n")  # the fragment stage's text stays, and moves
    await hover_at(client, uri, 0, 0)
    while editor.shown("a.shader")[0].range.start.line != 12:
        await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)


@pytest.mark.parametrize(("name", "lines"), [("twice(shade", [1, 7, 13]), ("shade;", [6, 7, 10, 13])])
async def test_a_rename_covers_every_stage_once(editor, name, lines):
    await editor.start({"a.glsl": SOKOL})
    await editor.open("a.glsl")
    document = types.TextDocumentIdentifier(editor.uri("a.glsl"))
    result = await editor.client.text_document_rename_async(types.RenameParams(document, at(SOKOL, name), "other"))
    (change,) = result.document_changes
    assert sorted(each.range.start.line for each in change.edits) == lines
