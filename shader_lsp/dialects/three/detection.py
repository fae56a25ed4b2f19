"""Recognises a shader for three.js: by the host's code, by its own, or by the project's `package.json`."""

import re
from pathlib import PurePath

from shader_lsp.dialects import npm
from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.dialects.programs import Program
from shader_lsp.semantics.detection import defines_function
from shader_lsp.source.phrases import slips_between

EFFECT_FUNCTIONS = ("mainImage", "mainUv", "mainSupport")
MATRICES = ("modelViewMatrix", "projectionMatrix", "normalMatrix", "modelMatrix", "viewMatrix", "cameraPosition")
CHUNK = re.compile(r"^[ \t]*#include +<([\w/]+)>", re.MULTILINE)

_EFFECT = re.compile(r"\bvoid\s+(mainUv|mainSupport|mainImage(?=\s*\(\s*(?:const\s+)?(?:in\s+)?vec4\b))\s*\(")
_VERSION = re.compile(r"^[ \t]*#[ \t]*version\b", re.MULTILINE)
_OWN_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"|<[^>\n]*\.)', re.MULTILINE)
_GLOBAL = re.compile(r"\b(?:mat|vec)\d\s+(\w+)\s*[;,=]")
_PACKAGE = re.compile(r"three(?:/.*|-.*)?|@(?:react-three|threlte|tresjs)/.*|aframe|postprocessing|.*/three[.\w]*\.js")


def effect_function(code: str) -> str | None:
    match = _EFFECT.search(code) if "main" in code else None
    return match[1] if match and not defines_function(code, "main") else None


def is_declared(name: str, code: str) -> bool:
    return re.search(rf"(?:\b(?:mat|vec)\d\b[\w\s,]{{0,400}}|define\s+)\b{name}\b", code) is not None


def _is_declared_misspelt(name: str, code: str) -> bool:
    """By one letter; or by two, if nothing uses that spelling."""
    for declared in _GLOBAL.findall(code):
        slips = slips_between(declared, name)
        if slips < 2 or (slips == 2 and len(re.findall(rf"\b{declared}\b", code)) == 1):
            return True
    return False


def undeclared_matrix(code: str) -> str | None:
    used = (name for name in MATRICES if name in code and re.search(rf"(?<![.\w]){name}\b", code))
    return next((name for name in used if not is_declared(name, code) and not _is_declared_misspelt(name, code)), None)


def _sign(path: str, code: str) -> str | None:
    if word := effect_function(code):
        return word
    # An included file may declare the names.
    if defines_function(code, "main") and not _OWN_INCLUDE.search(code) and (word := undeclared_matrix(code)):
        return word
    return "package.json" if any(map(_PACKAGE.fullmatch, npm.dependencies(path))) else None


def _found(path: str, sign: str | None) -> Detected | None:
    return Detected(str(PurePath(path).parent), f"'{sign}' shows that the code is for three.js") if sign else None


class ThreeDetector(Detector):
    language = "glsl"
    prelude_name = "three.js"

    def detect(self, path: str, code: str) -> Detected | None:
        return None if _VERSION.search(code) else _found(path, _sign(path, code))

    def detect_program(self, path: str, code: str, program: Program) -> Detected | None:
        callee = program.clues.get("callee", "")
        if _VERSION.search(code) or program.clues.get("host") != "web" or callee in ("shaderSource", "createShader"):
            return None
        imported = next(filter(_PACKAGE.fullmatch, program.clues.get("imports", "").split()), None)
        return _found(path, callee if callee.lower().endswith("shadermaterial") else imported or _sign(path, code))


DETECTOR = ThreeDetector()
