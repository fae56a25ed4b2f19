"""The loader's macros, uniforms and options."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

from shader_lsp.dialects.dialect import Dialect, HostVariable, Setup
from shader_lsp.dialects.minecraft.detection import WRONG_LOADER_TYPE
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.builtin_table import table_lines
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import is_error
from shader_lsp.source import limits
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Diagnostic, Problem
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.preprocessing.preprocessor import HostPreprocessor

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
_OPTION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+[^\s/]+[ \t]*//[^\[\r\n]*\[([^\]\r\n]+)\]", re.MULTILINE)


class Minecraft(Dialect):
    def setup(self, root: str, path: str) -> Setup:
        features = dict.fromkeys((f"IRIS_FEATURE_{name}" for name in _features(root)), "1")
        # Some programs are loaded only with another mod, which adds a macro and declarations.
        mod = Path(path).name.partition("_")[0]
        macros = _MACROS | features | ({_MOD_MACROS[mod]: "1"} if mod in _MOD_MACROS else {})
        prelude = _prelude(mod) if mod in _MOD_MACROS else None
        return Setup(Target.OPENGL, macros, {"/": root}, prelude, HostPreprocessor(least_version=330))

    def host_variables(self) -> Mapping[str, HostVariable]:
        return _variables()

    def options(self, analysis: Analysis) -> Mapping[str, Iterable[str]]:
        files = dict.fromkeys((analysis.unit.root, *(file for _, file in analysis.unit.includes if file)))
        return {name: values for file in files for name, values in _options(file)}

    def diagnostics(self, analysis: Analysis) -> Iterator[Diagnostic]:
        own = {segment.anchor for segment, _ in analysis.unit.own_placements()}
        nodes = (node for each in analysis.module.items if each.item.anchor in own for node in each.nodes)
        for variable in (node.variable for node in nodes if isinstance(node, tree.Declare)):
            storage, known = variable.qualifiers.storage, _variables().get(variable.name)
            is_fed = storage is Storage.UNIFORM or (storage is Storage.INPUT and analysis.options.stage is Stage.VERTEX)
            if not (known and is_fed and storage.value in known.keywords and variable.span) or is_error(variable.type):
                continue
            if (written := analysis.language.printer.type(variable.type)) not in known.types:
                wanted = listed(f"'{each}'" for each in known.types)
                message = f"the loader gives '{variable.name}' as {wanted}, not '{written}'"
                yield analysis.place(Problem(WRONG_LOADER_TYPE, message, variable.span))


@cache
def _prelude(mod: str) -> SourceFile:
    path = Path(__file__).with_name(f"{mod}.glsl")
    return SourceFile(str(path), path.read_text("utf-8"))


def _features(root: str) -> list[str]:
    """The features of Iris that the pack asks for; it defines a macro for each."""
    path = Path(root, "shaders.properties")
    try:
        is_readable = path.is_file() and path.stat().st_size <= limits.FILE_BYTES
        text = path.read_text("latin-1") if is_readable else ""  # as Java reads such files
    except OSError:
        return []
    return [name for line in _FEATURES.findall(text) for name in re.findall(r"\w+", line, re.ASCII)]


@lru_cache(maxsize=256)
def _options(file: SourceFile) -> list[tuple[str, list[str]]]:
    return [(name, values.split()) for name, values in _OPTION.findall(file.text)]


@cache
def _variables() -> dict[str, HostVariable]:
    found = {}
    for line, keywords in table_lines(Path(__file__).with_name("variables.txt")):
        head, _, documentation = line.partition(": ")
        types, *names = head.split()
        for name in (each for pattern in names for each in _numbered(pattern)):
            found[name] = HostVariable(name, tuple(keywords.split()), tuple(types.split("|")), documentation)
    return found


def _numbered(pattern: str) -> list[str]:
    stem, _, last = pattern.partition("#")
    return [f"{stem}{number}" for number in range(int(last) + 1)] if last else [stem]


DIALECT = Minecraft()
