import json

import pytest

SHADER = "Game/Plugins/Fx/Blur/Shaders/Private/Blur.usf"
TEXT = """
    #include "/Engine/Public/Platform.ush"
    #include "/Plugin/Blur/Public/Weights.ush"
    #include "/Project/Tint.ush"
    float4 MainPS() : SV_Target { return EngineScale * Weight * ProjectTint; }
"""
PROJECT = {
    "Game/Game.uproject": '{"EngineAssociation": "5.3"}',
    "Game/Shaders/Tint.ush": "float4 ProjectTint;",
    "Game/Plugins/Fx/Blur/Blur.uplugin": "{}",
    "Game/Plugins/Fx/Blur/Shaders/Public/Weights.ush": "float Weight;",
    SHADER: TEXT,
}


@pytest.fixture
def project(folder, monkeypatch):
    """No engine is installed, whatever the machine has."""
    for name in ("HOME", "USERPROFILE", "PROGRAMDATA", "PROGRAMFILES"):
        monkeypatch.setenv(name, str(folder.root / ".machine"))
    folder.write(PROJECT)
    return folder


def install(project, place=".machine/Epic Games/UE_5.3", text="float EngineScale;"):
    project.write({f"{place}/Engine/Shaders/Public/Platform.ush": text})


@pytest.mark.parametrize("way", ["usual", "source tree", "launcher", "registered"])
def test_the_three_kinds_of_path_are_mapped(project, way):
    place = {"usual": ".machine/Epic Games/UE_5.3", "source tree": "."}.get(way, ".elsewhere")
    install(project, place)
    where = str(project.root / place)
    if way == "launcher":
        listed = {"InstallationList": [{"AppName": "UE_5.3", "InstallLocation": where}]}
        project.write({".machine/Epic/UnrealEngineLauncher/LauncherInstalled.dat": json.dumps(listed)})
    elif way == "registered":
        project.write({".machine/.config/Epic/UnrealEngine/Install.ini": f"[Installations]\n5.3={where}\n"})
    assert project.check(SHADER) == []


def test_without_the_engine_there_is_one_note_and_slips_are_still_caught(project):
    (note,) = project.check(SHADER)
    assert (note["code"], note["line"]) == ("absent-unreal-files", 1)
    assert "'/Engine/'" in note["message"] and "virtual_paths" in note["message"]
    project.write({SHADER: TEXT.replace("ProjectTint", "ProjectTint.q")})
    assert project.codes(SHADER) == ["absent-unreal-files", "invalid-swizzle"]


def test_a_file_that_a_mapped_folder_lacks_is_an_error(project):
    install(project)
    project.write({SHADER: TEXT.replace("Weights", "Wieghts")})
    assert project.codes(SHADER) == ["missing-include"]


def test_what_the_engine_generates_is_one_note(project):
    install(
        project, text='#include "/Engine/Generated/GeneratedUniformBuffers.ush"\nstatic float EngineScale = View.a;'
    )
    assert project.codes(SHADER) == ["absent-unreal-files"]


def test_a_module_may_map_another_name(project):
    install(project)
    code = 'Dir = Combine(Base, TEXT("Shaders")); AddShaderSourceDirectoryMapping(TEXT("/Soft"), Dir);'
    project.write({"Game/Plugins/Fx/Blur/Source/Blur/Private/Blur.cpp": code})
    project.write({SHADER: TEXT.replace("/Plugin/Blur/", "/Soft/")})
    assert project.check(SHADER) == []


def test_the_text_of_a_custom_node_is_not_flooded(project):
    project.write({"Game/Shaders/Node.ush": "float3 color = Input * 2;\nreturn color;"})
    assert project.codes("Game/Shaders/Node.ush") == ["not-checked"]


@pytest.mark.parametrize("text", ["", "[", '{"EngineAssociation": 5}', '{"EngineAssociation": "\\u0000"}', "[" * 9999])
def test_a_broken_manifest_is_as_none(project, text):
    project.write({"Game/Game.uproject": text})
    assert project.codes(SHADER) == ["absent-unreal-files"]
