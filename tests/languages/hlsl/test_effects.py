"""HLSL as FXC takes it: Direct3D 9's samplers, its leniencies, and effects."""

import pytest

from tests.support.effects import DIRECT3D_9, DIRECT3D_11
from tests.support.snippets import check_diagnostics, open_shader


def check(source, **options):
    return check_diagnostics(source, name="a.fx", **options)


@pytest.mark.parametrize("text", [DIRECT3D_9, DIRECT3D_11])
def test_a_sound_effect_is_fully_checked(text):
    shader = check(text, lints=True)
    assert shader.analyzed.coverage()[0].value == "fully"
    assert {each.function.name for each in shader.analysis.module.entry_points} == {"Place", "Paint"}


@pytest.mark.parametrize(
    ("name", "text", "is_fxc"),
    [
        ("a.fx", "float x;", True),
        ("a.hlsl", "float x;", False),
        ("a.hlsl", "sampler2D s; float4 f() { return tex2D(s, 0); }", True),
        ("a.hlsl", "float4 main() : COLOR { return 1; }", True),
        ("a.hlsl", "technique T { pass P { } }", True),
        ("a.hlsl", "struct sampler2D { float x; }; float4 tex2D(sampler2D s) { return s.x; }", False),
        ("a.fx", "template <typename T> T f(T x) { return x; }", False),
    ],
)
def test_the_compiler_is_inferred(name, text, is_fxc):
    shader = check_diagnostics(text, name=name)
    assert (shader.analysis.options.switch("hlsl_version") == "fxc") is is_fxc


def test_the_setting_wins_over_the_code(folder):
    folder.write({"old.hlsl": "sampler2D s;", "new.hlsl": "uint f() { return WaveGetLaneIndex(); }"})
    assert folder.codes("old.hlsl", "new.hlsl") == []
    assert folder.codes("old.hlsl", "--hlsl-version", "2021") == ["unavailable-feature"]
    assert [each["severity"] for each in folder.check("new.hlsl", "--hlsl-version", "fxc")] == ["error"]


def test_leniencies():
    check("""
        static const float COUNT = 4;
        static const int2 SIZE = int2(2, 3);
        float weights[COUNT], rows[SIZE.y];
        Texture2D image;
        StructuredBuffer<float> values;
        float gain;
        FLOAT f(float2 a, float2 b) {
            for (int i = 0; i < weights.Length; i++) { gain += weights[i]; }
            uint2 size = image.Length;
            float2 both = a && b ? a : b;
            return i + both.x + size.y + values.Length + rows[2] + 1f;
        }
    """)


def test_what_fxc_refuses_too():
    check("""
        sampler2D flat;
        Texture1D row;
        static const int2 SIZE = int2(2, 3);
        float rows[SIZE.y];
        float4 f(float2 uv) {
            float a = rows[3];
            //^ index-out-of-range
            uint b = row.Length.y;
            //^ invalid-swizzle
            return tex2Dlod(flat, uv);
            //^ no-overload
        }
    """)


@pytest.mark.parametrize(
    ("text", "old", "new", "code", "words"),
    [
        (DIRECT3D_9, "Paint(0.5)", "Pain(0.5)", "undeclared-name", "did you mean 'Paint'"),
        (DIRECT3D_9, "Paint(0.5)", "Paint()", "no-overload", "1 uniform argument"),
        (DIRECT3D_9, "compile ps_3_0", "compile vs_3_0", "invalid-state", "needs a"),
        (DIRECT3D_9, "ps_3_0", "ps_3_7", "invalid-state", "not a profile"),
        (DIRECT3D_9, "MinFilter", "MinFiltr", "invalid-state", "did you mean 'MinFilter'"),
        (DIRECT3D_9, "LINEAR", "LINEER", "undeclared-name", "did you mean 'LINEAR'"),
        (DIRECT3D_9, "ZEnable", "ZEnabled", "invalid-state", "a pass has no state"),
        (DIRECT3D_9, "float gain) : COLOR", "float gain)", "invalid-semantic", "needs a semantic"),
        (DIRECT3D_9, "uv : TEXCOORD0, uniform", "uv : UV, uniform", "invalid-semantic", "no semantic 'UV'"),
        (DIRECT3D_9, "string UIName", "UIName", "syntax-error", "needs a type"),
        (DIRECT3D_11, "SetBlendState(Additive", "SetBlendState(Smooth", "type-mismatch", "'BlendState'"),
        (DIRECT3D_11, "ps_5_0, Paint()", "Paint()", "no-overload", "a profile and a call"),
    ],
)
def test_one_slip_gives_one_error(text, old, new, code, words):
    assert old in text
    (found,) = open_shader(text.replace(old, new), name="a.fx").diagnostics
    assert (found.code, words in found.message) == (code, True), found.message
