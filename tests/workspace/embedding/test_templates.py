"""WGSL that the host completes."""

import json

import pytest

import shader_lsp

SIZED = "var<workgroup> cells: array<f32, {size}>;\n@compute @workgroup_size({size}) fn run() { cells[8] = 1; }\n"


def verdict(folder, text, *options, name="a.wgsl"):
    """The lines with errors, and how much was checked."""
    folder.write({name: text})
    (entry,) = json.loads(folder.run("check", "--format", "json", *options, name)[1])
    return [each["line"] for each in entry["diagnostics"] if each["severity"] == "error"], entry["checked"]


@pytest.mark.parametrize("hole", ["{size}", "${size}", "{{ size }}", "{{size}}", "{size}u"])
def test_a_define_fills_a_hole(folder, hole):
    text = SIZED.replace("{size}", hole)
    assert verdict(folder, text) == ([], "partly")
    assert verdict(folder, text, "-D", "size=9") == ([], "fully")
    assert verdict(folder, text, "-D", "size=8") == ([2], "fully")


def test_a_value_may_be_any_text(folder):
    text = "@group(0) @binding(0) var t: texture_storage_2d<{format}, write>;\nconst a: vec{n}f = vec2f();\n{more}\n"
    assert verdict(folder, text) == ([], "partly")
    assert verdict(folder, text, "-Dformat=r32float", "-Dn=2", "-Dmore=") == ([], "fully")
    assert verdict(folder, text, "-Dformat=r33", "-Dn=3", "-Dmore=") == ([1, 2], "fully")


def test_an_unknown_hole_hides_nothing_beside_it(folder):
    assert verdict(folder, "fn f() {\n let a = {gain} * 2.0;\n let b: u32 = 1.5;\n}\n") == ([3], "partly")


def test_a_template_engines_logic_is_no_error(folder):
    assert verdict(folder, '{%- include "structs.wgsl" -%}\nvar<private> a: Cell;\n') == ([], "partly")


def test_a_format_doubles_its_braces(folder):
    text = SIZED.replace("{ ", "{{ ").replace(" }", " }}")
    assert verdict(folder, text, "-Dsize=9") == ([], "fully")
    assert verdict(folder, text, "-Dsize=8") == ([2], "fully")


def test_columns_are_the_files_own(folder):
    line = "@compute @workgroup_size({size}) fn run() { gone(); }"
    folder.write({"a.wgsl": line})
    assert [each["column"] for each in folder.check("-Dsize=1", "a.wgsl")] == [line.index("gone") + 1]


@pytest.mark.parametrize("written", ["{size}", "size"])
@pytest.mark.parametrize(
    "settings",
    ["axes = {{ size = [9, {}] }}", "defines = {{ size = 9 }}\n[variants.a]\n[variants.b]\ndefines = {{ size = {} }}"],
)
def test_each_variant_gives_its_value(folder, written, settings):
    for last, lines in ((10, []), (8, [2])):
        folder.write({"shader-lsp.toml": settings.format(last)})
        assert verdict(folder, SIZED.replace("{size}", written)) == (lines, "fully")


@pytest.mark.parametrize("hole", ["{size}", "${size}"])
def test_a_define_fills_a_hole_in_a_string(folder, hole):
    text = f"const code = (size) => `{SIZED.replace('{size}', hole)}`"
    assert verdict(folder, text, "-Dsize=8", name="a.js") == ([2], "fully")


def test_a_define_declares_what_the_file_does_not(folder):
    text = "enable f16;\nstruct Cell { heat: Real }\nvar<private> cells: array<Item, N>;\nconst last = N - 1;\n"
    assert verdict(folder, text)[0] == [2, 3, 3, 4]
    assert verdict(folder, text + "const_assert last == 3;", "-DN=4", "-DReal=f16", "-DItem=Cell") == ([], "fully")
    assert verdict(folder, text + "const_assert last == 3;", "-DN=5", "-DReal=f16", "-DItem=Cell")[0] == [5]


def test_a_define_for_other_shaders_does_no_harm(folder):
    text = "const N = 2;\nconst_assert N == 2;\n"
    assert verdict(folder, text, "-DN=4", "-DTINT=float3(1)", "-DF(x)=x") == ([], "fully")


@pytest.mark.parametrize("text", ["fn f(a: bool) { if a {b} }", "fn f() { let a = $b; }"])
def test_a_slip_makes_no_template(folder, text):
    lines, checked = verdict(folder, text)
    assert (set(lines), checked) == ({1}, "fully")


def test_a_template_is_not_formatted(folder):
    folder.write({"a.wgsl": SIZED})
    folder.run("format", "a.wgsl")
    assert (folder.root / "a.wgsl").read_text() == SIZED


def test_python_gets_the_filled_shader():
    text = "@group(0) @binding(0) var<storage> cells: array<vec4f, {n}>;\n@compute @workgroup_size(W) fn run() {}"
    shader = shader_lsp.loads(text, language="wgsl", defines={"n": 3, "W": 8})
    assert shader.blocks["cells"].size == 48
    assert shader.spirv()
