"""What may be written to."""

from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.entities import Record
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Member, Struct, is_opaque
from shader_lsp.source import codes
from shader_lsp.source.problems import Note
from shader_lsp.source.spans import Span


def _is_base_part(node: Expression) -> bool:
    """`(Base)derived`."""
    if not isinstance(node, tree.Flatten) or len(node.operands) != 1:
        return False
    return isinstance(whole := node.operands[0].type, Record) and node.type in whole.ancestors


def obstacle(context: Context, target: Expression) -> tuple[str, Span | None] | None:
    """What the target is, if that keeps it from being written to, and where that is declared."""
    node: Expression = target
    member: Member | None = None
    while isinstance(node, tree.Swizzle | tree.Index | tree.Field | tree.Dereference) or _is_base_part(node):
        operand = node.children()[0]
        holder = operand.type
        if isinstance(node, tree.Swizzle) and len(set(node.indices)) < len(node.indices):
            return "a swizzle that repeats a component", None
        if is_opaque(holder):
            is_writable = objects.tag_of(holder, "writable")
            return None if is_writable else (f"what is in {context.quoted(holder)}: it is read-only", None)
        if isinstance(node, tree.Field) and isinstance(holder, Struct):
            member = holder.members[node.index]
        node = operand
    if isinstance(node, tree.Name):
        variable, qualifiers = node.variable, node.variable.qualifiers
        named = variable if variable.name or member is None else member
        is_free = is_opaque(target.type) or (context.version.compiler and context.version.compiler.writes_uniforms)
        if qualifiers.storage is Storage.UNIFORM and not is_free:
            return f"uniform '{named.name}'; a global is one unless it is 'static'", named.span
        return (f"constant '{named.name}'", named.span) if "const" in qualifiers.flags else None
    is_place = isinstance(node, tree.Invalid | tree.Assign) or (isinstance(node, tree.Increment) and node.is_prefix)
    if is_place or (isinstance(node, tree.Call) and "place" in node.function.tags):
        return None
    return "this: it is a value, not a variable", None


def check_writable(context: Context, target: Expression, action: str = "assign to") -> None:
    if found := obstacle(context, target):
        what, span = found
        notes = [Note("declared here", span)] if span else []
        context.report(codes.NOT_ASSIGNABLE, target, f"cannot {action} {what}", *notes)
