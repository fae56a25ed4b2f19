"""The type of some written tokens: from the typed tree if they are in it, and else as well as can be guessed."""

from collections.abc import Sequence

from shader_lsp.ide.brackets import CLOSERS, OPENERS, name_before, partner, split_at_commas
from shader_lsp.ide.cursor import Cursor
from shader_lsp.ide.scope import Scope
from shader_lsp.ide.symbol_facts import name_of
from shader_lsp.semantics import overloads
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Alias, Function, Symbol, Variable
from shader_lsp.semantics.model.types import (
    ERROR,
    FLOAT,
    INT,
    Array,
    BufferReference,
    Image,
    Matrix,
    Member,
    Numeric,
    Opaque,
    Pointer,
    Type,
    Vector,
    named_members,
    scalar_or_vector,
)
from shader_lsp.syntax.nodes import NAME, NUMBER, Token

_STATEMENT_WORDS = ("if", "while", "for", "switch", "return", "else", "case")


def operand_before(tokens: Sequence[Token], end: int) -> Sequence[Token]:
    """The operand, with its members, indices and calls, that stops just before the index `end`."""
    index = end
    while index > 0:
        token = tokens[index - 1]
        if token.text in (")", "]"):
            opener = partner(tokens, index - 1)
            if opener is None:
                break
            callee = name_before(tokens, opener) if token.text == ")" else None
            if token.text == ")" and (callee is None or tokens[callee].text in _STATEMENT_WORDS):
                return tokens[opener:end]
            index = opener if callee is None else callee + 1
        elif token.kind != NAME:
            break
        elif index > 1 and tokens[index - 2].text in (".", "::"):
            index -= 2
        else:
            return tokens[index - 1 : end]
    return tokens[index:end]


def type_of(scope: Scope, tokens: Sequence[Token]) -> Type:
    """ERROR if there is no telling."""
    if not tokens:
        return ERROR
    if (known := _typed(scope.analysis, tokens)) is not None:
        return known
    if len(operand_before(tokens, len(tokens))) == len(tokens):
        return _operand_type(scope, tokens)
    if len(tokens) == 1 and tokens[0].kind == NUMBER:
        return FLOAT if "." in tokens[0].text else INT
    types, end = [], len(tokens)
    while end > 0:
        operand = operand_before(tokens, end)
        types.append(type_of(scope, operand))
        end -= len(operand) or 1
    # An operator's result is mostly like its widest vector.
    known_types = [each for each in types if each is not ERROR]
    return max(known_types, key=lambda each: each.components if isinstance(each, Vector) else 0, default=ERROR)


def accessed_type(scope: Scope, type_: Type) -> Type:
    """The type whose members a `.` reaches."""
    return scope.ide_support.accessed(referent(scope.analysis, type_))


def referent(analysis: Analysis, type_: Type) -> Type:
    if isinstance(type_, BufferReference):
        return next((block.struct for block in analysis.blocks if block.name == type_.name), type_)
    return type_.pointee if isinstance(type_, Pointer) else type_


def symbols_named(scope: Scope, tokens: Sequence[Token], index: int) -> Sequence[Symbol]:
    """What the name at `index` stands for, be it a member, a method or a name in scope."""
    name = tokens[index].text
    if index == 0 or tokens[index - 1].text != ".":
        return scope.lookup("".join(each.text for each in qualifier_before(tokens, index)) + name)
    owner = accessed_type(scope, type_of(scope, operand_before(tokens, index - 1)))
    reached: list[Symbol] = [*named_members(owner), *scope.methods(owner)]
    return [each for each in reached if name_of(each) == name]


def qualifier_before(tokens: Sequence[Token], index: int) -> Sequence[Token]:
    """The `a::b::` before a name."""
    start = index
    while start > 1 and tokens[start - 1].text == "::" and tokens[start - 2].kind == NAME:
        start -= 2
    return tokens[start:index]


def _typed(analysis: Analysis, tokens: Sequence[Token]) -> Type | None:
    cursor = Cursor.at(analysis, tokens[-1].start)
    if cursor is None:
        return None
    extent = tokens[0].start - cursor.base, tokens[-1].end - cursor.base
    for node in cursor.expressions():
        is_implicit = isinstance(node, tree.Convert) and node.is_implicit
        if (node.start, node.end) == extent and node.type is not ERROR and not is_implicit:
            return node.type
    return None


def _operand_type(scope: Scope, tokens: Sequence[Token]) -> Type:
    last = len(tokens) - 1
    if tokens[last].text not in CLOSERS:
        return _name_type(scope, tokens)
    opener = partner(tokens, last) or 0
    if tokens[opener].text not in OPENERS:
        return ERROR
    if tokens[last].text == "]":
        return _element_type(scope, referent(scope.analysis, type_of(scope, tokens[:opener])))
    if (callee := name_before(tokens, opener)) is None:
        return type_of(scope, tokens[opener + 1 : last])
    symbols = symbols_named(scope, tokens, callee)
    if functions := [scope.without_object(each) for each in symbols if isinstance(each, Function)]:
        types = [type_of(scope, each) for each in split_at_commas(tokens[opener + 1 : last]) if each]
        nearest = overloads.nearest(functions, types, scope.ide_support.conversion_cost(scope.situation))[0]
        return scope.ide_support.fitted(nearest, types, scope.situation).result
    made = symbols[0].type if symbols and isinstance(symbols[0], Alias) else next(iter(symbols), None)
    return made if isinstance(made, Type) else ERROR


def _name_type(scope: Scope, tokens: Sequence[Token]) -> Type:
    symbols = symbols_named(scope, tokens, len(tokens) - 1)
    if symbols and isinstance(symbols[0], Variable | Member):
        return symbols[0].type
    owner = type_of(scope, tokens[:-2]) if len(tokens) > 2 and tokens[-2].text == "." else ERROR
    letters = tokens[-1].text
    is_swizzle = len(letters) <= 4 and any(set(letters) <= set(each) for each in scope.ide_support.swizzle_letters)
    return scalar_or_vector(owner.scalar, len(letters)) if is_swizzle and isinstance(owner, Numeric) else ERROR


def _element_type(scope: Scope, type_: Type) -> Type:
    match type_:
        case Array(element=element) | Opaque(arguments=(Type() as element, *_)) | Image(texel=element):
            return element
        case Matrix():
            return type_.row if scope.ide_support.indexes_rows else type_.column
    return type_.scalar if isinstance(type_, Vector) else ERROR
