"""What a lint is, and what it is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.language import Language
from shader_lsp.semantics.model import tree
from shader_lsp.source.problems import Code, Fix, Problem, Reporter
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.preprocessing.macros import MacroUse


class LintContext(Reporter):
    """One item with no errors. What is found here is kept with the item, so it must depend on nothing else."""

    def __init__(self, language: Language, checked: CheckedItem, text: str, macro_uses: Sequence[MacroUse]) -> None:
        super().__init__(checked.item.anchor)
        self.language = language
        self.checked = checked
        self.text = text  # the source, from where the item's offsets count
        self.looks_outside = 0  # how often `depend_on_item` was called
        self._macro_uses = macro_uses

    def depend_on_item(self) -> None:
        """For a verdict that rests on more than the present statement, and so must be reached again after any edit."""
        self.looks_outside += 1

    def is_written(self, where: Extent) -> bool:
        """Whether the author sees it here. It may hold whole uses of macros, but is neither one nor a part of one."""
        start, end = where.start, where.end
        if not 0 <= start < end <= len(self.text):
            return False
        # A template's instance lies, with all its nodes, where the template is used.
        instances = (each for each in self.checked.nodes if isinstance(each, tree.FunctionDefinition))
        if any((each.start, each.end) == (each.body.start, each.body.end) == (start, end) for each in instances):
            return False
        return not any(
            use.name.start < start < use.end
            or use.name.start < end < use.end
            or (use.name.start == start and use.end == end)
            for use in self._macro_uses
        )

    def source(self, where: Extent) -> str | None:
        return self.text[where.start : where.end] if self.is_written(where) else None

    def tokens(self, start: int, end: int) -> list[Token]:
        """Those of the text between the offsets, with no macro expanded."""
        found = self.language.syntax.lexer.tokens(self.text[start:end]) if 0 <= start < end else []
        return [Token(each.kind, each.text, start + each.start, start + each.end) for each in found]

    def words(self, where: Extent) -> list[str]:
        return [each.text for each in self.tokens(where.start, where.end)]

    def operator(self, left: Extent, right: Extent) -> Token | None:
        """The one token between two operands, unless a macro supplies it."""
        between = [each for each in self.tokens(left.end, right.start) if each.text not in ("(", ")")]
        return between[0] if len(between) == 1 and self.is_written(between[0]) else None

    def replacement(self, where: Extent, new: str, title: str = "") -> Fix | None:
        """None if it would cost a comment or a directive, or cut into a macro's use."""
        old = self.source(where)
        if old is None or any(old.count(mark) != new.count(mark) for mark in ("//", "/*", "#")):
            return None
        return Fix(title or f"Change to '{new}'", self.span(where), old, new.replace("\r\n", "\n"))


# The exact class of a node; or a binary operator; or the operation of a built-in that is called.
Subject: TypeAlias = type[tree.TreeNode] | tree.Op | str
Visitor: TypeAlias = Callable[[LintContext, Any], None]


@dataclass(frozen=True, slots=True)
class Lint:
    code: Code
    # One walk of an item serves all lints. It meets a node before those below it, but not in source order.
    visitors: Mapping[Subject, Visitor] = field(default_factory=dict)
    # For what depends on other items. It runs on every keystroke, so it reads summaries, never a body.
    check_module: Callable[[Analysis], Iterable[Problem]] | None = None
    is_default: bool = True  # else it runs only if `severities` names it
    doc: str | None = None  # its module's docstring: what it finds, why that is bad, and an example
