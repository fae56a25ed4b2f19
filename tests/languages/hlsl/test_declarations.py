import pytest

from shader_lsp.semantics.model.options import Target
from tests.support.hlsl import check, check_line, type_of, value_of


@pytest.mark.parametrize(
    "source",
    [
        "struct S { float area() { return side * twice(); } float twice() { return side * 2; } float side; };",
        "struct S { struct Inner { float f() { return later(); } }; static float later() { return 1; } };",
        "class S { float x; float f(); static float g(); }; float S::f() { return this.x; } float S::g() { return 1; }",
        "struct S { static const float3 UP; }; static const float3 S::UP = float3(0, 1, 0);",
        "interface I { float f(); }; struct B { float x; }; class C : B, I { float f() { return x; } };",
        "struct B { float x; }; struct D : B {}; void f(D d, B b) { (B)d = b; b = d; }",
        "struct Later; struct S { float f(Later l); }; struct Later { float x; }; float S::f(Later l) { return l.x; }",
        "typedef struct { float x; } A, Pair[2]; static Pair p; using Row = float4; static Row r = p[0].x;",
        "static const struct { float gain; } view = { 2 }; float f() { return view.gain; }",
        "float f()[2] { float a[2] = { 1, 2 }; return a; }",
        "cbuffer C : register(b0, space1) { static const int N = 2; float a[N]; Texture2D t; }",
        "Texture2D a[] : register(t0, space2); Texture2D b : register(ps, T1); SamplerState s : register(space1);",
        "Texture2D a : register(s0); SamplerState s : register(t0);",
        "struct Pair { float a, b; }; RWBuffer<Pair> pairs; Buffer<float2x2> turns; RWTexture2D<unorm float4> out0;",
        "globallycoherent RWByteAddressBuffer b; groupshared uint tile[8][8];",
        'TriangleHitGroup group = { "", "hit" }; SubobjectToExportsAssociation tie = { "root", "group" };',
        "namespace n { float matrix; struct Buffer { float x; }; }",
    ],
)
def test_what_is_allowed(source):
    check(source)


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("float a; int a;", "redeclared-name", ""),
        ("float4x4 matrix;", "redeclared-name", "built-in type"),
        ("Textur2D t;", "unknown-type", "did you mean 'Texture2D'"),
        ("void x;", "invalid-type", ""),
        ("static float a[];", "invalid-array-size", ""),
        ("const int N; static float a[N];", "not-constant", "is a uniform, as it is not 'static const'"),
        ("static const uint2 N = 2; groupshared float a[N.x * 2];", "not-constant", "part of a vector"),
        ("float gain; void f() { gain = 1; }", "not-assignable", "unless it is 'static'"),
        ("typedef const float C; void f() { C c = 1; c = 2; }", "not-assignable", "constant 'c'"),
        ("struct S { S inner; };", "invalid-type", "cannot hold itself"),
        ("struct S { float x = 1; };", "invalid-initializer", ""),
        ("struct S { float x; static float f() { return x; } };", "not-a-value", "needs an object"),
        ("struct S { float f() { return 1; } }; float g() { return S::f(); }", "not-callable", "needs an object"),
        ("struct S {}; float S::f() { return 1; }", "conflicting-function", "declares no 'f'"),
        ("struct A { int a; }; struct B { int b; }; struct C : A, B {};", "invalid-type", "only one base"),
        ("struct B { int a; }; struct D : B { int b; }; D f(B b) { return b; }", "type-mismatch", ""),
        ("struct S { uint a : 33; };", "invalid-bit-field", "from 1 to 32 bits"),
        ("struct S { uint a : 0; };", "invalid-bit-field", ""),
        ("struct S { float a : 3; };", "invalid-bit-field", "must be an integer"),
        ("void f() {} void f() {}", "conflicting-function", "already has a body"),
        ("int f(); float f();", "conflicting-function", "the result 'int'"),
        ("void f(int a = 1, int b) {} void g() { f(); }", "missing-initializer", ""),
        ("void f(static int a) {}", "invalid-qualifier", ""),
        ("void f(nointerpolation linear float a) {}", "invalid-qualifier", "cannot be combined"),
        ("row_major float4 v;", "invalid-qualifier", "only for matrices"),
        ("globallycoherent Texture2D t;", "invalid-qualifier", "can be written"),
        ("RWTexture2D<float> t : register(t0);", "invalid-register", "needs a 'u' register"),
        ("cbuffer C : register(t0) { float x; }", "invalid-register", "needs a 'b' register"),
        ("float x : packoffset(c0);", "invalid-register", ""),
        ("RWTexture2D t;", "invalid-template", ""),
        ("ConstantBuffer<float4> c;", "invalid-template", "needs a struct"),
        ("struct S { Texture2D t; }; StructuredBuffer<S> b;", "invalid-template", "a type of data"),
        ("static vector<float, 5> v;", "invalid-template", "from 1 to 4"),
        ("enum E { A }; static E e = 0;", "type-mismatch", ""),
        ("enum class E { A }; static int i = E::A;", "type-mismatch", ""),
        ("enum class E { A }; static E e = A;", "undeclared-name", ""),
        ("namespace n { float x; } float f() { return n::y; }", "undeclared-name", "namespace 'n' has no 'y'"),
        ("[numthread(1, 1, 1)] void f() {}", "ignored-attribute", "did you mean 'numthreads'"),
        ('_Static_assert(sizeof(float3) == 16, "padded");', "failed-assertion", "padded"),
    ],
)
def test_mistakes(line, code, message):
    check_line(line, code, message)


NAMESPACES = """
    static const int N = 1;
    namespace outer {
        static const int N = 2;
        namespace inner { static const int M = N * 10 + ::N; }
        struct S { int x; };
        float2 beside(S s) { return s.x; }
    }
    namespace outer { enum Mode : uint { OFF, ON = 4, AUTO }; typedef const int Size; static Size SIZE = 3; }
"""


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("N", 1),
        ("outer::inner::M", 21),
        ("using namespace outer::inner; M", 21),
        ("using outer::N; N", 2),
        ("outer::AUTO + outer::Mode::ON", 9),
        ("outer::SIZE", 3),
    ],
)
def test_namespaces_enums_and_typedefs(text, value):
    assert value_of(text, NAMESPACES) == value


def test_a_function_is_found_in_the_namespace_of_its_argument():
    assert type_of("beside(s)", NAMESPACES, "outer::S s") == "float2"


@pytest.mark.parametrize(
    "line", ["template<typename T> void f(T x) {}", "struct S { uint a : 3; };", "struct S { int operator[](int i); };"]
)
def test_what_needs_hlsl_2021(line):
    check_line(line, "unavailable-feature", "needs HLSL 2021", hlsl_version=2018)


def test_vulkan_declarations():
    source = """
        struct S { float x; };
        [[vk::push_constant]] S pushed;
        [[vk::constant_id(3)]] const int STEPS = 4;
        [[vk::input_attachment_index(0)]] SubpassInput<float3> albedo;
        [[vk::ext_instruction(81, "GLSL.std.450")]] float clamped(float x, float low, float high);
        float f(uint64_t at) { return clamped(vk::RawBufferLoad<S>(at).x, pushed.x, STEPS) + albedo.SubpassLoad().x; }
    """
    check(source, target=Target.VULKAN)
    assert check(source).analysis.options.target is Target.VULKAN


def test_d3d_lacks_the_vk_namespace():
    check_line("uint64_t f() { return vk::ReadClock(1); }", "unavailable-feature", "Vulkan", target=Target.D3D)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[[vk::push_constant]] float x;", "must be a struct"),
        ("[[vk::constant_id(0)]] const int n;", "needs a default value"),
        ("[[vk::constant_id(0)]] static const int n = 1;", "cannot be 'static'"),
        ("[[vk::constant_id(0)]] const int2 n = 1;", "must be a scalar"),
        ("[[vk::binding(0)]] float x;", "part of '$Globals'"),
    ],
)
def test_vulkan_attributes_count_only_there(line, message):
    check_line(line, "invalid-attribute", message, target=Target.VULKAN)
    check(line, target=Target.D3D)


def test_spirv_written_by_hand_is_marked_for_the_back_end():
    source = "[[vk::ext_builtin_input(26)]] static const uint3 id; [[vk::ext_decorate(11, 4)]] static float x;"
    first, second = (item.nodes[0].variable.qualifiers for item in check(source).analysis.module.items)
    assert (first.layout["builtin_number"], "inline-spirv" in first.flags) == (26, False)
    assert "inline-spirv" in second.flags


def test_a_misspelt_basic_type_gets_a_suggestion():
    check_line("flaot3 a;", "unknown-type", "did you mean 'float3'")
