"""Extracts statements, or an expression, into a function that is defined just before the one that holds them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from shader_lsp.ide.inactive_branches import enclosing_branches
from shader_lsp.ide.refactoring.code_motion.body import CONDITION, Body, Range
from shader_lsp.ide.refactoring.code_motion.effects import EffectsIn
from shader_lsp.ide.refactoring.code_motion.equivalence import CHANGES_MEANING, Shapes, body_after, first_sound
from shader_lsp.ide.refactoring.code_motion.extract_variable import require_value, types_for
from shader_lsp.ide.refactoring.code_motion.new_code import Writer
from shader_lsp.ide.refactoring.code_motion.parameters import data_flow
from shader_lsp.ide.refactoring.code_motion.precision import declared_precision, takes_precision
from shader_lsp.ide.refactoring.speculative_edits import RefusalError, Replacement, applied
from shader_lsp.semantics.flow.exits import NEXT, Exits
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Function, Parameter, Phase, Variable
from shader_lsp.semantics.model.tree import JumpKind
from shader_lsp.semantics.model.types import VOID, Member, Pointer, Type
from shader_lsp.source.text import Location, SourceFile, indentation
from shader_lsp.syntax.nodes import ABSENT, Node
from shader_lsp.syntax.raw_tokens import directive_of, raw_tokens

_TAKEN_APART = re.compile(r"\s*(?:[.\[]|\+\+|--)")


class _Attempt(NamedTuple):
    result: Type
    precision: str  # of the result, if it is stated
    keeps_spelling: bool


def statements_at(body: Body, selection: Range) -> list[Node]:
    """Those that are just this text. They follow one another in one block."""
    near = (each for each in body.syntax_parents if selection.start <= each.start < selection.end)
    inside = [each for each in near if body.is_statement(each) and selection.holds(body.range_of(each))]
    outermost = min(inside, key=lambda each: sum(1 for _ in body.syntax_around(each)), default=None)
    found = [each for each in inside if outermost and body.syntax_parents[each] is body.syntax_parents[outermost]]
    is_whole = found and (body.range_of(found[0]).start, body.range_of(found[-1]).end) == selection
    return found if is_whole and (len(found) == 1 or body.is_in_block(found[0])) else []


def extract_function(body: Body, selection: Range, with_comments: Range) -> list[Replacement]:
    """The comments in the wider range go with statements. Raises RefusalError."""
    body.require_sound()
    extraction = _Extraction(body, selection, with_comments)
    return first_sound(dict.fromkeys(extraction.attempts()), extraction.verified)


class _Extraction:
    def __init__(self, body: Body, selection: Range, with_comments: Range) -> None:
        self._body, self._selection, self._writer = body, selection, Writer(body)
        self._statements = statements_at(body, selection)
        self._values = [] if self._statements else body.expressions_at(selection)
        self._nodes: Sequence[tree.TreeNode] = self._values[:1] or _statements_in(body, selection)
        self._require_movable()
        takes_comments = self._statements and body.is_in_block(self._statements[0])
        parts = [selection, *(filter(with_comments.holds, body.comments) if takes_comments else ())]
        self._moved = Range(min(each.start for each in parts), max(each.end for each in parts))
        effects = EffectsIn(body).of(*self._nodes)
        self._flow = flow = data_flow(body, selection, self._nodes, effects)
        if self._values and any(each in effects.writes for each in flow.parameters):
            raise RefusalError("it changes a variable in the middle of a statement")
        self._returns = not self._values and _returns(body, self._nodes, selection)
        if self._returns and flow.results:
            raise RefusalError("it returns, and declares a variable that is used after it")
        # One result is returned. Several are declared before the call, and passed to it.
        self._result = flow.results[0] if len(flow.results) == 1 else None
        self._outputs = [] if self._result else flow.results
        self._directions = flow.parameters | dict.fromkeys(self._outputs, Storage.OUT_PARAMETER)
        written = (each for each, way in self._directions.items() if way is not Storage.IN_PARAMETER)
        self._pointers = [
            each for each in written if not (body.ide_support.has_out_parameters or isinstance(each.type, Pointer))
        ]
        self._name = self._writer.fresh_name(["extracted"], selection.start, is_global=True)

    def _require_movable(self) -> None:
        body, selection = self._body, self._selection
        if not self._nodes or any(each.kind in ("case", "default") for each in self._statements):
            raise RefusalError("it is not a run of statements that a call could stand for")
        if self._values:
            require_value(body, self._writer, self._values)
        else:
            body.require_fresh_start(selection.start, is_controlled=not body.is_in_block(self._statements[0]))
        lines = (line for line in body.lines if selection.start <= line[0].start < selection.end)
        if any(directive_of(line) not in (None, "pragma") for line in lines):
            raise RefusalError("it holds a directive, so other variants may need other parameters")
        if body.has_directive(Range(body.syntax.start, body.definition.body.start)):
            raise RefusalError("there is a directive in the heading of its function")
        body.require_fresh_start(body.written(body.syntax).start)
        above = Range(body.syntax.start, selection.start)
        if any(each[0].startswith("@") for each in CONDITION.finditer(body.text_of(above))):
            raise RefusalError("it may stand under an '@if', which the new function would not")
        defines = (each for each in body.lines if directive_of(each) in ("define", "undef") and above.holds(each[0]))
        if self._conditions and any(defines):
            raise RefusalError("its condition may rest on a macro that its function defines")
        symbols = (each.symbol for each in body.checked.references)
        flags = [each.qualifiers.flags for each in symbols if isinstance(each, Variable | Member)]
        flags += [each for checked in body.analysis.module.items for _, each in checked.added_flags]
        if any("precise" in each for each in flags) or any(each.text == "precise" for each in body.checked.item.tokens):
            raise RefusalError("'precise' does not reach into a function that is called")

    @cached_property
    def _conditions(self) -> list[list[str]]:
        """For each `#if` of the function that holds the selection, the directives that lead to its branch."""
        body = self._body
        own = [line for line in body.lines if line[0].start >= body.syntax.start]
        chains = enclosing_branches(own, self._selection.start)
        return [[body.text[line[0].start : line[-1].end] for line in lines] for lines, _ in chains]

    @cached_property
    def _precision(self) -> str:
        """That the result must have."""
        function = self._body.definition.function
        if self._values:
            return self._writer.value_precision(self._values[-1])
        if self._result:
            return declared_precision(self._result.qualifiers) * takes_precision(self._result.type)
        return declared_precision(function.result_qualifiers) * (self._returns and takes_precision(function.result))

    def attempts(self) -> Iterator[_Attempt]:
        body, result = self._body, self._result
        for keeps_spelling in (True, False):
            types = [body.definition.function.result if self._returns else VOID]
            if self._values:
                types = types_for(body, self._writer, self._values)[not keeps_spelling :: 2]
            elif result:
                types = [self._type_of(result, keeps_spelling)]
            for type_ in types:
                for stated in ("", self._precision) if body.ide_support.has_precisions else ("",):
                    yield _Attempt(type_, stated, keeps_spelling)

    # The new text

    def _type_of(self, variable: Variable, keeps_spelling: bool) -> Type:
        return self._writer.spelled(variable.type, [variable]) if keeps_spelling else variable.type

    def _declared(self, variable: Variable, attempt: _Attempt, flags: frozenset[str] = frozenset()) -> str:
        qualifiers = Qualifiers(precision=_stated_precision(variable), flags=flags)
        again = Variable(variable.name, self._type_of(variable, attempt.keeps_spelling), None, qualifiers)
        return self._body.analysis.language.printer.variable(again)

    def _parameter(self, variable: Variable, attempt: _Attempt) -> Parameter:
        type_, direction = self._type_of(variable, attempt.keeps_spelling), self._directions[variable]
        if variable in self._pointers:
            return Parameter(variable.name, Pointer(type_, "function", "read_write"))
        return Parameter(variable.name, type_, Qualifiers(direction, _stated_precision(variable)))

    def _call(self, attempt: _Attempt) -> list[str]:
        """The statements, or the expression, that take the selection's place."""
        body, result = self._body, self._result
        arguments = (f"&{each.name}" if each in self._pointers else each.name for each in self._directions)
        call = f"{self._name}({', '.join(arguments)})"
        if self._values:
            before, after = body.text[self._selection.start - 1], body.text[self._selection.end]
            return [" " * before.isalnum() + call + " " * after.isalnum()]
        if result:
            is_fixed = "const" in result.qualifiers.flags
            inferring = is_fixed and body.ide_support.inferred_declaration(result.name, is_constant=False)
            return [f"{inferring or self._declared(result, attempt)} = {call};"]
        if self._returns and attempt.result is not VOID:
            return [f"return {call};"]
        ending = ["return;"] if self._returns and not _is_last(body, self._selection) else []
        return [*(f"{self._declared(each, attempt)};" for each in self._outputs), f"{call};", *ending]

    def _moved_text(self) -> str:
        """With the outputs assigned instead of declared, and the pointers followed."""
        body, edits = self._body, dict[Range, str]()
        for node in (each for root in self._nodes for each in tree.walk(root)):
            if isinstance(node, tree.Name) and node.variable in self._pointers:
                place = body.without_parentheses(Range(node.start, node.end))
                is_wrapped = _TAKEN_APART.match(body.text, place.end) or body.text[place.start - 1] in "/&"
                edits[place] = f"(*{node.variable.name})" if is_wrapped else f"*{node.variable.name}"
        for variable in self._outputs:
            edits.update(self._as_assignment(variable))
        start, file = self._moved.start, body.analysis.file
        moved = [Replacement(Location(file, each.start - start, each.end - start), new) for each, new in edits.items()]
        return applied(body.text_of(self._moved), moved)

    def _as_assignment(self, variable: Variable) -> dict[Range, str]:
        body = self._body
        statement = body.statement_around(body.declarations[variable])
        declarators = statement.declarators.children if "declarators" in statement.shape else [statement]
        if len(declarators) > 1 or "condition" in statement.shape or variable.phase is Phase.CONSTANT:
            raise RefusalError(f"'{variable.name}' is used after it, and its declaration cannot become an assignment")
        whole, value = body.range_of(statement), declarators[0].initializer
        heading = whole if value is ABSENT else Range(whole.start, body.written(value).start)
        if any(map(heading.holds, body.comments)):
            raise RefusalError(f"there is a comment within the declaration of '{variable.name}'")
        return {heading: "" if value is ABSENT else f"{'*' * (variable in self._pointers)}{variable.name} = "}

    def _definition(self, attempt: _Attempt, outer: str) -> str:
        body, writer = self._body, self._writer
        parameters = tuple(self._parameter(each, attempt) for each in self._directions)
        heading = body.analysis.language.printer.function(Function(self._name, parameters, attempt.result))
        inner, newline = outer + writer.step, writer.newline
        constants = [body.range_of(body.statement_around(body.declarations[each])) for each in self._flow.constants]
        if not all(map(body.is_verbatim, constants)):
            raise RefusalError("it needs a constant that the host writes a part of")
        pieces = [(each.start, body.text_of(each)) for each in dict.fromkeys(constants)]
        if self._values:
            pieces.append((self._selection.start, f"return {body.text_of(self._selection)};"))
        else:
            pieces.append((self._moved.start, self._moved_text().strip()))
        lines = [writer.reindented(text, writer.indent_at(start), inner) for start, text in pieces]
        lines += [f"return {self._result.name};"] if self._result else []
        opening = f"{newline}{outer}{{" if writer.starts_line(body.definition.body.start) else " {"
        code = "".join(newline + inner + each for each in lines)
        function = f"{attempt.precision} {heading}{opening}{code}{newline}{outer}}}".lstrip()
        # What it names may exist only where its own branch is taken.
        guarded = [*chain(*self._conditions), function, *["#endif"] * len(self._conditions)]
        return (newline + outer).join(guarded) + newline + newline + outer

    def _place(self) -> int:
        """Before the function and the comments right above it. It is negative if those are another segment."""
        body, file = self._body, self._body.analysis.file
        start = body.base + body.written(body.syntax).start
        for comment in reversed(raw_tokens(file, body.analysis.language.syntax.lexer).comments_between(0, start)):
            between, before = file.text[comment.end : start], _line_before(file, comment.start)
            if not between.isspace() or file.line_of(start) - file.line_of(comment.end) > 1 or before.strip():
                break
            start = comment.start
        return start - body.base

    def verified(self, attempt: _Attempt) -> list[Replacement]:
        body, writer, place, lines = self._body, self._writer, self._place(), self._call(attempt)
        replaced, text = self._moved, (writer.newline + writer.indent_at(self._moved.start)).join(lines)
        controlled = next((each for each in self._statements[:1] if not body.is_in_block(each)), None)
        if controlled and (len(lines) > 1 or controlled.kind in ("compound", "else_if")):
            replaced, text = writer.braced(replaced, lines)
        before = _line_before(body.analysis.file, body.base + place)
        if self._conditions and before.strip():
            raise RefusalError("its function does not start a line, so no '#if' can stand before it")
        definition = self._definition(attempt, indentation(before))
        edits = [body.replacement(Range(place, place), definition), body.replacement(replaced, text)]
        caller = body_after(body, edits)
        callee = Body.at(caller.analysis, body.base + place + definition.index("{"))
        start = body.base + replaced.start + len(definition) - caller.base
        if not (callee and self._is_same_rest(caller, Range(start, start + len(text))) and self._is_same_code(callee)):
            raise RefusalError(CHANGES_MEANING)
        if self._precision and declared_precision(callee.definition.function.result_qualifiers) != self._precision:
            raise RefusalError("the result would have another precision")
        return edits

    # Checking it

    def _is_same_rest(self, caller: Body, call: Range) -> bool:
        body, calls = self._body, [each for each in caller.parents if isinstance(each, tree.Call)]
        own = [each for each in calls if each.function.name.rpartition("::")[2] == self._name]
        old, new = _shapes(body), _shapes(caller)
        if self._values:
            replaced = next((each for each in self._values if own and each.type == own[0].type), None)
            new.calls = {each: old.expression(replaced) for each in own if replaced}
        else:
            old.is_left_out, new.is_left_out = self._nodes.__contains__, _statements_in(caller, call).__contains__
        return len(own) == 1 and old.statements([body.definition.body]) == new.statements([caller.definition.body])

    def _is_same_code(self, callee: Body) -> bool:
        old, new, statements = _shapes(self._body), _shapes(callee), callee.definition.body.statements
        names = {each.name for each in self._pointers}
        new.pointers = [each for each in callee.definition.parameters if each.name in names]
        if not self._values:
            return old.statements(self._nodes) == new.statements(statements[: -1 if self._result else None])
        last = statements[-1]
        result = last.result if isinstance(last, tree.Jump) else None
        replaced = next((each for each in self._values if result and each.type == result.type), None)
        return bool(result and replaced and old.expression(replaced) == new.expression(result))


def _shapes(body: Body) -> Shapes:
    """No two variables that cross between the functions have one name, so a local's name tells it apart."""
    return Shapes(body.analysis, dict.fromkeys((*body.definition.parameters, *body.declarations), "local"))


def _stated_precision(variable: Variable) -> str:
    return "" if "default-precision" in variable.qualifiers.flags else variable.qualifiers.precision


def _statements_in(body: Body, extent: Range) -> list[tree.Statement]:
    """The outermost ones. The checker's own, such as the `break` that ends a case of WGSL, have no text."""

    def is_inside(node: tree.TreeNode) -> bool:
        return node.start < node.end and extent.holds(node) and not isinstance(node, tree.Case)

    statements = (each for each in tree.walk(body.definition.body) if isinstance(each, tree.Statement))
    return [each for each in statements if is_inside(each) and not is_inside(body.parents[each])]


def _is_last(body: Body, extent: Range) -> bool:
    """Whether it is the end of the function's outermost block, and not just of a statement there."""
    own = [body.range_of(each) for each in body.syntax.body.children if body.is_statement(each)]
    return own[-1].end == extent.end and any(each.start == extent.start for each in own)


def _returns(body: Body, nodes: Sequence[tree.TreeNode], extent: Range) -> bool:
    """Whether the code ends the function. Raises RefusalError if it jumps anywhere else, or only sometimes."""
    jumps = [each for node in nodes for each in tree.walk(node) if isinstance(each, tree.Jump)]
    for jump in jumps:
        targets = {JumpKind.BREAK: (tree.Loop, tree.Switch), JumpKind.CONTINUE: (tree.Loop,)}.get(jump.kind)
        target = next((each for _, each in body.around(jump) if targets and isinstance(each, targets)), None)
        if target and not extent.holds(target):
            raise RefusalError(f"its '{jump.kind.value.lower()}' leads out of it")
    if not any(each.kind is JumpKind.RETURN for each in jumps):
        return False
    exits = Exits(folds_conditions=False)
    goes_on = all(exits.of(each) & NEXT for each in nodes if isinstance(each, tree.Statement))
    if goes_on and not (body.definition.function.result is VOID and _is_last(body, extent)):
        raise RefusalError("it returns on some paths, and goes on on others")
    return True


def _line_before(file: SourceFile, offset: int) -> str:
    return file.text[file.line_starts[file.line_of(offset)] : offset].removeprefix("\ufeff")
