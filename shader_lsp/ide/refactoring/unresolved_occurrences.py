"""The places where a name is written but no analysis says what it means. An edit cannot be proved safe for those."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from shader_lsp import languages
from shader_lsp.ide.inactive_branches import inactive_ranges, is_for_host
from shader_lsp.ide.symbol_facts import is_in_body
from shader_lsp.ide.symbol_target import Place, macro_parameters, place_of, references_named, spelling_locations
from shader_lsp.ide.token_search import raw_occurrences
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.ide_support import Situation
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Function, Role
from shader_lsp.source.spans import Span
from shader_lsp.source.text import Location, is_within
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.raw_tokens import Line, directive_of

_TOKENS_READ = 200


def unresolved_occurrences(
    analyses: Sequence[Analysis], name: str, *, members: bool
) -> Iterator[tuple[Location, Line, str]]:
    """Each with its line and the cause. A name after a `.` counts only if `members` are of interest."""
    explained = {place for analysis in analyses for place in _explained(analysis, name)}
    for analysis in analyses:
        for location, line in raw_occurrences(analysis, name):
            index = next(index for index, token in enumerate(line) if token.start == location.start)
            directive = directive_of(line)
            is_beside_the_point = (
                directive not in (None, "define")
                or any(each.text == name for each in macro_parameters(line))
                or (index > 0 and line[index - 1].text == "." and not members)
            )
            if place_of(location) not in explained and not is_beside_the_point and not is_for_host(analysis, location):
                yield location, line, _cause(analysis, location, directive)


def _cause(analysis: Analysis, location: Location, directive: str | None) -> str:
    if any(is_within(location, each) for each in inactive_ranges(analysis, location.file)):
        return "is in an inactive branch"
    if directive:
        return "is in a macro that is not expanded"
    return "is in code that has an error or is not checked"


def _explained(analysis: Analysis, name: str) -> Iterator[Place]:
    for checked, reference in references_named(analysis, name):
        yield from map(place_of, spelling_locations(analysis, checked, reference, name))
    for checked in analysis.module.items:
        for token in _other_words(analysis, checked, name):
            if location := analysis.unit.locate(token.spelled or Span(checked.item.anchor, token.start, token.end)):
                yield place_of(location)


def _other_words(analysis: Analysis, checked: CheckedItem, name: str) -> Iterator[Token]:
    """Swizzles, the words of attributes, and the parameters of prototypes."""
    tokens = checked.item.tokens
    indices = [index for index, token in enumerate(tokens) if token.text == name]
    referenced = {reference.start for reference in checked.references if reference.is_written} if indices else set()
    indices = [index for index in indices if tokens[index].spelled or tokens[index].start not in referenced]
    if not indices:
        return
    ide_support = languages.ide_support_for(analysis.language.name)
    situation = Situation(analysis.options, checked.item.state)
    nodes = (node for root in (*checked.nodes, *checked.loose_expressions) for node in tree.walk(root))
    swizzle_ends = {node.end for node in nodes if isinstance(node, tree.Swizzle)}
    prototypes = [each.symbol for each in checked.function_declarations if each.role is Role.PROTOTYPE]
    is_parameter = any(each.name == name for it in prototypes if isinstance(it, Function) for each in it.parameters)
    for index in indices:
        token, before = tokens[index], [each.text for each in tokens[max(index - _TOKENS_READ, 0) : index]]
        if ide_support.is_label(before):
            is_other = True
        elif before[-1:] == ["."]:
            closers = takewhile(lambda each: each.text == ")", tokens[index + 1 :])  # a node takes in its parentheses
            is_other = any(each.end in swizzle_ends for each in (token, *closers))
        else:
            is_other = (is_parameter and not is_in_body(checked, token)) or any(
                candidate.name == name for candidate in ide_support.special_words(before, situation) or ()
            )
        if is_other:
            yield token
