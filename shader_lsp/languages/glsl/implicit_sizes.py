"""A block's array with no size, unless a buffer sizes it, has as many elements as its highest constant index needs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.summary import Summary
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import Array, Member, Struct

_WAITING = "#blocks with implicit sizes"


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
    waiting = context.environment.get(_WAITING)
    context.environment.set(_WAITING, (*(waiting if isinstance(waiting, tuple) else ()), (block, unsized)))
    return _sized(block, dict.fromkeys(unsized, 1))


def sized_blocks(items: Iterable[CheckedItem], state: Mapping[str, object]) -> list[Block]:
    if not isinstance(waiting := state.get(_WAITING), tuple):
        return []
    lengths: dict[str, int] = {}
    for checked in items:
        for key, index in checked.summary.highest_indices.items() if isinstance(checked.summary, Summary) else ():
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
