"""Rejects an entry point that reaches an operation or a variable that its stage lacks."""

from shader_lsp.backend.ir.builder import known_integer
from shader_lsp.backend.ir.model import Entry, Instruction, Program, Space, UnsupportedError, interface_of, reachable
from shader_lsp.semantics.model.options import Stage

_OF_FRAGMENTS = ("kill", "demote", "terminate_invocation", "interpolateAt")


def fit_to_stages(program: Program) -> None:
    for entry in program.entries:
        within, variables = f"in a {entry.stage.words} shader", interface_of(entry)
        for variable in variables:
            if variable.type.space is Space.WORKGROUP and not entry.workgroup_size:
                raise UnsupportedError(f"shared memory {within}", variable.source)
        for second in [each for each in variables if each.type.space is Space.PUSH_CONSTANT][1:]:
            raise UnsupportedError(f"a second block of push constants {within}", second.source)
        for instruction in reachable(entry.function) if entry.stage is not Stage.FRAGMENT else ():
            if instruction.op.startswith(_OF_FRAGMENTS):
                raise UnsupportedError(f"an operation on fragments {within}", instruction.source)
            if instruction.op == "EmitMeshTasksEXT" and entry.stage is not Stage.TASK:
                raise UnsupportedError(f"a launch of mesh shaders {within}", instruction.source)
            if _takes_derivatives(instruction) and not _group_for_derivatives(entry):
                raise UnsupportedError(f"derivatives {within} whose invocations form no quads", instruction.source)


def _takes_derivatives(instruction: Instruction) -> bool:
    is_implicit = instruction.op in ("sample", "sample_projected") and not {"lod", "dPdx"} & {*instruction.detail}
    return is_implicit or instruction.op.startswith(("dFd", "fwidth", "query_lod"))


def _group_for_derivatives(entry: Entry) -> bool:
    """Where the source does not say how, the work group's shape does."""
    if any(mode.startswith("derivative_group") for mode in entry.modes):
        return True
    x, y, z = [known_integer(size) or 1 for size in entry.workgroup_size] or (1, 1, 1)
    group = "quads" if x % 2 == y % 2 == 0 else "linear" if x % 4 == 0 and y == z == 1 else ""
    if group:
        entry.modes = {**entry.modes, f"derivative_group_{group}khr": None}
    return bool(group)
