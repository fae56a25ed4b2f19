import pytest

from tests.support.hlsl import check, check_line, in_function

VALUES = "int i, float3 v, float a[2]"


@pytest.mark.parametrize(
    "statements",
    [
        "[unroll(2)] for (int k = 0; k < 2; k++) { [branch] if (i) continue; else [flatten] if (v.x) break; }",
        "for (int k = 0; k < 2; k++) {} for (float k = 0; k < 2; k++) {}",
        "if (float x = v.x) v.y = x; do i--; while (i);",
        "switch (i) { case 0: { int x = 1; break; } case 1: int y; y = 1; default: int z = 2; break; }",
        "struct Local { float x; }; Local l = { 1 }; static int calls = 0; typedef float2 Pair;",
    ],
)
def test_what_is_allowed(statements):
    check(in_function(statements, VALUES))


@pytest.mark.parametrize(
    ("statements", "code", "message"),
    [
        ("if (v) {}", "type-mismatch", "use 'any' or 'all'"),
        ("break;", "misplaced-statement", ""),
        ("switch (i) { default: continue; }", "misplaced-statement", ""),
        ("switch (v) { default: break; }", "type-mismatch", ""),
        ("switch (i) { case 1: case 1: break; }", "invalid-switch", "already has a 'case 1'"),
        ("switch (i) { case i: break; }", "not-constant", ""),
        ("switch (i) { case 0: int x = 1; break; case 1: break; }", "invalid-switch", "skips the initial value of 'x'"),
        ("for (int k = 0; k < 2; k++) { int k; }", "redeclared-name", ""),
        ("int i;", "redeclared-name", ""),
        ("return 1;", "invalid-return", ""),
        ("[unroll] [loop] while (i) i--;", "invalid-attribute", "cannot be combined"),
        ("[unroll] if (i) {}", "ignored-attribute", ""),
        ("groupshared float x;", "invalid-qualifier", ""),
        ("a[2] = 1;", "index-out-of-range", "index 2 is out of range for 'float[2]'"),
        ("if (true) a[2] = 1;", "index-out-of-range", ""),
        ("if (false) v[3] = 1;", "index-out-of-range", ""),
    ],
)
def test_mistakes(statements, code, message):
    check_line(in_function(statements, VALUES), code, message)


@pytest.mark.parametrize(
    "statements",
    [
        "if (N > 2) a[2] = 1;",
        "if (N == 2) {} else a[2] = 1;",
        "v.x = N > 2 ? a[2] : 0;",
        "if (N > 2 && a[2]) {}",
        "if (N == 2) return; a[2] = 1;",
        "switch (N) { case 3: a[2] = 1; }",
    ],
)
def test_an_index_may_be_out_of_range_where_it_never_runs(statements):
    check(f"static const int N = 2; {in_function(statements, VALUES)}")


@pytest.mark.parametrize(
    ("body", "is_sound"),
    [
        ("if (i) return 1;", False),
        ("if (i) return 1; else return 2;", True),
        ("while (true) { if (i) return 1; }", True),
        ("while (true) { if (i) break; return 1; }", False),
        ("switch (i) { case 0: return 1; default: return 2; }", True),
        ("switch (i) { case 0: return 1; }", False),
        ("switch (e) { case A: return 1; case B: return 2; }", True),
    ],
)
def test_a_function_must_return_on_every_path(body, is_sound):
    line = f"enum E {{ A, B }}; int f(int i, E e) {{ {body} }}"
    check(line if is_sound else f"{line}\n//^ missing-return")
