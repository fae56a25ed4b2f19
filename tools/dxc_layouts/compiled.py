"""The byte offset that each stored number was loaded from, in a DXIL listing or a SPIR-V module."""

import re
from array import array
from collections import defaultdict

_TYPE_INT, _TYPE_FLOAT, _TYPE_VECTOR, _TYPE_MATRIX, _TYPE_STRUCT, _TYPE_POINTER = 21, 22, 23, 24, 30, 32
_CONSTANT, _FUNCTION, _VARIABLE, _STORE, _ACCESS_CHAIN, _DECORATE, _MEMBER_DECORATE = 43, 54, 59, 62, 65, 71, 72
_COMPOSITE_CONSTRUCT, _COMPOSITE_EXTRACT = 80, 81
_PRIVATE_STORAGE, _FUNCTION_STORAGE = 6, 7
_ROW_MAJOR, _ARRAY_STRIDE, _MATRIX_STRIDE, _OFFSET = 4, 6, 7, 35
_NARROWED = re.compile(r"trunc i32 (%\d+) to i16").match
_FROM_UPPER_HALF = re.compile(r"lshr i32 %\d+, 16$").match
_INTO_UPPER_WORD = re.compile(r"shl (?:\w+ )*i64 %\d+, 32$").match


def dxil_offsets(listing: str, *, has_16_bit_types: bool) -> list[int | None]:
    """None for a number that comes from no load."""
    values = dict(re.findall(r"^ +(%\d+) = (.*)", listing, re.MULTILINE))

    def offset(name: str) -> int | None:
        shift = 0  # a tbuffer is read in words of 32 bits, which are then split or joined
        while name in values and not values[name].startswith("extractvalue"):
            if (narrowed := _NARROWED(values[name])) and _FROM_UPPER_HALF(values.get(narrowed[1], "")):
                shift += 2
            elif _INTO_UPPER_WORD(values[name]):
                shift -= 4
            name = next(iter(re.findall(r"%\d+", values[name])), "")
        if name not in values:
            return None
        bits, load, component = re.findall(r"Ret\.[fi](\d+)\S* (%\d+), (\d+)", values[name])[0]
        within = int(component) * max(int(bits) // 8, 2 if has_16_bit_types else 4)
        handle, first, second = re.findall(r"Handle (%\d+), i32 (\d+)(?:, i32 (\d+))?", values[load])[0]
        if "TBuffer" in values[handle]:
            return int(first) * 16 + within + shift
        if "cbufferLoadLegacy" in values[load]:
            return int(first) * 16 + within
        return int(first) * int(re.findall(r"stride=(\d+)", values[handle])[0]) + int(second) + within

    return [offset(name) for name in re.findall(r"call void @dx.op.rawBufferStore.f32\(.*?float (\S+),", listing)]


def spirv_offsets(binary: bytes) -> list[int | None]:
    """None also where the module lacks an offset or a stride, which makes it invalid."""
    module = _Module(binary)
    return [module.offset(value) for value in module.stored]


class _Module:
    def __init__(self, binary: bytes) -> None:
        words, at, is_code = array("I", binary).tolist(), 5, False
        self.stored: list[int] = []
        self._copies: dict[tuple[int, ...], int] = {}  # under the `dx` layout, DXC copies some buffers first
        self._defined: dict[int, list[int]] = {}  # the opcode, and the operands without the result
        self._decorations: dict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
        while at < len(words):
            opcode, operands = words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]
            at, is_code = at + (words[at] >> 16), is_code or opcode == _FUNCTION
            if opcode in (_DECORATE, _MEMBER_DECORATE):
                count = 1 if opcode == _DECORATE else 2
                self._decorations[tuple(operands[:count])][operands[count]] = operands[-1]
            elif opcode == _STORE:
                variable, indices = self._origin(operands[0])
                if self._defined[variable][2] in (_PRIVATE_STORAGE, _FUNCTION_STORAGE):
                    self._copies[variable, *indices] = operands[1]
                else:
                    self.stored.append(operands[1])
            elif _TYPE_INT <= opcode <= _TYPE_POINTER:
                self._defined[operands[0]] = [opcode, *operands[1:]]
            elif opcode in (_CONSTANT, _VARIABLE) or (is_code and len(operands) > 2):
                self._defined[operands[1]] = [opcode, operands[0], *operands[2:]]

    def offset(self, value: int, *indices: int) -> int | None:
        variable, path = self._origin(value, *indices)
        for count in range(len(path) + 1):
            if copied := self._copies.get((variable, *path[:count])):
                return self.offset(copied, *path[count:])
        return self._walk(self._defined[self._defined[variable][1]][2], path) if variable else None

    def _origin(self, value: int, *outer: int) -> tuple[int, list[int]]:
        """The variable that the value comes from, or 0, and the indices into it."""
        indices = [*outer]
        while (definition := self._defined.get(value, [_CONSTANT]))[0] not in (_VARIABLE, _CONSTANT):
            opcode, _, value, *rest = definition
            if opcode == _ACCESS_CHAIN:
                indices[:0] = [self._defined[index][2] for index in rest]
            elif opcode == _COMPOSITE_EXTRACT:
                indices[:0] = rest
            elif opcode == _COMPOSITE_CONSTRUCT:
                value = definition[2 + indices.pop(0)]
        return value if definition[0] == _VARIABLE else 0, indices

    def _walk(self, type_: int, indices: list[int]) -> int | None:
        offset, member, component_stride = 0, {}, 0
        for index in indices:
            opcode, *parts = self._defined[type_]
            if opcode == _TYPE_STRUCT:
                if _OFFSET not in (member := self._decorations[type_, index]):
                    return None
                offset += member[_OFFSET]
            elif opcode == _TYPE_MATRIX and _MATRIX_STRIDE not in member:
                return None
            elif opcode == _TYPE_MATRIX and _ROW_MAJOR in member:
                offset, component_stride = offset + index * self._scalar_size(type_), member[_MATRIX_STRIDE]
            elif opcode == _TYPE_MATRIX:
                offset += index * member[_MATRIX_STRIDE]
            elif opcode == _TYPE_VECTOR:
                offset += index * (component_stride or self._scalar_size(type_))
            elif (stride := self._decorations[type_,].get(_ARRAY_STRIDE)) is not None:
                offset += index * stride
            else:
                return None
            type_ = parts[index if opcode == _TYPE_STRUCT else 0]
        return offset

    def _scalar_size(self, type_: int) -> int:
        opcode, first, *_ = self._defined[type_]
        return first // 8 if opcode in (_TYPE_INT, _TYPE_FLOAT) else self._scalar_size(first)
