"""Shaders in the strings of host code."""

from dataclasses import dataclass, field

from shader_lsp.dialects.programs import Container
from shader_lsp.source import codes
from shader_lsp.source.problems import Coverage, Diagnostic
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.embedding.hole_values import HoleValues
from shader_lsp.workspace.embedding.hosts import Host, may_hold_shaders, reason_to_pass_over


@dataclass(frozen=True, slots=True)
class HostCutter:
    host: Host
    values: HoleValues = field(default_factory=HoleValues)

    def __call__(self, file: SourceFile) -> Container:
        if not may_hold_shaders(file.text):
            return Container(file, ())
        if reason := reason_to_pass_over(file.path, file.text):
            return _passed_over(file, reason)
        from shader_lsp.workspace.embedding.cutter import cut  # brings in the lexers

        return cut(file, self)


def turned_off(file: SourceFile) -> Container:
    return _passed_over(file, "the setting 'embedded' is off")


def _passed_over(file: SourceFile, reason: str) -> Container:
    code, message = codes.NOT_CHECKED, f"the strings of this file are not checked, as {reason}"
    return Container(
        file, (), [Diagnostic(code.name, code.severity, message, Location(file, 0, 0), coverage=Coverage.NOT)]
    )
