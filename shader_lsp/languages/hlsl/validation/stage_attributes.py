"""The attributes of an entry point: which stages take each, and the range of its values."""

import math

from shader_lsp.languages.hlsl.codes import INVALID_ATTRIBUTE
from shader_lsp.languages.hlsl.declarations.attributes import Attribute, Attributes
from shader_lsp.languages.hlsl.rules.availability import stage_name
from shader_lsp.languages.hlsl.validation.strictness import Judge
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.syntax.nodes import Node

# The most threads along each axis, and in all.
_GROUP_LIMITS = {Stage.COMPUTE: (1024, 1024, 64, 1024), Stage.MESH: (128,) * 4, Stage.TASK: (128,) * 4}
_STAGES = {
    "numthreads": (Stage.COMPUTE, Stage.MESH, Stage.TASK),
    "wavesize": (Stage.COMPUTE,),
    "earlydepthstencil": (Stage.FRAGMENT,),
    "maxvertexcount": (Stage.GEOMETRY,),
    "instance": (Stage.GEOMETRY,),
    "domain": (Stage.TESS_CONTROL, Stage.TESS_EVALUATION),
    "outputcontrolpoints": (Stage.TESS_CONTROL,),
    "maxtessfactor": (Stage.TESS_CONTROL,),
}
_RANGES = {"instance": (1, 32), "outputcontrolpoints": (1, 32), "maxvertexcount": (0, 1024)}
_WAVE_SIZES = (4, 8, 16, 32, 64, 128)
_SURFACE = ("point", "triangle_cw", "triangle_ccw")
_TOPOLOGIES = {"isoline": ("point", "line"), "tri": _SURFACE, "quad": _SURFACE}


def check_attributes(judge: Judge, name: Node, attributes: Attributes, stage: Stage) -> None:
    for word, attribute in attributes.items():
        if stage not in (stages := _STAGES.get(word, (stage,))):
            message = f"'{attribute.row.name}' is only for {listed(map(stage_name, stages), 'and')} shaders"
            if word != "numthreads" or "shader" not in attributes:  # which a library passes over
                judge.refuse(INVALID_ATTRIBUTE, attribute.node, message)
        elif word == "numthreads":
            _check_group_size(judge, attribute, stage)
        elif word == "wavesize" and (message := _wave_fault(attribute, judge.context.version.shader_model)):
            judge.refuse(INVALID_ATTRIBUTE, attribute.node, message, on_vulkan=True)
        elif word == "maxtessfactor" and not all(1 <= each <= 64 for each in _constants_in(judge, attribute.node)):
            judge.refuse(INVALID_ATTRIBUTE, attribute.node, "'maxtessfactor' must be from 1 to 64")
        elif word in _RANGES and (number := attribute.number()) is not None:
            least, most = _RANGES[word]
            if not least <= number <= most:
                message = f"'{word}' must be from {least} to {most:,}"
                judge.refuse(INVALID_ATTRIBUTE, attribute.node, message, on_vulkan=word == "outputcontrolpoints")
    if stage is Stage.TESS_CONTROL:
        _check_tessellator(judge, name, attributes)


def _constants_in(judge: Judge, node: Node) -> list[float]:
    """An attribute's `values` hold no fractions."""
    inside = (each for each in judge.context.result.loose_expressions if node.start <= each.start < node.end)
    return [each.constant for each in inside if isinstance(each.constant, int | float)]


def _check_group_size(judge: Judge, attribute: Attribute, stage: Stage) -> None:
    sizes = [each for each in attribute.values if isinstance(each, int)]
    *most, total = _GROUP_LIMITS[stage]
    if len(sizes) != len(most):
        return
    if not all(0 < size <= limit for size, limit in zip(sizes, most, strict=True)) or math.prod(sizes) > total:
        message = f"a group needs from 1 to {total} threads, and at most {most[2]} along z"
        judge.refuse(INVALID_ATTRIBUTE, attribute.node, message, on_vulkan=stage is Stage.COMPUTE)


def _wave_fault(attribute: Attribute, model: tuple[int, int]) -> str:
    sizes = [each for each in attribute.values if isinstance(each, int)]
    if not sizes or len(sizes) < len(attribute.values):
        return ""
    least, most, preferred = (*sizes, 0, 0)[:3]
    if any(each not in _WAVE_SIZES for each in sizes):
        return "a wave size must be a power of two from 4 to 128"
    if model < (6, 8) and (most or model < (6, 6)):
        return "a range of wave sizes needs shader model 6.8" if most else "'WaveSize' needs shader model 6.6"
    if most and most <= least:
        return "the first wave size must be less than the second"
    return "the preferred wave size must be within the range" if preferred and not least <= preferred <= most else ""


def _check_tessellator(judge: Judge, name: Node, attributes: Attributes) -> None:
    for word in ("domain", "partitioning"):
        if word not in attributes:
            judge.refuse(codes.INVALID_ENTRY_POINT, name, f"a hull shader needs the attribute '{word}'")
    domain, topology = attributes.get("domain"), attributes.get("outputtopology")
    allowed = _TOPOLOGIES.get(domain.text.lower()) if domain else None
    if domain and topology and topology.word and allowed and topology.text.lower() not in allowed:
        choices = listed(f'"{each}"' for each in allowed)
        judge.refuse(INVALID_ATTRIBUTE, topology.node, f'the domain "{domain.text}" needs {choices}')
