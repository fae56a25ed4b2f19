"""What `WebGLProgram` puts before a material's shader."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from shader_lsp.dialects import bundlers, npm
from shader_lsp.dialects.dialect import Dialect, Site
from shader_lsp.dialects.importing_scripts import script_setup
from shader_lsp.dialects.markers import blanked
from shader_lsp.dialects.preludes import global_words, prelude
from shader_lsp.dialects.programs import Cutter
from shader_lsp.dialects.setup import Guess, Omitted, Setup
from shader_lsp.dialects.three import chunks
from shader_lsp.dialects.three.detection import CHUNK, EFFECT_FUNCTIONS, MATRICES, effect_function, undeclared_matrix
from shader_lsp.dialects.web import web_setup
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.detection import defines_function
from shader_lsp.semantics.model.options import Stage
from shader_lsp.source import codes
from shader_lsp.source.problems import Diagnostic

_ALWAYS_DECLARED = {
    Stage.VERTEX: {*MATRICES, "isOrthographic", "position", "normal", "uv"},
    Stage.FRAGMENT: {"viewMatrix", "cameraPosition", "isOrthographic"},
}
# A shader that declares one of these cannot be read as GLSL ES 3.00.
_TAKEN_IN_300 = {"texture", "inverse", "transpose", "determinant", "round", "trunc", "tanh", "sinh", "cosh", "sample"}
# Reserved words that an effect may declare all the same, as the library puts a prefix before its globals.
_RESERVED_IN_300 = ("active", "common", "filter", "partition", "resource", "sample")
# The numbers that depend on the scene, each with the array that it is the length of.
_COUNTS = {
    "NUM_SUN_LIGHTS": "sunLights",
    "NUM_DIR_LIGHTS": "directionalLights",
    "NUM_SPOT_LIGHTS": "spotLights",
    "NUM_SPOT_LIGHT_MAPS": "spotLightMap",
    "NUM_SPOT_LIGHT_COORDS": "vSpotLightCoord",
    "NUM_RECT_AREA_LIGHTS": "rectAreaLights",
    "NUM_POINT_LIGHTS": "pointLights",
    "NUM_HEMI_LIGHTS": "hemisphereLights",
    "NUM_SUN_LIGHT_SHADOWS": "sunLightShadows",
    "NUM_DIR_LIGHT_SHADOWS": "directionalLightShadows",
    "NUM_SPOT_LIGHT_SHADOWS_WITH_MAPS": "",
    "NUM_SPOT_LIGHT_SHADOWS": "spotLightShadows",
    "NUM_POINT_LIGHT_SHADOWS": "pointLightShadows",
    "NUM_LIGHT_PROBE_GRIDS": "",
    "NUM_CLIPPING_PLANES": "clippingPlanes",
    "UNION_CLIPPING_PLANES": "",
}
_SOME = "16"  # for a number that the shader needs: no index into such an array is to be an error
# Chunks that the renderer puts first, each with the names that show that it is needed.
_FIRST_CHUNKS = {
    "tonemapping_pars_fragment": re.compile(r"\w+ToneMapping|RRTAndODTFit|LINEAR_\w+_TO_LINEAR_\w+"),
    "colorspace_pars_fragment": re.compile(
        r"\w+Transfer[OE]{2}TF|\w+(?:ToLinear|TosRGB|ToLinearSRGB|ToLinearDisplayP3)"
    ),
}
_EFFECT_CHUNKS = ("common", "packing")
_MOST_CHUNKS = 256
_LAST_WITH_WEBGL1 = 162
_UNROLL = "#pragma unroll_loop"


class Three(Dialect):
    called_functions = EFFECT_FUNCTIONS

    def setup(self, site: Site) -> Setup:
        folder, effect = chunks.chunk_folder(site.path), effect_function(site.code)
        stage = site.stage or (effect and (Stage.VERTEX if effect == "mainSupport" else Stage.FRAGMENT)) or None
        words, declared = set(re.findall(r"\w+", site.code)), global_words(site.code)
        shared = Setup(
            stage=stage if effect else None,
            defines={"SHADER_TYPE": "ShaderMaterial", "SHADER_NAME": "", "UNROLLED_LOOP_INDEX": "0"},
            include_dirs=(folder,) if folder else (),
            preprocessor=chunks.ChunkResolver(folder=folder),
            harmless_codes=("missing-include",) if CHUNK.search(site.code) or site.program else (),
        )
        counts = {name: _SOME if name in words or array in words else "0" for name, array in _COUNTS.items()}
        shared = shared.overridden_by(Setup(defines={name: counts[name] for name in sorted(counts.keys() - declared)}))
        shared = script_setup(site).overridden_by(shared)
        if not effect and _is_raw(site, declared):
            version = "300 es" if _clue(site, "glslVersion") == "GLSL3" else None
            return web_setup(site).overridden_by(replace(shared, default_version=version))
        material = _material(site._replace(stage=stage), folder, words, declared)
        material = replace(material, omitted=material.omitted | shared.omitted)
        return shared.overridden_by(material).overridden_by(bundlers.packages_setup(site.path, site.code))

    def include_cutter(self, path: str) -> Cutter | None:
        return chunks.cut if path.endswith(chunks.SUFFIX) else None

    def diagnostics(
        self, analysis: Analysis, found: list[Diagnostic], virtual_paths: Mapping[str, str]
    ) -> Iterable[Diagnostic]:
        return (each for each in found if not _is_unrolled_index(each))


def _is_unrolled_index(diagnostic: Diagnostic) -> bool:
    """In a loop that it unrolls, three.js writes a number for each `[ i ]`."""
    place = diagnostic.location
    if diagnostic.code != codes.UNAVAILABLE_FEATURE.name or place.text != "i":
        return False
    pragma = place.file.text.rfind(_UNROLL, 0, place.start)
    return pragma >= 0 and not place.file.text.startswith(f"{_UNROLL}_end", pragma)


def _may_be_webgl1(site: Site, declared: set[str]) -> bool:
    """It has a name that GLSL ES 3.00 takes, and the project's three.js still had a WebGL 1 renderer."""
    if _TAKEN_IN_300.isdisjoint((*declared, *re.findall(r"(\w+)[ \t]*=[ \t]*require\b", site.code))):
        return False
    release = re.match(r"[~^=]?0\.(\d{1,4})\b", str(npm.dependencies(site.path).get("three")))
    return release is not None and int(release[1]) <= _LAST_WITH_WEBGL1


def _clue(site: Site, name: str) -> str:
    return site.program.clues.get(name, "") if site.program else ""


def _is_raw(site: Site, declared: set[str]) -> bool:
    """A RawShaderMaterial gets no declarations. With no word from the host, it is one if it could be no other."""
    if (callee := _clue(site, "callee").lower()).endswith("shadermaterial"):
        return callee.startswith("raw")
    own = declared & _ALWAYS_DECLARED.get(site.stage or Stage.VERTEX, set())
    return bool(own or declared & _TAKEN_IN_300) and not undeclared_matrix(site.code) and not site.is_stated


def _material(site: Site, folder: str | None, words: set[str], declared: set[str]) -> Setup:
    is_fragment, effect = site.stage is not Stage.VERTEX, effect_function(site.code)
    named = CHUNK.findall(site.code)[:_MOST_CHUNKS]
    wanted = [
        name for name, sign in _FIRST_CHUNKS.items() if is_fragment and any(map(sign.fullmatch, words - declared))
    ]
    first = [name for name in (*wanted, *(_EFFECT_CHUNKS if effect and is_fragment else ())) if name not in named]
    found = {name: chunks.chunk_code(folder, name) for name in (*first, *named)}
    # Which names a chunk declares differs from one release to the next.
    taken = declared | global_words(blanked("\n".join(found.values())))
    if _clue(site, "callee") == "ShaderMaterial" and site.stage in _ALWAYS_DECLARED:
        taken -= _ALWAYS_DECLARED[site.stage]
    path, text = prelude(__file__, "three.js.glsl", taken)
    if "out" in declared or (_clue(site, "glslVersion") == "GLSL3" and "gl_FragColor" not in words):
        text = re.sub(r"(?m)^.*pc_fragColor.*", "", text)
    preludes = [(path, text), *((name + chunks.SUFFIX, None) for name in first if found[name])]
    if effect:
        preludes.append(prelude(__file__, "postprocessing.glsl", taken))
    # Such a shader is put into a built-in material, whose names it can use too.
    if is_patch := any(word.startswith("csm_") for word in words - declared):
        preludes.append(prelude(__file__, "custom_material.glsl", taken))
    is_whole = not is_patch and (effect or defines_function(site.code, "main"))  # or a script joins it to other code
    return Setup(
        # The old keywords map to new ones by stage, so with no stage any version's must do.
        default_version="300 es" if site.stage and not _may_be_webgl1(site, declared) else None,
        preludes=tuple(preludes),
        defines={name: f"e0_{name}" for name in _RESERVED_IN_300 if effect and name in declared},
        guesses=(Guess("color", "USE_COLOR_ALPHA", ""), Guess("olor", "USE_COLOR", ""), Guess("Uv", "USE_UV", "")),
        omitted=Omitted.NOTHING if is_whole and all(found[name] for name in first) else Omitted.FEW_NAMES,
    )


DIALECT = Three()
