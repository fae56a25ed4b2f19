import pytest

from tests.support.hlsl import check, check_line, in_function, type_of, value_of

TRAITS = """
    template<typename A, typename B> struct Same { static const bool value = false; };
    template<typename A> struct Same<A, A> { static const bool value = true; };
    template<bool B, typename T = void> struct If {};
    template<typename T> struct If<true, T> { using type = T; };
    template<typename T> struct Box { T held; };
"""
VALUES = "int i, uint u, float3 v, float2x3 m, float a[5], Box<uint2> box"


@pytest.mark.parametrize(
    ("template", "text", "type_"),
    [
        ("template<typename T> T f(T x) { return x; }", "f(v)", "float3"),
        ("template<typename T> T f(T x) { return x; }", "f<half>(1)", "half"),
        ("template<typename T> T f(T x, T y) { return x; }", "f(1 << u, u)", "uint"),
        ("template<typename T, int N> vector<int, N> f(vector<T, N> x) { return x; }", "f(v)", "int3"),
        ("template<int R, int C> matrix<int, C, R> f(matrix<float, R, C> x) { return 0; }", "f(m)", "int3x2"),
        ("template<typename T, uint N> vector<T, N - 1> f(T x[N]) { return 0; }", "f(a)", "float4"),
        ("template<typename T> T f(Box<T> b) { return b.held; }", "f(box)", "uint2"),
        (
            "template<typename T> using V = vector<T, 3>; template<typename T> T f(V<T> x) { return 0; }",
            "f(v)",
            "float",
        ),
        ("template<typename T> T f(T x) { return x; } bool f(int x) { return x; }", "f(v)", "float3"),
        ("template<typename T = int2> struct S { T x; };", "S s; S<> t = s; t.x", "int2"),
        ("template<typename T> struct S : Box<T> { T get() { return this.held; } };", "S<half> s; s.get()", "half"),
        (
            "template<typename T> struct S { T f(); }; template<typename U> U S<U>::f() { return 1; }",
            "S<int> s; s.f()",
            "int",
        ),
        ("struct S { template<typename T> T to() { return 1; } };", "S s; s.to<uint3>()", "uint3"),
        ("template<typename T> T f(T x) { return x; } template int f<int>(int);", "f(i)", "int"),
    ],
)
def test_instances(template, text, type_):
    assert type_of(text, TRAITS + template, VALUES) == type_


def test_a_signature_that_cannot_be_made_is_passed_over():
    overloads = """
    template<typename T> typename If<Same<T, int>::value, bool>::type f(T x) { return x; }
    template<typename T> typename If<!Same<T, int>::value, T>::type f(T x) { return x; }
    """
    assert [type_of(text, TRAITS + overloads, VALUES) for text in ("f(i)", "f(v)")] == ["bool", "float3"]


@pytest.mark.parametrize(
    ("template", "text", "value"),
    [
        ("", "Same<uint, dword>::value && !Same<half, float>::value", True),
        (
            "template<int N> struct F { static const int v = N * F<N - 1>::v; };"
            "template<> struct F<0> { static const int v = 1; };",
            "F<5>::v",
            120,
        ),
        ("template<typename T> static const uint WORDS = sizeof(T) / 4;", "WORDS<float3x3>", 9),
        (
            "template<typename T> struct C { static const int v = 0; };"
            "template<typename T> struct C<const T> { static const int v = 1; };",
            "C<int>::v",
            0,
        ),
    ],
)
def test_constants(template, text, value):
    assert value_of(text, TRAITS + template) == value


def test_a_body_is_checked_for_each_instance():
    shader = check("""
        template<typename T> float third(T v) { return v.z; }
        //                                               ^ invalid-swizzle: 'float2' has no component 'z'
        float f(float3 a, float2 b) { return third(a) + third(b); }
    """)
    (note,) = shader.diagnostics[0].related
    assert (note.message, note.location.text) == ("in 'third<float2>', which is used here", "third")


def test_what_depends_on_no_parameter_is_found_without_an_instance():
    check("""
        template<typename T> T f(T v) { return v.anything * gian; }
        //                                                  ^^^^ undeclared-name
    """)


@pytest.mark.parametrize(
    "source",
    [
        "template<typename T> struct S { T x; float unused() { return x.nothing; } }; static S<int> s;",
        "template<uint N> float f(float a[N]) { return N > 3 ? a[3] : 0; } float g(float a[2]) { return f<2>(a); }",
        "template<typename T> void f(T t) { t.template at<2 - 1>(); } "
        "struct S { template<int I> void at() {} }; void g(S s) { f(s); }",
        "template<typename D> struct Base { float of(D d) { return d.x; } }; struct S : Base<S> { float x; };",
    ],
)
def test_what_is_allowed(source):
    check(source)


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("pick(i, v)", "no-overload", "takes (int, float3)"),
        ("Box b", "invalid-template", "needs its '<...>'"),
        ("Box<1> b", "invalid-template", "takes 1 argument: a type"),
        ("If<i> b", "not-constant", ""),
        ("box.gone", "unknown-member", "'Box<uint2>' has no member"),
    ],
)
def test_mistakes(text, code, message):
    before = TRAITS + "template<typename T> T pick(T a, T b) { return a; }"
    check_line(in_function(f"{text};", VALUES), code, message, before)


OPERATORS = """
    struct Pair {
        float2 v;
        Pair operator+(Pair other) { Pair sum = { v + other.v }; return sum; }
        bool operator<(Pair other) { return v.x < other.v.x; }
        float operator[](uint i) { return v[i]; }
        int3 operator()(int a, int b) { return a + b; }
    };
"""


@pytest.mark.parametrize(
    ("text", "type_"), [("p + p", "Pair"), ("p < p", "bool"), ("p[1]", "float"), ("p(1, 2)", "int3")]
)
def test_overloaded_operators(text, type_):
    assert type_of(text, OPERATORS, "Pair p") == type_


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("void f(Pair p) { p - p; }", "invalid-operands", ""),
        ("void f(Pair p) { p += p; }", "invalid-operands", ""),
        ("void f(Pair p) { p[0] = 1; }", "not-assignable", ""),
        ("struct S { void operator=(S s) {} };", "invalid-declaration", "cannot be overloaded"),
        ("Pair operator-(Pair a, Pair b) { return a; }", "invalid-declaration", "must be a method"),
    ],
)
def test_mistakes_with_operators(line, code, message):
    check_line(line, code, message, OPERATORS)
