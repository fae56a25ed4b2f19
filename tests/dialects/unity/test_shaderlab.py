import random

import pytest

from shader_lsp.dialects import detector_for
from shader_lsp.source.text import SourceFile
from tests.support.unity import LIT, fragment


def in_pass(state):
    return f'Shader "A" {{\nSubShader {{\nPass {{\n{state}\nZWrite On\n}}\n}}\n}}\n'


def in_properties(line):
    return f'Shader "A" {{\nProperties {{\n_A ("", Float) = 1\n{line}\n_Z ("", Float) = 1\n}}\n}}\n'


@pytest.mark.parametrize(
    "text",
    [
        LIT,
        in_pass("cull off ztest lequal BLEND 1 One Zero, [_A] [_B] BlendOp Add, Max ColorMask rga 1 Offset -1, -.5"),
        in_pass("Stencil { Ref [_R] Comp Always Pass Replace ZFailBack IncrWrap } Conservative True ColorMask 0"),
        in_pass('PackageRequirements { "com.a.b": "[1.0,2.0]" "com.a.c" } Tags { LightMode = Vertex }'),
        in_pass("SetTexture [_T] { constantColor (1,1,1,1) combine one - texture * primary double, texture alpha }"),
        in_pass('Fog { Mode Off } Material { Diffuse [_C] } BindChannels { Bind "Color", color } /* a /* b */ c */'),
        in_properties('[Header(Wind, 3 m.s)][Space] Color ("é // CGPROGRAM", Range(-1, 1e2)) = 0.5'),
        in_properties('_T ("", 2DArray) = "" _V ("", Vector) = (0, 0, 0) _C ("", Cube) = "" { TexGen CubeReflect }'),
        in_properties('_Tiling ("", Vector, 2) = (1, 1, 0, 0)'),
        'Shader "A" { Category { Cull Off SubShader { GrabPass { "_G" } UsePass "B/C" } } Dependency "a" = "b" }',
    ],
)
def test_what_is_valid(check, text):
    assert check(text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (in_pass("Cul Off"), "'Cul' is not a command here; did you mean 'Cull'?"),
        (in_pass("Cull Bakc"), "not 'Bakc'; did you mean 'Back'?"),
        (in_pass("Cull"), "or a property in brackets after 'Cull'"),
        (in_pass("Blend One"), "expected a blend factor such as 'SrcAlpha' or a property in brackets after 'One'"),
        (in_pass("Blend 8 One One"), "the number of a render target goes from 0 to 7"),
        (in_pass("Cull Off;"), "ShaderLab has no semicolons"),
        (in_pass("#pragma target 3.0"), "a directive must stand inside a program"),
        (in_pass("Ref 1"), "'Ref' cannot stand here; it belongs in a Stencil block"),
        (in_pass('Fallback "B"'), "'Fallback' cannot stand here; it belongs in the Shader"),
        (in_pass('Tags { "A" = "B", "C" = "D" }'), "unexpected ','"),
        (in_pass('Name "A'), "this string is never closed"),
        (in_pass("Unknown { 1 { 2 } }"), "'Unknown' is not a command here"),
        (in_properties('_B ("", Float)'), "expected '=' after ')'"),
        (in_properties('_B ("", Flaot) = 1'), "did you mean 'Float'?"),
        (in_properties('_B ("", Color) = 1'), "expected '(', not '1'"),
        (in_properties('_B ("", 2D) = 1'), "expected a string, not '1'"),
        (in_properties("_B (Float) = 1"), "expected a string, not 'Float'"),
    ],
)
def test_one_slip_gives_one_error_on_its_line(check, text, message):
    ((code, line, said),) = check(text)
    assert (code, line) == ("syntax-error", 4)
    assert message in said


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("= 2\n    }\n", "= 2\n", ("unbalanced-brace", 4)),
        ("ENDHLSL\n        }\n        Pass", "ENDHLSL\n        Pass", ("unbalanced-brace", 23)),
        ('"Forward"\n', '"Forward"\n            }\n', ("unbalanced-brace", 25)),
        ("SubShader\n    {", "SubShader\n", ("syntax-error", 10)),
        ("Off\n}", "Off\n", ("unbalanced-brace", 2)),
        ("Pass\n        {\n            Name", "Pas\n        {\n            Name", ("syntax-error", 22)),
        ("_Tint.a; }\n            ENDHLSL", "_Tint.a; }\n", ("syntax-error", 44)),
        ("_Tint.a; }\n            ENDHLSL", "_Tint.a; }\n            ENDCG", ("syntax-error", 48)),
        ('Shader "Example/Lit"', "Shader", ("syntax-error", 2)),
        ("[_Cull]", "[_Cul]", ("unknown-property", 13)),
        ("Geometry+1", "Geomtry+1", ("unknown-tag", 12)),
        ('"Queue"', '"Qeue"', ("unknown-tag", 12)),
        ("_Glow (", "_Cull (", ("duplicate-property", 8)),
    ],
)
def test_a_broken_frame_leaves_the_programs_checked(check, old, new, expected):
    assert old in LIT
    found = check(LIT.replace(old, new).replace("return ToClip", "return ToClap"))
    assert [each[:2] for each in found if "ToClap" not in each[2]] == [expected]
    assert len(found) == 2


def test_a_marker_in_a_comment_is_none(check):
    assert check(fragment(before="// ENDHLSL\n/* HLSLPROGRAM */", state="// CGPROGRAM")) == []


def test_glsl_is_said_to_be_unchecked(check):
    assert [each[0] for each in check(in_pass("GLSLPROGRAM\nvec3 x;\nENDGLSL"))] == ["not-checked"]


@pytest.mark.parametrize(
    "text", ['Shader "A" {' + "Category {" * 300, in_pass("Cull Of\n" * 200), in_pass("HLSLINCLUDE\nENDHLSL\n" * 257)]
)
def test_limits(text):
    container = detector_for("unity").cutter("a.shader", text)(SourceFile("a.shader", text))
    assert "limit-exceeded" in {each.code for each in container.diagnostics}


def test_no_mutation_breaks_the_container():
    pieces = [*'{}()[]",=#\n', "/*", "*/", "//", "Pass", "HLSLPROGRAM", "ENDHLSL", "CGINCLUDE", "Shader", "2D", "\0"]
    cutter, dice = detector_for("unity").cutter("a.shader", LIT), random.Random(20)
    for _ in range(300):
        text = LIT
        for _ in range(dice.randint(1, 4)):
            at = dice.randrange(len(text) + 1)
            text = text[:at] + dice.choice([*pieces, ""]) + text[at + dice.choice((0, 0, 1, 9, 90, 9000)) :]
        container = cutter(SourceFile("a.shader", text))
        ranges = [(each.location.start, each.location.end) for each in container.diagnostics]
        ranges += (*container.foldable(), *container.comments(), *((it.start, it.end) for it in container.links()))
        for section in container.sections():
            assert section.whole[0] <= section.heading[0] <= section.heading[1] <= section.whole[1], text
            ranges.append(section.whole)
        for offset in (dice.randrange(len(text) + 1) for _ in range(8)):
            ranges += [found[:2]] if (found := container.explain(offset)) else []
            ranges += [(found.start, offset)] if (found := container.suggest(offset)) else []
        ranges += (each[:2] for each in container.layout().code)
        assert all(0 <= start <= end <= len(text) for start, end in ranges), text
