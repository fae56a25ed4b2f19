"""Drives a real server process through pytest-lsp."""

import asyncio
import sys

from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities, make_test_lsp_client


def _client():
    client = make_test_lsp_client()
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
    return client


SERVER = ClientServerConfig(server_command=[sys.executable, "-m", "shader_lsp", "--stdio"], client_factory=_client)
_PATIENCE = 60


def unwatched_capabilities(profile):
    """An editor's, without file watching: the test client reports no changes."""
    capabilities = client_capabilities(profile)
    if capabilities.workspace:
        capabilities.workspace.did_change_watched_files = None
    return capabilities


async def start(client, profile="visual-studio-code", encoding=None, root=None, options=None):
    capabilities = unwatched_capabilities(profile)
    if encoding:
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    root_uri = root and root.as_uri()
    return await client.initialize_session(
        types.InitializeParams(capabilities=capabilities, root_uri=root_uri, initialization_options=options)
    )


async def diagnostics_where(client, uri, test):
    """Waits until the document's latest diagnostics pass the test."""
    async with asyncio.timeout(_PATIENCE):
        while uri not in client.diagnostics or not test(client.diagnostics[uri]):
            await asyncio.sleep(0.01)
    return list(client.diagnostics[uri])


async def open_document(client, uri, text, language="glsl"):
    client.diagnostics.pop(uri, None)
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, language, 1, text)))
    return await diagnostics_where(client, uri, lambda found: True)


def edit(client, uri, version, start, end, text):
    change = types.TextDocumentContentChangePartial(types.Range(types.Position(*start), types.Position(*end)), text)
    identifier = types.VersionedTextDocumentIdentifier(version, uri)
    client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, [change]))


async def hover_at(client, uri, line, character):
    params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(line, character))
    return await client.text_document_hover_async(params)


async def command(client, name, **argument):
    return await client.workspace_execute_command_async(types.ExecuteCommandParams(name, [argument]))
