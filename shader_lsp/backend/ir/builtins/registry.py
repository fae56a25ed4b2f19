"""A call of a built-in function, and the registry of the handlers that lower such calls."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from shader_lsp.backend.ir.lowering import operators
from shader_lsp.backend.ir.lowering.concrete_types import holds_handle
from shader_lsp.backend.ir.lowering.frame import Frame
from shader_lsp.backend.ir.lowering.places import Held, Memory, Place, memory_of
from shader_lsp.backend.ir.model import UnsupportedError, Value
from shader_lsp.semantics.builtin_table import names_in
from shader_lsp.semantics.model import tree

# These work on one argument where it lies: by the start of the name, its position.
_IN_PLACE = {
    "atomic": 0,
    "interpolateAt": 0,
    "EvaluateAttribute": 0,
    "DispatchMesh": 3,
    "coopMatLoad": 1,
    "coopMatStore": 1,
}


class BuiltinCall:
    """The arguments are evaluated at once and in order. Resources, pointers and written ones stay places."""

    def __init__(self, frame: Frame, node: tree.Call) -> None:
        self.frame, self.b, self.node = frame, frame.b, node
        self.operation = node.function.operation
        self.type = frame.type(node.type)
        self.places: list[Place] = []
        parameters = node.function.parameters
        in_place = next((at for start, at in _IN_PLACE.items() if self.operation.startswith(start)), None)
        for position, operand in enumerate(node.operands):
            is_written = position < len(parameters) and parameters[position].is_written
            if is_written or position == in_place or holds_handle(operand.type):
                self.places.append(frame.place(operand).resolved())
            else:
                self.places.append(Held.of(frame.value(operand)))
        self.named = {parameter.name: place for parameter, place in zip(parameters, self.places, strict=False)}

    @cached_property
    def values(self) -> list[Value]:
        """Of the arguments that are only read."""
        parameters = self.node.function.parameters
        written = {position for position, parameter in enumerate(parameters) if parameter.is_written}
        return [place.load(self.b) for position, place in enumerate(self.places) if position not in written]

    def __getitem__(self, key: int | str) -> Value:
        return (self.places[key] if isinstance(key, int) else self.named[key]).load(self.b)

    def get(self, name: str) -> Value | None:
        return self[name] if name in self.named else None

    def memory(self, position: int = 0) -> Memory:
        return memory_of(self.places[position], f"'{self.node.function.name}'")

    def write(self, key: int | str, value: Value) -> None:
        place = self.places[key] if isinstance(key, int) else self.named[key]
        place.store(self.b, operators.convert(self.frame, value, place.type))

    def unsupported(self, circumstance: str = "") -> UnsupportedError:
        return UnsupportedError(f"the built-in '{self.node.function.name}' {circumstance}".rstrip())


Handler = Callable[[BuiltinCall], Value | Place | None]
HANDLERS: dict[str, Handler] = {}


def lowers(*patterns: str) -> Callable[[Handler], Handler]:
    """Registers a handler for operations, which are written as in the tables of built-ins: `dFd{x,y}|fwidth`."""

    def register(handler: Handler) -> Handler:
        for name in (name for pattern in patterns for name in names_in(pattern)):
            assert name not in HANDLERS, name
            HANDLERS[name] = handler
        return handler

    return register


def lower_as_they_are(*patterns: str) -> None:
    """For operations that the IR has under the same names."""
    lowers(*patterns)(lambda call: call.b.emit(call.operation, call.type, *call.values))
