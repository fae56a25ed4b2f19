"""Reads Unity's pragmas: entry points, keywords, and what the program is compiled for."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from shader_lsp.semantics.model.options import Stage

WITH_PRAGMAS = "include_with_pragmas"
ENTRY_STAGES = {
    "vertex": Stage.VERTEX,
    "hull": Stage.TESS_CONTROL,
    "domain": Stage.TESS_EVALUATION,
    "geometry": Stage.GEOMETRY,
    "fragment": Stage.FRAGMENT,
    "kernel": Stage.COMPUTE,
}

_DIRECTIVE = re.compile(
    r'//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)|"[^"\r\n]*+"?'
    rf"|#[ \t]*+(?:pragma[ \t]++(\w++)((?:[^\r\n\\/]++|\\(?:\r\n?|\n)?|/(?![/*]))*+)"
    rf'|({WITH_PRAGMAS})[ \t]*+"([^"\r\n]*+)")'
)
_WORD = re.compile(r"[^\s\\]+")
_KEYWORD_SET = re.compile(
    r"(multi_compile|shader_feature|dynamic_branch)(?:_local)?(?:_(?:vertex|fragment|hull|domain|geometry|raytracing))?"
)
_LIGHTS = "POINT DIRECTIONAL SPOT POINT_COOKIE DIRECTIONAL_COOKIE"
_SHADOWS = "_ SHADOWS_DEPTH SHADOWS_SCREEN SHADOWS_CUBE; _ SHADOWS_SOFT; _ SHADOWS_SHADOWMASK; _ LIGHTMAP_SHADOW_MIXING"
_BAKED = "_ LIGHTMAP_ON; _ DIRLIGHTMAP_COMBINED; _ DYNAMICLIGHTMAP_ON; _ LIGHTPROBE_SH; _ SHADOWS_SHADOWMASK"
# The sets that each shortcut stands for.
_SHORTCUTS = {
    "multi_compile_fwdbase": f"DIRECTIONAL; {_BAKED}; _ SHADOWS_SCREEN; _ LIGHTMAP_SHADOW_MIXING; _ VERTEXLIGHT_ON",
    "multi_compile_fwdbasealpha": f"DIRECTIONAL; {_BAKED}; _ VERTEXLIGHT_ON",
    "multi_compile_fwdadd": _LIGHTS,
    "multi_compile_fwdadd_fullshadows": f"{_LIGHTS}; {_SHADOWS}",
    "multi_compile_lightpass": f"{_LIGHTS}; {_SHADOWS}",
    "multi_compile_shadowcaster": "SHADOWS_DEPTH SHADOWS_CUBE",
    "multi_compile_shadowcollector": "_ SHADOWS_SPLIT_SPHERES; _ SHADOWS_SINGLE_CASCADE",
    "multi_compile_prepassfinal": f"{_BAKED}; _ UNITY_HDR_ON",
    "multi_compile_particles": "_ SOFTPARTICLES_ON",
    "multi_compile_fog": "_ FOG_LINEAR FOG_EXP FOG_EXP2",
    "multi_compile_instancing": "_ INSTANCING_ON",
}
_SURFACE_SHORTCUTS = ("multi_compile_fwdbase", "multi_compile_fog", "multi_compile_instancing")


class Argument(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Pragma(NamedTuple):
    """An `#include_with_pragmas` is one too, with the file's name for its argument."""

    name: Argument
    arguments: tuple[Argument, ...]
    start: int
    end: int

    @property
    def words(self) -> list[str]:
        return [each.text for each in self.arguments]


class KeywordSet(NamedTuple):
    """At most one of them is defined."""

    keywords: tuple[str, ...]
    default: str | None


@lru_cache(maxsize=256)
def pragmas_in(code: str) -> tuple[Pragma, ...]:
    """Those in every branch of its conditionals."""
    found = []
    for match in _DIRECTIVE.finditer(code) if "pragma" in code else ():
        if match[1]:
            words = (Argument(each[0], each.start()) for each in _WORD.finditer(code, *match.span(2)))
            found.append(Pragma(Argument(match[1], match.start(1)), tuple(words), *match.span()))
        elif match[3]:
            name = Argument(match[4], match.start(4))
            found.append(Pragma(Argument(match[3], match.start(3)), (name,), *match.span()))
    return tuple(found)


def arguments_of(pragmas: Iterable[Pragma], name: str) -> list[list[str]]:
    return [each.words for each in pragmas if each.name.text == name]


def is_keyword_set(name: str) -> bool:
    return _KEYWORD_SET.fullmatch(name) is not None


def keyword_sets(pragmas: Iterable[Pragma]) -> Iterator[KeywordSet]:
    for pragma in pragmas:
        name = pragma.name.text
        if kind := _KEYWORD_SET.fullmatch(name):
            words = [each for each in pragma.words if each.isidentifier()]
            is_optional = kind[1] == "dynamic_branch" or (kind[1] == "shader_feature" and len(words) == 1)
            rows = [["_", *words] if is_optional else words]
        else:
            shortcuts = _SURFACE_SHORTCUTS if name == "surface" else (name,)
            rows = [row.split() for each in shortcuts for row in _SHORTCUTS.get(each, "").split(";")]
        for row in rows:
            if keywords := tuple(each for each in row if each.strip("_")):
                yield KeywordSet(keywords, row[0] if row[0] in keywords else None)


@lru_cache(maxsize=256)
def keywords_in(pragmas: tuple[Pragma, ...]) -> tuple[str, ...]:
    return tuple(word for each in keyword_sets(pragmas) for word in each.keywords)


def named_functions(pragma: Pragma) -> Iterator[Argument]:
    name, arguments = pragma.name.text, pragma.arguments
    if arguments and (name in ENTRY_STAGES or name == "surface") and arguments[0].text.isidentifier():
        yield arguments[0]
    if name in ("surface", "instancing_options"):
        yield from option_values(
            pragma, "vertex", "finalcolor", "finalgbuffer", "finalprepass", "tessellate", "procedural"
        )


def option_values(pragma: Pragma, *options: str) -> Iterator[Argument]:
    """The `name` of each `option:name`."""
    for argument in pragma.arguments:
        option, _, value = argument.text.partition(":")
        if option in options and value.isidentifier():
            yield Argument(value, argument.end - len(value))
