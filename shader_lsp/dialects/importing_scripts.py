"""What a script does to a shader file that it imports: gives it macros, or joins it to other text. It is not run."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import PurePath

from shader_lsp.dialects.dialect import Site
from shader_lsp.dialects.preludes import global_words
from shader_lsp.dialects.project_files import ancestors, files_in, folders_in, text_of
from shader_lsp.dialects.setup import Omitted, Setup
from shader_lsp.source.source_map import UNKNOWN_NAME

_SCRIPTS = (".js", ".mjs", ".jsx", ".ts", ".tsx", ".vue", ".svelte")
_FOLDERS_UP = 3
_FOLDERS_BESIDE = 16
_MOST_SCRIPTS = 500
_NAME = re.compile(r"(?<![.\w])(?!GL_)[A-Za-z_]\w+")
_MACRO_IN_SCRIPT = re.compile(r"\b[A-Z][A-Z\d_]+\b")
_DEFINES = re.compile(r"\bdefines\s*[:=]\s*(?:\{|new Map\()([^{};]{0,2000})")
_ONE_DEFINE = re.compile(r"""(?:\bdefines(?:\.set\(["']|\[["']|\.)|\.replace(?:All)?\(["'](?=\w+["']))(\w+)""")
_ENTRY = re.compile(r"\bvoid\s+main\w*\s*\(")
# A macro that may be absent needs no value.
_SETTLED = re.compile(r"(?:\bdefined[\s(]*|#[ \t]*(?:ifn?def|define)[ \t]+|\b(?:float|u?int|bool|\w?vec\d) +)(\w+)")
_LIBRARY_CONSTANT = re.compile(r"\b(?:Math|Number|THREE|gl)\.\w+")


def script_setup(site: Site) -> Setup:
    """The macros' values are not known, nor what the script joins to the text, so the shader is then partly checked."""
    scripts = [] if site.program else list(_importers(site.path))
    if not scripts:
        return Setup()
    named = {name for text, _ in scripts for name in _MACRO_IN_SCRIPT.findall(_LIBRARY_CONSTANT.sub("", text))}
    named |= {name for text, _ in scripts for name in _keys_of_defines(text)}
    names = (named & set(_NAME.findall(site.code))) - set(_SETTLED.findall(site.code)) - _declared(site.code)
    if not _ENTRY.search(site.code):
        omitted = Omitted.DECLARATIONS
    elif names or any(_is_reworked(text, variable) for text, variable in scripts if variable):
        omitted = Omitted.FEW_NAMES
    else:
        omitted = Omitted.NOTHING
    return Setup(defines=dict.fromkeys(sorted(names), UNKNOWN_NAME), omitted=omitted)


def _keys_of_defines(script: str) -> Iterator[str]:
    """And the words that it replaces."""
    for table in _DEFINES.findall(script):
        yield from re.findall(r"""(\w+)(?:["']?\s*:|["']\s*,)""", table)
    yield from _ONE_DEFINE.findall(script)


def _is_reworked(script: str, variable: str) -> bool:
    """Whether the text is changed, joined to other text, or given to a function that makes the shader of it."""
    changed = rf"\b{variable}\s*(?:\.replace|\+)|(?:\+\s*|\$\{{){variable}\b"
    return re.search(rf"{changed}|(?:Shader\s*:|=)\s*\w+\({variable}\b", script) is not None


def _declared(code: str) -> set[str]:
    """A name on a line of its own declares nothing: the script puts code there."""
    return global_words(re.sub(r"(?m)^[ \t]*\w+[ \t]*$", "", code))


def _importers(path: str) -> Iterator[tuple[str, str | None]]:
    """The text of each, and its variable for the shader."""
    name = re.escape(PurePath(path).name)
    mention = re.compile(rf"""["'`/]{name}["'`?]""")
    binding = re.compile(rf"""\bimport (\w+) from ["'](?:[^"'\n]*/)?{name}["'?]""")
    above = list(islice(ancestors(path), _FOLDERS_UP))
    beside = (each for parent in above[1:2] for each in folders_in(parent) if each != above[0])
    near = (each for folder in chain(above, islice(beside, _FOLDERS_BESIDE)) for each in files_in(folder))
    scripts = islice((each for each in near if each.endswith(_SCRIPTS)), _MOST_SCRIPTS)
    for text in filter(mention.search, map(text_of, scripts)):
        yield text, match[1] if (match := binding.search(text)) else None
