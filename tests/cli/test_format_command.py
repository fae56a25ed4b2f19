import os
import shutil
import subprocess
import sys

import pytest

from shader_lsp.cli.main import main

MESSY, TIDY = "void main(){\nint a=1; // é\n}\n", "void main() {\n    int a = 1; // é\n}\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and permissions")


def read(folder, name):
    return (folder.root / name).read_bytes()


def piped(data, *arguments):
    command = [sys.executable, "-m", "shader_lsp", "format", "-", *arguments]
    done = subprocess.run(command, input=data, capture_output=True)
    return done.returncode, done.stdout


def test_check_writes_nothing_and_an_unchanged_file_is_not_touched(folder):
    folder.write({"a.frag": MESSY.encode(), "b.frag": TIDY.encode()})
    os.utime("b.frag", (1, 1))
    assert folder.run("format", "--check", "a.frag", "b.frag") == (1, "a.frag: would be reformatted\n")
    assert read(folder, "a.frag") == MESSY.encode()
    assert folder.run("format", ".", "-j2")[0] == folder.run("format", "--check", ".")[0] == 0
    assert (read(folder, "a.frag"), (folder.root / "b.frag").stat().st_mtime) == (TIDY.encode(), 1)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("latin-1"),
        lambda text: ("\ufeff" + text).encode("utf-16-le"),
        lambda text: ("\ufeff" + text + "\0").encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode() + b"\0\0",
    ],
)
def test_the_way_that_a_file_is_saved_survives(folder, saved):
    folder.write({"a.frag": saved(MESSY)})
    assert folder.run("format", "a.frag")[0] == 0
    assert read(folder, "a.frag") == saved(TIDY)


@posix
def test_links_and_permissions_survive(folder):
    folder.write({"real/a.frag": MESSY.encode()})
    real, link = folder.root / "real/a.frag", folder.root / "link.frag"
    real.chmod(0o750)
    link.symlink_to(real)
    assert folder.run("format", "link.frag", "real")[0] == 0
    assert (link.is_symlink(), real.stat().st_mode & 0o777, real.read_bytes()) == (True, 0o750, TIDY.encode())
    assert list(real.parent.iterdir()) == [real]


def test_editorconfig_settings_and_exclude(folder):
    folder.write(
        {
            ".editorconfig": "root = true\n[*.frag]\nindent_style = tab\n",
            "shader-lsp.toml": 'braces = "next-line"\nexclude = ["vendor"]\n',
            "a.frag": MESSY.encode(),
            "vendor/b.frag": MESSY.encode(),
        }
    )
    assert folder.run("format", ".")[0] == folder.run("format", "--force-exclude", "vendor/b.frag")[0] == 0
    assert read(folder, "a.frag").decode() == "void main()\n{\n\tint a = 1; // é\n}\n"
    assert read(folder, "vendor/b.frag") == MESSY.encode()


@pytest.mark.parametrize(
    ("files", "status", "said"),
    [
        ({"a.wgsl": "#import a\nconst  b=1;\n"}, 0, "which the formatter does not know"),
        ({"a.frag": b"int b;\nint  a=;\n"}, 0, "a.frag:2: note: this does not parse"),
        ({"a.js": "const  s=`\nuniform vec4 a;\nvoid main(){gl_Position=a;}`;\n"}, 2, "set the language"),
        ({"a.frag": b"int  a;\0b"}, 2, "not text"),
        ({"a.frag": "int  a;\n", "shader-lsp.toml": "exclude = [\n"}, 2, "nothing was formatted"),
        ({"a.frag": "int  a;\n", ".editorconfig": "nonsense\n"}, 2, ".editorconfig"),
    ],
)
def test_what_is_left_alone_is_named(folder, capsys, files, status, said):
    folder.write(files)
    before = read(folder, name := next(iter(files)))
    assert main(["format", name]) == status
    assert said in capsys.readouterr().err
    assert read(folder, name) == before


def test_standard_input_always_comes_back():
    assert piped(b"fn f(a:f32){}\r\n", "--language", "wgsl") == (0, b"fn f(a: f32) {}\r\n")
    assert piped(b"int  a;\0b") == (2, b"int  a;\0b")


@pytest.mark.skipif(not shutil.which("git"), reason="git applies the diff")
@pytest.mark.parametrize("braces", ["keep", "same-line", "next-line"])
def test_the_diff_applies(folder, braces):
    text = "\ufeff\n\n" + MESSY + "int b;\n" * 9 + "\n\n\nvoid f()\n\n{\n}  \n\n \n" + "int c;\n" * 9 + "int d;"
    folder.write({"a.frag": text.encode(), "b.frag": text.encode()})
    status, diff = folder.run("format", "--diff", "--braces", braces, "a.frag")
    assert (status, read(folder, "a.frag")) == (1, text.encode())
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply", "-p0"], input=diff.encode(), check=True)
    folder.run("format", "--braces", braces, "b.frag")
    assert read(folder, "a.frag") == read(folder, "b.frag")
