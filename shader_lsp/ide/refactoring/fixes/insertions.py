"""Adds declarations to a file, and checks that the code which is there keeps its meaning."""

from collections.abc import Sequence
from functools import partial

from shader_lsp.ide.pipelines.interfaces import interfaces
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.code_motion.equivalence import Shapes
from shader_lsp.ide.refactoring.speculative_edits import Replacement, Steps, after_edits, computed, errors_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.flow.summaries import has_fault
from shader_lsp.semantics.model import tree
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location, SourceFile, line_break_of

_VARIANTS_TRIED = 8


def line_after(file: SourceFile, offset: int, text: str) -> Replacement:
    """Puts the text on lines of its own, below the line that holds the offset."""
    line, newline = file.line_of(offset), line_break_of(file)
    end = file.line_starts[line] + len(file.line_text(line))
    return Replacement(Location(file, end, end), newline + text.replace("\n", newline))


def line_before(file: SourceFile, offset: int, text: str) -> Replacement:
    start, newline = file.line_starts[file.line_of(offset)], line_break_of(file)
    start += file.text.startswith("\ufeff", start)
    return Replacement(Location(file, start, start), text.replace("\n", newline) + newline)


def harmless_result(analysis: Analysis, edits: Sequence[Replacement], error: Diagnostic | None) -> Analysis | None:
    """The analysis with the edits. None unless they mend the error, bring no other, and leave all else as it was."""
    after, name = after_edits(analysis, edits), error.location.text if error else ""
    # Those that the unknown name hid, on its own lines, were there before.
    known = {_identity(each) for each in errors_of(analysis)}
    lines = {each.location.file.line_text(each.location.line) for each in errors_of(analysis)}
    for each in errors_of(after):
        is_hidden = each.location.file.line_text(each.location.line) in lines and each.code in codes.UNKNOWN_NAMES
        if (error and (each.code, each.location.text) == (error.code, name)) or not (
            _identity(each) in known or is_hidden
        ):
            return None
    unknown = {each.location.text for each in errors_of(analysis) if each.code in codes.UNKNOWN_NAMES}
    captured = after.unit.final_state.keys() - analysis.unit.final_state.keys() - unknown
    if any(token.text in captured for item in analysis.unit.items for token in item.tokens):
        return None
    kept = set(map(_meaning, after.module.items, [after] * len(after.module.items)))
    same = (_meaning(each, analysis) in kept for each in analysis.module.items if not has_fault(each))
    return after if all(same) else None


def spares_others(analysis: Analysis, edit: Replacement, readers: Readers) -> Steps[bool]:
    """Whether the variants and programs that share the text keep their meaning, and other stages their inputs."""
    root, workspace = analysis.unit.root.path, readers.workspace
    plans = [each for each in (yield from readers.plans(root)) if each.options.defines != analysis.options.defines]
    plans.sort(key=lambda each: each.options.stage is analysis.options.stage)
    trials = [(each, edit) for each in plans[:_VARIANTS_TRIED]]
    for twin in workspace.files.programs.twins(edit.location):
        trials += ((each, Replacement(twin, edit.text)) for each in (yield from readers.plans(twin.file.path))[:1])
    for plan, own in trials:
        if unit := (yield from computed(partial(workspace.run, plan))):
            after = yield from computed(partial(harmless_result, unit, [own], None))
            is_other_stage = unit.options.stage is not analysis.options.stage
            if after is None or (is_other_stage and _input_counts(after) != _input_counts(unit)):
                return False
    return True


def _input_counts(analysis: Analysis) -> list[int]:
    return [len(each.inputs) for each in interfaces(analysis)]


def _identity(error: Diagnostic) -> tuple[str, str, str]:
    return error.code, error.location.file.path, error.location.file.line_text(error.location.line).strip()


def _meaning(checked: CheckedItem, analysis: Analysis) -> str:
    """A new macro or overload could change it."""
    if _meaning not in checked.memo:
        code = [each.body if isinstance(each, tree.FunctionDefinition) else each for each in checked.nodes]
        checked.memo[_meaning] = repr(Shapes(analysis, {}).statements(code))
    return str(checked.memo[_meaning])
