"""Runs every lint over the file in focus."""

from collections.abc import Container, Iterator
from functools import partial

from shader_lsp.lints import flow, patterns
from shader_lsp.lints.lint import LintContext, Subject, Visitor
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.stretches import gathered
from shader_lsp.source.internal_errors import internal_error
from shader_lsp.source.problems import Diagnostic, Problem, Severity
from shader_lsp.syntax.segments import Segment

LINTS = (*flow.LINTS, *patterns.LINTS)

_OFF = [lint.code.name for lint in LINTS if not lint.is_default]
_OFF_OR_HINT = [*_OFF, *(lint.code.name for lint in LINTS if lint.code.severity is Severity.HINT)]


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
        key = ""
        if type(node) is tree.Swizzle or type(node) is tree.Field or type(node) is tree.Convert:
            nodes += (node.operand,)
        elif type(node) is tree.Evaluate:
            nodes += (node.expression,)
        elif type(node) is tree.Assign:
            nodes += (node.target, node.source)
        elif type(node) is tree.Construct:
            nodes += node.operands
        elif type(node) is tree.Binary:
            key = node.op._name_
            nodes += (node.left, node.right)
        elif type(node) is tree.Call:
            key = node.function.operation
            nodes += node.operands
        else:
            nodes += node.children()
        if key in visitors:
            for visit in visitors[key]:
                visit(context, node)
