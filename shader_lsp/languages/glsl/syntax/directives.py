"""`#version` and `#extension`, and the macros that GLSL predefines."""

import re
from collections.abc import Mapping

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.tables import extensions
from shader_lsp.languages.glsl.target_detection import VULKAN
from shader_lsp.languages.glsl.version import DESKTOP_VERSIONS, ES_VERSIONS, UNDECLARED, LanguageVersion
from shader_lsp.semantics.model.options import Options, Stage, Target
from shader_lsp.source import codes
from shader_lsp.source.environment import Environment, Key
from shader_lsp.source.phrases import closest, did_you_mean, slips_between
from shader_lsp.source.problems import Fix, Unknown
from shader_lsp.syntax.language import predefine
from shader_lsp.syntax.nodes import NAME, Token
from shader_lsp.syntax.preprocessing.hooks import HOST_PREPROCESSOR
from shader_lsp.syntax.preprocessing.macros import Macro
from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor

INVARIANT_ALL = Key[bool]("invariant all")
_VERSION = Key[LanguageVersion]("version")
_BEHAVIOURS = ("require", "enable", "warn", "disable")
_STAGE_MACROS = {
    Stage.VERTEX: "GL_VERTEX_SHADER",
    Stage.TESS_CONTROL: "GL_TESSELLATION_CONTROL_SHADER",
    Stage.TESS_EVALUATION: "GL_TESSELLATION_EVALUATION_SHADER",
    Stage.GEOMETRY: "GL_GEOMETRY_SHADER",
    Stage.FRAGMENT: "GL_FRAGMENT_SHADER",
    Stage.COMPUTE: "GL_COMPUTE_SHADER",
    Stage.TASK: "GL_TASK_SHADER_NV",
    Stage.MESH: "GL_MESH_SHADER_NV",
    Stage.RAY_GENERATION: "GL_RAY_GENERATION_SHADER_EXT",
    Stage.INTERSECTION: "GL_INTERSECTION_SHADER_EXT",
    Stage.ANY_HIT: "GL_ANY_HIT_SHADER_EXT",
    Stage.CLOSEST_HIT: "GL_CLOSEST_HIT_SHADER_EXT",
    Stage.MISS: "GL_MISS_SHADER_EXT",
    Stage.CALLABLE: "GL_CALLABLE_SHADER_EXT",
}


def current_version(environment: Environment[Macro]) -> LanguageVersion:
    return environment.state(_VERSION) or UNDECLARED


def final_version(state: Mapping[str, object]) -> LanguageVersion:
    return _VERSION.read(state) or UNDECLARED


def note_es_sign(word: str, environment: Environment[Macro]) -> None:
    """`word` is `precision`, `varying` or `attribute`, at the start of a declaration."""
    version = current_version(environment)
    if not version.is_declared:
        noted = version._replace(has_precision=True) if word == "precision" else version._replace(has_varyings=True)
        environment.set_state(_VERSION, noted)


def _version_macros(version: LanguageVersion) -> dict[str, str]:
    names = list(extensions.macro_names(version.is_es))
    if version.is_es:
        names += ["GL_ES", "GL_FRAGMENT_PRECISION_HIGH"]
    elif version.number >= 150:
        names += ["GL_core_profile", f"GL_{version.profile}_profile"]
    if version.number >= 130:
        names.append("GL_FRAGMENT_PRECISION_HIGH")
    return {"__VERSION__": str(version.number), **dict.fromkeys(names, "1")}


def initial_macros(options: Options) -> dict[str, str]:
    macros = _version_macros(UNDECLARED)
    if options.target is Target.VULKAN:
        macros["VULKAN"] = "100"
    if options.stage:
        macros[_STAGE_MACROS[options.stage]] = "1"
    return macros


def read_version(directive: Token, arguments: list[Token], preprocessor: Preprocessor) -> None:
    environment = preprocessor.environment
    if not preprocessor.is_first_in_file():
        preprocessor.report(glsl_codes.INVALID_VERSION, directive, "'#version' must come before everything else")
    before = current_version(environment)
    version = _declared_version(directive, arguments, preprocessor)
    if version is None or before.is_declared:
        return
    if (host := environment.state(HOST_PREPROCESSOR)) and version.number < host.least_version and not version.is_es:
        version = version._replace(number=host.least_version, profile="compatibility")
    environment.set_state(_VERSION, version._replace(extensions=before.extensions))
    macros = _version_macros(version)
    for name in _version_macros(before).keys() - macros.keys():
        environment.set(name, None)
    for name, value in macros.items():
        environment.set(name, predefine(preprocessor.syntax.lexer, name, value))


def _declared_version(directive: Token, arguments: list[Token], preprocessor: Preprocessor) -> LanguageVersion | None:
    def reject(token: Token, message: str) -> None:
        preprocessor.report(glsl_codes.INVALID_VERSION, token, message)

    known = {str(number): number for number in DESKTOP_VERSIONS + ES_VERSIONS}
    if not arguments or arguments[0].text not in known:
        reject((arguments or [directive])[0], "'#version' needs a GLSL version, such as 460, 330 or '300 es'")
        return None
    number, profile = known[arguments[0].text], arguments[1].text if len(arguments) > 1 else ""
    preprocessor.expect_end(arguments[2:], directive)
    allowed = ("es",) if number in ES_VERSIONS[1:] else ("", "core", "compatibility") if number >= 150 else ("",)
    if profile not in allowed:
        if number in ES_VERSIONS[1:]:
            reject(arguments[0], f"version {number} is GLSL ES, and needs 'es' after it")
        else:
            reject(arguments[1], f"version {number} has no profile '{profile}'")
        profile = ""
    return LanguageVersion(number, "es" if number in ES_VERSIONS else profile or "core", is_declared=True)


def read_extension(directive: Token, arguments: list[Token], preprocessor: Preprocessor) -> None:
    if [token.kind for token in arguments[:3]] != [NAME, ":", NAME] or arguments[2].text not in _BEHAVIOURS:
        message = "'#extension' needs a name, ':' and one of require, enable, warn or disable"
        preprocessor.report(codes.INVALID_DIRECTIVE, (arguments or [directive])[-1], message)
        preprocessor.lose_context(Unknown.EXTENSION)
        return
    preprocessor.expect_end(arguments[3:], directive)
    name, behaviour = arguments[0], arguments[2].text
    if name.text == "all" and behaviour in ("require", "enable"):
        preprocessor.report(codes.INVALID_DIRECTIVE, arguments[2], "'all' can only be given 'warn' or 'disable'")
        return
    meant = name.text
    if meant != "all" and not extensions.is_known(meant) and behaviour != "disable":
        meant = _report_unknown(name, behaviour, preprocessor)
    version = current_version(preprocessor.environment)
    named = frozenset(extensions.names()) if meant == "all" else extensions.with_implied(meant)
    enabled = version.extensions | {each for each in named if extensions.works_in(each, version)}
    if behaviour == "disable":  # but what another extension implies stays
        enabled = frozenset().union(*map(extensions.with_implied, version.extensions - named))
        enabled &= version.extensions
    preprocessor.environment.set_state(_VERSION, version._replace(extensions=enabled))
    if behaviour == "require" and extensions.is_vulkan_only(meant):
        preprocessor.segment.hints |= {VULKAN}


def _report_unknown(name: Token, behaviour: str, preprocessor: Preprocessor) -> str:
    """Returns the extension to go on with."""
    nearest = closest(name.text, extensions.names())
    fix = Fix(f"Change to '{nearest}'", preprocessor.span(name), name.text, nearest) if nearest else None
    if nearest and behaviour == "require" and _is_slip_for(name.text, nearest):
        message = f"there is no extension '{name.text}'{did_you_mean(nearest)}"
        preprocessor.report(glsl_codes.MISSPELT_EXTENSION, name, message, fix=fix)
        return nearest
    message = f"unknown extension '{name.text}'; errors that it could explain are withheld{did_you_mean(nearest)}"
    preprocessor.report(glsl_codes.UNKNOWN_EXTENSION, name, message)
    preprocessor.lose_context(Unknown.EXTENSION)
    return name.text


def _is_slip_for(name: str, known: str) -> bool:
    """Real extensions differ by their vendor, by a number or by whole words, never by a letter or two."""
    same_vendor = name.lower().split("_")[:2] == known.lower().split("_")[:2]
    return same_vendor and re.findall(r"\d+", name) == re.findall(r"\d+", known) and slips_between(name, known) <= 2
