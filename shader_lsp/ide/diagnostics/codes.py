"""The codes of hints, and the list of every diagnostic code."""

from functools import cache
from importlib import import_module
from pathlib import Path

import shader_lsp
from shader_lsp.source.problems import Code, Severity


@cache
def all_codes() -> dict[str, Code]:
    """By name. Codes are declared in the modules whose names end in `codes`."""
    package = Path(shader_lsp.__file__).parent
    names = (".".join(path.relative_to(package.parent).with_suffix("").parts) for path in package.rglob("*codes.py"))
    values = (value for name in sorted(names, reverse=True) for value in vars(import_module(name)).values())
    return dict(sorted({value.name: value for value in values if isinstance(value, Code)}.items()))


UNUSED_VARIABLE = Code("unused-variable", "A local variable is never used.", Severity.HINT)
UNREACHABLE_CODE = Code("unreachable-code", "No path leads to these statements.", Severity.HINT)
SMALLER_ORDER = Code("smaller-order", "Another order of the members would take less memory.", Severity.HINT)

ALL = (UNUSED_VARIABLE, UNREACHABLE_CODE, SMALLER_ORDER)
UNNECESSARY = frozenset((UNUSED_VARIABLE.name, UNREACHABLE_CODE.name))  # editors fade such code
