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
    for request, included in analysis.unit.includes:
        place = analysis.unit.locate(request.span)
        if included and place and place.file.path == analysis.file.path:
            margin = int(place.text.startswith(('"', "<")))
            links[place.start] = Location(place.file, place.start + margin, place.end - margin), included
    return list(links.values())


def definition(analysis: Analysis, offset: int) -> list[Location]:
    for place, included in include_links(analysis):
        if place.start <= offset <= place.end:
            return [Location(included, 0, 0)]
    if analysis.linking and analysis.file is analysis.unit.root and (module := analysis.linking.module_named(offset)):
        return [Location(module, 0, 0)]
    target = target_at(analysis, offset)
    return target.declarations[:1] if target else []


def declaration(analysis: Analysis, offset: int) -> list[Location]:
    """A function's prototypes; the definition, for what has none."""
    target = target_at(analysis, offset)
    if target and isinstance(target.meaning, Function) and len(target.declarations) > 1:
        return target.declarations[1:]
    return definition(analysis, offset)


def type_definition(analysis: Analysis, offset: int) -> list[Location]:
    target = target_at(analysis, offset)
    meaning = target and target.meaning
    if isinstance(meaning, Variable | Member | Alias):
        meaning = meaning.type
    elif isinstance(meaning, Function):
        meaning = meaning.result
    struct = _struct_in(target.analysis, meaning) if target and isinstance(meaning, Type) else None
    return declarations_of(target.analysis, struct) if target and struct else []


def _struct_in(analysis: Analysis, type_: Type) -> Struct | None:
    type_ = innermost(referent(analysis, innermost(type_)))
    if isinstance(type_, Opaque):
        inner = (_struct_in(analysis, each) for each in type_.arguments if isinstance(each, Type))
        return next(filter(None, inner), None)
    return type_ if isinstance(type_, Struct) else None
