"""The API whose meaning a shader must keep on Vulkan."""

from collections.abc import Iterable

from shader_lsp.semantics.model.options import Options, Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Image, Struct, innermost

_NOT_IN_VULKAN = ("gl_VertexID", "gl_InstanceID", "gl_FragColor", "gl_FragData", "gl_Vertex", "gl_TexCoord")
_NEEDS_NO_BINDING = ("push_constant", "shaderrecordext", "shaderrecordnv")


def native_api(options: Options, variables: Iterable[Variable]) -> Target:
    """Where the target is only a guess, code that Vulkan's own compilers would take means what it does to them."""
    if options.target and not options.switch("target_is_guessed"):
        return options.target
    declared = list(variables)
    is_opengl = options.target is Target.OPENGL and (any(map(_is_opengl_only, declared)) or _share_bindings(declared))
    return Target.OPENGL if is_opengl else Target.VULKAN


def _is_opengl_only(variable: Variable) -> bool:
    storage, layout, inner = variable.qualifiers.storage, variable.qualifiers.layout, innermost(variable.type)
    members = inner.members if isinstance(inner, Struct) else ()
    if variable.name.startswith("gl_") or any(member.qualifiers.builtin for member in members):
        return variable.name in _NOT_IN_VULKAN or "pixel_center_integer" in layout
    if storage in (Storage.INPUT, Storage.OUTPUT):
        return not any("location" in each for each in (layout, *(member.qualifiers.layout for member in members)))
    is_bound = "binding" in layout or any(word.lower() in _NEEDS_NO_BINDING for word in layout)
    return storage in (Storage.UNIFORM, Storage.BUFFER) and not is_bound


def _share_bindings(variables: list[Variable]) -> bool:
    """Between kinds of resource, which OpenGL numbers apart."""
    kinds = {
        (binding, each.qualifiers.storage, inner.use if isinstance(inner := innermost(each.type), Image) else None)
        for each in variables
        if (binding := each.qualifiers.layout.get("binding")) is not None
    }
    return len(kinds) > len({binding for binding, _, _ in kinds})
