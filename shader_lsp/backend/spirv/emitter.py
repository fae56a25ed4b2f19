"""Adds the instructions of a function, or those that work out constants when the pipeline is built."""

from shader_lsp.backend.ir.model import Program, UnsupportedError, Value
from shader_lsp.backend.spirv.assembly import Id, Operand, Section, Word
from shader_lsp.backend.spirv.declarations import Declarations
from shader_lsp.backend.spirv.memory_model import Sharing
from shader_lsp.backend.spirv.nonuniform import nonuniform_values
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.types import Type

_SPECIALIZABLE = frozenset(
    """OpSConvert OpUConvert OpFConvert OpSNegate OpNot OpIAdd OpISub OpIMul OpUDiv OpSDiv OpUMod OpSRem OpSelect
    OpShiftRightLogical OpShiftRightArithmetic OpShiftLeftLogical OpBitwiseOr OpBitwiseXor OpBitwiseAnd OpVectorShuffle
    OpCompositeExtract OpLogicalOr OpLogicalAnd OpLogicalNot OpLogicalEqual OpLogicalNotEqual OpIEqual OpINotEqual
    OpULessThan OpSLessThan OpUGreaterThan OpSGreaterThan OpULessThanEqual OpSLessThanEqual OpUGreaterThanEqual
    OpSGreaterThanEqual""".split()  # noqa: SIM905 - forty names read better as prose
)


class Emitter:
    def __init__(self, declarations: Declarations, program: Program) -> None:
        self.declarations, self.assembly, self.program = declarations, declarations.assembly, program
        self.stage: Stage | None = None
        self.nonuniform = nonuniform_values(program)
        self.sharing = Sharing(self.assembly, program)
        self.is_in_function = False

    def id(self, value: Value) -> Id:
        return self.declarations.id(value)

    def do(self, op: str, *operands: Operand | Value) -> None:
        if not self.is_in_function:
            raise UnsupportedError("a size that needs statements to work out")
        self.assembly.add(Section.FUNCTIONS, op, *self._operands(operands))

    def value(self, op: str, type_: Type | Id, *operands: Operand | Value) -> Id:
        type_id, result = type_ if isinstance(type_, Id) else self.declarations.type(type_), Id()
        given, section = self._operands(operands), Section.FUNCTIONS if self.is_in_function else Section.DECLARATIONS
        if not self.is_in_function:
            if op == "OpCompositeConstruct":
                op = "OpSpecConstantComposite"
            elif op in _SPECIALIZABLE:
                op, given = "OpSpecConstantOp", [Word("Op", op), *given]
            else:
                raise UnsupportedError("a size that is worked out from overrides by more than integer arithmetic")
        self.assembly.add(section, op, *given, type_=type_id, result=result)
        return result

    def _operands(self, operands: tuple[Operand | Value, ...]) -> list[Operand]:
        return [self.id(each) if isinstance(each, Value) else each for each in operands]
