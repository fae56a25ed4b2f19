"""The refactorings that a selection is fit for. Finding them is cheap; making and checking their edits is not."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from shader_lsp.ide.refactoring.affected_shaders import Readers
from shader_lsp.ide.refactoring.code_motion.body import Body, Range
from shader_lsp.ide.refactoring.code_motion.extract_function import extract_function, statements_at
from shader_lsp.ide.refactoring.code_motion.extract_variable import extract_variable
from shader_lsp.ide.refactoring.code_motion.inline_variable import inline_variable
from shader_lsp.ide.refactoring.offer import EXTRACT_FUNCTION, EXTRACT_VARIABLE, INLINE_VARIABLE, Offer
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement, Steps, computed
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.source.text import Location


class CodeMotion(NamedTuple):
    title: str
    edits: Callable[[], list[Replacement]]  # right for this one analysis; raises RefusalError


def code_motions(analysis: Analysis, selection: Location) -> dict[str, CodeMotion]:
    """By their kind."""
    text = selection.text
    if (body := Body.at(analysis, selection.start + len(text) - len(text.lstrip()))) is None:
        return {}
    found, asked = {}, Range(selection.start - body.base, selection.end - body.base)
    if text and asked.end <= body.definition.end and (extent := body.trimmed(asked)):
        values = body.expressions_at(extent)
        is_name = values and isinstance(values[-1], tree.Name | tree.Field) and text.strip().isidentifier()
        if values and not is_name:
            found[EXTRACT_VARIABLE] = CodeMotion("Extract into a variable", partial(extract_variable, body, extent))
        if (values and not is_name) or statements_at(body, extent):
            edits = partial(extract_function, body, extent, asked)
            found[EXTRACT_FUNCTION] = CodeMotion("Extract into a function", edits)
    references = (
        each for each in body.checked.references if each.is_written and Range(each.start, each.end).holds(asked)
    )
    variable = next((each.symbol for each in references if isinstance(each.symbol, Variable)), None)
    if variable and (declaration := body.declarations.get(variable)) and declaration.initializer:
        found[INLINE_VARIABLE] = CodeMotion(f"Inline '{variable.name}'", partial(inline_variable, body, declaration))
    return found


def code_motion_offers(analysis: Analysis, selection: Location) -> list[Offer]:
    return [
        Offer(motion.title, kind, kind.split(".")[1], partial(_agreed_edits, analysis, selection, kind, motion))
        for kind, motion in code_motions(analysis, selection).items()
    ]


def _agreed_edits(
    analysis: Analysis, selection: Location, kind: str, motion: CodeMotion, readers: Readers
) -> Steps[list[Replacement]]:
    """Every variant of the shader, and every program that shares the text, must call for the very same edits."""
    edits, twins = (yield from computed(motion.edits)), readers.workspace.files.programs.twins
    sharing = {twin.file.path for each in edits for twin in twins(each.location)}
    places = [selection, *twins(selection)]
    if not sharing <= {each.file.path for each in places}:
        raise RefusalError("other programs share a part of the code, but not all of it")
    for place in places:
        root = analysis.unit.root.path if place is selection else place.file.path
        for unit in (yield from readers.alone(root)):
            other = unit.focused_on(place.file.path)
            is_new = other and (place is not selection or other.options != analysis.options)
            theirs = code_motions(other, place).get(kind) if other and is_new else None
            if theirs and _in_document((yield from computed(theirs.edits))) != _in_document(edits):
                raise RefusalError("another variant or program that has this code would need other types or names")
    return edits


def _in_document(edits: list[Replacement]) -> list[tuple[int, int, str]]:
    return [(place.in_document.start, place.in_document.end, text) for place, text in edits]
