"""What an author may have meant where types do not fit. It guesses from the typed tree; `quick_fixes` tries that out.

A conversion that loses something is proposed only towards a type that the author wrote down, and says what it loses.
"""

from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.ide.cursor import Cursor
from shader_lsp.ide.refactoring.fixes.rewrites import Proposal, Rewriter, loss_of, unwrapped
from shader_lsp.ide.scope import Scope
from shader_lsp.ide.symbol_facts import definitions_in
from shader_lsp.semantics import overloads
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.types import BOOL, ERROR, FLOAT, INT, UINT, Kind, Matrix, Numeric, Scalar, Type
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic, Severity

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
_ARITHMETIC = ("+", "-", "*", "+=", "-=", "*=")
_SAME_FOR_SMALL_NUMBERS = (*_ARITHMETIC, "=", "==", "!=", "<", "<=", ">", ">=")


class _Guess(NamedTuple):
    value: tree.Expression
    wanted: Type
    may_lose: bool = True


def conversion_fixes(analysis: Analysis, error: Diagnostic) -> Iterator[Proposal]:
    """The likeliest first. Nothing here analyses any text again."""
    cursor = Cursor.at(analysis, error.location.start)
    if cursor is None or error.severity is Severity.HINT:
        return
    rewriter, end = Rewriter(cursor), error.location.end - cursor.base
    if error.severity is Severity.ERROR and (chain := rewriter.chained_comparison(end)) is not None:
        yield from chain
    elif error.code in _CODES or error.severity is Severity.WARNING:
        for value, wanted, may_lose in _guesses(rewriter, end):
            if not isinstance(wanted, Numeric) or not isinstance(value.type, Numeric) or value.type is wanted:
                continue
            if wanted is BOOL:
                yield from rewriter.as_condition(value)
            elif _has_shape_for(value.type, wanted) and (may_lose or not loss_of(value, wanted)):
                yield from rewriter.converted(value, wanted)


def _has_shape_for(source: Numeric, wanted: Numeric) -> bool:
    if wanted.scalar.flavor == "abstract":
        return False
    if isinstance(source, Matrix) and isinstance(wanted, Matrix):
        return wanted.rows <= source.rows and wanted.columns <= source.columns
    if isinstance(source, Matrix) or isinstance(wanted, Matrix):
        return False
    return isinstance(source, Scalar) or wanted.components <= source.components


def _guesses(rewriter: Rewriter, end: int) -> Iterator[_Guess]:
    """From the innermost node around the error outwards."""
    cursor = rewriter.cursor
    for checked in cursor.items:
        result = next((each.function.result for each in definitions_in(checked) if cursor.covers(each)), ERROR)
        pending: list[tree.TreeNode] = list(checked.nodes)
        nodes = []
        while pending:
            if (node := pending.pop()).start < end and cursor.offset < node.end:
                nodes.append(node)
                pending += node.children()
            elif isinstance(node, tree.Declare):  # it may lie at its name alone
                pending += node.children()
        for node in reversed(nodes):
            yield from (each._replace(value=unwrapped(each.value)) for each in _needs(rewriter, node, result))


def _needs(rewriter: Rewriter, node: tree.TreeNode, result: Type) -> Iterator[_Guess]:
    match node:
        case tree.Declare(initializer=tree.Expression() as value):
            yield _Guess(value, node.variable.type)
        case tree.Jump(result=tree.Expression() as value):
            yield _Guess(value, result)
        case tree.If(condition=value) | tree.Conditional(operands=[value, *_]):
            yield _Guess(value, BOOL)
        case tree.Loop():
            yield from (_Guess(each, BOOL) for each in (node.condition, node.repeat) if each)
        case tree.Assign():
            yield _Guess(node.source, node.target.type)
        case tree.Index():
            yield _Guess(node.index, INT)
        case tree.Binary():  # a warning of what the compiler does anyway
            yield from (_Guess(each, each.type) for each in node.children())
        case tree.Call():
            yield from map(_Guess, node.operands, node.function.key[1])
        case tree.Invalid():
            yield from (
                _operands(node.operands, sign) if (sign := rewriter.sign_of(node)) else _arguments(rewriter, node)
            )


def _arguments(rewriter: Rewriter, call: tree.Invalid) -> Iterator[_Guess]:
    """Which version of a function was meant is a guess, so nothing may be lost to fit one of several."""
    if not call.operands or call.operands[0].start <= call.start:
        return
    cursor = rewriter.cursor
    scope = Scope(cursor.analysis, cursor.base + call.start)
    name = next((each.text for item in cursor.segment.items for each in item.tokens if each.start == call.start), "")
    functions = [each for each in scope.lookup(name) if isinstance(each, Function)]
    cost, types = scope.ide_support.conversion_cost(scope.situation), [each.type for each in call.operands]
    for function in overloads.nearest(functions, types, cost)[:8]:
        for argument, parameter in zip(call.operands, function.parameters, strict=False):
            if cost(argument.type, parameter.type) is None and not parameter.is_written:
                yield _Guess(argument, parameter.type, len(functions) == 1 and not function.operation)


def _operands(operands: list[tree.Expression], sign: str) -> Iterator[_Guess]:
    """One side is raised to the other's kind of number. Neither is cut down to fit."""
    for value, other in (operands[::-1], operands):
        own, kind = value.type, other.type.scalar if isinstance(other.type, Numeric) else None
        if not isinstance(own, Numeric) or kind is None:
            return
        is_right = value is operands[1]
        if sign in ("&&", "||"):
            if value.constant is None:  # `a == 1 || 2` was not meant to be always true
                yield _Guess(value, BOOL)
        elif sign.startswith(("<<", ">>")):
            if is_right and own.scalar.is_integer:
                yield _Guess(value, own.with_scalar(UINT))
        elif kind is not BOOL and (own.scalar is not BOOL or sign in _ARITHMETIC):
            changes_sign = (own.scalar.kind, kind.kind) == (Kind.UINT, Kind.INT) and value.constant is None
            if changes_sign and sign not in _SAME_FOR_SMALL_NUMBERS:
                continue
            is_literal_float = kind.is_float and kind.flavor == "abstract"
            yield _Guess(value, own.with_scalar(FLOAT if is_literal_float else kind), may_lose=False)
            if isinstance(own, Scalar) and isinstance(other.type, Numeric):
                yield _Guess(value, other.type, may_lose=False)
