"""What can be said of a file while the functions of its headers have no bodies."""

from collections.abc import Iterator
from itertools import chain

from shader_lsp.ide.diagnostics.planned_diagnostics import planned_diagnostics
from shader_lsp.lints.runner import LINTS
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.stretches import Items, gathered
from shader_lsp.source.problems import Diagnostic, Problem, Severity
from shader_lsp.workspace.planning.plan import Plan

_ACROSS_ITEMS = frozenset(lint.code.name for lint in LINTS if lint.check_module)


def is_sound(analysis: Analysis, plan: Plan) -> bool:
    """Not if a header has errors, which may come from taking its bodies out."""
    if analysis.language.may_need_bodies(plan.options, analysis.options):
        return False
    own = analysis.own_segments
    problems = chain(analysis.unit.problems, gathered(analysis.module.items, _problems))
    return all(each.code.severity is not Severity.ERROR or each.span.anchor in own for each in problems)


def _problems(items: Items) -> Iterator[Problem]:
    return (problem for checked in items for problem in checked.problems)


def preview_diagnostics(analysis: Analysis, plan: Plan) -> list[Diagnostic]:
    """The file's own, but for those of the rules across items, which follow calls."""
    found = planned_diagnostics(analysis, plan, hints=True)
    return [each for each in found if each.included_at is None and each.code not in _ACROSS_ITEMS]
