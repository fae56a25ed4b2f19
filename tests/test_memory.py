"""The server lets the garbage collector run rarely, so what an edit outdates must be freed without it."""

import gc
from pathlib import Path

import pytest

from shader_lsp.ide.diagnostics.collect import diagnostics
from tests.support.snippets import Shader

EXAMPLES = Path(__file__).parents[1] / "examples"
LOOP = "\nfn sum(n: i32) -> i32 { var s = 0; for (var i = 0; i < n; i++) { s += i; } return s; }"


@pytest.mark.parametrize("name", ["lighting.frag", "fog.hlsl", "ripples.wgsl"])
def test_an_outdated_version_leaves_no_cycles(name):
    text = (EXAMPLES / name).read_text("utf-8") + LOOP * name.endswith(".wgsl")
    shader = Shader(text, name)
    diagnostics(shader.analysis, hints=True)
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        shader.set_text(text.replace(";", " ;"))
        gc.collect()
        assert [each for each in gc.garbage if type(each).__module__.startswith("shader_lsp")] == []
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
