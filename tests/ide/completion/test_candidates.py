import pytest

from shader_lsp.ide.completion.candidates import completions
from shader_lsp.ide.markup import as_plain_text
from tests.ide.markers import Marked

GLSL_LIGHT = "struct Light { vec3 colour; float reach; };\nLight lights[2];\n"
HLSL_LIGHT = "struct Light { float3 colour; float reach; };\nstatic Light lights[2];\n"
WGSL_LIGHT = "struct Light { colour: vec3f, reach: f32 }\nvar<private> lights: array<Light, 2>;\n"
LIGHT = {"glsl": GLSL_LIGHT, "hlsl": HLSL_LIGHT, "wgsl": WGSL_LIGHT}


def in_function(language, body):
    return Marked(language, f"{LIGHT[language]}{'fn' if language == 'wgsl' else 'void'} f() {{\n{body}\n}}\n")


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "float far; void f(float arg) { float mid; { float gone; } { float near; $0 float later; } }"),
        ("hlsl", "float far; void f(float arg) { float mid; { float gone; } { float near; $0 float later; } }"),
        (
            "wgsl",
            "const far = 1; fn f(arg: f32) { var mid = 1; { var gone = 1; } { var near = 1; $0 var later = 1; } }",
        ),
    ],
)
def test_nearest_scope_first(language, source):
    names = Marked(language, source).offered()
    order = [names.index(name) for name in ("near", "mid", "arg", "far", "normalize")]
    assert order == sorted(order)
    assert not {"gone", "later"} & set(names)
    assert "return" in names


@pytest.mark.parametrize("language", LIGHT)
@pytest.mark.parametrize(
    "body",
    [
        "lights[0].$0",
        "lights[1].re$0",
        "lights[0].$0\nlights[1].reach = 1.0;",
        "if (lights[0].$0",
        "lights[0].reach = max(1.0, (lights[1]).$0",
        "lights[0].reach = + * / ) lights[1].$0",
    ],
)
def test_members_in_half_typed_code(language, body):
    assert in_function(language, body).offered() == ["colour", "reach"]


@pytest.mark.parametrize("language", LIGHT)
@pytest.mark.parametrize(
    "operand",
    [
        "lights[0].colour",
        "normalize(lights[0].colour)",
        "(2.0 * lights[0].colour.zyx)",
        "] ) cross(lights[0].colour, lights[1].colour)",
    ],
)
def test_swizzles_fit_the_vector(language, operand):
    names = in_function(language, f"lights[0].reach = {operand}.$0").offered()
    assert names[:5] == ["x", "y", "z", "xy", "xyz"]
    assert "rgb" in names
    assert "w" not in names


@pytest.mark.parametrize("language", LIGHT)
def test_a_swizzle_goes_on_from_what_is_typed(language):
    names = in_function(language, "lights[0].reach = lights[0].colour.zx$0").offered()
    assert {"zx", "zxx", "zxy", "zxz"} <= set(names)
    assert "zxr" not in names


@pytest.mark.parametrize("language", LIGHT)
@pytest.mark.parametrize("body", ["// lights[0].$0", "/* $0 */", "lights[0].reach = 1.$0"])
def test_nothing_in_comments_and_numbers(language, body):
    assert in_function(language, body).offered() == []


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "void f() { vec3 $0 }"),
        ("hlsl", "void f() { float3 a$0 }"),
        ("wgsl", "fn f() { let $0 }"),
        ("wgsl", "fn $0"),
    ],
)
def test_nothing_where_a_new_name_goes(language, source):
    assert Marked(language, source).offered() == []


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "void f() { for (int step_ = 0; $0"),
        ("glsl", "void f() { for (int step_ = 0;;) { float a = $0"),
        ("glsl", "void f() { int step_;\n if (true) { }\n $0"),
        ("glsl", "void f() { switch (1) { case 1: int step_; $0 } }"),
        ("hlsl", "void f() { for (int step_ = 0; step_ < 2; ++step_) abs($0); }"),
        ("wgsl", "fn f() { for (var step_ = 0; $0; ) {} }"),
        ("wgsl", "fn f() { loop { let step_ = 1; continuing { _ = $0; } } }"),
    ],
)
def test_locals_of_loops_and_unclosed_blocks(language, source):
    assert "step_" in Marked(language, source).offered()


def test_later_globals_only_where_order_is_free():
    assert "later" not in Marked("glsl", "void f() { $0 }\nfloat later;").offered()
    assert "later" in Marked("wgsl", "fn f() { $0 }\nconst later = 1;").offered()


def test_builtins_follow_version_and_stage():
    def offered(version, name):
        return Marked("glsl", f"#version {version}\nvoid main() {{ $0 }}", name=name).offered()

    assert {"gl_FragCoord", "dFdxFine", "discard"} <= set(offered(450, "a.frag"))
    assert not {"gl_FragCoord", "dFdx"} & set(offered(450, "a.vert"))
    assert not {"dFdxFine", "double"} & set(offered(330, "a.frag"))


def test_an_entry_point_settles_the_stage():
    assert "dpdx" in Marked("wgsl", "@fragment fn f() { $0 }").offered()
    assert "dpdx" not in Marked("wgsl", "@compute @workgroup_size(1) fn f() { $0 }").offered()


@pytest.mark.parametrize(
    ("language", "source", "present", "absent"),
    [
        ("glsl", "layout($0", "std140", "vec3"),
        ("glsl", "layout(std140, bi$0) uniform U { int a; };", "binding", "vec3"),
        ("glsl", "const int N = 1; layout(location = $0", "N", "std140"),
        ("glsl", "#extension GL_$0", "GL_EXT_scalar_block_layout", "vec3"),
        ("glsl", "#extension GL_EXT_ray_query : $0", "require", "vec3"),
        ("glsl", "#$0", "version", "vec3"),
        ("glsl", "#define FAST 1\n#ifdef $0", "FAST", "vec3"),
        ("glsl", "float a[2]; int n = a.$0", "length", "x"),
        ("glsl", "uniform U { float gain; }; void f() { $0 }", "gain", "U"),
        ("glsl", "layout(buffer_reference) buffer R { int next; }; void f(R r) { r.$0 }", "next", "r"),
        ("hlsl", "#$0", "pragma", "version"),
        ("hlsl", "struct V { float4 p : $0", "SV_Position", "float4"),
        ("hlsl", "float4 main(float2 uv : TEX$0) : SV_Target { return 0; }", "TEXCOORD", "float4"),
        ("hlsl", "float4 main() : $0", "SV_Target", "float4"),
        ("hlsl", "float f(bool b) { return b ? 1 : $0", "b", "SV_Target"),
        ("hlsl", "[$0]\nvoid main() {}", "numthreads", "float4"),
        ("hlsl", "void f() { [$0] for (;;) {} }", "unroll", "float4"),
        ("hlsl", "void f(int a[2], int i) { a[$0 }", "i", "unroll"),
        ("hlsl", "Texture2D t; void f() { t.$0 }", "SampleLevel", "Append"),
        ("hlsl", "struct S { int a; }; ConstantBuffer<S> c; void f() { c.$0 }", "a", "c"),
        ("hlsl", "struct S { int a; }; StructuredBuffer<S> b; void f() { b[0].$0 }", "a", "Load"),
        ("hlsl", "struct S { int a; int twice() { return 2 * a; } }; void f(S s) { s.$0 }", "twice", "s"),
        ("hlsl", "struct S { int own; int twice() { return $0; } };", "own", "nothing"),
        ("hlsl", "void f(float2x2 m) { m.$0 }", "_m11", "_m22"),
        ("hlsl", "namespace n { float inner; } float outer; void f() { n::$0 }", "inner", "outer"),
        ("hlsl", "namespace n { float inner; } void f() { $0 }", "n", "inner"),
        ("hlsl", "namespace n { float inner; void f() { $0 } }", "inner", "nothing"),
        ("wgsl", "@$0", "workgroup_size", "vec3f"),
        ("wgsl", "@fragment fn f(@builtin($0", "front_facing", "vec3f"),
        ("wgsl", "struct V { @interpolate($0", "flat", "vec3f"),
        ("wgsl", "const n = 1; @group($0", "n", "flat"),
        ("wgsl", "enable $0", "f16", "vec3f"),
        ("wgsl", "var<$0", "storage", "vec3f"),
        ("wgsl", "var<storage, $0", "read_write", "storage"),
        ("wgsl", "struct S { a: i32 } fn f(p: ptr<function, S>) { _ = p.$0 }", "a", "p"),
    ],
)
def test_words_by_context(language, source, present, absent):
    names = Marked(language, source).offered()
    assert present in names
    assert absent not in names


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
@pytest.mark.parametrize(
    "body",
    [
        "#ifdef OFF\nLight own;\nown.$0\n#endif",
        "#if 1\n#elif OFF\n#else\n#if OFF > 2 // no\nLight own;\nown.$0\n#endif\n#endif",
        "#define FIRST lights[0]\nFIRST.$0",
        "#define ID(a) a\nID(lights[0].$0);",
        "#define REACH lights[0].$0",
    ],
)
def test_members_through_macros_and_in_inactive_branches(language, body):
    assert in_function(language, body).offered() == ["colour", "reach"]


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_names_and_macros_of_includes(language):
    shader = Marked(language, '#include "a.h"\nvoid f() { $0 }', files={"a.h": "#define TAU 6.28\nfloat helper();"})
    assert {"TAU", "helper"} <= set(shader.offered())


def test_include_paths(tmp_path):
    for name in ("lib/noise.glsl", "lib/notes.txt", "near.h", "elsewhere/far.glsl"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("")

    def offered(line):
        return Marked("glsl", line, name=str(tmp_path / "a.frag")).offered(
            include_folders=[str(tmp_path / "elsewhere")]
        )

    assert offered('#include "$0') == ["elsewhere", "lib", "near.h", "far.glsl"]
    assert offered("#include <lib/no$0>") == ["noise.glsl"]


def test_a_sign_alone_asks_for_no_ordinary_names():
    assert Marked("glsl", "void f() { abs($0 }").offered(special_only=True) == []
    assert "std430" in Marked("glsl", "layout($0").offered(special_only=True)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "// Twice as much.\nfloat twice(float a);\nvoid f() { $0 }"),
        ("hlsl", "// Twice as much.\nfloat twice(float a);\nvoid f() { $0 }"),
        ("wgsl", "// Twice as much.\nfn twice(a: f32) {}\nfn f() { $0 }"),
    ],
)
def test_documentation_on_request(language, source):
    shader = Marked(language, source)
    found = completions(shader.analysis, shader.cursor)
    assert "Twice as much." in as_plain_text(found.describe("twice"))
    signature, sentence = found.describe("normalize")
    assert "normalize(" in signature.text
    assert sentence.text


@pytest.mark.parametrize(
    "source",
    ["fn f() { let a: $0 }", "fn f(a: $0", "fn f() -> $0", "struct T { a: array<$0 }", "alias A = $0"],
)
def test_only_types_where_a_type_must_come(source):
    offered = Marked("wgsl", f"struct S {{ a: f32 }} const k = 1;\n{source}").offered()
    assert {"S", "vec3f"} <= set(offered)
    assert {"k", "abs", "let"}.isdisjoint(offered)


def test_the_colon_of_a_case_asks_for_no_type():
    assert "abs" in Marked("wgsl", "fn f() { switch 1 { case 1: { $0 } default: {} } }").offered()


def test_an_unnamed_structs_members_stand_in_its_place():
    start = "struct S { float a; struct { float2 b; }; };\nvoid f(S s) { "
    assert Marked("hlsl", start + "s.$0 }").offered() == ["a", "b"]
    assert "xy" in Marked("hlsl", start + "s.b.$0 }").offered()
