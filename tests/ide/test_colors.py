import pytest

from shader_lsp.ide.colors import Color, recolored, swatches
from tests.ide.markers import Marked

SOURCES = {
    "glsl": """
        #version 450
        #define SKY_COLOR «vec3(0.4, 0.6, 1.0)»
        #define UP vec3(0, 1, 0)
        layout(location = 0) out vec4 fragColor;
        struct Lamp { vec3 position; vec3 color; };
        const vec3 RED = «vec3(1, 0, 0)», palette[2] = vec3[](«vec3(0.1)», «vec3(.2, .3, .4)»);
        const vec3 colorWeights = vec3(0.2, 0.7, 0.1), hdrColor = vec3(4.0, 1.0, 1.0);
        const ivec3 col = ivec3(1, 0, 0);
        vec3 shade(vec3 normal, vec3 albedo) { return normal * albedo; }
        void main() {
            Lamp lamp = Lamp(vec3(0, 1, 0), «vec3(1, 1, 0)»);
            vec3 tint = mix(«vec3(0.0)», («vec3(1.0, 0.5, 0.0)»), vec3(0.5)) * 2.0;
            tint = pow(tint, vec3(0.45)) * SKY_COLOR;
            fragColor = vec4(«vec3(0.5, 0.5, 0.5)», 1.0);
            fragColor.bgr = vec3(1, 0, 0);
            fragColor.rgb = shade(vec3(0, 0, 1), «vec3(0.9, 0.8, 0.7)»);
        }""",
    "hlsl": """
        static const float3 fogColor = «{0.5, 0.5, 0.6}»;
        float4 main(float3 n : NORMAL) : SV_Target {
            float3 up = float3(0, 1, 0);
            return n.y > 0 ? «float4(1.0f, 0, 0, 0.5f)» : «half4(0, 0, 0, 1)»;
        }""",
    "wgsl": """
        const ambient = «vec3(0.1, 0.1, 0.2)»;
        fn f() { let color = vec3(1, 0, 0); var baseColor: vec4f = «vec4<f32>(1, 0, 0, 1)»; }""",
    "godot": """
        shader_type spatial;
        uniform vec4 water : source_color = «vec4(0.0, 0.3, 0.8, 1.0)»;
        uniform vec3 wind = vec3(1.0, 0.0, 0.0);
        void fragment() { ALBEDO = «vec3(1.0, 0.5, 0.0)»; NORMAL = vec3(0.0, 0.0, 1.0); }""",
}


@pytest.mark.parametrize("language", SOURCES)
def test_only_plain_colours_get_a_swatch(language):
    shader = Marked(language, SOURCES[language])
    assert shader.errors == []
    shader.assert_marks([each.location for each in swatches(shader.analysis)])


@pytest.mark.parametrize(
    ("type_", "old", "new"),
    [
        ("vec3", "vec3( 1,0.33333 , 0.0f )", "vec3( 1,0.5 , 0.251f )"),
        ("vec4", "vec4(0.5)", "vec4(1.0, 0.5, 0.251, 0.0)"),
        ("vec3", "vec3(0u, 0, 0)", "vec3(1.0, 0.5, 0.251)"),
    ],
)
def test_the_picker_keeps_the_author_s_style(type_, old, new):
    (swatch,) = swatches(Marked("glsl", f"#version 450\n{type_} color = {old};").analysis)
    assert recolored(swatch, swatch.color) == old
    assert recolored(swatch, Color(1, 0.5, 64 / 255, 0)) == new
