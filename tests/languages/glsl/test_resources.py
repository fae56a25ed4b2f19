from shader_lsp.semantics.model.options import Target
from tests.support.snippets import check_diagnostics


def test_vulkan_bindings():
    source = """
        #version 450
        uniform sampler2D a;
        //                ^ missing-binding
        uniform Block { float b; };
        //^ missing-binding
        uniform float c;
        //^ unavailable-feature: must be in a block
        layout(binding = 0) uniform subpassInput d;
        //^ missing-binding: input_attachment_index
        layout(binding = 1, input_attachment_index = 0) uniform sampler2D e;
        //^ invalid-binding
        layout(push_constant, binding = 2) uniform First { float f; };
        //^ invalid-binding
        layout(push_constant) uniform Second { float g; };
        //^ invalid-block: only one push constant block
        layout(binding = 3) uniform atomic_uint h;
        //^ unavailable-feature: only for OpenGL
    """
    check_diagnostics(source, target=Target.VULKAN)


def test_opengl_bindings():
    source = """
        #version 450
        layout(binding = 0) uniform float a;
        //^ invalid-binding
        layout(binding = 79) uniform sampler2D b[2];
        //^ resource-limit: gl_MaxCombinedTextureImageUnits
        layout(set = 0, binding = 1) uniform sampler2D c;
        layout(set = 1, binding = 2) uniform sampler2D d;
        //^ unavailable-feature: only for Vulkan
    """
    check_diagnostics(source, target=Target.OPENGL)


def test_atomic_counters():
    source = """
        #version 450
        layout(binding = 0, offset = 4) uniform atomic_uint;
        layout(binding = 0) uniform atomic_uint a[2];
        layout(binding = 0, offset = 8) uniform atomic_uint b;
        //^ invalid-binding: overlaps 'a' at byte 8
        layout(binding = 0, offset = 0) uniform atomic_uint c;
        layout(binding = 0, offset = 18) uniform atomic_uint d;
        //^ invalid-binding: a multiple of 4
        uniform atomic_uint e;
        //^ missing-binding
    """
    check_diagnostics(source)


def test_image_formats():
    source = """
        #version 450
        uniform image2D a;
        //^ unavailable-feature: GL_EXT_shader_image_load_formatted
        uniform writeonly image2D b;
        layout(r32ui) uniform image2D c;
        //     ^^^^^ invalid-image-format: does not suit 'image2D'
        layout(rgba8) uniform sampler2D d;
        //^ invalid-image-format: only for images
        layout(rgba8ui) uniform uimage2D e;
        layout(r32ui) readonly uniform uimage2D f;
        void fill(writeonly uimage2D image) {}
        void main() {
            fill(e);
            fill(f);
            //^ invalid-argument: 'readonly'
            imageLoad(b, ivec2(0));
        //            ^ invalid-argument: 'writeonly'
            imageAtomicAdd(e, ivec2(0), 1u);
            //^ invalid-image-format
        }
    """
    check_diagnostics(source, name="test.comp")


def test_es_reads_and_writes_only_single_channels():
    source = """
        #version 310 es
        precision highp image2D;
        layout(r32f) uniform image2D a;
        layout(rgba8) uniform image2D b;
        //^ unavailable-feature: reading and writing
        layout(rg8) readonly uniform image2D c;
        //^ unavailable-feature
    """
    check_diagnostics(source, name="test.comp")


def test_separate_textures_and_samplers():
    source = """
        #version 450
        layout(binding = 0) uniform texture2D image;
        layout(binding = 1) uniform sampler filtering;
        vec4 read(sampler2D both) { return texture(both, vec2(0)); }
        void main() {
            texture(sampler2D(image, filtering), vec2(0));
            texture(sampler3D(image, filtering), vec3(0));
            //^ invalid-constructor
            read(sampler2D(image, filtering));
            //^ invalid-constructor: only as the argument of a built-in
            texelFetch(image, ivec2(0), 0);
            //^ unavailable-feature: GL_EXT_samplerless_texture_functions
        }
    """
    check_diagnostics(source, target=Target.VULKAN)


def test_texture_arguments():
    source = """
        #version 450
        uniform sampler2D image;
        in vec2 uv;
        void f(int i) {
            textureOffset(image, uv, ivec2(-8, 7));
            textureOffset(image, uv, ivec2(8, 0));
            //^ resource-limit: from -8 to 7
            textureOffset(image, uv, ivec2(i));
        //                           ^^^^^^^^ not-constant
            textureGatherOffset(image, uv, ivec2(i));
            textureGather(image, uv, 4);
            //^ invalid-argument
            interpolateAtSample(uv.x, i);
            interpolateAtCentroid(uv * 2.0);
            //^ invalid-argument: needs an input
        }
    """
    check_diagnostics(source)


def test_an_explicit_level_in_an_early_fragment_shader():
    source = """
        #version 120
        uniform sampler2D image;
        vec4 f() { return texture2DLod(image, vec2(0), 1.0); }
        //^ unavailable-feature: GL_ARB_shader_texture_lod
    """
    check_diagnostics(source)


def test_atomics_and_their_semantics():
    source = """
        #version 450
        #extension GL_KHR_memory_scope_semantics : require
        shared uint n;
        const int SHARED = gl_StorageSemanticsShared;
        void main() {
            uint local;
            atomicAdd(local, 1u);
        //            ^^^^^ invalid-argument: 'buffer' and 'shared'
            atomicStore(n, 1u, gl_ScopeWorkgroup, SHARED, gl_SemanticsRelease | gl_SemanticsMakeAvailable);
            atomicStore(n, 1u, gl_ScopeWorkgroup, SHARED, gl_SemanticsAcquire);
            //^ invalid-argument: cannot acquire
            atomicLoad(n, gl_ScopeWorkgroup, 0, gl_SemanticsAcquire);
            //^ invalid-argument: needs storage semantics
            memoryBarrier(gl_ScopeWorkgroup, 0, 0);
            //^ invalid-argument
            atomicCompSwap(n, 0u, 1u, gl_ScopeWorkgroup, 0, 0, SHARED, gl_SemanticsAcquire);
            //^ invalid-argument: a failed
        }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_the_interlock():
    source = """
        #version 450
        #extension GL_ARB_fragment_shader_interlock : require
        void main() {
            beginInvocationInterlockARB();
            endInvocationInterlockARB();
            endInvocationInterlockARB();
            //^ misplaced-statement: only once
        }
    """
    check_diagnostics(source)


def test_ray_tracing():
    source = """
        #version 460
        #extension GL_EXT_ray_tracing : require
        layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(location = 0) rayPayloadEXT vec4 a;
        layout(location = 0) rayPayloadEXT vec4 b;
        //^ invalid-location
        hitAttributeEXT vec2 c;
        //^ wrong-stage
        layout(shaderRecordEXT) buffer Record { float d; };
        void main() {
            traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0.0, vec3(1), 1.0, 0);
            traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0.0, vec3(1), 1.0, 1);
            //^ invalid-argument: 'location = 1'
            d = 1.0;
            //^ not-assignable: shader record
        }
    """
    check_diagnostics(source, name="test.rgen", target=Target.VULKAN)


def test_a_second_binding_for_atomic_counters_is_only_a_warning():
    check_diagnostics("""
        #version 450
        layout(binding = 1) uniform atomic_uint count;
        //     ^^^^^^^ driver-limit
    """)


def test_layouts_that_compilers_take_on_a_struct():
    check_diagnostics("""
        #version 460
        #extension GL_ARB_bindless_texture : require
        layout(std140) struct Lamp { vec3 colour; };
        struct Handle { layout(bindless_sampler) sampler2D image; };
        struct Pose { layout(row_major) mat4 model; };
        //                   ^^^^^^^^^ invalid-qualifier
    """)
