"""Macros that a script gives the shader file that it imports, as in a material's `defines`. The script is not run."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from shader_lsp.dialects.dialect import Site
from shader_lsp.dialects.preludes import global_words
from shader_lsp.dialects.project_files import ancestors, files_in, text_of
from shader_lsp.dialects.setup import Omitted, Setup
from shader_lsp.source.source_map import UNKNOWN_NAME

_SCRIPTS = (".js", ".mjs", ".jsx", ".ts", ".tsx", ".vue", ".svelte")
_FOLDERS_UP = 3
_MOST_SCRIPTS = 500
_MACRO = re.compile(r"(?<![.\w])(?!GL_)[A-Z][A-Z\d_]+\b")
# A macro that may be absent needs no value.
_SETTLED = re.compile(r"(?:\bdefined[\s(]*|#[ \t]*(?:ifn?def|define)[ \t]+|\b(?:float|u?int|bool|\w?vec\d) +)(\w+)")
_LIBRARY_CONSTANT = re.compile(r"\b(?:Math|Number|THREE|gl)\.\w+")


def script_setup(site: Site) -> Setup:
    """Their values are not known, so the shader is partly checked."""
    names = set(_MACRO.findall(site.code)) if site.program is None else set()
    if names := names and names - set(_SETTLED.findall(site.code)) - _declared(site.code):
        names &= {
            name for text in _importers(site.path) for name in re.findall(r"\w+", _LIBRARY_CONSTANT.sub("", text))
        }
    return Setup(defines=dict.fromkeys(sorted(names), UNKNOWN_NAME), omitted=Omitted.FEW_NAMES) if names else Setup()


def _declared(code: str) -> set[str]:
    """A name on a line of its own declares nothing: the script puts code there."""
    return global_words(re.sub(r"(?m)^[ \t]*\w+[ \t]*$", "", code))


def _importers(path: str) -> Iterator[str]:
    name = re.compile(rf"""["'`/]{re.escape(PurePath(path).name)}["'`?]""")
    near = (each for folder in islice(ancestors(path), _FOLDERS_UP) for each in files_in(folder))
    scripts = islice((each for each in near if each.endswith(_SCRIPTS)), _MOST_SCRIPTS)
    return filter(name.search, map(text_of, scripts))
