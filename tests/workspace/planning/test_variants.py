import pytest

TOML = "shader-lsp.toml"
VARIANTS = "[variants.low]\ndefines = { TAPS = 1 }\n[variants.high]\ndefines = { TAPS = 9 }\n"
SHADER = "#version 450\n#if TAPS > 4\nint a = high;\n#endif\n"


def two_stages(first="#ifdef VERTEX", second="#endif\n#ifdef FRAGMENT"):
    return f"""#version 450
{first}
out vec2 uv;
void main() {{ gl_Position = vec4(uv, 0, 1); }}
{second}
in vec2 uv;
void main() {{ gl_FragDepth = uv.z; }}
#endif
"""


async def test_one_variant_is_active_in_the_editor(editor):
    await editor.start({TOML: VARIANTS, "a.frag": SHADER})
    await editor.open("a.frag")
    await editor.expect("a.frag")
    context = await editor.context("a.frag")
    assert (context["variant"], context["variants"]) == ("low", ["low", "high"])
    assert (await editor.context("a.frag", choose={"variant": "high"}))["variant"] == "high"
    await editor.expect("a.frag", "undeclared-name")


def test_check_tries_every_variant_and_says_which_fail(folder):
    folder.write({TOML: "variant = 'low'\n" + VARIANTS, "a.frag": SHADER + "int b = always;\n"})
    found = folder.check("a.frag")
    assert [each.get("related") for each in found] == [[{"message": "in the variant 'high'"}], None]
    assert len(folder.check("a.frag", "--variant", "low")) == 1
    assert folder.codes("a.frag", "--variant", "none") == ["unreadable-file"]


@pytest.mark.parametrize(
    "text",
    [
        two_stages(),
        two_stages("#if defined(COMPILING_VS)", "#elif defined(COMPILING_FS)"),
        two_stages("#ifdef GL_VERTEX_SHADER", "#endif\n#ifdef GL_FRAGMENT_SHADER"),
        two_stages("#ifdef VERTEX_SHADER", "#else"),
        two_stages("#ifndef FRAGMENT_SHADER", "#else"),
    ],
)
def test_stages_behind_macros_need_no_settings(folder, text):
    folder.write({"a.glsl": text})
    (found,) = folder.check("a.glsl")
    assert (found["code"], found["related"]) == ("invalid-swizzle", [{"message": "in the variant 'frag'"}])
    assert folder.codes("a.glsl", "--stage", "vert") == []
    assert folder.codes("a.glsl", "--stage", "frag") == ["invalid-swizzle"]


def test_a_defined_stage_macro_tells_the_stage(folder):
    folder.write({"a.glsl": two_stages()})
    context = folder.context("a.glsl", "-DFRAGMENT")
    assert (context["stage"], context["variants"]) == ("frag", [])


def test_variants_and_stages_multiply(folder):
    folder.write({TOML: VARIANTS, "a.glsl": two_stages()})
    assert folder.context("a.glsl")["variants"] == ["low+vert", "low+frag", "high+vert", "high+frag"]
    assert folder.check("a.glsl", "--variant", "high")[0]["related"] == [{"message": "in the variant 'high+frag'"}]


async def test_the_editor_switches_between_the_stages_of_one_file(editor):
    await editor.start({"a.glsl": two_stages()})
    await editor.open("a.glsl")
    assert (await editor.context("a.glsl"))["variants"] == ["vert", "frag"]
    assert (await editor.context("a.glsl", choose={"variant": "frag"}))["stage"] == "frag"
    await editor.expect("a.glsl", "invalid-swizzle")


def test_a_header_is_checked_in_the_variants_that_read_it(folder):
    shader = '#version 450\n#if TAPS > 4\n#include "lib.glsl"\n#endif\n'
    folder.write({TOML: VARIANTS, "a.frag": shader, "lib.glsl": "float w[TAPS - 4];\n"})
    assert (folder.context("lib.glsl")["variant"], folder.check("lib.glsl")) == ("high", [])
