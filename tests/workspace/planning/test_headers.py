import pytest

from tests.support.client import hover_at

HEADER = "float scaled(float x) { return x * SCALE; }\n"


def user(before="const float SCALE = 2.0;", include='"lib.glsl"'):
    return f"#version 450\n{before}\n#include {include}\nvoid main() {{ scaled(1.0); }}\n"


async def test_a_header_is_analysed_inside_its_includer(editor):
    await editor.start({"lib.glsl": HEADER, "a.frag": user() + "float broken() { return nope; }\n"})
    await editor.open("lib.glsl")
    await editor.expect("lib.glsl")
    context = await editor.context("lib.glsl")
    assert (context["includer"], context["stage"]) == (editor.uri("a.frag"), "frag")
    hover = await hover_at(editor.client, editor.uri("lib.glsl"), 0, HEADER.index("SCALE"))
    assert "const float SCALE" in hover.contents.value
    editor.type("lib.glsl", HEADER.replace("x *", "y *"))
    (error,) = await editor.expect("lib.glsl", "undeclared-name")
    assert error.range.start.character == HEADER.index("x *")


async def test_the_user_switches_the_includer(editor):
    await editor.start({"lib.glsl": HEADER, "a.frag": user(), "b.vert": user("const bool SCALE = true;")})
    await editor.open("lib.glsl")
    assert (await editor.context("lib.glsl"))["includers"] == [editor.uri("a.frag"), editor.uri("b.vert")]
    context = await editor.context("lib.glsl", choose={"includer": editor.uri("b.vert")})
    assert context["includer"] == context["chosen"]["includer"] == editor.uri("b.vert")
    await editor.expect("lib.glsl", "invalid-operands")
    assert (await editor.context("lib.glsl", choose={"includer": "none"}))["includer"] is None
    await editor.expect("lib.glsl", "undeclared-name")


async def test_a_header_with_no_includer_gets_the_newest_version_and_needs_no_main(editor):
    await editor.start({"lib.glsl": "uint pack(dvec2 v) { return bitfieldReverse(uint(v.x)) + nope; }\n"})
    await editor.open("lib.glsl")
    (error,) = await editor.expect("lib.glsl", "undeclared-name")
    assert "'nope'" in error.message


async def test_editing_a_header_updates_its_open_users(editor):
    await editor.start({"lib.glsl": HEADER, "a.frag": user()})
    await editor.open("a.frag")
    await editor.open("lib.glsl")
    editor.type("lib.glsl", HEADER.replace("scaled", "other"))
    await editor.expect("a.frag", "undeclared-name")
    editor.close("lib.glsl")
    await editor.expect("a.frag")


async def test_editing_the_includer_updates_the_header(editor):
    await editor.start({"lib.glsl": HEADER, "a.frag": user()})
    await editor.open("lib.glsl")
    await editor.open("a.frag")
    editor.type("a.frag", user("const bool SCALE = true;"))
    await editor.expect("lib.glsl", "invalid-operands")
    editor.type("a.frag", "#version 450\nconst float SCALE = 2.0;\n")
    await editor.expect("lib.glsl", "undeclared-name")
    editor.type("a.frag", user())
    await editor.expect("lib.glsl")


async def test_changes_on_disk_are_noticed_with_no_watcher(editor):
    await editor.start({"a.frag": user()}, profile="neovim")
    await editor.open("a.frag")
    await editor.expect("a.frag", "missing-include")
    editor.folder.write({"far/away/lib.glsl": HEADER})
    await editor.expect("a.frag", "guessed-include")
    editor.folder.write({"far/away/lib.glsl": HEADER.replace("SCALE", "nope")})
    await editor.expect("a.frag", "include-error", "guessed-include")
    await editor.expect("far/away/lib.glsl", "undeclared-name")
    (editor.folder.root / "far/away/lib.glsl").unlink()
    await editor.expect("a.frag", "missing-include")
    await editor.expect("far/away/lib.glsl")


async def test_an_includer_that_appears_on_disk_is_used(editor):
    await editor.start({"lib.glsl": HEADER})
    await editor.open("lib.glsl")
    await editor.expect("lib.glsl", "undeclared-name")
    editor.folder.write({"a.frag": user()})
    await editor.expect("lib.glsl")


async def test_the_editor_hears_of_a_further_includer(editor):
    await editor.start({"lib.glsl": HEADER, "a.frag": user()})
    await editor.open("lib.glsl")
    assert len((await editor.context("lib.glsl"))["includers"]) == 1
    editor.client.diagnostics.clear()
    editor.folder.write({"b.frag": user()})
    for _ in range(3):  # settings that arrive late are published too
        await editor.expect("lib.glsl")
        editor.client.diagnostics.clear()
        if len(includers := (await editor.context("lib.glsl"))["includers"]) > 1:
            break
    assert includers == [editor.uri("a.frag"), editor.uri("b.frag")]


async def test_a_missing_include_gives_one_error_and_no_flood(editor):
    await editor.start({"a.frag": '#version 450\n#include "gone.glsl"\nLight sun;\nvoid main() { shade(sun, K); }\n'})
    await editor.open("a.frag")
    assert [each.code for each in editor.shown("a.frag")] == ["missing-include"]


def test_the_nearest_file_in_the_workspace_is_taken(folder):
    wrong = "#error the wrong file\n"
    files = {"game/a/b/c/common/lib.glsl": HEADER, "game/lib.glsl": wrong, "common/lib.glsl": wrong}
    folder.write({**files, "game/fx/a.frag": user(include="<common/lib.glsl>")})
    assert folder.codes("game/fx/a.frag") == ["ambiguous-include"]


def test_the_includer_may_be_several_headers_away(folder):
    folder.write({"lib.h": HEADER, "all.inc": '#include "lib.h"\n', "a.frag": user(include='"all.inc"')})
    assert folder.codes("lib.h") == []
    assert folder.context("lib.h")["includer"] == "a.frag"


@pytest.mark.parametrize(
    "other",
    [
        {"a.frag": '#version 450\n#if 0\n#include "lib.glsl"\n#endif\n'},
        {"a/a.frag": user(), "a/lib.glsl": HEADER},
        {"a.frag": user(), "shader-lsp.toml": 'exclude = ["a.frag"]'},
    ],
)
def test_a_file_that_only_seems_to_include_it_is_passed_over(folder, other):
    folder.write({"lib.glsl": HEADER, **other, "z/z/z.frag": user(include='"../../lib.glsl"')})
    assert folder.context("lib.glsl")["includer"] == "z/z/z.frag"


def test_headers_that_include_each_other(folder):
    guarded = '#ifndef {0}\n#define {0}\n#include "{1}.glsl"\nfloat f{0}() {{ return nope; }}\n#endif\n'
    folder.write({"A.glsl": guarded.format("A", "B"), "B.glsl": guarded.format("B", "A")})
    assert [each["path"] for each in folder.check("A.glsl")] == ["A.glsl"]


async def test_a_header_in_the_middle_of_a_function(editor):
    main = '#version 450\nvoid main() {\nvec2 here;\n#include "body.glsl"\n}\n'
    await editor.start({"body.glsl": "here.x = 1.0;\nhere.z = 2.0;\n", "a.frag": main})
    await editor.open("body.glsl")
    (error,) = await editor.expect("body.glsl", "invalid-swizzle")
    assert error.range.start.line == 1
    hover = await hover_at(editor.client, editor.uri("body.glsl"), 0, 1)
    assert "vec2 here" in hover.contents.value


def test_the_command_line_can_name_the_includer(folder):
    folder.write({"lib.glsl": HEADER, "a.frag": user(), "b.vert": user("const bool SCALE = true;"), "c.vert": ""})
    assert folder.codes("lib.glsl", "--includer", "a.frag") == []
    assert folder.codes("lib.glsl", "--includer", "b.vert") == ["invalid-operands"]
    assert folder.codes("lib.glsl", "--includer", "none") == ["undeclared-name"]
    assert folder.codes("lib.glsl", "--includer", "c.vert") == ["unreadable-file"]


def test_a_header_that_stands_by_itself_is_laid_out_by_itself(folder):
    block = "layout(std140) uniform {} {{ float x{}; }};\n"
    folder.write({"lib.glsl": block.format("Own", 1), "a.frag": user(block.format("Other", 2))})
    text = folder.run("layout", "lib.glsl")[1]
    assert "Own" in text
    assert "Other" not in text


async def test_names_under_a_macro_that_the_host_defines_give_one_error(editor):
    declarations = "".join(f"float {name};\n" for name in "abcdef")
    uses = "".join(f"    {name} = 1.0;\n" for name in "abcdef")
    shader = f'#version 450\n#include "core.glsl"\nvoid main() {{\n{uses}}}\n'
    await editor.start({"core.glsl": f"#ifdef ON_GPU\n{declarations}#endif\n", "a.frag": shader})
    await editor.open("a.frag")
    [error] = await editor.expect("a.frag", "undeclared-name")
    assert "core.glsl has it under '#ifdef ON_GPU'" in error.message
    assert "5 more errors not shown" in error.message
    assert editor.folder.codes("a.frag", "-D", "ON_GPU") == []
    editor.folder.write({"core.glsl": "#ifdef ON_GPU\nfloat a;\n#endif\n"})
    await editor.expect("a.frag", *["undeclared-name"] * 6)


def test_includers_in_other_projects_do_not_crowd_out_the_headers_own(folder):
    files = {"own/shared.h": "float f() { return SCALE; }", "own/middle.h": '#include "shared.h"'}
    files["own/a.frag"] = '#version 450\n#define SCALE 1.0\n#include "middle.h"\nvoid main() {}'
    for number in range(10):
        files[f"other{number}/include/shared.h"] = ""
        files[f"other{number}/b.frag"] = '#version 450\n#include "shared.h"\nvoid main() {}'
    folder.write(files)
    assert folder.context("own/shared.h", "--language", "glsl")["includer"] == "own/a.frag"
