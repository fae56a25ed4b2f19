"""What every language's checker needs while it works through one item: scopes, reports, folding, calls."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Generic, TypeAlias

from typing_extensions import TypeVar

from shader_lsp.semantics import overloads
from shader_lsp.semantics.constants.arithmetic import WRAPPING, EvaluationError
from shader_lsp.semantics.constants.folding import fold
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Options
from shader_lsp.semantics.model.symbols import (
    Alias,
    Block,
    ExposedMember,
    Function,
    Phase,
    Reference,
    Role,
    Symbol,
    Variable,
)
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import ERROR, Struct, Type, nesting_of
from shader_lsp.semantics.statement_reuse import StatementLog
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source import codes, limits
from shader_lsp.source.environment import Environment, Key, without_keys
from shader_lsp.source.phrases import closest, counted, did_you_mean, listed, of_like_length
from shader_lsp.source.problems import Code, Fix, Note, Problem, Reporter
from shader_lsp.source.spans import Declaration, Extent, Span
from shader_lsp.syntax.nodes import Node
from shader_lsp.syntax.segments import Item, State

OPTIONS = Key[Options]("options")
_MAYBE_DECLARED = Key[bool]("maybe declared")  # of a name that a declaration with a syntax error may have declared

_SUGGESTIONS = 100  # in one item; they cost more than all the rest of an error

_USE, _new = Role.USE, object.__new__
_E = TypeVar("_E", bound=Expression)
Summary = TypeVar("Summary", default=Any)
# What a name can stand for in every language. `Own` is for a language's further kinds.
Shared: TypeAlias = Variable | ExposedMember | Alias | Type | tuple[Function, ...]
Own = TypeVar("Own", default=Any)


@dataclass(eq=False)
class CheckedItem(Generic[Summary]):
    item: Item
    nodes: list[tree.Statement] = field(default_factory=list)  # function definitions and global variables
    problems: list[Problem] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    function_declarations: list[Reference] = field(
        default_factory=list
    )  # those of `references` that declare a function
    blocks: list[Block] = field(default_factory=list)
    # Expressions that are not part of `nodes`, such as array sizes, so that hover finds them too.
    loose_expressions: list[Expression] = field(default_factory=list)
    # Flags that are given to a variable or member after its declaration: `invariant gl_Position;`.
    added_flags: list[tuple[Expression, frozenset[str]]] = field(default_factory=list)
    # (caller, callee, where) for each call of a user's function.
    calls: list[tuple[Function | None, Function, Span]] = field(default_factory=list)
    # What else the language's rules across items need, so that they never walk a body.
    summary: Summary | None = None
    declared: Mapping[str, object] = field(default_factory=dict)  # what it wrote to the table of globals
    memo: dict[object, Any] = field(default_factory=dict)  # what features have worked out from it alone
    log: StatementLog | None = None  # if it is being edited
    flows: dict[Hashable, Any] | None = None  # kept here by `flow/summaries.py`

    @cached_property
    def calls_by_caller(self) -> dict[Hashable, list[tuple[Function, Span]]]:
        """By the caller's key, or None outside any function."""
        grouped: dict[Hashable, list[tuple[Function, Span]]] = {}
        for caller, callee, span in self.calls:
            grouped.setdefault(caller and caller.key, []).append((callee, span))
        return grouped


class Checker(Reporter, Generic[State, Summary, Own]):
    """Reads and writes globals only through `environment`, so that its result can be reused.

    State that is no name's meaning is kept there too, each piece under a `Key`.
    """

    printer: TypePrinter
    arithmetic = WRAPPING

    def __init__(self, item: Item[State], environment: Environment[Shared | Own]) -> None:
        super().__init__(item.anchor)
        options = environment.state(OPTIONS)
        assert options
        self.options = options
        self.item = item
        self.environment = environment
        self.result: CheckedItem[Summary] = CheckedItem(item)
        self.scopes: list[dict[str, Shared | Own]] = []
        self.function: Function | None = None  # the one whose body is being checked
        self.log: StatementLog | None = None
        if item.predecessor:
            (results, removed, *_), item.predecessor = item.predecessor, None
            earlier = next((each.log for each in results if each.log and each.log.stands_in(environment)), None)
            self.log = self.result.log = StatementLog(environment.stamp.identity, earlier, removed)
            environment.note_reads(self.log.reads)

    def tally(self) -> object:
        """Changes whenever a simple statement adds to the language's own state. Such a one is never replayed."""
        return None

    def repeat_uses(self, references: list[Reference]) -> None:
        """For the uses of global variables in a statement that is replayed."""

    def depend_on_order(self) -> None:
        """Keeps the present statement from being replayed, as what it does depends on those before it."""
        if self.log:
            self.log.refuse()

    def finish(self) -> CheckedItem[Summary]:
        item = self.item
        if self.log:
            self.log.finish()
        if item.skipped_names:
            for name in item.skipped_names.difference(self._names_used_in_bodies()):
                self.environment.set_state(_MAYBE_DECLARED.of(name), True)
        if self.problems:
            self.result.problems = list(filter(self._is_trustworthy, self.problems))
        return self.result

    def _names_used_in_bodies(self) -> set[str]:
        """Names that stand only inside a function's body: losing those cost no global."""
        bodies = [node.body for node in self.result.nodes if isinstance(node, tree.FunctionDefinition)]
        outside = self.item.tokens
        for start, end in ((body.start, body.end) for body in bodies):
            outside = [token for token in outside if not start <= token.start < end]
        return self.item.skipped_names.difference(token.text for token in outside)

    def _is_trustworthy(self, problem: Problem) -> bool:
        span = problem.span
        return problem.code is codes.INTERNAL_ERROR or not any(
            span.start <= end and start <= span.end for start, end in self.item.recovered_ranges
        )

    # Names

    def lookup(self, name: str) -> Shared | Own | None:
        for scope in reversed(self.scopes):
            if name in scope:
                meaning: Shared | Own = scope[name]
                return meaning
        environment = self.environment  # as its `get`, which would be one more call for every name
        environment.reads.add(name)
        return environment.table.get(name)

    def lookup_innermost(self, name: str) -> Shared | Own | None:
        return self.scopes[-1].get(name) if self.scopes else self.environment.get(name)

    def bind(self, name: str, meaning: Shared | Own) -> None:
        if self.scopes:
            self.scopes[-1][name] = meaning
            if self.log:
                self.log.note_binding(name)
        else:
            self.environment.set(name, meaning)

    def declare(self, name: Node, meaning: Shared | Own) -> None:
        """Binds the name in the innermost scope, unless it is taken there."""
        if not name.text:
            return
        if (earlier := self.lookup_innermost(name.text)) is not None:
            self.report_redeclared(name, earlier)
        else:
            self.bind(name.text, meaning)

    def report_redeclared(self, name: Node, earlier: Shared | Own) -> None:
        message = f"'{name.text}' is already declared in this scope"
        self.report(codes.REDECLARED_NAME, name, message, *declared_here(earlier, "first declared here"))

    def add_reference(self, name: Node, symbol: Symbol, role: Role = Role.USE) -> None:
        reference = _new(Reference)  # this runs for every name, so it does without `__init__` and `is_written`
        reference.start = name.start
        reference.end = name.end
        reference.symbol = symbol
        reference.role = role
        reference.is_written = name.spelled is None and name.text != ""
        self.result.references.append(reference)
        if role is not _USE and isinstance(symbol, Function):
            self.result.function_declarations.append(reference)

    def visible_names(self, like: str | None = None) -> Iterable[str]:
        """With `like`, just those that it could be a slip for."""
        names = chain(*self.scopes, self.environment.all_names())
        return without_keys(names if like is None else of_like_length(like, names))

    def may_be_skipped(self, name: str) -> bool:
        """Whether a syntax error, which has been reported, could be why the name is unknown."""
        return not name or self.is_skipped_here(name) or bool(self.environment.state(_MAYBE_DECLARED.of(name)))

    def is_skipped_here(self, name: str) -> bool:
        if is_skipped := name in self.item.skipped_names:
            self.depend_on_order()  # the statement is sound only while the syntax error lasts
        return is_skipped

    def report_unknown(self, code: Code, name: Node, message: str, known: Iterable[str]) -> None:
        """Reports a name that is not among `known`, suggesting the nearest that is."""
        if name.text:
            may_be_withheld = self.item.lacks_context and code.needs_full_context
            is_worthwhile = len(self.problems) < _SUGGESTIONS and not may_be_withheld
            suggestion = closest(name.text, known) if is_worthwhile else None
            fix = Fix(f"Change to '{suggestion}'", self.span(name), name.text, suggestion) if suggestion else None
            self.report(code, name, message + did_you_mean(suggestion), fix=fix)

    def member_type(self, name: Node, type_: Type) -> Type:
        """The type, unless a struct or array that held it would be nested too deeply."""
        if nesting_of(type_) >= limits.TYPE_NESTING:
            self.report(codes.LIMIT_EXCEEDED, name, f"types are nested more than {limits.TYPE_NESTING} deep here")
            return ERROR
        return type_

    # Expressions

    def quoted(self, type_: Type) -> str:
        return f"'{self.printer.type(type_)}'"

    def invalid(self, where: Extent, *operands: Expression) -> tree.Invalid:
        """Stands for an expression that has been reported. It passes for a constant, so as to cause no more errors."""
        return tree.Invalid(where.start, where.end, ERROR, list(operands), phase=Phase.CONSTANT)

    def reject(self, code: Code, where: Extent, message: str, *operands: Expression) -> tree.Invalid:
        self.report(code, where, message)
        return self.invalid(where, *operands)

    def folded(self, node: _E) -> _E:
        try:
            fold(node, self.arithmetic)
        except EvaluationError as error:
            if node.phase is Phase.CONSTANT:
                self.report_evaluation(node, str(error))
        return node

    def report_evaluation(self, where: Extent, message: str) -> None:
        self.report(codes.DIVISION_BY_ZERO, where, message)

    def report_no_overload(
        self,
        call: Extent,
        name: str,
        arguments: Sequence[Expression],
        candidates: Sequence[Function],
        cost: overloads.Cost,
    ) -> None:
        types = [argument.type for argument in arguments]
        ranked = overloads.nearest(candidates, types, cost)
        counts = sorted({len(function.parameters) for function in ranked})
        if not any(overloads.takes(function, len(types)) for function in ranked):
            wanted = listed([*map(str, counts[:-1]), counted(counts[-1], "argument")])
            message = f"'{name}' takes {wanted}, not {len(types)}"
        elif len(ranked) > 1:
            message = f"no version of '{name}' takes ({', '.join(map(self.printer.type, types))})"
        else:
            parameter, call = next(
                (parameter, argument)
                for parameter, argument in zip(ranked[0].parameters, arguments, strict=False)
                if overloads.argument_cost(parameter, argument.type, cost) is None
            )
            role = f"parameter '{parameter.name}'" if parameter.name else "this parameter"
            message = f"{role} of '{name}' needs {self.quoted(parameter.type)}, not {self.quoted(call.type)}"
        self.report(codes.NO_OVERLOAD, call, message, *self.candidate_notes(ranked))

    def report_ambiguous(self, call: Extent, name: str, types: Sequence[Type], tied: Sequence[Function]) -> None:
        message = f"several versions of '{name}' fit ({', '.join(map(self.printer.type, types))}) equally well"
        self.report(codes.AMBIGUOUS_CALL, call, message, *self.candidate_notes(tied))

    def candidate_notes(self, functions: Sequence[Function]) -> list[Note]:
        notes = [
            Note(f"candidate: {self.printer.function(function)}", None if function.operation else function)
            for function in functions[: overloads.CANDIDATES_SHOWN]
        ]
        rest = len(functions) - len(notes)
        return [*notes, Note(f"and {rest} more")] if rest else notes


def declared_here(meaning: Shared | Own | None, message: str = "declared here") -> list[Note]:
    """A note at the declaration of what a name stands for; none for a built-in, or a language's own kind."""
    place: Span | Declaration | None = None
    if isinstance(meaning, tuple):
        place = meaning[0]
    elif isinstance(meaning, ExposedMember):
        place = meaning.member.span
    elif isinstance(meaning, Variable | Struct | Alias):
        place = meaning.span
    return [Note(message, place)] if place else []
