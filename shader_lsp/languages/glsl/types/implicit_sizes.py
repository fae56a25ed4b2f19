"""Arrays whose size is implied: by the highest constant index in a block, or by a stage's count of vertices."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace

from shader_lsp.languages.glsl.checking.context import MODES, Context
from shader_lsp.languages.glsl.checking.summary import Summary
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Block, Variable
from shader_lsp.semantics.model.types import Array, Member, Struct
from shader_lsp.source.environment import Key

_WAITING = Key[tuple[tuple[Block, tuple[Member, ...]], ...]]("blocks with implicit sizes")


def index_key(member: Member) -> str:
    """Its key in `Summary.highest_indices`."""
    return f"{member.qualifiers.storage.value} {member.owner}.{member.name}"


def sizes_last_member(context: Context, storage: Storage | None) -> bool:
    """Whether the buffer gives the length of a last member that has none."""
    is_open_uniform = storage is Storage.UNIFORM and context.has_extension("EXT_uniform_buffer_unsized_array")
    return storage is Storage.BUFFER or is_open_uniform


def add_block(context: Context, block: Block, storage: Storage) -> Block:
    """One with such arrays waits until all items are checked. Gives it with the least sizes that it can have."""
    members = block.struct.members[: -1 if sizes_last_member(context, storage) else None]
    unsized = tuple(each for each in members if isinstance(each.type, Array) and each.type.length is None)
    if not unsized:
        context.result.blocks.append(block)
        return block
    waiting = context.environment.state(_WAITING) or ()
    context.environment.set_state(_WAITING, (*waiting, (block, unsized)))
    return _sized(block, dict.fromkeys(unsized, 1))


def sized_blocks(items: Iterable[CheckedItem[Summary]], state: Mapping[str, object]) -> list[Block]:
    if not (waiting := _WAITING.read(state)):
        return []
    lengths: dict[str, int] = {}
    for checked in items:
        for key, index in checked.summary.highest_indices.items() if checked.summary else ():
            lengths[key] = max(lengths.get(key, 1), index + 1)
    # In a buffer reference, which has no variable, glslang leaves room for one element whatever the indices are.
    return [
        _sized(block, {each: lengths.get(index_key(each), 1) if block.variable else 1 for each in unsized})
        for block, unsized in waiting
    ]


def _sized(block: Block, lengths: Mapping[Member, int]) -> Block:
    copies = {
        member: replace(member, type=replace(member.type, length=length))
        for member, length in lengths.items()
        if isinstance(member.type, Array)
    }
    struct = replace(block.struct, members=tuple(copies.get(member, member) for member in block.struct.members))
    resized: dict[object, Struct | Member] = {block.struct: struct}
    resized.update(copies.items())
    return replace(block, struct=struct, resized=resized)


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
        modes = context.layout_state(MODES.of("in"))
        return next((count for name, count in PRIMITIVE_VERTICES.items() if name in modes), None)
    if sizing == "patch":
        return builtins.limit("gl_MaxPatchVertices")
    return 3 if sizing == "triangle" else context.layout_state(MODES).get(sizing) if sizing else None
