"""An edit costs the same number of steps, however much unchanged code lies around it."""

import pytest

from shader_lsp.semantics import stretches
from shader_lsp.semantics.flow import regions
from tests.support.edits import observed
from tests.support.snippets import Shader

MAIN = '#include "outer.h"\n{own}float shade(float x) {{ return x * 1.0; }}\nvoid main() {{ shade(2.0); }}\n'


def _functions(prefix, count):
    return "".join(
        f"#define {prefix}_{n} {n}.0\nfloat {prefix}{n}() {{ return {prefix}_{n}; }}\n" for n in range(count)
    )


def _work_of_an_edit(name, count, monkeypatch):
    files = {"outer.h": '#include "inner.h"\n' + _functions("outer", count), "inner.h": _functions("inner", count)}
    shader = Shader(MAIN.format(own=_functions("own", count)), name, files, lints=True)
    shader.replace("x * 1.0", "x * 2.0")
    shader.analyzed.diagnostics(hints=True)
    looked_at, remembered = [], stretches.ItemStretch.remembered

    def counting(self, key, find):
        return remembered(self, key, lambda items: looked_at.extend(items) or find(items))

    with monkeypatch.context() as patch:
        patch.setattr(stretches.ItemStretch, "remembered", counting)
        shader.replace("x * 2.0", "x * 3.0")
        shader.analyzed.diagnostics(hints=True)
    assert shader.rechecked == ["shade"]
    assert set(looked_at) == set(shader.analysis.rechecked)
    return shader.analysis.unit.steps, len(shader.analysis.module.items.stretches)


@pytest.mark.parametrize("name", ["main.frag", "main.hlsl"])
def test_unchanged_code_is_replayed_in_a_few_steps(name, monkeypatch):
    few, many = (_work_of_an_edit(name, count, monkeypatch) for count in (2, 40))
    assert few == many
    assert max(many) <= 5


def test_a_header_that_is_replayed_whole_still_follows_what_it_includes():
    files = {"outer.h": '#include "inner.h"\n', "inner.h": "float gain() { return 1.0; }\n"}
    shader = Shader('#include "outer.h"\nvoid main() { gain(); }\n', "main.frag", files)
    shader.replace("gain();", "gain(); ")
    shader.write("inner.h", "float loss() { return 1.0; }\n")
    shader.set_text(shader.text)
    assert shader.codes == ["undeclared-name"]


def test_text_that_comes_twice_is_placed_twice():
    line = "const float a = 1.0 / missing;\n"
    shader = Shader(f"{line}void main() {{}}\n")
    for text in f"{line}void main() {{ }}\n", f"{line}{line}void main() {{ }}\n":
        shader.set_text(text)
        assert observed(shader, []) == observed(Shader(text), [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.frag", "#version 450\n// note\nstruct S { float x; };\nfloat f(S s) { return s.x; }\n"),
        ("a.frag", "#version 450\n/* note */\n#define GAIN 2.0\nfloat f() { return GAIN; }\n"),
        ("a.hlsl", "// note\n\nstruct S { float x; };\nfloat f(S s) { return s.x; }\n"),
        ("a.wgsl", "// note\nstruct S { x: f32 }\nfn f(s: S) -> f32 { return s.x; }\n"),
        ("a.gdshader", "shader_type spatial;\n// note\nstruct S { float x; };\nfloat f(S s) { return s.x; }\n"),
    ],
)
def test_typing_in_a_comment_above_a_declaration_rechecks_nothing(name, text):
    shader = Shader(text, name)
    shader.replace("note", "a longer note")
    assert (shader.analysis.unit.segments_read, shader.analysis.rechecked) == (1, [])


def test_a_version_line_knows_what_has_come_above_it():
    shader = Shader("// note\n#version 450\nvoid main() {}\n")
    assert shader.codes == []
    shader.replace("// note", "int a;")
    assert shader.codes == Shader(shader.text).codes != []


def test_an_edit_does_not_walk_the_calls_of_a_header_again(monkeypatch):
    chain = "".join(f"float step{n}() {{ return step{n - 1}(); }}\n" for n in range(1, 30))
    header = "float step0() { GroupMemoryBarrier(); return 1; }\n" + chain
    text = '#include "a.h"\nvoid own() { step29(); }\n[numthreads(8, 1, 1)] void main() { own(); float x = 1; }\n'
    shader = Shader(text, "main.hlsl", {"a.h": header}, lints=True)
    for old, new in ("step29();", "step29(); "), ("x = 1", "x = 2"):
        shader.replace(old, new)
        shader.analyzed.diagnostics()
    walked, walk = [], regions.Region.__init__
    monkeypatch.setattr(
        regions.Region, "__init__", lambda self, *rest: walk(self, *rest) or walked.extend(self.functions)
    )
    for old, new in ("x = 2", "x = 3"), ("step29(); ", "step29();"):
        shader.replace(old, new)
        shader.analyzed.diagnostics()
    assert {name for name, _ in walked} <= {"main", "own"}
    assert len(shader.analysis.flow.named_from(shader.analysis.module.entry_points[0].function)) == 32


def test_what_an_entry_point_reaches_follows_edits_to_either_file():
    files = {"a.h": "float later();\nfloat early() { return later(); }\nfloat slope(float x) { return ddx(x); }\n"}
    text = '#include "a.h"\n[shader("vertex")] float4 main(float x : A) : SV_Position { return early(); }\n'
    shader = Shader(text + "static float y;\nfloat later() { return 1; }\n", "main.hlsl", files, lints=True)
    seen = []
    for old, new in [
        ("return 1", "return 2"),
        ("return 2", "discard; return 2"),
        ("early()", "x"),
        ("return x", "return slope(x)"),
    ]:
        shader.replace(old, new)
        assert observed(shader, []) == observed(Shader(shader.text, "main.hlsl", files, lints=True), [])
        seen.append(bool(shader.codes))
    assert seen == [False, True, False, True]
