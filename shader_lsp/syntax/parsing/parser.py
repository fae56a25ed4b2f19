"""Runs LALR tables over tokens. Many times as fast as lark's own driver, with the same trees."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any, cast

from shader_lsp.syntax.nodes import ABSENT, END, Node, Shape, Token
from shader_lsp.syntax.parsing.tables import PLACEHOLDER, Rule, Tables

# One stack holds both: ABSENT, and then each node above the state that it was met in.
_Stack = list[Any]
_Pick = Callable[[_Stack], Sequence[Node]]
_Build = Callable[[_Stack], Node]
# A plain tuple, as it unpacks faster than a named one: the symbol; where the right-hand side starts on the stack, and
# what of it is dropped; the node's kind and shape; what picks its children, or else what makes the whole node.
_Reduction = tuple[str, int, slice | None, str, Shape, _Pick | None, _Build | None]
# A state to shift to; or a reduction; or, where rules only pass the top node through, the state that
# they end in for each state below it. An operand climbs a dozen precedence levels, so that is found once.
_Step = int | _Reduction | dict[int, int]

_END = Token(END, "", 0, 0)


class Parser:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        # Both are filled as they are met.
        self._reductions: dict[int, _Reduction] = {}
        self._steps: list[dict[str, _Step]] = [{} for _ in tables.actions]

    def parse(self, tokens: list[Token]) -> Node | None:
        """The tree, or None if the tokens have a syntax error."""
        actions, steps, accept, new = self.tables.actions, self._steps, self.tables.accept, object.__new__
        state = self.tables.start
        stack: _Stack = [ABSENT]
        node: Node
        for token in (*tokens, _END):
            kind = token.kind
            while True:
                try:
                    step: Any = steps[state][kind]
                except KeyError:
                    if state == accept and kind == END:
                        return cast(Node, stack[-1])
                    if (step := self._step(state, kind)) is None:
                        return None
                sort = type(step)
                if sort is int:
                    stack.append(state)
                    stack.append(token)
                    state = step
                    break
                if sort is dict:
                    try:
                        state = step[stack[-2]]
                    except KeyError:
                        state = self._pass_through(step, stack[-2], state, kind)
                    continue
                symbol, first, dropped, name, shape, pick, build = step
                if build:
                    node = build(stack)
                elif first:
                    node = new(Node)
                    node.kind = name
                    node.shape = shape
                    node.start = stack[first].start
                    node.end = stack[-1].end
                    node.children = [*pick(stack)]
                else:
                    node = Node(name, [], token.start, token.start, shape)
                    stack += (state, node)
                if dropped:
                    del stack[dropped]
                stack[-1] = node
                state = actions[stack[-2]][symbol]
        return None

    def advance(self, states: list[int], kind: str) -> bool:
        """Feeds one token to a stack of states, building no tree. After False the stack is of no use."""
        steps = self._steps
        while (step := steps[states[-1]].get(kind)) is not None or (step := self._step(states[-1], kind)) is not None:
            if isinstance(step, int):
                states.append(step)
                return True
            if isinstance(step, dict):
                states[-1] = step.get(states[-2]) or self._pass_through(step, states[-2], states[-1], kind)
            else:
                symbol, first = step[:2]
                del states[len(states) - (1 - first) // 2 :]
                states.append(self.tables.actions[states[-1]][symbol])
        return states[-1] == self.tables.accept and kind == END

    def _step(self, state: int, kind: str) -> _Step | None:
        if (action := self.tables.actions[state].get(kind)) is None:
            return None
        step: _Step = action
        if action < 0 and _passes_through(rule := self.tables.rules[~action]):
            step = {}
        elif action < 0:
            if action not in self._reductions:
                self._reductions[action] = _reduction(rule, self.tables.shapes.get(rule.kind, {}))
            step = self._reductions[action]
        self._steps[state][kind] = step
        return step

    def _pass_through(self, ends: dict[int, int], below: int, state: int, kind: str) -> int:
        actions, rules = self.tables.actions, self.tables.rules
        while (action := actions[state].get(kind, 0)) < 0 and _passes_through(rules[~action]):
            state = actions[below][rules[~action].symbol]
        ends[below] = state
        return state


def _passes_through(rule: Rule) -> bool:
    return rule.collapses and rule.length == len(rule.children) == 1 and tuple(rule.children[0]) == (0, False)


def _reduction(rule: Rule, shape: Shape) -> _Reduction:
    first = 1 - 2 * rule.length if rule.length else 0
    places = [0 if index == PLACEHOLDER else first + 2 * index for index, _ in rule.children]
    lists = [number for number, (_, spliced) in enumerate(rule.children) if spliced]
    pick, build = None, None
    if rule.length and lists:
        build = _splicer(rule, shape, first, places, lists)
    elif rule.length and rule.collapses and len(places) == 1:
        build = itemgetter(places[0])
    else:
        pick = _picker(places)
    return rule.symbol, first, slice(first + 1, None) if rule.length > 1 else None, rule.kind, shape, pick, build


def _picker(places: list[int]) -> _Pick:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1 or None) if places else slice(0))


def _splicer(rule: Rule, shape: Shape, first: int, places: list[int], lists: list[int]) -> _Build:
    """The first node that only holds a list is taken over, so that a long list grows in linear time."""
    kind, collapses, own = rule.kind, rule.collapses, places[lists[0]]
    before = _picker(places[: lists[0]]) if lists[0] else None
    after = _picker(places[lists[0] + 1 : [*lists, None][1]]) if lists[0] + 1 < len(places) else None
    further = [(places[at], _picker(places[at + 1 : end])) for at, end in pairwise([*lists[1:], len(places)])]

    def build(stack: _Stack) -> Node:
        node: Node = stack[own]
        children = node.children
        if before:
            children[:0] = before(stack)
        if after:
            children += after(stack)
        if further:
            for place, rest in further:
                children += (*stack[place].children, *rest(stack))
        if collapses and len(children) == 1:
            return children[0]
        node.kind, node.shape = kind, shape
        node.start, node.end = stack[first].start, stack[-1].end
        return node

    return build
