"""How a compiler of effects differs from DXC. This one is FXC; a dialect derives its own."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from shader_lsp.languages.hlsl.tables.rows import TABLES
from shader_lsp.semantics.model.options import Overlay

if TYPE_CHECKING:
    from shader_lsp.languages.hlsl.checking.context import Context
    from shader_lsp.languages.hlsl.declarations.specifiers import Specified
    from shader_lsp.languages.hlsl.tables.objects import ObjectRow
    from shader_lsp.semantics.model.types import Type
    from shader_lsp.syntax.nodes import Node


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
    # Further names of types, each with the one that it stands for.
    synonyms: ClassVar[Mapping[str, str]] = {
        **{f"texture{shape}": f"Texture{shape}" for shape in ("1D", "2D", "3D")},
        "textureCUBE": "TextureCube",
        "TextureCUBE": "TextureCube",
        "DWORD": "uint",
        "FLOAT": "float",
        "VECTOR": "float4",
        "MATRIX": "float4x4",
        **dict.fromkeys(("STRING", "String"), "string"),
        "TEXTURE": "texture",
        "SAMPLER": "sampler",
        "Sampler": "sampler",
        "PIXELSHADER": "PixelShader",
        "VERTEXSHADER": "VertexShader",
    }
    free_words: frozenset[str] = frozenset()  # DXC's keywords that are names here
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

    def check_global(self, context: Context, specified: Specified, declarator: Node) -> None:
        """Its own rules for a global variable."""


FXC = EffectCompiler()
