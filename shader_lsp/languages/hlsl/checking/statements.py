"""The statements that may stand only in a function."""

from collections.abc import Callable
from contextlib import nullcontext

from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import coerce, concrete, condition, to_numeric
from shader_lsp.languages.hlsl.checking.integers import integer_value
from shader_lsp.languages.hlsl.declarations.attributes import statement_hints
from shader_lsp.languages.hlsl.declarations.specifiers import read_modifiers, read_specifier
from shader_lsp.languages.hlsl.declarations.variables import declare_variable
from shader_lsp.languages.hlsl.types.entities import Enumeration
from shader_lsp.languages.hlsl.types.traits import decayed, is_scoped_enum
from shader_lsp.languages.hlsl.warnings.statements import check_cases, check_dangling_else, check_leaked_names
from shader_lsp.semantics import c_rules
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, JumpKind, Statement
from shader_lsp.semantics.model.types import INT, VOID, Numeric, is_error
from shader_lsp.source import codes
from shader_lsp.source.problems import Note
from shader_lsp.syntax.nodes import ABSENT, Node

_JUMPS = {"break": JumpKind.BREAK, "continue": JumpKind.CONTINUE, "discard": JumpKind.DEMOTE}


def _sequence(context: Context, nodes: list[Node]) -> list[Statement]:
    return [each for node in nodes for each in context.statement(node)]


def _scoped(context: Context, node: Node) -> Statement:
    # These declare nothing around them. A scope for each would slow every lookup in a long `else if` chain.
    is_closed = (node.body if node.kind == "attributed" else node).kind in ("if", "compound")
    with nullcontext() if is_closed else context.scope():
        return c_rules.as_one(node, context.statement(node))


def _compound(context: Context, node: Node) -> list[Statement]:
    with context.scope():
        return [tree.Compound(node.start, node.end, _sequence(context, node.children))]


def _evaluate(context: Context, node: Node) -> list[Statement]:
    content = node.expression
    found = (
        name_resolution.type_or_value(context, content)
        if content.kind in name_resolution.PATHS
        else context.expression(content)
    )
    if type(found) is tree.Increment:
        context.body.inner_changes.discard(found)
    # `float;` declares nothing, and is allowed.
    return [tree.Evaluate(node.start, node.end, concrete(context, found))] if isinstance(found, Expression) else []


def _tested(context: Context, node: Node, setup: list[Statement]) -> Expression:
    """A variable that a condition declares is declared before the statement, and assigned by the condition."""
    if node.kind != "condition_declaration":
        return context.expression(node)
    name = node.name
    for declared in declare_variable(
        context, read_specifier(context, node.specifier), name, ABSENT, ABSENT, node.initializer
    ):
        if isinstance(declared, tree.Declare) and declared.initializer:
            variable = declared.variable
            if variable.value is not None:
                setup.append(declared)
                return declared.initializer
            setup.append(tree.Declare(name.start, name.end, variable, None))
            target = tree.Name(name.start, name.end, variable.type, variable)
            return tree.Assign(node.start, node.end, variable.type, None, target, declared.initializer)
    return context.invalid(node)


def _condition(context: Context, node: Node) -> Expression:
    return condition(context, context.expression(node))


def _if(context: Context, node: Node) -> list[Statement]:
    setup: list[Statement] = []
    test, declares = node.condition, node.condition.kind == "condition_declaration"
    with context.scope() if declares else nullcontext():
        if context.log and not declares and context.is_in_plain_body():
            typed_test = context.log.check_value(context, test, _condition)
        else:
            typed_test = condition(context, _tested(context, test, setup))
        then = _scoped(context, node.then)
        other = None if node.otherwise is ABSENT else _scoped(context, node.otherwise)
    if other is None and node.then.kind != "compound":
        check_dangling_else(context, node)
    return [*setup, tree.If(node.start, node.end, typed_test, then, other)]


def _loop(context: Context, node: Node) -> list[Statement]:
    is_for = node.kind == "for"
    first, step = (node.initializer, node.step) if is_for else (ABSENT, ABSENT)
    test, body = node.condition, node.body
    with context.scope():
        setup = [] if first is ABSENT else context.statement(first)
        own_names = dict(context.scopes[-1])
        typed_test = None if test is ABSENT else condition(context, _tested(context, test, setup))
        continuing = None
        if step is not ABSENT:
            continuing = tree.Evaluate(step.start, step.end, concrete(context, context.expression(step)))
            context.body.inner_changes.discard(continuing.expression)
        context.body.loops += 1
        # Before HLSL 2021, a loop's variables outlive it. Since then, its body shares their scope.
        compiler = context.version.compiler
        leaks = is_for and (compiler.leaks_loop_variables if compiler else context.version.year < 2021)
        with context.scope() if leaks or compiler else nullcontext():
            statements = _sequence(context, body.children if body.kind == "compound" else [body])
        context.body.loops -= 1
    typed_body = tree.Compound(body.start, body.end, statements)
    if leaks:
        check_leaked_names(context, own_names)
        context.scopes[-1].update(own_names)
        return [*setup, tree.Loop(node.start, node.end, None, typed_test, typed_body, continuing)]
    return [
        tree.Loop(
            node.start, node.end, c_rules.as_one(node, setup) if setup else None, typed_test, typed_body, continuing
        )
    ]


def _do(context: Context, node: Node) -> list[Statement]:
    context.body.loops += 1
    statement = _scoped(context, node.body)
    context.body.loops -= 1
    repeat = condition(context, context.expression(node.condition))
    return [tree.Loop(node.start, node.end, None, None, statement, repeat=repeat)]


def _selector(context: Context, value: Expression) -> Expression:
    value = concrete(context, value)
    type_ = value.type
    if is_error(type_) or is_scoped_enum(type_):
        return value
    if isinstance(type_, Numeric) and type_.components == 1:
        return to_numeric(context, value, decayed(type_.scalar) if type_.scalar.is_integer else INT)
    return context.reject(codes.TYPE_MISMATCH, value, f"'switch' needs an integer, not {context.quoted(type_)}", value)


def _switch(context: Context, node: Node) -> list[Statement]:
    body = node.body
    children = body.children if body.kind == "compound" else [body]
    setup: list[Statement] = []
    cases: list[tree.Case] = []
    with context.scope():
        written = _tested(context, node.selector, setup)
        selector = _selector(context, written)
        context.body.switches.append((written.type if isinstance(written.type, Enumeration) else selector.type, {}))
        initialized: Node | None = None
        with context.scope():
            for child in children:
                initialized = initialized or _initialized_name(child)
                if child.kind in ("case", "default"):
                    if initialized and not context.version.compiler:
                        _report_skipped(context, child, initialized)
                        initialized = None
                    cases.append(_label(context, child))
                elif statements := context.statement(child):
                    # What stands before the first label never runs, but may declare variables.
                    (cases[-1].statements if cases else setup).extend(statements if cases else _unrun(statements))
                if cases:
                    cases[-1].end = child.end
        if isinstance(written.type, Enumeration) and not context.item.is_broken:
            check_cases(context, node.selector, written.type, cases)
        context.body.switches.pop()
    if children and children[-1].kind in ("case", "default"):
        context.report(codes.INVALID_SWITCH, children[-1], "a label needs a statement after it")
    return [*setup, tree.Switch(node.start, node.end, selector, cases)]


def _initialized_name(statement: Node) -> Node | None:
    """The first variable that the statement gives a value each time it runs."""
    if statement.kind != "declaration":
        return None
    if any(
        word.text == "static"
        for word in (*statement.specifier.modifiers.children, *statement.specifier.trailing.children)
    ):
        return None
    return next((each.name for each in statement.declarators.children if each.initializer is not ABSENT), None)


def _report_skipped(context: Context, label: Node, name: Node) -> None:
    message = f"a jump to this label skips the initial value of '{name.text}'; put the statements above it in braces"
    context.report(codes.INVALID_SWITCH, label, message, Note("declared here", context.span(name)))


def _unrun(statements: list[Statement]) -> list[Statement]:
    return [each for each in statements if isinstance(each, tree.Declare)]


def _label(context: Context, node: Node) -> tree.Case:
    type_, seen = context.body.switches[-1]
    label = None
    if node.kind == "case":
        value = context.expression(node.value)
        if integer_value(context, value, "a 'case' label") is not None:
            context.result.loose_expressions.pop()
            # DXC takes `A | B`, and whatever else is made of the enum's own constants.
            is_own = isinstance(type_, Enumeration) and _mentions(value, type_)
            wanted = decayed(type_) if isinstance(type_, Enumeration) and is_own and not type_.is_scoped else type_
            label = coerce(context, value, wanted, "this 'case'")
    return c_rules.case_of(context, node, label, seen)


def _mentions(value: Expression, enumeration: Enumeration) -> bool:
    return any(isinstance(each, Expression) and each.type is enumeration for each in tree.walk(value))


def _nested_label(context: Context, node: Node) -> list[Statement]:
    """C allows a label in a block within its `switch`. The tree cannot say that, so it gets an invalid node."""
    if not context.body.switches:
        context.report(codes.MISPLACED_STATEMENT, node, f"'{node.kind}' must be inside a 'switch'")
        return []
    return [tree.Evaluate(node.start, node.end, context.invalid(node, *_label(context, node).labels))]


def _attributed(context: Context, node: Node) -> list[Statement]:
    specified = read_modifiers(context, node.modifiers)
    for text, word in specified.words.items():
        context.report(codes.INVALID_QUALIFIER, word, f"'{text}' needs a type and a name after it")
    hints = statement_hints(context, specified.attributes, node.body.kind)
    statements = context.statement(node.body)
    if statements and isinstance(statement := statements[-1], tree.If | tree.Loop):
        statement.hints |= hints
        if isinstance(statement, tree.Loop) and "unroll" in hints and not specified.attributes["unroll"].values:
            context.summary.unrolled.append(statement)
    return statements


def _return(context: Context, node: Node) -> list[Statement]:
    value = None if node.value is ABSENT else context.expression(node.value)
    if value and value.type is VOID and context.function and context.function.result is VOID:
        return [tree.Evaluate(value.start, value.end, value), tree.Jump(node.start, node.end, JumpKind.RETURN)]
    return [c_rules.returned(context, node, value, coerce)]


def _jump(context: Context, node: Node) -> list[Statement]:
    word, body = node.keyword, context.body
    c_rules.check_jump(context, word, is_in_loop=bool(body.loops), is_in_switch=bool(body.switches))
    return [tree.Jump(node.start, node.end, _JUMPS[word.text])]


CHECKS: dict[str, Callable[[Context, Node], list[Statement]]] = {
    "compound": _compound,
    "evaluate": _evaluate,
    "if": _if,
    "while": _loop,
    "for": _loop,
    "do": _do,
    "switch": _switch,
    "case": _nested_label,
    "default": _nested_label,
    "attributed": _attributed,
    "return": _return,
    "jump": _jump,
}
