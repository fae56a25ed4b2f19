"""Between URIs and paths. A path is a file's one identity; a URI is one of the editor's spellings of it."""

import os
from collections.abc import Iterable
from urllib.parse import quote

from pygls import uris

from shader_lsp.workspace.files import normal_path


def is_file(uri: str) -> bool:
    return uri.startswith("file:")


def path_of(uri: str) -> str:
    """A document that is not a file, such as `untitled:1`, goes by its URI."""
    path = uris.to_fs_path(uri) if is_file(uri) else None
    return normal_path(path) if path else uri


def uri_under(path: str, folders: Iterable[tuple[str, str]]) -> str:
    """Spelt from the first folder that holds the file. Each folder is its path and the editor's URI for it."""
    for folder, uri in folders:
        if path.startswith(start := folder.rstrip(os.sep) + os.sep):
            rest = quote(path[len(start) :].replace(os.sep, "/"), errors="surrogateescape")
            return f"{uri.removesuffix('/')}/{rest}"
    return uris.from_fs_path(path) or path
