"""Extensions that add to the grammar."""

import pytest

from shader_lsp.semantics.model.options import Target
from tests.support.snippets import check_diagnostics

INTRINSICS = """
#version 450
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_EXT_shader_stencil_export"], capabilities = [5013], 5027);
spirv_instruction(set = "GLSL.std.450", id = 31) float root(float x);
spirv_instruction(id = 61) float load(spirv_by_reference float pointer, spirv_literal int flags);
spirv_decorate(11, 5014) out int gl_FragStencilRef;
spirv_decorate_string(5635, "name") float named;
layout(location = 1) spirv_storage_class(5338) vec4 payload;
"""
CASTS = "#version 450\n#extension GL_NV_explicit_typecast : require\nstruct S { int a; };\n"


def test_spirv_intrinsics():
    body = "void main() { gl_FragStencilRef = int(root(load(named, 2)) + payload.x); }"
    check_diagnostics(INTRINSICS + body, target=Target.VULKAN)


@pytest.mark.parametrize(
    ("line", "marker"),
    [
        ("void main() { root(nmaed); }", "undeclared-name"),
        ("void main() { root(payload); }", "no-overload"),
        ("void main() { load(named, gl_FragStencilRef); }", "invalid-argument"),
        ("spirv_instruction(idd = 1) float f();", "invalid-qualifier: no setting 'idd'"),
        ("spirv_instruction(id = 1) float f() { return 1.0; }", "invalid-qualifier: cannot have a body"),
        ("spirv_decorate(capabilities = 1, 0) float x;", "invalid-qualifier: needs a list"),
        ("spirv_decorate_string(5635, 1) float x;", "type-mismatch"),
        ("spirv_decorate_id(46, named) float x;", "not-constant"),
        ("spirv_literal float x;", "invalid-qualifier: only for a parameter"),
        ("spirv_type(id = 28, float, 3) x;", "not-checked"),
    ],
)
def test_spirv_intrinsics_hide_no_slip(line, marker):
    check_diagnostics(f"{INTRINSICS}{line}\n//^ {marker}", target=Target.VULKAN)


def test_casts():
    check_diagnostics(CASTS + "void f(float x) { int i = (int)x + (int)(float)-1; if ((bool)i) x = (x) - 1.0; }")


@pytest.mark.parametrize(
    ("cast", "code"),
    [("(S)1", "invalid-constructor"), ("(f)1", "unknown-type"), ("(vec3)vec2(1)", "invalid-constructor")],
)
def test_wrong_casts(cast, code):
    check_diagnostics(f"{CASTS}void f() {{ {cast}; }}\n//^ {code}")


def test_gpu_shader4_has_rectangle_textures():
    check_diagnostics("""
        #version 120
        #extension GL_EXT_gpu_shader4 : require
        uniform sampler2DRect image;
        void main() { gl_FragColor = texelFetch2DRect(image, textureSize2DRect(image, 0) - textureSize2DRect(image)); }
    """)


def test_gpu_shader4():
    check_diagnostics("""
        #version 120
        #extension GL_EXT_gpu_shader4 : require
        uniform usampler2D counts;
        uniform sampler2D image;
        flat varying unsigned int id;
        varying out uvec4 result;
        void main() {
            ivec2 size = textureSize2D(counts, 0);
            unsigned int mask = unsigned int(abs(size.x) % 3) | id << 1u;
            result = texelFetch2D(counts, min(size, 4), 0) + texture2D(counts, vec2(round(0.5))) & mask;
            vec4 colour = texture2DLodOffset(image, truncate(vec2(1.5)), 0.0, ivec2(1));
            result = texelFetch2D(count, size, 0);
            //                    ^^^^^ undeclared-name
        }
    """)


def test_an_integer_in_a_fragment_input_block_should_be_flat():
    check_diagnostics("""
        #version 450
        in Inputs { flat int a; int b; float c; };
        //                          ^ missing-flat
    """)
