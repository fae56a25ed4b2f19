"""An analysis together with its plan. Every diagnostic and view that a user sees comes from one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shader_lsp.ide.diagnostics.collect import coverage_of
from shader_lsp.ide.diagnostics.planned_diagnostics import planned_diagnostics
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.problems import Coverage, Diagnostic
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.includes import Includes
from shader_lsp.workspace.planning.plan import Plan
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace


@dataclass(frozen=True, slots=True)
class AnalyzedFile:
    analysis: Analysis
    plan: Plan

    def diagnostics(self, extra: Sequence[Diagnostic] = (), *, hints: bool = False) -> list[Diagnostic]:
        """With the settings' severities. `extra` are those found elsewhere, such as between a pipeline's stages."""
        return planned_diagnostics(self.analysis, self.plan, extra, hints=hints)

    def coverage(self) -> tuple[Coverage, str]:
        """How much of the file was checked, and why not all."""
        return coverage_of(self.diagnostics())

    def translation_unit(self) -> "AnalyzedFile":
        """For a header, the shader that it is analysed in; for a shader, itself."""
        whole = self.analysis.focused_on(self.plan.root) if self.plan.path != self.plan.root else None
        return AnalyzedFile(whole, replace(self.plan, path=self.plan.root)) if whole else self


def analyze(workspace: Workspace, file: SourceFile, given: Settings) -> AnalyzedFile:
    """Plans and analyses, from the files as they are now. Raises UnknownLanguageError."""
    workspace.projects.look_again()
    analyzed = run_plan(workspace, workspace.plan(file, given), file)
    assert analyzed, "the plan was made for a unit that reads the file"
    return analyzed


def run_plan(
    workspace: Workspace, plan: Plan, file: SourceFile, includes: Includes | None = None
) -> AnalyzedFile | None:
    """None if the plan's root has gone, or no longer includes the file."""
    analysis = workspace.run(plan, file, includes)
    return AnalyzedFile(analysis, plan) if analysis else None
