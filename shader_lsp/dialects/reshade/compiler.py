"""How ReShade's own compiler differs from FXC."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from shader_lsp.dialects.reshade import overloads, passes, resources, stand_ins
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.summary import Pass, Setting
from shader_lsp.languages.hlsl.declarations.specifiers import Specified
from shader_lsp.languages.hlsl.effects.compiler import EffectCompiler
from shader_lsp.languages.hlsl.syntax.effects import ASSIGNS_LISTS
from shader_lsp.languages.hlsl.tables.objects import ObjectRow
from shader_lsp.languages.hlsl.tables.rows import rows_in
from shader_lsp.semantics.language import Module
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.types import Type
from shader_lsp.source.problems import Problem
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.nodes import Node
from shader_lsp.syntax.preprocessing.macros import HAS_EXISTS, PASTES_TEXT

_HERE = Path(__file__).parent
_KEPT = (
    r"(?:bool|u?int|dword|float|min16(?:u?int|float))(?:[1-4](?:x[1-4])?)?|void|string|vector|matrix"
    r"|abs|a?cos|a?sin|a?tan|atan2|cosh|sinh|tanh|sincos|all|any|asfloat|asu?int|ceil|clamp|countbits|cross"
    r"|dd[xy](?:_coarse|_fine)?|degrees|determinant|distance|dot|exp2?|f16tof32|f32tof16|faceforward"
    r"|firstbit(?:low|high)|floor|frac|frexp|fwidth|isinf|isnan|ldexp|length|lerp|log|log10|log2|mad|max|min|modf|mul"
    r"|normalize|pow|radians|rcp|reflect|refract|reversebits|round|rsqrt|saturate|sign|smoothstep|sqrt|step"
    r"|transpose|trunc"
)


class ReShadeCompiler(EffectCompiler):
    name = "ReShade"
    functions = _HERE / "functions.txt"
    states = _HERE / "states.txt"
    lacks = re.compile(rf"(?!(?:{_KEPT})$).*")
    has_anyway = frozenset()
    keywords = ("technique", "pass")
    free_words = frozenset(("point", "line", "triangle", "lineadj", "triangleadj", "export", "typename"))
    syntax = (PASTES_TEXT, HAS_EXISTS, ASSIGNS_LISTS)
    swizzle_letters = ("xyzw", "rgba", "stpq")
    heeds_case = True
    has_loose_names = True
    pads_assignments = True
    leaks_loop_variables = False
    writes_uniforms = False
    types_annotations = False
    names_shaders = True

    def stand_in(self, name: str) -> SourceFile | None:
        return stand_ins.named(name)

    def objects(self) -> Mapping[str, ObjectRow]:
        return _objects()

    def synonym(self, name: str) -> str:
        return name

    def block_of(self, type_: Type) -> str:
        return resources.block_of(type_)

    def choose(self, functions: Sequence[Function], types: Sequence[Type]) -> Sequence[Function]:
        return overloads.best(functions, types)

    def check_global(
        self, context: Context, specified: Specified, declarator: Node, settings: Mapping[str, Setting]
    ) -> None:
        resources.check_global(context, specified, declarator, settings)

    def check_pass(self, context: Context, found: Pass) -> None:
        passes.check_pass(context, found)

    def problems_across(self, module: Module, found: Sequence[Pass]) -> Iterable[Problem]:
        return passes.use_problems(module, found)


@cache
def _objects() -> dict[str, ObjectRow]:
    return {row.name: ObjectRow(*row) for row in rows_in(_HERE / "objects.txt")}


RESHADE = ReShadeCompiler()
