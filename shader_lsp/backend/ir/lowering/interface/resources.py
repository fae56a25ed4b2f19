"""Variables that the host binds: buffers, images, samplers, and the uniforms that stand in no block."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from shader_lsp.backend.ir.lowering.concrete_types import ACCELERATION_STRUCTURE, holds_handle, is_handle, is_stateful
from shader_lsp.backend.ir.lowering.frame import Lowering
from shader_lsp.backend.ir.lowering.places import Memory, Place, Split, Stream, memory_of
from shader_lsp.backend.ir.model import Constant, Global, Ptr, Space, UnsupportedError
from shader_lsp.backend.ir.shapes import part_count, part_pointer, with_innermost
from shader_lsp.semantics.layout import STD140, STD430, Rules
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Block, Variable
from shader_lsp.semantics.model.types import (
    INT,
    UINT,
    Array,
    Dimension,
    Image,
    ImageUse,
    Member,
    Numeric,
    Opaque,
    Pointer,
    Sampler,
    Struct,
    Type,
    innermost,
)
from shader_lsp.semantics.model.values import part_types

_COUNTER = Opaque("atomic_uint")
_WHOLE_BUFFERS = {"ConstantBuffer": Space.UNIFORM, "TextureBuffer": Space.STORAGE}
_FORMAT_SUFFIXES = {"float": "f", "int": "i", "uint": "ui"}
_FORMAT_CHANNELS = {1: "r", 2: "rg", 4: "rgba"}
_NOT_FORMATS = ("row_major", "column_major", "std140", "std430", "scalar", "shared", "packed", "push_constant")
_STEPS_PER_RESOURCE = 100
_Path = tuple[int, ...]


def _wrapper(name: str, member: str, type_: Type, qualifiers: Qualifiers | None = None) -> Struct:
    return Struct(name, (Member(member, type_, None, qualifiers or Qualifiers()),), None, is_block=True)


def _member_of(block: Memory, index: int) -> Memory:
    pointer = part_pointer(block.pointer_type, index)
    return Memory(pointer.pointee, pointer, block.root, (*block.path, Constant(INT, index)))


class Resources:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        blocks = lowering.analysis.blocks
        self._blocks = {block.variable: block for block in blocks if block.variable}
        self._heaps: dict[tuple[str, Type], Memory] = {}
        self._gathering = next((block for block in blocks if block.gathered), None)
        self._references = [
            block for block in blocks if not block.variable and block.struct.is_block and not block.gathered
        ]

    def declare_references(self) -> None:
        for block in self._references:
            struct = self._lowering.concrete.type(block.struct)
            layout = self._lowering.concrete.layout(block.struct, block.rules, block.is_row_major)
            self._lowering.program.references[block.name] = Ptr(struct, Space.PHYSICAL, layout, is_block=True)

    def holds(self, variable: Variable) -> bool:
        return variable in self._blocks or variable.qualifiers.storage in (Storage.UNIFORM, Storage.BUFFER)

    def place(self, variable: Variable) -> Place:
        block = self._blocks.get(variable)
        if block is None and variable.qualifiers.storage is Storage.UNIFORM and not is_handle(innermost(variable.type)):
            return self._loose(variable, variable.type, ())
        return self.bound(variable, block)

    def bound(self, variable: Variable, block: Block | None = None) -> Place:
        """A resource, or an array of them."""
        inner = innermost(variable.type)
        if isinstance(inner, Image | Sampler) or self._lowering.concrete.type(inner) == ACCELERATION_STRUCTURE:
            type_ = self._lowering.concrete.sized(variable, variable.type)
            if isinstance(inner, Image):
                type_ = with_innermost(type_, self._image(inner, variable))
            flags = {"read": {"readonly"}, "write": {"writeonly"}}.get(
                inner.access if isinstance(inner, Image) else "", set()
            )
            return self._add(variable, Ptr(type_, Space.HANDLE), flags)
        if inner == _COUNTER:
            self._lowering.program.note("Vulkan has no atomic counters, so each is a storage buffer.")
            counter = replace(variable, type=with_innermost(variable.type, UINT), qualifiers=Qualifiers(Storage.BUFFER))
            return self._buffer(counter, STD430, False)
        _check_sound(block)
        rules = block.rules if block else self._rules_of_structured_buffers
        return self._buffer(variable, rules, bool(block and block.is_row_major), block)

    def heap(self, name: str, type_: Type) -> Memory:
        if (name, type_) not in self._heaps:
            self._lowering.program.note(f"{name} is an array for each type of resource, all at one binding.")
            rules = STD140 if isinstance(type_, Opaque) and type_.name == "ConstantBuffer" else None
            variable = Variable(name, Array(type_, None), None, Qualifiers(Storage.UNIFORM))
            memory = memory_of(self._buffer(variable, rules, False) if rules else self.bound(variable), name)
            first = next((each.root for (heap, _), each in self._heaps.items() if heap == name), None)
            if isinstance(memory.root, Global) and isinstance(first, Global):
                memory.root.shares_binding = first
            self._heaps[name, type_] = memory
        return self._heaps[name, type_]

    def stand_in(self, parameter: Variable) -> Place:
        """A global in the place of a parameter that SPIR-V cannot pass, where there is no call to say which."""
        self._lowering.program.note("Global variables stand in for the parameters that SPIR-V cannot pass.")
        type_, concrete = parameter.type, self._lowering.concrete
        if isinstance(type_, Pointer) and type_.space != "workgroup":
            storage, rules = (Storage.UNIFORM, STD140) if type_.space == "uniform" else (Storage.BUFFER, STD430)
            return self._buffer(replace(parameter, type=type_.pointee, qualifiers=Qualifiers(storage)), rules, False)
        if isinstance(type_, Pointer):
            return self._add(parameter, Ptr(concrete.type(type_.pointee), Space.WORKGROUP), set())
        if isinstance(type_, Opaque) and type_.name.endswith("Stream"):
            return Stream(type_, self.stand_in(replace(parameter, type=_element_of(type_))))
        if not holds_handle(type_) or is_stateful(type_):
            return self._add(parameter, Ptr(concrete.type(type_), Space.PRIVATE), set())
        if is_handle(innermost(type_)):
            return self.bound(parameter)
        return Split(concrete.type(type_), [self.stand_in(replace(parameter, type=part)) for part in part_types(type_)])

    @cached_property
    def _rules_of_structured_buffers(self) -> Rules:
        kept = (each.rules for variable, each in self._blocks.items() if _is_structured(innermost(variable.type)))
        return next(kept, STD430)

    def _add(self, variable: Variable, pointer: Ptr, flags: set[str]) -> Memory:
        qualifiers = replace(variable.qualifiers, flags=variable.qualifiers.flags | flags)
        return Memory.at(self._lowering.add_global(variable.name, pointer, qualifiers, variable.span))

    def _image(self, image: Image, variable: Variable) -> Type:
        result = self._lowering.concrete.type(image)
        assert isinstance(result, Image)
        if result.use is not ImageUse.STORAGE or result.format or result.dimension is Dimension.SUBPASS:
            return result
        words = (word for word, value in variable.qualifiers.layout.items() if value is None and word[0] == "r")
        format_ = next((word for word in words if word not in _NOT_FORMATS), "")
        texel, infers = image.texel, self._lowering.conventions.infers_image_formats
        if not format_ and infers and isinstance(texel, Numeric) and texel.components in _FORMAT_CHANNELS:
            bits = 64 if texel.scalar.bits == 64 else 32
            format_ = f"{_FORMAT_CHANNELS[texel.components]}{bits}{_FORMAT_SUFFIXES.get(texel.scalar.kind.value, 'ui')}"
        return replace(result, format=format_)

    def _buffer(self, variable: Variable, rules: Rules, is_row_major: bool, block: Block | None = None) -> Place:
        concrete, inner, layout = self._lowering.concrete, innermost(variable.type), variable.qualifiers.layout
        space = {Storage.BUFFER: Space.STORAGE, Storage.WORKGROUP: Space.WORKGROUP}.get(variable.qualifiers.storage)
        flags: set[str] = set()
        is_wrapped = False
        if isinstance(inner, Opaque) and inner.name in _WHOLE_BUFFERS:
            struct, space = inner.arguments[0], _WHOLE_BUFFERS[inner.name]
            flags = {"readonly"} if space is Space.STORAGE else flags
        elif isinstance(inner, Opaque):
            struct, space = self._array_buffer(variable, inner, block), Space.STORAGE
            flags = set() if inner.name.startswith(("RW", "Append", "Consume", "Rasterizer")) else {"readonly"}
        elif isinstance(inner, Struct) and (inner.is_block or inner is variable.type):
            struct = inner
        else:
            struct, is_wrapped = _wrapper(f"{variable.name}_block", variable.name, variable.type), True
        assert isinstance(struct, Struct)
        if "push_constant" in layout:
            space = Space.PUSH_CONSTANT
        elif any(word.lower().replace("_", "").startswith("shaderrecord") for word in layout):
            space = Space.SHADER_RECORD
        type_ = concrete.type(struct)
        if not is_wrapped:
            type_ = with_innermost(concrete.sized(variable, variable.type), type_)
        memory = self._add(
            variable, Ptr(type_, space or Space.UNIFORM, concrete.layout(struct, rules, is_row_major), True), flags
        )
        return _member_of(memory, 0) if is_wrapped else memory

    def _array_buffer(self, variable: Variable, type_: Opaque, block: Block | None) -> Struct:
        if type_.name.endswith("ByteAddressBuffer"):
            return _wrapper(type_.name, "words", Array(UINT, None))
        if not _is_structured(type_):
            spelled = self._lowering.analysis.language.printer.type(type_)
            raise UnsupportedError(f"a variable of type '{spelled}'", variable.span)
        element = _element_of(type_)
        given = block.struct.members[0].qualifiers if block and block.struct is not element else None
        return _wrapper(f"{variable.name}_block", "elements", Array(element, None), given)

    def _loose(self, variable: Variable, type_: Type, path: _Path) -> Place:
        """A uniform outside any block. Its data lies in one block for all; each resource in it is bound alone."""
        if not holds_handle(type_):
            block, indices = self._default_block
            return _member_of(block, indices[variable, path])
        if is_handle(innermost(type_)):
            qualifiers = Qualifiers(Storage.UNIFORM)
            return self.bound(Variable(_path_name(variable, path), type_, variable.span, qualifiers))
        self._lowering.budget.spend(part_count(type_) * _STEPS_PER_RESOURCE)
        parts = [self._loose(variable, part, (*path, index)) for index, part in enumerate(part_types(type_))]
        return Split(self._lowering.concrete.type(type_), parts)

    @cached_property
    def _default_block(self) -> tuple[Memory, dict[tuple[Variable, _Path], int]]:
        lowering, given = self._lowering, self._gathering
        loose = [each for each in lowering.survey.declarations if each.qualifiers.storage is Storage.UNIFORM]
        leaves = [(each, *leaf) for each in loose if each not in self._blocks for leaf in _data_in(each.type, ())]
        if given and [(each, ()) for each in given.gathered] == [leaf[:2] for leaf in leaves]:
            struct = given.struct
        else:
            members = [Member(_path_name(each, path), type_, each.span, _placing(each)) for each, path, type_ in leaves]
            struct = Struct(given.name if given else "DefaultUniforms", tuple(members), None, is_block=True)
        _check_sound(given)
        rules = given.rules if given else STD140
        lowering.program.note(f"The uniforms outside blocks are gathered in '{struct.name}', laid out as {rules.name}.")
        if any(lowering.survey.declarations[each].node.initializer for each, _, _ in leaves):
            lowering.program.note(
                "A buffer has no initial values: the host must write those that the uniforms declare."
            )
        variable = Variable(struct.name, struct, leaves[0][0].span, Qualifiers(Storage.UNIFORM))
        memory = self._buffer(variable, rules, bool(given and given.is_row_major))
        assert isinstance(memory, Memory)
        return memory, {(each, path): index for index, (each, path, _) in enumerate(leaves)}


def _check_sound(block: Block | None) -> None:
    if block and block.defect:
        raise UnsupportedError(f"'{block.name}' by DXC's rules: {block.defect}")


def _element_of(type_: Opaque) -> Type:
    element = type_.arguments[0]
    assert isinstance(element, Type)
    return element


def _is_structured(type_: Type) -> bool:
    return isinstance(type_, Opaque) and type_.name.endswith("StructuredBuffer")


def _placing(variable: Variable) -> Qualifiers:
    return Qualifiers(
        layout={word: None for word in ("row_major", "column_major") if word in variable.qualifiers.layout}
    )


def _data_in(type_: Type, path: _Path) -> Iterator[tuple[_Path, Type]]:
    if not holds_handle(type_):
        yield path, type_
    elif not is_handle(innermost(type_)):
        for index, part in enumerate(part_types(type_)):
            yield from _data_in(part, (*path, index))


def _path_name(variable: Variable, path: _Path) -> str:
    name, type_ = variable.name, variable.type
    for index in path:
        name += f"_{type_.members[index].name if isinstance(type_, Struct) else index}"
        type_ = part_types(type_)[index]
    return name
