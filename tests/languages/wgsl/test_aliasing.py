import pytest

from tests.support.wgsl import check

TWO = "(p: ptr<function, i32>, q: ptr<function, i32>)"


@pytest.mark.parametrize(
    ("body", "aliases"),
    [
        ("*p = *q;", True),
        ("let r = q; *r += 1; _ = *p;", True),
        ("(*p)++; (*q)++;", True),
        ("copy(p, q);", True),
        ("_ = *p + *q;", False),
        ("*p = 1; _ = &*q;", False),
    ],
)
def test_two_pointers_into_one_variable(body, aliases):
    marker = "//^ aliased-pointer: two arguments point into 'a'" if aliases else ""
    check(f"""
        fn copy{TWO} {{ *p = *q; }}
        fn g{TWO} {{ {body} }}
        fn apart() {{ var a = 1; var b = 2; g(&a, &b); }}
        fn f() {{ var a = array(1, 2); let first = &a[0]; g(first, &a[1]); }}
        {marker}
    """)


@pytest.mark.parametrize(
    ("body", "aliases"),
    [
        ("*p = x;", True),
        ("_ = *p; bump();", True),
        ("_ = *p; reset(&x);", True),
        ("_ = *p + x;", False),
        ("bump();", False),
    ],
)
def test_a_pointer_to_a_global_that_the_callee_names(body, aliases):
    marker = "//^ aliased-pointer: both by name and through this pointer" if aliases else ""
    check(f"""
        var<private> x: i32;
        fn bump() {{ x++; }}
        fn reset(p: ptr<private, i32>) {{ *p = 0; }}
        fn g(p: ptr<private, i32>) {{ {body} }}
        fn f() {{ g(&x); }}
        {marker}
    """)


def test_atomics_read_and_write_and_the_notes_show_where():
    shader = check("""
        var<workgroup> a: atomic<i32>;
        fn g(p: ptr<workgroup, atomic<i32>>) { atomicAdd(p, atomicLoad(&a)); }
        fn f() { g(&a); }
        //         ^^ aliased-pointer
    """)
    notes = [(note.message, note.location.text) for note in shader.diagnostics[0].related]
    assert notes == [("read here", "&a"), ("written here", "p")]
