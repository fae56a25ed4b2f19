"""What several lints ask of an expression or statement."""

import re

from shader_lsp.lints.lint import LintContext
from shader_lsp.semantics.constants.builtin_values import can_evaluate
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import WRITTEN_PARAMETERS, Storage
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import VOID, Numeric
from shader_lsp.semantics.model.values import Number, components
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import NAME

_READING = re.compile(r"texture|texel|imageLoad|imageSize|Sample|Gather|Load|mul$|lit$|dst$")
_WRITABLE = (Storage.LOCAL, Storage.PRIVATE, Storage.OUTPUT, Storage.WORKGROUP, Storage.IN_PARAMETER)
_NEXT_CODE = re.compile(r"(?:\s+|//.*|/\*(?s:.*?)\*/)*+")


def unconverted(node: Expression) -> Expression:
    """Without the conversions that the checker has put around it."""
    while isinstance(node, tree.Convert | tree.Construct | tree.Flatten) and len(parts := node.children()) == 1:
        if (parts[0].start, parts[0].end) != (node.start, node.end):
            break
        node = parts[0]
    return node


def numbers(node: Expression) -> list[Number]:
    """The components of a constant; none for anything else."""
    value = node.constant
    return components(value) if value is not None and isinstance(node.type, Numeric) else []


def bounds(low: Expression, high: Expression) -> list[tuple[Number, Number]]:
    """Component by component, if both are constant."""
    if low.value is None or high.value is None:
        return []
    if type(low.value) is float and type(high.value) is float and low.phase is high.phase is Phase.CONSTANT:
        return [(low.value, high.value)]  # the usual case, at less cost
    return list(zip(numbers(low), numbers(high), strict=False))


def has_own_effect(node: tree.TreeNode) -> bool:
    """Whether it may change something, whatever its operands do."""
    if isinstance(node, tree.Call):
        function = node.function
        is_known = can_evaluate(function.operation) or (function.operation and _READING.match(function.name))
        return not is_known or node.type is VOID or any(each.is_written for each in function.parameters)
    return isinstance(node, tree.Assign | tree.Increment | tree.Invalid)


def is_pure(node: Expression) -> bool:
    return not any(map(has_own_effect, tree.walk(node)))


def is_writable(node: Expression) -> bool:
    """True only where that is certain."""
    while isinstance(node, tree.Field | tree.Index | tree.Swizzle):
        if isinstance(node, tree.Swizzle) and len(set(node.indices)) < len(node.indices):
            return False
        node = node.operand
    if not isinstance(node, tree.Name) or node.value is not None:
        return False
    qualifiers = node.variable.qualifiers
    return qualifiers.storage in (*_WRITABLE, *WRITTEN_PARAMETERS) and "const" not in qualifiers.flags


def are_written_alike(context: LintContext, one: Extent, other: Extent) -> bool:
    """Two names for one value, such as macros, are not alike: they may differ in another build."""
    first, second = context.text[one.start : one.end], context.text[other.start : other.end]
    if (
        first[-1:] != second[-1:]
        or first[:1] != second[:1]
        or one.end > other.start
        or first.count(";") != second.count(";")
        or "".join(first.split()) != "".join(second.split())
    ):
        return False
    return context.is_written(one) and context.is_written(other)


def is_written_call(context: LintContext, call: tree.Call) -> bool:
    words = [each for each in context.words(call) if each != "("] if context.is_written(call) else []
    return words[:1] == [call.function.name]


def arguments(context: LintContext, call: tree.Call) -> list[Extent]:
    """As they are written, with their parentheses. None at all if macros hide where they part."""
    tokens = context.tokens(call.start, call.end)
    first = next((at for at, each in enumerate(tokens) if each.kind == NAME), len(tokens)) + 2
    found: list[Extent] = []
    depth = 0
    for at in range(first, len(tokens)):
        text = tokens[at].text
        if depth == 0 and text in (",", ")") and at > first:
            found.append(tree.TreeNode(tokens[first].start, tokens[at - 1].end))
            first = at + 1
        if (depth := depth + (text in ("(", "[")) - (text in (")", "]"))) < 0:
            break
    return found if len(found) == len(call.operands) else []


def reordered(context: LintContext, call: tree.Call, order: tuple[int, ...]) -> str | None:
    """The call's text with its arguments in another order."""
    places, text = arguments(context, call), context.text
    if not places:
        return None
    ends = [*(each.start for each in places[1:]), call.end]
    return text[call.start : places[0].start] + "".join(
        text[places[index].start : places[index].end] + text[place.end : end]
        for index, place, end in zip(order, places, ends, strict=True)
    )


def next_code(text: str, offset: int) -> int:
    """The offset of the next character that is neither blank nor in a comment."""
    found = _NEXT_CODE.match(text, offset)
    return found.end() if found else offset


def line_at(text: str, offset: int) -> tuple[int, str]:
    """Where the line starts, and its indentation."""
    start = max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1
    head = text[start:offset]
    return start, head[: len(head) - len(head.lstrip(" \t"))]


def parent_of(context: LintContext, node: tree.TreeNode) -> tree.TreeNode | None:
    """For a node that is written, so that those above it enclose it."""
    pending: list[tree.TreeNode] = [*context.checked.nodes]
    while pending:
        children = (parent := pending.pop()).children()
        if node in children:
            return parent
        pending += [each for each in children if each.start <= node.start and node.end <= each.end]
    return None
