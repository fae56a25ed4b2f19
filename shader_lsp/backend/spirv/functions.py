"""Functions and their structured control flow."""

from dataclasses import dataclass, field

from shader_lsp.backend.ir.model import Block, Function, Instruction, Ptr, Space, UnsupportedError, Value, is_ended
from shader_lsp.backend.ir.shapes import scalar_of
from shader_lsp.backend.spirv.assembly import Id, Number, Operand, Section, Word
from shader_lsp.backend.spirv.declarations import is_reference, storage_class
from shader_lsp.backend.spirv.emitter import Emitter
from shader_lsp.backend.spirv.instructions import operations
from shader_lsp.semantics.model.types import VOID

_HINTS = {"flatten": "Flatten", "dont_flatten": "DontFlatten", "unroll": "Unroll", "dont_unroll": "DontUnroll"}
_SELECTION_HINTS, _LOOP_HINTS = ("flatten", "dont_flatten"), ("unroll", "dont_unroll")


@dataclass(slots=True)
class _Construct:
    op: str
    merge: Id = field(default_factory=Id)
    header: Id = field(default_factory=Id)
    continuing: Id = field(default_factory=Id)
    arrivals: list[Id] = field(default_factory=list)  # for an `if` with a value: each value, and the block it is from


def _control(kind: str, instruction: Instruction, allowed: tuple[str, ...]) -> Word:
    return Word(kind, next((_HINTS[hint] for hint in allowed if hint in instruction.detail), "None"))


class FunctionWriter:
    def __init__(self, emitter: Emitter) -> None:
        self._e, self._assembly, self._ids = emitter, emitter.assembly, emitter.declarations.ids
        self._constructs: list[_Construct] = []
        self._label = Id()

    def write_specialized(self, block: Block) -> None:
        """Outside a function nothing can branch, so both arms of a choice are worked out."""
        for instruction in block:
            if instruction.op == "if" and instruction.type is not VOID:
                for arm in instruction.blocks:
                    self.write_specialized(arm[:-1])
                arms = [arm[-1].operands[0] for arm in instruction.blocks]
                self._ids[instruction] = self._e.value("OpSelect", instruction.type, *instruction.operands, *arms)
            else:
                self._instruction(instruction)

    def write(self, function: Function) -> None:
        e, declarations = self._e, self._e.declarations
        e.is_in_function, self._assembly.source = True, function.source
        signature = declarations.function_type(function.type, [each.type for each in function.parameters])
        self._define(function, "OpFunction", Word("FunctionControl", "None"), signature)
        for parameter in function.parameters:
            self._define(parameter, "OpFunctionParameter")
        self._start(Id())
        for variable in function.variables:
            self._define(variable, "OpVariable", storage_class(Space.FUNCTION))
        self._block(function.body, None)
        e.do("OpFunctionEnd")

    def _define(self, value: Value, op: str, *operands: Operand) -> None:
        self._assembly.source = value.source or self._assembly.source
        self._ids[value] = result = self._ids[value] if op == "OpFunction" else Id(value.name)
        self._assembly.add(Section.FUNCTIONS, op, *operands, type_=self._e.declarations.type(value.type), result=result)
        self._assembly.name(result, value.name)
        if isinstance(value.type, Ptr) and is_reference(value.type.pointee):
            self._assembly.decorate(result, "AliasedPointer")
        elif op == "OpFunctionParameter" and is_reference(value.type):
            self._assembly.decorate(result, "Aliased")

    def _start(self, label: Id) -> None:
        self._label = label
        self._assembly.add(Section.FUNCTIONS, "OpLabel", result=label)

    def _block(self, block: Block, following: Id | None) -> None:
        for instruction in block:
            self._instruction(instruction)
        if following and not is_ended(block):
            self._e.do("OpBranch", following)

    def _instruction(self, instruction: Instruction) -> None:
        self._assembly.source = instruction.source
        try:
            result = self._flow(instruction) if instruction.op in _FLOW else operations.write(self._e, instruction)
        except UnsupportedError as error:
            error.source = error.source or instruction.source
            raise
        if result:
            result.name = result.name or instruction.name
            self._ids[instruction] = result

    def _innermost(self, *ops: str) -> _Construct:
        return next(each for each in reversed(self._constructs) if each.op in ops)

    def _flow(self, instruction: Instruction) -> Id | None:
        e, operands = self._e, instruction.operands
        match instruction.op:
            case "ret":
                e.do("OpReturnValue" if operands else "OpReturn", *operands)
            case "break":
                e.do("OpBranch", self._innermost("loop", "switch").merge)
            case "continue":
                e.do("OpBranch", self._innermost("loop").continuing)
            case "repeat_if":
                e.do("OpBranchConditional", *operands, self._innermost("loop").header, self._innermost("loop").merge)
            case "exit_if":
                self._innermost("if").arrivals += [e.id(operands[0]), self._label]
                e.do("OpBranch", self._innermost("if").merge)
            case _:
                return self._construct(instruction)
        return None

    def _construct(self, instruction: Instruction) -> Id | None:
        self._constructs.append(construct := _Construct(instruction.op))
        {"if": self._if, "loop": self._loop, "switch": self._switch}[instruction.op](instruction, construct)
        self._constructs.pop()
        self._assembly.source = instruction.source
        self._start(construct.merge)
        if instruction.type is VOID:
            return None
        return self._e.value("OpPhi" if construct.arrivals else "OpUndef", instruction.type, *construct.arrivals)

    def _if(self, instruction: Instruction, construct: _Construct) -> None:
        labels = [Id() if block or not at else construct.merge for at, block in enumerate(instruction.blocks)]
        self._e.do("OpSelectionMerge", construct.merge, _control("SelectionControl", instruction, _SELECTION_HINTS))
        self._e.do("OpBranchConditional", *instruction.operands, *labels)
        for label, block in zip(labels, instruction.blocks, strict=True):
            if label is not construct.merge:
                self._start(label)
                self._block(block, construct.merge)

    def _loop(self, instruction: Instruction, construct: _Construct) -> None:
        e, (body, continuing) = self._e, instruction.blocks
        e.do("OpBranch", construct.header)
        self._start(construct.header)
        e.do("OpLoopMerge", construct.merge, construct.continuing, _control("LoopControl", instruction, _LOOP_HINTS))
        e.do("OpBranch", first := Id())
        self._start(first)
        self._block(body, construct.continuing)
        self._assembly.source = instruction.source
        self._start(construct.continuing)
        self._block(continuing, construct.header)

    def _switch(self, instruction: Instruction, construct: _Construct) -> None:
        (selector,), labels = instruction.operands, [Id() for _ in instruction.blocks]
        cases = [(value, label) for values, label in zip(instruction.cases, labels, strict=True) for value in values]
        default = next((label for value, label in cases if value is None), construct.merge)
        targets = [
            each
            for value, label in cases
            if value is not None
            for each in (Number(scalar_of(selector.type), value), label)
        ]
        self._e.do("OpSelectionMerge", construct.merge, Word("SelectionControl", "None"))
        self._e.do("OpSwitch", selector, default, *targets)
        for label, block, following in zip(labels, instruction.blocks, [*labels[1:], construct.merge], strict=False):
            self._start(label)
            self._block(block, following)


_FLOW = frozenset({"if", "loop", "switch", "ret", "break", "continue", "repeat_if", "exit_if"})
