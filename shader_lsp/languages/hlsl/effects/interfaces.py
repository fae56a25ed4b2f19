"""What FXC asks of the semantics of an entry point."""

from collections.abc import Iterator

from shader_lsp.languages.hlsl.declarations.annotations import split_semantic
from shader_lsp.languages.hlsl.rules.availability import stage_name
from shader_lsp.languages.hlsl.rules.interfaces import Value, parameter_values, passes, result_values
from shader_lsp.languages.hlsl.rules.unknown_semantics import is_unknown
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types import traits
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Function, Parameter
from shader_lsp.semantics.model.types import Numeric, innermost, is_opaque
from shader_lsp.source.spans import Span

_MODERN_NAMES = {"position": "sv_position", "color": "sv_target", "depth": "sv_depth"}
# What Direct3D 9 needs each stage to write, with all four components.
_NEEDED = {Stage.VERTEX: ("sv_position", "POSITION"), Stage.FRAGMENT: ("sv_target", "COLOR")}
_DIRECT3D_9_NAMES = frozenset(
    "position positiont blendweight blendindices normal psize texcoord tangent binormal tessfactor color fog depth"  # noqa: SIM905
    " sample vpos vface diffuse specular".split()
)


def is_uniform(parameter: Parameter) -> bool:
    """Whether the effect gives its value, and not the pipeline."""
    element = innermost(parameter.type)
    is_resource = is_opaque(element) and bool(objects.tag_of(element, "register") or objects.tag_of(element, "effect"))
    return is_resource or "uniform" in parameter.qualifiers.flags


def _values(function: Function, *, is_output: bool) -> list[Value]:
    values = list(result_values(function)) if is_output else []
    for each in function.parameters:
        if not is_uniform(each) and passes(each, is_output=is_output):
            values += parameter_values(each)
    return values


def _key(value: Value) -> tuple[str, int]:
    name, index = split_semantic(value.qualifiers.semantic)
    return _MODERN_NAMES.get(name, name), index


def _is_of_direct3d_9(semantic: str) -> bool:
    name = split_semantic(semantic)[0].removesuffix("_centroid").rstrip("0123456789")
    return name in _DIRECT3D_9_NAMES or name.startswith("sv_")


def interface_faults(function: Function, stage: Stage, *, is_direct3d_9: bool) -> Iterator[tuple[str, Span | None]]:
    """Each with the member that it is about, if it is about one."""
    inputs, outputs = (_values(function, is_output=each) for each in (False, True))
    shader = f"a {stage_name(stage)} shader"
    for role, values in (("an input", inputs), ("an output", outputs)):
        for value in values:
            semantic, what = value.qualifiers.semantic, f"'{value.name}'" if value.name else "the result"
            if not semantic:
                yield f"{what} needs a semantic, as it is {role} of {shader}", value.span
            elif is_unknown(semantic):
                yield f"'{semantic}' is not a system value", value.span
            elif is_direct3d_9 and not _is_of_direct3d_9(semantic):
                yield f"before shader model 4, there is no semantic '{semantic}'", value.span
    written: set[tuple[str, int]] = set()
    for value in (each for each in outputs if each.qualifiers.semantic and stage in _NEEDED):
        semantic, key = value.qualifiers.semantic, _key(value)
        if stage is Stage.FRAGMENT and not key[0].startswith("sv_"):
            yield f"'{semantic}' cannot be an output of {shader}", value.span
        elif (own := split_semantic(semantic)) in written:
            yield f"'{semantic}' is written twice", value.span
        else:
            written.add(own)
            is_short = isinstance(value.type, Numeric) and value.type.components < 4
            if is_direct3d_9 and is_short and key == (_NEEDED[stage][0], 0):
                yield f"before shader model 4, '{semantic}' needs four components", value.span
    if is_direct3d_9 and stage in _NEEDED and _is_whole(function, outputs):
        name, spelling = _NEEDED[stage]
        if (name, 0) not in map(_key, outputs):
            yield f"before shader model 4, {shader} must write '{spelling}'", None


def _is_whole(function: Function, outputs: list[Value]) -> bool:
    """Whether all of its outputs are known, and have no fault that has been told."""
    is_named = all(each.qualifiers.semantic and not is_unknown(each.qualifiers.semantic) for each in outputs)
    return is_named and not any(map(traits.is_unknown, (function.result, *function.key[1])))
