"""While a function is being edited, its simple statements are checked once, and then replayed.

A statement is recorded only if checking it had no effect but its typed nodes, references, calls and new variables.
Statements with blocks are always checked, so all that depends on control flow is worked out afresh. A log is used up by
the next check of its function, which moves what it reuses in place: `syntax/splicing.py` says when that is safe.
"""

from __future__ import annotations

from collections.abc import Callable
from collections.abc import Set as AbstractSet
from typing import TYPE_CHECKING, Any, TypeVar

from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Function, Reference, Role, Variable
from shader_lsp.semantics.model.types import Array, Pointer
from shader_lsp.source.environment import Environment, Trace, is_key
from shader_lsp.source.problems import Severity
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import NAME, Node

if TYPE_CHECKING:
    from shader_lsp.semantics.checker import Checker

_C = TypeVar("_C", bound="Checker")
_new_tuple: Any = tuple.__new__
_GLOBAL = -1, None


class _Record:
    __slots__ = ("calls", "declared", "globals", "names", "nodes", "reads", "references", "start", "statements", "uses")

    def __init__(self, start: int, statements: list[tree.Statement]) -> None:
        self.start = start
        self.statements = statements
        # Apart, as a loop over nodes of one class runs twice as fast.
        self.uses: list[tree.Name] = []
        self.nodes: list[tree.TreeNode] = []
        nodes: list[tree.TreeNode] = [*statements]
        for node in nodes:
            nodes += node.children()
        for node in dict.fromkeys(nodes):
            if type(node) is tree.Name:
                self.uses.append(node)
            else:
                self.nodes.append(node)
        self.names: dict[str, tuple[int, object]] = {}  # each in its text, with the scope that had it and its meaning
        self.reads: AbstractSet[str] = frozenset()  # of the environment
        self.declared: dict[str, Variable] = {}
        self.references: list[Reference] = []
        self.globals: list[Reference] = []  # those of them that are to global variables
        self.calls: list[tuple[Function, Span]] = []

    def move(self, start: int) -> None:
        shift, self.start = start - self.start, start
        for node in self.nodes:
            node.start += shift
            node.end += shift
        for use in self.uses:
            use.start += shift
            use.end += shift
        for reference in self.references:
            reference.start += shift
            reference.end += shift
        for variable in self.declared.values() if self.declared else ():
            if span := variable.span:
                variable.span = _new_tuple(Span, (span[0], span[1] + shift, span[2] + shift))
        if self.calls:
            self.calls = [(callee, Span(at.anchor, at.start + shift, at.end + shift)) for callee, at in self.calls]

    def rebind(self, old: Variable, new: Variable) -> None:
        for use in self.uses:
            if use.variable is old:
                use.variable = new
        for reference in self.references:
            if reference.symbol is old:
                reference.symbol = new


class StatementLog:
    """Of one check of one item."""

    def __init__(self, stamp: object, earlier: StatementLog | None, removed_words: set[str]) -> None:
        self._stamp = stamp
        self.trace: Trace | None = None  # of the whole check, once that has ended
        self.checked = 0  # how many simple statements were not replayed
        self._records: dict[Node, _Record] = {}
        self._earlier = earlier._records if earlier else {}
        # All that the records have read, those that have gone included: one set is cheaper than one for each.
        self.reads: set[str] = earlier.reads if earlier else set()
        self._unrecorded: set[str] = set()  # the names bound by what will be checked again
        # The names that may not stand for what they did last time.
        self._doubtful = removed_words | earlier._unrecorded if earlier else set()
        self._bound: list[str] | None = None  # by the statement that is being checked
        self._is_repeatable = self._is_on = True
        self.memo: dict[object, Any] = earlier.memo if earlier else {}  # what features pass on from check to check
        if earlier:
            earlier._records, earlier.reads = {}, set()

    def stands_in(self, environment: Environment) -> bool:
        """Only while the globals that the function has read are the same."""
        return self._stamp is environment.stamp.identity or bool(self.trace and environment.is_as_for(self.trace))

    def note_binding(self, name: str) -> None:
        self._doubtful.add(name)
        if self._bound is None:
            self._unrecorded.add(name)
        else:
            self._bound.append(name)
        if is_key(name):
            self.turn_off()

    def refuse(self) -> None:
        """The present statement depends on those before it, or leaves more behind than a record holds."""
        self._is_repeatable = False

    def turn_off(self) -> None:
        """For state in a scope that no name in a statement's text stands for."""
        self._is_on = False

    def finish(self) -> None:
        self._earlier, self._doubtful = {}, set()

    def check(self, checker: _C, node: Node, check: Callable[[_C, Node], list[tree.Statement]]) -> list[tree.Statement]:
        """For a statement that holds no other, and always goes on to the next."""
        if not self._is_on or self._bound is not None:
            return check(checker, node)
        record, environment = self._earlier.get(node), checker.environment
        if record is None:
            return self._record(checker, node, check)
        if (environment.written and not record.reads.isdisjoint(environment.written)) or not (
            self._doubtful.isdisjoint(record.names) or self._rebind(record, checker)
        ):
            self._doubtful.update(record.declared)
            return self._record(checker, node, check)
        if node.start != record.start:
            record.move(node.start)
        self._records[node] = record
        result = checker.result
        result.references += record.references
        if record.declared:
            checker.scopes[-1].update(record.declared)
        if record.calls:
            result.calls += [(checker.function, callee, span) for callee, span in record.calls]
        if record.globals:
            checker.repeat_uses(record.globals)
        return record.statements[:]

    def check_value(self, checker: _C, node: Node, check: Callable[[_C, Node], tree.Expression]) -> tree.Expression:
        """As `check`, for an expression that nothing around it changes, such as a condition."""

        def as_statement(checker: _C, node: Node) -> list[tree.Statement]:
            return [tree.Evaluate(node.start, node.end, check(checker, node))]

        (statement,) = self.check(checker, node, as_statement)
        assert isinstance(statement, tree.Evaluate)
        return statement.expression

    def _rebind(self, record: _Record, checker: Checker) -> bool:
        """A variable that was declared again in the same way takes the place of the old one."""
        for name in self._doubtful.intersection(record.names):
            (depth, old), now = record.names[name], _local(checker, name)
            if depth != now[0]:
                return False
            if old is not (new := now[1]):
                if type(old) is not Variable or type(new) is not Variable or not _are_alike(old, new):
                    return False
                record.rebind(old, new)
                record.names[name] = now
        return True

    def _record(
        self, checker: _C, node: Node, check: Callable[[_C, Node], list[tree.Statement]]
    ) -> list[tree.Statement]:
        self.checked += 1
        environment, result = checker.environment, checker.result
        names = {name: _local(checker, name) for name in _names_in(node)}
        tally, first_reference, first_call = _tally(checker), len(result.references), len(result.calls)
        self._bound, self._is_repeatable = [], True
        with environment.reads_apart() as reads:
            statements = check(checker, node)
        bound, self._bound, references = self._bound, None, result.references[first_reference:]
        scope = checker.scopes[-1]
        declared = {name: each for name in bound if type(each := scope.get(name)) is Variable}
        if (
            not (self._is_repeatable and self._is_on)
            or tally != _tally(checker)
            or len(declared) != len(bound)
            or any(each.role is not Role.USE and type(each.symbol) is not Variable for each in references)
            or not reads.isdisjoint(environment.written)
            # Some errors are told only once, so a later statement with the same one looks sound.
            or any(each.code.severity is Severity.ERROR for each in checker.problems)
        ):
            self._unrecorded.update(bound)
            return statements
        record = self._records[node] = _Record(node.start, statements[:])
        record.names, record.reads, record.declared, record.references = names, reads, declared, references
        self.reads |= reads
        record.calls = [call[1:] for call in result.calls[first_call:]]
        own = {*map(id, declared.values()), *(id(meaning) for _, meaning in names.values())}
        record.globals = [each for each in references if type(each.symbol) is Variable and id(each.symbol) not in own]
        return statements


def _tally(checker: Checker) -> tuple[object, ...]:
    result = checker.result
    added = len(result.nodes) + len(result.blocks) + len(result.loose_expressions) + len(result.added_flags)
    return added, len(checker.problems), checker.environment.writes_made, checker.tally()


def _local(checker: Checker, name: str) -> tuple[int, object]:
    scopes = checker.scopes
    for depth in range(len(scopes) - 1, -1, -1):
        if name in scopes[depth]:
            return depth, scopes[depth][name]
    return _GLOBAL


def _names_in(root: Node) -> set[str]:
    nodes = [root]
    for node in nodes:
        nodes += node.children
    return {node.text for node in nodes if node.kind == NAME}


def _are_alike(old: Variable, new: Variable) -> bool:
    """More is known of a pointer than its type, and an array's type may hold an expression."""
    return (
        old.type == new.type
        and not isinstance(new.type, Pointer)
        and (old.type is new.type or not isinstance(new.type, Array))
        and (old.qualifiers, old.phase) == (new.qualifiers, new.phase)
        and (old.value is new.value or repr(old.value) == repr(new.value))
    )
