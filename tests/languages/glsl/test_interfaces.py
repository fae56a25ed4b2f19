from shader_lsp.semantics.model.options import Target
from tests.support.snippets import Shader, check_diagnostics


def test_vertex_inputs_and_outputs():
    source = """
        #version 400
        struct S { float x; };
        in S a;
        //   ^ invalid-interface: cannot be a struct
        in bool b;
        //^ invalid-interface
        flat in int c;
        //^ invalid-interface: cannot be 'flat'
        in double d;
        //^ unavailable-feature: '#version 410'
        in Block { vec4 e; };
        //^ wrong-stage
        out S f;
        out int g;
    """
    check_diagnostics(source, name="test.vert")


def test_fragment_inputs_and_outputs():
    source = """
        #version 450
        in int a;
        //     ^ invalid-interface: must be 'flat'
        flat in int b;
        out mat2 c;
        //^ invalid-interface
        centroid out vec4 d;
        //^ invalid-interface
    """
    check_diagnostics(source)


def test_es_limits_nesting():
    source = """
        #version 310 es
        struct S { float x[2]; };
        in vec4 a[2];
        //^ unavailable-feature: an array as a vertex input
        out float b[2][2];
        //^ unavailable-feature: an array of arrays
        out S c;
        //^ unavailable-feature: a struct that holds an array
    """
    check_diagnostics(source, name="test.vert")


def test_compute_shaders_have_none():
    source = """
        #version 450
        in float a;
        //^ invalid-interface
        uvec3 early = gl_WorkGroupSize;
        //^ missing-layout
        layout(local_size_x = 8, local_size_z = 65) in;
        //                       ^^^^^^^^^^^^ resource-limit: at most 64
        layout(local_size_x = 4) in;
        //^ invalid-qualifier: already set to 8
        layout(local_size_y = 0) in;
        //^ invalid-qualifier: at least 1
    """
    check_diagnostics(source, name="test.comp")


def test_overlapping_locations():
    source = """
        #version 450
        layout(location = 0) in mat3 a;
        layout(location = 2) in vec4 b;
        //     ^^^^^^^^ invalid-location: location 2 is already taken by 'a'
        layout(location = 3) flat in dvec3 c;
        layout(location = 4, component = 2) flat in double d;
        layout(location = 5) in Block { vec4 e; vec4 f[2]; };
        layout(location = 7) in vec4 g;
        //^ invalid-location: 'f'
        layout(location = 0) out vec4 color;
        layout(location = 0, index = 1) out vec4 weight;
        layout(location = 0) uniform vec4 h[2];
        layout(location = 1) uniform vec4 i;
        //^ invalid-location
        in Part { layout(location = 9) vec4 j; vec4 k; };
        // ^^^^ invalid-location: every one of its members
    """
    check_diagnostics(source)


def test_components():
    source = """
        #version 450
        layout(location = 0) in vec2 a;
        layout(location = 0, component = 2) in float b;
        layout(location = 0, component = 3) flat in int c;
        //^ invalid-location: the same scalar type
        layout(location = 1, component = 2) in vec3 d;
        //^ invalid-location: does not fit
        layout(location = 2, component = 1) flat in double e;
        //^ invalid-location: component 0 or 2
        layout(location = 3, component = 0) in mat2 f;
        //^ invalid-location: only for scalars and vectors
        layout(component = 1) in float g;
        //^ invalid-location: needs a 'location'
    """
    check_diagnostics(source)


def test_opengl_lets_vertex_inputs_alias():
    source = """
        #version 450
        layout(location = 0) in vec4 a;
        layout(location = 0) in vec4 b;
    """
    check_diagnostics(source, name="test.vert", target=Target.OPENGL)


def test_vulkan_needs_locations():
    source = """
        #version 450
        layout(location = 0) in vec4 a;
        out vec4 b;
        //       ^ missing-location
        out gl_PerVertex { vec4 gl_Position; };
    """
    check_diagnostics(source, name="test.vert", target=Target.VULKAN)


def test_a_file_with_no_version_may_get_them_from_its_host():
    source = """
        out vec4 color;
        uniform sampler2D image;
    """
    check_diagnostics(source, name="test.vert", target=Target.VULKAN)


def test_geometry_inputs_follow_the_primitive():
    source = """
        #version 450
        in vec4 early[2];
        in vec4 single;
        //^ invalid-interface: must be an array
        int unknown = gl_in.length();
        //^ invalid-array-size
        layout(triangles) in;
        //     ^^^^^^^^^ invalid-array-size: 'early' has 2 elements, but the input primitive has 3
        in vec4 late[4];
        //^ invalid-array-size
        in vec4 open[];
        float corners[open.length() == 3 ? 1 : -1];
        layout(lines) in;
        //^ invalid-qualifier: contradicts the earlier 'triangles'
        layout(triangle_strip) in;
        //^ invalid-qualifier: needs 'out'
        layout(points, max_vertices = 257) out;
        //^ resource-limit
        layout(stream = 1) out Block { layout(stream = 2) vec4 a; };
        //^ invalid-transform-feedback
    """
    check_diagnostics(source, name="test.geom")


def test_a_vulkan_geometry_shader_needs_its_layouts():
    source = """
        #version 450
        layout(points) in;
        layout(points) out;
        void main() {}
        //   ^^^^ missing-layout: max_vertices
    """
    check_diagnostics(source, name="test.geom", target=Target.VULKAN)


def test_tessellation_control():
    source = """
        #version 450
        layout(vertices = 3) out;
        in vec4 a[4];
        //^ invalid-array-size: 'gl_MaxPatchVertices' is 32
        out vec4 b[];
        patch in vec4 c;
        //^ invalid-interface
        patch out vec4 d[2];
        void helper() { barrier(); }
        //^ misplaced-statement: must be in 'main'
        void main() {
            b[gl_InvocationID] = d[0] = b[1];
            b[0] = vec4(0);
            //^ not-assignable: 'gl_InvocationID'
            barrier();
            if (gl_InvocationID == 0) barrier();
            //^ misplaced-statement: inside a branch
            return;
            barrier();
            //^ misplaced-statement: after a 'return'
        }
    """
    check_diagnostics(source, name="test.tesc")


def test_es_310_needs_extensions_for_a_stage_and_its_point_size():
    source = """
        #version 310 es
        void main() {}
        //   ^^^^ unavailable-feature: GL_EXT_tessellation_shader
        #extension GL_OES_tessellation_shader : enable
        float a() { return gl_in[0].gl_PointSize; }
        //                          ^^^^^^^^^^^^ unavailable-feature: GL_EXT_tessellation_point_size
        #extension GL_OES_tessellation_point_size : enable
        float b() { return gl_in[0].gl_PointSize; }
    """
    check_diagnostics(source, name="test.tese")


def test_mesh_outputs():
    source = """
        #version 450
        #extension GL_EXT_mesh_shader : require
        layout(triangles, max_vertices = 3, max_primitives = 1) out;
        layout(location = 0) out vec4 a[3];
        layout(location = 1) perprimitiveEXT out vec4 b[3];
        //^ invalid-array-size: 'max_primitives' is 1
        taskPayloadSharedEXT int payload;
        void main() {
            gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
            gl_MeshVerticesEXT[3].gl_Position = vec4(0);
            //^ index-out-of-range
            payload = 1;
            //^ not-assignable
        }
    """
    check_diagnostics(source, name="test.mesh", target=Target.VULKAN)


def test_transform_feedback():
    source = """
        #version 450
        layout(xfb_buffer = 1, xfb_stride = 64) out;
        layout(xfb_offset = 0) out Block { vec3 a; double b; };
        layout(xfb_offset = 20) out float c;
        //^ invalid-transform-feedback: overlaps 'b' at byte 20 of buffer 1
        layout(xfb_buffer = 0, xfb_offset = 20) out float d;
        layout(xfb_offset = 34) out float e;
        //^ invalid-transform-feedback: misaligned
        layout(xfb_stride = 32) out;
        //^ invalid-transform-feedback: already 64
        layout(xfb_buffer = 4) out;
        //^ resource-limit
    """
    check_diagnostics(source, name="test.vert")


def test_redeclared_variables():
    source = """
        #version 450
        layout(origin_upper_left) in vec4 gl_FragCoord;
        in float gl_ClipDistance[9];
        //^ resource-limit
        in vec3 gl_CullDistance[2];
        //^ invalid-redeclaration: must keep the type
        in bool gl_FrontFacing;
        //^ invalid-redeclaration: cannot be declared again
        void main() { gl_FragDepth = 0.0; }
        layout(depth_less) out float gl_FragDepth;
        //^ invalid-redeclaration: before the first use
    """
    check_diagnostics(source)


def test_redeclared_blocks():
    source = """
        #version 450
        layout(points) in;
        in gl_PerVertex { vec4 gl_Position; } corners[];
        //^ invalid-redeclaration: as 'corners'
        out gl_PerVertex {
            vec4 gl_Position;
            vec4 extra;
        //       ^^^^^ invalid-redeclaration: has no member 'extra'
        };
        void main() { gl_PointSize = gl_Position.x; }
        //            ^^^^^^^^^^^^ undeclared-name: was left out
    """
    check_diagnostics(source, name="test.geom")


def test_the_fix_makes_an_integer_input_flat():
    shader = Shader("#version 330\nin int id;\n")
    [fix] = [each.fix for each in shader.diagnostics]
    shader.set_text(shader.text[: fix.location.start] + fix.text + shader.text[fix.location.end :])
    assert (shader.text, shader.codes) == ("#version 330\nflat in int id;\n", [])


def test_a_changed_location_rechecks_no_function_that_does_not_use_it():
    shader = Shader("#version 450\nlayout(location = 0) in vec4 a;\nlayout(location = 1) in vec4 b;\nvoid f() { b; }\n")
    shader.replace("location = 0", "location = 1")
    assert (shader.codes, shader.rechecked) == (["invalid-location"], [])


def test_several_es_outputs_all_need_locations():
    source = """
        #version 300 es
        out lowp vec4 color;
        layout(location = 1) out lowp vec4 normal;
        //                                 ^^^^^^ missing-location
    """
    check_diagnostics(source)


def test_colours_are_written_in_one_way():
    source = """
        #version 130
        out vec4 color;
        void main() { color = vec4(0); gl_FragColor = color; }
        //                             ^^^^^^^^^^^^ invalid-interface: both 'gl_FragColor' and 'color'
    """
    check_diagnostics(source)


def test_a_stride_holds_what_is_captured():
    source = """
        #version 450
        layout(xfb_offset = 8) out vec4 color;
        //     ^^^^^^^^^^ invalid-transform-feedback: ends at byte 24, but the stride of buffer 0 is 16
        layout(xfb_stride = 16) out;
    """
    check_diagnostics(source, name="test.vert")


def test_the_entry_point_and_outputs_carry_what_defaults_and_attributes_say():
    source = """
        #version 450
        #extension GL_EXT_maximal_reconvergence : require
        #pragma STDGL invariant(all)
        layout(xfb_buffer = 2, xfb_stride = 32) out;
        layout(xfb_offset = 0) out vec4 color;
        out Block { vec4 member; };
        void main() [[maximally_reconverges]] {}
    """
    module = check_diagnostics(source, name="test.vert").analysis.module
    assert module.entry_points[0].modes == {"xfb_stride 2": 32, "maximally_reconverges": None, "invariant_all": None}
    outputs = [node.variable for item in module.items[:-1] for node in item.nodes]
    assert [output.qualifiers.layout["xfb_buffer"] for output in outputs] == [2, 2]


def test_each_dvec3_of_an_array_leaves_half_a_location_free():
    check_diagnostics("""
        #version 450
        layout(location = 0) flat in dvec3 a[2];
        layout(location = 1, component = 2) flat in double b;
        layout(location = 3, component = 2) flat in double c;
        layout(location = 2, component = 2) flat in double d;
        //^ invalid-location: already taken by 'a'
    """)


def test_conservative_depth_brings_the_layout_keyword():
    check_diagnostics("""
        #version 130
        #extension GL_ARB_conservative_depth : enable
        layout(depth_less) out float gl_FragDepth;
    """)
