"""The state of lowering: of the module as a whole, and of one function's body."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from shader_lsp.backend.ir.builder import Budget, Builder
from shader_lsp.backend.ir.lowering.concrete_types import Concrete, holds_handle, is_handle
from shader_lsp.backend.ir.lowering.module_info import native_api, survey
from shader_lsp.backend.ir.lowering.places import Memory, Place, Slot, Split
from shader_lsp.backend.ir.model import (
    Entry,
    Function,
    Global,
    Program,
    Ptr,
    Space,
    UnsupportedError,
    Value,
    globals_used_by,
)
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Scalar, Type
from shader_lsp.semantics.model.values import part_types
from shader_lsp.source.spans import Anchor, Span


class Lowering(ABC):
    """The abstract methods, here and in `Frame`, let the modules of this folder call each other."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.conventions = analysis.language.conventions
        self.survey = survey(analysis.module)
        self.budget = Budget()
        self.concrete = Concrete(self.specialized, self.survey.lengths, self.budget)
        self.program = Program(
            target=analysis.options.target,
            native_api=native_api(analysis.options, self.survey.declarations),
            is_precise=self.survey.is_precise,
        )
        self.functions: dict[tree.FunctionDefinition, Function] = {}
        self.being_called: set[tree.FunctionDefinition] = set()
        self.stage: Stage | None = None  # of the entry point being lowered
        self.latest: Span | None = None  # the node that was begun last
        self.has_derivatives = True
        self.workgroup_size: tuple[Value, ...] = ()
        self.builtins: dict[tuple[str, Space], Global] = {}
        self.is_set: dict[Variable, Memory] = {}  # for each local that is set only once
        self.counters: dict[Value, Global] = {}  # of the structured buffers that use theirs

    @abstractmethod
    def frame(self, builder: Builder, anchor: Anchor) -> Frame: ...

    def open(self, function: Function, anchor: Anchor) -> Frame:
        return self.frame(Builder(function, self.budget), anchor)

    @abstractmethod
    def heap(self, name: str, type_: Type) -> Place:
        """The descriptor heap of that name, seen as an array of one type of resource."""

    @abstractmethod
    def global_place(self, frame: Frame, variable: Variable) -> Place: ...

    @abstractmethod
    def specialized(self, expression: tree.Expression, type_: Scalar | None = None) -> Value:
        """The value of an expression that is settled when the pipeline is built."""

    def enter(self, entry: Entry) -> None:
        self.stage = entry.stage
        self.has_derivatives = entry.stage is Stage.FRAGMENT or any("derivative_group" in mode for mode in entry.modes)
        if self.program.entries:  # how a built-in is decorated depends on the stage, so no user of one is shared
            self.builtins.clear()
            self.functions = {node: each for node, each in self.functions.items() if not _uses_builtin(each)}

    def add_global(self, name: str, pointer: Ptr, qualifiers: Qualifiers, source: Span | None) -> Global:
        variable = Global(pointer, qualifiers, name=name, source=source)
        self.program.globals.append(variable)
        return variable

    def carrier(self, type_: Type, space: Space) -> Memory:
        """The variable through which a value of the type goes to another stage."""
        pointer = Ptr(type_, space)
        found = next((each for each in self.program.globals if each.type == pointer), None)
        return Memory.at(found or self.add_global(space.value, pointer, Qualifiers(), None))

    def builtin_input(self, name: str, type_: Type) -> Memory:
        if (name, Space.INPUT) not in self.builtins:
            variable = self.add_global(name, Ptr(type_, Space.INPUT), Qualifiers(builtin=name), None)
            self.builtins[name, Space.INPUT] = variable
        return Memory.at(self.builtins[name, Space.INPUT])


def _uses_builtin(function: Function) -> bool:
    return any(each.qualifiers.builtin for each in globals_used_by(function))


@dataclass(slots=True)
class Inlining:
    """Where `return` goes in a body that is lowered into its caller's."""

    result: Place | None
    is_wrapped: bool  # in a loop that runs once, for a `return` to leave
    has_returned: Memory | None = None  # set by a `return` that must leave several loops
    returns: int = 0


class Frame(ABC):
    def __init__(self, lowering: Lowering, builder: Builder, anchor: Anchor) -> None:
        self.lowering = lowering
        self.b = builder
        self.anchor = anchor
        self.locals: dict[Variable, Place] = {}
        self.inlining: Inlining | None = None
        self.depth = 0  # of loops and switches

    @abstractmethod
    def value(self, expression: tree.Expression) -> Value: ...

    @abstractmethod
    def place(self, expression: tree.Expression) -> Place: ...

    @abstractmethod
    def run(self, statement: tree.Statement) -> None: ...

    def type(self, type_: Type) -> Type:
        return self.lowering.concrete.type(type_)

    def quoted(self, type_: Type) -> str:
        return f"'{self.lowering.analysis.language.printer.type(type_)}'"

    @contextmanager
    def at(self, node: tree.TreeNode) -> Iterator[None]:
        """Links what is emitted, or fails, meanwhile to the node."""
        outer, self.b.source = self.b.source, Span(self.anchor, node.start, node.end)
        self.lowering.latest = self.b.source
        try:
            self.b.budget.spend()
            yield
        except UnsupportedError as error:
            error.source = error.source or self.b.source
            raise
        finally:
            self.b.source = outer

    def temporary(self, type_: Type, name: str = "") -> Place:
        """Room for a value of a source type."""
        if is_handle(type_):
            return Slot(type_, self.b.block)
        if holds_handle(type_):
            self.b.positions(self.type(type_))
            return Split(self.type(type_), [self.temporary(part, name) for part in part_types(type_)])
        return Memory.at(self.b.variable(self.type(type_), name))
