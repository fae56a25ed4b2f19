"""Checks linked items, whose globals go by their modules' paths."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from shader_lsp.languages.wgsl.checking.context import GLOBALS, SKIPPED_NAMES, TOOL_ATTRIBUTES, Context
from shader_lsp.languages.wgsl.checking.expressions import check_value
from shader_lsp.languages.wgsl.checking.summary import Summary
from shader_lsp.languages.wgsl.language import check_nodes
from shader_lsp.languages.wgsl.modules.linking import UNKNOWN, Finding, Linked, Order
from shader_lsp.languages.wgsl.modules.project import Project
from shader_lsp.languages.wgsl.modules.syntax.readings import WgslItem
from shader_lsp.languages.wgsl.syntax.item_dependencies import IMPORT
from shader_lsp.semantics.checker import CheckedItem, Shared
from shader_lsp.semantics.language import CheckRun
from shader_lsp.semantics.model.symbols import Alias, Role, Symbol, Variable
from shader_lsp.semantics.model.types import ERROR, Struct
from shader_lsp.source.environment import Environment, Key
from shader_lsp.source.problems import Code, Problem
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import NAME, Node, Token

Checked = CheckedItem[list[Summary]]

_IS_LIBRARY = Key[bool]("library")  # the root has no entry point, so its importer may be the one to enable things


class _LinkedContext(Context):
    def __init__(
        self, item: WgslItem, environment: Environment[Shared], check_value: Callable[[Context, Node], object]
    ) -> None:
        super().__init__(item, environment, check_value)  # type: ignore[arg-type]
        self._prefix, self._links = item.state.prefix, item.state.links

    def global_name(self, name: str) -> str:
        return self._prefix + name

    def lookup(self, name: str) -> Shared | None:
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        key = self._links.get(name)
        return None if key is None else ERROR if key == UNKNOWN else self.environment.get(key) or ERROR

    def lookup_innermost(self, name: str) -> Shared | None:
        return super().lookup_innermost(name if self.scopes else self._prefix + name)

    def bind(self, name: str, meaning: Shared) -> None:
        super().bind(name if self.scopes else self._prefix + name, meaning)

    def add_reference(self, name: Node, symbol: Symbol, role: Role = Role.USE) -> None:
        if "::" in name.text:
            last = name.text.rpartition("::")[2]
            name = Token(NAME, last, name.end - len(last), name.end)
        super().add_reference(name, symbol, role)

    def require(self, extension: str, where: Extent, what: str) -> None:
        if extension and not self._prefix and not self.environment.state(_IS_LIBRARY):
            super().require(extension, where, what)

    def may_be_skipped(self, name: str) -> bool:
        return not name or name in self.item.skipped_names or (not self._prefix and super().may_be_skipped(name))

    def report_undeclared(self, name: Node, code: Code, message: str, built_in: Iterable[str] = ()) -> None:
        """Each use, as flags may keep any of them."""
        if not self.may_be_skipped(name.text):
            globals_ = () if self._prefix else self.environment.state(GLOBALS) or ()
            self.report_unknown(code, name, message, chain(*self.scopes, globals_, built_in))


def _check_item(item: WgslItem, environment: Environment[Shared]) -> Checked:
    context = _LinkedContext(item, environment, check_value)
    if item.state.kind != IMPORT:
        checked = check_nodes(context)
        for summary in context.functions if item.state.prefix else ():
            summary.entry_point = None
        return checked
    for name, *tokens in item.state.imported:
        meaning = context.lookup(name)
        symbol = meaning[0] if isinstance(meaning, tuple) else meaning
        if isinstance(meaning, tuple) or isinstance(symbol, Variable | Struct | Alias):
            for token in filter(None, tokens):
                context.add_reference(token, symbol)  # type: ignore[arg-type]
    return context.finish()


def check_linked(
    order: Order, run: CheckRun, project: Project, names: frozenset[str], skipped: frozenset[str], *, is_library: bool
) -> list[tuple[Linked, Checked]]:
    """`names` are in the root's scope, and `skipped` may be but for a syntax error."""
    environment = run.environment
    environment.set_state(GLOBALS, names)
    environment.set_state(SKIPPED_NAMES, skipped)
    environment.set_state(TOOL_ATTRIBUTES, project.tool_attributes)
    environment.set_state(_IS_LIBRARY, is_library or None)
    for name in order.early:
        environment.set(name, ERROR)
    environment.finish_step()
    linked = [*order.directives, *order.declarations]
    return list(zip(linked, run.check_all([each.item for each in linked], _check_item), strict=False))


def findings_of(linked: Linked, checked: Checked) -> Iterator[Finding]:
    yield from linked.findings
    yield from (Finding(each, _site(each, linked.item)) for each in checked.problems)


def _site(problem: Problem, item: WgslItem) -> int:
    spans = (problem.span, *(note.place for note in problem.notes))
    own = (each for each in spans if isinstance(each, tuple) and each.anchor is item.anchor)
    return next((each.start for each in own), item.tokens[0].start)
