"""Sorts items so that each comes after the declarations that it uses, and finds the cycles that prevent it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.syntax.item_dependencies import DIRECTIVES, ItemDependencies
from shader_lsp.source import codes
from shader_lsp.source.problems import Note, Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import Node
from shader_lsp.syntax.segments import Item


@dataclass(slots=True)
class Order:
    items: list[Item[ItemDependencies]] = field(default_factory=list)
    declarers: dict[str, Item[ItemDependencies]] = field(default_factory=dict)  # the first for each name
    early: set[str] = field(default_factory=set)  # names that a cycle uses before they can be checked
    skipped_names: set[str] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)


def order_of(items: list[Item[ItemDependencies]]) -> Order:
    """Directives come first, even misplaced ones."""
    order = Order()
    declarations: list[Item[ItemDependencies]] = []

    for item in items:
        dependencies = item.state
        order.skipped_names |= dependencies.skipped_names
        for name in dependencies.declared:
            order.declarers.setdefault(name, item)
        (order.items if dependencies.kind in DIRECTIVES else declarations).append(item)
    done: set[Item[ItemDependencies]] = set()
    declared = set(order.declarers)
    for item in declarations:
        if item in done:
            continue
        if done.issuperset(map(order.declarers.__getitem__, item.state.words & declared)):
            done.add(item)
            order.items.append(item)
        else:
            _add_with_needs(order, item, done)
    return order


def _add_with_needs(order: Order, root: Item[ItemDependencies], done: set[Item[ItemDependencies]]) -> None:
    # Each item on the way, with the name that led to it and the names that it still has to follow.
    path: dict[Item[ItemDependencies], tuple[str, Iterator[str]]] = {root: ("", iter(root.state.used))}
    while path:
        item = next(reversed(path))
        for name in path[item][1]:
            needed = order.declarers.get(name)
            if needed is None or needed in done:
                continue
            if needed not in path:
                path[needed] = name, iter(needed.state.used)
                break
            order.early.add(name)
            cycle = list(path)[list(path).index(needed) :]
            if not any(each.is_broken for each in cycle):
                order.problems.append(cycle_problem(cycle, [name, *(path[each][0] for each in cycle[1:]), name]))
        else:
            del path[item]
            done.add(item)
            order.items.append(item)


def cycle_problem(cycle: list[Item[ItemDependencies]], names: list[str]) -> Problem:
    """The first name is as it is declared, and each other as the item before it writes it."""
    notes = tuple(
        Note(f"'{user}' uses '{used}' here", _span(item, item.state.used[used]))
        for item, user, used in zip(cycle, names, names[1:], strict=False)
    )
    chain, place = " -> ".join(names), _span(cycle[0], cycle[0].state.declared[names[0]])
    if all(item.state.kind == "function" for item in cycle):
        return Problem(codes.RECURSION, f"shaders cannot recurse: {chain}", place, notes)
    return Problem(wgsl_codes.CYCLIC_DECLARATION, f"'{names[0]}' depends on itself: {chain}", place, notes)


def _span(item: Item[ItemDependencies], node: Node) -> Span:
    return Span(item.anchor, node.start, node.end)
