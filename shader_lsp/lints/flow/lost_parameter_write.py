"""Finds a function with no result that changes a parameter, and then does nothing with it.

A parameter is a copy unless it is `out` or `inout`, so the caller never sees the change.

```glsl
void darken(vec3 color) { color *= 0.5; }
```
"""

from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.flow.components import PARTS
from shader_lsp.semantics.flow.exits import live_statements
from shader_lsp.semantics.flow.summaries import flows_in
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Role, Variable
from shader_lsp.semantics.model.types import VOID, Array, Numeric, Struct
from shader_lsp.source.problems import Code, Severity

CODE = Code("lost-parameter-write", "A parameter that is a copy is changed, and never used again.", Severity.WARNING)


def _check(context: LintContext, assignment: tree.Assign) -> None:
    root = assignment.target
    while type(root) is tree.Field or type(root) is tree.Swizzle or type(root) is tree.Index:
        root = root.operand
    if type(root) is not tree.Name or root.variable.qualifiers.storage is not Storage.IN_PARAMETER:
        return
    context.depend_on_item()
    parameter, checked = root.variable, context.checked
    flow = next((each for each in flows_in(checked).values() if parameter in each.definition.parameters), None)
    if flow is None or flow.function.result is not VOID or (CODE, parameter) in flow.memo:
        return
    flow.memo[CODE, parameter] = True
    statements = [each.expression for each in live_statements(flow.definition.body) if type(each) is tree.Evaluate]
    writes = [each for each in statements if type(each) is tree.Assign and _is_copy(each, parameter)]
    uses = sum(each.symbol is parameter and each.role is Role.USE for each in checked.references)
    own = sum(type(each) is tree.Name and each.variable is parameter for node in writes for each in tree.walk(node))
    if (
        writes
        and uses == own
        and context.is_written(writes[-1].target)
        and not _has_directive(context, flow.definition)
    ):
        message = f"'{parameter.name}' is a copy, so the caller never sees this change; make it 'inout'"
        context.report(CODE, writes[-1].target, message)


def _is_copy(assignment: tree.Assign, parameter: Variable) -> bool:
    """Not if it goes through a handle or a pointer."""
    node = assignment.target
    while isinstance(node, PARTS) and isinstance(node.operand.type, Numeric | Struct | Array):
        node = node.operand
    return isinstance(node, tree.Name) and node.variable is parameter


def _has_directive(context: LintContext, definition: tree.FunctionDefinition) -> bool:
    """An inactive branch may use it."""
    return "#" in context.text[definition.start : definition.end]


LINT = Lint(CODE, {tree.Assign: _check}, doc=__doc__)
