"""Runs every lint over the file in focus."""

from collections.abc import Container, Iterator
from functools import partial
from itertools import filterfalse
from typing import Any

from shader_lsp.lints import flow, patterns
from shader_lsp.lints.lint import LintContext, Visitor
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.flow.exits import SIMPLE
from shader_lsp.semantics.flow.summaries import has_fault
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.statement_reuse import StatementLog
from shader_lsp.semantics.stretches import gathered
from shader_lsp.source.internal_errors import internal_error
from shader_lsp.source.problems import Diagnostic, Problem, Severity
from shader_lsp.syntax.segments import Segment

LINTS = (*flow.LINTS, *patterns.LINTS)

_LEAVES = frozenset((tree.Name, tree.Literal))
_OF_ONE = frozenset((tree.Swizzle, tree.Field, tree.Convert))
_OFF = [lint.code.name for lint in LINTS if not lint.is_default]
_OFF_OR_HINT = [*_OFF, *(lint.code.name for lint in LINTS if lint.code.severity is Severity.HINT)]


_VISITORS: dict[object, list[Visitor]] = {
    subject: [lint.visitors[subject] for lint in LINTS if subject in lint.visitors]
    for each in LINTS
    for subject in each.visitors
}


def lint_diagnostics(analysis: Analysis, named: Container[str], *, hints: bool) -> Iterator[Diagnostic]:
    """`named` are the codes that the settings give a severity."""
    unwanted = {name for name in (_OFF if hints else _OFF_OR_HINT) if name not in named}
    own = analysis.own_segments
    problems = gathered(analysis.own_items, partial(_items_problems, analysis), _items_problems)
    for lint in LINTS:
        if lint.check_module and lint.code.name not in unwanted:
            problems += [each for each in lint.check_module(analysis) if each.span.anchor in own]
    if not problems:
        return iter(())
    told = {each.span for each in analysis.module.problems}  # one fault gets one diagnostic
    shown = (each for each in dict.fromkeys(problems) if each.code.name not in unwanted and each.span not in told)
    return map(analysis.place, shown)


def _items_problems(analysis: Analysis, items: list[CheckedItem]) -> Iterator[Problem]:
    for checked in items:
        if checked.nodes:
            if _item_problems not in checked.memo:
                segment, start = analysis.own_segments[checked.item.anchor]
                checked.memo[_item_problems] = _item_problems(analysis, checked, segment, start)
            yield from checked.memo[_item_problems]


def _item_problems(analysis: Analysis, checked: CheckedItem, segment: Segment, start: int) -> list[Problem]:
    if has_fault(checked):
        return []
    text = analysis.file.text[start : start + segment.length]
    context = LintContext(analysis.language, checked, text, segment.macro_uses)
    try:
        if checked.log:
            _visit_edited(context, checked.log)
        else:
            _visit_all(context, [*checked.nodes])
    except Exception as failure:
        return [internal_error(failure, context.span(checked.item.tokens[0]))]
    return context.problems


def _visit_edited(context: LintContext, log: StatementLog) -> None:
    """Passes over the simple statements that were replayed, and had nothing to report last time."""
    simple: list[tree.TreeNode] = []
    _visit_all(context, [*context.checked.nodes], simple)
    quiet, before = set(simple), log.memo.get(_visit_edited, ())
    for statement in filterfalse(before.__contains__, simple):
        tally = len(context.problems), context.looks_outside
        _visit_all(context, [statement])
        if tally != (len(context.problems), context.looks_outside):
            quiet.discard(statement)
    log.memo[_visit_edited] = quiet


def _visit_all(context: LintContext, nodes: list[tree.TreeNode], simple: list[tree.TreeNode] | None = None) -> None:
    """With `simple`, such statements are only listed. This meets every node, so it does without `tree.walk`."""
    visitors = _VISITORS
    node: Any
    for node in nodes:
        kind = type(node)
        if kind in _LEAVES:
            continue
        if simple is not None and kind in SIMPLE:
            simple.append(node)
            continue
        if kind in visitors:
            for visit in visitors[kind]:
                visit(context, node)
        if kind in _OF_ONE:
            nodes.append(node.operand)
            continue
        if kind is tree.Binary:
            subject = node.op
            nodes += (node.left, node.right)
        elif kind is tree.Call:
            subject = node.function.operation
            nodes += node.operands
        else:
            nodes += node.children()
            continue
        if subject in visitors:
            for visit in visitors[subject]:
                visit(context, node)
