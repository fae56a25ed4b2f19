"""The precision at which GLSL ES works an expression out: the highest of its operands', where literals have none."""

from collections.abc import Iterable

from shader_lsp.semantics.flow.builtin_kinds import fetches, samples
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.types import BOOL, Numeric, Struct, Type, innermost

HIGHEST = "highp"
_ORDER = ("", "lowp", "mediump", HIGHEST)
_ALWAYS_HIGHEST = ("frexp", "ldexp", "bitfieldReverse", "uaddCarry", "usubBorrow")  # as are sizes and packing


def rank(precision: str) -> int:
    return _ORDER.index(precision)


def takes_precision(type_: Type) -> bool:
    inner = innermost(type_)
    return isinstance(inner, Numeric) and inner.scalar is not BOOL


def declared_precision(qualifiers: Qualifiers | None) -> str:
    """A language or version that has none computes in full."""
    return (qualifiers and qualifiers.precision) or HIGHEST


def highest(expressions: Iterable[tree.TreeNode]) -> str:
    return max((precision_of(each) for each in expressions if isinstance(each, tree.Expression)), key=rank, default="")


def precision_of(node: tree.Expression) -> str:
    """Empty if it has none."""
    if not takes_precision(node.type):
        return ""
    match node:
        case tree.Name():
            return declared_precision(node.variable.qualifiers)
        case tree.Field(operand=tree.Expression(type=Struct(members=members))):
            return declared_precision(members[node.index].qualifiers)
        case tree.Index() | tree.Assign() | tree.Binary(op=tree.Op.SHIFT_LEFT | tree.Op.SHIFT_RIGHT):
            return precision_of(node.children()[0])
        case tree.Call():
            return _of_call(node)
    return highest(node.children())


def _of_call(call: tree.Call) -> str:
    function, first = call.function, next(iter(call.operands), None)
    if not function.operation:
        return declared_precision(function.result_qualifiers)
    if samples(function.operation) or fetches(function.operation):
        while isinstance(first, tree.Index | tree.Construct):
            first = first.children()[0]
        return declared_precision(first.variable.qualifiers if isinstance(first, tree.Name) else None)
    given, result = first and first.type, call.type
    keeps_kind = isinstance(given, Numeric) and isinstance(result, Numeric) and given.scalar is result.scalar
    return highest(call.operands) if keeps_kind and function.operation not in _ALWAYS_HIGHEST else HIGHEST
