import pytest

from shader_lsp.ide.views.tree import tree_view
from shader_lsp.semantics.model import tree
from tests.support.hlsl import check, check_line, checked_expression, in_function, type_of, value_of

VALUES = (
    "bool b, bool4 b4, int i, int3 i3, uint u, half h, float f, float2 f2, float3 f3, float4 f4, double d, "
    "int64_t big, min16float small, float3x3 m3, float4x4 m4, float3x4 m34"
)
STRUCTS = "struct P { float3 a; uint n; }; struct Q { float3 a; uint n; };"


@pytest.mark.parametrize(
    ("text", "type_"),
    [
        ("i + u", "uint"),
        ("u + big", "uint64_t"),
        ("b + b", "int"),
        ("i * f", "float"),
        ("f * d", "double"),
        ("h * 0.5", "half"),
        ("h * i", "float"),
        ("small * i", "min16float"),
        ("i3 * 0.5", "float3"),
        ("1 << u", "uint"),
        ("i << u", "int"),
        ("f3 < 1", "bool3"),
        ("!f2", "bool2"),
        ("m3 * m3", "float3x3"),
        ("m34 == 0", "bool3x4"),
        ("b ? f3 : 0", "float3"),
        ("b ? i : f", "float"),
        ("m34[0]", "float4"),
        ("m34._m23_m00", "float2"),
        ("m34._11_22_34", "float3"),
        ("f.xxx", "float3"),
        ("(float3x3)m4", "float3x3"),
    ],
)
def test_promotion(text, type_):
    assert type_of(text, parameters=VALUES) == type_


@pytest.mark.parametrize(("text", "converted"), [("i % f", "float"), ("b4 % f4", "float4")])
def test_conversions_are_explicit_in_the_tree(text, converted):
    node, spelling = checked_expression(text, parameters=VALUES)
    assert (node.op, type(node.left), type(node.right)) == (tree.Op.REMAINDER, tree.Convert, tree.Name)
    assert spelling.type(node.left.type) == spelling.type(node.type) == converted


def test_the_tree_view_shows_them():
    analysis = check(in_function("i % f; b4 % f4;", VALUES)).analysis
    shown = [line.split(maxsplit=1)[1] for line in tree_view(analysis).lines if "Convert" in line]
    assert shown == [
        "Convert int to float ( temp float)",
        "Convert bool to float ( temp 4-component vector of float)",
    ]


def test_only_mul_is_a_matrix_product():
    ops = [checked_expression(text, parameters=VALUES)[0].op for text in ("m3 * m3", "mul(m3, m3)")]
    assert ops == [tree.Op.MULTIPLY, tree.Op.MATRIX_MULTIPLY]


@pytest.mark.parametrize("text", ["f3 = f4", "f = f2", "m3 = m4", "f3 += f4", "f2 = f2 * f3", "f = dot(f3, f4)"])
def test_truncation_is_a_warning(text):
    shader = check_line(in_function(f"{text};", VALUES), "implicit-truncation", "is cut down to")
    assert shader.diagnostics[0].severity == "warning"


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("f4 = f3", "type-mismatch", "needs 'float4', not 'float3'"),
        ("f3 = m3", "type-mismatch", ""),
        ("f3 * m3", "invalid-operands", "use 'mul'"),
        ("f & 1", "invalid-operands", ""),
        ("d % 2", "invalid-operands", ""),
        ("b += 1", "invalid-operands", ""),
        ("b++", "invalid-operands", ""),
        ("b4 && b4", "invalid-operands", "use 'and'"),
        ("b4 ? f4 : 0", "type-mismatch", "use 'select'"),
        ("P p; b ? p : p", "type-mismatch", "cannot choose"),
        ("P p; Q q = p", "type-mismatch", ""),
        ("f2.z", "invalid-swizzle", "no component 'z'"),
        ("f4.xg", "invalid-swizzle", "cannot mix"),
        ("m3._44", "invalid-swizzle", "no component '_44'"),
        ("m3._11_m00", "invalid-swizzle", ""),
        ("f4.xx = 1", "not-assignable", "repeats a component"),
        ("-f = 1", "not-assignable", ""),
        ("f3[3]", "index-out-of-range", ""),
        ("f3[f2]", "invalid-index", ""),
        ("(float4)f3", "invalid-cast", ""),
        ("(P)f3", "invalid-cast", ""),
        ("float3(1)", "invalid-constructor", "needs 3 components, not 1"),
        ("P(f3, 1)", "invalid-constructor", "has no constructor"),
        ("P p = { f3 }", "invalid-initializer", "needs 4 components, not 3"),
        ("float a[2]; int c[2] = a", "type-mismatch", ""),
        ("f()", "not-callable", ""),
        ("float16_t x", "unavailable-feature", "16-bit types"),
    ],
)
def test_mistakes(text, code, message):
    check_line(in_function(f"{text};", VALUES), code, message, STRUCTS)


def test_the_surplus_argument_is_blamed():
    check("""
        static float3 v = float3(1, 2, 3, 4);
        //                                ^ invalid-constructor: needs 3 components, not 4
    """)


@pytest.mark.parametrize(
    ("declaration", "text", "value"),
    [
        ("P x = { 1, float2(2, 3), 4.5 }", "x", ((1.0, 2.0, 3.0), 4)),
        ("P x = (P)2", "x", ((2.0, 2.0, 2.0), 2)),
        ("P x = (P)0", "(float4)x", (0.0,) * 4),
        ("P x = { 1, 2, 3, 4 }", "((Q)x).n", 4),
        ("float2 x[] = { 1, 2, { 3, 4 } }", "x", ((1.0, 2.0), (3.0, 4.0))),
        ("float2x3 x = { 1, 2, 3, 4, 5, 6 }", "x[1]", (4.0, 5.0, 6.0)),
        ("float2x3 x = { 1, 2, 3, 4, 5, 6 }", "x._m01_m10", (2.0, 4.0)),
        ("float2x2 x = float4(1, 2, 3, 4)", "mul(x, float2(1, 0))", (1.0, 3.0)),
        ("float2 x[1] = { 1, 2 }; static const float y[2] = x", "y", (1.0, 2.0)),
    ],
)
def test_casts_and_initializers_flatten(declaration, text, value):
    assert value_of(text, f"{STRUCTS} static const {declaration};") == value


def test_a_number_cannot_fill_a_resource():
    check_line(in_function("(S)0;"), "invalid-cast", before="struct S { Texture2D t; float x; };")


def test_sixteen_bit_types():
    parameters = "float16_t2 a, uint16_t n, min16float m, int i"
    found = [type_of(text, "", parameters, enable_16bit_types=True) for text in ("a * i", "n + i", "m", "asuint16(a)")]
    assert found == ["half2", "uint", "half", "uint16_t2"]
    assert [value_of("sizeof(half3)", enable_16bit_types=each) for each in (False, True)] == [12, 6]


@pytest.mark.parametrize(
    "text",
    [
        "f4 = b4 && f4 > 0 ? f4 : 0",
        "P p = (P)0; Q q = p",
        "for (int k = 0; k < 2; k++) {} i = k",
    ],
)
def test_what_only_hlsl_2018_allows(text):
    source = f"{STRUCTS} {in_function(f'{text};', VALUES)}"
    shader = check(source, hlsl_version=2018)
    shader.settings = type(shader.settings)()
    shader.set_text(source)
    assert [each.severity for each in shader.diagnostics] == ["error"]
