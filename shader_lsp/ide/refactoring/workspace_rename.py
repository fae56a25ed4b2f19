"""A rename in the whole workspace: every includer, the other stages, and a word on what we cannot change."""

from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from shader_lsp.ide.pipelines.linked_declarations import LinkedName, counterparts, linked_names, stages_of
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.candidates import Candidates
from shader_lsp.ide.refactoring.host_occurrences import in_host_branches, in_host_files
from shader_lsp.ide.refactoring.rename import rename
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement, Steps, where
from shader_lsp.ide.symbol_target import Place, SymbolTarget, place_of, target_at
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.options import Target
from shader_lsp.source.phrases import counted
from shader_lsp.source.text import Location, is_within
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.workspace.files.store import folder_of

_PLACES_SHOWN = 4


class Renaming(NamedTuple):
    replacements: list[Replacement]
    warning: str = ""  # of the places that may have to follow


def rename_everywhere(target: SymbolTarget, new_name: str, readers: Readers) -> Steps[Renaming]:
    edits: dict[Place, Replacement] = {}
    units, targets, strangers = [target.analysis], [target], list[Location]()

    def readers_of(own: dict[int, Analysis], sieve: Candidates | None, path: str) -> Steps[list[Analysis]]:
        found = yield from readers.of(path, target.name, is_local=target.reach is not None, sieve=sieve)
        fresh = {id(each): each for each in found if id(each) not in own}
        own |= fresh
        return list(fresh.values())

    for each in targets:
        if place_of(each.location) in edits:
            continue
        _check_host_has_no_use(each, readers)
        own: dict[int, Analysis] = {}
        sieve = yield from Candidates.of(each, new_name, readers)
        known = [it.location for it in (sieve and sieve.occurrences) or ()]
        replacements = yield from rename(each, new_name, partial(readers_of, own, sieve), known)
        edits |= {place_of(edit.location): edit for edit in replacements}
        units += own.values()
        for twin in (it for edit in replacements for it in readers.workspace.files.programs.twins(edit.location)):
            targets += [] if place_of(twin) in edits else [(yield from _target_in_program(twin, readers))]
        for unit in (each.analysis, *own.values()) if replacements else ():
            yield None
            for name in _linked(each, unit):
                tied = yield from _in_other_stages(unit, name, new_name, readers)
                targets += tied
                strangers += yield from _in_stages_nearby(unit, name, readers, is_tied=bool(tied))
    replacements = readers.in_real_files(edits.values())
    if target.reach or not replacements:
        return Renaming(replacements)
    yield None
    written = {place_of(each.location.in_document) for each in replacements}
    in_files, unread = yield from in_host_files(target.name, target.declarations[0].file.path, readers, written)
    yield None
    in_host = [each for each in in_host_branches(target.name, units) if place_of(each) not in edits] + in_files
    strangers = [each for each in strangers if place_of(each) not in edits]
    return Renaming(replacements, host_warning(target.name, in_host, strangers, unread))


def _check_host_has_no_use(target: SymbolTarget, readers: Readers) -> None:
    """The code that a host puts into a string, or around it, can name what the string declares."""
    root, reach = target.analysis.unit.root, target.reach
    if (part := readers.workspace.files.programs.part(root.path)) is None:
        return
    source_map = part.file.map
    if part.program.is_piece and (reach is None or source_map.is_made_up(reach.end - 1)):
        raise RefusalError(f"this is a piece of a shader, and the other pieces might use '{target.name}'")
    declared = min((each.start if each.file.path == root.path else 0 for each in target.declarations), default=0)
    has_order = reach or target.analysis.language.syntax.has_preprocessor
    for piece in source_map.holes():
        hole = Location(root, piece.start, piece.end)
        if hole.text[0].isspace() and is_within(hole, reach) and (piece.start > declared or not has_order):
            raise RefusalError(f"the host puts in code {where(hole)}, which might use '{target.name}'")


def _target_in_program(twin: Location, readers: Readers) -> Steps[SymbolTarget]:
    """What another program makes of the text that it shares."""
    found = (target_at(each, twin.start) for each in (yield from readers.alone(twin.file.path)))
    if (target := next(filter(None, found), None)) is None:
        raise RefusalError(f"there is no telling what '{twin.text}' {where(twin)} means to every program that has it")
    return target


def _linked(target: SymbolTarget, unit: Analysis) -> list[LinkedName]:
    if target.reach or isinstance(target.meaning, Macro):
        return []
    places = set(map(place_of, target.declarations))
    return [each for each in linked_names(unit) if place_of(each.place) in places and stages_of(unit)]


def _in_other_stages(unit: Analysis, name: LinkedName, new_name: str, readers: Readers) -> Steps[list[SymbolTarget]]:
    found = []
    for group in (yield from readers.other_stages(unit)):
        stages = {stage for each in group for stage in stages_of(each)}
        for other in group:
            for theirs in counterparts(name, unit, other, stages):
                if theirs.path[-1] == new_name and len(theirs.path) == 1:
                    raise RefusalError(f"'{new_name}' would be linked to the declaration {where(theirs.place)}")
                if theirs.path == name.path:
                    found.append(_target_of(theirs, other))
    return found


def _target_of(name: LinkedName, unit: Analysis) -> SymbolTarget:
    focused = unit.focused_on(name.place.file.path)
    target = target_at(focused, name.place.start) if focused else None
    if target is None or target.name != name.path[-1]:
        raise RefusalError(f"a macro declares '{name.path[-1]}' for another stage {where(name.place)}")
    return target


def _in_stages_nearby(unit: Analysis, name: LinkedName, readers: Readers, *, is_tied: bool) -> Steps[list[Location]]:
    """OpenGL's host may link a shader to any in its folder, if one of the two has no such partner that we know of."""
    root, found = unit.unit.root.path, []
    for index in (yield from readers.indexes(root)) if unit.options.target is Target.OPENGL else ():
        for path in (each for each in index.shaders() if each != root and folder_of(each) == folder_of(root)):
            file = readers.workspace.files.get(path)
            for other in (yield from readers.alone(path)) if file and name.path[-1] in file.text else ():
                same = [each.place for each in counterparts(name, unit, other, set()) if each.path == name.path]
                groups = (yield from readers.other_stages(other)) if same and is_tied else []
                if not any(stages_of(each) & stages_of(unit) for group in groups for each in group):
                    found += same
    return found


def host_warning(name: str, in_host: list[Location], in_stages: list[Location], unread: int) -> str:
    sentences = []
    if in_host:
        sentences.append(f"Host code names '{name}' too, and is not changed: {_listed(in_host)}.")
    if in_stages:
        sentences.append(f"If you link this shader with another stage, rename '{name}' there: {_listed(in_stages)}.")
    if unread:
        sentences.append(f"Not searched for '{name}', as too large or unreadable: {counted(unread, 'host file')}.")
    return " ".join(sentences)


def _listed(places: list[Location]) -> str:
    places = [each.in_document for each in places]
    first = {each.file.path: each for each in reversed(places)}
    ordered = [first[path] for path in dict.fromkeys(each.file.path for each in places)]
    shown = ", ".join(f"{PurePath(each.file.path).name}:{each.line + 1}" for each in ordered[:_PLACES_SHOWN])
    more = len(ordered) - _PLACES_SHOWN
    return f"{shown} and {counted(more, 'more file')}" if more > 0 else shown
