"""Propagates the source's non-uniform marks to the values derived from them."""

from collections import defaultdict
from collections.abc import Iterator

from shader_lsp.backend.ir.model import Function, Instruction, Program, Ptr, Space, Value, instructions


def nonuniform_values(program: Program) -> set[Value]:
    """The order of statements is ignored: a needless mark costs only a little speed."""
    every = [(function, each) for function in program.functions for each in instructions(function.body)]
    pending: list[Value] = [each for _, each in every if each.op == "nonuniform"]
    followers: defaultdict[Value, list[Value]] = defaultdict(list)
    for function, instruction in every if pending else ():
        for source, follower in _flows(function, instruction):
            followers[source].append(follower)
    found = set(pending)
    while pending:
        pending += (new := set(followers[pending.pop()]) - found)
        found |= new
    return found


def is_own_memory(value: Value) -> bool:
    return isinstance(value.type, Ptr) and value.type.space in (Space.FUNCTION, Space.PRIVATE)


def _flows(function: Function, instruction: Instruction) -> Iterator[tuple[Value, Value]]:
    """A function stands for its result, and a variable for all that it holds."""
    operands = instruction.operands
    yield from ((operand, instruction) for operand in operands)
    if instruction.op == "store" and is_own_memory(operands[0]):
        yield operands[1], _variable_of(operands[0])
    elif instruction.op == "ret" and operands:
        yield operands[0], function
    elif instruction.op == "if":
        yield from ((arm[-1], instruction) for arm in instruction.blocks if arm and arm[-1].op == "exit_if")
    elif instruction.op == "call" and isinstance(callee := operands[0], Function):
        for argument, parameter in zip(operands[1:], callee.parameters, strict=True):
            yield argument, parameter
            if is_own_memory(parameter):
                yield parameter, _variable_of(argument)


def _variable_of(pointer: Value) -> Value:
    while isinstance(pointer, Instruction) and pointer.op == "access":
        pointer = pointer.operands[0]
    return pointer
