"""The codes of hints and views, and the table of all diagnostic codes."""

from functools import cache

from shader_lsp import dialects, languages
from shader_lsp.lints.runner import LINTS
from shader_lsp.source import codes as shared_codes
from shader_lsp.source.problems import Code, Severity
from shader_lsp.workspace import codes as workspace_codes

UNUSED_VARIABLE = Code("unused-variable", "A local variable is never used.", Severity.HINT)
UNREACHABLE_CODE = Code("unreachable-code", "No path leads to these statements.", Severity.HINT)
SMALLER_ORDER = Code("smaller-order", "Another order of the members would take less memory.", Severity.HINT)
CANNOT_LOWER = Code("cannot-lower", "The shader is valid, but shader-lsp cannot turn this part of it into SPIR-V.")

ALL = (UNUSED_VARIABLE, UNREACHABLE_CODE, SMALLER_ORDER)
UNNECESSARY = frozenset((UNUSED_VARIABLE.name, UNREACHABLE_CODE.name, "unused-import"))  # editors fade such code


@cache
def all_codes() -> dict[str, Code]:
    """By name."""
    common = (each for module in (workspace_codes, shared_codes) for each in vars(module).values())
    of_languages = (code for name in languages.NAMES for code in languages.codes_for(name))
    found = {
        each.name: each
        for each in (*common, *of_languages, *dialects.all_codes(), *ALL, CANNOT_LOWER, *(lint.code for lint in LINTS))
        if isinstance(each, Code)
    }
    return dict(sorted(found.items()))
