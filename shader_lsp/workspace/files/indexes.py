"""Decides which folders count as a file's workspace, and keeps an index for each."""

import math
import os
from pathlib import PurePath

from shader_lsp.workspace.files.index import Index
from shader_lsp.workspace.files.listing import is_too_wide
from shader_lsp.workspace.files.paths import normal_path
from shader_lsp.workspace.files.store import Files
from shader_lsp.workspace.settings.projects import Projects


def repository_of(folder: PurePath) -> PurePath | None:
    return next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), None)


class Indexes:
    """The opened folders are one workspace, with one index."""

    def __init__(self, files: Files, projects: Projects) -> None:
        self.folders: tuple[str, ...] = ()  # those that the user has opened
        self.patience = math.inf  # see Index
        self._files = files
        self._projects = projects
        self._opened: tuple[tuple[str, ...], Index | None] = (), None
        self._others: dict[tuple[PurePath, bool], Index] = {}

    def of(self, path: str) -> Index | None:
        """The workspace's, if the file lies in it or is included from it; else that of the file's surroundings."""
        if not PurePath(path).is_absolute():
            return None
        opened = self._of_workspace()
        return opened if opened and (opened.listing.covers(path) or opened.reaches(path)) else self._around(path)

    def all_for(self, path: str) -> list[Index]:
        """Those that may hold an includer of the file."""
        if not PurePath(path).is_absolute():
            return []
        opened = self.of_opened_folders()
        return opened if opened and opened[0].listing.covers(path) else [*opened, self._around(path)]

    def of_opened_folders(self) -> list[Index]:
        """One, or none."""
        return [index] if (index := self._of_workspace()) else []

    def in_use(self) -> list[Index]:
        return [*self.of_opened_folders(), *self._others.values()]

    def _of_workspace(self) -> Index | None:
        if (folders := self.folders) != self._opened[0]:
            roots = tuple(each for each in map(normal_path, folders) if not is_too_wide(PurePath(each)))
            index = Index(self._files, roots, is_deep=True, patience=self.patience) if roots else None
            if index and (old := self._opened[1]):
                index.version = old.version + 1
            self._opened = folders, index
        return self._opened[1]

    def _around(self, path: str) -> Index:
        """That of the repository, else of the settings file's folder, else of the file's own folder."""
        own, project = PurePath(path).parent, self._projects.of(path).project
        wider = (repository_of(own), project and PurePath(project.folder))
        key = next(((folder, True) for folder in wider if folder and not is_too_wide(folder)), (own, False))
        if key not in self._others:
            self._others[key] = Index(self._files, (str(key[0]),), is_deep=key[1], patience=self.patience)
        return self._others[key]
