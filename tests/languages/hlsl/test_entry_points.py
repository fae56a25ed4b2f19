import pytest

from shader_lsp.semantics.model.options import Stage, Target
from tests.support.hlsl import NAME, check, check_line
from tests.support.snippets import Shader, open_shader

TYPES = """
    struct V { float4 at : SV_Position; };
    struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
    struct Hit { float3 color; };
"""
HULL = (
    '[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] '
    '[patchconstantfunc("factors")] V main(InputPatch<V, 3> p, uint i : SV_OutputControlPointID) { return p[i]; }'
)
FACTORS = "Factors factors(InputPatch<V, 3> p) { return (Factors)p.Length; }"


@pytest.mark.parametrize(
    ("source", "stage", "modes"),
    [
        ("V main(uint id : SV_VertexID) { return (V)id; }", Stage.VERTEX, {}),
        (
            "[earlydepthstencil] float4 main(V v) : SV_Target { clip(v.at); return ddx(v.at); }",
            Stage.FRAGMENT,
            {"early_fragment_tests": None},
        ),
        (
            "static const uint N = 4; [numthreads(N * 2, N, 1)] void main() { GroupMemoryBarrierWithGroupSync(); }",
            Stage.COMPUTE,
            {"local_size_x": 8, "local_size_y": 4, "local_size_z": 1},
        ),
        (
            "[maxvertexcount(3)] void main(point V v[1], inout TriangleStream<V> s) { s.Append(v[0]); }",
            Stage.GEOMETRY,
            {"max_vertices": 3, "points": None, "triangle_strip": None},
        ),
        (FACTORS + HULL, Stage.TESS_CONTROL, {"triangles": None, "vertices": 3}),
        (
            '[outputtopology("triangle")] [numthreads(1, 1, 1)] void main(in payload Hit payload, '
            "out vertices V vertices[3], out indices uint3 indices[1]) "
            "{ SetMeshOutputCounts(3, 1); vertices[0].at = 1; }",
            Stage.MESH,
            {"max_vertices": 3, "max_primitives": 1},
        ),
        ("groupshared Hit h; [numthreads(1, 1, 1)] void main() { DispatchMesh(1, 1, 1, h); }", Stage.TASK, {}),
        (
            '[shader("closesthit")] void hit(inout Hit h, BuiltInTriangleIntersectionAttributes a) '
            "{ h.color = WorldRayDirection() * a.barycentrics.x; }",
            Stage.CLOSEST_HIT,
            {},
        ),
        (
            '[Shader("node")] [NodeLaunch("thread")] '
            "void node(ThreadNodeInputRecord<Hit> given, [MaxRecords(1)] NodeOutput<Hit> next) "
            "{ ThreadNodeOutputRecords<Hit> r = next.GetThreadNodeOutputRecords(1); "
            "r.Get() = given.Get(); r.OutputComplete(); }",
            Stage.COMPUTE,
            {},
        ),
    ],
)
def test_the_stage_and_modes_come_from_the_code(source, stage, modes):
    (entry,) = check(TYPES + source).analysis.module.entry_points
    assert entry.stage is stage
    assert modes.items() <= entry.modes.items()


@pytest.mark.parametrize("source", [FACTORS + HULL, HULL + FACTORS])
def test_the_patch_function_may_stand_anywhere(source):
    assert check(TYPES + source).analysis.module.entry_points[0].patch_function.name == "factors"


@pytest.mark.parametrize(
    ("stage", "line", "code", "message"),
    [
        ("vert", "V main(float3 at) { return (V)0; }", "invalid-semantic", "'at' needs a semantic"),
        ("vert", "float4 main() : SV_Postion { return 0; }", "invalid-semantic", "did you mean 'SV_Position'"),
        ("vert", "float4 main() : SV_Target { return 0; }", "invalid-semantic", "cannot be an output of a vertex"),
        ("vert", "V main(float a : A, float b : a0) { return (V)0; }", "invalid-semantic", "used twice"),
        ("vert", "V main(float4x4 m : A, float b : A3) { return (V)0; }", "invalid-semantic", "used twice"),
        ("vert", "float3 main() : SV_Position { return 0; }", "invalid-semantic", "must be 'float4', not 'float3'"),
        ("vert", "V main(int i : SV_VertexID) { return (V)i; }", "invalid-semantic", "must be 'uint'"),
        ("frag", "float4 main() : SV_Target8 { return 0; }", "invalid-semantic", "from 0 to 7"),
        ("frag", "float4 main() : COLOR { return 0; }", "invalid-semantic", "cannot be an output of a pixel"),
        ("comp", "void main() {}", "invalid-entry-point", "needs the attribute 'numthreads'"),
        ("comp", "[numthreads(1, 1, 1)] int main() { return 1; }", "invalid-entry-point", "must return 'void'"),
        ("comp", "[numthreads(64, 64, 1)] void main() {}", "invalid-attribute", "from 1 to 1024 threads"),
        ("comp", "[numthreads(8, 8)] void main() {}", "invalid-attribute", "takes 3 arguments"),
        ("comp", "void f(); [numthreads(1, 1, 1)] void main() { f(); }", "undefined-function", ""),
        ("comp", "void f() { f(); } [numthreads(1, 1, 1)] void main() { f(); }", "recursion", "f -> f"),
        (
            "geom",
            "[maxvertexcount(1)] void main(line V v[3], inout PointStream<V> s) {}",
            "invalid-entry-point",
            "of 2",
        ),
        ("geom", "[maxvertexcount(1)] void main(point V v[1], PointStream<V> s) {}", "invalid-entry-point", "'inout'"),
        ("tesc", HULL, "invalid-entry-point", "there is no function 'factors'"),
    ],
)
def test_mistakes(stage, line, code, message):
    check_line(line, code, message, TYPES, stage=Stage(stage), entry="main", target=Target.D3D)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('[shader("miss")] void f(Hit h) {}', "must be 'inout'"),
        ('[shader("miss")] void f(inout float4 h) {}', "must be a struct"),
        ('[shader("anyhit")] void f(inout Hit h) {}', "its payload and attributes"),
        ('[shader("raygeneration")] void f(uint i) {}', "no parameters"),
    ],
)
def test_the_parameters_of_ray_shaders(line, message):
    check_line(line, "invalid-entry-point", message, TYPES)


def test_rules_of_dxil_wait_until_an_entry_point_is_named():
    check("float4 main(float2 at : SV_Position) : SV_Target { return at.x; }", target=Target.D3D)
    check_line("void f(); [numthreads(1, 1, 1)] void main() { f(); }", "unsupported-use", "has no body")


def test_vulkan_interfaces():
    source = """
        struct Out { float2 at : SV_Position; };
        //                  ^^ invalid-semantic: must be 'float4'
        Out main([[vk::location(0)]] float a : A, [[vk::location(0)]] float b : B) { return (Out)(a + b); }
        //                                                                  ^ invalid-attribute: as 'a' does
    """
    check(source, stage=Stage.VERTEX, target=Target.VULKAN)


def test_what_a_stage_lacks_is_traced_through_calls():
    source = """
        float slope(float x) { return ddx(x); }
        //^ unsupported-use: 'ddx' is only for pixel
        float4 main(float x : X) : SV_Position { return slope(x); }
    """
    check(source)


def test_the_shader_model_is_a_setting():
    line = "float4 main(float x : X) : SV_Target { return WaveMatch(x); }"
    check_line(line, "unsupported-use", "needs shader model 6.5", shader_model="6.4")
    check(line, shader_model="6.5")


def test_an_entry_point_that_is_named_must_exist():
    assert Shader("void paint() {}", NAME, entry="pain").codes == ["invalid-entry-point"]


STRUCTS = """
struct In { float3 position : POSITION; };
struct Out { float4 position : SV_Position; float2 uv : TEXCOORD; };
struct Targets { float4 colour : SV_Target; };
"""


def found(source, **settings):
    entries = check(STRUCTS + source, **settings).analysis.module.entry_points
    return {entry.function.name: entry.stage.value for entry in entries}


@pytest.mark.parametrize(
    ("source", "stage"),
    [
        ("Out f(In i) { return (Out)0; }", "vert"),
        ("void f(uint id : SV_VertexID, out float2 uv : TEXCOORD) { uv = 0; }", "vert"),
        ("float4 f(Out i) : SV_Target { return 0; }", "frag"),
        ("Targets f(Out i) { return (Targets)0; }", "frag"),
        ("[earlydepthstencil] void f(Out i) {}", "frag"),
        ("[numthreads(8, 1, 1)] void f() {}", "comp"),
        ("groupshared In p; [numthreads(1, 1, 1)] void f() { DispatchMesh(1, 1, 1, p); }", "task"),
        (
            '[numthreads(1, 1, 1)] [outputtopology("line")] void f(out vertices Out v[2]) '
            "{ SetMeshOutputCounts(2, 0); v[0] = (Out)0; }",
            "mesh",
        ),
        ("[maxvertexcount(1)] void f(point Out i[1], inout PointStream<Out> s) { s.Append(i[0]); }", "geom"),
        ('[domain("tri")] Out f(float3 at : SV_DomainLocation) { return (Out)0; }', "tese"),
    ],
)
def test_an_entry_point_is_found_by_its_semantics_or_attributes(source, stage):
    assert found(source) == {"f": stage}


@pytest.mark.parametrize(
    "source",
    [
        "float3 NormalVS(Out i) { return 0; }",
        "Out make(float3 position) { return (Out)0; }",
        "Out moved(In i, float4x4 world) { return (Out)0; }",
        "Out halfway(Out a, Out b) { return a; }",
        "Out nothing() { return (Out)0; }",
        "void flip(inout Out o) {}",
        "float4 shade(float k) : SV_Target { return k; } export void user() { shade(1); }",
        "float4 shade(float k) : SV_Target { return k; }\n#if 0\nvoid user() { shade(1); }\n#endif",
    ],
)
def test_a_helper_is_no_entry_point(source):
    assert found(source) == {}


def test_the_stage_or_a_named_entry_point_chooses_among_those_found():
    source = "In VSMain(In i) { return i; } void PSMain(Out i) { clip(i.uv.x); }"
    assert found(source) == {"VSMain": "vert", "PSMain": "frag"}
    assert found(source, stage=Stage.FRAGMENT) == {"PSMain": "frag"}
    assert found(source, stage=Stage.VERTEX, entry="VSMain") == {"VSMain": "vert"}


@pytest.mark.parametrize(
    "line",
    [
        "float4 PSMain(Out i) { return 0; }",
        "float4 VSMain(float3 position) : SV_Position { return 0; }",
        "float4 blur(Out i, float radius) : SV_Target { return 0; }",
        "float4 main(float2 uv : TEXCOORD) { return 0; }",
    ],
)
def test_an_entry_point_that_is_found_needs_its_semantics(line):
    check_line(line, "invalid-semantic", "needs a semantic", STRUCTS)


def test_a_call_that_is_added_takes_back_an_entry_point():
    shader = open_shader("float4 f(float k) : SV_Target { return k; }\nexport void g() { }", name="test.hlsl")
    assert shader.codes == ["invalid-semantic"]
    shader.replace("{ }", "{ f(1); }")
    assert (shader.codes, shader.rechecked) == ([], ["g"])
