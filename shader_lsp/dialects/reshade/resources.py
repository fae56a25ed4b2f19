"""The rules for global variables: uniforms, textures, and the samplers and storages that read them."""

from collections.abc import Mapping
from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.summary import Setting
from shader_lsp.languages.hlsl.declarations.specifiers import Specified
from shader_lsp.languages.hlsl.tables.objects import element_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.symbols import Variable
from shader_lsp.semantics.model.types import Kind, Numeric, Opaque, Type
from shader_lsp.source import codes
from shader_lsp.source.environment import Key
from shader_lsp.source.problems import Fix, Note, Problem
from shader_lsp.syntax.nodes import ABSENT, Node

_INTEGER_FORMATS = {"I": (Kind.INT, "int"), "U": (Kind.UINT, "uint")}


class Texture(NamedTuple):
    variable: Variable
    format: str | None  # None if it is not known, as for those of the game
    size: tuple[int | None, int | None]


_TEXTURES = Key[tuple[Texture, ...]]("texture")  # of a name: those that have it, in any namespace


def block_of(type_: Type) -> str:
    name = type_.name if isinstance(type_, Opaque) else ""
    return name if name.startswith("texture") else name[:-2]


def number_in(settings: Mapping[str, Setting], name: str, default: int) -> int | None:
    if name not in settings:
        return default
    value = settings[name].value
    return int(value.constant) if isinstance(value, tree.Expression) and _is_finite(value.constant) else None  # type: ignore[arg-type]


def _is_finite(number: object) -> bool:
    return isinstance(number, int | float) and abs(number) < 1 << 63


def texture_in(context: Context, setting: Setting) -> Texture | None:
    variable = setting.value.variable if isinstance(setting.value, tree.Name) else None
    known = context.state(_TEXTURES.of(variable.name)) if variable else ()
    return next((each for each in known if each.variable is variable), None)


def check_global(context: Context, specified: Specified, declarator: Node, settings: Mapping[str, Setting]) -> None:
    name, words = declarator.name, specified.words
    variable = context.lookup_innermost(name.text)
    if not isinstance(variable, Variable):
        return
    block = block_of(variable.type)
    if block.startswith("texture"):
        word = settings["Format"].value if "Format" in settings else "RGBA8" if declarator.body is not ABSENT else None
        size = number_in(settings, "Width", 1), number_in(settings, "Height", 1)
        context.append_state(_TEXTURES.of(name.text), Texture(variable, word if isinstance(word, str) else None, size))
    elif block and "Texture" in settings:
        _check_view(context, variable, settings)
    elif block and not context.item.is_broken and not context.problems:
        context.report(hlsl_codes.INVALID_STATE, name, f"a {block} needs its 'Texture'")
    elif "const" in words and words.keys().isdisjoint(("static", "groupshared")):
        message = f"without 'static', '{name.text}' is a uniform, and ReShade takes none that is 'const'"
        fix = Fix("Make it 'static const'", context.span(words["const"]), "const", "static const")
        context.report(codes.INVALID_QUALIFIER, words["const"], message, fix=None if "uniform" in words else fix)


def _check_view(context: Context, view: Variable, settings: Mapping[str, Setting]) -> None:
    if (texture := texture_in(context, settings["Texture"])) is None:
        return
    context.summary.views.append((view, texture.variable))
    assert isinstance(view.type, Opaque) and isinstance(texture.variable.type, Opaque)
    texel, where, message = element_of(view.type), settings["Texture"].name, ""
    kind, word = _INTEGER_FORMATS.get((texture.format or "F")[-1], (Kind.FLOAT, "float"))
    if view.type.name[-2:] != texture.variable.type.name[-2:]:
        message = f"a '{view.type.name}' cannot use a '{texture.variable.type.name}'"
    elif texture.format and (texel.scalar.kind if isinstance(texel, Numeric) else Kind.FLOAT) is not kind:
        wanted = word + "4" * texture.format.startswith(("RGBA", "R32G"))
        message = f"the format {texture.format} needs '{view.type.name}<{wanted}>'"
    elif number_in(settings, "SRGBTexture", 0) and not is_srgb(texture):
        where, message = (
            settings["SRGBTexture"].name,
            f"only the format RGBA8 can be read as sRGB, not {texture.format}",
        )
    if message:
        note = Note("declared here", texture.variable.span)
        context.problems.append(Problem(hlsl_codes.INVALID_STATE, message, where, (note,)))


def is_srgb(texture: Texture) -> bool:
    """Whether it may be used as sRGB."""
    return texture.format in (None, "RGBA8", "R8G8B8A8")
