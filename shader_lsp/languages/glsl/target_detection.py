"""Detects code that only Vulkan allows, so that the target need not be configured."""

from collections.abc import Iterable
from functools import cache, lru_cache

from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.tables.variables import variable_rows
from shader_lsp.languages.glsl.tables.words import keywords, layout_qualifiers
from shader_lsp.languages.glsl.types.names import TYPES
from shader_lsp.semantics.model.options import Target
from shader_lsp.semantics.model.types import Dimension, Image, ImageUse, Sampler, Type
from shader_lsp.syntax.nodes import NAME, Token

VULKAN = "vulkan"


def _is_vulkan_type(type_: Type) -> bool:
    if isinstance(type_, Image):
        return type_.use is ImageUse.SAMPLED or type_.dimension is Dimension.SUBPASS
    return isinstance(type_, Sampler)


@cache
def _vulkan_words() -> dict[str, str]:
    """Each word that implies Vulkan, with the role that it must have: OpenGL code may use the same word as a name."""
    layout = [word.text for word in layout_qualifiers().values() if word.gate.target is Target.VULKAN]
    return {
        **{name: "type" for name, type_ in TYPES.items() if _is_vulkan_type(type_)},
        **dict.fromkeys([*layout, "constant_id", "shaderRecordEXT"], "layout"),
        **{text: "keyword" for text in keywords() if text.startswith(("rayPayload", "callableData", "taskPayload"))},
    }


@lru_cache(maxsize=4096)
def _vulkan_role(word: str) -> str | None:
    if builtins.is_vulkan_only(word):
        return "variable" if word.startswith("gl_") else "function"
    return _vulkan_words().get(word)


@cache
def _telling_words() -> frozenset[str]:
    """All that may have a role."""
    return frozenset((*builtins.FUNCTIONS.names, *variable_rows(), *_vulkan_words()))


def may_use_vulkan(words: Iterable[str]) -> bool:
    return any(map(_vulkan_role, _telling_words().intersection(words)))


def uses_vulkan(tokens: list[Token]) -> bool:
    if not may_use_vulkan([token.text for token in tokens]):
        return False
    in_layout = False
    for previous, token, following in zip([tokens[0], *tokens], tokens, tokens[1:], strict=False):
        in_layout = token.kind == "layout" or (in_layout and token.kind != ")")
        match _vulkan_role(token.text):
            case "layout" if in_layout and previous.kind in ("(", ","):
                return True
            case "type" if following.kind == NAME and previous.text == "uniform":
                return True
            case "function" if following.kind == "(" and previous.kind != NAME:
                return True
            case "keyword" if token.kind != NAME:
                return True
            case "variable":
                return True
    return False
