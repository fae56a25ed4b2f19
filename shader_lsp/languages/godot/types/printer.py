"""Prints types and declarations in Godot's syntax."""

from shader_lsp.languages.godot.types.names import NAME_OF
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Function, Variable
from shader_lsp.semantics.model.types import Array, Member, Scalar, Special, Struct, Type, innermost
from shader_lsp.semantics.type_printer import TypePrinter, dimensions_of

_STORAGE_WORDS = {
    Storage.CONSTANT: "const",
    Storage.UNIFORM: "uniform",
    Storage.PRIVATE: "varying",
    Storage.OUT_PARAMETER: "out",
    Storage.INOUT_PARAMETER: "inout",
}


class GodotTypePrinter(TypePrinter):
    def type(self, type_: Type) -> str:
        if isinstance(type_, Array):
            return self.type(innermost(type_)) + dimensions_of(type_)
        if isinstance(type_, Struct | Special):
            return type_.name
        return type_.kind.value if isinstance(type_, Scalar) else NAME_OF.get(type_, repr(type_))

    def variable(self, variable: Variable) -> str:
        if variable.qualifiers.builtin:
            word = "inout" if variable.qualifiers.storage is Storage.OUTPUT else "in"
            return f"{word} {self.type(variable.type)} {variable.name}"
        return self._declaration(variable.name, variable.type, variable.qualifiers)

    def member(self, member: Member) -> str:
        return self._declaration(member.name, member.type, member.qualifiers)

    def function(self, function: Function) -> str:
        parameters = (self._declaration(each.name, each.type, each.qualifiers) for each in function.parameters)
        return f"{self.type(function.result)} {function.name}({', '.join(parameters)})"

    def _declaration(self, name: str, type_: Type, qualifiers: Qualifiers) -> str:
        words = [
            *(each for each in ("const", "global", "instance") if each in qualifiers.flags),
            _STORAGE_WORDS.get(qualifiers.storage, ""),
            "flat" if "flat" in qualifiers.flags else "",
            qualifiers.precision,
            self.type(innermost(type_)),
            name,
        ]
        hints = f" : {qualifiers.semantic}" if qualifiers.semantic else ""
        return " ".join(filter(None, words)) + dimensions_of(type_) + hints


PRINTER = GodotTypePrinter()
