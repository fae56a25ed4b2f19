"""Inputs and outputs that have an element for each vertex or primitive, and the layout that says how many."""

from collections.abc import Iterable, Set

from shader_lsp.languages.glsl import builtins
from shader_lsp.languages.glsl.context import MODES, Context
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Variable

PRIMITIVE_VERTICES = {"points": 1, "lines": 2, "lines_adjacency": 4, "triangles": 3, "triangles_adjacency": 6}

_PER_PRIMITIVE = ("gl_PrimitivePointIndicesEXT", "gl_PrimitiveLineIndicesEXT", "gl_PrimitiveTriangleIndicesEXT")
_PER_VERTEX = (
    "gl_in",
    "gl_out",
    "gl_MeshVerticesEXT",
    "gl_MeshVerticesNV",
    "gl_MeshPrimitivesEXT",
    "gl_MeshPrimitivesNV",
)


def is_per_vertex(flags: Iterable[str]) -> bool:
    return any(flag.startswith("pervertex") for flag in flags)


def sizing_of(stage: Stage | None, storage: Storage, flags: Set[str], name: str) -> str | None:
    """What gives the outer size: "primitive", "patch", "triangle" or a layout name. None if it is no such array."""
    if name in _PER_PRIMITIVE:
        return "max_primitives"
    is_block = name.startswith(("gl_Per", "gl_MeshPer")) or name in _PER_VERTEX
    if (name.startswith("gl_") and not is_block) or "patch" in flags or "taskNV" in flags:
        return None
    if storage is Storage.INPUT:
        if stage is Stage.FRAGMENT:
            return "triangle" if is_per_vertex(flags) else None
        if stage is Stage.GEOMETRY:
            return "primitive"
        return "patch" if stage in (Stage.TESS_CONTROL, Stage.TESS_EVALUATION) else None
    if storage is Storage.OUTPUT and stage is Stage.MESH:
        is_per_primitive = any(flag.startswith("perprimitive") for flag in flags)
        return "max_primitives" if is_per_primitive or (is_block and "Primitive" in name) else "max_vertices"
    return "vertices" if storage is Storage.OUTPUT and stage is Stage.TESS_CONTROL else None


def sizing_of_variable(context: Context, variable: Variable) -> str | None:
    return sizing_of(context.stage, variable.qualifiers.storage, variable.qualifiers.flags, variable.name)


def expected_length(context: Context, sizing: str | None) -> int | None:
    """None until a layout says."""
    if sizing == "primitive":
        modes = context.layout_state(f"{MODES} in")
        return next((count for name, count in PRIMITIVE_VERTICES.items() if name in modes), None)
    if sizing == "patch":
        return builtins.limit("gl_MaxPatchVertices")
    return 3 if sizing == "triangle" else context.layout_state(MODES).get(sizing) if sizing else None
