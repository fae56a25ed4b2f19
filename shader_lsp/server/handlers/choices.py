"""What a document is analysed as, and the user's choices for it, as `shaderLsp.context` passes them."""

from collections.abc import Mapping
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from shader_lsp.ide.context_report import context_report
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.server.documents import Document
from shader_lsp.server.session import Session
from shader_lsp.server.uris import path_of
from shader_lsp.workspace.settings.model import NO_INCLUDER
from shader_lsp.workspace.settings.values import read_editor_settings

_CHOICES = ("language", "stage", "target", "entry", "variant", "includer")


def choose(session: Session, document: Document, choices: Any) -> Document:
    """Replaces all earlier choices."""
    if isinstance(choices, Mapping) and isinstance(includer := choices.get("includer"), str):
        choices = {**choices, "includer": path_of(includer)}
    chosen, complaints = read_editor_settings(choices)
    if complaints:
        raise JsonRpcInvalidParams(complaints[0])
    return session.choose(document, chosen.based_at(session.root or ""))


def describe_context(session: Session, document: Document, analysis: Analysis) -> dict[str, Any]:
    document = session.documents.get(document.uri, document)
    plan, includers = session.contexts.plan(document), session.contexts.includers(document)
    chosen = {name: value for name in _CHOICES if (value := getattr(document.chosen, name))}
    if chosen.get("includer", NO_INCLUDER) != NO_INCLUDER:
        chosen["includer"] = session.uri_of(chosen["includer"])
    return {**context_report(analysis, plan, includers, session.uri_of), "chosen": chosen}
