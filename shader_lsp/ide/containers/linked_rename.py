"""Renames a name that a container shares with its programs, together with the names that the host makes of it.

Macros paste such names together, so the words are changed wherever they stand, and not symbol by symbol. That keeps
the code's meaning if the new words are unused, which analysing again then confirms.
"""

from collections.abc import Iterator, Mapping
from pathlib import PurePath

from shader_lsp.dialects.outer_text import Link
from shader_lsp.dialects.programs import Container
from shader_lsp.ide.containers.links import global_named, place_of_link, same_links
from shader_lsp.ide.inactive_branches import inactive_ranges
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement, Steps, after_edits, new_error, where
from shader_lsp.ide.refactoring.workspace_rename import Renaming
from shader_lsp.ide.scope import Scope
from shader_lsp.ide.symbol_target import Place, place_of, references_named, spelling_locations
from shader_lsp.ide.token_search import raw_occurrences
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.source.text import Location, is_within
from shader_lsp.syntax.raw_tokens import Line, directive_of


def rename_link(container: Container, link: Link, new_name: str, readers: Readers) -> Steps[Renaming]:
    if new_name == link.name:
        return Renaming([])
    if not (new_name.isidentifier() and new_name.isascii()):
        raise RefusalError(f"'{new_name}' is not a valid name")
    search = _Search(link.name, new_name, readers)
    yield from search.follow(container, link)
    for unit in search.units:  # which grow meanwhile
        yield from search.read(unit)
    edits = list(search.edits.values())
    for unit in search.units:
        yield None
        _check_names(unit, search.names)
        _check_same_code(unit, after_edits(unit, edits), search.names)
    real = (each for each in edits if not each.location.file.path.startswith("<"))  # a prelude that we make follows
    replacements = readers.in_real_files(real)
    others = f"Not changed: the {link.other_users} that use '{link.name}'." if link.other_users else ""
    return Renaming(replacements, others)


class _Search:
    """A header that must change brings in its other includers, and they their own links."""

    def __init__(self, old: str, new: str, readers: Readers) -> None:
        self.names = {old: new}
        self.units: list[Analysis] = []
        self.edits: dict[Place, Replacement] = {}
        self._old, self._new, self._readers = old, new, readers
        self._programs = readers.workspace.files.programs
        self._containers: dict[str, Container] = {}
        self._headers: set[str] = set()

    def follow(self, container: Container, link: Link) -> Steps[None]:
        self._containers[container.file.path] = container
        if rival := next((each for each in container.links() if each.name == self._new), None):
            raise RefusalError(f"'{self._new}' would collide with the name {where(place_of_link(container, rival))}")
        holders: set[str] = set()
        for each in same_links(container, link):
            self._edit(place_of_link(container, each))
            self.names |= zip(each.derived(self._old), each.derived(self._new), strict=True)
            holders.update(each.programs)
        units = yield from self._readers.alone(container.file.path)
        parts = ((each, self._programs.part(each.unit.root.path)) for each in units)
        self._add([each for each, part in parts if part and part.program.name in holders])

    def read(self, unit: Analysis) -> Steps[None]:
        root = unit.unit.root.path
        if (part := self._programs.part(root)) and (cut := self._programs.latest(root)):
            for link in cut.container.links():
                is_new = (cut.container.file.path, link.start) not in self.edits
                if link.name == self._old and part.program.name in link.programs and is_new:
                    yield from self.follow(cut.container, link)
        places = [place for name in self.names for place in _words(unit, name, is_global=name == self._old)]
        _check_nothing_missing(unit, self._old, places)
        for place in places:
            self._edit(place)
            if (path := place.file.path) in self._programs.documents:
                sharing = {each.file.path for each in self._programs.twins(place)}
                units = yield from self._readers.alone(self._programs.document_of(path))
                self._add([each for each in units if each.unit.root.path in sharing])
            elif path not in self._headers and not path.startswith("<"):
                self._headers.add(path)
                if any(each.is_read_only(path) for each in self._containers.values()):
                    raise RefusalError(
                        f"{PurePath(path).name} names '{place.text}' too, and is not the project's to change"
                    )
                self._add((yield from self._readers.of(path, place.text)))

    def _edit(self, place: Location) -> None:
        self.edits[place_of(place)] = Replacement(place, self.names[place.text])

    def _add(self, units: list[Analysis]) -> None:
        known = set(map(id, self.units))
        self.units += (each for each in units if id(each) not in known)


def _words(unit: Analysis, name: str, *, is_global: bool) -> Iterator[Location]:
    """A local or a member of the same name is left, unless an inactive branch of its file may name it."""
    places = [place for place, line in raw_occurrences(unit, name) if not _is_pragma_word(place, line)]
    symbol = global_named(unit, name) if places and is_global else None
    own: set[Place] = set()
    others: set[Place] = set()
    for checked, reference in references_named(unit, name) if places and is_global else ():
        spelt = map(place_of, spelling_locations(unit, checked, reference, name))
        (own if symbol is not None and reference.symbol == symbol else others).update(spelt)
    doubtful = {
        each.file.path for each in places if any(is_within(each, it) for it in inactive_ranges(unit, each.file))
    }
    return (each for each in places if each.file.path in doubtful or place_of(each) not in others - own)


def _is_pragma_word(place: Location, line: Line) -> bool:
    """The `vertex` of `#pragma vertex f`, or of `#pragma surface s vertex:f`."""
    is_option = place.file.text[place.end : place.end + 1] == ":"
    return directive_of(line) == "pragma" and (line[2].start == place.start or is_option)


def _check_nothing_missing(unit: Analysis, name: str, places: list[Location]) -> None:
    """A missing file may declare the name, or use it if it is included after the declaration."""
    missing = [request for request, file in unit.unit.includes if file is None]
    symbol = global_named(unit, name) if missing else None
    declared = unit.declaration_of(symbol) if symbol else None
    order = {segment.anchor: index for index, (segment, _, _) in enumerate(unit.unit.placements)}
    item = next((each.item for each in unit.module.items if name in each.declared), None) if declared else None
    for request in missing if places or declared is None else ():
        if item is None or order.get(request.span.anchor, 0) > order[item.anchor]:
            raise RefusalError(f"'{request.name}' is missing, and might use '{name}'")


def _check_names(unit: Analysis, names: Mapping[str, str]) -> None:
    scope = Scope(unit, 0)
    support, situation = scope.ide_support, scope.situation
    for old, new in names.items():
        if new == old:  # a keyword, if only the case changes
            continue
        if (
            support.is_reserved(new, situation)
            or support.builtins_named(new, situation)
            or new in unit.unit.final_state
        ):
            raise RefusalError(f"'{new}' is reserved, built in or a macro")
        for place, _ in raw_occurrences(unit, new):
            raise RefusalError(f"'{new}' would collide with the name {where(place.in_document)}")


def _check_same_code(before: Analysis, after: Analysis, names: Mapping[str, str]) -> None:
    if error := new_error(before, after):
        raise RefusalError(f"that would cause an error {where(error.location)}: {error.message}")
    old, new = (
        [names.get(token.text, token.text) for item in each.unit.items for token in item.tokens]
        for each in (before, after)
    )
    if old != new:
        raise RefusalError("a macro would expand differently")
