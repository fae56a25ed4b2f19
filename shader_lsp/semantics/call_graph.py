"""Rules over the call graph. They read each item's list of calls, never a body."""

from collections.abc import Container, Hashable, Iterable, Iterator

from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.stretches import gathered, merged
from shader_lsp.source import codes
from shader_lsp.source.problems import Code, Problem
from shader_lsp.source.spans import Span

CallGraph = dict[Hashable, list[tuple[Function, Span]]]


def call_graph(items: list[CheckedItem]) -> CallGraph:
    """By the caller's key; calls outside any function are under None."""
    graph = merged(items, _calls)
    graph[None] = gathered(items, _calls_outside)
    return graph


def _calls(items: list[CheckedItem]) -> CallGraph:
    graph: CallGraph = {}
    for checked in items:
        if checked.calls:
            graph |= checked.calls_by_caller
    return graph


def _calls_outside(items: list[CheckedItem]) -> Iterator[tuple[Function, Span]]:
    return (call for checked in items if checked.calls for call in checked.calls_by_caller.get(None, ()))


def _reachable(graph: CallGraph, roots: Iterable[Function]) -> set[Hashable]:
    pending: list[Hashable] = [root.key for root in roots]
    seen = set(pending)
    while pending:
        found = {callee.key for callee, _ in graph.get(pending.pop(), ())} - seen
        seen |= found
        pending += found
    return seen


def bodiless_calls(
    graph: CallGraph, roots: Iterable[Function], bodiless: Container[Hashable], code: Code = codes.UNDEFINED_FUNCTION
) -> Iterator[Problem]:
    for caller in _reachable(graph, roots):
        for callee, span in graph.get(caller, ()):
            if callee.key in bodiless:
                yield Problem(code, f"'{callee.name}' is declared, but has no body", span)


def recursion_problems(graph: CallGraph, roots: Iterable[Function]) -> Iterator[Problem]:
    """One for each call that closes a cycle which can be reached from the roots."""
    finished: set[Hashable] = set()
    for root in roots:
        if root.key in finished:
            continue
        path = {root.key: iter(graph.get(root.key, ()))}
        while path:
            caller = next(reversed(path))
            callee, span = next(path[caller], (None, None))
            if callee is None or span is None:
                finished.add(path.popitem()[0])
            elif callee.key in path:
                keys = list(path)
                cycle = [name for name, _ in keys[keys.index(callee.key) :]]
                chain = " -> ".join([*cycle, callee.name])
                yield Problem(codes.RECURSION, f"shaders cannot recurse: {chain}", span)
            elif callee.key not in finished:
                path[callee.key] = iter(graph.get(callee.key, ()))
