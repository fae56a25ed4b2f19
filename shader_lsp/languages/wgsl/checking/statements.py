"""Blocks and control flow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking import assignments, variables
from shader_lsp.languages.wgsl.checking.context import Context, Enclosure
from shader_lsp.languages.wgsl.checking.expressions import check_value
from shader_lsp.languages.wgsl.checking.summary import StageLimit
from shader_lsp.languages.wgsl.rules import limits
from shader_lsp.languages.wgsl.rules.attributes import read_attributes, read_filters
from shader_lsp.languages.wgsl.rules.directives import UNREACHABLE_RULE
from shader_lsp.languages.wgsl.types.conversions import coerced, common_type, concrete_type, converted, settled
from shader_lsp.semantics.flow.exits import NEXT
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression, JumpKind, Op
from shader_lsp.semantics.model.types import BOOL, ERROR, VOID, is_integer_scalar
from shader_lsp.source import codes
from shader_lsp.source.phrases import with_article
from shader_lsp.source.problems import Note
from shader_lsp.syntax.nodes import ABSENT, SKIPPED, Node


def _nested_declaration(context: Context, node: Node) -> None:
    name = node.name
    context.report(codes.MISPLACED_STATEMENT, name, f"{with_article(node.kind)} cannot be declared in a function")
    context.bind(name.text, ERROR)


# The statements that always go on to the next.
_SIMPLE: dict[str, Callable[[Context, Node], tree.Statement | None]] = {
    "var": variables.check_var,
    "let": variables.check_let,
    "const": variables.check_const,
    "override": variables.check_override,
    "const_assert": assignments.check_assertion,
    "assign": assignments.check_assign,
    "increment": assignments.check_increment,
    "phony": assignments.check_phony,
    "evaluate": assignments.check_evaluate,
    "struct": _nested_declaration,
    "alias": _nested_declaration,
    "function": _nested_declaration,
    SKIPPED: lambda context, node: None,
}
_REPLAYED = frozenset(("var", "let", "const", "assign", "increment", "phony", "evaluate"))
_MISPLACED = {
    "continuing": "'continuing' must be the last thing in a 'loop'",
    "break_if": "'break if' must be the last thing in a 'continuing' block",
}


@contextmanager
def _within(context: Context, attributes: Node, enclosure: Enclosure | None = None) -> Iterator[None]:
    """Applies a statement's `@diagnostic`s, and makes it the target of jumps if it can be one."""
    read_attributes(context, attributes, "statement")
    context.filters.append(read_filters(context, attributes))
    context.enclosures += [enclosure] if enclosure else []
    yield
    if enclosure:
        context.enclosures.pop()
    context.filters.pop()


@contextmanager
def _scope(context: Context) -> Iterator[None]:
    context.scopes.append({})
    yield
    context.scopes.pop()


def _simple(context: Context, node: Node) -> list[tree.Statement]:
    return [statement] if (statement := _SIMPLE[node.kind](context, node)) else []


def _sequence(context: Context, where: Node, nodes: list[Node]) -> tree.Compound:
    # There is a set of filters for each statement around this one, and one for the function.
    if len(context.filters) - (not nodes) > limits.STATEMENT_DEPTH and context.is_first("statement depth"):
        message = f"statements nest more than {limits.STATEMENT_DEPTH} deep here; each block and 'else if' counts"
        context.report(codes.LIMIT_EXCEEDED, nodes[0] if nodes else where, message)
    statements = []
    is_reached = should_warn = True
    log = context.log
    for node in nodes:
        if not is_reached and should_warn:
            should_warn = False
            if not context.item.is_broken and (severity := context.severity_of(UNREACHABLE_RULE, "warning")) != "off":
                code = wgsl_codes.filtered(wgsl_codes.UNREACHABLE_CODE, severity)
                context.report(code, node, "this code is never reached")
        if node.kind in _SIMPLE:
            if log and node.kind in _REPLAYED:
                statements += log.check(context, node, _simple)
            elif statement := _SIMPLE[node.kind](context, node):
                statements.append(statement)
            continue
        statements.append(_CONTROL[node.kind](context, node))
        is_reached = is_reached and context.exits.goes_on(statements[-1])
    return tree.Compound(where.start, where.end, statements)


def check_block(context: Context, node: Node) -> tree.Compound:
    """A block, in the present scope."""
    with _within(context, node.attributes):
        return _sequence(context, node, node.items)


def _compound(context: Context, node: Node) -> tree.Compound:
    with _scope(context):
        return check_block(context, node)


def _condition(context: Context, node: Node) -> Expression:
    return coerced(context, check_value(context, node), BOOL, "a condition")


def _if(context: Context, node: Node) -> tree.Statement:
    else_node = node.otherwise
    with _within(context, node.attributes if node.kind == "if" else ABSENT):
        condition = _condition(context, node.condition)
        then = _compound(context, node.then)
        otherwise = None if else_node is ABSENT else _CONTROL[else_node.kind](context, else_node)
    return tree.If(node.start, node.end, condition, then, otherwise)


def _switch(context: Context, node: Node) -> tree.Statement:
    clauses = [clause for clause in node.items if clause.kind != SKIPPED]
    cases = []
    with _within(context, node.attributes):
        selector = check_value(context, node.selector)
        with _within(context, node.trailing, Enclosure("switch")):
            for clause in clauses:
                label_nodes = clause.leading
                labels = [check_value(context, each) for each in label_nodes if each.kind != "default"]
                body = _compound(context, clause.body)
                leave = [tree.Jump(body.end, body.end, JumpKind.BREAK)] if context.exits.goes_on(body) else []
                cases.append(
                    tree.Case(clause.start, clause.end, labels, len(labels) < len(label_nodes), [body, *leave])
                )
    defaults = [label for clause in clauses for label in clause.leading if label.kind == "default"]
    for extra in defaults[1:]:
        context.report(codes.INVALID_SWITCH, extra, "the 'switch' already has a 'default'")
    if not defaults and not context.item.is_broken:
        context.report(codes.INVALID_SWITCH, node.selector, "a 'switch' needs a 'default'")
    selector = _unify_labels(context, selector, cases)
    return tree.Switch(node.start, node.end, selector, cases)


def _unify_labels(context: Context, selector: Expression, cases: list[tree.Case]) -> Expression:
    """Converts the labels and the selector to one type, and gives the selector."""
    if not is_integer_scalar(selector.type):
        if selector.type is not ERROR:
            context.report(
                codes.TYPE_MISMATCH, selector, f"a 'switch' needs an integer, not {context.quoted(selector.type)}"
            )
        return selector
    types = [label.type for case in cases for label in case.labels if is_integer_scalar(label.type)]
    type_ = concrete_type(common_type([selector.type, *types]) or selector.type)
    seen: dict[object, Expression] = {}
    for case in cases:
        case.labels = [coerced(context, label, type_, "a case of this 'switch'") for label in case.labels]
        for label in case.labels:
            if not settled(context, label, Phase.CONSTANT, "a case") or label.value is None:
                continue
            if (first := seen.setdefault(label.value, label)) is not label:
                note = Note("the first is here", context.span(first))
                context.report(codes.INVALID_SWITCH, label, f"there is already a case for {label.value}", note)
    return converted(context, selector, type_)


def _loop(context: Context, node: Node) -> tree.Statement:
    nodes = node.body.items
    last = nodes.pop() if nodes and nodes[-1].kind == "continuing" else None
    loop, continuing, repeat = Enclosure("loop"), None, None
    with _within(context, node.attributes), _within(context, node.body.attributes, loop), _scope(context):
        body = _sequence(context, node.body, nodes)
        if last:
            body.end = last.start
            continuing, repeat = _continuing(context, last.body, loop)
    return _looped(context, node, tree.Loop(node.start, node.end, None, None, body, continuing, repeat))


def _continuing(context: Context, node: Node, loop: Enclosure) -> tuple[tree.Compound, Expression | None]:
    """The block, and the condition for another round."""
    nodes = node.items
    last = nodes.pop() if nodes and nodes[-1].kind == "break_if" else None
    first_reference, repeat = len(context.result.references), None
    with _within(context, node.attributes, Enclosure("continuing")), _scope(context):
        block = _sequence(context, node, nodes)
        if last:
            condition = _condition(context, last.condition)
            repeat = context.folded(tree.Unary(last.start, last.end, condition.type, condition, Op.NOT))
    if jump := loop.first_continue:
        for reference in context.result.references[first_reference:]:
            span = reference.symbol.span if isinstance(reference.symbol, Variable) else None
            if span and span.anchor is context.anchor and jump.end <= span.start < node.start:
                notes = Note("declared here", span), Note("used here", context.span(reference))
                message = "this 'continue' skips a declaration that the 'continuing' block uses"
                context.report_strictly(codes.MISPLACED_STATEMENT, jump, message, *notes)
                break
    return block, repeat


def _for(context: Context, node: Node) -> tree.Statement:
    first, update = node.initializer, node.step
    with _within(context, node.attributes, Enclosure("loop")), _scope(context):
        initializer = None if first is ABSENT else _SIMPLE[first.kind](context, first)
        condition = None if node.condition is ABSENT else _condition(context, node.condition)
        with _scope(context):
            continuing = None if update is ABSENT else _SIMPLE[update.kind](context, update)
        if isinstance(continuing, tree.Declare):
            context.report(codes.MISPLACED_STATEMENT, update, "the last part of a 'for' cannot be a declaration")
        body = _compound(context, node.body)
    loop = tree.Loop(node.start, node.end, initializer, condition, body, continuing)
    return _looped(context, node, loop)


def _while(context: Context, node: Node) -> tree.Statement:
    with _within(context, node.attributes, Enclosure("loop")):
        condition = _condition(context, node.condition)
        body = _compound(context, node.body)
    return tree.Loop(node.start, node.end, None, condition, body)


def _looped(context: Context, node: Node, loop: tree.Loop) -> tree.Statement:
    if context.exits.of(loop):
        return loop
    context.exits.known[loop] = NEXT  # what follows is not to blame
    if not (context.item.is_broken or context.has_stray_jump):
        keyword = next(token for token in context.item.tokens if token.start >= node.start and token.kind == node.kind)
        context.report_strictly(wgsl_codes.INFINITE_LOOP, keyword, "nothing leaves this loop")
    return loop


def _misplaced(context: Context, node: Node, message: str) -> tree.Statement:
    context.report(codes.MISPLACED_STATEMENT, node, message)
    context.has_stray_jump = True
    return tree.Compound(node.start, node.end, [])


def _break(context: Context, node: Node) -> tree.Statement:
    if not context.enclosures:
        return _misplaced(context, node, "'break' must be in a loop or a 'switch'")
    if context.enclosures[-1].kind == "continuing":
        return _misplaced(context, node, "'break' cannot leave a 'continuing' block; end the block with 'break if'")
    return tree.Jump(node.start, node.end, JumpKind.BREAK)


def _continue(context: Context, node: Node) -> tree.Statement:
    loop = next((each for each in reversed(context.enclosures) if each.kind != "switch"), None)
    if loop is None or loop.kind == "continuing":
        return _misplaced(context, node, "'continue' must be in the body of a loop")
    loop.first_continue = loop.first_continue or node
    return tree.Jump(node.start, node.end, JumpKind.CONTINUE)


def _return(context: Context, node: Node) -> tree.Statement:
    assert context.function
    name, wanted = context.function.name, context.function.result
    value = None if node.value is ABSENT else check_value(context, node.value)
    if any(each.kind == "continuing" for each in context.enclosures):
        return _misplaced(context, node, "'return' cannot stand in a 'continuing' block")
    if value and wanted is not VOID:
        value = coerced(context, value, wanted, f"the result of '{name}'")
    elif value and value.type is not ERROR and not context.may_be_skipped(name):
        context.report(codes.INVALID_RETURN, value, f"'{name}' has no result type, so it cannot return a value")
    elif not value and wanted not in (VOID, ERROR):
        context.report(codes.INVALID_RETURN, node, f"'{name}' must return {context.quoted(wanted)}")
    return tree.Jump(node.start, node.end, JumpKind.RETURN, value)


def _discard(context: Context, node: Node) -> tree.Statement:
    context.summary.stage_limits.append(StageLimit("'discard'", "frag", context.span(node)))
    return tree.Jump(node.start, node.end, JumpKind.DEMOTE)


_CONTROL: dict[str, Callable[[Context, Node], tree.Statement]] = {
    "compound": _compound,
    "if": _if,
    "else_if": _if,
    "switch": _switch,
    "loop": _loop,
    "for": _for,
    "while": _while,
    "break": _break,
    "continue": _continue,
    "return": _return,
    "discard": _discard,
    **dict.fromkeys(_MISPLACED, lambda context, node: _misplaced(context, node, _MISPLACED[node.kind])),
}
