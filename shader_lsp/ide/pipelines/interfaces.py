"""What one stage takes, gives and binds, in the same terms for every language."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import NO_QUALIFIERS, Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Block, Function, Variable
from shader_lsp.semantics.model.types import VOID, Array, Matrix, Numeric, Opaque, Struct, Type, innermost
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location

ORDER = (Stage.VERTEX, Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.GEOMETRY, Stage.MESH, Stage.FRAGMENT)
# These have an array, with an element for each vertex, where their neighbours have one value.
ARRAYED_INPUTS = (Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.GEOMETRY)
_ARRAYED_OUTPUTS = (Stage.TESS_CONTROL, Stage.MESH)


@dataclass(frozen=True, slots=True)
class Port:
    """An input or output of the user's. A block's member is named `Block.member`."""

    name: str
    type: Type
    location: int | None
    component: int
    semantic: str  # in capitals, with its index
    place: Location
    qualifiers: Qualifiers = field(default=NO_QUALIFIERS, compare=False)
    variable: Variable | None = field(default=None, compare=False)  # that it is, or is a part of


@dataclass(frozen=True, slots=True)
class Resource:
    name: str
    variable: Variable
    block: Block | None
    place: Location


@dataclass(frozen=True, slots=True, eq=False)
class Interface:
    function: Function
    stage: Stage
    target: Target | None
    printer: TypePrinter
    place: Location  # of the entry point
    inputs: list[Port]
    outputs: list[Port]
    resources: list[Resource]
    is_complete: bool  # False if an error may have cost it an output


def slots(type_: Type) -> int:
    """How many locations a value takes."""
    match type_:
        case Array(element=element, length=length):
            return slots(element) * (length or 1)
        case Struct(members=members):
            return sum(slots(member.type) for member in members)
        case Matrix():
            return type_.columns * slots(type_.column)
        case Numeric():
            return 2 if type_.scalar.bits * type_.components > 128 else 1
    return 1


def interfaces(analysis: Analysis) -> list[Interface]:
    """One for each entry point of a graphics stage."""
    entries = [entry for entry in analysis.module.entry_points if entry.stage in ORDER]
    return [found for entry in entries if (found := _Reader(analysis, entry).interface())]


class _Reader:
    def __init__(self, analysis: Analysis, entry: EntryPoint) -> None:
        self._analysis = analysis
        self._entry = entry
        self._nodes = [node for checked in analysis.module.items for node in checked.nodes]
        self._globals = [node.variable for node in self._nodes if isinstance(node, tree.Declare)]

    def interface(self) -> Interface | None:
        analysis, function = self._analysis, self._entry.function
        definition, place = self._definition(function), analysis.declaration_of(function)
        if definition is None or place is None or self._entry.stage is None:
            return None
        inputs: list[Port] = []
        outputs = [*self._result_ports(function, place), *self._patch_outputs(place)]
        for variable in (*self._globals, *definition.parameters):
            storage = variable.qualifiers.storage
            # A stream of vertices is a parameter that is read and written, but it is no input.
            if storage in (Storage.OUTPUT, Storage.OUT_PARAMETER, Storage.INOUT_PARAMETER):
                outputs += self._variable_ports(variable, self._entry.stage in _ARRAYED_OUTPUTS)
            elif storage in (Storage.INPUT, Storage.IN_PARAMETER) and "uniform" not in variable.qualifiers.flags:
                inputs += self._variable_ports(variable, self._entry.stage in ARRAYED_INPUTS)
        return Interface(
            function,
            self._entry.stage,
            analysis.options.target,
            analysis.language.printer,
            place,
            inputs,
            outputs,
            list(self._resources()),
            is_complete=not any(item.is_broken or item.lacks_context for item in analysis.unit.items),
        )

    def _definition(self, function: Function) -> tree.FunctionDefinition | None:
        bodies = (node for node in self._nodes if isinstance(node, tree.FunctionDefinition))
        return next((node for node in bodies if node.function.key == function.key), None)

    def _result_ports(self, function: Function, place: Location) -> Iterator[Port]:
        return self._ports("the result", function.result, function.result_qualifiers or NO_QUALIFIERS, place)

    def _patch_outputs(self, place: Location) -> Iterator[Port]:
        if (function := self._entry.patch_function) and (definition := self._definition(function)):
            yield from self._result_ports(function, place)
            for parameter in definition.parameters:
                if parameter.qualifiers.storage is not Storage.IN_PARAMETER:
                    yield from self._variable_ports(parameter, is_arrayed=False)

    def _locate(self, span: Span | None) -> Location | None:
        return span and self._analysis.unit.locate(span)

    def _variable_ports(self, variable: Variable, is_arrayed: bool) -> Iterator[Port]:
        type_, flags = variable.type, variable.qualifiers.flags
        is_arrayed = (is_arrayed and "patch" not in flags) or any(flag.startswith("pervertex") for flag in flags)
        if isinstance(type_, Array) and is_arrayed:
            type_ = type_.element
        elif isinstance(type_, Opaque) and type_.arguments and isinstance(type_.arguments[0], Type):
            type_ = type_.arguments[0]  # a patch or a stream
        if place := self._locate(variable.span):
            ports = self._ports(variable.name, type_, variable.qualifiers, place)
            yield from (replace(each, variable=variable) for each in ports)

    def _ports(
        self, name: str, type_: Type, qualifiers: Qualifiers, place: Location, location: int | None = None
    ) -> Iterator[Port]:
        location, semantic = qualifiers.layout.get("location", location), qualifiers.semantic.upper()
        if type_ is VOID or qualifiers.builtin or semantic.startswith("SV_") or name.startswith("gl_"):
            return
        if isinstance(inner := innermost(type_), Struct) and inner.name.startswith("gl_"):
            return
        if isinstance(type_, Struct) and not semantic:
            for member in type_.members:
                location = member.qualifiers.layout.get("location", location)
                is_tagged = member.qualifiers.semantic or "location" in member.qualifiers.layout
                owner = f"{type_.name}." if type_.is_block else "" if is_tagged else f"{name}."
                where = self._locate(member.span) or place
                yield from self._ports(owner + member.name, member.type, member.qualifiers, where, location)
                location = None if location is None else location + slots(member.type)
            return
        name = inner.name if isinstance(inner, Struct) and inner.is_block else name
        semantic += "0" if semantic and not semantic[-1].isdigit() else ""
        yield Port(name, type_, location, qualifiers.layout.get("component") or 0, semantic, place, qualifiers)

    def _resources(self) -> Iterator[Resource]:
        blocks = {block.variable: block for block in self._analysis.blocks}
        for variable in self._globals:
            block = blocks.get(variable)
            is_bound = variable.qualifiers.storage in (Storage.UNIFORM, Storage.BUFFER)
            if is_bound and (place := self._locate(variable.span)):
                is_named_by_block = block is not None and block.struct.is_block
                yield Resource(block.name if block and is_named_by_block else variable.name, variable, block, place)
