"""The IR verifier. What it reports is a bug in the lowering, never an error in the shader."""

from collections.abc import Iterator

from shader_lsp.backend.ir.builder import COMPARISONS, known_integer
from shader_lsp.backend.ir.model import (
    TERMINATORS,
    Block,
    Constant,
    Cooperative,
    Function,
    Instruction,
    Program,
    Ptr,
    Value,
    is_ended,
)
from shader_lsp.backend.ir.shapes import part_count, part_pointer, part_type, width_of
from shader_lsp.semantics.model.types import BOOL, VOID, Matrix, Numeric, Scalar, Struct, Type, Vector

_UNIFORM = frozenset({"add", "sub", "mul", "div", "rem", "and", "or", "xor", "negation", "not", "complement"})
_NEEDS = {"break": ("loop", "switch"), "continue": ("loop",), "repeat_if": ("loop",), "exit_if": ("if",)}


def complaints(program: Program) -> Iterator[str]:
    visible: set[Value] = {*program.overrides, *program.globals}
    yield from _block(program.specialized, visible, [], VOID)
    for function in program.functions:
        own = visible | {*function.parameters, *function.variables}
        yield from (f"in {function.name}: {each}" for each in _block(function.body, own, [], function.type))
        if not is_ended(function.body):
            yield f"{function.name} does not end with a terminator"
        visible.add(function)


def _block(block: Block, visible: set[Value], around: list[Instruction], result: Type) -> Iterator[str]:
    """Adds the block's values to `visible`."""
    for instruction in block:
        op = instruction.op
        if any(each not in visible and not isinstance(each, Constant) for each in instruction.operands):
            yield f"'{op}' uses a value that is not defined before it"
        if op in TERMINATORS and instruction is not block[-1]:
            yield f"'{op}' does not end its block"
        if op in _NEEDS and not any(outer.op in _NEEDS[op] for outer in around):
            yield f"'{op}' has nothing to leave"
        elif not _has_right_types(instruction, around, result):
            yield f"'{op}' has operands of the wrong types"
        for position, inner in enumerate(instruction.blocks):
            yield from _block(inner, visible, [*around, instruction], result)
            if op != "loop" or position:  # what continues a loop sees what its body defines
                visible.difference_update(*instruction.blocks[: position + 1])
        visible.add(instruction)


def _has_right_types(instruction: Instruction, around: list[Instruction], result: Type) -> bool:
    op, type_, types = instruction.op, instruction.type, [operand.type for operand in instruction.operands]
    if op in _UNIFORM:
        return isinstance(type_, Scalar | Vector | Cooperative) and all(each is type_ for each in types)
    if op in COMPARISONS:
        return types[0] is types[1] and isinstance(types[0], Scalar | Vector) and type_ is types[0].with_scalar(BOOL)
    match op, types:
        case "load", [Ptr(pointee=pointee)]:
            return pointee == type_
        case "store", [Ptr(pointee=pointee), value]:
            return pointee == value
        case (("load" | "store"), _):
            return False
        case "access", _:
            return _accessed(instruction) == type_
        case "construct", _ if isinstance(type_, Vector):
            return (
                all(isinstance(each, Numeric) and each.scalar is type_.scalar for each in types)
                and sum(map(width_of, types)) == type_.components
            )
        case "construct", _ if isinstance(type_, Cooperative):
            return types == [type_.scalar]
        case "construct", _:
            return types == [part_type(type_, index) for index in range(part_count(type_))]
        case "select", [condition, yes, no]:
            return yes is no is type_ and isinstance(type_, Scalar | Vector) and condition is type_.with_scalar(BOOL)
        case (("if" | "repeat_if"), _):
            return types == [BOOL]
        case "exit_if", _:
            return types == [around[-1].type]
        case "ret", _:
            return types == ([] if result is VOID else [result])
        case "call", _:
            callee = instruction.operands[0]
            return isinstance(callee, Function) and [callee.type, *(each.type for each in callee.parameters)] == [
                type_,
                *types[1:],
            ]
        case "convert", [Numeric() as source] if isinstance(type_, Numeric):
            return not isinstance(source, Matrix) and source.with_scalar(type_.scalar) is type_
    return True


def _accessed(instruction: Instruction) -> Type | None:
    whole, *path = instruction.operands
    type_ = whole.type
    for step in path:
        index = known_integer(step)
        if index is None and isinstance(type_.pointee if isinstance(type_, Ptr) else type_, Struct):
            return None
        type_ = part_pointer(type_, index or 0) if isinstance(type_, Ptr) else part_type(type_, index or 0)
    return type_
