import json
import os
import random

import pytest

SEEDS = range(int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "80")) // 4)
BLIT = """
float4 vs_main(float4 p : POSITION) : SV_Position { return p; }
float4 main() : SV_Target {
#if MODE == 2
    return typo;
#endif
    return (TYPE)SIZE;
}
"""
LIST = """
// A comment
passes/blit.hlsl -T ps -D MODE={0,1,2} -D TYPE={float4,int4} -D SIZE=4
passes/blit.hlsl -T vs -E vs_main -D TYPE=float4 -DSIZE
"""
PLAIN = "#version 450\nvoid main() {}\n"


def commands(folder, *entries, name="build/compile_commands.json"):
    complete = ({"directory": str(folder.root / "build"), "file": "x", **each} for each in entries)
    folder.write({name: json.dumps([*complete])})


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_shadermake_lines_become_variants(folder, encode):
    folder.write({"shaders/Shaders.cfg": encode(LIST), "shaders/passes/blit.hlsl": BLIT, "setup.cfg": "[tool]\na = 1"})
    (found,) = folder.check(".")
    assert (found["code"], found["related"]) == ("undeclared-name", [{"message": "with MODE=2"}])
    context = folder.context("shaders/passes/blit.hlsl")
    assert (context["variants"][0], context["variants"][-1]) == ("main+MODE=0+TYPE=float4", "vs_main")
    assert (context["stage"], context["entry"], context["reasons"]["stage"]) == ("frag", "main", "Shaders.cfg says so")


def test_options_pick_among_the_builds(folder):
    folder.write({"a.cfg": LIST, "passes/blit.hlsl": BLIT})
    assert folder.codes(".", "--entry", "vs_main") == folder.codes(".", "-DMODE=1") == []
    assert folder.codes(".", "--variant", "MODE=2+TYPE=int4") == ["undeclared-name"]


@pytest.mark.parametrize("settings", ["build_lists = []", "variants.own = { defines = { MODE = 0 } }"])
def test_the_settings_can_stand_in_for_a_build_list(folder, settings):
    toml = "defines = { TYPE = 'float4', SIZE = 1 }\n" + settings
    folder.write({"a.cfg": LIST, "passes/blit.hlsl": BLIT, "shader-lsp.toml": toml})
    assert folder.codes(".") == []


def test_sources_may_lie_in_a_folder_that_only_the_build_names(folder):
    folder.write({"a.cfg": LIST.replace("/", "\\"), "source/passes/blit.hlsl": BLIT})
    assert [each["line"] for each in folder.check("source") if each["path"].endswith("hlsl")] == [4]


def test_both_sides_of_an_ifdef_are_built(folder):
    lines = "#ifdef RT\na.hlsl -T cs -D A\n#else\na.hlsl -T cs -D B\n#endif\n#if 0\na.hlsl -T cs -D C\n#endif\n"
    folder.write({"a.cfg": lines, "a.hlsl": "[numthreads(1, 1, 1)] void main() {}"})
    assert folder.context("a.hlsl")["variants"] == ["RT=1+A=1+no-B", "no-RT+no-A+B=1"]


def test_a_library_has_no_entry_point_and_a_missing_one_is_an_error(folder):
    folder.write({"a.cfg": "a.hlsl -T lib\nb.hlsl -T ps -E gone", "a.hlsl": "void f() {}", "b.hlsl": "void f() {}"})
    assert [(each["path"], each["code"]) for each in folder.check("a.hlsl", "b.hlsl")] == [
        ("b.hlsl", "invalid-entry-point")
    ]


def test_a_line_with_too_many_combinations_is_sampled(folder):
    line = "a.hlsl -T lib " + " ".join(f"-D F{each}={{0,1}}" for each in range(40))
    folder.write({"a.cfg": line, "a.hlsl": "#if F7 && !F31\nint a = typo;\n#endif\n"})
    assert folder.codes("a.hlsl") == ["sampled-variants", "undeclared-name"]


@pytest.mark.parametrize(("line", "why"), [("a.hlsl -T ps -D A={0,1", "no '}'"), ("a.hlsl -D A", "no profile")])
def test_a_wrong_line_is_named(folder, line, why):
    folder.write({"a.cfg": f"a.hlsl -T lib\n{line}", "a.hlsl": ""})
    (found,) = folder.check("a.hlsl")
    assert (found["path"], found["line"], found["severity"], why in found["message"]) == ("a.cfg", 2, "warning", True)


async def test_the_editor_follows_a_build_list(editor):
    await editor.start({"a.cfg": "a.hlsl -T lib -D SIZE=4", "a.hlsl": "static float w[SIZE];"})
    await editor.open("a.hlsl", "hlsl")
    await editor.expect("a.hlsl")
    editor.folder.write({"a.cfg": "a.hlsl -T lib -D OTHER=44"})
    await editor.expect("a.hlsl", "undeclared-name")


@pytest.mark.parametrize(
    ("command", "name", "wanted"),
    [
        ("/sdk/dxc -T ps_6_2 -E go -spirv -Fo a.spv", "a.hlsl", ("frag", "vulkan", "go")),
        ("DXC.EXE /Tps_6_0 /Ego /Fo a.bin", "a.hlsl", ("frag", "d3d", "go")),
        ("cmake -E env A=1 glslc -fshader-stage=vertex -o b.vert", "a.glsl", ("vert", "vulkan", None)),
        ("glslc --target-env=opengl -c", "a.frag", ("frag", "opengl", None)),
        ("cd ../inc && glslangValidator -V -S comp -e renamed", "a.glsl", ("comp", "vulkan", None)),
        ("glslang -G --define-macro X=1", "a.frag", ("frag", "opengl", None)),
    ],
)
def test_compile_commands_give_the_context(folder, command, name, wanted):
    code = "float4 go() : SV_Target { return N; }" if name.endswith("hlsl") else "int n = N;\nvoid main() {}"
    start = "" if name.endswith("hlsl") else "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
    folder.write({name: f'{start}#include "b.h"\n{code}\n', "inc/b.h": "#define N SIZE\n"})
    own = {"command": f"{command} '-DSIZE=(1 + 2)' -I../inc ../{name}", "directory": "."}  # no drive, so POSIX quotes
    commands(folder, own, {"command": "cc -I glslang a.c"})
    context = folder.context(name)
    assert (context["stage"], context["target"], context["entry"]) == wanted
    assert folder.check(name) == []


@pytest.mark.parametrize(
    "command",
    [
        "cd ../src && glslc -DN=1 a.frag -o a.spv && echo done",
        "cd ../src; glslc -DN=1 a.frag;echo -DN=typo",
        "/bin/sh -c 'cd ../src && glslc -DN=1 a.frag'",
        'C:\\Windows\\system32\\cmd.exe /C "cd /D ..\\src && "C:\\Vulkan SDK\\glslc.exe" -DN=1 a.frag"',
    ],
)
def test_a_command_may_change_its_folder_or_go_through_a_shell(folder, command):
    folder.write({"src/a.frag": PLAIN + "int n = N;\n"})
    assert folder.codes("src/a.frag") == ["undeclared-name"]
    commands(folder, {"command": command, "directory": "."})
    assert folder.check("src/a.frag") == []


def test_several_commands_for_one_file_are_its_variants(folder):
    folder.write({"a.frag": PLAIN + "#ifdef HDR\nint a = typo;\n#endif\n", "shader-lsp.toml": ""})
    entries = [{"arguments": ["glslc", *each, "../a.frag"]} for each in ([], ["-DHDR"], ["-DHDR", "-O"])]
    commands(folder, *entries, name="out/debug/compile_commands.json")
    assert folder.check("a.frag") == []
    folder.write({"shader-lsp.toml": "build_lists = ['out/debug/compile_commands.json']"})
    assert folder.context("a.frag")["variants"] == ["no-HDR", "HDR=1"]
    assert folder.check("a.frag")[0]["related"] == [{"message": "with HDR defined"}]


def test_a_command_is_never_run(folder):
    folder.write({"a.frag": PLAIN})
    commands(folder, {"command": "touch ran; glslc $(touch ran) `touch ran` @more ../a.frag > ran"})
    assert (folder.check("a.frag"), [*folder.root.rglob("ran")]) == ([], [])


@pytest.mark.parametrize("text", ['[{"command": "glslc', '{"glslc": 1}', '["glslc",' + "[" * 200_000])
def test_damaged_compile_commands_get_a_warning(folder, text):
    folder.write({"a.frag": PLAIN, "compile_commands.json": text})
    assert [(each["code"], each["severity"]) for each in folder.check("a.frag")] == [("invalid-setting", "warning")]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_build_list_causes_an_internal_error(folder, seed):
    draw = random.Random(seed)
    words = [
        "a.hlsl",
        "a.hlsl",
        "-T",
        "-T",
        "ps",
        "lib_6_9",
        "-E",
        "main",
        "-D",
        "A={0,1}",
        "B=",
        "{",
        "}",
        ",",
        '"',
        "'",
        "\\",
        "-I",
        "-m",
        "6_",
        "#ifdef",
        "#else",
        "#endif",
        "//",
        "\x00",
        "é",
        "dxc",
        "glslang",
        "-x",
        "--compilerOptionsDXIL",
        "-std=1",
        "-HV",
        "/T",
        "--sep",
        "F(x)=x",
        "cd",
        "&&",
        "sh -c",
        "cmd /C",
    ]

    def line():
        return " ".join(draw.choices(words, k=draw.randrange(9)))

    odd = [None, 1, [], [line(), 2], {}, line()]
    entries = [{key: draw.choice(odd) for key in ("directory", "file", "command", "arguments")} for _ in range(5)]
    entries += [{"command": f"{draw.choice(['dxc', 'glslc', 'glslang'])} a.hlsl {line()}"} for _ in range(3)]
    lines = [draw.choice(["", "a.hlsl -T ps "]) + line() for _ in range(8)]
    folder.write({"a.hlsl": "", "a.cfg": "\n".join(lines), "compile_commands.json": json.dumps([*entries, *odd])})
    assert {"internal-error", "unreadable-file"}.isdisjoint(folder.codes("a.hlsl"))
