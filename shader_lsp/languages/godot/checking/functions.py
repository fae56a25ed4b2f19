"""The heads of functions."""

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.checking.declarations import declared_type, value_type
from shader_lsp.languages.godot.checking.expressions import check_type
from shader_lsp.languages.godot.checking.qualifiers import PARAMETER, PLAIN, read_qualifiers, words_of
from shader_lsp.languages.godot.rules.names import check_not_builtin, check_word
from shader_lsp.languages.godot.tables import builtins
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Parameter, Role
from shader_lsp.semantics.model.types import ERROR, VOID, innermost, is_error, is_opaque
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import ABSENT, Node

_DIRECTIONS = {"out": Storage.OUT_PARAMETER, "inout": Storage.INOUT_PARAMETER}


def declare_function(context: Context, prototype: Node, role: Role) -> tuple[Function, list[Node]]:
    """The function, and the names of its parameters."""
    name, result = prototype.name, check_type(context, prototype.type)
    if result is not VOID:
        result = value_type(context, prototype.type, result, "a function's result")
    read_qualifiers(context, prototype.qualifiers, PLAIN, Storage.LOCAL, result)
    written = prototype.parameters.children
    if len(written) == 1 and written[0].type.text == "void" and written[0].declarator is ABSENT:
        context.report(codes.INVALID_TYPE, written[0], "Godot writes '()' for no parameters, not '(void)'")
        written = []
    function = Function(name.text, tuple([_parameter(context, each) for each in written]), result)
    context.add_reference(name, function, role)
    check_word(context, name)
    check_not_builtin(context, name)
    if context.is_processor(name.text) and (written or result not in (VOID, ERROR)):
        context.report(codes.INVALID_ENTRY_POINT, name, f"a processor function must be 'void {name.text}()'")
    if role is Role.DEFINITION and name.text:
        _add_overload(context, name, function)
    return function, [each.type if each.declarator is ABSENT else each.declarator.name for each in written]


def _parameter(context: Context, node: Node) -> Parameter:
    type_, declarator = check_type(context, node.type), node.declarator
    storage = next((_DIRECTIONS[each] for each in words_of(node.qualifiers) if each in _DIRECTIONS), None)
    qualifiers = read_qualifiers(context, node.qualifiers, PARAMETER, storage or Storage.IN_PARAMETER, type_)
    if declarator is ABSENT:
        if type_ is not ERROR:
            context.report(codes.SYNTAX_ERROR, node, "this parameter needs a name")
        return Parameter("", type_, qualifiers)
    name = declarator.name
    type_ = value_type(context, name, declared_type(context, type_, declarator), "a parameter", takes_samplers=True)
    if storage and ("const" in qualifiers.flags or is_opaque(innermost(type_))):
        context.report(codes.INVALID_QUALIFIER, node.qualifiers, "a constant or a sampler cannot be 'out' or 'inout'")
    if declarator.initializer is not ABSENT:
        context.report(codes.INVALID_INITIALIZER, declarator.initializer, "a parameter cannot have a default value")
    return Parameter(name.text, type_, qualifiers)


def _add_overload(context: Context, name: Node, function: Function) -> None:
    earlier = context.environment.get(name.text) or ()
    if any("engine" not in each.tags for each in builtins.FUNCTIONS.overloads(name.text)[:1]):
        context.report(codes.CONFLICTING_FUNCTION, name, f"'{name.text}' is built in, and cannot be overloaded")
    if not isinstance(earlier, tuple):
        context.report_redeclared(name, earlier)
    elif (twin := next((each for each in earlier if each.key == function.key), None)) is None:
        context.environment.set(name.text, (*earlier, function))
    elif not any(map(is_error, function.key[1])):
        message = f"'{name.text}' is already defined with these parameters"
        context.report(codes.CONFLICTING_FUNCTION, name, message, *declared_here((twin,), "first defined here"))
