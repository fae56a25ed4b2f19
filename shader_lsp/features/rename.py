"""Rename. The edits are tried on every unit that reads an edited file; each name there must keep its meaning."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from shader_lsp.features.branches import code_naming, inactive_ranges, variants_showing
from shader_lsp.features.named_elsewhere import belongs_to_host, may_be_in_interface, strings_naming
from shader_lsp.features.references import mentions_of, occurrences
from shader_lsp.features.scope import Scope
from shader_lsp.features.subjects import (
    Place,
    Subject,
    declarations_of,
    macro_parameters,
    macros_named,
    mentions_named,
    place_of,
)
from shader_lsp.features.symbol_facts import is_built_in, name_of
from shader_lsp.features.trial import Replacement, after_edits, new_error
from shader_lsp.features.unexplained import unexplained_names
from shader_lsp.features.written import directive_of, files_of, is_within, written_names
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.symbols import Alias, Function, Mention, Role, Symbol
from shader_lsp.semantics.types import FLOAT, Array, Member, Type
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location
from shader_lsp.syntax.macros import Macro
from shader_lsp.syntax.nodes import NAME

_INCLUDE = re.compile(r'#[ \t]*include[ \t]*"')


class RenameError(Exception):
    """The message tells the user why not."""


def check_renamable(subject: Subject | None) -> Subject:
    if subject is None:
        raise RenameError("there is no name here that can be renamed")
    if isinstance(subject.meaning, Macro) and not subject.declarations:
        raise RenameError(f"the macro '{subject.name}' is not defined in the code")
    # Reserved with any ending, as `gl_FragDepth` is; not a word that only some other version reserves.
    is_redeclared = subject.meaning is not None and _is_reserved(subject, f"{subject.name}x0")
    if not subject.declarations or is_redeclared:
        raise RenameError(f"'{subject.name}' is built in")
    if belongs_to_host(subject):
        raise RenameError(f"'{subject.name}' is a name that the host chose")
    return subject


def edited_paths(subject: Subject, units: Sequence[Analysis]) -> set[str]:
    """`rename` needs every unit that reads one of these. More units may give more paths."""
    analyses = [subject.analysis, *units]
    analyses += _variants(subject, analyses)
    return {each.location.file.path for unit in analyses for each in occurrences(subject, unit)}


def rename(subject: Subject, new_name: str, units: Sequence[Analysis] = ()) -> list[Replacement]:
    check_renamable(subject)
    if new_name == subject.name:
        return []
    _check_new_name(subject, new_name)
    analyses = [subject.analysis, *units]
    _check_nothing_missing(subject)
    variants = _variants(subject, analyses)
    if isinstance(subject.meaning, Macro | None):
        analyses += variants
        _check_unused(subject, new_name, analyses)
    else:
        subject = _with_all_declarations(subject, [*analyses, *variants])
        _check_no_rival(subject, analyses, variants)
        analyses += variants
        _check_free(subject, new_name, analyses)
        _check_all_seen(subject, new_name, analyses)
        _check_not_named_elsewhere(subject, analyses)
    found = {place_of(each.location): each.location for unit in analyses for each in occurrences(subject, unit)}
    for location in found.values():
        if location.text != subject.name:
            raise RenameError(f"a macro puts '{subject.name}' together {_where(location)}")
    replacements = [Replacement(found[place], new_name) for place in sorted(found)]
    for analysis in analyses:
        _check_same_meaning(subject, new_name, analysis, after_edits(analysis, replacements))
    return replacements


def _variants(subject: Subject, analyses: Sequence[Analysis]) -> list[Analysis]:
    """For the inactive branches that can name the subject: directly, through a macro, or in an included file."""

    def wanted(analysis: Analysis) -> Iterator[Location]:
        if not isinstance(subject.meaning, Macro | None):
            lines = (line for _, line in written_names(analysis, subject.name))
            for name in dict.fromkeys(
                [subject.name, *(each[2].text for each in lines if directive_of(each) == "define")]
            ):
                yield from code_naming(analysis, name, subject.reach)
        for file in files_of(analysis).values():
            for region in inactive_ranges(analysis, file):
                found = _INCLUDE.finditer(file.text, region.start, region.end)
                places = (Location(file, *each.span()) for each in found)
                yield from (each for each in places if is_within(each, subject.reach))

    return variants_showing(analyses, wanted)


def _check_nothing_missing(subject: Subject) -> None:
    """A file that is included after the declaration can name it."""
    unit = subject.analysis.unit
    for request, file in unit.includes:
        line = unit.locate(request.span) if file is None else None
        if line is None or not is_within(line, subject.reach):
            continue
        if any(each.file.path != line.file.path or each.start < line.start for each in subject.declarations):
            raise RenameError(f"'{request.name}' is missing, and might use '{subject.name}'")


def _where(location: Location | None) -> str:
    return f"in {PurePath(location.file.path).name}, line {location.line + 1}" if location else "in the settings"


def _is_reserved(subject: Subject, name: str) -> bool:
    scope = Scope(subject.analysis, subject.location.start)
    return scope.assistance.is_reserved(name, scope.situation)


def _check_new_name(subject: Subject, name: str) -> None:
    tokens = subject.analysis.language.syntax.lexer.tokens(name)
    if [(token.kind, token.text) for token in tokens] != [(NAME, name)]:
        raise RenameError(f"'{name}' is not a valid name")
    if _is_reserved(subject, name):
        raise RenameError(f"'{name}' is reserved")
    scope = Scope(subject.analysis, subject.location.start)
    hides = subject.reach is None and not (isinstance(subject.meaning, Member) and not scope.lookup(subject.name))
    is_listed = any(each.name == name for each in scope.assistance.words(scope.situation))
    if hides and (is_listed or scope.assistance.builtins_named(name, scope.situation)):
        raise RenameError(f"'{name}' would collide with the built-in of that name")
    if isinstance(subject.meaning, Member) and any(each.name == name for each in scope.methods(Array(FLOAT, 1))):
        raise RenameError(f"'{name}' would collide with the built-in method of that name")
    # Compilers differ on whether the type can still be named after that.
    if subject.reach and any(isinstance(each, Type | Alias) for each in scope.lookup(name)):
        raise RenameError(f"'{name}' would collide with the type of that name")


def _check_unused(subject: Subject, name: str, analyses: Sequence[Analysis]) -> None:
    """A macro or its parameter would replace any other use of the name."""
    for analysis in analyses:
        if subject.reach is None and name in analysis.unit.final_state and not macros_named(analysis, name):
            raise RenameError(f"'{name}' would collide with a predefined macro")
        if subject.reach is None and any(
            each.partition("(")[0] == subject.name for each, _ in analysis.options.defines
        ):
            raise RenameError(f"the settings define '{subject.name}' too")
        for location, _ in written_names(analysis, name):
            if is_within(location, subject.reach):
                raise RenameError(f"'{name}' would collide with the name {_where(location)}")


def _with_all_declarations(subject: Subject, analyses: Sequence[Analysis]) -> Subject:
    """Another unit may hold the definition of a function that the subject's own only declares."""
    found = {
        place_of(location): location
        for analysis in analyses
        for _, mention in mentions_of(subject, analysis)
        if mention.role is not Role.USE
        for location in declarations_of(analysis, mention.symbol)
    }
    return replace(subject, declarations=list(found.values()) or subject.declarations)


def _check_free(subject: Subject, name: str, analyses: Sequence[Analysis]) -> None:
    for analysis in analyses:
        if macros := macros_named(analysis, name):
            raise RenameError(f"'{name}' would collide with the macro {_where(analysis.unit.locate(macros[0].span))}")
        if name in analysis.unit.final_state:
            raise RenameError(f"'{name}' would collide with a predefined macro")
        # Compilers read a type's name as one wherever it stands, even as a local's name or in `layout(...)`.
        for location, _ in written_names(analysis, name) if isinstance(subject.meaning, Type | Alias) else ():
            if not _follows_dot(location):
                raise RenameError(f"'{name}' would collide with the name {_where(location)}")
        is_global = any(
            mention.role is not Role.USE and subject.name in checked.declared
            for checked, mention in mentions_of(subject, analysis)
        )
        for checked, mention in mentions_named(analysis, name) if is_global and subject.reach is None else ():
            if mention.role is not Role.USE and name in checked.declared:
                place = analysis.unit.locate(Span(checked.item.anchor, mention.start, mention.end))
                raise RenameError(f"'{name}' would collide with the declaration {_where(place)}")


def _check_all_seen(subject: Subject, new_name: str, analyses: Sequence[Analysis]) -> None:
    """What the checker has not seen cannot be tried, so neither name may stand there."""
    reach, meaning = subject.reach, subject.meaning
    is_member = isinstance(meaning, Member) or (isinstance(meaning, Function) and meaning.name != subject.name)
    # A macro that only an inactive part of the function uses could still name a local.
    has_gaps = reach and any(is_within(each, reach) for each in inactive_ranges(subject.analysis, reach.file))
    for name in (subject.name, new_name):
        for location, line, cause in unexplained_names(analyses, name, members=is_member):
            in_macro = directive_of(line) == "define" and all(each.text != name for each in macro_parameters(line))
            if is_within(location, reach) or (in_macro and has_gaps):
                raise RenameError(f"'{name}' {_where(location)} {cause}, so there is no telling what it means")


def _check_not_named_elsewhere(subject: Subject, analyses: Sequence[Analysis]) -> None:
    if string := next(strings_naming(subject, analyses), None):
        raise RenameError(f"a string {_where(string)} may refer to '{subject.name}'")
    if may_be_in_interface(subject, analyses):
        raise RenameError(f"'{subject.name}' may be a method of an interface, which other types must keep")


def _check_no_rival(subject: Subject, analyses: Sequence[Analysis], variants: Sequence[Analysis]) -> None:
    """Branches are tried one at a time. With a namesake declared in one, a use in another could mean either."""

    uses = (each for analysis in (*analyses, *variants) for each in occurrences(subject, analysis))
    is_bare = any(not each.is_declaration and not _follows_dot(each.location) for each in uses)

    def may_hide(checked: CheckedItem, mention: Mention) -> bool:
        if isinstance(mention.symbol, Member):
            return isinstance(subject.meaning, Member) or subject.name in checked.declared
        return is_bare or not isinstance(subject.meaning, Member)

    def namesakes(group: Sequence[Analysis]) -> dict[Place, Location]:
        declared = (
            analysis.unit.locate(Span(checked.item.anchor, mention.start, mention.end))
            for analysis in group
            for checked, mention in mentions_named(analysis, subject.name)
            if mention.role is not Role.USE and may_hide(checked, mention)
        )
        return {place_of(location): location for location in declared if location}

    known = {*namesakes(analyses), *map(place_of, subject.declarations)}
    for place, location in namesakes(variants).items():
        if place not in known and is_within(location, subject.reach):
            raise RenameError(f"an inactive branch declares another '{subject.name}' {_where(location)}")


def _follows_dot(location: Location) -> bool:
    return location.file.text[location.start - 1 : location.start] == "."


def _meanings(analysis: Analysis) -> Iterator[tuple[int, Span]]:
    """Each mention as a number that only mentions of the same symbol share, whatever its name."""
    numbers: dict[Hashable, int] = {}
    for checked in analysis.module.items:
        for mention in checked.mentions:
            number = numbers.setdefault(_identity(mention.symbol), len(numbers))
            yield number, Span(checked.item.anchor, mention.start, mention.end)
        # A template's instance has calls but no mentions.
        yield from ((numbers.setdefault(callee.key, len(numbers)), span) for _, callee, span in checked.calls)


def _identity(symbol: Symbol) -> Hashable:
    if is_built_in(symbol):
        return name_of(symbol)
    return symbol.key if isinstance(symbol, Function) else symbol


def _check_same_meaning(subject: Subject, new_name: str, before: Analysis, after: Analysis) -> None:
    error = new_error(before, after)
    if error and error.code in (codes.REDECLARED_NAME.name, codes.CONFLICTING_FUNCTION.name):
        raise RenameError(f"'{new_name}' would collide {_where(error.location)}: {error.message}")
    if len(before.module.entry_points) != len(after.module.entry_points):
        raise RenameError("that would change which function is the entry point")
    for (old, span), (new, _) in zip(_meanings(before), _meanings(after), strict=False):
        place = before.unit.locate(span) if old != new else None
        if place and place.text in (subject.name, new_name) and not (error and error.location.line == place.line):
            raise RenameError(f"'{place.text}' {_where(place)} would be captured by another declaration")
        if old != new:
            raise RenameError(_breakage(error, place))
    if error:
        raise RenameError(_breakage(error, None))
    if _texts(before, subject.name, new_name) != _texts(after, subject.name, new_name):
        raise RenameError("a macro would expand differently")


def _breakage(error: Diagnostic | None, place: Location | None) -> str:
    if error:
        return f"that would cause an error {_where(error.location)}: {error.message}"
    return f"that would change the meaning of the code {_where(place)}"


def _texts(analysis: Analysis, old: str, new: str) -> list[str]:
    return [new if token.text == old else token.text for item in analysis.unit.items for token in item.tokens]
