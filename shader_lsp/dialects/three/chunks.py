"""`#include <chunk>`, read from the project's own copy of three.js, where each chunk is the string of a module."""

import os
import re
from dataclasses import dataclass
from pathlib import PurePath

from shader_lsp.dialects.bundlers import Bundler
from shader_lsp.dialects.npm import module_folders
from shader_lsp.dialects.programs import Container, Program
from shader_lsp.dialects.project_files import text_of
from shader_lsp.source.source_map import ProgramText
from shader_lsp.source.spans import Span
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.nodes import Token, spell
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.segments import IncludeRequest

SUFFIX = ".glsl.js"
_FOLDER = "three/src/renderers/shaders/ShaderChunk"
_STRING = re.compile(r"export default[^`]*`([^`]*)`")


def chunk_folder(path: str) -> str | None:
    folders = (str(PurePath(each, _FOLDER)) for each in module_folders(path))
    return next(filter(os.path.isdir, folders), None)


def chunk_code(folder: str | None, name: str) -> str:
    """Empty if it is not there."""
    match = _STRING.search(text_of(str(PurePath(folder, name + SUFFIX)))) if folder else None
    return match[1] if match else ""


def cut(file: SourceFile) -> Container:
    text = ProgramText(file)
    if match := _STRING.search(file.text):
        text.copy(*match.span(1))
    return Container(file, [Program("chunk", text, "glsl", "it is a chunk of three.js")])


@dataclass(frozen=True, slots=True)
class ChunkResolver(Bundler):
    folder: str | None = None

    def takes(self, line: list[Token], preprocessor: Preprocessor) -> bool:
        if Bundler.takes(self, line, preprocessor):
            return True
        if not (self.folder and len(line) == 5 and spell(line[:2]) == "#include" and line[2].kind == "<"):
            return False
        request = IncludeRequest(line[3].text + SUFFIX, True, Span(preprocessor.anchor, line[2].start, line[4].end))
        if preprocessor.find(request).file is None:  # a script may register more chunks
            return False
        preprocessor.include(request)
        return True
