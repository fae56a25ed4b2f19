"""GL_EXT_shader_8bit_storage and 16bit_storage bring types that can only be loaded, stored and converted."""

from shader_lsp.languages.glsl.context import Context
from shader_lsp.semantics.model.types import Numeric, Type, innermost
from shader_lsp.source.spans import Extent


def require_arithmetic(context: Context, where: Extent, type_: Type, what: str = "arithmetic on") -> None:
    type_ = innermost(type_)
    if isinstance(type_, Numeric) and (scalar := type_.scalar).bits < 32 and not scalar.flavor:
        construct = f"compute-{'float' if scalar.is_float else 'int'}{scalar.bits}"
        if not context.allows(construct):
            context.require(where, construct, f"{what} {context.quoted(type_)}")
