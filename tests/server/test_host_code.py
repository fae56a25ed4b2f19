"""How host code is offered and shown."""

import shutil
import stat
from pathlib import Path

import pytest
from pygls.uris import to_fs_path

from tests.server.raw_editor import CAPABLE, actions, change, command, opening

URI = "file:///project/a.frag"
TEXT = """#version 450
layout(std140, binding = 0)
uniform Camera {
    mat4 view;

    vec4 eye;
} camera;
layout(std140, binding = 1) uniform Fog { vec4 tint; };
void main() {}
"""


def offered(raw, uri, line):
    commands = [each["command"] for each in raw.result(actions(uri, line)) if "command" in each]
    return {each["arguments"][0].get("block") for each in commands}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("glsl", TEXT, [None, *["Camera"] * 6, "Fog", None]),
        ("hlsl", "cbuffer B\n{\n  float4 a;\n};\nstatic float f;", [*"BBBB", None]),
        ("hlsl", "struct S {\n  float4 a;\n};\nStructuredBuffer<S> b;", [*"SSSS"]),
        ("wgsl", "struct S {\n  a: f32,\n}\n@group(0) @binding(0)\nvar<uniform> u: S;\nfn f() {}", [*"SSSSS", None]),
    ],
)
def test_any_line_of_a_block_offers_it(raw, language, text, expected):
    raw.start(capabilities=CAPABLE, ownViews=True)
    raw.send(opening(uri := f"file:///project/a.{language}", text, language))
    assert [offered(raw, uri, line) for line in range(len(expected))] == [{each} - {None} for each in expected]


def test_blocks_and_formats_can_be_listed(raw):
    raw.start()
    raw.send(opening(URI, TEXT))
    found = raw.result(command("hostBlocks", uri=URI, line=4))
    assert found["blocks"] == [
        {"name": "Camera", "refusal": None, "atLine": True},
        {"name": "Fog", "refusal": None, "atLine": False},
    ]
    assert {"format": "rust", "title": "Rust", "suffix": ".rs"} in found["formats"]


def test_a_shown_file_keeps_what_the_user_saved_in_it(raw):
    def show(block):
        raw.result(command("showHostCode", uri=URI, format="rust", block=block))
        return Path(to_fs_path(raw.sent("window/showDocument")[-1]["uri"]))

    raw.start(capabilities=CAPABLE)
    raw.send(opening(URI, TEXT))
    camera, fog = show("Camera"), show("Fog")
    assert ("eye" in camera.read_text("utf-8"), camera.stat().st_mode & stat.S_IWUSR) == (True, 0)
    camera.chmod(stat.S_IRUSR | stat.S_IWUSR)
    camera.write_text("// mine", "utf-8")
    raw.send(change(URI, 1, TEXT.replace("tint", "haze")))
    again = show("Camera")
    assert (show("Fog"), "haze" in fog.read_text("utf-8"), "eye" in again.read_text("utf-8")) == (fog, True, True)
    raw.process.stdin.close()
    raw.process.wait(60)
    assert (list(camera.parent.iterdir()), camera.read_text("utf-8")) == ([camera], "// mine")
    shutil.rmtree(camera.parent)
