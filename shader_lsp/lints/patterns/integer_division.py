"""Finds a division of integers whose result is used as a float.

The fraction is gone before the conversion, so `1 / 3` is 0.0, and `width / height` is rarely the aspect ratio.

```glsl
float third() { return 1 / 3; }
```

Make one operand a float. Where the whole part is what you want, convert it yourself: `float(i / 3)`. A division is
also taken as meant if it finds a cell of a grid: the divisor is a power of two, or the function takes the
remainder by it too.
"""

import re

from shader_lsp.lints.expressions import bounds, numbers, parent_of
from shader_lsp.lints.lint import Lint, LintContext
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import Numeric
from shader_lsp.source.problems import Code, Fix, Severity

CODE = Code("integer-division", "Integers are divided, and the result is used as a float.", Severity.WARNING)


def _visit(context: LintContext, conversion: tree.Convert) -> None:
    division, target = conversion.operand, conversion.type
    if type(division) is not tree.Binary or division.op is not Op.DIVIDE:
        return
    source = division.type
    if not (isinstance(source, Numeric) and source.scalar.is_integer):
        return
    if not (isinstance(target, Numeric) and target.scalar.is_float and context.is_written(division)):
        return
    if context.operator(division.left, division.right) and (loss := _loss(context, conversion, division)):
        message = f"this divides integers, so {loss} before it becomes a float"
        context.report(CODE, division, message, fix=_fix(context, division, target))


def _loss(context: LintContext, conversion: tree.Convert, division: tree.Binary) -> str | None:
    left, right = division.left, division.right
    pairs = bounds(left, right)
    if pairs and all(not divisor or dividend % divisor == 0 for dividend, divisor in pairs):
        return None
    if set(numbers(right)) == {1}:
        return None
    are_literals = all(context.text[each.end - 1 : each.end].rstrip("uU").isdigit() for each in (left, right))
    if set(numbers(division)) == {0} and (are_literals or _is_implicit(context, conversion)):
        return "it is 0"
    if context.source(left) == "1":
        return "it is 0 for any divisor above 1"
    divisors = numbers(right)
    is_tiling = divisors and all(int(each).bit_count() == 1 for each in divisors) and not (pairs and are_literals)
    if is_tiling or not _is_implicit(context, conversion) or _takes_remainder(context, right):
        return None
    return "the fraction is lost"


def _is_implicit(context: LintContext, conversion: tree.Convert) -> bool:
    """`floor`, and a constructor with no other argument, convert on purpose too."""
    if not conversion.is_implicit:
        return False
    parent = parent_of(context, conversion)
    if isinstance(parent, tree.Call):
        return parent.function.operation not in ("floor", "trunc")
    return not (isinstance(parent, tree.Construct) and len(parent.operands) == 1 and parent.start < conversion.start)


def _takes_remainder(context: LintContext, divisor: Expression) -> bool:
    context.depend_on_item()
    written = context.text[divisor.start : divisor.end]
    return "%" in context.text and re.search(rf"%\s*{re.escape(written)}(?!\w)", context.text) is not None


def _fix(context: LintContext, division: tree.Binary, target: Numeric) -> Fix | None:
    """Both operands are converted, as not every language would convert the other."""
    text, done, pieces = context.text, division.start, []
    for operand in (division.left, division.right):
        written = text[operand.start : operand.end]
        assert isinstance(operand.type, Numeric)
        name = context.language.printer.type(operand.type.with_scalar(target.scalar))
        is_decimal = written.isdigit() and written == str(int(written)) and target.scalar.bits == 32
        pieces += [text[done : operand.start], f"{written}.0" if is_decimal else f"{name}({written})"]
        done = operand.end
    new = "".join([*pieces, text[done : division.end]])
    return None if target.scalar.flavor else context.replacement(division, new, "Divide as floats")


LINT = Lint(CODE, {tree.Convert: _visit}, doc=__doc__)
