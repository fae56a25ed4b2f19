"""What a name stands for, with its `::` and its template arguments."""

from dataclasses import dataclass, replace

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import access
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.conversions import concrete
from shader_lsp.languages.hlsl.checking.integers import array_of, integer_value
from shader_lsp.languages.hlsl.syntax.keywords import DECLTYPE, VULKAN_TEMPLATES
from shader_lsp.languages.hlsl.tables import builtins, objects
from shader_lsp.languages.hlsl.templates import builtin_templates
from shader_lsp.languages.hlsl.types.entities import (
    THIS,
    ConstType,
    Enumeration,
    Meaning,
    Namespace,
    Record,
    Template,
    TemplateArgument,
    Typedef,
)
from shader_lsp.languages.hlsl.types.names import as_unsigned
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Alias, ExposedMember, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import BOOL, ERROR, Member, Numeric, Type, is_error
from shader_lsp.source import codes
from shader_lsp.source.problems import Code
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import ABSENT, NAME, Node, Token

PATHS = frozenset((NAME, "qualified", "rooted", "instance", "unsigned"))
_VULKAN = Namespace(builtins.VULKAN_NAMESPACE)


@dataclass(slots=True)
class Resolved:
    """`meaning` is None if the user has declared nothing of the name, and `ERROR` if there is no more to say."""

    name: Node
    meaning: Meaning | None
    builtin: str = ""  # the name of the built-in that it may be
    arguments: list[Node] | None = None  # those of a function template
    holder: Namespace | Record | Enumeration | None = None  # what stands before the `::`


def last_name(node: Node) -> Node:
    while node.kind == "instance":
        node = node.base
    return node if node.kind == NAME else node.name


def spelled(node: Node) -> str:
    """A path as text, with `...` for an argument that is a longer expression."""
    parts = list(map(spelled, node.children)) if node.kind in ("qualified", "instance") else []
    if node.kind == "instance":
        return f"{parts[0]}<{', '.join(parts[1:])}>"
    return "::".join(parts) if parts else node.text if isinstance(node, Token) else "..."


def resolve(context: Context, node: Node, *, wants_type: bool = False) -> Resolved:
    if node.kind == NAME:
        meaning = context.lookup_type(node.text) if wants_type else context.lookup(node.text)
        return Resolved(node, meaning, node.text)
    if node.kind == "instance":
        return _instance(context, node, wants_type=wants_type)
    name = node.name
    if node.kind == "rooted":
        return Resolved(name, context.find_in("", name.text), name.text)
    if node.kind == "unsigned":
        return Resolved(name, _unsigned(context, name))
    holder = holder_of(context, node.base)
    if holder is None:
        return Resolved(name, ERROR)
    if isinstance(holder, Namespace):
        builtin = holder.prefix + name.text if holder == _VULKAN else ""
        if builtin and name.text in VULKAN_TEMPLATES:
            context.report(codes.NOT_CHECKED, name, f"what is built on '{builtin}' is not checked")
            return Resolved(name, ERROR)
        return Resolved(name, context.find_in(holder.prefix, name.text), builtin, None, holder)
    meaning = holder.find(name.text) if isinstance(holder, Record) else holder.scope.get(name.text)
    is_doubtful = meaning is None and isinstance(holder, Record) and not holder.is_complete
    return Resolved(name, ERROR if is_doubtful else meaning, "", None, holder)


def _unsigned(context: Context, name: Node) -> Type:
    signed = builtins.plain_type(name.text, context.version)
    if isinstance(signed, Numeric) and signed.scalar.is_integer:
        return signed.with_scalar(as_unsigned(signed.scalar))
    context.report(codes.INVALID_TYPE, name, f"'{name.text}' cannot be 'unsigned'")
    return ERROR


def holder_of(context: Context, node: Node) -> Namespace | Record | Enumeration | None:
    """What stands before a `::`. None if that has been reported, or depends on a template's parameters."""
    if node.kind == NAME:
        names = (f"{node.text}::", node.text) if context.has_loose_names else (node.text,)
        meanings = (each for name in names for each in context.meanings(name))
        holders = (each for each in meanings if isinstance(each, Namespace | Type | Alias))
        fallback = _VULKAN if node.text == "vk" and context.version.admits_vulkan else context.lookup_type(node.text)
        found = Resolved(node, next(holders, fallback), node.text)
    else:
        found = resolve(context, node, wants_type=True)
    if context.has_loose_names and isinstance(found.holder, Namespace):
        found = replace(found, meaning=context.find_in(found.holder.prefix, f"{found.name.text}::") or found.meaning)
    if isinstance(found.meaning, Namespace):
        return found.meaning
    type_ = as_type(context, found)
    if isinstance(type_, Record | Enumeration):
        return type_
    if type_ is None:
        report_unknown(context, found, codes.UNDECLARED_NAME, f"there is no namespace or struct '{found.name.text}'")
    elif type_ is not ERROR:
        context.report(codes.INVALID_TYPE, node, f"{context.quoted(type_)} has no names to reach with '::'")
    return None


def report_unknown(context: Context, found: Resolved, code: Code, message: str) -> None:
    name, holder = found.name, found.holder
    if holder is None:
        context.report_undeclared(name, code, message)
    elif isinstance(holder, Namespace):
        if not context.may_be_skipped(name.text):
            prefix = holder.prefix
            known = (each.removeprefix(prefix) for each in context.environment.all_names() if each.startswith(prefix))
            context.report_unknown(code, name, f"namespace '{prefix[:-2]}' has no '{name.text}'", known)
    elif not context.may_be_skipped(name.text):
        context.report_unknown(code, name, f"{context.quoted(holder)} has no '{name.text}'", holder.scope)


def _instance(context: Context, node: Node, *, wants_type: bool) -> Resolved:
    base, arguments = node.base, node.items
    if base.text == DECLTYPE and len(arguments) == 1:
        return Resolved(base, _type_of(context, arguments[0]))
    found = resolve(context, base, wants_type=wants_type)
    meaning = found.meaning
    if base.kind == NAME and isinstance(meaning, Record | Alias | Variable):  # its own name, seen from within
        meaning = next((each for each in context.meanings(base.text) if isinstance(each, Template)), meaning)
    is_builtin = meaning is None and builtin_templates.is_template(found.builtin, context.version)
    if not is_builtin and (meaning is None or isinstance(meaning, tuple)):
        return replace(found, arguments=arguments)
    if isinstance(meaning, Template) and _involves_template_parameter(meaning):
        message = f"'{found.name.text}' takes a template, so what is built on it is not checked"
        context.report(codes.NOT_CHECKED, found.name, message)
    elif isinstance(meaning, Template) and any(says(each, "volatile") for each in arguments):
        context.report(codes.NOT_CHECKED, found.name, "what is built on a 'volatile' argument is not checked")
        meaning = ERROR
    if meaning is ERROR or _involves_template_parameter(meaning):
        return Resolved(found.name, ERROR)
    values = [template_argument(context, each, keeps_const=not is_builtin) for each in arguments]
    if is_builtin:
        return Resolved(found.name, builtin_templates.instance(context, node, found.builtin, arguments, values))
    if not isinstance(meaning, Template):
        context.report(hlsl_codes.INVALID_TEMPLATE, found.name, f"'{found.name.text}' is not a template")
        return Resolved(found.name, ERROR)
    result = context.instance(meaning, values, node)
    if result is ERROR and meaning.symbol:
        context.add_reference(found.name, meaning.symbol)
    return Resolved(found.name, result)


def _involves_template_parameter(meaning: Meaning | None) -> bool:
    """Templates that are passed to templates are not followed."""
    if isinstance(meaning, Template):
        return any(each.kind == "template_parameter" for each in meaning.parameters)
    return isinstance(meaning, Alias) and meaning.type is ERROR


def _type_of(context: Context, node: Node) -> Type | Typedef:
    found = type_or_value(context, node)
    if isinstance(found, Type):
        return found
    context.result.loose_expressions.append(found := concrete(context, found))
    if isinstance(found, tree.Name) and "const" in found.variable.qualifiers.flags:
        return Typedef(DECLTYPE, found.type, None, is_const=True)
    return found.type


def as_type(context: Context, found: Resolved) -> Type | None:
    """None if it is not one."""
    name, meaning = found.name, found.meaning
    if meaning is None and found.arguments is None:
        if plain := builtins.plain_type(found.builtin, context.version):
            context.add_reference(name, plain)
            return plain
        if builtin_templates.is_template(found.builtin, context.version):
            meaning = builtin_templates.instance(context, name, found.builtin, [], [])
        elif row := builtins.object_row(found.builtin, context.version):
            meaning = objects.object_type(row)
    if isinstance(meaning, Template) and all(each.default is not ABSENT for each in meaning.parameters):
        meaning = context.instance(meaning, [], name)
    if isinstance(meaning, Template):
        context.report(hlsl_codes.INVALID_TEMPLATE, name, f"'{name.text}' is a template, and needs its '<...>'")
        return ERROR
    if not isinstance(meaning, (Type, Alias)):
        return None
    if meaning is not ERROR and name.text != DECLTYPE:
        context.add_reference(name, meaning)
    return meaning.type if isinstance(meaning, Alias) else meaning


def as_value(context: Context, where: Extent, found: Resolved) -> Expression:
    name, meaning = found.name, found.meaning
    if meaning is None:
        if (word := found.builtin.lower() if context.version.compiler else found.builtin) in ("true", "false"):
            return tree.literal(where, BOOL, word == "true")
        if found.builtin == THIS and (this := context.body.this):
            return tree.Name(where.start, where.end, this.type, this)
        meaning = builtins.variable_named(found.builtin)
    if context.has_loose_names and isinstance(meaning, tuple):
        meaning = context.hidden(name.text) or meaning
    if isinstance(meaning, Variable):
        return access.use_variable(context, where, name, meaning)
    if isinstance(meaning, ExposedMember):
        return access.use_exposed(context, where, name, meaning)
    if isinstance(meaning, Member):
        return access.use_member(context, where, name, meaning, None)
    if isinstance(meaning, Namespace):
        context.report(codes.NOT_A_VALUE, name, f"'{name.text}' is a namespace, not a value")
    elif type_ := as_type(context, found):
        if meaning is not ERROR and (type_ is not ERROR or isinstance(meaning, Alias)):
            context.report(codes.NOT_A_VALUE, name, f"'{name.text}' is a type, not a value")
    elif meaning is not None:
        context.report(codes.NOT_A_VALUE, name, f"'{name.text}' is a function, not a value", *declared_here(meaning))
    elif found.builtin == THIS:
        context.report(codes.NOT_A_VALUE, name, "'this' exists only in a method that is not static")
    else:
        report_unknown(context, found, codes.UNDECLARED_NAME, f"'{name.text}' is not declared")
    return context.invalid(where)


def type_or_value(context: Context, node: Node, *, keeps_const: bool = False) -> Type | Expression:
    """For where either may stand: in `sizeof`, and as a template's argument."""
    base = node.type if node.kind == "modified" else node
    sizes: list[Node] = []
    while base.kind in ("index", "unsized"):
        sizes.insert(0, base.index if base.kind == "index" else ABSENT)
        base = base.base
    if base.kind not in PATHS or (sizes and base.kind == NAME and not _may_be_type(context, base)):
        return context.expression(node)
    found = resolve(context, base)
    if (type_ := as_type(context, found)) is not None:
        is_const = says(node, "const") or (isinstance(found.meaning, Typedef) and found.meaning.is_const)
        type_ = array_of(context, type_, sizes)
        return ConstType(type_) if keeps_const and is_const and not is_error(type_) else type_
    return context.expression(node) if sizes else as_value(context, base, found)


def says(argument: Node, qualifier: str) -> bool:
    return argument.kind == "modified" and any(word.text == qualifier for word in argument.modifiers.children)


def _may_be_type(context: Context, name: Node) -> bool:
    return isinstance(context.lookup(name.text), Type | Alias | None)


def template_argument(context: Context, node: Node, *, keeps_const: bool = False) -> TemplateArgument:
    """`ERROR` if it is not known."""
    found = type_or_value(context, node, keeps_const=keeps_const)
    if isinstance(found, Type):
        return found
    value = integer_value(context, found, "a template's argument")
    return ERROR if value is None else value


def template_arguments(context: Context, nodes: list[Node]) -> list[TemplateArgument]:
    """Those in the `<>` of a function."""
    return [template_argument(context, each, keeps_const=True) for each in nodes]
