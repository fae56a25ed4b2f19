"""Helpers for the tests of editor features. `«text»` marks a range that a test expects; `$0` marks the cursor."""

import re

from shader_lsp.ide.completion.candidates import completions
from shader_lsp.ide.diagnostics.collect import diagnostics
from shader_lsp.ide.refactoring.fixes.quick_fixes import quick_fixes
from shader_lsp.ide.refactoring.speculative_edits import applied
from shader_lsp.ide.symbol_target import target_at
from shader_lsp.source.text import Location
from tests.support.snippets import Shader, tidy

FILE_NAMES = {"glsl": "test.frag", "hlsl": "test.hlsl", "wgsl": "test.wgsl", "godot": "test.gdshader"}
_MARK = re.compile(r"\$0|«|»")


def unmarked(source):
    """The text, the cursor and the marked ranges."""
    source, cursor, ranges, starts, removed = tidy(source), None, [], [], 0
    for mark in _MARK.finditer(source):
        offset = mark.start() - removed
        removed += len(mark[0])
        if mark[0] == "$0":
            cursor = offset
        elif mark[0] == "«":
            starts.append(offset)
        else:
            ranges.append((starts.pop(), offset))
    return _MARK.sub("", source), cursor, ranges


class Marked(Shader):
    def __init__(self, language, source, **options):
        text, self.cursor, self.ranges = unmarked(source)
        super().__init__(text, **{"name": FILE_NAMES[language], **options})

    @property
    def subject(self):
        return target_at(self.analysis, self.cursor)

    @property
    def errors(self):
        return [each.message for each in self.diagnostics if each.severity == "error"]

    @property
    def hints(self):
        return [each for each in diagnostics(self.analysis, hints=True) if each.severity == "hint"]

    def offered(self, **options):
        found = completions(self.analysis, self.cursor, **options)
        return [offer.name for group in found.groups for offer in group] if found else []

    def fixes(self):
        whole = Location(self.analysis.file, 0, len(self.text))
        return [each.edit for each in quick_fixes(self.analysis, diagnostics(self.analysis, hints=True), whole)]

    def assert_marks(self, locations):
        assert sorted((each.start, each.end) for each in locations) == sorted(self.ranges)

    def apply(self, replacements):
        """Edits the buffers as an editor would, and analyses again."""
        buffers = self.workspace.files.buffers
        for path in {each.location.file.path for each in replacements}:
            own = [(each.location, each.text) for each in replacements if each.location.file.path == path]
            self.write(path, applied(buffers[path].text, own))
        self.set_text(buffers[self.analysis.file.path].text)
