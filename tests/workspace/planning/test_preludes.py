import pytest

from tests.support.client import hover_at

TOML = "shader-lsp.toml"
TOY = "void mainImage(out vec4 c, in vec2 p) {\n  c = texture(iChannel0, p / iResolution.xy) * iTime;\n}\n"
THREE_VERTEX = """
    attribute float size;
    varying vec2 vUv;
    void main() { vUv = uv * size; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }
"""
THREE_FRAGMENT = "uniform sampler2D map;\nvarying vec2 vUv;\nvoid main() { gl_FragColor = texture2D(map, vUv); }\n"


async def test_shadertoy_is_recognised(editor):
    await editor.start({"a.glsl": TOY})
    await editor.open("a.glsl")
    await editor.expect("a.glsl")
    context = await editor.context("a.glsl")
    assert (context["preludes"], context["stage"]) == (["shadertoy"], "frag")
    assert "mainImage" in context["reasons"]["preludes"]
    hover = await hover_at(editor.client, editor.uri("a.glsl"), 1, TOY.split("\n")[1].index("iTime"))
    assert "Seconds since" in hover.contents.value
    editor.type("a.glsl", TOY + "float one = 1;\n")  # GLSL ES converts nothing
    await editor.expect("a.glsl", "type-mismatch")


@pytest.mark.parametrize(
    "text",
    [
        "uniform vec2 iResolution;\nuniform float other, iTime;\n" + TOY,
        "#define iTime 1.0\n" + TOY,
        "float speed = 2.0;\nfloat f(float iTime) { return iTime; }\n#define T (iTime * speed)\n" + TOY,
        TOY.replace("p / iResolution.xy", "vec3(p, 1.0)"),
        TOY.replace("p / iResolution.xy)", "p) + texture(iChannel2, normalize(p.xyx))"),
    ],
)
def test_shadertoy_code_as_people_write_it(folder, text):
    folder.write({"a.glsl": text})
    assert folder.check("a.glsl") == []


def test_a_wrong_lookup_in_a_channel_is_still_an_error(folder):
    folder.write({"a.glsl": TOY.replace("p / iResolution.xy", "1.0")})
    assert folder.codes("a.glsl") == ["no-overload"]


def test_no_prelude_is_forced_on_a_whole_shader_or_against_the_settings(folder):
    folder.write({"a.frag": "#version 450\n" + TOY, "b/a.glsl": TOY, f"b/{TOML}": "preludes = []"})
    assert folder.context("a.frag")["preludes"] == folder.context("b/a.glsl")["preludes"] == []


async def test_three_js(editor):
    await editor.start({TOML: 'preludes = ["three.js"]', "a.vert": THREE_VERTEX, "a.frag": THREE_FRAGMENT})
    for name in ("a.vert", "a.frag"):
        await editor.open(name)
        await editor.expect(name)
    editor.type("a.frag", THREE_FRAGMENT.replace("vUv)", "uv)"))
    await editor.expect("a.frag", "undeclared-name")


def test_three_js_is_recognised_by_its_undeclared_matrices(folder):
    own = "uniform mat4 projectionMatrix, modelViewMatrix;\n" + THREE_VERTEX
    folder.write({"a.glsl": THREE_VERTEX, "b.glsl": own})
    assert folder.check("a.glsl") == []
    assert (folder.context("a.glsl")["stage"], folder.context("b.glsl")["preludes"]) == ("vert", [])


def test_three_js_chunks_and_outputs_of_ones_own(folder):
    own_output = "layout(location = 0) out vec4 shade;\nvoid main() { shade = vec4(cameraPosition, 1.0); }\n"
    folder.write({"a.frag": own_output, "b.frag": "#include <common>\nvoid main() { gl_FragColor = vec4(PI); }\n"})
    assert folder.check("a.frag") == []
    assert [each["severity"] for each in folder.check("b.frag", "--prelude", "three.js")] == ["information"]


async def test_wgsl_files_that_the_host_joins(editor):
    files = {"types.wgsl": "struct Light { power: f32 }\nfn dim() -> f32 { return LEVEL; }\n"}
    files["main.wgsl"] = "const LEVEL = 0.5;\nfn f(light: Light) -> f32 { return light.power * dim(); }\n"
    await editor.start({TOML: 'preludes = ["types.wgsl"]', **files})
    for name in files:
        await editor.open(name, "wgsl")
        await editor.expect(name)
    editor.type("types.wgsl", files["types.wgsl"].replace("power", "force"))
    await editor.expect("main.wgsl", "unknown-member")


def test_a_prelude_comes_after_the_version_line(folder):
    prelude = "#if __VERSION__ == 330\nuniform float time;\n#endif\n"
    shader = "/* a\n*/ // b\n#version 330\n#extension GL_ARB_gpu_shader5 : enable\nfloat f() { return time; }\n"
    folder.write({"host.glsl": prelude, "a.frag": shader})
    assert folder.check("a.frag", "--prelude", "host.glsl") == []


def test_a_prelude_may_hold_the_version(folder):
    folder.write({"host.glsl": "#version 300 es\nprecision highp float;\n", "a.frag": "float one = 1;\n"})
    assert folder.codes("a.frag", "--prelude", "host.glsl", "--default-version", "450") == ["type-mismatch"]


def test_the_default_version_yields_to_the_files_own(folder):
    folder.write({"a.vert": "float one = 1;\n", "b.vert": "#version 450\nfloat one = 1;\n"})
    assert [each["path"] for each in folder.check(".", "--default-version", "300 es")] == ["./a.vert"]


def test_faults_in_a_prelude_are_shown_there(folder):
    folder.write({"host.glsl": "int n = nope;\n", "a.frag": "void main() { lost(); }\n"})
    found = folder.check("a.frag", "--prelude", "host.glsl")
    assert [(each["path"], each["code"]) for each in found][:2] == [
        ("host.glsl", "undeclared-name"),
        ("a.frag", "include-error"),
    ]
    assert folder.codes("a.frag", "--prelude", "gone.glsl") == ["missing-include"]
