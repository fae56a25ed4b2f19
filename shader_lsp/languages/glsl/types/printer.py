"""Prints types and declarations in GLSL's syntax."""

from shader_lsp.languages.glsl.tables.words import layout_qualifiers
from shader_lsp.languages.glsl.types.names import NAME_OF, PARAMETERIZED, LongVector
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Alias, Function, Parameter, Variable
from shader_lsp.semantics.model.types import (
    Array,
    BufferReference,
    Member,
    Opaque,
    Scalar,
    Special,
    Struct,
    Type,
    innermost,
)
from shader_lsp.semantics.type_printer import TypePrinter, dimensions_of

_STORAGE_WORDS = {
    Storage.LOCAL: "",
    Storage.PRIVATE: "",
    Storage.IN_PARAMETER: "",
    Storage.OUT_PARAMETER: "out",
    Storage.INOUT_PARAMETER: "inout",
}
# Flags of built-in parameters that are not GLSL qualifiers.
_UNSPOKEN = frozenset(("constant", "interpolant", "default-precision"))


class GlslTypePrinter(TypePrinter):
    def type(self, type_: Type) -> str:
        if isinstance(type_, Array):
            return self.type(innermost(type_)) + dimensions_of(type_)
        if isinstance(type_, Struct | BufferReference | Special):
            return type_.name or "struct"
        if isinstance(type_, LongVector):
            return f"{type_.family}<{self.type(type_.scalar)}, {type_.components}>"
        if isinstance(type_, Opaque) and type_.arguments and type_.name in PARAMETERIZED:
            words = [self.type(each) if isinstance(each, Type) else str(each) for each in type_.arguments]
            if type_.name.endswith("coopmatNV") and isinstance(scalar := type_.arguments[0], Scalar):
                words[0] = str(scalar.bits)
            return f"{type_.name}<{', '.join(words)}>"
        return NAME_OF.get(type_) or (type_.name if isinstance(type_, Opaque) else repr(type_))

    def variable(self, variable: Variable) -> str:
        return self._declaration(variable.name, variable.type, variable.qualifiers)

    def member(self, member: Member) -> str:
        return self._declaration(member.name, member.type, Qualifiers(precision=_precision(member.qualifiers)))

    def alias(self, alias: Alias) -> str:
        word = "layout(buffer_reference) buffer" if isinstance(alias.type, BufferReference) else "subroutine"
        return f"{word} {alias.name}"

    def function(self, function: Function) -> str:
        parameters = [self._parameter(parameter) for parameter in function.parameters]
        if "variadic" in function.tags:
            parameters.append("...")
        return f"{self.type(function.result)} {function.name}({', '.join(parameters)})"

    def _parameter(self, parameter: Parameter) -> str:
        return self._declaration(parameter.name, parameter.type, parameter.qualifiers)

    def _declaration(self, name: str, type_: Type, qualifiers: Qualifiers) -> str:
        known = layout_qualifiers()
        items = [
            (known[key].text if key in known else key) + ("" if value is None else f" = {value}")
            for key, value in qualifiers.layout.items()
        ]
        words = [
            f"layout({', '.join(items)})" if items else "",
            *sorted(qualifiers.flags - _UNSPOKEN),
            _STORAGE_WORDS.get(qualifiers.storage, qualifiers.storage.value),
            _precision(qualifiers),
            self.type(innermost(type_)),
            name,
        ]
        return " ".join(filter(None, words)) + dimensions_of(type_)


def _precision(qualifiers: Qualifiers) -> str:
    return "" if "default-precision" in qualifiers.flags else qualifiers.precision


PRINTER = GlslTypePrinter()
