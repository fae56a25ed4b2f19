"""Reorders a struct or block in the whole workspace: every copy of it changes, or none does."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

from shader_lsp.ide.inactive_branches import all_variants_showing
from shader_lsp.ide.layout.optimize_order import footprint, savings
from shader_lsp.ide.layout.structs import laid_out_structs
from shader_lsp.ide.layout.table import block_layout
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.offer import QUICK_FIX, Offer
from shader_lsp.ide.refactoring.reordering.order_uses import OrderUses
from shader_lsp.ide.refactoring.reordering.reorder import rewritten
from shader_lsp.ide.refactoring.reordering.struct_copies import Copy, copies_of
from shader_lsp.ide.refactoring.speculative_edits import (
    RefusalError,
    Replacement,
    Steps,
    after_edits,
    computed,
    new_error,
    where,
)
from shader_lsp.ide.symbol_target import place_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import descend, is_runtime_sized
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import Struct, innermost
from shader_lsp.source.text import Location

_HOST_WARNING = "Offsets will change: the host's code must follow."


def reorder_offers(analysis: Analysis, selection: Location) -> list[Offer]:
    """Those for the names on the selected lines. It is quick, as it looks at no other unit."""
    found, last = [], selection.file.line_of(selection.end)
    for saving, name in (each for each in savings(analysis) if selection.line <= each[1].line <= last):
        title = f"Reorder '{name.text}' from {saving.size} to {saving.smaller_size} bytes (host code must follow)"
        edits = partial(reorder_everywhere, analysis, name.start)
        offer = Offer(title, QUICK_FIX, "reorder", edits, warning=_HOST_WARNING)
        try:
            rewritten(analysis, saving.use.struct, name, saving.indices)
            OrderUses(analysis, [place_of(name)]).check_none()
        except RefusalError as refusal:
            offer = offer._replace(refusal=str(refusal))
        found.append(offer)
    return found


def reorder_everywhere(analysis: Analysis, offset: int, readers: Readers) -> Steps[list[Replacement]]:
    """For the struct whose name starts at the offset."""
    saving, name = next((each for each in savings(analysis) if each[1].start == offset), (None, None))
    if saving is None or name is None:
        raise RefusalError("there is no longer a smaller order here")
    copies = yield from copies_of(Copy(analysis, saving.use.struct, name), saving, readers)
    replacements = [rewritten(*copy, saving.indices) for copy in copies]
    places = {place_of(copy.name) for copy in copies}
    units = {id(copy.analysis): copy.analysis for copy in copies}
    twins = readers.workspace.files.programs.twins
    replacements += [Replacement(twin, text) for place, text in replacements for twin in twins(place)]
    for twin in (each for copy in copies for each in twins(copy.name)):
        places.add(place_of(twin))
        units |= {id(each): each for each in (yield from readers.alone(twin.file.path))}
    for copy in copies:
        units |= {id(each): each for each in (yield from readers.of(copy.name.file.path, copy.struct.name))}
    variants = yield from all_variants_showing([*units.values()], lambda it: OrderUses(it, places).places_to_show())
    for unit in (*units.values(), *variants):
        yield None
        uses = OrderUses(unit, places)
        uses.check_none()
        after = yield from computed(partial(after_edits, unit, replacements))
        _check_harmless(unit, after)
        for other in (each for group in (yield from readers.other_stages(unit)) for each in group):
            _check_bindings(unit, after, other, replacements)
    return readers.in_real_files(replacements)


def _check_harmless(before: Analysis, after: Analysis) -> None:
    """No error or caveat may come of it, and no block may grow, as one under another rule might."""
    if error := new_error(before, after, same_lines=False):
        raise RefusalError(f"that would cause an error {where(error.location)}: {error.message}")
    for old, new in zip(before.blocks, after.blocks, strict=False):
        if new.remark and new.remark != old.remark:
            raise RefusalError(f"compilers would no longer agree on '{old.name}' {_place(before, old)}")
    sizes = {_key(each.block, each.struct): footprint(each.struct, each.layout) for each in laid_out_structs(before)}
    for each in laid_out_structs(after):
        size = footprint(each.struct, each.layout)
        if size > sizes.get(_key(each.block, each.struct), size):
            raise RefusalError(f"'{each.block.name}' {_place(after, each.block)} would grow")


def _key(block: Block, struct: Struct) -> Hashable:
    return block.name, block.rules, struct.name


def _place(analysis: Analysis, block: Block) -> str:
    return where(analysis.declaration_of(block.variable or block.struct))


def _check_bindings(own: Analysis, after: Analysis, other: Analysis, replacements: Sequence[Replacement]) -> None:
    """Whatever its names, a block at the same binding in another stage must find the same values where it looks."""
    if other.unit.root.path == own.unit.root.path or own.options.target is Target.D3D:
        return  # Direct3D gives each stage its own registers
    if Stage.COMPUTE in (own.options.stage, other.options.stage):
        return  # it is a pipeline by itself, whatever its file's name
    for old, new in zip(own.blocks, after.blocks, strict=False):
        binding = _binding(own, old)
        twins = [index for index, each in enumerate(other.blocks) if binding and _binding(other, each) == binding]
        moves = _moves(old, new) if twins else {}
        if all(start == end for (start, _), end in moves.items()):
            continue
        other_after = after_edits(other, replacements)
        for twin, new_twin in ((other.blocks[index], other_after.blocks[index]) for index in twins):
            theirs = _moves(twin, new_twin)
            if (is_runtime_sized(twin.struct) and theirs != moves) or not _move_together(moves, theirs):
                raise RefusalError(f"'{twin.name}' {_place(other, twin)} has the same binding, but other members")


def _binding(analysis: Analysis, block: Block) -> Hashable:
    if block.variable is None:
        return None
    qualifiers = block.variable.qualifiers
    if "push_constant" in qualifiers.layout:
        return "push constant"
    if "binding" in qualifiers.layout:
        return qualifiers.storage, qualifiers.layout.get("set") or 0, qualifiers.layout["binding"]
    return block.name if analysis.options.target is Target.OPENGL else None


def _moves(old: Block, new: Block) -> dict[tuple[int, int], int]:
    """By the offset and size of each value: its new offset."""
    offsets = {path: offset for path, offset, _ in _values(new)}
    return {(offset, size): offsets.get(path, offset) for path, offset, size in _values(old)}


def _values(block: Block) -> Iterator[tuple[tuple[str, ...], int, int]]:
    for path, placed in descend(block_layout(block)):
        if not isinstance(innermost(placed.member.type), Struct):
            yield tuple(each.name for each in (*path, placed.member)), placed.offset, max(placed.size, 1)


def _move_together(ours: dict[tuple[int, int], int], theirs: dict[tuple[int, int], int]) -> bool:
    """Whether values that overlap are shifted by the same amount."""
    shifts: dict[int, list[tuple[int, int]]] = {}
    for (start, size), new in theirs.items():
        shifts.setdefault(new - start, []).append((start, start + size))
    return not any(
        start < end and first < start + size
        for (start, size), new in ours.items()
        for shift, ranges in shifts.items()
        if shift != new - start
        for first, end in ranges
    )
