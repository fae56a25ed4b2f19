"""The statements that have no control flow of their own: assignments, increments, calls and assertions."""

from bisect import bisect_left
from operator import attrgetter

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking import operators
from shader_lsp.languages.wgsl.checking.calls import check_ignored
from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.checking.expressions import check_call, check_value
from shader_lsp.languages.wgsl.rules.address_spaces import check_value_size
from shader_lsp.languages.wgsl.types.conversions import coerced, is_abstract, settled
from shader_lsp.languages.wgsl.types.memory_views import view_of, whole_of
from shader_lsp.languages.wgsl.types.printer import declaring_word
from shader_lsp.languages.wgsl.types.traits import has_atomic, is_constructible, is_handle
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import BOOL, ERROR, Pointer, is_integer_scalar
from shader_lsp.source import codes
from shader_lsp.source.problems import Fix
from shader_lsp.syntax.nodes import Node


def _is_writable(context: Context, target: Expression) -> bool:
    """Reports it if not."""
    if target.type is ERROR:
        return False
    view, whole = view_of(target), whole_of(target)
    variable = whole.variable if isinstance(whole, tree.Name) else None
    if view is None and variable:
        word = declaring_word(variable)
        message = f"'{variable.name}' is {f'declared with {word!r}' if word else 'a parameter'}, and cannot change"
        if isinstance(variable.type, Pointer):
            message += f"; '*{variable.name}' is what it points to"
    elif view is None:
        message = "this is a value, not a variable"
    elif view.access == "read":
        subject = f"'{variable.name}'" if variable else "what this points to"
        hint = "; declare it 'var<storage, read_write>'" if variable and view.space == "storage" else ""
        message = f"{subject} is read-only{hint}"
    elif not is_constructible(target.type) and has_atomic(target.type):
        message = "an atomic is written only by the atomic functions, such as 'atomicStore'"
    elif not is_constructible(target.type):
        message = f"{context.quoted(target.type)} has no fixed size, and cannot be assigned as a whole"
    elif isinstance(target, tree.Swizzle) and len(set(_components(target))) < len(target.indices):
        message = "this swizzle names a component twice, and cannot be assigned"
    else:
        return True
    fix = _var_for_let(context, variable) if view is None and variable else None
    context.report(codes.NOT_ASSIGNABLE, target, message, *declared_here(variable), fix=fix)
    return False


def _var_for_let(context: Context, variable: Variable) -> Fix | None:
    span, tokens = variable.span, context.item.tokens
    if span is None or span.anchor is not context.anchor or not is_constructible(variable.type):
        return None
    word = tokens[bisect_left(tokens, span.start, key=attrgetter("start")) - 1]
    return (
        Fix(f"Declare '{variable.name}' with 'var'", context.span(word), "let", "var") if word.kind == "let" else None
    )


def _components(swizzle: tree.Swizzle) -> list[int]:
    """Those of the vector in memory, through any swizzles of swizzles."""
    if not isinstance(swizzle.operand, tree.Swizzle):
        return list(swizzle.indices)
    inner = _components(swizzle.operand)
    return [inner[index] for index in swizzle.indices]


def _statement(node: Node, expression: Expression) -> tree.Evaluate:
    return tree.Evaluate(node.start, node.end, expression)


def check_assign(context: Context, node: Node) -> tree.Statement:
    operator = node.operator
    target, source = check_value(context, node.left), check_value(context, node.right)
    if not _is_writable(context, target):
        return _statement(node, context.invalid(node, target, source))
    if operator.kind == "=":
        source = coerced(context, source, target.type, "the target of this assignment")
        return _statement(node, tree.Assign(node.start, node.end, target.type, None, target, source))
    result = operators.binary(context, node, operator.kind[:-1], target, source)
    if not isinstance(result, tree.Binary):
        return _statement(node, result)
    if result.type is not target.type:
        message = (
            f"'{operator.kind}' gives {context.quoted(result.type)}, but the target is {context.quoted(target.type)}"
        )
        return _statement(node, context.reject(codes.TYPE_MISMATCH, node, message, target, source))
    return _statement(node, tree.Assign(node.start, node.end, target.type, result.op, target, result.right))


def check_increment(context: Context, node: Node) -> tree.Statement:
    target, sign = check_value(context, node.operand), node.operator.kind
    if not _is_writable(context, target):
        return _statement(node, context.invalid(node, target))
    if not is_integer_scalar(target.type):
        message = f"'{sign}' needs 'i32' or 'u32', not {context.quoted(target.type)}"
        return _statement(node, context.reject(codes.INVALID_OPERANDS, node, message, target))
    if isinstance(target, tree.Swizzle | tree.Index) and isinstance(target.operand, tree.Swizzle):
        message = f"'{sign}' cannot go through a swizzle; use '{sign[0]}= 1'"
        return _statement(node, context.reject(codes.NOT_ASSIGNABLE, target, message, target))
    op = Op.ADD if sign == "++" else Op.SUBTRACT
    return _statement(node, tree.Increment(node.start, node.end, target.type, target, op, is_prefix=False))


def check_phony(context: Context, node: Node) -> tree.Statement:
    value = check_value(context, node.value)
    if not (is_constructible(value.type) or is_handle(value.type) or isinstance(value.type, Pointer)):
        message = f"{context.quoted(value.type)} cannot be read as a whole; take its address with '&'"
        context.report(codes.INVALID_TYPE, value, message)
    elif not isinstance(value, tree.Construct):
        check_value_size(context, value, value.type)
    if is_abstract(value.type):  # it need not fit any concrete type
        context.result.loose_expressions.append(value)
        return tree.Compound(node.start, node.end, [])
    return _statement(node, value)


def check_evaluate(context: Context, node: Node) -> tree.Statement:
    call = check_call(context, node.expression)
    check_ignored(context, call)
    return _statement(node, call)


def check_assertion(context: Context, node: Node) -> None:
    condition = coerced(context, check_value(context, node.condition), BOOL, "'const_assert'")
    context.result.loose_expressions.append(condition)
    if settled(context, condition, Phase.CONSTANT, "the condition of 'const_assert'") and condition.value is False:
        context.report(wgsl_codes.ASSERTION_FAILED, condition, f"this assertion is false{_sides(context, condition)}")


def _sides(context: Context, condition: Expression) -> str:
    if not isinstance(condition, tree.Binary) or condition.left.type is BOOL:
        return ""
    left, right = (
        context.printer.value(side.type, side.value) for side in condition.children() if side.value is not None
    )
    return f": the left side is {left} and the right side is {right}"
