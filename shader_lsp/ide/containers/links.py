"""Navigation between a container's own text and the globals of its programs that it names."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from shader_lsp.dialects.linked_globals import declaring_items
from shader_lsp.dialects.outer_text import Link
from shader_lsp.dialects.programs import Container
from shader_lsp.ide.symbol_facts import name_of
from shader_lsp.ide.symbol_target import SymbolTarget, declarations_of, place_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.symbols import Role, Symbol
from shader_lsp.source.text import Location
from shader_lsp.workspace.files.programs import Programs


class Linked(NamedTuple):
    """A name that both a container and its programs know."""

    container: Container
    link: Link
    location: Location  # of the name at the cursor, in its document
    targets: list[SymbolTarget]


def link_at(container: Container, offset: int) -> Link | None:
    return next((each for each in container.links() if each.start <= offset <= each.end), None)


def place_of_link(container: Container, link: Link) -> Location:
    return Location(container.file, link.start, link.end)


def same_links(container: Container, link: Link) -> list[Link]:
    """Those that name the same thing, the link itself among them."""
    shared = set(link.programs)
    named = (each for each in container.links() if each.name == link.name)
    return [each for each in named if each.start == link.start or not shared.isdisjoint(each.programs)]


def global_named(analysis: Analysis, name: str) -> Symbol | None:
    checked = declaring_items(analysis, {name}).get(name)
    declared = (each.symbol for each in (checked.references if checked else ()) if each.role is not Role.USE)
    return next((each for each in declared if name_of(each) == name), None)


def targets_of(link: Link, analyses: Mapping[str, Analysis]) -> Iterator[SymbolTarget]:
    """What it names in each of its programs. `analyses` are by the programs' names."""
    for analysis in (analyses[each] for each in link.programs if each in analyses):
        symbol = global_named(analysis, link.name)
        if symbol and (places := [each for each in declarations_of(analysis, symbol) if each.text == link.name]):
            yield SymbolTarget(analysis, places[0], symbol, places)


def link_to(target: SymbolTarget, programs: Programs) -> tuple[Container, Link] | None:
    """The link that names a symbol of a program, or of a header that is read in one. A declaration is preferred."""
    root = target.analysis.unit.root.path
    if target.reach or not (part := programs.part(root)) or not (cut := programs.latest(root)):
        return None
    links = [each for each in cut.container.links() if each.name == target.name and part.program.name in each.programs]
    symbol = global_named(target.analysis, target.name) if links else None
    own = declarations_of(target.analysis, symbol) if symbol else []
    if {*map(place_of, own)}.isdisjoint(map(place_of, target.declarations)):
        return None
    return cut.container, max(links, key=lambda each: each.is_declaration)


def linked_definition(linked: Linked) -> list[Location]:
    """A use leads to its own side's declaration, and each declaration to the other side's. Empty for a use in code."""
    container, link, (path, start) = linked.container, linked.link, place_of(linked.location)
    outer = [place_of_link(container, each) for each in same_links(container, link) if each.is_declaration]
    inner = {place_of(each.location.in_document): each.location.in_document for each in linked.targets}
    if (path, start) != (container.file.path, link.start):
        return outer if (path, start) in inner else []
    return list(inner.values()) or outer if link.is_declaration else outer or list(inner.values())
