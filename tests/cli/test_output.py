import os
import stat
from pathlib import Path

import pytest

from shader_lsp.cli.output import OutputError, write_output

MAGIC = b"\x03\x02\x23\x07"
MODULE = MAGIC + b"\0\r\n\n\x1a\xff"

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such thing")


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.frag", b"", "it is a shader"),
        ("a.h", b"// \xe9\nfloat x;\0", "it holds text"),
        ("a.inc", "float x;".encode("utf-16"), "it holds text"),
        ("read.bin", b"\0\1", "made from it"),
    ],
)
def test_what_is_never_overwritten(name, content, reason):
    Path(name).write_bytes(content)
    with pytest.raises(OutputError, match=reason):
        write_output(name, MODULE, magic=MAGIC, sources=["gone.frag", "./read.bin"])
    assert Path(name).read_bytes() == content


@pytest.mark.parametrize(("name", "content"), [("a.frag", MAGIC), ("a.spv", b""), ("a.spv", b"DXBC\0\1")])
def test_what_is_replaced(name, content):
    Path(name).write_bytes(content)
    write_output(name, MODULE, magic=MAGIC)
    assert [(each.name, each.read_bytes()) for each in Path().iterdir()] == [(name, MODULE)]


def test_a_failure_leaves_the_old_file_and_no_draft(monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    Path("a.spv").write_bytes(MAGIC)
    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises(OutputError, match=r"cannot write a\.spv: no space"):
        write_output("a.spv", MODULE, magic=MAGIC)
    assert [(each.name, each.read_bytes()) for each in Path().iterdir()] == [("a.spv", MAGIC)]


def test_standard_output_and_the_null_device(capsysbinary):
    write_output("-", MODULE, magic=MAGIC)
    write_output(os.devnull, MODULE, magic=MAGIC)
    assert (capsysbinary.readouterr().out, list(Path().iterdir())) == (MODULE, [])


@posix_only
def test_a_link_stays_a_link_and_the_mode_is_kept():
    Path("real.spv").touch(0o640)
    Path("link.spv").symlink_to("real.spv")
    write_output("link.spv", MODULE, magic=MAGIC)
    assert (Path("link.spv").is_symlink(), Path("real.spv").read_bytes()) == (True, MODULE)
    assert stat.S_IMODE(Path("real.spv").stat().st_mode) == 0o640


@posix_only
def test_a_pipe_stays_a_pipe():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_output("pipe", MODULE, magic=MAGIC)
        assert reader.read() == MODULE
