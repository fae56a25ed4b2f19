"""Chains of `else if` and of `?:`. SPIR-V limits nesting, so a long one is cut into runs that follow each other."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from shader_lsp.backend.ir.builder import constant
from shader_lsp.backend.ir.lowering.frame import Frame
from shader_lsp.backend.ir.lowering.places import Memory, spill
from shader_lsp.backend.ir.model import Detail, Value, is_ended
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import BOOL, VOID

_RUN = 16


class Link(NamedTuple):
    node: tree.TreeNode
    condition: tree.Expression
    then: Callable[[], object]
    hints: Detail = ()


def branch(frame: Frame, links: Sequence[Link], otherwise: Callable[[], object]) -> None:
    b = frame.b
    if len(links) <= _RUN:
        _nested(frame, links, otherwise)
        return
    undecided = spill(b, constant(BOOL, True), "undecided")
    go_on = partial(undecided.store, b, constant(BOOL, True))
    for start in range(0, len(links), _RUN):
        with frame.at(links[start].node), b.inside(b.fork(undecided.load(b)).blocks[0]):
            undecided.store(b, constant(BOOL, False))
            _nested(frame, links[start : start + _RUN], go_on if start + _RUN < len(links) else otherwise)


def _nested(frame: Frame, links: Sequence[Link], otherwise: Callable[[], object]) -> None:
    b, (link, *rest) = frame.b, links
    with frame.at(link.node):
        fork = b.fork(b.convert(frame.value(link.condition), BOOL), detail=link.hints)
        arms = link.then, partial(_nested, frame, rest, otherwise) if rest else otherwise
        for block, arm in zip(fork.blocks, arms, strict=True):
            with b.inside(block):
                arm()
        if all(map(is_ended, fork.blocks)):
            b.do("unreachable")


def choose(frame: Frame, node: tree.Conditional) -> Value:
    b, type_ = frame.b, frame.type(node.type)
    chain = [node]
    while isinstance(last := chain[-1].operands[2], tree.Conditional):
        chain.append(last)
    if len(chain) <= _RUN or type_ is VOID:
        condition, yes, no = node.operands
        return b.choose(type_, frame.value(condition), partial(frame.value, yes), partial(frame.value, no))
    result = Memory.at(b.variable(type_, "chosen"))

    def give(operand: tree.Expression) -> None:
        result.store(b, frame.value(operand))

    links = [Link(each, each.operands[0], partial(give, each.operands[1])) for each in chain]
    branch(frame, links, partial(give, last))
    return result.load(b)
