import os
import random

import pytest

SEEDS = range(int(os.environ.get("SHADER_LSP_FUZZ_ROUNDS", "80")) // 4)
SLIP = "int a = typo;"


def check(folder, text, *options, name="a.frag", **others):
    folder.write({name: "#version 450\n" + text.replace(" | ", "\n").replace("SLIP", SLIP) + "\n", **others})
    return [(each["severity"], each["message"]) for each in folder.check("--all-branches", name, *options)]


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        ("#ifdef HDR | SLIP | #endif", "HDR defined"),
        ("#if MOTION_VECTORS | SLIP | #endif", "MOTION_VECTORS defined"),
        ("#ifndef LDR | #else | SLIP | #endif", "LDR defined"),
        ("#if M == 0 | #elif M == 1 | #elif M == 7 | SLIP | #endif", "M=7"),
        ("#if M == 0 | #elif M == 1 | #else | SLIP | #endif", "M=2"),
        ("#if N > 1 | #if N >= 8 | SLIP | #endif | #endif", "N=8"),
        ("#if A && (B || C) && !defined(D) | SLIP | #endif", "A defined and B defined"),
        ("#define HIGH 3 | #if Q == HIGH | SLIP | #endif", "Q=3"),
        ("#if (MASK & 4) != 0 | SLIP | #endif", "MASK=4"),
        ("#ifndef TAPS | #define TAPS 4 | #endif | #if TAPS < 4 | SLIP | #endif", "TAPS=1"),
        ("#ifdef A | #define B | #endif | #ifdef B | SLIP | #endif", "A defined"),
        ("#ifndef A | #define B | #endif | #ifndef B | SLIP | #endif", "A defined"),
        ("#if A || defined(B) | #define B | int b; | #endif | #if !A && defined(B) | SLIP | #endif", "B defined"),
        ("#ifdef A | #define A | SLIP | #endif", "A defined"),
        ("#define BOTH (A && B) | #if BOTH | SLIP | #endif", "A defined and B defined"),
        ("#define AT_LEAST(n) (LEVEL >= n) | #if AT_LEAST(3) | SLIP | #endif", "LEVEL=3"),
        ("#ifdef A | #ifndef B | #error needs B | #endif | SLIP | #endif", "A defined and B defined"),
        ("#if !defined(A) && !defined(B) | #error pick one | #endif | SLIP", "A defined"),
        ("#ifdef VULKAN | SLIP | #endif | void main() {}", 'target = "vulkan"'),
        ("#ifdef A | int b; | #endif | #ifdef B | int c = b; | SLIP | #endif", "B defined and A defined"),
        (
            "#if WIDE | #define REAL double | #else | #define REAL float | #endif | void f(float x) {}"
            " | #if MORE | void f(REAL x) {} | SLIP | #endif",
            "MORE defined and WIDE defined",
        ),
    ],
)
def test_a_slip_is_found_and_its_defines_are_named(folder, text, setting):
    assert check(folder, text) == [("error", f"'typo' is not declared (with {setting})")]


def test_the_defines_of_the_settings_are_changed_but_not_those_of_the_options(folder):
    text = "#ifdef HDR | #else | SLIP | #endif"
    assert check(folder, text, "-DHDR") == [
        ("information", "this branch is not checked: it depends on HDR, which you have set")
    ]
    found = check(folder, text, **{"shader-lsp.toml": "defines = { HDR = 1 }"})
    assert found == [("error", "'typo' is not declared (with HDR undefined)")]


def test_the_target_of_the_settings_is_changed_but_not_that_of_the_options(folder):
    text = "#ifdef VULKAN | SLIP | #endif | void main() {}"
    assert [severity for severity, _ in check(folder, text, "--target", "opengl")] == ["information"]
    found = check(folder, text, **{"shader-lsp.toml": "target = 'opengl'"})
    assert found == [("error", "'typo' is not declared (with target = \"vulkan\")")]


def test_a_fault_of_the_active_code_is_not_repeated(folder):
    assert check(folder, "SLIP | #ifdef A | int b; | #endif") == [("error", "'typo' is not declared")]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("#if 0 | #ifdef A | SLIP | #endif | x | #endif", "no defines reach it"),
        ("#if defined(A) && !defined(A) | SLIP | #endif", "no defines reach it"),
        ("#ifdef __cplusplus | class A; | #endif", "it is for C++"),
        ("#ifdef __PSSL__ | SLIP | #endif", "it depends on __PSSL__, which only a compiler defines"),
        ("#ifdef A | #error not yet | SLIP | #endif", "the defines that reach it end in '#error'"),
        ("#define Q (2 * 2) | #if Q == 3 | SLIP | #endif", "it depends on Q, which a.frag defines"),
        ('#ifdef A | #include "console.h" | SLIP | #endif', "console.h"),
        ("#ifdef CUSTOM | float f() { return CUSTOM(1.0); } | #endif", "the value that the host gives CUSTOM"),
        ("#ifdef SHADOWS | float far[CASCADES]; | #endif", "it needs CASCADES, which the host may define"),
        ("#if 1 | int n; | #endif | #ifdef B | float n; | #endif", "does not go with"),
        ("#ifdef IS_GS | void f() { EmitVertex(); } | #endif", "it is for another stage"),
        ("#ifdef LIB_HLSL | float3 n; | #endif", "it is for another language"),
        ("#ifdef LIB_CPU | uint8_t n; | size_t m; | #endif", "it is for another language"),
        ("#ifdef XBOX | uint f() { return __XB_Min3(1); } | #endif", "__XB_Min3, which another compiler may have"),
        ("#if N > 8 | The shader takes up to 8 lights. | #endif | #if N > 9 | SLIP | #endif", "end in '#error'"),
    ],
)
def test_a_branch_that_cannot_be_checked_is_listed(folder, text, why):
    ((severity, message),) = check(folder, text)
    assert (severity, why in message) == ("information", True), message


@pytest.mark.parametrize("macro", ["IS_METAL", "CPU_SKINNING", "USE_GLSL"])
def test_a_macro_that_only_sounds_like_another_language_hides_no_slip(folder, macro):
    assert check(folder, f"#ifdef {macro} | SLIP | #endif") == [
        ("error", f"'typo' is not declared (with {macro} defined)")
    ]


def test_the_rest_of_the_code_is_not_blamed_for_a_number_that_we_chose(folder):
    text = "#define SIZE 16 | float w[SIZE]; | float f() { return w[9]; } | #if SIZE < 8 | SLIP | #endif"
    note, warning = check(folder, text)
    assert "not meant for that value of SIZE" in note[1] and warning[1].startswith("'typo'")


def test_a_binding_that_we_made_up_clashes_with_none(folder):
    texture = "layout(set = 0, binding = 1) uniform texture2D a; | void main() {}"
    assert check(folder, texture + " | #ifdef SLOT | layout(binding = SLOT) uniform U { int b; }; | #endif") == []


def test_two_branches_that_are_alternatives_may_define_one_macro(folder):
    folder.write({"a.hlsl": "#define OLD\n#ifdef OLD\n#define N 1\n#endif\n#ifdef NEW\n#define N 2\n#endif\n"})
    assert folder.check("--all-branches", "a.hlsl") == []


def test_a_header_may_leave_functions_to_its_includer(folder):
    header = "int f() { return load(); }\n#ifdef HALF\nint g() { return loadHalf() + loadHalf() + laod(); }\n#endif\n"
    header += "#ifdef STUBS\nint load() { return 0; }\n#endif\n"
    folder.write({"lib.glsl": header, "a.comp": '#version 450\nint load() { return 1; }\n#include "lib.glsl"\n'})
    partly, slip, stubs = (each["message"] for each in folder.check("--all-branches", "lib.glsl"))
    assert "loadHalf, which an includer may declare" in partly and "'laod'" in slip and "does not go with" in stubs


def test_a_header_is_not_blamed_for_an_includer_that_lacks_its_function_under_our_define(folder):
    includer = '#version 450\n#ifndef HALF\nint load() { return 1; }\n#endif\n#include "lib.glsl"\n'
    folder.write({"lib.glsl": "#ifdef HALF\nint f() { return load(); }\n#endif\n", "a.comp": includer})
    assert folder.codes("--all-branches", "lib.glsl") == ["unreached-branch"]


def test_only_a_branch_that_a_build_might_take_fails_a_strict_check(folder):
    folder.write({"a.frag": "#version 450\n#if 0\nx\n#endif\n", "b.frag": "#version 450\n#ifdef __PSSL__\nx\n#endif\n"})
    assert [folder.run("check", "--all-branches", "--strict", each)[0] for each in ("a.frag", "b.frag")] == [0, 1]


def test_a_slip_in_capitals_is_told_from_a_macro_of_the_host(folder):
    ((severity, message),) = check(folder, "#define MAX_LIGHTS 4 | #ifdef A | float w[MAX_LIGTS]; | #endif")
    assert (severity, message.endswith("(with A defined)")) == ("error", True)


def test_a_branch_behind_a_switch_in_the_file_gets_warnings(folder):
    note, warning = check(folder, "#define DEBUG 0 | #if DEBUG | SLIP | #endif")
    assert warning == ("warning", "'typo' is not declared (with DEBUG=1 in place of its '#define')")
    assert note[0] == "information"


def test_a_switch_is_changed_and_not_the_constants_that_name_its_values(folder):
    text = "#define LOW 1 | #define MID 2 | #define TOP 3 | #define Q LOW | #if Q == LOW | #elif Q == MID | #else"
    found = check(folder, text + " | #if Q == TOP | SLIP | #endif | #endif")
    assert found[-1] == ("warning", "'typo' is not declared (with Q=3 in place of its '#define')")


def test_the_branch_of_another_stage_is_checked_as_that_stage(folder):
    other = "#ifdef vs | void main() { gl_Position = vec4(0); SLIP } | #endif"
    _, warning = check(folder, f"#define fs | {other} | #ifdef fs | void main() {{}} | #endif")
    setting = """with vs defined, fs undefined in place of its '#define' and stage = "vert\""""
    assert warning == ("warning", f"'typo' is not declared ({setting})")


def test_a_header_is_checked_in_an_includer_that_takes_the_branch(folder):
    files = {
        "lib.glsl": "#ifndef LIB\n#define LIB\n#ifdef SKINNED\nint f() { return bones + typo; }\n#endif\n#endif\n",
        "a.vert": '#version 450\n#include "lib.glsl"\nvoid main() {}\n',
        "b.vert": '#version 450\n#define SKINNED\nint bones;\n#include "lib.glsl"\nvoid main() {}\n',
    }
    folder.write(files)
    assert folder.check("--all-branches", "lib.glsl")[0]["message"].endswith("(with b.vert as the includer)")
    status, text = folder.run("check", "--all-branches", ".")
    assert (status, text.count("error: 'typo' is not declared"), "'bones'" in text) == (1, 1, False)


def test_a_header_is_checked_in_an_includer_that_leaves_its_default(folder):
    include = '#include "lib.glsl"\nvoid main() {}\n'
    header = f"#ifndef SLOT\n#define SLOT 0\n{SLIP}\n#endif\nint slot = SLOT;\n"
    folder.write({"a.vert": "#version 450\n#define SLOT 2\n" + include, "b.vert": "#version 450\n" + include})
    folder.write({"lib.glsl": header})
    found = folder.check("--all-branches", "lib.glsl")[0]
    assert (found["severity"], found["message"]) == ("error", "'typo' is not declared (with b.vert as the includer)")


def test_each_stage_of_a_file_is_a_place_to_start(folder):
    text = (
        "#ifdef VERTEX | void main() {} | #endif | #ifdef FRAGMENT | void main() { | #if CUT | discard; SLIP | #endif"
    )
    found = check(folder, text + " | } | #endif", name="a.glsl")
    assert found == [("error", "'typo' is not declared (with CUT defined and the variant 'frag')")]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_branch_that_some_defines_reach_is_found(folder, seed):
    """Held against all combinations, which `axes` and `flags` try one by one."""
    draw, lines, depth = random.Random(seed), [], 0

    def condition(size):
        if size == 0:
            return draw.choice(["defined(A)", "defined(B)", "!defined(A)", "M == 1", "M > 1", "M != 2", "defined(D)"])
        return f"({condition(size - 1)} {draw.choice(['&&', '||'])} {condition(draw.randrange(size))})"

    has_else = []
    for number in range(14):
        step = draw.choice(["if", "if", "elif", "else", "endif", "define"] if depth else ["if"])
        if step in ("elif", "else") and has_else[-1]:
            step = "endif"
        has_else = {"if": [*has_else, False], "else": [*has_else[:-1], True], "endif": has_else[:-1]}.get(
            step, has_else
        )
        depth = len(has_else)
        rest = condition(draw.randrange(3)) if step in ("if", "elif") else "D" * (step == "define")
        lines += [f"#{step} {rest}", f"int v{number} = typo;"]
    folder.write({"a.frag": "\n".join(["#version 450", *lines, *["#endif"] * depth, ""])})
    found = {each["line"] for each in folder.check("--all-branches", "a.frag") if each["severity"] == "error"}
    folder.write({"shader-lsp.toml": "flags = ['A', 'B', 'D']\naxes = { M = [0, 1, 2, 3] }"})
    assert found == {each["line"] for each in folder.check("a.frag") if "'typo'" in each["message"]}


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_directives_cause_no_internal_error(folder, seed):
    draw = random.Random(seed)
    words = [
        "\n#if",
        "\n#ifdef",
        "\n#ifndef",
        "\n#elif",
        "\n#else",
        "\n#endif",
        "\n#define",
        "\n#undef",
        "\n#include",
        "\n#error",
        "\n#",
        "\nint",
    ]
    words += ["A", "A", "B", "(", ")", "&&", "||", "!", "defined", "1", "==", '"a.frag"', "?", ":", ";", "/", "0"]
    found = check(folder, " ".join(draw.choices(words, k=60)))
    assert not [message for _, message in found if "internal" in message]


def test_a_branch_for_another_version_is_checked_in_that_version(folder):
    text = "template<typename T> T f(T x) { return x; }\n#if __HLSL_VERSION < 2021\nstatic int a = typo;\n#endif\n"
    folder.write({"a.hlsl": text})
    (found,) = folder.check("--all-branches", "a.hlsl")
    assert found["message"] == "'typo' is not declared (with hlsl_version = 2018)"
