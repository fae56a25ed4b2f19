import pytest

from shader_lsp.api.views import VIEWS
from shader_lsp.ide.completion.signature_help import signature_help
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.rename import check_renamable
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.ide.refactoring.workspace_rename import rename_everywhere
from shader_lsp.languages.godot.tables import builtins
from shader_lsp.languages.godot.tables.words import words
from tests.ide.markers import Marked
from tests.support.snippets import check_hover
from tests.support.steps import finished

SPATIAL = "shader_type spatial;\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("shader_type s$0ky;", ["background"]),
        (SPATIAL + "render_mode unshaded, cull_$0front;", ["face the camera"]),
        (SPATIAL + "stencil_mode wri$0te, 1;", ["reference value"]),
        (SPATIAL + "uniform float a : hint_$0range(0, 1);", ["slider"]),
        (SPATIAL + "instance uniform vec3 $0a : source_color;", ["instance uniform vec3 a : source_color"]),
        (SPATIAL + "vary$0ing float a;", ["from vertex() to fragment()"]),
        (SPATIAL + "void vertex() { $0VERTEX; }", ["inout vec3 VERTEX", "view space"]),
        (SPATIAL + "void fragment() { $0VERTEX; }", ["in vec3 VERTEX"]),
        ("shader_type canvas_item; void vertex() { $0VERTEX; }", ["inout vec2 VERTEX", "pixels"]),
        (SPATIAL + "const float a = $0fract(TAU);", ["float fract(float x)", "floor"]),
    ],
)
def test_hover(source, expected):
    check_hover(source, *expected, name="a.gdshader")


def test_every_builtin_function_and_word_is_explained():
    assert [name for name in builtins.FUNCTIONS.names if not builtins.FUNCTIONS.documentation(name)] == []
    assert all(word.text for kind in ("render_mode", "stencil_mode", "hint") for word in words(kind).values())


@pytest.mark.parametrize(
    ("source", "offered", "withheld"),
    [
        ("shader_type $0", "spatial fog", "float"),
        ("shader_type sky;\nrender_mode disable_fog, $0", "use_debanding", "unshaded float"),
        (SPATIAL + "uniform float a : $0", "hint_range", "source_color hint_normal"),
        (SPATIAL + "uniform sampler2D a : source_color, $0", "filter_linear hint_depth_texture", "hint_range"),
        ("shader_type particles;\nvoid $0", "start process", "vertex"),
        (SPATIAL + "void vertex() {\n\t$0\n}", "POSITION TIME mix", "ALBEDO texture_sdf EYEDIR"),
        (SPATIAL + "void fragment() {\n\tALPHA = A$0\n}", "ALBEDO AO", "POSITION"),
        (SPATIAL + "float f(float a) {\n\t$0\n}", "a TIME PI", "UV"),
        ("shader_type canvas_item;\nvoid vertex() {\n\tVERTEX.$0\n}", "x xy", "z"),
    ],
)
def test_completion_knows_the_shader_type_and_the_function(source, offered, withheld):
    names = set(Marked("godot", source).offered())
    assert set(offered.split()) <= names
    assert names.isdisjoint(withheld.split())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("uniform vec4 a : hint_color;", "uniform vec4 a : source_color;"),
        ("render_mode depth_test_disable;", "render_mode depth_test_disabled;"),
        ("void vertex() { POSITION = WORLD_MATRIX[0]; }", "void vertex() { POSITION = MODEL_MATRIX[0]; }"),
        (
            "void fragment() { FOG = texture(SCREEN_TEXTURE, UV); }",
            "uniform sampler2D SCREEN_TEXTURE : hint_screen_texture, filter_linear_mipmap;\n"
            "void fragment() { FOG = texture(SCREEN_TEXTURE, UV); }",
        ),
        ("const float a = lerp(0.0, 1.0, 0.5);", "const float a = mix(0.0, 1.0, 0.5);"),
        ("void fragment() { ALPHA = 1; }", "void fragment() { ALPHA = 1.0; }"),
        ("void fragment() { ALPHA = UV.x * 2; }", "void fragment() { ALPHA = UV.x * 2.0; }"),
        ("void fragment() { ALPHA = VIEW_INDEX; }", "void fragment() { ALPHA = float(VIEW_INDEX); }"),
    ],
)
def test_a_fix_mends_the_error(old, new):
    shader = Marked("godot", SPATIAL + old)
    fix = shader.fixes()[0]
    shader.apply([fix])
    assert (shader.text, shader.errors) == (SPATIAL + new, [])


def test_a_name_of_godot_3_is_free_for_the_user():
    assert (
        Marked("godot", SPATIAL + "uniform mat4 WORLD_MATRIX; void vertex() { POSITION = WORLD_MATRIX[0]; }").errors
        == []
    )


def test_there_is_a_tree_and_no_spirv():
    analyzed = Marked("godot", SPATIAL + "void fragment() { ALPHA = pow(UV.x, 2); }").analyzed
    assert "Shader type: spatial" in VIEWS["tree"](analyzed).lines
    assert "Function Definition: fragment(" in VIEWS["tree"](analyzed).text
    for view in ("ir", "spirv"):
        assert "Godot wraps it in code of its own" in VIEWS[view](analyzed).text


def test_signature_help():
    shader = Marked("godot", "shader_type canvas_item;\nvoid fragment() {\n\tCOLOR = textureLod(TEXTURE, $0\n}")
    found = signature_help(shader.analysis, shader.cursor)
    assert (found.signatures[found.active].label, found.argument) == (
        "vec4 textureLod(sampler2D s, vec2 p, float lod)",
        1,
    )


def renamed(source, name):
    shader = Marked("godot", SPATIAL + source)
    edits = finished(rename_everywhere(check_renamable(shader.subject), name, Readers(shader.workspace))).replacements
    shader.assert_marks(each.location for each in edits)


@pytest.mark.parametrize(
    "source",
    [
        "varying float «old»; void vertex() { «$0old» = 1.0; } void fragment() { ALPHA = «old»; }",
        "const float «$0old» = 1.0; group_uniforms old; uniform float a : hint_range(0.0, «old»);",
        "render_mode unshaded; uniform bool «$0unshaded»; void fragment() { if («unshaded») { discard; } }",
    ],
)
def test_rename(source):
    renamed(source, "fresh")


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("uniform float $0old;", "ALBEDO"),
        ("uniform float $0old;", "source_color"),
        ("uniform float $0old; void f() { float taken; }", "taken"),
        ("void $0fragment() {}", "shade"),
        ("void $0shade() {}", "light"),
    ],
)
def test_a_rename_that_would_break_the_shader_is_refused(source, name):
    with pytest.raises(RefusalError):
        renamed(source, name)


def test_the_lints_see_godot_code():
    shader = Marked("godot", SPATIAL + "void fragment() { float a; ALPHA = a; }", lints=True)
    assert shader.codes == ["uninitialized-variable"]
