"""The files that may import a module. Only an analysis can tell which of them do, as a dialect resolves the paths."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from shader_lsp import languages
from shader_lsp.workspace.files.index import Index
from shader_lsp.workspace.files.names import language_from_name
from shader_lsp.workspace.files.store import Files

_STATED_NAME = re.compile(r"^[ \t]*#[ \t]*define\w+[ \t]+(?:\w+::)*(\w+)", re.MULTILINE)  # by a directive


def importers_naming(indexes: Iterable[Index], files: Files, path: str, name: str) -> list[str]:
    """Those that have the name. With no macros to make it, no other module can use what it stands for."""
    language = language_from_name(path)
    if language is None or (imports := languages.detection_for(language).imports) is None:
        return []
    others = dict.fromkeys(
        each for index in indexes for each in index.shaders() if language_from_name(each) == language
    )
    read = (files.get(each) for each in others if each != path)
    return [file.path for file in read if file and name in file.text and imports.search(file.text)]


def possible_importers(index: Index, files: Files, *paths: str) -> list[str]:
    """Of modules in one language, directly or not. An import has to spell the last part of its module's name."""
    found = list(paths)
    rest = sorted(set(importers_naming([index], files, paths[0], "")).difference(paths))
    for module in found:
        names = {PurePath(module).stem, *_STATED_NAME.findall(file.text if (file := files.get(module)) else "")}
        naming = [each for each in rest if (file := files.get(each)) and any(name in file.text for name in names)]
        found += naming
        rest = sorted(set(rest).difference(naming))
    return found[len(paths) :]


def possible_modules(index: Index, files: Files, path: str) -> list[str]:
    """The files that this one might import."""
    language = language_from_name(path)
    imports = language and languages.detection_for(language).imports
    if not imports or not ((file := files.get(path)) and imports.search(file.text)):
        return []
    return [each for each in index.shaders() if language_from_name(each) == language]
