"""What depends on the version line, or on its lack."""

import pytest

from shader_lsp.languages.glsl.tables import extensions
from shader_lsp.semantics.model.options import Target
from tests.support.fixes import check_fix
from tests.support.snippets import check_diagnostics, open_shader

STORAGE = "#version {}\n#extension GL_ARB_shader_storage_buffer_object : enable\nbuffer B {{ float v; }};"
BODILESS = "#version {}\nint grain();\nint unused();\nvoid main() {{ grain(); }}"


def test_an_extension_enables_nothing_below_its_lowest_version():
    assert open_shader(STORAGE.format(150)).codes == []
    (error,) = open_shader(STORAGE.format(140)).diagnostics
    assert "'#version 150' or later with '#extension GL_ARB_shader_storage_buffer_object" in error.message
    assert error.fix is None


def test_an_extension_enables_nothing_in_the_other_profile():
    source = "#version {}\n#extension GL_ARB_shading_language_420pack : enable\nint a[2] = {{1, 2}};"
    assert open_shader(source.format(330)).codes == []
    assert open_shader(source.format("310 es")).codes == ["unavailable-feature"]


def test_only_known_extensions_have_a_lowest_version():
    assert extensions._versions().keys() <= set(extensions.names())


@pytest.mark.parametrize("above", ["\n", "// Mine.\n", "/* a\nb */\n\n"])
def test_an_es_version_must_be_on_the_first_line(above):
    check_fix(f" {above}#version 300 es\nint a;", f"#version 300 es\n {above}\nint a;", "invalid-version")


@pytest.mark.parametrize("text", ["// Mine.\n#version 100\n", "// Mine.\n#version 330\n", " #version 300 es\n"])
def test_other_versions_may_follow_comments(text):
    shader = open_shader("")
    shader.set_text(text)
    assert shader.codes == []


@pytest.mark.parametrize(
    ("version", "target", "code", "severity"),
    [
        ("330", Target.OPENGL, "unlinked-function", "error"),
        ("330", None, "unlinked-function", "warning"),
        ("300 es", None, "undefined-function", "error"),
    ],
)
def test_a_function_with_no_body(version, target, code, severity):
    found = open_shader(BODILESS.format(version), target=target).diagnostics
    assert [(each.code, each.severity, each.location.line) for each in found] == [(code, severity, 3)]


def test_webgl_code_with_no_version_does_not_convert():
    body = "varying vec2 uv;\nvoid main() { gl_FragColor = vec4(uv * 2, dFdx(uv)); }"
    assert open_shader(f"precision mediump float;\n{body}").codes == ["invalid-operands"]
    assert open_shader(f"#ifdef GL_ES\nprecision mediump float;\n#endif\n{body}").codes == []
    assert open_shader(f"precision mediump float;\n{body}", default_version="130").codes == []


def test_two_underscores_are_reserved():
    check_diagnostics("#version 330\nfloat fog__density;\n//    ^^^^^^^^^^^^ double-underscore")
