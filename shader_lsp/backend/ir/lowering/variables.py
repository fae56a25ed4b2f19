"""Global variables and constants."""

import math
from dataclasses import replace

from shader_lsp.backend.ir.builder import Builder, constant
from shader_lsp.backend.ir.lowering import operators
from shader_lsp.backend.ir.lowering.concrete_types import HEAPS, holds_handle, is_stateful
from shader_lsp.backend.ir.lowering.frame import Frame, Lowering
from shader_lsp.backend.ir.lowering.interface.builtin_inputs import as_native
from shader_lsp.backend.ir.lowering.interface.resources import Resources
from shader_lsp.backend.ir.lowering.places import Adapted, Held, Memory, Place, Slot, Split
from shader_lsp.backend.ir.model import Block, Constant, Global, Override, Ptr, Space, UnsupportedError, Value
from shader_lsp.backend.ir.shapes import part_count, scalar_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.types import (
    BOOL,
    FLOAT,
    UINT,
    UINT64,
    Array,
    Opaque,
    Scalar,
    Struct,
    Type,
    innermost,
    matrix,
    vector,
)
from shader_lsp.semantics.model.values import number, part_types

_SPACES = {
    Storage.PRIVATE: Space.PRIVATE,
    Storage.CONSTANT: Space.PRIVATE,
    Storage.WORKGROUP: Space.WORKGROUP,
    Storage.INPUT: Space.INPUT,
    Storage.OUTPUT: Space.OUTPUT,
    Storage.TASK_PAYLOAD: Space.TASK_PAYLOAD,
    Storage.RAY_PAYLOAD: Space.RAY_PAYLOAD,
    Storage.INCOMING_RAY_PAYLOAD: Space.INCOMING_RAY_PAYLOAD,
    Storage.HIT_ATTRIBUTE: Space.HIT_ATTRIBUTE,
    Storage.CALLABLE_DATA: Space.CALLABLE_DATA,
    Storage.INCOMING_CALLABLE_DATA: Space.INCOMING_CALLABLE_DATA,
    Storage.HIT_OBJECT_ATTRIBUTE: Space.HIT_OBJECT_ATTRIBUTE,
}
_TRANSPOSED = {"gl_ObjectToWorld3x4EXT": "ObjectToWorldKHR", "gl_WorldToObject3x4EXT": "WorldToObjectKHR"}
_VULKAN_INDICES = {"VertexId": "VertexIndex", "InstanceId": "InstanceIndex"}
_ARRAYED = {
    Space.INPUT: (Stage.TESS_CONTROL, Stage.TESS_EVALUATION, Stage.GEOMETRY),
    Space.OUTPUT: (Stage.TESS_CONTROL, Stage.MESH),
}
_UNSET = 0x8BAD_F00D  # of an integer override: far from any count, mask or limit
_DRAW_BUFFERS = {"gl_FragColor": 0, "gl_FragData": 0, "gl_SecondaryFragColorEXT": 1, "gl_SecondaryFragDataEXT": 1}


def is_override(declaration: tree.Declare) -> bool:
    """As opposed to a constant that is worked out from overrides."""
    variable, initializer = declaration.variable, declaration.initializer
    is_root = not initializer or initializer.phase is Phase.CONSTANT or "constant_id" in variable.qualifiers.layout
    return variable.phase is Phase.SPECIALIZED and isinstance(variable.type, Scalar) and is_root


def _follows_others(declaration: tree.Declare) -> bool:
    return bool(declaration.initializer and declaration.initializer.phase is Phase.SPECIALIZED)


def is_set_at_start(declaration: tree.Declare) -> bool:
    """Whether the entry point must begin by evaluating the initializer."""
    variable, initializer = declaration.variable, declaration.initializer
    if initializer is None or variable.phase is Phase.SPECIALIZED:
        return False
    return initializer.constant is None and variable.qualifiers.storage in (Storage.PRIVATE, Storage.CONSTANT)


class Variables:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self._places: dict[Variable, Place] = {}
        self._derived: dict[Variable, tuple[Block, Place]] = {}
        self._settable: dict[Variable, Override] = {}  # the derived constants that the host can set too
        self.resources = Resources(lowering)

    def place(self, frame: Frame, variable: Variable) -> Place:
        survey = self._lowering.survey
        variable = survey.redeclared.get(variable, variable)
        if variable in self._places:
            return self._places[variable]
        if variable.qualifiers.builtin == "WorkgroupSize" and variable.phase is Phase.SPECIALIZED:
            if not self._lowering.workgroup_size:
                raise UnsupportedError(f"'{variable.name}' in a file with no entry point")
            return Held.of(frame.b.construct(variable.type, self._lowering.workgroup_size))
        declared = survey.declarations.get(variable) or survey.constants.get(variable)
        if declared is None and variable.value is None:  # a local whose declaration no path runs through
            return frame.locals.setdefault(variable, frame.temporary(variable.type, variable.name))
        node = declared.node if declared else tree.Declare(0, 0, variable, None)
        is_derived = not is_override(node) or _follows_others(node)
        if declared and node.initializer and variable.phase is Phase.SPECIALIZED and is_derived:
            return self._derive(self._lowering.frame(frame.b, declared.anchor), node)
        self._places[variable] = self._declare(node)
        return self._places[variable]

    def _derive(self, frame: Frame, node: tree.Declare) -> Place:
        """It is worked out again in each block that uses it."""
        b, variable = frame.b, node.variable
        assert node.initializer
        if variable not in self._derived or self._derived[variable][0] is not b.block:
            value = frame.value(node.initializer)
            self._derived[variable] = (
                b.block,
                Held.of(self._unless_set(b, variable, value) if is_override(node) else value),
            )
        return self._derived[variable][1]

    def _unless_set(self, b: Builder, variable: Variable, derived: Value) -> Value:
        """A default in SPIR-V is a plain number. So it is one that hosts do not give, and stands for "not set"."""
        type_, program = scalar_of(derived.type), self._lowering.program
        unset = constant(UINT if type_ is BOOL else type_, math.nan if type_.is_float else _UNSET)
        if variable not in self._settable:
            default, identifier = number(unset.value or 0), variable.qualifiers.layout.get("constant_id")
            self._settable[variable] = Override(
                unset.type, default, identifier, name=variable.name, source=variable.span
            )
            program.overrides.append(self._settable[variable])
            program.note(f"While '{variable.name}' is {default}, it follows the overrides that it is worked out from.")
        given = self._settable[variable]
        is_unset = b.emit("isnan", BOOL, given) if type_.is_float else b.apply("eq", given, unset)
        return b.select(is_unset, derived, b.convert(given, type_))

    def _declare(self, node: tree.Declare) -> Place:
        lowering, variable = self._lowering, node.variable
        storage = variable.qualifiers.storage
        if is_override(node):
            return Held.of(self._override(node))
        if isinstance(variable.type, Opaque) and variable.type.name in HEAPS:
            return Slot(variable.type, None)  # only its entries are ever used
        if self.resources.holds(variable):
            return self.resources.place(variable)
        if storage is Storage.CONSTANT and variable.value is not None and variable.phase is Phase.CONSTANT:
            if not isinstance(variable.type, Array):
                return Held.of(lowering.concrete.constant(variable.type, variable.value))
        elif storage not in _SPACES:
            raise UnsupportedError(f"a '{storage.value}' variable", variable.span)
        if holds_handle(variable.type) and not is_stateful(variable.type):
            if storage not in (Storage.PRIVATE, Storage.CONSTANT):
                raise UnsupportedError(f"a resource in the '{storage.value}' variable '{variable.name}'", variable.span)
            return self._holder(variable, variable.type)
        type_ = lowering.concrete.sized(variable, variable.type)
        if storage in (Storage.INPUT, Storage.OUTPUT):
            return self._interface(variable, type_, _SPACES[storage])
        space = _SPACES[storage]
        if space is Space.HIT_OBJECT_ATTRIBUTE and lowering.survey.has_nvidia_hit_objects:
            space = Space.HIT_OBJECT_ATTRIBUTE_NV
        result = lowering.add_global(variable.name, Ptr(type_, space), variable.qualifiers, variable.span)
        result.initializer = self._initial_value(node, result)
        return Memory.at(result)

    def _initial_value(self, node: tree.Declare, result: Global) -> Constant | None:
        known = node.initializer.constant if node.initializer else None
        if result.type.space is Space.PRIVATE and node.initializer and known is not None:
            return self._lowering.concrete.constant(node.initializer.type, known)
        is_zeroed = self._lowering.conventions.zeroes_variables or (node.initializer and not is_set_at_start(node))
        can_be_zeroed = result.type.space in (Space.PRIVATE, Space.WORKGROUP)
        return Constant(result.type.pointee, None) if is_zeroed and can_be_zeroed else None

    def _holder(self, variable: Variable, type_: Type) -> Place:
        concrete = self._lowering.concrete.type(type_)
        if not holds_handle(type_):
            pointer = Ptr(concrete, Space.PRIVATE)
            return Memory.at(self._lowering.add_global(variable.name, pointer, variable.qualifiers, variable.span))
        if isinstance(type_, Array | Struct):
            self._lowering.budget.spend(part_count(type_))
            return Split(concrete, [self._holder(variable, part) for part in part_types(type_)])
        return Slot(type_, None)

    def _override(self, node: tree.Declare) -> Override:
        variable, program = node.variable, self._lowering.program
        if variable.value is None:
            program.note(f"'{variable.name}' has no default that SPIR-V can hold, so it is 0 until the host sets it.")
        default = self._lowering.concrete.constant(variable.type, variable.value or 0)
        identifier = variable.qualifiers.layout.get("constant_id")
        override = Override(
            default.type, number(default.value or 0), identifier, name=variable.name, source=variable.span
        )
        program.overrides.append(override)
        return override

    def _interface(self, variable: Variable, type_: Type, space: Space) -> Place:
        lowering, qualifiers, stage = self._lowering, variable.qualifiers, self._lowering.analysis.options.stage
        if added := lowering.survey.added_flags.get(variable.name):
            qualifiers = replace(qualifiers, flags=qualifiers.flags | added)
        if variable.name in _TRANSPOSED:
            whole = lowering.builtin_input(_TRANSPOSED[variable.name], matrix(FLOAT, 4, 3))
            return Adapted(type_, lambda b: operators.transpose(b, whole.load(b)))
        if qualifiers.builtin.endswith("Mask") and type_ is UINT64:
            mask = lowering.builtin_input(qualifiers.builtin, vector(UINT, 4))
            return Adapted(type_, lambda b: b.bitcast(b.swizzle(mask.load(b), (0, 1)), UINT64))
        if qualifiers.builtin in _VULKAN_INDICES and stage is Stage.VERTEX:
            qualifiers = replace(qualifiers, builtin=_VULKAN_INDICES[qualifiers.builtin])
        elif variable.name in _DRAW_BUFFERS:
            second = {"index": 1} if _DRAW_BUFFERS[variable.name] else {}
            qualifiers = replace(qualifiers, layout={"location": 0, **second})
        if "pixel_center_integer" in qualifiers.layout and lowering.program.native_api is not Target.OPENGL:
            raise UnsupportedError("the qualifier 'pixel_center_integer' for Vulkan", variable.span)
        memory = self._passed(variable, type_, space, qualifiers)
        return as_native(lowering, memory, qualifiers) if space is Space.INPUT else memory

    def _passed(self, variable: Variable, type_: Type, space: Space, qualifiers: Qualifiers) -> Memory:
        lowering, inner, stage = self._lowering, innermost(type_), self._lowering.analysis.options.stage
        if (shared := lowering.builtins.get((qualifiers.builtin, space))) and shared.type.pointee == type_:
            return Memory.at(shared)
        pointer = Ptr(type_, space, is_block=isinstance(inner, Struct) and inner.is_block)
        result = lowering.add_global(variable.name, pointer, qualifiers, variable.span)
        is_per_vertex = any(flag.startswith("pervertex") for flag in qualifiers.flags) or stage in _ARRAYED[space]
        result.is_arrayed = isinstance(type_, Array) and is_per_vertex and "patch" not in qualifiers.flags
        if qualifiers.builtin:
            lowering.builtins[qualifiers.builtin, space] = result
        return Memory.at(result)
