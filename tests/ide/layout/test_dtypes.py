"""`Block.dtype()`, as a program meets it."""

import re
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

import shader_lsp

LIT = """#version 450
struct Lamp { vec3 color; float range; };
layout(std140, binding = 0) uniform Camera { mat3 turn; vec3 eye; float lambda; float weights[2]; Lamp lamps[LAMPS]; };
layout(std430, binding = 1) buffer Trail { uint count; vec2 points[]; };
void main() {}
"""


def test_a_dtype_has_the_shaders_names_and_no_others():
    blocks = shader_lsp.loads(LIT, stage="frag", defines={"LAMPS": np.int32(1)}).blocks
    camera = np.zeros((), blocks["Camera"].dtype())
    assert camera.dtype.names == ("turn", "eye", "lambda", "weights", "lamps")
    camera["turn"][:, :3], camera["eye"], camera["weights"], camera["lamps"]["range"] = np.eye(3), (1, 2, 3), [4, 5], 6
    words = np.frombuffer(camera.tobytes(), "<f4")
    assert {int(at): words[at] for at in words.nonzero()[0]} == {
        0: 1,
        5: 1,
        10: 1,
        12: 1,
        13: 2,
        14: 3,
        16: 4,
        20: 5,
        27: 6,
    }
    assert [blocks["Trail"].dtype(length).itemsize for length in (0, 3)] == [8, 32]
    with pytest.raises(ValueError, match="runtime array"):
        blocks["Camera"].dtype(3)


def test_no_dtype_where_the_offsets_are_not_certain():
    block = shader_lsp.loads("#version 330\nuniform U { vec3 a; };\nvoid main() {}", target="opengl").blocks["U"]
    with pytest.raises(shader_lsp.ShaderError, match="the driver decides"):
        block.dtype()


def test_the_manual_fills_a_buffer(tmp_path, monkeypatch):
    """With stand-ins for the two libraries' buffers, which need a GPU."""
    page = (Path(__file__).parents[3] / "docs" / "python.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    Path("lit.frag").write_text(re.search(r"```glsl\n(.*?)```", page, re.DOTALL)[1])
    Path("lit.wgsl").write_text("struct Camera { eye: vec3f, zoom: f32 } @group(0) @binding(0) var<uniform> c: Camera;")
    gpu = Mock()
    for library in ("moderngl", "wgpu-py"):
        code = re.search(rf"```python\n(# {library}\n.*?)```", page, re.DOTALL)[1]
        exec(code, {"np": np, "shader_lsp": shader_lsp, "ctx": gpu, "device": gpu, "wgpu": gpu})
    sent = gpu.buffer.call_args.args[0], gpu.create_buffer_with_data.call_args.kwargs["data"]
    assert [np.frombuffer(each, "<f4").tolist() for each in sent] == [[0, 1, 5, 2]] * 2
