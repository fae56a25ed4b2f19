"""Default precisions."""

from functools import lru_cache

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.types.names import TYPES
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.types import BOOL, Image, Numeric, Type, innermost
from shader_lsp.source.environment import Key
from shader_lsp.syntax.nodes import Node

PRECISIONS = ("lowp", "mediump", "highp")

_DEFAULT = Key[str]("precision")
_FLOAT_KEY, _INT_KEY = _DEFAULT.of("float"), _DEFAULT.of("int")
_PREDECLARED = tuple(
    TYPES[name] for name in ("sampler2D", "samplerCube", "texture2D", "textureCube", "samplerExternalOES")
)


@lru_cache(maxsize=256)
def precision_key(type_: Type) -> Key[str] | None:
    """Names the default precision that the type follows; None if it has no precision."""
    type_ = innermost(type_)
    if isinstance(type_, Numeric):
        if type_.scalar is BOOL or type_.scalar.bits != 32:
            return None
        return _FLOAT_KEY if type_.scalar.is_float else _INT_KEY
    return _DEFAULT.of(type_) if isinstance(type_, Image) else None


def default_for(context: Context, type_: Type, where: Node) -> str:
    """Reports a type that needs a precision and has none. Precision has no meaning in desktop OpenGL."""
    if not (context.is_vulkan or context.is_es) or (key := precision_key(type_)) is None:
        return ""
    if (chosen := context.scoped_state(key)) is not None:
        return chosen
    if not context.is_es:
        return "highp"
    if isinstance(image := innermost(type_), Image):
        if image not in _PREDECLARED:
            name = context.printer.type(image)
            message = f"'{name}' has no default precision; write one here, or add 'precision mediump {name};' above"
            context.report(glsl_codes.MISSING_PRECISION, where, message)
        return "lowp"
    if context.stage is not Stage.FRAGMENT:
        return "highp"
    if key is _FLOAT_KEY:
        message = "a fragment shader has no default precision for 'float'; add 'precision mediump float;' above"
        context.report(glsl_codes.MISSING_PRECISION, where, message)
        context.environment.set_state(_FLOAT_KEY, "mediump")  # one message is enough
    return "mediump"
