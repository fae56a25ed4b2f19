"""What the `vk::` attributes ask of a declaration. D3D ignores them, so they count only on Vulkan."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.declarations.specifiers import Specified
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.entities import LooseUniform
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Scalar, Struct, contains, is_error, is_opaque


def check_vulkan_variable(context: Context, specified: Specified, variable: Variable, *, has_value: bool) -> None:
    type_ = variable.type
    if not specified.attributes or not context.version.is_vulkan or is_error(type_):
        return

    def require(attribute: str, holds: bool, message: str) -> None:
        if not holds and attribute in specified.attributes:
            context.report(hlsl_codes.INVALID_ATTRIBUTE, specified.attributes[attribute].node, message)

    require("vk::constant_id", isinstance(type_, Scalar), "a specialization constant must be a scalar")
    if not context.version.is_target_known:
        return
    require("vk::constant_id", has_value, "a specialization constant needs a default value")
    require("vk::constant_id", "static" not in specified.words, "a specialization constant cannot be 'static'")
    is_struct = isinstance(type_, Struct) or objects.tag_of(type_, "memory") == "constant"
    require("vk::push_constant", is_struct, "push constants must be a struct")
    is_loose = isinstance(variable, LooseUniform) and not contains(type_, is_opaque)
    require("vk::binding", not is_loose, f"'{variable.name}' is part of '$Globals', and has no binding of its own")
