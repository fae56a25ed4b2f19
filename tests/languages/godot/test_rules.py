"""Godot 4.6.3 accepts each valid snippet here, and refuses each other one."""

import pytest

from tests.support.snippets import Shader, check_diagnostics


def errors_of(code):
    text = code if code.startswith("shader_type") else f"shader_type spatial;\n{code}"
    return [each for each in Shader(text, "a.gdshader", needs_main=True).diagnostics if each.severity == "error"]


def check_one_error(code, place, name, words):
    ((found_place, found_name, message),) = [(each.location.text, each.code, each.message) for each in errors_of(code)]
    assert (found_place, found_name) == (place, name)
    assert words in message


@pytest.mark.parametrize(
    "body",
    [
        "float a = max(1, 2) + pow(UV.x, -2); int b = 09; b = min(b, 1);",
        "vec4 a = vec4(1u, -1, UV); uvec2 b = uvec2(1, 2); bvec2 c = bvec2(b); mat3 m = mat3(VIEW_MATRIX) * mat3(1);",
        "ivec2 a = ivec2(1) % 2; a &= 1; a = a << 1;",
        "float a[] = {1.0, 2.0}; float[2] b = float[](0.0, 1.0); b = {a[1], float(a.length())}; a = true ? a : b;",
        "const float a = UV.x * TIME; const int n = 2; float b[n * 2];",
        "for (int i = 0, j = 2; i < j; i++, j--) { int i = 1; }",
        "const int n = 1; switch (1) { case n: float a; break; case -1: float a; default: break; }",
        "float length = length(UV); float sample, input, gl_x;",
    ],
)
def test_valid_statements(body):
    assert errors_of(f"void fragment() {{ {body} }}") == []


@pytest.mark.parametrize(
    ("body", "place", "name", "words"),
    [
        ("float a = 1;", "1", "type-mismatch", "does not convert it implicitly"),
        ("ALPHA *= 2;", "*=", "invalid-operands", "'float' and 'int'"),
        ("uint a = 1u << 1;", "<<", "invalid-operands", "'uint' and 'int'"),
        ("ivec2 a = ivec2(1) & 1;", "&", "invalid-operands", "'ivec2' and 'int'"),
        ("mat2 a = -mat2(1.0);", "-mat2(1.0)", "invalid-operands", "'mat2'"),
        ("int a = max(1, 2);", "max(1, 2)", "type-mismatch", "not 'float'"),
        ("vec2 a = vec2(1 + 1);", "vec2(1 + 1)", "invalid-constructor", "from 'int'"),
        ("uvec2 a = uvec2(-1, 0);", "uvec2(-1, 0)", "invalid-constructor", "from 'int'"),
        ("vec3 a = vec3(COLOR);", "vec3(COLOR)", "invalid-constructor", "swizzle"),
        ("mat2 a = mat2(UV, 0.0, 1.0);", "mat2(UV, 0.0, 1.0)", "invalid-constructor", "2 columns"),
        ("float a = 1f;", "1f", "invalid-literal", "'1.0'"),
        ("ALBEDO = ALPHA.xxx;", "xxx", "unknown-member", "scalar"),
        ("float a[] = float[](1.0);", "float[]", "invalid-initializer", "braces"),
        ("float a[2][2];", "a[2][2]", "invalid-type", "arrays of arrays"),
        ("ALPHA = UV[2];", "2", "index-out-of-range", "0 to 1"),
        ("float a; const float b = a * 2.0;", "a", "not-constant", "'b'"),
        ("UV.x = 0.0;", "UV", "not-assignable", "only vertex() can"),
        ("ALBEDO.xx = UV;", "ALBEDO.xx", "not-assignable", "repeats"),
        ("vec2 UV;", "UV", "redeclared-name", "built in"),
        ("float instance = 1.0;", "instance", "reserved-name", "keyword"),
        ("float mix; mix(1.0, 2.0, 0.5);", "mix", "not-callable", "not a function"),
        ("int i; for (i = 0; i < 2; i++) {}", "i = 0;", "syntax-error", "declaration"),
        ("switch (1u) { case 1: break; }", "1", "type-mismatch", "'uint'"),
        ("switch (1) { case 1 + 1: break; }", "1 + 1", "not-constant", "label"),
        ("switch (1) { default: }", "default:", "invalid-switch", "'break;'"),
        ("return;", "return;", "invalid-return", "processor"),
        ("ALPHA = POINT_SIZE;", "POINT_SIZE", "undeclared-name", "only in vertex()"),
        ("ALPHA = DENSITY;", "DENSITY", "undeclared-name", "only in fog shaders"),
        ("ALPHA = gl_FragCoord.x;", "gl_FragCoord", "undeclared-name", "use 'FRAGCOORD'"),
    ],
)
def test_wrong_statements(body, place, name, words):
    check_one_error(f"void fragment() {{ {body} }}", place, name, words)


@pytest.mark.parametrize(
    "code",
    [
        "render_mode depth_draw_never, depth_test_disabled; stencil_mode read, write, compare_less, 255;",
        "uniform uint a = 1; uniform vec2 b = -vec2(1, 0.5); uniform sampler2D c[2] : source_color, filter_linear;",
        'const float M = 2.0; uniform float a : hint_range(0, M * 2.0); uniform int b : hint_enum("x", "y") = 1;',
        "uniform float step; float f(float mix) { return mix(step(step, mix), 1.0, 0.5); }",
        "float f(float a) { return a; } int f(int a,) { return a; } void fragment() { int f = f(1); }",
        "varying int a; varying bool b; void fragment() { a = 1; b = true; } void light() { if (b) {} }",
        "varying float v; void f(out float a) { a = 1.0; } void vertex() { v = 0.0; f(v); }",
        "void f() { vec2 UV; discard; } void fragment() { f(); }",
        "shader_type canvas_item; float f() { return texture_sdf(vec2(0)); } float sky() { return TIME; }",
        "#define A 0.5\n#if A > 0.25 and not false\n#else\nwrong\n#endif",
        '#define A "paint"\n#if A != "paint" || A == "faint"\nwrong\n#endif',
        "#if CURRENT_RENDERER != RENDERER_FORWARD_PLUS\nwrong\n#endif",
    ],
)
def test_valid_declarations(code):
    assert errors_of(code) == []


@pytest.mark.parametrize(
    ("code", "place", "name", "words"),
    [
        ("shader_type spacial; void fragment() { ALPHA = 1.0; }", "spacial", "invalid-shader-type", "mean 'spatial'"),
        ("shader_type sky; shader_type fog;", "shader_type fog;", "invalid-shader-type", "already"),
        ("render_mode cull_back; render_mode cull_front;", "cull_front", "invalid-mode", "conflicts with 'cull_back'"),
        ("render_mode unshaded, unshaded;", "unshaded", "invalid-mode", "twice"),
        ("render_mode keep_data;", "keep_data", "invalid-mode", "particles shaders"),
        ("stencil_mode 256;", "256", "invalid-mode", "0 to 255"),
        ("group_uniforms;", "group_uniforms;", "misplaced-statement", "no open group"),
        ("uniform vec2 a : hint_range(0, 1);", "hint_range", "invalid-hint", "float and int"),
        ("uniform float a : hint_range(0);", "hint_range", "invalid-hint", "a maximum"),
        ("uniform sampler2D a[2] : hint_normal;", "hint_normal", "invalid-hint", "array"),
        ("uniform sampler2D a : repeat_enable, repeat_disable;", "repeat_disable", "invalid-hint", "conflicts"),
        ("uniform vec3 a : color_conversion_disabled;", "color_conversion_disabled", "invalid-hint", "must follow"),
        ("uniform vec3 a = vec3(1) : source_color;", "source_color", "invalid-hint", "before the '='"),
        ("instance uniform int a : instance_index(16);", "instance_index", "invalid-hint", "0 to 15"),
        ("uniform float a = 1.0 / 2.0;", "1.0 / 2.0", "not-constant", "literal"),
        ("uniform float a, b;", "b", "syntax-error", "of its own"),
        ("instance uniform mat3 a;", "a", "invalid-type", "scalar or a vector"),
        ("global uniform float a[2];", "a", "invalid-type", "array"),
        ("highp uniform float a;", "uniform", "invalid-qualifier", "cannot follow 'highp'"),
        ("uniform float a : hint_range(0, sqrt(2.0));", "sqrt(2.0)", "not-constant", "no function in a hint"),
        ("uniform float a[max(1, 2)];", "max(1, 2)", "not-constant", "array's size"),
        ("#line 4", "line", "invalid-directive", "unknown directive"),
        ("const int a = __LINE__;", "__LINE__", "undeclared-name", "not declared"),
        ("#define SUM(a, b) a + b\nconst int a = SUM(1,\n2);", "SUM", "macro-arguments", "its own line"),
        ("float a;", "a", "invalid-qualifier", "'const', 'uniform' or 'varying'"),
        ("varying ivec2 a;", "a", "invalid-varying", "flat"),
        ("shader_type fog; varying float a;", "a", "invalid-varying", "fog shader"),
        ("varying vec2 a; void light() { a.x++; }", "a", "invalid-varying", "only in vertex() or fragment()"),
        ("varying int a; void fragment() { a = 1; } void vertex() { a = 2; }", "a", "invalid-varying", "in fragment()"),
        ("uniform int a; void f(int a) {}", "a", "redeclared-name", "hide a global"),
        ("void f(vec2 UV) {}", "UV", "redeclared-name", "built in"),
        ("float f() { return UV.x; }", "UV", "undeclared-name", "pass it as an argument"),
        ("shader_type particles; void vertex() { MASS = 1.0; }", "MASS", "undeclared-name", "Godot 3's vertex()"),
        ("float step(int a) { return 1.0; }", "step", "conflicting-function", "built in"),
        ("void f();", "f", "syntax-error", "prototypes"),
        ("void f() {};", ";", "syntax-error", "lone ';'"),
        ("void f() { f(); }", "f", "recursion", "itself"),
        ("void light(int a) {}", "light", "invalid-entry-point", "'void light()'"),
        ("void f(float a) {} void f(uint a) {} void g() { f(1); }", "f", "ambiguous-call", "(int)"),
        ("void f(float a, vec2 b) {} void g() { f(1, 2.0); }", "2.0", "no-overload", "parameter 'b'"),
        ("void f() { dFdx(1.0); } void g() { f(); } void vertex() { g(); }", "g", "wrong-stage", "uses 'dFdx'"),
        ("shader_type sky; void sky() { discard; }", "discard", "wrong-stage", "sky shader"),
        ("#if FANCY\n#endif", "FANCY", "invalid-condition", "defined(FANCY)"),
        ("#define A 1\n#define A 1", "A", "macro-redefined", "already defined"),
        ("#pragma once", "pragma", "invalid-directive", "disable_preprocessor"),
    ],
)
def test_wrong_declarations(code, place, name, words):
    check_one_error(code, place, name, words)


def test_checking_goes_on_after_each_error():
    check_diagnostics(
        """
        uniform vec4 tint : source_colour;
        //^ invalid-shader-type: must start with its type
        //^ invalid-hint: did you mean 'source_color'
        void fragment() {
            COLOR = tint * 2
            //^ missing-semicolon
            //^ invalid-operands
            COLOR.a = tnit.a;
            //^ undeclared-name: did you mean 'tint'
        }
        """,
        name="a.gdshader",
    )
