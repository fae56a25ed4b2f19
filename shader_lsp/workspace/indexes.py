"""Decides which folder counts as a file's workspace, and keeps an index for each."""

import math
import os
from pathlib import Path, PurePath

from shader_lsp.workspace.files import Files
from shader_lsp.workspace.index import Index
from shader_lsp.workspace.projects import Projects


def repository_of(folder: PurePath) -> PurePath | None:
    return next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), None)


def _is_too_wide(folder: PurePath) -> bool:
    return folder.parent == folder or folder == Path(os.path.expanduser("~"))  # noqa: PTH111 - never raises


class Indexes:
    def __init__(self, files: Files, projects: Projects) -> None:
        self.folders: tuple[str, ...] = ()  # those that the user has opened
        self.patience = math.inf  # see Index
        self._files = files
        self._projects = projects
        self._by_folder: dict[tuple[PurePath, bool], Index] = {}

    def of(self, path: str) -> Index | None:
        """That of the opened folder, else the repository, else the settings file, else of the file's own folder."""
        place = PurePath(path)
        if not place.is_absolute():
            return None
        opened = [folder for folder in self._opened() if place.is_relative_to(folder)]
        if opened:
            return self._index(min(opened), is_deep=True)
        project = self._projects.of(path).project
        for folder in (repository_of(place.parent), project and PurePath(project.folder)):
            if folder and not _is_too_wide(folder):
                return self._index(folder, is_deep=True)
        return self._index(place.parent, is_deep=False)

    def of_opened_folders(self) -> list[Index]:
        return [self._index(folder, is_deep=True) for folder in self._opened()]

    def in_use(self) -> list[Index]:
        return list(dict.fromkeys((*self.of_opened_folders(), *self._by_folder.values())))

    def _opened(self) -> list[PurePath]:
        return [folder for folder in map(PurePath, self.folders) if not _is_too_wide(folder)]

    def _index(self, folder: PurePath, *, is_deep: bool) -> Index:
        if (folder, is_deep) not in self._by_folder:
            self._by_folder[folder, is_deep] = Index(self._files, str(folder), is_deep=is_deep, patience=self.patience)
        return self._by_folder[folder, is_deep]
