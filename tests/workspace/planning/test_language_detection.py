import pytest

from shader_lsp.workspace.files.names import pipeline_stem, stage_from_stem

MAIN = "#version 450\nvoid main() {}\n"
HLSL = "float4 main(float4 p : POSITION) : SV_Position { return p; }\n"
WGSL = "@compute @workgroup_size(1) fn main() {}\n"


def glsl(body, declarations=""):
    return f"#version 460\n{declarations}\nvoid main() {{ {body} }}\n"


@pytest.mark.parametrize(
    ("name", "text", "stage"),
    [
        ("a.vs", MAIN, "vert"),
        ("a.fs", MAIN, "frag"),
        ("a.vert.glsl", MAIN, "vert"),
        ("blur_fragment_shader.glsl", MAIN, "frag"),
        ("vertex_colours.glsl", MAIN, None),
        ("a.glsl", "#version 450\n#pragma shader_stage(geometry)\n", "geom"),
        ("a.glsl", "#version 450\n// #pragma shader_stage(geometry)\n", None),
        ("a.glsl", glsl("gl_Position = vec4(0);"), "vert"),
        ("a_ps.glsl", glsl("gl_Position = vec4(0);"), "vert"),
        ("a.glsl", glsl("discard;"), "frag"),
        ("a.glsl", glsl("vec4 v = gl_FragCoord;\n#if 0\ngl_Position = v;\n#endif\n"), "frag"),
        ("a.glsl", glsl("", "layout(local_size_x = 8) in;"), "comp"),
        ("a.glsl", glsl("gl_Position = vec4(0);", "layout(triangles) in;"), "tese"),
        ("a.glsl", glsl("", "layout(triangles) in; layout(points, max_vertices = 1) out;"), "geom"),
        ("a.glsl", glsl("gl_Position = gl_FragCoord;"), None),
        ("a.glsl", "float slope(float x) { return dFdx(x); }\n", None),
        ("blur_ps.hlsl", "void main() {}\n", "frag"),
        ("DownDS.hlsl", "[numthreads(8, 8, 1)] void main() {}\n", "comp"),
    ],
)
def test_stage(folder, name, text, stage):
    folder.write({name: text})
    assert folder.context(name)["stage"] == stage


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("a.vert", HLSL, "hlsl"),
        ("a.vert", "#define vec4 float4\nstatic float4 gl_Position;\n" + HLSL, "hlsl"),
        ("a.glsl", "#ifdef HLSL\ncbuffer C { float4 c; };\n#else\nconst vec4 c = vec4(1);\n#endif\n", "glsl"),
        ("a.vert", WGSL, "wgsl"),
        ("a.hlsl", MAIN, "glsl"),
        ("a.txt", MAIN, "glsl"),
        ("a.vert", "// float4 p : SV_Position\nvoid main() {}\n", "glsl"),
        (
            "a.glsl",
            "#ifdef HLSL\ncbuffer C { float x; };\n#else\nlayout(std140) uniform C { float x; };\n#endif\n",
            "glsl",
        ),
        ("a.glsl", "#define float4 vec4\nfloat4 red() { return float4(1, 0, 0, 1); }\n", "glsl"),
        ("a.glsl", "#define float4 vec4\nvec2 f(int i) { return i > 0 ? vec2(0) : COLOR; }\n", "glsl"),
        ("a.hlsli", "#ifdef GLSL\n#version 450\n#endif\nfloat f() { return 1; }\n", "hlsl"),
    ],
)
def test_language(folder, name, text, language):
    folder.write({name: text})
    assert folder.context(name)["language"] == language


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("a.vert", "a.frag"),
        ("a.vs.glsl", "a.fs.glsl"),
        ("a_vs.hlsl", "a_ps.hlsl"),
        ("SkyVS_low.hlsl", "SkyPS_low.hlsl"),
    ],
)
def test_stages_of_one_pipeline_share_a_stem(first, second):
    assert pipeline_stem(first) == pipeline_stem(second) != pipeline_stem(f"x{second}")


@pytest.mark.parametrize("name", ["physics.hlsl", "GPS.hlsl", "lamps.glsl", "CSM.hlsl"])
def test_letters_inside_a_word_name_no_stage(name):
    assert stage_from_stem(name) is None


def test_with_no_stage_any_stage_is_accepted_but_not_any_name(folder):
    folder.write({"a.glsl": glsl("gl_Position = gl_FragCoord + nope;")})
    assert folder.codes("a.glsl") == ["undeclared-name"]


def test_the_command_line_says_why(folder):
    folder.write({"a.glsl": glsl("discard;")})
    assert "stage     frag  (the code has 'discard')" in folder.run("context", "a.glsl")[1]


async def test_the_editor_sees_what_was_chosen_and_why(editor):
    await editor.start({"a.vert": HLSL, "b.glsl": glsl("gl_Position = vec4(gl_VertexIndex);")})
    await editor.open("a.vert")
    await editor.open("b.glsl")
    await editor.expect("a.vert")
    first, second = await editor.context("a.vert"), await editor.context("b.glsl")
    assert (first["language"], first["stage"], second["stage"], second["target"]) == ("hlsl", "vert", "vert", "vulkan")
    assert "POSITION" in first["reasons"]["language"]
    assert "gl_VertexIndex" in second["reasons"]["stage"]


async def test_the_context_follows_the_text(editor):
    await editor.start({"a.glsl": glsl("discard;")})
    await editor.open("a.glsl")
    editor.type("a.glsl", glsl("gl_Position = vec4(nope);"))
    await editor.expect("a.glsl", "undeclared-name")
    assert (await editor.context("a.glsl"))["stage"] == "vert"


@pytest.mark.parametrize(
    ("name", "text", "dialect", "line"),
    [
        ("a.wgsl", "// a\n#import light\nfn f() -> f32 { return sun(); }\n", "a preprocessor", 2),
        ("a.wgsl", "fn f() {\n#ifdef FOG\nfog();\n#endif\n}\n", "a preprocessor", 2),
        ("a.glsl", "#[modes]\n#[vertex]\nvoid main() {}\n", "Godot's own shaders", 1),
        ("a.glsl", "// a\n$input v_color\nvoid main() {}\n", "bgfx", 2),
        ("a.hlsl", "import light;\n", "Slang", 1),
        ("a.shader", "textures/wall\n{\n    cull none\n}\n", "other than ShaderLab", 1),
    ],
)
def test_a_foreign_dialect_gets_one_note(folder, name, text, dialect, line):
    folder.write({name: text})
    (note,) = folder.check(name)
    assert (note["code"], note["severity"], note["line"]) == ("unsupported-dialect", "information", line)
    assert dialect in note["message"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.glsl", "#shader vertex\n#version 450\nvoid main() { nope; }\n"),
        ("a.glsl", "#pragma sokol @vs vs\nvoid main() { nope; }\n#pragma sokol @end\n"),
        ("a.glsl", "#[vertex]\n#version 450\nvoid main() { nope; }\n"),
        ("a.hlsl", 'Shader "A" { SubShader {\nHLSLPROGRAM\nfloat f() { return nope; }\nENDHLSL\n} }\n'),
        ("a.wesl", "fn f() -> f32 { return nope; }\n"),
        ("a.wgsl", "@if(FOG)\nfn f() -> f32 { return nope; }\n"),
        ("a.wgsl", "#define_import_path fog\nfn f() -> f32 { return nope; }\n"),
    ],
)
def test_a_dialect_that_we_read_is_checked(folder, name, text):
    folder.write({name: text})
    codes = folder.codes(name)
    assert "undeclared-name" in codes and "unsupported-dialect" not in codes


def test_a_dialect_in_a_comment_is_none(folder):
    folder.write({"a.wgsl": "/*\n#import lib\n*/\nfn f() -> f32 { return sun(); }\n"})
    assert folder.codes("a.wgsl") == ["undeclared-name"]


async def test_a_foreign_dialect_in_the_editor(editor):
    await editor.start({"a.wgsl": "#import light\nfn f() -> f32 { return sun(); }\n"})
    await editor.open("a.wgsl", "wgsl")
    assert [each.code for each in editor.shown("a.wgsl")] == ["unsupported-dialect"]
    editor.type("a.wgsl", "fn f() -> f32 { return sun(); }\n")
    await editor.expect("a.wgsl", "undeclared-name")
