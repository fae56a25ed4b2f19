"""Statements and function bodies."""

from collections.abc import Callable

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.checking.declarations import check_struct, check_variables
from shader_lsp.languages.godot.checking.expressions import check_expression, check_value, split_dimensions
from shader_lsp.languages.godot.checking.functions import declare_function
from shader_lsp.languages.godot.checking.uniforms import check_global
from shader_lsp.languages.godot.rules import modes, per_pixel
from shader_lsp.languages.godot.rules.names import declare_variable
from shader_lsp.languages.godot.types.conversions import coerce
from shader_lsp.semantics import c_rules
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase, Role, Variable
from shader_lsp.semantics.model.tree import Expression, JumpKind, Statement
from shader_lsp.semantics.model.types import BOOL, ERROR, VOID, is_integer_scalar
from shader_lsp.source import codes
from shader_lsp.source.problems import Fix
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import ABSENT, NAME, NUMBER, SKIPPED, Node

_JUMPS = {"break": JumpKind.BREAK, "continue": JumpKind.CONTINUE, "discard": JumpKind.DISCARD}


def check_statements(context: Context, nodes: list[Node]) -> list[Statement]:
    """For what may stand outside functions too."""
    statements: list[Statement] = []
    for node in nodes:
        statements += _CHECKS[node.kind](context, node) or ()
    return statements


def _in_new_scope(context: Context, nodes: list[Node]) -> list[Statement]:
    context.scopes.append({})
    statements = check_statements(context, nodes)
    context.scopes.pop()
    return statements


def _branch(context: Context, node: Node) -> Statement:
    is_scoped = node.kind in ("if", "compound")  # each scope slows a long `else if` chain
    return c_rules.as_one(node, (check_statements if is_scoped else _in_new_scope)(context, [node]))


def _function(context: Context, node: Node) -> list[Statement]:
    function, names = declare_function(context, node.prototype, Role.DEFINITION)
    context.function, context.has_returned, body = function, False, node.body
    context.scopes.append({})
    parameters = []
    for parameter, name in zip(function.parameters, names, strict=True):
        parameters.append(Variable(parameter.name, parameter.type, context.span(name), parameter.qualifiers))
        if parameter.name:
            declare_variable(context, name, parameters[-1], is_local=False)
            context.add_reference(name, parameters[-1], Role.DEFINITION)
    statements = check_statements(context, body.children)
    context.scopes.clear()
    context.reported_names.clear()
    context.function = None
    if function.result not in (VOID, ERROR) and not context.has_returned and not context.item.is_broken:
        message = f"'{function.name}' never returns its {context.quoted(function.result)}"
        context.report(codes.MISSING_RETURN, node.prototype.name, message)
    typed_body = tree.Compound(body.start, body.end, statements)
    return [tree.FunctionDefinition(node.start, node.end, function, parameters, typed_body)]


def _prototype(context: Context, node: Node) -> None:
    declare_function(context, node, Role.PROTOTYPE)
    context.report(codes.SYNTAX_ERROR, node.name, "Godot has no prototypes; define the function above its first call")


def _declaration(context: Context, node: Node) -> list[Statement]:
    if not context.scopes:
        return check_global(context, node)
    written, type_node = ABSENT if node.kind == "local" else node.qualifiers, node.type
    if split_dimensions(type_node)[0].kind == NAME:
        return check_variables(context, written, type_node, node.declarators.children)
    # `f() x = 1;` parses as a declaration. It is two statements and a lost semicolon.
    context.result.loose_expressions.append(check_expression(context, type_node))
    context.report(codes.MISSING_SEMICOLON, Span(context.anchor, type_node.end - 1, type_node.end), "expected ';' here")
    return []


def _condition(context: Context, node: Node) -> Expression:
    return coerce(context, check_expression(context, node), BOOL, "a condition")


def _if(context: Context, node: Node) -> list[Statement]:
    test, then = _condition(context, node.condition), _branch(context, node.then)
    otherwise = None if node.otherwise is ABSENT else _branch(context, node.otherwise)
    return [tree.If(node.start, node.end, test, then, otherwise)]


def _loop_body(context: Context, node: Node) -> Statement:
    context.loops += 1
    body = _branch(context, node.body)
    context.loops -= 1
    return body if isinstance(body, tree.Compound) else tree.Compound(node.body.start, node.body.end, [body])


def _for(context: Context, node: Node) -> list[Statement]:
    first, step = node.initializer, node.step
    if first.kind == "evaluate":
        context.report(codes.SYNTAX_ERROR, first, "in Godot, a 'for' must start with a declaration or with nothing")
    context.scopes.append({})
    setup = check_statements(context, [first])
    test = None if node.condition is ABSENT else _condition(context, node.condition)
    continuing = None if step is ABSENT else tree.Evaluate(step.start, step.end, check_expression(context, step))
    body = _loop_body(context, node)
    context.scopes.pop()
    return [tree.Loop(node.start, node.end, c_rules.as_one(node, setup) if setup else None, test, body, continuing)]


def _while(context: Context, node: Node) -> list[Statement]:
    return [tree.Loop(node.start, node.end, None, _condition(context, node.condition), _loop_body(context, node))]


def _do(context: Context, node: Node) -> list[Statement]:
    body = _loop_body(context, node)
    return [tree.Loop(node.start, node.end, None, None, body, repeat=_condition(context, node.condition))]


def _switch(context: Context, node: Node) -> list[Statement]:
    selector, children = check_expression(context, node.selector), node.body.children
    if selector.type is not ERROR and not is_integer_scalar(selector.type):
        message = f"'switch' needs an integer, not {context.quoted(selector.type)}"
        selector = context.reject(codes.TYPE_MISMATCH, selector, message, selector)
    if not children or children[0].kind not in ("case", "default", SKIPPED):
        context.report(codes.INVALID_SWITCH, (children or [node.body])[0], "a 'switch' must start with a label")
    elif children[-1].kind in ("case", "default"):
        context.report(codes.INVALID_SWITCH, children[-1], "the last label needs a statement, such as 'break;'")
    cases: list[tree.Case] = []
    seen: dict[object, Node] = {}
    context.scopes.append({})
    context.switches += 1
    for child in children:
        if child.kind in ("case", "default"):
            context.scopes[-1] = {}  # each case has its own
            label = _label(context, child.value, selector) if child.kind == "case" else None
            cases.append(c_rules.case_of(context, child, label, seen))
        elif (statements := check_statements(context, [child])) and cases:
            cases[-1].statements += statements
            cases[-1].end = child.end
    context.switches -= 1
    context.scopes.pop()
    return [tree.Switch(node.start, node.end, selector, cases)]


def _label(context: Context, node: Node, selector: Expression) -> Expression:
    label = coerce(context, check_expression(context, node), selector.type, "this 'case'")
    if label.phase is not Phase.CONSTANT or node.kind not in (NAME, NUMBER, "prefix"):
        context.report(codes.NOT_CONSTANT, label, "a 'case' label must be a number, or the name of a constant")
    return label


def _stray_semicolon(context: Context, node: Node) -> None:
    if not context.item.is_broken:
        fix = Fix("Remove ';'", context.span(node), ";", "")
        context.report(codes.SYNTAX_ERROR, node, "Godot does not allow a lone ';' outside functions", fix=fix)


def _return(context: Context, node: Node) -> list[Statement]:
    assert context.function
    name, result = context.function.name, context.function.result
    value = None if node.value is ABSENT else check_value(context, node.value, result)
    context.has_returned = True
    if context.is_processor(name) and result is VOID:
        context.report(codes.INVALID_RETURN, node, f"the processor function '{name}' cannot use 'return'")
        return [tree.Jump(node.start, node.end, JumpKind.RETURN, value)]
    return [c_rules.returned(context, node, value, coerce)]


def _jump(context: Context, node: Node) -> list[Statement]:
    word = node.keyword
    c_rules.check_jump(context, word, is_in_loop=bool(context.loops), is_in_switch=bool(context.switches))
    if word.text == "discard" and context.shader_type not in ("", "spatial", "canvas_item"):
        context.report(codes.WRONG_STAGE, word, f"a {context.shader_type} shader cannot use 'discard'")
    elif word.text == "discard":
        per_pixel.note_use(context, word, word.text)
    return [tree.Jump(node.start, node.end, _JUMPS[word.text])] if word.text else []


_CHECKS: dict[str, Callable[[Context, Node], list[Statement] | None]] = {
    "shader_type": modes.check_shader_type,
    "render_mode": modes.check_modes,
    "stencil_mode": modes.check_modes,
    "group_uniforms": modes.check_group,
    "function": _function,
    "prototype": _prototype,
    "declaration": _declaration,
    "hinted": _declaration,
    "local": _declaration,
    "struct": check_struct,
    "compound": lambda context, node: [tree.Compound(node.start, node.end, _in_new_scope(context, node.children))],
    "evaluate": lambda context, node: [tree.Evaluate(node.start, node.end, check_expression(context, node.expression))],
    "if": _if,
    "while": _while,
    "for": _for,
    "do": _do,
    "switch": _switch,
    "case": c_rules.stray_label,
    "default": c_rules.stray_label,
    "return": _return,
    "jump": _jump,
    "stray_semicolon": _stray_semicolon,
    "empty": lambda context, node: None,
    SKIPPED: lambda context, node: None,
}
