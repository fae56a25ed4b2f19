"""Parses only the statements that an edit touched: generated shaders have functions of thousands of lines.

WGSL can do this because a statement parses the same wherever it stands. The earlier item is left as it was.
"""

from bisect import bisect_left
from collections.abc import Callable
from operator import attrgetter

from shader_lsp.languages.wgsl.syntax.item_dependencies import ItemDependencies
from shader_lsp.syntax.nodes import ABSENT, Node, Token
from shader_lsp.syntax.segments import Change, Item

_START = attrgetter("start")

# (the text of some statements and of the token after them, their offset) -> their tokens and trees, if they are sound
ParseStatements = Callable[[str, int], tuple[list[Token], list[Node]] | None]


def reparsed(
    item: Item[ItemDependencies], text: str, change: Change, parse: ParseStatements
) -> tuple[list[Token], Node] | None:
    """`text` is the segment's new text. None if more than sound statements in one block has changed."""
    # Whole lines, as where an item ends can depend on how a line is indented.
    start = text.rfind("\n", 0, change.start) + 1
    line_end = text.find("\n", change.end + change.shift)
    if line_end < 0 or not (path := _path_to_block(item.tree, start, line_end - change.shift)):
        return None
    block, tokens = path[-1], item.tokens
    first = bisect_left(block.children, start, 1, key=_START) - 1
    after = bisect_left(block.children, line_end - change.shift, first, key=_START)
    begins = block.children[first].start
    resumes = block.children[after].start if after < len(block.children) else block.end - 1
    kept, rest = tokens[: bisect_left(tokens, begins, key=_START)], tokens[bisect_left(tokens, resumes, key=_START) :]
    if not (parsed := parse(text[begins : rest[0].end + change.shift], begins)):
        return None
    new_tokens, statements = parsed
    if new_tokens.pop().start != resumes + change.shift:  # a comment has swallowed it
        return None
    mover = _Mover(rest, change.shift)
    node = mover.with_children(block, first, after, statements)
    for parent, child in zip(path[-2::-1], path[:0:-1], strict=True):
        index = parent.children.index(child)
        node = mover.with_children(parent, index, index + 1, [node])
    return [*kept, *new_tokens, *mover.tokens.values()], node


def _path_to_block(root: Node, start: int, end: int) -> list[Node]:
    """Down to the innermost block that has a statement before `start`, and its `}` after `end`."""
    path = [root]
    while inner := next((each for each in path[-1].children if each.start < start and end < each.end), None):
        path.append(inner)
    while path and not (path[-1].kind == "compound" and any(each.start < start for each in path[-1].items[:1])):
        path.pop()
    return path


class _Mover:
    """Copies what follows the edit to its new offsets."""

    def __init__(self, tokens: list[Token], shift: int) -> None:
        self._shift = shift
        self.tokens: dict[Node, Token] = {
            token: Token(token.kind, token.text, token.start + shift, token.end + shift) for token in tokens
        }

    def with_children(self, node: Node, first: int, after: int, children: list[Node]) -> Node:
        later = self._moved(node.children[after:])
        return Node(
            node.kind, [*node.children[:first], *children, *later], node.start, node.end + self._shift, node.shape
        )

    def _moved(self, nodes: list[Node]) -> list[Node]:
        tokens, shift, moved = self.tokens, self._shift, list(nodes)
        for index, node in enumerate(nodes):
            if node in tokens:
                moved[index] = tokens[node]
            elif node is not ABSENT:
                moved[index] = Node(
                    node.kind, self._moved(node.children), node.start + shift, node.end + shift, node.shape
                )
        return moved
