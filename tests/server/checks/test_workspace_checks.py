import asyncio

from lsprotocol import types

from tests.support.client import command

HEADER = "float gain() { return 1.0; }\n"
SHADER = '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "lib.glsl"\n'
FILES = {
    "lib.glsl": HEADER,
    "a.frag": SHADER + "void main() { gl_FragDepth = gain(); }\n",
    "b.frag": SHADER + "void main() {}\n",
    "c.frag": SHADER + "void main() {\n#ifdef HDR\n    gl_FragDepth = gain();\n#endif\n}\n",
}
BRANCHED = "#version 450\n#ifdef HDR\nint a = typo;\n#endif\nvoid main() {}\n"


def save(editor, name, text):
    editor.type(name, text)
    editor.folder.write({name: text})
    editor.client.text_document_did_save(
        types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(editor.uri(name)))
    )


async def test_saving_a_header_shows_the_closed_shaders_that_it_breaks(editor):
    await editor.start({**FILES, "shader-lsp.toml": "flags = ['HDR']"})
    await editor.open("lib.glsl")
    save(editor, "lib.glsl", HEADER.replace("gain", "level"))
    await editor.expect("a.frag", "undeclared-name")
    (found,) = await editor.expect("c.frag", "undeclared-name")
    assert found.message.endswith("\nwith HDR defined")
    assert editor.shown("b.frag") == []
    reports = [each for reports in editor.client.progress_reports.values() for each in reports]
    assert "Checking includers" in [getattr(each, "title", "") for each in reports]
    save(editor, "lib.glsl", HEADER)
    await editor.expect("a.frag")
    await editor.expect("c.frag")


async def test_findings_follow_the_disk_and_outlast_a_tab(editor):
    await editor.start(FILES)
    await editor.open("lib.glsl")
    save(editor, "lib.glsl", "")
    await editor.expect("a.frag", "undeclared-name")
    await editor.open("a.frag")
    editor.type("a.frag", FILES["b.frag"])
    await editor.expect("a.frag")
    editor.close("a.frag")
    await editor.expect("a.frag", "undeclared-name")
    editor.folder.write({"a.frag": FILES["b.frag"]})
    await editor.expect("a.frag")


async def test_saving_a_shader_shows_the_faults_of_its_other_variants(editor):
    await editor.start({"a.frag": BRANCHED, "shader-lsp.toml": "flags = ['HDR']"})
    await editor.open("a.frag")
    await editor.expect("a.frag")
    save(editor, "a.frag", BRANCHED)
    await editor.expect("a.frag", "undeclared-name")
    editor.type("a.frag", BRANCHED.replace("typo", "1"))
    await editor.expect("a.frag")


async def test_saving_a_module_shows_the_closed_importers_that_it_breaks(editor):
    module = "#define_import_path game::light\nfn gain() -> f32 { return 1.0; }\n"
    await editor.start(
        {"lamps.wgsl": module, "a.wgsl": "#import game::light::gain\nfn f() -> f32 { return gain(); }\n"}
    )
    await editor.open("lamps.wgsl")
    save(editor, "lamps.wgsl", module.replace("f32 { return 1.0", "bool { return true"))
    await editor.expect("a.wgsl", "type-mismatch")
    editor.close("lamps.wgsl")
    editor.folder.write({"lamps.wgsl": module})
    await editor.expect("a.wgsl")


async def test_the_workspace_check_covers_shaders_in_strings(editor):
    script = "const shader = `#version 300 es\nvoid main() { gl_Position = typo; }\n`;\n"
    await editor.start({"app.js": script, "plain.js": "let a = 1;\n"})
    answer = await command(editor.client, "shaderLsp.checkWorkspace")
    (found,) = await editor.expect("app.js", "undeclared-name")
    assert (answer["files"], found.range.start.line) == (1, 1)


async def test_the_check_after_a_save_can_be_turned_off(editor):
    await editor.start({**FILES, "d.frag": "#version 450\nint a = typo;\n"}, options={"checkOnSave": False})
    await editor.open("lib.glsl")
    save(editor, "lib.glsl", "")
    await asyncio.sleep(0.5)  # for typing to rest, after which the check would begin
    await editor.open("d.frag")
    await editor.context("d.frag")
    assert editor.uri("a.frag") not in editor.client.diagnostics


async def test_a_command_checks_the_workspace(editor):
    files = {"bad.frag": "#version 450\nint a = typo;\n", "old/bad.frag": "?", "shader-lsp.toml": "exclude = ['old/']"}
    await editor.start({**files, "branched.frag": BRANCHED})
    answer = await command(editor.client, "shaderLsp.checkWorkspace")
    assert answer == {"files": 2, "errors": 1, "warnings": 0, "cancelled": False}
    await editor.expect("bad.frag", "undeclared-name")
    assert (await command(editor.client, "shaderLsp.checkWorkspace", allBranches=True))["errors"] == 2
    (found,) = await editor.expect("branched.frag", "undeclared-name")
    assert found.message.endswith("(with HDR defined)")
    (editor.folder.root / "bad.frag").unlink()
    await editor.expect("bad.frag")


async def test_typing_does_not_wait_for_the_check_and_the_user_can_cancel_it(editor):
    body = "".join(f"float f{each}(float x) {{ return x * {each}.0; }}\n" for each in range(200))
    await editor.start({f"s{each:03}.frag": f"#version 450\nint a = typo;\n{body}" for each in range(300)})
    await editor.open("s299.frag")
    running = asyncio.ensure_future(command(editor.client, "shaderLsp.checkWorkspace"))
    await editor.expect("s000.frag", "undeclared-name")
    editor.type("s299.frag", "#version 450\n")
    await editor.expect("s299.frag")
    assert not running.done()
    titles = {getattr(reports[0], "title", ""): token for token, reports in editor.client.progress_reports.items()}
    editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(titles["Checking shaders"]))
    answer = await running
    assert answer["cancelled"] and 0 < answer["files"] < 300
