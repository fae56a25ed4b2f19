import json
import re
from pathlib import Path

import pytest

from shader_lsp.cli.arguments import HOST_FORMATS, HOST_LIBRARIES
from shader_lsp.cli.main import main
from shader_lsp.ide.layout.host_code import HOST_LANGUAGES

SHADER = "layout(std140) uniform Camera { float zoom[2]; vec3 eye; };\nlayout(std430) buffer Counts { uint count; };\n"


@pytest.fixture
def layout(tmp_path, capsys):
    def run(*flags, texts=(SHADER,)):
        paths = [tmp_path / f"{number}.frag" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return main(["layout", *map(str, paths), *flags]), *capsys.readouterr()

    return run


def test_another_rule(layout):
    status, out, _ = layout("--rule", "std430", "--block", "Camera", "--format", "json")
    [block] = json.loads(out)[0]["blocks"]
    assert (status, block["rule"], block["members"][1]["offset"]) == (0, "std430", 16)
    assert "As declared, it follows std140." in layout("--rule", "scalar")[1]


@pytest.mark.parametrize("host", HOST_LANGUAGES)
def test_a_block_that_two_shaders_share_is_emitted_once(layout, host):
    assert layout("--emit", host, texts=[SHADER, SHADER]) == layout("--emit", host)
    assert "Camera" in layout("--emit", host)[1]


def test_two_blocks_of_one_name_are_both_emitted(layout):
    _, out, _ = layout("--emit", "cpp", "--block", "Counts", texts=[SHADER, SHADER.replace("uint", "vec2")])
    assert "struct Counts {" in out
    assert "struct Counts_std430 {" in out


@pytest.mark.parametrize(
    ("flags", "text", "status", "message"),
    [
        (["--rule", "tight"], SHADER, 2, "no rule 'tight'; use std140, std430"),
        (["--block", "Lens"], SHADER, 2, "no block 'Lens'"),
        (["--emit", "c"], SHADER.replace("vec3", "Missing"), 1, "cannot write 'Camera' for the host"),
    ],
)
def test_what_cannot_be_done_is_said(layout, flags, text, status, message):
    found, _, errors = layout(*flags, texts=[text])
    assert found == status
    assert message in errors


OPEN = "#version 450\nlayout(binding = 0) buffer B { float v[]; };\nvoid main() {}\n"
DIFFERING = "cbuffer C { float a[2]; float b; }"


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (OPEN, [], "give --target or --rule"),
        (OPEN, ["--target", "opengl"], "the driver decides"),
        (OPEN.replace("binding", "packed, binding"), [], "the driver decides"),
        (DIFFERING, ["--language", "hlsl"], "give --target or --rule"),
        ("cbuffer C { double2x2 m; }", ["--language", "hlsl", "--target", "d3d"], "its code reads 48"),
    ],
)
def test_offsets_that_are_not_certain_are_not_emitted(layout, text, flags, message):
    status, out, errors = layout("--emit", "c", *flags, texts=[text])
    assert (status, out) == (1, "")
    assert message in errors


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        (OPEN, ["--target", "vulkan"], "B_V_STRIDE = 4"),
        (OPEN, ["--rule", "std140"], "B_V_STRIDE = 16"),
        (DIFFERING, ["--language", "hlsl", "--rule", "D3D cbuffer"], "offsetof(C, b) == 20"),
        (DIFFERING, ["--language", "hlsl", "--target", "vulkan"], "offsetof(C, b) == 32"),
        ("cbuffer C { float3 a; float b; }", ["--language", "hlsl"], "offsetof(C, b) == 12"),
        ("struct E {}; cbuffer C { float a; E e; float b; }", ["--language", "hlsl"], "offsetof(C, b) == 4"),
    ],
)
def test_a_target_or_a_rule_settles_them(layout, text, flags, expected):
    status, out, _ = layout("--emit", "c", *flags, texts=[text])
    assert (status, expected in out) == (0, True)


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    """Writes files, runs `layout` among them, and gives the status, the output and the errors."""
    monkeypatch.chdir(tmp_path)

    def run(command, **files):
        for name, text in files.items():
            path = Path(name.replace("__", "/").replace("_", "."))
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        return main(["layout", *command.split()]), *capsys.readouterr()

    return run


def uniform(members, binding=0):
    return (
        f"#version 450\nlayout(std140, set = 1, binding = {binding}) uniform UBO {{ {members} }};\nvoid main() {{}}\n"
    )


@pytest.mark.parametrize("host", HOST_LANGUAGES)
def test_check_fails_once_a_shader_has_changed(project, host):
    command = f"a.frag --emit {host} -o gen/out{HOST_LANGUAGES[host].suffix}"
    assert project(f"{command} --check", a_frag=uniform("vec3 a;"))[0] == 1
    assert not Path("gen").exists()
    assert project(command) == (0, "", "")
    [output] = Path("gen").iterdir()
    output.write_bytes(checked_out := output.read_bytes().replace(b"\n", b"\r\n"))
    assert project(f"{command} --check") == project(command) == (0, "", "")
    status, _, errors = project(f"{command} --check", a_frag=uniform("float first; vec3 a;"))
    assert (status, "is out of date" in errors, output.read_bytes()) == (1, True, checked_out)
    assert project(command) == project(f"{command} --check") == (0, "", "")


@pytest.mark.parametrize("host", ["cpp", "csharp", "typescript"])
def test_the_order_of_the_inputs_does_not_show(project, host):
    files = {"sky_frag": uniform("vec4 a;"), "sea_frag": uniform("vec2 b;"), "deep__sea_frag": uniform("int c;", 1)}
    _, code, _ = project(f"sky.frag sea.frag deep --emit {host} -o -", **files)
    assert project(f"deep/sea.frag ./sea.frag sky.frag sea.frag --emit {host} -o -")[1] == code
    assert set(re.findall(r"(?:struct |view)(UBO\w*)", code)) == {"UBO_sky", "UBO_sea", "UBO_deep_sea"}
    assert re.findall(r"(\w+)_BINDING = (\d)", code) == [("DEEP_SEA_UBO", "1"), ("SEA_UBO", "0"), ("SKY_UBO", "0")]


def test_a_struct_that_two_languages_share_is_emitted_once(project):
    wgsl = "struct UBO { eye: vec3f, zoom: f32 } @group(0) @binding(0) var<uniform> it: UBO;"
    _, code, _ = project(". --emit c -o -", a_frag=uniform("vec3 eye; float zoom;"), b_wgsl=wgsl)
    assert re.findall(r"struct (\w+)", code) == ["UBO"]
    assert re.search(r"#ifndef (\w+)\n#define \1\n.*#endif\n$", code, re.DOTALL)


def test_nothing_is_lost_to_a_fault_or_a_slip(project):
    project(". --emit c -o out.h", a_frag=uniform("vec3 a;"), b_frag=uniform("int b;"), own_h="struct Mine;")
    before = Path("out.h").read_text()
    assert "will not overwrite own.h" in project(". --emit c -o own.h")[2]
    assert "will not overwrite a.frag" in project(". --emit c -o a.frag")[2]
    status, _, errors = project(". --emit c -o out.h", b_frag=uniform("Missing b;"))
    assert (status, "out.h was not written" in errors) == (1, True)
    assert (Path("out.h").read_text(), Path("own.h").read_text()) == (before, "struct Mine;")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "lit_vert",
            "#version 450\nlayout(set = 1, binding = 2) uniform sampler2D albedoMap;\n"
            "layout(location = 3) in vec3 at;\nlayout(location = 0) out vec2 uv;\nvoid main() {}",
            {"LIT_ALBEDO_MAP_SET": 1, "LIT_ALBEDO_MAP_BINDING": 2, "LIT_AT_LOCATION": 3},
        ),
        (
            "blur_comp",
            "#version 430\nlayout(local_size_x = 8, local_size_y = 4) in;\nuniform float loose;\n"
            "layout(binding = 1) uniform sampler2D source;\nvoid main() {}",
            {"BLUR_SOURCE_BINDING": 1}
            | {f"BLUR_WORKGROUP_SIZE_{axis}": size for axis, size in zip("XYZ", (8, 4, 1), strict=True)},
        ),
        (
            "sum_hlsl",
            "Texture2D map : register(t3, space2); SamplerState free;\n[numthreads(2, 3, 4)] void Add() {}",
            {"SUM_MAP_SPACE": 2, "SUM_MAP_REGISTER": 3}
            | {f"SUM_ADD_WORKGROUP_SIZE_{axis}": size for axis, size in zip("XYZ", (2, 3, 4), strict=True)},
        ),
        (
            "vk_hlsl",
            "[[vk::binding(4, 1)]] Texture2D map : register(t3);",
            {"VK_MAP_SET": 1, "VK_MAP_BINDING": 4},
        ),
        (
            "sky_wgsl",
            "@group(1) @binding(2) var smooth_: sampler; override n: u32; @compute @workgroup_size(n) fn open() {}\n"
            "@vertex fn near(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }\n"
            "@vertex fn far(@location(5) at: vec4f) -> @builtin(position) vec4f { return at; }",
            {"SKY_SMOOTH_GROUP": 1, "SKY_SMOOTH_BINDING": 2, "SKY_NEAR_AT_LOCATION": 0, "SKY_FAR_AT_LOCATION": 5},
        ),
    ],
    ids=["vulkan", "opengl", "d3d", "hlsl for vulkan", "wgsl"],
)
def test_constants(project, name, text, expected):
    code = project(". --emit c", **{name: text})[1]
    assert {name: int(value) for name, value in re.findall(r"enum { (\w+) = (\d+) }", code)} == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a_frag", "struct Vertex { float a[2]; vec3 b; };"),
        ("a_hlsl", "struct Vertex { float a[2]; float3 b; };"),
        ("a_wgsl", "struct Vertex { a: array<f32, 2>, b: vec3f }"),
    ],
)
def test_a_struct_that_no_buffer_uses(project, name, text):
    status, _, errors = project(". --block Vertex", **{name: text})
    assert (status, "give --rule" in errors) == (2, True)
    for rule, offset in {"std140": 32, "std430": 16, "scalar": 8}.items():
        assert f"offsetof(Vertex, b) == {offset}," in project(f". --block Vertex --rule {rule} --emit c")[1]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o out.h", "-o needs --emit"),
        ("--emit c --check", "--check needs -o"),
        ("--emit rust --with glm", "--with glm needs --emit cpp"),
        ("--emit cpp --map UBO=Mine", "--map needs --emit cpp-asserts or rust-asserts"),
        ("--emit cpp-asserts --map UBO.eyes=at", "there is no 'UBO.eyes' to map; did you mean 'UBO.eye'?"),
        ("--emit cpp-asserts --map UBO=A;B", "'A;B' cannot be the name of a type"),
        ("--emit cpp-asserts --map UBO=", "no block here has a struct"),
    ],
)
def test_a_wrong_call_writes_nothing(project, flags, message):
    status, out, errors = project(f"a.frag {flags}", a_frag=uniform("vec3 eye;"))
    assert (status, out) == (2, "")
    assert message in errors


def test_the_command_line_offers_every_format_and_library():
    assert tuple(HOST_LANGUAGES) == HOST_FORMATS
    assert tuple(each for host in HOST_LANGUAGES.values() for each in host.libraries) == HOST_LIBRARIES
