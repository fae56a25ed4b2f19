"""Each block as rows of 16 bytes, under each of its language's rules: all that an editor needs to draw it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from shader_lsp.ide.hover.layout import explain
from shader_lsp.ide.layout.byte_ranges import ROW_BYTES, Fold, Piece, byte_ranges, row_start
from shader_lsp.ide.layout.table import caveats, size_phrase
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import SCALAR, STD140, Cause, Rules, layout_of
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import Member, Numeric
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source.phrases import counted
from shader_lsp.source.text import Location

Json = dict[str, Any]

MOST_PIECES = 1000  # of one block under one rule
_MOST_EMPTY_BYTES = 3 * ROW_BYTES
_YARDSTICKS = (SCALAR, STD140)  # for a language that has one rule only


def layout_picture(analysis: Analysis, place: Callable[[Location], object]) -> Json:
    """docs/server.md describes the result. `place` writes a location as the editor wants it."""

    def declaration(location: Location | None) -> object:
        return place(location) if location else None

    def describe(block: Block) -> Json:
        numbers: dict[Member, int] = {}
        others = [rules for rules in analysis.language.layout_rules if rules.name != block.rules.name]
        all_rules = [block.rules, *(others or _YARDSTICKS)]
        layouts = [_picture(block, rules, analysis.language.printer, numbers) for rules in all_rules]
        return {
            "name": block.name,
            "kind": block.kind,
            "remarks": [remark for remark in (block.remark, *caveats(block.struct)) if remark],
            "location": declaration(analysis.declaration_of(block.struct)),
            "members": [
                {"name": each.name or "(unnamed)", "location": declaration(analysis.declaration_of(each))}
                for each in numbers
            ],
            "layouts": layouts,
        }

    return {"rowBytes": ROW_BYTES, "blocks": [describe(block) for block in analysis.blocks]}


def _picture(block: Block, rules: Rules, printer: TypePrinter, numbers: dict[Member, int]) -> Json:
    """`numbers` gains each member that is drawn; the pictures of a block share it."""
    layout = layout_of(block.struct, rules, block.is_row_major)
    ranges = byte_ranges(layout, rules)
    shown = list(islice(ranges, MOST_PIECES))
    if beyond := next(ranges, None):
        shown.append(Fold(row_start(beyond.offset), None, "the rest is too much to draw"))
    pieces = [each for each in shown if isinstance(each, Piece)]
    folds = {each.offset: each for each in shown if isinstance(each, Fold)}
    end = min((fold.offset for fold in folds.values() if fold.end is None), default=layout.size)
    return {
        "rule": rules.name,
        "size": layout.size,
        "summary": size_phrase(block.struct, layout),
        "pieces": [_piece(piece, rules, printer, numbers) for piece in pieces],
        "rows": list(_rows(pieces, folds, end)),
    }


def _piece(piece: Piece, rules: Rules, printer: TypePrinter, numbers: dict[Member, int]) -> Json:
    step, type_name = piece.step, printer.type(piece.type)
    return {
        "holders": [numbers.setdefault(member, len(numbers)) for member in step.holders],
        "member": numbers.setdefault(step.placed.member, len(numbers)),
        "path": f"{step.path}, {piece.part}" if piece.part else step.path,
        "caption": " · ".join(filter(None, [step.holder.path if step.holder else "", step.indices, piece.part]))
        or type_name,
        "type": type_name,
        "offset": piece.offset,
        "size": piece.size,
        "componentSize": piece.size // piece.type.components if isinstance(piece.type, Numeric) else piece.size,
        "reason": explain(step.placed, rules, printer),
    }


def _rows(pieces: list[Piece], folds: dict[int, Fold], end: int) -> Iterator[Json]:
    occupants: dict[int, list[tuple[int, Piece]]] = defaultdict(list)
    for number, piece in enumerate(pieces):
        for offset in range(row_start(piece.offset), piece.offset + piece.size, ROW_BYTES):
            occupants[offset].append((number, piece))
    stops = sorted({*occupants, *folds, end})
    offset = 0
    while offset < end or offset in folds:
        if fold := folds.get(offset):
            yield {"offset": offset, "fold": fold.text, "size": fold.end and fold.end - offset}
            if fold.end is None:
                return
            offset = fold.end
            continue
        empty = 0 if offset in occupants else row_start(stops[bisect_right(stops, offset)]) - offset
        if empty > _MOST_EMPTY_BYTES:
            yield {"offset": offset, "fold": f"{counted(empty, 'byte')} of padding", "size": empty}
            offset += empty
        else:
            yield {"offset": offset, "cells": list(_cells(occupants[offset], offset, min(offset + ROW_BYTES, end)))}
            offset += ROW_BYTES


def _cells(occupants: list[tuple[int, Piece]], start: int, end: int) -> Iterator[Json]:
    """The part of each piece that lies in the row, and the padding around them."""
    covered = start
    for number, piece in sorted(occupants, key=lambda each: each[1].offset):
        first, last = max(piece.offset, start), min(piece.offset + piece.size, end)
        if first > covered:
            yield {"offset": covered, "size": first - covered}
        overlap = {"overlaps": True} if first < covered and piece.step.placed.cause is not Cause.SHARED_WORD else {}
        yield {"offset": first, "size": last - first, "piece": number, **overlap}
        covered = max(covered, last)
    if end > covered:
        yield {"offset": covered, "size": end - covered}
