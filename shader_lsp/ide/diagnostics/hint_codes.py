"""The codes of hints: remarks on code that is right as it stands."""

from shader_lsp.source.problems import Code, Severity

UNUSED_VARIABLE = Code("unused-variable", "A local variable is never used.", Severity.HINT)
UNREACHABLE_CODE = Code("unreachable-code", "No path leads to these statements.", Severity.HINT)
SMALLER_ORDER = Code("smaller-order", "Another order of the members would take less memory.", Severity.HINT)

ALL = (UNUSED_VARIABLE, UNREACHABLE_CODE, SMALLER_ORDER)
UNNECESSARY = frozenset((UNUSED_VARIABLE.name, UNREACHABLE_CODE.name))  # editors fade such code
