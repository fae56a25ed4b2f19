"""The files that may import a module. Only an analysis can tell which of them do, as a dialect resolves the paths."""

from collections.abc import Iterable

from shader_lsp import languages
from shader_lsp.workspace.files.index import Index
from shader_lsp.workspace.files.names import language_from_name
from shader_lsp.workspace.files.store import Files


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
