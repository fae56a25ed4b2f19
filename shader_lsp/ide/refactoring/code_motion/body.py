"""The function around a selection, as text, syntax and typed tree. Offsets count from the start of its segment."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from shader_lsp import languages
from shader_lsp.ide.cursor import Cursor
from shader_lsp.ide.refactoring.macro_graph import DEFINE
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement
from shader_lsp.ide.token_search import raw_lines
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.flow.summaries import flows_in, has_fault
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.source.source_map import ProgramFile, has_hole
from shader_lsp.source.spans import Extent
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import ABSENT, NAME, Node, Token
from shader_lsp.syntax.raw_tokens import Line, directive_of, lines_in, raw_tokens

CONDITION = re.compile(r"(?:#[ \t]*|@)(?:if|ifn?def|elif|else)\b")
_FREE_WORD = re.compile(r"(?<![.\w])[^\W\d]\w*")
_CONTROLLED = ("then", "otherwise", "body")
_ENDS_STATEMENT = (";", "{", "}", ":")


class Range(NamedTuple):
    start: int
    end: int

    def holds(self, inner: Extent) -> bool:
        return self.start <= inner.start and inner.end <= self.end


class Body:
    def __init__(self, cursor: Cursor, checked: CheckedItem, definition: tree.FunctionDefinition) -> None:
        self.analysis, self.base, self.segment = cursor.analysis, cursor.base, cursor.segment
        self.checked, self.definition = checked, definition
        self.text = self.analysis.file.text[self.base : self.base + self.segment.length]
        self.ide_support = languages.ide_support_for(self.analysis.language.name)

    @staticmethod
    def at(analysis: Analysis, offset: int) -> "Body | None":
        cursor = Cursor.at(analysis, offset)
        for checked in cursor.items if cursor and not cursor.segment.inlined else ():
            for flow in flows_in(checked).values():
                if cursor and not flow.is_instance and cursor.covers(flow.definition.body):
                    return Body(cursor, checked, flow.definition)
        return None

    def require_sound(self) -> None:
        if has_hole(self.replacement(self.definition, "").location):
            raise RefusalError("the host puts text of its own into the function")
        if self.checked.item.lacks_context and self.checked.problems:
            raise RefusalError("the function was not fully checked")
        if has_fault(self.checked):
            raise RefusalError("the function has an error, or a name that is not known")

    # Text

    def text_of(self, extent: Extent) -> str:
        return self.text[extent.start : extent.end]

    def replacement(self, extent: Extent, text: str) -> Replacement:
        return Replacement(Location(self.analysis.file, self.base + extent.start, self.base + extent.end), text)

    def written(self, extent: Extent) -> Range:
        """With the whole of each macro use that it starts or ends in."""
        start, end = sorted((extent.start, extent.end))
        for use in self.segment.macro_uses:
            start = use.name.start if use.name.start < start < use.end else start
            end = use.end if use.name.start < end < use.end else end
        return Range(start, end)

    def trimmed(self, selection: Extent) -> Range | None:
        """From its first token to its last. None if it has none, or cuts one."""
        tokens = [each for line in self.lines for each in line if selection.start < each.end]
        tokens = [each for each in tokens if each.start < selection.end]
        found = Range(tokens[0].start, tokens[-1].end) if tokens else None
        return found if found and Range(selection.start, selection.end).holds(found) else None

    @cached_property
    def lines(self) -> list[Line]:
        """Raw tokens, so directives and inactive branches too."""
        lexer = self.analysis.language.syntax.lexer
        return lines_in(lexer, self.text)

    @cached_property
    def comments(self) -> list[Range]:
        tokens = raw_tokens(self.analysis.file, self.analysis.language.syntax.lexer)
        found = tokens.comments_between(self.base, self.base + len(self.text))
        return [Range(each.start - self.base, each.end - self.base) for each in found]

    def is_verbatim(self, extent: Extent) -> bool:
        """Whether the document has just this text, so that a copy of it loses no link to the host's code."""
        file = self.analysis.file
        return not isinstance(file, ProgramFile) or file.map.is_verbatim(
            self.base + extent.start, self.base + extent.end
        )

    def has_directive(self, extent: Extent) -> bool:
        return any(extent.start <= line[0].start < extent.end for line in self.lines if line[0].text == "#")

    def has_inactive_code(self, extent: Extent) -> bool:
        return any(start < extent.end and extent.start < end for start, end in self.segment.inactive)

    def require_fresh_start(self, offset: int, *, is_controlled: bool = False) -> None:
        """No variant may have code before the offset that belongs with what follows, such as an attribute."""
        depth, must_end = 0, True
        for line in reversed(raw_lines(self.analysis, self.analysis.file)):
            if line[0].start >= self.base + offset:
                continue
            if (directive := directive_of(line)) is not None:
                depth += (directive == "endif") - directive.startswith("if")
                must_end, is_controlled = True, False
                continue
            last = next(each for each in reversed(line) if each.start < self.base + offset)
            if must_end and last.text not in ((")", "else", "do") if is_controlled else _ENDS_STATEMENT):
                raise RefusalError(f"'{last.text}' before it may belong with it in another variant")
            if depth <= 0:
                return
            must_end = False

    def hidden_names(self, extent: Extent) -> set[str]:
        """Those that may be uses there, though the analysis has no written one: in inactive code, or through macros."""
        seen = {each.start for each in self.checked.references if each.is_written}
        names = {
            token.text
            for line in self.lines
            for before, token in zip([None, *line], line, strict=False)
            if token.kind == NAME and extent.start <= token.start < extent.end and token.start not in seen
            if not (before and before.text == ".")
        }
        pending = list(names)
        while pending:
            pending += (found := self._macro_words.get(pending.pop(), set()) - names)
            names |= found
        return names

    @cached_property
    def _macro_words(self) -> dict[str, set[str]]:
        """Of every definition, active or not. Lexing all the includes for this would take far longer."""
        words: dict[str, set[str]] = {}
        for file in self.analysis.files().values():
            for name, parameters, body in DEFINE.findall(file.text):
                words.setdefault(name, set()).update({*_FREE_WORD.findall(body)} - {*_FREE_WORD.findall(parameters)})
        return words

    # Syntax

    @cached_property
    def syntax_parents(self) -> dict[Node, Node]:
        parents, pending = {}, [self.checked.item.tree]
        while pending:
            parent = pending.pop()
            children = [each for each in parent.children if each is not ABSENT]
            parents.update(dict.fromkeys(children, parent))
            pending += children
        return parents

    @cached_property
    def syntax(self) -> Node:
        """Of the whole function."""
        body = self.definition.body
        functions = (each for each in self.syntax_parents if each.kind == "function")
        found = next((each for each in functions if (each.body.start, each.body.end) == (body.start, body.end)), None)
        if found is None or self.text[body.start] != "{":
            raise RefusalError("a macro writes the function")
        return found

    def syntax_around(self, node: Node) -> Iterator[Node]:
        """The node, and then those that hold it."""
        found: Node | None = node
        while found:
            yield found
            found = self.syntax_parents.get(found)

    def token_at(self, offset: int) -> Token:
        """The first one of the code proper from there on."""
        return next(each for each in self.checked.item.tokens if each.start >= offset)

    def is_in_block(self, statement: Node) -> bool:
        return self.syntax_parents[statement].kind == "compound"

    def is_statement(self, node: Node) -> bool:
        parent = self.syntax_parents.get(node)
        if parent is None or parent.kind in ("function", "attributed") or node.kind == "attributes":
            return False
        places = (parent.shape.get(name) for name in _CONTROLLED if parent.kind != "select")
        return parent.kind == "compound" or any(isinstance(at, int) and parent.children[at] is node for at in places)

    def statement_around(self, extent: Extent) -> Node:
        """The innermost one."""
        own = (each for each in self.syntax_parents if each.start <= extent.end and extent.start <= each.end)
        around = [each for each in own if self.is_statement(each) and self.range_of(each).holds(extent)]
        if not around:
            raise RefusalError("it is not within one statement")
        return max(around, key=lambda each: sum(1 for _ in self.syntax_around(each)))

    def range_of(self, statement: Node) -> Range:
        """With its `;`, which not every grammar counts as a part of it."""
        start, end = self.written(statement)
        if self.text[end - 1] not in ";}" and (following := self.token_at(end)).text == ";":
            end = following.end
        return Range(start, end)

    # The typed tree

    @cached_property
    def parents(self) -> dict[tree.TreeNode, tree.TreeNode]:
        """Parents come first, in source order."""
        return {child: node for node in tree.walk(self.definition) for child in node.children()}

    def around(self, node: tree.TreeNode) -> Iterator[tuple[tree.TreeNode, tree.TreeNode]]:
        """The node and then each that holds it, with its parent."""
        while parent := self.parents.get(node):
            yield node, parent
            node = parent

    @cached_property
    def declarations(self) -> dict[Variable, tree.Declare]:
        return {each.variable: each for each in tree.walk(self.definition) if isinstance(each, tree.Declare)}

    def is_local(self, variable: Variable) -> bool:
        return variable in self.declarations or variable in self.definition.parameters

    def expressions_at(self, selection: Range) -> list[tree.Expression]:
        """The expression that is just this text, and then those that it is converted from."""
        wanted = self.without_parentheses(selection)
        near = (each for each in self.parents if each.start < selection.end and selection.start < each.end)
        found = [
            each
            for each in near
            if isinstance(each, tree.Expression) and self.without_parentheses(self.written(each)) == wanted
        ]
        found.sort(key=lambda each: sum(1 for _ in self.around(each)))
        return found if found and set(found) <= set(tree.walk(found[0])) else []

    def without_parentheses(self, extent: Range) -> Range:
        while (inner := self._parenthesized.get(extent)) and inner != extent:
            extent = inner
        return extent

    @cached_property
    def _parenthesized(self) -> dict[Range, Range]:
        nodes = (each for each in self.syntax_parents if each.kind == "parenthesized")
        return {self.written(each): self.written(each.expression) for each in nodes if self.text[each.start] == "("}
