"""`var`, `let`, `const` and `override`."""

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.blocks import add_variable_block
from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.checking.expressions import check_value
from shader_lsp.languages.wgsl.checking.type_specifiers import check_type
from shader_lsp.languages.wgsl.rules import limits
from shader_lsp.languages.wgsl.rules.address_spaces import HOST_SPACES, check_stored, check_value_size, read_view
from shader_lsp.languages.wgsl.rules.attributes import Attributes, number_of, read_attributes, report
from shader_lsp.languages.wgsl.types.conversions import coerced, concrete, settled
from shader_lsp.languages.wgsl.types.memory_views import STORAGES, View, origin_of
from shader_lsp.languages.wgsl.types.traits import is_constructible, is_handle, resource_of
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import ERROR, Pointer, Scalar, Struct, Type, innermost
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.syntax.nodes import ABSENT, Node

_OVERRIDE = Key[Variable]("id")  # of the number in an `@id`
_LOCAL = Qualifiers()
_LET = Qualifiers(flags=frozenset(["const"]))
_CONST = Qualifiers(Storage.CONSTANT)
_FUNCTION = View("function", "read_write")


def _type_and_initializer(context: Context, node: Node) -> tuple[Type, Expression | None]:
    name, type_node, value_node = node.name, node.type, node.initializer
    type_ = None if type_node is ABSENT else check_type(context, type_node)
    if value_node is ABSENT:
        if node.kind in ("let", "const"):
            context.report(codes.MISSING_INITIALIZER, name, f"'{node.kind} {name.text}' needs a value")
        elif type_ is None:
            context.report(codes.MISSING_INITIALIZER, name, f"'{name.text}' needs a type or a value")
        return type_ or ERROR, None
    value = check_value(context, value_node)
    if type_ is not None:
        return type_, value if value.type is type_ else coerced(context, value, type_, f"'{name.text}'")
    if node.kind != "const":
        value = concrete(context, value)
    return value.type, value


def _declare(context: Context, node: Node, variable: Variable, value: Expression | None) -> tree.Declare:
    context.define(node.name, variable)
    return tree.Declare(node.start, node.end, variable, value)


def _new(context: Context, node: Node, type_: Type, qualifiers: Qualifiers) -> Variable:
    name = node.name
    return Variable(name.text, type_, context.span(name), qualifiers)


def _type_place(node: Node) -> Node:
    return node.name if node.type is ABSENT else node.type


def _wrong_type(context: Context, node: Node, type_: Type, reason: str = "") -> Type:
    context.report(codes.INVALID_TYPE, _type_place(node), f"'{node.kind}' cannot hold {context.quoted(type_)}{reason}")
    return ERROR


def check_let(context: Context, node: Node) -> tree.Declare:
    read_attributes(context, node.attributes, "let")
    type_, value = _type_and_initializer(context, node)
    if not (is_constructible(type_) or is_handle(type_) or isinstance(type_, Pointer)):
        type_ = _wrong_type(context, node, type_)
    elif not isinstance(value, tree.Construct):
        check_value_size(context, _type_place(node), type_)
    variable = _new(context, node, type_, _LET)
    if context.function is None:
        context.report(codes.MISPLACED_STATEMENT, node, "'let' can stand only in a function; use 'const' here")
        variable.phase, variable.value = Phase.CONSTANT, value.constant if value else None
    elif isinstance(type_, Pointer) and value and (origin := origin_of(value, context.summary.pointers)):
        context.summary.pointers[variable] = origin
    return _declare(context, node, variable, value)


def check_const(context: Context, node: Node) -> tree.Declare:
    read_attributes(context, node.attributes, "const")
    type_, value = _type_and_initializer(context, node)
    if value:
        settled(context, value, Phase.CONSTANT, "the value of a 'const'")
    variable = _new(context, node, type_, _CONST)
    variable.phase, variable.value = Phase.CONSTANT, value.constant if value else None
    return _declare(context, node, variable, value)


def check_override(context: Context, node: Node) -> tree.Declare:
    attribute = read_attributes(context, node.attributes, "override").get("id")
    number = attribute and number_of(context, attribute, most=limits.OVERRIDE_ID)
    type_, value = _type_and_initializer(context, node)
    if context.function:
        context.report(codes.MISPLACED_STATEMENT, node, "'override' cannot stand in a function")
    elif type_ is not ERROR and not isinstance(type_, Scalar):
        type_ = _wrong_type(context, node, type_, ", only a scalar")
    elif value:
        settled(context, value, Phase.SPECIALIZED, "the default of an 'override'")
    variable = _new(
        context, node, type_, Qualifiers(Storage.CONSTANT, layout={} if number is None else {"constant_id": number})
    )
    variable.phase, variable.value = Phase.SPECIALIZED, value.value if value else None
    if attribute and number is not None:
        if earlier := context.environment.state(_OVERRIDE.of(number)):
            message = f"'{earlier.name}' already has the id {number}"
            context.report(wgsl_codes.INVALID_ATTRIBUTE, attribute.node, message, *declared_here(earlier))
        else:
            context.environment.set_state(_OVERRIDE.of(number), variable)
    return _declare(context, node, variable, value)


def check_var(context: Context, node: Node) -> tree.Declare:
    attributes = read_attributes(context, node.attributes, "local" if context.function else "var")
    type_, value = _type_and_initializer(context, node)
    view = _view(context, node, type_)
    if view is None:
        type_ = ERROR
    elif view.space != "handle":
        is_sound = check_stored(context, _type_place(node), resource_of(type_), view, is_variable=True)
        # A struct with one wrong member is still worth knowing, for the other members and for its layout.
        type_ = type_ if is_sound or isinstance(innermost(type_), Struct) else ERROR
    if context.function:
        return _declare(context, node, _new(context, node, type_, _LOCAL), value)
    if view is None:
        return _declare(context, node, _new(context, node, type_, Qualifiers(Storage.PRIVATE)), value)
    if value and view.space != "private":
        context.report(codes.INVALID_INITIALIZER, value, "outside a function, only a 'private' variable takes a value")
    elif value:
        settled(context, value, Phase.SPECIALIZED, "the value of a module-scope variable")
    flags = frozenset(["readonly"] if view == ("storage", "read") else [])
    layout = _binding(context, node.name, attributes, view.space)
    variable = _new(context, node, type_, Qualifiers(STORAGES[view.space], flags=flags, layout=layout))
    if view.space in HOST_SPACES:
        add_variable_block(context, variable, view.space)
    return _declare(context, node, variable, value)


def _view(context: Context, node: Node, type_: Type) -> View | None:
    template, name = node.template, node.name
    if template is ABSENT:
        if context.function or is_handle(type_):
            return _FUNCTION if context.function else View("handle", "read")
        if type_ is not ERROR:
            message = f"'{name.text}' needs an address space, as in 'var<private>' or 'var<uniform>'"
            context.report(wgsl_codes.INVALID_ADDRESS_SPACE, name, message)
        return None
    arguments = template.children
    if len(arguments) > 2:
        context.report(wgsl_codes.INVALID_TEMPLATE, template, "'var' takes an address space and an access mode")
    view = read_view(context, arguments[0], arguments[1] if len(arguments) > 1 else None)
    if view and (view.space == "function") != bool(context.function):
        where = "in a function" if view.space == "function" else "outside functions"
        context.report(wgsl_codes.INVALID_ADDRESS_SPACE, template, f"'var<{view.space}>' can stand only {where}")
        return None
    return view


def _binding(context: Context, name: Node, attributes: Attributes, space: str) -> dict[str, int | None]:
    if space not in ("uniform", "storage", "handle"):
        for attribute in list(attributes.values())[:1]:
            report(context, attribute.node, f"a '{space}' variable is not a resource, and has no '@{attribute.name}'")
        return {"push_constant": None} if space == "immediate" else {}
    keys = {"group": "set", "binding": "binding"}
    missing = [f"'@{word}'" for word in keys if word not in attributes]
    if missing and not context.has_unknown_attribute:
        context.report(wgsl_codes.INVALID_BINDING, name, f"the resource '{name.text}' needs {' and '.join(missing)}")
    numbers = {key: number_of(context, attributes[word]) for word, key in keys.items() if word in attributes}
    return {key: number for key, number in numbers.items() if number is not None}
