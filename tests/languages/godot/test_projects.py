import pytest

from tests.ide.markers import Marked

GODOT3 = "shader_type canvas_item;\nuniform vec4 a : hint_color;\n"
PROJECT = {
    "game/project.godot": "config_version=5\n",
    "game/art/a.gdshader": """
        shader_type canvas_item;
        uniform float gain;
        #include "res://lib/glow.gdshaderinc"
        #include "../lib/glow.gdshaderinc"
    """,
    "game/lib/glow.gdshaderinc": "void vertex() { VERTEX *= gain; }\n",
    "other/lib/glow.gdshaderinc": "wrong\n",
}


def test_res_is_the_projects_folder_and_a_file_is_included_once(folder):
    folder.write(PROJECT)
    assert folder.codes("game/art/a.gdshader") == []


def test_an_include_is_checked_in_its_includer(folder):
    shader = 'shader_type canvas_item;\nuniform float gain;\n#include "res://lib/glow.gdshaderinc"\n'
    wrong = "void vertex() { VERTEX.z = gain; }\n"
    folder.write({**PROJECT, "game/art/a.gdshader": shader, "game/lib/glow.gdshaderinc": wrong})
    assert folder.codes("game/lib/glow.gdshaderinc")[0] == "invalid-swizzle"


def test_an_include_by_itself_is_checked_leniently(folder):
    text = "#if FANCY\n#endif\nvoid vertex() { VERTEX.z = gain; POINT_SIZE = 1; }\n"
    folder.write({"a.gdshaderinc": text})
    found = [(each["code"], each["severity"]) for each in folder.check("a.gdshaderinc")]
    assert found == [("not-checked", "information"), ("type-mismatch", "error")]


def test_another_renderer_can_be_chosen(folder):
    shader = "shader_type sky;\n#if CURRENT_RENDERER == RENDERER_COMPATIBILITY\n#error old\n#endif\n"
    folder.write({"a.gdshader": shader, "shader-lsp.toml": 'defines = { CURRENT_RENDERER = "RENDERER_COMPATIBILITY" }'})
    assert folder.codes("a.gdshader") == ["error-directive"]


@pytest.mark.parametrize(
    ("files", "name"),
    [({"project.godot": "; old\r\nconfig_version=4\r\n"}, "art/a.gdshader"), ({}, "a.shader")],
)
def test_a_godot_3_shader_gets_one_note(folder, files, name):
    folder.write({**files, name: GODOT3})
    (note,) = folder.check(name)
    assert note["code"] == "unsupported-dialect"
    assert "Godot 3" in note["message"]


@pytest.mark.parametrize("name", ["a.gdshader", "a.shader", "a.glsl"])
def test_a_godot_4_project_is_told_the_new_names(folder, name):
    folder.write({"project.godot": "config_version=5\n", name: GODOT3})
    assert folder.codes(name) == ["godot3-name"]


async def test_an_editor_that_calls_the_file_glsl_still_gets_godots_rules(editor):
    await editor.start(PROJECT | {"game/lib/glow.gdshaderinc": "uniform vec4 a : hint_color;\n"})
    await editor.open("game/lib/glow.gdshaderinc", "glsl")
    await editor.expect("game/lib/glow.gdshaderinc", "godot3-name")


def test_the_formatter_knows_hints_and_modes(folder):
    folder.write(
        {"a.gdshader": "shader_type sky ;\nrender_mode disable_fog,use_debanding;\nuniform int a:hint_range(0,9)=1;\n"}
    )
    folder.run("format", "a.gdshader")
    assert (folder.root / "a.gdshader").read_text("utf-8").splitlines() == [
        "shader_type sky;",
        "render_mode disable_fog, use_debanding;",
        "uniform int a : hint_range(0, 9) = 1;",
    ]


def test_completion_lists_the_files_below_res(folder):
    folder.write(PROJECT)
    shader = Marked("godot", '#include "res://lib/$0', name=str(folder.root / "game/art/b.gdshader"))
    assert shader.offered() == ["glow.gdshaderinc"]


def test_an_include_by_its_uid(folder):
    shader = 'shader_type canvas_item;\n#include "uid://{}"\nvoid fragment() {{ COLOR.r = HALF; }}\n'
    library = {"lib/a.gdshaderinc": "const float HALF = 0.5;\n", "lib/a.gdshaderinc.uid": "uid://b3x\n"}
    folder.write({**library, "a.gdshader": shader.format("b3x"), "b.gdshader": shader.format("gone")})
    assert (folder.codes("a.gdshader"), folder.codes("b.gdshader")) == ([], ["missing-include"])
