"""`#pragma pack_matrix`, which holds from its own place on, even in the middle of a declaration."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from shader_lsp.languages.hlsl.syntax.keywords import MATRIX_ORDERS
from shader_lsp.source.environment import Environment
from shader_lsp.source.spans import Anchor
from shader_lsp.syntax.nodes import Node, Token
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor
from shader_lsp.syntax.segments import Item

_ORDER = "#pack_matrix"
_EARLIER = "#before pack_matrix"


@dataclass(slots=True, eq=False)
class _Earlier:
    """The orders for those tokens of a segment that come before one of its pragmas."""

    anchor: Anchor
    orders: dict[Node, str] = field(default_factory=dict)


class MatrixOrders(NamedTuple):
    """What pragmas have set for an item; empty where none has."""

    last: str
    earlier: Mapping[Node, str]

    def at(self, specifier: Node) -> str:
        node = specifier.type if specifier.kind == "specifier" else specifier
        while node.children:
            node = node.children[0]
        return self.earlier.get(node, self.last)


def run(arguments: list[Token], preprocessor: Preprocessor) -> None:
    if not arguments or arguments[0].text != "pack_matrix":
        return
    texts, environment = [token.text for token in preprocessor.expander.expand(arguments)], preprocessor.environment
    if texts[1:2] != ["("] or MATRIX_ORDERS.isdisjoint(texts[2:3]):
        return
    if given := preprocessor.take_given():
        earlier = environment.get(_EARLIER)
        if not isinstance(earlier, _Earlier) or earlier.anchor is not preprocessor.anchor:
            environment.set(_EARLIER, earlier := _Earlier(preprocessor.anchor))
        earlier.orders |= dict.fromkeys(given, str(environment.get(_ORDER) or ""))
    environment.set(_ORDER, texts[2])


def matrix_orders(item: Item, environment: Environment) -> MatrixOrders | None:
    if not (last := environment.get(_ORDER)):
        return None
    earlier = environment.get(_EARLIER)
    is_own = isinstance(earlier, _Earlier) and earlier.anchor is item.anchor
    return MatrixOrders(str(last), earlier.orders if isinstance(earlier, _Earlier) and is_own else {})
