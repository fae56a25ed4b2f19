"""Finds a `;` that ends an `if`, `else`, `for` or `while` before its body.

What looks like the body then runs once, whatever the condition.

```glsl
void cut(float alpha) {
    if (alpha < 0.5);
        discard;
}
```

A loop is reported only if a block or an indented line follows. Write `{}` for a body that is empty on purpose.
"""

from itertools import accumulate

from shader_lsp.lints.expressions import line_at, next_code
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.source.problems import Code, Severity

CODE = Code("empty-body", "A stray `;` is the whole body of an `if`, `else` or loop.", Severity.WARNING)


def _if(context: LintContext, node: tree.If) -> None:
    then, otherwise = node.then, node.otherwise
    if otherwise is None:
        if then.end - then.start == 1 and _follows_heading(context, node, then):
            _report(context, node, then, "if")
    elif otherwise.end - otherwise.start == 1:
        between = [each.text for each in context.tokens(then.end, otherwise.end)]
        if between == ["else", ";"] and _is_body_next(context, otherwise.start, otherwise):
            _report(context, otherwise, otherwise, "else")


def _loop(context: LintContext, node: tree.Loop) -> None:
    body = node.body
    if (
        body.end - body.start == 1
        and _follows_heading(context, node, body)
        and _is_body_next(context, node.start, body)
    ):
        _report(context, node, body, context.words(node)[0])


def _follows_heading(context: LintContext, node: tree.Statement, body: tree.Statement) -> bool:
    """With nothing between them, such as a macro that is empty in this build."""
    words = context.words(node) if context.source(body) == ";" else []
    depths = list(accumulate((each == "(") - (each == ")") for each in words))
    return words[:1] in (["if"], ["for"], ["while"]) and words[-1] == ";" and depths.count(0) == 3


def _is_body_next(context: LintContext, heading: int, body: tree.Statement) -> bool:
    text = context.text
    following = next_code(text, body.end)
    if text[following : following + 1] in ("}", "#", ""):
        return False
    return text[following] == "{" or len(line_at(text, following)[1]) > len(line_at(text, heading)[1])


def _report(context: LintContext, node: tree.Statement, body: tree.Statement, word: str) -> None:
    fix = context.replacement(body, "", "Remove the ';'") if _is_body_next(context, node.start, body) else None
    context.report(CODE, body, f"this ';' is the whole body of the '{word}'", fix=fix)


LINT = Lint(CODE, {tree.If: _if, tree.Loop: _loop}, doc=__doc__)
