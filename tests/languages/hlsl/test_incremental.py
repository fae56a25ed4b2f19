from pathlib import Path

import pytest

from shader_lsp.semantics.model.options import Stage
from tests.support.edits import check_random_edits
from tests.support.grammars import check_same_trees_as_lark, shift_reduce_conflicts
from tests.support.snippets import Shader, open_shader

EXAMPLE = (Path(__file__).parents[3] / "examples" / "fog.hlsl").read_text("utf-8")
HEADER = """\
#pragma once
#pragma pack_matrix(row_major)
#define SLOT(kind, n) register(kind##n)
namespace lib {
    typedef uint Id;
    enum class Kind : uint { Spot, Sun = 4 };
    template<typename T, int N = 2> struct Row {
        T sum() { T total = (T)0; for (int i = 0; i < N; i++) total += at[i]; return total; }
        T operator[](uint i) { return at[i]; }
        T at[N];
    };
    template<typename T> T twice(T x) { return x + x; }
    template<> bool twice<bool>(bool x) { return x; }
}
struct Base { float3 color; };
struct Lamp : Base { lib::Id id : 12; uint : 4; float power(float gain = 2); };
"""
MAIN = """\
#include "lib.hlsli"
using namespace lib;
static const int COUNT = 1 + 2;
float exposure;
cbuffer Scene : SLOT(b, 0) { float3x4 turn; Row<float2, COUNT> row; Kind kind; }
[[vk::binding(1)]] StructuredBuffer<Lamp> lamps;
ByteAddressBuffer bytes;
float Lamp::power(float gain) { return twice(color.r) * gain; }
float slope(float x) { return ddx(x); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Lamp Lamp = lamps[(Id)-uv.x];
    float total = row.sum().x + row[1].y + (exposure) - 1;
    [branch] if (kind == Kind::Sun && COUNT < 4) { total += bytes.Load<float>(0); }
    switch (Lamp.id) { case 0: discard; default: break; }
    return twice(slope(total) * Lamp.power()) * 1.xxxx + turn._m00;
}
"""
FRAGMENTS = [
    "<",
    ">",
    "::",
    ": 3",
    "template<typename T>",
    "namespace lib {",
    "using namespace lib;",
    "struct Lamp;",
    "typedef float exposure;",
    "static const int Id = 1;",
    "#pragma pack_matrix(column_major)",
    "#define COUNT __COUNTER__",
    "float gain;",
    "float twice(float x) { return slope(x); }",
    "float first() { Row<float2, 3> r; return twice(r.sum().x); }",
    "template<> struct Row<float2, 3> { int other; };",
    "technique T { pass P { } }",
    "[numthreads(1, 1, 1)]",
    "main(0);",
]
FILES = {"main.hlsl": MAIN, "lib.hlsli": HEADER}


@pytest.mark.parametrize("text", [MAIN, EXAMPLE])
def test_the_subjects_are_sound(text):
    assert Shader(text, "main.hlsl", FILES).codes == []


@pytest.mark.parametrize("seed", range(16))
def test_random_edits_give_what_a_fresh_analysis_gives(seed):
    check_random_edits(seed, "main.hlsl", FILES if seed % 4 else {"main.hlsl": EXAMPLE}, FRAGMENTS)


def test_our_driver_builds_larks_trees():
    check_same_trees_as_lark("hlsl", Shader(MAIN, "main.hlsl", FILES).analysis.unit.items)


def test_the_only_conflict_is_the_dangling_else(caplog):
    assert shift_reduce_conflicts("hlsl", caplog) == ["ELSE"]


FUNCTIONS = """
    static const float GAIN = 2.0;
    struct S { float x; };
    template<typename T> T twice(T v) { return v + v; }
    namespace n {
    float a(float x, float y = 1) { return x * GAIN; }
    float b(S s) { return twice(s.x); }
    }
    float c() { return n::a(1.0); }
    float d() { return twice(3.0f); }
"""


@pytest.mark.parametrize(
    ("old", "new", "rechecked"),
    [
        ("x * GAIN", "x + GAIN", ["n::a"]),
        ("x * GAIN;", "x * ", ["n::a"]),
        ("x * GAIN", "ddx(x)", ["n::a"]),
        ("float y = 1", "float y = 2", ["n::a", "c"]),
        ("float x; }", "float x, y; }", ["n::b"]),
        ("GAIN = 2.0", "GAIN = 3.0", ["n::a"]),
        ("twice(s.x)", "\n\n twice(s.x) + 1", ["n::b"]),
        ("twice(3.0f)", "twice(4.0f)", ["d"]),
        ("v + v", "v * 2", ["twice", "n::b", "d"]),
    ],
)
def test_an_edit_redoes_only_what_it_affects(old, new, rechecked):
    shader = open_shader(FUNCTIONS, name="test.hlsl")
    shader.replace(old, new)
    assert (shader.analysis.unit.segments_read, shader.rechecked) == (1, rechecked)


def test_an_edit_reads_no_header_again():
    shader = Shader(MAIN, "main.hlsl", FILES, stage=Stage.FRAGMENT)
    shader.replace("(exposure) - 1", "(exposure) - 2")
    assert (shader.analysis.unit.segments_read, shader.rechecked) == (1, ["main"])
