"""GLSL's keywords, built-ins and directives, for completion, hover and rename."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from shader_lsp.languages.glsl.checking.access import SWIZZLE_SETS
from shader_lsp.languages.glsl.syntax import directives
from shader_lsp.languages.glsl.tables import builtins, extensions
from shader_lsp.languages.glsl.tables.words import keywords, layout_rows
from shader_lsp.languages.glsl.types.conversions import conversion_cost
from shader_lsp.languages.glsl.version import DESKTOP_VERSIONS, ES_VERSIONS, UNDECLARED, LanguageVersion
from shader_lsp.semantics.builtin_table import explained, section_of
from shader_lsp.semantics.ide_support import (
    CompletionCandidate,
    IdeSupport,
    NameKind,
    Situation,
    candidates_named,
    open_call,
)
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.symbols import Function, Symbol
from shader_lsp.semantics.model.types import INT, Array, Matrix, Type, Vector
from shader_lsp.semantics.overloads import Cost
from shader_lsp.syntax.translation_unit import Unit

_GLOSSARY = Path(__file__).with_name("tables") / "glossary.txt"
_LENGTH = Function("length", (), INT, operation="length")
_BEHAVIOURS = ("enable", "require", "warn", "disable")
_PROFILES = ("core", "compatibility", "es")
_BOOLEANS = ("true", "false")

_Where = tuple[LanguageVersion, Stage | None, Target | None]


def _version(situation: Situation[LanguageVersion]) -> LanguageVersion:
    return situation.state or UNDECLARED


def _where(situation: Situation[LanguageVersion]) -> _Where:
    return _version(situation), situation.options.stage, situation.options.target


class GlslIdeSupport(IdeSupport[LanguageVersion]):
    swizzle_letters = SWIZZLE_SETS
    has_precisions = True

    def words(self, situation: Situation[LanguageVersion]) -> Sequence[CompletionCandidate]:
        return _words(*_where(situation))

    def builtins_named(self, name: str, situation: Situation[LanguageVersion]) -> Sequence[Symbol]:
        version, stage, target = _where(situation)
        other = builtins.variable_named(name, version, stage, target) or builtins.type_named(name, version, target)
        return (*builtins.functions_named(name, version, stage, target), *([other] if other else ()))

    def special_words(
        self, before: Sequence[str], situation: Situation[LanguageVersion]
    ) -> Sequence[CompletionCandidate] | None:
        match before:
            case ["#", "extension"]:
                return candidates_named(extensions.names(), NameKind.ATTRIBUTE)
            case ["#", "extension", _, ":"]:
                return explained(_BEHAVIOURS, NameKind.KEYWORD, _GLOSSARY, "behaviour")
            case ["#", "version"]:
                return candidates_named(map(str, (*DESKTOP_VERSIONS, *ES_VERSIONS)), NameKind.CONSTANT)
            case ["#", "version", _]:
                return explained(_PROFILES, NameKind.KEYWORD, _GLOSSARY, "profile")
            case [*_, "[", "["]:
                return explained(section_of(_GLOSSARY, "attribute"), NameKind.ATTRIBUTE, _GLOSSARY, "attribute")
        if open_call(before) == "layout" and before[-1] in ("(", ","):
            known = (row for rows in layout_rows().values() for row in rows)
            names = (each.text for each in known if each.gate.admits(*_where(situation)))
            return explained(names, NameKind.ATTRIBUTE, _GLOSSARY, "layout")
        return None

    def is_reserved(self, name: str, situation: Situation[LanguageVersion]) -> bool:
        version, _, target = _where(situation)
        # Compilers refuse some words in versions before those that reserve them.
        is_word = name in keywords() or builtins.type_named(name, version, target)
        return bool(is_word) or name.startswith(("gl_", "GL_")) or "__" in name or not name.isascii()

    def conversion_cost(self, situation: Situation[LanguageVersion]) -> Cost:
        return conversion_cost(_version(situation))

    def final_state(self, unit: Unit[LanguageVersion]) -> LanguageVersion:
        return directives.final_version(unit.final_state)

    def directives(self) -> Sequence[str]:
        return ("version", "extension")

    def include_preamble(self, situation: Situation[LanguageVersion]) -> str:
        return "#extension GL_GOOGLE_include_directive : require" if situation.options.target is Target.VULKAN else ""

    def methods(self, type_: Type, situation: Situation[LanguageVersion]) -> Sequence[Function]:
        has_length = isinstance(type_, Vector | Matrix) and _version(situation).since(420, None)
        return (_LENGTH,) if has_length or isinstance(type_, Array) else ()


@lru_cache(maxsize=32)
def _words(version: LanguageVersion, stage: Stage | None, target: Target | None) -> list[CompletionCandidate]:
    def kind(name: str) -> NameKind:
        if builtins.variable_named(name, version, stage, target):
            return NameKind.VARIABLE
        return NameKind.TYPE if builtins.type_named(name, version, target) else NameKind.FUNCTION

    usable = (each for each in keywords().values() if each.tags["is"] != "reserved")
    words = (each.text for each in usable if each.gate.admits(version, stage, target))
    names = (CompletionCandidate(name, kind(name)) for name in builtins.visible_names(version, stage, target))
    return [*names, *explained((*words, *_BOOLEANS), NameKind.KEYWORD, _GLOSSARY, "keyword")]


IDE_SUPPORT = GlslIdeSupport()
