"""Types, values and declarations as HLSL writes them."""

from collections.abc import Iterable

from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.entities import (
    ConstType,
    Defaulted,
    Dependent,
    EffectPart,
    Enumeration,
    Pattern,
    Record,
    Typedef,
    explicit_parameters,
)
from shader_lsp.languages.hlsl.types.names import SCALAR_NAMES
from shader_lsp.semantics.constants.arithmetic import transposed
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Alias, Function, Parameter, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import (
    ERROR,
    Array,
    Image,
    Matrix,
    Member,
    Opaque,
    Scalar,
    Special,
    Struct,
    Type,
    Vector,
    innermost,
)
from shader_lsp.semantics.model.values import Number, Value
from shader_lsp.semantics.type_printer import TypePrinter, dimensions_of

_STORAGE_WORDS = {
    Storage.PRIVATE: "static",
    Storage.WORKGROUP: "groupshared",
    Storage.OUT_PARAMETER: "out",
    Storage.INOUT_PARAMETER: "inout",
}
# The flags of `Qualifiers` are GLSL's words.
FLAGS = {
    "const": "const",
    "precise": "precise",
    "globallycoherent": "coherent",
    "nointerpolation": "flat",
    "linear": "smooth",
    **{word: word for word in ("noperspective", "centroid", "sample", "vertices", "indices", "primitives", "payload")},
}
_LONGEST_VALUE = 400


class HlslTypePrinter(TypePrinter):
    def type(self, type_: Type) -> str:
        match type_:
            case Enumeration():
                return type_.name or "enum"
            case ConstType():
                return f"const {self.type(type_.plain)}"
            case Scalar():
                return SCALAR_NAMES.get(type_, type_.flavor)
            case Vector():
                return f"{self.type(type_.scalar)}{type_.components}"
            case Matrix():
                return f"{self.type(type_.scalar)}{type_.rows}x{type_.columns}"
            case Array():
                return self.type(innermost(type_)) + dimensions_of(type_)
            case Record(prefix=prefix) if prefix and type_.name:
                return prefix.removesuffix("::")
            case Struct() | Special():
                return "?" if type_ is ERROR else type_.name or "struct"
            case Pattern(element=element, shape=shape):
                name = element if isinstance(element, str) else self.type(element)
                return name + ("" if shape == ("*",) else "x".join(shape))
        row, arguments = objects.row_of(type_), objects.arguments_of(type_)
        name = row.name if row else type_.name if isinstance(type_, Opaque) else repr(type_)
        if isinstance(type_, Image) and (count := objects.sample_count(type_)):
            arguments = (*arguments, count)
        if isinstance(type_, Image) and "norm" in type_.access:
            return f"{name}<{type_.access.split()[-1]} {self.type(type_.texel)}>"
        return name + self.arguments(arguments) if arguments else name

    def arguments(self, arguments: Iterable[Type | int | str]) -> str:
        return f"<{', '.join(self.type(each) if isinstance(each, Type) else str(each) for each in arguments)}>"

    def variable(self, variable: Variable) -> str:
        return self._declaration(variable.name, variable.type, variable.qualifiers)

    def member(self, member: Member) -> str:
        return self._declaration(member.name, member.type, member.qualifiers)

    def alias(self, alias: Alias) -> str:
        type_ = alias.type
        if isinstance(alias, EffectPart):
            return f"{self.type(type_)} {alias.name}"
        if isinstance(alias, Typedef):
            return f"typedef {self._declaration(alias.name, type_, Qualifiers(layout={alias.order: None}))}"
        if isinstance(type_, Enumeration) and type_.name == alias.name:
            return f"enum {'class ' * type_.is_scoped}{alias.name} : {self.type(type_.underlying)}"
        return f"typename {alias.name}"

    def struct(self, struct: Struct) -> str:
        text = super().struct(struct)
        return text if isinstance(struct, Record) or not struct.is_block else f"cbuffer {text}"

    def function(self, function: Function) -> str:
        if "text" in function.tags:
            return function.tags["text"]
        parameters = [self._parameter(parameter) for parameter in explicit_parameters(function)]
        if "variadic" in function.tags:
            parameters.append("...")
        semantic = function.result_qualifiers.semantic if function.result_qualifiers else ""
        return f"{self.type(function.result)} {function.name}({', '.join(parameters)}){semantic and f' : {semantic}'}"

    def _parameter(self, parameter: Parameter) -> str:
        text = self._declaration(parameter.name, parameter.type, parameter.qualifiers)
        if not isinstance(parameter, Defaulted):
            return text
        default = parameter.default
        return f"{text} = {'...' if isinstance(default, Expression) else self.value(parameter.type, default)}"

    def _declaration(self, name: str, type_: Type, qualifiers: Qualifiers) -> str:
        words = [
            _STORAGE_WORDS.get(qualifiers.storage, ""),
            *(word for word, flag in FLAGS.items() if flag in qualifiers.flags),
            "row_major" if "row_major" in qualifiers.layout else "",
            qualifiers.type_text if isinstance(qualifiers, Dependent) else self.type(innermost(type_)),
            name,
        ]
        suffix = qualifiers.semantic or qualifiers.layout.get("bits") or _register(type_, qualifiers)
        return " ".join(filter(None, words)) + dimensions_of(type_) + (f" : {suffix}" if suffix else "")

    def number(self, scalar: Scalar, value: Number) -> str:
        return super().number(scalar, value).replace("inf", "1.#INF")

    def value(self, type_: Type, value: Value, room: int = _LONGEST_VALUE) -> str:
        text = super().value(type_, transposed(value) if isinstance(type_, Matrix) else value, room)
        if isinstance(type_, Array | Struct):
            return f"{{ {text.removeprefix(self.type(type_))[1:-1]} }}"
        return text


def _register(type_: Type, qualifiers: Qualifiers) -> str:
    number, space = qualifiers.layout.get("register"), qualifiers.layout.get("space")
    letter = objects.tag_of(innermost(type_), "register")
    return f"register({letter}{number}{f', space{space}' if space else ''})" if letter and number is not None else ""


PRINTER = HlslTypePrinter()
