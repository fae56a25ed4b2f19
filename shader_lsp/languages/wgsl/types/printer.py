"""Types and declarations as WGSL writes them."""

import re
from dataclasses import replace

from shader_lsp.languages.wgsl.types.memory_views import view_of_variable
from shader_lsp.languages.wgsl.types.naga import WIDE_SCALARS, WIDE_SUFFIXES, BindingArray
from shader_lsp.languages.wgsl.types.names import ABSTRACT, TEXTURES, TYPES, WIDE_ATOMIC, OverrideArray
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Alias, Function, Phase, Variable
from shader_lsp.semantics.model.types import (
    FLOAT,
    HALF,
    VOID,
    Array,
    Atomic,
    Image,
    ImageUse,
    Matrix,
    Member,
    Opaque,
    Pointer,
    Scalar,
    Special,
    Struct,
    Type,
    Vector,
)
from shader_lsp.semantics.model.values import Number, Value
from shader_lsp.semantics.type_printer import TypePrinter

_NAMES = {type_: name for name, type_ in {**TYPES, **WIDE_SCALARS, **ABSTRACT, "atomic<vec2u>": WIDE_ATOMIC}.items()}
_TEXTURE_NAMES = {image: name for name, image in TEXTURES.items()}
_ATTRIBUTES = {"set": "group", "binding": "binding", "constant_id": "id", "location": "location"}
_ATTRIBUTES |= {"index": "blend_src", "align": "align", "size": "size"}
_ABSTRACT_TEMPLATE = re.compile(r"<[^()]*Abstract[^()]*>(?=\()")
_INTERPOLATIONS = {"flat": "flat", "noperspective": "linear", "smooth": "perspective"}


class WgslTypePrinter(TypePrinter):
    def type(self, type_: Type) -> str:
        if name := _NAMES.get(type_):
            return name
        name, arguments = self._template(type_)
        return f"{name}<{', '.join(arguments)}>" if arguments else name

    def _template(self, type_: Type) -> tuple[str, list[str]]:
        match type_:
            case Vector():
                return f"vec{type_.components}", [self.type(type_.scalar)]
            case Matrix():
                return f"mat{type_.columns}x{type_.rows}", [self.type(type_.scalar)]
            case OverrideArray(sized_by=size):
                return "array", [self.type(type_.element), size.name if isinstance(size, Variable) else "..."]
            case Array(element, length):
                name = "binding_array" if isinstance(type_, BindingArray) else "array"
                return name, [self.type(element), *([str(length)] if length else [])]
            case Atomic(scalar):
                return "atomic", [self.type(scalar)]
            case Pointer(pointee, space, access):
                return "ptr", [space, self.type(pointee), *([access] if space == "storage" else [])]
            case Image():
                name = _TEXTURE_NAMES[replace(type_, texel=FLOAT, format="", access="")]
                if type_.use is ImageUse.STORAGE:
                    return name, [type_.format or f"{self.type(type_.texel)} format", type_.access]
                return name, [self.type(type_.texel)]
            case Opaque(name, arguments):
                return name, list(map(str, arguments))
        return (type_.name if isinstance(type_, Struct | Special) else repr(type_)), []

    def variable(self, variable: Variable) -> str:
        words = [*_attributes(variable.qualifiers), declaring_word(variable), f"{variable.name}:"]
        return " ".join([*filter(None, words), self.type(variable.type)])

    def member(self, member: Member) -> str:
        return self._typed(f"{member.name}: ", member.type, member.qualifiers)

    def function(self, function: Function) -> str:
        parameters = (self._typed(f"{each.name}: ", each.type, each.qualifiers) for each in function.parameters)
        attributes = "" if function.operation else "".join(f"@{name} " for name in function.tags)
        heading = f"{attributes}fn {function.name}({', '.join(parameters)})"
        if function.result is VOID:
            return heading
        return f"{heading} -> {self._typed('', function.result, function.result_qualifiers or Qualifiers())}"

    def alias(self, alias: Alias) -> str:
        return f"alias {alias.name} = {self.type(alias.type)}"

    def struct(self, struct: Struct) -> str:
        lines = "".join(f"    {self.member(member)},\n" for member in struct.members)
        return f"struct {struct.name} {{\n{lines}}}"

    def number(self, scalar: Scalar, value: Number) -> str:
        if suffix := next((suffix for suffix, each in WIDE_SUFFIXES.items() if each is scalar), ""):
            return f"{value}{suffix}"
        return super().number(scalar, value) + ("h" if scalar is HALF else "")

    def value(self, type_: Type, value: Value, *room: int) -> str:
        """An abstract type cannot be written, so its constructor has no template list."""
        return _ABSTRACT_TEMPLATE.sub("", super().value(type_, value, *room))

    def _typed(self, label: str, type_: Type, qualifiers: Qualifiers) -> str:
        return " ".join([*_attributes(qualifiers), label + self.type(type_)])


def declaring_word(variable: Variable) -> str:
    """`let`, `var<uniform>` and so on; nothing for a parameter."""
    if view := view_of_variable(variable):
        if view.space in ("function", "handle"):
            return "var"
        return f"var<{view.space}, {view.access}>" if view.space == "storage" else f"var<{view.space}>"
    if variable.qualifiers.storage is Storage.CONSTANT:
        return "override" if variable.phase is Phase.SPECIALIZED else "const"
    return "let" if variable.qualifiers.storage is Storage.LOCAL else ""


def _attributes(qualifiers: Qualifiers) -> list[str]:
    layout, flags = qualifiers.layout, qualifiers.flags
    result = [f"@{name}({layout[key]})" for key, name in _ATTRIBUTES.items() if layout.get(key) is not None]
    if qualifiers.semantic:
        result.append(f"@builtin({qualifiers.semantic})")
    interpolation = [word for flag, word in _INTERPOLATIONS.items() if flag in flags]
    if interpolation:
        result.append(f"@interpolate({', '.join([*interpolation, *flags & {'centroid', 'sample'}])})")
    return [*result, "@invariant"] if "invariant" in flags else result


PRINTER = WgslTypePrinter()
