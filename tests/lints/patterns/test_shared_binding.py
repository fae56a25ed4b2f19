from shader_lsp.semantics.model.options import Target
from tests.support.snippets import check_diagnostics

HLSL = {"name": "a.hlsl", "target": Target.VULKAN, "lints": True}


def test_only_different_kinds_clash():
    check_diagnostics(
        """
        #version 450
        layout(set = 0, binding = 0) buffer A { float a; };
        layout(set = 0, binding = 0) buffer B { int b; };
        layout(set = 1, binding = 0) uniform texture2D picture;
        layout(set = 1, binding = 0) uniform sampler nearest;
        layout(binding = 0) uniform sampler2D depth;
        //                                    ^^^^^ shared-binding: binding 0 of set 0 already holds a storage buffer
        """,
        lints=True,
    )


def test_opengl_has_bindings_for_each_kind():
    source = "#version 450\nlayout(binding = 0) uniform A { float a; };\nlayout(binding = 0) uniform sampler2D s;"
    check_diagnostics(source, lints=True)


def test_hlsl_resources_clash_unless_their_entry_points_differ():
    source = """
        [[vk::binding(0)]] Texture2D picture;
        [[vk::binding(0)]] StructuredBuffer<float4> colors;
        {}
        float4 first() {{ return picture[uint2(0, 0)]; }}
        float4 second() {{ return colors[0] + {}; }}
        """
    check_diagnostics(source.format("", "1"), **HLSL)
    check_diagnostics(source.format("//^ shared-binding", "first()"), **HLSL)
    check_diagnostics("Texture2D t : register(t0);\nRWTexture2D<float> u : register(u0);", **HLSL)
