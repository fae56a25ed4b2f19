from shader_lsp.semantics.flow.components import spelled
from shader_lsp.semantics.flow.summaries import UnitFlow
from tests.support.snippets import open_shader


def flow_of(source, name="test.hlsl"):
    unit = UnitFlow(open_shader(source, name=name).analysis.module.items)
    return unit, {flow.function.name: flow for flow in unit.functions.values()}


def test_constant_conditions_and_jumps_keep_code_from_being_reached():
    unit, flows = flow_of("""
        Texture2D used, unused; static const bool ON = false;
        float a() { return used.Load(0).x; }
        float b() { return unused.Load(0).x; }
        float c() { return a(); }
        float root(int n) {
            if (ON) return b();
            switch (2) { case 0: b(); default: c(); case 1: break; case 3: b(); }
            return ON && b() > 0;
            b();
        }
    """)
    reach = unit.reach(flows["root"].function)
    assert [flow.function.name for flow in reach.functions.values()] == ["root", "c", "a"]
    assert [variable.name for variable in reach.globals()] == ["used"]
    assert "nodes" not in vars(flows["b"])


def test_components_of_a_result_and_of_an_out_parameter():
    _, flows = flow_of("""
        struct V { float4 at; float2 uv; float w[2]; };
        V f(bool c, out float4 o) {
            V v;
            v.at.xy = 0; o.x = 1;
            if (c) { v.uv = 0; o.zy = 1; }
            v.w[1] = 0;
            return v;
        }
    """)
    found, result = flows["f"].assignments, flows["f"].function.result
    assert spelled("v", result, found.result.always) == ["v.at.xy", "v.w[1]"]
    assert spelled("v", result, found.result.sometimes) == ["v.at.xy", "v.uv", "v.w[1]"]
    assert list(found.written.values()) == [(0b1, 0b111)]


def test_outputs_are_joined_across_calls():
    source = """
        #version 450
        layout(location = 0) out vec4 o;
        void first() { o.x = 1.0; }
        void second() { o.y = 1.0; }
        void main() { first(); if (gl_FrontFacing) second(); o.w = 1.0; }
    """
    unit, flows = flow_of(source, "test.frag")
    assert list(unit.outputs(flows["main"].function).values()) == [(0b1001, 0b1011)]
