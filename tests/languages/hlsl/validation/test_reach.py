import pytest

from shader_lsp.semantics.model.options import Stage, Target
from tests.support.hlsl import check
from tests.support.hlsl_validation import check_verdict, shader


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("vert", "MAIN { return day.Sample(smooth, uv); }", "wrong-stage: only for pixel"),
        ("vert", "MAIN { float4 unused = day.Sample(smooth, uv); return 1; }", ""),
        ("vert", "MAIN { float4 c = day.Sample(smooth, uv); if (count) c = 1; else c = 2; return c; }", ""),
        (
            "vert",
            "MAIN { float4 c = day.Sample(smooth, uv); if (count) c = 1; return c; }",
            "wrong-stage: only for pixel",
        ),
        ("vert", "MAIN { float2 c = float2(ddx(level), level); return c.y; }", ""),
        ("vert", "MAIN { float2 c = float2(ddx(level), level); return c.x; }", "wrong-stage: only for pixel"),
        (
            "vert",
            "struct S { float a, b; }; void fill(out S s) { s.a = ddx(level); s.b = 1; } MAIN { S s; fill(s); "
            "return s.b; }",
            "",
        ),
        (
            "vert",
            "struct S { float a, b; }; void fill(out S s) { s.a = ddx(level); s.b = 1; } MAIN { S s; fill(s); "
            "return s.a; }",
            "wrong-stage: only for pixel",
        ),
        ("vert", "float f(int mode) { if (mode == 0) return level; return ddx(level); } MAIN { return f(0); }", ""),
        (
            "vert",
            "float f(int mode) { if (mode == 0) return level; return ddx(level); } MAIN { return f(1); }",
            "wrong-stage: only for pixel",
        ),
        (
            "vert",
            "float f(int mode) { if (mode == 0) return level; return ddx(level); } MAIN { return f(count); }",
            "wrong-stage: only for pixel",
        ),
        (
            "vert",
            "float f(float a, float b, bool first) { return first ? a : b; } MAIN { return f(level, ddx(level), "
            "true); }",
            "",
        ),
        ("vert", "float f(float scale) { return ddx(level) * scale; } MAIN { return f(0); }", ""),
        (
            "vert",
            "float f(int n) { float r = 0; for (int i = 0; i < n; i++) r += ddx(level); return r; } MAIN { return "
            "f(0); }",
            "",
        ),
        (
            "vert",
            "float f(int n) { float r = 0; for (int i = 0; i < n; i++) r += ddx(level); return r; } MAIN { return "
            "f(2); }",
            "wrong-stage: only for pixel",
        ),
        ("vert", "static bool fancy; MAIN { return fancy ? ddx(level) : level; }", ""),
        ("vert", "template <bool B> float f() { if (B) return ddx(level); return 1; } MAIN { return f<false>(); }", ""),
        (
            "vert",
            "template <bool B> float f() { if (B) return ddx(level); return 1; } MAIN { return f<true>(); }",
            "wrong-stage: only for pixel",
        ),
        ("vert", "void unused() { discard; } MAIN { return 1; }", ""),
    ],
)
def test_only_what_survives_the_optimizer_is_an_error(stage, source, expected):
    check_verdict(stage, source, expected)


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("vert", "MAIN { if (count) discard; return 1; }", "wrong-stage: 'discard'"),
        ("vert", "MAIN { return QuadReadAcrossX(uv.x); }", "wrong-stage"),
        ("frag", "MAIN { GroupMemoryBarrier(); return 1; }", "wrong-stage: only for compute"),
        ("comp", "[numthreads(4, 1, 1)] void main() { sink[0] = ddx(level); }", ""),
        ("comp", "[numthreads(4, 3, 1)] void main() { sink[0] = ddx(level); }", "wrong-stage: are even"),
        ("comp", "MAIN { Barrier(count, 0); }", "invalid-argument: must be constant"),
        ("frag", "MAIN { float2 copy = uv; return EvaluateAttributeCentroid(copy.y); }", ""),
        ("frag", "MAIN { return EvaluateAttributeCentroid(uv.x + 1); }", "invalid-argument: computed"),
        (
            "frag",
            "float4 main(V v) : SV_Target { return EvaluateAttributeCentroid(v.at); }",
            "invalid-argument: other than",
        ),
        ("frag", "MAIN { return GetAttributeAtVertex(uv.x, 0); }", "invalid-argument: nointerpolation"),
    ],
)
def test_operations(stage, source, expected):
    check_verdict(stage, source, expected)


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("comp", "MAIN { while (true) sink[0] = 1; }", "invalid-loop: nothing leaves it"),
        ("comp", "MAIN { while (true) { switch (count) { case 0: break; default: sink[0] = 1; } } }", "invalid-loop"),
        ("comp", "MAIN { while (true) { if (counts[0]++) break; } }", ""),
        ("comp", "MAIN { for (int x = 0, y = 0; x < 3; y++) sink[y] = 1; }", "invalid-loop: changes 'x'"),
        ("comp", "MAIN { for (uint i = 3; i >= 0; i--) sink[i] = 1; }", "invalid-loop: never below 0"),
        ("comp", "MAIN { [unroll] for (uint i = 0; i < count; i++) sink[i] = 1; }", "invalid-loop: not a constant"),
        ("comp", "MAIN { [unroll(4)] for (uint i = 0; i < count; i++) sink[i] = 1; }", ""),
        ("comp", "MAIN { [unroll] for (uint i = 0; i < (count & 3); i++) sink[i] = 1; }", ""),
        ("comp", "void fill(uint n) { [unroll] for (uint i = 0; i < n; i++) sink[i] = 1; } MAIN { fill(3); }", ""),
        (
            "comp",
            "void fill(uint n) { [unroll] for (uint i = 0; i < n; i++) sink[i] = 1; } MAIN { fill(count); }",
            "invalid-loop",
        ),
    ],
)
def test_loops(stage, source, expected):
    check_verdict(stage, source, expected)


def test_a_use_that_may_be_removed_is_a_warning():
    assert "unsupported-use" in shader("vert", "static bool b; MAIN { return b ? ddx(level) : level; }").codes


def test_a_fault_in_a_header_is_shown_at_the_call():
    source = """
        #include "slope.hlsli"
        float4 main(float x : X) : SV_Position { return slope(x); }
        //                                              ^^^^^^^^ wrong-stage: in 'slope': 'ddx'
    """
    files = {"slope.hlsli": "float slope(float x) { return ddx(x); }"}
    check(source, files=files, target=Target.D3D, stage=Stage.VERTEX)


def test_an_edit_to_a_callee_is_seen_with_no_recheck_of_its_caller():
    opened = shader("vert", "float f() { return level; }\nMAIN { return f(); }")
    opened.replace("return level", "return ddx(level)")
    assert (opened.codes, opened.rechecked) == (["wrong-stage"], ["f"])
    opened.replace("ddx(level)", "level")
    assert opened.codes == []


def test_calls_that_fan_out_are_not_followed_one_by_one():
    chain = "".join(f"float f{n + 1}(float x) {{ return f{n}(x) + f{n}(x + 1); }}\n" for n in range(60))
    source = f"float f0(float x) {{ return ddx(x); }}\n{chain}MAIN {{ return f60(level); }}"
    assert shader("vert", source).codes == ["wrong-stage"]


DERIVED = "return ddx(level);"


@pytest.mark.parametrize(
    "body",
    [
        f"if (count > 1 && count < 1) {DERIVED}",
        f"if (count > 4) if (count == 2) {DERIVED}",
        f"if (count > 1) return 0; if (count > 2) {DERIVED}",
        f"bool many = count > 1; if (many && !many) {DERIVED}",
        f"if (shift.x < shift.y && shift.y < shift.x) {DERIVED}",
        f"if ((count & 1) == 2) {DERIVED}",
        f"if (count - count) {DERIVED}",
        f"if (count == 1) switch (count) {{ case 2: {DERIVED} }}",
        f"if (count) {{ if (shift.x) return 0; }} if (count && shift.x) {DERIVED}",
        "if (count < 1) return over(count);",
        "float d = ddx(level); if (count > 1 && count < 1) return d;",
        "float d = 0; if (count) d = ddx(level); if (!count) return d;",
        "if (ddx(level) > 0) return level * uv.x; else return uv.x * level;",
        "if (ddx(level) > 0) { return 1; }",
        "return ddx(level) > 0 ? level : level;",
        "float d = ddx(level); return d - d;",
        "return day.SampleLevel(smooth, uv, 0, shift - shift);",
    ],
)
def test_what_algebra_removes_is_no_error(body):
    check_verdict("vert", f"float over(uint n) {{ if (n > 1) {DERIVED} return 0; }} MAIN {{ {body} return 1; }}", "")


@pytest.mark.parametrize(
    "body",
    [
        f"if (count > 1 && count < 3) {DERIVED}",
        f"if (level > 0.25 && level < 0.26) {DERIVED}",
        f"if (count > 1) return 0; if (shift.x > 2) {DERIVED}",
        f"if (shift.x < shift.y) {DERIVED}",
        f"if ((count & 6) == 2) {DERIVED}",
        f"if (count == 1) switch (count) {{ case 1: sink[0] = 1; case 2: {DERIVED} }}",
        f"if (count) {{ if (shift.x) return 0; }} if (count && shift.y) {DERIVED}",
        f"uint n = count; if (n > 1) {{ n = shift.x; if (n < 1) {DERIVED} }}",
        "if (ddx(level) > 0) return level - uv.x; else return uv.x - level;",
    ],
)
def test_conditions_that_some_values_pass_keep_the_error(body):
    check_verdict("vert", f"MAIN {{ {body} return 1; }}", "wrong-stage: only for pixel")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("switch (count) { case 1: t = night; break; }", "invalid-resource-use"),
        ("switch (count) { case 1: t = night; break; default: t = day; break; }", "invalid-resource-use"),
        ("switch (count) { case 1: t = night; break; default: t = night; }", ""),
        ("for (uint i = 0; i < count; i++) t = night;", "invalid-resource-use"),
        ("for (uint i = 0; i < 2; i++) t = night;", ""),
        ("[unroll] for (uint i = 0; i < count; i++) { if (level > i) break; sink[i] = 1; }", "invalid-loop"),
        ("[unroll] for (uint i = 0; i < count; i++) { sink[i] = 1; break; }", ""),
    ],
)
def test_switches_and_loops_that_run_time_values_decide(body, expected):
    check_verdict("frag", f"MAIN {{ Texture2D t = day; {body} return t.Load(0); }}", expected)
