"""Recognises a shader by its entry point, and the Common tab by its name."""

import re
from pathlib import PurePath

from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.dialects.project_files import files_in, text_of
from shader_lsp.semantics.detection import defines_function

ENTRIES = ("mainImage", "mainSound", "mainCubemap", "mainVR")
_ENTRY = re.compile(r"\w\s+(mainSound|mainCubemap|mainVR|mainImage(?=\s*\(\s*(?:in)?out\b))\s*\(")
_VERSION = re.compile(r"^[ \t]*#[ \t]*version\b", re.MULTILINE)
_EXTENSIONS = (".glsl", ".frag", ".fs", ".shadertoy")
_MOST_TABS = 64  # a folder with more is a collection, whose shaders share nothing


def entry_of(code: str) -> str | None:
    match = _ENTRY.search(code) if any(name in code for name in ENTRIES) else None
    return match[1] if match and not (_VERSION.search(code) or defines_function(code, "main")) else None


def is_common(path: str) -> bool:
    return PurePath(path).stem.lower() == "common" and path.lower().endswith(_EXTENSIONS)


def tabs_beside(path: str) -> list[str]:
    found = [
        each for each in files_in(str(PurePath(path).parent)) if each.lower().endswith(_EXTENSIONS) and each != path
    ]
    return found if len(found) <= _MOST_TABS else []


class ShadertoyDetector(Detector):
    language = "glsl"
    prelude_name = "shadertoy"

    def detect(self, path: str, code: str) -> Detected | None:
        entry = entry_of(code)
        return (
            Detected(str(PurePath(path).parent), f"'{entry}' shows that the code is for shadertoy") if entry else None
        )

    def prelude_users(self, path: str) -> list[str]:
        return [each for each in tabs_beside(path) if entry_of(text_of(each))] if is_common(path) else []


DETECTOR = ShadertoyDetector()
