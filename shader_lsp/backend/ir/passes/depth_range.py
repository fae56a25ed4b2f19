"""Converts clip-space depth from OpenGL's range, -w to w, to Vulkan's, 0 to w."""

from shader_lsp.backend.ir.builder import Budget, Builder
from shader_lsp.backend.ir.lowering.places import Memory
from shader_lsp.backend.ir.model import (
    Block,
    Entry,
    Function,
    Global,
    Program,
    Space,
    UnsupportedError,
    instructions,
    interface_of,
)
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.types import Struct


def convert_depth_range(program: Program) -> None:
    if program.native_api is not Target.OPENGL:
        return
    for entry in program.entries:
        if entry.stage in (Stage.VERTEX, Stage.TESS_EVALUATION):
            _convert(program, entry, entry.function, ("ret",))
        elif entry.stage is Stage.GEOMETRY:
            for function in program.functions:
                _convert(program, entry, function, ("EmitVertex", "EmitStreamVertex"))


def _convert(program: Program, entry: Entry, function: Function, hand_overs: tuple[str, ...]) -> None:
    b = Builder(function, Budget())
    blocks: list[Block] = [function.body, *(block for each in instructions(function.body) for block in each.blocks)]
    if not any(each.op in hand_overs for block in blocks for each in block) or not (position := _position(b, entry)):
        return
    program.note("The depth of gl_Position is brought from OpenGL's range to Vulkan's.")
    for block in blocks:
        old, b.block = block[:], block
        block.clear()
        for instruction in old:
            if instruction.op not in hand_overs:
                block.append(instruction)
                continue
            b.source, depth = instruction.source, position.part(b, 2)
            given = depth.load(b)
            depth.store(b, b.apply("mul", b.apply("add", given, position.part(b, 3).load(b)), 0.5))
            block.append(instruction)
            depth.store(b, given)  # for code that counts on outputs to outlast a vertex; nothing follows a `ret`


def _position(b: Builder, entry: Entry) -> Memory | None:
    for variable in (each for each in interface_of(entry) if each.type.space is Space.OUTPUT):
        if variable.qualifiers.builtin == "Position":
            _check_not_captured(variable.qualifiers, variable)
            return Memory.at(variable)
        members = variable.type.pointee.members if isinstance(variable.type.pointee, Struct) else ()
        for index in (at for at, member in enumerate(members) if member.qualifiers.builtin == "Position"):
            _check_not_captured(members[index].qualifiers, variable)
            return Memory.at(variable).part(b, index)
    return None


def _check_not_captured(qualifiers: Qualifiers, variable: Global) -> None:
    if "xfb_offset" in qualifiers.layout:
        raise UnsupportedError(
            "transform feedback of OpenGL's gl_Position, whose depth Vulkan needs changed", variable.source
        )
