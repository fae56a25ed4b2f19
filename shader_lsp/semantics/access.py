"""Member access and swizzles, which read alike in all the languages."""

from functools import lru_cache

from shader_lsp.semantics.checker import Checker
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Numeric, Struct, scalar_or_vector
from shader_lsp.source import codes
from shader_lsp.source.spans import Extent, Span
from shader_lsp.syntax.nodes import Node, is_written


def member_of(checker: Checker, where: Extent, operand: Expression, struct: Struct, name: Node) -> Expression:
    index = struct.index_of(name.text)
    if index is None:
        if struct.is_complete:
            message = f"{checker.quoted(struct)} has no member '{name.text}'"
            checker.report_unknown(codes.UNKNOWN_MEMBER, name, message, (member.name for member in struct.members))
        return checker.invalid(where, operand)
    member = struct.members[index]
    checker.add_reference(name, member)
    return checker.folded(tree.Field(where.start, where.end, member.type, operand, index))


@lru_cache(maxsize=4096)
def _read_swizzle(
    text: str, type_: Numeric, letter_sets: tuple[str, ...]
) -> tuple[str, tuple[int, ...], Numeric | None]:
    """The set of letters that it uses, the components that they pick, and its type if it is valid."""
    letters = next((each for each in letter_sets if text[0] in each), "")
    indices = tuple(map(letters.find, text))
    is_valid = len(indices) <= 4 and min(indices) >= 0 and max(indices) < type_.components
    return letters, indices, scalar_or_vector(type_.scalar, len(indices)) if is_valid else None


def swizzle_of(
    checker: Checker, where: Extent, operand: Expression, type_: Numeric, name: Node, letter_sets: tuple[str, ...]
) -> Expression:
    """`type_` is the scalar or vector that the operand is."""
    text = name.text
    letters, indices, result = _read_swizzle(text, type_, letter_sets)
    if result:
        return checker.folded(tree.Swizzle(where.start, where.end, result, operand, indices))
    culprit: Extent = name
    if not all(letter in "".join(letter_sets) for letter in text):
        message = f"{checker.quoted(type_)} has no member or component '{text}'"
    elif len(indices) > 4:
        message = "a swizzle has at most four components"
    else:
        position, index = next(each for each in enumerate(indices) if not 0 <= each[1] < type_.components)
        if is_written(name):
            culprit = Span(checker.anchor, name.start + position, name.start + position + 1)
        if index < 0:
            message = f"a swizzle cannot mix '{text[position]}' with the letters '{letters}'"
        else:
            message = f"{checker.quoted(type_)} has no component '{text[position]}'"
    checker.report(codes.INVALID_SWIZZLE, culprit, message)
    return checker.invalid(where, operand)
