import pytest

from tests.support.effects import DIRECT3D_9, RESHADE


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_an_effect_needs_neither_settings_nor_reshades_headers(folder, encode):
    folder.write({"a.fx": encode(RESHADE)})
    assert folder.check("a.fx") == []
    assert folder.run("check", "--strict", "a.fx")[0] == 0


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("Width = ", "Widht = ", "invalid-state", "did you mean 'Width'"),
        ("RGBA16F", "RGBA16G", "undeclared-name", "not a value of 'Format'"),
        ("RGBA16F", "R32U", "invalid-state", "needs 'sampler2D<uint>'"),
        ("Reader { Texture = Half; ", "Reader { ", "invalid-state", "needs its 'Texture'"),
        ("Glow::Reader", "Reader", "undeclared-name", "'Reader'"),
        ("Glow::Reader", "Glow::Half", "no-overload", "tex2D"),
        ("ui_min = 0.0", "ui_min = Missing", "undeclared-name", "'Missing'"),
        ("uniform float Gain", "const float Gain", "invalid-qualifier", "'static'"),
        ("PixelShader = Paint", "PixelShader = Pain", "undeclared-name", "did you mean 'Paint'"),
        ("VertexShader = PostProcessVS;", "", "invalid-pass", "needs 'VertexShader'"),
        ("DispatchSizeY = BUFFER_HEIGHT / 16;", "", "invalid-pass", "needs 'DispatchSizeY'"),
        ("= Paint;", "= Paint; RenderTarget = Glow::Half;", "sampled-target", "samples 'Half'"),
        ("= Paint;", "= Paint; RenderTarget = ReShade::BackBufferTex;", "invalid-pass", "comes from the game"),
        ("return sum", "tex2Dstore(Glow::Writer, 0, sum); return sum", "invalid-pass", "only a compute shader"),
        ("return sum", "return fmod(sum, 2)", "unavailable-feature", "fmod"),
    ],
)
def test_a_slip_is_named(folder, old, new, code, words):
    assert old in RESHADE
    folder.write({"a.fx": RESHADE.replace(old, new)})
    found = folder.check("a.fx")
    assert (found[0]["code"], words in found[0]["message"]) == (code, True), found
    assert {each["code"] for each in found} == {code}


def test_the_real_header_wins_over_ours(folder):
    text = '#include "ReShade.fxh"\nstatic const float A = OWN;'
    folder.write({"Shaders/ReShade.fxh": "#define OWN 1", "Shaders/Pack/a.fx": text})
    assert folder.check("Shaders/Pack/a.fx") == []


def test_a_renderer_can_be_picked(folder):
    folder.write({"a.fx": RESHADE + "#if __RENDERER__ == 0x9000\nstatic float old = missing;\n#endif\n"})
    assert folder.codes("a.fx", "--variant", "__RENDERER__=0xb000") == []
    assert folder.codes("a.fx", "--variant", "__RENDERER__=0x9000") == ["undeclared-name"]


@pytest.mark.parametrize(
    ("files", "dialect"),
    [
        ({"a.fx": DIRECT3D_9}, None),
        ({"a.fx": "float x;"}, None),
        ({"a.hlsl": "static int x = BUFFER_WIDTH;"}, None),
        ({"a.fx": "texture T { Width = 1; };"}, "reshade"),
        ({"a.fxh": 'uniform float Time < source = "timer"; >;'}, "reshade"),
        ({"reshade-shaders/Shaders/a.fx": "float x;"}, "reshade"),
        ({"a.fx": '#include "b.fxh"', "b.fxh": "static int x = BUFFER_WIDTH;"}, "reshade"),
        ({"lib/a.fxh": "float x;", "b.fx": RESHADE + "// to compile a bit faster"}, "reshade"),
        ({"lib/a.fxh": "float x;", "b.fx": DIRECT3D_9}, None),
    ],
)
def test_which_files_are_reshades(folder, files, dialect):
    folder.write(files)
    assert folder.context(next(iter(files)))["dialect"] == dialect


def test_a_header_that_nothing_includes_may_need_its_includer(folder):
    demanding = "#pragma once\n#ifndef SIZE\n#error define SIZE\n#endif\nstatic int a = SIZE * BUFFER_WIDTH;"
    slipped = "static int gain = BUFFER_WIDTH * Strength;\nstatic int b = gian;"
    folder.write({"a.fxh": demanding, "b.fxh": slipped})
    assert folder.codes("a.fxh") == ["not-checked"]
    assert [(each["code"], each["line"]) for each in folder.check("b.fxh")] == [
        ("not-checked", 1),
        ("undeclared-name", 2),
    ]
