"""What stands at an offset of the analysed file."""

from dataclasses import dataclass
from functools import cached_property

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Reference
from shader_lsp.source.spans import Extent
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.preprocessing.macros import MacroUse
from shader_lsp.syntax.segments import Segment


def own_items(analysis: Analysis) -> list[tuple[CheckedItem, int]]:
    """The items of the analysed file itself, each with the offset that its own count from."""
    own = analysis.own_segments
    return [(checked, own[checked.item.anchor][1]) for checked in analysis.own_items]


@dataclass(frozen=True)
class Cursor:
    """`offset` counts from the start of `segment`, as the offsets of its tokens and nodes do."""

    analysis: Analysis
    segment: Segment
    base: int
    offset: int

    @staticmethod
    def at(analysis: Analysis, offset: int) -> "Cursor | None":
        found = analysis.unit.segment_at(offset)
        return Cursor(analysis, found[0], offset - found[1], found[1]) if found else None

    @cached_property
    def items(self) -> list[CheckedItem]:
        anchor, analysis = self.segment.anchor, self.analysis
        items = analysis.own_items if anchor in analysis.own_segments else analysis.module.items
        return [checked for checked in items if checked.item.anchor is anchor]

    def covers(self, extent: Extent) -> bool:
        return extent.start <= self.offset < extent.end

    def locate(self, extent: Extent) -> Location:
        return Location(self.analysis.file, self.base + extent.start, self.base + extent.end)

    def token(self) -> Token | None:
        """A token of the code proper that is written there, as opposed to one from a macro's body."""
        tokens = (token for item in self.segment.items for token in item.tokens)
        return next((token for token in tokens if self.covers(token) and token.spelled is None), None)

    def macro(self) -> MacroUse | None:
        """A macro's name, where it is used or defined."""
        for macro in self.segment.definitions:
            if self.covers(macro.span):
                return MacroUse(macro, Token("", macro.name, macro.span.start, macro.span.end), macro.span.end)
        return next((use for use in self.segment.macro_uses if self.covers(use.name)), None)

    def reference(self) -> Reference | None:
        references = (reference for checked in self.items for reference in checked.references)
        return next((reference for reference in references if reference.is_written and self.covers(reference)), None)

    def expressions(self) -> list[tree.Expression]:
        """Those around the cursor, the outermost first."""
        found = []
        pending: list[tree.TreeNode] = [node for each in self.items for node in (*each.nodes, *each.loose_expressions)]
        while pending:
            node = pending.pop()
            if self.covers(node):
                if isinstance(node, tree.Expression):
                    found.append(node)
            elif isinstance(node, tree.Statement) and not self.segment.macro_uses:
                continue  # only a macro can put a child outside its parent
            pending += node.children()
        return sorted(found, key=lambda node: node.start - node.end)
