"""Declares each type and constant once, and rejects offsets that Vulkan forbids.

A struct or array is a type of its own for each layout that it has.
"""

import re
from collections.abc import Hashable, Sequence
from itertools import pairwise

from shader_lsp.backend.ir.model import (
    Constant,
    Cooperative,
    Program,
    Ptr,
    Space,
    SpecializedArray,
    UnsupportedError,
    Value,
)
from shader_lsp.backend.ir.shapes import is_native, part_type
from shader_lsp.backend.spirv import decorations, image_types
from shader_lsp.backend.spirv.assembly import Assembly, Id, Number, Operand, Section, Word
from shader_lsp.semantics.layout import Layout, Placed
from shader_lsp.semantics.model import values
from shader_lsp.semantics.model.types import (
    BOOL,
    STRING,
    UINT,
    VOID,
    Array,
    BufferReference,
    Image,
    ImageUse,
    Kind,
    Matrix,
    Numeric,
    Opaque,
    Sampler,
    Scalar,
    Struct,
    Type,
    Vector,
    contains,
    innermost,
    is_opaque,
    scalar_or_vector,
)

_STORAGE_CLASSES = {
    Space.FUNCTION: "Function",
    Space.PRIVATE: "Private",
    Space.WORKGROUP: "Workgroup",
    Space.UNIFORM: "Uniform",
    Space.STORAGE: "StorageBuffer",
    Space.HANDLE: "UniformConstant",
    Space.INPUT: "Input",
    Space.OUTPUT: "Output",
    Space.PUSH_CONSTANT: "PushConstant",
    Space.PHYSICAL: "PhysicalStorageBuffer",
    Space.IMAGE: "Image",
    Space.SHADER_RECORD: "ShaderRecordBufferKHR",
    Space.TASK_PAYLOAD: "TaskPayloadWorkgroupEXT",
    Space.RAY_PAYLOAD: "RayPayloadKHR",
    Space.INCOMING_RAY_PAYLOAD: "IncomingRayPayloadKHR",
    Space.HIT_ATTRIBUTE: "HitAttributeKHR",
    Space.CALLABLE_DATA: "CallableDataKHR",
    Space.INCOMING_CALLABLE_DATA: "IncomingCallableDataKHR",
    Space.HIT_OBJECT_ATTRIBUTE: "HitObjectAttributeEXT",
    Space.HIT_OBJECT_ATTRIBUTE_NV: "HitObjectAttributeNV",
}
_OPAQUE = {
    "accelerationStructure": "OpTypeAccelerationStructureKHR",
    "rayQuery": "OpTypeRayQueryKHR",
    "hitObjectEXT": "OpTypeHitObjectEXT",
    "hitObjectNV": "OpTypeHitObjectNV",
}
_FLOATS = {16: ("half", "Float16"), 32: ("float", ""), 64: ("double", "Float64")}
_INTEGERS = {8: ("char", "Int8"), 16: ("short", "Int16"), 32: ("int", ""), 64: ("long", "Int64")}
_NARROW_ACCESS = {  # for 8 and for 16 bits
    Space.STORAGE: ("StorageBuffer8BitAccess", "StorageBuffer16BitAccess"),
    Space.PHYSICAL: ("StorageBuffer8BitAccess", "StorageBuffer16BitAccess"),
    Space.UNIFORM: ("UniformAndStorageBuffer8BitAccess", "UniformAndStorageBuffer16BitAccess"),
    Space.PUSH_CONSTANT: ("StoragePushConstant8", "StoragePushConstant16"),
    Space.INPUT: ("", "StorageInputOutput16"),
    Space.OUTPUT: ("", "StorageInputOutput16"),
    Space.WORKGROUP: ("WorkgroupMemoryExplicitLayout8BitAccessKHR", "WorkgroupMemoryExplicitLayout16BitAccessKHR"),
}


def storage_class(space: Space) -> Word:
    return Word("StorageClass", _STORAGE_CLASSES[space])


def is_reference(type_: Type) -> bool:
    return isinstance(innermost(type_), BufferReference)


class Declarations:
    def __init__(self, assembly: Assembly, program: Program) -> None:
        self.assembly = assembly
        self.ids: dict[Value, Id] = {}  # of the values that are not constants
        self.program = program
        self._unique: dict[Hashable, Id] = {}
        self._types: dict[tuple[Type, int, Space | None], tuple[Id, Layout | None]] = {}
        self._references: dict[str, Id] = {}
        self._unfinished: list[str] = []

    def _declare(self, name: str, op: str, *operands: Operand, type_: Id | None = None, variant: Hashable = None) -> Id:
        key = op, type_, operands, variant
        if key not in self._unique:
            self._unique[key] = Id(name)
            self.assembly.add(Section.DECLARATIONS, op, *operands, type_=type_, result=self._unique[key])
        return self._unique[key]

    def type(self, type_: Type, layout: Layout | None = None, block: Space | None = None) -> Id:
        """`block` is the space of which the innermost struct is an interface block."""
        result = self._type(type_, layout, block)
        while self._unfinished:  # only now, since a block may refer to itself
            pointer = self.program.references[name := self._unfinished.pop()]
            self.require_narrow_access(pointer)
            pointee = self._type(pointer.pointee, pointer.layout, Space.PHYSICAL)
            self.assembly.add(
                Section.DECLARATIONS,
                "OpTypePointer",
                storage_class(Space.PHYSICAL),
                pointee,
                result=self._references[name],
            )
        return result

    def pointee(self, pointer: Ptr) -> Id:
        return self.type(pointer.pointee, pointer.layout, pointer.space if pointer.is_block else None)

    def function_type(self, result: Type, parameters: list[Type]) -> Id:
        parts = [self.type(each) for each in (result, *parameters)]
        return self._declare(f"fn_{parts[0].name}", "OpTypeFunction", *parts)

    def _type(self, type_: Type, layout: Layout | None = None, block: Space | None = None) -> Id:
        if isinstance(type_, Ptr):
            pointee = self._type(type_.pointee, type_.layout, type_.space if type_.is_block else None)
            word = storage_class(type_.space)
            return self._declare(f"_ptr_{word.names}_{pointee.name}", "OpTypePointer", word, pointee)
        key = type_, id(layout), block  # a layout is slow to hash; the entry keeps it alive
        if key not in self._types:
            self._types[key] = self._new_type(type_, layout, block), layout
        return self._types[key][0]

    def _new_type(self, type_: Type, layout: Layout | None, block: Space | None) -> Id:
        match type_:
            case Scalar():
                return self._scalar(UINT if type_ is BOOL and layout else type_)
            case Cooperative():
                shape = [self.id(each if isinstance(each, Value) else Constant(UINT, each)) for each in type_.shape]
                return self._declare("cooperative", "OpTypeCooperativeMatrixKHR", self._type(type_.scalar), *shape)
            case Vector():
                if type_.components > 4:
                    self.assembly.require("LongVectorEXT")
                element = self._type(type_.scalar, layout)
                return self._declare(f"v{type_.components}{element.name}", "OpTypeVector", element, type_.components)
            case Matrix() if is_native(type_):
                column = self._type(type_.column)
                return self._declare(f"mat{type_.columns}{column.name}", "OpTypeMatrix", column, type_.columns)
            case Matrix():
                count, width = (
                    (type_.rows, type_.columns) if layout and layout.is_row_major else (type_.columns, type_.rows)
                )
                line = self._type(scalar_or_vector(type_.scalar, width), layout)
                return self._array(
                    line,
                    self.constant(Constant(UINT, count)),
                    (layout.matrix_stride or layout.size // count) if layout else None,
                )
            case Array():
                element = self._type(type_.element, layout if block else layout and layout.element, block)
                return self._array(element, self._length(type_), layout.array_stride if layout and not block else None)
            case Struct():
                return self._struct(type_, layout, block)
            case Image(use=ImageUse.COMBINED):
                image = self._type(image_types.without_sampler(type_))
                return self._declare(f"sampled_{image.name}", "OpTypeSampledImage", image)
            case Image():
                operands = image_types.operands(self.assembly, type_)
                return self._declare(image_types.name(type_), "OpTypeImage", self._type(type_.texel), *operands)
            case Sampler():
                return self._declare("sampler", "OpTypeSampler")
            case Opaque(name=name) if name in _OPAQUE:
                return self._declare(name, _OPAQUE[name])
            case BufferReference():
                return self._reference(type_.name)
        if type_ is VOID:
            return self._declare("void", "OpTypeVoid")
        raise UnsupportedError(f"a value of type '{getattr(type_, 'name', 'pointer')}'")

    def _scalar(self, scalar: Scalar) -> Id:
        if scalar is BOOL:
            return self._declare("bool", "OpTypeBool")
        name, capability = (_FLOATS if scalar.is_float else _INTEGERS)[scalar.bits]
        if capability:
            self.assembly.require(capability)
        if scalar.is_float:
            return self._declare(name, "OpTypeFloat", scalar.bits)
        is_signed = scalar.kind is Kind.INT
        return self._declare(name if is_signed else f"u{name}", "OpTypeInt", scalar.bits, int(is_signed))

    def _length(self, array: Array) -> Id | None:
        if isinstance(array, SpecializedArray) and array.size:
            return self.id(array.size)
        return None if array.length is None else self.constant(Constant(UINT, array.length))

    def _array(self, element: Id, length: Id | None, stride: int | None) -> Id:
        if length:
            result = self._declare(f"_arr_{element.name}_{length.name}", "OpTypeArray", element, length, variant=stride)
        else:
            result = self._declare(f"_runtimearr_{element.name}", "OpTypeRuntimeArray", element, variant=stride)
        if stride:
            self.assembly.decorate(result, "ArrayStride", stride)
        return result

    def _struct(self, struct: Struct, layout: Layout | None, block: Space | None) -> Id:
        assembly, placed = self.assembly, layout.members if layout else ()
        for member in (each for each in struct.members if is_opaque(innermost(each.type))):
            raise UnsupportedError(f"the resource '{member.name}' inside a buffer or a value", member.span)
        members = [
            self._type(each.type, placed[at].layout if placed else None) for at, each in enumerate(struct.members)
        ]
        arrangement = tuple((each.offset, each.layout.matrix_stride, each.layout.is_row_major) for each in placed)
        count, outer = len(self._unique), assembly.source
        assembly.source = struct.span or outer
        # By its size too: Metal has no strides, so spirv-cross pads the struct to that of an array of it.
        variant = struct, arrangement, layout and layout.size, block
        result = self._declare(struct.name or "struct", "OpTypeStruct", *members, variant=variant)
        if len(self._unique) > count:
            _check_offsets(struct, placed)
            assembly.name(result, struct.name)
            if block:
                assembly.decorate(result, "Block")
            for index, member in enumerate(struct.members):
                assembly.source = member.span or struct.span or outer
                assembly.add(Section.NAMES, "OpMemberName", result, index, member.name)
                if placed:
                    self._place(result, index, member.type, *arrangement[index])
                if block:
                    decorations.decorate(assembly, result, member.qualifiers, block, index)
        assembly.source = outer
        return result

    def _place(self, struct: Id, index: int, type_: Type, offset: int, stride: int | None, is_row_major: bool) -> None:
        self.assembly.decorate(struct, "Offset", offset, member=index)
        if isinstance(inner := innermost(type_), Matrix) and is_native(inner) and stride:
            self.assembly.decorate(struct, "RowMajor" if is_row_major else "ColMajor", member=index)
            self.assembly.decorate(struct, "MatrixStride", stride, member=index)

    def _reference(self, name: str) -> Id:
        if name not in self.program.references:
            raise UnsupportedError(f"a reference to '{name}', whose members are never declared")
        if name not in self._references:
            self._references[name] = Id(f"_ptr_{name}")
            self.assembly.add(
                Section.DECLARATIONS, "OpTypeForwardPointer", self._references[name], storage_class(Space.PHYSICAL)
            )
            self._unfinished.append(name)
        return self._references[name]

    def require_narrow_access(self, pointer: Ptr) -> None:
        if pointer.space is not Space.WORKGROUP or pointer.is_block:
            for bits, capability in zip((8, 16), _NARROW_ACCESS.get(pointer.space, ()), strict=False):
                if capability and _holds_bits(pointer.pointee, bits):
                    self.assembly.require(capability)

    def id(self, value: Value) -> Id:
        return self.constant(value) if isinstance(value, Constant) else self.ids[value]

    def constant(self, constant: Constant) -> Id:
        type_, value = constant.type, constant.value
        if type_ is STRING:
            self.assembly.add(Section.STRINGS, "OpString", _unquoted(constant.name), result=(string := Id()))
            return string
        type_id = self.type(type_)
        if value is None:
            op = "OpUndef" if contains(type_, is_reference) else "OpConstantNull"
            return self._declare(f"null_{type_id.name}", op, type_=type_id)
        if type_ is BOOL:
            return self._declare(
                str(bool(value)).lower(), "OpConstantTrue" if value else "OpConstantFalse", type_=type_id
            )
        if isinstance(type_, Scalar):
            number = values.number(value)
            text = values.format_float(type_, number).removesuffix(".0") if type_.is_float else str(number)
            name = f"{type_id.name}_{text.replace('-', 'n').replace('+', '')}"
            if (
                known := self._unique.get((type_id, text))
            ) is None:  # by its text, since NaN differs from itself and -0.0 not from 0.0
                known = self._unique[type_id, text] = Id(name)
                self.assembly.add(
                    Section.DECLARATIONS, "OpConstant", Number(type_, number), type_=type_id, result=known
                )
            return known
        parts = [self.constant(Constant(part_type(type_, at), each)) for at, each in enumerate(values.parts(value))]
        return self._declare("", "OpConstantComposite", *parts, type_=type_id)


def _holds_bits(type_: Type, bits: int) -> bool:
    return contains(type_, lambda part: isinstance(part, Scalar | Vector | Matrix) and part.scalar.bits == bits)


def _unquoted(literal: str) -> str:
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    return re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[1]), literal[1:-1])


def _check_offsets(struct: Struct, placed: Sequence[Placed]) -> None:
    """Direct3D, for one, packs a member into the last register of a matrix, which Vulkan forbids."""
    for each, member in zip(placed, struct.members, strict=False):
        if isinstance(inner := innermost(member.type), Numeric) and each.offset % (size := inner.scalar.bits // 8):
            raise UnsupportedError(
                f"'{member.name}' at offset {each.offset}, which is no multiple of {size}", member.span
            )
    in_order = sorted(zip(placed, struct.members, strict=False), key=lambda each: each[0].offset)
    for (earlier, owner), (later, member) in pairwise(in_order):
        if later.offset < earlier.offset + _extent(owner.type, earlier.layout):
            what = f"'{member.name}' at offset {later.offset}: for Vulkan, those bytes belong to '{owner.name}'"
            raise UnsupportedError(what, member.span)


def _extent(type_: Type, layout: Layout) -> int:
    """Without the padding after an array's last element or a struct's last member."""
    if isinstance(type_, Array) and type_.length and layout.element:
        return (type_.length - 1) * (layout.array_stride or 0) + _extent(type_.element, layout.element)
    if isinstance(type_, Struct) and layout.members:
        return layout.members[-1].offset + _extent(type_.members[-1].type, layout.members[-1].layout)
    if isinstance(type_, Matrix) and layout.matrix_stride:
        lines, length = (type_.rows, type_.columns) if layout.is_row_major else (type_.columns, type_.rows)
        is_whole = is_native(type_) and not layout.is_row_major
        return (lines - 1) * layout.matrix_stride + (
            layout.matrix_stride if is_whole else length * type_.scalar.bits // 8
        )
    return layout.size
