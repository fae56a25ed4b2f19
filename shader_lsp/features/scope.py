"""The names that can be seen from an offset of the analysed file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from shader_lsp import languages
from shader_lsp.features.cursor import Cursor
from shader_lsp.features.symbol_facts import definitions_in, name_of, symbols_in
from shader_lsp.semantics import tree
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.assistance import Situation
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.symbols import Alias, Function, Role, Symbol
from shader_lsp.semantics.types import Struct, Type
from shader_lsp.syntax.macros import NOWHERE, Macro
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.segments import Segment

Names = dict[str, Symbol]


class Scope:
    def __init__(self, analysis: Analysis, offset: int) -> None:
        self.analysis = analysis
        self.assistance = languages.assistance_for(analysis.language.name)
        self.cursor = Cursor.at(analysis, offset)

    @cached_property
    def situation(self) -> Situation:
        segment = self.cursor and self.cursor.segment
        items = segment.items if segment else []
        dialect = items[0].dialect if items else self.assistance.final_dialect(self.analysis.unit)
        options = self.analysis.options
        own = (
            [each.function for checked in self.cursor.items for each in definitions_in(checked)] if self.cursor else []
        )
        stages = [entry.stage for entry in self.analysis.module.entry_points if entry.function in own]
        return Situation(replace(options, stage=stages[0]) if stages else options, dialect)

    @cached_property
    def locals(self) -> list[Names]:
        """The innermost scope first."""
        if self.cursor is None:
            return []
        for checked in reversed(self.cursor.items):
            tokens = checked.item.tokens
            if previous := next((each for each in reversed(tokens) if each.end <= self.cursor.offset), None):
                return _local_scopes(checked, previous)[::-1]
        return []

    @cached_property
    def global_items(self) -> list[CheckedItem]:
        """The items whose declarations can be seen, in order."""
        items = self.analysis.module.items
        if self.assistance.declares_in_any_order:
            return items
        earlier = set(self._segments_so_far)
        return [checked for checked in items if checked.item.anchor in earlier]

    @cached_property
    def macros(self) -> dict[str, Macro]:
        final = self.analysis.unit.final_state.values()
        macros = {each.name: each for each in final if isinstance(each, Macro) and each.span is NOWHERE}
        return macros | {each.name: each for segment in self._segments_so_far for each in segment.definitions}

    def lookup(self, name: str) -> Sequence[Symbol]:
        """The overloads, for a function; the user's come before the built-in ones."""
        for names in self.locals:
            if name in names:
                return [names[name]]
        found = (checked.declared[name] for checked in reversed(self.global_items) if name in checked.declared)
        meaning = next(found, None)
        if meaning is None or isinstance(meaning, tuple):
            return [*symbols_in(meaning), *self.assistance.builtins_named(name, self.situation)]
        return symbols_in(meaning)

    def methods(self, type_: Type) -> Sequence[Function]:
        built_in = self.assistance.methods(type_, self.situation)
        if not isinstance(type_, Struct):
            return built_in
        declared = (entry for checked in self.analysis.module.items for entry in checked.declared.items())
        own = (meaning for name, meaning in declared if name.rpartition("::")[0] == type_.name)
        return [*built_in, *(each for meaning in own for each in symbols_in(meaning) if isinstance(each, Function))]

    @cached_property
    def qualifiers(self) -> list[str]:
        return [""]

    @cached_property
    def _segments_so_far(self) -> list[Segment]:
        segments = [placement[0] for placement in self.analysis.unit.placements]
        return segments[: segments.index(self.cursor.segment) + 1] if self.cursor else []


def _local_scopes(checked: CheckedItem, previous: Token) -> list[Names]:
    """The outermost first. `previous` is the token before the cursor."""
    tokens = checked.item.tokens
    is_unclosed = checked.item.is_broken and sum((each.text == "{") - (each.text == "}") for each in tokens) > 0
    goes_on = previous.text not in (";", "}") or (is_unclosed and previous is tokens[-1])

    def is_around(node: tree.TreeNode) -> bool:
        return node.start <= previous.start and (previous.end < node.end or (previous.end == node.end and goes_on))

    definition = next(filter(is_around, definitions_in(checked)), None)
    if definition is None:
        return []
    outermost: Names = {each.name: each for each in definition.parameters if each.name}
    for mention in checked.mentions:
        is_local_type = mention.role is Role.DEFINITION and isinstance(mention.symbol, Struct | Alias)
        if is_local_type and definition.body.start < mention.start <= previous.start:
            outermost[name_of(mention.symbol)] = mention.symbol
    return [outermost, *_nested_scopes(definition, previous, is_around)]


def _nested_scopes(node: tree.TreeNode, previous: Token, is_around: Callable[[tree.TreeNode], bool]) -> Iterator[Names]:
    children = [each for each in node.children() if isinstance(each, tree.Statement) and each.start <= previous.start]
    declarations: list[tree.Statement] = children
    if isinstance(node, tree.Loop):
        # A part for the end of each round that is written after the body sees the body's names.
        follows_body = node.continuing and node.continuing.start > node.body.start and is_around(node.continuing)
        sharing = [node.initializer, node.body if follows_body else None]
        declarations = [inner for each in sharing if each for inner in _flattened(each)]
    yield {
        each.variable.name: each.variable
        for each in declarations
        if isinstance(each, tree.Declare) and each.end <= previous.start
    }
    # A case goes on until the next one starts.
    for child in children[-1:] if isinstance(node, tree.Switch) else filter(is_around, children):
        yield from _nested_scopes(child, previous, is_around)


def _flattened(statement: tree.Statement) -> list[tree.Statement]:
    return statement.statements if isinstance(statement, tree.Compound) else [statement]
