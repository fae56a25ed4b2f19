"""Recognises a shader by its first comment, or a vertex shader by the call that it must make."""

import re
from pathlib import PurePath

from shader_lsp.dialects.dialect import Detected, Detector
from shader_lsp.source.problems import Code

INVALID_HEADER = Code("invalid-isf-header", "The JSON at the top of an ISF shader is malformed.")
HEADER = re.compile(r"\s*/\*\s*(\{.*?)\*/", re.DOTALL)

_KEY = re.compile(r'"(ISFVSN|INPUTS|CATEGORIES|PASSES|IMPORTED|CREDIT)"')
_CALL = re.compile(r"\b((?:isf|vv)_vertShaderInit)\b")


class IsfDetector(Detector):
    language = "glsl"
    codes = (INVALID_HEADER,)

    def detect_text(self, path: str, text: str) -> Detected | None:
        header = HEADER.match(text)
        found = (header and _KEY.search(header[1])) or ("_vertShaderInit" in text and _CALL.search(text))
        return Detected(str(PurePath(path).parent), f"'{found[1]}' shows that it is ISF") if found else None


DETECTOR = IsfDetector()
