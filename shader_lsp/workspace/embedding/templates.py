"""A file of WGSL with holes that the host fills, such as `@workgroup_size({size})`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from shader_lsp.dialects.programs import Container, Program
from shader_lsp.dialects.setup import Omitted, Setup
from shader_lsp.source.source_map import Piece, PieceKind, ProgramText
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.embedding import holes
from shader_lsp.workspace.embedding.drafts import Draft, Replacement
from shader_lsp.workspace.embedding.hole_values import HoleValues

_DOUBLED_BRACES = re.compile(r"(?:\)|\bstruct\s+\w+|->[^{};]{1,200})\s*\{\{\s")
_BRACE_OR_FIELD = re.compile(r"\{\{|\}\}|\{\w+\}")


@dataclass(eq=False)
class Template(Container):
    doubles_braces: bool = False  # as Python's and Rust's formats do

    def written(self, text: str, offset: int) -> str | None:
        return text.replace("{", "{{").replace("}", "}}") if self.doubles_braces else text


@dataclass(frozen=True, slots=True)
class TemplateCutter:
    values: HoleValues

    def __call__(self, file: SourceFile) -> Container:
        size = len(file.text)
        draft = Draft(file.text, [Piece(0, size, 0, size, PieceKind.VERBATIM)])
        if doubles_braces := _DOUBLED_BRACES.search(holes.without_comments(file.text, "wgsl")) is not None:
            pairs = (each for each in _BRACE_OR_FIELD.finditer(file.text) if each[0] in ("{{", "}}"))
            draft = draft.replaced(Replacement(*each.span(), each[0][0], PieceKind.MADE) for each in pairs)
        draft = holes.with_values(draft, file.text, self.values)
        replacements, omitted = holes.fillings(holes.masked(draft, (), "wgsl"), "wgsl")
        if holes.has_logic(draft.text):
            omitted |= Omitted.ANYTHING
        text = ProgramText.of(file, *draft.replaced(replacements))
        program = Program("shader", text, "wgsl", "it is a template of WGSL", setup=Setup(omitted=omitted))
        return Template(file, [program], doubles_braces=doubles_braces)
