"""The views through the server, and those that other programs make."""

import asyncio
import json
import os
import sys

import pytest
from pytest_lsp import ClientServerConfig

from shader_lsp.ide.views import external_compilers
from shader_lsp.ide.views.backend import ir_view, spirv_view
from shader_lsp.ide.views.external_compilers import compiler_view, metal_view
from shader_lsp.semantics.model.options import Stage
from tests.support.client import SERVER, command, hover_at, open_document, start
from tests.support.programs import require_program
from tests.support.snippets import open_shader

SHADER = "#version 450\nlayout(location = 0) out float color;\n\nvoid main() {\n  color = sin(gl_FragCoord.x);\n}\n"
needs_scripts = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are scripts")


def stand_in(folder, name, code):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!{sys.executable}\nimport json, os, sys, time\n{code}\n")
    (folder / name).chmod(0o755)


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path / "bin"


@pytest.fixture
async def client(programs):
    config = ClientServerConfig(server_command=SERVER.server_command, server_env=dict(os.environ))
    started = await config.start()
    yield started
    await started.shutdown_session()
    await started.stop()


def lines_with(text, listing):
    return [source and source.line for line, source in zip(listing.lines, listing.sources, strict=True) if text in line]


async def test_ir_and_spirv_need_no_program(client, tmp_path):
    uri = (tmp_path / "a.frag").as_uri()
    await start(client)
    await open_document(client, uri, SHADER)
    for view, text in (("ir", "= sin "), ("spirv", " Sin ")):
        answer = await command(client, "shaderLsp.view", uri=uri, view=view)
        lines = zip(answer["text"].split("\n"), answer["sources"], strict=True)
        assert [source for line, source in lines if text in line] == [{"uri": uri, "line": 4}]
    answer = await command(client, "shaderLsp.view", uri=uri, view="metal")
    assert answer["text"] == "// This view needs spirv-cross on PATH."


@needs_scripts
async def test_the_server_answers_while_a_program_runs(client, programs, tmp_path):
    began, may_end, uri = tmp_path / "began", tmp_path / "may_end", (tmp_path / "a.frag").as_uri()
    waiting = f"open({str(began)!r}, 'w')\nwhile not os.path.exists({str(may_end)!r}): time.sleep(0.01)\nprint('done')"
    stand_in(programs, "glslang", waiting)
    await start(client)
    await open_document(client, uri, SHADER)
    view = asyncio.ensure_future(command(client, "shaderLsp.view", uri=uri, view="compiler"))
    while not began.exists() and not view.done():
        await asyncio.sleep(0.01)
    assert await hover_at(client, uri, 4, 3)
    may_end.touch()
    assert (await view)["text"] == "done"


@needs_scripts
async def test_a_project_file_cannot_name_a_program(client, programs, tmp_path):
    stand_in(programs, "glslang", "print('from PATH')")
    stand_in(tmp_path, "glslang", "print('from the project')")
    names = ("compiler", "glslang", "program", "path")
    (tmp_path / "shader-lsp.toml").write_text("".join(f"{name} = '{tmp_path / 'glslang'}'\n" for name in names))
    await start(client, root=tmp_path)
    await open_document(client, uri := (tmp_path / "a.frag").as_uri(), SHADER)
    assert (await command(client, "shaderLsp.view", uri=uri, view="compiler"))["text"] == "from PATH"


@needs_scripts
def test_a_program_in_the_working_folder_is_not_run(tmp_path, monkeypatch):
    stand_in(tmp_path, "glslang", "print('from the project')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".")
    assert "This view needs" in compiler_view(open_shader(SHADER).analysis)().text


@needs_scripts
def test_a_program_gets_plain_arguments_and_an_empty_folder(programs):
    stand_in(programs, "dxc", "print(json.dumps([sys.argv[1:], os.listdir(), open('shader').read()]))")
    source = "#define ONE 1\nfloat shade() : SV_Target { return ONE; }"
    shader = open_shader(source, name="a; b $(c).hlsl", entry="shade", stage=Stage.FRAGMENT)
    arguments, files, code = json.loads(compiler_view(shader.analysis)().text)
    assert arguments[3:] == ["-T", "ps_6_6", "-HV", "2021", "-E", "shade", "shader"]
    assert (files, "return 1" in code) == (["shader"], True)


@needs_scripts
def test_a_program_that_hangs_is_stopped(programs, monkeypatch):
    stand_in(programs, "glslang", "time.sleep(600)")
    monkeypatch.setattr(external_compilers, "SECONDS", 0.2)
    assert compiler_view(open_shader(SHADER).analysis)().text == "; glslang was stopped after 0.2 seconds."


def test_glslang_s_listing_and_messages_lead_to_the_source(glslang):
    assert lines_with("(Sin)", compiler_view(open_shader(SHADER).analysis)()) == [4]
    assert set(lines_with("nope", compiler_view(open_shader(SHADER.replace("sin", "nope")).analysis)())) == {4}


def test_metal():
    require_program("spirv-cross")
    source = """
        struct Box { corner: vec3i }
        @group(0) @binding(0) var<storage, read_write> box: Box;
        @compute @workgroup_size(1) fn flip() {
            box.corner = box.corner.zyx;
        }
        @fragment fn shade() -> @location(0) vec4f { return vec4f(1); }
    """
    listing = metal_view(open_shader(source, name="a.wgsl").analysis)()
    assert lines_with(".zyx", listing) == [3]
    assert ("kernel void flip" in listing.text, "fragment " in listing.text, "#line" in listing.text) == (
        True,
        True,
        False,
    )


def test_metal_of_a_struct_under_two_rules():
    require_program("spirv-cross")
    source = """
        #version 460
        #extension GL_EXT_scalar_block_layout : require
        struct Particle { vec3 position; float age; vec3 velocity; };
        layout(std430, binding = 0) buffer Padded { Particle padded[]; };
        layout(scalar, binding = 1) buffer Tight { Particle tight[]; };
        void main() { tight[1] = padded[2]; }
    """
    assert "kernel void" in metal_view(open_shader(source, name="a.comp").analysis)().text


@pytest.mark.parametrize(
    ("version", "output"),
    [
        ("#version 100", "gl_FragColor"),
        ("#version 120", "gl_FragColor"),
        ("#version 330 compatibility", "gl_FragColor"),
        ("", "gl_FragColor"),
        ("#version 150", "color"),
        ("#version 300 es", "color"),
        ("#version 310 es", "color"),
    ],
)
def test_glslang_takes_every_version(glslang, version, output):
    declaration = "out highp vec4 color;" * (output == "color")
    source = f"{version}\n{declaration}\nvoid main() {{\n  {output} = sin(gl_FragCoord);\n}}"
    shader = open_shader(source)
    listing = compiler_view(shader.analysis)()
    assert "failed" not in listing.text
    assert {*lines_with(" sine ", listing), *lines_with("(Sin)", listing)} == {
        shader.text.count("\n", 0, shader.text.index("sin("))
    }


@pytest.mark.parametrize(("view", "first"), [(spirv_view, "OpLoad"), (ir_view, "load")])
def test_the_first_link_of_a_line_is_to_its_steps(view, first):
    listing = view(open_shader(SHADER.replace("color = ", "float a = color + 2.0; color = a * ")).analysis)
    linked = [(source.line, line) for line, source in zip(listing.lines, listing.sources, strict=True) if source]
    assert first in next(line for number, line in linked if number == 4)
    assert any("color" in line for number, line in linked if number == 1)


async def test_an_error_in_a_header_names_it(client, tmp_path):
    (tmp_path / "light.glsl").write_text("\nfloat light() { return nope; }\n")
    await start(client)
    source = SHADER.replace("\n\n", '\n#extension GL_GOOGLE_include_directive : require\n#include "light.glsl"\n')
    await open_document(client, uri := (tmp_path / "a.frag").as_uri(), source)
    for view in ("ir", "spirv", "metal"):
        assert "light.glsl, line 2: 'nope'" in (await command(client, "shaderLsp.view", uri=uri, view=view))["text"]


def test_the_first_link_into_glslang_s_listing_is_to_a_step(glslang):
    listing = compiler_view(open_shader(SHADER.replace("color = ", "float a = color + 2.0; color = a * ")).analysis)()
    assert "Load" in next(
        line for line, source in zip(listing.lines, listing.sources, strict=True) if source and source.line == 4
    )
