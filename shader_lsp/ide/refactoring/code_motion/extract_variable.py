"""Extracts an expression into a variable that is declared just before its statement."""

from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.ide.refactoring.code_motion.body import Body, Range
from shader_lsp.ide.refactoring.code_motion.effects import EffectsIn
from shader_lsp.ide.refactoring.code_motion.equivalence import CHANGES_MEANING, body_after, first_sound, whole_shape
from shader_lsp.ide.refactoring.code_motion.new_code import Writer, is_abstract, is_plain
from shader_lsp.ide.refactoring.code_motion.precision import declared_precision
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.types import BOOL, Struct, Type
from shader_lsp.syntax.nodes import Node

_MOST_TYPES = 3  # that one text has in turn, as it is converted


class _Attempt(NamedTuple):
    declaration: str
    is_braced: bool


def extract_variable(body: Body, selection: Range) -> list[Replacement]:
    """Raises RefusalError."""
    body.require_sound()
    values, writer = body.expressions_at(selection), Writer(body)
    statement = body.statement_around(selection)
    extent = body.range_of(statement)
    require_value(body, writer, values)
    _require_movable(body, values[0], Range(extent.start, selection.end))
    body.require_fresh_start(extent.start, is_controlled=not body.is_in_block(statement))
    name, precision = writer.fresh_name(_names_for(values[-1]), extent.start), writer.value_precision(values[-1])
    before = whole_shape(body)

    def verified(attempt: _Attempt) -> list[Replacement]:
        edits = _edits(body, writer, selection, statement, name, attempt)
        after = body_after(body, edits)
        declared = next((node for each, node in after.declarations.items() if each.name == name), None)
        if declared is None or whole_shape(after, declared) != before:
            raise RefusalError(CHANGES_MEANING)
        if precision and declared_precision(declared.variable.qualifiers) != precision:
            raise RefusalError("the variable would have another precision")
        return edits

    is_labelled = any(each.kind in ("case", "default") for each in body.syntax_parents[statement].children)
    braces = (False, True) if is_labelled else (not body.is_in_block(statement),)
    declarations = dict.fromkeys(_declarations(body, writer, values, name, precision))
    return first_sound((_Attempt(text, each) for text in declarations for each in braces), verified)


def require_value(body: Body, writer: Writer, values: list[tree.Expression]) -> None:
    if not is_plain(values[0].type):
        raise RefusalError("it has no value that a variable could hold")
    if EffectsIn(body).needs_place(values[0]):
        raise RefusalError("it is written to, or needed as a place in memory")
    if isinstance(body.parents[values[0]], tree.Case):
        raise RefusalError("it is the label of a case")
    writer.require_uniformity_kept(values[0])


def types_for(body: Body, writer: Writer, values: list[tree.Expression]) -> list[Type]:
    """Those to try: as the text has it before any conversion, and as the author spells that."""
    used = [each.variable for each in tree.walk(values[0]) if isinstance(each, tree.Name)]
    types = [*dict.fromkeys(each.type for each in reversed(values) if not is_abstract(each.type))][:_MOST_TYPES]
    return [each for type_ in types for each in (writer.spelled(type_, filter(body.is_local, used)), type_)]


def _require_movable(body: Body, value: tree.Expression, span: Range) -> None:
    if body.has_directive(span):
        raise RefusalError("there is a directive within its statement")
    effects = EffectsIn(body)
    own, way = effects.of(value), effects.way_to(value, span.start)
    if way.is_conditional and (own.writes or own.is_convergent or own.may_trap):
        raise RefusalError("it is evaluated under a condition or in each round of a loop, and would be just once")
    if what := own.conflict(way.effects):
        raise RefusalError(f"its statement changes or relies on {what}, so the order matters")
    if own.is_convergent and way.effects.jumps:
        raise RefusalError("other invocations would take part in it")
    loops = [each for _, each in body.around(value) if isinstance(each, tree.Loop) and each.start >= span.start]
    if value.phase is Phase.RUNTIME and any(map(body.has_inactive_code, loops)):
        raise RefusalError("an inactive branch in its loop may change it")


def _names_for(value: tree.Expression) -> Iterator[str]:
    if isinstance(value, tree.Field) and isinstance(struct := value.operand.type, Struct):
        yield struct.members[value.index].name or "value"
    yield "condition" if value.type is BOOL else "value"


def _declarations(
    body: Body, writer: Writer, values: list[tree.Expression], name: str, precision: str
) -> Iterator[str]:
    is_constant = values[0].phase is Phase.CONSTANT
    if inferring := body.ide_support.inferred_declaration(name, is_constant=is_constant):
        yield inferring
        return
    for flags in (frozenset(("const",)), frozenset[str]())[not is_constant :]:
        for type_ in types_for(body, writer, values):
            for stated in ("", precision) if body.ide_support.has_precisions else ("",):
                variable = Variable(name, type_, None, Qualifiers(precision=stated, flags=flags))
                yield body.analysis.language.printer.variable(variable)


def _edits(
    body: Body, writer: Writer, selection: Range, statement: Node, name: str, attempt: _Attempt
) -> list[Replacement]:
    extent, inner = body.range_of(statement), body.without_parentheses(selection)
    has_comma = any(each.kind == "comma" and body.written(each) == inner for each in body.syntax_parents)
    has_comment = any(selection.holds(each) and not inner.holds(each) for each in body.comments)
    value = body.text_of(selection if has_comment else inner)
    line = f"{attempt.declaration} = {f'({value})' if has_comma else value};"
    before, after = body.text[extent.start : selection.start], body.text[selection.end : extent.end]
    use = " " * before[-1:].isalnum() + name + " " * after[:1].isalnum()
    if attempt.is_braced:
        if body.has_directive(extent):
            raise RefusalError("there is a directive within its statement")
        return [body.replacement(*writer.braced(extent, [line, before + use + after]))]
    gap = writer.newline + writer.indent_at(extent.start) if writer.starts_line(extent.start) else " "
    if selection.start == extent.start:
        return [body.replacement(selection, line + gap + use)]
    return [body.replacement(Range(extent.start, extent.start), line + gap), body.replacement(selection, use)]
