"""Finds a function with a result that can reach its end without a `return`.

GLSL allows that as long as there is a `return` somewhere, and the caller then gets garbage.

```glsl
float pick(float t) {
    if (t > 0.5) return 1.0;
}
```

A path that ends in `discard` needs no result. In HLSL and WGSL this is the error `missing-return`.
"""

from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.flow.exits import Exits, seems_exhaustive
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import ERROR, VOID
from shader_lsp.source.problems import Code, Severity
from shader_lsp.source.spans import Span

CODE = Code("path-without-result", "A function returns its result on only some paths.", Severity.WARNING)


def _check(context: LintContext, definition: tree.FunctionDefinition) -> None:
    function, body = definition.function, definition.body
    if function.result is VOID or function.result is ERROR or not body.statements:
        return
    if type(last := body.statements[-1]) is tree.Jump and last.result:
        return
    exits = Exits(folds_conditions=True, discard_ends=True, is_exhaustive=seems_exhaustive)
    if exits.goes_on(last) and exits.goes_on(body):
        result = context.language.printer.type(function.result)
        message = f"'{function.name}' can reach its end without returning '{result}'"
        context.report(CODE, Span(context.anchor, body.end - 1, body.end), message)


LINT = Lint(CODE, {tree.FunctionDefinition: _check}, doc=__doc__)
