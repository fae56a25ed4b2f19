import re
from pathlib import Path

import pytest

from shader_lsp.cli.main import main
from tests.backend.spirv.modules import validate

GOOD = "#version 450\nlayout(location = 0) out float color; // café\nvoid main() { color = 1.0; }\n"
MAGIC = b"\x03\x02\x23\x07"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deep").mkdir()
    for name in ("good.frag", "deep/good.frag"):
        (tmp_path / name).write_bytes(GOOD.encode())
    (tmp_path / "bad.frag").write_text("void main() { nope; }")
    (tmp_path / "odd.frag").write_text("#version 450\nuniform sampler2DRect picture;\n")
    return lambda *arguments: (main(arguments), *capsys.readouterr())


@pytest.mark.parametrize(("command", "expected"), [("ir", "store %color, 1.0f"), ("spirv", "OpStore %color %float_1")])
def test_listings(run, tmp_path, command, expected):
    status, output, errors = run(command, "good.frag")
    assert (status, expected in output, errors) == (0, True, "")
    (tmp_path / "saved.frag").write_bytes(GOOD.replace("\n", "\r\n").encode("utf-8-sig"))
    assert run(command, "saved.frag") == (0, output, "")


def test_a_binary_of_a_chosen_version(run, tmp_path):
    assert run("spirv", "good.frag", "-o", "out.spv", "--spirv-version", "1.3") == (0, "", "")
    module = (tmp_path / "out.spv").read_bytes()
    assert module[:8] == MAGIC + bytes([0, 3, 1, 0])
    validate(module)


def test_one_bad_file_does_not_stop_the_others(run, tmp_path):
    status, _, errors = run("spirv", "bad.frag", "odd.frag", "deep/good.frag", "--out-dir", "out")
    assert status == 1
    assert "bad.frag:1:15: error: 'nope' is not declared" in errors
    assert "odd.frag:2:23: error: cannot lower a rectangle texture" in errors
    assert list(tmp_path.rglob("*.spv")) == [tmp_path / "out/deep/good.frag.spv"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("spirv good.frag deep/good.frag -o out.spv", "use --out-dir"),
        ("spirv good.frag -o good.frag", "will not overwrite good.frag"),
        ("spirv good.frag -o deep", "cannot write deep"),
        ("spirv missing.frag", "missing.frag"),
        ("ir deep", "this is a folder"),
    ],
)
def test_wrong_calls(run, tmp_path, arguments, message):
    status, output, errors = run(*arguments.split())
    assert (status, output, message in errors) == (2, "", True)
    assert (tmp_path / "good.frag").read_bytes() == GOOD.encode()


def test_nothing_is_written_outside_the_folder(run, tmp_path, monkeypatch):
    monkeypatch.chdir("deep")
    status, _, errors = run("spirv", "../good.frag", "--out-dir", "out")
    assert (status, "below the working folder" in errors, list(tmp_path.rglob("*.spv"))) == (2, True, [])


def write(**files):
    for name, text in files.items():
        Path(name.replace("_", ".")).write_text(text)


def test_a_binary_on_standard_output(tmp_path, capsysbinary):
    (tmp_path / "a.frag").write_bytes(GOOD.encode())
    assert main(["spirv", str(tmp_path / "a.frag"), "-o", "-"]) == 0
    validate(capsysbinary.readouterr().out)


def test_another_shader_is_not_overwritten(run):
    assert run("spirv", "good.frag", "-o", "deep/good.frag")[0] == 2
    assert Path("deep/good.frag").read_bytes() == GOOD.encode()


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.frag", GOOD.replace("main", "mian"), ()),
        ("a.hlsl", "float twice(float x) { return 2 * x; }", ("--stage", "vert")),
        ("a.frag", GOOD.replace("450\n", "450\n#extension GL_ACME_magic : enable\n"), ()),
        ("a.wgsl", "#import bevy_pbr::forward_io\nfn f() {}", ()),
    ],
)
def test_what_is_not_whole_gives_no_module(run, name, text, options):
    Path(name).write_text(text)
    for output in ((), ("-o", "out.spv")):
        status, listing, errors = run("spirv", name, *options, *output)
        assert (status, listing, "error" in errors, Path("out.spv").exists()) == (1, "", True, False)


def test_a_library_s_entry_point_is_announced(run):
    write(a_hlsl="float twice(float x) { return 2 * x; }")
    assert run("spirv", "a.hlsl", "-o", "out.spv") == (
        0,
        "",
        "a.hlsl: note: The file has no entry point, so an empty one is added.\n",
    )


def test_every_variant_is_written(run):
    write(a_frag=GOOD.replace("// café", "").replace("1.0", "LEVEL"))
    Path("shader-lsp.toml").write_text(
        'format = 1\n[variants.low]\ndefines = { LEVEL = "1.0" }\n[variants."../high"]\ndefines = { LEVEL = "2.0" }\n'
    )
    assert run("spirv", "a.frag", "--out-dir", "out") == (0, "", "")
    modules = {each.name: each.read_bytes() for each in Path("out").iterdir()}
    assert sorted(modules) == ["a.frag...%2Fhigh.spv", "a.frag.low.spv", "a.frag.spv"]
    assert modules["a.frag.spv"] == modules["a.frag.low.spv"] != modules["a.frag...%2Fhigh.spv"]
    assert "This is the variant low" in run("spirv", "a.frag", "-o", "out.spv")[2]


def vertex(*outputs):
    return f"#version 330\nout vec2 {', '.join(outputs)};\nvoid main() {{ gl_Position = vec4(0); }}"


READER = "#version 330\nin vec2 uv, normal;\nout vec4 color;\nvoid main() { color = vec4(uv, normal); }"


def locations(run, *paths):
    status, output, _ = run("spirv", *paths)
    assert status == 0
    return {name: int(at) for name, at in re.findall(r"%(uv|normal) Location (\d+)", output.split("; SPIR-V")[1])}


@pytest.mark.parametrize("name", ["lit.vert", "other.vert"])
def test_stages_compiled_apart_agree(run, name):
    write(**{name: vertex("normal", "tangent", "color", "uv"), "lit_frag": READER, "flat_vert": vertex("uv")})
    assert locations(run, "lit.frag") == locations(run, name) == {"normal": 1, "uv": 3}


def test_every_pairing_in_a_folder_fits(run):
    write(a_vert=vertex("uv", "color", "normal"), b_vert=vertex("uv", "normal", "tangent"), lit_frag=READER)
    write(c_vert=vertex("uv", "ambient"), flat_frag=READER.replace(", normal", ", uv").replace("uv, uv;", "uv;"))
    expected = locations(run, "lit.frag")
    assert locations(run, "a.vert") == locations(run, "b.vert") == expected == {"normal": 0, "uv": 1}
    assert locations(run, "flat.frag") == locations(run, "c.vert") == {"uv": 1}


def test_a_lone_stage_says_which_locations_it_needs(run):
    write(lit_frag=READER)
    assert "must agree: normal 0, uv 1." in run("spirv", "lit.frag", "-o", "out.spv")[2]


def test_the_partner_may_be_named_or_listed(run):
    def stating(at):
        outputs = f"layout(location = {at}) out vec2 uv; out vec2 normal;"
        return f"#version 410\n{outputs}\nvoid main() {{ gl_Position = vec4(0); }}"

    write(a_vert=stating(2), b_vert=stating(3), lit_frag=READER)
    status, _, errors = run("spirv", "lit.frag", "-o", "out.spv")
    assert (status, "write at different locations; name just one" in errors, Path("out.spv").exists()) == (1, 1, 0)
    assert locations(run, "lit.frag", "b.vert") == locations(run, "b.vert")
    Path("shader-lsp.toml").write_text('format = 1\npipelines = [["a.vert", "lit.frag"]]')
    assert locations(run, "lit.frag") == locations(run, "a.vert")
    Path("shader-lsp.toml").write_text('format = 1\npipelines = [["a.vert", "lit.frag"], ["b.vert", "lit.frag"]]')
    status, _, errors = run("spirv", "lit.frag")
    assert (status, "a.vert and b.vert write at different locations" in errors) == (1, True)


def test_entry_points_under_other_names_are_compiled(run):
    write(a_hlsl="float4 VSMain(float4 p : P) : SV_Position { return p; }\nfloat4 PSMain() : SV_Target { return 1; }")
    assert re.findall(r"OpEntryPoint (\w+ %\w+)", run("spirv", "a.hlsl")[1].replace("_1", "")) == [
        "Vertex %VSMain",
        "Fragment %PSMain",
    ]
    assert re.findall(r"OpEntryPoint (\w+)", run("spirv", "a.hlsl", "--stage", "frag")[1]) == ["Fragment"]
