"""What a ShaderLab file and a compute shader share: programs whose pragmas name functions, and have help."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from shader_lsp.dialects.outer_text import Explanation, Link, Suggestions
from shader_lsp.dialects.programs import Container, Program
from shader_lsp.dialects.unity import codes as unity_codes
from shader_lsp.dialects.unity.pragmas import ENTRY_STAGES, Pragma, named_functions, pragmas_in
from shader_lsp.dialects.unity.shaderlab.lexer import CodeBlock
from shader_lsp.dialects.unity.shaderlab.words import Word, sections
from shader_lsp.semantics.ide_support import CompletionCandidate, NameKind
from shader_lsp.source import codes, limits
from shader_lsp.source.problems import Diagnostic, Related
from shader_lsp.source.source_map import ProgramText
from shader_lsp.source.text import Location, SourceFile

PRAGMA_WORDS = Path(__file__).with_name("pragmas.txt")
_TYPED = re.compile(r"[ \t]*#[ \t]*pragma[ \t]+((?:\S+[ \t]+)*)([\w.]*)")
_FUNCTION = re.compile(r"^[ \t]*+(?!return\b|else\b)(?:\w++[ \t]++)++(\w++)[ \t]*+\(", re.MULTILINE)


def candidates_of(words: Iterable[Word], kind: NameKind = NameKind.KEYWORD) -> list[CompletionCandidate]:
    return [CompletionCandidate(each.text, kind, documentation=each.documentation) for each in words]


def program_text(file: SourceFile, heading: tuple[int, int], ranges: Iterable[tuple[int, int]]) -> ProgramText:
    """What is found at its very start, such as a fault in what Unity puts before it, is shown at the heading."""
    text = ProgramText(file)
    text.put("\n", *heading)
    for start, end in ranges:
        text.copy(start, end)
        text.put("\n", end, end)
    return text


def too_many_programs(file: SourceFile, excess: Sequence[int]) -> list[Diagnostic]:
    """`excess` are the offsets of those past the limit."""
    message = f"this file has more than {limits.PROGRAMS} programs; those from here on are not checked"
    return [unity_codes.diagnostic(codes.LIMIT_EXCEEDED, Location(file, at, at + 1), message) for at in excess[:1]]


def unchecked_glsl(file: SourceFile, block: CodeBlock) -> Diagnostic:
    opener = Location(file, block.start, block.code_start)
    return unity_codes.diagnostic(codes.NOT_CHECKED, opener, "the code of a GLSLPROGRAM is not checked")


def _words_after(before: Sequence[str]) -> dict[str, Word]:
    """Those that may follow these words of a pragma."""
    section = "pragma" if not before else "renderers" if before[0].endswith("_renderers") else before[0]
    return {} if list(before) == ["surface"] else sections(PRAGMA_WORDS).get(section, {})


@dataclass(eq=False)
class UnityContainer(Container):
    ranges: Sequence[tuple[int, int]] = ()  # of its HLSL

    def pragmas(self) -> Iterator[tuple[Pragma, int]]:
        """Each with the offset that its own count from."""
        return ((each, start) for start, end in self.ranges for each in pragmas_in(self.file.text[start:end]))

    def programs_at(self, offset: int) -> list[Program]:
        return [each for each in self.programs if each.text.map().to_program(offset) is not None]

    def links(self) -> Iterator[Link]:
        for pragma, base in self.pragmas():
            holders = tuple(each.name for each in self.programs_at(base + pragma.start))
            users = "scripts that call FindKernel" if pragma.name.text == "kernel" else ""
            yield from (
                Link(each.text, base + each.start, holders, other_users=users) for each in named_functions(pragma)
            )

    def explain(self, offset: int) -> Explanation | None:
        for pragma, base in self.pragmas():
            words = [pragma.name, *pragma.arguments] if base + pragma.start <= offset <= base + pragma.end else []
            for index, word in enumerate(words):
                name, start = word.text.partition(":")[0], base + word.start
                known = _words_after([each.text for each in words[:index]]).get(name.lower())
                if known and start <= offset <= start + len(name):
                    heading = f"#pragma {words[0].text}" + f" {name}" * bool(index)
                    return Explanation(start, start + len(name), heading, known.documentation)
        return None

    def suggest(self, offset: int) -> Suggestions | None:
        file = self.file
        typed = _TYPED.fullmatch(file.text, file.line_starts[file.line_of(offset)], offset)
        if typed is None or not (holders := self.programs_at(offset)):
            return None
        before = typed[1].split()
        if len(before) == 1 and (before[0] in ENTRY_STAGES or before[0] == "surface"):
            names = dict.fromkeys(name for each in holders for name in _FUNCTION.findall(each.text.text()))
            return Suggestions(typed.start(2), [CompletionCandidate(each, NameKind.FUNCTION) for each in names])
        return Suggestions(typed.start(2), candidates_of(_words_after(before).values()))

    def judge(self, found: list[Diagnostic]) -> list[Diagnostic]:
        """Each program notes the files that it lacks, and the document needs to once."""
        if len(notes := [each for each in found if each.code == unity_codes.ABSENT_UNITY_FILES.name]) < 2:
            return found
        first = notes[0]
        more = dict.fromkeys(each.message for each in notes if each.message != first.message)
        note = replace(first, related=tuple(Related(each, None) for each in more))
        return [note if each is first else each for each in found if each is first or each.code != first.code]

    def is_read_only(self, path: str) -> bool:
        return not {"PackageCache", "CGIncludes", "BuiltInPackages"}.isdisjoint(PurePath(path).parts)
