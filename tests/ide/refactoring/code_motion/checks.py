"""`«...»` marks the selection, and `$0` the cursor."""

import pytest

from shader_lsp.ide.refactoring.code_motion.offers import code_motions
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, applied
from shader_lsp.source.text import Location
from tests.ide.markers import Marked

_FRAMES = {
    "glsl": "#version 450\nlayout(binding = 0) buffer B {{ int data[]; }};\nlayout(binding = 1) uniform sampler2D t;\n"
    "int g;\nint next() {{ return g++; }}\n{}",
    "es": "#version 300 es\nprecision mediump float;\nuniform highp float time;\n{}",
    "hlsl": "RWStructuredBuffer<int> data;\nstatic int g;\nint next() {{ return g++; }}\n{}",
    "wgsl": "var<private> g: i32;\nfn next() -> i32 {{ g++; return g; }}\n{}",
    "godot": "shader_type spatial;\n{}",
}


def refactored(kind, language, source):
    """The source afterwards."""
    frame = _FRAMES[language]
    shader = Marked("glsl" if language == "es" else language, frame.format(source))
    assert shader.errors == []
    selection = Location(shader.analysis.file, *(shader.ranges[0] if shader.ranges else [shader.cursor] * 2))
    return applied(shader.text, code_motions(shader.analysis, selection)[kind].edits()).removeprefix(frame.format(""))


def check_refusal(kind, language, source, reason):
    with pytest.raises(RefusalError, match=reason):
        print(refactored(kind, language, source))
