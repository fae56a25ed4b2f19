"""Statements and function bodies."""

from collections.abc import Callable

from shader_lsp.languages.glsl.checking import declarations
from shader_lsp.languages.glsl.checking.blocks import check_block
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.declarations import check_declaration, declare_variable
from shader_lsp.languages.glsl.checking.expressions import check_expression, constant_integer, split_dimensions
from shader_lsp.languages.glsl.checking.functions import declare_function
from shader_lsp.languages.glsl.checking.qualifiers import read_qualifiers
from shader_lsp.languages.glsl.rules import attributes, es100_limits
from shader_lsp.languages.glsl.types.conversions import coerce, converted
from shader_lsp.languages.glsl.types.specifiers import check_type, qualifiers_and_type
from shader_lsp.semantics import c_rules
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Role, Variable
from shader_lsp.semantics.model.tree import Expression, JumpKind, Statement
from shader_lsp.semantics.model.types import BOOL, ERROR, VOID, is_integer_scalar
from shader_lsp.source import codes
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import ABSENT, NAME, SKIPPED, Node

_JUMPS = {
    "break": JumpKind.BREAK,
    "continue": JumpKind.CONTINUE,
    "discard": JumpKind.DISCARD,
    "demote": JumpKind.DEMOTE,
    "terminateInvocation": JumpKind.TERMINATE_INVOCATION,
    "terminateRayEXT": JumpKind.TERMINATE_RAY,
    "ignoreIntersectionEXT": JumpKind.IGNORE_INTERSECTION,
}
_ENTRY_ATTRIBUTES = ("maximally_reconverges", "subgroup_uniform_control_flow")
_HINT_SYNONYMS = {"loop": "dont_unroll", "branch": "dont_flatten"}


def check_statement(context: Context, node: Node) -> list[Statement]:
    """For what may stand outside functions too."""
    return _CHECKS[node.kind](context, node)


def _sequence(context: Context, nodes: list[Node]) -> list[Statement]:
    statements: list[Statement] = []
    log = context.log
    for node in nodes:
        if log and node.kind in ("declaration", "local", "evaluate"):
            statements += log.check(context, node, check_statement)
        else:
            statements += _CHECKS[node.kind](context, node)
    return statements


def _scoped(context: Context, node: Node) -> Statement:
    if node.kind in ("if", "compound"):  # these declare nothing here, and each scope slows a long `else if` chain
        return c_rules.as_one(node, _CHECKS[node.kind](context, node))
    context.scopes.append({})
    statements = _CHECKS[node.kind](context, node)
    context.scopes.pop()
    return c_rules.as_one(node, statements)


def _compound(context: Context, node: Node) -> list[Statement]:
    context.scopes.append({})
    statements = _sequence(context, node.children)
    context.scopes.pop()
    return [tree.Compound(node.start, node.end, statements)]


def _function(context: Context, node: Node) -> list[Statement]:
    before, prototype, after, body = node.attributes, node.prototype, node.trailing, node.body
    function, names = declare_function(context, prototype, Role.DEFINITION)
    for each in (before, after):
        if each is not ABSENT:
            attributes.check_on_function(context, each)
    context.function = function
    if context.is_in_main:
        context.summary.main = function, context.span(prototype.name)
        for attribute in (*before.children, *after.children):
            if attribute.name.text in _ENTRY_ATTRIBUTES:
                context.add_mode(attribute.name.text)
    context.scopes.append({})
    parameters = []
    for parameter, name in zip(function.parameters, names, strict=True):
        parameters.append(Variable(parameter.name, parameter.type, context.span(name), parameter.qualifiers))
        if name.text:
            context.declare(name, parameters[-1])
            context.add_reference(name, parameters[-1], Role.DEFINITION)
    if context.version.number == 100:  # elsewhere, the parameters and the body share a scope
        context.scopes.append({})
    statements = _sequence(context, body.children)
    context.scopes.clear()
    context.reported_names.clear()
    context.function = None
    if function.result not in (VOID, ERROR) and not context.has_returned and not context.item.is_broken:
        message = f"'{function.name}' never returns its {context.quoted(function.result)}"
        context.report(codes.MISSING_RETURN, prototype.name, message)
    typed_body = tree.Compound(body.start, body.end, statements)
    if context.version.number == 100:
        es100_limits.check(context, typed_body)
    return [tree.FunctionDefinition(node.start, node.end, function, parameters, typed_body)]


def _is_run_on(context: Context, type_node: Node) -> bool:
    """`f() x = 1;` parses as a declaration. It is two statements and a lost semicolon."""
    if type_node.kind == NAME or split_dimensions(type_node)[0].kind in (NAME, "struct", "parameterized", "spirv_type"):
        return False
    context.result.loose_expressions.append(check_expression(context, type_node))
    context.report(codes.MISSING_SEMICOLON, Span(context.anchor, type_node.end - 1, type_node.end), "expected ';' here")
    return True


def _declaration(context: Context, node: Node) -> list[Statement]:
    qualifiers, type_node = qualifiers_and_type(node)
    return [] if _is_run_on(context, type_node) else check_declaration(context, qualifiers, type_node, node.declarators)


def _prototype(context: Context, node: Node) -> list[Statement]:
    _, type_node = qualifiers_and_type(node)
    if not _is_run_on(context, type_node):
        if context.scopes:
            context.require(node, "local-prototype")
        declare_function(context, node, Role.PROTOTYPE)
    return []


def _attributed_prototype(context: Context, node: Node) -> list[Statement]:
    for child in node.children:
        if child.kind == "prototype":
            _prototype(context, child)
        else:
            attributes.check_on_function(context, child)
    return []


def _requalification(context: Context, node: Node) -> None:
    declarations.requalify(context, read_qualifiers(context, node.qualifiers), node.items)


def _evaluate(context: Context, node: Node) -> list[Statement]:
    content = node.expression
    if content.kind == NAME and context.find_type(content, context.lookup(content.text)):
        return []  # `float;` declares nothing, and is allowed
    return [tree.Evaluate(node.start, node.end, check_expression(context, content))]


def _condition(context: Context, node: Node) -> Expression:
    return coerce(context, check_expression(context, node), BOOL, "a condition")


def _if(context: Context, node: Node) -> list[Statement]:
    test, otherwise = _condition(context, node.condition), node.otherwise
    context.branches += 1
    results = _scoped(context, node.then), None if otherwise is ABSENT else _scoped(context, otherwise)
    context.branches -= 1
    return [tree.If(node.start, node.end, test, *results)]


def _loop_condition(context: Context, node: Node, setup: list[Statement]) -> Expression | None:
    """A variable that the condition declares is declared before the loop, and assigned in each round."""
    if node.kind != "condition_declaration":
        return None if node is ABSENT else _condition(context, node)
    qualifiers, type_node = qualifiers_and_type(node)
    name = node.name
    if _is_run_on(context, type_node):
        return context.invalid(node)
    written, type_ = read_qualifiers(context, qualifiers), check_type(context, type_node)
    declared = declare_variable(context, written, Storage.LOCAL, type_, name, node.initializer)
    assert declared.initializer is not None
    setup.append(tree.Declare(name.start, name.end, declared.variable, None))
    target = tree.Name(name.start, name.end, type_, declared.variable)
    assignment = tree.Assign(node.start, node.end, type_, None, target, declared.initializer)
    return coerce(context, assignment, BOOL, "a condition")


def _loop(context: Context, node: Node) -> list[Statement]:
    first, step = (node.initializer, node.step) if node.kind == "for" else (ABSENT, ABSENT)
    body = node.body
    context.scopes.append({})
    setup = [] if first is ABSENT else check_statement(context, first)
    test = _loop_condition(context, node.condition, setup)
    continuing = None if step is ABSENT else tree.Evaluate(step.start, step.end, check_expression(context, step))
    context.loops += 1
    # The body shares the scope of the loop's own variables.
    statements = _sequence(context, body.children if body.kind == "compound" else [body])
    context.loops -= 1
    context.scopes.pop()
    initializer = c_rules.as_one(node, setup) if setup else None
    return [
        tree.Loop(node.start, node.end, initializer, test, tree.Compound(body.start, body.end, statements), continuing)
    ]


def _do(context: Context, node: Node) -> list[Statement]:
    context.loops += 1
    statement = _scoped(context, node.body)
    context.loops -= 1
    return [tree.Loop(node.start, node.end, None, None, statement, repeat=_condition(context, node.condition))]


def _switch(context: Context, node: Node) -> list[Statement]:
    context.require_keyword(Span(context.anchor, node.start, node.start + len("switch")), "switch")
    selector = check_expression(context, node.selector)
    if selector.type is not ERROR and not is_integer_scalar(selector.type):
        message = f"'switch' needs an integer, not {context.quoted(selector.type)}"
        selector = context.reject(codes.TYPE_MISMATCH, selector, message, selector)
    cases: list[tree.Case] = []
    seen: dict[object, Node] = {}
    context.scopes.append({})
    context.switches += 1
    for child in node.body.children:
        if child.kind in ("case", "default"):
            cases.append(_case(context, child, selector, seen))
            continue
        statements = check_statement(context, child)
        if cases:
            cases[-1].statements += statements
            cases[-1].end = child.end
        elif child.kind not in ("empty", SKIPPED):
            context.report(codes.INVALID_SWITCH, child, "a 'switch' must start with 'case' or 'default'")
    last = (node.body.children or [node])[-1]
    if last.kind in ("case", "default") and not context.allows("empty-last-case"):
        context.report(codes.INVALID_SWITCH, last, "the last label of a 'switch' needs a statement, such as 'break;'")
    context.switches -= 1
    context.scopes.pop()
    return [tree.Switch(node.start, node.end, selector, cases)]


def _case(context: Context, node: Node, selector: Expression, seen: dict[object, Node]) -> tree.Case:
    label = constant_integer(context, node.value, "a 'case' label") if node.kind == "case" else None
    if label and converted(context, selector, label.type) is None:
        label = coerce(context, label, selector.type, "this 'case'")
    return c_rules.case_of(context, node, label, seen)


def _stray_semicolon(context: Context, node: Node) -> None:
    if not context.item.is_broken:
        context.require(node, "stray-semicolon")


def _attributed(context: Context, node: Node) -> list[Statement]:
    attributes.check_on_statement(context, node.attributes)
    statements = check_statement(context, node.body)
    if statements and isinstance(statement := statements[0], tree.If | tree.Loop):
        names = [attribute.name.text for attribute in node.attributes.children]
        statement.hints |= {_HINT_SYNONYMS.get(name, name) for name in names}
    return statements


def _return(context: Context, node: Node) -> list[Statement]:
    value = None if (written := node.value) is ABSENT else check_expression(context, written)
    context.has_returned = True
    return [c_rules.returned(context, node, value, coerce)]


def _jump(context: Context, node: Node) -> list[Statement]:
    word = node.keyword
    c_rules.check_jump(context, word, is_in_loop=bool(context.loops), is_in_switch=bool(context.switches))
    context.require_keyword(word, word.text)
    return [tree.Jump(node.start, node.end, _JUMPS[word.text])]


_Check = Callable[[Context, Node], list[Statement]]


def _yielding_nothing(check: Callable[[Context, Node], None]) -> _Check:
    def run(context: Context, node: Node) -> list[Statement]:
        check(context, node)
        return []

    return run


_CHECKS: dict[str, _Check] = {
    "function": _function,
    "prototype": _prototype,
    "attributed_prototype": _attributed_prototype,
    "local_prototype": _prototype,
    "declaration": _declaration,
    "local": _declaration,
    "block": check_block,
    "defaults": _yielding_nothing(declarations.check_defaults),
    "precision": _yielding_nothing(declarations.check_precision),
    "requalification": _yielding_nothing(_requalification),
    "compound": _compound,
    "evaluate": _evaluate,
    "if": _if,
    "while": _loop,
    "for": _loop,
    "do": _do,
    "switch": _switch,
    "case": _yielding_nothing(c_rules.stray_label),
    "default": _yielding_nothing(c_rules.stray_label),
    "attributed": _attributed,
    "return": _return,
    "jump": _jump,
    "stray_semicolon": _yielding_nothing(_stray_semicolon),
    "empty": lambda context, node: [],
    SKIPPED: lambda context, node: [],
}
