"""Loops that can never end, and `[unroll]` on a loop whose number of rounds is not known."""

from collections.abc import Container, Iterator

from shader_lsp.languages.hlsl.codes import INVALID_LOOP
from shader_lsp.languages.hlsl.validation.usage import Finding, Usage
from shader_lsp.semantics.flow.exits import CONTINUE, NEXT, Exits
from shader_lsp.semantics.flow.loops import counter_of, is_changed
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.tree import Expression, JumpKind, Op, TreeNode
from shader_lsp.semantics.model.types import UINT
from shader_lsp.source.spans import Span


def loop_findings(usage: Usage, unrolled: Container[tree.Loop]) -> Iterator[Finding]:
    """`unrolled` have an `[unroll]` with no count."""
    for loop in usage.all_of(tree.Loop):
        test = loop.condition or loop.repeat
        if (reason := _why_endless(loop, test)) and not any(_exits(loop.body)):
            where = test or Span(usage.anchor, loop.start, loop.body.start)
            yield Finding(loop, where, INVALID_LOOP, f"this loop never ends: {reason}")
        elif loop in unrolled and (counter := counter_of(loop)) and counter.step:
            start = loop.initializer
            if not isinstance(start, tree.Declare) or start.variable is not counter.variable or not start.initializer:
                continue
            unknown = [each for each in (start.initializer, counter.bound) if each.constant is None]
            may_repeat = Exits(folds_conditions=True).of(loop.body) & (NEXT | CONTINUE)
            if len(unknown) == 1 and may_repeat:  # two may differ by a constant
                message = "this loop's bound is not a constant, so it needs '[loop]' or '[unroll(n)]', not '[unroll]'"
                # A way out is no bound if its condition varies.
                exits = list(_exits(loop.body))
                yield Finding(loop, counter.test, INVALID_LOOP, message, if_varying=unknown[0], also=exits)


def _why_endless(loop: tree.Loop, test: Expression | None) -> str:
    if test is None or test.constant:
        return "nothing leaves it"
    if type(test) is not tree.Binary or test.right.constant is None:
        return ""
    if test.op is Op.GREATER_EQUAL and test.left.type is UINT and test.right.constant == 0:
        return "an unsigned value is never below 0"
    step = loop.continuing.expression if type(loop.continuing) is tree.Evaluate else None
    stepped = step.operand if type(step) is tree.Increment else None
    if type(stepped) is tree.Name and type(test.left) is tree.Name and stepped.variable is test.left.variable:
        return ""  # the usual loop, which need not cost a walk
    counter = counter_of(loop)
    if not counter or not counter.is_entered or counter.variable.qualifiers.storage is not Storage.LOCAL:
        return ""
    is_left_alone = not any(is_changed(counter.variable, each) for each in (loop.continuing, loop.body) if each)
    return f"nothing in it changes '{counter.variable.name}'" if is_left_alone else ""


def _exits(statement: TreeNode, *, is_nested: bool = False) -> Iterator[tree.Jump]:
    if isinstance(statement, tree.Jump):
        if statement.kind is JumpKind.RETURN or (statement.kind is JumpKind.BREAK and not is_nested):
            yield statement
        return
    is_nested = is_nested or isinstance(statement, tree.Loop | tree.Switch)
    for each in statement.children():
        if isinstance(each, tree.Statement):
            yield from _exits(each, is_nested=is_nested)
