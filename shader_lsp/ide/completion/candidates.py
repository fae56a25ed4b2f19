"""Completion: the words that may be typed at an offset."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from shader_lsp import languages
from shader_lsp.ide.brackets import name_before
from shader_lsp.ide.completion.approximate_types import (
    accessed_type,
    operand_before,
    qualifier_before,
    symbols_named,
    type_of,
)
from shader_lsp.ide.completion.context import TypingPlace, typing_place
from shader_lsp.ide.host_variables import host_candidates
from shader_lsp.ide.hover.describe import declaration_text, documentation
from shader_lsp.ide.hover.doc_comments import doc_comment
from shader_lsp.ide.inactive_branches import as_if_active
from shader_lsp.ide.markup import Code, Part, Prose
from shader_lsp.ide.scope import Names, Scope
from shader_lsp.ide.symbol_facts import detail_of, kind_of, name_of, per_item
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.ide_support import CompletionCandidate, NameKind
from shader_lsp.semantics.model.symbols import Alias
from shader_lsp.semantics.model.types import Struct, Type, Vector, named_members, scalar_or_vector
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source.environment import is_key
from shader_lsp.source.phrases import counted
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.workspace.files.names import language_from_name

_DIRECTIVES = (
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "include",
    "pragma",
    "error",
    "line",
)
_TESTING_MACROS = ("if", "elif", "ifdef", "ifndef", "undef")
_INCLUDE = re.compile(r'\s*#\s*include\s*["<]((?:[^">]*[/\\])?)([^">/\\]*)')
_HEADER_SUFFIXES = (".h", ".inc", ".inl", ".hpp", ".glslh", ".glsli")
_TYPE_KINDS = (NameKind.TYPE, NameKind.STRUCT, NameKind.NAMESPACE)

Groups = list[Iterable[CompletionCandidate]]


@dataclass(frozen=True, slots=True)
class Completions:
    replaced: Location  # what has been typed of the word
    groups: list[list[CompletionCandidate]]  # the nearest first; each name once
    scope: Scope
    before: list[Token]

    @property
    def is_partial(self) -> bool:
        """Whether more would be offered after the next letter, as with swizzles."""
        return bool(self.before) and self.before[-1].text == "."

    def describe(self, name: str) -> list[Part]:
        """A candidate's declaration and documentation, which are too costly to work out for all."""
        analysis, language = self.scope.analysis, self.scope.analysis.language.name
        candidate = next((each for group in self.groups for each in group if each.name == name), None)
        if candidate is None or candidate.kind in (
            NameKind.ATTRIBUTE,
            NameKind.KEYWORD,
            NameKind.FILE,
            NameKind.FOLDER,
        ):
            return _prose(candidate.documentation if candidate else "")
        if candidate.kind is NameKind.MACRO:
            macro = self.scope.macros[name]
            place = analysis.unit.locate(macro.span)
            return [Code(macro.definition, language), *_prose(doc_comment(analysis, place) if place else "")]
        offset = self.replaced.start
        symbols = symbols_named(self.scope, [*self.before, Token(NAME, name, offset, offset)], len(self.before))
        if not symbols:
            return _prose(candidate.documentation)
        more = f"\n// and {counted(len(symbols) - 1, 'more version')}" if len(symbols) > 1 else ""
        code = Code(declaration_text(analysis, symbols[0]) + more, language)
        return [code, *_prose(documentation(analysis, symbols[0]))]


def _prose(text: str) -> list[Part]:
    return [Prose(text)] if text else []


def completions(
    analysis: Analysis, offset: int, include_folders: Sequence[str] = (), *, special_only: bool = False
) -> Completions | None:
    """`special_only` is for a sign such as `(`, after which ordinary names were not asked for."""
    file = analysis.file
    if analysis.linking and (own := analysis.linking.completions(offset)):
        place, scope = typing_place(analysis, offset), Scope(analysis, offset)
        return Completions(Location(file, own[0], offset), _distinct([own[1]]), scope, place.before if place else [])
    if path := _INCLUDE.fullmatch(file.text, file.line_starts[file.line_of(offset)], offset):
        typed, detection = path[1].replace("\\", "/"), languages.detection_for(analysis.language.name)
        for start, folder in detection.virtual_paths(file.path, os.path.isfile).items():
            if typed.startswith(start):
                typed = str(Path(folder, typed.removeprefix(start)))
        candidates = _paths(file.path, typed, include_folders)
        return Completions(Location(file, path.start(2), offset), _distinct([candidates]), Scope(analysis, offset), [])
    place = typing_place(analysis, offset)
    if place is None or not place.is_name:
        return None
    scope = Scope(as_if_active(analysis, offset), place.start)
    groups = _special(scope, place, file.text[place.start : offset])
    if groups is None:
        if special_only:
            groups = []
        elif _introduces_name(scope, place):
            groups = [host_candidates(analysis, [token.text for token in place.before])]
        else:
            groups = [*_in_scope(scope), host_candidates(analysis)]
        if place.before and scope.ide_support.expects_type([token.text for token in place.before]):
            groups = [[each for each in group if each.kind in _TYPE_KINDS] for group in groups]
    return Completions(Location(file, place.start, offset), _distinct(groups), scope, place.before)


def _distinct(groups: Groups) -> list[list[CompletionCandidate]]:
    seen: dict[str, CompletionCandidate] = {}
    result = []
    for group in groups:
        count = len(seen)
        for candidate in group:
            seen.setdefault(candidate.name, candidate)
        if len(seen) > count:
            result.append(list(seen.values())[count:])
    return result


def _special(scope: Scope, place: TypingPlace, typed: str) -> Groups | None:
    before, ide_support = place.before, scope.ide_support
    if place.directive == "":
        names = (*_DIRECTIVES, *ide_support.directives()) if scope.analysis.language.syntax.has_preprocessor else ()
        return [[CompletionCandidate(name, NameKind.KEYWORD) for name in names]]
    if place.directive in _TESTING_MACROS:
        return [
            _macros(scope),
            [CompletionCandidate("defined", NameKind.KEYWORD)] if place.directive.endswith("if") else [],
        ]
    if (words := ide_support.special_words([token.text for token in before], scope.situation)) is not None:
        return [words]
    if place.directive is not None and (place.directive != "define" or len(before) < 3):
        return []
    if before and before[-1].text == ".":
        return _members(scope, accessed_type(scope, type_of(scope, operand_before(before, len(before) - 1))), typed)
    if qualifier := "".join(token.text for token in qualifier_before(before, len(before))):
        return _qualified(scope, qualifier)
    return None


def _introduces_name(scope: Scope, place: TypingPlace) -> bool:
    before = place.before
    if not before or place.directive:
        return False
    last = name_before(before, len(before))
    symbols = symbols_named(scope, before, last) if last is not None else ()
    follows_type = bool(symbols) and isinstance(symbols[0], Type | Alias)
    return scope.ide_support.introduces_name([token.text for token in before], follows_type)


def _in_scope(scope: Scope) -> Groups:
    nearby: Groups = [_candidates(scope, names) for names in scope.locals]
    enclosing: Groups = [_globals(scope, qualifier) for qualifier in scope.qualifiers]
    if linking := scope.analysis.linking:  # of the other modules' globals, only the imported ones are in scope
        own = (each for each in _globals(scope, "") if each.kind is not NameKind.NAMESPACE)
        enclosing = [own, linking.further_names(None)]
    return [*nearby, *enclosing, _macros(scope), scope.ide_support.words(scope.situation)]


def _candidates(scope: Scope, names: Names) -> list[CompletionCandidate]:
    printer = scope.analysis.language.printer
    return [
        CompletionCandidate(name, kind_of(found[-1]), detail_of(found[-1], printer))
        for name, found in names.items()
        if found
    ]


def _qualified(scope: Scope, qualifier: str) -> Groups:
    owners: Groups = [_candidates(scope, scope.names_in(each)) for each in scope.lookup(qualifier.removesuffix("::"))]
    return [*owners, *(_globals(scope, prefix + qualifier) for prefix in scope.qualifiers)]


def _globals(scope: Scope, qualifier: str) -> Iterator[CompletionCandidate]:
    declared = (candidate for checked in reversed(scope.global_items) for candidate in _declared(checked, scope))
    for candidate in (*declared, *scope.ide_support.qualified_words(scope.situation)):
        if not qualifier and "::" not in candidate.name:
            yield candidate
        elif candidate.name.startswith(qualifier):
            name, is_qualifier, _ = candidate.name.removeprefix(qualifier).partition("::")
            yield CompletionCandidate(name, NameKind.NAMESPACE) if is_qualifier else candidate._replace(name=name)


@per_item
def _declared(checked: CheckedItem, scope: Scope) -> list[CompletionCandidate]:
    return _candidates(
        scope, {name: scope.symbols_in(each) for name, each in checked.declared.items() if not is_key(name)}
    )


def _macros(scope: Scope) -> list[CompletionCandidate]:
    return [CompletionCandidate(name, NameKind.MACRO) for name in scope.macros]


def _members(scope: Scope, type_: Type, typed: str) -> Groups:
    printer = scope.analysis.language.printer
    members = named_members(type_)
    swizzles = _swizzles(type_, typed, scope.ide_support.swizzle_letters, printer) if isinstance(type_, Vector) else []
    return [
        _candidates(scope, {member.name: [member] for member in members}),
        linking.further_names(type_) if (linking := scope.analysis.linking) and isinstance(type_, Struct) else (),
        *swizzles,
        scope.ide_support.components(type_),
        [CompletionCandidate(name_of(each), NameKind.METHOD) for each in scope.methods(type_)],
    ]


def _swizzles(type_: Vector, typed: str, letter_sets: Sequence[str], printer: TypePrinter) -> Groups:
    """Single components, the usual runs, and each way to go on from what has been typed."""
    groups: Groups = []
    for letters in (each[: type_.components] for each in letter_sets):
        names = [*letters, *(letters[:count] for count in range(2, len(letters) + 1))]
        if typed and set(typed) <= set(letters):
            names += map("".join, product([typed], ["", *letters]))
        types = ((name, scalar_or_vector(type_.scalar, len(name))) for name in names if len(name) <= 4)
        groups.append([CompletionCandidate(name, NameKind.MEMBER, printer.type(result)) for name, result in types])
    return groups


def _paths(own_path: str, typed_folder: str, include_folders: Sequence[str]) -> Iterator[CompletionCandidate]:
    for root in (str(Path(own_path).parent), *include_folders):
        try:
            entries = sorted(os.scandir(Path(root, typed_folder)), key=lambda entry: entry.name)
        except (OSError, ValueError):
            continue
        for entry in entries:
            if entry.name.startswith(".") or entry.path == own_path:
                continue
            if entry.is_dir():
                yield CompletionCandidate(entry.name, NameKind.FOLDER)
            elif language_from_name(entry.name) or entry.name.endswith(_HEADER_SUFFIXES):
                yield CompletionCandidate(entry.name, NameKind.FILE)
