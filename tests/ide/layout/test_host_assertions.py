"""The host's compiler must accept structs that match the shader, and refuse each that has drifted."""

import pytest

from shader_lsp.cli.main import main
from tests.ide.layout.host_tools import BuildError, compiled

SHADER = """#version 450
struct Light { vec3 color; float range; vec2 cone; };
layout(std140, binding = 0) uniform Camera {
    mat3 normalMatrix; vec3 eye; bool isLit; float weights[2]; Light lights[2]; uint type; float unused;
};
layout(std430, binding = 1) buffer Lights { Light all[]; };
layout(std430, binding = 2) buffer Cells { uint count; vec4 cells[]; };
void main() {}
"""
FLAGS = "--block Camera --block Cells --map Camera=gfx::View --map Camera.unused= --map *.range=reach"
CPP = """
    struct Light { float color[3]; float reach; float cone[2]; float pad[2]; };
    namespace gfx { struct View {
        float normal_matrix[12]; float eye[3]; int is_lit; float weights[2][4]; Light lights[2]; int type; int pad[3];
    }; }
    struct alignas(16) Cells { unsigned count; };
"""
RUST = """
    #[repr(C)] struct Light { color: [f32; 3], reach: f32, cone: [f32; 2], pad: [f32; 2] }
    mod gfx { #[repr(C)] pub struct View {
        pub normal_matrix: [f32; 12], pub eye: [f32; 3], pub is_lit: u32, pub weights: [[f32; 4]; 2],
        pub lights: [super::Light; 2], pub r#type: u32, pad: [u32; 3],
    } }
    #[repr(C, align(16))] struct Cells { count: u32 }
"""


@pytest.fixture
def judge(tmp_path, capsys):
    def run(host, structs, shader=SHADER, name="lit.frag", flags=f"{FLAGS} --member-case snake"):
        (path := tmp_path / name).write_text(shader)
        assert main(["layout", str(path), "--emit", f"{host}-asserts", *flags.split()]) == 0
        end = "fn main() {}" if host == "rust" else "int main() {}\n"
        compiled(host, structs + capsys.readouterr().out * 2 + end, tmp_path)

    return run


@pytest.mark.parametrize(("host", "structs"), [("cpp", CPP), ("rust", RUST)], ids=["cpp", "rust"])
def test_structs_that_match_compile(judge, host, structs):
    judge(host, structs)


@pytest.mark.parametrize(
    ("host", "right", "wrong", "message"),
    [
        ("cpp", "normal_matrix[12]", "normal_matrix[9]", "the shader gives Camera.normalMatrix 48 bytes"),
        ("cpp", "int is_lit", "bool is_lit", "the shader gives Camera.isLit 4 bytes"),
        ("cpp", "float weights[2][4];", "float weights[2], gap[6];", "the shader gives Camera.weights 32 bytes"),
        ("cpp", "float color[3]; float reach;", "float reach; float color[3];", "has Light.range at offset 12"),
        ("cpp", " float pad[2];", "", "the shader gives Light 32 bytes"),
        ("cpp", "alignas(16) ", "", "the shader gives Cells 16 bytes before its runtime array"),
        ("rust", "is_lit: u32", "is_lit: bool", "the shader gives Camera.isLit 4 bytes"),
        ("rust", "eye: [f32; 3]", "eye: [f32; 4]", "the shader has Camera.isLit at offset 60"),
        ("rust", ", pad: [u32; 3]", "", "the shader gives Camera 176 bytes"),
    ],
)
def test_a_struct_that_has_drifted_does_not(judge, host, right, wrong, message):
    with pytest.raises(BuildError, match=message):
        judge(host, {"cpp": CPP, "rust": RUST}[host].replace(right, wrong))


def test_only_a_uniform_buffer_may_be_rounded_up(judge):
    shader = """
        struct Item { float3 at; uint flag : 1; uint rest : 31; float age; };
        cbuffer Frame { float3x3 turn; }; cbuffer Clock { float time; };
        StructuredBuffer<Item> items; StructuredBuffer<float4> colors;
    """
    structs = """namespace gfx {
        struct Item { float at[3]; unsigned flag : 1, rest : 31; float age; };
        struct Frame { float turn[12]; }; struct alignas(16) Clock { float time; };
    }"""
    options = {"shader": shader, "name": "a.hlsl", "flags": "--target d3d --namespace gfx"}
    judge("cpp", structs, **options)
    with pytest.raises(BuildError, match="the shader gives Item 20 bytes"):
        judge("cpp", structs.replace("struct Item", "struct alignas(16) Item"), **options)


def test_an_array_whose_last_stride_holds_the_next_member(judge):
    options = {"shader": "cbuffer C { float a[3]; float b; };", "name": "a.hlsl", "flags": "--target d3d"}
    judge("cpp", "struct C { float a[2][4]; float a_last; float b; };", **options)
    with pytest.raises(BuildError, match=r"the shader gives C.a 36 bytes \(D3D cbuffer\)"):
        judge("cpp", "struct C { float a[3]; float gap[6]; float b; };", **options)


def test_a_buffer_that_is_no_struct_needs_no_type(judge):
    shader = """
        struct Splat { at: vec3f }
        @group(0) @binding(0) var<storage> splats: array<Splat>;
        @group(0) @binding(1) var<uniform> tint: vec4f;
    """
    judge("rust", "#[repr(C)] struct Splat { at: [f32; 4] }", shader, "a.wgsl", "")
    with pytest.raises(BuildError, match="the shader gives Splat 16 bytes"):
        judge("rust", "#[repr(C)] struct Splat { at: [f32; 3] }", shader, "a.wgsl", "")
