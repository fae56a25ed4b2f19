"""Refactorings, fixes that need other files, and colours, as an editor is sent them."""

import pytest

from shader_lsp.source.text import SourceFile
from tests.server.raw_editor import about
from tests.server.test_code_actions import RESOLVING, resolved


def edited(edit, texts):
    """The texts, by their files' names, with a workspace edit applied."""
    result = dict(texts)
    for change in edit["documentChanges"]:
        name = next(each for each in texts if change["textDocument"]["uri"].endswith(f"/{each}"))
        file = SourceFile(name, texts[name])
        ends = [[file.offset(*each["range"][end].values()) for end in ("start", "end")] for each in change["edits"]]
        for (start, end), each in sorted(zip(ends, change["edits"], strict=True), key=lambda it: it[0], reverse=True):
            result[name] = result[name][:start] + each["newText"] + result[name][end:]
    return result


def range_of(text, part):
    start = text.index(part)
    ends = (SourceFile("", text).position(each) for each in (start, start + len(part)))
    return {
        name: {"line": line, "character": column} for name, (line, column) in zip(("start", "end"), ends, strict=True)
    }


@pytest.fixture
def project(raw, tmp_path, write):
    def start(files):
        for name, text in files.items():
            write(name, text)
        workspace = {**RESOLVING["workspace"], "fileOperations": {"willRename": True}}
        return raw.start(tmp_path, capabilities={**RESOLVING, "workspace": workspace})

    return start


@pytest.fixture
def offered(raw, tmp_path):
    def actions(name, part, **context):
        text = (tmp_path / name).read_bytes().decode()
        uri = raw.open(tmp_path / name, name.rpartition(".")[2], text)
        found = raw.result(about("codeAction", uri, range=range_of(text, part), context={"diagnostics": [], **context}))
        return {each["title"]: each for each in found}

    return actions


def test_extracting_and_inlining(raw, project, offered):
    files = {"a.frag": "#version 450\r\nfloat f(float a) { // é\r\n  float b = a++;\r\n  return b * b + 1.0;\r\n}\r\n"}
    project(files)
    found = offered("a.frag", "b * b", only=["refactor.extract"])
    assert [each["kind"] for each in found.values()] == ["refactor.extract.variable", "refactor.extract.function"]
    expected = files["a.frag"].replace("return b * b", "float value = b * b;\r\n  return value")
    assert edited(found["Extract into a variable"]["edit"], files)["a.frag"] == expected
    later = offered("a.frag", "b * b", triggerKind=2)["Extract into a function"]
    assert "edit" not in later
    assert resolved(raw, later)["edit"] == found["Extract into a function"]["edit"]
    assert "side effect" in offered("a.frag", "b")["Inline 'b'"]["disabled"]["reason"]


def test_every_variant_must_agree(project, offered):
    settings = 'format = 1\n[variants.a]\ndefines = { T = "int" }\n[variants.b]\ndefines = { T = "float" }\n'
    project({"shader-lsp.toml": settings, "a.frag": "#version 450\nT g;\nfloat f(float a) { return g * g + a * a; }\n"})
    assert "another variant" in offered("a.frag", "g * g")["Extract into a variable"]["disabled"]["reason"]
    assert "edit" in offered("a.frag", "a * a")["Extract into a variable"]


def test_adding_an_include(project, offered):
    files = {
        "lib/noise.glsl": "float noise(float x) { return x; }\n",
        "lib/loud.glsl": "#define gain 0.0\nfloat noise(float x) { return x; }\n",
        "lib/user.glsl": "float other() { float noise = 1.0; return noise; }\n",
        "src/a.frag": "#version 330\n// Mine.\nfloat gain = 2.0;\nvoid main() { noise(gain); }\n",
        "src/b.hlsl": '#ifndef B\n#define B\n#ifdef X\n#include "x.hlsli"\n#endif\nLamp lamp;\n#endif\n',
        "src/lamp.hlsli": "struct Lamp { float3 color; };\n",
    }
    project(files)
    found = {title: each for title, each in offered("src/a.frag", "noise").items() if "#include" in title}
    assert list(found) == ['Add #include "../lib/noise.glsl"']
    after = edited(found.popitem()[1]["edit"], files)["src/a.frag"]
    assert after == files["src/a.frag"].replace("330\n", '330\n#include "../lib/noise.glsl"\n')
    after = edited(offered("src/b.hlsl", "Lamp")['Add #include "lamp.hlsli"']["edit"], files)["src/b.hlsl"]
    assert after == files["src/b.hlsl"].replace("#define B\n", '#define B\n#include "lamp.hlsli"\n')


INPUTS = [
    (
        {
            "a.vert": "#version 450\nlayout(location = 0) out vec2 outUV;\nlayout(location = 3) out int outId;\n"
            "void main() {}",
            "a.frag": "#version 450\nlayout(location = 0) in vec2 inUV;\nvoid main() { int id = «inId»; }",
        },
        ("inUV;\n", "inUV;\nlayout(location = 3) flat in int inId;\n"),
    ),
    (
        {
            "b.vert": "#version 120\nvarying vec2 uv;\nvoid main() {}",
            "b.frag": "#version 120\nvoid «main»() { }",
        },
        ("120\n", "120\nvarying vec2 uv;\n"),
    ),
    (
        {
            "c.vert": "#version 330\nout Data {\n  vec2 uv;\n} vs_out;\nvoid main() {}",
            "c.frag": "#version 330\nvoid main() { vec2 uv = «fs_in».uv; }",
        },
        ("330\n", "330\nin Data {\n  vec2 uv;\n} fs_in;\n"),
    ),
    (
        {
            "d.hlsl": "struct V { float4 at : SV_Position; float3 normal : NORMAL; float2 uv : TEXCOORD; };\n"
            "struct P {\n  float4 at : SV_Position;\n  float2 uv : TEXCOORD;\n};\n"
            "V VSMain() { return (V)0; }\nfloat4 PSMain(P p) : SV_Target { return p.«normal».x; }"
        },
        ("  float2 uv", "  float3 normal : NORMAL;\n  float2 uv"),
    ),
    (
        {
            "e.wgsl": "struct V { @builtin(position) at: vec4f, @location(1) @interpolate(flat) id: u32 }\n"
            "@vertex fn v() -> V { return V(); }\n@fragment fn f() { _ = «id»; }"
        },
        ("f()", "f(@location(1) @interpolate(flat) id: u32)"),
    ),
    (
        {
            "f.wgsl": "struct V { @builtin(position) at: vec4f, @location(0) a: f32, @location(1) b: f32 }\n"
            "struct F {\n  @location(0) a: f32\n}\n@vertex fn v() -> V { return V(); }\n@fragment fn «f»(i: F) { }"
        },
        ("a: f32\n", "a: f32,\n  @location(1) b: f32,\n"),
    ),
]


def test_declaring_the_matching_input(project, offered):
    plain = {name: text.replace("«", "").replace("»", "") for files, _ in INPUTS for name, text in files.items()}
    project(plain)
    for files, (old, new) in INPUTS:
        name, text = [*files.items()][-1]
        marked, _, rest = text.partition("«")[2].partition("»")
        found = offered(name, marked + rest, only=["refactor" if rest.startswith("(") else "quickfix"])
        [action] = (each for title, each in found.items() if title.startswith("Declare the input"))
        assert edited(action["edit"], plain)[name] == plain[name].replace(old, new)


def test_includes_follow_a_move(raw, tmp_path, project):
    files = {
        "shader-lsp.toml": 'format = 1\ninclude_dirs = ["inc"]\nvirtual_paths = { "/Engine" = "inc" }\n',
        "inc/math.glsl": '#include "bits.glsl"\n',
        "inc/bits.glsl": "",
        "src/a.frag": '#include "../inc/math.glsl"\n#if 0\n'
        '#include <math.glsl>\n#endif\n#include "/Engine/math.glsl"\n',
        "own/b.frag": '#include "math.glsl"\n',
        "own/math.glsl": "",
    }
    assert project(files)["workspace"]["fileOperations"]["willRename"]["filters"]

    def changes(old, new):
        moves = [{"oldUri": (tmp_path / old).as_uri(), "newUri": (tmp_path / new).as_uri()}]
        edit = raw.result({"method": "workspace/willRenameFiles", "params": {"files": moves}})
        return {name: text for name, text in edited(edit, files).items() if text != files[name]} if edit else {}

    assert changes("inc/math.glsl", "inc/sub/Math.glsl") == {
        "inc/math.glsl": '#include "../bits.glsl"\n',
        "src/a.frag": files["src/a.frag"].replace("math", "sub/Math"),
    }
    assert changes("inc/math.glsl", "src/math.glsl")["src/a.frag"].count('#include "math.glsl"') == 3
    assert changes("src", "deep/src") == {"src/a.frag": files["src/a.frag"].replace("../", "../../")}
    assert changes("own", "other") == changes("notes.txt", "notes.md") == {}


def test_colours(raw, tmp_path, project):
    text = "/* 🎨 */ const vec3 tint = vec3(1, 0.5, 0);\n"
    assert project({"a.frag": text})["colorProvider"]
    uri = raw.open(tmp_path / "a.frag")
    [swatch] = raw.result(about("documentColor", uri))
    assert swatch == {
        "range": range_of(f" {text}", "vec3(1, 0.5, 0)"),
        "color": {"red": 1, "green": 0.5, "blue": 0, "alpha": 1},
    }
    [picked] = raw.result(
        about("colorPresentation", uri, range=swatch["range"], color={**swatch["color"], "blue": 0.2})
    )
    assert picked["textEdit"] == {"range": swatch["range"], "newText": "vec3(1, 0.5, 0.2)"}
