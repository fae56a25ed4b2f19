"""Hints for unused locals and unreachable statements."""

import re
from collections.abc import Iterator, Sequence

from shader_lsp.ide.diagnostics import codes
from shader_lsp.ide.symbol_facts import definitions_in, is_in_body, name_of, per_item
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.flow.exits import NESTING, Exits
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Reference, Role, Variable
from shader_lsp.semantics.stretches import gathered
from shader_lsp.source.problems import Code, Diagnostic
from shader_lsp.source.spans import Anchor
from shader_lsp.source.text import Location
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.segments import INLINE_STRIDE

_DIRECTIVE = re.compile(r"^[ \t]*#", re.MULTILINE)

_NAMES_SOUGHT_APART = 16
_Finding = tuple[Code, str, int, int]


def dead_code_hints(analysis: Analysis) -> Iterator[Diagnostic]:
    file, own, lexer = analysis.file, analysis.own_segments, analysis.language.syntax.lexer

    def find(items: list[CheckedItem]) -> Iterator[tuple[Anchor, _Finding]]:
        for checked in items:
            anchor = checked.item.anchor
            yield from ((anchor, each) for each in _findings(checked, lexer, file.text, own[anchor][1]))

    for anchor, (code, message, start, end) in gathered(analysis.own_items, find, dead_code_hints):
        base = own[anchor][1]
        yield Diagnostic(code.name, code.severity, message, Location(file, base + start, base + end))


@per_item
def _findings(checked: CheckedItem, lexer: Lexer, file_text: str, base: int) -> list[_Finding]:
    definitions = definitions_in(checked)
    if not definitions or checked.item.lacks_context or checked.item.tokens[-1].end >= INLINE_STRIDE:
        return []
    statements = definitions[0].body.statements
    if len(definitions) == len(statements) == 1 and type(statements[0]) is tree.Jump:  # as many helpers are
        return []
    text = file_text[base : base + checked.item.tokens[-1].end]
    found = [
        (codes.UNUSED_VARIABLE, f"'{name_of(each.symbol)}' is never used", each.start, each.end)
        for each in _unused(checked, lexer, text)
    ]
    # Another configuration may change a constant, and compilers still want a `return` after a `discard`.
    exits = Exits(folds_conditions=False)
    is_reported = any(each.code.name == codes.UNREACHABLE_CODE.name for each in checked.problems)
    bodies = [] if checked.item.is_broken or is_reported else [each.body for each in definitions]
    for jump, last in (each for body in bodies for each in _cut_off(body, exits)):
        tokens = [token for token in checked.item.tokens if jump.end <= token.start <= last.end]
        tokens = [token for token in tokens if token.start < last.end or token.text == ";"]
        # With other macros, the jump might not be there.
        if tokens and tokens[-1].end < INLINE_STRIDE and not _DIRECTIVE.search(text, jump.start, tokens[0].start):
            found.append((codes.UNREACHABLE_CODE, "this code is never reached", tokens[0].start, tokens[-1].end))
    return found


def _unused(checked: CheckedItem, lexer: Lexer, text: str) -> list[Reference]:
    use, used, declared = Role.USE, set(), []
    for each in checked.references:
        if each.role is not use:
            declared.append(each)
        elif type(each.symbol) is Variable:
            used.add(each.symbol)
    unused = [
        each
        for each in declared
        if type(each.symbol) is Variable and each.symbol not in used and each.symbol.name[:1] not in "_"
        if each.is_written and each.end < INLINE_STRIDE and is_in_body(checked, each)
    ]
    if not unused:
        return []
    # An inactive branch, an argument that a macro drops, or a statement with an error may use it.
    names = {name_of(each.symbol) for each in unused}
    if len(names) <= _NAMES_SOUGHT_APART and all(text.count(name) == 1 for name in names):
        return unused
    known = {each.start for each in checked.references if each.is_written}
    code = lexer.without_comments(text, lambda comment: " " * len(comment))
    # Looking behind comes last, so that the search can skip ahead: best to a whole name, else to a first letter.
    patterns = [rf"{name}\b(?<![\w.]{name})" for name in map(re.escape, names)]
    patterns = patterns if len(names) <= _NAMES_SOUGHT_APART else ["|".join(patterns)]
    unseen = {match[0] for each in patterns for match in re.finditer(each, code) if match.start() not in known}
    return [each for each in unused if name_of(each.symbol) not in unseen]


def _cut_off(node: tree.TreeNode, exits: Exits) -> Iterator[tuple[tree.Statement, tree.Statement]]:
    """Each statement that never goes on to the next, with the last one that follows it."""
    parts: Sequence[tree.TreeNode]
    if type(node) is tree.Compound or type(node) is tree.Case:
        parts = reached = exits.reached(node.statements)
        rest = node.statements[len(reached) :]
        # `return x; break;` in a case is a habit, and no slip. So is a last `return` after a `switch`.
        if rest and not all(_is_habit(reached[-1], each) for each in rest):
            yield reached[-1], rest[-1]
    else:
        parts = node.children()
    for part in parts:
        if type(part) in NESTING:
            yield from _cut_off(part, exits)


def _is_habit(cause: tree.Statement, statement: tree.Statement) -> bool:
    return isinstance(statement, tree.Jump) and (
        statement.kind is tree.JumpKind.BREAK or isinstance(cause, tree.Switch)
    )
