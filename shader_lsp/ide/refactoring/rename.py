"""Rename. The edits are tried on every unit that reads an edited file; each name there must keep its meaning."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from shader_lsp.ide.inactive_branches import (
    all_variants_showing,
    code_naming,
    inactive_ranges,
    includes_written,
    with_macros_naming,
)
from shader_lsp.ide.navigation.references import occurrences, references_to
from shader_lsp.ide.refactoring.external_uses import belongs_to_host, may_be_in_interface, strings_naming
from shader_lsp.ide.refactoring.speculative_edits import (
    RefusalError,
    Replacement,
    Steps,
    after_edits,
    computed,
    new_error,
    where,
)
from shader_lsp.ide.refactoring.unresolved_occurrences import unresolved_occurrences
from shader_lsp.ide.scope import Scope
from shader_lsp.ide.symbol_facts import is_built_in, name_of
from shader_lsp.ide.symbol_target import (
    Place,
    SymbolTarget,
    declarations_of,
    macro_parameters,
    macros_named,
    place_of,
    references_named,
)
from shader_lsp.ide.token_search import raw_occurrences
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Alias, Function, Reference, Role, Symbol
from shader_lsp.semantics.model.types import FLOAT, Array, Member, Type
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location, is_within
from shader_lsp.syntax.nodes import NAME
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.raw_tokens import directive_of

ReadersOf = Callable[[str], Steps[list[Analysis]]]


def check_renamable(target: SymbolTarget | None) -> SymbolTarget:
    if target is None:
        raise RefusalError("there is no name here that can be renamed")
    if isinstance(target.meaning, Macro) and not target.declarations:
        raise RefusalError(f"the macro '{target.name}' is not defined in the code")
    # Reserved with any ending, as `gl_FragDepth` is; not a word that only some other version reserves.
    is_redeclared = target.meaning is not None and _is_reserved(target, f"{target.name}x0")
    if not target.declarations or is_redeclared:
        raise RefusalError(f"'{target.name}' is built in")
    linking, declaration = target.analysis.linking, target.declarations[0]
    if linking and declaration.text == target.name and linking.is_installed(declaration.file.path):
        raise RefusalError(f"'{target.name}' belongs to a package that the project depends on")
    if belongs_to_host(target):
        raise RefusalError(f"'{target.name}' is a name that the host chose")
    return target


def rename(
    target: SymbolTarget, new_name: str, readers_of: ReadersOf, known: Sequence[Location] = ()
) -> Steps[list[Replacement]]:
    """`readers_of` gives the units that read a file, leaving out any that it has given before.

    `known` are all the occurrences, if raw tokens tell. Then no other file's readers and no branch need a trial.
    """
    check_renamable(target)
    if new_name == target.name:
        return []
    _check_new_name(target, new_name)
    analyses, paths = [target.analysis], set[str]()
    settled = {each.file.path for each in known} - {each.file.path for each in target.declarations}
    while True:
        variants = [] if known else (yield from all_variants_showing(analyses, partial(_places_to_show, target)))
        if not isinstance(target.meaning, Macro | None):
            target = _with_all_declarations(target, [*analyses, *variants])
        found, count = {place_of(each): each for each in known}, len(analyses)
        for unit in () if known else (*analyses, *variants):
            yield None
            found |= {place_of(each.location): each.location for each in occurrences(target, unit)}
        for path in sorted({path for path, _ in found} - paths - settled):
            paths.add(path)
            analyses += yield from readers_of(path)
        if len(analyses) == count:
            break
    for analysis in analyses:
        _check_nothing_missing(target, analysis)
    if isinstance(target.meaning, Macro | None):
        analyses += variants
        for analysis in analyses:
            yield None
            _check_unused(target, new_name, analysis)
    else:
        _check_no_rival(target, analyses, variants)
        analyses += variants
        for analysis in analyses:
            yield None
            _check_free(target, new_name, analysis)
        _check_all_seen(target, new_name, analyses)
        yield None
        _check_not_named_elsewhere(target, analyses)
    for location in found.values():
        if location.text != target.name:
            raise RefusalError(f"a macro puts '{target.name}' together {where(location)}")
    replacements = [Replacement(found[place], new_name) for place in sorted(found)]
    for analysis in analyses:
        after = yield from computed(partial(after_edits, analysis, replacements))
        yield from _check_same_meaning(target, new_name, analysis, after)
        yield None
        if not isinstance(target.meaning, Macro | None):
            _check_one_meaning(target, analysis, found)
    return replacements


def _places_to_show(target: SymbolTarget, analysis: Analysis) -> Iterator[Location]:
    """Those that can name the target: directly, through a macro, or in an included file."""
    if not isinstance(target.meaning, Macro | None):
        for name in with_macros_naming(analysis, [target.name]):
            yield from code_naming(analysis, name, target.reach)
    yield from (place for place, _ in includes_written(analysis) if is_within(place, target.reach))


def _check_nothing_missing(target: SymbolTarget, analysis: Analysis) -> None:
    """A file that is included after the declaration can name it."""
    unit = analysis.unit
    for request, file in unit.includes:
        line = unit.locate(request.span) if file is None else None
        if line is None or not is_within(line, target.reach):
            continue
        if any(each.file.path != line.file.path or each.start < line.start for each in target.declarations):
            raise RefusalError(f"'{request.name}' is missing {where(line)}, and might use '{target.name}'")


def _check_one_meaning(target: SymbolTarget, analysis: Analysis, edited: Mapping[Place, Location]) -> None:
    """A macro can put one written name in several places, and some may be swizzles or words of the language."""
    meant = Counter((checked, reference.start) for checked, reference in references_to(target, analysis))
    for checked in analysis.module.items:
        for token in (each for each in checked.item.tokens if each.text == target.name):
            place = analysis.unit.locate(token.spelled or Span(checked.item.anchor, token.start, token.end))
            if place and place_of(place) in edited:
                meant[checked, token.start] -= 1
                # A name that is in error means nothing; analysing again has shown that the error stays as it is.
                if meant[checked, token.start] < 0 and not (checked.problems or checked.item.is_broken):
                    use = analysis.unit.locate(Span(checked.item.anchor, token.start, token.end))
                    raise RefusalError(f"'{target.name}' {where(place)} also means something else, {where(use)}")


def _is_reserved(target: SymbolTarget, name: str) -> bool:
    scope = Scope(target.analysis, target.location.start)
    return scope.ide_support.is_reserved(name, scope.situation)


def _check_new_name(target: SymbolTarget, name: str) -> None:
    tokens = target.analysis.language.syntax.lexer.tokens(name)
    if [(token.kind, token.text) for token in tokens] != [(NAME, name)]:
        raise RefusalError(f"'{name}' is not a valid name")
    if _is_reserved(target, name):
        raise RefusalError(f"'{name}' is reserved")
    scope = Scope(target.analysis, target.location.start)
    hides = target.reach is None and not (isinstance(target.meaning, Member) and not scope.lookup(target.name))
    is_listed = any(each.name == name for each in scope.ide_support.words(scope.situation))
    if hides and (is_listed or scope.ide_support.builtins_named(name, scope.situation)):
        raise RefusalError(f"'{name}' would collide with the built-in of that name")
    if isinstance(target.meaning, Member) and any(each.name == name for each in scope.methods(Array(FLOAT, 1))):
        raise RefusalError(f"'{name}' would collide with the built-in method of that name")
    # Compilers differ on whether the type can still be named after that.
    if target.reach and any(isinstance(each, Type | Alias) for each in scope.lookup(name)):
        raise RefusalError(f"'{name}' would collide with the type of that name")


def _check_unused(target: SymbolTarget, name: str, analysis: Analysis) -> None:
    """A macro or its parameter would replace any other use of the name."""
    if target.reach is None and name in analysis.unit.final_state and not macros_named(analysis, name):
        raise RefusalError(f"'{name}' would collide with a predefined macro")
    if target.reach is None and any(each.partition("(")[0] == target.name for each, _ in analysis.options.defines):
        raise RefusalError(f"the settings define '{target.name}' too")
    for location, _ in raw_occurrences(analysis, name):
        if is_within(location, target.reach):
            raise RefusalError(f"'{name}' would collide with the name {where(location)}")


def _with_all_declarations(target: SymbolTarget, analyses: Sequence[Analysis]) -> SymbolTarget:
    """Another unit may hold the definition of a function that the target's own unit only declares."""
    found = {
        place_of(location): location
        for analysis in analyses
        for _, reference in references_to(target, analysis)
        if reference.role is not Role.USE
        for location in declarations_of(analysis, reference.symbol)
    }
    return replace(target, declarations=list(found.values()) or target.declarations)


def _check_free(target: SymbolTarget, name: str, analysis: Analysis) -> None:
    if macros := macros_named(analysis, name):
        raise RefusalError(f"'{name}' would collide with the macro {where(analysis.unit.locate(macros[0].span))}")
    if name in analysis.unit.final_state:
        raise RefusalError(f"'{name}' would collide with a predefined macro")
    # Compilers read a type's name as one wherever it stands, even as a local's name or in `layout(...)`.
    for location, _ in raw_occurrences(analysis, name) if isinstance(target.meaning, Type | Alias) else ():
        if not _follows_dot(location):
            raise RefusalError(f"'{name}' would collide with the name {where(location)}")
    is_global = any(
        reference.role is not Role.USE and target.name in checked.declared
        for checked, reference in references_to(target, analysis)
    )
    for checked, reference in references_named(analysis, name) if is_global and target.reach is None else ():
        if reference.role is not Role.USE and name in checked.declared:
            place = analysis.unit.locate(Span(checked.item.anchor, reference.start, reference.end))
            raise RefusalError(f"'{name}' would collide with the declaration {where(place)}")


def _check_all_seen(target: SymbolTarget, new_name: str, analyses: Sequence[Analysis]) -> None:
    """What the checker has not seen cannot be tried, so neither name may stand there."""
    reach, meaning = target.reach, target.meaning
    is_member = isinstance(meaning, Member) or (isinstance(meaning, Function) and meaning.name != target.name)
    # A macro that only an inactive part of the function uses could still name a local.
    has_gaps = reach and any(is_within(each, reach) for each in inactive_ranges(target.analysis, reach.file))
    for name in (target.name, new_name):
        for location, line, cause in unresolved_occurrences(analyses, name, members=is_member):
            in_macro = directive_of(line) == "define" and all(each.text != name for each in macro_parameters(line))
            if is_within(location, reach) or (in_macro and has_gaps):
                raise RefusalError(f"'{name}' {where(location)} {cause}, so there is no telling what it means")


def _check_not_named_elsewhere(target: SymbolTarget, analyses: Sequence[Analysis]) -> None:
    if string := next(strings_naming(target, analyses), None):
        raise RefusalError(f"a string {where(string)} may refer to '{target.name}'")
    if may_be_in_interface(target, analyses):
        raise RefusalError(f"'{target.name}' may be a method of an interface, which other types must keep")


def _check_no_rival(target: SymbolTarget, analyses: Sequence[Analysis], variants: Sequence[Analysis]) -> None:
    """Branches are tried one at a time. If one declares the same name, a use in another could mean either."""

    uses = (each for analysis in (*analyses, *variants) for each in occurrences(target, analysis))
    is_bare = any(not each.is_declaration and not _follows_dot(each.location) for each in uses)

    def may_hide(checked: CheckedItem, reference: Reference) -> bool:
        if isinstance(reference.symbol, Member):
            return isinstance(target.meaning, Member) or target.name in checked.declared
        return is_bare or not isinstance(target.meaning, Member)

    def same_named(group: Sequence[Analysis]) -> dict[Place, Location]:
        declared = (
            analysis.unit.locate(Span(checked.item.anchor, reference.start, reference.end))
            for analysis in group
            for checked, reference in references_named(analysis, target.name)
            if reference.role is not Role.USE and may_hide(checked, reference)
        )
        return {place_of(location): location for location in declared if location}

    known = {*same_named(analyses), *map(place_of, target.declarations)}
    for place, location in same_named(variants).items():
        if place not in known and is_within(location, target.reach):
            raise RefusalError(f"an inactive branch declares another '{target.name}' {where(location)}")


def _follows_dot(location: Location) -> bool:
    return location.file.text[location.start - 1 : location.start] == "."


def _meanings(analysis: Analysis) -> Iterator[tuple[int, Span]]:
    """Each reference as a number that only references to the same symbol share, whatever its name."""
    numbers: dict[Hashable, int] = {}
    for checked in analysis.module.items:
        for reference in checked.references:
            number = numbers.setdefault(_identity(reference.symbol), len(numbers))
            yield number, Span(checked.item.anchor, reference.start, reference.end)
        # A template's instance has calls but no references.
        yield from ((numbers.setdefault(callee.key, len(numbers)), span) for _, callee, span in checked.calls)


def _identity(symbol: Symbol) -> Hashable:
    if is_built_in(symbol):
        return name_of(symbol)
    return symbol.key if isinstance(symbol, Function) else symbol


def _check_same_meaning(target: SymbolTarget, new_name: str, before: Analysis, after: Analysis) -> Steps[None]:
    error = new_error(before, after)
    if error and error.code in (codes.REDECLARED_NAME.name, codes.CONFLICTING_FUNCTION.name):
        raise RefusalError(f"'{new_name}' would collide {where(error.location)}: {error.message}")
    if len(before.module.entry_points) != len(after.module.entry_points):
        raise RefusalError("that would change which function is the entry point")
    for (old, span), (new, _) in zip(_meanings(before), _meanings(after), strict=False):
        yield None
        place = before.unit.locate(span) if old != new else None
        if place and place.text in (target.name, new_name) and not (error and error.location.line == place.line):
            raise RefusalError(f"'{place.text}' {where(place)} would be captured by another declaration")
        if old != new:
            raise RefusalError(_breakage(error, place))
    if error:
        raise RefusalError(_breakage(error, None))
    yield None
    if _texts(before, target.name, new_name) != _texts(after, target.name, new_name):
        raise RefusalError("a macro would expand differently")
    for old_item, new_item in zip(before.module.items, after.module.items, strict=False):
        yield None
        is_named = any(token.text == target.name for token in old_item.item.tokens)
        for one, other in zip_longest(_swizzles(old_item), _swizzles(new_item)) if is_named else ():
            if one and not (other and one.indices == other.indices):
                place = before.unit.locate(Span(old_item.item.anchor, one.start, one.end))
                raise RefusalError(f"'{target.name}' is also a swizzle {where(place)}")


def _swizzles(checked: CheckedItem) -> Iterator[tree.Swizzle]:
    nodes = (node for root in (*checked.nodes, *checked.loose_expressions) for node in tree.walk(root))
    return (node for node in nodes if isinstance(node, tree.Swizzle))


def _breakage(error: Diagnostic | None, place: Location | None) -> str:
    if error:
        return f"that would cause an error {where(error.location)}: {error.message}"
    return f"that would change the meaning of the code {where(place)}"


def _texts(analysis: Analysis, old: str, new: str) -> list[str]:
    """A path through modules is one token."""
    words = (word for item in analysis.unit.items for token in item.tokens for word in token.text.split("::"))
    return [new if word == old else word for word in words]
