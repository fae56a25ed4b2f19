"""What DXC compiles but warns of."""

import pytest

from shader_lsp.semantics.model.options import Target
from tests.support.hlsl import NAME, check, check_line, in_function
from tests.support.snippets import open_shader

PARAMETERS = "float x, uint u, int i, bool p, bool q, float4 v, double d, uint64_t wide, Kind kind"
BEFORE = """
    enum Kind { Spot, Sun, Bulb, Lamp = Bulb };
    struct Packed { uint low : 3; };
    globallycoherent RWBuffer<float> shared_[2];
    float two(int a, int b) { return a + b; }
    void bump(inout int a, int b) { a += b; }
    void fill(RWBuffer<float> target) { target[0] = 1; }
    void fillCoherently(globallycoherent RWBuffer<float> target) { target[0] = 1; }
"""


@pytest.mark.parametrize(
    ("statements", "code", "message"),
    [
        ("p = u & 4 == 4;", "operator-precedence", "'==' is worked out before '&'"),
        ("p = i != 0 | u;", "operator-precedence", "'!=' is worked out before '|'"),
        ("u = u << i - 1;", "operator-precedence", "'-' is worked out before '<<'"),
        ("x = x + p ? 1 : 0;", "operator-precedence", "all of this is the condition"),
        ("x = x * (x > 1) ? 1 : 0;", "operator-precedence", "'*' is worked out before '?:'"),
        ("i = 0.5;", "changed-constant", "0.5 becomes 0 in 'int'"),
        ("i = -1.5f;", "changed-constant", "-1.5 becomes -1"),
        ("two(1, 2.75);", "changed-constant", "2.75 becomes 2"),
        ("int2 k = {1, 0.5};", "changed-constant", "0.5 becomes 0"),
        ("u = 5000000000;", "changed-constant", "becomes 705032704"),
        ("u = 1 << 32;", "changed-constant", "4294967296 becomes 0"),
        ("x = 1e50f;", "changed-constant", "becomes infinity"),
        ("x = d;", "implicit-narrowing", "'double' is narrowed to 'float'"),
        ("two(wide, 1);", "implicit-narrowing", "'uint64_t' is narrowed to 'int'"),
        ("x = v[i++] - v[i++];", "unsequenced", "'i' is changed and used again"),
        ("i = i++;", "unsequenced", "'i'"),
        ("i += ++i;", "unsequenced", "'i'"),
        ("v[u++] = u;", "unsequenced", "'u'"),
        ("float k = two(i, i--);", "unsequenced", "'i'"),
        ("if ((i = 1) + i) {}", "unsequenced", "'i'"),
        ("u ^= i ^= u ^= i;", "unsequenced", "'u'"),
        ("if (p) if (q) x = 1; else x = 2;", "dangling-else", ""),
        ("if (p) [loop] while (q) if (x) break; else q = false;", "dangling-else", ""),
        ("switch (kind) { case Spot: x = 1; }", "missing-case", "no case for 'Sun', 'Bulb' or 'Lamp'"),
        ("fill(shared_[0]);", "lost-coherence", "'shared_' is 'globallycoherent', but 'target' is not"),
        ("RWBuffer<float> k = shared_[1];", "lost-coherence", "'k' is not"),
        ("Packed k = (Packed)0; k.low = 9;", "changed-constant", "9 does not fit in the 3 bits of 'low'"),
        ("[branch] [flatten] if (p) x = 1;", "unsupported-use", "cannot be combined"),
        ("[unroll(-1)] for (; i < 2; i++) {}", "ignored-attribute", "cannot be negative"),
        ("const const float k = 1;", "ignored-qualifier", "given twice"),
    ],
)
def test_a_warning_in_a_function(statements, code, message):
    check_line(in_function(statements, PARAMETERS), code, message, BEFORE)


@pytest.mark.parametrize(
    "statements",
    [
        "p = (u & 4) == 4; p = u == 1 & i == 2 & q; u = u << (i - 1); x = x + u ? 1 : 0; x = p * q ? 1 : 0;",
        "i = 2.0; i = (int)0.5; i = 5 * 0.5; i *= 0.5; u = -1; u = ~0x80000000; i = 0xffffffff; x = 1.#INF;",
        "x = (float)d; x = float(d); x = 0.1L; p = wide; x = p ? 0.1 : 0.2; d = x; min16float k = x;",
        "v[i++] = x; i = ++i; x = p ? i++ : i++; p = i++ > 0 && i++ > 0; x = (i++, i++); bump(i, i++);",
        "i = two(i++, 1); u = i = 1; for (; i < 2; i++, u++) {} while (i-- > 0) x += i;",
        "if (p) { if (q) x = 1; else x = 2; } if (p) x = 1; else if (q) x = 2; else x = 3;",
        "if (p) if (q) x = 1; else x = 2; else x = 3;",
        "switch (kind) { case Spot: default: x = 1; } switch (kind) { case Spot: case Sun: case Bulb: x = 1; }",
        "Packed k = (Packed)0; k.low = 7; k.low = -1;",
        "fillCoherently(shared_[0]); shared_[0][0] = 1;",
    ],
)
def test_what_is_meant_gets_none(statements):
    check(BEFORE + in_function(statements, PARAMETERS))


def test_the_else_itself_is_marked():
    check("""
        export void f(bool p, bool q, inout float x) {
            if (p)
                if (q) x = 1;
            else x = 2;
        //  ^^^^ dangling-else
        }
    """)


def test_sixteen_bits():
    source = in_function("half3 h = v.rgb;", "float4 v")
    check(source)
    check_line(source, "implicit-narrowing", "'float3' is narrowed to 'half3'", enable_16bit_types=True)
    check_line(in_function("uint16_t k = 70000;"), "changed-constant", "becomes 4464", enable_16bit_types=True)


def test_a_loop_variable_that_outlives_its_loop():
    hiding = in_function("int k = 7; for (int k = 0; k < 2; k++) {}")
    check(hiding)
    check_line(hiding, "redeclared-loop-variable", "the loop's 'k'", hlsl_version=2018)
    check(in_function("for (int k = 0; k < 2; k++) {} for (int k = 0; k < 2; k++) {}"), hlsl_version=2018)


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("const float GAMMA = 2.2;", "ignored-initializer", "without 'static', 'GAMMA' is a uniform"),
        ("namespace n { const float2 taps[] = {1, 2}; }", "ignored-initializer", "'taps'"),
        ("groupshared uint count = 0;", "ignored-initializer", "starts undefined"),
        ("cbuffer C { float a : packoffset(c0); float b; }", "mixed-packoffset", "'b' has no 'packoffset'"),
        ("cbuffer C { float a : packoffset(c0) : packoffset(c1); }", "ignored-qualifier", "only one"),
        ("[unroll] void f() {}", "ignored-attribute", "is for a statement"),
        ("void f(centroid sample float a) {}", "ignored-qualifier", "'sample' overrides 'centroid'"),
    ],
)
def test_a_warning_on_a_declaration(line, code, message):
    check_line(line, code, message)


def test_any_initial_value_is_a_fault_once_the_target_is_set():
    check_line("float gain = 1;", "ignored-initializer", "'static' would keep it", target=Target.D3D)


def test_values_that_are_kept():
    check('static const float a = 1; static float b = 2; [[vk::constant_id(0)]] const int c = 3; string d = "";')


def test_the_fix_makes_the_global_static_unless_that_would_take_a_uniform_away():
    (found,) = open_shader("const float a = 1;", name=NAME).diagnostics
    assert (found.fix.location.text, found.fix.text) == ("const", "static const")
    (found,) = open_shader("const float a = 1, b;", name=NAME).diagnostics
    assert found.fix is None


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("float gain = 1;", "uniform-default"),
        ("uniform const float gain = 1;", "uniform-default"),
        ("cbuffer C { float gain = 1; }", "uniform-default"),
        ("bool f(bool a, bool b, bool c) { return a && b || c; }", "mixed-operators"),
        ("uint f(uint a, uint b) { return a | b & 1; }", "mixed-operators"),
    ],
)
def test_what_is_often_meant_gets_a_hint(source, code):
    found = open_shader(source, name=NAME).analyzed.diagnostics(hints=True)
    assert [(each.code, each.severity) for each in found] == [(code, "hint")]
