"""Follows an expression such as `a.b[i].x` back to the variable that it is a part of."""

from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Member, Struct

_Part = tree.Swizzle | tree.Index | tree.Field


def path_of(expression: Expression) -> list[Expression]:
    """The expression, and each that it is a part of, ending with the whole."""
    path = [expression]
    while isinstance(part := path[-1], _Part):
        path.append(part.operand)
    return path


def variable_in(expression: Expression) -> Variable | None:
    whole = path_of(expression)[-1]
    return whole.variable if isinstance(whole, tree.Name) else None


def member_in(expression: Expression) -> Member | None:
    if isinstance(expression, tree.Field) and isinstance(expression.operand.type, Struct):
        return expression.operand.type.members[expression.index]
    return None


def qualifiers_of(expression: Expression) -> Qualifiers | None:
    """Those of the block member or, failing that, of the variable."""
    for part in path_of(expression):
        if isinstance(part, tree.Name):
            return part.variable.qualifiers
        if isinstance(part, tree.Field) and isinstance(block := part.operand.type, Struct) and block.is_block:
            return block.members[part.index].qualifiers
    return None


def storage_of(expression: Expression) -> Storage | None:
    whole = path_of(expression)[-1]
    if isinstance(whole, tree.Dereference):
        return Storage.BUFFER
    return whole.variable.qualifiers.storage if isinstance(whole, tree.Name) else None
