"""Entry points. SPIR-V's have no parameters or result, so one that does gets a wrapper that uses variables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from shader_lsp.backend.ir.builder import uint
from shader_lsp.backend.ir.builtins.synchronization import patch_barrier
from shader_lsp.backend.ir.lowering import calls, unsupported
from shader_lsp.backend.ir.lowering.concrete_types import patch_array
from shader_lsp.backend.ir.lowering.frame import Frame, Lowering
from shader_lsp.backend.ir.lowering.interface.stage_io import Interface, Leaf, Tree
from shader_lsp.backend.ir.lowering.places import Held, Memory, Place, Stream
from shader_lsp.backend.ir.model import Entry, Function, Override, Program, Ptr, Space, UnsupportedError, Value
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import UINT, VOID, Array, Opaque, Type
from shader_lsp.source.spans import Span

_RAY_SPACES = {  # of a written parameter, and of one that is only read
    Stage.ANY_HIT: (Space.INCOMING_RAY_PAYLOAD, Space.HIT_ATTRIBUTE),
    Stage.CLOSEST_HIT: (Space.INCOMING_RAY_PAYLOAD, Space.HIT_ATTRIBUTE),
    Stage.MISS: (Space.INCOMING_RAY_PAYLOAD,) * 2,
    Stage.CALLABLE: (Space.INCOMING_CALLABLE_DATA,) * 2,
}
_STREAMS = {"PointStream": "points", "LineStream": "line_strip", "TriangleStream": "triangle_strip"}


def lower_entry(lowering: Lowering, entry: EntryPoint, start: Function | None) -> Entry:
    """`start` sets the globals whose first values are not constant."""
    definition = calls.definition_of(lowering, entry.function)
    node = definition.node
    source = Span(definition.anchor, node.start, node.end)
    if entry.stage is None and "local_size_x" in entry.modes:
        entry = replace(entry, stage=Stage.TASK if "DispatchMesh" in lowering.survey.operations else Stage.COMPUTE)
    if entry.stage is None:
        raise UnsupportedError("an entry point whose stage is not known; set the stage", source)
    function = Function(VOID, name=entry.function.name, source=source)
    result = Entry(function, entry.stage, dict(entry.modes))
    frame = lowering.open(function, definition.anchor)
    lowering.enter(result)
    with frame.at(node):
        unsupported.check_words(entry.modes)
        result.workgroup_size = lowering.workgroup_size = workgroup_size(lowering, entry)
        if start:
            frame.b.do("call", start)
        if node.parameters or node.function.result is not VOID:
            _Wrapper(frame, result).run(entry, definition)
        else:
            frame.run(node.body)
            if entry.stage is Stage.TESS_EVALUATION:
                result.modes = _with_default_tessellation(result.modes)
    calls.finish(frame, definition)
    return result


def _with_default_tessellation(modes: Mapping[str, int | None]) -> Mapping[str, int | None]:
    """Vulkan has no defaults. A stage that takes its patch as a parameter leaves these to the one before."""
    spacing = [] if any(word.endswith("_spacing") for word in modes) else ["equal_spacing"]
    return {**modes, **dict.fromkeys(spacing), **dict.fromkeys([] if "cw" in modes else ["ccw"])}


def workgroup_size(lowering: Lowering, entry: EntryPoint) -> tuple[Value, ...]:
    if entry.stage not in (Stage.COMPUTE, Stage.TASK, Stage.MESH):
        return ()
    sizes: list[Value] = []
    for position, axis in enumerate("xyz"):
        default = entry.modes.get(f"local_size_{axis}") or 1
        if position < len(entry.specialized_size):
            sizes.append(lowering.specialized(entry.specialized_size[position], UINT))
        elif (identifier := entry.modes.get(f"local_size_{axis}_id")) is not None:
            sizes.append(_size_override(lowering.program, f"local_size_{axis}", default, identifier))
        else:
            sizes.append(uint(default))
    return tuple(sizes)


def _size_override(program: Program, name: str, default: int, identifier: int) -> Override:
    found = next((each for each in program.overrides if (each.name, each.id) == (name, identifier)), None)
    if found is None:
        program.overrides.append(found := Override(UINT, default, identifier, name=name))
    return found


@dataclass(slots=True)
class _Passed:
    """How one parameter or result is passed. `count` is its number of vertices or primitives."""

    type: Type
    inputs: Tree | None = None
    outputs: Tree | None = None
    count: int | None = None
    place: Place | None = None
    is_in_place: bool = False  # the function sees the input variables, and not a copy


class _Wrapper:
    def __init__(self, frame: Frame, entry: Entry) -> None:
        self._frame, self._b, self._entry, self._stage = frame, frame.b, entry, entry.stage
        self._interface = Interface(frame.lowering, entry.stage)
        self._control_points: Tree | None = None

    def run(self, entry: EntryPoint, definition: calls.Definition) -> None:
        points = (entry.modes.get("vertices") or 1) if self._stage is Stage.TESS_CONTROL else None
        parameters, result = self._signature(definition, points, frozenset())
        self._control_points = result.outputs
        patch = entry.patch_function and calls.definition_of(self._frame.lowering, entry.patch_function)
        patch_signature = patch and self._signature(patch, None, frozenset({"patch"}))
        self._interface.declare()
        self._entry.declared += self._interface.variables
        point = self._frame.lowering.builtin_input("InvocationId", UINT).load(self._b) if points else None
        self._call(definition, parameters, result, point)
        if patch and patch_signature and point:
            patch_barrier(self._b)
            with self._b.inside(self._b.fork(self._b.apply("eq", point, 0)).blocks[0]):
                self._call(patch, *patch_signature, None)

    def _signature(
        self, definition: calls.Definition, points: int | None, flags: frozenset[str]
    ) -> tuple[list[_Passed], _Passed]:
        function = definition.node.function
        parameters = [self._parameter(variable, flags) for variable in definition.node.parameters]
        result = _Passed(self._frame.type(function.result))
        if function.result is not VOID:
            qualifiers = function.result_qualifiers or Qualifiers()
            qualifiers = replace(qualifiers, flags=qualifiers.flags | flags)
            leaf = Leaf(f"{function.name}_result", result.type, qualifiers, self._b.source, Space.OUTPUT, points)
            result.outputs = self._interface.add(leaf)
        return parameters, result

    def _parameter(self, variable: Variable, output_flags: frozenset[str]) -> _Passed:
        lowering, declared, qualifiers = self._frame.lowering, variable.type, variable.qualifiers
        is_read = qualifiers.storage is not Storage.OUT_PARAMETER
        is_written = qualifiers.storage in (Storage.OUT_PARAMETER, Storage.INOUT_PARAMETER)
        passed = _Passed(self._frame.type(declared))
        if "uniform" in qualifiers.flags:
            raise UnsupportedError(f"the uniform parameter '{variable.name}'", variable.span)
        if self._stage in _RAY_SPACES or "payload" in qualifiers.flags:
            space = _RAY_SPACES[self._stage][not is_written] if self._stage in _RAY_SPACES else Space.TASK_PAYLOAD
            self._entry.declared.append(
                made := lowering.add_global(variable.name, Ptr(passed.type, space), Qualifiers(), variable.span)
            )
            passed.place = Memory.at(made)
            return passed
        type_, flags = passed.type, qualifiers.flags
        if isinstance(declared, Opaque) and declared.name in _STREAMS:
            element = declared.arguments[0]
            assert isinstance(element, Type)
            self._entry.modes = {**self._entry.modes, _STREAMS[declared.name]: None}
            type_, is_read = self._frame.type(element), False
        elif isinstance(type_, Array) and self._is_per_vertex(variable):
            passed.count, type_ = type_.length, type_.element
            if isinstance(declared, Opaque) and declared.name == "OutputPatch" and self._control_points:
                passed.outputs = self._control_points
                return passed
            self._count_mesh_outputs(flags, passed.count)
            flags |= {"perprimitiveEXT"} if "primitives" in flags else set()
        elif (
            self._stage is Stage.TESS_EVALUATION and qualifiers.builtin not in ("TessCoord", "PrimitiveId") and is_read
        ):
            flags |= {"patch"}
        leaf = Leaf(variable.name, type_, replace(qualifiers, flags=flags), variable.span, Space.INPUT, passed.count)
        if is_read:
            passed.inputs = self._interface.add(replace(leaf))
            passed.is_in_place = (
                lowering.survey.interpolates and not is_written and variable not in lowering.survey.written
            )
        if is_written:
            leaf.qualifiers = replace(qualifiers, flags=flags | output_flags)
            passed.outputs = self._interface.add(replace(leaf, space=Space.OUTPUT))
        return passed

    def _is_per_vertex(self, variable: Variable) -> bool:
        return patch_array(variable.type) is not variable.type or self._stage in (Stage.GEOMETRY, Stage.MESH)

    def _count_mesh_outputs(self, flags: frozenset[str], count: int | None) -> None:
        for flag, mode in (("vertices", "max_vertices"), ("indices", "max_primitives")):
            if flag in flags:
                self._entry.modes = {**self._entry.modes, mode: count}

    def _call(
        self, definition: calls.Definition, parameters: list[_Passed], result: _Passed, point: Value | None
    ) -> None:
        b, arguments = self._b, [self._argument(each) for each in parameters]
        call = calls.inline if any(each.is_in_place for each in parameters) else calls.invoke
        value = call(self._frame, definition, arguments)
        for passed, argument in zip(parameters, arguments, strict=True):
            if passed.outputs and isinstance(argument, Memory):
                self._interface.place(b, passed.outputs).store(b, argument.load(b))
        if result.outputs:
            self._interface.place(b, result.outputs, point).store(b, value.load(b))

    def _argument(self, passed: _Passed) -> Place:
        b, interface = self._b, self._interface
        if passed.place:
            return passed.place
        if passed.outputs and isinstance(passed.type, Opaque):
            return Stream(passed.type, interface.place(b, passed.outputs))
        if passed.count and (tree := passed.outputs or passed.inputs):
            whole = interface.array(tree, passed.type)
            return whole if self._stage is Stage.MESH else Held.of(whole.load(b))
        if passed.inputs and passed.is_in_place:
            return interface.place(b, passed.inputs)
        value = interface.place(b, passed.inputs).load(b) if passed.inputs else None
        if value and not passed.outputs:
            return Held.of(value)
        room = Memory.at(b.variable(passed.type))
        if value:
            room.store(b, value)
        return room
