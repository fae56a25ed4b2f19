"""A variable's name as an expression. Some variables depend on what the shader has said of itself so far."""

from dataclasses import replace

from shader_lsp.languages.glsl.context import MODES, Context
from shader_lsp.semantics import tree
from shader_lsp.semantics.options import Stage
from shader_lsp.semantics.qualifiers import Storage
from shader_lsp.semantics.symbols import ExposedMember, Phase, Variable
from shader_lsp.semantics.tree import Expression
from shader_lsp.semantics.types import Array
from shader_lsp.syntax.nodes import Node

_PRIMITIVE_VERTICES = {"points": 1, "lines": 2, "lines_adjacency": 4, "triangles": 3, "triangles_adjacency": 6}
_MAX_PATCH_VERTICES = 32


def use_variable(context: Context, name: Node, variable: Variable) -> Expression:
    type_ = variable.type
    if isinstance(type_, Array) and type_.length is None:
        type_ = Array(type_.element, _vertex_count(context, variable))
    elif variable.name == "gl_WorkGroupSize":
        variable = _workgroup_size(context, variable)
    context.mention(name, variable)
    return tree.Name(name.start, name.end, type_, variable, phase=variable.phase, value=variable.value)


def use_member(context: Context, name: Node, exposed: ExposedMember) -> Expression:
    context.mention(name, exposed.member)
    block = tree.Name(name.start, name.start, exposed.block.type, exposed.block)
    return tree.Field(name.start, name.end, exposed.member.type, block, exposed.index)


def _workgroup_size(context: Context, variable: Variable) -> Variable:
    modes = context.layout_state(MODES)
    is_specialized = any(f"local_size_{axis}_id" in modes for axis in "xyz")
    size = tuple(modes.get(f"local_size_{axis}") or 1 for axis in "xyz")
    return replace(variable, phase=Phase.SPECIALIZED if is_specialized else Phase.CONSTANT, value=size)


def _vertex_count(context: Context, variable: Variable) -> int | None:
    """The length of an input or output that has an element for each vertex or primitive, once it is known."""
    qualifiers, stage = variable.qualifiers, context.stage
    is_builtin_value = variable.span is None and variable.name not in ("gl_in", "gl_out")
    if "patch" in qualifiers.flags or (is_builtin_value and stage is not Stage.MESH):
        return None
    if qualifiers.storage is Storage.INPUT:
        if stage is Stage.GEOMETRY:
            modes = context.layout_state(f"{MODES} in")
            return next((count for name, count in _PRIMITIVE_VERTICES.items() if name in modes), None)
        if stage is Stage.FRAGMENT:
            return 3 if any(flag.startswith("pervertex") for flag in qualifiers.flags) else None
        return _MAX_PATCH_VERTICES if stage in (Stage.TESS_CONTROL, Stage.TESS_EVALUATION) else None
    if qualifiers.storage is Storage.OUTPUT and stage is Stage.TESS_CONTROL:
        return context.layout_state(MODES).get("vertices")
    if qualifiers.storage is Storage.OUTPUT and stage is Stage.MESH and not variable.name.endswith("NV"):
        is_per_primitive = "Primitive" in variable.name and variable.name.startswith("gl_")
        is_per_primitive |= any(flag.startswith("perprimitive") for flag in qualifiers.flags)
        return context.layout_state(MODES).get("max_primitives" if is_per_primitive else "max_vertices")
    return None
