"""Replaces each use of a local variable with its value, and deletes the declaration."""

from collections.abc import Iterator
from typing import NamedTuple

from shader_lsp.ide.refactoring.code_motion.body import Body, Range
from shader_lsp.ide.refactoring.code_motion.effects import Effects, EffectsIn, Outside
from shader_lsp.ide.refactoring.code_motion.equivalence import CHANGES_MEANING, body_after, first_sound, whole_shape
from shader_lsp.ide.refactoring.code_motion.new_code import Writer, is_abstract, is_plain
from shader_lsp.ide.refactoring.code_motion.precision import (
    declared_precision,
    highest,
    precision_of,
    rank,
    takes_precision,
)
from shader_lsp.ide.refactoring.fixes.rewrites import unwrapped
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import FLOAT, Pointer
from shader_lsp.syntax.nodes import NUMBER, Node

PLAIN_FLAGS = frozenset(("const", "default-precision"))
_UNCHANGING = (Storage.UNIFORM, Storage.INPUT, Storage.CONSTANT)
# From the loosest binding to the tightest. A name, a call and all else that is not listed bind tighter still.
_BINDING = ("comma", "assign", "select", "||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ - --")
_LEVELS = {word: at for at, words in enumerate((*_BINDING, "* / %", "prefix cast sizeof")) for word in words.split()}
_TIGHTEST = max(_LEVELS.values()) + 1


class _Value(NamedTuple):
    text: str
    level: int
    is_always_wrapped: bool = False


def inline_variable(body: Body, declaration: tree.Declare) -> list[Replacement]:
    """Raises RefusalError."""
    body.require_sound()
    variable, writer = declaration.variable, Writer(body)
    uses = [each for each in body.parents if isinstance(each, tree.Name) and each.variable is variable]
    declarator = _declarator(body, variable)
    statement = body.statement_around(declarator)
    _require_plain(body, declaration, statement, uses)
    _require_movable(body, declaration, uses)
    _require_precision_kept(body, declaration, uses)
    removal, before = _removal(body, writer, statement, declarator), whole_shape(body, declaration)
    places = {
        Range(each.start, each.end): each
        for each in body.checked.item.tokens
        if each.text == variable.name and any(Range(use.start, use.end).holds(each) for use in uses)
    }

    def verified(value: _Value) -> list[Replacement]:
        edits = [body.replacement(place, _fitted(body, value, token)) for place, token in places.items()]
        edits.append(body.replacement(removal, ""))
        if whole_shape(body_after(body, edits)) != before:
            raise RefusalError(CHANGES_MEANING)
        return edits

    return first_sound(_values(body, declaration, declarator.initializer), verified)


def _declarator(body: Body, variable: Variable) -> Node:
    assert variable.span
    for node in body.syntax_parents:
        is_declarator = node.children and "initializer" in node.shape and "name" in node.shape
        if is_declarator and node.name.start == variable.span.start and body.text_of(node.name) == variable.name:
            return node
    raise RefusalError("a macro declares it")


def _require_plain(body: Body, declaration: tree.Declare, statement: Node, uses: list[tree.Name]) -> None:
    variable, effects = declaration.variable, EffectsIn(body)
    if not uses:
        raise RefusalError("its value is never used")
    if any(map(effects.needs_place, uses)):
        raise RefusalError("it is written to, or needed as a place in memory")
    if flags := variable.qualifiers.flags - PLAIN_FLAGS:
        raise RefusalError(f"its '{min(flags)}' would be lost")
    if variable.qualifiers.storage is Storage.PRIVATE:
        raise RefusalError("it keeps its value from one call to the next")
    if not (is_plain(variable.type) or isinstance(variable.type, Pointer)):
        raise RefusalError("it holds a resource")
    block = body.parents[declaration]
    if not body.is_in_block(statement) or "condition" in statement.shape:
        raise RefusalError("it is declared by a loop or a branch")
    if not all(any(parent is block for _, parent in body.around(use)) for use in uses):
        raise RefusalError("it is used in another part of the loop or switch")
    if variable.name in body.hidden_names(body.definition):
        raise RefusalError(f"'{variable.name}' also stands in an inactive branch or a macro")


def _require_movable(body: Body, declaration: tree.Declare, uses: list[tree.Name]) -> None:
    assert declaration.initializer
    effects = EffectsIn(body)
    own = effects.of(declaration.initializer)
    if own.writes and len(uses) > 1:
        raise RefusalError("its value may have a side effect, which would be repeated")
    for use in uses:
        way = effects.way_to(use, declaration.end)
        if what := own.conflict(way.effects):
            raise RefusalError(f"the code before a use changes or relies on {what}")
        if (own.writes or own.is_convergent) and (way.is_conditional or way.effects.jumps):
            raise RefusalError("its value would be worked out under another condition, and that matters to it")
        loops = (each for _, each in body.around(use) if isinstance(each, tree.Loop) and each.start > declaration.end)
        _require_unaffected(body, own, Range(declaration.end, max([use.end, *(each.end for each in loops)])))


def _require_unaffected(body: Body, own: Effects, between: Range) -> None:
    """By the code that another variant has there."""
    if not body.has_inactive_code(between):
        return
    hidden = body.hidden_names(between)
    for place in own.reads:
        is_own = isinstance(place, Variable) and body.is_local(place)
        is_safe = not isinstance(place, Outside) and (is_own or place.qualifiers.storage in _UNCHANGING)
        if not is_safe or (isinstance(place, Variable) and is_own and place.name in hidden):
            raise RefusalError("an inactive branch before a use may change its value")
    if own.writes or own.is_convergent:
        raise RefusalError("its value would be worked out after an inactive branch")


def _require_precision_kept(body: Body, declaration: tree.Declare, uses: list[tree.Name]) -> None:
    assert declaration.initializer
    if not (body.ide_support.has_precisions and takes_precision(declaration.variable.type)):
        return
    wanted, own = declared_precision(declaration.variable.qualifiers), precision_of(declaration.initializer)
    # A value that has no precision takes that of the operands beside it.
    beside = (highest(each for each in body.parents[use].children() if each not in uses) for use in uses)
    if own != wanted if own else any(each and rank(each) < rank(wanted) for each in beside):
        raise RefusalError(f"it would no longer be worked with as '{wanted}'")


def _removal(body: Body, writer: Writer, statement: Node, declarator: Node) -> Range:
    siblings = body.syntax_parents[declarator].children if declarator is not statement else [declarator]
    at, whole = siblings.index(declarator), body.range_of(statement)
    start, end = body.written(declarator) if len(siblings) > 1 else whole
    if at > 0:
        start = body.written(siblings[at - 1]).end
    elif len(siblings) > 1:
        end = siblings[1].start
    removed, value = Range(start, end), body.written(declarator.initializer)
    if body.has_directive(whole) or any(removed.holds(each) and not value.holds(each) for each in body.comments):
        raise RefusalError("there is a directive or a comment within its declaration")
    if len(siblings) > 1:
        return removed
    body.require_fresh_start(start)
    rest, next_line = writer.line_rest(end)
    if writer.starts_line(start) and not rest.strip():
        return Range(writer.line_start(start), next_line)
    return Range(start, end + len(rest) - len(rest.lstrip()))


def _level(node: Node) -> int:
    return _LEVELS.get(node.operator.kind if node.kind == "binary" else node.kind, _TIGHTEST)


def _values(body: Body, declaration: tree.Declare, initializer: Node) -> Iterator[_Value]:
    """Ways to write the value, the plainest first."""
    assert declaration.initializer
    text, level, type_ = body.text_of(body.written(initializer)), _level(initializer), declaration.variable.type
    name, own = body.analysis.language.printer.type(type_), unwrapped(declaration.initializer).type
    if initializer.kind == "initializer_list":
        yield _Value(f"{name}({text[1:-1].strip().removesuffix(',')})", _TIGHTEST)
        return
    is_whole_number = initializer.kind == NUMBER and initializer.text.isdecimal()
    if is_whole_number and type_ is FLOAT and text == str(int(initializer.text)):
        yield _Value(f"{text}.0", level)
    # With other macros or constants, a missing conversion might matter where it now does not.
    elif not (is_whole_number and type_ is FLOAT) and (own == type_ or is_abstract(own)):
        yield _Value(text, level)
        yield _Value(text, level, is_always_wrapped=True)
    if not is_abstract(type_):
        converted = body.ide_support.converted(text, name, is_operand=level == _TIGHTEST)
        yield _Value(converted, _LEVELS["cast"] if converted.startswith("(") else _TIGHTEST)


def _fitted(body: Body, value: _Value, use: Node) -> str:
    """In parentheses, if what is around the use would pull it apart."""
    parent = body.syntax_parents[use]
    is_first = parent.children[0] is use
    if parent.kind == "binary":
        needed = _level(parent) + (not is_first)
    elif parent.kind in ("field", "index") and is_first:
        needed = _TIGHTEST + value.text[-1].isdigit() * (value.text[0] in "0123456789.")
    else:
        needed = {"select": _LEVELS["||"], "prefix": _TIGHTEST, "cast": _TIGHTEST}.get(parent.kind, _LEVELS["select"])
    is_in_macro = body.written(use) != (use.start, use.end)
    is_joined = not value.text[0].isalnum() and body.text[use.start - 1] in "+-*/&"
    is_wrapped = value.is_always_wrapped or value.level < (_TIGHTEST if is_in_macro else needed) or is_joined
    return f"({value.text})" if is_wrapped else value.text
