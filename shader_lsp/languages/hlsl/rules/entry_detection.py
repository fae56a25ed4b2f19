"""Tells entry points that nothing names or marks from other functions, by their attributes, semantics and names."""

import re
from collections import Counter
from collections.abc import Iterator

from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.summary import Candidate, Summary
from shader_lsp.languages.hlsl.declarations.signatures import Signature
from shader_lsp.languages.hlsl.rules.interfaces import semantics_in, semantics_of
from shader_lsp.languages.hlsl.syntax.pragmas import ItemState
from shader_lsp.semantics.language import Module
from shader_lsp.semantics.model.options import Options, Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.syntax.translation_unit import Unit

_ATTRIBUTE_STAGES = {
    "maxvertexcount": Stage.GEOMETRY,
    "patchconstantfunc": Stage.TESS_CONTROL,
    "outputcontrolpoints": Stage.TESS_CONTROL,
    "domain": Stage.TESS_EVALUATION,
    "earlydepthstencil": Stage.FRAGMENT,
}
_STAGE_WORDS = {
    word: stage
    for stage, words in {
        Stage.VERTEX: "vs vert vertex",
        Stage.FRAGMENT: "ps fs frag fragment pixel",
        Stage.COMPUTE: "cs compute",
        Stage.GEOMETRY: "gs geom geometry",
        Stage.TESS_CONTROL: "hs hull",
        Stage.TESS_EVALUATION: "ds domain",
    }.items()
    for word in words.split()
}
# The whole name, as `NormalVS` and `PositionCS` speak of view space and clip space.
_ENTRY_NAME = re.compile(rf"(main|entry)?_?({'|'.join(_STAGE_WORDS)})_?(?:shader)?_?(main|entry)?")
_CALL = re.compile(r"(?:[-+*/=(,;{}?]|return\b)\s*+(\w++)\s*+(?=\()")
_NEVER_ENTRIES = frozenset(("export", "static"))


def evident_stage(context: Context, signature: Signature) -> Stage | None:
    """The stage that its attributes or semantics show."""
    if stage := _attribute_stage(context, signature):
        return stage
    outputs, inputs = (semantics_of(signature.function, is_output=each) for each in (True, False))
    if "sv_domainlocation" in inputs:
        return Stage.TESS_EVALUATION
    if any(each.startswith(("sv_target", "sv_depth")) for each in outputs):
        return Stage.FRAGMENT
    if context.version.compiler and not outputs.isdisjoint(("position", "color", "depth")):
        return Stage.VERTEX if "position" in outputs or "sv_position" in outputs else Stage.FRAGMENT
    return Stage.VERTEX if "sv_position" in outputs or "sv_vertexid" in inputs else None


def _attribute_stage(context: Context, signature: Signature) -> Stage | None:
    attributes = signature.specified.attributes
    if "numthreads" not in attributes:
        return next((stage for word, stage in _ATTRIBUTE_STAGES.items() if word in attributes), None)
    if "outputtopology" in attributes or any("vertices" in each.words for _, each in signature.parameters):
        return Stage.MESH
    return Stage.TASK if context.body.dispatches_mesh else Stage.COMPUTE


def candidate_stage(context: Context, signature: Signature) -> Stage | None:
    """The stage of a function that reads as an entry point. It is one unless something calls it."""
    function, specified = signature.function, signature.specified
    if context.namespace or "nodelaunch" in specified.attributes or not _NEVER_ENTRIES.isdisjoint(specified.words):
        return None
    if stage := _attribute_stage(context, signature):
        return stage
    if named := _ENTRY_NAME.fullmatch(function.name.lower()):
        semantics = semantics_of(function, is_output=True) | semantics_of(function, is_output=False)
        if named[1] or named[3] or any(semantics):
            stage, evident = _STAGE_WORDS[named[2]], evident_stage(context, signature)
            return evident if evident and stage in (Stage.VERTEX, Stage.FRAGMENT) else stage
    return evident_stage(context, signature) if _has_interface(signature) else None


def _has_interface(signature: Signature) -> bool:
    """Whether it writes semantics of its own, or turns structs with semantics into another such struct."""
    function = signature.function
    if any(each.qualifiers.semantic for each in function.parameters):
        return True
    if function.result_qualifiers and function.result_qualifiers.semantic:
        return True
    pairs = zip(function.parameters, signature.parameters, strict=True)
    passed = [parameter for parameter, (_, specified) in pairs if "uniform" not in specified.words]
    if not passed or any(each.qualifiers.storage is Storage.INOUT_PARAMETER for each in passed):
        return False
    types = [function.result, *(each.type for each in passed)]
    return len(set(types)) == len(types) and all(any(semantics_in(each)) for each in passed)


def found_entry_points(
    unit: Unit[ItemState], options: Options, module: Module, summaries: list[Summary]
) -> list[Candidate]:
    """Those of the candidates that nothing calls. A header's count only where the file itself has no entry point."""
    candidates = [each for summary in summaries for each in summary.candidates]
    if not candidates or any(summary.is_library for summary in summaries) or (options.stage and module.entry_points):
        return []
    entries = [*module.entry_points, *(each.entry_point for each in candidates)]
    helpers = {entry.patch_function.name for entry in entries if entry.patch_function}
    helpers |= {name for summary in summaries for _, name, _ in summary.patch_names}
    helpers |= {callee.name for checked in module.items for _, callee, _ in checked.calls}
    counts = Counter(each.entry_point.function.name for each in candidates)
    helpers |= {name for name, count in counts.items() if count > 1}  # an entry point cannot be overloaded
    helpers |= set(_names_called_in_inactive_code(unit))
    found = [
        each
        for each in candidates
        if each.entry_point.function.name not in helpers and options.stage in (None, each.entry_point.stage)
    ]
    own = [each for each in found if (place := unit.locate(each.span)) and place.file.path == unit.root.path]
    return own if own or module.entry_points else found


def _names_called_in_inactive_code(unit: Unit[ItemState]) -> Iterator[str]:
    """A call follows an operator, a bracket, `;` or `return`; a declaration follows its type."""
    for segment, inclusion, base in unit.placements:
        for start, end in segment.inactive if inclusion.via is None else ():
            yield from _CALL.findall(inclusion.file.text, base + start, base + end)
