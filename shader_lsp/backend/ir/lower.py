"""Lowers a checked module to a program."""

from collections.abc import Iterator
from contextlib import contextmanager

from shader_lsp.backend.ir.builder import Builder, uint
from shader_lsp.backend.ir.lowering import calls, expressions, statements, unsupported
from shader_lsp.backend.ir.lowering.frame import Frame, Lowering
from shader_lsp.backend.ir.lowering.interface.entry_points import lower_entry, workgroup_size
from shader_lsp.backend.ir.lowering.places import Place, copy
from shader_lsp.backend.ir.lowering.variables import Variables, is_override, is_set_at_start
from shader_lsp.backend.ir.model import Entry, Function, Program, Space, Value
from shader_lsp.backend.ir.passes.bindings import assign_bindings, assign_override_ids, separate_bindings
from shader_lsp.backend.ir.passes.depth_range import convert_depth_range
from shader_lsp.backend.ir.passes.interfaces import complete_feedback, complete_flags, drop_unused_builtins
from shader_lsp.backend.ir.passes.locations import assign_locations
from shader_lsp.backend.ir.passes.stages import fit_to_stages
from shader_lsp.backend.ir.passes.varyings import Linker, Varyings, link_varyings, varyings_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.types import VOID, Scalar, Type
from shader_lsp.source.spans import Anchor

_PASSES = (
    separate_bindings,
    assign_bindings,
    assign_override_ids,
    assign_locations,
    convert_depth_range,
    complete_flags,
    complete_feedback,
    fit_to_stages,
)


def lower(analysis: Analysis, linker: Linker | None = None) -> Program:
    """The analysis must have no errors. Raises `UnsupportedError`."""
    program = _unlinked(analysis)
    link_varyings(program, linker)
    for complete in _PASSES:
        complete(program)
    return program


def lower_varyings(analysis: Analysis) -> Varyings:
    return varyings_of(_unlinked(analysis))


def _unlinked(analysis: Analysis) -> Program:
    program = _Lowering(analysis).run()
    drop_unused_builtins(program)
    return program


class _Frame(Frame):
    def value(self, expression: tree.Expression) -> Value:
        with self.at(expression):
            return expressions.value_of(self, expression)

    def place(self, expression: tree.Expression) -> Place:
        with self.at(expression):
            return expressions.place_of(self, expression)

    def run(self, statement: tree.Statement) -> None:
        with self.at(statement):
            statements.run(self, statement)


class _SizeFrame(_Frame):
    """A size in a type does not say which item it is from, so it is linked to the code that needs it."""

    @contextmanager
    def at(self, node: tree.TreeNode) -> Iterator[None]:
        yield


class _Lowering(Lowering):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        self._variables = Variables(self)
        self._sizes = Builder(Function(VOID, body=self.program.specialized), self.budget)
        self._specialized: dict[tuple[tree.Expression, Scalar | None], Value] = {}

    def frame(self, builder: Builder, anchor: Anchor) -> Frame:
        return _Frame(self, builder, anchor)

    def global_place(self, frame: Frame, variable: Variable) -> Place:
        return self._variables.place(frame, variable)

    def heap(self, name: str, type_: Type) -> Place:
        return self._variables.resources.heap(name, type_)

    def specialized(self, expression: tree.Expression, type_: Scalar | None = None) -> Value:
        if (expression, type_) not in self._specialized:
            self._sizes.source = self.latest
            value = _SizeFrame(self, self._sizes, Anchor()).value(expression)
            self._specialized[expression, type_] = self._sizes.convert(value, type_ or value.type)
        return self._specialized[expression, type_]

    def run(self) -> Program:
        entry_points = self.analysis.module.entry_points
        if entry_points and not entry_points[0].specialized_size:  # the length of a global array may depend on it
            self.workgroup_size = workgroup_size(self, entry_points[0])
        self._variables.resources.declare_references()
        self._declare_globals()
        shared = [each for each in self.program.globals if each.type.space in (Space.INPUT, Space.OUTPUT)]
        self.has_derivatives = all(entry.stage is Stage.FRAGMENT for entry in entry_points)
        start = self._start()
        for entry_point in entry_points:
            self.program.entries.append(entry := lower_entry(self, entry_point, start))
            entry.declared += shared
        if not entry_points:
            self._library()
        self.program.needs_memory_model |= self.concrete.has_cooperative
        return self.program

    def _declare_globals(self) -> None:
        """All that the host sees, used or not, in the order of the source."""
        for variable, declared in self.survey.declarations.items():
            is_internal = variable.qualifiers.storage in (Storage.CONSTANT, Storage.PRIVATE)
            if not is_internal or (variable.phase is Phase.SPECIALIZED and is_override(declared.node)):
                frame = self.open(Function(VOID), declared.anchor)
                with frame.at(declared.node):
                    unsupported.check_variable(variable)
                    self.global_place(frame, variable)

    def _start(self) -> Function | None:
        outermost = (
            each for variable, each in self.survey.declarations.items() if variable not in self.survey.set_once
        )
        pending = [each for each in outermost if is_set_at_start(each.node)]
        if not pending:
            return None
        b = Builder(Function(VOID, name="set_globals"), self.budget)
        for declared in pending:
            frame, node = self.frame(b, declared.anchor), declared.node
            assert node.initializer
            with frame.at(node):
                copy(b, self.global_place(frame, node.variable), frame.place(node.initializer))
        b.do("ret")
        self.program.functions.append(b.function)
        return b.function

    def _library(self) -> None:
        """Every function, and an empty entry point, since Vulkan takes no module without one."""
        for definition in (each for found in self.survey.definitions.values() for each in found):
            with self.open(Function(VOID), definition.anchor).at(definition.node):
                calls.lower_alone(self, definition, self._variables.resources.stand_in)
        b = Builder(Function(VOID, name="unused_entry_point"), self.budget)
        b.do("ret")
        self.program.functions.append(b.function)
        self.program.entries.append(Entry(b.function, Stage.COMPUTE, {}, (uint(1),) * 3))
        self.program.note("The file has no entry point, so an empty one is added.")
