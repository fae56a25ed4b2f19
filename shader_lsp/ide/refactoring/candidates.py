"""Tells from raw text which of a header's many includers a search or a rename need analyse.

Shaders that read the same files with the name in them are alike to it, so one stands for all. A macro whose name
nothing else could have needs no more than its tokens.
"""

import re
from collections.abc import Hashable, Iterator
from functools import cached_property
from pathlib import PurePath

from shader_lsp.ide.navigation.declared_names import declared_names
from shader_lsp.ide.navigation.references import Occurrence
from shader_lsp.ide.navigation.workspace_symbols import lexed
from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.macro_graph import MacroGraph, words_used_together
from shader_lsp.ide.refactoring.speculative_edits import Steps
from shader_lsp.ide.scope import Scope
from shader_lsp.ide.symbol_target import SymbolTarget, macro_parameters, place_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.ide_support import NameKind
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.raw_tokens import Line, directive_of
from shader_lsp.workspace.files.index import Index
from shader_lsp.workspace.files.names import language_from_name
from shader_lsp.workspace.settings.model import Settings

FEW_INCLUDERS = 32  # up to this many are all analysed
_WORD = re.compile(r"\w+")
_VERSION = re.compile(r"#[ \t]*version.*")
_SWIZZLE = re.compile(r"[xyzwrgbastpq]{1,4}|_m?\d\d.*")
_BEFORE_VALUES = ("return", "else", "case", "do")


def _word(*words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, words))})\b")


class Candidates:
    """For one name. `of` makes it."""

    def __init__(self, target: SymbolTarget, new_name: str, readers: Readers, indexes: list[Index]) -> None:
        self.occurrences: list[Occurrence] | None = None  # all of them, if tokens tell
        self._target, self._readers, self._indexes = target, readers, indexes
        self._names = [target.name, *filter(None, [new_name])]
        self._includers = readers.possible_includers(indexes, {each.file.path for each in target.declarations})
        self._tried: set[Hashable] = set()
        self._pasting: list[SourceFile] = []

    @staticmethod
    def of(target: SymbolTarget, new_name: str, readers: Readers) -> "Steps[Candidates | None]":
        """None if every includer must be analysed. A search has no new name."""
        if target.reach or not target.declarations:
            return None
        found = Candidates(target, new_name, readers, (yield from readers.indexes(target.declarations[0].file.path)))
        return found if len(found._includers) > FEW_INCLUDERS and (yield from found._survey()) else None

    def is_needed(self, root: str) -> bool:
        return self.likeness(root) not in self._tried

    def likeness(self, root: str) -> Hashable:
        """The stage and version decide which names are built in."""
        file = self._readers.workspace.files.get(root)
        version = _VERSION.search(file.text) if file else None
        return PurePath(root).suffix, version and version[0], frozenset(self._telling.get(root, ()))

    def note(self, root: str, units: list[Analysis]) -> None:
        """These units of the shader have been taken. It stands for others only if it found the files that they may."""
        read, telling = {path for each in units for path in each.files()}, self._telling.get(root, ())
        unread = (path for path in telling if path not in read)
        if units and all(len(index.listing.named(path)) < 2 for path in unread for index in self._indexes):
            self._tried.add(self.likeness(root))

    @cached_property
    def _files(self) -> dict[str, SourceFile]:
        """All that can share a unit with the declaration."""
        paths = {*self._includers, *(path for index in self._indexes for path in index.included_by(self._includers))}
        found = map(self._readers.workspace.files.get, sorted(paths | self._target.analysis.files().keys()))
        return {file.path: file for file in found if file}

    def _with(self, *words: str) -> list[SourceFile]:
        pattern = _word(*words)
        files = (each for each in self._files.values() if any(word in each.text for word in words))
        return [each for each in files if pattern.search(each.text)]

    def _survey(self) -> Steps[bool]:
        """False if one shader cannot stand for another, as the name may mean different things to them."""
        target, workspace = self._target, self._readers.workspace
        scope = Scope(target.analysis, target.location.start)
        settings = {each.file for path in self._includers for each in workspace.projects.of(path).all}
        if (
            _SWIZZLE.fullmatch(target.name)
            or scope.ide_support.builtins_named(target.name, scope.situation)
            or scope.ide_support.is_reserved(target.name, scope.situation)
            or any(_word(*self._names).search(each.text) for each in settings)
            or any(index.with_computed_includes() for index in self._indexes)
        ):
            return False
        yield None
        places, found, is_plain = set(map(place_of, target.declarations)), list[Occurrence](), True
        for file in self._with(target.name):
            yield None
            lines = yield from lexed(file)
            for line, at in _named_in(lines, target.name):
                location, directive = Location(file, line[at].start, line[at].end), directive_of(line)
                is_defined = directive == "define" and at == 2
                if directive not in (None, "define", "undef") or (is_defined and place_of(location) not in places):
                    return False  # a build may define it
                is_plain &= is_defined or self._is_macro_use(line, at)
                found.append(Occurrence(location, is_defined))
            yield None
            is_plain &= bool(language_from_name(file.path)) or not self._is_cut(file)
            declared = (each for each in declared_names(lines) if each.token.text == target.name)
            if any(
                (file.path, each.token.start) not in places and each.kind is not NameKind.MACRO for each in declared
            ):
                return False
        if new_names := self._names[1:]:
            yield from self._find_pasting()
            is_plain &= not self._pasting
            for file in self._with(*new_names):
                is_plain &= not any(_named_in((yield from lexed(file)), *new_names))
        self.occurrences = found if is_plain and isinstance(target.meaning, Macro) else None
        return True

    def _is_cut(self, file: SourceFile) -> bool:
        """Whether it holds programs among other text."""
        return self._readers.workspace.cut(file, Settings()) is not None

    def _is_macro_use(self, line: Line, at: int) -> bool:
        """Whether it could not just as well be declared there, or be a member."""
        macro, directive = self._target.meaning, directive_of(line)
        if directive == "undef" or not isinstance(macro, Macro):
            return True
        is_first = at == 0 or (directive == "define" and at == 3)
        before = Token("", "", 0, 0) if is_first else line[at - 1]
        is_called = macro.parameters is None or [each.text for each in line[at + 1 : at + 2]] == ["("]
        return is_called and before.text != "." and (before.kind != NAME or before.text in _BEFORE_VALUES)

    @cached_property
    def _telling(self) -> dict[str, list[str]]:
        """For each shader, those of its files that could make a difference."""
        paths = [path for index in self._indexes for path in index.with_unknown_includes()]
        if self.occurrences is None:
            is_macro = isinstance(self._target.meaning, Macro)
            words = [] if is_macro else self._macros.leading_to(self._target.name)
            paths += (each.path for each in (*self._with(*self._names, *words), *self._pasting))
        telling: dict[str, list[str]] = {}
        for path in paths:
            for root in self._readers.possible_includers(self._indexes, [path]):
                telling.setdefault(root, []).append(path)
        return telling

    @cached_property
    def _macros(self) -> MacroGraph:
        return MacroGraph(self._files.values())

    def _find_pasting(self) -> Steps[None]:
        """Whatever is pasted into one of the names, or from one, starts with a word that the name starts with."""
        yield None
        pasters = self._macros.pasting()
        yield None
        starts = self._macros.leading_to(*(name[:end] for name in self._names for end in range(1, len(name) + 1)))
        for file in self._files.values() if pasters else ():
            yield None
            words = {*_WORD.findall(file.text)}
            if words & pasters and words & starts:
                together = words_used_together((yield from lexed(file)))
                self._pasting += [file] * any(each & pasters and each & starts for each in together)


def _named_in(lines: list[Line], name: str) -> Iterator[tuple[Line, int]]:
    found = ((line, at) for line in lines for at, token in enumerate(line) if token.text == name)
    for line, at in found:
        if directive_of(line) != "include" and all(each.text != name for each in macro_parameters(line)):
            yield line, at


def macro_references(target: SymbolTarget, readers: Readers) -> Steps[list[Occurrence] | None]:
    """None unless it is a macro with many includers, and tokens tell."""
    found = (yield from Candidates.of(target, "", readers)) if isinstance(target.meaning, Macro) else None
    return found.occurrences if found else None
