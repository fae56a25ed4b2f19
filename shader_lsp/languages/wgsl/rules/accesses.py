"""Which module-scope variables a function's own body reads and writes, and which pointer parameters."""

from typing import NamedTuple

from shader_lsp.languages.wgsl.types.memory_views import Origin, origin_of, view_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.source.spans import Anchor, Span


class Access(NamedTuple):
    writes: bool
    span: Span  # of a write, if there is one


def note_access(accesses: dict[Variable, Access], variable: Variable, access: Access) -> None:
    if variable not in accesses or (access.writes and not accesses[variable].writes):
        accesses[variable] = access


def accesses_in(body: tree.Statement, anchor: Anchor, pointers: dict[Variable, Origin]) -> dict[Variable, Access]:
    result: dict[Variable, Access] = {}
    pending: list[tree.TreeNode] = [body]

    def record(expression: tree.Expression, *, writes: bool) -> None:
        origin = origin_of(expression, pointers)
        if origin is None or origin.variable.qualifiers.storage is Storage.LOCAL:
            return
        note_access(result, origin.variable, Access(writes, Span(anchor, expression.start, expression.end)))

    def follow(reference: tree.Expression) -> None:
        """Visits what picks the place in memory, without touching the place."""
        while isinstance(reference, tree.Field | tree.Index | tree.Swizzle):
            pending.extend(reference.children()[1:])
            reference = reference.operand
        pending.extend(reference.children())

    while pending:
        node = pending.pop()
        if isinstance(node, tree.Assign | tree.Increment):
            target, *rest = node.children()
            record(target, writes=True)
            follow(target)
            pending += rest
        elif isinstance(node, tree.AddressOf):
            follow(node.operand)
        elif isinstance(node, tree.Expression) and view_of(node):
            record(node, writes=False)
            follow(node)
        else:
            if isinstance(node, tree.Call) and (access := node.function.tags.get("access")):
                record(node.operands[0], writes="write" in access)
            pending += node.children()
    return result
