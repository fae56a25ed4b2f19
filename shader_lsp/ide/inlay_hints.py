"""Labels that an editor shows within the code: offsets and padding, inferred types, and parameter names."""

from collections.abc import Collection, Iterator
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from shader_lsp import languages
from shader_lsp.ide.brackets import member_end, partner, split_at_commas
from shader_lsp.ide.cursor import own_items
from shader_lsp.ide.layout.structs import LaidOut, laid_out_structs
from shader_lsp.ide.layout.table import size_phrase
from shader_lsp.ide.symbol_facts import per_item
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.layout import Layout, Placed
from shader_lsp.semantics.model.symbols import Function, Role, Variable
from shader_lsp.semantics.model.types import Array, Member, Struct, is_error
from shader_lsp.source.phrases import counted
from shader_lsp.syntax.nodes import Token


class InlayKind(Enum):
    OFFSET = "offset"
    TYPE = "type"
    PARAMETER = "parameter"


class Inlay(NamedTuple):
    offset: int
    label: str
    kind: InlayKind


def inlay_hints(analysis: Analysis, start: int, end: int, kinds: Collection[InlayKind]) -> list[Inlay]:
    uses: dict[object, list[LaidOut]] = {}
    for use in laid_out_structs(analysis) if InlayKind.OFFSET in kinds else ():
        for part in (use.struct, *use.struct.members):
            uses.setdefault(part, []).append(use)
    found = {}
    for checked, base in own_items(analysis):
        tokens = checked.item.tokens
        if base + tokens[0].start <= end and start <= base + tokens[-1].end:
            for each in (*_in_code(checked, analysis), *_offsets(checked, uses)):
                if each.kind in kinds and start <= base + each.offset <= end:
                    found[base + each.offset, each.kind.value] = each._replace(offset=base + each.offset)
    return [found[key] for key in sorted(found)]


@per_item
def _token_indices(checked: CheckedItem) -> dict[int, int]:
    return {token.start: index for index, token in enumerate(checked.item.tokens) if token.spelled is None}


@per_item
def _in_code(checked: CheckedItem, analysis: Analysis) -> list[Inlay]:
    tokens, ide_support = checked.item.tokens, languages.ide_support_for(analysis.language.name)
    result: list[Inlay] = []
    for reference in checked.references:
        symbol, index = reference.symbol, _token_indices(checked).get(reference.start)
        if not reference.is_written or index is None or index + 2 >= len(tokens):
            continue
        if isinstance(symbol, Function) and reference.role is Role.USE:
            result += _parameter_names(symbol, tokens, index + 1, ide_support.is_method(symbol))
        elif isinstance(symbol, Variable) and reference.role is Role.DEFINITION and not is_error(symbol.type):
            sign, after = tokens[index + 1], tokens[index + 2]
            if ide_support.omits_type(sign.text):
                result.append(Inlay(reference.end, f": {analysis.language.printer.type(symbol.type)}", InlayKind.TYPE))
            elif (sign.text, after.text) == ("[", "]") and isinstance(symbol.type, Array) and symbol.type.length:
                result += [Inlay(sign.end, str(symbol.type.length), InlayKind.TYPE)] if sign.spelled is None else []
    return result


def _parameter_names(function: Function, tokens: list[Token], opener: int, is_method: bool) -> Iterator[Inlay]:
    closer = partner(tokens, opener) if tokens[opener].text == "(" else None
    parameters = function.parameters[is_method:]
    # The names in `dot(a, b)` or `clamp(x, low, high)` would tell nobody anything.
    if closer is None or (function.operation and len(parameters) < 3):
        return
    boundary = tokens[opener]
    for parameter, argument in zip(parameters, split_at_commas(tokens[opener + 1 : closer]), strict=False):
        if not argument:
            return
        is_telling = len(parameter.name) > (1 if function.operation else 0)
        is_evident = argument[-1].text.lower().strip("_").endswith(parameter.name.lower().strip("_"))
        if is_telling and not is_evident and argument[0].start >= boundary.end:
            yield Inlay(argument[0].start, f"{parameter.name}:", InlayKind.PARAMETER)
        boundary = argument[-1]


def _offsets(checked: CheckedItem, uses: dict[object, list[LaidOut]]) -> Iterator[Inlay]:
    if not uses:
        return
    declared = [each for each in checked.references if each.role is Role.DEFINITION and each.is_written]
    starts = sorted(each.start for each in declared if isinstance(each.symbol, Member))
    following = dict(pairwise(starts))
    for reference in declared:
        symbol, index = reference.symbol, _token_indices(checked).get(reference.start)
        if not isinstance(symbol, Struct | Member) or symbol not in uses or index is None:
            continue
        if isinstance(symbol, Struct):
            labels = [(use, size_phrase(symbol, use.layout)) for use in uses[symbol] if use.struct is symbol]
            yield Inlay(reference.end, _by_rule(labels, always=True), InlayKind.OFFSET)
        else:
            last = checked.item.tokens[member_end(checked.item.tokens, index, following.get(reference.start))]
            places = ((use, each) for use in uses[symbol] for each in use.layout.members if each.member is symbol)
            labels = [(use, _member_label(use.layout, placed)) for use, placed in places]
            yield Inlay(last.end, _by_rule(labels, always=False), InlayKind.OFFSET)


def _member_label(layout: Layout, placed: Placed) -> str:
    following = min((each.offset for each in layout.members if each.offset > placed.offset), default=layout.size)
    padding = following - placed.offset - placed.size
    return f"offset {placed.offset}" + (f", then {counted(padding, 'byte')} of padding" if padding > 0 else "")


def _by_rule(labels: list[tuple[LaidOut, str]], *, always: bool) -> str:
    if not always and len({label for _, label in labels}) == 1:
        return labels[0][1]
    return "; ".join(dict.fromkeys(f"{use.block.rules.name}: {label}" for use, label in labels))
