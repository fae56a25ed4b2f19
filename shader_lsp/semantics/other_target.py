"""What changes in a block if the target, which was only guessed, is the other one."""

from dataclasses import replace
from itertools import islice

from shader_lsp.semantics.layout import Layout, Rules, descend, layout_of
from shader_lsp.semantics.model.symbols import Block, OtherTarget
from shader_lsp.source.phrases import counted

_MEMBERS_COMPARED = 2000


def with_other_target(block: Block, guessed: str, other: str, rules: Rules) -> Block:
    """The block as it is, if the two targets agree on it."""
    first, *rest = _differences(block, rules) or [""]
    if not first:
        return block
    more = f", and there {'is' if len(rest) == 1 else 'are'} {counted(len(rest), 'more difference')}" if rest else ""
    remark = f"This is for {guessed}. On {other}, {first}{more}."
    return replace(block, remark=remark, other_target=OtherTarget(other, rules))


def _differences(block: Block, rules: Rules) -> list[str]:
    ours, theirs = (layout_of(block.struct, each, block.is_row_major) for each in (block.rules, rules))
    found = []
    for (path, here), (_, there) in islice(zip(descend(ours), descend(theirs), strict=True), _MEMBERS_COMPARED):
        name = ".".join(member.name for member in (*path, here.member) if member.name)
        if not (here.member.name and (here.size or here.layout.array_stride)):
            continue  # it holds nothing, or its members speak for it
        if here.offset != there.offset:
            found.append(f"'{name}' is at offset {there.offset}, not {here.offset}")
        elif here.bit_offset != there.bit_offset:
            found.append(f"'{name}' starts at bit {there.bit_offset}, not {here.bit_offset}")
        elif _strides(here.layout) != _strides(there.layout):
            found.append(f"'{name}' has another stride, and takes {there.size} bytes, not {here.size}")
    if block.kind == "structured buffer" and ours.size != theirs.size:
        found.append(f"an element takes {theirs.size} bytes, not {ours.size}")
    return found


def _strides(layout: Layout) -> tuple[int | None, ...]:
    return (layout.array_stride, *_strides(layout.element)) if layout.element else (layout.matrix_stride,)
