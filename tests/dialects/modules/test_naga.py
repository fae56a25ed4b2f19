import pytest

WGPU = {"Cargo.toml": '[dependencies]\nwgpu = "29"\n'}
BOUND = "@group(0) @binding(0) var"
DEPTH = f"{BOUND} t: texture_depth_2d; @group(0) @binding(1) var s: sampler;"
WIDE = "var<private> a: u64 = 1lu;"


@pytest.mark.parametrize(
    "text",
    [
        f"{BOUND} all: binding_array<texture_2d<f32>, 4>; fn f(i: u32) {{ _ = textureDimensions(all[i]); }}",
        "var<push_constant> a: vec4f;",
        f"{WIDE} fn f(b: f64, c: i64) -> f64 {{ return b * 2.0lf + f64(c) + f64(a); }}",
        f"{BOUND}<storage, read_write> a: atomic<u64>; fn f() {{ atomicMax(&a, 1lu); }}",
        "@fragment fn f(@location(0) x: f32) { if x > 0.0 { _ = dpdx(x); } }",
        "@compute @workgroup_size(1) fn f() { _ = subgroupAdd(1u); }",
        f"{BOUND} a: acceleration_structure; fn f(r: RayDesc) {{ var q: ray_query; rayQueryInitialize(&q, a, r); }}",
        f"{DEPTH} fn f() -> vec4f {{ return textureGather(0, t, s, vec2f()); }}",
        "fn f(a: u32) -> u32 { return a >> 1u | 1u; }",
    ],
)
def test_what_only_naga_accepts(folder, text):
    folder.write({"web/a.wgsl": text, "native/a.wgsl": text, "native/Cargo.toml": WGPU["Cargo.toml"]})
    assert "error" in [each["severity"] for each in folder.check("web/a.wgsl")]
    assert "error" not in [each["severity"] for each in folder.check("native/a.wgsl")]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"{WIDE} fn f() -> u32 {{ return a; }}", "type-mismatch"),
        (f"{BOUND} all: binding_array<sampler>; fn f() -> f32 {{ return all[0]; }}", "type-mismatch"),
        ("fn f(a: vec4f) -> vec4f { return a.rgbw; }", "invalid-swizzle"),
    ],
)
def test_what_it_adds_is_checked(folder, text, code):
    folder.write({**WGPU, "a.wgsl": text})
    assert [(each["code"], each["severity"]) for each in folder.check("a.wgsl")] == [(code, "error")]


@pytest.mark.parametrize(
    ("files", "is_naga"),
    [
        ({"Cargo.toml": '[workspace.dependencies]\ngpu = { package = "wgpu" }\n'}, True),
        ({"Cargo.toml": '[dependencies]\nbevy = "0.19"\n'}, True),
        ({"Cargo.toml": "", "Cargo.lock": '[[package]]\nname = "naga"\n'}, True),
        ({"pyproject.toml": '[project]\ndependencies = ["wgpu>=0.19"]\n'}, True),
        ({"shader-lsp.toml": 'format = 1\nwgsl_compiler = "naga"\n'}, True),
        ({**WGPU, "shader-lsp.toml": 'format = 1\nwgsl_compiler = "tint"\n'}, False),
        ({"Cargo.toml": '[dependencies]\nserde = "1"\n'}, False),
    ],
)
@pytest.mark.parametrize("name", ["a.wgsl", "a.wesl"])
def test_which_projects_are_judged_so(folder, files, is_naga, name):
    folder.write({**files, name: WIDE})
    assert (folder.codes(name) == []) is is_naga
