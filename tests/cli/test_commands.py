import io
import json
import subprocess
import sys

import pytest

from shader_lsp.cli.main import main

BAD = "#version 450\nvoid main() {\n\tfloat x = nope; // café\n}\n"
BLOCK = "#version 450\nlayout(std140) uniform Camera { mat4 view; vec3 eye; };\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)

    def run(*arguments, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return main(arguments), capsys.readouterr().out

    return run


def test_check_underlines_the_place(run):
    assert run("check", "a.frag", files={"a.frag": BAD}) == (
        1,
        "a.frag:3:12: error: 'nope' is not declared [undeclared-name]\n"
        "    3 |     float x = nope; // café\n"
        "      |               ^^^^\n"
        "1 file checked: 1 error, 0 warnings\n",
    )


def test_colour_is_ours_alone(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    _, output = run("check", "a.frag", files={"a.frag": "float x = nope; // \x1b[2J"})
    assert "\x1b[1;31merror:" in output
    assert "\x1b[2J" not in output


@pytest.mark.parametrize(
    "content",
    [BAD.encode(), BAD.replace("\n", "\r\n").encode(), BAD.encode("utf-8-sig"), BAD.encode("latin-1")],
    ids=["plain", "crlf", "bom", "latin-1"],
)
def test_json_is_the_same_however_the_file_was_saved(run, content):
    _, output = run("check", "--format", "json", "./a.frag", files={"a.frag": content})
    place = {"path": "./a.frag", "line": 3, "column": 12, "endLine": 3, "endColumn": 16}
    what = {"severity": "error", "code": "undeclared-name", "message": "'nope' is not declared"}
    assert json.loads(output) == [{"path": "./a.frag", "checked": "fully", "diagnostics": [place | what]}]


def test_one_bad_input_does_not_stop_the_others(run):
    files = {"a.frag": BAD, "wide.frag": BAD.encode("utf-16-le"), "notes.txt": "hello"}
    status, output = run("check", "--format", "json", "gone.frag", "wide.frag", "notes.txt", "a.frag", files=files)
    found = [entry["diagnostics"][0] for entry in json.loads(output)]
    assert (status, [each["code"] for each in found]) == (2, [*["unreadable-file"] * 3, "undeclared-name"])
    assert "UTF-16" in found[1]["message"]


def test_a_folder_yields_its_shaders_but_not_its_c_sharp(run):
    files = {"src/a.frag": BLOCK, "src/b.cs": "class B {}", "src/c.cs": BLOCK, "src/d.txt": ""}
    status, output = run("check", "--format", "json", "src", files=files)
    assert (status, [entry["path"].replace("\\", "/") for entry in json.loads(output)]) == (
        0,
        ["src/a.frag", "src/c.cs"],
    )


def test_includes_defines_and_the_path_of_an_error_in_a_header(run):
    files = {"a.frag": "#include <h.glsl>\n", "lib/h.glsl": "float x = VALUE;"}
    assert run("check", "-I", "lib", "-D", "VALUE=2.0", "a.frag", files=files)[0] == 0
    _, output = run("check", "--format", "json", "-I", "lib", "a.frag")
    assert [each["path"] for each in json.loads(output)[0]["diagnostics"]] == ["lib/h.glsl", "a.frag"]


def test_warnings_as_errors(run):
    assert run("check", "a.frag", files={"a.frag": "int x = 1 / 0;"})[0] == 0
    assert run("check", "--warnings-as-errors", "a.frag")[0] == 1


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"void main() { discard; }")))
    status, output = run("check", "--stage", "vert", "-")
    assert (status, output.startswith("-:1:15: error")) == (1, True)


def test_layout(run):
    status, output = run("layout", "--format", "json", "a.frag", files={"a.frag": BLOCK})
    (block,) = json.loads(output)[0]["blocks"]
    assert (status, block["name"], block["rule"], block["size"]) == (0, "Camera", "std140", 80)
    assert block["members"][1] == {"name": "eye", "type": "vec3", "offset": 64, "size": 12, "align": 16, "members": []}
    assert "Camera: uniform block, std140, 80 bytes (4 of padding)" in run("layout", "a.frag")[1]


def test_tree_prints_despite_errors(run):
    status, output = run("tree", "a.frag", files={"a.frag": BAD})
    assert (status, "Function Definition: main(" in output) == (1, True)


@pytest.mark.parametrize("arguments", [["check"], ["check", "--stage", "pixel", "a"], ["check", "-D", "1=2", "a"]])
def test_a_wrong_call(run, arguments):
    with pytest.raises(SystemExit, match="2"):
        run(*arguments)


def test_checking_never_imports_the_protocol(tmp_path):
    (tmp_path / "a.frag").write_text(BLOCK)
    command = [sys.executable, "-X", "importtime", "-m", "shader_lsp", "check", tmp_path / "a.frag"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert ("shader_lsp.cli" in imports, "lsprotocol" in imports) == (True, False)


def sarif_results(run, *arguments, files=None):
    return json.loads(run("check", "--format", "sarif", *arguments, files=files)[1])["runs"][0]["results"]


def test_sarif_escapes_braces_and_links(run):
    (result,) = sarif_results(run, "a.frag", files={"a.frag": "#version 450\n#error {0} a[1](2) b[3]\n"})
    assert "{{0}} a\\[1\\](2) b[3]" in result["message"]["text"]


def test_sarif_points_only_to_the_users_files(run):
    files = {"a.frag": "void mainImage(out vec4 c, vec2 p) { iTime = 1.0; }\n", "b.frag": "#define A 2\n"}
    arguments = "--prelude", "shadertoy", "a.frag"
    assert "shadertoy.glsl" in run("check", "--format", "json", *arguments, files=files)[1]
    results = [*sarif_results(run, *arguments), *sarif_results(run, "-D", "A=1", "b.frag")]
    places = [place for each in results for place in (*each["locations"], *each["relatedLocations"])]
    assert {place["physicalLocation"]["artifactLocation"]["uri"] for place in places} == set(files)


@pytest.mark.parametrize(
    "command",
    ["check", "check --format json", "check --format sarif", "layout --emit rust", "tree", "preprocessed", "spirv"],
)
def test_bytes_that_are_not_utf_8_never_reach_the_output(run, command):
    text = BLOCK.encode() + b'// \x83\x65\xe9\n#pragma caf\xe9\n#include "caf\xe9.h"\n#error caf\xe9\nint caf\xe9;\n'
    status, output = run(*command.split(), "a.frag", files={"a.frag": text})
    assert (status, "\\udc" in output, "internal-error" in output) == (1, False, False)
