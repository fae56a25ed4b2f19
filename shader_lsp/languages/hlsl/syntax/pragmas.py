"""`#pragma pack_matrix`, which holds from its own place on, even in the middle of a declaration."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from shader_lsp.languages.hlsl.syntax.keywords import MATRIX_ORDERS
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment, Key
from shader_lsp.source.spans import Anchor
from shader_lsp.syntax.nodes import Node, Token
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.segments import Item


@dataclass(slots=True, eq=False)
class _Earlier:
    """The orders for those tokens of a segment that come before one of its pragmas."""

    anchor: Anchor
    orders: dict[Node, str] = field(default_factory=dict)


_ORDER = Key[str]("pack_matrix")
_EARLIER = Key[_Earlier]("before pack_matrix")


class MatrixOrders(NamedTuple):
    """What pragmas have set for an item; empty where none has."""

    last: str
    earlier: Mapping[Node, str]

    def at(self, specifier: Node) -> str:
        node = specifier.type if specifier.kind == "specifier" else specifier
        while node.children:
            node = node.children[0]
        return self.earlier.get(node, self.last)


ItemState: TypeAlias = MatrixOrders | None


def run(arguments: list[Token], preprocessor: Preprocessor) -> None:
    if not arguments or arguments[0].text != "pack_matrix":
        return
    texts, environment = [token.text for token in preprocessor.expander.expand(arguments)], preprocessor.environment
    if texts[1:2] != ["("] or MATRIX_ORDERS.isdisjoint(texts[2:3]):
        message = "expected 'pack_matrix(row_major)' or 'pack_matrix(column_major)'"
        preprocessor.report(codes.INVALID_DIRECTIVE, arguments[0], message)
        return
    if given := preprocessor.take_given():
        earlier = environment.state(_EARLIER)
        if earlier is None or earlier.anchor is not preprocessor.anchor:
            environment.set_state(_EARLIER, earlier := _Earlier(preprocessor.anchor))
        earlier.orders |= dict.fromkeys(given, environment.state(_ORDER) or "")
    environment.set_state(_ORDER, texts[2])


def matrix_orders(item: Item[ItemState], environment: Environment[Macro]) -> MatrixOrders | None:
    if not (last := environment.state(_ORDER)):
        return None
    earlier = environment.state(_EARLIER)
    return MatrixOrders(last, earlier.orders if earlier and earlier.anchor is item.anchor else {})
