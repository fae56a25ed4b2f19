import pytest

from shader_lsp.semantics.model.options import Target
from tests.support.snippets import Shader, check_diagnostics


def test_the_version_line():
    source = """
        float early;
        #version 450
        //^ invalid-version: must come before
    """
    check_diagnostics(source)


def test_versions_and_profiles():
    source = """
        #version 300
        //^ invalid-version: needs 'es'
    """
    check_diagnostics(source)


def test_an_extension_holds_from_its_line_until_it_is_disabled():
    source = """
        #version 330
        double a;
        //^ unavailable-feature: '#version 400' or later, or '#extension GL_ARB_gpu_shader_fp64 : enable'
        #extension GL_ARB_gpu_shader_fp64 : enable
        double b;
        #extension GL_ARB_gpu_shader_fp64 : disable
        double c;
        //^ unavailable-feature
        #extension all : enable
        //^ invalid-directive
    """
    check_diagnostics(source)


def test_an_unknown_extension_silences_only_unknown_names():
    source = """
        #version 450
        #extension GL_VENDOR_magic : enable
        //         ^^^^^^^^^^^^^^^ unknown-extension
        magic_t f() { int x = 1.5; return gl_Magic + 1.0mg; }
        //^ type-mismatch
    """
    check_diagnostics(source)


def test_no_version_accepts_any():
    source = """
        attribute_t a;
        //^ unknown-type
        varying vec2 uv;
        layout(location = 0) out vec4 color;
        uniform sampler2D image;
        void main() { gl_FragColor = color = texture2D(image, uv) + texture(image, uv); };
    """
    check_diagnostics(source)


def test_an_unknown_stage_accepts_any():
    source = """
        #version 450
        in vec4 corners[];
        shared float total;
        void f(int i) { gl_Position = corners[i] + gl_FragCoord; barrier(); discard; }
    """
    check_diagnostics(source, name="test.glsl")


def test_predefined_macros():
    source = """
        #version 310 es
        #if !defined(GL_ES) || __VERSION__ != 310 || !defined(GL_OES_sample_variables) || defined(GL_core_profile)
        #error
        #endif
        #if UNDEFINED
        //^ invalid-condition
        #endif
        #define GL_MINE 1
        //^ reserved-name
    """
    check_diagnostics(source)


def test_a_continued_line_needs_420():
    text = "#define TWO \\\n    2\n// not here \\\n\n"
    assert Shader("#version 410\n" + text).codes == ["unavailable-feature"]
    assert Shader("#version 420\n" + text).codes == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("version", "code", "extension"),
    [
        ("330", "double d;", "GL_ARB_gpu_shader_fp64"),
        ("330", "layout(binding = 0) uniform sampler2D s;", "GL_ARB_shading_language_420pack"),
        ("450", "bool b = subgroupElect();", "GL_KHR_shader_subgroup_basic"),
        ("100", "void f() { dFdx(1.0); }", "GL_OES_standard_derivatives"),
        ("310 es", "precise int i;", "GL_EXT_gpu_shader5"),
    ],
)
def test_the_fix_enables_the_extension(version, code, extension, newline):
    shader = Shader(newline.join([*["// A licence."] * ("es" not in version), f"#version {version}", code]))
    [fix] = [each.fix for each in shader.diagnostics]
    shader.set_text(shader.text[: fix.location.start] + fix.text + shader.text[fix.location.end :])
    assert shader.text.split(newline)[-3:] == [f"#version {version}", f"#extension {extension} : enable", code]
    assert shader.codes == []


@pytest.mark.parametrize(
    ("code", "target"),
    [
        ("layout(set = 0, binding = 0) uniform sampler2D s;", Target.VULKAN),
        ("layout(push_constant) uniform P { int i; };", Target.VULKAN),
        ("int f() { return gl_VertexIndex; }", Target.VULKAN),
        ("#extension GL_EXT_buffer_reference : require", Target.VULKAN),
        ("uniform sampler2D sampler; int set;", Target.OPENGL),
    ],
)
def test_the_target_is_inferred(code, target):
    shader = Shader(f"#version 450\n{code}\n", "test.vert")
    assert (shader.analysis.options.target, shader.codes) == (target, [])
