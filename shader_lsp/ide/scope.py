"""The names that can be seen from an offset of the analysed file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from shader_lsp import languages
from shader_lsp.ide.cursor import Cursor
from shader_lsp.ide.symbol_facts import definitions_in, name_of
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem, Own, Shared
from shader_lsp.semantics.ide_support import Situation
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Alias, ExposedMember, Function, Role, Symbol, Variable
from shader_lsp.semantics.model.types import Member, Struct, Type
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.preprocessing.macros import NOWHERE, Macro
from shader_lsp.syntax.segments import Segment

Names = dict[str, list[Symbol]]


class Scope:
    def __init__(self, analysis: Analysis, offset: int) -> None:
        self.analysis = analysis
        self.ide_support = languages.ide_support_for(analysis.language.name)
        self.cursor = Cursor.at(analysis, offset)

    @cached_property
    def situation(self) -> Situation:
        segment = self.cursor and self.cursor.segment
        items = segment.items if segment else []
        dialect = items[0].state if items else self.ide_support.final_state(self.analysis.unit)
        options = self.analysis.options
        own = self._function[1].function if self._function else None
        stages = [entry.stage for entry in self.analysis.module.entry_points if entry.function == own]
        return Situation(replace(options, stage=stages[0]) if stages else options, dialect)

    @cached_property
    def locals(self) -> list[Names]:
        """The innermost scope first; last come the names of the struct whose method this is."""
        if self._function is None:
            return []
        checked, definition, previous = self._function
        owners = (each for prefix in self.qualifiers if prefix for each in self._global(prefix.removesuffix("::")))
        inherited = [self.names_in(owner) for owner in owners]
        return [*reversed(_local_scopes(checked, definition, previous)), *inherited]

    @cached_property
    def qualifiers(self) -> list[str]:
        """Of the structs and namespaces around, as `a::b::`; the innermost first, and the empty one last."""
        parts = self._function[1].function.name.split("::")[:-1] if self._function else []
        return ["".join(f"{part}::" for part in parts[:count]) for count in range(len(parts), -1, -1)]

    @cached_property
    def global_items(self) -> list[CheckedItem]:
        """The items whose declarations can be seen, in order."""
        items = self.analysis.module.items
        if self.ide_support.declares_in_any_order:
            return items
        earlier = {segment.anchor for segment in self._segments_so_far}
        return [checked for checked in items if checked.item.anchor in earlier]

    @cached_property
    def macros(self) -> dict[str, Macro]:
        final = self.analysis.unit.final_state.values()
        macros = {each.name: each for each in final if isinstance(each, Macro) and each.span is NOWHERE}
        return macros | {each.name: each for segment in self._segments_so_far for each in segment.definitions}

    def lookup(self, name: str) -> Sequence[Symbol]:
        """The overloads, for a function; the user's come before the built-in ones."""
        holder, _, last = name.rpartition("::")
        scopes = [self.names_in(each) for each in self.lookup(holder)] if holder else self.locals
        found = next((names[last] for names in scopes if last in names), None)
        found = found or next(filter(None, (self._global(prefix + name) for prefix in self.qualifiers)), [])
        if found and not isinstance(found[0], Function):
            return found
        return [*found, *self.ide_support.builtins_named(name, self.situation)]

    def names_in(self, owner: Symbol) -> Names:
        inner = ((name, self.symbols_in(meaning)) for name, meaning in self.ide_support.inner_names(owner).items())
        return {name: symbols for name, symbols in inner if symbols}

    def symbols_in(self, meaning: Shared | Own) -> list[Symbol]:
        """What an entry of one of the checker's scopes stands for."""
        meaning = self.ide_support.symbol_behind(meaning)
        if isinstance(meaning, ExposedMember):
            return [meaning.member]
        parts = meaning if isinstance(meaning, tuple) else (meaning,)
        return [each for each in parts if isinstance(each, Variable | Member | Function | Alias | Type)]

    def methods(self, type_: Type) -> list[Function]:
        own = (each for symbols in self.names_in(type_).values() for each in symbols if isinstance(each, Function))
        return [*own, *self.ide_support.methods(type_, self.situation)]

    def without_object(self, function: Function) -> Function:
        """With only the parameters that a call's parentheses hold."""
        return (
            replace(function, parameters=function.parameters[1:]) if self.ide_support.is_method(function) else function
        )

    def _global(self, name: str) -> list[Symbol]:
        name = self.analysis.linking.qualified(name) if self.analysis.linking else name
        found = (checked.declared[name] for checked in reversed(self.global_items) if name in checked.declared)
        return next(map(self.symbols_in, found), [])

    @cached_property
    def _function(self) -> tuple[CheckedItem, tree.FunctionDefinition, Token] | None:
        """The one around the cursor, and the token before the cursor."""
        for checked in reversed(self.cursor.items) if self.cursor else ():
            earlier = (each for each in reversed(checked.item.tokens) if self.cursor and each.end <= self.cursor.offset)
            if previous := next(earlier, None):
                definition = next(filter(_around(checked, previous), definitions_in(checked)), None)
                return (checked, definition, previous) if definition else None
        return None

    @cached_property
    def _segments_so_far(self) -> list[Segment]:
        segments = [placement[0] for placement in self.analysis.unit.placements]
        return segments[: segments.index(self.cursor.segment) + 1] if self.cursor else []


def _around(checked: CheckedItem, previous: Token) -> Callable[[tree.TreeNode], bool]:
    """Tells whether a node holds the place after the token."""
    tokens = checked.item.tokens
    is_unclosed = checked.item.is_broken and sum((each.text == "{") - (each.text == "}") for each in tokens) > 0
    goes_on = previous.text not in (";", "}") or (is_unclosed and previous is tokens[-1])
    return lambda node: node.start <= previous.start and previous.end < node.end + goes_on


def _local_scopes(checked: CheckedItem, definition: tree.FunctionDefinition, previous: Token) -> list[Names]:
    """The outermost first."""
    outermost: Names = {each.name: [each] for each in definition.parameters if each.name}
    for reference in checked.references:
        is_local_type = reference.role is Role.DEFINITION and isinstance(reference.symbol, Struct | Alias)
        if is_local_type and definition.body.start < reference.start <= previous.start:
            outermost[name_of(reference.symbol)] = [reference.symbol]
    return [outermost, *_nested_scopes(definition, previous, _around(checked, previous))]


def _nested_scopes(node: tree.TreeNode, previous: Token, is_around: Callable[[tree.TreeNode], bool]) -> Iterator[Names]:
    children = [each for each in node.children() if isinstance(each, tree.Statement) and each.start <= previous.start]
    declarations: list[tree.Statement] = children
    if isinstance(node, tree.Loop):
        # A part for the end of each round that is written after the body sees the body's names.
        follows_body = node.continuing and node.continuing.start > node.body.start and is_around(node.continuing)
        sharing = [node.initializer, node.body if follows_body else None]
        declarations = [inner for each in sharing if each for inner in _flattened(each)]
    yield {
        each.variable.name: [each.variable]
        for each in declarations
        if isinstance(each, tree.Declare) and each.end <= previous.start
    }
    # A case goes on until the next one starts.
    for child in children[-1:] if isinstance(node, tree.Switch) else filter(is_around, children):
        yield from _nested_scopes(child, previous, is_around)


def _flattened(statement: tree.Statement) -> list[tree.Statement]:
    return statement.statements if isinstance(statement, tree.Compound) else [statement]
