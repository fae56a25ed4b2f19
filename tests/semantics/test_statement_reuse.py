"""Within an edited function, the statements that stayed are neither parsed nor checked again."""

import pytest

from shader_lsp.semantics.flow import exits
from shader_lsp.semantics.model.options import Stage
from shader_lsp.syntax import splicing
from shader_lsp.syntax.parsing.parser import Parser
from tests.support.edits import check_statement_edits, everything
from tests.support.snippets import Shader

GLSL = """\
#version 450
#define TWICE(x) ((x) + (x))
#define BOTH(a, b) b; a
#define GAIN 2.0
layout(location = 0) out vec4 color;
layout(binding = 0) writeonly buffer Sink { float drain[]; };
uniform float weights[];
struct Lamp { vec3 place; };
float glow(float x) { return x * GAIN; }
float shade(vec3 normal, float depth) {
    const int count = 3;
    float total = TWICE(depth);
    float parts[count];
    Lamp lamp = Lamp(normal);
#if 0
    total = gone;
#endif
    for (int i = 0; i < count; i++) {
        float inner = glow(total) + parts[2];
        total += inner * lamp.place.x;
    }
    if (total > 1.0) {
        drain[0] = total;
        return weights[1];
    }
    switch (count) {
        case 1:
            total = -total;
            break;
    }
    color = vec4(total);
    return total + gl_FragCoord.x;
}
void main() { shade(vec3(1.0), 2.0); }
"""
C_BITS = [
    *("float total = 1.0;", "int depth = 2;", "const int count = 2;", "const int count = 3;", "float unused;"),
    *("total = missing;", "depth = missing;", "total += TWICE(GAIN);", "BOTH(total = 1.0, depth = 2.0);", "return;"),
    *("{ float total = depth; depth = total; }", "if (depth > 0.0) { total = glow(depth); }", "// a note", "/*", "*/"),
    *("struct Lamp { float place; };", "float glow = 1.0;", "float inner = 1 / 2;", "else total = 0.0;", "}", "{"),
    *("#define total depth", "#if 1", "#endif", "total = __LINE__;", "float Lamp = 1.0;", "total = total++ + 1.0;"),
    "parts[5] = 1.0;",
]
HLSL = """\
#define TWICE(x) ((x) + (x))
#define BOTH(a, b) b; a
#define GAIN 2.0
struct Lamp { float3 place; float power() { return place.x; } };
namespace lights { float dim(float x, float by = GAIN) { return x / by; } }
template <typename T> T same(T x) { return x; }
StructuredBuffer<Lamp> lamps : register(t0);
RWTexture2D<float4> sink : register(u0);
float glow(float x);
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    const int count = 3;
    float depth = (float)id.x;
    float total = TWICE(depth);
    float parts[count];
    Lamp lamp = lamps[id.x];
#if 0
    total = gone;
#endif
    [unroll] for (int i = 0; i < count; i++) {
        float inner = lights::dim(total) + parts[2];
        total += same(inner) * lamp.power();
    }
    [branch] if (total > 1.0) {
        GroupMemoryBarrierWithGroupSync();
        total = same(total) + lamps[0].place.x;
    }
    lamp = (Lamp)-total;
    sink[id.xy] = total;
}
float glow(float x) { return x * GAIN; }
"""
WGSL = """\
var<private> level: f32;
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;
@group(0) @binding(1) var<uniform> clash: f32;
fn glow(x: f32) -> f32 { return x * 2.0; }
fn bump(x: ptr<function, f32>, y: ptr<function, f32>) { *x += *y; }
@fragment fn main(@location(0) depth: f32) -> @location(0) f32 {
    const count = 3;
    var total = depth + level;
    var other = 1.0;
    var parts: array<f32, count>;
    let place = &other;
    for (var i = 0; i < count; i++) {
        let inner = glow(total) + parts[2];
        total += inner * *place;
    }
    if level > 1.0 {
        let shown = vec2<f32>(total);
        total = shown.y;
    }
    loop {
        let step = 1.0;
        continuing {
            total -= step;
            break if total < 0.0;
        }
    }
    bump(place, &total);
    total += textureSample(image, filtering, vec2(level)).x;
    return total;
}
"""
CASES = {
    "a.frag": (GLSL, [*C_BITS, "precision lowp float;", "color.x = drain[1];", "total = weights[7];"]),
    "a.hlsl": (
        HLSL,
        [*C_BITS, "using namespace lights;", "total = dim(same(1.0));", "typedef int Lamp;"],
    ),
    "a.wgsl": (
        WGSL,
        [
            *("var total = 1;", "let depth = 2.0;", "const count = 2;", "const count = 3;", "let unused = clash;"),
            *("total = missing;", "other = missing;", "let place = &total;", "return 0.0;", "let half = 1.0h;", "}"),
            *("{ let total = depth; other = total; }", "if depth > 0.0 { return 1.0; }", "// a note", "/*", "*/", "{"),
            *("let level = 0.0;", "let glow = 1.0;", "continue;", "fn nested() {}", "_ = false && total > 1.0;"),
        ],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_random_edits_to_statements_give_what_a_fresh_analysis_gives(name):
    assert check_statement_edits(0, name, *CASES[name], steps=30) > 5


def _long(name, count):
    declare, heading = ("var", "fn f(a: f32)") if name.endswith("wgsl") else ("float", "void f(float a)")
    blocks = (f"    {declare} x{n} = a * x;\n    if (a < {n}.0) {{\n        x += x{n};\n    }}\n" for n in range(count))
    return f"{heading} {{\n    {declare} x = 0.5;\n{''.join(blocks)}}}\n"


@pytest.mark.parametrize("name", CASES)
def test_an_edit_in_a_long_function_parses_and_checks_only_its_own_statements(name, monkeypatch):
    shader = Shader(_long(name, 50), name)
    shader.replace("x += x20;", "x -= x20;")
    shader.replace("x -= x20;", "x -= ")
    assert shader.codes == ["syntax-error"]
    counts, parse = [], Parser.parse
    monkeypatch.setattr(Parser, "parse", lambda self, tokens: counts.append(len(tokens)) or parse(self, tokens))
    for old, new in [("x -= \n", "x -= y;\n"), ("x -= y;", "x -= a;\n x *= 2.0;"), ("x = 0.5", "x = 0.25")]:
        counts.clear()
        shader.replace(old, new)
        assert sum(counts) < 40
        assert shader.analysis.rechecked[0].log.checked <= 2
    assert shader.codes == []


@pytest.mark.parametrize("name", CASES)
def test_typing_a_line_into_a_long_function_reads_only_what_is_near(name, monkeypatch):
    shader = Shader(_long(name, 400), name)
    shader.replace("x += x20;", "x -= x20;")
    shader.replace("x -= x20;", "x *= x20;")
    text, parsed, fed = shader.text, [], []
    parse, advance = Parser.parse, Parser.advance
    monkeypatch.setattr(Parser, "parse", lambda self, tokens: parsed.append(len(tokens)) or parse(self, tokens))
    monkeypatch.setattr(Parser, "advance", lambda self, *step: fed.append(step) or advance(self, *step))
    for typed in ("x += (", "x += (a", "x += (a * )", "x += (a * 2.0)", "x += (a * 2.0) - ;", "x += (a * 2.0) - 1.0;"):
        fed.clear()
        shader.set_text(text.replace("x *= x20;", f"{typed}\n        x *= x20;"))
        assert bool(shader.codes) != typed.endswith("1.0;")
        assert shader.analysis.rechecked[0].log.checked <= 3
        assert max(parsed) < 60
        assert len(fed) < 4000  # the function has 8,000 tokens


def test_an_edit_walks_the_trees_of_no_unchanged_statement(monkeypatch):
    lines = "".join(f"    x += sin(x * {n}.0);\n" for n in range(100))
    shader = Shader(f"float4 main(float x : X) : SV_Target {{\n    x *= 2.0;\n{lines}    return x;\n}}\n", "a.hlsl")
    shader.replace("x *= 2.0", "x *= 2.5")
    shader.replace("x *= 2.5", "x *= 2.25")
    flattened, walked = [], []
    nodes_in, live_nodes = splicing._nodes_in, exits.live_nodes
    monkeypatch.setattr(splicing, "_nodes_in", lambda root: flattened.append(root) or nodes_in(root))
    monkeypatch.setattr(exits, "live_nodes", lambda root: walked.append(root) or live_nodes(root))
    shader.replace("x *= 2.25", "x *= 2.125")
    assert shader.codes == []
    assert (len(flattened), len(walked)) == (0, 1)


def test_a_syntax_error_in_a_function_that_parses_with_a_surplus_brace_is_mended_as_a_whole():
    """HLSL's grammar takes the last brace for the end of a namespace."""
    body = "    if (a > 0) {\n        float b = a;\n        b = 1;\n        }\n        b = 2;\n    }\n"
    shader = Shader(f"void f(float a) {{\n{body}}}\n", "a.hlsl")
    assert "unbalanced-brace" in shader.codes
    shader.replace("b = 1;", "b = ;")
    assert everything(shader) == everything(Shader(shader.text, "a.hlsl"))


def _with_a_constant(name, value):
    return f"const gain = {value};\n" if name.endswith("wgsl") else f"static const float gain = {value};\n"


@pytest.mark.parametrize("name", CASES)
def test_closing_a_brace_finds_the_statements_that_were_checked_before_it_was_opened(name):
    last = "fn g() {}\n" if name.endswith("wgsl") else "void g() {}\n"
    shader = Shader(_long(name, 50) + last, name)
    shader.replace("x += x20;", "x -= x20;")
    shader.replace("x -= x20;", "x *= x20;")
    shader.replace("x *= x20;", "x *= missing;")
    shader.replace("x *= missing;", "if (a > x) {")
    assert shader.codes
    shader.replace("if (a > x) {", "x /= x20;")
    assert max(each.log.checked for each in shader.analysis.rechecked if each.log) <= 2
    assert everything(shader) == everything(Shader(shader.text, name))


@pytest.mark.parametrize("name", ["a.hlsl", "a.wgsl"])
def test_statements_follow_a_global_that_changed_between_two_edits(name):
    text = _long(name, 5).replace("a * x;", "a * gain;")
    shader = Shader(_with_a_constant(name, 2.0) + text, name)
    shader.replace("x += x2;", "x -= x2;")
    shader.replace("x -= x2;", "x *= x2;")
    shader.replace("gain = 2.0", "gain = 3.0")
    assert shader.codes == []
    shader.replace("x *= x2;", "x /= x2;")
    assert everything(shader) == everything(Shader(shader.text, name))


def test_calls_of_a_function_with_no_body_are_replayed_and_still_reported():
    calls = "".join(f"    x += far({n}.0);\n" for n in range(20))
    text = f"float far(float a);\nfloat4 main() : SV_Target {{\n    float x = 0.5;\n{calls}    return x;\n}}\n"
    shader = Shader(text, "a.hlsl", stage=Stage.FRAGMENT, entry="main")
    for old, new in [("x = 0.5", "x = 0.25"), ("x = 0.25", "x = 0.125")]:
        shader.replace(old, new)
        assert shader.codes == ["undefined-function"] * 20
    assert shader.analysis.rechecked[0].log.checked == 1


@pytest.mark.parametrize("name", CASES)
def test_an_analysis_that_is_still_held_is_not_changed_by_later_edits(name):
    shader = Shader(_long(name, 3), name)
    shader.replace("x = 0.5", "x = 0.25")
    held = Shader(shader.text, name)
    expected = everything(held)
    held.analyzed, held.analysis = shader.analyzed, shader.analysis
    shader.replace("x = 0.25", "x = 0.125 + a")
    assert everything(held) == expected


def test_a_function_in_a_header_follows_edits_for_each_of_its_includers():
    header = "float f(float a) {\n    float x = a;\n    Real y = x;\n    return y * x;\n}\n"
    roots = {
        "a.frag": '#version 450\nconst int n = 1;\n#define Real float\n#include "f.h"\nvoid main() { f(1.0); }\n',
        "b.frag": '#version 450\nconst vec2 n = vec2(1);\n#include "real.h"\n#include "f.h"\nvoid main() {}\n',
    }
    files = {"real.h": "#define Real float\n", "f.h": header}
    shader = Shader(roots["a.frag"], "a.frag", files)
    for index, value in enumerate(["a + n", "a * 2.0", "n", "n * a", "a", "missing", "a"]):
        files["f.h"] = header.replace("x = a", f"x = {value}")
        shader.write("f.h", files["f.h"])
        for shader.name in ["a.frag", "b.frag"][: 1 + index // 2 % 2]:
            shader.set_text(roots[shader.name])
            assert everything(shader) == everything(Shader(shader.text, shader.name, files))
