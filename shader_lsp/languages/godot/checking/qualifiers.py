"""The words before a type. Godot takes them in one order only."""

from shader_lsp.languages.godot.checking.context import Context
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.types import BOOL, Numeric, Struct, Type, innermost
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import Node

# For each kind of declaration: the words that may stand in each position.
Order = tuple[tuple[str, ...], ...]
_PRECISIONS = ("lowp", "mediump", "highp")
PLAIN: Order = (_PRECISIONS,)
VARIABLE: Order = (("const",), _PRECISIONS)
PARAMETER: Order = (("const",), ("in", "out", "inout"), _PRECISIONS)
UNIFORM: Order = (("global", "instance"), ("uniform",), _PRECISIONS)
VARYING: Order = (("varying",), ("flat", "smooth"), _PRECISIONS)
_FLAGS = frozenset(("const", "global", "instance", "flat"))


def words_of(node: Node) -> list[str]:
    return [word.text for word in node.children]


def read_qualifiers(context: Context, node: Node, order: Order, storage: Storage, type_: Type) -> Qualifiers:
    taken: list[str] = []
    reached = -1
    for word in node.children:
        position = next((index for index, words in enumerate(order) if word.text in words), None)
        if position is None:
            problem = "cannot stand here"
        elif position <= reached:
            problem = f"cannot follow '{taken[-1]}'"
        elif word.text in _PRECISIONS and _has_no_precision(innermost(type_)):
            problem = f"cannot stand before {context.quoted(type_)}"
        else:
            taken.append(word.text)
            reached = position
            continue
        if word.text:
            context.report(codes.INVALID_QUALIFIER, word, f"'{word.text}' {problem}")
    return Qualifiers(storage, next((each for each in taken if each in _PRECISIONS), ""), _FLAGS.intersection(taken))


def _has_no_precision(type_: Type) -> bool:
    return isinstance(type_, Struct) or (isinstance(type_, Numeric) and type_.scalar is BOOL)
