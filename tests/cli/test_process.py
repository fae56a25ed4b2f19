"""The program as a shell meets it: wildcards, encodings, pipes, signals and the stack."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from shader_lsp.source import limits

PROGRAM = [sys.executable, "-m", "shader_lsp"]
GOOD = "#version 450\nvoid main() {}\n"
BAD = "#version 450\nvoid main() { nope; } // 影 é\n"

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such thing")
windows_only = pytest.mark.skipif(os.name != "nt", reason="elsewhere the shell does it")


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("PYTHONIOENCODING", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def start(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*PROGRAM, *arguments], **pipes | options)


def run(*arguments, **options):
    with start(*arguments, **options) as process:
        output, errors = process.communicate()
    return process.returncode, (output or b"").decode(), errors.decode()


@windows_only
def test_wildcards_are_expanded():
    write({"[a]/b.frag": GOOD, "[a]/a.frag": GOOD, "[a]/c.vert": GOOD})
    status, output, _ = run("check", "--format", "json", "[a]\\*.frag", "*.gone")
    assert (status, [entry["path"] for entry in json.loads(output)]) == (2, ["[a]\\a.frag", "[a]\\b.frag", "*.gone"])
    assert "no such file" in output
    assert "takes one file, but 2 match" in run("tree", "**/?.frag")[2]


def test_redirected_output_is_utf_8_in_any_locale(monkeypatch):
    write({"a.frag": BAD})
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    assert "// 影 é" in run("check", "a.frag")[1]
    assert "// 影 é" in run("layout", "a.frag")[2]


def test_a_closed_pipe_is_quiet():
    write({"a.frag": "#version 450\n" + "".join(f"int a{n} = nope{n}; // {'.' * 100}\n" for n in range(500))})
    with start("check", "a.frag") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
@pytest.mark.parametrize("command", ["check", "tree"])
def test_a_full_disk_gets_one_line(command):
    write({"a.frag": GOOD})
    with Path("/dev/full").open("w") as full:
        result = run(command, "a.frag", stdout=full)
    assert result == (2, "", "shader-lsp: cannot write the output: no space left on device\n")


@posix_only
def test_a_deleted_working_folder_gets_one_line(tmp_path, monkeypatch):
    Path("gone").mkdir()
    monkeypatch.chdir("gone")
    (tmp_path / "gone").rmdir()
    assert run("check", "a.frag") == (2, "", "shader-lsp: the working folder no longer exists\n")


def test_a_missing_include_folder_is_named_but_is_no_failure():
    write({"a.frag": GOOD})
    status, _, errors = run("check", "-I", "gone", "a.frag")
    assert (status, errors.strip()) == (
        0,
        f"shader-lsp: warning: there is no include folder '{Path('gone').absolute()}'",
    )


_STUCK = """
import sys, time
from pathlib import Path
from shader_lsp.api import checking
from shader_lsp.cli import main

def stuck(self, given):
    print("started", flush=True)
    time.sleep(600)

checking.InputChecker.check = stuck
if __name__ == "__main__":
    sys.exit(main.main())
"""


@posix_only
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_does_not_wait_for_the_files_in_hand(jobs):
    write({"stuck.py": _STUCK, **{f"{n}.frag": GOOD for n in range(20)}})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}  # a background job ignores it
    with subprocess.Popen([sys.executable, "stuck.py", "check", "-j", jobs, "."], **pipes, **heed) as process:
        assert process.stdout.readline().startswith(b"started")
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


@pytest.mark.parametrize("arguments", [["check", "-j1"], ["check", "-j2"], ["layout"]], ids=" ".join)
def test_deep_code_gets_the_limits_message(arguments):
    depth = limits.CALL_DEPTH // 2
    write({"deep.frag": f"#version 450\nfloat x = {'abs(' * depth}1.0{')' * depth};\n", "a.frag": GOOD})
    status, output, errors = run(*arguments, "deep.frag", "a.frag")
    assert (status, "nested too deeply" in output + errors) == (1, True)
