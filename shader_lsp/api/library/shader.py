"""A checked shader as plain, read-only data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from shader_lsp.api.inputs import Outcome
from shader_lsp.api.library.calls import isolated
from shader_lsp.ide.diagnostics.collect import coverage_of
from shader_lsp.ide.layout.host_code import Source, why_not_expressible
from shader_lsp.ide.layout.host_code.numpy_dtype import dtype_of
from shader_lsp.ide.layout.host_code.records import block_record
from shader_lsp.ide.views.layout import block_data
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import is_runtime_sized
from shader_lsp.semantics.model import symbols
from shader_lsp.source import problems
from shader_lsp.source.phrases import listed
from shader_lsp.source.text import well_formed
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.workspace import Workspace

if TYPE_CHECKING:
    import numpy


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """Lines and columns start at 1, and count code points."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    severity: str  # "error", "warning", "information" or "hint"
    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.severity}: {self.message} [{self.code}]"


class ShaderError(Exception):
    """What was asked for cannot be made from this shader. `diagnostics` are the reasons that have a place."""

    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


@dataclass(frozen=True, slots=True)
class Member:
    """`offset` counts from the start of the block. An array of structs lists the members of its first element."""

    name: str
    type: str
    offset: int
    size: int
    align: int
    array_stride: int | None
    matrix_stride: int | None
    row_major: bool
    members: list[Member]


@dataclass(frozen=True, slots=True)
class Block:
    """A struct as it lies in a buffer."""

    name: str
    kind: str
    rule: str
    size: int
    remarks: list[str]
    members: list[Member]
    _dtype: Callable[[int], Any] = field(repr=False, compare=False)

    def dtype(self, length: int = 0) -> numpy.dtype[numpy.void]:
        """`length` is that of the block's runtime array. Raises ShaderError if the offsets are not certain."""
        return cast("numpy.dtype[numpy.void]", self._dtype(length))


@dataclass(frozen=True, slots=True, eq=False)
class Shader:
    """What `load` and `loads` give."""

    path: str
    language: str
    checked: str  # "fully", "partly" or "not"
    diagnostics: list[Diagnostic]
    blocks: Mapping[str, Block]
    _spirv: Callable[[], bytes] = field(repr=False)

    def spirv(self) -> bytes:
        """A module for Vulkan. Raises ShaderError if the shader has errors, or cannot be lowered."""
        return isolated(self._spirv)


def shader_of(outcome: Outcome, workspace: Workspace, settings: Settings) -> Shader:
    found = [_diagnostic(outcome, each) for each in outcome.diagnostics]
    if outcome.analyzed is None:
        raise _refusal(found) if found else ShaderError(f"{outcome.given} holds no shader")
    language, checked = outcome.analyzed.analysis.options.language, coverage_of(outcome.diagnostics)[0].value
    blocks = _blocks(each.analysis for _, each in outcome.analyses)
    spirv = partial(_spirv, outcome, workspace, settings)
    return Shader(outcome.given, language, checked, found, blocks, spirv)


def _diagnostic(outcome: Outcome, found: problems.Diagnostic) -> Diagnostic:
    place = found.location.in_document
    (line, column), (end_line, end_column) = map(place.file.position, (place.start, place.end))
    path, severity = outcome.shown_path(place.file.path), found.severity.value
    message = well_formed(found.message)
    return Diagnostic(path, line + 1, column + 1, end_line + 1, end_column + 1, severity, found.code, message)


def _refusal(reasons: list[Diagnostic]) -> ShaderError:
    return ShaderError("\n".join(map(str, reasons)), reasons)


def _blocks(analyses: Iterable[Analysis]) -> dict[str, Block]:
    """A struct that two buffers lay out differently goes by their variables' names, so that neither is mistaken."""
    by_name: dict[str, list[tuple[str, Block]]] = defaultdict(list)
    for analysis, block in ((each, block) for each in analyses for block in each.blocks):
        data = block_data(block, analysis.language.printer)
        facts = data["name"], data["kind"], data["rule"], data["size"], data.get("remarks", [])
        made = Block(*facts, _members(data), partial(_dtype, analysis, block))
        by_name[block.name].append((block.variable.name if block.variable else "", made))
    result = {}
    for name, uses in by_name.items():
        if len({(each.size, _places(each.members)) for _, each in uses}) == 1:
            result[name] = uses[0][1]
        else:
            result.update({variable or name: each for variable, each in uses})
    return result


def _places(members: list[Member]) -> tuple[object, ...]:
    return tuple(
        (each.name, each.offset, each.array_stride, each.matrix_stride, each.row_major, _places(each.members))
        for each in members
    )


def _members(holder: dict[str, Any]) -> list[Member]:
    return [
        Member(
            name=each["name"],
            type=each["type"],
            offset=each["offset"],
            size=each["size"],
            align=each["align"],
            array_stride=each.get("arrayStride"),
            matrix_stride=each.get("matrixStride"),
            row_major=each.get("rowMajor", False),
            members=_members(each),
        )
        for each in holder["members"]
    ]


def _dtype(analysis: Analysis, block: symbols.Block, length: int) -> object:
    import numpy

    def work() -> object:
        if reason := why_not_expressible(block):
            raise ShaderError(f"'{block.name}' has no dtype: {reason}")
        if length < 0 or (length and not is_runtime_sized(block.struct)):
            raise ValueError(f"'{block.name}' cannot have a runtime array of length {length}")
        return dtype_of(block_record(Source(analysis, [block]), block, length), numpy.dtype)

    return isolated(work)


def _spirv(outcome: Outcome, workspace: Workspace, settings: Settings) -> bytes:
    from shader_lsp.api.linking import Linkers
    from shader_lsp.ide.views.backend import NoOutputError, require_checked, spirv_module

    assert outcome.analyzed
    if len(outcome.analyses) > 1:
        names = listed([name for name, _ in outcome.analyses])
        raise ShaderError(f"{outcome.given} holds several programs; load it with `program` set to {names}")
    plan, reasons = outcome.analyzed.plan, [each for each in outcome.diagnostics if each.severity == "error"]
    try:
        if not reasons:
            require_checked(outcome.diagnostics)
            return spirv_module(outcome.analyzed.analysis, Linkers(workspace, settings, [plan.path]).of(plan)).binary
    except NoOutputError as error:
        reasons = error.diagnostics
    raise _refusal([_diagnostic(outcome, each) for each in reasons])
