"""Declares templates. Each is checked once with its parameters unknown, which finds what does not depend on them."""

from collections.abc import Iterator
from contextlib import contextmanager

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking import name_resolution
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations import functions
from shader_lsp.languages.hlsl.declarations.records import record_name
from shader_lsp.languages.hlsl.declarations.signatures import read_signature
from shader_lsp.languages.hlsl.declarations.specifiers import read_specifier
from shader_lsp.languages.hlsl.types.entities import CONSTANT, FunctionTemplate, Scope, Template, parameter_name
from shader_lsp.semantics.model.symbols import Alias, Phase, Role, Variable
from shader_lsp.semantics.model.tree import Statement
from shader_lsp.semantics.model.types import ERROR, Struct
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.syntax.nodes import ABSENT, Node, spell

SPECIALIZATIONS = Key[tuple[Template, ...]]("specializations")  # of a template's key
_OUTSIDE = Key[tuple[Template, ...]]("outside")


def outside_key(key: str, method: str) -> Key[tuple[Template, ...]]:
    """Where the bodies are kept that follow a struct template."""
    return _OUTSIDE.of(f"{key}::{method}")


def check_template(context: Context, node: Node) -> list[Statement]:
    parameters, declaration = node.parameters.children, node.declaration
    context.require_2021(node.parameters if parameters else declaration, "a template")
    if context.function:
        context.report(hlsl_codes.INVALID_TEMPLATE, declaration, "a template cannot be declared inside a function")
    elif declaration.kind == "function":
        _declare_function(context, node, parameters, declaration)
    elif (path := _declared_path(declaration)) is not ABSENT:
        _declare_other(context, parameters, declaration, path)
    return []


def _declared_path(declaration: Node) -> Node:
    if declaration.kind == "tag" and declaration.type.kind in ("record", "elaborated"):
        return record_name(declaration.type)
    if declaration.kind == "declaration":
        return declaration.declarators.children[0].name
    return declaration.name if declaration.kind == "alias" else ABSENT


@contextmanager
def _unknown_parameters(context: Context, parameters: list[Node]) -> Iterator[Scope]:
    """Gives the scope that declarations then go to."""
    with context.changed(is_generic=True), context.scope():
        for parameter in parameters:
            name = parameter_name(parameter)
            symbol: Alias | Variable = Alias(name.text, ERROR, context.span(name))
            if parameter.kind == "value_parameter":
                type_ = read_specifier(context, parameter.specifier).type
                symbol = Variable(name.text, type_, context.span(name), CONSTANT, Phase.CONSTANT)
            if name.text:
                context.declare(name, symbol)
                context.add_reference(name, symbol, Role.DEFINITION)
        with context.scope():
            yield context.scopes[-1]


def _template(context: Context, parameters: list[Node], declaration: Node, path: Node) -> Template:
    name = name_resolution.last_name(path)
    pattern = path.items if path.kind == "instance" else None
    key, span = context.prefix + name.text, context.span(name)
    return Template(name.text, key, span, parameters, declaration, context.surroundings(), pattern)


def _primary_key(context: Context, template: Template, path: Node) -> str | None:
    """The key of the template that this one specializes."""
    found = name_resolution.resolve(context, path.base if path.kind == "instance" else path)
    candidates = found.meaning if isinstance(found.meaning, tuple) else (found.meaning,)
    for each in candidates:
        if isinstance(primary := each.template if isinstance(each, FunctionTemplate) else each, Template):
            return primary.key
    if found.meaning is not ERROR and not context.may_be_skipped(template.name):
        context.report(hlsl_codes.INVALID_TEMPLATE, found.name, f"there is no template '{template.name}' to specialize")
    return None


def _declare_other(context: Context, parameters: list[Node], declaration: Node, path: Node) -> None:
    """A struct, an alias or a variable."""
    template, name = _template(context, parameters, declaration, path), name_resolution.last_name(path)
    if path.kind == "qualified":
        context.report(codes.NOT_CHECKED, name, "a member that is defined outside its template is not checked")
        return
    if template.pattern is not None:
        if key := _primary_key(context, template, path):
            context.append_state(SPECIALIZATIONS.of(key), template)
    elif isinstance(earlier := context.lookup_innermost(name.text), Template) and is_forward(earlier):
        template.parameters = _with_defaults(earlier.parameters, parameters)
        context.bind(name.text, template)
    elif not (isinstance(earlier, Template) and is_forward(template)):
        context.declare(name, template)
    if not context.instance_depth and not is_forward(template):
        with _unknown_parameters(context, parameters) as scope:
            context.add_global_nodes(context.statement(declaration))
            symbol = scope.get(name.text)
        template.symbol = symbol if isinstance(symbol, Struct | Alias | Variable) else None


def is_forward(template: Template) -> bool:
    declaration = template.declaration
    return declaration.kind == "tag" and declaration.type.kind == "elaborated"


def _with_defaults(earlier: list[Node], later: list[Node]) -> list[Node]:
    if len(earlier) != len(later):
        return later
    pairs = zip(earlier, later, strict=True)
    return [
        Node(new.kind, [*new.children[:-1], old.default], new.start, new.end, new.shape)
        if new.default is ABSENT
        else new
        for old, new in pairs
    ]


def _declare_function(context: Context, node: Node, parameters: list[Node], declaration: Node) -> None:
    path = declaration.name
    template, name = _template(context, parameters, declaration, path), name_resolution.last_name(path)
    if path.kind == "qualified" and (parameters or path.base.kind == "instance"):
        holder = name_resolution.resolve(context, path.base.base if path.base.children else path.base)
        key = holder.meaning.key if isinstance(holder.meaning, Template) else context.prefix + holder.name.text
        context.append_state(outside_key(key, name.text), template)
        return
    if not parameters and (primary := _primary_key(context, template, path)):
        context.append_state(SPECIALIZATIONS.of(primary), template)
    has_body = functions.has_body(declaration)
    with _unknown_parameters(context, parameters):
        signature = read_signature(context, declaration, template.key, context.owner)
        end = declaration.body.start
        text = spell(token for token in context.item.tokens if node.start <= token.start < end)
        parts = {**functions.parts_of(signature.function), "tags": {**signature.function.tags, "text": text}}
        function = FunctionTemplate(**parts, template=template)
        scopes = context.scopes[-2:]
    if parameters:
        functions.register(context, name, function)
    if context.instance_depth:
        return
    context.generic[declaration] = function
    context.add_reference(name, function, Role.DEFINITION if has_body else Role.PROTOTYPE)
    if has_body:
        with context.changed(is_generic=True), context.scope(*scopes):
            context.once_complete(lambda: functions.check_body(context, declaration, signature))
