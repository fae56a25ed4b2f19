"""Finds a function with no result that changes a parameter, and then does nothing with it.

A parameter is a copy unless it is `out` or `inout`, so the caller never sees the change.

```glsl
void darken(vec3 color) { color *= 0.5; }
```
"""

from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.flow.components import PARTS, root_of
from shader_lsp.semantics.flow.exits import live_statements
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Role, Variable
from shader_lsp.semantics.model.types import VOID, Array, Numeric, Struct
from shader_lsp.source.problems import Code, Severity

CODE = Code("lost-parameter-write", "A parameter that is a copy is changed, and never used again.", Severity.WARNING)


def _check(context: LintContext, definition: tree.FunctionDefinition) -> None:
    copies = [each for each in definition.parameters if each.qualifiers.storage is Storage.IN_PARAMETER]
    if definition.function.result is not VOID or not copies:
        return
    writes: dict[Variable, list[tree.Assign]] = {}
    for statement in live_statements(definition.body):
        if type(statement) is tree.Evaluate and type(node := statement.expression) is tree.Assign:
            root = root_of(node.target)
            if type(root) is tree.Name and root.variable in copies and _is_copy(node):
                writes.setdefault(root.variable, []).append(node)
    for parameter, nodes in writes.items():
        uses = sum(each.symbol is parameter and each.role is Role.USE for each in context.checked.references)
        own = sum(type(each) is tree.Name and each.variable is parameter for node in nodes for each in tree.walk(node))
        if uses == own and context.is_written(nodes[-1].target) and not _has_directive(context, definition):
            message = f"'{parameter.name}' is a copy, so the caller never sees this change; make it 'inout'"
            context.report(CODE, nodes[-1].target, message)


def _is_copy(assignment: tree.Assign) -> bool:
    """Not if it goes through a handle or a pointer."""
    node = assignment.target
    while isinstance(node, PARTS) and isinstance(node.operand.type, Numeric | Struct | Array):
        node = node.operand
    return isinstance(node, tree.Name)


def _has_directive(context: LintContext, definition: tree.FunctionDefinition) -> bool:
    """An inactive branch may use it."""
    return "#" in context.text[definition.start : definition.end]


LINT = Lint(CODE, {tree.FunctionDefinition: _check}, doc=__doc__)
