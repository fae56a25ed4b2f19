"""Checks one stage's outputs against the next stage's inputs."""

from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.ide.pipelines.interfaces import Interface, Port, slots
from shader_lsp.ide.pipelines.type_matching import are_alike
from shader_lsp.semantics.model.options import Target
from shader_lsp.semantics.model.types import Scalar, Vector
from shader_lsp.source.phrases import closest, did_you_mean
from shader_lsp.source.problems import Code
from shader_lsp.source.text import Location
from shader_lsp.workspace import codes


class Side(NamedTuple):
    interface: Interface
    place: Location
    note: str


class Conflict(NamedTuple):
    """It is shown on `first`, and on `second` too if it is mutual."""

    code: Code
    message: str
    first: Side
    second: Side
    is_mutual: bool = True


def port_conflicts(earlier: Interface, later: Interface) -> Iterator[Conflict]:
    for port in later.inputs:
        feeder = feeder_of(port, earlier, later)
        here = Side(later, port.place, f"the {later.stage.words} stage's input")
        if feeder is None:
            if earlier.is_complete and not _lies_inside_output(port, earlier):
                there = Side(earlier, earlier.place, f"the {earlier.stage.words} stage")
                yield Conflict(codes.UNFED_INPUT, _unfed(port, earlier), here, there, is_mutual=False)
        elif message := _mismatch(feeder, earlier, port, later):
            there = Side(earlier, feeder.place, f"the {earlier.stage.words} stage's output")
            yield Conflict(codes.INTERFACE_MISMATCH, message, here, there)


def _goes_by_location(port: Port, interface: Interface) -> bool:
    return port.location is not None and interface.target is not Target.D3D


def feeder_of(port: Port, earlier: Interface, later: Interface) -> Port | None:
    """The output that feeds it, or else the one that was meant to."""
    if _goes_by_location(port, later):
        for output in earlier.outputs:
            if (output.location, output.component) == (port.location, port.component):
                return output
    if port.semantic:
        return next((output for output in earlier.outputs if output.semantic == port.semantic), None)
    return next((output for output in earlier.outputs if output.name == port.name), None)


def _lies_inside_output(port: Port, earlier: Interface) -> bool:
    """It takes a part of a larger output, such as a column of a matrix."""
    return port.location is not None and any(
        output.location is not None and 0 <= port.location - output.location < slots(output.type)
        for output in earlier.outputs
    )


def _unfed(port: Port, earlier: Interface) -> str:
    start = f"no output of the {earlier.stage.words} stage feeds '{port.name}'"
    if _goes_by_location(port, earlier):
        return f"{start} at location {port.location}"
    if port.semantic:
        return f"{start}, which has the semantic {port.semantic}"
    return start + did_you_mean(closest(port.name, [output.name for output in earlier.outputs]))


def _mismatch(output: Port, earlier: Interface, port: Port, later: Interface) -> str | None:
    writes, reads = f"the {earlier.stage.words} stage writes", f"the {later.stage.words} stage reads"
    if _goes_by_location(port, later) and output.location not in (None, port.location):
        return f"{writes} '{output.name}' to location {output.location}, but {reads} it from location {port.location}"
    if are_alike(output.type, port.type) or (later.target is Target.D3D and _is_part(port, output)):
        return None
    what = "it" if port.name == output.name else f"it into '{port.name}'"
    written, read = earlier.printer.type(output.type), later.printer.type(port.type)
    return f"{writes} '{output.name}' as '{written}', but {reads} {what} as '{read}'"


def _is_part(port: Port, output: Port) -> bool:
    """Direct3D lets a stage read only the first components of a vector."""
    first, second = port.type, output.type
    if not (isinstance(first, Scalar | Vector) and isinstance(second, Scalar | Vector)):
        return False
    return first.scalar.kind is second.scalar.kind and first.components <= second.components
