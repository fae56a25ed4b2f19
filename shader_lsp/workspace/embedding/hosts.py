"""Which files are host code, and which of those are worth lexing."""

import os
import re
from collections.abc import Collection, Iterator
from enum import StrEnum

from shader_lsp.source import limits


class Host(StrEnum):
    JAVASCRIPT = "JavaScript"  # with TypeScript and JSX
    HTML = "HTML"
    PYTHON = "Python"
    RUST = "Rust"
    C = "C"  # with C++

    @property
    def is_web(self) -> bool:
        return self in (Host.JAVASCRIPT, Host.HTML)


_HOSTS = {
    f".{extension}": host
    for host, extensions in {
        Host.JAVASCRIPT: "js mjs cjs jsx ts mts cts tsx",
        Host.HTML: "html htm vue svelte",
        Host.PYTHON: "py pyw",
        Host.RUST: "rs",
        Host.C: "c cc cpp cxx c++ h hh hpp hxx inl",
    }.items()
    for extension in extensions.split()
}
# Each starts with a literal, so that searching for them one by one is many times as fast as for their union.
_NAMES = (r"lsl\b(?<=[gh]lsl)(?<![.][gh]lsl)", r"wgsl\b(?<![.]wgsl)", r"LSL\b(?<=[GH]LSL)", r"WGSL\b")
SIGNS = (
    *_NAMES,
    r"#version\b",
    r"gl_[A-Z]",
    r"vec(?<!::vec)[234](?:[ \t]+\w|[fiuh]\b|<)",
    r"mat(?<!::mat)[234](?:[ \t]+\w|x[234])",
    r"uniform[ \t]+\w+[ \t]+\w",
    r"void[ \t]+main[ \t]*\(",
    r"@(?:vertex|fragment|compute|group)\b",
    r"SV_(?<=[:\s]SV_)\w",
    r"cbuffer\b",
    r"numthreads\b",
    r"register[ \t]*\(",
    r"<script[^<>]*(?:shader|vert|frag)",
)
_signs = [*map(re.compile, SIGNS)]  # the one that was last found comes first, as the next keystroke will find it again
_CODE_SIGNS = [re.compile(each) for each in SIGNS if each not in _NAMES]
_TAG = re.compile(
    r"`(?<=sl`)|`(?<=sl `)|(?:/\*+|//|#)\s*(?:lang(?:uage)?\s*=|[ghw][lg]sl\s*(?:\*+/|[\r\n]))"
    r"|R\"[ghw][lg]sl\(|<script[^<>]*sl\b",
    re.IGNORECASE,
)
_MINIFIED_NAME = re.compile(r"[.-]min\.[cm]?js$")
_CHARACTERS_PER_CALL = 200  # a long line with fewer brackets than this is data


def host_of(path: str) -> Host | None:
    return _HOSTS.get(os.path.splitext(path)[1].lower())  # noqa: PTH122


def is_installed(folder: str, names: Collection[str]) -> bool:
    """Whether the folder, which has files of these names, holds other projects' code or a build's."""
    return "pyvenv.cfg" in names or "CACHEDIR.TAG" in names or folder.endswith(("site-packages", "bower_components"))


def is_c_header(path: str) -> bool:
    return path.lower().endswith((".h", ".hh", ".hpp", ".hxx", ".inl"))


def may_hold_shaders(text: str) -> bool:
    if found := next((sign for sign in tuple(_signs) if sign.search(text)), None):
        _signs[:] = sorted(_signs, key=lambda sign: sign is not found)
    return found is not None


def is_worth_lexing(host: Host, text: str) -> bool:
    """A closer look: comments and imports name the languages, and C++ has a shader's words wherever it uses glm."""
    if _TAG.search(text):
        return True
    if host is Host.C and 'R"' not in text:
        text = "\n".join(line for line in text.splitlines() if '"' in line or line.endswith("\\"))
    return any(sign.search(text) for sign in _CODE_SIGNS)


def reason_to_pass_over(path: str, text: str) -> str | None:
    if len(text) > limits.HOST_CHARACTERS:
        return f"it has more than {limits.HOST_CHARACTERS:,} characters"
    minified = sum(len(line) for line in _long_lines(text) if line.count("(") * _CHARACTERS_PER_CALL > len(line))
    return "it is minified" if _MINIFIED_NAME.search(path) or minified * 2 > len(text) else None


def _long_lines(text: str) -> Iterator[str]:
    """It leaps over the short ones, as it runs on every keystroke."""
    start, line_break = 0, "\n" if "\n" in text else "\r"
    while (reach := start + limits.MINIFIED_LINE) < len(text):
        if (end := text.rfind(line_break, start, reach + 1)) < 0:
            end = found if (found := text.find(line_break, reach)) >= 0 else len(text)
            yield text[start:end]
        start = end + 1
