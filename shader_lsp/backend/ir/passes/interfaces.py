"""Brings the inputs and outputs of each stage into the form that Vulkan asks for."""

from collections.abc import Mapping
from dataclasses import replace

from shader_lsp.backend.ir.builder import known_integer
from shader_lsp.backend.ir.model import Constant, Global, Program, Space, instructions, interface_of
from shader_lsp.backend.ir.shapes import with_innermost
from shader_lsp.semantics.layout import SCALAR, layout_of, round_up
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.types import INT, Array, Member, Numeric, Struct, Type, contains, innermost

# The stages at both ends of a link must agree on these, and declaring them asks nothing of the device.
_ALWAYS_KEPT = ("", "Position", "PointSize", "ClipDistance", "CullDistance")


def _members(variable: Global) -> tuple[Member, ...]:
    is_passed = variable.type.is_block and variable.type.space in (Space.INPUT, Space.OUTPUT)
    return block.members if is_passed and isinstance(block := innermost(variable.type.pointee), Struct) else ()


def drop_unused_builtins(program: Program) -> None:
    """A built-in block lists the members of every extension, and each would need its capability."""
    for variable in program.globals:
        members = _members(variable)
        if all(member.qualifiers.builtin in _ALWAYS_KEPT for member in members):
            continue
        uses = [each for owner in program.functions for each in instructions(owner.body) if variable in each.operands]
        step = 1 + isinstance(variable.type.pointee, Array)
        if any(each.op != "access" or len(each.operands) <= step for each in uses):
            continue
        used = {known_integer(each.operands[step]) for each in uses}
        kept = [at for at, member in enumerate(members) if at in used or member.qualifiers.builtin in _ALWAYS_KEPT]
        kept = kept or [0]
        for each in uses:
            each.operands[step] = Constant(INT, kept.index(known_integer(each.operands[step]) or 0))
        block = innermost(variable.type.pointee)
        assert isinstance(block, Struct)
        block = replace(block, members=tuple(members[at] for at in kept))
        variable.type = replace(variable.type, pointee=with_innermost(variable.type.pointee, block))


def complete_flags(program: Program) -> None:
    for entry in program.entries:
        for variable in interface_of(entry):
            space = variable.type.space
            if space is Space.OUTPUT and "invariant_all" in entry.modes:
                variable.qualifiers = _with_flag(variable.qualifiers, "invariant")
            # Vulkan interpolates neither integers nor doubles, and wants that said.
            is_plain = space is Space.INPUT and not variable.type.is_block and not variable.is_arrayed
            if entry.stage is Stage.FRAGMENT and is_plain and is_discrete(variable.type.pointee):
                variable.qualifiers = _with_flag(variable.qualifiers, "flat")


def complete_feedback(program: Program) -> None:
    """Each output that is captured must name its buffer, and that buffer's stride."""
    for entry in program.entries:
        captured: dict[int, list[Global]] = {}
        for variable in interface_of(entry):
            layouts = _layouts(variable)
            if any("xfb_offset" in layout or "xfb_stride" in layout for layout in layouts):
                buffer = next((layout["xfb_buffer"] for layout in layouts if "xfb_buffer" in layout), 0)
                captured.setdefault(buffer or 0, []).append(variable)
        for buffer, variables in captured.items():
            stride = entry.modes.get(f"xfb_stride {buffer}") or _least_stride(variables)
            for variable in variables:
                layout = {**variable.qualifiers.layout, "xfb_buffer": buffer, "xfb_stride": stride}
                variable.qualifiers = replace(variable.qualifiers, layout=layout)


def _layouts(variable: Global) -> list[Mapping[str, int | None]]:
    return [variable.qualifiers.layout, *(member.qualifiers.layout for member in _members(variable))]


def _least_stride(variables: list[Global]) -> int:
    parts = [(each.type.pointee, each.qualifiers) for each in variables]
    parts += [(member.type, member.qualifiers) for each in variables for member in _members(each)]
    placed = [
        (offset, layout_of(type_, SCALAR))
        for type_, given in parts
        if (offset := given.layout.get("xfb_offset")) is not None
    ]
    end = max((offset + layout.size for offset, layout in placed), default=0)
    return round_up(end, max((layout.align for _, layout in placed), default=1))


def _with_flag(qualifiers: Qualifiers, flag: str) -> Qualifiers:
    return replace(qualifiers, flags=qualifiers.flags | {flag})


def is_discrete(type_: Type) -> bool:
    return contains(
        type_, lambda part: isinstance(part, Numeric) and (part.scalar.is_integer or part.scalar.bits == 64)
    )
