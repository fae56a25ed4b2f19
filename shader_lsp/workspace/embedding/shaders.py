"""Decides whether one string is a shader, and makes its text and settings."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from shader_lsp.dialects.setup import Omitted
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source.source_map import UNKNOWN_NAME, PieceKind
from shader_lsp.source.text import LINE_BREAK
from shader_lsp.workspace.embedding import holes, recognition
from shader_lsp.workspace.embedding.drafts import UNKNOWN, Draft, Replacement
from shader_lsp.workspace.embedding.host_code.usage import Usage
from shader_lsp.workspace.embedding.hosts import Host
from shader_lsp.workspace.embedding.recognition import Shape

ANY_SHADER = "shader"  # a tag that leaves the language open

# They put declarations of their own before, or into, a shader that looks whole.
_COMPLETING_LIBRARIES = re.compile(
    r"@?(?:luma\.gl|deck\.gl|pixi|babylonjs|cesium|playcanvas|maplibre|mapbox|phaser|vispy|glumpy|kivy|pygfx|bevy|typegpu"
    r"|three-custom-shader-material|lamina|@shadertoy|shadertoy|wgpu_shadertoy)"
)
_OPENING_TAG = re.compile(r"(?i)//[ \t]*(glsl|wgsl|hlsl)[ \t]*[\r\n]")
_STAGE_KEY = re.compile(r"(?i)(?:vertex|vert|fragment|frag|geometry|compute|tess_\w+?)_?(?:shader)?|x-shader/.*")
_WRAPPERS = {"wgsl": f"fn {UNKNOWN_NAME}() {{\n"}


@dataclass(frozen=True, slots=True)
class Shader:
    draft: Draft
    language: str
    reason: str
    stage: Stage | None  # if the host tells it
    likely_stage: Stage | None
    omitted: Omitted
    stands_alone: bool  # nothing can be put before it
    is_piece: bool


def shader_in(
    draft: Draft, usage: Usage, host: Host, imports: Sequence[str], with_values: Callable[[Draft], Draft]
) -> Shader | None:
    if not usage.tag and (comment := _OPENING_TAG.match(draft.text)):
        usage = replace(usage, tag=comment[1].lower())
    is_tagged = usage.tag in recognition.TAGS or usage.tag == ANY_SHADER
    if usage.tag in recognition.FOREIGN_TAGS or (usage.is_discarded and not is_tagged):
        return None
    code = holes.masked(draft, usage.replaced)
    if usage.tag == ANY_SHADER:
        language, reason = recognition.likely_language(code), "the element's type says so"
    elif is_tagged:
        language, reason = recognition.TAGS[usage.tag], f"the string is tagged '{usage.tag}'"
    elif plain := recognition.plain_language(code):
        language, reason = plain, "the string's code shows it"
    else:
        return None
    if language == "wgsl":
        draft = with_values(draft)
        code = holes.masked(draft, usage.replaced, language)
    has_entry, has_version = recognition.has_entry(code, language), recognition.has_version(code)
    is_piece = usage.is_piece or not has_entry or code.rstrip().endswith("{")
    replacements, omitted = holes.fillings(code, language)
    if is_piece or (language == "glsl" and not has_version and not host.is_web):
        omitted |= Omitted.DECLARATIONS
    elif (usage.is_exported and not has_version) or any(map(_COMPLETING_LIBRARIES.match, imports)):
        omitted |= Omitted.FEW_NAMES
    shape, unclosed = recognition.shape_of(code) if is_piece else (Shape.DECLARATIONS, 0)
    if shape is not Shape.DECLARATIONS and not is_tagged:
        return None
    if shape is Shape.OTHER or holes.has_logic(draft.text):
        omitted |= Omitted.ANYTHING
    if not replacements or replacements[0].start >= len(code) - len(code.lstrip()) + len("#version"):
        replacements[:0] = holes.trimmed(code, draft.text)
    if shape is Shape.STATEMENTS:
        replacements.insert(
            0, Replacement(0, 0, _WRAPPERS.get(language, f"void {UNKNOWN_NAME}() {{\n"), PieceKind.MADE)
        )
        omitted, unclosed = omitted | Omitted.FUNCTION, unclosed + 1
    if Omitted.DECLARATIONS in omitted and language != "wgsl":
        at = _after_version(code) if has_version and shape is Shape.DECLARATIONS else 0
        replacements.insert(0, Replacement(at, at, holes.unknown_code(language), PieceKind.MADE))
    if unclosed:
        replacements.append(Replacement(len(code), len(code), "\n" + "}" * unclosed, PieceKind.MADE))
        omitted |= Omitted.FUNCTION
    replacements += holes.in_comments(code, draft.text)
    stage, likely = _stages(code, usage) if language == "glsl" else (None, None)
    if stage:
        reason += f", and the host calls it a {stage.words} shader"
    stands_alone = has_entry and has_version and UNKNOWN not in code
    draft = draft.replaced(replacements) if replacements else draft
    return Shader(draft, language, reason, stage, likely, omitted, stands_alone, is_piece)


def _after_version(code: str) -> int:
    end = LINE_BREAK.search(code, code.index("version"))
    return end.start() if end else len(code)


def _stages(code: str, usage: Usage) -> tuple[Stage | None, Stage | None]:
    """A property such as `vertexShader` settles it. A mere name yields to the code."""
    keys = {recognition.named_stage(each) for each in usage.keys if _STAGE_KEY.fullmatch(each)} - {None}
    if len(keys) == 1:
        return (stage := keys.pop()), stage
    shown = recognition.shown_stages(code)
    named = next(filter(None, map(recognition.named_stage, (usage.name, usage.tag, *usage.keys))), None)
    fits = not shown or (named == shown[0] and not {Stage.VERTEX, Stage.FRAGMENT} <= set(shown))
    if named and fits and len(keys) < 2:
        return named, named
    return None, shown[0] if shown else None
