"""Checks that edited code is the same computation: the same operations on the same types, variables and overloads."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, fields
from typing import TypeVar

from shader_lsp.ide.refactoring.code_motion.body import Body
from shader_lsp.ide.refactoring.code_motion.effects import CONVERSIONS
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement, after_edits, new_error
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.constants.arithmetic import WRAPPING, EvaluationError
from shader_lsp.semantics.constants.folding import fold
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Function, Phase, Variable
from shader_lsp.semantics.model.types import Numeric, Type
from shader_lsp.semantics.model.values import Value

CHANGES_MEANING = "a name, type or conversion would change its meaning"
_INCIDENTAL = frozenset(("start", "end", "phase", "value", "is_implicit"))
_T = TypeVar("_T")


@dataclass(frozen=True)
class _Constant:
    words: str
    type: Type = field(compare=False)
    value: Value = field(compare=False)


class Shapes:
    """Turns typed trees into values that are equal if they compute alike. Braces and places are left out."""

    def __init__(self, analysis: Analysis, locals_: Mapping[Variable, Hashable]) -> None:
        """`locals_` tells each local variable apart. Any other goes by its name."""
        self.values: Mapping[Variable, tree.Expression] = {}  # each stands for its variable, which is not declared
        self.calls: Mapping[tree.Expression, object] = {}  # each with the shape of what it stands for
        self.is_left_out: Callable[[tree.TreeNode], bool] = lambda statement: False
        self.pointers: Iterable[Variable] = ()  # parameters that stand for what they point to
        self._printer, self._locals = analysis.language.printer, locals_

    def statements(self, nodes: Iterable[tree.TreeNode]) -> list[object]:
        found: list[object] = []
        for node in nodes:
            if self.is_left_out(node):
                continue
            if isinstance(node, tree.Compound):
                found += self.statements(node.statements)
            elif isinstance(node, tree.Declare):
                variable = node.variable
                if node.initializer and variable not in self.values and variable.phase is not Phase.CONSTANT:
                    found.append(("=", self._variable(variable), self.expression(node.initializer)))
            elif isinstance(node, tree.Evaluate):
                found.append(self.expression(node.expression))
            else:
                found.append(self._parts(node))
        return found

    def expression(self, node: tree.Expression) -> object:
        if node in self.calls:
            return self.calls[node]
        if node.constant is not None:
            return self._constant(node.type, node.constant)
        match node:
            case tree.Name(variable=variable) | tree.Dereference(operand=tree.Name(variable=variable)) if isinstance(
                node, tree.Name
            ) != (variable in self.pointers):
                if variable in self.values:
                    return self.expression(self.values[variable])
                return self._variable(variable, node.type)
            case tree.Assign(op=None):
                return "=", self.expression(node.target), self.expression(node.source)
        parts = [self.expression(each) for each in node.children()]
        if constant := self._folded(node, parts):
            return constant
        if isinstance(node, CONVERSIONS) and len(parts) == 1:
            return parts[0] if node.children()[0].type == node.type else ("convert", self._type(node.type), parts[0])
        return self._parts(node, dict(zip(node.children(), parts, strict=True)))

    def _folded(self, node: tree.Expression, parts: Sequence[object]) -> _Constant | None:
        """A variable's value may be known where the variable's was not."""
        known = {
            child: tree.Literal(0, 0, part.type, phase=Phase.CONSTANT, value=part.value)
            for child, part in zip(node.children(), parts, strict=True)
            if isinstance(part, _Constant)
        }
        if not known or len(known) < len(parts):
            return None
        node = copy(node)
        for name in (each.name for each in fields(node)):
            if isinstance(part := getattr(node, name), list | tree.Expression):
                setattr(node, name, [known[each] for each in part] if isinstance(part, list) else known[part])
        with suppress(EvaluationError):
            fold(node, WRAPPING)
        return None if node.constant is None else self._constant(node.type, node.constant)

    def _constant(self, type_: Type, value: Value) -> _Constant:
        return _Constant(f"{self._type(type_)} {value!r}", type_, value)

    def _variable(self, variable: Variable, type_: Type | None = None) -> object:
        precision = "" if variable in self.pointers else variable.qualifiers.precision
        return self._locals.get(variable), variable.name, self._type(type_ or variable.type), precision

    def _type(self, type_: Type) -> str:
        return repr(type_) if isinstance(type_, Numeric) else self._printer.type(type_)

    def _parts(self, node: tree.TreeNode, known: Mapping[tree.Expression, object] | None = None) -> object:
        def shape(part: object) -> object:
            match part:
                case tree.Expression():
                    return known[part] if known else self.expression(part)
                case tree.Statement():
                    return self.statements([part])
                case [tree.Statement(), *_]:
                    return self.statements(part)  # type: ignore[arg-type]
                case list():
                    return [shape(each) for each in part]
                case Function():
                    return part.name, part.operation, [self._type(each.type) for each in part.parameters]
            return self._type(part) if isinstance(part, Type) else part

        return type(node), [shape(getattr(node, each.name)) for each in fields(node) if each.name not in _INCIDENTAL]


def whole_shape(body: Body, substituted: tree.Declare | None = None) -> list[object]:
    """Of the function, as if that variable's value stood wherever the variable does."""
    values = {substituted.variable: substituted.initializer} if substituted and substituted.initializer else {}
    kept = (each for each in (*body.definition.parameters, *body.declarations) if each not in values)
    shapes = Shapes(body.analysis, {each: number for number, each in enumerate(kept)})
    shapes.values = values
    return shapes.statements([body.definition.body])


def body_after(before: Body, edits: Sequence[Replacement]) -> Body:
    """The same function, analysed with the edits. Raises RefusalError if they cause an error."""
    analysis, brace = after_edits(before.analysis, edits), before.base + before.definition.body.start
    if error := new_error(before.analysis, analysis, same_lines=False):
        raise RefusalError(f"it would cause an error: {error.message}")
    shift = sum(len(text) - len(place.text) for place, text in edits if place.start <= brace)
    if (after := Body.at(analysis, brace + shift)) is None:
        raise RefusalError(CHANGES_MEANING)
    return after


def first_sound(attempts: Iterable[_T], verified: Callable[[_T], list[Replacement]]) -> list[Replacement]:
    """The edits of the first attempt that is not refused, or else the last one's refusal."""
    refusal = RefusalError(CHANGES_MEANING)
    for attempt in attempts:
        try:
            return verified(attempt)
        except RefusalError as error:
            refusal = error
    raise refusal
