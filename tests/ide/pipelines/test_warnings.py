import pytest

TOML = "shader-lsp.toml"
MISMATCH, UNFED, RESOURCE = "interface-mismatch", "unfed-input", "resource-mismatch"


def stage(declarations):
    return f"#version 450\n{declarations}\nvoid main() {{}} // shader-lsp: ignore-file unwritten-output\n"


def at(location, declaration):
    return f"layout(location = {location}) {declaration};"


def block(layout, name, members):
    return f"layout({layout}) uniform {name} {{ {members} }};"


@pytest.mark.parametrize(
    ("vertex", "fragment", "code", "message"),
    [
        ("out vec2 uv;", "in vec2 uv;", None, ""),
        ("out vec2 uv; out float spare;", "in vec2 uv;", None, ""),
        ("out vec3 normal;", "in vec3 normla;", UNFED, "did you mean 'normal'"),
        ("out vec3 uv;", "in vec2 uv;", MISMATCH, "writes 'uv' as 'vec3', but the fragment stage reads it as 'vec2'"),
        (at(0, "out vec2 a"), at(0, "in vec2 b"), None, ""),
        (at(0, "out vec2 a"), at(1, "in vec2 b"), UNFED, "'b' at location 1"),
        (at(0, "out vec2 a"), at(1, "in vec2 a"), MISMATCH, "to location 0, but the fragment stage reads it from"),
        (at(0, "out int a"), at(0, "in float b"), MISMATCH, "into 'b' as 'float'"),
        (at(0, "out mat2 m"), at(1, "in vec2 column"), None, ""),
        ("out V { vec2 uv; } o;", "in V { vec2 uv; } i;", None, ""),
        ("out V { vec2 uv; } o;", "in V { vec3 uv; } i;", MISMATCH, "'V.uv'"),
        (at(1, "out V { mat2 m; vec2 uv; } o"), at(3, "in vec2 uv"), None, ""),
        ("struct S { float x; }; out S s;", "struct S { float x; }; in S s;", None, ""),
        ("out Nope uv;", "in vec2 uv;", None, ""),
        ('#include "gone.glsl"', "in vec2 uv;", None, ""),
        ("uniform float time;", "uniform int time;", RESOURCE, "'time' is declared in two ways"),
        (block("std140", "B", "float a, b;"), block("std140", "B", "float a, b;"), None, ""),
        (block("std140", "B", "float a; vec3 b;"), block("std140", "B", "vec3 b; float a;"), RESOURCE, "at offset"),
        (block("std140", "B", "float a, b;"), block("std140", "B", "float a;"), RESOURCE, "lacks 'b'"),
        (block("binding = 0", "B", "float a;"), block("binding = 1", "B", "int b;"), None, ""),
        (block("binding = 0", "B", "float a;"), "layout(binding = 0) uniform sampler2D s;", None, ""),
        (block("set = 0, binding = 0", "B", "float a;"), "layout(binding = 0) uniform sampler2D s;", RESOURCE, "set 0"),
        (block("set = 1, binding = 0", "A", "mat4 a;"), block("set = 1, binding = 0", "B", "int b;"), RESOURCE, "'b'"),
        (block("set = 1, binding = 0", "A", "float a, b;"), block("set = 1, binding = 0", "B", "float a;"), None, ""),
        (block("push_constant", "P", "mat4 m;"), block("push_constant", "P", "layout(offset = 64) int i;"), None, ""),
        (block("push_constant", "P", "mat4 m; int i;"), block("push_constant", "P", "int i;"), RESOURCE, "push"),
    ],
)
def test_two_stages(folder, vertex, fragment, code, message):
    folder.write({"a.vert": stage(vertex), "a.frag": stage(fragment)})
    found = folder.check("a.frag")
    assert [each["code"] for each in found] == ([code] if code else [])
    for each in found:
        assert message in each["message"]
        assert (each["severity"], each["related"][0]["path"]) == ("warning", "a.vert")


def test_each_stage_is_fed_by_the_one_before(folder):
    folder.write(
        {
            "a.vert": stage("out vec2 a;"),
            "a.tesc": stage("layout(vertices = 3) out; in vec2 a[]; out vec3 b[]; patch out float p[2];"),
            "a.tese": stage("layout(triangles) in; in vec3 b[]; patch in float p[2]; out V { vec4 c; };"),
            "a.geom": stage("layout(triangles) in; layout(points, max_vertices = 1) out; in V { vec4 c; } v[];"),
            "a.frag": stage("in vec2 a;"),
        }
    )
    (found,) = folder.check(".")
    assert (found["path"], found["message"]) == ("./a.frag", "no output of the geometry stage feeds 'a'")


def test_listed_pipelines_take_the_place_of_stems(folder):
    files = {"quad.vert": stage("out vec2 uv;"), "a.vert": stage(""), "a.frag": stage("in vec2 uv;")}
    folder.write({**files, "b.frag": stage("in vec3 uv;")})
    assert folder.codes(".") == [UNFED]
    folder.write({TOML: 'pipelines = [["quad.vert", "a.frag"], ["quad.vert", "b.frag"]]'})
    assert [(each["path"], each["code"]) for each in folder.check(".")] == [
        ("./b.frag", MISMATCH),
        ("./quad.vert", MISMATCH),
    ]


def test_a_listed_file_that_is_missing_is_named(folder):
    folder.write({TOML: 'pipelines = [["qaud.vert", "a.frag"]]', "a.frag": stage("")})
    (found,) = folder.check("a.frag")
    assert (found["code"], "qaud.vert" in found["message"]) == ("invalid-setting", True)


def test_variants_go_with_their_namesakes(folder):
    both = "#ifdef FOG\n{} float fog;\n#endif"
    folder.write({"a.vert": stage(both.format("out")), "a.frag": stage(both.format("in"))})
    folder.write({TOML: "[variants.clear]\n[variants.foggy]\ndefines = { FOG = 1 }"})
    assert folder.check(".") == []


def test_the_stages_of_one_file(folder):
    folder.write({"a.glsl": stage("#ifdef VERTEX\nout vec2 a;\n#elif defined(FRAGMENT)\nin vec2 b;\n#endif")})
    assert folder.codes("a.glsl") == [UNFED]


WGSL_VERTEX = """
    struct Out { @builtin(position) p: vec4f, @location(0) uv: vec2f }
    @vertex fn vs() -> Out { return Out(); }
"""


@pytest.mark.parametrize(
    ("parameters", "codes"),
    [
        ("@builtin(position) p: vec4f, @location(0) uv: vec2f", []),
        ("in: Out", []),
        ("@location(0) uv: vec3f", [MISMATCH, MISMATCH]),
        ("@location(1) other: vec2f", [UNFED]),
    ],
)
def test_the_entry_points_of_a_wgsl_file(folder, parameters, codes):
    folder.write({"a.wgsl": f"{WGSL_VERTEX}@fragment fn fs({parameters}) {{}}\n"})
    assert folder.codes("a.wgsl") == codes


def test_several_entry_points_of_one_stage_are_left_alone(folder):
    folder.write({"a.wgsl": f"{WGSL_VERTEX}@fragment fn a(@location(1) x: f32) {{}}\n@fragment fn b() {{}}\n"})
    assert folder.codes("a.wgsl") == []


@pytest.mark.parametrize(
    ("parameters", "codes"),
    [
        ("float4 p : SV_Position, float3 uv : texcoord0", []),
        ("float2 part : TEXCOORD", []),
        ("float4 uv : TEXCOORD", [MISMATCH]),
        ("float3 uv : TEXCOORD1", [UNFED]),
    ],
)
def test_hlsl_goes_by_semantics(folder, parameters, codes):
    vertex = "struct Out { float4 p : SV_Position; float3 uv : TEXCOORD; };\nOut main() { return (Out)0; }\n"
    folder.write({"a_vs.hlsl": vertex, "a_ps.hlsl": f"float4 main({parameters}) : SV_Target {{ return 0; }}\n"})
    assert folder.codes("a_ps.hlsl") == codes


async def test_warnings_point_at_both_sides_and_follow_both_files(editor):
    await editor.start({"a.vert": stage("out vec3 uv;"), "a.frag": stage("\nin vec2 uv;")}, profile="neovim")
    await editor.open("a.frag")
    (warning,) = await editor.expect("a.frag", MISMATCH)
    other = warning.related_information[0].location
    assert (warning.range.start.line, other.uri, other.range.start.line) == (2, editor.uri("a.vert"), 1)
    await editor.open("a.vert")
    await editor.expect("a.vert", MISMATCH)
    editor.type("a.vert", stage(""))
    await editor.expect("a.frag", UNFED)
    editor.type("a.frag", stage("uniform int time;"))
    await editor.expect("a.frag")
    editor.close("a.vert")
    editor.folder.write({"a.vert": stage("uniform float time;")})
    await editor.expect("a.frag", RESOURCE)


@pytest.mark.parametrize(("output", "codes"), [("out vec3 eye;", []), ("out vec2 eye;", [UNFED])])
def test_a_stage_with_another_stem_may_come_between(folder, output, codes):
    between = stage(f"layout(triangles) in; layout(points, max_vertices = 1) out; {output}")
    folder.write({"base.vert": stage(""), "base.frag": stage("in vec3 eye;"), "normals.geom": between})
    assert folder.codes(".") == codes


@pytest.mark.parametrize(("output", "codes"), [("out vec3 eye;", []), ("", [UNFED])])
def test_tessellation_takes_the_vertex_stage_that_is_named_for_it(folder, output, codes):
    control = stage("layout(vertices = 3) out; in vec3 eye[];")
    folder.write({"land.vert": stage(""), "land_tess.vert": stage(output), "land.tesc": control})
    assert folder.codes(".") == codes


@pytest.mark.parametrize(("semantic", "codes"), [("CENTRE", []), ("OTHER", [UNFED])])
def test_a_hull_shaders_patch_function_feeds_the_domain_shader(folder, semantic, codes):
    shared = "struct V { float4 at : POSITION; }; struct P { float edges[3] : SV_TessFactor;"
    shared += " float inside : SV_InsideTessFactor; float3 centre : %s; };"
    hull = """
        P whole() { return (P)0; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("whole")] V main(InputPatch<V, 3> v) { return v[0]; }
    """
    domain = '[domain("tri")] float4 main(P p, const OutputPatch<V, 3> v) : SV_Position { return v[0].at; }'
    folder.write({"a_hs.hlsl": shared % "CENTRE" + hull, "a_ds.hlsl": shared % semantic + domain})
    assert folder.codes(".") == codes
