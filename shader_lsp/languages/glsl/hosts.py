"""Recognises shaders for Shadertoy and three.js, and supplies the preludes that those hosts add."""

import re
from functools import cache
from pathlib import Path

from shader_lsp.semantics.detection import Guess, Host, defines_function
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source.phrases import slips_between
from shader_lsp.source.text import SourceFile, decode

_SHADERTOY_ENTRIES = ("mainImage", "mainSound", "mainCubemap", "mainVR")
_CHANNEL_TYPES = [Guess(f"iChannel{n}", f"CHANNEL{n}", kind) for n in range(4) for kind in ("samplerCube", "sampler3D")]
_THREE_NAMES = ("modelViewMatrix", "projectionMatrix", "normalMatrix", "modelMatrix", "viewMatrix", "cameraPosition")
_VERSION = re.compile(r"^[ \t]*#[ \t]*version\b", re.MULTILINE)
_OWN_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"|<[^>\n]*\.)', re.MULTILINE)
_PRELUDE_DECLARATION = re.compile(r"^(?:uniform|in) \w+ (\w+).*", re.MULTILINE)
_PRELUDE_OUTPUT = re.compile(r"^.*pc_fragColor.*", re.MULTILINE)
_GLOBAL = re.compile(r"\b(?:mat|vec)\d\s+(\w+)\s*[;,=]")
_BODY = re.compile(r"\{[^{}]*\}|\([^()]*\)")


def recognised(code: str) -> tuple[str, str] | None:
    if _VERSION.search(code):
        return None
    if not defines_function(code, "main"):
        return next((("shadertoy", name) for name in _SHADERTOY_ENTRIES if defines_function(code, name)), None)
    if _OWN_INCLUDE.search(code):  # which may declare the names
        return None
    used = (name for name in _THREE_NAMES if name in code and re.search(rf"(?<![.\w]){name}\b", code))
    signs = (name for name in used if not _is_declared(name, code) and not _is_declared_misspelt(name, code))
    return next((("three.js", name) for name in signs), None)


def _is_declared_misspelt(name: str, code: str) -> bool:
    """By one letter; or by two, if nothing uses that spelling."""
    for declared in _GLOBAL.findall(code):
        slips = slips_between(declared, name)
        if slips < 2 or (slips == 2 and len(re.findall(rf"\b{declared}\b", code)) == 1):
            return True
    return False


def _is_declared(name: str, code: str) -> bool:
    return re.search(rf"(?:\b(?:mat|vec)\d\b[\w\s,]*|define\s+)\b{name}\b", code) is not None


@cache
def _prelude(name: str) -> SourceFile:
    path = Path(__file__).with_name("preludes") / f"{name}.glsl"
    return SourceFile(str(path), decode(path.read_bytes()))


def _global_words(code: str) -> set[str]:
    """The words outside all brackets: the names that the code declares, and little else."""
    count = 1
    while count:
        code, count = _BODY.subn(" ", code)
    return set(re.findall(r"\w+", re.sub(r"=[^;,]*|(#[ \t]*define[ \t]+\w+).*", r"\1", code)))


def host(name: str, code: str, stage: Stage | None) -> Host:
    """Hosts declare some names only at times, so a shader's own declaration of one takes the prelude's place."""
    prelude, declared = _prelude(name), _global_words(code)
    text = _PRELUDE_DECLARATION.sub(lambda match: "" if match[1] in declared else match[0], prelude.text)
    if name == "shadertoy":
        guesses = tuple(guess for guess in _CHANNEL_TYPES if guess.name in code)
        return Host(SourceFile(prelude.path, text), "300 es", Stage.FRAGMENT, guesses=guesses)
    if "out" in declared:
        text = _PRELUDE_OUTPUT.sub("", text)
    # The old keywords map to new ones by stage, so with no stage any version's must do.
    return Host(SourceFile(prelude.path, text), "300 es" if stage else None, lacks_includes=True)
