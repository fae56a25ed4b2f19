"""The rules for statements and expressions that GLSL, HLSL and Godot take from C."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from shader_lsp.semantics.checker import Checker
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, JumpKind, Statement
from shader_lsp.semantics.model.types import ERROR, VOID, Type, is_error
from shader_lsp.source import codes
from shader_lsp.source.problems import Note
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

_C = TypeVar("_C", bound=Checker)
_In = TypeVar("_In", bound=Checker, contravariant=True)
_Check = Callable[[_C, Node], Expression]


class _Step(Protocol[_In]):
    def __call__(
        self, checker: _In, where: Extent, symbol: str, operand: Expression, /, *, is_prefix: bool
    ) -> Expression: ...


def as_one(where: Extent, statements: list[Statement]) -> Statement:
    return statements[0] if len(statements) == 1 else tree.Compound(where.start, where.end, statements)


def returned(
    checker: _C,
    where: Extent,
    value: Expression | None,
    coerce: Callable[[_C, Expression, Type, str, Note], Expression],
) -> tree.Jump:
    function = checker.function
    assert function is not None
    if value and value.type is function.result is not VOID:
        return tree.Jump(where.start, where.end, JumpKind.RETURN, value)
    declared = Note("declared here", function)
    if value is None:
        if function.result not in (VOID, ERROR):
            message = f"'{function.name}' must return {checker.quoted(function.result)}"
            checker.report(codes.INVALID_RETURN, where, message, declared)
    elif function.result is not VOID:
        value = coerce(checker, value, function.result, f"the result of '{function.name}'", declared)
    elif not is_error(value.type):
        checker.report(codes.INVALID_RETURN, value, f"'{function.name}' is 'void', and cannot return a value", declared)
    return tree.Jump(where.start, where.end, JumpKind.RETURN, value)


def check_jump(checker: Checker, word: Node, *, is_in_loop: bool, is_in_switch: bool) -> None:
    if word.text == "continue" and not is_in_loop:
        checker.report(codes.MISPLACED_STATEMENT, word, "'continue' must be inside a loop")
    elif word.text == "break" and not is_in_loop and not is_in_switch:
        checker.report(codes.MISPLACED_STATEMENT, word, "'break' must be inside a loop or a 'switch'")


def case_of(checker: Checker, node: Node, label: Expression | None, seen: dict[object, Node]) -> tree.Case:
    """`node` is a `case` or `default`; `seen` has the earlier ones of its `switch`, and gains this one."""
    is_default, key = node.kind == "default", label.constant if label else None
    if (is_default or key is not None) and seen.setdefault(key, node) is not node:
        what = "'default'" if is_default else f"'case {key}'"
        first = Note("first used here", checker.span(seen[key]))
        checker.report(codes.INVALID_SWITCH, node, f"this 'switch' already has a {what}", first)
    return tree.Case(node.start, node.end, [label] if label else [], is_default, [])


def stray_label(checker: Checker, node: Node) -> None:
    checker.report(codes.MISPLACED_STATEMENT, node, f"'{node.kind}' must stand directly inside a 'switch'")


def binary_check(
    check: _Check[_C], apply: Callable[[_C, Extent, Node, Expression, Expression], Expression]
) -> _Check[_C]:
    """From a language's check of any expression, and its binary operators."""

    def binary(checker: _C, node: Node) -> Expression:
        left, sign, right = node.children
        return apply(checker, node, sign, check(checker, left), check(checker, right))

    return binary


def postfix_checks(check: _Check[_C], step: _Step[_C]) -> dict[str, _Check[_C]]:
    """For `a++`, `a--` and `a[]`, by the kinds of their nodes."""

    def stepped(checker: _C, node: Node) -> Expression:
        symbol = "++" if node.kind == "increment" else "--"
        return step(checker, node, symbol, check(checker, node.operand), is_prefix=False)

    def unsized(checker: _C, node: Node) -> Expression:
        message = "expected an index between '[' and ']'"
        return checker.reject(codes.SYNTAX_ERROR, node, message, check(checker, node.base))

    return {"increment": stepped, "decrement": stepped, "unsized": unsized}


def parenthesized(where: Extent, inner: Expression) -> Expression:
    """A name or literal keeps its own range, which edits rely on."""
    if not isinstance(inner, tree.Name | tree.Literal):
        inner.start, inner.end = where.start, where.end
    return inner


def reject_call(checker: Checker, call: Node, callee: Expression, arguments: list[Expression]) -> Expression:
    """For a call of something that is a value."""
    if not is_error(callee.type):
        name = call.callee
        what = f"'{name.text}'" if name.text else "this"
        checker.report(codes.NOT_CALLABLE, name, f"{what} is {checker.quoted(callee.type)}, not a function")
    return checker.invalid(call, callee, *arguments)


def reject_unary(checker: Checker, where: Extent, sign: str, operand: Expression, advice: str = "") -> Expression:
    if is_error(operand.type):
        return checker.invalid(where, operand)
    message = f"cannot apply '{sign}' to {checker.quoted(operand.type)}{advice}"
    return checker.reject(codes.INVALID_OPERANDS, where, message, operand)
