"""C# structs with explicit offsets. They are blittable, and need no unsafe code."""

from collections.abc import Iterator, Sequence

from shader_lsp.ide.layout.host_code.comments import csharp_comment
from shader_lsp.ide.layout.host_code.constants import Constant, constants
from shader_lsp.ide.layout.host_code.libraries import with_library_types
from shader_lsp.ide.layout.host_code.names import Names
from shader_lsp.ide.layout.host_code.records import Field, Record, RuntimeArray, definitions
from shader_lsp.ide.layout.host_code.request import Choices, Source
from shader_lsp.semantics.model.types import Kind, Scalar

_WORDS = """
    abstract as base bool break byte case catch char checked class const continue decimal default delegate do double
    else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is
    lock long namespace new null object operator out override params private protected public readonly ref return sbyte
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe
    ushort using virtual void volatile while
    Equals GetHashCode GetType MemberwiseClone ReferenceEquals ToString
    FieldOffset LayoutKind MemoryMarshal ShaderConstants StructLayout System UnityEngine
"""
_RESERVED = frozenset(_WORDS.split())
_SCALARS = {
    Kind.FLOAT: {16: "ushort", 32: "float", 64: "double"},
    Kind.INT: {8: "sbyte", 16: "short", 32: "int", 64: "long"},
    Kind.UINT: {8: "byte", 16: "ushort", 32: "uint", 64: "ulong"},
}
# A small struct may be passed in registers, field by field, so all of its bytes must belong to one.
_MOST_LISTED = 16
_LARGEST_INT = (1 << 31) - 1


def write(sources: Sequence[Source], choices: Choices) -> str:
    names = Names(_RESERVED)
    made = with_library_types(definitions(sources, names, choices), choices.libraries)
    numbers, types = constants(sources, names), _Types(names)
    parts = ["\n".join(types.record(each) if isinstance(each, Record) else types.element(each)) for each in made]
    for array in (each for each in made if isinstance(each, RuntimeArray)):
        numbers.append(Constant(array.offset_name, array.element.offset, ""))
        numbers.append(Constant(array.stride_name, array.element.size, ""))
    if numbers:
        lines = (line for each in numbers for line in _constant(each))
        parts.append("\n".join(["public static partial class ShaderConstants", "{", *lines, "}"]))
    body = "\n\n".join([*parts, *types.helpers])
    if choices.namespace:
        indented = "\n".join(f"    {line}".rstrip() for line in body.split("\n"))
        body = f"namespace {'.'.join(choices.namespace)}\n{{\n{indented}\n}}"
    return f"using System.Runtime.InteropServices;\n\n{body}\n"


def _constant(constant: Constant) -> Iterator[str]:
    yield from csharp_comment(constant.doc, "    ")
    yield f"    public const {'int' if constant.value <= _LARGEST_INT else 'uint'} {constant.name} = {constant.value};"


def _struct(name: str, size: int, members: list[str]) -> list[str]:
    """With `Pack = 1`, the runtime adds nothing to the size for alignment."""
    heading = f"[StructLayout(LayoutKind.Explicit, Size = {size}, Pack = 1)]"
    return [heading, f"public struct {name}", "{", *(f"    {each}" for each in members), "}"]


class _Types:
    """C# has no array that lies inside a struct, so each vector and array is a small struct of its own."""

    def __init__(self, names: Names) -> None:
        self.helpers: list[str] = []
        self._names = names
        self._made: dict[tuple[str, int, bool], str] = {}

    def record(self, record: Record) -> Iterator[str]:
        yield from (f"// {remark}" for remark in record.remarks)
        yield from csharp_comment(record.doc)
        names, members = Names({record.name}), []  # a member cannot have the name of its type
        for field in (each for each in record.fields if not each.is_padding):
            members += [*csharp_comment(field.doc), self._field(field, field.offset, names.new(field.name))]
        yield from _struct(record.name, record.size, members)

    def element(self, array: RuntimeArray) -> Iterator[str]:
        element = array.element
        yield f"// {array.remark}"
        yield from csharp_comment(element.doc)
        yield from _struct(element.name, element.size, [self._field(element, 0, "value")])

    def _field(self, field: Field, offset: int, name: str) -> str:
        element = field.element
        text = _SCALARS[element.kind][element.bits] if isinstance(element, Scalar) else element.name
        text, shape = field.library_type or (text, field.shape)
        size, is_vector = field.size, field.rank > 0 and not field.library_type
        for count in shape:
            size //= count
        for count in reversed(shape):
            text = self._repeated(text, size, count, is_vector and count <= len("xyzw"))
            size, is_vector = size * count, False
        remark = f" // {field.remark}" if field.remark else ""
        return f"[FieldOffset({offset})] public {text} {name};{remark}"

    def _repeated(self, element: str, size: int, count: int, is_vector: bool) -> str:
        if (key := (element, count, is_vector)) not in self._made:
            word = element.rpartition(".")[2]
            name = self._made[key] = self._names.new(
                f"{word[0].upper()}{word[1:]}{'' if is_vector else 'Array'}{count}"
            )
            listed = range(count if count <= _MOST_LISTED else 1)
            parts = ["xyzw"[index] if is_vector else f"e{index}" for index in listed]
            members = [f"[FieldOffset({index * size})] public {element} {part};" for index, part in enumerate(parts)]
            if is_vector:
                steps = " ".join(f"this.{part} = {part};" for part in parts)
                members.append(f"public {name}({', '.join(f'{element} {part}' for part in parts)}) {{ {steps} }}")
            members.append(f"public const int Length = {count};")
            members.append(
                f"public ref {element} this[int i] => ref MemoryMarshal.CreateSpan(ref {parts[0]}, Length)[i];"
            )
            self.helpers.append("\n".join(_struct(name, size * count, members)))
        return self._made[key]
