"""Runs LALR tables over tokens. Many times as fast as lark's own driver, with the same trees."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from shader_lsp.syntax.nodes import ABSENT, END, Node, Shape, Token
from shader_lsp.syntax.parsing.tables import PLACEHOLDER, Rule, Tables


class _Reduction(NamedTuple):
    """A node's children are the whole right-hand side, unless `pick` chooses them or `build` makes the node."""

    symbol: str
    length: int
    kind: str
    shape: Shape
    pick: Callable[[list[Node]], Sequence[Node]] | None  # is given ABSENT after the right-hand side
    build: Callable[[list[Node]], Node] | None


# A state to shift to; or a reduction; or, where rules only pass the top node through, the state that
# they end in for each state below it. An operand climbs a dozen precedence levels, so that is found once.
_Step = int | _Reduction | dict[int, int]


class Parser:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._reductions = [_reduction(rule, tables.shapes.get(rule.kind, {})) for rule in tables.rules]
        self._steps: list[dict[str, _Step]] = [{} for _ in tables.actions]  # filled as they are met

    def parse(self, tokens: list[Token]) -> Node | None:
        """The tree, or None if the tokens have a syntax error."""
        actions, steps, accept, new = self.tables.actions, self._steps, self.tables.accept, object.__new__
        state = self.tables.start
        below: list[int] = []  # the stack of states, but for its top
        values: list[Node] = []
        for token in (*tokens, Token(END, "", 0, 0)):
            kind = token.kind
            while True:
                try:
                    step: Any = steps[state][kind]
                except KeyError:
                    if state == accept and kind == END:
                        return values[0]
                    if (step := self._step(state, kind)) is None:
                        return None
                if type(step) is int:
                    below.append(state)
                    values.append(token)
                    state = step
                    break
                if type(step) is dict:
                    state = step.get(below[-1]) or self._pass_through(step, below[-1], state, kind)
                    continue
                symbol, length, name, shape, pick, build = step
                if length == 1:
                    parts = [values.pop()]
                elif length:
                    parts = values[-length:]
                    del values[-length:], below[1 - length :]
                else:
                    parts = []
                    below.append(state)
                if build:
                    node = build(parts)
                else:
                    node = new(Node)
                    node.kind = name
                    node.shape = shape
                    node.start = parts[0].start if length else token.start
                    node.end = parts[-1].end if length else token.start
                    if pick:
                        parts.append(ABSENT)
                        node.children = [*pick(parts)]
                    else:
                        node.children = parts
                values.append(node)
                state = actions[below[-1]][symbol]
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
                del states[len(states) - step.length :]
                states.append(self.tables.actions[states[-1]][step.symbol])
        return states[-1] == self.tables.accept and kind == END

    def _step(self, state: int, kind: str) -> _Step | None:
        if (action := self.tables.actions[state].get(kind)) is None:
            return None
        step = self._steps[state][kind] = action if action >= 0 else self._reductions[~action] or {}
        return step

    def _pass_through(self, ends: dict[int, int], below: int, state: int, kind: str) -> int:
        actions, rules = self.tables.actions, self.tables.rules
        while (action := actions[state].get(kind, 0)) < 0 and self._reductions[~action] is None:
            state = actions[below][rules[~action].symbol]
        ends[below] = state
        return state


def _reduction(rule: Rule, shape: Shape) -> _Reduction | None:
    """None if the rule only passes its one node through."""
    whole = _Reduction(rule.symbol, rule.length, rule.kind, shape, None, None)
    indices = [index for index, _ in rule.children]
    if not rule.length:
        return whole
    if any(spliced for _, spliced in rule.children) or (rule.collapses and indices == [PLACEHOLDER]):
        return whole._replace(build=_splicer(rule, shape))
    if rule.collapses and len(indices) == 1:
        return None if rule.length == 1 else whole._replace(build=itemgetter(indices[0]))
    if indices == [*range(rule.length)]:
        return whole
    if len(indices) > 1:
        return whole._replace(pick=itemgetter(*indices))
    return whole._replace(pick=itemgetter(slice(indices[0], indices[0] + 1 or None) if indices else slice(0)))


def _splicer(rule: Rule, shape: Shape) -> Callable[[list[Node]], Node]:
    kind, plan, collapses = rule.kind, rule.children, rule.collapses

    def build(parts: list[Node]) -> Node:
        children: list[Node] = []
        for index, spliced in plan:
            if not spliced:
                children.append(ABSENT if index == PLACEHOLDER else parts[index])
            elif children:
                children += parts[index].children
            else:
                children = parts[index].children  # taken over, so that a long list grows in linear time
        if collapses and len(children) == 1:
            return children[0]
        return Node(kind, children, parts[0].start, parts[-1].end, shape)

    return build
