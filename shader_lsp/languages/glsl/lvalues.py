"""What may be written to."""

from shader_lsp.languages.glsl.context import Context
from shader_lsp.semantics import tree
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.options import Stage
from shader_lsp.semantics.qualifiers import Storage
from shader_lsp.semantics.symbols import Variable
from shader_lsp.semantics.tree import Expression
from shader_lsp.semantics.types import ERROR, Member, Struct, innermost, is_opaque
from shader_lsp.source import codes
from shader_lsp.source.problems import Note

_READ_ONLY = {Storage.CONSTANT: "constant", Storage.UNIFORM: "uniform", Storage.INPUT: "input"}


def check_writable(context: Context, target: Expression, action: str = "assign to") -> None:
    node: Expression = target
    member: Member | None = None
    while isinstance(node, tree.Swizzle | tree.Index | tree.Field):
        if isinstance(node, tree.Swizzle) and len(set(node.indices)) < len(node.indices):
            context.report(codes.NOT_ASSIGNABLE, node, f"cannot {action} a swizzle that repeats a component")
            return
        if isinstance(node, tree.Field) and isinstance(node.operand.type, Struct):
            member = node.operand.type.members[node.index]
            if "readonly" in member.qualifiers.flags:
                notes = [Note("declared here", member.span)] if member.span else []
                context.report(codes.NOT_ASSIGNABLE, target, f"cannot {action} readonly '{member.name}'", *notes)
                return
        node = node.operand
    if isinstance(node, tree.Name):
        if kind := _read_only_kind(context, node.variable, target):
            named = node.variable if node.variable.name or member is None else member
            notes = [Note("declared here", named.span)] if named.span else declared_here(node.variable)
            context.report(codes.NOT_ASSIGNABLE, target, f"cannot {action} {kind} '{named.name}'", *notes)
    elif node.type is not ERROR and not isinstance(node, tree.Dereference):
        context.report(codes.NOT_ASSIGNABLE, target, f"cannot {action} this: it is a value, not a variable")


def _read_only_kind(context: Context, variable: Variable, target: Expression) -> str | None:
    qualifiers = variable.qualifiers
    if "const" in qualifiers.flags:
        return "constant"
    if qualifiers.storage is Storage.HIT_ATTRIBUTE and context.stage not in (None, Stage.INTERSECTION):
        return "hit attribute"
    if qualifiers.storage in _READ_ONLY:
        return _READ_ONLY[qualifiers.storage]
    if is_opaque(innermost(target.type)) and "GL_ARB_bindless_texture" not in context.dialect.extensions:
        return context.spelling.type(innermost(target.type))
    return None
