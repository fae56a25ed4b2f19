"""Rejects qualifiers and built-in variables that we have no SPIR-V for: dropping one would change the shader."""

import re
from collections.abc import Iterable

from shader_lsp.backend.ir.model import UnsupportedError
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Struct, innermost

_QUALIFIERS = re.compile(
    r"local_size_variable|yuv|noncoherent|bindless_\w+"  # OpenGL's alone
    r"|descriptor_(heap|stride)|heap_offset|hitobjectshaderrecord\w+|non_coherent_\w+|stencil_ref_\w+"
    r"|perviewNV|taskNV|__explicitInterpAMD|inline-spirv"
)
_VARIABLES = re.compile(r"gl_(LastFrag\w+|(Mesh|Task|Primitive)\w+NV|EnableOpacityMicromapEXT)")


def check_words(words: Iterable[str]) -> None:
    for word in filter(_QUALIFIERS.fullmatch, words):
        raise UnsupportedError(f"the qualifier '{word}'")


def check_variable(variable: Variable) -> None:
    if _VARIABLES.fullmatch(variable.name):
        raise UnsupportedError(f"the built-in '{variable.name}'")
    inner = innermost(variable.type)
    members = inner.members if variable.span and isinstance(inner, Struct) else ()
    for qualifiers in (variable.qualifiers, *(member.qualifiers for member in members)):
        check_words((*qualifiers.layout, *sorted(qualifiers.flags)))
