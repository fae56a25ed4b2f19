import pytest

from shader_lsp.semantics.model.options import Stage, Target
from tests.support.hlsl import check
from tests.support.hlsl_validation import check_verdict, errors


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("vert", "float4 main(double p : P) : SV_Position { return (float)p; }", "invalid-type: 64 bits"),
        ("vert", "float4 main(linear uint p : P) : SV_Position { return p; }", ""),
        ("frag", "float4 main(linear uint p : P) : SV_Target { return p; }", "invalid-qualifier: interpolated"),
        ("frag", "float4 main(uint f : SV_IsFrontFace) : SV_Target { return f; }", ""),
        ("frag", "float4 main(float f : SV_IsFrontFace) : SV_Target { return f; }", "invalid-semantic: not 'float'"),
        (
            "comp",
            "[numthreads(1, 1, 1)] void main(float3 i : SV_GroupID) { sink[0] = i.x; }",
            "invalid-semantic: made of",
        ),
        ("comp", "[numthreads(1, 1, 1)] void main(float3 i : SV_GroupID) {}", ""),
        ("vert", "float4 main() : SV_Position1 { return 1; }", "invalid-semantic: only one"),
        (
            "frag",
            "float main(out float d : SV_DepthLessEqual) : SV_Depth { return d = 1; }",
            "invalid-semantic: one depth",
        ),
        ("frag", "float main(V v) : SV_DepthLessEqual { return v.at.z; }", "invalid-qualifier: centroid"),
        ("frag", "float main(centroid V v) : SV_DepthLessEqual { return v.at.z; }", ""),
        ("frag", "float4 main(uniform float k) : SV_Target { return k; }", "invalid-entry-point: make 'k' a global"),
        (
            "vert",
            "float4 main(float a[20] : A, float b[20] : B) : SV_Position { return 1; }",
            "too-large: 32 registers",
        ),
        ("frag", "float4 main(float a[20] : A, float b[20] : B) : SV_Target { return 1; }", ""),
        ("vert", "V main() { V v; v.at.xyz = 1; return v; }", "incomplete-position: the 'w'"),
        ("vert", "V main() { V v; for (int i = 0; i < 4; i++) v.at[i] = 1; return v; }", ""),
        ("vert", "void fill(out V v) { v.at = 1; } V main() { V v; fill(v); return v; }", ""),
        ("vert", "void main(out float4 p : SV_Position) { p.xy = 1; }", "incomplete-position: the 'zw'"),
    ],
)
def test_signatures(stage, source, expected):
    check_verdict(stage, source, expected)


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("comp", "[WaveSize(16, 64, 32)] MAIN {}", ""),
        ("comp", "[WaveSize(48)] MAIN {}", "invalid-attribute: power of two"),
        ("comp", "[WaveSize(32, 16)] MAIN {}", "invalid-attribute: less than"),
        ("comp", "[WaveSize(16, 32, 64)] MAIN {}", "invalid-attribute: preferred"),
        ("vert", "[earlydepthstencil] MAIN { return 1; }", "invalid-attribute: only for pixel"),
    ],
)
def test_attributes(stage, source, expected):
    check_verdict(stage, source, expected)


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("geom", "[maxvertexcount(256)] void main(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }", ""),
        (
            "geom",
            "[maxvertexcount(257)] void main(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }",
            "too-large: 1,028",
        ),
        (
            "geom",
            "[maxvertexcount(1)] [instance(33)] void main(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }",
            "invalid-attribute: 1 to 32",
        ),
        ("geom", "[maxvertexcount(1)] void main(point V v[1]) {}", "invalid-entry-point: needs a stream"),
        ("geom", "[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) {}", "incomplete-position"),
        (
            "tesc",
            "struct K { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }; K constants() { "
            'return (K)1; } [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] '
            '[outputcontrolpoints(3)] [patchconstantfunc("constants")] V main(InputPatch<V, 3> p) { return p[0]; '
            "}",
            "",
        ),
        (
            "tesc",
            "struct K { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }; K constants() { "
            'return (K)1; } [domain("tri")] [partitioning("integer")] [outputtopology("line")] '
            '[outputcontrolpoints(3)] [patchconstantfunc("constants")] V main(InputPatch<V, 3> p) { return p[0]; '
            "}",
            'invalid-attribute: needs "point"',
        ),
        (
            "tesc",
            "struct K { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }; K "
            'constants(OutputPatch<V, 4> p) { return (K)1; } [domain("tri")] [partitioning("integer")] '
            '[outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("constants")] V '
            "main(InputPatch<V, 3> p) { return p[0]; }",
            "invalid-entry-point: 3 control points",
        ),
        (
            "tese",
            '[domain("quad")] V main(float e[3] : SV_TessFactor, OutputPatch<V, 3> p) { return p[0]; }',
            "invalid-semantic: 'float[4]'",
        ),
    ],
)
def test_geometry_and_tessellation(stage, source, expected):
    check_verdict(stage, source, expected)


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("mesh", "MAIN { if (count) return; SetMeshOutputCounts(3, 1); v[i].at = 1; faces[0] = 0; }", ""),
        ("mesh", "MAIN { v[i].at = 1; }", "invalid-entry-point: must call"),
        ("mesh", "MAIN { if (i == 0) SetMeshOutputCounts(3, 1); v[i].at = 1; }", "invalid-entry-point: every thread"),
        (
            "mesh",
            "MAIN { if (count) SetMeshOutputCounts(3, 1); else SetMeshOutputCounts(2, 1); v[i].at = 1; }",
            "invalid-entry-point: only once",
        ),
        ("mesh", "MAIN { SetMeshOutputCounts(3, 1); v[i].at = 1; faces[0].x = 1; }", "invalid-entry-point: as a whole"),
        (
            "mesh",
            '[outputtopology("triangle")] [numthreads(1, 1, 1)] void main(out vertices V v[257]) { '
            "SetMeshOutputCounts(1, 1); v[0] = (V)0; }",
            "too-large: 256 vertices",
        ),
        (
            "mesh",
            '[outputtopology("triangle")] [numthreads(1, 1, 1)] void main(out vertices V v[3], out indices uint2 '
            "f[1]) { SetMeshOutputCounts(1, 1); v[0] = (V)0; }",
            "invalid-entry-point: 'uint3'",
        ),
        (
            "task",
            "struct P { uint a; }; groupshared P p; MAIN { if (id.x == 0) p.a = 1; DispatchMesh(1, 1, 1, p); }",
            "",
        ),
        ("task", "struct P { uint a; }; groupshared P p; MAIN {}", "invalid-entry-point: must call"),
        (
            "task",
            "struct P { uint a; }; groupshared P p; MAIN { if (count) return; DispatchMesh(1, 1, 1, p); }",
            "invalid-entry-point: every thread",
        ),
        (
            "task",
            "struct P { uint a[4097]; }; groupshared P p; MAIN { DispatchMesh(1, 1, 1, p); }",
            "too-large: 16,388",
        ),
    ],
)
def test_mesh_and_amplification(stage, source, expected):
    check_verdict(stage, source, expected)


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("", "struct [raypayload] P { float a : read(caller, anyhit) : write(anyhit); };", ""),
        ("", "struct [raypayload] P { float a : read(caller); };", "invalid-payload-access: no earlier stage"),
        (
            "",
            "struct [raypayload] P { float a : read(miss) : write(closesthit); };",
            "invalid-payload-access: no later stage",
        ),
        ("", "struct [raypayload] P { float a : read(raygen) : write(miss); };", "invalid-payload-access: expected"),
        (
            "",
            'struct [raypayload] P { float a; }; [shader("miss")] void m(inout P p) { p.a = 1; }',
            "invalid-payload-access: needs 'read",
        ),
        ("", 'struct P { Texture2D t; }; [shader("miss")] void m(inout P p) {}', "invalid-entry-point: only numbers"),
    ],
)
def test_payloads(stage, source, expected):
    check_verdict(stage, source, expected, shader_model="6.7")


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        (
            "frag",
            "float4 main([[vk::location(0)]] float a : A, float b : B) : SV_Target { return a + b; }",
            "invalid-attribute: 'B' needs",
        ),
        ("frag", "float4 main([[vk::location(0)]] float a : A, V v) : SV_Target { return a + v.at; }", ""),
        ("vert", "MAIN { return day.Sample(smooth, uv); }", "wrong-stage"),
        ("vert", "V main() { V v; v.at.xyz = 1; return v; }", ""),
        ("comp", "groupshared float g[9000]; MAIN { g[id.x] = level; }", ""),
    ],
)
def test_vulkan(stage, source, expected):
    check_verdict(stage, source, expected, target=Target.VULKAN)


def test_a_group_that_is_too_large_for_both_targets_needs_no_settings():
    check("[numthreads(64, 64, 1)] void main() {}\n//^ invalid-attribute: 1024 threads")


def test_nothing_seems_missing_while_an_include_is():
    source = '#include "absent.hlsli"\nMAIN { Dispatch(); }'
    assert [each.code for each in errors("task", source)] == ["missing-include"]


def test_a_vertex_shader_that_returns_the_old_position():
    check("float4 main(float4 p : P) : POSITION { return p; }\n//^ legacy-semantic: SV_Position", stage=Stage.VERTEX)
    check("struct V { float4 p : POSITION; }; V main(V v) { return v; }", stage=Stage.VERTEX)


@pytest.mark.parametrize(("index", "expected"), [(1, ""), (2, "invalid-attribute: 0 or 1")])
def test_the_second_source_of_blending(index, expected):
    source = f"void main([[vk::location(0), vk::index({index})]] out float4 c : SV_Target1) {{ c = 1; }}"
    check_verdict("frag", source, expected, target=Target.VULKAN)


def test_an_overloaded_patch_constant_function_is_not_guessed():
    source = """
        struct K { float edges[2] : SV_TessFactor; };
        K constants() { return (K)1; }
        float constants(float x) { return x; }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
        [patchconstantfunc("constants")] V main(InputPatch<V, 2> p) { return p[0]; }
    """
    check_verdict("tesc", source, "")


@pytest.mark.parametrize(("factor", "is_refused"), [("0.5", True), ("1", False), ("64.0", False), ("65.0", True)])
def test_the_range_of_maxtessfactor(factor, is_refused):
    source = (
        "struct K { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }; K k() { return (K)1; } "
        f'[domain("tri")] [partitioning("integer")] [outputtopology("point")] [maxtessfactor({factor})] '
        '[outputcontrolpoints(3)] [patchconstantfunc("k")] V main(InputPatch<V, 3> p) { return p[0]; }'
    )
    check_verdict("tesc", source, "invalid-attribute: 1 to 64" if is_refused else "")


@pytest.mark.parametrize(
    ("use", "is_refused"),
    [("sink[0] = v[i].at.x;", True), ("v[i].at *= 2;", True), ("float unused = v[i].at.x;", False), ("", False)],
)
def test_a_mesh_shader_cannot_read_its_outputs(use, is_refused):
    source = f"MAIN {{ SetMeshOutputCounts(3, 1); v[i].at = level; faces[0] = uint3(0, 1, 2); {use} }}"
    check_verdict("mesh", source, "invalid-entry-point: cannot read" if is_refused else "")


@pytest.mark.parametrize(
    ("exits", "expected"),
    [
        ("if (counts[i] > 1) return; if (counts[i] < 1) break;", "invalid-loop: '[unroll]'"),
        ("if (counts[i] > 1) break; if (i > 4) break;", ""),
        ("if (counts[i] > 1) break; else return;", ""),
    ],
)
def test_unrolling_a_loop_with_several_ways_out(exits, expected):
    check_verdict("comp", f"MAIN {{ [unroll] for (uint i = 0; i < count; i++) {{ sink[i] = 1; {exits} }} }}", expected)


@pytest.mark.parametrize(("edges", "expected"), [(3, ""), (4, "invalid-semantic: 'float[3]'")])
def test_the_patch_function_is_the_last_overload_with_factors(edges, expected):
    source = f"""
        struct K {{ float edges[{edges}] : SV_TessFactor; float inside : SV_InsideTessFactor; }};
        K constants() {{ return (K)1; }}
        float constants(float x) {{ return x; }}
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("constants")] V main(InputPatch<V, 3> patch) {{ return patch[0]; }}
    """
    check_verdict("tesc", source, expected)
