"""Reads the tags of a file, and puts each stage together from its blocks."""

from dataclasses import dataclass, field

from shader_lsp.dialects.markers import Marker, line_pattern, markers, too_large, wrong
from shader_lsp.dialects.programs import Container, Program
from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source import codes, limits
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.problems import Coverage, Diagnostic, Severity
from shader_lsp.source.source_map import ProgramText
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.preprocessing.preprocessor import UNKNOWN_CODE

_TAG = line_pattern(r"(?:#pragma[ \t]+sokol[ \t]+)?@(\w+)([^\r\n]*)")
_STAGES = {"vs": Stage.VERTEX, "fs": Stage.FRAGMENT, "cs": Stage.COMPUTE}
_SETTINGS = (
    "module",
    "ctype",
    "header",
    "glsl_options",
    "hlsl_options",
    "msl_options",
    "image_sample_type",
    "sampler_type",
)
_TAGS = (*_STAGES, *_SETTINGS, "block", "end", "include", "include_block", "program")


@dataclass(slots=True)
class _Section:
    tag: str
    name: str
    marker: Marker
    # Ranges of the file; or the tag that brings in code from another file.
    pieces: list[tuple[int, int] | Marker] = field(default_factory=list)


class _Reader:
    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.sections: dict[str, _Section] = {}
        self.pipelines: dict[str, list[str]] = {}  # by a section's name, the `@program`s that use it
        self.problems: list[Diagnostic] = []
        self.size = 0
        self._open: _Section | None = None
        self._has_includes = False

    def read(self) -> None:
        done = 0
        for marker in markers(self.file, _TAG):
            self._add((done, marker.start))
            self._tag(marker, marker.match[1], marker.match[2].split())
            done = marker.end
        self._add((done, len(self.file.text)))
        self._close()

    def _add(self, *pieces: tuple[int, int] | Marker) -> None:
        self.size += sum(1 if isinstance(each, Marker) else each[1] - each[0] + 1 for each in pieces)
        if self._open and self.size <= limits.FILE_BYTES:
            self._open.pieces += pieces

    def _tag(self, marker: Marker, tag: str, words: list[str]) -> None:
        if tag in _STAGES or tag == "block":
            self._start(marker, tag, words)
        elif tag == "end":
            if self._open is None:
                self._report(marker, "'@end' has no section to end")
            self._open = None
        elif tag == "include":
            self._has_includes = True
            self._add(marker)
            self._note_unread(marker)
        elif tag == "include_block":
            for name in words:
                block = self._named(marker, name, "block")
                self._add(*(block.pieces if block and block is not self._open else [marker]))
        elif tag == "program":
            self._program(marker, words)
        elif tag not in _SETTINGS:
            self._report(marker, f"there is no tag '@{tag}'{did_you_mean(closest(tag, _TAGS))}")

    def _start(self, marker: Marker, tag: str, words: list[str]) -> None:
        self._close()
        name = words[0] if words else tag
        if len(words) != 1:
            self._report(marker, f"'@{tag}' needs one name")
        elif name in self.sections:
            self._report(marker, f"there is already a section '{name}'")
        self._open = self.sections[name if name not in self.sections else f"{name} {marker.start}"] = _Section(
            tag, name, marker
        )

    def _close(self) -> None:
        if self._open:
            self._report(self._open.marker, f"'@{self._open.tag} {self._open.name}' has no '@end'")
        self._open = None

    def _program(self, marker: Marker, words: list[str]) -> None:
        if len(words) not in (2, 3):
            self._report(
                marker, "'@program' needs its name, and then a vertex and a fragment section, or a compute one"
            )
            return
        for name, tag in zip(words[1:], ("vs", "fs") if len(words) == 3 else ("cs",), strict=True):
            if self._named(marker, name, tag):
                self.pipelines.setdefault(name, []).append(words[0])

    def _named(self, marker: Marker, name: str, tag: str) -> _Section | None:
        found = self.sections.get(name)
        if found and tag in (found.tag, "block"):
            return found
        if found or not self._has_includes:
            others = [each.name for each in self.sections.values() if each.tag == tag]
            self._report(marker, f"there is no '@{tag} {name}' above{did_you_mean(closest(name, others))}")
        return None

    def _report(self, marker: Marker, message: str) -> None:
        self.problems.append(wrong(self.file, marker, message))

    def _note_unread(self, marker: Marker) -> None:
        place, message = wrong(self.file, marker, "").location, "what '@include' brings in is not checked here"
        note = Diagnostic(codes.NOT_CHECKED.name, Severity.INFORMATION, message, place, coverage=Coverage.PARTLY)
        self.problems.append(note)


def cut(file: SourceFile) -> Container:
    reader, programs = _Reader(file), []
    reader.read()
    if reader.size > limits.FILE_BYTES:
        return Container(file, [], [too_large(file)])
    staged = [each for each in reader.sections.values() if each.tag in _STAGES]
    used = {piece for each in staged for piece in each.pieces}
    for section in reader.sections.values():
        # A block that no stage here includes is for other files, which put unknown code before it.
        if section.tag not in _STAGES and used.issuperset(section.pieces):
            continue
        text = ProgramText(file)
        for piece in section.pieces if section.tag in _STAGES else (section.marker, *section.pieces):
            if isinstance(piece, Marker):
                text.put(f"#pragma {UNKNOWN_CODE}\n", piece.start, piece.start)
            else:
                text.copy(*piece)
        reason, setup = f"'@{section.tag}' starts a section", Setup(stage=_STAGES.get(section.tag))
        pipelines = tuple(reader.pipelines.get(section.name, ()))
        programs.append(Program(section.name, text, "glsl", reason, "sokol", setup, pipelines))
    return Container(file, programs, reader.problems)
