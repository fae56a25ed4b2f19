"""Operators that bind otherwise than they seem to: `flags & 4 == 4`."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import BOOL, Numeric, Type
from shader_lsp.syntax.nodes import Node

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_ARITHMETIC = ("+", "-", "*", "/", "%", "<<", ">>")
# For each operator, those that bind tighter though a reader may think not.
_SURPRISING = {**dict.fromkeys("&|^", _COMPARISONS), "<<": ("+", "-"), ">>": ("+", "-")}
_UNCLEAR = {"||": "&&", "|": "&"}
SIGNS = frozenset((*_SURPRISING, *_UNCLEAR))


def check_binary(context: Context, node: Node, left: Expression, right: Expression) -> None:
    sign = node.operator
    for inner, other in ((node.left, right), (node.right, left)):
        if inner.kind != "binary":
            continue
        tighter = inner.operator
        if tighter.kind in _SURPRISING.get(sign.kind, ()):
            # With a bool on the other side, `&` stands for `&&`, and binds as it is meant to.
            if _is_number(other.type):
                message = f"'{tighter.text}' is worked out before '{sign.text}'; add parentheses to say which is meant"
                context.report(hlsl_codes.OPERATOR_PRECEDENCE, sign, message)
                return
        elif tighter.kind == _UNCLEAR.get(sign.kind) and tighter.spelled is None:
            message = f"'{tighter.text}' is worked out before '{sign.text}'; parentheses would show it"
            context.report(hlsl_codes.MIXED_OPERATORS, tighter, message)


def check_selection(context: Context, condition: Node, typed: Expression) -> None:
    """`x + isOn ? 1 : 0`. The condition is a binary expression."""
    if condition.operator.kind in _ARITHMETIC and isinstance(typed, tree.Binary):
        left, right = (_unconverted(each).type for each in (typed.left, typed.right))
        if right is BOOL and _is_number(left):
            message = f"'{condition.operator.text}' is worked out before '?:', so all of this is the condition"
            context.report(hlsl_codes.OPERATOR_PRECEDENCE, condition, f"{message}; put the choice in parentheses")


def _is_number(type_: Type) -> bool:
    return isinstance(type_, Numeric) and type_.scalar is not BOOL


def _unconverted(value: Expression) -> Expression:
    return value.operand if isinstance(value, tree.Convert) and value.is_implicit else value
