"""The refactorings that a selection is fit for. Finding them is cheap; making and checking their edits is not."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from shader_lsp.ide.refactoring.code_motion.body import Body, Range
from shader_lsp.ide.refactoring.code_motion.extract_function import extract_function, statements_at
from shader_lsp.ide.refactoring.code_motion.extract_variable import extract_variable
from shader_lsp.ide.refactoring.code_motion.inline_variable import inline_variable
from shader_lsp.ide.refactoring.speculative_edits import Replacement
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.source.text import Location

EXTRACT_VARIABLE, EXTRACT_FUNCTION = "refactor.extract.variable", "refactor.extract.function"
INLINE_VARIABLE = "refactor.inline.variable"


class Refactoring(NamedTuple):
    title: str
    kind: str  # as editors sort and bind them
    edits: Callable[[], list[Replacement]]  # raises RefusalError


def code_motions(analysis: Analysis, selection: Location) -> list[Refactoring]:
    text = selection.text
    if (body := Body.at(analysis, selection.start + len(text) - len(text.lstrip()))) is None:
        return []
    found, asked = [], Range(selection.start - body.base, selection.end - body.base)
    if text and asked.end <= body.definition.end and (extent := body.trimmed(asked)):
        values = body.expressions_at(extent)
        is_worthwhile = bool(values) and not (
            isinstance(values[-1], tree.Name | tree.Field) and text.strip().isidentifier()
        )
        if is_worthwhile:
            found.append(
                Refactoring("Extract into a variable", EXTRACT_VARIABLE, partial(extract_variable, body, extent))
            )
        if is_worthwhile or statements_at(body, extent):
            found.append(
                Refactoring("Extract into a function", EXTRACT_FUNCTION, partial(extract_function, body, extent, asked))
            )
    references = (each for each in body.checked.references if each.is_written and Range(*each[:2]).holds(asked))
    variable = next((each.symbol for each in references if isinstance(each.symbol, Variable)), None)
    if variable and (declaration := body.declarations.get(variable)) and declaration.initializer:
        found.append(
            Refactoring(f"Inline '{variable.name}'", INLINE_VARIABLE, partial(inline_variable, body, declaration))
        )
    return found
