import pytest

from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace
from tests.support.edits import check_statement_edits
from tests.support.snippets import Shader
from tests.support.unity import LIT, STAGES, fragment, shader

KERNEL = "RWTexture2D<float4> Result;\n[numthreads(8, 8, 1)] void {}(uint3 id : SV_DispatchThreadID) {{ {} }}\n"


def codes_of(found):
    return [each[0] for each in found]


def demand(condition):
    return f"#if !({condition})\n#error not so\n#endif"


def test_a_fault_in_shared_code_is_reported_once_at_its_own_line(check):
    assert [each[:2] for each in check(LIT.replace("ToClip(position)", "ToClip(positon)"))] == [("undeclared-name", 20)]


def test_an_include_block_reaches_only_the_programs_within_its_braces(check):
    program = f"Pass {{ HLSLPROGRAM\n{STAGES}float4 frag() : SV_Target {{ return a + b; }}\nENDHLSL }}"
    shared = "HLSLINCLUDE\nfloat {};\nENDHLSL\n".format
    text = f'Shader "A" {{ SubShader {{ {shared("b")} {program} }} SubShader {{ {program} }} {shared("a")} }}'
    ((_, line, message),) = check(text)
    assert (line, message.split("'")[1]) == (13, "b")


def test_only_a_cgprogram_gets_includes_by_itself(check, install):
    install()
    assert check(fragment("return _Time;", kind="CG")) == []
    assert codes_of(check(fragment("return _Time;"))) == ["undeclared-name"]


@pytest.mark.parametrize(
    ("pragmas", "condition", "arguments"),
    [
        ("", "SHADER_API_D3D11 && SHADER_API_DESKTOP && UNITY_VERSION == 202135 && SHADER_TARGET == 25", ()),
        ("#pragma target 4.5", "SHADER_TARGET == 45 && UNITY_PASS_META", ()),
        ("#pragma only_renderers gles3 metal", "SHADER_API_METAL && !SHADER_API_D3D11", ()),
        ("", "SHADER_API_VULKAN && !SHADER_API_D3D11", ("-DSHADER_API_VULKAN",)),
        ("#pragma multi_compile_local_fragment A B\n#pragma multi_compile __ C", "A && !B && !C", ()),
        ("#pragma shader_feature A\n#pragma shader_feature B C // D", "!A && B", ()),
        ("#pragma multi_compile A B", "B && !A", ("--variant", "B=1")),
        ("#pragma multi_compile_fwdadd", "POINT && !SPOT", ()),
        ("// #pragma multi_compile A B", "!A", ()),
        ('#include_with_pragmas "keys.hlsl"', "A && FROM_KEYS", ()),
        ('#include "keys.hlsl"', "!A && FROM_KEYS", ()),
    ],
)
def test_macros(project, check, pragmas, condition, arguments):
    project.write({"Assets/keys.hlsl": "#pragma multi_compile A B\n#define FROM_KEYS 1\n"})
    state = 'Tags { "LightMode" = "Meta" }'
    assert check(fragment(before=f"{pragmas}\n{demand(condition)}", state=state), *arguments) == []
    assert codes_of(check(fragment(before=f"{pragmas}\n{demand(f'!({condition})')}", state=state), *arguments))


def test_a_picked_keyword_is_defined_only_in_the_passes_that_have_it(check):
    text = LIT.replace("_Tint * 2", "_Tnit").replace("half4 frag() ", "#ifdef _GLOW_ON\n#error\n#endif\nhalf4 frag() ")
    assert check(text) == []
    assert codes_of(check(text, "--variant", "_GLOW_ON=1")) == ["undeclared-name"]


def test_a_keyword_can_be_tested_with_if(check):
    assert check(fragment("if (RED) return 1; return 0;", "#pragma dynamic_branch _ RED")) == []


def test_code_that_asks_for_its_stage_is_checked_in_each(check):
    assert codes_of(check(fragment(before="#ifdef SHADER_STAGE_VERTEX\nfloat x = y;\n#endif"))) == ["undeclared-name"]


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("fragment frag", "fragment farg", "invalid-entry-point", "there is no function 'farg'; did you mean 'frag'?"),
        (" : POSITION", "", "invalid-semantic", "'position' needs a semantic"),
        ("#pragma fragment frag", "", "invalid-pragma", "this program has no '#pragma fragment'"),
        ("#pragma vertex", "#pragma multi_compil A\n#pragma vertex", "invalid-pragma", "did you mean 'multi_compile'?"),
    ],
)
def test_pragmas_and_entry_points(check, old, new, code, words):
    ((found, _, message),) = check(fragment().replace(old, new))
    assert found == code
    assert words in message


def test_an_inactive_pragma_names_nothing(check):
    assert check(fragment(before="#ifdef SHADER_API_METAL\n#pragma geometry absent\n#endif")) == []


def test_a_surface_shader(check, install):
    install()
    code = "#pragma surface surf Lambert\nstruct Input { float2 uv; INTERNAL_DATA };\n"
    code += "void surf(Input i, inout SurfaceOutput o) { o.Albedo = ObjectToClip(0).rgb; }"
    text = f'Shader "A" {{ SubShader {{ CGPROGRAM\n{code}\nENDCG }} }}'
    assert check(text) == []
    assert (
        "'LightingLambret' for this lighting model; did you mean 'Lambert'?"
        in check(text.replace("bert", "bret"))[0][2]
    )
    assert codes_of(check(text.replace("Lambert", "Lambert vertex:bend"))) == ["invalid-entry-point"]
    assert codes_of(check(shader(code, "CG"))) == ["misplaced-statement"]


def test_each_kernel_has_its_own_macros(check):
    text = "#pragma kernel Small NAME=Small SIZE=1\n#pragma kernel Large NAME=Large SIZE=4\n"
    text += KERNEL.format("NAME", "float2 v = 0; Result[id.xy] = v[SIZE];")
    assert [each[:2] for each in check(text, name="a.compute")] == [("index-out-of-range", 4)]


def test_a_kernel_needs_its_function_and_its_size(check):
    text = "#pragma kernel Main\n" + KERNEL.format("Main", "")
    assert check(text, name="a.compute") == []
    assert "no function 'Mian'" in check(text.replace("kernel Main", "kernel Mian"), name="a.compute")[0][2]
    assert "numthreads" in check(text.replace("[numthreads(8, 8, 1)]", ""), name="a.compute")[0][2]


def test_use_dxc_brings_wave_intrinsics(check):
    assert codes_of(check(fragment("return WaveActiveSum(1.0);"))) == ["unavailable-feature"]
    assert check(fragment("return WaveActiveSum(1.0);", "#pragma use_dxc")) == []


@pytest.mark.parametrize(
    ("pragmas", "is_dxc"),
    [
        ("#pragma use_dxc d3d11 metal", True),
        ("#pragma use_dxc vulkan", False),
        ("#pragma use_dxc\n#pragma never_use_dxc", False),
        ("#pragma require WaveBasic", True),
        ("#pragma require Native16Bit\nfloat16_t small;", True),
    ],
)
def test_includes_are_told_of_dxc(check, pragmas, is_dxc):
    assert check(fragment(before=f"{pragmas}\n#if defined(UNITY_COMPILER_DXC) != {is_dxc:d}\n#error\n#endif")) == []


def test_a_mobile_platform_has_textures_with_a_precision(check):
    text = fragment(before="Texture2D_half a; sampler2D_float b;")
    assert check(text, "--variant", "SHADER_API_METAL=1") == []
    assert codes_of(check(text)) == ["unknown-type"] * 2


def test_a_cgprogram_needs_no_include_to_reach_clip_space(check, install):
    install()
    assert check(fragment("return UnityObjectToClipPos(0);", kind="CG")) == []


def test_a_name_that_unity_upgrades_is_a_warning(check, install):
    install()
    ((code, _, message),) = check(fragment("return _Object2World[0];", kind="CG"))
    assert (code, "'unity_ObjectToWorld'" in message) == ("renamed-built-in", True)


def test_a_kernel_in_glsl_is_said_to_be_unchecked(check):
    text = "#pragma kernel main\nGLSLPROGRAM\n#version 430\nlayout(local_size_x = 8) in;\nENDGLSL\n"
    assert codes_of(check(text, name="a.compute")) == ["not-checked"]


@pytest.mark.parametrize(
    ("declared", "variable", "is_wrong"),
    [
        ("Color) = (1,1,1,1)", "half3 _A", False),
        ("Range(0, 1)) = 1", "int _A", False),
        ('Any) = ""', "Texture3D _A", False),
        ('2D) = ""', "sampler2D _A", False),
        ("Float) = 1", "static float4 _A", False),
        ("Color) = (1,1,1,1)", "float _A", True),
        ("Float) = 1", "cbuffer B { float4 _A; }", True),
        ("Float) = 1", "sampler2D _A", True),
        ('2D) = ""', "float4 _A", True),
        ('Cube) = ""', "sampler2D _A", True),
        ('2D) = ""', "Texture2DArray _A", True),
    ],
)
def test_a_property_and_its_variable_agree_in_type(check, declared, variable, is_wrong):
    found = check(fragment(before=f"{variable};", properties=f'_A ("", {declared}'))
    assert [each[:2] for each in found] == [("property-type-mismatch", 1)] * is_wrong


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ("float4 a; half b;", None),
        (None, None),
        ("float b; float4 a;", "has 'float b' here where pass 'Pass 0' has 'float4 a'"),
        ("float4 a;", "has nothing here where pass 'Pass 0' has 'float b'"),
    ],
)
def test_the_passes_share_one_material_buffer(check, second, words):
    def program(members):
        buffer = f"cbuffer UnityPerMaterial {{ {members} }}" if members else ""
        return f"Pass {{ HLSLPROGRAM\n{buffer}\n{STAGES}float4 frag() : SV_Target {{ return 1; }}\nENDHLSL }}"

    first = program("float4 a; float b;")
    found = check(f'Shader "A" {{ SubShader {{ {first} {program(second)} }} SubShader {{ {program("int c;")} }} }}')
    assert [(code, line, words in said) for code, line, said in found] == [
        ("material-buffer-mismatch", 8, True)
    ] * bool(words)


@pytest.mark.parametrize(
    "encode", [str.encode, lambda it: it.replace("\n", "\r\n").encode("utf-8-sig"), lambda it: it.encode("utf-16")]
)
def test_formatting_indents_shaderlab_and_formats_its_programs(project, encode):
    flat = "\n".join(each if "#" in each else each.lstrip() for each in LIT.split("\n")).replace(") * _Tint", ")*_Tint")
    project.write({"Assets/a.shader": encode(flat), ".editorconfig": "[*]\nindent_size = 4\n"})
    assert project.run("format", "Assets/a.shader")[0] == 0
    assert (project.root / "Assets/a.shader").read_bytes() == encode(LIT)


def test_formatting_trims_the_lines_around_the_code(project):
    project.write({"Assets/a.shader": LIT.replace("HLSLPROGRAM\n", "HLSLPROGRAM \n\t\n").replace("{\n", "{ \n")})
    project.run("format", "Assets/a.shader")
    assert (project.root / "Assets/a.shader").read_text() == LIT.replace("HLSLPROGRAM\n", "HLSLPROGRAM\n\n")


def test_formatting_leaves_what_does_not_parse(project):
    text = LIT.replace("Cull [_Cull]", "  Cull").encode()
    project.write({"Assets/a.shader": text})
    project.run("format", "Assets/a.shader")
    assert (project.root / "Assets/a.shader").read_bytes() == text


def work_of_edit(project, text, old, new):
    """For each program, the segments that are read again and the items that are checked again."""
    workspace, path = Workspace(), str(project.root / "Assets/a.shader")
    for version in (text, text.replace(old, new)):
        cut = workspace.cut(SourceFile(path, version), Settings())
        found = [workspace.analyze(each.file, Settings()) for each in cut.parts.values()]
    return [(each.unit.segments_read, len(each.rechecked)) for each in found]


@pytest.mark.parametrize("value", ["2", "missing"])
def test_an_edit_to_shared_code_is_read_and_checked_once(project, value):
    assert work_of_edit(project, LIT, "ToClip(position)", f"ToClip(position * {value})") == [(1, 1), (0, 0)]


def test_many_passes_do_not_push_one_another_out_of_the_cache(project):
    project.write({"Assets/b.hlsl": "static const int SIZE = PASS;\nint size() { return SIZE; }\n"})
    passes = "".join(f'Pass {{ HLSLPROGRAM\n#define PASS {n}\n#include "b.hlsl"\nENDHLSL }}' for n in range(9))
    text = f'Shader "A" {{ HLSLINCLUDE\nfloat f() {{ return 0.5; }}\nENDHLSL SubShader {{ {passes} }} }}'
    assert work_of_edit(project, text, "0.5", "1.5") == [(1, 1), *[(0, 0)] * 8]


def test_an_edit_within_a_function_reuses_its_other_statements():
    body = "".join(f"    a += {n};\n" for n in range(12))
    text = f"#pragma multi_compile _ ON\nfloat main(float a : A) : SV_Target {{\n{body}    return a;\n}}\n"
    assert Shader(text, "a.hlsl").analysis.options.dialect == "unity"
    statements = ["a = b;", "for (int b = 0; b < 2; b++) {}", "float c < int d = 1; >;", "a = <b>;", "float e { }"]
    assert check_statement_edits(20, "a.hlsl", text, statements, 20) > 5
