import pytest

from shader_lsp.cli.main import main
from tests.spirv.modules import validate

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
        ("spirv good.frag -o good.frag", "would replace the shader"),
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
