"""`init`, `completion` and `check --format github`."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from shader_lsp.cli.main import main

VULKAN = "#version 450\n#extension GL_GOOGLE_include_directive : require\nlayout(push_constant) uniform P { int n; };\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)

    def run(*arguments, files=None):
        for name, text in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, "utf-8")
        return main(arguments), "".join(capsys.readouterr())

    return run


def written(folder="."):
    return tomllib.loads(Path(folder, "shader-lsp.toml").read_text("utf-8"))


def test_init_writes_down_the_guesses_so_that_none_is_left(run):
    files = {
        "fx/a.hlsl": '#include "noise/value.hlsli"\n#include "/Game/sky.hlsli"\nfloat f() { return noise() + sky(); }',
        "bibliothèque/noise/value.hlsli": "float noise() { return 1; }",
        "game/sky.hlsli": "float sky() { return 1; }",
    }
    assert "guessed-include" in run("check", ".", files=files)[1]
    assert run("init")[0] == 0
    assert written() == {"format": 1, "include_dirs": ["bibliothèque"], "virtual_paths": {"/Game/": "game"}}
    assert run("check", ".") == (0, "3 files checked: 0 errors, 0 warnings\n")


def test_init_leaves_out_a_folder_that_would_change_another_include(run):
    files = {
        "sky/a.hlsl": '#include "fog.hlsli"\n',
        "sea/b.hlsl": '#include "common.hlsli"\nfloat f() { return wave; }',
        "sea/own/common.hlsli": "static float wave;",
        "lib/deep/fog.hlsli": "",
        "lib/deep/common.hlsli": "",
    }
    assert run("init", files=files)[0] == 0
    assert written() == {"format": 1}


@pytest.mark.parametrize(("other", "target"), [(VULKAN, "vulkan"), ("#version 330\nuniform float a;", None)])
def test_init_sets_a_target_only_if_every_shader_has_it(run, other, target):
    run("init", "s", files={"s/a.frag": f"{VULKAN}void main() {{}}", "s/b.frag": f"{other}void main() {{}}"})
    assert written("s").get("target") == target


def test_init_overwrites_nothing_and_hides_nothing(run):
    status, said = run("init", files={"shader-lsp.toml": "# mine", "inner/a.wgsl": ""})
    assert (status, "exists already" in said, Path("shader-lsp.toml").read_text()) == (2, True, "# mine")
    status, said = run("init", "inner")
    assert (status, "would hide it" in said, Path("inner/shader-lsp.toml").exists()) == (2, True, False)


@pytest.mark.parametrize(("folder", "reason"), [(".", "no shaders"), ("missing", "no folder")])
def test_init_needs_shaders(run, folder, reason):
    status, said = run("init", folder, files={"quake.shader": "textures/wall { surfaceparm nolightmap }"})
    assert (status, reason in said, Path("shader-lsp.toml").exists()) == (2, True, False)


def test_an_annotation_counts_from_the_top_of_the_repository(run, monkeypatch):
    run("check", "-j1", "missing.frag", files={".git/HEAD": "", "fx/a,b.frag": "#version 450\nfloat x = nope;\n"})
    monkeypatch.chdir("fx")
    assert run("check", "--format", "github", "a,b.frag") == (
        1,
        "::error title=shader-lsp (undeclared-name),file=fx/a%2Cb.frag,line=2,endLine=2,col=11,endColumn=15"
        "::fx/a,b.frag:2:11: 'nope' is not declared\n1 file checked: 1 error, 0 warnings\n",
    )


def test_an_annotation_keeps_notes_and_the_shaders_text_on_its_one_line(run):
    files = {"a.frag": "#version 450\nfloat x;\nfloat x;\n", "b.frag": "#version 450\n#error 100%0A::notice::\n"}
    twice, error, _ = run("check", "--format", "github", "-j1", ".", files=files)[1].splitlines()
    assert "%0Aa.frag:2:7: " in twice
    assert "100%250A::notice::" in error


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "tcsh", "powershell"])
def test_each_shell_gets_a_script_with_the_options(run, shell):
    status, script = run("completion", shell)
    assert status == 0
    assert "warnings-as-errors" in script


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [("che", "check"), ("check --format gi", "github"), ("check --stage fr", "frag"), ("tree l", "lit.frag")],
)
def test_bash_completes(run, typed, offered):
    script = run("completion", "bash", files={"lit.frag": ""})[1]
    ask = f"COMP_WORDS=(shader-lsp {typed}); COMP_CWORD={len(typed.split())}; _shtab_shader_lsp; echo ${{COMPREPLY[@]}}"
    assert subprocess.run(["bash"], input=f"{script}\n{ask}", capture_output=True, text=True).stdout == f"{offered}\n"
