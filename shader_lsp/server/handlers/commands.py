"""The server's commands: `workspace/executeCommand` works in every client. docs/server.md describes them."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from shader_lsp.api.analyzed_file import AnalyzedFile
from shader_lsp.api.context_report import context_report
from shader_lsp.api.views import OUTSIDE_VIEWS, VIEWS
from shader_lsp.ide.layout.picture import layout_picture
from shader_lsp.ide.views.listing import Listing
from shader_lsp.server.background_tasks import refresh_decorations
from shader_lsp.server.conversions import path_of
from shader_lsp.server.documents import Document
from shader_lsp.server.session import Session
from shader_lsp.source.phrases import listed
from shader_lsp.workspace.branches.solver import Solver
from shader_lsp.workspace.settings.model import NO_INCLUDER, Settings
from shader_lsp.workspace.settings.values import read_editor_settings

CONTEXT = "shaderLsp.context"

Json = dict[str, Any]
_T = TypeVar("_T")
_CHOICES = ("language", "stage", "target", "entry", "variant", "program", "includer", "defines", "undefines")


def document_of(session: Session, arguments: tuple[Any, ...]) -> tuple[Document, Mapping[str, Any]]:
    """Every command takes one object, whose `uri` names an open document."""
    if len(arguments) != 1 or not isinstance(arguments[0], Mapping) or not isinstance(arguments[0].get("uri"), str):
        raise JsonRpcInvalidParams("the command takes one argument: an object with the document's 'uri'")
    if (document := session.documents.get(arguments[0]["uri"])) is None:
        raise JsonRpcInvalidParams(f"{arguments[0]['uri']} is not open")
    return document, arguments[0]


def position_of(request: Mapping[str, Any]) -> types.Position | None:
    """In a document with several programs, it says which is meant."""
    given = request.get("position")
    numbers = [given.get("line"), given.get("character")] if isinstance(given, Mapping) else [request.get("line"), 0]
    if not all(isinstance(each, int) and 0 <= each < 2**31 for each in numbers):
        return None
    return types.Position(*cast(list[int], numbers))


async def answer(
    session: Session, document: Document, request: Mapping[str, Any], compute: Callable[[AnalyzedFile], _T]
) -> _T:
    """For the program at the request's position; if there is none, for the one that the user chose, or the first."""
    ask = partial(session.ask_analyzed, document.uri, lambda file: [compute(file)])
    at = position_of(request)
    if results := (await ask(at) if at else None) or await ask():
        return results[0]
    raise JsonRpcInvalidParams(f"{document.uri} cannot be analysed")


async def view_of(
    session: Session, document: Document, request: Mapping[str, Any], make: Callable[[AnalyzedFile], _T]
) -> _T:
    """As `answer`, but others are served meanwhile. One at a time, or an older view could arrive after a newer one."""
    async with session.making_view:
        return await answer(
            session, document, request, lambda file: session.scheduler.with_interludes(partial(make, file))
        )


def register(server: LanguageServer, session: Session) -> None:
    @server.command("shaderLsp.view")
    async def view(*arguments: Any) -> Json:
        document, request = document_of(session, arguments)
        name = str(request.get("view"))
        if name not in VIEWS and name not in OUTSIDE_VIEWS:
            raise JsonRpcInvalidParams(f"there is no view '{name}'; use {listed([*VIEWS, *OUTSIDE_VIEWS])}")

        def render(listing: Listing) -> Json:
            places = [place and place.in_document for place in listing.sources]
            uris = {path: session.uri_of(path) for path in {place.file.path for place in places if place}}
            sources = [place and {"uri": uris[place.file.path], "line": place.line} for place in places]
            return {"text": listing.text, "sources": sources or [None]}

        if name in OUTSIDE_VIEWS:  # another program runs, so neither the analysis thread nor this one waits for it
            return render(await asyncio.to_thread(await view_of(session, document, request, OUTSIDE_VIEWS[name])))
        return await view_of(session, document, request, lambda file: render(VIEWS[name](file)))

    @server.command(CONTEXT)
    async def context(*arguments: Any) -> Json:
        document, request = document_of(session, arguments)
        if "choose" in request:
            document = choose(session, document, request["choose"])
            refresh_decorations(server, session)
        return await answer(session, document, request, partial(describe_context, session, document, request))

    @server.command("shaderLsp.layoutPicture")
    async def picture(*arguments: Any) -> Json:
        document, request = document_of(session, arguments)
        return await answer(session, document, request, lambda file: layout_picture(file.analysis, session.location))


def choose(session: Session, document: Document, choices: Any) -> Document:
    """Replaces all earlier choices."""
    if isinstance(choices, Mapping) and isinstance(includer := choices.get("includer"), str):
        choices = {**choices, "includer": path_of(includer)}
    chosen, complaints = read_editor_settings(choices)
    if complaints:
        raise JsonRpcInvalidParams(complaints[0])
    return session.choose(document, chosen.based_at(session.root or ""))


def chosen_as_json(session: Session, chosen: Settings) -> Json:
    """As `choose` takes it."""
    found = {name: value for name in _CHOICES if (value := getattr(chosen, name))}
    if found.get("includer", NO_INCLUDER) != NO_INCLUDER:
        found["includer"] = session.uri_of(found["includer"])
    return found


def describe_context(
    session: Session, document: Document, request: Mapping[str, Any], file: AnalyzedFile
) -> dict[str, Any]:
    document = session.documents.get(document.uri, document)
    cut = session.parts.cut(document)
    includers = [] if cut else session.contexts.includers(document)
    programs = {path: part.name for path, part in cut.parts.items()} if cut else {}
    report = {**context_report(file, includers, session.uri_of), "chosen": chosen_as_json(session, document.chosen)}
    if request.get("macros") is True:  # it lexes every include, and a status bar asks after each keystroke
        report["macros"] = Solver(session.workspace, file.analysis, file.plan).settable_macros(file.analysis.file)
    return {**report, "program": programs.get(file.plan.path), "programs": [*programs.values()]}
