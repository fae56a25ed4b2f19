"""Rewrites a struct or block with its members in another order. Each member's comments go with it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from shader_lsp.features.branches import inactive_ranges
from shader_lsp.features.laid_out import laid_out_structs
from shader_lsp.features.smaller_order import Saving, footprint
from shader_lsp.features.subjects import place_of
from shader_lsp.features.trial import Replacement, after_edits, new_error
from shader_lsp.features.written import (
    files_of,
    indentation,
    line_break_of,
    member_end,
    partner,
    written_lines,
)
from shader_lsp.semantics import tree
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.qualifiers import Storage
from shader_lsp.semantics.types import Scalar, Struct, Type, contains
from shader_lsp.source.text import LINE_BREAK, Location
from shader_lsp.syntax.nodes import Token

_COMMENTS_BESIDE = re.compile(r"(?:[ \t]*(?://[^\r\n]*|/\*[\s\S]*?\*/))+")


@dataclass(frozen=True, slots=True)
class _Written:
    """A member's text."""

    above: str  # comments, and the blank space between them and the code
    code: str
    beside: str  # comments on the line where it ends


def reordering(
    analysis: Analysis, saving: Saving, name: Location, units: Sequence[Analysis] = ()
) -> Replacement | None:
    """None where it is not safe. `units` are the others that read the file."""
    replacement = _rewritten(analysis, saving, name)
    if replacement is None:
        return None
    for unit in (analysis, *units):
        declared = (each.symbol for checked in unit.module.items for each in checked.mentions)
        structs = {each for each in declared if isinstance(each, Struct) and each.name == saving.use.struct.name}
        own = [each for each in structs if (place := unit.declaration_of(each)) and place_of(place) == place_of(name)]
        if any(_depends_on_order(unit, each) for each in own) or not _is_harmless(unit, replacement):
            return None
    return replacement


def _holds(type_: Type, struct: Struct) -> bool:
    return contains(type_, lambda part: part is struct)


def _depends_on_order(analysis: Analysis, struct: Struct) -> bool:
    # The order also numbers the locations of a stage's inputs and outputs.
    functions = [entry.function for entry in analysis.module.entry_points]
    if any(_holds(type_, struct) for each in functions for type_ in (each.result, *each.key[1])):
        return True
    for checked in analysis.module.items:
        names_it = any(token.text == struct.name for token in checked.item.tokens)
        is_declaration = struct.span is not None and struct.span.anchor is checked.item.anchor
        if names_it and not is_declaration and (checked.item.is_broken or checked.problems):
            return True
        for node in (node for root in (*checked.nodes, *checked.loose_expressions) for node in tree.walk(root)):
            if isinstance(node, tree.Declare) and node.variable.qualifiers.storage in (Storage.INPUT, Storage.OUTPUT):
                if _holds(node.variable.type, struct):
                    return True
            elif isinstance(node, tree.Construct | tree.Flatten) and _pairs_by_order(node, struct):
                return True
    return not struct.is_block and any(struct.name in text for text in _unchecked_texts(analysis, struct))


def _pairs_by_order(node: tree.Construct | tree.Flatten, struct: Struct) -> bool:
    if isinstance(node, tree.Construct):
        return node.type is struct and bool(node.operands)
    is_filled = len(node.operands) == 1 and isinstance(node.operands[0].type, Scalar)
    return not is_filled and any(_holds(each.type, struct) for each in (node, *node.operands))


def _unchecked_texts(analysis: Analysis, struct: Struct) -> Iterator[str]:
    """Inactive branches, and macros that call the struct's name: either may hold a constructor."""
    for file in files_of(analysis).values():
        yield from (each.text for each in inactive_ranges(analysis, file))
    macros = (macro for segment, _, _ in analysis.unit.placements for macro in segment.definitions)
    yield from (name.text for macro in macros for name, sign in pairwise(macro.body) if sign.text == "(")


def _is_harmless(analysis: Analysis, replacement: Replacement) -> bool:
    """No error or caveat may come of it, and no block may grow, as one under another rule might."""
    after = after_edits(analysis, [replacement])
    sizes = [
        {(each.block.name, each.block.rules): footprint(each.struct, each.layout) for each in laid_out_structs(version)}
        for version in (analysis, after)
    ]
    grows = any(size > sizes[0].get(key, size) for key, size in sizes[1].items())
    remarks = [
        {(block.name, block.remark) for block in version.blocks if block.remark} for version in (analysis, after)
    ]
    return not grows and remarks[1] <= remarks[0] and new_error(analysis, after, same_lines=False) is None


def _rewritten(analysis: Analysis, saving: Saving, name: Location) -> Replacement | None:
    file, members = name.file, saving.use.struct.members
    tokens = [token for line in written_lines(analysis, file) for token in line if token.start >= name.start]
    opener = next((index for index, token in enumerate(tokens) if token.text in ("{", ";")), 0)
    closer = partner(tokens, opener) if tokens and tokens[opener].text == "{" else None
    if closer is None:
        return None
    body = tokens[opener : closer + 1]
    index_at = {token.start: index for index, token in enumerate(body)}
    places = [analysis.declaration_of(member) for member in members]
    names = [index_at.get(place.start, 0) if place and place.file.path == file.path else 0 for place in places]
    is_plain = all(token.text not in ("#", "{") for token in body[1:])
    if not is_plain or any(body[index].text != member.name for index, member in zip(names, members, strict=True)):
        return None
    cut = _members_text(file.text, body, names)
    if cut is None:
        return None
    start, end, written = cut
    text_of = dict(zip(members, written, strict=True))
    is_one_line = file.line_of(body[0].start) == file.line_of(body[-1].start)
    gap = " " if is_one_line else line_break_of(file) + indentation(file.line_text(file.line_of(body[1].start)))
    text = gap.join(text_of[each].above + text_of[each].code + text_of[each].beside for each in saving.order)
    if "//" in text_of[saving.order[-1]].beside and not LINE_BREAK.match(file.text, end):
        text += line_break_of(file)
    return Replacement(Location(file, start, end), text)


def _members_text(text: str, body: list[Token], names: list[int]) -> tuple[int, int, list[_Written]] | None:
    """Where the members' text starts and ends, and that of each. `float a, b;` is split into two declarations."""
    separator = ";" if any(token.text == ";" for token in body) else ","
    written: list[_Written] = []
    start = done = _line_rest(text, body[0].end, body[1].start)
    first, shared = 1, ""
    for name, following in zip_longest(names, names[1:]):
        last = member_end(body, name, None if following is None else body[following].start)
        if name < first or any(token.text == ";" for token in body[first:name]):
            return None  # something that is no member lies between them
        is_closed = body[last].text in (";", ",")
        code = text[body[first].start : body[last].start if is_closed else body[last].end]
        end = _line_rest(text, body[last].end, body[last + 1].start)
        written.append(
            _Written(text[done : body[first].start].lstrip(), shared + code + separator, text[body[last].end : end])
        )
        is_continued = separator == ";" and body[last].text == ","
        shared = (shared or text[body[first].start : body[name].start]) if is_continued else ""
        first, done = last + 1, end
    blank = len(text[start : body[1].start]) - len(text[start : body[1].start].lstrip())
    return (start + blank, done, written) if first == len(body) - 1 else None


def _line_rest(text: str, start: int, limit: int) -> int:
    """Where the comments end that start on this line. Only comments and blank space lie before `limit`."""
    comments = _COMMENTS_BESIDE.match(text, start, limit)
    return comments.end() if comments else start
