"""Declaring a built-in variable or block again, to give it a size, a qualifier or fewer members."""

from collections.abc import Iterable, Iterator

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.declared import Declared
from shader_lsp.languages.glsl.checking.summary import Redeclaration, Summary
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.tables.variables import struct_named
from shader_lsp.languages.glsl.tables.words import constructs
from shader_lsp.semantics.checker import Shared
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Array, Member, Struct, Type, innermost, is_error
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import Node

_OUTPUT_BLOCK = Key[bool]("gl_PerVertex")  # set once the nameless output block is redeclared
_LIMITS = {
    "gl_ClipDistance": "gl_MaxClipDistances",
    "gl_CullDistance": "gl_MaxCullDistances",
    "gl_TexCoord": "gl_MaxTextureCoords",
}
_BEFORE_USE = ("gl_FragCoord", "gl_FragDepth", "gl_Position", "gl_PointSize", "gl_ClipVertex", "gl_FogFragCoord")
_INSTANCES = {
    "gl_PerVertex": ("gl_in", "gl_out"),
    "gl_PerFragment": (),
    "gl_MeshPerVertexEXT": ("gl_MeshVerticesEXT",),
    "gl_MeshPerPrimitiveEXT": ("gl_MeshPrimitivesEXT",),
    "gl_MeshPerVertexNV": ("gl_MeshVerticesNV",),
    "gl_MeshPerPrimitiveNV": ("gl_MeshPrimitivesNV",),
}
_PER_VERTEX = tuple(member.name for member in struct_named("gl_PerVertex.legacy").members)


def _reject(context: Context, where: Node, message: str) -> None:
    context.report(glsl_codes.INVALID_REDECLARATION, where, message)


def note_use(context: Context, name: Node, variable: Variable) -> None:
    context.summary.used.setdefault(variable.name, context.span(name))
    if variable.span is None and variable.name in _PER_VERTEX and variable.qualifiers.storage is Storage.OUTPUT:
        require_usable(context, name)
        if context.environment.state(_OUTPUT_BLOCK):
            context.report(
                codes.UNDECLARED_NAME, name, f"'{name.text}' was left out when 'gl_PerVertex' was redeclared"
            )


def require_usable(context: Context, name: Node) -> None:
    if (key := f"use-{name.text}") in constructs():
        context.require(name, key, name.text)


def check_length(context: Context, where: Extent, name: str, length: int) -> None:
    if name in _LIMITS and length > (most := builtins.limit(_LIMITS[name])):
        context.report(
            glsl_codes.RESOURCE_LIMIT, where, f"'{name}' can have at most {most} elements (see '{_LIMITS[name]}')"
        )


def check_variable(context: Context, declared: Declared, original: Variable, earlier: Shared | None) -> bool:
    """`earlier` is what the name stands for so far, if not the original. Tells whether the redeclaration can stand."""
    name = declared.name
    if (key := f"redeclare-{name.text}") not in constructs():
        _reject(context, name, f"'{name.text}' is built in, and cannot be declared again")
        return False
    context.require(name, key, name.text)
    if not _keeps_type(context, declared, earlier.type if isinstance(earlier, Variable) else original.type):
        return False
    if context.stage and declared.storage is not original.qualifiers.storage:
        _reject(context, name, f"'{name.text}' must stay '{original.qualifiers.storage.value}'")
        return False
    if "constant_id" in declared.layout:
        _reject(context, name, f"write 'layout(constant_id = ...) {name.text};', with no type and no value")
    elif name.text in _BEFORE_USE and not isinstance(earlier, Variable):
        context.summary.redeclarations.append(Redeclaration((name.text,), context.span(name)))
    elif isinstance(earlier, Variable) and declared.layout and earlier.qualifiers.layout not in ({}, declared.layout):
        _reject(context, name, f"every declaration of '{name.text}' must have the same layout")
    return True


def _keeps_type(context: Context, declared: Declared, original: Type) -> bool:
    type_, name = declared.type, declared.name
    if is_error(type_):
        return False
    if not _fills(original, type_):
        _reject(context, name, f"'{name.text}' must keep the type {context.quoted(original)}")
        return False
    if isinstance(type_, Array) and type_.length:
        check_length(context, name, name.text, type_.length)
    return True


def _fills(original: Type, type_: Type) -> bool:
    """Whether they are the same, but for sizes that the original leaves open."""
    if isinstance(original, Array) and isinstance(type_, Array):
        return original.length in (None, type_.length) and _fills(original.element, type_.element)
    return original == type_


def check_block(context: Context, declared: Declared, instance: Node) -> dict[str, str]:
    """Gives the SPIR-V name of each member that the built-in block has."""
    name = declared.name
    originals = _original_members(context, declared, instance)
    if originals is None:
        if not context.item.lacks_context:
            as_what = f"'{instance.text}'" if instance.text else "a nameless block"
            _reject(
                context, name, f"there is no built-in '{declared.storage.value} {name.text}' to redeclare as {as_what}"
            )
        return {}
    for member in declared.members:
        if member.name.text in originals:
            _keeps_type(context, member, originals[member.name.text].type)
        elif not context.item.lacks_context:
            _reject(context, member.name, f"'{name.text}' has no member '{member.name.text}'")
    names = (instance.text,) if instance.text else tuple(originals)
    if instance.text != "gl_in" or context.stage is Stage.GEOMETRY:  # a patch's size never depends on it
        context.summary.redeclarations.append(Redeclaration(names, context.span(name)))
    if not instance.text and declared.storage is Storage.OUTPUT:
        context.environment.set_state(_OUTPUT_BLOCK, True)
    return {key: original.qualifiers.builtin for key, original in originals.items()}


def _original_members(context: Context, declared: Declared, instance: Node) -> dict[str, Member | Variable] | None:
    name, storage = declared.name.text, declared.storage
    if instance.text:
        variable = context.builtin_variable(instance.text) if instance.text in _INSTANCES.get(name, ()) else None
        block = innermost(variable.type) if variable and variable.qualifiers.storage is storage else None
        if not isinstance(block, Struct):
            return None
        # Extensions add members that the plain block lacks.
        return {**_loose_members(context, declared), **{member.name: member for member in block.members}}
    if (name, storage) == ("gl_PerFragment", Storage.INPUT) or (
        (name, storage) == ("gl_PerVertex", Storage.OUTPUT) and context.stage is not Stage.TESS_CONTROL
    ):
        return _loose_members(context, declared)
    return None


def _loose_members(context: Context, declared: Declared) -> dict[str, Member | Variable]:
    """The built-in variables that the block may hold. The legacy ones pass in any profile, as they do in glslang."""
    version = context.version._replace(is_declared=False)
    names = [member.name.text for member in declared.members if member.name.text.endswith(("NV", "ViewportMask"))]
    names += (
        ("gl_Color", "gl_SecondaryColor", "gl_TexCoord", "gl_FogFragCoord")
        if declared.name.text == "gl_PerFragment"
        else _PER_VERTEX
    )
    variables = (builtins.variable_named(name, version, None, None) for name in names)
    return {variable.name: variable for variable in variables if variable}


def late_problems(summaries: Iterable[Summary]) -> Iterator[Problem]:
    """For redeclarations that come after a use which they would have changed."""
    used: set[str] = set()
    highest: dict[str, int] = {}
    for summary in summaries:
        for names, span, length in summary.redeclarations:
            if length is None and (name := next(filter(used.__contains__, names), None)):
                yield Problem(
                    glsl_codes.INVALID_REDECLARATION, f"this must come before the first use of '{name}'", span
                )
            elif length is not None and highest.get(names[0], 0) >= length:
                message = f"'{names[0]}' is already used with the index {highest[names[0]]}"
                yield Problem(codes.INVALID_ARRAY_SIZE, message, span)
        used.update(summary.used)
        highest.update({name: max(index, highest.get(name, 0)) for name, index in summary.highest_indices.items()})
