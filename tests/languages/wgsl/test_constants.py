import pytest

from tests.support.snippets import Shader
from tests.support.wgsl import check, check_body, check_line


@pytest.mark.parametrize(
    "truth",
    [
        "-7 / 2 == -3 && -7 % 2 == -1 && -7.5 % 2 == -1.5",
        "(1 << 40) >> 38 == 4 && -1i << 31 == -2147483648",
        "2147483647i + 1i == -2147483648 && 0u - 1u == 4294967295",
        "16777216.0 + 1 != 16777216.0 && 16777216f + 1 == 16777216f",
        "i32(1e30f) == 2147483520 && i32(1e30) == 2147483647 && u32(-1.5) == 0 && u32(-1i) == 4294967295",
        "bitcast<u32>(1f) == 0x3f800000 && bitcast<u32>(-1) == 0xffffffff && bitcast<u32>(0xffffffff) == 0xffffffff",
        "all(mat2x2(1, 2, 3, 4) * vec2(1, 1) == vec2(4, 6)) && determinant(mat2x2(1, 2, 3, 4)) == -2",
        "array(vec2(1, 2), vec2(3, 4.5))[1].yx.x == 4.5",
        "round(2.5) == 2 && fract(-0.25) == 0.75 && sign(-3) == -1 && atan2(0, 1) == 0",
        "select(1, 2, true) == 2 && all(select(vec2(1), vec2(2), false) == vec2(1))",
        "frexp(12.0).exp == 4 && frexp(vec2(12f)).fract.y == 0.75 && modf(-1.5).whole == -1",
        "firstLeadingBit(0u) == 0xffffffff && firstTrailingBit(8) == 3 && countLeadingZeros(1u) == 31",
        "extractBits(-16, 4, 4) == -1 && insertBits(0u, 3, 4, 2) == 48",
        "pack4xI8(vec4(-1, 0, 0, 1)) == 0x010000ff && pack4xU8Clamp(vec4(300, 0, 0, 0)) == 255",
        "unpack4xI8(0xff).x == -1 && dot4I8Packed(0xff, 0x02) == -2 && dot4U8Packed(0xff, 0x02) == 510",
        "quantizeToF16(2048.5) == 2048 && pack2x16float(vec2(1, 0)) == 0x3c00",
    ],
)
def test_values(truth):
    check(f"const_assert {truth};")
    check_line(f"const_assert !({truth});", "assertion-failed")


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("9223372036854775807 + 1", "does not fit in 'AbstractInt'"),
        ("i32(2147483648)", "does not fit in 'i32'"),
        ("vec2u(1, -1)", "does not fit in 'u32'"),
        ("f32(1e39)", "does not fit in 'f32'"),
        ("f16(65505)", "does not fit in 'f16'"),
        ("3e38f * 2", "does not fit in 'f32'"),
        ("1e308 * 10", "not a finite 'AbstractFloat'"),
        ("1.0 / 0", "divides by zero"),
        ("5 % 0", "divides by zero"),
        ("(-2147483647i - 1) / -1", "does not fit in 'i32'"),
        ("1i << 31", "changes its sign"),
        ("3u << 31", "shifts bits out"),
        ("1u >> 32", "32 bits"),
        ("sqrt(-1)", "'sqrt' has no value"),
        ("log(0)", "'log' has no value"),
        ("pow(-2, 2)", "the base must be positive"),
        ("normalize(vec2(0))", "'normalize' has no value"),
        ("length(vec2(300h))", "does not fit in 'f16'"),
        ("pack2x16float(vec2(1e6))", "does not fit in 'f16'"),
        ("bitcast<f32>(0x7fc00000u)", "not a finite 'f32'"),
    ],
)
def test_what_has_no_value(expression, message):
    check_line(f"enable f16; const a = {expression};", "invalid-constant", message)


def test_a_const_stays_abstract_and_a_let_does_not():
    check_body("""
        const a = 1; let b = 1;
        let c: u32 = a; let d: f32 = a;
        let e: u32 = b;
        //           ^ type-mismatch: needs 'u32', not 'i32'
        const large = 3000000000;
        let g = large;
        //      ^^^^^ invalid-constant: does not fit in 'i32'
    """)


def test_short_circuits_skip_evaluation_but_not_types():
    check("""
        const a = false && 1 / 0 == array(1)[2];
        const b = true && 1 / 0 == 0;
        //                ^^^^^ invalid-constant
        const c = true || 1;
        //        ^^^^^^^^^ invalid-operands
    """)


def test_an_overrides_default_raises_no_error():
    check("override a = 0; override b = 1 / a; var<workgroup> c: array<i32, a>;")


def test_assertions():
    check("""
        const_assert 2 * 3 == 5;
        //           ^^^^^^^^^^ assertion-failed: the left side is 6 and the right side is 5
        const_assert 1;
        //           ^ type-mismatch
        fn f(a: bool) { const_assert a; }
        //                           ^ not-constant
    """)


def test_a_struct_with_a_faulty_member_has_no_value():
    shader = Shader("struct S { a: i32, b: nope }\nconst s = S(1, 2);", "a.wgsl")
    assert (shader.codes, shader.analysis.module.items[-1].nodes[0].variable.value) == (["unknown-type"], None)
