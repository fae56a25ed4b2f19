import pytest
from lsprotocol import types

from tests.support.client import hover_at

PROPERTIES = {"shaders/shaders.properties": "iris.features.optional = SSBO \\\n  CUSTOM_IMAGES\n"}
STUB = '#version 330 compatibility\n#include "/program/sky.glsl"\n'


def pack(folder, program, name="world0/composite.fsh", **more):
    folder.write({**PROPERTIES, f"shaders/{name}": STUB, "shaders/program/sky.glsl": program, **more})
    return f"shaders/{name}"


@pytest.mark.parametrize("sign", ["shaders.properties", "final.fsh", "world0/gbuffers_water.vsh"])
def test_a_pack_is_recognised_by_its_folder(folder, sign):
    folder.write({f"shaders/{sign}": "", "shaders/lib/a.glsl": "float x;\n"})
    assert folder.context("shaders/lib/a.glsl")["dialect"] == "minecraft"
    assert folder.context("--dialect", "none", "shaders/lib/a.glsl")["dialect"] is None


def test_another_folder_of_shaders_is_no_pack_unless_you_say_so(folder):
    folder.write({"shaders/sky.fsh": "#version 330\nconst int version = MC_VERSION;\nvoid main() {}\n"})
    assert folder.codes("shaders/sky.fsh") == ["undeclared-name"]
    assert folder.codes("--dialect", "minecraft", "shaders/sky.fsh") == []


@pytest.mark.parametrize(("ending", "stage"), [("vsh", "vert"), ("fsh", "frag"), ("gsh", "geom"), ("csh", "comp")])
def test_a_shared_program_is_read_through_its_stub(folder, ending, stage):
    stub = pack(folder, "void main() {}\n", f"world0/composite.{ending}")
    context = folder.context("shaders/program/sky.glsl")
    assert (context["includer"], context["stage"], context["guessedIncludes"]) == (stub, stage, [])


def test_the_loaders_macros(folder):
    text = """
        #if !defined IS_IRIS || !defined IRIS_FEATURE_CUSTOM_IMAGES || defined IRIS_FEATURE_REVERSED_CULLING
        #error not the loader
        #endif
        uniform int renderStage;
        void main() { if (renderStage == MC_RENDER_STAGE_STARS) gl_FragDepth = MC_HAND_DEPTH + MC_HAND_DEPT; }
    """
    errors = [each["message"] for each in folder.check(pack(folder, text)) if each["code"] != "include-error"]
    assert [message.split("'")[1] for message in errors] == ["MC_HAND_DEPT"]


def test_the_loaders_preprocessor_is_lenient(folder):
    text = """
        #define FOG 1.5
        #version 120
        #define FOG 2.5
        #if FOG < 2
        #error the first one won
        #endif
        uniform sampler2D gtexture;
        void main() { gl_FragData[0] = texture(gtexture, gl_TexCoord[0].xy); }
    """
    folder.write({"shaders/final.fsh": text})
    assert folder.codes("shaders/final.fsh") == []


def test_a_mods_program_has_what_the_mod_declares(folder):
    body = "#ifdef DISTANT_HORIZONS\ngl_Position = vec4(dhMaterialId == DH_BLOCK_LAVA);\n#else\n#error\n#endif"
    text = f"void main() {{\n{body}\n}}\n"
    assert folder.codes(pack(folder, text, "dh_terrain.vsh")) == []
    assert "error-directive" in folder.codes(pack(folder, text, "gbuffers_terrain.vsh"))


def test_a_program_is_read_with_the_option_that_turns_it_on(folder):
    stub = pack(folder, "#ifndef BLUR\n#error off\n#endif\n#ifndef MORE\n#error off\n#endif\nvoid main() {}\n")
    folder.write({"shaders/shaders.properties": "program.world0/composite.enabled = BLUR\n"})
    assert [(each["line"], each["severity"]) for each in folder.check(stub)] == [(5, "information")]


def test_what_only_iris_lets_through_is_a_warning(folder):
    library = "float unused() { return wetness; }\nfloat used() { return blindness; }\n"
    text = '#include "/lib.glsl"\nvoid main() { gl_Position = vec4(vaPosition, used()); }\n'
    found = folder.check(pack(folder, text, "gbuffers_line.vsh", **{"shaders/lib.glsl": library}))
    names = {each["message"].split("'")[1]: each["severity"] for each in found if each["code"] == "undeclared-name"}
    assert names == {"wetness": "warning", "blindness": "error", "vaPosition": "warning"}


def test_a_wrong_type_is_a_warning(folder):
    text = """
        #version 330 compatibility
        uniform float worldTime;
        uniform sampler2DShadow shadowtex1;
        in vec4 mc_Entity;
        in mat2 at_tangent;
        float near = 0.1;
        void main() { gl_Position = vec4(0); }
    """
    folder.write({**PROPERTIES, "shaders/shadow.vsh": text})
    found = [(each["line"], each["code"], each["severity"]) for each in folder.check("shaders/shadow.vsh")]
    assert found == [(2, "wrong-loader-type", "warning"), (5, "wrong-loader-type", "warning")]


def test_an_options_values_are_variants(folder):
    text = "#define SHADOWS 2 // How soft [0 1 2]\nvoid main() {\n#if SHADOWS == 0\nslip();\n#endif\n}\n"
    stub = pack(folder, text)
    assert folder.context(stub)["variants"] == ["SHADOWS=0", "SHADOWS=1", "SHADOWS=2"]
    assert folder.codes(stub) == folder.codes("--variant", "SHADOWS=1", stub) == []
    assert "undeclared-name" in folder.codes("--variant", "SHADOWS=0", stub)


async def test_picking_an_option_in_the_editor(editor):
    text = "#define SHADOWS 2 // [0 2]\nvoid main() {\n#if SHADOWS == 0\nslip();\n#endif\n}\n"
    await editor.start({**PROPERTIES, "shaders/final.fsh": STUB, "shaders/program/sky.glsl": text})
    await editor.open("shaders/program/sky.glsl")
    await editor.expect("shaders/program/sky.glsl")
    context = await editor.context("shaders/program/sky.glsl", choose={"variant": "SHADOWS=0"})
    assert (context["variant"], context["variants"]) == ("SHADOWS=0", ["SHADOWS=0", "SHADOWS=2"])
    await editor.expect("shaders/program/sky.glsl", "undeclared-name")


async def test_hover_completion_and_the_fix_know_the_uniforms(editor):
    name, client = "shaders/final.fsh", editor.client
    text = "#version 330\nuniform mat3 normalMatrix;\nvoid main() { gl_FragDepth = rainStrength; }\n"
    await editor.start({name: text})
    await editor.open(name)
    (error,) = await editor.expect(name, "undeclared-name")
    document = types.TextDocumentIdentifier(editor.uri(name))
    assert "from model space to view space" in (await hover_at(client, document.uri, 1, 15)).contents.value
    found = await client.text_document_completion_async(types.CompletionParams(document, types.Position(1, 13)))
    assert [each.label for each in found.items] == ["normalMatrix"]
    found = await client.text_document_completion_async(types.CompletionParams(document, types.Position(2, 31)))
    assert ("rainStrength", "uniform float") in [(each.label, each.detail) for each in found.items]
    request = types.CodeActionParams(document, error.range, types.CodeActionContext([error]))
    (fix,) = (each for each in await client.text_document_code_action_async(request) if "Declare" in each.title)
    (edit,) = fix.edit.document_changes[0].edits
    assert (edit.range.start, edit.new_text) == (types.Position(2, 0), "uniform float rainStrength;\n")


def test_names_that_photonics_may_add_are_not_checked(folder):
    text = """
        float before = early;
        #include "/photonics/photonics.glsl"
        void main() { RayJob ray; trace_ray(ray); vec3 wrong = vec2(1); }
    """
    stub = pack(folder, text, **{"shaders/photonics/photonics.glsl": "// The mod fills this.\n"})
    found = [each for each in folder.check(stub) if each["code"] != "include-error"]
    assert sorted(each["code"] for each in found) == ["not-checked", "type-mismatch", "undeclared-name"]
    assert {"early", "RayJob"} <= {each["message"].split("'")[1] for each in found}


def test_a_file_that_photonics_includes_has_its_names(folder):
    text = "void modify_light(inout Light light) { light.color *= 2.0; }\n"
    folder.write({**PROPERTIES, "shaders/photonics/modifiers/light.glsl": text, "shaders/lib/light.glsl": text})
    assert folder.codes("shaders/photonics/modifiers/light.glsl") == ["not-checked"]
    assert folder.codes("shaders/lib/light.glsl") == ["unknown-type"]
