import pytest

from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.source.problems import Severity
from tests.support.snippets import Shader, check_diagnostics

GLSL = "#version 450\nuniform int n; uniform bool c; struct S { float a; vec2 b; }; void take(float x) {}\n"


def found(code, name="test.frag", **settings):
    shader = Shader(GLSL + code if name.endswith("frag") else code, name, lints=True, **settings)
    return [each for each in shader.analyzed.diagnostics(hints=True) if each.code != "unused-variable"]


def in_body(body):
    return [(each.code, each.message) for each in found(f"void f() {{ {body} }}")]


def fixed(code, name="test.frag"):
    (diagnostic,) = found(code, name)
    place = diagnostic.fix.location
    text = (place.file.text[: place.start] + diagnostic.fix.text + place.file.text[place.end :]).removeprefix(GLSL)
    assert found(text, name) == []
    return text


@pytest.mark.parametrize(
    ("body", "parts"),
    [
        ("float s; s += 1.0; take(s);", "'s' is"),
        ("int i; i++;", "'i' is"),
        ("float s; for (int i = 0; i < n; i++) if (c) s = max(s, 1.0);", "'s' is"),
        ("float p; for (int i = 0; i < n; i++) { take(p); p = 1.0; }", "'p' is"),
        ("vec4 v; v.xy = vec2(0); take(length(v));", "'v.zw' is"),
        ("S s; s.a = 1.0; take(s.b.y);", "'s.b.y' is"),
        ("float w[3]; w[0] = 1.0; take(w[1]);", "'w[1]' is"),
        ("float w[3]; take(w[n]);", "'w' is"),
        ("mat2 m; m[0] = vec2(0); take(m[1].x);", "'m' is"),
        ("float x; if (c) { x = 1.0; return; } take(x);", "'x' is"),
        ("float x; if (false) x = 1.0; take(x);", "'x' is"),
        ("for (int i; i < 4; i++) take(1.0);", "'i' is"),
    ],
)
def test_a_read_of_what_no_path_sets(body, parts):
    assert in_body(body) == [("uninitialized-variable", f"{parts} read before being set")]


@pytest.mark.parametrize(
    "body",
    [
        "float x; if (c) x = 1.0; else x = 2.0; take(x);",
        "float x; if (c) x = 1.0; else discard; take(x);",
        "float x; if (c) x = 1.0; if (c) take(x);",
        "float x; if (c) x = 1.0; if (!c) return; take(x);",
        "float x; if (c && (x = 1.0) > 0.0) take(x);",
        "float x; if (!c || (x = 1.0) > 0.0) return; take(x);",
        "float x; switch (n) { case 0: case 1: x = 1.0; break; default: x = 2.0; } take(x);",
        "float x; do { x = 1.0; } while (x < float(n)); take(x);",
        "float x; while (true) { x = 1.0; if (c) break; } take(x);",
        "float x; for (int i = 0; i < 2; i++) x = 1.0; take(x);",
        "float p; for (int i = 0; i < n; i++) { if (i > 0) take(p); p = 1.0; }",
        "float p; for (int i = 0; i < n; i++) { if (i == 0) { p = 1.0; continue; } take(p); }",
        "float m; for (int i = 0; i < 4; i++) m = i == 0 ? 1.0 : max(m, 2.0); take(m);",
        "float w[3]; for (int i = 0; i < n; i++) w[i] = 1.0; take(w[2]);",
        "float w[999]; w[0] = 1.0; take(w[0]); take(float(w.length()));",
        "float whole; modf(1.5 * float(n), whole); take(whole);",
        "vec4 v; v.wx = vec2(0); take(v.xw.y);",
        "S s; s.a = 1.0; S t = s; take(t.a);",
        "float x;\n#ifdef HOST\nx = 1.0;\n#endif\ntake(x);",
    ],
)
def test_quiet_where_it_is_or_may_well_be_set(body):
    assert in_body(body) == []


@pytest.mark.parametrize(
    "setter",
    ["if (c) x = 1.0;", "for (int i = 0; i < n; i++) x = 1.0;", "switch (n) { case 0: x = 1.0; break; }"],
)
def test_a_read_after_a_way_round_the_assignment_is_a_hint(setter):
    (hint,) = found(f"float f() {{ float x; {setter} return x; }}")
    assert (hint.code, hint.severity) == ("maybe-uninitialized", Severity.HINT)
    assert hint.related[0].location.text in ("c", "i < n", "n")


def test_an_inout_argument_is_read_only_if_the_callee_needs_it():
    callees = "void add(inout float t) { t += 1.0; } void set(inout float t) { t = 1.0; }"
    (problem,) = found(callees + "void f() { float a, b; set(a); add(b); }")
    assert problem.message == "'add' reads 'b' before it is set"


def test_fixes():
    assert "vec3 s = vec3(0.0, 0.0, 0.0), t" in fixed("vec3 f() { vec3 s, t = vec3(n); s += t; return s; }")
    assert "inout vec3 v" in fixed("void f(float k, out vec3 v) { v *= k; }")
    assert "inout float t" in fixed("bool f(out float t) { if (c) return false; t = 1.0; return true; }")
    assert "uint2 s = uint2(0" in fixed("uint2 f() { uint2 s; s += 1; return s; }", "a.hlsl")
    assert found("void f(out float v); void f(out float v) { v *= 2.0; }")[0].fix is None


@pytest.mark.parametrize(
    ("body", "target", "severity"),
    [
        ("float s; s += c.x; return s;", "d3d", "error"),
        ("float s; for (int i = 0; i < 4; i++) s += c.x; return s * 2;", "d3d", "error"),
        ("float s; return s * c;", "d3d", "error"),
        ("float s; s += c.x; return s;", "vulkan", "warning"),
        ("float s; s += c.x; return c;", "d3d", "warning"),
        ("float s; s += c.x; s = 1; return s;", "d3d", "warning"),
        ("float s; s += 1; return s;", "d3d", "warning"),
        ("float s; for (int i = 0; i < c.y; i++) s += c.x; return s;", "d3d", "warning"),
        ("int s; s += (int)c.x; return s;", "d3d", "warning"),
    ],
)
def test_it_is_an_error_only_where_dxc_refuses_it(body, target, severity):
    code = f"float4 main(float4 c : COLOR) : SV_Target {{ {body} }}"
    problems = found(code, "a.hlsl", target=Target(target), stage=Stage.FRAGMENT, entry="main")
    assert [(each.code, each.severity) for each in problems] == [("uninitialized-variable", severity)]


def test_hlsl_initializers_and_out_parameters():
    source = """
        float shadowed(float s) { { float s = s * 2; return s; } }
        //                                    ^ uninitialized-variable: its own initializer
        void never(out float t) {}
        //                   ^ unset-out-parameter: never set
        void sometimes(bool c, out float t) { if (c) t = 1; }
        //                                                  ^ unset-out-parameter: can return here
        void discards(bool c, out float t) { if (c) t = 1; else discard; }
        struct S { float a; void init() { a = 1; } float get() { return a; } };
        float method() { S s; s.init(); return s.get(); }
        void copy(float3 color) { color *= 0.5; }
        //                        ^^^^^ lost-parameter-write
        void store(RWBuffer<float> buffer, float x) { x *= 2; buffer[0] = x; }
    """
    check_diagnostics(source, name="a.hlsl", lints=True)


def test_wgsl_starts_at_zero():
    assert found("fn f() -> f32 { var s: f32; s += 1.0; return s; }", "a.wgsl") == []


def test_a_path_without_a_result():
    source = """
        #version 450
        float a(bool c) { if (c) return 1.0; }
        //                                   ^ path-without-result
        float b(bool c) { if (c) return 1.0; discard; }
        float d(bool c) { while (true) { if (c) return 1.0; } }
        float e(int n) { switch (n) { case 0: return 1.0; default: return 2.0; } }
    """
    check_diagnostics(source, lints=True)


def test_glsl_outputs():
    source = """
        #version 450
        layout(location = 0) out vec3 never;
        //                            ^^^^^ unwritten-output: 'never' is never written
        layout(location = 1) out vec4 partly;
        //                            ^^^^^^ unwritten-output: 'partly.w' is never written
        layout(location = 2) out Block { vec2 uv; float fog; } block;
        //^ unwritten-output: 'block.fog'
        layout(location = 4) out float byCallee;
        layout(location = 5) out float inDeadCode;
        layout(location = 6) out float optional;
        void fill(out float x) { x = 1.0; partly.z = 1.0; }
        void main() {
            partly.xy = block.uv = vec2(0);
            fill(byCallee);
            if (false) inDeadCode = 1.0;
        #ifdef OPTION
            optional = 1.0;
        #endif
        }
    """
    check_diagnostics(source, name="a.vert", lints=True)


def test_results_of_entry_points():
    hlsl = """
        struct V { float4 at : SV_Position; float2 uv : UV; };
        V main(float4 at : AT, out float fog : FOG) { V v; v.at = at; return v; }
        //^ unwritten-output: 'v.uv' is never written
        //^ unwritten-output: 'fog' is never written
    """
    check_diagnostics(hlsl, name="a.hlsl", stage=Stage.VERTEX, entry="main", lints=True)
    wgsl = """
        struct V { @builtin(position) at: vec4f, @location(0) uv: vec2f }
        @vertex fn main() -> V { var v: V; v.at.w = 1; return v; }
        //         ^^^^ unwritten-output: 'v.uv' is never written
    """
    check_diagnostics(wgsl, name="a.wgsl", lints=True)


def test_only_what_is_edited_or_reached_is_analysed():
    header = "void used(out float x) { x = 1.0; }\nvoid unused() { float y; y++; }\n"
    text = '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "h.glsl"\n'
    text += "layout(location = 0) out float o;\nvoid main() { used(o); }\n"
    shader = Shader(text, files={"h.glsl": header}, lints=True)
    assert shader.codes == []
    before = {flow.function.name: flow for flow in shader.analysis.flow.functions.values()}
    assert not {"nodes", "assignments"} & vars(before["unused"]).keys()
    shader.replace("used(o);", "float z; used(z);")
    assert shader.codes == ["unwritten-output"]
    assert shader.analysis.flow.of(before["used"].function) is before["used"]


def test_globals_that_nothing_sets():
    source = """
        #version 450
        float time, seed, spare, late;
        //    ^^^^ unwritten-global
        //                       ^^^^ unwritten-global
        layout(location = 0) out float o;
        void start() { seed = 1.0; }
        void neverCalled() { late = 1.0; }
        void main() { start(); o = time + seed + late; }
    """
    check_diagnostics(source, lints=True)


def test_a_value_may_be_set_in_the_one_lane_that_is_read():
    code = "uint f() { uint x; if (WaveIsFirstLane()) x = 1; return WaveReadLaneFirst(x); }"
    assert found(code, "a.hlsl") == []


def test_no_initializer_is_offered_where_a_label_would_skip_it():
    (problem,) = found("int f(int n) { switch (n) { case 0: int x; return x; default: return 1; } }", "a.hlsl")
    assert problem.fix is None


def test_deep_and_huge_types_cost_little():
    structs = "struct S0 { float a; };" + "".join(f"struct S{n + 1} {{ S{n} a, b; }};" for n in range(40))
    code = f"{structs} float f() {{ S40 s; float w{'[2]' * 40}; return s{'.a' * 41} + w{'[0]' * 40}; }}"
    assert [each.code for each in found(code)].count("uninitialized-variable") == 2
