"""The typed tree. Everything is explicit in it, so that what reads it need not know the source language.

Offsets count from the anchor of the item that holds the node.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum

from shader_lsp.semantics.model.symbols import Function, Phase, Variable
from shader_lsp.semantics.model.types import Type
from shader_lsp.semantics.model.values import Value
from shader_lsp.source.spans import Extent

_CONSTANT = Phase.CONSTANT  # looking a member up in its enum is slow


class Op(Enum):
    """Component-wise unless it says otherwise. One operand may be a scalar, which then pairs with each component."""

    ADD = "add"
    SUBTRACT = "subtract"
    MULTIPLY = "multiply"
    MATRIX_MULTIPLY = "matrix multiply"  # linear algebra; either operand may be a vector
    DIVIDE = "divide"
    REMAINDER = "remainder"  # has the sign of the dividend
    SHIFT_LEFT = "shift left"
    SHIFT_RIGHT = "shift right"
    BIT_AND = "bit and"  # on booleans too, where both sides are always evaluated
    BIT_OR = "bit or"
    BIT_XOR = "bit xor"
    LOGICAL_AND = "and"  # scalars only; short-circuits
    LOGICAL_OR = "or"
    EQUAL = "equal"  # of whole values, if the result is one bool
    NOT_EQUAL = "not equal"
    LESS = "less"
    LESS_EQUAL = "less or equal"
    GREATER = "greater"
    GREATER_EQUAL = "greater or equal"
    NEGATE = "negate"
    NOT = "not"
    COMPLEMENT = "complement"

    __hash__ = object.__hash__  # Enum's own is written in Python


@dataclass(slots=True, eq=False)
class TreeNode:
    start: int
    end: int

    def children(self) -> Sequence[TreeNode]:
        return ()


@dataclass(slots=True, eq=False)
class Expression(TreeNode):
    """`value` is known for most constants, and is the default for what is specialized. `folding.py` sets both."""

    type: Type
    phase: Phase = field(default=Phase.RUNTIME, kw_only=True)
    value: Value | None = field(default=None, kw_only=True)

    @property
    def constant(self) -> Value | None:
        """The value, if nothing can change it."""
        return self.value if self.phase is _CONSTANT else None

    def children(self) -> Sequence[Expression]:
        return ()


@dataclass(slots=True, eq=False)
class _OfOne(Expression):
    operand: Expression

    def children(self) -> Sequence[Expression]:
        return (self.operand,)


@dataclass(slots=True, eq=False)
class _OfMany(Expression):
    operands: list[Expression]

    def children(self) -> Sequence[Expression]:
        return self.operands


@dataclass(slots=True, eq=False)
class Invalid(_OfMany):
    """An expression with an error. It keeps the parts that could be checked."""


@dataclass(slots=True, eq=False)
class Literal(Expression):
    pass


def literal(where: Extent, type_: Type, value: Value) -> Literal:
    """Made at half the cost of a call with keywords."""
    node = object.__new__(Literal)
    node.start, node.end, node.type = where.start, where.end, type_
    node.phase, node.value = _CONSTANT, value
    return node


@dataclass(slots=True, eq=False)
class StringLiteral(Expression):
    text: str  # as written, quotes and escapes included


@dataclass(slots=True, eq=False)
class Name(Expression):
    variable: Variable


def name_of(variable: Variable, where: Extent) -> Name:
    """The commonest node, made at half the cost of a call with keywords."""
    node = object.__new__(Name)
    node.start, node.end, node.variable = where.start, where.end, variable
    node.type, node.phase, node.value = variable.type, variable.phase, variable.value
    return node


@dataclass(slots=True, eq=False)
class Unary(_OfOne):
    op: Op


@dataclass(slots=True, eq=False)
class Binary(Expression):
    """The operands have one scalar type, except in shifts."""

    op: Op
    left: Expression
    right: Expression

    def children(self) -> Sequence[Expression]:
        return (self.left, self.right)


@dataclass(slots=True, eq=False)
class Assign(Expression):
    """With an `op`, a compound assignment. It is done in `operation_type` where that is not the target's type."""

    op: Op | None
    target: Expression
    source: Expression
    operation_type: Type | None = None

    def children(self) -> Sequence[Expression]:
        return (self.target, self.source)


@dataclass(slots=True, eq=False)
class Increment(_OfOne):
    op: Op  # ADD or SUBTRACT
    is_prefix: bool


@dataclass(slots=True, eq=False)
class Convert(_OfOne):
    """To another scalar type in the same shape, or between a buffer reference and its address."""

    is_implicit: bool = True


@dataclass(slots=True, eq=False)
class Construct(_OfMany):
    """A composite. The operands already have the right scalar type.

    No operands: all zero. An array or struct: one operand for each part. A combined image: the image and the sampler.
    A scalar, vector or matrix: the operands' components in order, column by column, and any extra ones dropped;
    except that one scalar fills a vector, or the diagonal of a matrix, and that a matrix from one matrix keeps each
    component's place and takes the rest from the identity.
    """


@dataclass(slots=True, eq=False)
class Flatten(_OfMany):
    """Takes the operands apart into scalars and handles, and fills the result's with them in order, converting each.

    Matrices go row by row. Each operand is evaluated once. A lone scalar fills every place, and extra ones are dropped.
    """


@dataclass(slots=True, eq=False)
class Swizzle(_OfOne):
    """Of a scalar or vector; of a matrix, the indices count its components column by column."""

    indices: tuple[int, ...]


@dataclass(slots=True, eq=False)
class Field(_OfOne):
    index: int


@dataclass(slots=True, eq=False)
class Index(Expression):
    """An element of an array, a component of a vector, or a column of a matrix (a row, if `selects_row`)."""

    operand: Expression
    index: Expression
    selects_row: bool = False

    def children(self) -> Sequence[Expression]:
        return (self.operand, self.index)


@dataclass(slots=True, eq=False)
class Length(_OfOne):
    """The number of elements. The operand is not evaluated unless it is a runtime array."""


@dataclass(slots=True, eq=False)
class AddressOf(_OfOne):
    pass


@dataclass(slots=True, eq=False)
class Dereference(_OfOne):
    """Of a pointer or a buffer reference."""


@dataclass(slots=True, eq=False)
class Call(_OfMany):
    """An `in` argument has its parameter's type. A written one keeps its own, and is converted on the way."""

    function: Function


@dataclass(slots=True, eq=False)
class Conditional(_OfMany):
    """Operands: a scalar condition, then the two results, of which one is evaluated."""


@dataclass(slots=True, eq=False)
class Comma(_OfMany):
    pass


@dataclass(slots=True, eq=False)
class Statement(TreeNode):
    pass


def _present(*nodes: TreeNode | None) -> list[TreeNode]:
    return [node for node in nodes if node is not None]


@dataclass(slots=True, eq=False)
class Evaluate(Statement):
    expression: Expression

    def children(self) -> Sequence[TreeNode]:
        return (self.expression,)


@dataclass(slots=True, eq=False)
class Declare(Statement):
    """A local or global variable or constant."""

    variable: Variable
    initializer: Expression | None

    def children(self) -> Sequence[TreeNode]:
        return _present(self.initializer)


@dataclass(slots=True, eq=False)
class Compound(Statement):
    statements: list[Statement]

    def children(self) -> Sequence[TreeNode]:
        return self.statements


@dataclass(slots=True, eq=False)
class If(Statement):
    condition: Expression
    then: Statement
    otherwise: Statement | None
    hints: frozenset[str] = frozenset()  # "flatten", "dont_flatten"

    def children(self) -> Sequence[TreeNode]:
        return _present(self.condition, self.then, self.otherwise)


@dataclass(slots=True, eq=False)
class Loop(Statement):
    """Each round: leave unless `condition`; `body`; `continuing`, where `continue` goes; leave unless `repeat`."""

    initializer: Statement | None
    condition: Expression | None
    body: Statement
    continuing: Statement | None = None
    repeat: Expression | None = None
    hints: frozenset[str] = frozenset()  # "unroll", "dont_unroll"

    def children(self) -> Sequence[TreeNode]:
        return _present(self.initializer, self.condition, self.body, self.continuing, self.repeat)


@dataclass(slots=True, eq=False)
class Case(Statement):
    """Falls through into the next case, unless it ends with a jump."""

    labels: list[Expression]
    is_default: bool
    statements: list[Statement]

    def children(self) -> Sequence[TreeNode]:
        return (*self.labels, *self.statements)


@dataclass(slots=True, eq=False)
class Switch(Statement):
    selector: Expression
    cases: list[Case]

    def children(self) -> Sequence[TreeNode]:
        return (self.selector, *self.cases)


class JumpKind(Enum):
    """The values are the words of the tree view."""

    BREAK = "Break"
    CONTINUE = "Continue"
    RETURN = "Return"
    DISCARD = "Kill"
    DEMOTE = "Demote"  # goes on as a helper invocation
    TERMINATE_INVOCATION = "TerminateInvocation"
    TERMINATE_RAY = "TerminateRayKHR"
    IGNORE_INTERSECTION = "IgnoreIntersectionKHR"


@dataclass(slots=True, eq=False)
class Jump(Statement):
    kind: JumpKind
    result: Expression | None = None

    def children(self) -> Sequence[TreeNode]:
        return _present(self.result)


@dataclass(slots=True, eq=False)
class FunctionDefinition(Statement):
    function: Function
    parameters: list[Variable]
    body: Compound

    def children(self) -> Sequence[TreeNode]:
        return (self.body,)


def walk(root: TreeNode) -> Iterator[TreeNode]:
    """The node and all below it, parents first, in source order."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.children())
