import json

import pytest

from shader_lsp.cli.main import main
from shader_lsp.ide.layout.host_code import HOST_LANGUAGES

SHADER = "layout(std140) uniform Camera { float zoom[2]; vec3 eye; };\nlayout(std430) buffer Counts { uint count; };\n"


@pytest.fixture
def layout(tmp_path, capsys):
    def run(*flags, texts=(SHADER,)):
        paths = [tmp_path / f"{number}.frag" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return main(["layout", *map(str, paths), *flags]), *capsys.readouterr()

    return run


def test_another_rule(layout):
    status, out, _ = layout("--rule", "std430", "--block", "Camera", "--format", "json")
    [block] = json.loads(out)[0]["blocks"]
    assert (status, block["rule"], block["members"][1]["offset"]) == (0, "std430", 16)
    assert "As declared, it follows std140." in layout("--rule", "scalar")[1]


@pytest.mark.parametrize("host", HOST_LANGUAGES)
def test_a_block_that_two_shaders_share_is_emitted_once(layout, host):
    assert layout("--emit", host, texts=[SHADER, SHADER]) == layout("--emit", host)
    assert "Camera" in layout("--emit", host)[1]


def test_two_blocks_of_one_name_are_both_emitted(layout):
    _, out, _ = layout("--emit", "cpp", "--block", "Counts", texts=[SHADER, SHADER.replace("uint", "vec2")])
    assert "struct Counts {" in out
    assert "struct Counts_std430 {" in out


@pytest.mark.parametrize(
    ("flags", "text", "status", "message"),
    [
        (["--rule", "tight"], SHADER, 2, "no rule 'tight'; use std140, std430"),
        (["--block", "Lens"], SHADER, 2, "no block 'Lens'"),
        (["--emit", "c"], SHADER.replace("vec3", "Missing"), 1, "cannot write 'Camera' for the host"),
    ],
)
def test_what_cannot_be_done_is_said(layout, flags, text, status, message):
    found, _, errors = layout(*flags, texts=[text])
    assert found == status
    assert message in errors


OPEN = "#version 450\nlayout(binding = 0) buffer B { float v[]; };\nvoid main() {}\n"
DIFFERING = "cbuffer C { float a[2]; float b; }"


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (OPEN, [], "give --target or --rule"),
        (OPEN, ["--target", "opengl"], "the driver decides"),
        (OPEN.replace("binding", "packed, binding"), [], "the driver decides"),
        (DIFFERING, ["--language", "hlsl"], "give --target or --rule"),
        ("cbuffer C { double2x2 m; }", ["--language", "hlsl", "--target", "d3d"], "its code reads 48"),
    ],
)
def test_offsets_that_are_not_certain_are_not_emitted(layout, text, flags, message):
    status, out, errors = layout("--emit", "c", *flags, texts=[text])
    assert (status, out) == (1, "")
    assert message in errors


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        (OPEN, ["--target", "vulkan"], "B_V_STRIDE = 4"),
        (OPEN, ["--rule", "std140"], "B_V_STRIDE = 16"),
        (DIFFERING, ["--language", "hlsl", "--rule", "D3D cbuffer"], "offsetof(C, b) == 20"),
        (DIFFERING, ["--language", "hlsl", "--target", "vulkan"], "offsetof(C, b) == 32"),
        ("cbuffer C { float3 a; float b; }", ["--language", "hlsl"], "offsetof(C, b) == 12"),
        ("struct E {}; cbuffer C { float a; E e; float b; }", ["--language", "hlsl"], "offsetof(C, b) == 4"),
    ],
)
def test_a_target_or_a_rule_settles_them(layout, text, flags, expected):
    status, out, _ = layout("--emit", "c", *flags, texts=[text])
    assert (status, expected in out) == (0, True)
