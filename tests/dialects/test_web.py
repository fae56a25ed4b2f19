"""The web's hosts and bundlers, with no settings."""

import json
import os
import random

import pytest
from lsprotocol import types

from tests.support.mutations import mutated

PACKAGE = {"package.json": json.dumps({"dependencies": {"three": "^0.180.0"}})}
CHUNKS = "node_modules/three/src/renderers/shaders/ShaderChunk"
CHUNK = {f"{CHUNKS}/tint.glsl.js": "export default /* glsl */`\n\nvec3 tinted(vec3 c) { return c * 0.5; }\n`;\n"}
USES_CHUNK = "#include <tint>\nvoid main() {\n  gl_FragColor = vec4(tinted(vec3(1.0)), 1.0);\n}\n"


def errors(folder, files, name=None):
    folder.write(files)
    found = folder.check(name or next(iter(files)))
    return [(each["line"], each["code"]) for each in found if each["severity"] == "error"]


def main(body, before=""):
    return f"{before}\nvoid main() {{ {body} }}\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.frag", main("gl_FragColor = vec4(toneMapping(vec3(luminance(vec3(saturate(2.0))))), 1.0);")),
        ("a.frag", main("gl_FragColor = vec4(luminance(vec3(1.0)));", "float luminance(vec3 c) { return c.g; }")),
        ("a.frag", main("gl_FragColor = lamps[1];", "uniform vec4 lamps[NUM_DIR_LIGHTS];")),
        ("a.frag", main("gl_FragColor = texture2D(texture, vec2(0.0));", "uniform sampler2D texture;")),
        ("a.vert", main("gl_Position = color;")),
        ("a.vert", main("gl_Position = vec4(color, 1.0);")),
        ("a.vert", main("gl_Position = vec4(position, 0.0, 1.0);", "attribute vec2 position;")),
        ("a.glsl", "void mainUv(inout vec2 uv) { uv += texelSize * time * readDepth(vUv); }\n"),
        ("a.glsl", "varying vec2 near;\nvoid mainSupport(const in vec2 uv) { near = uv + texelSize; }\n"),
    ],
)
def test_what_three_js_gives(folder, name, text):
    assert errors(folder, {name: text, **PACKAGE}) == []
    assert folder.context(name)["dialect"] == "three"


def test_a_raw_material_gets_nothing(folder):
    raw = main("gl_Position = vec4(position, uv.x);", "attribute vec3 position;")
    assert errors(folder, {"a.vert": raw, **PACKAGE}) == [(2, "undeclared-name")]


@pytest.mark.parametrize(("material", "codes"), [("ShaderMaterial", []), ("RawShaderMaterial", ["undeclared-name"])])
def test_the_host_code_tells_the_material(folder, material, codes):
    script = f"new THREE.{material}({{ vertexShader: `{main('gl_Position = vec4(position, 1.0);')}` }});\n"
    assert [code for _, code in errors(folder, {"a.js": script})] == codes


def test_a_chunk_is_read_from_the_projects_own_three(folder):
    assert errors(folder, {"src/a.frag": USES_CHUNK.replace("vec3(1.0)", "1.0"), **PACKAGE, **CHUNK}) == [
        (3, "no-overload")
    ]
    folder.write({"src/a.frag": USES_CHUNK.replace("<tint>", "<mine>")})
    (entry,) = json.loads(folder.run("check", "--format", "json", "src")[1])
    assert ([each["severity"] for each in entry["diagnostics"]], entry["checked"]) == (["information"], "partly")


async def test_definition_leads_into_a_chunk(editor):
    await editor.start({"a.frag": USES_CHUNK, **PACKAGE, **CHUNK})
    await editor.open("a.frag")
    params = types.DefinitionParams(types.TextDocumentIdentifier(editor.uri("a.frag")), types.Position(2, 24))
    (target,) = await editor.client.text_document_definition_async(params)
    assert (target.uri, target.range.start) == (editor.uri(*CHUNK), types.Position(2, 5))


@pytest.mark.parametrize(
    ("before", "body", "expected"),
    [
        ("precision mediump float;", "float x = 1; gl_FragColor = vec4(x);", [(2, "type-mismatch")]),
        ("precision mediump float;", "gl_FragColor = vec4(5 % 2);", [(2, "unavailable-feature")]),
        ("precision mediump float;", "gl_FragColor = vec4(fwidth(gl_FragCoord.x));", []),
        ("precision mediump float; \nout vec4 colour;", "colour = vec4(5 % 2);", []),
        ("", "float x = 1; gl_FragColor = vec4(x);", []),
        ("precision mediump float;", "float x = 1; gl_FragColor = gl_Color * x;", []),
    ],
)
def test_webgl_1(folder, before, body, expected):
    assert errors(folder, {"a.frag": main(body, before)}) == expected


def test_a_vertex_shader_is_for_the_web_if_its_neighbour_is(folder):
    vertex = {"a.vert": main("gl_Position = place; gl_PointSize = 1;", "attribute vec4 place;")}
    assert errors(folder, vertex) == []
    assert errors(folder, {**vertex, "b.frag": main("", "precision highp float;")}) == [(2, "type-mismatch")]


@pytest.mark.parametrize("line", ["./lib/half.glsl;", "lib/half.glsl", "'./lib/half'", '"./lib/half.glsl";'])
def test_vite_includes(folder, line):
    files = {"a.frag": main("gl_FragColor = vec4(halved(1.0));", f"#include {line}")}
    assert errors(folder, {**files, "lib/half.glsl": "float halved(float x) { return x / 2.0; }\n"}) == []
    assert folder.context("lib/half.glsl")["includer"] == "a.frag"


def test_glslify_keeps_each_modules_names_apart(folder):
    module = "float inner(TYPE x) { return 1.0; }\nfloat noise(TYPE x) { return inner(x); }\n"
    module += "#pragma glslify: export(noise)\n"
    pragmas = """precision highp float;
        #pragma glslify: noise2 = require('./two')
        #pragma glslify: noise3 = require(noises/three.glsl)
        #pragma glslify: again = require("./two.glsl")
        float inner(vec2 x) { return 2.0; }
        #pragma glslify: marched = require('./march', field = inner)"""
    files = {
        "a.frag": main("gl_FragColor = vec4(noise2(vec2(1)), noise3(vec3(1)), again(vec2(1)), marched());", pragmas),
        "two.glsl": module.replace("TYPE", "vec2"),
        "node_modules/noises/three.glsl": module.replace("TYPE", "vec3"),
        "march.glsl": "float march() { return field(vec2(0.0)); }\n#pragma glslify: export(march)\n",
    }
    assert errors(folder, files) == []
    assert errors(folder, {"a.frag": files["a.frag"].replace("noise2(vec2", "noise2(vec3")}) == [(7, "no-overload")]


def test_shadertoys_common_tab(folder):
    image = "void mainImage(out vec4 c, in vec2 p) { st_assert(p.x > 0.0); c = texture(iCh0.sampler, wave(p)); }\n"
    files = {"Image.glsl": image, "Common.glsl": "vec2 wave(vec2 p) { return sin(p + iTime); }\n"}
    assert errors(folder, files, ".") == []
    assert errors(folder, {"Image.glsl": image.replace("wave(p)", "wave(p.x)")}) == [(1, "no-overload")]


def test_isf_declares_its_inputs(folder):
    header = """/*{
        "INPUTS": [{"NAME": "photo", "TYPE": "image"}, {"NAME": "spot", "TYPE": "point2D"},],
        "PASSES": [{"TARGET": "trail"}]}*/"""
    text = main("gl_FragColor = IMG_PIXEL(photo, spot) + IMG_THIS_PIXEL(trail) * TIME;", header)
    assert errors(folder, {"a.fs": text, "a.vs": main("isf_vertShaderInit(); gl_Position.xy += spot;")}, ".") == []
    assert errors(folder, {"a.fs": text.replace("point2D", "float")}) == [(4, "no-overload")]
    assert errors(folder, {"a.fs": text.replace('"PASSES":', '"PASSES"')}) == [(3, "invalid-isf-header")]


def test_flutter(folder):
    text = main(
        "colour = vec4(FlutterFragCoord() / size, 0, 1);",
        "#include <flutter/runtime_effect.glsl>\nuniform vec2 size; out vec4 colour;",
    )
    folder.write({"a.frag": text})
    assert folder.check("a.frag") == []
    assert errors(folder, {"a.frag": text.replace("vec2 size", "vec3 size")}) == [(3, "invalid-operands")]


BLUR = "uniform vec2 taps[STEPS];\n#if PASS == 1\n#endif\nvoid main() { gl_FragColor = vec4(taps[0], PI, STEPZ); }\n"


def test_the_script_that_imports_a_shader_may_define_its_macros(folder):
    script = 'import blur from "./glsl/blur.frag";\nnew ShaderMaterial({ defines: { STEPS: n, PASS: 1 } }); Math.PI;\n'
    files = {"src/glsl/blur.frag": BLUR.replace("PI, STEPZ", "0, 1"), **PACKAGE}
    assert errors(folder, files) == [(1, "undeclared-name"), (2, "invalid-condition")]
    assert errors(folder, {**files, "src/other.js": script.replace("blur.frag", "noblur.frag")}) != []
    assert errors(folder, {**files, "src/blur.js": script}) == []
    (entry,) = json.loads(folder.run("check", "--format", "json", "src/glsl/blur.frag")[1])
    assert entry["checked"] == "partly"
    assert "'STEPS' is not declared here" in entry["diagnostics"][0]["message"]
    assert errors(folder, {"src/glsl/blur.frag": BLUR.replace("PI", "1.0")}) == [(4, "undeclared-name")]


def test_three_js_unrolls_marked_loops(folder):
    loop = "for (int i = 0; i < 2; i++) { gl_FragColor += texture2D(maps[ i ], vec2(%s)); }\n"
    marked = f"\n#pragma unroll_loop_start\n{loop % 'UNROLLED_LOOP_INDEX'}#pragma unroll_loop_end\n"
    text = main(marked + loop % "0", "uniform sampler2D maps[2];")
    assert errors(folder, {"a.frag": text, **PACKAGE}) == [(6, "unavailable-feature")]


@pytest.mark.parametrize(
    "text",
    [
        "uniform float toneMappingExposure;\nvoid mainUv(inout vec2 uv) { uv *= toneMappingExposure; }\n",
        "uniform int cameraNear;\nvoid mainUv(inout vec2 uv) { uv *= getViewZ(float(cameraNear << 1)); }\n",
        "uniform bool active;\nvoid mainUv(inout vec2 uv) { if (active) uv *= 2.0; }\n",
    ],
)
def test_an_effect_may_take_the_hosts_names(folder, text):
    assert errors(folder, {"a.frag": text, **PACKAGE}) == []


@pytest.mark.parametrize(("release", "is_valid"), [("^0.128.0", True), ("^0.180.0", False)])
def test_only_an_old_three_js_can_run_webgl1(folder, release, is_valid):
    text = main("gl_Position = inverse(viewMatrix)[0];", "mat4 inverse(mat4 m) { return m; }")
    files = {"a.vert": text, "package.json": json.dumps({"dependencies": {"three": release}})}
    assert (errors(folder, files) == []) is is_valid


def test_a_glslify_module_that_returns_a_constructor(folder):
    module = "mat4 scaled(float s) { return mat4(s); }\n#pragma glslify: export(scaled)\n"
    text = main("gl_Position = mat4(1.0) * scaled(2.0)[0];", "#pragma glslify: scaled = require(./scaled)")
    assert errors(folder, {"a.vert": text, "scaled.glsl": module}) == []


@pytest.mark.parametrize(("listed", "expected"), [("@a/noise", []), ("@a/other", [(1, "missing-include")])])
def test_a_listed_package_need_not_be_installed(folder, listed, expected):
    text = main("gl_Position = vec4(noise(1.0));", "#pragma glslify: noise = require(@a/noise/simplex)")
    assert errors(folder, {"a.vert": text, "package.json": json.dumps({"dependencies": {listed: "1"}})}) == expected


HOSTED = {
    "three.frag": USES_CHUNK,
    "toy.glsl": "void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel0, p * iTime); }\n",
    "isf.fs": main("gl_FragColor = IMG_THIS_PIXEL(a);", '/*{"INPUTS": [{"NAME": "a", "TYPE": "image"}]}*/'),
    "bundled.vert": main("gl_Position = f(1.0);", "#pragma glslify: f = require('./m', g = abs)\n#include ./m.glsl;"),
}


@pytest.mark.parametrize("name", HOSTED)
def test_mutated_files_are_answered(folder, name):
    rng, rounds = random.Random(name), int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "30"))
    texts = {f"{n}{name}": mutated(HOSTED[name], rng, rng.choice([*HOSTED.values()])) for n in range(rounds)}
    module = "vec4 f(float x) { return vec4(g(x)); }\n#pragma glslify: export(f)\n"
    folder.write({**texts, "m.glsl": module, **PACKAGE, **CHUNK})
    codes = folder.codes("-j1", ".")
    assert codes and "internal-error" not in codes


@pytest.mark.parametrize(
    ("use", "is_completed"),
    [
        ("fragmentShader: blur", False),
        ("fragmentShader: noise + blur", True),
        ("fragmentShader: `${noise}${blur}`", True),
        ("fragmentShader: patched(blur)", True),
        ("fragmentShader: blur, defines: { strength: 2 }", True),
    ],
)
def test_a_script_may_complete_the_shader_that_it_imports(folder, use, is_completed):
    files = {"a.frag": main("gl_FragColor = vec4(strength);"), **PACKAGE}
    script = f'import blur from "./a.frag";\nnew ShaderMaterial({{ {use} }});\n'
    assert errors(folder, {**files, "a.js": script}) == ([] if is_completed else [(1, "undeclared-name")])


def test_a_file_with_no_main_that_a_script_imports_is_a_piece(folder):
    files = {"a.glsl": "vec2 f(vec2 uv) { return uv + vUv; }\nvec2 g() { return 1.0; }\n", **PACKAGE}
    assert [line for line, _ in errors(folder, {**files, "a.js": 'import a from "./a.glsl";'})] == [2]


def test_custom_shader_material(folder):
    assert errors(folder, {"a.vert": main("csm_Position.z += 1.0;"), **PACKAGE}) == []
    assert errors(folder, {"a.frag": main("csm_DiffuseColor = vec4(csm_Roughness);")}) == []
    assert errors(folder, {"a.frag": main("csm_DiffuseColor = vec3(1.0);")}) == [(1, "type-mismatch")]
    assert errors(folder, {"a.frag": main("csm_DifuseColor = vec4(1.0);")}) == [(1, "undeclared-name")]


def test_an_effect_may_define_a_macro_of_the_host(folder):
    assert errors(folder, {"a.frag": "#define PERSPECTIVE_CAMERA\nvoid mainUv(inout vec2 uv) {}\n", **PACKAGE}) == []
