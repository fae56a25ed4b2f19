"""Statements. Code that nothing can reach is not lowered."""

from collections.abc import Iterable
from functools import partial

from shader_lsp.backend.ir.builder import constant, known_integer, zero
from shader_lsp.backend.ir.lowering import branch_chains
from shader_lsp.backend.ir.lowering.concrete_types import holds_handle, is_stateful
from shader_lsp.backend.ir.lowering.frame import Frame, Inlining
from shader_lsp.backend.ir.lowering.places import Held, Memory, copy
from shader_lsp.backend.ir.model import Block, Instruction, Ptr, Space, UnsupportedError, Value, is_ended
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.tree import JumpKind
from shader_lsp.semantics.model.types import BOOL, INT, VOID, Array, Scalar

_JUMPS = {
    JumpKind.BREAK: "break",
    JumpKind.CONTINUE: "continue",
    JumpKind.DISCARD: "kill",
    JumpKind.DEMOTE: "demote",
    JumpKind.TERMINATE_INVOCATION: "terminate_invocation",
    JumpKind.TERMINATE_RAY: "terminate_ray",
    JumpKind.IGNORE_INTERSECTION: "ignore_intersection",
}


def run(frame: Frame, node: tree.Statement) -> None:
    match node:
        case tree.Evaluate():
            frame.place(node.expression)
        case tree.Compound():
            _run_all(frame, node.statements)
        case tree.Declare():
            _declare(frame, node)
        case tree.If():
            _if(frame, node)
        case tree.Loop() | tree.Switch():
            _breakable(frame, node)
        case tree.Jump(kind=JumpKind.RETURN):
            _return(frame, node.result)
        case tree.Jump():
            frame.b.do(_JUMPS[node.kind])
        case _:
            raise UnsupportedError("a function that is defined inside another")


def _run_all(frame: Frame, statements: Iterable[tree.Statement]) -> None:
    for statement in statements:
        if frame.b.is_ended:
            return
        frame.run(statement)


def _declare(frame: Frame, node: tree.Declare) -> None:
    b, variable, initializer = frame.b, node.variable, node.initializer
    survey = frame.lowering.survey
    if variable in survey.set_once and initializer:
        _set_once(frame, variable, initializer)
    if variable in survey.declarations or variable in survey.constants:  # it outlives the call
        return
    is_constant = variable.qualifiers.storage is Storage.CONSTANT or "const" in variable.qualifiers.flags
    needs_room = variable in frame.locals or holds_handle(variable.type) or isinstance(variable.type, Array)
    if initializer and is_constant and not needs_room:
        value = frame.value(initializer)
        if isinstance(value, Instruction) and not value.name:
            value.name = variable.name
        frame.locals[variable] = Held.of(value)
        return
    _make_room(frame, variable)
    place = frame.locals[variable]
    if initializer and holds_handle(variable.type):
        copy(b, place, frame.place(initializer))
    elif initializer:
        place.store(b, b.convert(frame.value(initializer), place.type))
    elif frame.lowering.conventions.zeroes_variables:
        place.store(b, zero(place.type))


def _set_once(frame: Frame, variable: Variable, initializer: tree.Expression) -> None:
    b, lowering = frame.b, frame.lowering
    if variable not in lowering.is_set:
        flag = lowering.add_global(f"{variable.name}_is_set", Ptr(BOOL, Space.PRIVATE), Qualifiers(), variable.span)
        flag.initializer, lowering.is_set[variable] = zero(BOOL), Memory.at(flag)
    with b.inside(b.fork(lowering.is_set[variable].load(b)).blocks[1]):
        copy(b, lowering.global_place(frame, variable), frame.place(initializer))
        lowering.is_set[variable].store(b, constant(BOOL, True))


def _make_room(frame: Frame, variable: Variable) -> None:
    if variable in frame.locals:
        return
    if holds_handle(variable.type) and not is_stateful(variable.type):
        frame.locals[variable] = frame.temporary(variable.type, variable.name)
    else:
        type_ = frame.lowering.concrete.sized(variable, variable.type)
        frame.locals[variable] = Memory.at(frame.b.variable(type_, variable.name))


def _condition(frame: Frame, node: tree.Expression) -> Value:
    return frame.b.convert(frame.value(node), BOOL)


def _if(frame: Frame, node: tree.If) -> None:
    links: list[branch_chains.Link] = []
    rest: tree.Statement | None = node
    while isinstance(rest, tree.If):
        links.append(branch_chains.Link(rest, rest.condition, partial(frame.run, rest.then), tuple(sorted(rest.hints))))
        rest = rest.otherwise
    branch_chains.branch(frame, links, partial(_run_all, frame, [rest] if rest else []))


def _breakable(frame: Frame, node: tree.Loop | tree.Switch) -> None:
    b, inlining = frame.b, frame.inlining
    returns = inlining.returns if inlining else 0
    frame.depth += 1
    if isinstance(node, tree.Loop):
        _loop(frame, node)
    else:
        _switch(frame, node)
    frame.depth -= 1
    if inlining and inlining.has_returned and inlining.returns > returns:
        with b.inside(b.fork(inlining.has_returned.load(b)).blocks[0]):
            b.do("break")


def _loop(frame: Frame, node: tree.Loop) -> None:
    b = frame.b
    if node.initializer:
        frame.run(node.initializer)
    body, continuing = b.do("loop", detail=tuple(sorted(node.hints))).with_blocks(2)
    with b.inside(body):
        if node.condition and node.condition.constant is not True:
            with b.inside(b.fork(_condition(frame, node.condition)).blocks[1]):
                b.do("break")
        frame.run(node.body)
    if is_ended(body) and not _continues(body):
        return
    with b.inside(continuing):
        if node.continuing:
            frame.run(node.continuing)
        if node.repeat:
            with frame.at(node.repeat):
                b.do("repeat_if", _condition(frame, node.repeat))


def _continues(block: Block) -> bool:
    return any(each.op == "continue" or (each.op != "loop" and any(map(_continues, each.blocks))) for each in block)


def _switch(frame: Frame, node: tree.Switch) -> None:
    b, selector = frame.b, frame.value(node.selector)
    if not isinstance(selector.type, Scalar) or not selector.type.is_integer:
        selector = b.convert(selector, INT)
    # Where one case can see what another declares, it may be entered without that declaration having run.
    for statement in (each for case in node.cases[:-1] for each in case.statements if isinstance(each, tree.Declare)):
        if statement.variable.value is None and not holds_handle(statement.variable.type):
            _make_room(frame, statement.variable)
    labels = [
        [known_integer(b.convert(frame.value(label), selector.type)) for label in case.labels] for case in node.cases
    ]
    if any(None in each for each in labels):
        raise UnsupportedError("a case label that the host can override")
    switch = b.do("switch", selector)
    switch.cases = tuple((*each, *[None] * case.is_default) for each, case in zip(labels, node.cases, strict=True))
    for block, case in zip(switch.with_blocks(len(node.cases)), node.cases, strict=True):
        with b.inside(block):
            _run_all(frame, case.statements)


def _return(frame: Frame, result: tree.Expression | None) -> None:
    b = frame.b
    if result and result.type is VOID:
        frame.place(result)
        result = None
    if frame.inlining:
        _return_from_inlined(frame, frame.inlining, result)
    elif result:
        b.do("ret", b.convert(frame.value(result), b.function.type))
    else:
        b.do("ret")


def _return_from_inlined(frame: Frame, inlining: Inlining, result: tree.Expression | None) -> None:
    b = frame.b
    if result and inlining.result:
        copy(b, inlining.result, frame.place(result))
    if frame.depth and inlining.has_returned:
        inlining.returns += 1
        inlining.has_returned.store(b, constant(BOOL, True))
    if inlining.is_wrapped:
        b.do("break")
