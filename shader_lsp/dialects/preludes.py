"""Preludes of our own, for GLSL hosts that declare some names only at times."""

import re
from functools import cache
from pathlib import Path

from shader_lsp.source.text import decode

# A line of a prelude that declares a variable, or defines a whole function or a macro.
_DECLARATION = re.compile(
    r"^(?:(?:uniform|in|varying|const) \w+ |(?:float|vec\d|void) (?=\w+\()|#define (?=\w+\())(\w+).*", re.MULTILINE
)
_BODY = re.compile(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]")
_DEEPEST = 64  # brackets


def global_words(code: str) -> set[str]:
    """The words outside all brackets: the names that the code declares, and little else."""
    for _ in range(_DEEPEST):
        code, count = _BODY.subn(" ", code)
        if not count:
            break
    return set(re.findall(r"\w+", re.sub(r"=[^;,]*|(#[ \t]*define[ \t]+\w+).*|#.*", r"\1", code)))


@cache
def _text(path: Path) -> str:
    return decode(path.read_bytes()).replace("\r\n", "\n")


def prelude(module: str, name: str, declared: set[str]) -> tuple[str, str]:
    """The file beside a module, without the names that the shader declares itself. Its lines keep their numbers."""
    path = Path(module).with_name(name)
    return str(path), _DECLARATION.sub(lambda match: "" if match[1] in declared else match[0], _text(path))
