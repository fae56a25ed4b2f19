"""Messages that say why a feature is unavailable, and which version or extension would allow it."""

from collections.abc import Sequence
from typing import NamedTuple

from shader_lsp.languages.glsl.tables import extensions
from shader_lsp.languages.glsl.version import Gate, LanguageVersion
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import PREAMBLE, Fix


class Refusal(NamedTuple):
    message: str
    is_about_stage: bool = False
    extension: str | None = None  # one that would allow it


def refusal(
    subject: str, gates: Sequence[Gate], version: LanguageVersion, stage: Stage | None, target: Target | None
) -> Refusal:
    """For gates of which none admits the subject."""
    in_stage = [gate for gate in gates if gate.admits_stage(stage)]
    if not in_stage:
        stages = [each.words for each in Stage if any(gate.admits_stage(each) for gate in gates)]
        return Refusal(f"{subject} is available only in {listed(stages, 'and')} shaders", is_about_stage=True)
    on_target = [gate for gate in in_stage if gate.admits_target(target)]
    if not on_target:
        return Refusal(
            f"{subject} is available only for {'Vulkan' if in_stage[0].target is Target.VULKAN else 'OpenGL'}"
        )
    return _version_refusal(subject, on_target, version)


def _version_refusal(subject: str, gates: Sequence[Gate], version: LanguageVersion) -> Refusal:
    suffix = " es" if version.is_es else ""
    versions = [first for gate in gates if (first := gate.es if version.is_es else gate.desktop) is not None]
    later = [first for first in versions if first > version.number]
    removals = [last for gate in gates if (last := gate.removed_in_es if version.is_es else gate.removed_in_core)]
    if versions and removals and not later:
        exception = "" if version.is_es or version.number < 150 else ", except in the compatibility profile"
        return Refusal(f"{subject} was removed in '#version {max(removals)}{suffix}'{exception}")
    # Where a version brings it, an extension that only adds variants is no help.
    chief = [gate for gate in gates if (gate.es if version.is_es else gate.desktop)] or gates
    named = [name for gate in chief for name in gate.extensions]
    extension = extensions.best_for([name for name in named if extensions.works_in(name, version)], version.is_es)
    ways = [f"'#version {min(later)}{suffix}' or later"] if later else []
    ways += [f"'#extension {extension} : enable'"] if extension else []
    if not extension and (too_new := extensions.best_for(named, version.is_es)):
        lowest = extensions.lowest_version(too_new, version.is_es)
        if lowest and all(lowest < each for each in later):
            ways.append(f"'#version {lowest}{suffix}' or later with '#extension {too_new} : enable'")
    if ways:
        return Refusal(f"{subject} needs {', or '.join(ways)}", extension=extension)
    return Refusal(f"{subject} is {'not available' if version.is_es else 'available only'} in GLSL ES")


def extension_fix(extension: str | None) -> Fix | None:
    return Fix(f"Enable {extension}", PREAMBLE, "", f"#extension {extension} : enable\n") if extension else None
