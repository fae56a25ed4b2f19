"""Finds a statement that is indented like the body of the `if` or loop above it, but is not part of it.

Without braces a body is one statement, so the second runs once, whatever the condition.

```glsl
vec3 shade(vec3 color, bool lit) {
    if (lit)
        color *= 2.0;
        color += 0.1;
    return color;
}
```
"""

from itertools import pairwise

from shader_lsp.lints.expressions import line_at, next_code
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.source.problems import Code, Note, Severity

CODE = Code("misleading-indentation", "A statement is indented as if an `if` or loop governed it.", Severity.WARNING)


def _visit(context: LintContext, block: tree.Compound) -> None:
    text = context.text
    for statement, following in pairwise(block.statements):
        if type(statement) is tree.If:
            while type(statement.otherwise) is tree.If:
                statement = statement.otherwise
            body = statement.otherwise or statement.then
        elif type(statement) is tree.Loop and not statement.repeat:
            body = statement.body
        else:
            continue
        if text[body.end - 1 : body.end] == ";" and _is_misleading(context, statement, body, following):
            message = "this is indented like the body above it, but is not part of it; add braces, or unindent it"
            start = next_code(text, body.end)
            context.report(CODE, tree.TreeNode(start, following.end), message, Note("the body", context.span(body)))


def _is_misleading(
    context: LintContext, statement: tree.Statement, body: tree.Statement, after: tree.Statement
) -> bool:
    text = context.text
    places = (statement.start, body.start, next_code(text, body.end))
    (head_line, head), (body_line, indent), (next_line, next_indent) = (line_at(text, each) for each in places)
    if not (head_line < body_line < next_line and indent == next_indent and indent.startswith(head) and indent != head):
        return False
    is_alone = body_line + len(indent) == body.start and places[2] <= after.start
    is_plain = "#" not in text[statement.start : after.end] and context.is_written(statement)
    # A jump below a jump cannot be meant for the same body.
    return is_alone and is_plain and not (isinstance(after, tree.Jump) and isinstance(body, tree.Jump))


LINT = Lint(CODE, {tree.Compound: _visit}, doc=__doc__)
