"""The types and qualifiers that a stage's inputs and outputs may have, and their capture by transform feedback."""

from collections.abc import Callable, Iterator

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import MODES, Context, Layout, defaults_key
from shader_lsp.languages.glsl.checking.declared import Declared, Place
from shader_lsp.languages.glsl.checking.summary import Claim, Summary
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.types.implicit_sizes import is_per_vertex
from shader_lsp.languages.glsl.types.names import LongVector
from shader_lsp.languages.glsl.types.traits import has_open_size
from shader_lsp.semantics.layout import Rules, layout_of, round_up
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import (
    BOOL,
    DOUBLE,
    Array,
    Matrix,
    Numeric,
    Scalar,
    Struct,
    Type,
    contains,
    innermost,
    is_error,
)
from shader_lsp.source.problems import Fix, Note, Problem
from shader_lsp.syntax.nodes import Node, is_written

_COLORS = ("gl_FragColor", "gl_FragData")


def check_interface(context: Context, declared: Declared) -> None:
    if not declared.is_interface or declared.is_builtin or is_error(declared.type):
        return
    is_input = declared.storage is Storage.INPUT
    problem = _type_problem(context, declared.type)
    if context.stage is Stage.VERTEX and is_input:
        problem = problem or _vertex_input_problem(context, declared)
    elif context.stage is Stage.FRAGMENT and not is_input:
        problem = problem or _fragment_output_problem(context, declared)
    else:
        problem = problem or _varying_problem(context, declared)
    if problem:
        context.report(glsl_codes.INVALID_INTERFACE, declared.name, problem)
    elif _holds(declared.type, lambda scalar: scalar.is_integer):
        context.require(declared.name, "integer-interface")


def _holds(type_: Type, test: Callable[[Scalar], bool]) -> bool:
    return contains(type_, lambda part: isinstance(part, Numeric) and test(part.scalar))


def _type_problem(context: Context, type_: Type) -> str:
    if _holds(type_, lambda scalar: scalar is BOOL):
        return "an input or output cannot be or hold a 'bool'"
    if _holds(type_, lambda scalar: bool(scalar.flavor)):
        return "an input or output cannot be or hold a 'bfloat16_t' or an 8-bit float"
    if contains(type_, lambda part: isinstance(part, LongVector)):
        return "an input or output cannot be or hold a long vector"
    return ""


def _vertex_input_problem(context: Context, declared: Declared) -> str:
    if isinstance(innermost(declared.type), Struct):
        return "a vertex input cannot be a struct"
    if tokens := declared.written.of_group("interpolation", "auxiliary"):
        return f"a vertex input cannot be '{tokens[0].text}'"
    if isinstance(declared.type, Array):
        context.require(declared.name, "vertex-input-array")
    if _holds(declared.type, lambda scalar: scalar is DOUBLE):
        context.require(declared.name, "vertex-input-double")
    return ""


def _fragment_output_problem(context: Context, declared: Declared) -> str:
    element = innermost(declared.type)
    if isinstance(element, Struct | Matrix) or _holds(element, lambda scalar: scalar.bits == 64):
        return f"a fragment output cannot be {context.quoted(element)}"
    if tokens := declared.written.of_group("interpolation", "auxiliary", "rate"):
        return f"a fragment output cannot be '{tokens[0].text}'"
    if isinstance(declared.type, Array) and isinstance(declared.type.element, Array):
        context.require(declared.name, "nested-interface", "an array of arrays")
    return ""


def _varying_problem(context: Context, declared: Declared) -> str:
    is_input, stage = declared.storage is Storage.INPUT, context.stage
    if "patch" in declared.flags:
        if stage is (Stage.TESS_CONTROL if is_input else Stage.TESS_EVALUATION):
            return f"a {stage.words} shader cannot have a 'patch' {'input' if is_input else 'output'}"
        if tokens := declared.written.of_group("interpolation"):
            return f"'patch' cannot be combined with '{tokens[0].text}'"
    has_none = stage in (Stage.COMPUTE, Stage.TASK) or (stage is Stage.MESH and is_input)
    if stage and has_none and "taskNV" not in declared.flags:
        return f"a {stage.words} shader has no '{declared.storage.value}' variables"
    if stage in (Stage.VERTEX, Stage.FRAGMENT) and declared.place is Place.VARIABLE:
        _check_nesting(context, declared)
        if stage is Stage.FRAGMENT:
            _check_flat(context, declared)
    elif stage is Stage.FRAGMENT:
        for member in declared.members:
            if _needs_flat(context, member.type, member.flags | declared.flags) and not member.is_builtin:
                message = f"{context.quoted(member.type)} cannot be interpolated, so this member should be 'flat'"
                context.report(glsl_codes.MISSING_FLAT, member.name, message)
    return ""


def _check_nesting(context: Context, declared: Declared) -> None:
    type_, element, what = declared.type, innermost(declared.type), ""
    if isinstance(element, Struct) and not context.require(declared.name, "struct-interface"):
        return
    if isinstance(type_, Array) and isinstance(type_.element, Array | Struct) and not is_per_vertex(declared.flags):
        what = "an array of arrays" if isinstance(type_.element, Array) else "an array of structs"
    elif isinstance(element, Struct) and any(isinstance(each.type, Array | Struct) for each in element.members):
        what = "a struct that holds an array or a struct"
    if what:
        context.require(declared.name, "nested-interface", what)


def _needs_flat(context: Context, type_: Type, flags: set[str]) -> bool:
    if flags & {"flat", "__explicitInterpAMD", "perprimitiveEXT", "perprimitiveNV"} or is_per_vertex(flags):
        return False
    return context.allows("integer-interface") and _holds(type_, lambda each: each.is_integer or each is DOUBLE)


def _check_flat(context: Context, declared: Declared) -> None:
    if _needs_flat(context, declared.type, declared.flags - {"perprimitiveEXT", "perprimitiveNV"}):
        message = f"{context.quoted(declared.type)} cannot be interpolated, so this input must be 'flat'"
        fix = None
        if is_written(word := declared.written.storage_word) and not declared.written.of_group(
            "interpolation", "auxiliary"
        ):
            fix = Fix("Make it 'flat'", context.span(word), word.text, f"flat {word.text}")
        context.report(glsl_codes.INVALID_INTERFACE, declared.name, message, fix=fix)


def mixed_output_problems(summaries: list[Summary]) -> Iterator[Problem]:
    """A fragment shader writes its colours in one way only."""
    if not any(name in summary.used for summary in summaries for name in _COLORS):
        return
    uses = {name: span for summary in reversed(summaries) for name, span in summary.used.items()}
    legacy = next(filter(uses.__contains__, _COLORS))
    if other := next(
        (name for name in uses if name != legacy and (name in _COLORS or not name.startswith("gl_"))), None
    ):
        message = f"a shader cannot use both '{legacy}' and '{other}'"
        yield Problem(
            glsl_codes.INVALID_INTERFACE, message, uses[legacy], (Note(f"'{other}' is used here", uses[other]),)
        )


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
