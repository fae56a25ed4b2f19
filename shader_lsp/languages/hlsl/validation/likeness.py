"""Whether two pieces of a function compute the same, so that the optimizer can merge or cancel them."""

from collections.abc import Sequence

from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, Op, TreeNode

_COMMUTING = (Op.ADD, Op.MULTIPLY, Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR, Op.EQUAL, Op.NOT_EQUAL)
_CANCELLING = (Op.SUBTRACT, Op.DIVIDE, Op.REMAINDER, Op.BIT_XOR)
_DETAILS = ("op", "variable", "indices", "index", "function", "kind", "is_default")


def label_of(node: TreeNode) -> tuple[object, ...]:
    """All that tells it from another node with the same children."""
    details = (getattr(node, name, None) for name in _DETAILS)
    own = (node.type, node.constant) if isinstance(node, Expression) else ()
    return type(node), *own, *(each for each in details if not isinstance(each, TreeNode))


def are_alike(one: TreeNode, other: TreeNode) -> bool:
    if isinstance(one, Expression) and isinstance(other, Expression) and one.constant is not None:
        return one.constant == other.constant
    if type(one) is not type(other) or label_of(one) != label_of(other):
        return False
    first, second = one.children(), other.children()
    is_commuting = isinstance(one, tree.Binary) and one.op in _COMMUTING
    return are_all_alike(first, second) or (is_commuting and are_all_alike(first, second[::-1]))


def are_all_alike(first: Sequence[TreeNode], second: Sequence[TreeNode]) -> bool:
    return len(first) == len(second) and all(map(are_alike, first, second))


def statements_of(node: tree.Statement | None) -> Sequence[tree.Statement]:
    return node.statements if isinstance(node, tree.Compound) else [node] if node else []


def cancels(node: Expression) -> bool:
    """As `x - x` does."""
    return isinstance(node, tree.Binary) and node.op in _CANCELLING and are_alike(node.left, node.right)
