"""Before GLSL 420 and ES 310, qualifiers have a fixed order."""

from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.words import keywords
from shader_lsp.syntax.nodes import Node

_ORDER = ("precise", "invariant", "interpolation", "auxiliary", "const", "storage", "precision")


def check_order(context: Context, qualifiers: list[Node]) -> None:
    if context.allows("free-qualifier-order"):
        return
    highest = 0
    for token in qualifiers:
        group = "const" if token.text == "const" else keywords()[token.text].tags["group"] if token.text else ""
        if group in _ORDER:
            if _ORDER.index(group) < highest:
                context.require(token, "free-qualifier-order", token.text)
                return
            highest = _ORDER.index(group)
