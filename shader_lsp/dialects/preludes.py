"""Preludes of our own, for GLSL hosts that declare some names only at times."""

import re
from functools import cache
from pathlib import Path

from shader_lsp.source.text import decode

# A line of a prelude that declares a variable, or defines a whole function or a macro that stands for no keyword.
_DECLARATION = re.compile(
    r"^(?:(?:uniform|in|varying|const) \w+ |(?:float|vec\d|void) (?=\w+\()|#define (?=\w+\(|[A-Z_]+\b))(\w+).*",
    re.MULTILINE,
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
    text = _text(path)
    for clash in sorted(declared.intersection(_DECLARATION.findall(text))):
        rest = _without(clash, text)
        # The prelude's own functions may still need it.
        is_needed = re.search(rf"(?m)^[^/#\n]*\{{.*\b{clash}\b", rest)
        text = re.sub(rf"\b{clash}\b", f"_host_{clash}", text) if is_needed else rest
    return str(path), text


def _without(name: str, text: str) -> str:
    return _DECLARATION.sub(lambda match: "" if match[1] == name else match[0], text)
