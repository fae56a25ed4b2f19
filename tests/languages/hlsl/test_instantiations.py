"""Explicit instantiations, and `const` in a function template's arguments."""

import pytest

from tests.support.hlsl import check, check_line, type_of

BEFORE = """
    template<typename T> T same(T v) { return v; }
    template<typename T> T zero() { return 0; }
    template<typename T> void set(out T v) { v = 1; }
    template<typename T> T later(T v);
    template<typename T> struct Box { T held; T get() { return held; } };
    template<typename T> struct Forward;
    struct Plain { float x; };
    float plain(float v) { return v; }
"""


@pytest.mark.parametrize(
    "line",
    [
        "template float same<float>(float); template int same<int>(int);",
        "template float same(float);",
        "template float zero();",
        "template void set<float>(out float);",
        "template struct Box<float>; template struct Box<int>;",
        "template float Box<float>::get();",
        "template<> float same<float>(float v) { return 2; } template float same<float>(float);",
        "template<typename T> T later(T v) { return v; } template float later(float);",
    ],
)
def test_instantiations(line):
    check(BEFORE + line)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("template int same<float>(float);", "no template 'same'"),
        ("template void set<float>(float);", "no template 'set'"),
        ("template float plain(float);", "no template 'plain'"),
        ("template int Box<float>::get();", "no template 'get'"),
        ("template float same(float); template float same<float>(float);", "already"),
        ("template struct Box<float>; template struct Box<float>;", "already"),
        ("template struct Plain;", "not a struct template"),
        ("template struct Forward<float>;", "before it is defined"),
        ("template float same<float>(float v) { return v; }", "cannot have a body"),
    ],
)
def test_wrong_instantiations(line, message):
    check_line(line, "invalid-template", message, BEFORE)


@pytest.mark.parametrize(
    "line",
    [
        "template<typename T> T f(T v) { return v.q; } template float f<float>(float);",
        "template<typename T> struct S { T v; T f() { return v.q; } }; template struct S<float>;",
    ],
)
def test_an_instantiation_checks_the_bodies(line):
    check_line(line, "invalid-swizzle")


def test_an_instantiation_with_no_body_says_so():
    check_line("template float later<float>(float);", "not-checked", before=BEFORE)


@pytest.mark.parametrize("call", ["f<const float>(1)", "s.f<const float>(1)"])
def test_const_reaches_the_body(call):
    f = "template<typename T> T f(T v) { T w = v; w = 1; return w; }"
    line = f"{f} struct S {{ {f} }}; export float g(S s) {{ return {call}; }}"
    check_line(line, "not-assignable")
    check(line.replace("const ", ""))


@pytest.mark.parametrize("call", ["same<const float>(1)", "bytes.Load<const float>(0)"])
def test_const_is_no_part_of_the_result(call):
    assert type_of(call, BEFORE + "ByteAddressBuffer bytes;") == "float"
