"""Finds something that is assigned to itself.

That changes nothing, so one side may be a slip for another name or component. It is only a hint, as most are harmless
leftovers.

```glsl
vec2 flipped(vec2 uv) { uv.y = uv.y; return uv; }
```

A write to a buffer or image is not reported, as it is a known way to keep the resource in use.
"""

from shader_lsp.lints.expressions import are_written_alike, is_pure, is_writable
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.source.problems import Code, Severity

CODE = Code("self-assignment", "Something is assigned to itself.", Severity.HINT)


def _visit(context: LintContext, node: tree.Assign) -> None:
    target, source = node.target, node.source
    if (
        node.op is not None
        or type(target) is not type(source)
        or target.end - target.start != source.end - source.start
    ):
        return
    if (
        are_written_alike(context, target, source)
        and context.operator(target, source)
        and is_pure(source)
        and is_writable(target)
    ):
        context.report(
            CODE, node, f"'{' '.join(context.text[target.start : target.end].split())}' is assigned to itself"
        )


LINT = Lint(CODE, {tree.Assign: _visit}, doc=__doc__)
