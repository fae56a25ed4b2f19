"""`textDocument/prepareRename` and `textDocument/rename`. A refusal is an error, whose message the editor shows."""

import logging
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from shader_lsp.features.pipelines.namesakes import namesakes
from shader_lsp.features.rename import RenameError, check_renamable, edited_paths, rename
from shader_lsp.features.subjects import Subject, place_of, subject_at
from shader_lsp.features.trial import Replacement
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.requests import AtPosition, ask_at, compute, units_reading, workspace_edit
from shader_lsp.server.session import Session


class _RefusalError(JsonRpcException):
    def __init__(self, reason: object) -> None:
        super().__init__(f"Cannot rename: {reason}.", types.LSPErrorCodes.RequestFailed)


def _is_no_refusal(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], _RefusalError))


async def _renamed(session: Session, subject: Subject, new_name: str) -> list[Replacement]:
    units: list[Analysis] = []
    paths: set[str] = set()
    while more := await compute(session, partial(edited_paths, subject, units)) - paths:
        paths |= more
        units += await units_reading(session, more)
    return await compute(session, lambda: rename(subject, new_name, units))


async def _in_other_stages(session: Session, uri: str, subject: Subject) -> list[Subject]:
    if (document := session.documents.get(uri)) is None:
        return []
    found = []
    for place in await compute(session, lambda: namesakes(subject, session.contexts.pipelines(document))):
        for unit in (await units_reading(session, [place.file.path]))[:1]:
            if other := await compute(session, partial(subject_at, unit, place.start)):
                found.append(other)
    return found


def register(server: LanguageServer, session: Session) -> None:
    # pygls would log each refusal with a traceback, as if it were a fault.
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_no_refusal)

    async def renamable(params: AtPosition) -> Subject:
        try:
            subject = await ask_at(session, params, subject_at)
            return await compute(session, lambda: check_renamable(subject))
        except RenameError as error:
            raise _RefusalError(error) from None

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def on_prepare(params: types.PrepareRenameParams) -> types.Range:
        return session.positions.range((await renamable(params)).location)

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    async def on_rename(params: types.RenameParams) -> types.WorkspaceEdit:
        texts = {uri: document.file for uri, document in session.documents.items()}
        subject = await renamable(params)
        try:
            subjects = [subject, *await _in_other_stages(session, params.text_document.uri, subject)]
            found = [edit for each in subjects for edit in await _renamed(session, each, params.new_name)]
        except RenameError as error:
            raise _RefusalError(error) from None
        if any(texts.get(uri, each.file) is not each.file for uri, each in session.documents.items()):
            raise _RefusalError("a file was edited meanwhile")
        return workspace_edit(session, {place_of(each.location): each for each in found}.values())
