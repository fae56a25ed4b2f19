"""Going to a definition, a prototype, a type or an included file."""

from shader_lsp.ide.completion.approximate_types import referent
from shader_lsp.ide.symbol_target import declarations_of, target_at
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.symbols import Alias, Function, Variable
from shader_lsp.semantics.model.types import Member, Opaque, Struct, Type, innermost
from shader_lsp.source.text import Location, SourceFile


def include_links(analysis: Analysis) -> list[tuple[Location, SourceFile]]:
    """The name in each `#include` of the file, with the file that it leads to."""
    links = {}
    for request, target in analysis.unit.includes:
        place = analysis.unit.locate(request.span)
        if target and place and place.file.path == analysis.file.path:
            margin = int(place.text.startswith(('"', "<")))
            links[place.start] = Location(place.file, place.start + margin, place.end - margin), target
    return list(links.values())


def definition(analysis: Analysis, offset: int) -> list[Location]:
    for place, target in include_links(analysis):
        if place.start <= offset <= place.end:
            return [Location(target, 0, 0)]
    subject = target_at(analysis, offset)
    return subject.declarations[:1] if subject else []


def declaration(analysis: Analysis, offset: int) -> list[Location]:
    """A function's prototypes; the definition, for what has none."""
    subject = target_at(analysis, offset)
    if subject and isinstance(subject.meaning, Function) and len(subject.declarations) > 1:
        return subject.declarations[1:]
    return definition(analysis, offset)


def type_definition(analysis: Analysis, offset: int) -> list[Location]:
    subject = target_at(analysis, offset)
    meaning = subject and subject.meaning
    if isinstance(meaning, Variable | Member | Alias):
        meaning = meaning.type
    elif isinstance(meaning, Function):
        meaning = meaning.result
    struct = _struct_in(subject.analysis, meaning) if subject and isinstance(meaning, Type) else None
    return declarations_of(subject.analysis, struct) if subject and struct else []


def _struct_in(analysis: Analysis, type_: Type) -> Struct | None:
    type_ = innermost(referent(analysis, innermost(type_)))
    if isinstance(type_, Opaque):
        inner = (_struct_in(analysis, each) for each in type_.arguments if isinstance(each, Type))
        return next(filter(None, inner), None)
    return type_ if isinstance(type_, Struct) else None
