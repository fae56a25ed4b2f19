"""The front ends. Each lives in its own folder and is imported only when a file needs it."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from shader_lsp.semantics.language import Language

NAMES = tuple(module.name for module in iter_modules(__path__) if module.ispkg)


@cache
def language_named(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}.language").LANGUAGE
    return language
