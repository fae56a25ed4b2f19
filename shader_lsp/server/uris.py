"""Between URIs and paths. A path is a file's one identity; a URI is one of the editor's spellings of it."""

import os
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from pygls import uris

from shader_lsp.workspace.files.paths import normal_path


def is_file(uri: str) -> bool:
    return uri.startswith("file:")


def spelt_path(uri: str) -> str | None:
    return uris.to_fs_path(uri) if is_file(uri) else None


def path_of(uri: str) -> str:
    """A document that is not a file, such as `untitled:1`, goes by its URI."""
    return normal_path(spelt) if (spelt := spelt_path(uri)) else uri


def linked_folders(uri: str) -> Iterator[tuple[str, str]]:
    """The folders above a file whose spelling is not their path, the innermost first."""
    while (uri := uri.rpartition("/")[0]).count("/") > 2 and (path := path_of(uri + "/")) != spelt_path(uri):
        yield path, uri


def uri_under(path: str, folders: Iterable[tuple[str, str]]) -> str:
    """Spelt from the first folder that holds the file. Each folder is its path and the editor's URI for it."""
    for folder, uri in folders:
        if path.startswith(start := folder.rstrip(os.sep) + os.sep):
            rest = quote(path[len(start) :].replace(os.sep, "/"), errors="surrogateescape")
            return f"{uri.removesuffix('/')}/{rest}"
    return uris.from_fs_path(path) or path
