"""Godot converts nothing by itself, except a whole-number literal that is an argument or a uniform's default."""

from shader_lsp.semantics.checker import Checker
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import FLOAT, INT, UINT, Kind, Numeric, Type, is_error, scalar
from shader_lsp.source import codes
from shader_lsp.source.problems import Note

# What a literal counts as while overloads are matched. These types are never in the tree.
_NATURAL, _NEGATIVE = scalar(Kind.INT, 32, "natural"), scalar(Kind.INT, 32, "negative")
_SMALL, _LARGE = scalar(Kind.UINT, 32, "small"), scalar(Kind.UINT, 32, "large")
_TARGETS: dict[Type, tuple[Type, ...]] = {  # its own type first
    _NATURAL: (INT, FLOAT, UINT),
    _NEGATIVE: (INT, FLOAT),
    _SMALL: (UINT, FLOAT, INT),
    _LARGE: (UINT, FLOAT),
}
NO_MIXING = "; Godot does not convert it implicitly"


def is_literal(value: Expression) -> bool:
    """What Godot's parser reduces to one value: a literal, its negation, or a constructor of such."""
    if isinstance(value, tree.Convert):
        return conversion_cost(argument_type(value.operand), value.type) is not None
    is_negation = isinstance(value, tree.Unary) and value.op is Op.NEGATE
    if is_negation or (isinstance(value, tree.Construct) and isinstance(value.type, Numeric)):
        return all(map(is_literal, value.children()))
    return isinstance(value, tree.Literal)


def argument_type(value: Expression) -> Type:
    if value.type not in (INT, UINT) or not isinstance(value.value, int) or not is_literal(value):
        return value.type
    if value.type is INT:
        return _NEGATIVE if value.value < 0 else _NATURAL
    return _LARGE if value.value >> 31 else _SMALL


def conversion_cost(source: Type, target: Type) -> int | None:
    targets = _TARGETS.get(source, (source,))
    return min(targets.index(target), 1) if target in targets else None


def passed(checker: Checker, value: Expression, target: Type) -> Expression | None:
    """The value as an argument of that type, if it can be one."""
    if value.type == target:
        return value
    if conversion_cost(argument_type(value), target) is None:
        return None
    return checker.folded(tree.Convert(value.start, value.end, target, value))


def differ_in_scalar(one: Type, other: Type) -> bool:
    return isinstance(one, Numeric) and isinstance(other, Numeric) and one.scalar is not other.scalar


def coerce(checker: Checker, value: Expression, target: Type, purpose: str, *notes: Note) -> Expression:
    """The value, if it has just that type. `purpose` names what needs it, for the message."""
    if value.type == target or is_error(value.type) or is_error(target):
        return value
    message = f"{purpose} needs {checker.quoted(target)}, not {checker.quoted(value.type)}"
    is_near = isinstance(value.type, Numeric) and target is value.type.with_scalar(FLOAT)
    checker.report(codes.TYPE_MISMATCH, value, message + NO_MIXING * is_near, *notes)
    return checker.invalid(value, value)
