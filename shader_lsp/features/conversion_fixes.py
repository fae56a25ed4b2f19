"""The quick fix for a missing conversion. It guesses from the typed tree, and keeps the guesses that mend the error."""

from collections.abc import Iterator
from itertools import islice

from shader_lsp import languages
from shader_lsp.features.cursor import Cursor
from shader_lsp.features.rough_types import operand_before
from shader_lsp.features.scope import Scope
from shader_lsp.features.symbol_facts import definitions_in
from shader_lsp.features.trial import Replacement, after_edits, new_error
from shader_lsp.semantics import overloads, tree
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.symbols import Function
from shader_lsp.semantics.types import BOOL, ERROR, INT, Matrix, Numeric, Scalar, Type
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic, Edit, Severity
from shader_lsp.source.spans import Span

_CODES = frozenset(
    each.name
    for each in (
        codes.TYPE_MISMATCH,
        codes.INVALID_OPERANDS,
        codes.NO_OVERLOAD,
        codes.INVALID_RETURN,
        codes.INVALID_INDEX,
    )
)
_MOST_TRIED = 4

_Guess = tuple[tree.Expression, Type]


def conversion_fixes(analysis: Analysis, error: Diagnostic) -> Iterator[Edit]:
    cursor = Cursor.at(analysis, error.location.start)
    if cursor is None or (error.code not in _CODES and error.severity is not Severity.WARNING):
        return
    spelling, assistance = analysis.language.spelling, languages.assistance_for(analysis.language.name)
    guesses = dict.fromkeys(
        (value.start, value.end, wanted)
        for value, wanted in _guesses(cursor, error.location.end - cursor.base)
        if isinstance(wanted, Numeric) and _can_convert(value.type, wanted)
    )
    for start, end, wanted in islice(guesses, _MOST_TRIED):
        location = analysis.unit.locate(Span(cursor.segment.anchor, start, end))
        if location is None or location.file.path != analysis.file.path:
            continue
        tokens = analysis.language.syntax.lexer.tokens(location.text)
        is_operand = len(operand_before(tokens, len(tokens))) == len(tokens) and not _has_macro(cursor, start, end)
        text = assistance.converted(location.text, spelling.type(wanted), is_operand=is_operand)
        replacement = Replacement(location, text)
        tried = after_edits(analysis, [replacement])
        if _count(tried, error.code) < _count(analysis, error.code) and new_error(analysis, tried) is None:
            what = f"'{location.text}' " if len(location.text) < 24 and "\n" not in location.text else ""
            yield Edit(f"Convert {what}to '{spelling.type(wanted)}'", *replacement)


def _has_macro(cursor: Cursor, start: int, end: int) -> bool:
    return any(start <= use.name.start < end for use in cursor.segment.macro_uses)


def _count(analysis: Analysis, code: str) -> int:
    return sum(each.code == code for each in analysis.diagnostics)


def _can_convert(source: Type, wanted: Numeric) -> bool:
    if not isinstance(source, Numeric) or source is wanted or wanted.scalar.flavor == "abstract":
        return False
    if isinstance(source, Scalar):
        return not isinstance(wanted, Matrix)
    return isinstance(source, Matrix) == isinstance(wanted, Matrix) and wanted.components <= source.components


def _unwrapped(node: tree.Expression) -> tree.Expression:
    """As it is written: without the nodes that mark it as wrong or convert it implicitly."""
    while len(parts := node.children()) == 1 and (parts[0].start, parts[0].end) == (node.start, node.end):
        node = parts[0]
    return node


def _guesses(cursor: Cursor, end: int) -> Iterator[_Guess]:
    """From the innermost node around the error outwards."""
    for checked in cursor.items:
        result = next((each.function.result for each in definitions_in(checked) if cursor.covers(each)), ERROR)
        nodes = [
            node for root in checked.nodes for node in tree.walk(root) if node.start < end and cursor.offset < node.end
        ]
        for node in reversed(nodes):
            yield from ((_unwrapped(value), wanted) for value, wanted in _needs(cursor, node, result))


def _needs(cursor: Cursor, node: tree.TreeNode, result: Type) -> Iterator[_Guess]:
    match node:
        case tree.Declare(initializer=tree.Expression() as value):
            yield value, node.variable.type
        case tree.Jump(result=tree.Expression() as value):
            yield value, result
        case tree.If(condition=value) | tree.Loop(condition=tree.Expression() as value):
            yield value, BOOL
        case tree.Assign():
            yield node.source, node.target.type
        case tree.Index():
            yield node.index, INT
        case tree.Binary():
            yield from ((each, each.type) for each in node.children())
        case tree.Call():
            yield from zip(node.operands, node.function.key[1], strict=False)
        case tree.Invalid():
            yield from _arguments(cursor, node) or _operands(node.operands[-2:])


def _arguments(cursor: Cursor, call: tree.Invalid) -> list[_Guess]:
    scope = Scope(cursor.analysis, cursor.base + call.start)
    name = next((each.text for item in cursor.segment.items for each in item.tokens if each.start == call.start), "")
    is_call = bool(call.operands) and call.operands[0].start > call.start
    functions = [each for each in scope.lookup(name) if isinstance(each, Function)] if is_call else []
    cost, types = scope.assistance.conversion_cost(scope.situation), [each.type for each in call.operands]
    return [
        (argument, parameter.type)
        for function in overloads.nearest(functions, types, cost)[:2]
        for argument, parameter in zip(call.operands, function.parameters, strict=False)
        if cost(argument.type, parameter.type) is None
    ]


def _operands(operands: list[tree.Expression]) -> list[_Guess]:
    """Either side to the other's scalar type, an integer to a float first; or the right side to the left's type."""
    if len(operands) != 2 or not isinstance(left := operands[0].type, Numeric):
        return []
    if not isinstance(right := operands[1].type, Numeric):
        return []
    guesses: list[_Guess] = [
        (operands[1], right.with_scalar(left.scalar)),
        (operands[0], left.with_scalar(right.scalar)),
    ]
    if right.scalar.is_float and not left.scalar.is_float:
        guesses.reverse()
    return [*guesses, (operands[1], left)] if left.components < right.components else guesses
