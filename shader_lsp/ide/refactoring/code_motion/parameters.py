"""Which variables flow into and out of the code that becomes a function."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from shader_lsp.ide.refactoring.code_motion.body import Body, Range
from shader_lsp.ide.refactoring.code_motion.effects import Effects
from shader_lsp.ide.refactoring.code_motion.inline_variable import PLAIN_FLAGS
from shader_lsp.ide.refactoring.code_motion.new_code import is_plain
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import WRITTEN_PARAMETERS, Storage
from shader_lsp.semantics.model.symbols import Phase, Role, Variable
from shader_lsp.semantics.model.types import Opaque, contains

_INTERPOLATION = frozenset(("flat", "smooth", "noperspective", "centroid", "sample"))
_HANDLE = re.compile(r".*(?:Buffer|[aA]ccelerationStructure)")  # any other object has a state of its own
_NEEDS_THE_INPUT = re.compile("interpolateAt|Evaluate|GetAttribute")


@dataclass
class DataFlow:
    parameters: dict[Variable, Storage] = field(default_factory=dict)  # declared before the code, with their direction
    constants: list[Variable] = field(default_factory=list)  # declared before it, and to be declared again
    results: list[Variable] = field(default_factory=list)  # declared by it, and used after it


class _First(Enum):
    """What first happens to a variable."""

    NOTHING = auto()
    SET = auto()  # as a whole, on every path
    OTHER = auto()


def data_flow(body: Body, extent: Range, nodes: Sequence[tree.TreeNode], effects: Effects) -> DataFlow:
    """Raises RefusalError."""
    flow, own = DataFlow(), {each for node in nodes for each in tree.walk(node)}
    declared = [variable for variable, node in body.declarations.items() if node in own]
    named = _variables_named(body, extent)
    for variable in (*body.definition.parameters, *body.declarations):
        if variable in named and variable not in declared:
            if variable.phase is Phase.CONSTANT:
                flow.constants.append(variable)
            else:
                flow.parameters[variable] = _direction(body, extent, nodes, effects, variable)
    for variable in flow.constants:  # it grows meanwhile
        needed = _variables_named(body, body.range_of(body.statement_around(body.declarations[variable])))
        flow.constants += [each for each in needed if each in body.declarations and each not in flow.constants]
    flow.constants.sort(key=lambda each: body.declarations[each].start)
    rest = Range(extent.end, body.definition.end)
    later, hidden = _variables_named(body, rest), body.hidden_names(rest)
    outermost = {each.variable for each in nodes if isinstance(each, tree.Declare)}
    flow.results = [each for each in declared if each in later or (each in outermost and each.name in hidden)]
    _require_passable(body, flow, extent, declared)
    operations = (each.function.operation for each in own if isinstance(each, tree.Call))
    if any(each.qualifiers.semantic for each in flow.parameters) and any(map(_NEEDS_THE_INPUT.match, operations)):
        raise RefusalError("it interpolates an input, which a copy cannot stand for")
    if effects.ends and any(_is_seen_by_caller(each) and each in effects.writes for each in flow.parameters):
        raise RefusalError("it may end the invocation before a parameter is copied back")
    return flow


def _variables_named(body: Body, extent: Range) -> set[Variable]:
    """Also those in sizes and the like, which the tree does not hold."""
    symbols = (each.symbol for each in body.checked.references if extent.start <= each.start < extent.end)
    return {each for each in symbols if isinstance(each, Variable)}


def _is_seen_by_caller(variable: Variable) -> bool:
    return variable.qualifiers.storage in WRITTEN_PARAMETERS


def _direction(
    body: Body, extent: Range, nodes: Sequence[tree.TreeNode], effects: Effects, variable: Variable
) -> Storage:
    if variable not in effects.writes:
        return Storage.IN_PARAMETER
    if _first(nodes, variable) is _First.SET:
        return Storage.OUT_PARAMETER
    born = body.declarations[variable].start if variable in body.declarations else 0
    loops = (each for _, each in body.around(nodes[0]) if isinstance(each, tree.Loop))
    rest = Range(extent.end, body.definition.end)
    is_live = (
        any(born < each.body.start for each in loops)
        or variable in _variables_named(body, rest)
        or variable.name in body.hidden_names(rest)
        or _is_seen_by_caller(variable)
    )
    return Storage.INOUT_PARAMETER if is_live or not body.ide_support.has_out_parameters else Storage.IN_PARAMETER


def _first(nodes: Iterable[tree.TreeNode], variable: Variable) -> _First:
    found = (_first_in(each, variable) for each in nodes)
    return next((each for each in found if each is not _First.NOTHING), _First.NOTHING)


def _first_in(node: tree.TreeNode, variable: Variable) -> _First:
    match node:
        case tree.Compound() | tree.Evaluate():
            return _first(node.children(), variable)
        case tree.If(otherwise=tree.Statement() as otherwise) if not _involves([node.condition], variable):
            arms = {_first_in(node.then, variable), _first_in(otherwise, variable)}
            return arms.pop() if len(arms) == 1 else _First.OTHER
        case tree.Assign(op=None, target=tree.Name() as target) if target.variable is variable:
            return _First.OTHER if _involves([node.source], variable) else _First.SET
    return _First.OTHER if _involves([node], variable) else _First.NOTHING


def _involves(nodes: Iterable[tree.TreeNode], variable: Variable) -> bool:
    """A `return` does, as it hands back the value so far."""
    return any(
        each.variable is variable if isinstance(each, tree.Name) else each.kind is tree.JumpKind.RETURN
        for node in nodes
        for each in tree.walk(node)
        if isinstance(each, tree.Name | tree.Jump)
    )


def _require_passable(body: Body, flow: DataFlow, extent: Range, declared: list[Variable]) -> None:
    crossing = [*flow.parameters, *flow.constants, *flow.results]
    for variable in (*crossing, *declared):
        if variable.qualifiers.storage is Storage.PRIVATE:
            raise RefusalError(f"'{variable.name}' keeps its value from one call to the next")
    for variable in crossing:
        name, is_written = variable.name, flow.parameters.get(variable) is not Storage.IN_PARAMETER
        if flags := variable.qualifiers.flags - PLAIN_FLAGS - _INTERPOLATION:
            raise RefusalError(f"the '{min(flags)}' of '{name}' would be lost")
        has_state = contains(variable.type, lambda part: isinstance(part, Opaque) and not _HANDLE.match(part.name))
        if has_state or (is_written and not is_plain(variable.type) and body.ide_support.has_out_parameters):
            raise RefusalError(f"'{name}' cannot be passed to or from a function")
        if sum(each.name == name for each in crossing) > 1:
            raise RefusalError(f"it uses two variables that are called '{name}'")
    hidden, known = body.hidden_names(extent), {each.name for each in (*crossing, *declared)}
    before = (each for each, node in body.declarations.items() if node.start < extent.start)
    for variable in (*body.definition.parameters, *before):
        if variable.name in hidden - known:
            raise RefusalError(f"a macro may use '{variable.name}' in another variant")
    for reference in body.checked.references:
        if reference.role is not Role.USE and extent.holds(reference) and not isinstance(reference.symbol, Variable):
            raise RefusalError("it declares a type or a function")
