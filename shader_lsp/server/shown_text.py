"""Commands that give host code, and that show it or a view in any client, by way of a temporary file."""

import re
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from shader_lsp.features.host_code import HOST_LANGUAGES, HostLanguage, why_not_expressible
from shader_lsp.features.views import VIEWS
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.commands import answer, document_of
from shader_lsp.server.documents import Document
from shader_lsp.server.session import Session
from shader_lsp.source.phrases import listed

SHOW_VIEW = "shaderLsp.showView"
SHOW_HOST_CODE = "shaderLsp.showHostCode"


@cache
def _private_folder() -> TemporaryDirectory[str]:
    """Only its user can read it, and it goes when the server ends."""
    return TemporaryDirectory(prefix="shader-lsp-", ignore_cleanup_errors=True)


def remove_shown_files() -> None:
    if _private_folder.cache_info().currsize:
        _private_folder().cleanup()


def _chosen(request: Mapping[str, Any], key: str, known: Mapping[str, object]) -> str:
    if (name := str(request.get(key))) not in known:
        raise JsonRpcInvalidParams(f"there is no {key} '{name}'; use {listed(known)}")
    return name


def _host_code(analysis: Analysis, host: HostLanguage, name: object) -> str:
    blocks = [block for block in analysis.blocks if name in (None, block.name)]
    if not blocks:
        raise JsonRpcInvalidParams("the shader has no blocks" if name is None else f"there is no block '{name}'")
    for block in blocks:
        if reason := why_not_expressible(block):
            raise JsonRpcInvalidParams(f"cannot write '{block.name}' for the host: {reason}")
    return host.write([(block, analysis.language.spelling) for block in blocks])


def register(server: LanguageServer, session: Session) -> None:
    async def show(document: Document, ending: str, text: str) -> None:
        folder = Path(_private_folder().name, sha256(document.uri.encode(errors="replace")).hexdigest()[:12])
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / re.sub(r"[^\w.-]", "_", PurePath(document.file.path).name[:100] + ending)
        path.write_text(text, "utf-8", errors="replace")
        await server.window_show_document_async(types.ShowDocumentParams(path.as_uri(), take_focus=True))

    async def host_code(arguments: tuple[Any, ...]) -> tuple[Document, str, str]:
        document, request = document_of(session, arguments)
        host = HOST_LANGUAGES[_chosen(request, "format", HOST_LANGUAGES)]
        text = await answer(session, document, lambda analysis: _host_code(analysis, host, request.get("block")))
        return document, host.suffix, text

    @server.command(SHOW_VIEW)
    async def show_view(*arguments: Any) -> None:
        document, request = document_of(session, arguments)
        name = _chosen(request, "view", VIEWS)
        text = await answer(session, document, lambda analysis: VIEWS[name](analysis).text)
        await show(document, f".{name}.txt", f"{text}\n")

    @server.command("shaderLsp.hostCode")
    async def give_host_code(*arguments: Any) -> dict[str, str]:
        return {"text": (await host_code(arguments))[2]}

    @server.command(SHOW_HOST_CODE)
    async def show_host_code(*arguments: Any) -> None:
        await show(*await host_code(arguments))
