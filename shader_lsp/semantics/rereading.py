"""Checks an item with errors again as its author may have meant it, where the grammar read it in another way.

`sky.` above `color = x;` parses as one assignment, and `retrun x;` as a declaration. Only their errors tell.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter

from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.language import CheckRun
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import VOID
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment, History
from shader_lsp.source.problems import Problem, Reporter, Severity
from shader_lsp.source.spans import Span
from shader_lsp.syntax.language import Syntax
from shader_lsp.syntax.nodes import NAME, Node, Token
from shader_lsp.syntax.parsing.indentation import Lines, missed_boundaries
from shader_lsp.syntax.parsing.near_keywords import QUALIFIER, respellings
from shader_lsp.syntax.parsing.recovery import Stop, repair
from shader_lsp.syntax.parsing.syntax_errors import report_misspelt
from shader_lsp.syntax.segments import Item
from shader_lsp.syntax.translation_unit import Unit

_CheckItem = Callable[[Item, Environment], CheckedItem]
_BOUNDARIES_TRIED = 2
_INFERRING = ("let", "var", "const")
_UNKNOWN = (codes.UNDECLARED_NAME, codes.UNKNOWN_TYPE)


def _with_tree(item: Item, parsed: Node) -> Item:
    other = replace(item, tree=parsed, is_broken=True, checks=[])
    other.state = item.state  # `replace` leaves out what `__init__` does not take
    return other


def _errors(checked: CheckedItem) -> list[Problem]:
    return [each for each in checked.problems if each.code.severity is Severity.ERROR]


def _errors_below(checked: CheckedItem, boundary: Token) -> int:
    """A `return` that the line above has swallowed is missed at the function's name."""
    lacks_return = codes.MISSING_RETURN if boundary.text == "return" else None
    return sum(each.span.start >= boundary.start or each.code is lacks_return for each in _errors(checked))


def _is_idle(checked: CheckedItem, boundary: Token) -> bool:
    """Whether the later line only works out a value, and so was an operand after all."""
    tokens = checked.item.tokens
    if tokens[tokens.index(boundary) - 1].kind == NAME:  # no operand can follow a name
        return False
    nodes = (node for root in checked.nodes for node in tree.walk(root))
    statement = next((node for node in nodes if isinstance(node, tree.Evaluate) and node.start == boundary.start), None)
    if statement is None:
        return False
    if isinstance(value := statement.expression, tree.Call):
        return bool(operation := value.function.operation) and value.type is not VOID and "tomic" not in operation
    return not isinstance(value, tree.Assign | tree.Increment | tree.Invalid | tree.Comma)


def _tokens_at(tokens: list[Token], starts: set[int]) -> list[Token]:
    """Only macros put tokens out of order, so bisecting finds most."""
    places = (bisect_left(tokens, start, key=attrgetter("start")) for start in starts)
    found = [each for at in places for each in tokens[at : at + 1] if each.start in starts and each.spelled is None]
    return found if len(set(found)) == len(starts) else [token for token in tokens if token.start in starts]


class RereadingRun(CheckRun):
    """The choice depends only on the item's own text and on what the checks look up, so it can be reused too."""

    def __init__(self, history: History, pause: Callable[[], None], syntax: Syntax, unit: Unit) -> None:
        super().__init__(history, pause, unit.root)
        self._syntax = syntax
        self._unit = unit

    def check_all(self, items: Iterable[Item], check_item: _CheckItem) -> list[CheckedItem]:
        return super().check_all(items, partial(self._best_reading, check_item))

    def _best_reading(self, check_item: _CheckItem, item: Item, environment: Environment) -> CheckedItem:
        checked = check_item(item, environment)
        if not checked.problems or not _errors(checked):
            return checked
        for other, problems, boundary in (*self._split(checked), *self._respelt(checked)):
            writes = environment.take_back_writes()
            tried = check_item(other, environment)
            if boundary:
                has_fewer = _errors_below(tried, boundary) < _errors_below(checked, boundary)
                is_better = has_fewer and not _is_idle(tried, boundary)
            else:
                is_better = len(_errors(tried)) < len(_errors(checked))
            if is_better:
                tried.problems += problems
                tried.log = checked.log  # the next edit starts from the item as it was parsed
                return tried
            environment.take_back_writes()
            for name, value in writes.items():
                environment.set(name, value)
        return checked

    def _split(self, checked: CheckedItem) -> Iterator[tuple[Item, list[Problem], Token | None]]:
        """With a statement ended at a missed boundary, for those that lie closest above an error."""
        item, syntax = checked.item, self._syntax
        origin = self._unit.locate(Span(item.anchor, 0, 0))
        if origin is None or (item.is_broken and item.lacks_context):  # unknown macros may be all that is wrong
            return
        lines, starts = Lines(origin.file.text, origin.start), [each.span.start for each in _errors(checked)]
        found = [item.tokens[index] for index in missed_boundaries(item.tokens, lines, syntax.keywords)]
        found = [boundary for boundary in found if _errors_below(checked, boundary)]
        found.sort(
            key=lambda boundary: min((start - boundary.start for start in starts if start >= boundary.start), default=0)
        )
        for boundary in found[:_BOUNDARIES_TRIED]:
            index = item.tokens.index(boundary)
            is_ended = item.is_broken and self._is_reported(item, item.tokens[index - 1])
            # What is typed so far gives a variable its type, which need not be the one that it will have.
            if is_ended and item.tokens[lines.line_start(item.tokens, index - 1)].kind not in _INFERRING:
                continue
            stop = Stop(boundary, skips=is_ended)
            repaired = repair(syntax.parser, item.tokens, lines, Reporter(item.anchor), syntax.keywords, stop=stop)
            if repaired.at_stop is not None and (parsed := syntax.parser.parse(repaired.tokens)):
                other = _with_tree(item, parsed)
                other.recovered_ranges, other.skipped_names = repaired.recovered_ranges, repaired.skipped_names
                yield other, repaired.at_stop, boundary

    def _is_reported(self, item: Item, token: Token) -> bool:
        return any(each.span == (item.anchor, token.start, token.end) for each in self._unit.problems)

    def _respelt(self, checked: CheckedItem) -> Iterator[tuple[Item, list[Problem], Token | None]]:
        """With keywords in place of the unknown names that are nearest to one."""
        item, keywords = checked.item, self._syntax.keywords
        unknown = {
            each.span.start
            for each in checked.problems
            if each.code in _UNKNOWN and (each.fix is None or each.fix.new in keywords)
        }
        if not unknown or item.is_broken:
            return
        named = _tokens_at(item.tokens, unknown)
        names = {token.text for token in named if any(respellings(token, keywords))}
        if not names:
            return
        tokens, reporter = list(item.tokens), Reporter(item.anchor)
        for index, token in enumerate(item.tokens):
            if token.text in names and tokens[index - 1].kind in (";", "{", "}", ")", "]", ":", "else"):
                meant = (each for each in respellings(token, keywords) if each.kind != QUALIFIER)
                if keyword := next(meant, None):
                    tokens[index] = keyword
                    report_misspelt(reporter, token, keyword.text)
        if reporter.problems and (parsed := self._syntax.parser.parse(tokens)):
            yield _with_tree(item, parsed), reporter.problems, None
