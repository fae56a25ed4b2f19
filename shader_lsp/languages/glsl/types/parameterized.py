"""Types that are written with parameters: `coopmat<...>`, `vector<...>`, `tensorARM<...>` and their kin."""

from collections.abc import Callable

from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.types.names import MATRIX_TYPES, SpecializedType, long_vector
from shader_lsp.semantics.model import types
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.semantics.model.tree import Expression, Name
from shader_lsp.semantics.model.types import BOOL, ERROR, Kind, Opaque, Scalar, Type, vector
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import NAME, Node

# Reads a constant integer, or reports why it is none.
Evaluate = Callable[[Context, Node, str], Expression | None]

_PARAMETERS = {
    "coopmat": ("component type", "scope", "rows", "columns", "use"),
    **dict.fromkeys(MATRIX_TYPES[1:], ("bits", "scope", "rows", "columns")),
    "vector": ("component type", "length"),
    "coopvecNV": ("component type", "length"),
    "tensorARM": ("component type", "rank"),
}
_KINDS = {"fcoopmatNV": Kind.FLOAT, "icoopmatNV": Kind.INT, "ucoopmatNV": Kind.UINT}
_LONGEST = 1 << 16


def instantiate(context: Context, node: Node, evaluate: Evaluate) -> Type:
    name, given = node.name, node.items
    bare = context.find_type(name, None)
    if bare is None:
        context.report_undeclared(name, codes.UNKNOWN_TYPE, f"there is no type '{name.text}'")
        return ERROR
    if (wanted := _PARAMETERS.get(name.text)) is None:
        context.report(codes.NOT_CHECKED, name, f"the parameters of '{name.text}' are not checked against its uses")
        return ERROR if None in [evaluate(context, each, "a type's parameter") for each in given] else bare
    if len(given) != len(wanted):
        return reject_bare(context, node, name.text)
    scalar = (
        _sized_scalar(context, name.text, given[0], evaluate)
        if name.text in _KINDS
        else _scalar(context, name.text, given[0])
    )
    values = [evaluate(context, each, f"the {what}") for each, what in zip(given[1:], wanted[1:], strict=True)]
    numbers = [value.value for value in values if value and isinstance(value.value, int)]
    if scalar is None or len(numbers) < len(values):
        return ERROR
    for value, number, what in zip(values, numbers, wanted[1:], strict=True):
        least = what in ("length", "rank")
        if value and value.phase is Phase.CONSTANT and not least <= number <= _LONGEST:
            context.report(
                codes.INVALID_TYPE, value, f"the {what} must be from {int(least)} to {_LONGEST}, not {number}"
            )
            return ERROR
    is_specialized = any(value and value.phase is Phase.SPECIALIZED for value in values)
    if wanted[1] != "length":
        if not is_specialized:
            return Opaque(name.text, (scalar, *numbers))
        constants = tuple(
            each.variable if isinstance(each, Name) and each.phase is Phase.SPECIALIZED else None for each in values
        )
        return SpecializedType(name.text, (scalar, *numbers), tuple(values), constants)
    if name.text == "vector" and not is_specialized and 2 <= numbers[0] <= 4:
        return vector(scalar, numbers[0])
    return long_vector(scalar, min(max(numbers[0], 1), _LONGEST), name.text, is_specialized)


def reject_bare(context: Context, where: Extent, name: str) -> Type:
    wanted = _PARAMETERS.get(name, ("dimensions", "..."))
    context.report(codes.INVALID_TYPE, where, f"this type is written '{name}<{', '.join(wanted)}>'")
    return ERROR


def _scalar(context: Context, family: str, node: Node) -> Scalar | None:
    if node.kind == "spirv_type":
        context.report(codes.NOT_CHECKED, node, "what is built on 'spirv_type' is not checked")
        return None
    meaning = context.lookup(node.text) if node.kind == NAME else None
    type_ = context.find_type(node, meaning) if node.kind == NAME else None
    if node.kind == NAME and type_ is None and meaning is None:
        context.report_undeclared(node, codes.UNKNOWN_TYPE, f"there is no type '{node.text}'")
    elif not isinstance(type_, Scalar) or (type_ is BOOL and family.startswith("coop")):
        context.report(codes.INVALID_TYPE, node, "the first parameter must be a scalar type, such as 'float'")
    elif family != "tensorARM" or not type_.flavor or context.require(node, f"tensor-{type_.flavor}", node.text):
        return type_
    return None


def _sized_scalar(context: Context, family: str, node: Node, evaluate: Evaluate) -> Scalar | None:
    value, kind = evaluate(context, node, "the number of bits"), _KINDS[family]
    sizes = (16, 32, 64) if kind is Kind.FLOAT else (8, 16, 32)
    if value and isinstance(bits := value.value, int):
        if bits in sizes:
            return types.scalar(kind, bits)
        context.report(codes.INVALID_TYPE, node, f"the number of bits must be {listed(map(str, sizes))}")
    return None
