"""A backslash at the end of a line joins it to the next only from GLSL 420 and ES 300 on."""

import re
from collections.abc import Iterator

from shader_lsp.languages.glsl.directives import final_dialect
from shader_lsp.languages.glsl.refusals import extension_fix, refusal
from shader_lsp.languages.glsl.words import constructs
from shader_lsp.source import codes
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.translation_unit import Unit

_COMMENT_OR_BACKSLASH = re.compile(r"//(?:\\\r?\n|[^\n])*|/\*.*?\*/|(\\)(?=\r?\n)", re.DOTALL)


def continuation_problems(unit: Unit) -> Iterator[Problem]:
    dialect, (description, gates) = final_dialect(unit.final_state), constructs()["line-continuation"]
    if any(gate.admits_dialect(dialect) for gate in gates) or "\\" not in unit.file.text:
        return
    reason = refusal(description, gates, dialect, None, None)
    for segment, inclusion, base in unit.placements:
        if inclusion.via is not None:
            continue
        for match in _COMMENT_OR_BACKSLASH.finditer(unit.file.text, base, base + segment.length):
            start = match.start() - base
            if match[1] and not any(first <= start < last for first, last in segment.inactive):
                span, fix = Span(segment.anchor, start, start + 1), extension_fix(reason.extension)
                yield Problem(codes.UNAVAILABLE_FEATURE, reason.message, span, fix=fix)
