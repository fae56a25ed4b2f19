"""Keeps what the editors' own files list in step with the server."""

import json
import re
from dataclasses import fields
from enum import Enum
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import pytest

from shader_lsp import __version__, dialects
from shader_lsp.api.views import OUTSIDE_VIEWS, VIEWS
from shader_lsp.ide.layout.host_code import HOST_LANGUAGES
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.workspace.files.names import language_from_name
from shader_lsp.workspace.settings.model import Settings, editor_key
from shader_lsp.workspace.settings.values import read_editor_settings

ROOT = Path(__file__).parents[2]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


MANIFEST = json.loads(read("vscode-extension/package.json"))
SETTINGS = {
    name.removeprefix("shaderLsp."): schema
    for group in MANIFEST["contributes"]["configuration"]
    for name, schema in group["properties"].items()
}
SERVER_SETTINGS = {name: schema for name, schema in SETTINGS.items() if "." not in name}
FIELDS = [each.name for each in fields(Settings) if each.name not in ("includer", "program")]  # chosen for one document


def table_keys(path, name):
    """The keys of a TypeScript object or a Lua table, without those of the objects in it."""
    body = re.search(rf"\b{name}\b[^=\n]*= \{{(.*?)\}};?$", read(path), re.DOTALL | re.MULTILINE)[1]
    return set(re.findall(r"(\w+)(?::| =)", re.sub(r"\{.*?\}", "", body)))


def allowed_values(annotation):
    for part in (annotation, *get_args(annotation)):
        if get_origin(part) is Literal:
            return list(get_args(part))
        if isinstance(part, type) and issubclass(part, Enum):
            return [each.value for each in part]
    return None


def test_the_extension_has_the_version_of_the_server():
    assert MANIFEST["version"] == __version__


def test_the_extension_declares_exactly_the_settings_of_the_server():
    assert set(SERVER_SETTINGS) == set(map(editor_key, FIELDS))


@pytest.mark.parametrize("name", FIELDS)
def test_a_setting_is_described_and_offers_each_value(name):
    schema = SETTINGS[editor_key(name)]
    assert schema["markdownDescription"].endswith(".")
    if schema["type"] != "object" and (values := allowed_values(get_type_hints(Settings)[name])):
        assert schema["enum"] == ["auto", *values]


def test_every_dialect_is_offered():
    assert SETTINGS["dialect"]["enum"] == ["auto", *dialects.NAMES, "none"]


def test_each_workspace_folder_can_have_its_own_settings():
    assert {schema.get("scope") for schema in SERVER_SETTINGS.values()} == {"resource"}


def test_neovim_offers_every_host_language():
    formats = re.search(r"FORMATS = \{(.*)\}", read("neovim/lua/shader_lsp/host_code.lua"))[1]
    assert set(re.findall(r"[\w-]+", formats)) == set(HOST_LANGUAGES)


def test_the_defaults_set_nothing():
    defaults = {name: schema["default"] for name, schema in SERVER_SETTINGS.items() if schema["type"] != "boolean"}
    assert read_editor_settings(defaults) == (Settings(), [])


def test_an_untrusted_workspace_cannot_name_a_program():
    restricted = MANIFEST["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
    assert set(restricted) == {f"shaderLsp.{name}" for name in SETTINGS if name.startswith("server.")}


def test_both_editors_offer_every_view():
    assert table_keys("vscode-extension/src/views.ts", "VIEWS") == {*VIEWS, *OUTSIDE_VIEWS}
    assert table_keys("neovim/lua/shader_lsp/view.lua", "SYNTAXES") == {*VIEWS, *OUTSIDE_VIEWS}


@pytest.mark.parametrize(("name", "kind"), [("stage", Stage), ("target", Target)])
def test_both_editors_offer_every_stage_and_target(name, kind):
    assert table_keys("vscode-extension/src/context-choices.ts", f"{name.upper()}S") == set(kind)
    assert f"{name} = 'auto {' '.join(kind)}'" in read("neovim/lua/shader_lsp/context.lua")


def test_file_extensions_have_the_language_that_the_server_gives_them():
    claimed = {
        each: entry["id"] for entry in MANIFEST["contributes"]["languages"] for each in entry.get("extensions", ())
    }
    ids = {"godot": "gdshader"}  # as Godot's own extension and Neovim call it
    assert claimed == {each: ids.get(name := language_from_name(f"a{each}"), name) for each in claimed}
    assert {f".{stage}" for stage in Stage} <= set(claimed)


def test_the_lock_file_names_no_registry():
    packages = json.loads(read("vscode-extension/package-lock.json"))["packages"]
    assert [name for name, entry in packages.items() if "resolved" in entry] == []
