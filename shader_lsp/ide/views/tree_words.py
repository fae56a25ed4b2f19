"""The vocabulary of the tree view, which is that of `glslang -i` so that its readers feel at home."""

from shader_lsp.semantics.layout import Layout
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.tree import Op
from shader_lsp.semantics.model.types import BOOL, Array, Kind, Matrix, Numeric, Scalar, Struct, Type, Vector, innermost
from shader_lsp.semantics.model.values import Number
from shader_lsp.semantics.type_printer import TypePrinter

_OPERATORS = {
    Op.ADD: "add",
    Op.SUBTRACT: "subtract",
    Op.MULTIPLY: "component-wise multiply",
    Op.DIVIDE: "divide",
    Op.REMAINDER: "mod",
    Op.SHIFT_LEFT: "left-shift",
    Op.SHIFT_RIGHT: "right-shift",
    Op.BIT_AND: "bitwise and",
    Op.BIT_OR: "inclusive-or",
    Op.BIT_XOR: "exclusive-or",
    Op.LOGICAL_AND: "logical-and",
    Op.LOGICAL_OR: "logical-or",
    Op.EQUAL: "Compare Equal",
    Op.NOT_EQUAL: "Compare Not Equal",
    Op.LESS: "Compare Less Than",
    Op.LESS_EQUAL: "Compare Less Than or Equal",
    Op.GREATER: "Compare Greater Than",
    Op.GREATER_EQUAL: "Compare Greater Than or Equal",
    Op.NEGATE: "Negate value",
    Op.NOT: "Negate conditional",
    Op.COMPLEMENT: "Bitwise not",
}
_COMPOUND = {
    Op.ADD: "add",
    Op.SUBTRACT: "subtract",
    Op.MULTIPLY: "multiply",
    Op.MATRIX_MULTIPLY: "matrix mult",
    Op.DIVIDE: "divide",
    Op.REMAINDER: "mod",
    Op.SHIFT_LEFT: "left shift",
    Op.SHIFT_RIGHT: "right shift",
    Op.BIT_AND: "and",
    Op.BIT_OR: "or",
    Op.BIT_XOR: "exclusive or",
}
BUILTINS = {
    "sin": "sine",
    "cos": "cosine",
    "tan": "tangent",
    "asin": "arc sine",
    "acos": "arc cosine",
    "atan": "arc tangent",
    "inversesqrt": "inverse sqrt",
    "abs": "Absolute value",
    "sign": "Sign",
    "floor": "Floor",
    "ceil": "Ceiling",
    "fract": "Fraction",
    "dot": "dot-product",
    "cross": "cross-product",
    "faceforward": "face-forward",
    "outerProduct": "outer product",
    "matrixCompMult": "component-wise multiply",
    "dFdx": "dPdx",
    "dFdy": "dPdy",
    "lessThan": _OPERATORS[Op.LESS],
    "lessThanEqual": _OPERATORS[Op.LESS_EQUAL],
    "greaterThan": _OPERATORS[Op.GREATER],
    "greaterThanEqual": _OPERATORS[Op.GREATER_EQUAL],
    "equal": "Equal",
    "notEqual": "NotEqual",
    "not": _OPERATORS[Op.NOT],
    "barrier": "Barrier",
}
_PARAMETERS = {Storage.IN_PARAMETER: "in", Storage.OUT_PARAMETER: "out", Storage.INOUT_PARAMETER: "inout"}
_MOST_MEMBERS = 256  # spelled out in one type


def _scaling(op: Op | None, *types: Type) -> str | None:
    """ "vector" or "matrix", for a product of one with a scalar."""
    if op is Op.MULTIPLY and any(isinstance(each, Scalar) for each in types):
        return next((type(each).__name__.lower() for each in types if isinstance(each, Vector | Matrix)), None)
    return None


def operator_words(node: tree.Unary | tree.Binary) -> str:
    if isinstance(node, tree.Unary):
        return _OPERATORS[node.op]
    left, right = node.left.type, node.right.type
    if node.op is Op.MATRIX_MULTIPLY:
        if isinstance(left, Matrix):
            return "matrix-multiply" if isinstance(right, Matrix) else "matrix-times-vector"
        return "vector-times-matrix"
    if node.op is Op.BIT_XOR and node.type is BOOL:
        return "logical-xor"
    scaled = _scaling(node.op, left, right)
    return f"{scaled}-scale" if scaled else _OPERATORS[node.op]


def assignment_words(node: tree.Assign) -> str:
    if node.op is None:
        return "move second child to first child"
    scaled = _scaling(node.op, node.target.type, node.source.type)
    return f"{f'{scaled} scale' if scaled else _COMPOUND[node.op]} second child into first child"


def scalar_words(scalar: Scalar) -> str:
    if scalar.flavor:
        return f"{scalar.flavor} {scalar.kind.value}"
    if scalar.bits == 32:
        return scalar.kind.value
    return "double" if scalar.is_float and scalar.bits == 64 else f"{scalar.kind.value}{scalar.bits}_t"


def number_words(scalar: Scalar, value: Number) -> str:
    if not scalar.is_float:
        return f"{str(value).lower()} (const {scalar_words(scalar)})"
    if value != value or abs(value) == float("inf"):
        return "1.#IND" if value != value else "+1.#INF" if value > 0 else "-1.#INF"
    return f"{value:.13e}" if value and not 1e-5 <= abs(value) <= 1e12 else f"{value:f}"


def has_precision(type_: Type) -> bool:
    type_ = innermost(type_)
    return not isinstance(type_, Struct) and not (isinstance(type_, Numeric) and type_.scalar.kind is Kind.BOOL)


def qualifier_words(qualifiers: Qualifiers, offset: int | None = None) -> str:
    layout = {**qualifiers.layout, **({} if offset is None else {"offset": offset})}
    items = [key if value is None else f"{key}={value}" for key, value in layout.items() if key != "constant_id"]
    flags = sorted(qualifiers.flags - {"const", "default-precision"})
    storage = _PARAMETERS.get(qualifiers.storage, qualifiers.storage.value)
    if "const" in qualifiers.flags:
        storage = "const (read only)"
    return (f"layout( {' '.join(items)})" if items else "") + " " + " ".join([*flags, storage])


def type_words(
    type_: Type, precision: str, printer: TypePrinter, layout: Layout | None = None, room: int = _MOST_MEMBERS
) -> str:
    """With a layout, members show their offsets."""
    if isinstance(type_, Array):
        size = "runtime-sized" if type_.length is None else f"{type_.length}-element"
        return f"{size} array of {type_words(type_.element, precision, printer, layout, room)}"
    if isinstance(type_, Struct):
        return f"{'block' if type_.is_block else 'structure'}{{{_member_words(type_, printer, layout, room)}}}"
    prefix = f"{precision} " if precision and has_precision(type_) else ""
    if isinstance(type_, Matrix):
        return f"{prefix}{type_.columns}X{type_.rows} matrix of {scalar_words(type_.scalar)}"
    if isinstance(type_, Vector):
        return f"{prefix}{type_.components}-component vector of {scalar_words(type_.scalar)}"
    return prefix + (scalar_words(type_) if isinstance(type_, Scalar) else printer.type(type_))


def _member_words(struct: Struct, printer: TypePrinter, layout: Layout | None, room: int) -> str:
    if not room:
        return "..."
    texts = []
    for index, member in enumerate(struct.members):
        placed = layout.members[index] if layout else None
        inner = placed.layout if placed else None
        words = type_words(
            member.type, member.qualifiers.precision, printer, inner, room // max(len(struct.members), 2)
        )
        texts.append(f"{qualifier_words(member.qualifiers, placed.offset if placed else None)} {words} {member.name}")
    return ", ".join(texts)
