"""Which names may be declared, and what to say of one that is not."""

from collections.abc import Iterable
from itertools import chain

from shader_lsp.languages.godot import codes as own_codes
from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.tables import builtins
from shader_lsp.languages.godot.tables.words import PROCESSORS, words
from shader_lsp.languages.godot.types.names import TYPES
from shader_lsp.semantics.checker import Shared, declared_here
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import PREAMBLE, Code, Fix
from shader_lsp.syntax.nodes import Node, is_written


def check_word(context: Context, name: Node) -> None:
    if builtins.is_keyword(name.text):
        context.report(codes.RESERVED_NAME, name, f"'{name.text}' is a keyword, and cannot be a name")
    elif not name.text.isascii():
        context.report(codes.INVALID_CHARACTER, name, "a name may have only ASCII letters, digits and '_'")


def check_not_builtin(context: Context, name: Node, *, is_local: bool = False) -> None:
    """A local must keep clear of its function's built-ins only; anything else, of all that the shader type has."""
    text, shader_types = name.text, [context.shader_type] if context.shader_type else PROCESSORS
    if is_local:
        is_taken = all(text in builtins.variables_in(each, context.function_name) for each in shader_types)
    else:
        is_taken = all(builtins.rows_of(text, each) for each in shader_types)
    if is_taken:
        context.report(codes.REDECLARED_NAME, name, f"'{text}' is built in, and cannot be declared again")


def declare_variable(context: Context, name: Node, variable: Variable, *, is_local: bool) -> None:
    check_word(context, name)
    check_not_builtin(context, name, is_local=is_local)
    outer: Shared | None = context.environment.get(name.text) if context.scopes else None
    if isinstance(outer, Variable):
        message = f"'{name.text}' is already declared, and Godot does not let a function hide a global name"
        context.report(codes.REDECLARED_NAME, name, message, *declared_here(outer))
    context.declare(name, variable)


def replacement(context: Context, name: Node, new: str) -> Fix | None:
    return Fix(f"Change to '{new}'", context.span(name), name.text, new) if is_written(name) else None


def report_outdated(context: Context, name: Node, known: Iterable[str]) -> bool:
    """Whether it is a name of Godot 3. A new name is offered only if it is among those that can stand here."""
    text = name.text
    if (renamed := words("renamed").get(text)) and renamed.text.partition(",")[0] in known:
        message = f"'{text}' is from Godot 3; Godot 4 has '{renamed.text}'"
        context.report(own_codes.GODOT3_NAME, name, message, fix=replacement(context, name, renamed.text))
        return True
    if removed := words("removed").get(text):
        context.report(own_codes.GODOT3_NAME, name, f"'{text}' is from Godot 3; {removed.text}")
    return removed is not None


def report_undeclared(context: Context, name: Node, code: Code, message: str) -> None:
    text, variables = name.text, builtins.variables_in(context.shader_type, context.function_name)
    if context.may_be_skipped(text) or text in context.reported_names or report_outdated(context, name, variables):
        return
    context.reported_names.add(text)
    functions = [each for each in builtins.FUNCTIONS.names if builtins.functions_named(each, context.shader_type)]
    if advice := _where_it_is(context, text):
        context.report(code, name, advice)
    elif context.is_lone_include:
        message = f"'{text}' is not declared here; its uses are not checked, as no shader includes this file"
        context.report(codes.NOT_CHECKED, name, message)
    elif hints := words("texture").get(text):
        line = f"uniform sampler2D {text} : {hints.text};"
        fix = Fix(f"Declare '{text}' as a uniform", PREAMBLE, "", f"{line}\n")
        context.report(own_codes.GODOT3_NAME, name, f"'{text}' is from Godot 3; Godot 4 needs '{line}'", fix=fix)
    elif (own := words("foreign").get(text)) and (own.text in variables or own.text in functions):
        context.report(code, name, f"Godot has no '{text}'; use '{own.text}'", fix=replacement(context, name, own.text))
    else:
        others = TYPES if code is codes.UNKNOWN_TYPE else chain(variables, functions, TYPES, ("true", "false"))
        context.report_unknown(code, name, message, chain(context.visible_names(), others))


def _where_it_is(context: Context, name: str) -> str:
    """For a built-in of another function or shader type."""
    shader_type = context.shader_type
    if shader_type and (rows := builtins.rows_of(name, shader_type)):
        if not rows[0].function.isidentifier():
            return f"'{name}' exists only inside functions"
        if (shader_type, context.function_name) == ("particles", "vertex"):
            return f"'{name}' does not exist here: Godot 4 has start() and process() in place of Godot 3's vertex()"
        is_helper = context.function and not context.is_processor(context.function_name)
        places = listed([f"{row.function}()" for row in rows], "and")
        return f"'{name}' exists only in {places}" + ("; pass it as an argument" if is_helper else "")
    owners = [each for each in PROCESSORS if builtins.rows_of(name, each) or builtins.functions_named(name, each)]
    if shader_type and owners:
        return f"'{name}' exists only in {listed(owners, 'and')} shaders, and this one is {shader_type}"
    return ""
