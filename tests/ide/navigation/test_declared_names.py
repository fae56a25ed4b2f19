import pytest

from shader_lsp.ide.navigation.declared_names import declared_names
from shader_lsp.ide.navigation.document_symbols import flattened, outline
from shader_lsp.ide.token_search import raw_lines
from tests.ide.markers import Marked

SOURCES = {
    "glsl": """
        #version 450
        #define COUNT 2
        precision highp float;
        layout(local_size_x = 1) in;
        struct Lamp { vec3 at, to[COUNT]; };
        layout(binding = 0) uniform Scene { Lamp lamps[2]; } scene;
        const float low = min(1.0, 2.0), high = 3.0;
        float twice(float x) { float local = x; { return local; } }""",
    "hlsl": """
        cbuffer Frame : register(b0) { row_major float4x4 view : packoffset(c0); };
        Texture2D<vector<float, 4>> picture : register(t0);
        namespace n { struct S { float a; float get() { return a; } }; }
        enum Mode { FAST, SLOW = 2 };
        static const float weights[2] = { 1, 2 };
        typedef float3 Point;
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {}""",
    "wgsl": """
        enable f16;
        struct V { @location(0) a: vec2<f32>, b: array<f32, 2> }
        @group(0) @binding(0) var<storage, read> data: array<f32, 2>;
        const N = 1 < 2;
        alias F = f32;
        @compute @workgroup_size(1) fn main() { let x = 1; }
        fn get(v: V) -> vec2<f32> { return v.a; }""",
    "godot": "shader_type spatial;\nrender_mode unshaded, cull_back;\nuniform vec4 tint : source_color = vec4(1.0);\n"
    "uniform sampler2D picture : source_color, filter_nearest;",
}


@pytest.mark.parametrize("language", SOURCES)
def test_tokens_give_what_an_analysis_does(language):
    analysis = Marked(language, SOURCES[language]).analysis
    found = [(each.token.text, each.kind, each.holder) for each in declared_names(raw_lines(analysis, analysis.file))]
    assert found == [(each.name, each.kind, holder) for each, holder in flattened(outline(analysis))]


def test_branches_and_macros():
    source = "#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n}\nDECLARE(maybe)\nfloat last;"
    analysis = Marked("glsl", source).analysis
    found = [(each.token.text, each.kind) for each in declared_names(raw_lines(analysis, analysis.file))]
    assert found == [("f", "function"), ("f", "function"), ("maybe", None), ("last", "variable")]
