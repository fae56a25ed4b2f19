"""What cannot be lowered is named, with its line. `// here` marks that line."""

import pytest

from shader_lsp.backend.ir import builder
from shader_lsp.ide.views.backend import NoOutputError, spirv_module, spirv_view
from shader_lsp.semantics.model.options import Stage, Target
from tests.support.snippets import open_shader

MAIN = "void main() {}"
ENTRY = "[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex)"
MESH = "#extension GL_EXT_mesh_shader : require\nlayout(points, max_vertices = 1, max_primitives = 1) out;\n"


def check_refused(source, name, what, **options):
    shader = open_shader(source if name.endswith("sl") else f"#version 460\n{source}", name=name, **options)
    with pytest.raises(NoOutputError) as caught:
        spirv_module(shader.analysis)
    (found,) = caught.value.diagnostics
    assert (found.code, what in found.message) == ("cannot-lower", True), found.message
    assert "// here" in shader.text.split("\n")[found.location.line]


@pytest.mark.parametrize(
    ("name", "source", "what"),
    [
        ("a.frag", f"uniform sampler2DRect picture; // here\n{MAIN}", "a rectangle texture"),
        ("a.frag", "float later();\nvoid main() {\nlater(); // here\n}", "'later', which has no body"),
        ("a.frag", f"#extension GL_ACME_magic : enable // here\n{MAIN}", "'GL_ACME_magic'"),
        ("a.comp", f"#extension GL_EXT_bfloat16 : require\nshared bfloat16_t x; // here\n{MAIN}", "16-bit floats"),
        ("a.mesh", MESH + "void main() {\ngl_MeshVerticesEXT[0].gl_Position *= 2.0; // here\n}", "a read of a mesh"),
        (
            "a.comp",
            "#extension GL_EXT_descriptor_heap : require\n"
            f"layout(descriptor_heap) uniform sampler all_samplers[]; // here\n{MAIN}",
            "'descriptor_heap'",
        ),
        (
            "a.hlsl",
            f"RWBuffer<int> a, b;\n{ENTRY} {{ RWBuffer<int> c = a;\nif (i) c = b; // here\nc[0] = 1; }}",
            "a choice between resources",
        ),
        (
            "a.hlsl",
            f"Texture2D t; SamplerState s;\n{ENTRY} {{\nt.SampleLevel(s, 0, 0, i); // here\n}}",
            "a texel offset that is not a constant",
        ),
        ("a.hlsl", f"groupshared float x; {ENTRY} {{\nx = ddx(x); // here\n}}", "derivatives in a compute shader"),
        ("a.hlsl", "float4 main() : SV_Position {\ndiscard; // here\nreturn 0; }", "on fragments in a vertex shader"),
        ("a.hlsl", "struct S { [[vk::offset(6)]] float x; }; // here\nConstantBuffer<S> s;", "no multiple of 4"),
        ("a.wgsl", "override f = 1.5;\nvar<workgroup> w: array<i32, i32(f)>; // here", "more than integer arithmetic"),
        ("a.hlsl", "int again(int n) {\nreturn again(n); // here\n}", "a recursive call of 'again'"),
        (
            "a.hlsl",
            "groupshared float x; // here\nfloat main() : SV_Target { return x; }",
            "shared memory in a fragment shader",
        ),
        (
            "a.hlsl",
            "void main([[vk::location(0)]] out float a : SV_Target0,\n"
            "[[vk::location(0)]] out float b : SV_Target1 // here\n) {}",
            "shares location 0 with 'a'",
        ),
    ],
)
def test_constructs(name, source, what):
    check_refused(source, name, what)


def test_a_member_that_direct3d_packs_into_a_matrix():
    source = f"cbuffer C {{ float3x3 turn;\nfloat scale; // here\n}};\n{ENTRY} {{}}"
    check_refused(source, "a.hlsl", "those bytes belong to 'turn'", target=Target.D3D)


def test_a_stage_that_needs_a_later_version():
    source = "#extension GL_EXT_ray_tracing : require\nvoid main() {} // here"
    check_refused(source, "a.rgen", "before SPIR-V 1.4", spirv_version="1.3")


def test_the_view_gives_the_reason():
    listing = spirv_view(open_shader("#version 460\nuniform sampler2DRect picture;", stage=Stage.FRAGMENT).analysis)
    assert listing.lines[1] == "; line 2: cannot lower a rectangle texture, which Vulkan does not have"
    assert listing.sources[1].line == 1


def doubling(first, step, count=40):
    return first + "".join(step.format(n=n, m=n - 1) for n in range(1, count))


@pytest.mark.parametrize(
    "source",
    [
        doubling("void f0(RWByteAddressBuffer b) {}", "void f{n}(RWByteAddressBuffer b) {{ f{m}(b); f{m}(b); }}")
        + f"RWByteAddressBuffer data; {ENTRY} {{ f39(data); }}",
        f"struct S {{ int n[100000000]; }}; {ENTRY} {{ S s = (S)i; }}",
        doubling("struct S0 { int n; };", "struct S{n} {{ S{m} a, b; }};", 24) + f"{ENTRY} {{ S23 s = (S23)i; }}",
        f"struct S {{ Texture2D t; }}; {ENTRY} {{ S many[60000][60000]; }}",
        f"struct S {{ Texture2D t; float x; }}; S many[60000][60000]; {ENTRY} {{}}",
        f"struct S {{ Texture2D t; float x; }}; static S many[60000][60000]; {ENTRY} {{ many[0][0].x = 1; }}",
        "struct S { float x : X; }; float main(S many[60000][60000]) : SV_Target { return 0; }",
        "struct S { bool flags[100000000]; }; RWStructuredBuffer<S> b; " + f"{ENTRY} {{ S s = b[0]; }}",
    ],
    ids=["inlining", "array", "structs", "local", "uniform", "static", "input", "booleans"],
)
def test_a_short_text_that_would_grow_without_end(source, monkeypatch):
    monkeypatch.setattr(builder, "MOST_STEPS", 5000)
    check_refused(f"{source} // here", "a.hlsl", "grows to more than")


def test_nesting_that_spirv_does_not_allow():
    check_refused(f"void main() {{ int n; {'while (n > 0) ' * 600} n--; }} // here", "a.comp", "nested more than 500")


def test_a_captured_position_of_opengl():
    source = (
        "out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; }; // here\nvoid main() { gl_Position = vec4(1); }"
    )
    check_refused(source, "a.vert", "transform feedback", target=Target.OPENGL)


def test_a_matrix_that_dxc_misreads():
    source = "cbuffer Data { double4x4 turns[2]; }; // here\n[numthreads(1, 1, 1)] void main() {}"
    check_refused(source, "a.hlsl", "rules: DXC", target=Target.D3D)
