import pytest

from shader_lsp.semantics.model.options import Target
from tests.support.hlsl_validation import check_verdict, shader


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        (
            "frag",
            "Texture2D a : register(t0); Texture2D b : register(t0); MAIN { return a[uv] + b[uv]; }",
            "overlapping-registers: 'b' shares register t0 with 'a'",
        ),
        ("frag", "Texture2D a : register(t0); Texture2D b : register(t0); MAIN { return a[uv]; }", ""),
        (
            "frag",
            "Texture2D a : register(t0); Texture2D b : register(t0); float4 pass(Texture2D t) { return 1; } MAIN "
            "{ return a[uv] + pass(b); }",
            "",
        ),
        ("frag", "Texture2D a : register(t0); Texture2D b : register(t0, space1); MAIN { return a[uv] + b[uv]; }", ""),
        (
            "frag",
            "Texture2D a[2][3] : register(t0); Texture2D b : register(t5); MAIN { return a[count][0][uv] + b[uv]; }",
            "overlapping-registers: t5",
        ),
        (
            "frag",
            "Texture2D a[2][3] : register(t0); Texture2D b : register(t6); MAIN { return a[count][0][uv] + b[uv]; }",
            "",
        ),
        (
            "frag",
            "Texture2D a[]; Texture2D b[]; MAIN { return a[0][uv] + b[0][uv]; }",
            "overlapping-registers: its own space",
        ),
        ("frag", "Texture2D a[]; Texture2D b : register(t5); MAIN { return a[0][uv] + b[uv]; }", ""),
        (
            "frag",
            "cbuffer A : register(b0) { float x; } cbuffer B : register(b0) { float y; } MAIN { return x + y; }",
            "overlapping-registers: b0",
        ),
    ],
)
def test_registers(stage, source, expected):
    check_verdict(stage, source, expected)


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("frag", "cbuffer B { float4 rows[4096]; } MAIN { return rows[count]; }", ""),
        ("frag", "cbuffer B { float4 rows[4097]; } MAIN { return rows[count]; }", "too-large: 65,552 bytes"),
        ("frag", "cbuffer B { float4 rows[4097]; } MAIN { return 1; }", ""),
        ("frag", "tbuffer B { float4 rows[4097]; } MAIN { return rows[count]; }", ""),
        ("frag", "float4 rows[4097]; MAIN { return rows[count]; }", "too-large: $Globals"),
        ("frag", "struct E { float4 rows[128]; }; StructuredBuffer<E> all; MAIN { return all[0].rows[count]; }", ""),
        (
            "frag",
            "struct E { float4 rows[129]; }; StructuredBuffer<E> all; MAIN { return all[0].rows[count]; }",
            "too-large: an element",
        ),
        ("comp", "groupshared float g[8192]; MAIN { g[id.x] = level; }", ""),
        ("comp", "groupshared float g[8192], h[1]; MAIN { g[id.x] = h[count]; }", "too-large: 32,772 bytes"),
        ("comp", "struct G { float a[5000], b[5000]; }; groupshared G g; MAIN { g.a[id.x] = level; }", ""),
        (
            "mesh",
            "groupshared float g[7169]; MAIN { SetMeshOutputCounts(3, 1); v[i].at = g[count]; }",
            "too-large: 28,672",
        ),
    ],
)
def test_sizes(stage, source, expected):
    check_verdict(stage, source, expected)


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("frag", "groupshared float g[4]; MAIN { return g[count]; }", "wrong-stage: has no group"),
        ("comp", "RasterizerOrderedBuffer<float> b; MAIN { b[0] = 1; }", "wrong-stage: only for pixel"),
        ("comp", "globallycoherent AppendStructuredBuffer<uint> b; MAIN { b.Append(1); }", "invalid-qualifier"),
        ("frag", "MAIN { day = night; return 1; }", "invalid-resource-use: cannot be assigned"),
        ("frag", "static Texture2D t; MAIN { t = day; return t[uv]; }", ""),
        (
            "frag",
            "MAIN { Texture2D t = day; if (count) t = night; return t[uv]; }",
            "invalid-resource-use: 'night' or 'day'",
        ),
        ("frag", "MAIN { Texture2D t = day; if (count) { t = night; return t[uv]; } return t[uv]; }", ""),
        ("frag", "MAIN { return (count ? day : night)[uv]; }", "invalid-resource-use: is chosen"),
        (
            "frag",
            "MAIN { Texture2D both[2] = { day, night }; return both[count][uv]; }",
            "invalid-resource-use: is chosen",
        ),
        (
            "frag",
            "Texture2D pick(bool b) { if (b) return day; return night; } MAIN { return pick(count)[uv]; }",
            "invalid-resource-use",
        ),
        ("frag", "Texture2D pick(bool b) { if (b) return day; return night; } MAIN { return pick(true)[uv]; }", ""),
        ("frag", "Texture2D all[2]; MAIN { Texture2D t = all[0]; if (count) t = all[1]; return t[uv]; }", ""),
        ("comp", "MAIN { uint own = 0; InterlockedAdd(own, 1); }", "invalid-resource-use: 'own' is neither"),
        (
            "comp",
            "void add(inout uint n) { InterlockedAdd(n, 1); } MAIN { add(counts[0]); }",
            "invalid-resource-use: a copy",
        ),
        ("comp", "void add(RWStructuredBuffer<uint> b) { InterlockedAdd(b[0], 1); } MAIN { add(counts); }", ""),
        ("comp", "RWTexture2D<uint2> t; MAIN { InterlockedAdd(t[id.xy].x, 1); }", "invalid-resource-use: is a scalar"),
        ("comp", "RWStructuredBuffer<uint2> b; MAIN { InterlockedAdd(b[0].x, 1); }", ""),
        ("frag", "Texture2D<uint> t; MAIN { return t.Sample(smooth, uv, shift); }", ""),
    ],
)
def test_uses(stage, source, expected):
    check_verdict(stage, source, expected)


@pytest.mark.parametrize(
    ("stage", "source", "expected"),
    [
        ("frag", "MAIN { return day.Sample(smooth, uv, int2(-8, 7)); }", ""),
        ("frag", "MAIN { return day.Sample(smooth, uv, int2(8, 0)); }", "invalid-argument: from -8 to 7"),
        ("frag", "MAIN { return day.Load(0, shift); }", "invalid-argument: must be a constant"),
        ("frag", "MAIN { return day.Gather(smooth, uv, shift); }", ""),
        ("frag", "float4 tap(int2 by) { return day.Sample(smooth, level, by); } MAIN { return tap(1); }", ""),
        (
            "frag",
            "float4 tap(int2 by) { return day.Sample(smooth, level, by); } MAIN { return tap(shift); }",
            "invalid-argument",
        ),
        (
            "frag",
            "MAIN { float4 sum = 0; for (int i = 0; i < 3; i++) sum += day.Sample(smooth, uv, i); return sum; }",
            "",
        ),
        ("frag", "Texture2D<uint> t; MAIN { return t.Sample(smooth, uv); }", "invalid-resource-use: 6.7"),
        ("comp", "groupshared float g; MAIN { InterlockedCompareStoreFloatBitwise(g, 0, 1); }", ""),
        ("comp", "MAIN { sink[0] = ddx(level); }", "unavailable-feature: 6.6"),
        ("comp", "MAIN { RWBuffer<float> b = ResourceDescriptorHeap[0]; b[0] = 1; }", "unavailable-feature: 6.6"),
        ("comp", "RWStructuredBuffer<uint64_t> b; MAIN { InterlockedAdd(b[0], 1); }", "unavailable-feature: 64-bit"),
    ],
)
def test_shader_model_6_5(stage, source, expected):
    check_verdict(stage, source, expected, shader_model="6.5")


def test_a_guess_gives_a_warning_and_vulkan_nothing():
    source = "Texture2D a : register(t0); Texture2D b : register(t0); MAIN { return a[uv] + b[uv]; }"
    assert shader("frag", source, target=None).codes == ["unsupported-use"]
    assert shader("frag", source, target=Target.VULKAN).codes == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("counts[counts.IncrementCounter()] = counts.DecrementCounter();", "invalid-resource-use: not both"),
        ("counts[counts.IncrementCounter()] = 1; if (false) counts.DecrementCounter();", ""),
    ],
)
def test_a_counter_goes_one_way(body, expected):
    check_verdict("comp", f"MAIN {{ {body} }}", expected)
