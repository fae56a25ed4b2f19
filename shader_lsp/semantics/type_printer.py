"""How a language writes types, values and declarations, for messages and hovers."""

from abc import ABC, abstractmethod

from shader_lsp.semantics.model.symbols import Alias, Function, Variable
from shader_lsp.semantics.model.types import Array, Kind, Matrix, Member, Scalar, Struct, Type, Vector, is_error
from shader_lsp.semantics.model.values import Number, Value, components, format_float, number, part_types, parts

_PARTS_SHOWN = 16
_LONGEST_VALUE = 400


class TypePrinter(ABC):
    @abstractmethod
    def type(self, type_: Type) -> str: ...

    @abstractmethod
    def variable(self, variable: Variable) -> str:
        """Its declaration, with no initializer."""

    @abstractmethod
    def member(self, member: Member) -> str: ...

    @abstractmethod
    def function(self, function: Function) -> str: ...

    def alias(self, alias: Alias) -> str:
        return f"typedef {self.type(alias.type)} {alias.name}"

    def struct(self, struct: Struct) -> str:
        lines = "".join(f"    {self.member(member)};\n" for member in struct.members)
        return f"{'' if struct.is_block else 'struct '}{struct.name} {{\n{lines}}}"

    def number(self, scalar: Scalar, value: Number) -> str:
        if scalar.kind is Kind.BOOL:
            return "true" if value else "false"
        if scalar.is_float:
            return format_float(scalar, value)
        return f"{value}u" if scalar.kind is Kind.UINT else str(value)

    def value(self, type_: Type, value: Value, room: int = _LONGEST_VALUE) -> str:
        """A constructor call, cut short if it is long."""
        if isinstance(type_, Scalar):
            return self.number(type_, number(value))
        if isinstance(type_, Vector | Matrix):
            texts = [self.number(type_.scalar, each) for each in components(value)]
            return f"{self.type(type_)}({', '.join(texts)})"
        if is_error(type_):
            return "..."
        texts = []
        for part_type, part in zip(part_types(type_), parts(value), strict=False):
            if len(texts) == _PARTS_SHOWN or room <= 0:
                texts.append("...")
                break
            texts.append(self.value(part_type, part, room))
            room -= len(texts[-1])
        return f"{self.type(type_)}({', '.join(texts)})"


def dimensions_of(type_: Type) -> str:
    """As C writes them after a name: `[2][]`."""
    text = ""
    while isinstance(type_, Array):
        text += f"[{'' if type_.length is None else type_.length}]"
        type_ = type_.element
    return text
