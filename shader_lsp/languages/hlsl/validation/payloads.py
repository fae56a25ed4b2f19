"""A ray's payload: what it may hold, and the `read` and `write` qualifiers of its members."""

from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.codes import INVALID_PAYLOAD_ACCESS, UNSUPPORTED_USE
from shader_lsp.languages.hlsl.declarations.attributes import Attributes
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Parameter
from shader_lsp.semantics.model.types import Struct, Type, contains, innermost, is_opaque
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import ABSENT, Node

# Of each `[raypayload]` struct, by its name: where that is, then each member that has no qualifiers.
_UNQUALIFIED = Key[tuple[Span, ...]]("payload")
# For each stage, those that can read what it writes.
_READERS = {
    "caller": ("anyhit", "closesthit", "miss", "caller"),
    "anyhit": ("anyhit", "closesthit", "miss", "caller"),
    "closesthit": ("caller",),
    "miss": ("caller",),
}


def check_payload(context: Context, node: Node, attributes: Attributes) -> None:
    """For the syntax of any struct."""
    if node.kind != "record" or context.item.is_broken:
        return
    members = [
        each for child in node.body.children if child.kind == "declaration" for each in child.declarators.children
    ]
    unqualified = [context.span(each.name) for each in members if not _check_member(context, each)]
    if "raypayload" in attributes:
        context.environment.set_state(_UNQUALIFIED.of(node.name.text), (context.span(node.name), *unqualified))


def _check_member(context: Context, declarator: Node) -> bool:
    """Whether it has qualifiers."""
    annotations = () if declarator.annotations is ABSENT else declarator.annotations.children
    calls = [each for each in annotations if each.kind == "call" and each.callee.text in ("read", "write")]
    if not calls:
        return False
    reads, writes = (
        [stage for each in calls if each.callee.text == word for stage in each.items] for word in ("read", "write")
    )
    if unknown := [each for each in (*reads, *writes) if each.text not in _READERS]:
        context.report(INVALID_PAYLOAD_ACCESS, unknown[0], f"expected {listed(map(repr, _READERS))}")
        return True
    name = declarator.name.text
    for each in writes:
        if not any(reader.text in _READERS[each.text] for reader in reads):
            context.report(INVALID_PAYLOAD_ACCESS, each, f"'{each.text}' writes '{name}', but no later stage reads it")
            return True
    for each in reads:
        if not any(each.text in _READERS[writer.text] for writer in writes):
            context.report(
                INVALID_PAYLOAD_ACCESS, each, f"'{each.text}' reads '{name}', but no earlier stage writes it"
            )
            return True
    return True


def _is_marked(context: Context, type_: Type) -> bool:
    return isinstance(type_ := innermost(type_), Struct) and bool(context.state(_UNQUALIFIED.of(type_.name)))


def check_ray_parameter(context: Context, where: Node, parameter: Parameter, role: str, stage: Stage) -> None:
    struct = parameter.type
    if contains(struct, is_opaque):
        context.report(codes.INVALID_ENTRY_POINT, where, f"the {role} can hold only numbers")
    elif role == "attributes" and parameter.is_written:
        context.report(codes.INVALID_ENTRY_POINT, where, "the attributes must be 'in'")
    if role != "payload" or stage is Stage.CALLABLE or not isinstance(struct, Struct) or not struct.is_complete:
        return
    is_model_set = context.options.switch("shader_model") is not None
    if context.version.shader_model < (6, 7) or context.item.lacks_context:
        return
    marked = context.state(_UNQUALIFIED.of(struct.name))
    if not marked and is_model_set and "<" not in struct.name:
        # A warning, as a flag of DXC's turns the rule off.
        message = f"from shader model 6.7, '{struct.name}' needs '[raypayload]' and qualifiers on its members"
        context.report(UNSUPPORTED_USE, where, message)
    for member in struct.members:
        if member.span and member.span in marked and not _is_marked(context, member.type):
            message = f"'{member.name}' is in a payload, and needs 'read(...)' and 'write(...)'"
            context.problems.append(
                Problem(INVALID_PAYLOAD_ACCESS if is_model_set else UNSUPPORTED_USE, message, member.span)
            )
