"""Asks the client to watch the workspace folders, and knows which files that leaves for the server to poll."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from shader_lsp.server.requests import capability
from shader_lsp.server.session import Session


class ClientWatcher:
    def __init__(self, server: LanguageServer, session: Session) -> None:
        self._server = server
        self._session = session
        self._folders: tuple[str, ...] = ()  # not every client extends a watcher to folders that are added later

    async def register(self) -> None:
        if not capability(self._session, "workspace.did_change_watched_files.dynamic_registration"):
            return
        # Every file: an include may have any name, and a moved folder is reported without its files.
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("shader-lsp-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        folders = tuple(self._session.folders)
        with suppress(JsonRpcException):
            await self._server.client_register_capability_async(types.RegistrationParams([registration]))
            self._folders = folders

    def covers(self, paths: Iterable[str] | None) -> bool:
        """Whether the client reports changes to all of them. None stands for files that could be anywhere."""
        folders = [each for each in self._folders if each in self._session.folders]
        if paths is None or not folders:
            return False
        on_disk = (PurePath(os.path.normpath(each)) for each in paths if PurePath(each).is_absolute())
        return all(any(_is_watched_in(folder, path) for folder in folders) for path in on_disk)


def _is_watched_in(folder: str, path: PurePath) -> bool:
    """Clients commonly leave out hidden folders and installed packages."""
    if not path.is_relative_to(folder):
        return False
    return not any(part.startswith(".") or part == "node_modules" for part in path.relative_to(folder).parts)
