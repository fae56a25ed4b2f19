"""What WGSL text says of its context."""

import re
from collections.abc import Collection, Mapping
from typing import ClassVar

from shader_lsp.languages.wgsl.syntax.lexer import LEXER
from shader_lsp.semantics.detection import VARYING_NAME, Detection
from shader_lsp.semantics.model.options import Target

_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(?:import|include|ifdef|ifndef|if|define)\b|#\{\w+\}", re.MULTILINE)
_HOLE = r"\{(?!(?:discard|break|continue|return)\})[A-Za-z_]\w*\}"  # never valid WGSL
# `if a {b}` is a statement that is being typed, and `a::{b}` an import.
_SURE_HOLE = re.compile(
    rf"(?:[(<=,+*/\[-]|(?<!:):|->|\bvec|^)[ \t]*{_HOLE}|\$\{{[^{{}}\n]+\}}|\{{\{{[ \t]*[A-Za-z_][^{{}};\n]*\}}\}}"
    r"|\{%-?[ \t]*[a-z]+ ",
    re.MULTILINE,
)
_HOLE_START = re.compile(r"\{(?:\w+\}|[{%])")
_IMPORT = re.compile(r"^[ \t]*import\b", re.MULTILINE)
_DECLARED = re.compile(r"[{}]|\b(const|override|var|alias|struct|fn)\b\s*(?:<[^<>]*>\s*)?(\w+)")
_TYPE = re.compile(r"bool|[iuf]32|f16|(?:vec[234]|mat[234]x[234])[fhiu]?|array|atomic|ptr|sampler\w*|texture_\w+")


class WgslDetection(Detection):
    lexer = LEXER
    targets = (Target.WEBGPU,)
    signs = re.compile(r"\bfn\s+\w+\s*\(|@(?:vertex|fragment|compute|group|location)\b|\bvar<\w+")
    dialects: ClassVar = {"a preprocessor's dialect of WGSL": _DIRECTIVE}
    dialect_syntax = re.compile(rf"#|{_HOLE}")
    imports = re.compile("::|import")

    def is_whole(self, code: str, entry: str | None) -> bool:
        return True  # it has no includes; a prelude is known from the settings

    def has_holes(self, code: str, defines: Collection[str] = ()) -> bool:
        if not ("${" in code or _HOLE_START.search(code)) or _DIRECTIVE.search(code) or _IMPORT.search(code):
            return False
        return _SURE_HOLE.search(code) is not None or any(f"{{{name}}}" in code for name in defines)

    def declarations_for(self, code: str, defines: Mapping[str, str]) -> str:
        used = {prefix + name: value for name, value in defines.items() for prefix in ("", VARYING_NAME) if value}
        used = {name: value for name, value in used.items() if name in code and _is_used(name, code)}
        declared, lines = _globals(code) if used else {}, []
        for name, value in used.items():
            if name not in declared:
                is_type = declared.get(value) in ("struct", "alias") or (
                    _TYPE.fullmatch(value.partition("<")[0]) and not value.endswith(")")
                )
                lines.append(f"{'alias' if is_type else 'const'} {name} = {value};\n")
        return "".join(lines)


def _is_used(name: str, code: str) -> bool:
    return name.isidentifier() and re.search(rf"(?<![\w.@]){name}\b", code) is not None


def _globals(code: str) -> dict[str, str]:
    """With the keyword that declares each."""
    found, depth = {}, 0
    for match in _DECLARED.finditer(code):
        depth = max(depth + (match[0] == "{") - (match[0] == "}"), 0)
        if match[2] and not depth:
            found[match[2]] = match[1]
    return found


DETECTION = WgslDetection()
