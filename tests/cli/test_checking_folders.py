import json
import re
import shlex
import sys
from concurrent import futures
from pathlib import Path

import pytest

from shader_lsp.cli import parallel
from shader_lsp.cli.arguments import build_parser
from shader_lsp.cli.main import main
from shader_lsp.workspace.files.names import has_shared_extension, language_from_name

REPOSITORY = Path(__file__).parents[2]
BAD = '#version 450\n#include "lib.glsl"\nint n = nope;\n'
MANY = {"lib.glsl": "int shared_fault = 1 / 0;\n", **{f"s/{number:02}.frag": BAD for number in range(24)}}


def test_all_cores_give_what_one_gives(folder, monkeypatch):
    sizes = []

    class Pool(futures.ProcessPoolExecutor):
        def __init__(self, size, **options):
            sizes.append(size)
            super().__init__(size, **options)

    monkeypatch.setattr(futures, "ProcessPoolExecutor", Pool)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 3)
    folder.write(MANY)
    status, text = folder.run("check", ".")
    assert (status, text, sizes) == (*folder.run("check", ".", "--jobs", "1"), [3])
    assert text.endswith("25 files checked: 24 errors, 1 warning\n")


def test_one_process_does_it_all_where_no_more_can_start(folder, monkeypatch):
    def refuse(*arguments, **options):
        raise NotImplementedError

    monkeypatch.setattr(futures, "ProcessPoolExecutor", refuse)
    folder.write(MANY)
    assert folder.run("check", ".", "--jobs", "2")[1].endswith("25 files checked: 24 errors, 1 warning\n")


def test_progress_shows_on_a_terminal_alone(folder, capsys, monkeypatch):
    folder.write({"a.frag": "", "b.frag": ""})
    monkeypatch.setenv("TERM", "xterm")
    main(["check", "."])
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["check", "."])
    shown = capsys.readouterr().err.split("\r")
    assert "checked 2 of 2 files" in shown
    assert shown[-2].isspace()


def test_exclude_holds_for_folders_and_for_the_hook(folder):
    folder.write({"shader-lsp.toml": 'exclude = ["vendor/"]', "vendor/a.frag": "int n = nope;", "b.frag": ""})
    assert [folder.run("check", path)[0] for path in (".", "vendor/a.frag")] == [0, 1]
    hook = (REPOSITORY / ".pre-commit-hooks.yaml").read_text()
    program, *arguments = shlex.split(re.search("entry: (.*)", hook)[1])
    assert (program, folder.run(*arguments, "vendor/a.frag", "b.frag")[0]) == ("shader-lsp", 0)


@pytest.mark.parametrize("name", ["a.frag", "a.rgen", "a.HLSL", "a.gsh", "a.wesl", "a.cs", "a.fs", "a.py"])
def test_the_hook_takes_the_files_that_are_surely_shaders(name):
    pattern = re.search("files: '(.*)'", (REPOSITORY / ".pre-commit-hooks.yaml").read_text())[1]
    assert bool(re.search(pattern, name)) == bool(language_from_name(name) and not has_shared_extension(name))


def test_sarif(folder):
    folder.write({"my shaders/a.frag": "#version 450\nint é;\nint n;\nint n;\n", "gone.frag": b"\0a"})
    log = json.loads(folder.run("check", "--format", "sarif", ".")[1])
    (run,) = log["runs"]
    rules = {rule["id"]: rule["shortDescription"]["text"] for rule in run["tool"]["driver"]["rules"]}
    assert log["version"] == "2.1.0"
    assert [result["ruleId"] for result in run["results"]] == [
        "unreadable-file",
        "invalid-character",
        "redeclared-name",
    ]
    assert rules.keys() == {result["ruleId"] for result in run["results"]}
    last = run["results"][-1]
    assert last["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20shaders/a.frag"},
        "region": {"startLine": 4, "startColumn": 5, "endLine": 4, "endColumn": 6},
    }
    assert last["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 3


def test_the_manual_has_every_command_and_option():
    manual = "".join((REPOSITORY / "docs" / name).read_text() for name in ("command-line.md", "settings.md"))
    commands = next(action.choices for action in build_parser()._actions if action.dest == "command")
    options = {
        action.option_strings[0] for each in commands.values() for action in each._actions if action.option_strings
    }
    assert [name for name in commands if f"shader-lsp {name}" not in manual] == []
    assert [name for name in options - {"-h"} if not re.search(rf"{name}\b", manual)] == []
