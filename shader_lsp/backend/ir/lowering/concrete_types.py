"""Source types and constants as the IR has them: every scalar has a size, and no vector has one component."""

from collections.abc import Callable
from dataclasses import replace

from shader_lsp.backend.ir.builder import Budget
from shader_lsp.backend.ir.lowering.bit_fields import in_words, packed_constant
from shader_lsp.backend.ir.model import Constant, SpecializedArray, UnsupportedError, Value, cooperative
from shader_lsp.semantics.constants.arithmetic import WRAPPING
from shader_lsp.semantics.layout import Layout, Rules, by_words, layout_of
from shader_lsp.semantics.model import types, values
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    Array,
    Atomic,
    Dimension,
    Image,
    ImageUse,
    Matrix,
    Member,
    Numeric,
    Opaque,
    Pointer,
    Sampler,
    Scalar,
    Struct,
    Type,
    Vector,
)

ACCELERATION_STRUCTURE = Opaque("accelerationStructure")
HEAPS = ("ResourceDescriptorHeap", "SamplerDescriptorHeap")
_RAY_QUERY = Opaque("rayQuery")
_OPAQUE = {
    "accelerationStructure": ACCELERATION_STRUCTURE,
    "RaytracingAccelerationStructure": ACCELERATION_STRUCTURE,
    "rayQuery": _RAY_QUERY,
    "RayQuery": _RAY_QUERY,
}
_STATEFUL = ("rayQuery", "RayQuery", "hitObjectNV", "hitObjectEXT")
_PATCHES = ("InputPatch", "OutputPatch")


def patch_array(type_: Type) -> Type:
    """A patch of control points is an array of them."""
    if isinstance(type_, Opaque) and type_.name in _PATCHES:
        element, length = type_.arguments
        assert isinstance(element, Type) and isinstance(length, int)
        return Array(element, length)
    return type_


def is_handle(type_: Type) -> bool:
    """Whether a value of the type stands for a resource or a variable, and so cannot be stored."""
    is_cooperative = isinstance(type_, Opaque) and type_.name == "coopmat"
    return isinstance(patch_array(type_), Image | Sampler | Opaque | Pointer) and not is_cooperative


def holds_handle(type_: Type) -> bool:
    return not isinstance(type_, Numeric) and types.contains(type_, is_handle)


def is_stateful(type_: Type) -> bool:
    """Whether it is an object that lives in a variable of its own, or an array of them."""
    return isinstance(inner := types.innermost(type_), Opaque) and inner.name in _STATEFUL


def concrete_scalar(scalar: Scalar) -> Scalar:
    if scalar.flavor and scalar.bits < 32:
        raise UnsupportedError(f"{scalar.bits}-bit floats in the '{scalar.flavor}' format")
    return types.scalar(scalar.kind, 32) if scalar.flavor else scalar


class Concrete:
    def __init__(self, size_of: Callable[[Expression], Value], lengths: dict[object, int], budget: Budget) -> None:
        self.has_cooperative = False
        self._budget = budget
        self._size_of = size_of
        self._lengths = lengths  # of arrays that take their size from their uses, by variable or member
        self._structs: dict[Struct, Struct] = {}

    def type(self, type_: Type) -> Type:
        match type_ := patch_array(type_):
            case Vector() if getattr(type_, "is_specialized", False):
                raise UnsupportedError("a vector whose length the host can override")
            case Vector() if getattr(type_, "family", "") == "coopvecNV":
                raise UnsupportedError("a cooperative vector")
            case Matrix():
                return type_.with_scalar(concrete_scalar(type_.scalar))
            case Numeric():
                return types.scalar_or_vector(concrete_scalar(type_.scalar), type_.components)
            case Atomic():
                return self.type(type_.scalar)
            case Array(specialized_length=Expression() as size):
                return SpecializedArray(self.type(type_.element), type_.length or 1, size=self._size_of(size))
            case Array(length=0):
                raise UnsupportedError("an array with no elements")
            case Array():
                return Array(self.type(type_.element), type_.length)
            case Struct():
                if type_ not in self._structs:
                    self._structs[type_] = replace(type_, members=in_words([*map(self._member, type_.members)]))
                return self._structs[type_]
            case Image():
                # Vulkan has no external images of its own kind: the host converts them to plain ones.
                dimension = Dimension.D2 if type_.dimension is Dimension.EXTERNAL else type_.dimension
                texel = concrete_scalar(type_.texel.scalar) if isinstance(type_.texel, Numeric) else types.FLOAT
                texel = types.UINT if texel is types.BOOL else texel
                use = ImageUse.STORAGE if dimension is Dimension.SUBPASS else type_.use
                return replace(type_, use=use, texel=texel, dimension=dimension, access="")
            case Sampler():
                return Sampler()
            case Opaque(name="coopmat", arguments=[Scalar() as scalar, *numbers]):
                self.has_cooperative = True
                given = [self._shape_number(each) for each in type_.specialized or numbers]
                return cooperative(concrete_scalar(scalar), tuple(given))
            case Opaque():
                return _OPAQUE.get(type_.name, type_)
        if type_ is types.ERROR:
            raise UnsupportedError("code that uses a feature that shader-lsp does not know")
        return type_

    def _shape_number(self, given: object) -> int | Value:
        if isinstance(given, Expression) and given.constant is None:
            return self._size_of(given)
        number = given.constant if isinstance(given, Expression) else given
        assert isinstance(number, int)
        return number

    def sized(self, owner: object, type_: Type) -> Type:
        """The type of a variable or member, with the length that its uses give it."""
        if isinstance(type_, Array) and owner in self._lengths:
            return Array(self.type(type_.element), self._lengths[owner])
        return self.type(type_)

    def _member(self, member: Member) -> Member:
        return replace(member, type=self.sized(member, member.type))

    def layout(self, struct: Struct, rules: Rules, is_row_major: bool) -> Layout:
        """With one member for each word of bit-fields, and the lengths that uses give to arrays."""
        is_open = any(each in self._lengths for each in struct.members)
        layout = layout_of(self.type(struct) if is_open else struct, rules, is_row_major)
        return by_words(layout) if types.contains(struct, _has_bit_fields) else layout

    def constant(self, type_: Type, value: values.Value) -> Constant:
        return Constant(self.type(type_), self._reshaped(type_, value))

    def _reshaped(self, type_: Type, value: values.Value) -> values.Value:
        if not isinstance(type_, Numeric):
            self._budget.spend(len(values.parts(value)))
            parts = [self._reshaped(*each) for each in zip(values.part_types(type_), values.parts(value), strict=False)]
            return packed_constant(self.type(type_), parts)
        scalar = concrete_scalar(type_.scalar)
        numbers = [WRAPPING.fit(scalar, number) for number in values.components(value)]
        if isinstance(type_, Matrix):
            return values.shaped(type_, numbers) if type_.rows > 1 else tuple(numbers)
        return tuple(numbers) if len(numbers) > 1 else numbers[0]


def _has_bit_fields(type_: Type) -> bool:
    return isinstance(type_, Struct) and any("bits" in member.qualifiers.layout for member in type_.members)
