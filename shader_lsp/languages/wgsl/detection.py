"""What WGSL text says of its context."""

import re
from typing import ClassVar

from shader_lsp.languages.wgsl.syntax.lexer import LEXER
from shader_lsp.semantics.detection import Detection
from shader_lsp.semantics.model.options import Target

_DIRECTIVE = r"^[ \t]*#[ \t]*(?:import|include|ifdef|ifndef|if|define)\b|#\{\w+\}"
_HOLE = r"\{(?!(?:discard|break|continue|return)\})[A-Za-z_]\w*\}"  # never valid WGSL


class WgslDetection(Detection):
    lexer = LEXER
    targets = (Target.WEBGPU,)
    signs = re.compile(r"\bfn\s+\w+\s*\(|@(?:vertex|fragment|compute|group|location)\b|\bvar<\w+")
    dialects: ClassVar = {
        "a preprocessor's dialect of WGSL": re.compile(_DIRECTIVE, re.MULTILINE),
        "a template that its host fills in": re.compile(rf"[(<=,+*/-][ \t]*\$?\{{?(?P<hole>{_HOLE})"),
    }
    dialect_syntax = re.compile(rf"#|{_HOLE}")
    imports = re.compile("::|import")

    def is_whole(self, code: str, entry: str | None) -> bool:
        return True  # it has no includes; a prelude is known from the settings


DETECTION = WgslDetection()
