from dataclasses import replace

import pytest

from shader_lsp.ide.drift import copies
from shader_lsp.ide.drift.warnings import Drift
from shader_lsp.server.contexts import Contexts
from shader_lsp.server.documents import Document
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.paths import normal_path
from shader_lsp.workspace.workspace import Workspace

CODE = "copy-mismatch"
SPLAT = "centre: vec4f, colour: vec4f, size: vec4f"
GROWN = "centre: vec4f, extra: vec4f, colour: vec4f, size: vec4f"


def fills(members=SPLAT, name="Splat", variable="splats"):
    return f"""struct {name} {{ {members} }}
@group(0) @binding(0) var<storage, read_write> {variable}: array<{name}>;
@compute @workgroup_size(1) fn main() {{ {variable}[0].centre = vec4f(); }}
"""


def draws(members=SPLAT, name="Splat", variable="cloud"):
    return f"""struct {name} {{ {members} }}
@group(1) @binding(3) var<storage> {variable}: array<{name}>;
@vertex fn main() -> @builtin(position) vec4f {{ return {variable}[0].centre; }}
"""


def uniform(members, name="Camera", variable="camera", binding=0):
    block = f"layout(set = 0, binding = {binding}) uniform {name} {{ {members} }} {variable};"
    return f"#version 450\n{block}\nvoid main() {{}}\n"


VIEW, MOVED = "mat4 view; mat4 projection;", "mat4 view; vec4 eye; mat4 projection;"


def warned(folder, files, *arguments):
    folder.write(files)
    return sorted(each["path"].removeprefix("./") for each in folder.check(*arguments or ["."]) if each["code"] == CODE)


def test_a_field_added_to_one_of_three_copies(folder):
    files = {"sort.wgsl": fills(), "cull.wgsl": fills(), "draw.wgsl": draws()}
    assert warned(folder, files) == []
    assert warned(folder, {"draw.wgsl": draws(GROWN)}) == sorted(files)
    (warning,) = folder.check("draw.wgsl")
    assert warning["message"] == "the copies of 'Splat' differ: this one puts 'colour' at 32, that in cull.wgsl at 16"


def test_a_last_field_changes_the_stride_of_an_array_but_not_a_block(folder):
    folder.write({"sort.wgsl": fills(), "draw.wgsl": draws(SPLAT + ", age: f32")})
    assert "each 'Splat' 64 bytes after the last, that in sort.wgsl 48" in folder.check("draw.wgsl")[0]["message"]
    assert warned(folder, {"a/a.vert": uniform(VIEW), "a/b.frag": uniform(VIEW + "vec4 eye;")}, "a") == []


def test_across_languages_with_the_same_members(folder):
    glsl = """#version 450
layout(local_size_x = 1) in;
struct Spark { vec3 place; vec3 speed; float age; };
layout(std430, binding = 0) buffer Sparks { Spark sparks[]; };
void main() {}
"""
    hlsl = """struct Spark { float3 place; float3 speed; float age; };
StructuredBuffer<Spark> sparks;
float4 main() : SV_Position { return sparks[0].age; }
"""
    project = '[[overrides]]\nfiles = ["*.hlsl"]\ntarget = "d3d"\n'
    assert warned(folder, {"move.comp": glsl, "draw_vs.hlsl": hlsl}) == []  # on Vulkan they agree
    assert warned(folder, {"shader-lsp.toml": project}) == ["draw_vs.hlsl", "move.comp"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.vert": uniform(VIEW), "b.frag": uniform(MOVED, binding=1)},
        {"a.vert": uniform(VIEW), "b.frag": uniform(MOVED, variable="eye")},
        {"passes/sort.wgsl": fills(), "render/draw.wgsl": draws(GROWN)},
        {"sort.wgsl": fills(name="Data", variable="items"), "draw.wgsl": draws(GROWN, "Data", "items")},
        {
            "glsl/sky/sky.vert": uniform(VIEW, "UBO", "ubo"),
            "hlsl/sky/sky.vert.hlsl": "struct UBO { float4x4 view; float4 eye; float4x4 projection; };\n"
            "ConstantBuffer<UBO> ubo;\nfloat4 main() : SV_Position { return ubo.eye; }\n",
        },
    ],
)
def test_evidence_of_one_buffer(folder, files):
    assert warned(folder, files) == sorted(files)


@pytest.mark.parametrize(
    "files",
    [
        {"a.vert": uniform(VIEW, "UBO", "ubo"), "b.vert": uniform(MOVED, "UBO", "ubo")},
        {"a.vert": uniform(VIEW, "PushConstants"), "b.vert": uniform(MOVED, "PushConstants")},
        {"one/a.vert": uniform(VIEW), "two/a.vert": uniform(MOVED)},
        {"a.vert": uniform(VIEW), "b.vert": uniform(MOVED, variable="other", binding=1)},
        {"a.vert": uniform(VIEW), "b.vert": uniform("vec4 a; vec4 b; mat4 view; mat4 projection;")},
        {"one/a.wgsl": fills(), "one/b.wgsl": draws(), "two/a.wgsl": fills(GROWN), "two/b.wgsl": draws(GROWN)},
        {"a.wgsl": fills(), "b.wgsl": draws(), "c.wgsl": fills(GROWN), "d.wgsl": draws(GROWN)},
        {"one/b.wgsl": draws(), "two/b.wgsl": draws(GROWN)},
        {"a.vert": uniform(VIEW), "b.vert": uniform("mat4 view;\n#ifndef FLAT\nvec4 eye;\n#endif\nmat4 projection;")},
    ],
)
def test_a_name_is_no_evidence(folder, files):
    assert warned(folder, files) == []


def test_the_stages_of_a_pipeline_get_one_warning(folder):
    folder.write({"a.vert": uniform(VIEW), "a.frag": uniform(MOVED)})
    assert folder.codes(".") == ["resource-mismatch"] * 2


def test_only_a_few_files_are_analysed_for_their_copies(folder, monkeypatch):
    calls, holders_in = [], copies._holders_in
    monkeypatch.setattr(copies, "_holders_in", lambda analysis: calls.append(analysis) or holders_in(analysis))
    assert (warned(folder, {f"s{n}.vert": uniform(VIEW) for n in range(20)}, "-j1", "."), calls) == ([], [])
    assert len(warned(folder, {"odd.vert": uniform(MOVED)}, "-j1", ".")) == 21
    assert len(calls) == 3


def test_a_faithful_port_needs_no_analysis(folder, monkeypatch):
    monkeypatch.delattr(copies, "_holders_in")
    hlsl = "struct UBO { float4x4 view; float4x4 projection; };\nConstantBuffer<UBO> ubo;\nvoid main() {}\n"
    folder.write({"glsl/sky.vert": uniform(VIEW, "UBO", "ubo"), "hlsl/sky.vert.hlsl": hlsl})
    assert folder.codes("-j1", "glsl") == []


async def test_the_editor_follows_both_files(editor):
    await editor.start({"sort.wgsl": fills(), "draw.wgsl": draws()})
    for name in ("sort.wgsl", "draw.wgsl"):
        await editor.open(name, "wgsl")
    editor.type("draw.wgsl", draws(GROWN))
    await editor.expect("draw.wgsl", CODE)
    await editor.expect("sort.wgsl", CODE)
    editor.type("sort.wgsl", fills(GROWN))
    await editor.expect("draw.wgsl")
    await editor.expect("sort.wgsl")


def test_a_keystroke_only_moves_the_warning(folder, monkeypatch):
    folder.write({"sort.wgsl": fills(), "draw.wgsl": draws(GROWN)})
    contexts, path = Contexts(Workspace()), normal_path("draw.wgsl")
    document = Document("file:///draw.wgsl", 1, SourceFile(path, draws(GROWN)), "wgsl")
    assert [each for each in contexts.diagnostics(document) if each.code == CODE] == []
    assert contexts.review_pipelines(document)
    monkeypatch.delattr(Drift, "warnings")
    typed = replace(document, file=SourceFile(path, "\n\n" + draws(GROWN)))
    places = [each.location for each in contexts.diagnostics(typed) if each.code == CODE]
    assert [(each.line, each.text) for each in places] == [(2, "colour")]
