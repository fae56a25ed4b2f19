import math

import pytest

from tests.support.hlsl import NAME, check, check_line, in_function, type_of, value_of
from tests.support.snippets import Shader

NAMES = "typedef uint T; static const int a = 5; struct Light { int m; }; enum class Kind { Light = 3 };"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(T)-1", 2**32 - 1),
        ("(a)-1", 4),
        ("(a)*(a)", 25),
        ("(T)(a)", 5),
        ("(const T)+a", 5),
        ("(unsigned int)~0", 2**32 - 1),
        ("(vector<int, 2>)-1", (-1, -1)),
        ("2 * (a) - 1", 9),
        ("(int)(Kind::Light) - 1", 2),
    ],
)
def test_a_cast_is_told_from_a_parenthesis(text, value):
    assert value_of(text, NAMES) == value


def test_a_variable_that_hides_a_type_starts_no_cast():
    assert type_of("float half = 0.5; (half) - 1") == "float"


@pytest.mark.parametrize(
    ("text", "type_"),
    [
        ("b.Load<float3>(0)", "float3"),
        ("b.Load<Light>(0).m", "int"),
        ("b.Load<vector<uint, 2> >(0)", "uint2"),
        ("b.template Load<T>(4)", "uint"),
        ("b.Load(0) < 2 || a > (1)", "bool"),
        ("a < 1 || a > (2)", "bool"),
        ("int size = 1; size < a && a > 1", "bool"),
        ("count<true ? 1 : 2>() + count<1 && 1>()", "int"),
        ("size<size<int> > nested; nested.x.x", "int"),
        ("__decltype(a * 0.5f) scaled = 1; scaled", "float"),
    ],
)
def test_angle_brackets(text, type_):
    templates = "template<typename U> struct size { U x; }; template<int N> int count() { return N; }"
    assert type_of(text, f"{NAMES} {templates} ByteAddressBuffer b;") == type_


@pytest.mark.parametrize(
    "source",
    [
        "struct Scene { Light Light; }; int f(Scene s) { return s.Light.m; }",
        "cbuffer Scene { Light Light; } int f() { return Light.m; }",
        "int f(Light Light) { return Light.m; }",
        "int f() { Light Light; Light.m = 1; struct Light other = Light; return other.m; }",
    ],
)
def test_a_variable_may_have_the_name_of_its_type(source):
    check(f"{NAMES} {source}")


def test_the_type_is_then_hidden():
    check_line("void f(Light Light) { Light other; }", "unknown-type", "hidden here by a variable", NAMES)


@pytest.mark.parametrize("word", ["sample", "center", "vertices", "indices", "payload", "vector", "matrix", "texture"])
def test_words_that_are_also_names(word):
    check(f"""
        struct S {{ float {word}; }};
        float f(S s) {{ float {word} = s.{word}; {word} += 1; return {word} < 2 ? {word} : 0; }}
        float g(float {word}) {{ return {word}; }}
    """)


def test_the_same_words_as_qualifiers():
    check("struct S { sample float2 uv : UV; center float4 tint : TINT; }; float f(sample float sample) { return 1; }")


@pytest.mark.parametrize("word", ["line", "point", "linear", "shared", "register", "new"])
def test_a_keyword_is_no_name(word):
    check_line(in_function(f"float {word} = 1;"), "reserved-name")


@pytest.mark.parametrize(
    ("text", "type_", "value"),
    [
        ("1.xxxx", "int4", (1, 1, 1, 1)),
        ("1..xx", "float2", (1.0, 1.0)),
        ("0.5f.rr", "float2", (0.5, 0.5)),
        ("2u.xxx", "uint3", (2, 2, 2)),
        ("1.#INF", "float", math.inf),
        ("-1.#INF", "float", -math.inf),
        ("1.5h", "half", 1.5),
        ("1e2L", "double", 100.0),
        ("0xffffffff", "uint", 2**32 - 1),
        ("017 + 0b11", "int", 18),
        ("1ull << 40", "uint64_t", 2**40),
        ("'a'", "uint", 97),
        (r"uint4('\t', '\x41', '\101', '\'')", "uint4", (9, 65, 65, 39)),
    ],
)
def test_literals(text, type_, value):
    assert (type_of(text), value_of(text)) == (type_, value)


@pytest.mark.parametrize("text", ["1f", "08", "1.0u", "99999999999999999999"])
def test_bad_literals(text):
    check_line(f"static float x = {text};", "invalid-literal")


def test_double_brackets_as_subscripts_and_attributes():
    check("""
        [[vk::binding(0), vk::counter_binding(1)]] RWStructuredBuffer<uint> a;
        uint f(uint b[2], uint i) {
            [[unroll]] for (uint k = 0; k < 2; k++) a[b[k]] = a[b[a[i]]];
            switch (i) { case 0: i++; [[fallthrough]]; default: break; }
            return a[b[i]];
        }
    """)


def test_a_number_after_a_colon_is_a_width_and_a_name_is_a_semantic():
    structs = "static const uint N = 4; struct A { uint a : 4; uint b : (N); }; struct B { uint a : N; uint b : N; };"
    assert value_of("uint2(sizeof(A), sizeof(B))", structs) == (4, 8)


def test_a_parameter_may_have_a_semantic_and_no_name():
    check("float4 main(float4 : SV_Position, float2 uv : UV) : SV_Target { return uv.x; }")


def test_effect_syntax_is_passed_over():
    check(
        """
        float gain < string label = "Gain"; float most = 2; > = 1;  // shader-lsp: ignore uniform-default
        //^ effect-syntax: an annotation
        SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; };
        //^ effect-syntax: a state block
        sampler old = sampler_state { Texture = <picture>; };
        //^ effect-syntax: a state block
        BlendState blend;
        //^ effect-syntax
        technique11 Draw { pass P0 { SetPixelShader(CompileShader(ps_5_0, paint())); } }
        //^ effect-syntax: a technique
        float f() { return gain + missing; }
        //                        ^^^^^^^ undeclared-name
    """,
        hlsl_version=2021,
    )


def test_a_syntax_error_costs_one_diagnostic():
    check("""
        struct S { float a float b; };
        //^ syntax-error
        float f(S s) { return s.a + s.b + gone; }
        //                                ^^^^ undeclared-name
    """)


def test_an_open_namespace():
    check_line("namespace a { float x;", "unbalanced-brace", "never closed")


def test_a_file_saved_on_windows():
    text = "// café\nstruct S {\n  float a;\n};\nfloat f(S s) {\n  return s.b;\n}\n"
    plain, saved = (Shader(each, NAME).diagnostics for each in (text, "\ufeff" + text.replace("\n", "\r\n")))
    assert [(each.code, each.location.line) for each in saved] == [("unknown-member", plain[0].location.line)]
