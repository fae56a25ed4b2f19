"""Finds a file's language and style, and formats it: once, for the server, the command line and Python."""

import os
from collections.abc import Callable
from dataclasses import replace

from shader_lsp import languages
from shader_lsp.api.container_formatting import FormattedContainer
from shader_lsp.formatting.errors import FormatError
from shader_lsp.formatting.formatter import Formatted, Memory
from shader_lsp.formatting.style import Style
from shader_lsp.semantics.modules import ModuleSystem
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.translation_unit import Unit
from shader_lsp.workspace.files.names import (
    dialect_from_name,
    has_shared_extension,
    has_version_line,
    language_from_name,
)
from shader_lsp.workspace.planning.language_detection import code_of, is_shader_text
from shader_lsp.workspace.planning.planner import Planner
from shader_lsp.workspace.settings.editor_config import editor_config_style
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

_NO_STYLE = Style()


class LeftAloneError(FormatError):
    """Nothing is wrong with the file, but it is not ours to format."""


def format_file(
    workspace: Workspace,
    file: SourceFile,
    given: Settings,
    fallback: Style = _NO_STYLE,
    *,
    assumed_language: str | None = None,
    unit: Unit | None = None,
    memory: Memory | None = None,
    pause: Callable[[], None] = lambda: None,
) -> Formatted | FormattedContainer:
    """`fallback` is the editor's style, which `.editorconfig` overrides. Raises FormatError."""
    name = workspace.files.spelling(file.path)
    named = SourceFile(name, file.text)
    planner = Planner(file, workspace.files, workspace.projects.of(file.path), workspace.defaults_for(file.path), given)
    settings = planner.settings
    chosen = planner.language(assumed_language)
    if chosen is None or not (settings.language or assumed_language or _is_plainly_shader(named)):
        raise FormatError("its name does not say that it is a shader; set the language")
    layout = system = None
    if cutter := workspace.cutter(file, given):
        if (layout := cutter(file).layout()) is None:
            raise LeftAloneError("its shaders stand in other code, which the formatter does not know")
    elif isinstance(overlay := planner.overlay(chosen[0]), ModuleSystem):
        system = overlay
    elif dialect := planner.foreign_dialect(chosen[0]):
        raise LeftAloneError(f"it is in {dialect.name}, which the formatter does not know")
    stated = editor_config_style(name) if os.path.isabs(name) else Style()  # noqa: PTH117 - it may be a URI
    style = replace(stated.over(fallback), braces=settings.braces)
    if layout:
        return FormattedContainer(file, layout, style)
    if system:
        return Formatted(file, system.language, style, system.parse_alone(file), memory, pause)
    return Formatted(file, languages.language_named(chosen[0]), style, unit, memory, pause)


def _is_plainly_shader(file: SourceFile) -> bool:
    """A program that holds a shader in a string shows the signs of one too, and must not be formatted as one."""
    if has_shared_extension(file.path):
        return is_shader_text(file)
    is_named = bool(language_from_name(file.path) or dialect_from_name(file.path))
    return is_named or has_version_line(code_of(file).lstrip().partition("\n")[0])


def format_source(file: SourceFile, settings: Settings, style: Style = _NO_STYLE) -> str:
    """A foreign dialect's text comes back as it is. Raises FormatError."""
    try:
        return format_file(Workspace(), file, settings, style).text
    except LeftAloneError:
        return file.text
