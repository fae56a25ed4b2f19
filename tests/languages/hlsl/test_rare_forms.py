"""What DXC takes though few write it, and what it refuses though it looks right."""

import math

import pytest

from tests.support.hlsl import check, check_line, checked_expression, type_of, value_of


@pytest.mark.parametrize(
    ("text", "value"), [("0x1.8p1", 3), ("0x1p-2f", 0.25), ("0x.8P0", 0.5), ("0x1p9999", math.inf)]
)
def test_hexadecimal_floats(text, value):
    assert value_of(text, severities={"changed-constant": "off"}) == value


@pytest.mark.parametrize(
    ("call", "type_"),
    [
        ("(abs)(x)", "float"),
        ("((max))(x, 1).xx", "float2"),
        ("(none)()", "uint"),
        ("(s.method)()", "int"),
        ("(image.Load)(0)", "float4"),
        ("(S)(0)", "S"),
        ("(same<int>)(x)", "int"),
        ("(RayDesc)(0)", "RayDesc"),
    ],
)
def test_a_callee_in_parentheses(call, type_):
    before = "uint none() { return 0; } struct S { int a; int method() { return 1; } }; Texture2D image;"
    before += "template<typename T> T same(T v) { return v; }"
    assert type_of(call, before, "float x, S s") == type_


def test_a_declared_name_in_parentheses():
    check("""
        static float (a) = 1, (b)[2], (c[2]);
        struct S { float (m); void S2(int x) {} };
        float (twice)(float (x), S (s)) { float (y) = x; float (z); z = y + b[1] + c[1] + s.m; return z + a; }
        void loop() { for (int (i) = 0; i < 2; i++) {} }
        export float user(int n) { float list[] = { float(n), float(n), (n) }; return twice(float(n), (S)0) + list[2]; }
    """)


@pytest.mark.parametrize(("argument", "type_"), [("x + 1", "float"), ("uniformValue", "float")])
def test_overloads_by_direction(argument, type_):
    before = "float uniformValue; int f(out float v) { v = 1; return 1; } float f(float v) { return v; }"
    assert type_of(f"f({argument})", before, "float x") == type_
    check_line("export void g(float x) { f(x); }", "ambiguous-call", before=before)


def test_out_and_inout_make_no_overloads():
    check_line("void f(out float v) { v = 1; }", "conflicting-function", before="void f(inout float v) {}")


def test_a_sample_count_is_part_of_the_type():
    before = """
        int f(Texture2DMS<float, 4> t) { return 1; }
        uint f(Texture2DMS<float, 8> t) { return 1; }
        template<int N> vector<float, N> wide(Texture2DMS<float, N> t) { return 0; }
        Texture2DMS<float, 8> eight; Texture2DMS<float, 2> two;
    """
    assert type_of("f(eight)", before) == "uint"
    assert type_of("wide(two)", before) == "float2"
    check_line("export void g() { f(two); }", "no-overload", "Texture2DMS<float, 2>", before)


def test_half_and_min16float_make_overloads_whose_calls_are_not_checked():
    before = "void f(half v) {} void f(min16float v) {}"
    check(before, enable_16bit_types=True)
    check_line("export void g(half h) { f(h); }", "not-checked", before=before, enable_16bit_types=True)


@pytest.mark.parametrize(
    ("argument", "which"),
    [("float", 0), ("float[2]", 0), ("float[]", 1), ("const float", 2), ("Fixed", 2), ("__decltype(k)", 2)],
)
def test_specializations_for_open_arrays_and_const(argument, which):
    before = """
        template<typename T> struct A { static const int v = 0; };
        template<typename T> struct A<T[]> { static const int v = 1; };
        template<typename T> struct A<const T> { static const int v = 2; };
        template<typename T> struct Through { static const int v = A<T>::v; };
        typedef const float Fixed;
        static const int k = 1;
    """
    assert value_of(f"Through<{argument} >::v", before) == which


def test_two_templates_cannot_close_with_one_token():
    check_line("StructuredBuffer<vector<float, 2>> points;", "syntax-error", "write '> >'")


@pytest.mark.parametrize(("first", "second", "literal"), [("int", "uint", "1"), ("float", "half", "1.0")])
def test_a_literal_prefers_no_overload_of_its_own_kind(first, second, literal):
    before = f"void f({first} v) {{}} void f({second} v) {{}}"
    check_line(f"export void g() {{ f({literal}); }}", "ambiguous-call", before=before)


def test_a_choice_between_literals_takes_the_type_that_it_meets():
    assert type_of("(c ? 1.0 : 0.5) * 2 * h", "", "bool c, half h", enable_16bit_types=True) == "half"
    assert type_of("(c ? 1 : 2) + n", "", "bool c, min16int n") == "min16int"
    assert type_of("(c ? 1 : 2) / 4", "", "bool c") == "int"
    assignment, _ = checked_expression("d = c ? 0.1 : 0.2", "", "bool c, double d")
    assert assignment.source.operands[1].value == 0.1


@pytest.mark.parametrize(
    "line",
    [
        "vk::SpirvType<21, 4, 4> value;",
        "static Box<volatile float> box;",
        "template<typename T> struct S { static T v; }; template<typename T> T S<T>::v = 1;",
        "template<template<typename> class C> struct S : C<float> {}; float f(S<Box> s) { return s.x; }",
    ],
)
def test_what_cannot_be_checked_says_so(line):
    check_line(line, "not-checked", before="template<typename T> struct Box {};")


def test_the_values_in_an_attribute_are_checked():
    check_line("[maxtessfactor(MOST)] export void f() {}", "undeclared-name")


WRITER, READER = "int f(out T v) { v = 1; return 1; }", "float2 f(T v) { return 1; }"
TEMPLATE, PLAIN = "template<typename T>", "typedef float T;"


def test_methods_of_a_template_overload_by_direction():
    check(f"{TEMPLATE} struct S {{ {WRITER} {READER} }}; template struct S<float>;")


@pytest.mark.parametrize("argument", ["x", "x + 1", "i", "v"])
@pytest.mark.parametrize(
    ("before", "callee"),
    [
        (f"{TEMPLATE} struct S {{ {WRITER} {READER} }}; static S<float> s;", "s.f"),
        (f"{PLAIN} struct S {{ {WRITER} {READER} }}; static S s;", "s.f"),
        (f"{PLAIN} struct S {{ static {WRITER} static {READER} }};", "S::f"),
    ],
)
def test_no_argument_chooses_between_methods_by_direction(before, callee, argument):
    check_line(f"export void g(float x, int i, float3 v) {{ {callee}({argument}); }}", "ambiguous-call", before=before)


@pytest.mark.parametrize("reader", [f"{TEMPLATE} {READER}", READER.replace("T", "float")])
def test_templates_overload_by_direction(reader):
    before = f"{TEMPLATE} {WRITER} {reader}"
    assert type_of("f(x + 1)", before, "float x") == "float2"
    check_line("export void g(float x) { f(x); }", "ambiguous-call", before=before)


@pytest.mark.parametrize(("direction", "type_"), [("out", "int"), ("inout", "float2")])
def test_inout_pays_for_both_conversions(direction, type_):
    assert type_of("f(i)", f"{PLAIN} {WRITER.replace('out', direction)} {READER}", "int i") == type_


@pytest.mark.parametrize(
    "attribute",
    ["decorate(1, 2.5, true, 3, 4, 5, 6)", "decorate_id(1, changing)", 'decorate_string(1, "a", "b")', "decorate(1)"],
)
def test_operands_of_inline_spirv(attribute):
    check(f"static int changing; [[vk::ext_{attribute}]] static float x;")


@pytest.mark.parametrize(
    ("attribute", "code"),
    [
        ("decorate(1, MISSING)", "undeclared-name"),
        ("decorate_id(1, MISSING)", "undeclared-name"),
        ("decorate(1, changing)", "not-constant"),
        ('decorate(1, "a")', "type-mismatch"),
        ("decorate_string(1, 2)", "invalid-attribute"),
        ("instruction(1, 2)", "invalid-attribute"),
        ("type_def(1)", "invalid-attribute"),
    ],
)
def test_wrong_operands_of_inline_spirv(attribute, code):
    check_line(f"[[vk::ext_{attribute}]] void f();", code, before="static int changing;")


def test_an_operand_of_inline_spirv_cannot_depend_on_a_template():
    check_line("template<int N> struct S { [[vk::ext_decorate(1, N)]] float a; };", "not-constant")


def test_a_resource_in_a_cbuffer_may_have_a_packoffset():
    check("cbuffer C { Texture2D t : packoffset(c2); float a : packoffset(c0); };")
