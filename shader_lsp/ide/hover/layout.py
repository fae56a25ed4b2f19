"""The part of a hover that says how a block, struct or member lies in memory, and why."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile, islice
from typing import NamedTuple

from shader_lsp.ide.layout.table import block_layout, caveats, narrow_table_lines, rows_of, size_phrase
from shader_lsp.ide.markup import Code, Part, Sentence, quote
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import Cause, Layout, Placed, Rules, descend
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Block, Symbol
from shader_lsp.semantics.model.types import Array, Matrix, Member, Struct, Type, contains, innermost
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source.phrases import counted, listed, with_article

_ROWS_SHOWN = 120
_WIDTH = 64  # columns that fit in a hover of VS Code
_PLACES_SHOWN = 4
_MEMBERS_SEARCHED = 20_000


class _Place(NamedTuple):
    block: Block
    label: str  # how the member is reached from the block
    placed: Placed
    offset: int


def struct_parts(analysis: Analysis, struct: Struct, through: Symbol | None = None) -> list[Part]:
    """One table for each way that the struct is laid out; only its own, if seen `through` a block's variable."""
    printer = analysis.language.printer
    parts: list[Part] = []
    uses: dict[tuple[Rules, Layout], list[Block]] = {}
    chosen = [each for each in analysis.blocks if through and each.variable is through] or analysis.blocks
    struct = next((each.struct for each in chosen if each.lays_out(struct)), struct)
    for block in _for_both_targets(chosen):
        if block.struct is struct:
            uses.setdefault((block.rules, block_layout(block)), []).append(block)
        for placed in _members_of(block, struct):
            if innermost(placed.member.type) is struct:
                uses.setdefault((block.rules, placed.layout.innermost), []).append(block)
    for (rules, layout), blocks in uses.items():
        own = next((block for block in blocks if block.struct is struct), None)
        names = list(dict.fromkeys(quote(block.name) for block in blocks))
        where = own.kind[0].upper() + own.kind[1:] if own else f"In {listed(names, 'and')}"
        aligned = "" if own else f", aligned to {layout.align}"
        parts.append(Sentence(f"{where}: **{rules.name}**, {size_phrase(struct, layout, quote)}{aligned}"))
        parts.append(_table(layout, printer))
        parts += map(Sentence, dict.fromkeys(block.remark for block in blocks if block.remark))
    return [*parts, *map(Sentence, caveats(struct))] if parts else []


def _for_both_targets(blocks: Iterable[Block]) -> Iterator[Block]:
    """A block whose offsets depend on a guessed target is followed by what the other target makes of it."""
    for block in blocks:
        yield block
        if (other := block.other_target) and other.rules:
            yield replace(block, rules=other.rules, kind=f"{block.kind} on {other.name}", remark="", other_target=None)


def _members_of(block: Block, holder: Struct) -> Iterator[Placed]:
    if contains(block.struct, lambda part: part is holder):
        yield from (placed for _, placed in islice(descend(block_layout(block)), _MEMBERS_SEARCHED))


def _table(layout: Layout, printer: TypePrinter) -> Code:
    rows = rows_of(layout)
    lines = narrow_table_lines(rows[:_ROWS_SHOWN], printer, _WIDTH)
    if len(rows) > _ROWS_SHOWN:
        lines.append(f"... and {counted(len(rows) - _ROWS_SHOWN, 'more row')} in the layout view")
    return Code("\n".join(lines), "shader-layout")  # the VS Code extension colours it; others show plain text


def member_parts(analysis: Analysis, member: Member, access: tree.Expression | None) -> list[Part]:
    """`access` is the expression under the cursor; if it names one place in a block, that alone is shown."""
    places = list(_accessed_places(analysis, member, access)) or list(_all_places(analysis, member))
    parts: list[Part] = []
    for place in places[:_PLACES_SHOWN]:
        parts += _describe(place, analysis.language.printer)
    if len(places) > _PLACES_SHOWN:
        parts.append(Sentence(f"And in {counted(len(places) - _PLACES_SHOWN, 'more place')}."))
    remarks = [remark for block, *_ in places for remark in (block.remark, *caveats(block.struct)) if remark]
    return [*parts, *map(Sentence, dict.fromkeys(remarks))]


def _all_places(analysis: Analysis, member: Member) -> Iterator[_Place]:
    for block in _for_both_targets(analysis.blocks):
        for path, placed in islice(descend(block_layout(block)), _MEMBERS_SEARCHED):
            if placed.member is block.resized.get(member, member):
                label = "".join(f"{step.name}{'[0]' * _rank(step.type)}." for step in path if step.name) + member.name
                yield _Place(block, label, placed, placed.offset)


def _rank(type_: Type) -> int:
    return 1 + _rank(type_.element) if isinstance(type_, Array) else 0


def _accessed_places(analysis: Analysis, member: Member, access: tree.Expression | None) -> Iterator[_Place]:
    """Follows `block.lights[2].color`, taking element 0 where an index is not constant."""
    steps: list[tree.Field | tree.Index] = []
    while isinstance(access, tree.Field | tree.Index):
        steps.insert(0, access)
        access = access.operand
    for block in _for_both_targets(analysis.blocks) if access else ():
        layout, offset, label, placed, rest = block_layout(block), 0, "", None, steps
        variable = access.variable if isinstance(access, tree.Name) else None
        if variable and variable in block.member_variables:
            placed = layout.members[block.member_variables.index(variable)]
            layout, offset, label = placed.layout, placed.offset, f".{variable.name}"
        elif isinstance(access, tree.Dereference) or (variable and variable is block.variable):
            # In an array of blocks, each is a buffer of its own.
            rest = list(dropwhile(lambda step: isinstance(step, tree.Index), steps))
            if not (rest and block.lays_out(rest[0].operand.type)):
                continue
        else:
            continue
        for step in rest:
            if isinstance(step, tree.Field):
                placed = layout.members[step.index]
                layout, offset, label = placed.layout, offset + placed.offset, f"{label}.{placed.member.name}"
                label = label.removesuffix(".")
            else:
                index = step.index.constant if isinstance(step.index.constant, int) else 0
                offset += index * (layout.array_stride or 0)
                layout, label = layout.element or layout, f"{label}[{index}]"
        if placed and placed.member is block.resized.get(member, member):
            yield _Place(block, label[1:], placed, offset)


def _describe(place: _Place, printer: TypePrinter) -> list[Part]:
    block, label, placed, offset = place
    layout, type_ = placed.layout, placed.member.type
    is_open = isinstance(type_, Array) and type_.length is None
    facts = [f"**offset {offset}**", "size set by the buffer" if is_open else f"size {placed.size}"]
    facts.append(f"alignment {placed.align}")
    if layout.array_stride is not None:
        facts.append(f"array stride {layout.array_stride}")
    if layout.matrix_stride is not None:
        facts.append(f"{'row' if layout.is_row_major else 'column'} stride {layout.matrix_stride}")
    where = f"In {quote(block.name)}" if label == placed.member.name else f"As {quote(label)} in {quote(block.name)}"
    summary = f"{where} ({block.rules.name}): {', '.join(facts)}"
    parts: list[Part] = [Sentence(f"{summary}  \n{explain(placed, block.rules, printer)}")]
    return [*parts, _table(layout.innermost, printer)] if layout.members else parts


def explain(placed: Placed, rules: Rules, printer: TypePrinter) -> str:
    """Why the member landed where it did."""
    type_ = placed.member.type
    if placed.cause is Cause.TYPE:
        reason = f"{with_article(quote(printer.type(type_)))} aligns to {placed.align}"
    else:
        kind = "an array" if isinstance(type_, Array) else "a matrix" if isinstance(type_, Matrix) else "a struct"
        reason = placed.cause.value.format(rule=rules.name, kind=kind, align=placed.align)
    if placed.padding < 0:
        gap = "it starts before the end of the member declared before it"
    else:
        gap = f"{counted(placed.padding, 'byte')} of padding before it" if placed.padding else "no padding before it"
    sentence = f"{reason[0].upper()}{reason[1:]}; {gap}."
    element = placed.layout.element
    if element and (spare := (placed.layout.array_stride or 0) - element.size) > 0:
        sentence += f" Each element is followed by {counted(spare, 'byte')} of padding."
    return sentence
