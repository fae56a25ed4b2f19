"""Finds the other declarations of a struct or block, through which shaders may read the same memory."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from shader_lsp.ide.drift.declared_structs import member_names
from shader_lsp.ide.inactive_branches import all_variants_showing, code_naming
from shader_lsp.ide.layout.optimize_order import Saving, footprint, in_order, is_free
from shader_lsp.ide.layout.structs import LaidOut, laid_out_structs
from shader_lsp.ide.pipelines.type_matching import are_alike
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.reordering.order_uses import declared_structs
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Steps, where
from shader_lsp.ide.symbol_target import Place, place_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.layout import Layout, layout_of
from shader_lsp.semantics.model.types import Struct, innermost
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.workspace.files.store import folder_of
from shader_lsp.workspace.planning.language_detection import code_of

_BODY = re.compile(r"\{([^{}]*)\}")


class Copy(NamedTuple):
    analysis: Analysis
    struct: Struct
    name: Location


def copies_of(own: Copy, saving: Saving, readers: Readers) -> Steps[list[Copy]]:
    """The struct itself, and those with the same members. Refuses if one that merely resembles it would go wrong."""
    found: dict[Place, Copy] = {place_of(own.name): own}
    indexes = yield from readers.indexes(own.name.file.path)
    for path in dict.fromkeys([*own.analysis.files(), *(path for index in indexes for path in index.paths())]):
        yield None
        if not ((file := readers.workspace.files.get(path)) and _may_have_copy(file, own)):
            continue
        units = yield from readers.of(path, own.struct.name)
        if not units and path in own.analysis.files():
            units = [own.analysis]
        for unit in (*units, *(yield from all_variants_showing(units, partial(_declarations, own.struct, path)))):
            uses = list(laid_out_structs(unit))
            for struct, name in declared_structs(unit):
                if name.file.path == path and place_of(name) != place_of(own.name):
                    other = Copy(unit, struct, name)
                    if _must_follow(own, saving, other, [each for each in uses if each.struct is struct]):
                        found.setdefault(place_of(name), other)
    return list(found.values())


def _declarations(struct: Struct, path: str, analysis: Analysis) -> Iterator[Location]:
    names = (struct.name, *(member.name for member in struct.members))
    return (each for name in names for each in code_naming(analysis, name, None) if each.file.path == path)


def _may_have_copy(file: SourceFile, own: Copy) -> bool:
    """By the text alone, so that most files need no analysis."""
    names, members = [member.name for member in own.struct.members], own.struct.members
    if own.struct.name in file.text and re.search(rf"\b{re.escape(own.struct.name)}\s*[{{:]", code_of(file)):
        return True
    if sum(name in file.text for name in names) > 1:
        declared = set(member_names(code_of(file)))
        if declared.issuperset(names[:2]) or len(declared.intersection(names)) * 2 >= len(names):
            return True
    if folder_of(file.path) != folder_of(own.name.file.path):
        return False
    words = {own.analysis.language.printer.type(innermost(member.type)) for member in members}
    bodies = (body for body in _BODY.findall(code_of(file)) if "=" not in body and all(each in body for each in words))
    return any(len(member_names(body)) == len(members) for body in bodies)


def _must_follow(own: Copy, saving: Saving, other: Copy, uses: list[LaidOut]) -> bool:
    ours, theirs = own.struct.members, other.struct.members
    has_same_name = own.struct.name == other.struct.name
    if not (uses or has_same_name):
        return False
    pairs = list(zip(ours, theirs, strict=False))
    same_names = len(ours) == len(theirs) and all(one.name == two.name for one, two in pairs)
    same_types = len(ours) == len(theirs) and all(are_alike(one.type, two.type) for one, two in pairs)
    copy = f"'{other.struct.name}' {where(other.name)}"
    is_near = folder_of(own.name.file.path) == folder_of(other.name.file.path)
    if not is_near:  # a copy's file often has the same name, too
        copy += f" (in {folder_of(other.name.file.path)})"
    if same_names and same_types:
        for use in uses:
            if not is_free(use):
                raise RefusalError(f"its copy {copy} has offsets of its own")
            after = in_order(use, tuple(theirs[index] for index in saving.indices))
            agreed = _offsets(use.layout) == _offsets(saving.use.layout)
            if agreed and _offsets(after) != _offsets(in_order(saving.use, saving.order)):
                raise RefusalError(f"its copy {copy} lies under another rule, and would no longer agree")
        return True
    # One shader has no need to describe the same memory twice.
    is_twin = is_near and not any(place_of(each) == place_of(other.name) for _, each in declared_structs(own.analysis))
    if same_names or (same_types and (has_same_name or is_twin)) or _shares_moved(saving, other, uses, is_near):
        raise RefusalError(f"{copy} is much like it and may describe the same memory; make the two the same first")
    return False


def _offsets(layout: Layout) -> list[int]:
    return [each.offset for each in layout.members]


def _shares_moved(saving: Saving, other: Copy, uses: list[LaidOut], is_near: bool) -> bool:
    """A stage often declares just the part of a block that it uses, or calls a member by another name."""
    use = saving.use
    theirs = uses[0].layout if uses else layout_of(other.struct, use.block.rules, use.is_row_major)
    at = {(each.member.name, each.offset) for each in theirs.members}
    shared = [each for each in use.layout.members if (each.member.name, each.offset) in at]
    fewest, has_same_name = min(len(at), len(use.layout.members)), other.struct.name == use.struct.name
    is_alike = len(shared) * 2 >= fewest if has_same_name or is_near else len(shared) >= fewest - 1
    if not is_alike or len(shared) < (1 if has_same_name and is_near else 2):
        return False
    after = {each.member: each.offset for each in in_order(use, saving.order).members}
    # As an array's element, it must keep its size too.
    is_stride = not use.struct.is_block and footprint(other.struct, theirs) == saving.size
    return is_stride or any(after[each.member] != each.offset for each in shared)
