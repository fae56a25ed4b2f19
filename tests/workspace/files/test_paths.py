"""One file is one file, however it is spelt and however it is encoded."""

import json
import os
from pathlib import Path

import pytest

from shader_lsp.cli.main import main
from shader_lsp.workspace.files.paths import normal_path, spelt_like
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.settings.values import placed_in
from shader_lsp.workspace.workspace import Workspace

ONCE = "#pragma once\nfloat f() { return 1.0; }\n"


def shader(*names, body="f();"):
    return "#version 450\n" + "".join(f'#include "{name}"\n' for name in names) + f"void main() {{ {body} }}\n"


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def link(name, target):
    if os.name == "nt":
        pytest.skip("making a link takes a privilege on Windows")
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).symlink_to(Path(target).absolute())


@pytest.fixture
def check(capsys):
    def check(*arguments):
        main(["check", "--format", "json", *arguments])
        entries = json.loads(capsys.readouterr().out)
        return [(each["path"], each["code"]) for entry in entries for each in entry["diagnostics"]]

    return check


def test_pragma_once_holds_across_letter_case(check):
    write({"Inc/Once.glsl": ONCE, "a.frag": shader("Inc/Once.glsl", "inc/ONCE.glsl", "INC\\once.glsl")})
    assert check("a.frag") == []


def test_pragma_once_holds_across_links(check):
    write({"inc/once.glsl": ONCE, "a.frag": shader("inc/once.glsl", "alias.glsl", "linked/once.glsl")})
    link("alias.glsl", "inc/once.glsl")
    link("linked", "inc")
    assert check("a.frag") == []


def test_letter_case_counts_only_where_the_disk_says_so():
    write({"Inc/Once.glsl": ONCE})
    other = str(Path("inc/once.GLSL").absolute()).swapcase()
    assert normal_path("Inc/Once.glsl").endswith(str(Path("Inc/Once.glsl")))
    assert (normal_path(other) == normal_path("Inc/Once.glsl")) is Path(other).exists()


def test_a_linked_shader_has_the_includes_and_settings_of_the_links_place(check):
    write(
        {
            "store/a.frag": shader("near.glsl", body="f(); float x = GAIN;"),
            "store/near.glsl": "#error the wrong one\n",
            "game/near.glsl": ONCE,
            "game/shader-lsp.toml": "defines.GAIN = 2.0\n",
        }
    )
    link("game/a.frag", "store/a.frag")
    assert check("game/a.frag") == []


def test_a_linked_shader_falls_back_on_those_of_its_own_place(check):
    files = {"a.frag": shader("near.glsl", body="f(); float x = GAIN;"), "shader-lsp.toml": "defines.GAIN = 2.0\n"}
    write({f"store/{name}": text for name, text in {**files, "near.glsl": ONCE}.items()})
    link("game/a.frag", "store/a.frag")
    assert check("game/a.frag") == []


def test_a_linked_settings_file_speaks_of_the_links_folder(check):
    write({"store/common.toml": 'include_dirs = ["inc"]\nexclude = ["old"]\n', "game/inc/x.h": ONCE})
    write({"game/a.frag": shader("x.h"), "game/x/x.h": "#error\n", "game/old/b.frag": "wrong"})
    link("game/shader-lsp.toml", "store/common.toml")
    assert check("game") == []


def test_paths_are_shown_in_the_users_spelling(check, tmp_path):
    write({"real/a.frag": shader("inc/b.glsl"), "real/inc/b.glsl": "float f() { return x; }"})
    link("alias", "real")
    assert ("alias/inc/b.glsl", "undeclared-name") in check("alias/a.frag")
    assert spelt_like(normal_path("real/inc/b.glsl"), [str(tmp_path / "alias")]) == str(tmp_path / "alias/inc/b.glsl")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le", "utf-16-be"])
def test_every_kind_of_file_is_read_by_its_mark(check, encoding):
    mark = "" if encoding == "utf-8-sig" else "\ufeff"
    files = {
        "a.frag": shader("b.h", body="f(); float x = GAIN + y;") + "\0",
        "b.h": f"// é\n{ONCE}\0",
        "shader-lsp.toml": "defines.GAIN = 2.0\n",
    }
    write({name: (mark + text).encode(encoding) for name, text in files.items()})
    assert check("a.frag") == [("a.frag", "undeclared-name")]


def test_files_that_are_not_text_get_one_message_each(check):
    write({"a.frag": b"\x03\x02\x23\x07\0\0\1\0\xff", "b.frag": b"\xff\xfea\0b", "shader-lsp.toml": b"\xff\xfea"})
    found = [("shader-lsp.toml", "invalid-setting"), ("a.frag", "unreadable-file"), ("b.frag", "unreadable-file")]
    assert check("a.frag", "b.frag") == found


def test_a_file_has_the_editors_settings_of_the_innermost_folder():
    write({"game/inc/a.h": "", "game/tools/a.frag": ""})
    workspace, game, tools = Workspace(), normal_path("game"), normal_path("game/tools")
    wanted = Settings(include_dirs=("${workspaceFolder:main}/inc", "${workspaceFolder}/gone"))
    placed, complaints = placed_in(wanted, tools, {"main": game})
    assert placed.include_dirs == (normal_path("game/inc"), normal_path("game/tools/gone"))
    assert complaints == [f"there is no include folder '{placed.include_dirs[1]}'"]
    workspace.folder_defaults = {tools: placed, game: Settings(entry="main")}
    assert workspace.defaults_for(normal_path("game/tools/a.frag")) is placed
    assert workspace.defaults_for(normal_path("game/inc/a.h")).entry == "main"
    assert workspace.defaults_for(normal_path("gamer/a.frag")) is workspace.defaults


def test_includes_that_only_a_search_found_are_recorded():
    write({"src/a.frag": shader("near.h", "far.h"), "src/near.h": "", "src/x/far.h": ONCE, "y/far.h": ONCE})
    workspace = Workspace()
    workspace.indexes.folders = (normal_path(""),)
    plan = workspace.plan(workspace.files.read("src/a.frag"), Settings())
    workspace.run(plan, includes=(includes := workspace.includes_for(plan)))
    assert includes.guesses == {("far.h", normal_path("src")): [normal_path("src/x/far.h"), normal_path("y/far.h")]}
    assert not includes.is_stale()
    Path("y/far.h").unlink()
    assert includes.is_stale()


def test_a_linked_shader_has_the_stage_and_overrides_of_the_links_name(check):
    write({"store/1234": "#version 450\nvoid main() { discard; float x = GAIN; }\n"})
    write({"game/shader-lsp.toml": '[[overrides]]\nfiles = ["a.*"]\ndefines.GAIN = 2.0\n'})
    link("game/a.frag", "store/1234")
    link("game/a.vert", "store/1234")
    assert [path for path, _ in check("game")] == ["game/a.vert"]


def test_a_missing_include_folder_is_a_warning_in_the_settings_file(capsys):
    write({"a.frag": shader(body=""), "inc/b.h": "", "shader-lsp.toml": 'include_dirs = ["inc", "gone"]\n'})
    assert main(["check", "a.frag"]) == 0
    assert "shader-lsp.toml:1:25: warning: there is no include folder" in capsys.readouterr().out


def test_a_character_that_breaks_the_settings_file_is_named(capsys):
    write({"a.frag": shader(body=""), "shader-lsp.toml": "entry =\xa0'main'\n"})
    assert (main(["check", "a.frag"]), "U+00A0 (no-break space)" in capsys.readouterr().out) == (1, True)
