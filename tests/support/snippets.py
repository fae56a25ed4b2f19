"""A test is a snippet with markers. The file's `name` gives its language and stage; other keywords are settings.

`$0` marks the cursor. A comment line marks a diagnostic on the line of code above it:

    float f(vec2 v) { return v.z; }
    //                         ^ invalid-swizzle: has no component 'z'

The carets are its exact range, then come its code and, optionally, a part of its message. `//^` with no space
stands for any range on the line.
"""

import re
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from shader_lsp.api.analyzed_file import analyze
from shader_lsp.ide.hover.describe import hover
from shader_lsp.ide.markup import as_markdown
from shader_lsp.lints.runner import LINTS
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.names import language_from_name
from shader_lsp.workspace.files.store import normal_path
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

ROOT = Path(normal_path("/project"))
_MARKER = re.compile(r"\s*//( *)(\^+) ([\w-]+)(?:: (.*))?")


class Shader:
    """An open document. `files` are further open buffers, by name. A snippet may lack a `main`, and is not linted."""

    def __init__(self, text, name="test.frag", files=None, needs_main=False, lints=False, **settings):
        self.needs_main = needs_main
        self.workspace = Workspace()
        quiet = Settings(severities={} if lints else {lint.code.name: "off" for lint in LINTS})
        self.settings = quiet.overridden_by(Settings(**settings))
        self.name = name
        for other, content in (files or {}).items():
            self.write(other, content)
        self.set_text(text)

    def write(self, name, text):
        file = SourceFile(normal_path(ROOT / name), text)
        self.workspace.files.buffers[file.path] = file
        return file

    def set_text(self, text):
        self.text, self.analyzed, self.analysis = (
            text,
            None,
            None,
        )  # as the server does, which lets statements be reused
        self.analyzed = analyze(self.workspace, self.write(self.name, text), self._settings_for(text))
        self.analysis = self.analyzed.analysis

    def _settings_for(self, text):
        if self.needs_main or (self.settings.language or language_from_name(self.name)) in ("hlsl", "wgsl"):
            return self.settings
        # Vulkan reports a missing `main` under the code that a wrong one has too.
        off = ["missing-main"] if "main(" in text else ["missing-main", "invalid-entry-point"]
        return replace(self.settings, severities={**dict.fromkeys(off, "off"), **self.settings.severities})

    def replace(self, old, new):
        assert old in self.text
        self.set_text(self.text.replace(old, new, 1))

    @property
    def diagnostics(self):
        return self.analyzed.diagnostics()

    @property
    def codes(self):
        return [diagnostic.code for diagnostic in self.diagnostics]

    @property
    def rechecked(self):
        """The functions that the latest analysis had to check again."""
        return [mention.symbol.name for checked in self.analysis.rechecked for mention in checked.function_declarations]


def tidy(source):
    return dedent(source).lstrip("\n")


def open_shader(source, **options):
    return Shader(tidy(source), **options)


def open_at_cursor(source, **options):
    text = tidy(source)
    return Shader(text.replace("$0", "", 1), **options), text.index("$0")


def check_diagnostics(source, **options):
    """The file must have exactly the marked diagnostics; none, if nothing is marked."""
    shader = open_shader(source, **options)
    found = [each for each in shader.diagnostics if each.location.file is shader.analysis.file]
    shown = "\n".join(f"{each.location.line}: '{each.location.text}' {each.code}: {each.message}" for each in found)
    code_line = 0
    for number, line in enumerate(shader.text.split("\n")):
        if not (marker := _MARKER.fullmatch(line)):
            code_line = number
            continue
        matching = [each for each in found if _matches(each, code_line, marker)]
        assert matching, f"line {code_line} lacks: {line.strip()}\nfound:\n{shown}"
        found.remove(matching[0])
    assert not found, f"unexpected: {found[0].message}\nfound:\n{shown}"
    return shader


def _matches(diagnostic, line, marker):
    location = diagnostic.location
    first_line, column = location.file.position(location.start)
    in_range = not marker[1] or (column, column + len(location.text)) == marker.span(2)
    return first_line == line and in_range and diagnostic.code == marker[3] and (marker[4] or "") in diagnostic.message


def hover_text(source, **options):
    """The Markdown of the hover at `$0`, or None."""
    shader, offset = open_at_cursor(source, **options)
    found = hover(shader.analysis, offset)
    return found and as_markdown(found.parts)


def check_hover(source, *expected, **options):
    text = hover_text(source, **options)
    assert text is not None, "no hover"
    for part in expected:
        assert part in text, text
