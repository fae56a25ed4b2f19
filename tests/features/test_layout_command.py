import json

import pytest

from shader_lsp.cli.main import main
from shader_lsp.features.host_code import HOST_LANGUAGES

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
