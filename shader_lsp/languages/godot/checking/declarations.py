"""Local variables, constants and structs."""

from dataclasses import replace

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.checking.expressions import array_of, check_type, check_value
from shader_lsp.languages.godot.checking.qualifiers import PLAIN, VARIABLE, read_qualifiers, words_of
from shader_lsp.languages.godot.rules.names import check_word, declare_variable
from shader_lsp.languages.godot.types.conversions import coerce
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Phase, Role, Variable
from shader_lsp.semantics.model.tree import Expression, Statement
from shader_lsp.semantics.model.types import ERROR, VOID, Array, Member, Struct, Type, innermost, is_error, is_opaque
from shader_lsp.source import codes
from shader_lsp.source.problems import Note
from shader_lsp.syntax.nodes import ABSENT, SKIPPED, Node


def declared_type(context: Context, base: Type, declarator: Node) -> Type:
    return array_of(context, declarator, base, [each.size for each in declarator.dimensions.children])


def value_type(context: Context, name: Node, type_: Type, what: str, *, takes_samplers: bool = False) -> Type:
    """The type, if `what` can have it and its size is known."""
    element = innermost(type_)
    if element is VOID or (is_opaque(element) and not takes_samplers):
        context.report(codes.INVALID_TYPE, name, f"{what} cannot be {context.quoted(element)}")
    elif isinstance(type_, Array) and type_.length is None and not is_error(type_):
        context.report(codes.INVALID_ARRAY_SIZE, name, "this array needs a size")
    else:
        return type_
    return ERROR


def declared(context: Context, declarator: Node, variable: Variable, value: Expression | None) -> tree.Declare:
    declare_variable(context, declarator.name, variable, is_local=bool(context.scopes))
    context.add_reference(declarator.name, variable, Role.DEFINITION)
    return tree.Declare(declarator.start, declarator.end, variable, value)


def check_variables(context: Context, written: Node, type_node: Node, declarators: list[Node]) -> list[Statement]:
    base = check_type(context, type_node)
    is_constant, is_global = "const" in words_of(written), not context.scopes
    if is_global and not is_constant and base is not ERROR:
        message = "outside functions, a variable must be 'const', 'uniform' or 'varying'"
        context.report(codes.INVALID_QUALIFIER, declarators[0].name, message)
        written = ABSENT
    qualifiers = read_qualifiers(context, written, VARIABLE, Storage.LOCAL, base)
    return [_variable(context, qualifiers, base, each) for each in declarators]


def _variable(context: Context, qualifiers: Qualifiers, base: Type, declarator: Node) -> tree.Declare:
    name, source, type_ = declarator.name, declarator.initializer, declared_type(context, base, declarator)
    value = None if source is ABSENT else check_value(context, source, type_)
    if value and isinstance(type_, Array) and type_.length is None:
        if source.kind == "call" and isinstance(value, tree.Construct):
            context.report(codes.INVALID_INITIALIZER, source.callee, "an array with no size needs a list in braces")
        type_ = Array(type_.element, value.type.length if isinstance(value.type, Array) else 1)
        type_ = ERROR if is_error(value.type) else type_
    type_ = value_type(context, name, type_, "a variable")
    value = value and coerce(context, value, type_, f"'{name.text}'")
    variable = Variable(name.text, type_, context.span(name), qualifiers)
    if "const" in qualifiers.flags:
        if value is None:
            context.report(codes.MISSING_INITIALIZER, name, f"the constant '{name.text}' needs a value")
        elif culprit := _unsettled_part(value):
            context.report(codes.NOT_CONSTANT, culprit, f"the value of '{name.text}' must be a constant expression")
        if value is None or value.phase is Phase.CONSTANT:
            variable.phase, variable.value = Phase.CONSTANT, value.value if value and not is_error(type_) else None
        if variable.phase is Phase.CONSTANT or not context.scopes:
            variable.qualifiers = replace(qualifiers, storage=Storage.CONSTANT, flags=frozenset())
    return declared(context, declarator, variable, value)


def _unsettled_part(value: Expression) -> tree.TreeNode | None:
    """Godot counts a read-only built-in and a `const` parameter as constants."""
    if value.phase is Phase.CONSTANT:
        return None
    if isinstance(value, tree.Name):
        qualifiers = value.variable.qualifiers
        is_fixed = qualifiers.storage is Storage.CONSTANT or "const" in qualifiers.flags
        return None if is_fixed or (qualifiers.builtin and qualifiers.storage is not Storage.OUTPUT) else value
    if isinstance(value, tree.Call) and not value.function.operation:
        return value
    return next(filter(None, map(_unsettled_part, value.children())), None)


def check_struct(context: Context, node: Node) -> None:
    name, rows = node.name, node.members.children
    if context.scopes:
        context.report(codes.MISPLACED_STATEMENT, name, "a struct must be declared outside functions")
    elif not rows:
        context.report(codes.INVALID_TYPE, name, "a struct needs at least one member")
    members: dict[str, Member] = {}
    for row in (each for each in rows if each.kind != SKIPPED):
        base = check_type(context, row.type)
        qualifiers = read_qualifiers(context, row.qualifiers, PLAIN, Storage.LOCAL, base)
        for declarator in row.declarators.children:
            member = _member(context, declarator, base, qualifiers, name.text)
            if (first := members.setdefault(member.name, member)) is not member:
                message = f"'{name.text}' already has a member '{member.name}'"
                context.report(codes.REDECLARED_NAME, declarator.name, message, Note("first declared here", first.span))
    struct = Struct(name.text, tuple(members.values()), context.span(name), is_complete=not context.item.is_broken)
    check_word(context, name)
    # Even one in a function is a global, so that its uses are not reported too.
    if (earlier := context.environment.get(name.text)) is not None:
        context.report_redeclared(name, earlier)
    elif name.text:
        context.environment.set(name.text, struct)
    context.add_reference(name, struct, Role.DEFINITION)


def _member(context: Context, declarator: Node, base: Type, qualifiers: Qualifiers, owner: str) -> Member:
    name = declarator.name
    check_word(context, name)
    if declarator.initializer is not ABSENT:
        context.report(codes.INVALID_INITIALIZER, declarator.initializer, "a member cannot have a default value")
    type_ = context.member_type(name, value_type(context, name, declared_type(context, base, declarator), "a member"))
    member = Member(name.text, type_, context.span(name), qualifiers, owner)
    context.add_reference(name, member, Role.DEFINITION)
    return member
