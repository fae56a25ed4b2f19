import re

import pytest

from shader_lsp.semantics.model.options import Target
from tests.backend.spirv.modules import check_spirv

RAYS = "layout(binding = 0) uniform accelerationStructureEXT scene;"
RAY = "vec3(0), 0.0, vec3(1), 9.0"


def check(stage, source, *expected, uses="", **options):
    extensions = "".join(f"#extension GL_{name} : require\n" for name in uses.split())
    return check_spirv(f"#version 460\n{extensions}{source}", *expected, name=f"a.{stage}", **options)


def test_vertex():
    source = """
        layout(location = 1) in vec3 position;
        layout(location = 0, component = 2) flat out int index;
        layout(push_constant) uniform Push { layout(offset = 16, row_major) mat4x3 model; };
        invariant gl_Position;
        void main() { gl_Position = vec4(model * vec4(position, 1), 1); index = gl_InstanceIndex; }
    """
    decorations = ("%position Location 1", "%index Component 2", "%index Flat", "%gl_Position Invariant")
    check("vert", source, "OpEntryPoint Vertex", *decorations, "0 Offset 16", "0 RowMajor", "0 MatrixStride 16")


def test_transform_feedback():
    source = """
        layout(location = 0, xfb_offset = 4) out vec2 first;
        layout(location = 1, xfb_buffer = 1) out Block { layout(xfb_offset = 8) float second; } block;
        layout(xfb_buffer = 1, xfb_stride = 48) out;
        void main() {}
    """
    check("vert", source, "%main Xfb", "%first XfbBuffer 0", "%first XfbStride 12", "%block XfbStride 48", "0 Offset 8")


def test_tessellation():
    control = """
        layout(vertices = 3) out;
        void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; barrier(); gl_TessLevelInner[0] = 2; }
    """
    check("tesc", control, "OutputVertices 3", "%gl_TessLevelInner Patch", absent=["OpCapability ClipDistance"])
    evaluation = "layout(quads, cw) in; void main() { gl_Position = gl_TessCoord.xyzz; }"
    check("tese", evaluation, "Quads", "VertexOrderCw", "SpacingEqual", absent=["Ccw"])


def test_geometry():
    source = """
        layout(lines, invocations = 2) in;
        layout(triangle_strip, max_vertices = 4) out;
        void main() { gl_ClipDistance[1] = gl_in[1].gl_PointSize; EmitVertex(); EndPrimitive(); }
    """
    modes = ("InputLines", "Invocations 2", "OutputTriangleStrip", "OutputVertices 4")
    check("geom", source, *modes, "OpCapability ClipDistance", "GeometryPointSize", absent=["Invocations 1"])


def test_fragment():
    source = """
        layout(set = 1, binding = 2) uniform sampler2DShadow shadow;
        layout(binding = 0) uniform texture2D pictures[];
        layout(binding = 1) uniform sampler plain;
        layout(binding = 3, r32ui) uniform coherent uimage2D counts;
        layout(location = 0) in vec3 at;
        layout(location = 0) out vec4 color;
        layout(depth_less) out float gl_FragDepth;
        void main() {
            uint n = imageAtomicAdd(counts, ivec2(at), 1u);
            color = textureLodOffset(sampler2D(pictures[nonuniformEXT(n)], plain), dFdx(at.xy), 1.0, ivec2(1));
            if (n > 3u) discard;
            gl_FragDepth = texture(shadow, at);
        }
    """
    instructions = ("OpImageSampleDrefImplicitLod", "Lod|ConstOffset", "OpImageTexelPointer", "OpKill")
    others = ("DepthLess", "DepthReplacing", "%shadow DescriptorSet 1", "%counts Coherent", "R32ui", "NonUniform\n")
    check("frag", source, *instructions, *others, uses="EXT_nonuniform_qualifier")


def test_task_and_mesh():
    payload = "taskPayloadSharedEXT uint chosen; layout(local_size_x = 2) in;"
    task = f"{payload} void main() {{ chosen = 1u; EmitMeshTasksEXT(1, 1, 1); }}"
    check("task", task, "TaskEXT", "%uint_1 %chosen", uses="EXT_mesh_shader")
    mesh = f"""{payload}
        layout(triangles, max_vertices = 3, max_primitives = 1) out;
        void main() {{
            SetMeshOutputsEXT(3, 1);
            gl_MeshVerticesEXT[chosen].gl_Position = vec4(1);
            gl_MeshPrimitivesEXT[0].gl_CullPrimitiveEXT = true;
            gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
        }}
    """
    expected = ("OutputTrianglesEXT", "OutputPrimitivesEXT 1", "0 BuiltIn CullPrimitiveEXT", "0 PerPrimitiveEXT")
    check("mesh", mesh, *expected, absent=["ShadingRate"], uses="EXT_mesh_shader")


@pytest.mark.parametrize(
    ("stage", "declarations", "body", "expected"),
    [
        (
            "rgen",
            f"{RAYS} layout(location = 0) rayPayloadEXT int other; layout(location = 1) rayPayloadEXT vec3 light;",
            f"traceRayEXT(scene, 0, 255, 0, 0, 0, {RAY}, 1);",
            "%float_9 %light",
        ),
        ("rint", "hitAttributeEXT vec2 at;", "at.x = gl_RayTmaxEXT; reportIntersectionEXT(1.0, 0);", "Volatile"),
        ("rahit", "", "if (gl_HitTEXT > 1.0) ignoreIntersectionEXT; terminateRayEXT;", "OpIgnoreIntersectionKHR"),
        ("rchit", "layout(shaderRecordEXT) buffer R { int n; };", "gl_ObjectToWorld3x4EXT[n].x + 1.0;", "OpTranspose"),
        ("rmiss", "layout(location = 2) callableDataEXT int data;", "executeCallableEXT(0, 2);", "%uint_0 %data"),
        ("rcall", "layout(location = 0) callableDataInEXT int data;", "data++;", "IncomingCallableDataKHR"),
    ],
)
def test_ray_stages(stage, declarations, body, expected):
    check(stage, f"{declarations} void main() {{ {body} }}", expected, uses="EXT_ray_tracing")


def test_ray_queries():
    source = f"""{RAYS}
        float finish(rayQueryEXT q) {{ while (rayQueryProceedEXT(q)); return rayQueryGetIntersectionTEXT(q, true); }}
        void main() {{ rayQueryEXT query; rayQueryInitializeEXT(query, scene, 0x100u, 255, {RAY}); finish(query); }}
    """
    expected = ("OpRayQueryGetIntersectionTKHR %float %main_query %int_1", "RayTraversalPrimitiveCullingKHR")
    check("comp", source, *expected, absent=["RayTracingKHR"], uses="EXT_ray_query")


@pytest.mark.parametrize("vendor", ["EXT", "NV"])
def test_hit_objects(vendor):
    source = f"""{RAYS}
        layout(location = 0) rayPayloadEXT vec3 light;
        layout(location = 0) hitObjectAttribute{vendor} vec2 at;
        void main() {{
            hitObject{vendor} hit;
            hitObjectTraceRay{vendor}(hit, scene, 0, 255, 0, 0, 0, {RAY}, 0);
            reorderThread{vendor}(hit, 3, 2);
            if (hitObjectIsHit{vendor}(hit)) hitObjectGetAttributes{vendor}(hit, 0);
        }}
    """
    expected = (f"OpReorderThreadWithHitObject{vendor} %main_hit %uint_3 %uint_2", "%main_hit %at", "%float_9 %light")
    check("rgen", source, *expected, uses=f"EXT_ray_tracing {vendor}_shader_invocation_reorder")


def test_buffer_references():
    source = """
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, std430) buffer Node { Node next; double weight; };
        layout(push_constant) uniform Push { Node first; };
        void main() { Node node = first.next; node.weight += 1.0; }
    """
    check("comp", source, "PhysicalStorageBuffer64", "Aligned 8", "AliasedPointer", uses="EXT_buffer_reference")


def test_the_vulkan_memory_model_moves_qualifiers_to_accesses():
    source = """
        layout(binding = 0) buffer B { workgroupcoherent int seen; int own; volatile int flag; };
        layout(binding = 1, r32i) uniform devicecoherent iimage2D picture;
        void main() {
            own = seen;
            imageStore(picture, ivec2(0), ivec4(flag));
            atomicStore(own, 1, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
        }
    """
    loads = (" MakePointerVisible|NonPrivatePointer %uint_2", "Volatile|MakePointerVisible|NonPrivatePointer %uint_5")
    others = ("Logical Vulkan", "MakeTexelAvailable|NonPrivateTexel %uint_1", "VulkanMemoryModelDeviceScope")
    check("comp", source, *loads, *others, absent=["Coherent", "PointerAvailable"], uses="KHR_memory_scope_semantics")


@pytest.mark.parametrize(
    ("uses", "source", "expected"),
    [
        ("EXT_maximal_reconvergence", "void main() [[maximally_reconverges]] {}", "MaximallyReconvergesKHR"),
        (
            "KHR_compute_shader_derivatives",
            "layout(local_size_x = 4, derivative_group_linearKHR) in; shared float x; void main() { x = dFdx(x); }",
            "DerivativeGroupLinearKHR",
        ),
        (
            "NV_shader_subgroup_partitioned",
            "shared int n; void main() { n = subgroupPartitionedInclusiveAddNV(n, subgroupPartitionNV(n)); }",
            "PartitionedInclusiveScan",
        ),
        ("EXT_long_vector", "shared vector<float, 6> v; void main() { v *= v[5]; }", "OpTypeVector %float 6"),
        ("AMD_shader_ballot", "shared int n; void main() { n = maxInvocationsAMD(n); }", "OpGroupNonUniformSMax"),
        ("EXT_debug_printf", r'void main() { debugPrintfEXT("a \"b\"\n%d", 1); }', 'OpString "a \\"b\\"\n%d"'),
        ("", "shared float x; void main() { float y; precise y; x = x * x + y; }", "NoContraction"),
        ("", "layout(local_size_x_id = 7) in; shared int n[gl_WorkGroupSize.x * 2]; void main() {}", "SpecId 7"),
    ],
)
def test_compute_features(uses, source, expected):
    check("comp", source, expected, uses=uses, target=Target.VULKAN)


def test_an_opengl_shader_is_given_what_vulkan_needs():
    source = """
        #version 120
        struct Light { vec3 color; sampler2D cookie; };
        uniform Light light;
        uniform float gain;
        varying mat2 turn;
        varying vec2 uv;
        void main() { gl_FragColor = texture2D(light.cookie, turn * uv) * light.color.x * gain; }
    """
    decorations = ("%turn Location 0", "%uv Location 2", "%gl_FragColor Location 0", "%light_cookie Binding 801")
    text = check_spirv(source, *decorations, '1 "gain"', "1 Offset 12")
    notes = re.findall("^; (.*)", text, flags=re.MULTILINE)
    assert [any(word in note for note in notes) for word in ("gathered", "no binding", "no location")] == [True] * 3


def test_the_fixed_transform():
    source = "#version 120\nvoid main() { gl_Position = ftransform() + gl_Vertex; }"
    check_spirv(source, "OpMatrixTimesVector", '"gl_ModelViewProjectionMatrix"', absent=["Location 1"], name="a.vert")


def test_cooperative_matrices():
    source = """
        layout(local_size_x = 32) in;
        layout(constant_id = 0) const int SIDE = 16;
        layout(binding = 0) coherent buffer B { int data[]; };
        #define TILE(type, use) coopmat<type, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUse##use>
        void main() {
            TILE(int, A) a;
            coopMatLoad(a, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
            TILE(int, Accumulator) sum = coopMatMulAdd(a * 2, TILE(uint, B)(1), TILE(int, Accumulator)(0));
            sum[sum.length() - 1] += 1;
            coopMatStore(TILE(float, Accumulator)(sum - -sum), data, 256, 16, gl_CooperativeMatrixLayoutColumnMajor);
        }
    """
    signs = "MatrixASignedComponentsKHR|MatrixCSignedComponentsKHR|MatrixResultSignedComponentsKHR"
    others = ("%int %uint_3 %SIDE %SIDE", "OpMatrixTimesScalar", "OpConvertSToF", "MakePointerAvailable")
    check("comp", source, signs, *others, uses="KHR_cooperative_matrix KHR_memory_scope_semantics")


def test_a_file_with_no_entry_point_shows_every_function():
    source = "float shade(sampler2D picture, inout vec2 uv) { uv *= 2.0; return texture(picture, uv).x; }"
    check("glsl", source, "%shade = OpFunction", "; The file has no entry point")


@pytest.mark.parametrize("version", ["1.0", "1.3", "1.4", "1.5", "1.6"])
def test_each_version(version):
    source = """
        struct S { vec2 v[2]; };
        layout(local_size_x_id = 0) in;
        layout(binding = 0) buffer B { S a, b; };
        void main() { S copy = a; b = copy; }
    """
    text = check("comp", source, f"; SPIR-V {version} ", spirv_version=version)
    assert ("OpCopyLogical" in text, "LocalSizeId" in text) == (version >= "1.4", version == "1.6")


def test_constants_survive_the_listing():
    source = """
        layout(binding = 0) buffer B { vec4 f; dvec2 d; f16vec2 h; int64_t l; int8_t c; };
        void main() {
            f = vec4(1.0 / 0.0, -0.0, 1e-40, 0.1); d = dvec2(0.1lf, -1e300lf); h = f16vec2(0.1, 6e-8);
            l = -5000000000l; c = int8_t(-1);
        }
    """
    check("comp", source, "%float 0x1p+128", "%float -0", "-5000000000", uses="EXT_shader_explicit_arithmetic_types")


def test_an_integer_in_a_fragment_input_block_is_flat():
    source = "#version 450\nlayout(location = 0) in Data { vec2 uv; int id; } data;\nvoid main() {}"
    check_spirv(source, "OpMemberDecorate %Data 1 Flat", absent=["%Data 0 Flat"])


def test_arrays_take_their_lengths_from_their_uses():
    source = """
        #version 450
        layout(std140, binding = 0) uniform U { float a[]; float z; float last[]; };
        void main() { gl_ClipDistance[2] = a[7] + z + last[4]; }
    """
    check_spirv(source, "1 Offset 128", "OpTypeArray %float %uint_3", "OpTypeArray %float %uint_5", name="a.vert")
