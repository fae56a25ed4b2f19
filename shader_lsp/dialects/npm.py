"""What a JavaScript project's own files say of it. Nothing in them is run."""

import os
from pathlib import PurePath

from shader_lsp.dialects.project_files import ancestors, part_of, table_of

_LISTS = ("dependencies", "devDependencies", "peerDependencies")


def dependencies(path: str) -> dict[str, object]:
    """Those of the nearest `package.json` in the file's repository that has any, each with its range of versions."""
    for folder in ancestors(path):
        manifest = table_of(folder, "package.json")
        found = {name: versions for key in _LISTS for name, versions in part_of(manifest, key).items()}
        if found or os.path.lexists(PurePath(folder, ".git")):
            return found
    return {}


def is_installed(path: str, package: str) -> bool:
    return any(os.path.lexists(PurePath(each, package)) for each in module_folders(path))


def module_folders(path: str) -> tuple[str, ...]:
    """Each `node_modules` in which Node would look, the nearest first."""
    return tuple(filter(os.path.isdir, (str(PurePath(each, "node_modules")) for each in ancestors(path))))
