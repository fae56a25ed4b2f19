"""Hover: what the name, macro or expression under the cursor is."""

import re
from dataclasses import dataclass
from string import digits

from shader_lsp.ide.completion.context import typing_place
from shader_lsp.ide.cost import CAVEAT, Costs
from shader_lsp.ide.cursor import Cursor
from shader_lsp.ide.drift.shared_headers import SharedHeaders
from shader_lsp.ide.host_variables import host_documentation
from shader_lsp.ide.hover.doc_comments import doc_comment
from shader_lsp.ide.hover.host_layout import host_parts
from shader_lsp.ide.hover.layout import member_parts, struct_parts
from shader_lsp.ide.inactive_branches import as_if_active
from shader_lsp.ide.markup import Code, Part, Prose, Sentence, quote
from shader_lsp.ide.scope import Scope
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Alias, Function, Phase, Reference, Symbol, Variable
from shader_lsp.semantics.model.types import BufferReference, Member, Struct, innermost, is_error
from shader_lsp.source.text import Location
from shader_lsp.syntax.nodes import spell
from shader_lsp.syntax.preprocessing.macros import MacroUse

_LONGEST_EXPANSION = 2000
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Hover:
    location: Location
    parts: list[Part]


def hover(analysis: Analysis, offset: int, shared: SharedHeaders | None = None) -> Hover | None:
    """A cursor just after a name, as when typing, counts as on it unless something else starts there."""
    analysis = as_if_active(analysis, offset)
    if result := _hover_at(analysis, offset, shared):
        return result
    before = analysis.file.text[offset - 1 : offset]
    return _hover_at(analysis, offset - 1, shared) if before.isalnum() or before == "_" else None


def _hover_at(analysis: Analysis, offset: int, shared: SharedHeaders | None) -> Hover | None:
    cursor = Cursor.at(analysis, offset)
    if cursor is None:
        return None
    if use := cursor.macro():
        return Hover(cursor.locate(use.name), _macro_parts(cursor, use))
    if cursor.token() is None:
        return _word_hover(analysis, offset)
    around = [node for node in cursor.expressions() if not (isinstance(node, tree.Convert) and node.is_implicit)]
    expression = around[-1] if around else None
    if reference := cursor.reference():
        parts, symbol = _symbol_parts(analysis, reference, expression), reference.symbol
        if shared and (laid_out := symbol if isinstance(symbol, Member) else _struct_behind(analysis, symbol)):
            parts += host_parts(analysis, laid_out, shared)
        return Hover(cursor.locate(reference), parts)
    if word := _word_hover(analysis, offset):
        return word
    if expression is None or is_error(expression.type):
        return None
    code = Code(analysis.language.printer.type(expression.type), analysis.language.name)
    return Hover(cursor.locate(expression), [code, *_value_parts(analysis, expression)])


def _word_hover(analysis: Analysis, offset: int) -> Hover | None:
    """For a word that is no symbol: a qualifier, an attribute, a semantic."""
    place = typing_place(analysis, offset)
    word = _WORD.match(analysis.file.text, place.start) if place and place.is_name else None
    if place is None or word is None or word.end() <= offset:
        return None
    scope, before = Scope(analysis, place.start), [token.text for token in place.before]
    if (known := scope.ide_support.special_words(before, scope.situation)) is not None:
        # Compilers ignore the case of most, and a semantic may end in a number.
        names = (word[0].lower(), word[0].lower().rstrip(digits))
        candidate = next((each for name in names for each in known if each.name.lower() == name), None)
    elif place.directive is None and before[-1:] != ["."]:
        candidate = next((each for each in scope.ide_support.words(scope.situation) if each.name == word[0]), None)
    else:
        return None
    if candidate is None or not candidate.documentation:
        return None
    code = Code(f"{word[0]}: {candidate.detail}" if candidate.detail else word[0], analysis.language.name)
    return Hover(Location(analysis.file, *word.span()), [code, Prose(candidate.documentation)])


def _value_parts(analysis: Analysis, expression: tree.Expression | None) -> list[Part]:
    if expression is None or expression.value is None:
        return []
    label = "Value" if expression.phase is Phase.CONSTANT else "Default value"
    return [Sentence(f"{label}: {quote(analysis.language.printer.value(expression.type, expression.value))}")]


def _symbol_parts(analysis: Analysis, reference: Reference, expression: tree.Expression | None) -> list[Part]:
    symbol = reference.symbol
    parts: list[Part] = [Code(declaration_text(analysis, symbol), analysis.language.name)]
    if text := documentation(analysis, symbol):
        parts.append(Prose(text))
    if isinstance(symbol, Variable):
        if symbol.phase is Phase.SPECIALIZED:
            parts.append(Sentence("The host can override this value, or one that it depends on."))
    else:
        parts += _value_parts(analysis, expression)
    if isinstance(symbol, Function) and not symbol.operation:
        return parts if analysis.lacks_bodies else parts + _cost_parts(analysis, symbol)
    if isinstance(symbol, Member):
        return parts + member_parts(analysis, symbol, expression)
    struct = _struct_behind(analysis, symbol)
    return parts + struct_parts(analysis, struct, symbol) if struct else parts


def _cost_parts(analysis: Analysis, function: Function) -> list[Part]:
    costs, parts = Costs(analysis), list[Part]()
    if words := costs.of(function).words:
        parts.append(Sentence(f"With its calls: {words}. {CAVEAT}"))
    if (usage := costs.usage(function)) and usage.resources:
        parts.append(Sentence(f"Resources: {', '.join(map(quote, usage.resources))}"))
    if usage and usage.shared_bytes:
        parts.append(Sentence(f"Shared memory: {usage.shared_bytes:,} bytes"))
    return parts


def _struct_behind(analysis: Analysis, symbol: Symbol) -> Struct | None:
    """The struct whose layout is worth showing with the symbol."""
    if isinstance(symbol, Variable) and (own := [each for each in analysis.blocks if each.variable is symbol]):
        return own[0].struct
    type_ = innermost(symbol.type) if isinstance(symbol, Variable | Alias) else symbol
    if isinstance(type_, BufferReference):
        return next((block.struct for block in analysis.blocks if block.name == type_.name), None)
    return type_ if isinstance(type_, Struct) and not isinstance(symbol, Variable) else None


def declaration_text(analysis: Analysis, symbol: Symbol) -> str:
    printer = analysis.language.printer
    if isinstance(symbol, Variable):
        value = "" if symbol.value is None else f" = {printer.value(symbol.type, symbol.value)}"
        return printer.variable(symbol) + value
    if isinstance(symbol, Function):
        declared = [] if symbol.operation else analysis.declarations_of(symbol)
        return printer.function(declared[0][0] if declared else symbol)
    if isinstance(symbol, Member):
        return printer.member(symbol)
    if isinstance(symbol, Alias):
        return printer.alias(symbol)
    if isinstance(symbol, Struct):
        # Where a table follows, it lists the members.
        text = printer.struct(symbol)
        return text.partition(" {")[0] if struct_parts(analysis, symbol) else text
    return printer.type(symbol)


def documentation(analysis: Analysis, symbol: Symbol) -> str:
    """Our line on a built-in, or the comment at the user's declaration."""
    if isinstance(symbol, Function) and not symbol.operation:
        places = [analysis.unit.locate(span) for _, span in analysis.declarations_of(symbol)]
    elif (place := analysis.declaration_of(symbol)) is None:
        return analysis.language.documentation(symbol)
    else:
        places = [place]
    own = next((text for place in places if place and (text := doc_comment(analysis, place))), "")
    return "\n\n".join(filter(None, (own, host_documentation(analysis, symbol))))


def _macro_parts(cursor: Cursor, use: MacroUse) -> list[Part]:
    analysis, macro = cursor.analysis, use.macro
    language = analysis.language.name
    parts: list[Part] = [Code(macro.definition, language)]
    if (place := analysis.unit.locate(macro.span)) and (comment := doc_comment(analysis, place)):
        parts.append(Prose(comment))
    start, end = use.name.start, use.end
    tokens = [token for item in cursor.segment.items for token in item.tokens if start <= token.start < end]
    expansion = spell(tokens)
    if tokens and expansion != spell(macro.body):
        cut = " ..." if len(expansion) > _LONGEST_EXPANSION else ""
        parts += [Sentence("Expands to:"), Code(expansion[:_LONGEST_EXPANSION] + cut, language)]
    whole = _whole_expansion(cursor, start, end)
    if whole and not is_error(whole.type):
        parts += [
            Sentence(f"Type: {quote(analysis.language.printer.type(whole.type))}"),
            *_value_parts(analysis, whole),
        ]
    return parts


def _whole_expansion(cursor: Cursor, start: int, end: int) -> tree.Expression | None:
    """The one expression that a macro's use became, if it is one."""
    inside = [node for node in cursor.expressions() if start <= node.start and node.end <= end]
    inside = [node for node in inside if not (isinstance(node, tree.Convert) and node.is_implicit)]
    return inside[0] if inside and set(inside) <= set(tree.walk(inside[0])) else None
