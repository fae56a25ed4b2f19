"""Colour swatches and their picker, on vectors of literals that the code around them calls a colour."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.ide.cursor import own_items
from shader_lsp.ide.scope import Scope
from shader_lsp.ide.symbol_facts import per_item
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Scalar, Struct, Type, Vector, innermost
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location

_COLOR_WORD = re.compile(
    "colou?rs?|col|clr|s?rgba?|albedo|tint|diffuse|specular|ambient|emissive|emission|palette|background"
    "|red|green|blue|yellow|cyan|magenta|orange|purple|pink|brown|white|black|gr[ae]y|gold"
)
# With one of these, the vector is something about a colour.
_OTHER_WORD = re.compile(
    "dir|direction|pos|position|uv|normal|size|range|bias|mask|gamma|noise|hsv|hsl|yuv|lab|to|luma|luminance"
    "|(?:coord|weight|offset|scale|coeff|coefficient|param|threshold)s?"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_COLOR_SEMANTIC = re.compile(r"sv_target|color|.*source_color", re.IGNORECASE)
_NUMBER = re.compile(r"((?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?)([a-zA-Z]*)")
_LITERAL = re.compile(rf"([\w<>, ]*[({{]\s*)({_NUMBER.pattern}(?:\s*,\s*{_NUMBER.pattern})*)\s*,?\s*[)}}]")
_DIGITS = 3  # they tell all 256 levels apart


class Color(NamedTuple):
    red: float
    green: float
    blue: float
    alpha: float = 1.0


class Swatch(NamedTuple):
    location: Location
    color: Color
    size: int  # of the vector


def swatches(analysis: Analysis) -> list[Swatch]:
    places = [each for checked, _ in own_items(analysis) for each in _colors_in(checked)]
    found = (_swatch(analysis.unit.locate(span), size) for span, size in (*places, *_macro_colors(analysis)))
    own = {each.location.start: each for each in found if each and each.location.file.path == analysis.file.path}
    return [own[start] for start in sorted(own)]


def recolored(swatch: Swatch, color: Color) -> str:
    """The swatch's text with that colour. A component that looks the same stays as it is written."""
    text = swatch.location.text
    literal = _LITERAL.fullmatch(text)
    assert literal
    numbers = list(_NUMBER.finditer(literal[2]))
    written = [
        number[0] if round(old * 255) == round(new * 255) else _spelled(new) + number[2].strip("uUiI")
        for number, old, new in zip(numbers * swatch.size, swatch.color[: swatch.size], color, strict=False)
    ]
    if len(numbers) == 1:
        inner = written[0] if len(set(written)) == 1 else ", ".join(written)
    else:
        inner = _NUMBER.sub(lambda _: written.pop(0), literal[2])
    return text[: literal.start(2)] + inner + text[literal.end(2) :]


def _spelled(value: float) -> str:
    return str(round(float(min(max(value, 0), 1)), _DIGITS))


def _swatch(location: Location | None, size: int) -> Swatch | None:
    while location and location.text.startswith("(") and location.text.endswith(")"):
        location = Location(location.file, location.start + 1, location.end - 1)
    if not (location and (literal := _LITERAL.fullmatch(location.text))):
        return None
    values = [float(each[1]) for each in _NUMBER.finditer(literal[2])]
    if len(values) not in (1, size) or max(values) > 1:
        return None
    return Swatch(location, Color(*(values * size)[:size]), size)


def _is_color_name(name: str) -> bool:
    words = [each.lower() for each in _WORD.findall(name)]
    return any(map(_COLOR_WORD.fullmatch, words)) and not any(map(_OTHER_WORD.fullmatch, words))


def _is_color(name: str, qualifiers: Qualifiers | None) -> bool:
    return _is_color_name(name) or bool(qualifiers and _COLOR_SEMANTIC.match(qualifiers.semantic))


def _size_of(type_: Type) -> int:
    """0 unless it can hold a colour."""
    is_fit = isinstance(type_, Vector) and type_.scalar.is_float and type_.components in (3, 4)
    return type_.components if is_fit and isinstance(type_, Vector) else 0


def _macro_colors(analysis: Analysis) -> Iterator[tuple[Span, int]]:
    for segment, offset in analysis.unit.own_placements():
        for macro in segment.definitions:
            if macro.body and _is_color_name(macro.name):
                first, last = macro.body[0], macro.body[-1]
                for type_ in Scope(analysis, offset).lookup(first.text):
                    if isinstance(type_, Type) and (size := _size_of(type_)):
                        yield Span(segment.anchor, first.start, last.end), size


@per_item
def _colors_in(checked: CheckedItem) -> list[tuple[Span, int]]:
    values = []
    for root in checked.nodes:
        function = root.function if isinstance(root, tree.FunctionDefinition) else None
        values += [value for node in tree.walk(root) for value in _color_values(node, function)]
        if isinstance(root, tree.Declare) and _is_color(root.variable.name, root.variable.qualifiers):
            defaults = (each for each in checked.loose_expressions if root.start <= each.start)
            values += defaults  # a uniform's initial value is not in the tree
    fitting = (each for each in values if _size_of(innermost(each.type)))
    literals = (literal for each in fitting for literal in _literals(each))
    return [(Span(checked.item.anchor, node.start, node.end), size) for node, size in literals]


def _color_values(node: tree.TreeNode, function: Function | None) -> Iterator[Expression]:
    """The children that are put where a colour belongs."""
    match node:
        case tree.Declare(variable=variable, initializer=Expression() as value):
            if _is_color(variable.name, variable.qualifiers):
                yield value
        case tree.Assign() if _holds_color(node.target):
            yield node.source
        case tree.Jump(result=Expression() as value):
            if function and _is_color(function.name, function.result_qualifiers):
                yield value
        case tree.Call() if not node.function.operation:
            pairs = zip(node.function.parameters, node.operands, strict=False)
            yield from (value for each, value in pairs if _is_color_name(each.name))
        case tree.Construct(type=Struct(members=members)):
            parts = zip(members, node.operands, strict=False)
            yield from (value for each, value in parts if _is_color(each.name, each.qualifiers))


def _holds_color(target: Expression) -> bool:
    while isinstance(target, tree.Index | tree.Swizzle | tree.Dereference):
        if isinstance(target, tree.Swizzle) and target.indices != (0, 1, 2, 3)[: len(target.indices)]:
            return False
        target = target.operand
    if isinstance(target, tree.Field) and isinstance(struct := target.operand.type, Struct):
        return _is_color(struct.members[target.index].name, struct.members[target.index].qualifiers)
    return isinstance(target, tree.Name) and _is_color(target.variable.name, target.variable.qualifiers)


def _literals(value: Expression) -> Iterator[tuple[Expression, int]]:
    """The constructors whose colour goes into the value: it is one of them, or a blend or multiple of them."""
    parts = value.children()
    match value:
        case tree.Construct(type=Vector(components=3 | 4 as size)) if all(isinstance(it.type, Scalar) for it in parts):
            yield value, size
        case tree.Construct(type=Vector()):
            yield from _literals(parts[0]) if parts else ()
        case tree.Convert() | tree.Construct() | tree.Binary(op=tree.Op.MULTIPLY):
            yield from (each for part in parts for each in _literals(part))
        case tree.Conditional():
            yield from (each for part in parts[1:] for each in _literals(part))
        case tree.Call(function=Function(operation="mix")):
            yield from (each for part in parts[:2] for each in _literals(part))
