"""Finds an order of a struct's members that takes less memory, and hints at it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from shader_lsp.ide.diagnostics import codes
from shader_lsp.ide.layout.structs import LaidOut, is_reliable, structs_in
from shader_lsp.ide.symbol_facts import per_item
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.layout import Cause, Layout, Placed, is_runtime_sized, layout_of, round_up
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.types import UINT8, Array, Member, Struct, contains
from shader_lsp.semantics.stretches import gathered
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.text import Location

_PINNING = frozenset(("offset", "bit_offset", "after_base"))
_ROW = 16  # no rule looks at more than where a member falls within 16 bytes, or within its own alignment


class Saving(NamedTuple):
    use: LaidOut
    order: tuple[Member, ...]
    size: int
    smaller_size: int

    @property
    def indices(self) -> list[int]:
        """The order, by each member's present index."""
        index_of = {member: index for index, member in enumerate(self.use.struct.members)}
        return [index_of[member] for member in self.order]


def savings(analysis: Analysis) -> Iterator[tuple[Saving, Location]]:
    """For the structs and blocks that the analysed file declares, each with the place of its name."""
    seen = set()
    for saving in gathered(analysis.module.items, _all_savings):
        struct = saving.use.struct
        location = analysis.declaration_of(struct)
        if struct not in seen and location and location.file.path == analysis.file.path:
            seen.add(struct)
            yield saving, location


def order_hints(analysis: Analysis) -> Iterator[Diagnostic]:
    code = codes.SMALLER_ORDER
    for (use, _, size, smaller), location in savings(analysis):
        message = f"{size} bytes, could be {smaller} with the members in another order ({use.block.rules.name})"
        yield Diagnostic(code.name, code.severity, message, location)


def _all_savings(items: list[CheckedItem]) -> Iterator[Saving]:
    return (each for checked in items if checked.blocks for each in _savings(checked))


@per_item
def _savings(checked: CheckedItem) -> list[Saving]:
    uses = (use for block in checked.blocks if not block.remark for use in structs_in(block))
    return [saving for use in uses if is_free(use) and (saving := smaller_order(use))]


def is_free(use: LaidOut) -> bool:
    """Whether the order alone decides the offsets."""
    struct = use.struct
    is_pinned = any(each.cause is Cause.EXPLICIT_OFFSET for each in use.layout.members)
    if (
        is_pinned
        or not is_reliable(struct)
        or not all(each.name for each in struct.members)
        or any(_PINNING.intersection(each.qualifiers.layout) for each in struct.members)
    ):
        return False
    return not any(is_runtime_sized(member.type) for member in struct.members[:-1]) and not contains(
        struct, lambda part: isinstance(part, Array) and part.specialized_length is not None
    )


def smaller_order(use: LaidOut) -> Saving | None:
    """Takes, again and again, the member that needs the least padding. That is quick, and nearly always the best."""
    members = list(use.layout.members)
    tail = [members.pop().member] if is_runtime_sized(use.struct) else []
    size = footprint(use.struct, use.layout)
    if size == sum(each.size for each in members):
        return None
    alike: dict[object, deque[Placed]] = {}
    for placed in members:
        alike.setdefault((type(placed.member.type), placed.size, placed.align), deque()).append(placed)
    period = max([_ROW, *(each.align for each in members)])

    @cache
    def padding(member: Member, start: int) -> int:
        filler = Member("", UINT8, None, Qualifiers(layout={"size": period + start}))
        return in_order(use, (filler, member)).members[1].padding

    models = {key: group[0] for key, group in alike.items()}
    order, end = [], 0

    def cost(key: object) -> tuple[int, ...]:
        model = models[key]
        return padding(model.member, end % period), -model.align, model.size % _ROW > 0, -min(model.size, _ROW)

    while alike:
        key = min(alike, key=cost)
        end += cost(key)[0] + models[key].size
        order.append(alike[key].popleft().member)
        if not alike[key]:
            del alike[key]
    result = (*order, *tail)
    smaller = footprint(use.struct, in_order(use, result))
    return Saving(use, result, size, smaller) if smaller < size else None


def footprint(struct: Struct, layout: Layout) -> int:
    """With the padding that follows it wherever it is put."""
    return layout.size if is_runtime_sized(struct) else round_up(layout.size, layout.align)


def in_order(use: LaidOut, members: tuple[Member, ...]) -> Layout:
    """The layout that the struct would have with these members."""
    return layout_of(replace(use.struct, members=members), use.block.rules, use.is_row_major)
