"""The decorations that a variable's or member's qualifiers ask for."""

from shader_lsp.backend.ir.model import Space, UnsupportedError
from shader_lsp.backend.spirv.assembly import Assembly, Id, Word
from shader_lsp.backend.spirv.memory_model import SHARED_WITHIN
from shader_lsp.backend.spirv.vocabulary import terms
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Qualifiers

_INTERFACE_FLAGS = {
    "flat": "Flat",
    "noperspective": "NoPerspective",
    "centroid": "Centroid",
    "sample": "Sample",
    "invariant": "Invariant",
    "patch": "Patch",
    "perprimitiveEXT": "PerPrimitiveEXT",
    "perprimitiveNV": "PerPrimitiveEXT",
    "pervertexEXT": "PerVertexKHR",
    "pervertexNV": "PerVertexKHR",
}
_INTERFACE_WORDS = {
    "passthrough": "PassthroughNV",
    "override_coverage": "OverrideCoverageNV",
    "viewport_relative": "ViewportRelativeNV",
}
_INTERFACE_NUMBERS = {
    "secondary_view_offset": "SecondaryViewportRelativeNV",
    "location": "Location",
    "component": "Component",
    "index": "Index",
    "stream": "Stream",
    "xfb_buffer": "XfbBuffer",
    "xfb_stride": "XfbStride",
    "xfb_offset": "Offset",
}
_MEMORY_FLAGS = {
    "readonly": "NonWritable",
    "writeonly": "NonReadable",
    "restrict": "Restrict",
    **dict.fromkeys(SHARED_WITHIN, "Coherent"),
}
_BINDING_NUMBERS = {"set": "DescriptorSet", "binding": "Binding", "input_attachment_index": "InputAttachmentIndex"}
_WITH_LOCATIONS = (Space.RAY_PAYLOAD, Space.INCOMING_RAY_PAYLOAD, Space.CALLABLE_DATA, Space.INCOMING_CALLABLE_DATA)
_PER_PATCH = ("TessLevelOuter", "TessLevelInner")


def decorate(assembly: Assembly, target: Id, qualifiers: Qualifiers, space: Space, member: int | None = None) -> None:
    builtin = qualifiers.builtin or _numbered_builtin(qualifiers.layout.get("builtin_number"))
    flags: dict[str, str] = {}
    numbers: dict[str, str] = {}
    if space in (Space.INPUT, Space.OUTPUT):
        flags, numbers = _INTERFACE_FLAGS, _INTERFACE_NUMBERS
        if builtin:
            assembly.decorate(target, "BuiltIn", Word("BuiltIn", builtin), member=member)
        if qualifiers.builtin in _PER_PATCH:
            assembly.decorate(target, "Patch", member=member)
        for word, decoration in _INTERFACE_WORDS.items():
            if word in qualifiers.layout:
                assembly.decorate(target, decoration, member=member)
    elif space in _WITH_LOCATIONS and member is None:
        numbers = {"location": "Location"}
    elif space in (Space.STORAGE, Space.PHYSICAL, Space.HANDLE):
        flags = _MEMORY_FLAGS
        if "volatile" in qualifiers.flags:
            assembly.decorate(target, "Volatile", member=member)
    if space in (Space.UNIFORM, Space.STORAGE, Space.HANDLE) and member is None:
        numbers = _BINDING_NUMBERS
    for flag, decoration in flags.items():
        if flag in qualifiers.flags and not (decoration == "Restrict" and member is not None):
            assembly.decorate(target, decoration, member=member)
    for word, decoration in numbers.items():
        number = qualifiers.layout.get(word)
        if member is not None and word in ("xfb_buffer", "xfb_stride"):  # the block's variable has them
            continue
        if number is not None and not (builtin and word == "location") and (number or word != "stream"):
            assembly.decorate(target, decoration, number, member=member)


def _numbered_builtin(number: int | None) -> str:
    name = next((name for name, term in terms()["BuiltIn"].items() if term.number == number), "")
    if number is not None and not name:
        raise UnsupportedError(f"the built-in with the number {number}")
    return name


def require_for_builtin(assembly: Assembly, builtin: str, stage: Stage | None) -> None:
    """What the grammar's own lists leave to the stage, or to whether a block's member is used."""
    if builtin in ("ClipDistance", "CullDistance"):
        assembly.require(builtin)
    elif builtin == "PointSize" and stage in (Stage.GEOMETRY, Stage.TESS_CONTROL, Stage.TESS_EVALUATION):
        assembly.require("GeometryPointSize" if stage is Stage.GEOMETRY else "TessellationPointSize")
    elif builtin in ("Layer", "ViewportIndex") and stage in (Stage.VERTEX, Stage.TESS_CONTROL, Stage.TESS_EVALUATION):
        own = "ShaderLayer" if builtin == "Layer" else "ShaderViewportIndex"
        assembly.require(own if assembly.version >= (1, 5) else "ShaderViewportIndexLayerEXT")
