"""Signature help: what the call around the cursor takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from shader_lsp.ide.brackets import CLOSERS, name_before, partner, split_at_commas
from shader_lsp.ide.completion.approximate_types import symbols_named, type_of
from shader_lsp.ide.completion.context import typing_place
from shader_lsp.ide.cursor import Cursor
from shader_lsp.ide.hover.describe import declaration_text, documentation
from shader_lsp.ide.hover.doc_comments import doc_comment
from shader_lsp.ide.inactive_branches import as_if_active
from shader_lsp.ide.scope import Scope
from shader_lsp.ide.symbol_facts import name_of
from shader_lsp.semantics import overloads
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Alias, Function, Parameter
from shader_lsp.semantics.model.types import ERROR, Matrix, Struct, Type, Vector, scalar_or_vector
from shader_lsp.syntax.nodes import Token

_SIGNS = re.compile(r"[(<\[\]>),]")


@dataclass(frozen=True, slots=True)
class Signature:
    label: str
    parameters: list[tuple[int, int]]  # ranges of the label
    documentation: str


@dataclass(frozen=True, slots=True)
class SignatureHelp:
    signatures: list[Signature]
    active: int
    argument: int


def signature_help(analysis: Analysis, offset: int) -> SignatureHelp | None:
    """Of the innermost call whose callee is known."""
    place = typing_place(analysis, offset)
    if place is None:
        return None
    scope, tokens = Scope(as_if_active(analysis, offset), offset), place.before
    index = len(tokens) - 1
    while index > 0 and tokens[index].text not in (";", "{", "}"):
        if tokens[index].text in CLOSERS:
            index = partner(tokens, index) or 0
        elif tokens[index].text == "(" and (found := _help(scope, tokens, index)):
            return found
        index -= 1
    return None


def _help(scope: Scope, tokens: list[Token], opener: int) -> SignatureHelp | None:
    callee = name_before(tokens, opener)
    if callee is None:
        return None
    analysis, name = scope.analysis, tokens[callee].text
    arguments = split_at_commas(tokens[opener + 1 :])
    if (macro := scope.macros.get(name)) and macro.parameters is not None:
        label = macro.definition.removeprefix("#define ").partition(")")[0] + ")"
        place = analysis.unit.locate(macro.span)
        return SignatureHelp(
            [_signature(label, name, doc_comment(analysis, place) if place else "")], 0, len(arguments) - 1
        )
    symbols = symbols_named(scope, tokens, callee)
    functions = [each for each in symbols if isinstance(each, Function)]
    if functions:
        labels = {declaration_text(analysis, each): each for each in functions}
        signatures = [_signature(label, name, documentation(analysis, each)) for label, each in labels.items()]
        functions = [*map(scope.without_object, labels.values())]
    else:
        made = symbols[0].type if symbols and isinstance(symbols[0], Alias) else next(iter(symbols), None)
        functions = _constructors(scope, name, made) if isinstance(made, Type) else []
        signatures = [_signature(analysis.language.printer.function(each), name, "") for each in functions]
    if not functions:
        return None
    active = _resolved(scope, tokens[callee], functions, len(arguments))
    if active is None:
        active = _likeliest(scope, functions, [type_of(scope, each) for each in arguments[:-1]])
    return SignatureHelp(signatures, active, len(arguments) - 1)


def _constructors(scope: Scope, name: str, type_: Type) -> list[Function]:
    """The usual ways to build it."""
    if isinstance(type_, Struct) and scope.ide_support.constructs_structs:
        return [Function(name, tuple(Parameter(each.name, each.type) for each in type_.members), type_)]
    if isinstance(type_, Matrix):
        return _matrix_constructors(name, type_, by_rows=scope.ide_support.indexes_rows)
    if not isinstance(type_, Vector) or type_.components > 4:
        return []
    letters = "xyzw"[: type_.components]
    groupings = [[*letters], *([letters[:count], *letters[count:]] for count in range(2, len(letters) + 1))]
    return [
        Function(name, tuple(Parameter(part, scalar_or_vector(type_.scalar, len(part))) for part in parts), type_)
        for parts in groupings
    ]


def _matrix_constructors(name: str, type_: Matrix, *, by_rows: bool) -> list[Function]:
    """From its vectors, and from its scalars, which are named by their indices."""
    word, line, count = ("row", type_.row, type_.rows) if by_rows else ("column", type_.column, type_.columns)
    vectors = tuple(Parameter(f"{word}{index}", line) for index in range(count))
    scalars = tuple(Parameter(f"m{a}{b}", type_.scalar) for a in range(count) for b in range(line.components))
    return [Function(name, vectors, type_), Function(name, scalars, type_)]


def _signature(label: str, name: str, text: str) -> Signature:
    opening = re.search(rf"\b{re.escape(name)}(?:<.*?>)?\(", label)
    start = opening.end() if opening else label.find("(") + 1
    ranges, depth = [], 0
    for sign in _SIGNS.finditer(label, start):
        depth += (sign[0] in "(<[") - (sign[0] in "]>)")
        if depth < 0 or (depth == 0 and sign[0] == ","):
            if sign.start() > start:
                ranges.append((start, sign.start()))
            start = sign.end() + 1
        if depth < 0:
            break
    return Signature(label, ranges, text)


def _resolved(scope: Scope, callee: Token, functions: Sequence[Function], count: int) -> int | None:
    """The overload that the checker chose, if the call is whole and has room for the arguments so far."""
    cursor = Cursor.at(scope.analysis, callee.start)
    calls = [node for node in cursor.expressions() if isinstance(node, tree.Call)] if cursor else []
    if not calls or name_of(chosen := scope.without_object(calls[-1].function)) != callee.text:
        return None
    fitting = (index for index, each in enumerate(functions) if each.key == chosen.key and _has_room(each, count))
    return next(fitting, None)


def _has_room(function: Function, count: int) -> bool:
    return len(function.parameters) >= count or "variadic" in function.tags


def _likeliest(scope: Scope, functions: Sequence[Function], types: Sequence[Type]) -> int:
    cost = scope.ide_support.conversion_cost(scope.situation)

    def distance(index: int) -> tuple[int, bool, int]:
        pairs = zip(functions[index].parameters, types, strict=False)
        costs = [overloads.argument_cost(each, type_, cost) for each, type_ in pairs if type_ is not ERROR]
        return costs.count(None), not _has_room(functions[index], len(types) + 1), sum(filter(None, costs))

    return min(range(len(functions)), key=distance)
