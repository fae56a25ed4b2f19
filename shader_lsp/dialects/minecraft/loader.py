"""What the loader sets up for a program: its macros, and what `shaders.properties` adds to them."""

import re
from functools import cache
from pathlib import Path

from shader_lsp.dialects.setup import Setup
from shader_lsp.semantics.model.options import Target
from shader_lsp.source import limits
from shader_lsp.syntax.preprocessing.hooks import HostPreprocessor

_RENDER_STAGES = """NONE SKY SUNSET CUSTOM_SKY SUN MOON STARS VOID TERRAIN_SOLID TERRAIN_CUTOUT_MIPPED TERRAIN_CUTOUT
    ENTITIES BLOCK_ENTITIES DESTROY OUTLINE DEBUG HAND_SOLID TERRAIN_TRANSLUCENT TRIPWIRE PARTICLES CLOUDS RAIN_SNOW
    WORLD_BORDER HAND_TRANSLUCENT"""
_DISTANT_BLOCKS = """UNKNOWN LEAVES STONE WOOD METAL DIRT LAVA DEEPSLATE SNOW SAND TERRACOTTA NETHER_STONE WATER
    GRASS AIR ILLUMINATED"""
# Those of Iris 1.8 for Minecraft 1.21.4, on Windows with NVIDIA's driver, which is what most players have.
_MACROS = {
    "MC_VERSION": "12104",
    "IRIS_VERSION": "10808",
    "IRIS_TAG_SUPPORT": "2",
    "MC_GL_VERSION": "460",
    "MC_GLSL_VERSION": "460",
    "MC_RENDER_QUALITY": "1.0",
    "MC_SHADOW_QUALITY": "1.0",
    "MC_HAND_DEPTH": "0.125",
    "MC_MIPMAP_LEVEL": "4",
    **dict.fromkeys(("IS_IRIS", "IRIS_HAS_TRANSLUCENCY_SORTING", "MC_NORMAL_MAP", "MC_SPECULAR_MAP"), "1"),
    **dict.fromkeys(("MC_OS_WINDOWS", "MC_GL_VENDOR_NVIDIA", "MC_GL_RENDERER_GEFORCE"), "1"),
    **{f"MC_RENDER_STAGE_{name}": str(number) for number, name in enumerate(_RENDER_STAGES.split())},
    **{f"DH_BLOCK_{name}": str(number) for number, name in enumerate(_DISTANT_BLOCKS.split())},
}
_MOD_MACROS = {"dh": "DISTANT_HORIZONS", "clrwl": "HAS_COLORWHEEL"}  # by the start of a program's name
_FEATURES = re.compile(r"^[ \t]*iris\.features\.(?:optional|required)[ \t]*=((?:.*\\\r?\n)*.*)", re.MULTILINE)
_SWITCH = re.compile(r"^[ \t]*program\.([\w/-]+)\.enabled[ \t]*=(.*)", re.MULTILINE)
_CONJUNCTION = re.compile(r"[\w\s]+(?:&&[\w\s]+)*", re.ASCII)


def setup(root: str, path: str) -> Setup:
    properties, program = _properties(root), Path(path)
    names = [f"IRIS_FEATURE_{name}" for line in _FEATURES.findall(properties) for name in _words(line)]
    # Some programs are loaded only with another mod, and some only while an option is on.
    names += filter(None, [_MOD_MACROS.get(program.name.partition("_")[0])])
    own = (program.stem, f"{program.parent.name}/{program.stem}")
    conditions = [each.strip() for name, each in _SWITCH.findall(properties) if name in own]
    options = (word for each in conditions if _CONJUNCTION.fullmatch(each) for word in _words(each))
    names += (word for word in options if word not in ("true", "false"))
    # Such a program may be off under the options as they are written, and say so with an `#error`.
    quiet = ("error-directive",) if conditions else ()
    macros = _MACROS | dict.fromkeys(names, "1")
    return Setup(
        Target.OPENGL,
        defines=macros,
        virtual_paths={"/": root},
        preludes=(_prelude(),),
        preprocessor=HostPreprocessor(least_version=330),
        harmless_codes=quiet,
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z_]\w*", text, re.ASCII)


def _properties(root: str) -> str:
    path = Path(root, "shaders.properties")
    try:
        is_readable = path.is_file() and path.stat().st_size <= limits.FILE_BYTES
        return path.read_text("latin-1") if is_readable else ""  # as Java reads such files
    except OSError:
        return ""


@cache
def _prelude() -> tuple[str, str]:
    path = Path(__file__).with_name("iris.glsl")
    return str(path), path.read_text("utf-8")
