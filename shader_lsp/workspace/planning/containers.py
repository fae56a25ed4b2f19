"""Decides whether a document holds programs, and what cuts them out."""

from shader_lsp import dialects, languages
from shader_lsp.dialects.programs import Cutter
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.embedding import HostCutter, turned_off
from shader_lsp.workspace.embedding.hole_values import HoleValues
from shader_lsp.workspace.embedding.hosts import host_of, is_c_header
from shader_lsp.workspace.files.names import is_shader_name
from shader_lsp.workspace.planning.language_detection import choose_language, code_of
from shader_lsp.workspace.settings.model import Settings


def cutter_for(file: SourceFile, settings: Settings, *, is_host: bool) -> Cutter | None:
    """None for a plain file. With `is_host`, an editor has said that it is in a language such as C++.

    Cutters are compared, so a document that needs the same one must get an equal one.
    """
    if host := host_of(file.path):
        # A header may be a shader's own, and so may any file that is given a language.
        is_surely_host = is_host or not (settings.language or is_c_header(file.path))
        cutter = HostCutter(host, HoleValues.of(settings))
        if settings.embedded is not False and (is_surely_host or cutter(file).programs):
            return cutter
        if is_surely_host and not is_host:
            return turned_off
    if is_host or not (is_shader_name(file.path) or settings.language or not file.path.count(".")):
        return None
    if _is_template(file, settings):
        from shader_lsp.workspace.embedding.templates import TemplateCutter

        return TemplateCutter(HoleValues.of(settings))
    names = (name for name in dialects.NAMES if settings.dialect in (None, name))
    return next(filter(None, (dialects.detector_for(name).cutter(file.path, code_of(file)) for name in names)), None)


def _is_template(file: SourceFile, settings: Settings) -> bool:
    if settings.dialect == "none" or (settings.language or (choose_language(file, None) or ("",))[0]) != "wgsl":
        return False
    return languages.detection_for("wgsl").has_holes(code_of(file), settings.defines)
