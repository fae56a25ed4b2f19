import pytest

from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.store import normal_path
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace
from tests.support.hlsl import check, check_line, value_of


@pytest.mark.parametrize(
    ("condition", "settings"),
    [
        ("__HLSL_VERSION == 2021 && !defined(__spirv__) && true", {}),
        ("__HLSL_VERSION == 2018", {"hlsl_version": 2018}),
        ("__HLSL_ENABLE_16_BIT", {"enable_16bit_types": True}),
        ("__spirv__", {"target": Target.VULKAN}),
        ("__SHADER_TARGET_MAJOR == 6 && __SHADER_TARGET_MINOR == 2", {"shader_model": "6.2"}),
        ("__SHADER_TARGET_STAGE == __SHADER_STAGE_MESH", {"stage": Stage.MESH}),
        ('__has_include("here.hlsli") && !__has_include("gone.hlsli")', {"files": {"here.hlsli": ""}}),
        ("!__has_feature(lasers)", {}),
    ],
)
def test_what_is_predefined(condition, settings):
    assert value_of("holds", f"#if {condition}\nstatic const int holds = 1;\n#endif", **settings) == 1


def test_the_counter_makes_distinct_names():
    check("""
        #define JOINED(a, b) a##b
        #define JOIN(a, b) JOINED(a, b)
        #define PAD uint JOIN(pad, __COUNTER__)
        struct S { PAD; PAD; };
        uint f(S s) { return s.pad0 + s.pad1; }
    """)


def test_pragmas_and_warnings():
    check("""
        #pragma quality high
        # 12 "blur.hlsl"
        #pragma warning(disable: 3557)
        _Pragma("dxc diagnostic push")
        #warning not tuned yet
        //^ warning-directive: not tuned yet
        #define GAIN 1
        #define GAIN 2
        //^ macro-redefined
    """)


def test_macros_may_open_and_close_a_cbuffer():
    check("""
        #define BEGIN(name, slot) cbuffer name : register(b##slot) {
        #define END }
        BEGIN(Material, 1)
            float4 tint;
        END
        float4 f() { return tint; }
    """)


@pytest.mark.parametrize("name", [r"Shared\Lights.hlsli", "shared/lights.HLSLI", r"..\src\SHARED\\lights.hlsli"])
def test_includes_written_on_windows(tmp_path, name):
    (folder := tmp_path / "src" / "Shared").mkdir(parents=True)
    (folder / "Lights.hlsli").write_text("static const int LIGHTS = 4;")
    file = SourceFile(normal_path(tmp_path / "src" / "a.hlsl"), f'#include "{name}"\nstatic float a[LIGHTS];')
    analysis = Workspace().analyze(file, Settings())
    assert (analysis.diagnostics, len(analysis.unit.includes)) == ([], 1)


def test_a_missing_include_silences_what_it_may_have_declared():
    check("""
        #include "engine.hlsli"
        //^ missing-include
        float f(Surface s) { return shade(s) * (Scale)-1; }
    """)


def test_the_pragma_operator_acts_as_the_directive():
    shader = check("""
        #define ORDER(order) _Pragma(#order)
        ORDER(pack_matrix(row_major))
        cbuffer Rows { float2x4 a; float end; }
    """)
    assert "row_major" in shader.analysis.blocks[0].struct.members[0].qualifiers.layout


def test_the_pragma_operator_needs_a_string():
    check_line("_Pragma(once)", "invalid-directive", "needs one string")


def test_blanks_may_follow_a_continuation():
    check('#define TWO 1 + \\ \t\n 1\n// a comment \\ \n that goes on\n_Static_assert(TWO == 2, "");')


def test_a_condition_takes_characters_and_binary_numbers():
    check("#if 'a' != 97 || '\\n' != 0b1010\n#error\n#endif")


def test_a_pragma_holds_from_its_own_place_within_a_declaration():
    shader = check("""
        #define BY_ROWS(member) _Pragma("pack_matrix(row_major)") member; _Pragma("pack_matrix(column_major)")
        cbuffer Mixed { float2x4 a; BY_ROWS(float2x4 b) float2x4 c; }
    """)
    members = shader.analysis.blocks[0].struct.members
    assert ["row_major" in member.qualifiers.layout for member in members] == [False, True, False]
