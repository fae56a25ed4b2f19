"""What several of these lints need."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.flow.assignments import UnsetRead
from shader_lsp.semantics.flow.components import spelled
from shader_lsp.semantics.flow.divergence import divergent_calls
from shader_lsp.semantics.flow.summaries import FunctionFlow, has_fault
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.symbols import Function, Variable
from shader_lsp.semantics.model.types import Scalar, Type, Vector
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Code, Fix, Problem
from shader_lsp.source.spans import Anchor, Span

_PARTS_SHOWN = 3


def quoted(parts: list[str]) -> str:
    """With the verb: `'a.x' and 'b' are`."""
    shown = [f"'{each}'" for each in parts[:_PARTS_SHOWN]]
    rest = [f"{len(parts) - _PARTS_SHOWN} more"] if len(parts) > _PARTS_SHOWN else []
    return f"{listed([*shown, *rest], 'and')} {'is' if len(parts) == 1 else 'are'}"


def parts_of(variable: Variable, mask: int) -> str:
    return quoted(spelled(variable.name, variable.type, mask))


def first_reads(reads: list[UnsetRead]) -> Collection[UnsetRead]:
    """One for each variable: one initializer mends them all."""
    return {read.variable: read for read in reversed(reads)}.values()


def is_entry_point(analysis: Analysis, flow: FunctionFlow) -> bool:
    return any(flow.function in (each.function, each.patch_function) for each in analysis.module.entry_points)


def is_all_known(analysis: Analysis, *roots: Function) -> bool:
    """Whether no error, missing include or function without a body may hide some of the code."""
    is_hidden = any(each.item.lacks_context or has_fault(each) for each in analysis.module.items)
    return not is_hidden and analysis.flow.reach(*roots).is_complete


def is_in_inactive_code(analysis: Analysis, name: str, anchor: Anchor | None = None) -> bool:
    """Whether code that an `#if` leaves out has the name, in one segment or in any. The host may define its macro."""
    pattern = re.compile(rf"{re.escape(name)}\b(?<!\w{re.escape(name)})")
    return any(
        pattern.search(inclusion.file.text, offset + start, offset + end)
        for segment, inclusion, offset in analysis.unit.placements
        if segment.inactive and (anchor is None or segment.anchor is anchor)
        for start, end in segment.inactive
    )


def direction_fix(flow: FunctionFlow, parameter: Variable) -> Fix | None:
    """Turns `out` into `inout`. A prototype would have to change too, so the caller rules one out."""
    if parameter.span is None:
        return None
    for token in reversed([each for each in flow.tokens if flow.name.end <= each.start < parameter.span.start]):
        if token.text == "out":
            return Fix(f"Make '{parameter.name}' an 'inout' parameter", flow.span(token), "out", "inout")
        if token.text in (",", "("):
            break
    return None


def zero_fix(analysis: Analysis, flow: FunctionFlow, variable: Variable) -> Fix | None:
    span, zero = variable.span, _zero(analysis, variable.type)
    if not span or not zero:
        return None
    after = bisect_left(flow.tokens, span.end, key=lambda token: token.start)
    # A jump to a later label may not pass over an initializer.
    if after == len(flow.tokens) or flow.tokens[after].text not in (",", ";") or variable in flow.assignments.in_cases:
        return None
    return Fix(f"Start '{variable.name}' at {zero}", span, variable.name, f"{variable.name} = {zero}")


def _zero(analysis: Analysis, type_: Type) -> str:
    printer = analysis.language.printer
    if isinstance(type_, Scalar):
        return "" if type_.flavor == "enum" or type_.bits != 32 else printer.number(type_, 0)
    return (
        printer.value(type_, (0,) * type_.components)
        if isinstance(type_, Vector) and _zero(analysis, type_.scalar)
        else ""
    )


def closing_brace(flow: FunctionFlow) -> Span:
    end = flow.definition.body.end
    return Span(flow.anchor, end - 1, end)


def divergent(
    analysis: Analysis,
    stages: Collection[Stage],
    operations: frozenset[str],
    code: Code,
    why: str,
    needs_all: Callable[[tree.Call], bool] = bool,
) -> Iterator[Problem]:
    """`needs_all` is asked only of calls of the `operations`."""
    if analysis.options.target is Target.WEBGPU:  # there it is a rule of the language
        return
    for entry in analysis.module.entry_points:
        if entry.stage in stages and analysis.flow.may_use(entry.function, operations):
            # A call that is reached in several ways is one fault.
            found = divergent_calls(analysis.flow, entry, operations, needs_all, code, why, analysis.own_segments)
            yield from {each.span: each for each in found}.values()
