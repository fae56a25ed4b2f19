"""What hosts make of a language. Each dialect lives in its own folder, and is imported only when a file needs it."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from shader_lsp.dialects.dialect import Detector, Dialect
from shader_lsp.source.problems import Code

NAMES = tuple(module.name for module in iter_modules(__path__) if module.ispkg)


@cache
def detector_for(name: str) -> Detector:
    """Cheap: it does not load the dialect."""
    detector: Detector = import_module(f"{__name__}.{name}.detection").DETECTOR
    return detector


@cache
def dialect_named(name: str) -> Dialect:
    dialect: Dialect = import_module(f"{__name__}.{name}.dialect").DIALECT
    return dialect


def all_codes() -> Iterator[Code]:
    return (code for name in NAMES for code in detector_for(name).codes)
