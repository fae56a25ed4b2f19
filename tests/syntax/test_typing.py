"""Errors stay on the line that is being typed."""

import os
import random

import pytest

from tests.support.snippets import Shader, check_diagnostics
from tests.support.typists import errors_elsewhere, stops

# `$b` marks where a statement can be typed, `$g` a declaration, and `$m` a member.
GLSL = """#version 450
$g
struct Scene {
    $m
    vec3 sun;
    $m
};
$g
layout(binding = 0) uniform sampler2D albedo;
$g
layout(location = 0) in vec2 uv;
$g
layout(location = 0) out vec4 color;
$g
const float GAIN = 2.0;
$g
void touch(float x) {}
$g
vec3 shade(Scene scene, vec3 sky, float t) {
    $b
    color = vec4(sky, 1.0);
    $b
    float d = length(sky);
    $b
    touch(d);
    $b
    d *= GAIN;
    $b
    if (d > t) {
        $b
        float e = d;
        $b
        color.x = e;
        $b
    } else {
        $b
        discard;
    }
    $b
    const int e = 3;
    $b
    for (int i = 0; i < e; i++) {
        $b
        ++d;
        $b
        continue;
    }
    $b
    switch (e) {
    case 1:
        $b
        d++;
        $b
    default:
        break;
    }
    $b
    return color.rgb * d;
}
$g
void main() {}
"""
HLSL = """$g
struct Scene {
    $m
    float3 sun;
    $m
};
$g
Texture2D<float4> albedo : register(t0);
$g
SamplerState smooth;
$g
cbuffer Frame : register(b0) {
    $m
    float2 uv;
}
$g
static float4 color;
$g
void touch(float x) {}
$g
float3 shade(Scene scene, float3 sky, float t) {
    $b
    color = float4(sky, 1.0);
    $b
    float d = length(sky);
    $b
    touch(d);
    $b
    d *= 2.0;
    $b
    if (d > t)
    {
        $b
        float e = d;
        $b
        color.x = e;
        $b
    }
    else
    {
        $b
        discard;
    }
    $b
    const int e = 3;
    $b
    [unroll] for (int i = 0; i < e; i++) {
        $b
        ++d;
        $b
        continue;
    }
    $b
    return color.rgb * d;
}
$g
[numthreads(8, 8, 1)]
void main() {}
"""
WGSL = """$g
struct Scene {
    $m
    sun: vec3f,
    $m
}
$g
@group(0) @binding(0) var albedo: texture_2d<f32>;
$g
var<private> color: vec4f;
$g
const GAIN = 2.0;
$g
fn touch(x: f32) {}
$g
fn shade(scene: Scene, sky: vec3f, t: f32) -> vec3f {
    $b
    color = vec4f(sky, 1.0);
    $b
    var d = length(sky);
    $b
    touch(d);
    $b
    d *= GAIN;
    $b
    if (d > t) {
        $b
        let e = d;
        $b
        color.x = e;
        $b
    } else {
        $b
        discard;
    }
    $b
    let e = &d;
    $b
    *e = 1.0;
    $b
    for (var i = 0; i < 3; i++) {
        $b
        _ = i;
        $b
        continue;
    }
    $b
    if d > t { d = t; }
    $b
    return color.rgb * d;
}
$g
@compute @workgroup_size(8)
fn main() {}
"""
IN_C = [
    "sky.xy *= scene.sun.xy + t;",
    "const float k = t > 0.5 ? -t : 1.0;",
    "if (t > 0.5 && sky.x < t) { t = 0.0; } else { t++; }",
    "if (t < 0.5) return sky;",
    "for (int n = 0; n < 4; n++) { t += sky[n / 2]; }",
    "while (t > 1.0) t -= 1.0;",
    "do { t--; } while (t > 1.0);",
    "float w[2] = { 1.0, max(t, 2.0) };",
    "switch (int(t)) { case 0: break; }",
]
TYPED = {
    "test.frag": (
        GLSL,
        {
            "$b": [*IN_C, "vec3 q = texture(albedo, uv * 2.0).rgb;", "Scene other = Scene(sky);"],
            "$g": [
                "layout(location = 1) flat in ivec2 cell;",
                "layout(std140, binding = 1) uniform Frame { mat4 view; } frame;",
                "const vec3 UP = vec3(0.0, 1.0, 0.0);",
                "float twice(in float x) { return x * 2.0; }",
                "struct Lamp { vec3 at; };",
            ],
            "$m": ["highp vec4 tints[2];"],
        },
    ),
    "test.hlsl": (
        HLSL,
        {
            "$b": [*IN_C, "float3 q = albedo.Sample(smooth, uv * 2.0).rgb;", "Scene other = (Scene)0;"],
            "$g": [
                "RWStructuredBuffer<uint> cells : register(u1, space0);",
                "cbuffer View : register(b1) { float4x4 view; };",
                "static const float3 UP = float3(0.0, 1.0, 0.0);",
                "float twice(in float x) { return x * 2.0; }",
                "struct Lamp { float3 at : POSITION; };",
            ],
            "$m": ["row_major float4x4 bones[2];"],
        },
    ),
    "test.wgsl": (
        WGSL,
        {
            "$b": [
                "color.x *= scene.sun.x + t;",
                "let q = textureLoad(albedo, vec2<i32>(1, 2), 0).rgb;",
                "var w: array<f32, 2> = array(1.0, -t);",
                "if (t > 0.5 && sky.x < t) { touch(t); } else { color.x = t; }",
                "if t < 0.5 { return sky; }",
                "for (var n = 0; n < 4; n++) { color[n] += t; }",
                "while color.x > 1.0 { color.x -= 1.0; }",
                "loop { break; }",
                "switch i32(t) { default: { touch(t); } }",
            ],
            "$g": [
                "@group(0) @binding(1) var<storage, read> cells: array<u32>;",
                "const UP = vec3f(0.0, 1.0, 0.0);",
                "fn twice(x: f32) -> f32 { return x * 2.0; }",
                "struct Lamp { at: vec3f }",
                "alias Row = vec4<f32>;",
            ],
            "$m": ["@align(16) tints: array<vec4f, 2>,"],
        },
    ),
}
PLACES = int(os.environ.get("SHADER_LSP_TYPING_PLACES", "1"))  # tried for each stop


@pytest.mark.parametrize("name", TYPED)
def test_no_finished_line_gets_an_error(name):
    template, typed = TYPED[name]
    marked, rng = template.split("\n"), random.Random(13)
    finished = ["" if "$" in line else line for line in marked]
    shader, strays = Shader("\n".join(finished), name), []
    assert shader.codes == []
    for mark, statements in typed.items():
        places = [number for number, line in enumerate(marked) if mark in line]
        for stop in dict.fromkeys(each for statement in statements for each in stops(statement)):
            for place in rng.sample(places, min(PLACES, len(places))):
                lines = [*finished[:place], marked[place].replace(mark, stop), *finished[place + 1 :]]
                shader.set_text("\n".join(lines))
                assert "internal-error" not in shader.codes, lines[place : place + 2]
                if found := errors_elsewhere(shader, place):
                    strays.append(f"{stop!r} above {lines[place + 1].strip()!r}: {found[0]}")
                if rng.random() < 0.05:
                    assert places_of(shader) == places_of(Shader(shader.text, name))
    assert not strays, "\n".join([str(len(strays)), *strays])


def places_of(shader):
    return [(each.location.start, each.location.end, each.message) for each in shader.diagnostics]


@pytest.mark.parametrize(
    ("typed", "below", "message"),
    [
        ("sky.", "sky = -sky;", "expected a name after '.'"),
        ("sky.", "return;", "expected a name after '.'"),
        ("vec3 q =", "t = 1.0;", "expected an expression after '='"),
        ("vec3 q =", "float d = 1.0;", "expected an expression after '='"),
        ("if (t > 0.0)", "float d = 1.0; t = d;", "expected a statement after ')'"),
        ("mix", "length(sky);", "expected"),
        ("const", "float d = 1.0; d++;", "expected"),
        ("max(t,)", "t = 1.0;", "expected an expression before ')'"),
    ],
)
def test_a_half_typed_line_gets_one_error(typed, below, message):
    found = Shader(f"void f(vec3 sky, float t) {{\n    {typed}\n    {below}\n}}\n").diagnostics
    assert [(each.location.line, each.message[: len(message)], each.fix) for each in found] == [(1, message, None)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("test.wgsl", "fn f(grid: vec3u) -> u32 {\n    let y = grid\n    return y;\n}"),
        ("test.hlsl", "struct V {\n    float4 at\n};\nfloat4 main(V v) : SV_Position { return v.at; }"),
        ("test.hlsl", "\nstruct\n[numthreads(8, 8, 1)]\nvoid main() {}"),
        ("test.frag", "void f(float d) {\n    if (d\n    else\n    {\n        d = 1.0;\n    }\n}"),
    ],
)
def test_what_a_line_still_lacks_is_not_missed_further_down(name, text):
    assert [each.location.line for each in Shader(text, name).diagnostics] == [1]


def test_valid_code_that_spans_lines_needs_no_indentation():
    check_diagnostics("""
        struct S { float t; };
        float
        f(S s, float t) {
        s.
        t = 1.0;
        float a =
        t = 2.0;
        if (a > t)
        return a;
        return nope;
        //     ^^^^ undeclared-name
        }
    """)


def test_real_errors_in_statements_that_span_lines_stay_where_they_are():
    check_diagnostics("""
        float g(float x) { return x; }
        void f(vec3 sky, float t) {
            vec3 a =
                g(t);
        //      ^^^^ type-mismatch
            vec3 b =
            vec2(t);
        //  ^^^^^^^ type-mismatch
            vec3 c =
            normalize(sky.xy);
        //  ^^^^^^^^^^^^^^^^^ type-mismatch
            t = max(t,
            t + 1.0;
        //         ^ syntax-error
            if (t > 0.0)
            t = sky;
        //      ^^^ type-mismatch
        }
    """)


def test_an_attribute_on_its_own_line_is_not_half_typed():
    shader = Shader("@vertex\nfn main() -> vec4f { return vec4f(); }", "test.wgsl")
    assert {each.location.line for each in shader.diagnostics} == {1}
