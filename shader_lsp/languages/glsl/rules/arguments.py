"""What a call asks of its arguments besides their types. For a built-in, the parameter's name selects the rule."""

import re
from collections.abc import Callable

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.lvalues import path_of, qualifiers_of, storage_of
from shader_lsp.languages.glsl.rules import builtin_calls
from shader_lsp.languages.glsl.rules.locations import location_key
from shader_lsp.languages.glsl.rules.resources import format_in
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.tables.words import constructs
from shader_lsp.languages.glsl.types.traits import is_handle, is_storage_image
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Parameter, Phase
from shader_lsp.semantics.model.tree import Expression
from shader_lsp.semantics.model.types import INT64, UINT64, Dimension, Image, Numeric, innermost, is_error
from shader_lsp.semantics.model.values import components
from shader_lsp.source import codes

_SHARED_MEMORY = (Storage.BUFFER, Storage.WORKGROUP, Storage.TASK_PAYLOAD, None)
_KEPT_QUALIFIERS = ("readonly", "writeonly", "coherent", "volatile")
_LOCATED = {
    "payload": Storage.RAY_PAYLOAD,
    "callable": Storage.CALLABLE_DATA,
    "attributes": Storage.HIT_OBJECT_ATTRIBUTE,
}


def check_call(context: Context, call: tree.Call) -> None:
    function = call.function
    for parameter, argument in zip(function.parameters, call.operands, strict=False):
        if "constant" in parameter.qualifiers.flags and argument.phase is Phase.RUNTIME:
            message = f"'{parameter.name}' of '{function.name}' must be a constant expression"
            context.report(codes.NOT_CONSTANT, argument, message)
        elif not isinstance(argument.type, Numeric) and is_handle(innermost(argument.type)):
            _check_resource(context, function, parameter, argument)
        elif function.operation and parameter.name in _RULES and not is_error(argument.type):
            _RULES[parameter.name](context, function, parameter, argument)
    if not function.operation:
        return
    if not call.operands:
        builtin_calls.check_place(context, call)
    elif function.parameters[-1].name.startswith("semantics"):
        names = (parameter.name for parameter in function.parameters)
        builtin_calls.check_memory_semantics(context, call, dict(zip(names, call.operands, strict=False)))
    if "needs" in function.tags:
        context.require(call, function.tags["needs"], function.name)
    if (
        "derivatives" in function.tags
        and context.stage is not Stage.FRAGMENT
        and context.is_whole_shader
        and context.has_extension("KHR_compute_shader_derivatives")
    ):
        context.summary.derivatives.append(context.span(call))


def _reject(context: Context, argument: Expression, message: str) -> None:
    context.report(glsl_codes.INVALID_ARGUMENT, argument, message)


def _check_resource(context: Context, function: Function, parameter: Parameter, argument: Expression) -> None:
    if not function.operation:
        check_not_combined(context, argument)
    if (given := qualifiers_of(argument)) is None:
        return
    kept = _KEPT_QUALIFIERS[:2] if function.operation else _KEPT_QUALIFIERS
    if lost := next((word for word in kept if word in given.flags - parameter.qualifiers.flags), None):
        _reject(context, argument, f"this is '{lost}', but the parameter of '{function.name}' is not")
    elif is_storage_image(image := innermost(argument.type)):
        _check_format(context, function, parameter, argument, format_in(given.layout))
    elif (
        "Gather" in function.name and isinstance(image, Image) and (image.is_depth or image.dimension is Dimension.RECT)
    ):
        context.require(argument, "gather-options")


def _check_format(
    context: Context, function: Function, parameter: Parameter, image: Expression, format_: str | None
) -> None:
    if context.has_extension("ARB_bindless_texture"):
        return
    if function.name.startswith("imageAtomic") and function.operation:
        is_formatted = format_ is not None and re.fullmatch(r"r(32|64)(f|u?i)|size1x32", format_)
        if not is_formatted:
            message = f"'{function.name}' needs an image with one 32-bit or 64-bit channel, such as 'r32ui'"
            context.report(glsl_codes.INVALID_FORMAT, image, message)
    elif format_ and not function.operation and "writeonly" not in parameter.qualifiers.flags:
        message = f"a parameter cannot carry the format '{format_}', so it can take this image only as 'writeonly'"
        context.report(glsl_codes.INVALID_FORMAT, image, message)


def check_not_combined(context: Context, value: Expression) -> None:
    if isinstance(value, tree.Construct) and isinstance(value.type, Image):
        message = f"a {context.quoted(value.type)} can be built only as the argument of a built-in function"
        context.report(codes.INVALID_CONSTRUCTOR, value, message)


def _offset(context: Context, function: Function, parameter: Parameter, argument: Expression) -> None:
    if "Gather" in function.name:
        if argument.phase is Phase.RUNTIME:
            context.require(argument, "gather-offset")
    elif function.parameters[0].name == "sampler" and argument.constant is not None:
        least, most = builtins.limit("gl_MinProgramTexelOffset"), builtins.limit("gl_MaxProgramTexelOffset")
        if not all(least <= each <= most for each in components(argument.constant)):
            message = f"a texel offset must be from {least} to {most} (see 'gl_MaxProgramTexelOffset')"
            context.report(glsl_codes.RESOURCE_LIMIT, argument, message)


def _component(context: Context, function: Function, parameter: Parameter, argument: Expression) -> None:
    if context.require(argument, "gather-options") and argument.constant not in (None, 0, 1, 2, 3):
        _reject(context, argument, "the component must be 0, 1, 2 or 3")


def _cluster_size(context: Context, function: Function, parameter: Parameter, argument: Expression) -> None:
    size = argument.constant
    if isinstance(size, int) and size.bit_count() != 1:
        _reject(context, argument, "the size of a cluster must be a power of two")


def _interpolant(context: Context, function: Function, parameter: Parameter, argument: Expression) -> None:
    while isinstance(argument, tree.Convert):
        argument = argument.operand
    if storage_of(argument) is not Storage.INPUT:
        _reject(context, argument, f"'{function.name}' needs an input of the shader, or a part of one")
    elif any(isinstance(part, tree.Swizzle) for part in path_of(argument)) and context.version.is_es:
        context.require(argument, "interpolant-swizzle")


def _memory(context: Context, function: Function, parameter: Parameter, argument: Expression) -> None:
    storage, qualifiers = storage_of(argument), qualifiers_of(argument)
    if storage not in _SHARED_MEMORY and not (qualifiers and "taskNV" in qualifiers.flags):
        _reject(context, argument, f"'{function.name}' works only on 'buffer' and 'shared' memory")
    elif argument.type in (INT64, UINT64) and not any(each.name == "scope" for each in function.parameters):
        context.require(argument, "atomic-int64", context.quoted(argument.type))


def _location(context: Context, function: Function, parameter: Parameter, argument: Expression) -> None:
    storage, location = _LOCATED[parameter.name], argument.constant
    is_known = context.is_whole_shader and not context.item.lacks_context and function.name.endswith("EXT")
    if is_known and location is not None and not context.environment.state(location_key(storage, location)):
        _reject(context, argument, f"no '{storage.value}' variable above has 'location = {location}'")


def _value(context: Context, function: Function, parameter: Parameter, argument: Expression) -> None:
    type_ = argument.type
    if function.name.startswith("subgroup") and isinstance(type_, Numeric):
        construct = f"subgroup-{'float' if type_.scalar.is_float else 'int'}{type_.scalar.bits}"
        if construct in constructs():
            context.require(argument, construct, context.quoted(type_))


_RULES: dict[str, Callable[[Context, Function, Parameter, Expression], None]] = {
    "offset": _offset,
    "component": _component,
    "clusterSize": _cluster_size,
    "interpolant": _interpolant,
    "mem": _memory,
    "buf": _memory,
    "value": _value,
    **dict.fromkeys(_LOCATED, _location),
}
