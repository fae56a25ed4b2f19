"""Looks for run-time values that pass all the conditions before a piece of code.

If there are some, no optimizer can drop that code, whatever algebra it knows. `n > 1 && n < 1` has none.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Generic, TypeVar

from shader_lsp.languages.hlsl.validation.dataflow import Guard
from shader_lsp.languages.hlsl.validation.likeness import label_of
from shader_lsp.semantics.constants.arithmetic import WRAPPING, EvaluationError
from shader_lsp.semantics.constants.builtin_values import can_evaluate
from shader_lsp.semantics.constants.folding import fold
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Kind, Scalar
from shader_lsp.semantics.model.values import Value

_Frame = TypeVar("_Frame", bound=Hashable)
_MOST_DEPTH = 24  # past it, a value counts as free
_MOST_GOALS, _MOST_STEPS = 64, 2000  # past these, none is found
_USUAL = (0, 1, -1, 2, 0.5, 1000, -1000)


def folded(node: Expression, values: Sequence[Value]) -> Value | None:
    """With these for its operands."""
    parts: list[Expression] = [
        tree.literal(each, each.type, value) for each, value in zip(node.children(), values, strict=True)
    ]
    if isinstance(node, tree.Binary):
        node = replace(node, left=parts[0], right=parts[1])
    elif isinstance(node, tree.Unary | tree.Convert):
        node = replace(node, operand=parts[0])
    elif isinstance(node, tree.Call | tree.Conditional):
        node = replace(node, operands=parts)
    try:
        fold(node, WRAPPING)
    except EvaluationError:
        return None
    return node.constant


@dataclass(slots=True, eq=False)
class _Term:
    """One for each distinct value. A free one can be anything of its type."""

    node: Expression
    operands: tuple["_Term", ...]
    is_free: bool
    numbers: frozenset[float]  # the constants in it


_Goal = tuple[Guard, _Frame]
_Choice = dict[_Term, Value]


class Witnesses(Generic[_Frame]):
    def __init__(self, meaning_of: Callable[[tree.Name, _Frame], tuple[Hashable, _Frame | None]]) -> None:
        """`meaning_of` gives the one expression that a name holds, or else a key for its value; and their frame."""
        self._meaning_of = meaning_of
        self._terms: dict[Hashable, _Term] = {}
        self._by_node: dict[tuple[Expression, _Frame], _Term] = {}
        self._steps = 0

    def exist(self, guards: Sequence[_Goal[_Frame]]) -> bool:
        self._steps = _MOST_STEPS
        goals = [each for each in guards if not each[0].is_factor]
        if len(goals) > _MOST_GOALS:
            return False
        # Most conditions are about different values, and a search over all at once would try each pair of those.
        return all(self._passes(group, 0, {}, self._numbers(group)) for group in self._groups(goals))

    def _terms_of(self, guard: Guard, frame: _Frame) -> Iterator[_Term]:
        yield self._term(guard.condition, frame, 0)
        for each in (inner for way in guard.ways.each for inner in way) if guard.ways else ():
            yield self._term(each.condition, frame, 0)

    def _numbers(self, goals: Sequence[_Goal[_Frame]]) -> list[float]:
        found = {each for goal in goals for term in self._terms_of(*goal) for each in term.numbers}
        found.update(each for guard, _ in goals for each in guard.labels)
        ordered = sorted(found)
        between = [(low + high) / 2 for low, high in pairwise(ordered)]
        return [*_USUAL, *ordered, *between, *(each + step for each in ordered for step in (1, -1))]

    def _groups(self, goals: Sequence[_Goal[_Frame]]) -> list[list[_Goal[_Frame]]]:
        groups: list[tuple[set[_Term], list[_Goal[_Frame]]]] = []
        for goal in goals:
            free = _free_in(list(self._terms_of(*goal)))
            linked = [each for each in groups if each[0] & free]
            groups = [each for each in groups if not each[0] & free]
            groups.append((free.union(*(each[0] for each in linked)), [*(g for each in linked for g in each[1]), goal]))
        return [each for _, each in groups]

    def _term(self, node: Expression, frame: _Frame, depth: int) -> _Term:
        if known := self._by_node.get((node, frame)):
            return known
        key: Hashable = (node, frame)
        operands: tuple[_Term, ...] = ()
        if node.constant is not None:
            key = node.type, node.constant
        elif depth < _MOST_DEPTH and isinstance(node, tree.Name):
            source, place = self._meaning_of(node, frame)
            if isinstance(source, Expression) and place:
                return self._by_node.setdefault((node, frame), self._term(source, place, depth + 1))
            key = source, place
        elif depth < _MOST_DEPTH and node.children() and not _may_differ(node):
            operands = tuple(self._term(each, frame, depth + 1) for each in node.children())
            key = label_of(node), operands
        is_free = node.constant is None and not (operands and _can_compute(node))
        own = [node.constant] if isinstance(node.constant, int | float) and abs(node.constant) < 1e38 else []
        numbers = frozenset(own).union(*(each.numbers for each in operands if not is_free))
        term = self._by_node[node, frame] = self._terms.setdefault(key, _Term(node, operands, is_free, numbers))
        return term

    def _passes(self, goals: Sequence[_Goal[_Frame]], done: int, chosen: _Choice, numbers: list[float]) -> bool:
        if done == len(goals):
            return True
        guard, frame = goals[done]
        if guard.ways:
            rests = ([*((each, frame) for each in way), *goals[done + 1 :]] for way in guard.ways.each)
            return any(self._is_allowed() and self._passes(each, 0, chosen, numbers) for each in rests)
        if guard.outcome is None and not guard.labels:
            return self._passes(goals, done + 1, chosen, numbers)
        value = _value(self._term(guard.condition, frame, 0), chosen, {})
        if isinstance(value, _Term):
            tries = ({**chosen, value: each} for each in _candidates(value, numbers))
            return any(self._is_allowed() and self._passes(goals, done, each, numbers) for each in tries)
        is_met = value in guard.labels if guard.labels else value is not None and bool(value) == guard.outcome
        return is_met and self._passes(goals, done + 1, chosen, numbers)

    def _is_allowed(self) -> bool:
        self._steps -= 1
        return self._steps >= 0


def _may_differ(node: Expression) -> bool:
    """From another that is written the same."""
    is_counter = isinstance(node, tree.Call) and node.function.name.endswith(("Counter", "Proceed", "Consume"))
    return is_counter or isinstance(node, tree.Assign | tree.Increment)


def _can_compute(node: Expression) -> bool:
    if not all(isinstance(each.type, Scalar) for each in (node, *node.children())):
        return False
    if isinstance(node, tree.Call):
        return can_evaluate(node.function.operation)
    return isinstance(node, tree.Unary | tree.Binary | tree.Convert | tree.Conditional)


def _free_in(pending: list[_Term]) -> set[_Term]:
    seen = set(pending)
    for term in pending:
        pending += (new := [each for each in term.operands if not term.is_free and each not in seen])
        seen.update(new)
    return {each for each in seen if each.is_free}


def _value(term: _Term, chosen: _Choice, known: dict[_Term, Value | None]) -> Value | _Term | None:
    """Or the free term that must be chosen first; None if it is undefined, as after a division by 0."""
    node = term.node
    if term.is_free:
        return chosen.get(term, term)
    if node.constant is not None or term in known:
        return known.get(term, node.constant)
    values: list[Value] = []
    for operand in term.operands:
        value = _value(operand, chosen, known)
        if value is None or isinstance(value, _Term):
            return value
        if isinstance(node, tree.Binary) and node.op is (Op.LOGICAL_OR if value else Op.LOGICAL_AND):
            return value
        values.append(value)
    return known.setdefault(term, folded(node, values))


def _candidates(term: _Term, numbers: list[float]) -> Sequence[Value]:
    scalar = term.node.type
    if not isinstance(scalar, Scalar) or scalar.kind is Kind.BOOL:
        return (True, False)
    if scalar.is_float:
        return [*dict.fromkeys(map(float, numbers))]
    least = -(1 << scalar.bits - 1) if scalar.kind is Kind.INT else 0
    return [*dict.fromkeys((int(each) - least) % (1 << scalar.bits) + least for each in numbers)]
