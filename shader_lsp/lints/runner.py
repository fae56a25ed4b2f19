"""Runs every lint over the file in focus."""

from collections.abc import Container, Iterator

from shader_lsp.lints import flow, patterns
from shader_lsp.lints.lint import LintContext, Subject, Visitor
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model import tree
from shader_lsp.source.internal_errors import internal_error
from shader_lsp.source.problems import Diagnostic, Problem, Severity
from shader_lsp.syntax.segments import Segment

LINTS = (*flow.LINTS, *patterns.LINTS)


def _key(subject: Subject) -> object:
    """An enum's own hash is slow."""
    return subject._name_ if isinstance(subject, tree.Op) else subject


_VISITORS: dict[object, list[Visitor]] = {
    _key(subject): [lint.visitors[subject] for lint in LINTS if subject in lint.visitors]
    for each in LINTS
    for subject in each.visitors
}


def lint_diagnostics(analysis: Analysis, named: Container[str], *, hints: bool) -> Iterator[Diagnostic]:
    """`named` are the codes that the settings give a severity."""
    wanted = (lint for lint in LINTS if lint.is_default and (hints or lint.code.severity is not Severity.HINT))
    unwanted = {lint.code for lint in LINTS if lint.code.name not in named} - {lint.code for lint in wanted}
    own = {segment.anchor: (segment, start) for segment, start in analysis.unit.own_placements()}
    problems: list[Problem] = []
    for checked in analysis.module.items:
        if place := own.get(checked.item.anchor):
            if (found := checked.memo.get(_item_problems)) is None:
                found = checked.memo[_item_problems] = _item_problems(analysis, checked, *place)
            problems += found
    for lint in LINTS:
        if lint.check_module and lint.code not in unwanted:
            problems += (each for each in lint.check_module(analysis) if each.span.anchor in own)
    return (analysis.place(each) for each in dict.fromkeys(problems) if each.code not in unwanted)


def _item_problems(analysis: Analysis, checked: CheckedItem, segment: Segment, start: int) -> list[Problem]:
    if checked.item.is_broken or any(each.code.severity is Severity.ERROR for each in checked.problems):
        return []
    text = analysis.file.text[start : start + segment.length]
    context = LintContext(analysis.language, checked, text, segment.macro_uses)
    try:
        _visit_all(context)
    except Exception as failure:
        return [internal_error(failure, context.span(checked.item.tokens[0]))]
    return context.problems


def _visit_all(context: LintContext) -> None:
    """This meets every node of an edited function, so it does without `tree.walk` and other calls."""
    nodes: list[tree.TreeNode] = [*context.checked.nodes]
    visitors = _VISITORS
    for node in nodes:
        kind = type(node)
        if kind in visitors:
            for visit in visitors[kind]:
                visit(context, node)
        if kind is tree.Name or kind is tree.Literal:
            continue
        if type(node) is tree.Binary:
            key = node.op._name_
            nodes += (node.left, node.right)
        elif type(node) is tree.Call:
            key = node.function.operation
            nodes += node.operands
        else:
            nodes += node.children()
            continue
        if key in visitors:
            for visit in visitors[key]:
                visit(context, node)
