import pytest

from tests.support.wgsl import BOUND, check, check_body, check_line


def test_assignments():
    check_body(
        """
        var v = vec4f(); var i = 1; let p = &v; let fixed = 1;
        v.zx = vec2(1); v.xxy.yz += vec2(1); p.w = 1; *p *= mat4x4f(); (i)++;
        v.xx = vec2(1);
        //^ not-assignable: a component twice
        fixed = 2;
        //^ not-assignable: declared with 'let'
        p = &v;
        //^ not-assignable: '*p' is what it points to
        data[0] = 1;
        //^ not-assignable: declare it 'var<storage, read_write>'
        count = 1;
        //^ not-assignable: 'atomicStore'
        vec2f().x = 1;
        //^ not-assignable: a value
        i = 1.5;
        //  ^^^ type-mismatch
        v.x *= v;
        //^ type-mismatch: gives 'vec4f', but the target is 'f32'
        i /= 0;
        //   ^ invalid-constant
        v.x++;
        //^ invalid-operands
        _ = data;
        //  ^^^^ invalid-type
        _ = &data;
        """,
        f"{BOUND} var<storage> data: array<u32>; var<workgroup> count: atomic<u32>;",
    )


def test_conditions_are_booleans():
    check_body("""
        if 1 {} else if vec2(true) {}
        // ^ type-mismatch
        //              ^^^^^^^^^^ type-mismatch
        while 1 {}
        //    ^ type-mismatch
        loop { continuing { break if 1; } }
        //                           ^ type-mismatch
    """)


@pytest.mark.parametrize(
    ("statements", "code", "message"),
    [
        ("switch 1 { case 1 {} }", "invalid-switch", "needs a 'default'"),
        ("switch 1 { default {} case 1, default {} }", "invalid-switch", "already has"),
        ("switch 1 { case 2, 1 + 1 {} default {} }", "invalid-switch", "a case for 2"),
        ("switch 1.0 { default {} }", "type-mismatch", "needs an integer"),
        ("switch a { case 1u, default {} }", "type-mismatch", "needs 'i32'"),
        ("switch 1 { case a, default {} }", "not-constant", ""),
        ("if true { break; }", "misplaced-statement", "in a loop or a 'switch'"),
        ("switch 1 { default { continue; } }", "misplaced-statement", "body of a loop"),
        ("loop { continuing { break; } }", "misplaced-statement", "'break if'"),
        ("loop { continuing { continue; } }", "misplaced-statement", "body of a loop"),
        ("loop { continuing { return; } }", "misplaced-statement", "'return' cannot"),
        ("loop { break if true; }", "misplaced-statement", "last thing in a 'continuing'"),
        ("loop { continuing {} break; }", "misplaced-statement", "last thing in a 'loop'"),
        ("loop { if a > 0 { continue; } let b = a; continuing { break if b > 0; } }", "misplaced-statement", "skips"),
        ("for (; a > 0; var b = 1) {}", "misplaced-statement", "a declaration"),
        ("loop { if a > 0 { continue; } }", "infinite-loop", ""),
        ("for (;;) { switch a { default { break; } } }", "infinite-loop", ""),
        ("if a > 0 { return; } else { return; } _ = a; _ = a;", "unreachable-code", ""),
        ("return 1;", "invalid-return", "no result type"),
        ("@size(4) {}", "invalid-attribute", "a struct member"),
        ("if a > 0 {}" + " else if a > 0 {}" * 125, "limit-exceeded", "127"),
    ],
)
def test_wrong_control_flow(statements, code, message):
    check_line(f"fn f(a: i32) {{ {statements} }}", code, message)


@pytest.mark.parametrize(
    ("body", "returns"),
    [
        ("if a { return 1; } else if !a { return 2; } else { return 3; }", True),
        ("loop { if a { return 1; } }", True),
        ("switch 1 { case 1 { return 1; } default { return 2; } }", True),
        ("for (;;) { return 1; }", True),
        ("if true { return 1; }", False),
        ("while true { return 1; }", False),
        ("loop { if a { break; } return 1; }", False),
        ("loop { continuing { break if a; } }", False),
        ("switch 1 { case 1 { break; } default { return 2; } }", False),
        ("discard;", False),
    ],
)
def test_a_function_returns_on_every_path(body, returns):
    check(f"fn f(a: bool) -> i32 {{ {body} }}" + ("" if returns else "\n//^ missing-return"))


def test_returned_values():
    check_line("fn f() -> i32 { return; }", "invalid-return", "must return 'i32'")
    check_line("fn f() -> i32 { return 1f; }", "type-mismatch", "the result of 'f'")


def test_a_filter_silences_unreachable_code():
    check("diagnostic(off, chromium.unreachable_code); fn f() { return; _ = 1; }")
