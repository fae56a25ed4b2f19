"""How a compiler of effects differs from DXC. This one is FXC; a dialect derives its own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from shader_lsp.languages.hlsl.tables.rows import TABLES
from shader_lsp.semantics.model.options import Overlay
from shader_lsp.source.environment import Key
from shader_lsp.syntax.preprocessing.macros import PASTES_TEXT

if TYPE_CHECKING:
    from shader_lsp.languages.hlsl.checking.context import Context
    from shader_lsp.languages.hlsl.checking.summary import Pass, Setting
    from shader_lsp.languages.hlsl.declarations.specifiers import Specified
    from shader_lsp.languages.hlsl.tables.objects import ObjectRow
    from shader_lsp.semantics.language import Module
    from shader_lsp.semantics.model.symbols import Function
    from shader_lsp.semantics.model.types import Type
    from shader_lsp.source.problems import Problem
    from shader_lsp.syntax.nodes import Node

# The types whose names FXC takes in any letter case.
_IN_ANY_CASE = {
    **{each.lower(): each for each in ("Texture1D", "Texture2D", "Texture3D", "TextureCube")},
    **{
        each.lower(): each for each in ("PixelShader", "VertexShader", "texture", "sampler", "string", "float", "dword")
    },
    "vector": "float4",
    "matrix": "float4x4",
}


class EffectCompiler(Overlay):
    name = "FXC"
    functions: Path = TABLES / "fxc.txt"  # its rows replace DXC's of the same name
    states: Path = Path(__file__).with_name("states.txt")
    # The names of DXC's built-ins that it does not have.
    lacks = re.compile(
        r"(?:Wave|Quad|Ray|World|Object|(?:un)?pack_|dot[24]add|Dispatch|Instance|RAY|HIT_|COMMITTED_|CANDIDATE_)\w*"
        r"|\w+(?:DescriptorHeap|Index|FloatBitwise)|Feedback\w+|u?int64_t\w*|(?:u?int|float)(?:16|32|64)_t\w*"
        r"|and|or|select|Barrier|IsHelperLane|GetAttributeAtVertex|SetMeshOutputCounts|TraceRay|ReportHit|CallShader"
    )
    has_anyway = frozenset(("NonUniformResourceIndex",))
    keywords: tuple[str, ...] = ("technique", "technique10", "technique11", "pass", "compile", "sampler_state")
    free_words: frozenset[str] = frozenset()  # DXC's keywords that are names here
    syntax: tuple[Key[bool], ...] = (PASTES_TEXT,)
    swizzle_letters: tuple[str, ...] = ("xyzw", "rgba")
    heeds_case = False  # in the names of states
    has_loose_names = False  # see `Context.meanings` and `Context.make_room`; a variable's scope starts after its value
    pads_assignments = False  # one may fill a vector with zeros
    leaks_loop_variables = True
    writes_uniforms = True  # as under `/Gec`, which engines pass
    types_annotations = True  # an annotation needs a type, and its value is converted to that
    names_shaders = False  # a pass names a function, with no `compile`

    def objects(self) -> Mapping[str, ObjectRow]:
        """Types that replace DXC's of the same name."""
        return {}

    def block_of(self, type_: Type) -> str:
        """The kind of state block that a variable of the type takes, where the type's name does not say."""
        return ""

    def synonym(self, name: str) -> str:
        """The name that DXC has for the type."""
        return _IN_ANY_CASE.get(name.lower(), name)

    def choose(self, functions: Sequence[Function], types: Sequence[Type]) -> Sequence[Function]:
        """The best of a user's overloads, all of which fit. With several, they are ranked as DXC does."""
        return functions

    def check_global(
        self, context: Context, specified: Specified, declarator: Node, settings: Mapping[str, Setting]
    ) -> None:
        """Its own rules for a global variable, which has just been declared."""

    def check_pass(self, context: Context, found: Pass) -> None:
        """Its own rules for a pass."""

    def problems_across(self, module: Module, found: Sequence[Pass]) -> Iterable[Problem]:
        """Those that need the bodies of functions."""
        return ()


FXC = EffectCompiler()
