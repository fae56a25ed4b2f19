"""What a hull shader's patch constant function, and a domain shader, must have in common with the domain."""

from collections.abc import Iterator

from shader_lsp.languages.hlsl.codes import INVALID_SEMANTIC
from shader_lsp.languages.hlsl.declarations.annotations import split_semantic
from shader_lsp.languages.hlsl.rules.interfaces import Value, parameter_values, result_values, rows_of
from shader_lsp.languages.hlsl.types.traits import is_unknown
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.types import Opaque, Scalar, innermost
from shader_lsp.source.codes import INVALID_ENTRY_POINT
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span

_FACTORS = {"isolines": ("isoline", 2, 0), "triangles": ("tri", 3, 1), "quads": ("quad", 4, 2)}


def tessellation_problems(entry: EntryPoint, name: Span) -> Iterator[Problem]:
    """As Direct3D has them."""
    function = entry.patch_function if entry.stage is Stage.TESS_CONTROL else entry.function
    if function is None or any(map(is_unknown, (function.result, *function.key[1]))):
        return
    if entry.stage is Stage.TESS_CONTROL:
        yield from _parameter_problems(entry, function, name)
        values = [
            *result_values(function),
            *(v for p in function.parameters if p.is_written for v in parameter_values(p)),
        ]
        for each in values:
            if not each.qualifiers.semantic and not each.qualifiers.builtin:
                message = f"'{each.name or function.name}' needs a semantic, as it is an output of '{function.name}'"
                yield Problem(INVALID_SEMANTIC, message, each.span or name)
    else:
        values = [each for parameter in function.parameters for each in parameter_values(parameter)]
    for domain, *counts in (_FACTORS[each] for each in entry.modes if each in _FACTORS):
        for semantic, count in zip(("SV_TessFactor", "SV_InsideTessFactor"), counts, strict=True):
            found = [each for each in values if split_semantic(each.qualifiers.semantic)[0] == semantic.lower()]
            if (found or entry.stage is Stage.TESS_CONTROL) and not _fits(found, count):
                wanted = f"'float[{count}]'" if count > 1 else "a 'float'"
                need = f"needs {wanted} as its '{semantic}'" if count else f"has no '{semantic}'"
                place = found[0].span if found else None
                yield Problem(INVALID_SEMANTIC, f'the domain "{domain}" {need}', place or name)


def _fits(values: list[Value], count: int) -> bool:
    are_floats = all(isinstance(type_ := innermost(each.type), Scalar) and type_.is_float for each in values)
    return are_floats and sum(map(rows_of, values)) == count


def _patch_size(function: Function, kind: str) -> object:
    return next(
        (each.arguments[-1] for each in function.key[1] if isinstance(each, Opaque) and each.name == kind), None
    )


def _parameter_problems(entry: EntryPoint, function: Function, name: Span) -> Iterator[Problem]:
    sizes = {"InputPatch": _patch_size(entry.function, "InputPatch"), "OutputPatch": entry.modes.get("vertices")}
    for kind, wanted in sizes.items():
        if wanted and (given := _patch_size(function, kind)) and given != wanted:
            message = f"the '{kind}' of '{function.name}' must have {wanted} control points, not {given}"
            yield Problem(INVALID_ENTRY_POINT, message, name)
    for each in function.parameters:
        if each.qualifiers.storage is Storage.INOUT_PARAMETER:
            yield Problem(INVALID_ENTRY_POINT, f"'{each.name}' of '{function.name}' cannot be 'inout'", name)
        elif each.qualifiers.semantic.lower() == "sv_outputcontrolpointid":
            message = f"'{function.name}' runs once for a patch, and has no '{each.qualifiers.semantic}'"
            yield Problem(INVALID_SEMANTIC, message, name)
