"""Finds the code that relies on the order of a struct's members, such as constructors and initializer lists."""

from collections.abc import Collection, Iterator
from itertools import pairwise

from shader_lsp.ide.inactive_branches import code_naming, includes_written, is_for_host, with_macros_naming
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, where
from shader_lsp.ide.symbol_target import Place, place_of
from shader_lsp.ide.token_search import raw_occurrences
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Alias, Function, Role, Variable
from shader_lsp.semantics.model.types import Member, Opaque, Scalar, Struct, Type, contains
from shader_lsp.source.problems import Severity
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location
from shader_lsp.syntax.raw_tokens import directive_of


def declared_structs(analysis: Analysis) -> Iterator[tuple[Struct, Location]]:
    """With the blocks that lie in memory, but not those that pass between stages."""
    named = (
        each.symbol for checked in analysis.module.items for each in checked.references if each.role is not Role.USE
    )
    structs = (each for each in named if isinstance(each, Struct) and not each.is_block)
    for struct in dict.fromkeys([*structs, *(block.struct for block in analysis.blocks)]):
        if place := analysis.declaration_of(struct):
            yield struct, place


class OrderUses:
    """In one unit, for the structs that are declared at some places."""

    def __init__(self, analysis: Analysis, places: Collection[Place]) -> None:
        self._analysis = analysis
        structs = [struct for struct, place in declared_structs(analysis) if place_of(place) in places]
        self._members = {member for struct in structs for member in struct.members}
        self._has_values = not all(struct.is_block for struct in structs)

    def holds(self, type_: Type) -> bool:
        """Whether it is, derives from or encloses one of the structs."""
        return contains(type_, self._has_members)

    def places_to_show(self) -> Iterator[Location]:
        """Those that could hold such a use, should they be in an inactive branch."""
        if self._has_values:
            for name in with_macros_naming(self._analysis, [*self._type_names(), *self._value_names()]):
                yield from code_naming(self._analysis, name, None)
            yield from (place for place, _ in includes_written(self._analysis))

    def check_none(self) -> None:
        if found := next(self._uses(), None):
            raise RefusalError(f"{found[0]} {where(found[1])}")

    def _has_members(self, type_: Type) -> bool:
        if isinstance(type_, Opaque):
            return any(isinstance(each, Type) and self.holds(each) for each in type_.arguments)
        return isinstance(type_, Struct) and not self._members.isdisjoint(type_.members)

    def _declared(self) -> Iterator[object]:
        items = self._analysis.module.items
        return (each.symbol for checked in items for each in checked.references if each.role is not Role.USE)

    def _type_names(self) -> list[str]:
        return [
            each.name
            for each in self._declared()
            if (isinstance(each, Struct) and not each.is_block and self.holds(each))
            or (isinstance(each, Alias) and self.holds(each.type))
        ]

    def _value_names(self) -> list[str]:
        return [
            each.name.rpartition("::")[2]
            for each in self._declared()
            if (isinstance(each, Variable | Member) and self.holds(each.type))
            or (isinstance(each, Function) and self.holds(each.result))
        ]

    def _uses(self) -> Iterator[tuple[str, Location | None]]:
        if not self._has_values:
            return
        analysis, names, locate = self._analysis, set(self._type_names()), self._analysis.unit.locate
        numbered = "the order numbers a stage's inputs or outputs"
        for function in (entry.function for entry in analysis.module.entry_points):
            if any(map(self.holds, (function.result, *function.key[1]))):
                yield numbered, analysis.declaration_of(function)
        for checked in analysis.module.items:
            anchor = checked.item.anchor
            if checked.item.is_broken or any(each.code.severity is Severity.ERROR for each in checked.problems):
                for token in (each for each in checked.item.tokens if each.text in names):
                    yield "code with an error may rely on the order", locate(Span(anchor, token.start, token.end))
            for node in (node for root in (*checked.nodes, *checked.loose_expressions) for node in tree.walk(root)):
                if isinstance(node, tree.Declare) and self._is_port(node.variable):
                    yield numbered, analysis.declaration_of(node.variable)
                elif isinstance(node, tree.Construct | tree.Flatten) and self._pairs_by_order(node):
                    yield "values are matched to the members by their order", locate(Span(anchor, node.start, node.end))
        yield from (("a macro may rely on the order", place) for place in self._in_macros(names))

    def _is_port(self, variable: Variable) -> bool:
        return variable.qualifiers.storage in (Storage.INPUT, Storage.OUTPUT) and self.holds(variable.type)

    def _pairs_by_order(self, node: tree.Construct | tree.Flatten) -> bool:
        if isinstance(node, tree.Construct):
            return isinstance(node.type, Struct) and self._has_members(node.type) and bool(node.operands)
        is_filled = len(node.operands) == 1 and isinstance(node.operands[0].type, Scalar)
        return not is_filled and any(self.holds(each.type) for each in (node, *node.operands))

    def _in_macros(self, type_names: set[str]) -> Iterator[Location]:
        """A constructor or an initializer list that no shader expands yet."""
        for name in sorted(type_names):
            for place, line in raw_occurrences(self._analysis, name):
                pairs = {(one.text, other.text) for one, other in pairwise(line[3:])}
                is_filled = directive_of(line) == "define" and not pairs.isdisjoint({(name, "("), ("=", "{")})
                if is_filled and not is_for_host(self._analysis, place):
                    yield place
