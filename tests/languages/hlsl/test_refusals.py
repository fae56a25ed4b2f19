"""What C++ would take and DXC does not: in operators, default arguments and enums."""

import pytest

from shader_lsp.semantics.model.options import Target
from tests.support.hlsl import check, check_line, in_function, type_of

OPERATORS = """
    struct S {
        float a;
        float operator-() { return -a; }
        int operator,(S other) { return 1; }
        template<typename T> float operator*(T factor) { return a * factor; }
        template<typename T> float operator()(T at) { return a; }
        template<typename T> T operator[](T at) { return at; }
        template<typename T> float operator+(T term) { return a; }
        uint operator+(int term) { return 1; }
    };
"""
ENUMS = "enum Kind { Spot, Sun }; enum Mode { Fast };"


@pytest.mark.parametrize(
    ("text", "message"), [("-s", "takes one operand"), ("s * 2", "template"), ("s(1)", "template")]
)
def test_operators_that_are_never_found(text, message):
    check_line(in_function(f"{text};", "S s"), "invalid-operands", message, OPERATORS)


@pytest.mark.parametrize(
    ("text", "type_"), [("s.operator-()", "float"), ("s[1u]", "uint"), ("s + x", "uint"), ("(s, s)", "int")]
)
def test_operators_that_are_found(text, type_):
    assert type_of(text, OPERATORS, "S s, float x") == type_


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("float operator*(float a, float b)", "takes one parameter beside its object, not 2"),
        ("float operator[]()", "takes one parameter"),
        ("float operator!(float a)", "takes no parameters"),
        ("static float operator+(float a)", "cannot be 'static'"),
        ("float operator+(float a = 1)", "cannot have a default argument"),
    ],
)
def test_malformed_operators(method, message):
    check_line(f"struct S {{ {method} {{ return 1; }} }};", "invalid-declaration", message)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("float f(float t = 1);", "float f(float t = 1) { return t; }"),
        ("struct S { float f(float t = 1); };", "float S::f(float t = 1) { return t; }"),
        ("template<typename T> T f(T t = 1);", "template<typename T> T f(T t = 1) { return t; }"),
        ("namespace n { float f(float t = 1); }", "float n::f(float t = 2) { return t; }"),
    ],
)
def test_a_default_argument_is_given_once(first, second):
    check_line(second, "conflicting-function", "'t' has a default value already", first)
    check(first + second.replace(" = 1", "").replace(" = 2", ""))


@pytest.mark.parametrize("words", ["in in", "out out", "inout in"])
def test_a_direction_is_given_once(words):
    check_line(f"void f({words} float a) {{ a = 1; }}", "invalid-qualifier")


@pytest.mark.parametrize(
    ("statements", "code"),
    [
        ("i = Sun | Fast;", "invalid-operands"),
        ("i = kind == Fast;", "invalid-operands"),
        ("i = i ? Sun : Fast;", "type-mismatch"),
        ("switch (kind) { case 0: default: break; }", "type-mismatch"),
        ("switch (kind) { case Fast: default: break; }", "type-mismatch"),
    ],
)
def test_enums_do_not_mix(statements, code):
    check_line(in_function(statements, "int i, Kind kind"), code, before=ENUMS)


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("[numthreads(8, 8, 1)] groupshared float tile[64];", "invalid-attribute", "right before a function"),
        ("Texture2D t : register(t0) : register(t1);", "invalid-register", "another 't' register"),
        ("float gain : register(c0, space1);", "invalid-register", "no space of its own"),
        ("void f(uniform inout float a) {}", "invalid-qualifier", "cannot be combined"),
        ("struct S { static float a = 1; };", "invalid-initializer", "only a 'static const' member"),
        ("#pragma pack_matrix(row)", "invalid-directive", "pack_matrix(row_major)"),
    ],
)
def test_declarations(line, code, message):
    check_line(line, code, message, target=Target.D3D)


def test_registers_for_several_profiles():
    check("Texture2D t : register(ps, t0) : register(vs, t1); Texture2D u : register(t2) : register(t2);")


def test_enums_mix_with_integers():
    statements = (
        "i = Sun + 1 + Fast; switch (i) { case Sun: break; } switch (kind) { case Spot | Sun: default: break; }"
    )
    check(ENUMS + in_function(statements, "int i, Kind kind"))


def test_a_scalar_out_parameter_wins_a_vector_and_then_fails():
    before = "void f(out float a) { a = 1; } int f(float a) { return 1; } int g(out float a) { a = 1; return 1; }"
    check_line(in_function("f(v);", "float3 v"), "no-overload", "needs 'float', not 'float3'", before)
    check_line(in_function("f(v + 1);", "float3 v"), "implicit-truncation", before=before)
    assert type_of("g(v)", before + "uint g(float3 a) { return 1; }", "float3 v") == "uint"


def test_a_method_that_is_defined_after_an_instantiation_is_checked_where_it_is_called():
    check("""
        template<typename T> struct S { float get(); };
        template struct S<float>;
        template<typename T> float S<T>::get() { T t = 1; return t.nope; }
        //^ invalid-swizzle
        export float f(S<float> s) { return s.get(); }
    """)
