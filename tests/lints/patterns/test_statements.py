"""The lints that look at one expression or statement. Each case is the body of a function."""

import pytest

from shader_lsp.lints import flow
from tests.support.fixes import check_fix
from tests.support.snippets import open_shader

FRAMES = {
    "glsl": "#version 450\n{}\nvoid f(inout float x, inout float y, inout int i, inout int n, inout vec3 v, bool b) {{"
    "\n{}\n}}\n",
    "hlsl": "{}\nvoid f(inout float x, inout float y, inout int i, inout int n, inout float3 v, bool b, float3x3 m) {{"
    "\n{}\n}}\n",
    "wgsl": "var<private> x: f32; var<private> y: f32; var<private> v: vec3f;\n{}\nfn f(i: i32, n: i32, b: bool) {{"
    "\n{}\n}}\n",
}
HINTS = dict.fromkeys(("reversed-smoothstep", "self-assignment"), "hint")
SEVERITIES = {**{lint.code.name: "off" for lint in flow.LINTS}, **HINTS}
C, ALL = "glsl hlsl", "glsl hlsl wgsl"


def each_language(cases):
    return [(language, *rest) for languages, *rest in cases for language in languages.split()]


def options(language):
    return {"name": f"a.{language}", "language": language, "lints": True, "severities": SEVERITIES}


FOUND = [
    (ALL, "integer-division", "x = 1 / 3;", "x = 1.0 / 3.0;"),
    (ALL, "integer-division", "x = y * (1 / 2);", "x = y * (1.0 / 2.0);"),
    (C, "integer-division", "x = i / n;", "x = float(i) / float(n);"),
    (C, "integer-division", "x = pow(y, 1 / n);", "x = pow(y, 1.0 / float(n));"),
    (C, "integer-division", "x = (i + 1) / 255;", "x = float((i + 1)) / 255.0;"),
    ("wgsl", "integer-division", "x = f32(1 / n);", "x = f32(1.0 / f32(n));"),
    (C, "reversed-bounds", "x = clamp(y, (1.0), -1.0);", "x = clamp(y, -1.0, (1.0));"),
    (C, "reversed-bounds", "x = smoothstep(0.5, 0.5, y);", None),
    (ALL, "reversed-smoothstep", "x = 2.0 * smoothstep(1.0, 0.0, y);", "x = 2.0 * (1.0 - smoothstep(0.0, 1.0, y));"),
    (ALL, "swapped-arguments", "x = clamp(0.0, 1.0, min(x, y));", "x = clamp(min(x, y), 0.0, 1.0);"),
    (ALL, "swapped-arguments", "x = smoothstep(y, 0.0, 1.0);", "x = smoothstep(0.0, 1.0, y);"),
    (ALL, "constant-nan", "x = pow(-1.0, y);", None),
    (C, "constant-nan", "x = sqrt(-2.0);", None),
    (C, "constant-nan", "x = acos(1.5);", None),
    ("glsl", "constant-nan", "v = normalize(vec3(0));", None),
    ("hlsl", "constant-nan", "x = fmod(y, 0);", None),
    ("glsl", "comma-operator", "v = v * (0.2, x, 0.8);", "v = v * vec3(0.2, x, 0.8);"),
    ("hlsl", "comma-operator", "v = (1, 0, 0);", "v = float3(1, 0, 0);"),
    (C, "comma-operator", "x = (y, 2.0);", None),
    (C, "comma-operator", "x = v[i, n];", None),
    (C, "dropped-result", "normalize(v);", "v = normalize(v);"),
    (C, "dropped-result", "clamp(x, 0.0, 1.0);", "x = clamp(x, 0.0, 1.0);"),
    (C, "dropped-result", "max(x, y);", None),
    (C, "dropped-result", "x == y;", "x = y;"),
    (C, "dropped-result", "for (; i < n; i + 1) { x += y; }", None),
    (C, "empty-body", "if (b);\n    x = y;", "if (b)\n    x = y;"),
    (C, "empty-body", "if (b);\nx = y;", None),
    (C, "empty-body", "if (b) x = y; else;\n{ y = x; }", "if (b) x = y; else\n{ y = x; }"),
    (C, "empty-body", "for (; i < n; i++); { x += y; }", "for (; i < n; i++) { x += y; }"),
    (C, "assignment-in-condition", "if (b = true) x = y;", "if (b == true) x = y;"),
    ("hlsl", "assignment-in-condition", "while (i = n) n--;", "while (i == n) n--;"),
    (ALL, "self-assignment", "v.y = v.y;", None),
    (ALL, "identical-operands", "x = v.y - v.y;", None),
    (ALL, "identical-operands", "if (x < 1.0 && b && x < 1.0) { x = y; }", None),
    (ALL, "identical-operands", "x = max(v.x, v.x);", None),
    (ALL, "identical-branches", "if (b) { x = y; } else {\n    x = y;\n}", None),
    (C, "identical-branches", "x = b ? y : y;", None),
    ("hlsl", "chained-comparison", "if (0 < x <= 1) x = y;", "if (0 < x && x <= 1) x = y;"),
    ("hlsl", "chained-comparison", "b = b == 0 < x < y;", "b = b == (0 < x && x < y);"),
    (C, "misleading-indentation", "if (b)\n    x = y;\n    y = 1.0;", None),
    (C, "misleading-indentation", "for (; i < n; i++)\n\tx += y;\n\t// too\n\ty += 1.0;", None),
    ("glsl", "component-count", "x = (v + v).length();", "x = length((v + v));"),
    ("hlsl", "componentwise-product", "m = m * transpose(m);", "m = mul(m, transpose(m));"),
    ("hlsl", "componentwise-product", "m *= transpose(m);", "m = mul(m, transpose(m));"),
]


@pytest.mark.parametrize(("language", "code", "body", "fixed"), each_language(FOUND))
def test_found_and_fixed(language, code, body, fixed):
    frame = FRAMES[language]
    check_fix(frame.format("", body), fixed and frame.format("", fixed), code, **options(language))


QUIET = [
    (C, "", "x = float(i / n); x = 6 / 3; x = i / 2; x = floor(i / 3); i = 7 / 2;"),
    (C, "", "x = i / n; y = i % n;"),
    (ALL, "", "x = clamp(y, 0.0, 0.0); x = clamp(0.5, x, y); x = pow(y, -1.0); x = smoothstep(y, 1.0, x);"),
    (C, "", "for (i = 0, n = 4; i < n; i++, n--) x += y;\nx = (i++, y);"),
    (C, "bool g() { return true; }", "g(); b && g(); modf(x, y);"),
    ("hlsl", "", "(void)x;"),
    ("wgsl", "", "_ = x; _=y;"),
    (C, "", "while (i++ < n);\nx = y;\nif (b); else x = y;"),
    (C, "", "if ((b = x < y)) x = y;"),
    ("glsl", "", "while (bool more = x < y) x += 1.0;"),
    (ALL, "", "if (x != x) { x = y * y + 1.0 / 1.0; }"),
    (C, "", "v[i++] = v[i++] - v[i++];"),
    ("hlsl", "", "b = (x < y) < b; b = x < y == b; m = m * 2;"),
    (C, "", "if (b)\n    x = y;\ny = x;\nif (b) x = y;\n    y = x;"),
    ("glsl", "", "i = v.length();"),
    # What a macro makes of its arguments, and what two macros happen to share.
    (C, "#define SET(a, b) a = b\n#define DIV(a, b) a / b", "SET(x, x); x = DIV(1, 3); x = DIV(y, y);"),
    (C, "#define LOG(a)\n#define KEEP(a) a", "if (b) LOG(x);\n    KEEP(x);"),
    (C, "#define LIMIT(a, b) clamp(x, a, b)\n#define BOTH(a, b) (a, b)", "x = LIMIT(1.0, 0.0); x = BOTH(x, y);"),
    (C, "#define A x\n#define B x", "A = B; y = A - B; y = b ? A : B;"),
    ("hlsl", "template <typename T> float part(T a) { a = a; return a / 3; }", "x = part(i);"),
]


@pytest.mark.parametrize(("language", "above", "body"), each_language(QUIET))
def test_quiet(language, above, body):
    shader = open_shader(FRAMES[language].format(above, body), **options(language))
    assert not [each.message for each in shader.diagnostics if each.code != "unsequenced"]


def test_a_fix_keeps_comments_and_line_ends():
    before = "#version 450\r\nfloat f(float x) {\r\n  return clamp(x, // why\r\n    1.0, 0.0);\r\n}\r\n"
    after = before.replace("1.0, 0.0", "0.0, 1.0")
    shader = open_shader("", **options("glsl"))
    shader.set_text(before)
    (found,) = shader.diagnostics
    assert before[: found.fix.location.start] + found.fix.text + before[found.fix.location.end :] == after
