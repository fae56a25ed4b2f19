"""The command `shaderLsp.layoutPicture`."""

from typing import Any

from pygls.lsp.server import LanguageServer

from shader_lsp.ide.layout.picture import layout_picture
from shader_lsp.server.handlers.commands import Json, answer, document_of
from shader_lsp.server.session import Session


def register(server: LanguageServer, session: Session) -> None:
    @server.command("shaderLsp.layoutPicture")
    async def picture(*arguments: Any) -> Json:
        document, _ = document_of(session, arguments)
        return await answer(session, document, lambda analysis: layout_picture(analysis, session.location))
