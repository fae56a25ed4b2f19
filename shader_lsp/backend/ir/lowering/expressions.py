"""Expressions, as values and as places. Operands are evaluated from left to right."""

from shader_lsp.backend.ir import builtins
from shader_lsp.backend.ir.builder import constant, zero
from shader_lsp.backend.ir.builtins.arrays import nonuniform
from shader_lsp.backend.ir.builtins.images import Texel
from shader_lsp.backend.ir.lowering import bit_fields, bounds_checks, branch_chains, calls, flattening, operators
from shader_lsp.backend.ir.lowering.bounds_checks import array_length
from shader_lsp.backend.ir.lowering.concrete_types import HEAPS, holds_handle, patch_array
from shader_lsp.backend.ir.lowering.frame import Frame
from shader_lsp.backend.ir.lowering.interface.builtin_inputs import as_native
from shader_lsp.backend.ir.lowering.places import (
    Adapted,
    Combined,
    HeapEntry,
    Held,
    Memory,
    Picked,
    Place,
    Split,
    as_base,
    copy,
    line_of,
    swizzled,
)
from shader_lsp.backend.ir.model import Constant, Cooperative, Space, SpecializedArray, UnsupportedError, Value
from shader_lsp.backend.ir.shapes import part_count
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import (
    BOOL,
    INT,
    STRING,
    UINT,
    Array,
    BufferReference,
    Image,
    Matrix,
    Numeric,
    Opaque,
    Struct,
    Type,
)


def value_of(frame: Frame, node: Expression) -> Value:
    b = frame.b
    if node.constant is not None and not holds_handle(node.type):
        return frame.lowering.concrete.constant(node.type, node.constant)
    match node:
        case tree.Binary(op=Op.LOGICAL_AND | Op.LOGICAL_OR) if node.type is BOOL:
            return _short_circuit(frame, node)
        case tree.Binary():
            left, right = frame.value(node.left), frame.value(node.right)
            return operators.binary(frame, node.op, frame.type(node.type), left, right)
        case tree.Unary():
            return b.apply(operators.OPERATIONS[node.op], frame.value(node.operand))
        case tree.Convert():
            return operators.convert(frame, frame.value(node.operand), frame.type(node.type))
        case tree.Construct(type=Struct(), operands=[_, *_]) if not holds_handle(node.type):
            return bit_fields.joined(b, frame.type(node.type), [frame.value(each) for each in node.operands])
        case tree.Construct() if not holds_handle(node.type):
            return operators.construct(b, frame.type(node.type), [frame.value(each) for each in node.operands])
        case tree.Flatten() if not any(holds_handle(each.type) for each in (node, *node.operands)):
            return flattening.flatten(b, frame.type(node.type), [frame.value(each) for each in node.operands])
        case tree.Assign() if not holds_handle(node.type):
            return _assign(frame, node)
        case tree.Increment():
            return _increment(frame, node)
        case tree.Conditional():
            return branch_chains.choose(frame, node)
        case tree.Length():
            return b.convert(_length(frame, node.operand), frame.type(node.type))
        case tree.StringLiteral():
            return Constant(STRING, None, name=node.text)
        case tree.Invalid() | tree.Literal():
            raise UnsupportedError("code that uses a feature that shader-lsp does not know")
    return place_of(frame, node).load(b)


def place_of(frame: Frame, node: Expression) -> Place:
    """A pointer's place is the one that it points to."""
    b = frame.b
    match node:
        case tree.Name(variable=variable) if node.constant is None or not isinstance(node.type, Numeric):
            return _variable(frame, variable)
        case _ if node.constant is not None:
            pass
        case tree.Field():
            return _member(frame, node)
        case tree.Swizzle():
            return swizzled(b, frame.place(node.operand).resolved(), node.indices)
        case tree.Index(operand=Expression(type=Opaque(name=name))) if name in HEAPS:
            return HeapEntry(node.type, name, frame.value(node.index))
        case tree.Index():
            return _element(frame, node)
        case tree.Dereference(operand=Expression(type=BufferReference(name=name)) as operand):
            return Memory.at(b.emit("dereference", frame.lowering.program.references[name], frame.value(operand)))
        case tree.Flatten(type=Struct() as base, operands=[whole]) if _starts_with(whole.type, base):
            return as_base(b, frame.place(whole).resolved(), frame.type(base))
        case tree.Dereference() | tree.AddressOf():
            return frame.place(node.operand).resolved()
        case tree.Call() if node.function.operation:
            return builtins.lower(frame, node)
        case tree.Call():
            return _as_declared(calls.call(frame, node), node.function.result_qualifiers)
        case tree.Comma(operands=[*first, last]):
            for operand in first:
                frame.place(operand)
            return frame.place(last)
        case _ if holds_handle(node.type) or (
            isinstance(node, tree.Flatten) and any(holds_handle(each.type) for each in node.operands)
        ):
            return _with_handles(frame, node)
    return Held.of(value_of(frame, node))


def _starts_with(derived: Type, base: Struct) -> bool:
    members = derived.members[: len(base.members)] if isinstance(derived, Struct) else ()
    return [(each.name, each.type) for each in members] == [(each.name, each.type) for each in base.members]


def _variable(frame: Frame, variable: Variable) -> Place:
    return _as_declared(frame.locals.get(variable) or frame.lowering.global_place(frame, variable), variable.qualifiers)


def _as_declared(place: Place, qualifiers: Qualifiers | None) -> Place:
    if not qualifiers or "nonuniformEXT" not in qualifiers.flags or holds_handle(place.type):
        return place
    if isinstance(place.type, Array | Struct):
        return Picked(place.type, lambda b, index: _as_declared(place.part(b, index), qualifiers))
    return Adapted(place.type, lambda b: nonuniform(b, place).load(b), place.store)


def _member(frame: Frame, node: tree.Field) -> Place:
    place, struct = bit_fields.member_of(frame.b, frame.place(node.operand).resolved(), node.index), node.operand.type
    if not isinstance(struct, Struct):
        return place
    qualifiers = struct.members[node.index].qualifiers
    if struct.is_block and isinstance(place, Memory) and place.pointer_type.space is Space.INPUT:
        place = as_native(frame.lowering, place, qualifiers)
    return _as_declared(place, qualifiers)


def _element(frame: Frame, node: tree.Index) -> Place:
    b, whole, type_ = frame.b, frame.place(node.operand).resolved(), patch_array(node.operand.type)
    index = frame.value(node.index)
    if isinstance(type_, Image):
        return Texel(whole, frame.type(node.type), index)
    if index.type is BOOL or not isinstance(index.type, Numeric) or index.type.scalar.is_float:
        index = b.convert(index, INT)
    if isinstance(type_, Opaque) and holds_handle(type_):
        if not isinstance(whole.type, Struct):
            raise UnsupportedError(f"an element of {frame.quoted(type_)}")
        whole = whole.part(b, 0)
    if frame.lowering.conventions.checks_bounds:
        index = bounds_checks.clamped(b, whole, index)
    if isinstance(whole.type, Matrix):
        return line_of(b, whole, index, node.selects_row)
    if holds_handle(node.type) and isinstance(whole, Split) and not isinstance(index, Constant):
        raise UnsupportedError("a run-time index into a local array of resources")
    return whole.part(b, index)


def _with_handles(frame: Frame, node: Expression) -> Place:
    match node:
        case tree.Construct(type=Image(), operands=[image, sampler]):
            return Combined(frame.type(node.type), frame.place(image).resolved(), frame.place(sampler).resolved())
        case tree.Construct(type=Array() | Struct()) if node.operands:
            parts = [
                frame.place(each) if holds_handle(each.type) else Held.of(frame.value(each)) for each in node.operands
            ]
            return Split(frame.type(node.type), parts)
        case tree.Flatten():
            return flattening.flatten_places(frame, node)
        case tree.Construct(operands=[]):
            return _zeroed(frame, frame.temporary(node.type))
        case tree.Assign(op=None):
            source, target = frame.place(node.source), frame.place(node.target)
            copy(frame.b, target, source)
            return target
        case tree.Conditional(operands=[condition, yes, no]):
            if condition.constant is None:
                raise UnsupportedError("a choice between resources that is made at run time")
            return frame.place(yes if condition.constant else no)
        case tree.Convert() if holds_handle(node.operand.type):
            if isinstance(given := frame.place(node.operand), HeapEntry):
                return frame.lowering.heap(given.heap, node.type).part(frame.b, given.index)
            return given
        case tree.Convert(type=Opaque()):
            return Held.of(value_of(frame, node))
    raise UnsupportedError(f"this way of making {frame.quoted(node.type)}")


def _zeroed(frame: Frame, place: Place) -> Place:
    if isinstance(place, Split):
        for part in place.parts:
            _zeroed(frame, part)
    elif isinstance(place, Memory):
        place.store(frame.b, zero(place.type))
    return place


def _short_circuit(frame: Frame, node: tree.Binary) -> Value:
    left, is_and = frame.value(node.left), node.op is Op.LOGICAL_AND
    arms = [lambda: frame.value(node.right), lambda: constant(BOOL, not is_and)]
    return frame.b.choose(BOOL, left, *(arms if is_and else reversed(arms)))


def _assign(frame: Frame, node: tree.Assign) -> Value:
    source = frame.value(node.source) if frame.lowering.conventions.assigns_right_first else None
    target = frame.place(node.target).resolved()
    if node.op is None:
        result = source or frame.value(node.source)
    else:
        type_ = frame.type(node.operation_type) if node.operation_type else target.type
        old = operators.convert(frame, target.load(frame.b), type_)
        result = operators.binary(frame, node.op, type_, old, source or frame.value(node.source))
    result = operators.convert(frame, result, target.type)
    target.store(frame.b, result)
    return result


def _increment(frame: Frame, node: tree.Increment) -> Value:
    target = frame.place(node.operand).resolved()
    old = target.load(frame.b)
    new = frame.b.apply(operators.OPERATIONS[node.op], old, 1)
    target.store(frame.b, new)
    return new if node.is_prefix else old


def _length(frame: Frame, operand: Expression) -> Value:
    type_ = frame.type(operand.type)
    if isinstance(type_, Array) and type_.length is None:
        place = frame.place(operand)
        if not isinstance(type_ := place.type, Array) or type_.length is None:
            return array_length(frame.b, place)
    if isinstance(type_, Cooperative):
        return frame.b.emit("cooperative_length", UINT, zero(type_))
    if isinstance(type_, SpecializedArray) and type_.size:
        return type_.size
    return constant(INT, part_count(type_))
