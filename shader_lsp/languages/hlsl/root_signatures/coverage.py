"""Whether an entry point's root signature gives it every resource that it uses."""

from bisect import insort
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.root_signatures.model import ALL, Range, RootSignature
from shader_lsp.languages.hlsl.root_signatures.parser import parse
from shader_lsp.languages.hlsl.root_signatures.vocabulary import STAGES
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.types import Image, Struct, Type, innermost
from shader_lsp.source.problems import Note, Problem, Severity
from shader_lsp.source.spans import Span

_DOUBTFUL = replace(hlsl_codes.UNBOUND_RESOURCE, severity=Severity.WARNING)
_NEEDING_TABLES = ("TextureBuffer", "AppendStructuredBuffer", "ConsumeStructuredBuffer", "FeedbackTexture")


class Use(NamedTuple):
    """A resource that an entry point uses."""

    name: str
    type: Type | None  # of a cbuffer or tbuffer, its struct; None for `$Globals`
    span: Span | None
    letter: str
    space: int
    register: int | None  # None if DXC chooses it
    length: int | None  # how many registers it takes; None for an array with no bound
    is_certain: bool  # False if the optimizer may remove it
    is_counted: bool = False  # the counter of a structured buffer is used


def coverage_problems(
    text: str, where: Span, stage: Stage | None, uses: list[Use], *, is_library: bool
) -> Iterator[Problem]:
    """DXC does not compare the two in a library, so there they only get warnings."""
    if not isinstance(signature := parse(text), RootSignature):
        return
    ranges: dict[tuple[str, int], list[Range]] = {}
    for each in signature.ranges():
        ranges.setdefault((each.letter, each.space), []).append(each)
    groups: dict[tuple[str, int], list[Use]] = {}
    for use in uses:
        groups.setdefault((use.letter, use.space), []).append(use)
    for key, group in groups.items():
        for use in _with_registers(group):
            if message := _denial(signature, use, stage) or _fault(use, ranges.get(key, []), stage):
                code = hlsl_codes.UNBOUND_RESOURCE if use.is_certain and not is_library else _DOUBTFUL
                yield Problem(code, message, where, (Note("declared here", use.span),) if use.span else ())


def _with_registers(group: list[Use]) -> list[Use]:
    """Works out the registers that DXC chooses, unless the optimizer has a say: the first free ones, in order."""
    if not all(each.is_certain and each.length for each in group):
        return group
    taken = sorted((each.register, each.length or 0) for each in group if each.register is not None)
    placed = []
    for use in group:
        first, length = 0, use.length or 0
        if use.register is None:
            for register, count in taken:
                if register < first + length:
                    first = max(first, register + count)
            insort(taken, (first, length))
        placed.append(use._replace(register=first) if use.register is None else use)
    return placed


def _denial(signature: RootSignature, use: Use, stage: Stage | None) -> str:
    flag = f"DENY_{STAGES[stage]}_SHADER_ROOT_ACCESS" if stage in STAGES else ""
    is_denied = any(each.text == flag for each in signature.flags)
    return f"the shader uses '{use.name}', but its root signature has '{flag}'" if is_denied else ""


def _fault(use: Use, ranges: list[Range], stage: Stage | None) -> str:
    """`ranges` are those of its letter and space."""
    space = f" of space {use.space}" if use.space else ""
    if use.register is None:
        what, holding = f"a '{use.letter}' register{space}", ranges
    else:
        last = use.register + (use.length or 1) - 1
        what = f"{use.letter}{use.register}" + f" to {use.letter}{last}" * (last > use.register) + space
        holding = [each for each in ranges if each.first <= use.register and last <= each.last]
    if not holding:
        lack = "in one range" if use.register is not None and (use.length or 1) > 1 else ""
        return f"'{use.name}' needs {what}, which the root signature does not give {lack}".rstrip()
    own = f"SHADER_VISIBILITY_{STAGES[stage]}" if stage in STAGES else ALL
    visible = [each for each in holding if stage is None or each.visibility in (ALL, own)]
    if not visible:
        return f"'{use.name}' needs {what}, which the root signature gives only with '{holding[0].visibility}'"
    if use.register is None or any(each.is_in_table for each in visible):
        return ""
    if use.is_counted:
        return f"'{use.name}' needs a 'DescriptorTable': a root descriptor has no counter"
    if _needs_table(use):
        return f"'{use.name}' needs a 'DescriptorTable': a root descriptor is only for a raw or plain structured buffer"
    return ""


def _needs_table(use: Use) -> bool:
    if use.type is None or use.letter not in "tu":
        return False
    element = innermost(use.type)
    row = objects.row_of(element)
    return isinstance(element, Image | Struct) or bool(row and row.name.startswith(_NEEDING_TABLES))
