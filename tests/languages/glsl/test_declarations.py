from shader_lsp.semantics.layout import layout_of
from shader_lsp.semantics.model.options import Target
from tests.support.snippets import Shader, check_diagnostics


def test_initializers():
    source = """
        #version 450
        uniform float level = 1.0;
        const float A;
        //          ^ missing-initializer
        const float B = level;
        //              ^^^^^ not-constant
        in float c = 1.0;
        //^ invalid-initializer
        vec2 d[] = {{1, 2}, vec2(3)};
        vec2 e = {1, 2, 3};
        //^ invalid-constructor
        float f[0];
        //      ^ invalid-array-size
        float g[int(level)];
        //^ not-constant
        float h[2][];
        //^ invalid-array-size: first dimension
        void i;
        //^ invalid-type
        void j() { const float local = level; d[1] = vec2(local); }
    """
    check_diagnostics(source)


def test_what_es_lacks():
    source = """
        #version 300 es
        uniform float level = 1.0;
        //^ unavailable-feature: not available in GLSL ES
        float open[];
        //^ unavailable-feature: leaving out an array's size
        float grid[2][2];
        //^ unavailable-feature: '#version 310 es'
        attribute vec3 place;
        //^ unavailable-feature: was removed in '#version 300 es'
        void f() { const float local = level; }
        //^ not-constant
    """
    check_diagnostics(source, name="test.vert")


def test_reserved_names():
    source = """
        #version 450
        float gl_Mine;
        //    ^^^^^^^ reserved-name
        float half;
        //^ reserved-name: reserved word
        float sample;
        //^ reserved-name: keyword
        float dvec2;
        //^ reserved-name: built-in type
        float demote, coopmat, vector;
    """
    check_diagnostics(source)


def test_a_later_keyword_is_a_name_in_an_earlier_version():
    source = """
        #version 330
        float sample, patch, buffer, precise;
    """
    check_diagnostics(source)


def test_es_100_reserves_double_underscores():
    source = """
        #version 100
        #define A__B 1
        //^ reserved-name
        float a__b;
        //^ reserved-name
    """
    check_diagnostics(source, name="test.vert")


def test_structs():
    source = """
        #version 450
        struct A { int x; float x; };
        //                      ^ redeclared-name
        struct B { flat int x; };
        //         ^^^^ invalid-qualifier
        struct C { float open[]; };
        //^ invalid-array-size
        struct D { struct E { int x; } e; };
        //^ unavailable-feature: defining a struct inside another
        struct F { sampler2D image; };
        uniform F allowed;
        F forbidden;
        //^ invalid-type: only for uniforms and parameters
    """
    check_diagnostics(source)


def test_the_order_of_qualifiers_before_420():
    source = """
        #version 410
        invariant flat centroid out highp vec4 a;
        out flat vec4 b;
        //  ^^^^ unavailable-feature: GL_ARB_shading_language_420pack
        void f(const in float x, in const float y);
        //                          ^^^^^ unavailable-feature
    """
    check_diagnostics(source, name="test.vert")


def test_where_qualifiers_may_stand():
    source = """
        #version 450
        smooth flat out vec4 a;
        //     ^^^^ invalid-qualifier: cannot be combined with 'smooth'
        uniform U { flat vec4 b; };
        //^ invalid-qualifier: only for inputs and outputs
        readonly float c;
        //^ invalid-qualifier: only for images and buffers
        invariant in vec4 d;
        //^ wrong-stage
        patch out vec4 e;
        //^ wrong-stage: tessellation control and tessellation evaluation
        shared float f;
        //^ wrong-stage
        buffer float g;
        //^ invalid-qualifier: must be in a block
        flat out;
        //^ invalid-qualifier
        void h() { uniform float local; }
        //^ invalid-qualifier
    """
    check_diagnostics(source, name="test.vert")


def test_invariant_comes_before_the_first_use():
    source = """
        #version 450
        out vec4 early, late;
        invariant early;
        invariant gl_Position;
        void main() { early = late = gl_Position = vec4(0); }
        invariant late;
        //        ^^^^ invalid-redeclaration
    """
    check_diagnostics(source, name="test.vert")


def test_precision_in_es():
    source = """
        #version 310 es
        uniform vec4 color;
        //           ^^^^^ missing-precision
        uniform sampler2D image;
        uniform sampler3D volume;
        //^ missing-precision: 'precision mediump sampler3D;'
        precision lowp sampler3D;
        uniform sampler3D other;
        lowp bool flag;
        //^ invalid-qualifier: has no precision
        precision highp vec2;
        //^ invalid-type
    """
    check_diagnostics(source)


def test_layout_names_and_values():
    source = """
        #version 450
        layout(loction = 0) in vec4 a;
        //     ^^^^^^^ unknown-layout-qualifier: did you mean 'location'
        layout(location) in vec4 b;
        //^ invalid-qualifier: needs a value
        layout(location = -1) in vec4 c;
        //^ invalid-qualifier: cannot be negative
        layout(LOCATION = 1 + 2) in vec4 d;
        layout(std140) uniform vec4 e;
        //     ^^^^^^ invalid-qualifier: not a variable
        layout(location = 0) vec4 f;
        //^ invalid-qualifier: needs 'in'
        layout(binding = 1) uniform;
        //^ invalid-qualifier
        layout(triangles) in;
        //^ wrong-stage
        layout(depth_less) out float g;
        //^ invalid-qualifier: only for 'gl_FragDepth'
    """
    check_diagnostics(source)


def test_locations_by_version():
    source = """
        #version 330
        layout(location = 0) in vec4 a;
        layout(location = 0) out vec4 b;
        //^ unavailable-feature: '#version 410'
        layout(location = 0) uniform vec4 c;
        //^ unavailable-feature: '#version 430'
        layout(location = 1 + 1) in vec4 d;
        //                ^^^^^ unavailable-feature: not a plain number
    """
    check_diagnostics(source, name="test.vert")


def test_specialization_constants():
    source = """
        #version 450
        layout(constant_id = 0) const int COUNT = 2;
        layout(constant_id = 0) const int OTHER = 2;
        //^ invalid-qualifier: already that of 'COUNT'
        layout(constant_id = 1) const vec2 PAIR = vec2(0);
        //^ invalid-qualifier
        void main() { float values[COUNT * 2]; values[7] = 1.0; }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_blocks():
    source = """
        #version 450
        uniform A { float a; };
        uniform A { float other; };
        //      ^ redeclared-name
        buffer A { float b; };
        float a;
        //^ redeclared-name
        float A;
        //^ redeclared-name: the name of a block
        uniform C { sampler2D image; };
        //^ invalid-type
        uniform D { in float d; };
        //^ invalid-qualifier
        uniform E { layout(std140) float e; };
        //^ invalid-qualifier
        layout(std430) uniform F { float f; };
        //^ unavailable-feature: GL_EXT_scalar_block_layout
        out G { vec4 g; };
        //^ wrong-stage
        flat in H { int h; };
        //^ invalid-qualifier: cannot stand on a block
    """
    check_diagnostics(source)


def test_explicit_offsets():
    source = """
        #version 450
        layout(std140) uniform A {
            layout(offset = 4) vec4 a;
        //         ^^^^^^ invalid-offset: misaligned
            layout(offset = 32) vec4 b;
            layout(offset = 40) float c;
            //^ invalid-offset: must come after 'b'
            layout(align = 24) float d;
            //^ invalid-offset: power of two
        };
        uniform B { layout(offset = 0) float e; };
        //^ invalid-offset: needs a block that is 'std140'
    """
    check_diagnostics(source)


def test_buffer_references():
    source = """
        #version 450
        #extension GL_EXT_buffer_reference : require
        #extension GL_ARB_gpu_shader_int64 : require
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; int value; };
        int f(uint64_t address) { return Node(address).next.value; }
        Node g(Node node) { return node + 1; }
        //^ unavailable-feature: GL_EXT_buffer_reference2
        Node h(uvec2 address) { return Node(address); }
        //^ unavailable-feature: GL_EXT_buffer_reference_uvec2
        #extension GL_EXT_buffer_reference2 : require
        const int SIZE = int(uint64_t(Node(uint64_t(0)) + 1));
        int sized[SIZE == 16 ? 1 : -1];
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_an_unsized_array_in_the_middle_of_a_block_takes_room():
    [block] = Shader("#version 450\nlayout(std430) buffer B { vec2 open[]; float last; };\n").analysis.blocks
    assert [placed.offset for placed in layout_of(block.struct, block.rules).members] == [0, 8]


def test_two_swapped_letters_are_the_likeliest_slip():
    check_diagnostics("flaot x;\n//^ unknown-type: did you mean 'float'")
