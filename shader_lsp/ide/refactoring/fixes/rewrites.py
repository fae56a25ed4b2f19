"""Writes an expression anew so that it has another type, and keeps the meaning that its author gave it."""

from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp import languages
from shader_lsp.ide.completion.approximate_types import operand_before
from shader_lsp.ide.cursor import Cursor
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression, Op
from shader_lsp.semantics.model.types import BOOL, Kind, Matrix, Numeric, Scalar, Vector
from shader_lsp.semantics.model.values import components, integer_range
from shader_lsp.source.problems import Edit
from shader_lsp.source.spans import Extent, Span
from shader_lsp.syntax.nodes import Node, is_written

_AS_FOR_FLOATS = (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.NEGATE)
_CHAINS = ({"<", "<="}, {">", ">="}, {"=="})
_COMPARISONS = frozenset(("<", "<=", ">", ">=", "==", "!="))


class Proposal(NamedTuple):
    edit: Edit
    is_certain: bool = True  # nothing is lost, and nothing else is as likely to be meant


def unwrapped(node: Expression) -> Expression:
    """As it is written: without the nodes that mark it as wrong or convert it implicitly."""
    while len(parts := node.children()) == 1 and (parts[0].start, parts[0].end) == (node.start, node.end):
        node = parts[0]
    return node


def loss_of(value: Expression, wanted: Numeric) -> str:
    """What the conversion can drop, for the title of a fix."""
    source = value.type
    assert isinstance(source, Numeric)
    old, new = source.scalar, wanted.scalar
    is_unknown = value.constant is None
    losses = {
        "components": wanted.components < source.components,
        "the fraction": old.is_float and new.is_integer and is_unknown,
        "the sign": old.kind is Kind.INT and new.kind is Kind.UINT and is_unknown,
        "precision": old.is_float and new.is_float and new.bits < old.bits and is_unknown,
        "the high bits": old.is_integer and new.is_integer and new.bits < old.bits and is_unknown,
    }
    return " and ".join(loss for loss, is_lost in losses.items() if is_lost)


def _fits(value: Expression, scalar: Scalar) -> bool:
    """False for a constant that would become another number. Nobody writes `0.5` to mean 0."""
    if value.constant is None or not scalar.is_integer:
        return True
    return all(each % 1 == 0 and int(each) in integer_range(scalar) for each in components(value.constant))


def _divides_integers(value: Expression) -> bool:
    """Whether a fraction is gone before the value is converted. Indices, remainders and bits are whole by intent."""
    value = unwrapped(value)
    if isinstance(value, tree.Index) or (isinstance(value.type, Numeric) and not value.type.scalar.is_integer):
        return False
    if isinstance(value, tree.Binary) and (value.op is Op.DIVIDE or value.op not in _AS_FOR_FLOATS):
        return value.op is Op.DIVIDE
    return any(map(_divides_integers, value.children()))


def _has_effect(value: tree.TreeNode) -> bool:
    def acts(node: tree.TreeNode) -> bool:
        if isinstance(node, tree.Call):
            function = node.function
            is_written_to = any(each.is_written for each in function.parameters)
            return not function.operation or is_written_to or "tomic" in function.operation
        return isinstance(node, tree.Assign | tree.Increment | tree.Invalid)

    return any(map(acts, tree.walk(value)))


def _is_comparison(node: Node) -> bool:
    return node.kind == "binary" and node.operator.kind in _COMPARISONS


class Rewriter:
    """For the code around a cursor."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self._language = cursor.analysis.language

    def converted(self, value: Expression, wanted: Numeric) -> Iterator[Proposal]:
        name, old = self._language.printer.type(wanted), self._text(value.start, value.end)
        if isinstance(value, tree.Comma):  # `(1.0, 2.0)` lacks its constructor; converted, it would be all 2.0
            if isinstance(wanted, Vector) and old.startswith("("):
                yield from self._propose(f"Construct a '{name}'", value, name + old)
            return
        if isinstance(value, tree.Assign) or not _fits(value, wanted.scalar):
            return
        what = f"'{old}' " if len(old) < 24 and "\n" not in old else ""
        title, new = f"Convert {what}to '{name}'", self._cast(value, wanted)
        if wanted.scalar.is_float and _divides_integers(value):
            title, new = f"Divide as '{self._language.printer.type(wanted.scalar)}'", self._in_floats(value, wanted)
            if new and isinstance(value.type, Numeric) and value.type.components != wanted.components:
                new = self._wrapped(new, name, is_operand=False)
        loss = loss_of(value, wanted)
        yield from self._propose(f"{title}, dropping {loss}" if loss else title, value, new, is_certain=not loss)

    def as_condition(self, value: Expression) -> Iterator[Proposal]:
        if isinstance(value, tree.Assign):
            gap = self._text(value.target.end, value.source.start)
            if value.op is None and gap.strip("() \t\r\n") == "=" and not self._is_looser_than_equality(value.source):
                place = Span(self.cursor.segment.anchor, value.target.end, value.source.start)
                yield from self._propose("Compare with '=='", place, gap.replace("=", "=="))
        elif isinstance(value.type, Vector) and value.type.scalar is BOOL:
            for name in ("all", "any"):
                new = f"{name}({self._text(value.start, value.end)})"
                yield from self._propose(
                    f"Test whether {name} of the components are true", value, new, is_certain=False
                )
        elif isinstance(value.type, Scalar) and not isinstance(value, tree.Comma):
            yield from self.converted(value, BOOL)

    def chained_comparison(self, end: int) -> list[Proposal] | None:
        """For `a < x < b` at the cursor. None if there is none; empty if `&&` would not be safe."""
        for node, parent in self._syntax_around(self.cursor.offset, end):
            if not (_is_comparison(node) and _is_comparison(node.left)):
                continue
            first, middle, second = node.left.operator, node.left.right, node.operator
            if not node.start <= self.cursor.offset < end <= node.end:
                continue
            is_loose = parent.kind != "binary" or parent.operator.kind in ("&&", "||")
            is_ordered = any({first.kind, second.kind} <= signs for signs in _CHAINS)
            typed = [each for each in self._typed() if middle.start <= each.start and each.end <= middle.end]
            if not (is_loose and is_ordered and is_written(second) and typed) or any(map(_has_effect, typed)):
                return []
            text = self._text(middle.start, middle.end)
            return list(self._propose("Join the comparisons with '&&'", middle, f"{text} && {text}"))
        return None

    def sign_of(self, node: tree.Invalid) -> str:
        """The operator of a binary expression or an assignment; empty for anything else."""
        if len(node.operands) != 2:
            return ""
        left, right = node.operands
        for each, _ in self._syntax_around(left.end, right.start):
            is_between = each.kind in ("binary", "assign") and left.end <= each.operator.start < right.start
            if is_between and node.start <= each.start and each.end <= node.end:
                return each.operator.kind
        return ""

    def _typed(self) -> Iterator[Expression]:
        nodes = (node for checked in self.cursor.items for root in checked.nodes for node in tree.walk(root))
        return (node for node in nodes if isinstance(node, Expression))

    def _syntax_around(self, start: int, end: int) -> Iterator[tuple[Node, Node]]:
        """The nodes that touch the stretch, each with its parent, the outermost first."""
        pending = [checked.item.tree for checked in self.cursor.items]
        while pending:
            parent = pending.pop()
            for node in parent.children:
                if node.start <= end and start <= node.end:
                    pending.append(node)
                    yield node, parent

    def _is_looser_than_equality(self, value: Expression) -> bool:
        """`a = b & c` cannot just become `a == b & c`."""
        value = unwrapped(value)
        bitwise = (Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR)
        is_loose = isinstance(value, tree.Conditional | tree.Assign)
        return is_loose or (isinstance(value, tree.Binary) and value.op in bitwise)

    def _in_floats(self, value: Expression, wanted: Numeric) -> str:
        """With the operands converted instead of the result. Empty if a division is out of reach."""
        value = unwrapped(value)
        if not isinstance(value.type, Numeric) or isinstance(value.type, Matrix):
            return ""
        if not _divides_integers(value):
            return self._cast(value, value.type.with_scalar(wanted.scalar))
        if not isinstance(value, tree.Binary | tree.Unary) or value.op not in _AS_FOR_FLOATS:
            return ""
        pieces, done = [], value.start
        for operand in value.children():
            is_apart = done <= operand.start and (operand.start, operand.end) != (value.start, value.end)
            if not (is_apart and (new := self._in_floats(operand, wanted))):  # within a macro, all lie at its use
                return ""
            pieces += [self._text(done, operand.start), new]
            done = operand.end
        return "".join([*pieces, self._text(done, value.end)])

    def _cast(self, value: Expression, wanted: Numeric) -> str:
        text = self._text(value.start, value.end)
        digits = text.rstrip("uUi")
        is_decimal = digits.isdecimal() and (digits == "0" or not digits.startswith("0"))
        if is_decimal and isinstance(wanted, Scalar) and wanted.is_float and wanted.bits == 32:
            return f"{digits}.0"
        tokens = self._language.syntax.lexer.tokens(text)
        has_macro = any(value.start <= use.name.start < value.end for use in self.cursor.segment.macro_uses)
        is_operand = len(operand_before(tokens, len(tokens))) == len(tokens) and not has_macro
        return self._wrapped(text, self._language.printer.type(wanted), is_operand=is_operand)

    def _wrapped(self, text: str, type_name: str, *, is_operand: bool) -> str:
        return languages.ide_support_for(self._language.name).converted(text, type_name, is_operand=is_operand)

    def _text(self, start: int, end: int) -> str:
        return self.cursor.analysis.file.text[self.cursor.base + start : self.cursor.base + end]

    def _propose(self, title: str, where: Extent, text: str, *, is_certain: bool = True) -> Iterator[Proposal]:
        analysis = self.cursor.analysis
        location = analysis.unit.locate(Span(self.cursor.segment.anchor, where.start, where.end))
        if text and location and location.file.path == analysis.file.path:
            yield Proposal(Edit(title, location, text), is_certain)
