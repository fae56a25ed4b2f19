import json
import re
import subprocess
import sys
import tomllib
from dataclasses import fields
from pathlib import Path

import jsonschema
import pytest

from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.settings.model import Settings, editor_key
from shader_lsp.workspace.settings.project_file import project_schema, read_project_file

REPOSITORY = Path(__file__).parents[3]
TOML = "shader-lsp.toml"
MAIN = "#version 450\nvoid main() {}\n"
# Every key of format 1. Later releases must read this text unchanged, with the same meaning.
FORMAT_1 = """
format = 1
include_dirs = ["include"]
default_version = "330 core"
target = "opengl"
spirv_version = "1.3"
exclude = ["vendor/"]
pipelines = [["post/quad.glsl", "post/blur.glsl"]]

[defines]
TAPS = 4
SOFT = true
"HALVE(x)" = "((x) / 2)"

[virtual_paths]
"/Engine/" = "engine/shaders"

[severities]
division-by-zero = "error"

[[overrides]]
files = ["post/*.glsl"]
language = "glsl"
stage = "frag"
entry = "main"
preludes = ["host.glsl"]
variant = "high"
variants.low = { defines = { LEVEL = 0 } }
variants.high = { defines = { LEVEL = 1 }, stage = "frag", target = "opengl", entry = "main" }

[[overrides]]
files = ["quad.glsl"]
stage = "vert"
variants = {}

[[overrides]]
files = ["*.hlsl"]
hlsl_version = 2018
enable_16bit_types = true
shader_model = "6.6"
matrix_order = "row"
vulkan_layout = "dx"
"""
PROJECT = {
    TOML: FORMAT_1,
    "include/a.inc": "const int A = HALVE(TAPS) * SOFT;\n",
    "engine/shaders/b.inc": "const int B = 1;\n",
    "vendor/a.inc": "#error the wrong file\n",
    "vendor/b.inc": "#error the wrong file\n",
    "vendor/broken.frag": "broken",
    "host.glsl": "uniform float time;\n",
    "post/quad.glsl": "out vec3 uv;\nvoid main() {}\n",
    "post/blur.glsl": """
        #include <a.inc>
        #include "/Engine/b.inc"
        in vec2 uv;
        void main() { gl_FragDepth = time + float(A / (B - LEVEL)); }
        void newer() { bitCount(1); }
    """,
}
EXPECTED = [(3, "interface-mismatch", "warning"), (4, "division-by-zero", "error"), (5, "unavailable-feature", "error")]


async def test_every_key_and_the_server_and_the_command_line_agree(editor):
    await editor.start(PROJECT, options={"defines": {"TAPS": "nope"}, "stage": "comp"})
    await editor.open("post/blur.glsl")
    shown = await editor.expect("post/blur.glsl", *(code for _, code, _ in EXPECTED))
    found = editor.folder.check("post/blur.glsl")
    assert [(each["line"], each["code"], each["severity"]) for each in found] == EXPECTED
    assert [(each.range.start.line + 1, each.severity.name.lower(), each.message) for each in shown] == [
        (each["line"], each["severity"], each["message"]) for each in found
    ]
    context = await editor.context("post/blur.glsl")
    assert (context["settingsFile"], context["reasons"]["language"]) == (editor.uri(TOML), "shader-lsp.toml says so")


def test_the_nearest_file_alone_counts_and_flags_win(folder):
    shader = "#version 450\n#if defined(OUTER) || N != 2\n#error\n#endif\n"
    folder.write({TOML: "defines = { OUTER = 1 }", f"a/{TOML}": "defines = { N = 2 }", "a/b/c.frag": shader})
    assert folder.codes("a/b/c.frag") == []
    assert folder.codes("a/b/c.frag", "-DN=3") == ["error-directive"]


@pytest.mark.parametrize("saved", [lambda text: text.replace("\n", "\r\n"), lambda text: f"\ufeff# café\n{text}"])
def test_it_is_read_however_it_was_saved(folder, saved):
    folder.write({**PROJECT, TOML: saved(FORMAT_1).encode()})
    assert folder.codes("post/blur.glsl") == [code for _, code, _ in EXPECTED]


@pytest.mark.parametrize(
    ("text", "line", "marked", "message"),
    [
        (
            "# inclde_dirs = 1\ninclde_dirs = []",
            2,
            "inclde_dirs",
            "no setting 'inclde_dirs'; did you mean 'include_dirs'",
        ),
        ('stage = "pixel"', 1, "stage", "'stage' cannot be 'pixel'; it must be 'vert', "),
        ('include_dirs = "a"', 1, "include_dirs", "it must be a list of strings"),
        ("default_version = 300", 1, "default_version", "it must be a GLSL version"),
        ("enable_16bit_types = 1", 1, "enable_16bit_types", "true or false"),
        ("hlsl_version = 2020", 1, "hlsl_version", "2018, 2021 or 'fxc'"),
        ('defines = ["A"]', 1, "defines", "it must be a table"),
        ('[defines]\nA = 1\n"no name" = 1', 3, "no name", "not the name of a macro"),
        ("[defines]\nA = [1]", 2, "A", "'defines.A' cannot be [1]"),
        ('[severities]\nrecursion = "loud"', 2, "recursion", "'severities.recursion' cannot be 'loud'"),
        ('[severities]\nrecursoin = "off"', 2, "recursoin", "did you mean 'recursion'"),
        ("[variants.a]\nstage = 'vert'\n[variants.b]\nstage = 1", 4, "stage", "'variants.b.stage' cannot be 1"),
        ("variant = 'lwo'\n[variants.low]", 1, "variant", "no variant 'lwo'"),
        ("[[overrides]]\nfiles = []\nentry = 'a'\n[[overrides]]\nfiles = []\nentry = []", 6, "entry", "a string"),
        ("[[overrides]]\nfiles = []\n[[overrides]]\nentry = 'a'", 3, "overrides", "needs 'files'"),
        ("[overrides]\nfiles = []", 1, "overrides", "[[overrides]]"),
        ('pipelines = ["a.vert"]', 1, "pipelines", "a list of lists"),
        ("inlay_types = true", 1, "inlay_types", "no setting"),
        ("format = 2\nnovelty = 1", 1, "format", "upgrade"),
        ("a = 1\nstage = vert", 2, "", "not valid TOML"),
    ],
)
def test_a_wrong_key_or_value_is_named(folder, text, line, marked, message):
    folder.write({TOML: text, "a.frag": MAIN, "b.frag": MAIN})
    (found,) = folder.check(".")
    assert (found["path"], found["line"], found["code"]) == (TOML, line, "invalid-setting")
    assert text.split("\n")[line - 1][found["column"] - 1 : found["endColumn"] - 1] == marked
    assert message in found["message"]


def test_a_version_may_have_quotes_or_not(folder):
    folder.write({TOML: 'spirv_version = 1.3\nhlsl_version = "2018"\ndefault_version = 450', "a.frag": MAIN})
    assert folder.check("a.frag") == []


def test_a_number_keeps_its_digits():
    settings = read_project_file(SourceFile(f"/{TOML}", "shader_model = 6.10\ndefines.A = 2.0"), "/").settings
    assert (settings.shader_model, settings.defines) == ("6.10", {"A": "2.0"})


def test_the_rest_stands_beside_a_wrong_value(folder):
    folder.write({TOML: "stage = 1\n[defines]\nA = []\nB = 1", "a.frag": "#version 450\nint b = B;\n"})
    assert folder.codes("a.frag") == ["invalid-setting"] * 2


async def test_the_server_follows_the_file_on_disk_and_in_a_buffer(editor):
    await editor.start({TOML: "defins = { N = 1 }", "a.frag": "#version 450\nint n = N;\n"})
    await editor.open("a.frag")
    await editor.expect(TOML, "invalid-setting")
    await editor.expect("a.frag", "undeclared-name")
    editor.folder.write({TOML: "defines = { N = 1 }"})
    await editor.expect(TOML)
    await editor.expect("a.frag")
    editor.folder.write({TOML: "oops = 1\ndefines = { N = 1 }"})
    await editor.open(TOML, "toml")
    editor.type(TOML, "severities = { undeclared-name = 'warning' }")
    (warning,) = await editor.expect("a.frag", "undeclared-name")
    assert warning.severity.name == "Warning"


def test_severities(folder):
    files = {"lib.glsl": "int n = nope;\n", "a.frag": '#version 450\n#include "lib.glsl"\nvoid main() { int idle; }\n'}
    folder.write(files)
    assert folder.codes("a.frag") == ["undeclared-name", "include-error"]
    assert folder.run("check", "a.frag", "--severity", "undeclared-name=warning")[0] == 0
    folder.write({TOML: "[severities]\nundeclared-name = 'off'"})
    assert folder.codes("a.frag") == []
    assert folder.codes("a.frag", "--hints") == ["unused-variable"]
    assert folder.run("check", "a.frag", "--severity", "unused-variable=error")[0] == 1


SHADER_TOOLS = {
    "shadertoolsconfig.json": '{"hlsl.preprocessorDefinitions": {"TOO_FAR": 1}}',
    "a/shadertoolsconfig.json": """{
        "root": true, // the files above do not count
        "hlsl.preprocessorDefinitions": {"N": "2", "URL": "//"},
        "hlsl.additionalIncludeDirectories": [".\\\\include",],
    }""",
    "a/b/shadertoolsconfig.json": '{"hlsl.virtualDirectoryMappings": {"/Game": "../game"}}',
    "a/include/one.hlsli": "static const int ONE = 1;\n",
    "a/game/two.hlsli": "static const int TWO = N;\n",
    "a/b/c/one.hlsli": "#error the wrong file\n",
    "a/b/c/two.hlsli": "#error the wrong file\n",
    "a/b/a.hlsl": '#include "one.hlsli"\n#include "/Game/two.hlsli"\nint f() { return ONE + TWO + TOO_FAR; }\n',
}


async def test_shadertoolsconfig_is_read(editor):
    await editor.start(SHADER_TOOLS)
    await editor.open("a/b/a.hlsl", "hlsl")
    (error,) = await editor.expect("a/b/a.hlsl", "undeclared-name")
    assert "TOO_FAR" in error.message


def test_a_broken_shadertoolsconfig_is_only_a_warning(folder):
    folder.write({"shadertoolsconfig.json": "{\n  nope\n}", "a.frag": MAIN})
    (found,) = folder.check("a.frag")
    assert (found["path"], found["line"], found["severity"]) == ("shadertoolsconfig.json", 2, "warning")


def test_the_shipped_schema_is_current():
    assert json.loads((REPOSITORY / "shader-lsp.schema.json").read_text()) == project_schema()


def test_the_schema_accepts_what_we_accept():
    validator = jsonschema.Draft7Validator(project_schema())
    validator.check_schema(project_schema())
    validator.validate(tomllib.loads(FORMAT_1))
    for wrong in ("inclde_dirs = []", "stage = 'pixel'", "default_version = '300'", "[[overrides]]", "format = 2"):
        assert not validator.is_valid(tomllib.loads(wrong))


def test_the_manual_has_every_setting_and_a_valid_example(folder):
    manual = (REPOSITORY / "docs/settings.md").read_text()
    assert [name for name in project_schema()["properties"] if f"`{name}`" not in manual] == []
    assert [
        each.name for each in fields(Settings) if not re.search(f"`({each.name}|{editor_key(each.name)})`", manual)
    ] == []
    for example in re.findall(r"```toml\n(.*?)```", manual, re.DOTALL):
        settings = tomllib.loads(example)
        folder.write({name: MAIN for names in settings.get("pipelines", ()) for name in names})
        for name in (*settings.get("include_dirs", ()), *settings.get("virtual_paths", {}).values()):
            (folder.root / name).mkdir(parents=True, exist_ok=True)
        folder.write({TOML: example, "a.frag": MAIN})
        assert "invalid-setting" not in folder.codes("a.frag")


def test_cattrs_is_imported_only_for_a_settings_file(folder):
    script = (
        "import sys; from shader_lsp.cli.main import main; main(['check', 'a.frag']); sys.exit('cattrs' in sys.modules)"
    )
    folder.write({"a.frag": MAIN})
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
    folder.write({TOML: ""})
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 1
