"""Which expressions name memory. The typed tree has no reference types: a reference has the type that it stores."""

from typing import NamedTuple

from shader_lsp.languages.wgsl.types.traits import is_handle
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Pointer, Vector

STORAGES = {
    "function": Storage.LOCAL,
    "private": Storage.PRIVATE,
    "workgroup": Storage.WORKGROUP,
    "storage": Storage.BUFFER,
    "uniform": Storage.UNIFORM,
    "immediate": Storage.UNIFORM,
    "handle": Storage.UNIFORM,
}
MODULE_STORAGES = {Storage.PRIVATE, Storage.WORKGROUP, Storage.UNIFORM, Storage.BUFFER}
_PARTS = (tree.Field, tree.Index, tree.Swizzle)


class View(NamedTuple):
    space: str
    access: str


def default_access(space: str) -> str:
    return "read_write" if space in ("function", "private", "workgroup") else "read"


_VIEWS = {storage: View(space, default_access(space)) for space, storage in reversed(STORAGES.items())}


def view_of_variable(variable: Variable) -> View | None:
    """None for a `let`, `const`, `override` or parameter, which is only a value."""
    qualifiers = variable.qualifiers
    storage = qualifiers.storage
    if storage is Storage.LOCAL:
        return None if "const" in qualifiers.flags else _VIEWS[storage]
    if storage is Storage.BUFFER and "readonly" not in qualifiers.flags:
        return View("storage", "read_write")
    if storage is Storage.UNIFORM and (is_handle(variable.type) or "push_constant" in qualifiers.layout):
        return View("handle" if is_handle(variable.type) else "immediate", "read")
    return _VIEWS.get(storage)


def whole_of(expression: Expression) -> Expression:
    """What the expression is a member, element or component of, at any depth; or itself."""
    while isinstance(expression, _PARTS):
        expression = expression.operand
    return expression


def view_of(expression: Expression) -> View | None:
    whole = whole_of(expression)
    if isinstance(whole, tree.Name):
        return view_of_variable(whole.variable)
    if isinstance(whole, tree.Dereference) and isinstance(pointer := whole.operand.type, Pointer):
        return View(pointer.space, pointer.access)
    return None


class Origin(NamedTuple):
    """The variable or pointer parameter whose memory a reference or pointer reaches."""

    variable: Variable
    is_whole: bool


def _covers_operand(expression: Expression) -> bool:
    if isinstance(expression, tree.Swizzle) and isinstance(whole := expression.operand.type, Vector):
        return len(set(expression.indices)) == whole.components
    return not isinstance(expression, _PARTS)


def origin_of(expression: Expression, pointers: dict[Variable, Origin]) -> Origin | None:
    """`pointers` has the origin of each `let` that holds a pointer."""
    is_whole = True
    while not isinstance(expression, tree.Name):
        if isinstance(expression, tree.Call) and isinstance(expression.type, Pointer) and expression.operands:
            expression, is_whole = expression.operands[0], False  # a view of a buffer
        elif isinstance(expression, (*_PARTS, tree.AddressOf, tree.Dereference)):
            expression, is_whole = expression.operand, is_whole and _covers_operand(expression)
        else:
            return None
    known = pointers.get(expression.variable)
    return Origin(known.variable, known.is_whole and is_whole) if known else Origin(expression.variable, is_whole)
