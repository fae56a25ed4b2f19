"""A document as its programs. A plain shader is its own only one."""

from collections.abc import Iterable, Sequence

from shader_lsp.api.analyzed_file import AnalyzedFile
from shader_lsp.ide.diagnostics.planned_diagnostics import ranked
from shader_lsp.ide.diagnostics.program_diagnostics import in_document, merged
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.programs import Cut
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace


def document_diagnostics(
    workspace: Workspace,
    cut: Cut | None,
    given: Settings,
    results: Sequence[tuple[AnalyzedFile, Iterable[Diagnostic]]],
) -> list[Diagnostic]:
    """From each program's analysis and diagnostics; or, with no cut, from those of a plain file."""
    if cut is None:  # a header's notes may point into the program that it is read in
        return [each if not each.related else in_document(each) for _, found in results for each in found]
    container, parts = cut.container, cut.parts
    analyses = {parts[each.plan.path].program.name: each.analysis for each, _ in results if each.plan.path in parts}
    own = [*container.diagnostics, *(container.cross_check(analyses) if len(results) == len(parts) else ())]
    levels = workspace.settings_for(container.file, given).severities if own else {}
    by_program: list[tuple[SourceFile, Iterable[Diagnostic]]] = [(each.analysis.file, found) for each, found in results]
    return container.judge(merged(by_program, ranked(own, levels)))
