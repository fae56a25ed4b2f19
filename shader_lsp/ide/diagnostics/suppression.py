"""Decides which errors are withheld: only those that something we could not read could explain.

A missing include may declare any name and define any macro. An unknown extension may bring built-ins and keywords.
Neither can explain `1.0 + * 2.0`. Nor can the code around a piece of a shader, or a hole in another statement.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import PurePath

from shader_lsp import languages
from shader_lsp.dialects.setup import Omitted
from shader_lsp.ide.brackets import partner
from shader_lsp.ide.diagnostics.codes import all_codes
from shader_lsp.ide.diagnostics.holes import Holes
from shader_lsp.ide.symbol_facts import definitions_in, name_of
from shader_lsp.ide.token_search import raw_lines
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.ide_support import Situation
from shader_lsp.semantics.model.types import Type
from shader_lsp.source import codes
from shader_lsp.source.problems import Coverage, Diagnostic, Unknown
from shader_lsp.source.text import Location, SourceFile
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.raw_tokens import Line, directive_of

_SYNTAX = {codes.SYNTAX_ERROR.name, codes.MISSING_SEMICOLON.name, codes.UNBALANCED_BRACE.name}
_EXTENSION_WORD = re.compile(r"(?i:gl)_\w+|\w*[a-z\d_][A-Z]{2,}")  # gl_Thing, or a vendor's suffix
_STATEMENT_ENDS = (";", "{", "}")
_LOOK_BACK = 200  # tokens
_Identity = tuple[str, int, str]


class Suppression:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._code: dict[str, list[Token]] = {}

    def unknown_before(self, diagnostic: Diagnostic) -> Unknown | None:
        """Unknown code within a function explains nothing in the statements above it."""
        place, unit = diagnostic.location, self._analysis.unit
        found = unit.segment_at(place.start) if diagnostic.follows and place.file is unit.file else None
        if found is None or found[1] >= found[0].known_until or diagnostic.code == codes.UNBALANCED_BRACE.name:
            return diagnostic.follows
        segment, offset = found
        above = [token for item in segment.items for token in item.tokens if token.start < segment.known_until]
        is_finished = any(token.kind == ";" and token.start >= offset for token in above)
        has_members = any(token.text in ("struct", "class") for token in above)  # a method sees those below it
        return None if is_finished and not has_members else diagnostic.follows

    def is_explained(self, diagnostic: Diagnostic, unknown: Unknown) -> bool:
        code, place = diagnostic.code, diagnostic.location
        if code == codes.ERROR_DIRECTIVE.name:
            return any(unknown is Unknown.INCLUDE or name.startswith("GL_") for name in self._tested_names(place))
        if code in _SYNTAX or code == codes.NOT_A_VALUE.name:
            return self.is_explained_by_macro(diagnostic, self._is_unknown)
        if unknown is Unknown.EXTENSION and code == codes.UNDECLARED_NAME.name:
            tokens, index = self._tokens_at(place)
            is_variable = not any(each.kind in ("(", "<", NAME) for each in tokens[index + 1 : index + 2])
            return not is_variable or bool(_EXTENSION_WORD.fullmatch(place.text)) or place.text in self._unparsed
        if unknown is Unknown.EXTENSION and code == codes.NO_OVERLOAD.name:
            return not any(each.location for each in diagnostic.related)  # only the user's functions have a place
        return code in all_codes() and all_codes()[code].needs_full_context

    def split_declarations(self) -> dict[_Identity, Diagnostic]:
        """The errors from where a header leaves braces open to where other files close them, each with that `{`.

        A compiler takes such code, but we read each file's declarations apart.
        """
        analysis, root = self._analysis, self._analysis.unit.root
        has_stray_brace = any(each.code == codes.UNBALANCED_BRACE.name for each in analysis.diagnostics)
        if not (has_stray_brace and (whole := analysis.focused_on(root.path))):
            return {}
        found: dict[_Identity, Diagnostic] = {}
        run, left = list[Diagnostic](), 0
        for each in whole.diagnostics:
            place, is_brace = each.location, each.code == codes.UNBALANCED_BRACE.name
            run.append(each)
            if is_brace and place.text == "{" and place.file.path != root.path:
                signs = Counter(token.kind for token in self._tokens_at(place)[0])
                run, left = [each], signs["{"] - signs["}"]
            elif is_brace and place.text == "}" and left > 0 and place.file.path != run[0].location.file.path:
                left -= 1
                found |= dict.fromkeys(map(_identity, () if left else run), run[0])
        return found

    def is_explained_by_names(self, diagnostic: Diagnostic, names: set[str]) -> bool:
        """Whether it could go away if just these names were declared."""
        if diagnostic.code in codes.UNKNOWN_NAMES:
            return diagnostic.location.text in names
        return self.is_explained_by_macro(diagnostic, lambda name: name in names and self._is_unknown(name))

    def is_explained_by_macro(self, diagnostic: Diagnostic, may_be_macro: Callable[[str], bool]) -> bool:
        tokens, index = self._tokens_at(diagnostic.location)
        if index == len(tokens):
            return diagnostic.code in _SYNTAX
        if diagnostic.code == codes.UNBALANCED_BRACE.name:
            suspects = _bare_statements(tokens)
        elif diagnostic.code == codes.NOT_A_VALUE.name:
            suspects = _enclosing_calls(tokens, index)
        elif diagnostic.code == codes.MISSING_SEMICOLON.name:
            suspects = _unfinished_line_suspects(tokens, index)
        elif diagnostic.code == codes.SYNTAX_ERROR.name:
            suspects = chain(_words_around(tokens, index), _enclosing_calls(tokens, index))
        else:
            return False
        return any(tokens[at - 1].kind != "." and may_be_macro(tokens[at].text) for at in suspects)

    def _is_unknown(self, name: str) -> bool:
        """A known macro counts too, as it may expand to an unknown one."""
        if name in self._declared:
            return False
        analysis = self._analysis
        ide_support = languages.ide_support_for(analysis.language.name)
        situation = Situation(analysis.options, ide_support.final_state(analysis.unit))
        builtins = ide_support.builtins_named(name, situation)
        if name.isupper():  # FXC takes `SAMPLER` for a type in any case of letters, yet engines define it as a macro
            return all(isinstance(each, Type) for each in builtins)
        return not (builtins or ide_support.is_reserved(name, situation))

    @cached_property
    def _declared(self) -> set[str]:
        """The globals, and the locals that an error can stand beside."""
        items = self._analysis.module.items
        with_errors = (checked for checked in items if checked.problems or checked.item.is_broken)
        used = {
            name_of(each.symbol)
            for checked in with_errors
            for each in checked.references
            if not any(start <= each.start <= end for start, end in checked.item.recovered_ranges)
        }
        return used.union(*(checked.declared for checked in items))

    @cached_property
    def _unparsed(self) -> set[str]:
        """The words of declarations that did not parse, which an extension's own syntax may declare."""
        return {
            token.text
            for checked in self._analysis.module.items
            if checked.item.is_broken
            for token in checked.item.tokens
            if not any(each.body.start <= token.start < each.body.end for each in definitions_in(checked))
        }

    def _tokens_at(self, place: Location) -> tuple[list[Token], int]:
        """The file's code without its directives, and the index of the token at the place."""
        if (tokens := self._code.get(place.file.path)) is None:
            lines = (line for line in self._lines(place.file) if directive_of(line) is None)
            tokens = self._code[place.file.path] = list(chain.from_iterable(lines))
        return tokens, bisect_left(tokens, place.start, key=lambda token: token.start)

    def _lines(self, file: SourceFile) -> list[Line]:
        return raw_lines(self._analysis, file)

    def _tested_names(self, place: Location) -> set[str]:
        """The macros that the conditionals around the place ask about, but for include guards and the compiler's."""
        lines = [line for line in self._lines(place.file) if line[0].start < place.start]
        enclosing: list[set[str]] = []
        for line, following in zip(lines, [*lines[1:], []], strict=True):
            names = {token.text for token in line[2:] if token.kind == NAME and not token.text.startswith("__")}
            directive = directive_of(line)
            if directive in ("if", "ifdef", "ifndef"):
                is_guard = line is lines[0] and [token.text for token in following] == ["#", "define", *names]
                enclosing.append(set() if is_guard else names)
            elif directive == "elif" and enclosing:
                enclosing[-1] |= names
            elif directive == "endif" and enclosing:
                enclosing.pop()
        return set().union(*enclosing) - {"defined"}


def reported(
    analysis: Analysis, assumed: Unknown | None = None, omitted: Omitted = Omitted.NOTHING
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """The analysis's diagnostics: those to show, and those withheld. `assumed` comes before the whole file."""
    suppression, holes = Suppression(analysis), Holes(analysis, omitted)
    assumed = Unknown.INCLUDE if Omitted.DECLARATIONS in omitted else assumed
    shown: list[Diagnostic] = []
    withheld: list[Diagnostic] = []
    split, noted = suppression.split_declarations(), set[_Identity]()
    for each in analysis.diagnostics:
        if opener := split.get(_identity(each)):
            shown += [] if _identity(opener) in noted else [_split_note(opener, each)]
            noted.add(_identity(opener))
            withheld.append(each)
            continue
        unknown = assumed or suppression.unknown_before(each)
        is_explained = (holes and holes.explain(each)) or (unknown and suppression.is_explained(each, unknown))
        (withheld if is_explained else shown).append(each)
    return shown, withheld


def _identity(diagnostic: Diagnostic) -> _Identity:
    return diagnostic.location.file.path, diagnostic.location.start, diagnostic.code


def _split_note(opener: Diagnostic, first: Diagnostic) -> Diagnostic:
    name, code = PurePath(opener.location.file.path).name, codes.NOT_CHECKED
    message = f"a '{{' of {name} is closed in another file, and the code between is not checked"
    return Diagnostic(code.name, code.severity, message, first.included_at or first.location, coverage=Coverage.PARTLY)


def _words_before(tokens: list[Token], index: int) -> Iterator[int]:
    """The run of names and calls that ends at `index`, last first: `INLINE float f`, or `ATTRIBUTE(1) vec3`."""
    stop = max(index - _LOOK_BACK, -1)
    while index > stop:
        if tokens[index].kind == ")":
            index = (partner(tokens, index) or 0) - 1
        if index < 0 or tokens[index].kind != NAME:
            return
        yield index
        index -= 1


def _words_around(tokens: list[Token], index: int) -> Iterator[int]:
    yield from _words_before(tokens, index - 1)
    if tokens[index].kind == ")":
        yield from _words_before(tokens, index)
    if tokens[index].kind not in _STATEMENT_ENDS:
        yield from (at for at in (index, index + 1) if at < len(tokens) and tokens[at].kind == NAME)


def _unfinished_line_suspects(tokens: list[Token], last: int) -> Iterator[int]:
    """A line of nothing but names and calls may be a macro's, and so may the start of the next. `x = y` lacks a `;`."""
    words = list(_words_before(tokens, last))
    if words and (words[-1] == 0 or tokens[words[-1] - 1].kind in (*_STATEMENT_ENDS, "]", ":")):
        yield from words
    if last + 1 < len(tokens) and tokens[last + 1].text.isupper():
        yield last + 1


def _enclosing_calls(tokens: list[Token], index: int) -> Iterator[int]:
    """A macro's arguments need be no expressions."""
    depth = 0
    for at in range(index - 1, max(index - _LOOK_BACK, 0), -1):
        if tokens[at].kind in _STATEMENT_ENDS:
            return
        depth += (tokens[at].kind == ")") - (tokens[at].kind == "(")
        if depth < 0:
            depth = 0
            if tokens[at - 1].kind == NAME:
                yield at - 1


def _bare_statements(tokens: list[Token]) -> Iterator[int]:
    """Names and calls that a statement starts with and no operator follows. Such a macro may open or close a brace."""
    for index, token in enumerate(tokens):
        if token.text.isupper() and (index == 0 or tokens[index - 1].kind in (*_STATEMENT_ENDS, ")")):
            has_arguments = index + 1 < len(tokens) and tokens[index + 1].kind == "("
            after = (partner(tokens, index + 1) or index if has_arguments else index) + 1
            if after == len(tokens) or tokens[after].kind in (NAME, "}"):
                yield index
