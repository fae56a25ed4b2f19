import pytest

from tests.support.snippets import Shader
from tests.support.wgsl import check, check_body, check_line


def test_template_lists_are_told_from_comparisons():
    check_body("""
        let a = 1; let b = 2u;
        let c = a < 2 || b > 1;
        let d = (a < 2) == (b > 1);
        var e: array<vec2<f32>, 1 << 1>= array<vec2<f32>, select(1, 2, 1 > 0)>();
        var g: vec2<vec2f>=vec2f();
        //          ^^^^^ invalid-type: 'vec2' holds
        let h = a<a>>b;
        //      ^^^^ invalid-template: put the comparison in parentheses
    """)


def test_comments_nest():
    check("/* a /* b */ c */ const a = 1; // */")
    assert Shader("/* a /* b */ const a = 1;", "test.wgsl").codes == ["unterminated-comment"]


def test_two_minus_signs_are_not_a_decrement_in_an_expression():
    check("const_assert 5--2 == 7 && --1 == 1;")


@pytest.mark.parametrize("mixed", ["a & a | a", "a + a << a", "a << a << a", "a & a == a", "t && t || t", "a < a == t"])
def test_operators_that_need_parentheses(mixed):
    check_line(f"fn f(a: u32, t: bool) {{ _ = {mixed}; }}", "needs-parentheses")


def test_operators_that_do_not():
    check("fn f(a: u32) { _ = a * a + a < a << 1 && a == a && true; _ = a ^ a ^ ~a; }")


def test_names_that_cannot_be_declared():
    check("""
        struct S { type: u32 }
        //         ^^^^ reserved-name: 'type' is a reserved word
        fn f(__a: u32) {
        //   ^^^ reserved-name: start with '__'
            let loop = 1;
            //  ^^^^ reserved-name: 'loop' is a keyword
            let a² = 1;
            //  ^^ invalid-character: U+00B2
            let été = 1; let नमस्ते = été;
        }
    """)


@pytest.mark.parametrize(
    ("literal", "message"),
    [
        ("012", "cannot start with 0"),
        ("2147483648i", "too large for 'i32'"),
        ("0x100000000u", "too large for 'u32'"),
        ("9223372036854775808", "too large for 'AbstractInt'"),
        ("3.5e38f", "too large for 'f32'"),
        ("1e400", "too large for 'AbstractFloat'"),
        ("0x1.00000001p0f", "cannot hold this exactly"),
        ("1U", "is not a number"),
        ("1.5i", "is not a number"),
        ("1e", "is not a number"),
    ],
)
def test_bad_literals(literal, message):
    check_line(f"const a = {literal};", "invalid-literal", message)


def test_good_literals():
    check("const_assert 0x1.8p1f == 3 && 0x1f == 31 && 0x.8 == .5 && 1.e1 == 10f && 01.5 == 1.5 && 0xFu == 15;")


def test_directives():
    check("""
        enable f16, subgroup;
        //          ^^^^^^^^ unknown-word: did you mean 'subgroups'?
        requires pointer_composite_access, teleportation;
        //                                 ^^^^^^^^^^^^^ unknown-word: not a language feature
        diagnostic(off, derivative_uniformity);
        diagnostic(off, derivative_uniformity);
        diagnostic(info, derivative_uniformity);
        //^ invalid-directive: is already 'off'
        diagnostic(off, vendor.anything);
        diagnostic(off, anything);
        //              ^^^^^^^^ unknown-diagnostic-rule
        diagnostic(loud, vendor.rule);
        //         ^^^^ unknown-word: use error, warning, info or off
        fn f() { _ = subgroupAdd(1h); }
        enable clip_distances;
        //^ invalid-directive: must come before all declarations
    """)


@pytest.mark.parametrize(
    ("line", "extension"),
    [
        ("const a = 1h + 2h;", "f16"),
        ("alias A = vec3h;", "f16"),
        ("fn f() { _ = subgroupAdd(1); }", "subgroups"),
        ("struct S { @builtin(primitive_index) a: u32 }", "primitive_index"),
        ("alias A = atomic<vec2u>;", "atomic_vec2u_min_max"),
        ("@compute @workgroup_size(8) @subgroup_size(8) fn f() {}", "subgroup_size_control"),
    ],
)
def test_a_missing_enable_has_a_fix_that_works(line, extension):
    fix = check_line(line, "missing-enable", extension).diagnostics[0].fix
    check(line[: fix.location.start] + fix.text + line[fix.location.end :])


def test_a_missing_semicolon_does_not_hide_the_next_declaration():
    check("""
        const a = b
        //        ^ missing-semicolon
        @id(1) override c = a;
        const b = 2;
    """)


def test_an_unclosed_function_does_not_hide_what_follows():
    check("""
        fn first() -> f32 { return second() + level; }
        fn broken() {
        //          ^ unbalanced-brace
            if true { }
        const level = 1.0;
        @must_use
        fn second() -> f32 { return 1u; }
        //                          ^^ type-mismatch
    """)


def test_oddly_indented_braces_do_not_join_declarations():
    check("""
        fn f() {
            g();
            }
        fn g() { _ = a;
            } const a = b;
        struct S {
            a: i32 }
        var<private> s: S; const b = 1;
    """)


def test_line_ends_and_a_byte_order_mark_change_nothing():
    text = "// é\nfn f() {\n    let a: u32 = 1.5;\n}\n"
    plain, saved = (Shader(each, "test.wgsl").diagnostics for each in (text, "\ufeff" + text.replace("\n", "\r\n")))
    assert [(each.message, each.location.line) for each in saved] == [(plain[0].message, 2)]


def test_functions_that_a_syntax_error_joins_can_both_be_called():
    text = "fn a() {.\nfn b() {}\n@compute @workgroup_size(1) fn main() { a(); b(); }\n"
    assert Shader(text, "a.wgsl").codes == ["unbalanced-brace"]
