"""Commands that give host code, and that show it or a view in any client, by way of a read-only file."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from shader_lsp.api.analyzed_file import AnalyzedFile
from shader_lsp.api.views import VIEWS
from shader_lsp.ide.layout.host_code import (
    HOST_LANGUAGES,
    Choices,
    HostCodeError,
    HostLanguage,
    Source,
    why_not_expressible,
)
from shader_lsp.ide.layout.structs import blocks_at
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.documents import Document
from shader_lsp.server.handlers.commands import Json, answer, document_of, position_of, view_of
from shader_lsp.server.session import Session
from shader_lsp.server.shown_files import ShownFiles
from shader_lsp.source.phrases import listed
from shader_lsp.source.text import Location

SHOW_VIEW = "shaderLsp.showView"
SHOW_HOST_CODE = "shaderLsp.showHostCode"

SHOWN_FILES = ShownFiles()
_FAILED = types.LSPErrorCodes.RequestFailed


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
    try:
        return host.write([Source(analysis, blocks, is_whole=name is None)], Choices())
    except HostCodeError as error:
        raise JsonRpcInvalidParams(str(error)) from None


def _host_blocks(analysis: Analysis, offset: int | None) -> Json:
    here = [] if offset is None else blocks_at(analysis, Location(analysis.file, offset, offset))
    names = {block.name for block in here}
    refusals: dict[str, str | None] = {}
    for block in analysis.blocks:
        refusals[block.name] = refusals.get(block.name) or why_not_expressible(block) or None
    return {
        "blocks": [{"name": name, "refusal": why, "atLine": name in names} for name, why in refusals.items()],
        "formats": [
            {"format": key, "title": each.title, "suffix": each.suffix} for key, each in HOST_LANGUAGES.items()
        ],
    }


def register(server: LanguageServer, session: Session) -> None:
    async def show(document: Document, part: object, suffix: str, text: str) -> None:
        stem = PurePath(document.file.path).name + (f".{part}" if part else "")
        try:
            path = SHOWN_FILES.write((document.file.path, stem, suffix), stem, suffix, text)
        except OSError as error:
            raise JsonRpcException(f"cannot write {stem}{suffix}: {error.strerror}", _FAILED) from None
        await server.window_show_document_async(types.ShowDocumentParams(path.as_uri(), take_focus=True))

    async def host_code(document: Document, request: Mapping[str, Any]) -> tuple[str, str]:
        host = HOST_LANGUAGES[_chosen(request, "format", HOST_LANGUAGES)]
        text = await answer(
            session, document, request, lambda file: _host_code(file.analysis, host, request.get("block"))
        )
        return host.suffix, text

    @server.command(SHOW_VIEW)
    async def show_view(*arguments: Any) -> None:
        document, request = document_of(session, arguments)
        name = _chosen(request, "view", VIEWS)
        text = await view_of(session, document, request, lambda file: VIEWS[name](file).text)
        await show(document, name, ".txt", f"{text}\n")

    @server.command("shaderLsp.hostBlocks")
    async def give_host_blocks(*arguments: Any) -> Json:
        document, request = document_of(session, arguments)
        at = position_of(request)

        def blocks(file: AnalyzedFile) -> Json:
            return _host_blocks(file.analysis, session.positions.offset_within(file.analysis.file, at) if at else None)

        return await answer(session, document, request, blocks)

    @server.command("shaderLsp.hostCode")
    async def give_host_code(*arguments: Any) -> Json:
        suffix, text = await host_code(*document_of(session, arguments))
        return {"text": text, "suffix": suffix}

    @server.command(SHOW_HOST_CODE)
    async def show_host_code(*arguments: Any) -> None:
        document, request = document_of(session, arguments)
        await show(document, request.get("block"), *await host_code(document, request))
