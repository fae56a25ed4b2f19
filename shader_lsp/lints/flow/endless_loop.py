"""Finds a loop whose condition can never end it.

The GPU hangs until the driver resets it. An unsigned counter is never below zero, so `i >= 0` always holds:

```glsl
float sum(float w[8]) {
    float total = 0.0;
    for (uint i = 7u; i >= 0u; i--) total += w[i];
    return total;
}
```

A loop may also step the wrong variable, step away from its bound, or change nothing that its condition reads:

```wgsl
fn area() -> i32 {
    var cells = 0;
    for (var y = 0; y < 4; y++) {
        for (var x = 0; x < 4; y++) { cells++; }
    }
    return cells;
}
```

A loop with a `break`, `return` or `discard` is not reported.
"""

from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.flow.exits import BREAK, DISCARD, RETURN, Exits
from shader_lsp.semantics.flow.loops import Counter, changes_in, counter_of, is_changed, number
from shader_lsp.semantics.flow.summaries import OWN_STORAGE
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Array, Kind, Numeric, Pointer, Struct, contains
from shader_lsp.source.problems import Code, Fix, Severity

CODE = Code("endless-loop", "A loop's condition can never end it.", Severity.WARNING)
_STEADY = OWN_STORAGE | {Storage.CONSTANT, Storage.UNIFORM, Storage.INPUT}


def _check(context: LintContext, loop: tree.Loop) -> None:
    test = loop.condition or loop.repeat
    if test is None or test.phase is not Phase.RUNTIME:
        return
    counter = counter_of(loop)
    found = _never_negative(test) or (_wrong_way(loop, counter) if counter and counter.step else _stuck(loop, test))
    if found and not Exits(folds_conditions=False, discard_ends=True).of(loop.body) & (BREAK | RETURN | DISCARD):
        fix = _step_fix(context, loop, counter) if counter and counter.step is None else None
        context.report(CODE, test, found, fix=fix)


def _never_negative(test: Expression) -> str:
    if not isinstance(test, tree.Binary) or test.op not in (Op.GREATER_EQUAL, Op.LESS_EQUAL):
        return ""
    value, zero = (test.left, test.right) if test.op is Op.GREATER_EQUAL else (test.right, test.left)
    if number(zero) != 0 or not isinstance(value.type, Numeric) or value.type.scalar.kind is not Kind.UINT:
        return ""
    subject = f"'{value.variable.name}'" if isinstance(value, tree.Name) else "this value"
    return f"{subject} is unsigned, so it is never below 0 and the loop never ends"


def _wrong_way(loop: tree.Loop, counter: Counter) -> str:
    variable, rises = counter.variable, (counter.step or 0) > 0
    away = (Op.GREATER, Op.GREATER_EQUAL) if rises else (Op.LESS, Op.LESS_EQUAL)
    compared = counter.test.left.type
    # `for (uint i = n - 1; i < n; i--)` ends by wrapping around, on purpose.
    wraps = not rises and isinstance(compared, Numeric) and compared.scalar.kind is Kind.UINT and counter.first != 0
    if counter.op not in away or wraps or is_changed(variable, loop.body) or not _is_steady(counter.bound, loop):
        return ""
    outcome = "never runs" if counter.is_entered is False else "does not end until it overflows, if at all"
    return f"'{variable.name}' counts {'up' if rises else 'down'}, away from its bound, so the loop {outcome}"


def _stuck(loop: tree.Loop, test: Expression) -> str:
    names = [each.variable.name for each in tree.walk(test) if isinstance(each, tree.Name) and each.constant is None]
    if not names or not _is_steady(test, loop):
        return ""
    return f"nothing in the loop changes '{names[0]}', so once this holds it never ends"


def _is_steady(expression: Expression, loop: tree.Loop) -> bool:
    read: set[Variable] = set()
    for node in tree.walk(expression):
        if isinstance(node, tree.Call | tree.Dereference) and node.phase is Phase.RUNTIME:
            return False
        if isinstance(node, tree.Name) and node.phase is Phase.RUNTIME:
            if node.variable.qualifiers.storage not in _STEADY or not _is_plain(node.variable):
                return False
            read.add(node.variable)
    for part in filter(None, (loop.continuing, loop.condition, loop.repeat, loop.body)):
        if any(variable in read or isinstance(variable.type, Pointer) for _, variable in changes_in(part)):
            return False
    # A callee may write through a pointer that was taken before the loop.
    return not any(isinstance(node, tree.Name) and isinstance(node.type, Pointer) for node in tree.walk(loop))


def _is_plain(variable: Variable) -> bool:
    """A handle stays the same while the memory behind it changes."""
    return not contains(variable.type, lambda part: not isinstance(part, Numeric | Struct | Array))


def _step_fix(context: LintContext, loop: tree.Loop, counter: Counter) -> Fix | None:
    """For a heading that was copied from the loop around it."""
    step = loop.continuing.expression if isinstance(loop.continuing, tree.Evaluate) else None
    target = step.children()[0] if isinstance(step, tree.Increment | tree.Assign) and step.op else None
    if not isinstance(target, tree.Name) or counter.first is None or target.variable is counter.variable:
        return None
    name = counter.variable.name
    return context.replacement(target, name, f"Step '{name}' instead of '{target.variable.name}'")


LINT = Lint(CODE, {tree.Loop: _check}, doc=__doc__)
