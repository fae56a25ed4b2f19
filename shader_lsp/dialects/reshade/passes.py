"""The rules for a pass: the states that it needs, and what its shaders may do with its targets."""

from collections.abc import Iterator, Sequence

from shader_lsp.dialects.reshade import resources
from shader_lsp.dialects.reshade.detection import INVALID_PASS, SAMPLED_TARGET
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.summary import Pass, Setting
from shader_lsp.semantics.flow.summaries import UnitFlow
from shader_lsp.semantics.language import Module
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Note, Problem


def _targets(found: Pass) -> list[Setting]:
    return [each for name, each in found.settings.items() if name.rstrip("01234567") == "RenderTarget"]


def check_pass(context: Context, found: Pass) -> None:
    settings = found.settings
    needed = ("DispatchSizeX", "DispatchSizeY") if "ComputeShader" in settings else ("VertexShader",)
    if (missing := [f"'{each}'" for each in needed if each not in settings]) and not (
        context.item.is_broken or context.item.lacks_context or context.problems
    ):
        context.problems.append(Problem(INVALID_PASS, f"this pass needs {listed(missing, 'and')}", found.keyword))
    first: resources.Texture | None = None
    for setting in _targets(found):
        if texture := resources.texture_in(context, setting):
            first = first or texture
            if message := _target_fault(found, texture, first):
                note = Note("declared here", texture.variable.span)
                context.problems.append(Problem(INVALID_PASS, message, setting.name, (note,)))


def _target_fault(found: Pass, texture: resources.Texture, first: resources.Texture) -> str:
    name = texture.variable.name
    if texture.variable.qualifiers.semantic:
        return f"'{name}' comes from the game, so it cannot be a render target"
    if resources.block_of(texture.variable.type) != "texture2D":
        return "only a 'texture2D' can be a render target"
    if texture.size != first.size and None not in (*texture.size, *first.size):
        own, other = ("{} by {}".format(*each.size) for each in (texture, first))
        return f"the targets of a pass need one size, but '{name}' is {own} and '{first.variable.name}' is {other}"
    if resources.number_in(found.settings, "SRGBWriteEnable", 0) and not resources.is_srgb(texture):
        return f"only the format RGBA8 can be written as sRGB, not {texture.format}"
    return ""


def use_problems(module: Module, passes: Sequence[Pass]) -> Iterator[Problem]:
    textures: dict[Variable, Variable] = {
        view: texture for each in module.items if each.summary for view, texture in each.summary.views
    }
    has_storage = any(resources.block_of(each.type) == "storage" for each in textures)
    flow = UnitFlow(module.items)
    for found in passes:
        drawing = [each.function for each in found.entry_points if each.stage is not Stage.COMPUTE]
        targets = {each.value.variable: each.name for each in _targets(found) if isinstance(each.value, tree.Name)}
        if not (targets or has_storage) or "ComputeShader" in found.settings:
            continue
        for view, use in flow.reach(*drawing).globals().items():
            if view not in textures:
                continue
            notes = (Note(f"'{view.name}' is used here", use),)
            if resources.block_of(view.type) == "storage":
                yield Problem(INVALID_PASS, "only a compute shader can use a storage", found.keyword, notes)
            elif textures[view] in targets:
                message = (
                    f"this pass samples '{textures[view].name}' while it draws to it, so what it reads is undefined"
                )
                yield Problem(SAMPLED_TARGET, message, targets[textures[view]], notes)
