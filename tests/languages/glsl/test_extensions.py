from shader_lsp.semantics.model.options import Target
from tests.support.snippets import check_diagnostics


def test_storage_types_can_only_be_moved_and_converted():
    source = """
        #version 450
        #extension GL_EXT_shader_16bit_storage : require
        layout(binding = 0) buffer B { float16_t a, b; };
        void main() {
            a = b;
            a = float16_t(float(b) * 2.0);
            a = b * b;
        //        ^ unavailable-feature: GL_EXT_shader_explicit_arithmetic_types_float16
            float16_t local;
            //^ unavailable-feature
        }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_subgroups():
    source = """
        #version 450
        #extension GL_KHR_shader_subgroup_clustered : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        void main() {
            subgroupClusteredAdd(1.0, 4);
            subgroupClusteredAdd(1.0, 3);
        //                            ^ invalid-argument: power of two
            subgroupClusteredAdd(int8_t(1), 4);
            //^ unavailable-feature: GL_EXT_shader_subgroup_extended_types_int8
            subgroupBallot(true);
            //^ unavailable-feature: GL_KHR_shader_subgroup_ballot
        }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_derivatives_in_a_compute_shader():
    source = """
        #version 450
        #extension GL_KHR_compute_shader_derivatives : require
        layout(local_size_x = 3, local_size_y = 4) in;
        float early() { return dFdx(1.0); }
        layout(derivative_group_quadsKHR) in;
        //^ invalid-qualifier: even values
        void main() { dFdx(1.0); }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_derivatives_need_a_group():
    source = """
        #version 450
        #extension GL_KHR_compute_shader_derivatives : require
        void main() { dFdx(1.0); }
        //            ^^^^^^^^^ missing-layout
    """
    check_diagnostics(source, name="test.comp")


def test_bindless_textures():
    source = """
        #version 450
        #extension GL_ARB_bindless_texture : require
        layout(std140) uniform Materials { sampler2D image; uvec2 handle; };
        vec4 f() { sampler2D chosen = sampler2D(handle); chosen = image; return texture(chosen, vec2(0)); }
    """
    check_diagnostics(source, target=Target.OPENGL)


def test_cooperative_matrices():
    source = """
        #version 450
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        #define MATRIX(rows, columns, use) coopmat<float, gl_ScopeSubgroup, rows, columns, gl_MatrixUse##use>
        layout(binding = 0) buffer B { float data[]; };
        shared MATRIX(8, 8, A) kept;
        //^ invalid-type
        coopmat<float, 8, 8> few;
        //^ invalid-type: is written 'coopmat<
        void main() {
            MATRIX(16, 8, A) a;
            MATRIX(8, 4, B) b = MATRIX(8, 4, B)(1);
            MATRIX(16, 4, Accumulator) c;
            coopMatLoad(a, data, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
            c = -coopMatMulAdd(a, b, c) * 2.0 + c;
            c[c.length() - 1] = 0.0;
            c + 1.0;
            //^ invalid-operands
            a = b;
            //^ type-mismatch: 'coopmat<float, 3, 16, 8, 0>'
            coopMatMulAdd(a, a, c);
            //^ invalid-argument: 16x8 times 16x8
            MATRIX(16, 8, A)(b);
            //^ invalid-constructor
        }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_functions_as_arguments():
    source = """
        #version 450
        #extension GL_NV_cooperative_matrix2 : require
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        float add(const in float a, const in float b) { return a + b; }
        void main() {
            coopmat<float, gl_ScopeWorkgroup, 8, 8, gl_MatrixUseAccumulator> m, sums;
            tensorLayoutNV<2> shape = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 8, 8);
            //^ not-checked: parameters
            coopMatReduceNV(sums, m, gl_CooperativeMatrixReduceRowNV, add);
            //^ not-checked: signature
            coopMatReduceNV(sums, m, gl_CooperativeMatrixReduceRowNV, 1.0);
            //^ no-overload
        }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_long_and_cooperative_vectors():
    source = """
        #version 450
        #extension GL_EXT_long_vector : require
        #extension GL_NV_cooperative_vector : require
        void main() {
            vector<float, 5> v = vector<float, 5>(vec4(1), 2);
            vector<bool, 5> less = lessThan(max(v, 0.0), v * v);
            vec3 usual = vector<float, 3>(dot(v, v));
            v[5] = 1.0;
            //^ index-out-of-range: 'vector<float, 5>'
            coopvecNV<float, 8> c = tanh(coopvecNV<float, 8>(1));
            c.x;
            //^ unknown-member
            sin(c);
            //^ no-overload
        }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_without_the_extension_vector_is_a_name():
    source = """
        #version 450
        bool f(int vector, int limit) { return any(bvec2(vector < limit, limit > 2)); }
    """
    check_diagnostics(source)


def test_small_floats():
    source = """
        #version 450
        #extension GL_EXT_bfloat16 : require
        #extension GL_EXT_float_e4m3 : require
        void main() {
            bfloat16_t b = bfloat16_t(1.0);
            float wide = b;
            floate4m3_t tiny;
            saturatedConvertEXT(tiny, wide);
            saturatedConvertEXT(wide, tiny);
            //^ invalid-argument
            b = wide;
            //^ type-mismatch
            b + b;
            //^ invalid-operands
        }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_tensors():
    source = """
        #version 460
        #extension GL_ARM_tensors : require
        layout(binding = 0) uniform tensorARM<int, 2> t;
        void main() {
            int value;
            tensorReadARM(t, uint[](0, 1), value);
            tensorReadARM(t, uint[](0), value);
            //^ invalid-argument: rank 2
            tensorWriteARM(t, uint[](0, 1), 1.5);
            //^ invalid-argument: component type
            tensorSizeARM(t, 2);
            //^ invalid-argument: no dimension 2
        }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)


def test_hit_objects():
    source = """
        #version 460
        #extension GL_EXT_ray_tracing : require
        #extension GL_NV_shader_invocation_reorder : require
        void main() {
            hitObjectNV hit;
            hitObjectRecordEmptyNV(hit);
            bool is_hit = hitObjectIsHitNV(hit);
            hitObjectNV copy = hit;
            //^ invalid-type: cannot be copied
            reorderThreadNV(hit);
            //^ wrong-stage: ray generation
        }
    """
    check_diagnostics(source, name="test.rchit", target=Target.VULKAN)


def test_tile_images():
    source = """
        #version 460
        #extension GL_EXT_shader_tile_image : require
        layout(location = 0) tileImageEXT attachmentEXT first[2];
        layout(location = 1) tileImageEXT attachmentEXT second;
        //^ invalid-location
        void main() { vec4 color = colorAttachmentReadEXT(first[0]) * depthAttachmentReadEXT(); }
    """
    check_diagnostics(source, target=Target.VULKAN)


def test_descriptor_heaps():
    source = """
        #version 460
        #extension GL_EXT_descriptor_heap : require
        layout(descriptor_heap, descriptor_stride = 64) uniform texture2D images[];
        layout(descriptor_heap) uniform sampler2D combined[];
        //^ invalid-binding: a separate texture and sampler
        layout(descriptor_stride = 64) uniform texture2D plain[];
        //^ invalid-binding: needs 'descriptor_heap'
    """
    check_diagnostics(source, target=Target.VULKAN)


def test_two_specialization_constants_make_two_matrix_types():
    source = """
        #version 450
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        layout(constant_id = 0) const int M = 8;
        layout(constant_id = 1) const int N = 8;
        #define Rows(n) coopmat<float, gl_ScopeSubgroup, n, 8, gl_MatrixUseAccumulator>
        void f(Rows(M) m) {}
        void f(Rows(N) n) {}
        void main() {
            Rows(M) a, b;
            Rows(N) c;
            a = a + b + Rows(M)(c);
            a = c;
            //  ^ type-mismatch: not sized by the same specialization constants
        }
    """
    check_diagnostics(source, name="test.comp", target=Target.VULKAN)
