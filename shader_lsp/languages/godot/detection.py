"""Detects Godot's shading language, and the project that a file lies in."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePath

from shader_lsp.languages.godot.syntax.lexer import LEXER
from shader_lsp.semantics.detection import Detection
from shader_lsp.semantics.model.options import Target
from shader_lsp.source.text import SourceFile

_CONFIG_VERSION = re.compile(r"^config_version[ \t]*=[ \t]*(\d{1,9})", re.MULTILINE)
_OF_GODOT4 = 5


def _project_files(path: str) -> Iterator[PurePath]:
    """Where the project's file could be, the nearest first."""
    return (folder / "project.godot" for folder in PurePath(path).parents)


class GodotDetection(Detection):
    lexer = LEXER
    targets = (Target.VULKAN,)
    signs = re.compile(r"\bshader_type\s+\w+\s*;")

    def is_whole(self, code: str, entry: str | None) -> bool:
        return entry is not None

    def virtual_paths(self, path: str, exists: Callable[[str], bool]) -> Mapping[str, str]:
        project = next((each for each in _project_files(path) if exists(str(each))), None)
        return {"res://": str(project.parent)} if project else {}

    def include_alias(self, path: str, read: Callable[[str], SourceFile | None]) -> str | None:
        beside = read(f"{path}.uid")
        return beside.text.strip() if beside else None

    def foreign_project(self, path: str, read: Callable[[str], SourceFile | None]) -> str | None:
        project = next(filter(None, map(read, map(str, _project_files(path)))), None)
        stated = _CONFIG_VERSION.search(project.text) if project else None
        is_older = int(stated[1]) < _OF_GODOT4 if stated else PurePath(path).suffix.lower() == ".shader"
        return "Godot 3's shading language" if is_older else None


DETECTION = GodotDetection()
