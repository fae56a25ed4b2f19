"""The front ends. Each lives in its own folder and is imported only when a file needs it."""

from functools import cache
from importlib import import_module

from shader_lsp.semantics.language import Language

NAMES = ("glsl",)


@cache
def language_named(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}.language").LANGUAGE
    return language
