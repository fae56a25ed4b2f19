from itertools import pairwise

import pytest

from shader_lsp.ide.selection_ranges import selection_ranges
from tests.ide.markers import Marked


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("glsl", "float f(vec2 v) { return max(1.0, $0v.x * 2.0); }\n"),
        ("glsl", "#if 0\nfloat f(vec2 v) { return max(1.0, $0v.x * 2.0); }\n#endif"),
        ("hlsl", "float f(float2 v) { return max(1.0, $0v.x * 2.0); }\n"),
        ("wgsl", "fn f(v: vec2f) -> f32 { return max(1.0, $0v.x * 2.0); }\n"),
    ],
)
def test_a_selection_grows_by_syntax(language, source):
    shader = Marked(language, source)
    texts = [each.text for each in selection_ranges(shader.analysis, shader.cursor)]
    expected = ["v", "v.x", "v.x * 2.0", "1.0, v.x * 2.0", "max(1.0, v.x * 2.0)", "return max(1.0, v.x * 2.0);"]
    assert [each for each in texts if each in expected] == expected
    assert texts[-1] == shader.text
    assert all(inner in outer for inner, outer in pairwise(texts))
