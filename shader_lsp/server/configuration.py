"""The editor's settings. They come with `initialize`, are pushed on a change, or are pulled for each folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from shader_lsp.server.background_tasks import refresh_decorations
from shader_lsp.server.conversions import path_of
from shader_lsp.server.requests import capability
from shader_lsp.server.session import Session
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.settings.values import placed_in, read_editor_settings

SECTION = "shaderLsp"


class Configuration:
    """What is pushed or pulled adds to the initialization options."""

    def __init__(self, server: LanguageServer, session: Session) -> None:
        self._server = server
        self._session = session
        self._window: Any = None
        self._by_folder: dict[str, Any] = {}  # by URI
        self._told: set[str] = set()

    async def change(self, pushed: Any) -> None:
        """A client pushes only what holds for the whole window."""
        if is_pushed := isinstance(pushed, Mapping) and SECTION in pushed:
            self._window = pushed
            self.apply()
        await self.pull(with_window=not is_pushed)

    async def pull(self, *, with_window: bool) -> None:
        scopes = [*self._session.folders.values(), *([None] if with_window else [])]
        if not scopes or not capability(self._session, "workspace.configuration"):
            return
        request = types.ConfigurationParams([types.ConfigurationItem(scope, SECTION) for scope in scopes])
        try:
            answers = dict(zip(scopes, await self._server.workspace_configuration_async(request) or (), strict=False))
        except JsonRpcException:
            return
        self._window = answers.get(None) or (None if with_window else self._window)
        self._by_folder = {scope: answer for scope, answer in answers.items() if scope and answer}
        self.apply()

    def apply(self) -> None:
        session, complaints = self._session, list[str]()

        def read(data: Any) -> Settings:
            settings, found = read_editor_settings(data.get(SECTION, data) if isinstance(data, Mapping) else None)
            complaints.extend(found)
            return settings

        initial, named = read(session.initialization_options), self._named_folders()
        window = initial.overridden_by(read(self._window))
        by_folder, missing = {}, list[tuple[Settings, list[str]]]()
        for folder, uri in session.folders.items():
            own = initial.overridden_by(read(self._by_folder[uri])) if uri in self._by_folder else window
            by_folder[folder], absent = placed_in(own, folder, named)
            missing.append((own, absent))
        defaults, absent = placed_in(window, session.root or str(Path.cwd()), named)
        for settings, absent_here in missing or [(window, absent)]:
            # A setting that several folders share need not fit them all.
            if all(other_absent for other, other_absent in missing if other.include_dirs == settings.include_dirs):
                complaints += absent_here
        self._tell(complaints)
        if (defaults, by_folder) != (session.workspace.defaults, session.workspace.folder_defaults):
            session.configure(defaults, by_folder)
            if session.documents:
                refresh_decorations(self._server, session)

    def _named_folders(self) -> dict[str, str]:
        return {folder.name: path_of(folder.uri) for folder in self._server.workspace.folders.values()}

    def _tell(self, complaints: list[str]) -> None:
        """Each once, for as long as it holds."""
        for complaint in dict.fromkeys(each for each in complaints if each not in self._told):
            message = types.ShowMessageParams(types.MessageType.Warning, f"shader-lsp: {complaint}")
            self._server.window_show_message(message)
        self._told = set(complaints)
