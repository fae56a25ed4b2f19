import pytest

from shader_lsp.semantics.model.options import Target
from tests.support.snippets import Shader

MISSPELT = "#version 450\nvoid mian() {}\n"


def found_in(text, **options):
    return Shader(text, needs_main=True, **options).diagnostics


@pytest.mark.parametrize(
    ("target", "code", "severity"),
    [(Target.VULKAN, "invalid-entry-point", "error"), (Target.OPENGL, "missing-main", "warning")],
)
def test_a_misspelt_main_is_reported_where_it_stands(target, code, severity):
    [found] = found_in(MISSPELT, target=target)
    assert (found.code, found.severity, found.location.text, found.fix.text) == (code, severity, "mian", "main")


def test_with_no_likely_function_it_is_reported_at_the_version():
    [found] = found_in("#version 450\nfloat twice(float x) { return x + x; }", target=Target.VULKAN)
    assert (found.code, found.location.text, found.fix) == ("invalid-entry-point", "#version 450", None)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("common.glsl", MISSPELT),
        ("test.frag", "void mian() {}"),
        ("test.frag", "#version 450\n#ifdef SHADOW\nvoid main() {}\n#endif"),
        ("test.frag", "#version 450\nvoid mainImage(out vec4 colour, vec2 at) { colour = vec4(1); }"),
    ],
)
def test_what_is_not_plainly_a_whole_shader_needs_none(name, text):
    assert found_in(text, name=name, target=Target.VULKAN) == []


def test_an_opengl_library_needs_none():
    assert found_in("#version 450\nfloat twice(float x) { return x + x; }") == []
