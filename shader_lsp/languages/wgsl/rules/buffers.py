"""The rules of `buffer`, the type of raw bytes that `bufferView` and `bufferArrayView` look into."""

from collections.abc import Iterator

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.blocks import add_struct_blocks
from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.checking.summary import Summary
from shader_lsp.languages.wgsl.types.memory_views import origin_of
from shader_lsp.languages.wgsl.types.names import BUFFER, OverrideArray
from shader_lsp.languages.wgsl.types.traits import buffer_size, has_atomic, has_bool, is_buffer, is_plain, layout
from shader_lsp.semantics.layout import is_runtime_sized
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import Pointer, Type
from shader_lsp.source import codes
from shader_lsp.source.problems import Problem


def buffer_argument(argument: Expression, wanted: Type) -> Expression | None:
    """A pointer to a buffer may be passed as one to a smaller or unsized buffer."""
    given = argument.type
    if not (isinstance(given, Pointer) and isinstance(wanted, Pointer) and is_buffer(given.pointee)):
        return None
    size, wanted_size = buffer_size(given.pointee), buffer_size(wanted.pointee)
    fits = wanted.pointee == BUFFER or (size is not None and wanted_size is not None and wanted_size <= size)
    return argument if fits and (given.space, given.access) == (wanted.space, wanted.access) else None


def check_view(context: Context, call: tree.Call, viewed: Type) -> None:
    name = call.function.name
    if not is_plain(viewed) or isinstance(viewed, OverrideArray) or has_bool(viewed) or has_atomic(viewed):
        message = f"'{name}' cannot give {context.quoted(viewed)}: the host must be able to share it, with no atomics"
        context.report(codes.INVALID_TYPE, call, message)
    elif name == "bufferArrayView" and not is_runtime_sized(viewed):
        context.report(codes.INVALID_TYPE, call, f"'{name}' needs a type that ends with a runtime-sized array")
    elif error := _error(call, viewed):
        context.report_value(call, f"in '{name}', {error}", wgsl_codes.INVALID_ARGUMENT)
    else:
        add_struct_blocks(context, viewed)
        if origin := origin_of(call, context.summary.pointers):
            sizes = context.summary.view_sizes
            sizes[origin.variable] = max(sizes.get(origin.variable, 0), _bytes_needed(call, viewed))


def small_buffer_problems(summaries: dict[str, Summary]) -> Iterator[Problem]:
    """A buffer that is passed to a function must be large enough for the views that are taken of it there."""
    needs = {variable: size for summary in summaries.values() for variable, size in summary.view_sizes.items()}
    for summary in summaries.values() if needs else ():
        for function, arguments in summary.pointer_calls:
            parameters = summaries[function.name].parameters
            for position, (variable, _), span in arguments:
                needed = needs.get(parameters[position], 0)
                size = buffer_size(variable.type.pointee if isinstance(variable.type, Pointer) else variable.type)
                if size is not None and size < needed:
                    message = f"'{function.name}' views {needed} bytes of this buffer, which has {size}"
                    yield Problem(wgsl_codes.INVALID_ARGUMENT, message, span)
                elif isinstance(variable.type, Pointer):
                    needs[variable] = max(needs.get(variable, 0), needed)


def _head_and_stride(viewed: Type) -> tuple[int, int]:
    """The bytes before a runtime-sized array, and those of one element; or the size of any other type, and 0."""
    found = layout(viewed)
    if not is_runtime_sized(viewed):
        return found.size, 0
    if found.array_stride:
        return 0, found.array_stride
    return found.members[-1].offset, found.members[-1].layout.array_stride or 0


def _constants(call: tree.Call) -> tuple[int | None, int | None]:
    """The offset and the size, where they are given and known."""
    offset, size, *_ = [each.constant if isinstance(each.constant, int) else None for each in call.operands[1:]] + [
        None
    ]
    return offset, size


def _bytes_needed(call: tree.Call, viewed: Type) -> int:
    offset, size = _constants(call)
    return (offset or 0) + (size or sum(_head_and_stride(viewed)))


def _error(call: tree.Call, viewed: Type) -> str:
    (offset, size), (head, stride), align = _constants(call), _head_and_stride(viewed), layout(viewed).align
    if offset is not None and (offset < 0 or offset % align):
        return f"the offset must be a multiple of {align} and not negative, but is {offset}"
    if size is not None and (size < head + stride or (size - head) % (stride or 1)):
        before = f"{head} bytes and " if head else ""
        return f"the size must cover {before}one or more whole elements of {stride} bytes, but is {size}"
    pointer = call.operands[0].type
    available = buffer_size(pointer.pointee) if isinstance(pointer, Pointer) else None
    if available is not None and (needed := _bytes_needed(call, viewed)) > available:
        return f"the view needs {needed} bytes, but the buffer has {available}"
    return ""
