import json

import pytest

from tests.support.unity import CORE, LIT, STAGES, fragment

USES_BUILT_IN = fragment("return ObjectToClip(_Time);", '#include "UnityCG.cginc"', kind="CG")


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"Assets/Lib/x.hlsl": "float x;"}, "Assets/Lib/x.hlsl"),
        ({"Packages/com.a.b/x.hlsl": "float x;"}, "Packages/com.a.b/x.hlsl"),
        (
            {"Packages/B/x.hlsl": "float x;", "Packages/B/package.json": '{"name": "com.a.b"}'},
            "Packages/com.a.b/x.hlsl",
        ),
        ({"Library/PackageCache/com.a.b@3f2a/x.hlsl": "float x;"}, "/Packages/com.a.b/x.hlsl"),
        (
            {"Far/x.hlsl": "float x;", "Packages/manifest.json": '{"dependencies": {"com.a.b": "file:../Far"}}'},
            "Packages/com.a.b/x.hlsl",
        ),
        (
            {
                "Library/PackageCache/com.a.b@1.0.0/x.hlsl": "float x;",
                "Library/PackageCache/com.a.b@2.0.0/x.hlsl": "float y;",
                "Packages/packages-lock.json": '{"dependencies": {"com.a.b": {"version": "1.0.0"}}}',
                "Packages/manifest.json": "[not json",
            },
            "Packages/com.a.b/x.hlsl",
        ),
        (
            {"Packages/com.a.b/x.hlsl": "float x;", "Library/PackageCache/com.a.b@1/x.hlsl": "?"},
            "Packages/com.a.b/x.hlsl",
        ),
    ],
)
def test_includes_are_found_with_no_settings(project, check, files, name):
    project.write(files)
    assert check(fragment("return x;", f'#include "{name}"')) == []


@pytest.mark.parametrize(
    "data",
    [
        "Unity/Hub/Editor/2021.3.5f1/Editor/Data",
        "Unity/Hub/Editor/2021.3.5f1-arm64/Unity.app/Contents",
        "Unity 2021.3.5f1/Editor/Data",
    ],
)
def test_the_projects_editor_is_found_in_its_usual_places(check, install, data):
    install(data)
    assert check(USES_BUILT_IN) == []


def test_the_hub_may_have_been_told_another_place(project, check, install):
    install("Elsewhere/2021.3.5f1/Editor/Data")
    project.write({".machine/UnityHub/secondaryInstallPath.json": json.dumps(str(project.root / ".machine/Elsewhere"))})
    assert check(USES_BUILT_IN) == []


def test_without_the_editor_there_is_one_note_and_slips_are_still_caught(check, install):
    install("Unity/Hub/Editor/2022.1.0f1/Editor/Data")
    ((code, line, message),) = check(USES_BUILT_IN)
    assert (code, line) == ("absent-unity-files", 3)
    assert "CGIncludes" in message
    slipped = check(USES_BUILT_IN.replace("return Object", "fixed4 c = 0; c.q = 1; return Object"))
    assert [each[0] for each in slipped] == ["absent-unity-files", "invalid-swizzle"]


def test_without_the_package_all_passes_share_one_note(project, check):
    (project.root / CORE).unlink()
    assert {each[0] for each in check(LIT)} == {"missing-include"}
    (project.root / CORE).parent.rmdir()
    ((code, line, message),) = check(LIT)
    assert (code, line) == ("absent-unity-files", 15)
    assert "'com.example.pipeline'" in message
    assert json.loads(project.run("check", "--format", "json", "Assets/a.shader")[1])[0]["checked"] == "partly"


def test_passes_that_each_lack_something_share_one_note(check):
    passes = (f"Pass {{ CGPROGRAM\n{STAGES}float4 frag() : SV_Target {{ return {n}; }}\nENDCG }}" for n in range(3))
    assert [each[0] for each in check(f'Shader "A" {{ SubShader {{ {" ".join(passes)} }} }}')] == ["absent-unity-files"]


@pytest.mark.parametrize("code", ["float x;", "float4 f() { return _Time; }"])
def test_a_header_has_the_note_for_what_its_includer_lacks(project, code):
    project.write({"Assets/a.shader": fragment(before='#include "b.cginc"', kind="CG"), "Assets/b.cginc": code})
    found = project.check("Assets/b.cginc")
    assert [each["code"] for each in found if each["path"] == "Assets/b.cginc"] == ["absent-unity-files"]


def test_an_unknown_macro_may_be_spelt_as_one_of_fxcs_types(check):
    text = "float tex, s;\nstruct Picture { TEXTURE2D(tex); float4 read(SAMPLER(s)) { return 1; } };\n"
    assert [each[0] for each in check(text, name="a.hlsl")] == ["not-checked"]


def test_a_template_of_shader_graph_gets_one_note(check):
    text = "void f(Varyings input) {\n$splice(Copy)\n$Inputs.uv0: output.uv0 = input.uv0;\n}\n"
    ((code, _, message),) = check(text, name="a.template.hlsl")
    assert (code, "template" in message) == ("not-checked", True)


def test_a_header_is_read_in_the_pass_that_includes_it(project):
    text = LIT.replace("half4 frag() ", '#include "depth.hlsl"\nhalf4 frag() ')
    project.write({"Assets/a.shader": text, "Assets/depth.hlsl": "float f() { return _Tint.a + _Tnit.a; }"})
    assert {each["message"].split("'")[1] for each in project.check("Assets/depth.hlsl")} == {"_Tnit"}


def test_a_custom_function_is_not_flooded(project, check):
    text = "void Sun_half(out half3 Out) { Light sun = GetMainLight(); Out = sun.color * _Gain; }\n"
    assert [each[0] for each in check(text, name="sun.hlsl")] == ["not-checked"]
    urp = "Library/PackageCache/com.unity.render-pipelines.universal@12.1.0/ShaderLibrary/Lighting.hlsl"
    project.write({urp: "struct Light { half3 color; };\nLight GetMainLight() { return (Light)0; }\n"})
    assert "unknown-member" in [each[0] for each in check(text.replace("color", "colour"), name="sun.hlsl")]


@pytest.mark.parametrize(
    ("name", "text", "dialect"),
    [
        ("Assets/a.hlsl", "float x;", "unity"),
        ("Tools/a.hlsl", "float x;", None),
        ("Tools/a.cginc", "float x;", "unity"),
        ("Tools/a.hlsl", '#include "Packages/com.a.b/c.hlsl"', "unity"),
    ],
)
def test_which_files_are_unitys(project, name, text, dialect):
    project.write({name: text})
    assert project.context(name)["dialect"] == dialect
