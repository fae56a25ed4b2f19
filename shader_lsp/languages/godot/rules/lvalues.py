"""What may be written."""

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.languages.godot.rules import varyings
from shader_lsp.languages.godot.tables import builtins
from shader_lsp.semantics.checker import declared_here
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import is_error, is_opaque
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed


def check_writable(context: Context, target: Expression, *, is_argument: bool = False) -> None:
    root = target
    while isinstance(root, tree.Swizzle | tree.Field | tree.Index):
        if isinstance(root, tree.Swizzle) and len(set(root.indices)) < len(root.indices):
            context.report(codes.NOT_ASSIGNABLE, root, "a swizzle that repeats a component cannot be written")
            return
        root = root.operand
    if not isinstance(root, tree.Name):
        if not is_error(root.type):
            context.report(codes.NOT_ASSIGNABLE, target, "only a variable can be written")
    elif root.variable.qualifiers.storage is Storage.PRIVATE:
        varyings.check_write(context, root, root.variable, is_argument=is_argument)
    elif reason := _why_read_only(context, root.variable):
        message = f"cannot write to '{root.variable.name}': {reason}"
        context.report(codes.NOT_ASSIGNABLE, root, message, *declared_here(root.variable))


def _why_read_only(context: Context, variable: Variable) -> str:
    qualifiers = variable.qualifiers
    if qualifiers.builtin and qualifiers.storage is not Storage.OUTPUT:
        rows = builtins.rows_of(variable.name, context.shader_type)
        writers = {f"{row.function}()" for row in rows if row.variable.qualifiers.storage is Storage.OUTPUT}
        return f"only {listed(sorted(writers), 'and')} can" if writers else "it is read-only"
    if qualifiers.storage is Storage.UNIFORM:
        return "it is a uniform"
    if qualifiers.storage is Storage.CONSTANT or "const" in qualifiers.flags:
        return "it is a constant"
    return "it is a sampler" if is_opaque(variable.type) else ""
