"""Where the qualifiers of GL_EXT_spirv_intrinsics may stand, and what they ask of a call."""

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.context import Context
from shader_lsp.languages.glsl.declared import Declared, Place
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Phase
from shader_lsp.source import codes

INLINE_SPIRV = "inline-spirv"  # the flag or mode by which the back end knows to refuse
SPIRV_PLACES = {
    "spirv_instruction": Place.RESULT,
    "spirv_by_reference": Place.PARAMETER,
    "spirv_literal": Place.PARAMETER,
    "spirv_execution_mode": Place.DEFAULT,
    "spirv_execution_mode_id": Place.DEFAULT,
}


def check_spirv_placement(context: Context, declared: Declared) -> None:
    for text, word in declared.written.spirv.items():
        place = SPIRV_PLACES.get(text, declared.place)
        if place is not declared.place:
            context.report(codes.INVALID_QUALIFIER, word, f"'{text}' is only for {place.value}")
        elif place is Place.DEFAULT:
            context.add_mode(INLINE_SPIRV)


def check_literal_arguments(context: Context, call: tree.Call) -> None:
    for parameter, argument in zip(call.function.parameters, call.operands, strict=False):
        if "spirv_literal" in parameter.qualifiers.flags and argument.phase is not Phase.CONSTANT:
            message = "a 'spirv_literal' parameter needs a constant expression"
            context.report(glsl_codes.INVALID_ARGUMENT, argument, message)
