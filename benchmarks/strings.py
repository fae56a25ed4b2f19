"""the server's CPU time for an edit in a string of host code, against the same edit in a plain file"""

from argparse import Namespace
from pathlib import Path

from benchmarks.editor import Editor, expect
from benchmarks.measures import show
from benchmarks.shaders import DIALECTS, lines_with, write_shader

_EDITS = 100
_ROUNDS = 3
_FUNCTIONS = 10  # an everyday shader
_OTHER_SHADERS = 8
_HOST_LINES = 2_000

# How each host writes a shader, and a line of its own code.
_HOSTS = {
    "app.js": ("const s{} = `{}`;\n", "const v{0} = load('a{0}', {{ size: [{0}, 2] }}) / 2; // note\n"),
    "app.py": ('s{} = """{}"""\n', "v{0} = load('a{0}', size=[{0}, 2]) / 2  # note\n"),
    "app.rs": ('const S{}: &str = r#"{}"#;\n', 'fn v{0}() -> u32 {{ load("a{0}", [{0}, 2]) / 2 }} // note\n'),
    "app.cpp": ("auto s{} =\n{};\n", 'int v{0} = load("a{0}", {{{0}, 2}}) / 2; // note\n'),
}


def _quoted(name: str, text: str) -> str:
    return "".join(f'"{line}\\n"\n' for line in text.splitlines()) if name.endswith(".cpp") else text


def _seconds(editor: Editor, path: Path, round_: int) -> float:
    """Of typing a number, digit by digit, with a pause for each answer."""
    line, start = lines_with(path, "return facing")[1], editor.processor_seconds
    for n in range(_EDITS):
        text = _quoted(path.name, f"float probe = {'missing' * (n % 2)}{round_ + 1}{n};\n")
        editor.replace(path, line, int(bool(n or round_)), text)
        expect(editor.error_lines(path) == [line] * (n % 2), "an error on every other edit")
    return editor.processor_seconds - start


def run(scratch: Path, options: Namespace) -> None:
    plain = write_shader(scratch, "plain", DIALECTS["GLSL"], _FUNCTIONS)
    rows = plain.read_text().splitlines(keepends=True)
    header = plain.with_name("common.h").read_text()
    shader = "".join(header if "#include" in row else row for row in rows if "#extension" not in row)
    plain.write_text(shader)
    paths = [plain]
    for name, (literal, code) in _HOSTS.items():
        shaders = (literal.format(n, _quoted(name, shader)) for n in range(1 + _OTHER_SHADERS))
        paths.append(scratch / name)
        paths[-1].write_text("".join([*shaders, *map(code.format, range(_HOST_LINES))]))
    seconds = {}
    for path in paths:
        with Editor() as editor:
            expect(not editor.open(path), "a valid file")
            seconds[path] = min(_seconds(editor, path, round_) for round_ in range(_ROUNDS))
    show("an edit in a plain file", f"{seconds[plain] / _EDITS * 1000:.1f} ms")
    for path in paths[1:]:
        show(f"in {path.name}", f"{seconds[path] / seconds[plain]:.2f} times that")
