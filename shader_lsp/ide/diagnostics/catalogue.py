"""Every diagnostic code of the product."""

from functools import cache
from importlib import import_module
from pathlib import Path

import shader_lsp
from shader_lsp.source.problems import Code


@cache
def all_codes() -> dict[str, Code]:
    """By name. Codes are declared in the modules whose names end in `codes`."""
    package = Path(shader_lsp.__file__).parent
    names = (".".join(path.relative_to(package.parent).with_suffix("").parts) for path in package.rglob("*codes.py"))
    values = (value for name in sorted(names, reverse=True) for value in vars(import_module(name)).values())
    return dict(sorted({value.name: value for value in values if isinstance(value, Code)}.items()))
