"""The front ends. Each lives in its own folder and is imported only when a file needs it."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shader_lsp.semantics.detection import Detection
    from shader_lsp.semantics.ide_support import IdeSupport
from shader_lsp.semantics.language import Language
from shader_lsp.source.problems import Code

NAMES = tuple(module.name for module in iter_modules(__path__) if module.ispkg)


@cache
def language_named(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}.language").LANGUAGE
    return language


@cache
def ide_support_for(name: str) -> IdeSupport:
    ide_support: IdeSupport = import_module(f"{__name__}.{name}.ide_support").IDE_SUPPORT
    return ide_support


@cache
def detection_for(name: str) -> Detection:
    """Cheap: it does not load the front end."""
    detection: Detection = import_module(f"{__name__}.{name}.detection").DETECTION
    return detection


def codes_for(name: str) -> list[Code]:
    """The diagnostic codes of its `codes` module. Cheap: it does not load the front end."""
    return [each for each in vars(import_module(f"{__name__}.{name}.codes")).values() if isinstance(each, Code)]
