"""A variable's name as an expression. Some variables depend on what the shader has said of itself so far."""

from dataclasses import replace

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import MODES, Context
from shader_lsp.languages.glsl.rules import redeclarations
from shader_lsp.languages.glsl.vertex_arrays import expected_length, sizing_of_variable
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import ExposedMember, Phase, Variable
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Array, Member, innermost, is_opaque
from shader_lsp.syntax.nodes import Node


def use_variable(context: Context, name: Node, variable: Variable) -> Expression:
    type_ = variable.type
    if variable.span is None or variable.qualifiers.builtin or variable.qualifiers.storage is Storage.OUTPUT:
        redeclarations.note_use(context, name, variable)
    if isinstance(type_, Array) and type_.length is None:
        type_ = Array(type_.element, expected_length(context, sizing_of_variable(context, variable)))
    elif variable.name == "gl_WorkGroupSize":
        variable = _workgroup_size(context, name, variable)
    context.add_reference(name, variable)
    node = tree.name_of(variable, name)
    node.type = type_
    return node


def use_member(context: Context, name: Node, exposed: ExposedMember) -> Expression:
    context.add_reference(name, exposed.member)
    block = tree.Name(name.start, name.start, exposed.block.type, exposed.block)
    result = tree.Field(name.start, name.end, exposed.member.type, block, exposed.index)
    note_member_use(context, name, result, exposed.member)
    return result


def note_member_use(context: Context, name: Node, use: tree.Field, member: Member) -> None:
    if "writeonly" in member.qualifiers.flags and not is_opaque(innermost(member.type)):
        context.unwritten[use] = member
    if member.name.startswith("gl_"):
        redeclarations.require_usable(context, name)


def _workgroup_size(context: Context, name: Node, variable: Variable) -> Variable:
    modes = context.layout_state(MODES)
    if context.is_whole_shader and not any(key.startswith("local_size") for key in modes):
        message = "'gl_WorkGroupSize' has no value before 'layout(local_size_x = ...) in;'"
        context.report(glsl_codes.MISSING_LAYOUT, name, message)
    is_specialized = any(f"local_size_{axis}_id" in modes for axis in "xyz")
    size = tuple(modes.get(f"local_size_{axis}") or 1 for axis in "xyz")
    return replace(variable, phase=Phase.SPECIALIZED if is_specialized else Phase.CONSTANT, value=size)
