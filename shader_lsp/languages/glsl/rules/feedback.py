"""Transform feedback: the buffer, offset and stride of each captured output, and its stream."""

from collections.abc import Iterator

from shader_lsp.languages.glsl import builtins
from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import MODES, Context, Layout, defaults_key
from shader_lsp.languages.glsl.declared import Declared, Place
from shader_lsp.languages.glsl.summary import Claim
from shader_lsp.languages.glsl.type_traits import has_open_size
from shader_lsp.semantics.layout import Rules, layout_of, round_up
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import Type, is_error
from shader_lsp.source.problems import Problem
from shader_lsp.syntax.nodes import Node

_PACKED = Rules("transform feedback", aligns_vectors=False)


def check_feedback(context: Context, declared: Declared) -> None:
    if declared.storage is not Storage.OUTPUT or declared.place is Place.MEMBER or is_error(declared.type):
        return
    if not any(key.startswith(("xfb_", "stream")) for each in (declared, *declared.members) for key in each.layout):
        return
    settled = {"xfb_buffer": 0, "stream": 0, **context.layout_state(defaults_key(Storage.OUTPUT)), **declared.layout}
    buffer = settled["xfb_buffer"] or 0
    _check_stride(context, declared, buffer)
    following = declared.layout.get("xfb_offset")
    if not declared.members and following is not None:
        _capture(context, declared, buffer, following)
    for member in declared.members:
        for key in ("xfb_buffer", "stream"):
            if member.layout.get(key, settled[key]) != settled[key]:
                _reject_feedback(
                    context, member.place_of(key), f"'{key}' must be that of the block, which is {settled[key]}"
                )
        _check_stride(context, member, buffer)
        offset = member.layout.get("xfb_offset")
        if offset is None and following is not None:
            offset = round_up(following, _size_and_align(member.type)[1])
        if offset is not None:
            end = _capture(context, member, buffer, offset)
            following = None if following is None else end


def stride_problems(modes: Layout, claims: list[Claim]) -> Iterator[Problem]:
    for claim in claims:
        if (stride := modes.get(claim.space.replace("buffer", "xfb_stride"))) is not None and claim.end > stride:
            message = f"'{claim.name}' ends at byte {claim.end}, but the stride of {claim.space} is {stride}"
            yield Problem(glsl_codes.INVALID_FEEDBACK, message, claim.span)


def _reject_feedback(context: Context, where: Node, message: str) -> None:
    context.report(glsl_codes.INVALID_FEEDBACK, where, message)


def _check_stride(context: Context, declared: Declared, buffer: int) -> None:
    if (stride := declared.layout.get("xfb_stride")) is None:
        return
    key, where = f"xfb_stride {buffer}", declared.place_of("xfb_stride")
    most = 4 * builtins.limit("gl_MaxTransformFeedbackInterleavedComponents")
    if (earlier := context.layout_state(MODES).get(key)) not in (None, stride):
        _reject_feedback(context, where, f"the stride of buffer {buffer} is already {earlier}")
        return
    context.add_mode(key, stride)
    if stride > most:
        message = f"'xfb_stride' can be at most {most} (see 'gl_MaxTransformFeedbackInterleavedComponents')"
        context.report(glsl_codes.RESOURCE_LIMIT, where, message)


def _capture(context: Context, declared: Declared, buffer: int, offset: int) -> int:
    """Gives the offset at which it ends."""
    size, align = _size_and_align(declared.type)
    where = declared.place_of("xfb_offset")
    if has_open_size(declared.type):
        if not declared.is_builtin:
            _reject_feedback(context, where, "an array that is captured needs a size")
    elif offset % align:
        _reject_feedback(
            context, where, f"offset {offset} is misaligned: {context.quoted(declared.type)} aligns to {align}"
        )
    else:
        space, span = f"buffer {buffer}", context.span(where)
        claim = Claim(space, offset, offset + size, declared.name.text, span, kind=glsl_codes.INVALID_FEEDBACK)
        context.summary.byte_ranges.append(claim)
    return offset + size


def _size_and_align(type_: Type) -> tuple[int, int]:
    layout = layout_of(type_, _PACKED)
    return layout.size, layout.align
