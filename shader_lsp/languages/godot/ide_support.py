"""Godot's keywords, built-ins, modes and hints, for completion, hover and rename."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from shader_lsp.languages.godot.rules.hints import misfit
from shader_lsp.languages.godot.syntax.frontend import SHADER_TYPE, Place
from shader_lsp.languages.godot.tables import builtins
from shader_lsp.languages.godot.tables.words import PROCESSORS, Word, keywords, words
from shader_lsp.languages.godot.types.names import SWIZZLE_SETS, TYPES
from shader_lsp.languages.godot.types.printer import PRINTER
from shader_lsp.semantics.ide_support import (
    CompletionCandidate,
    IdeSupport,
    NameKind,
    Situation,
    candidates_named,
    open_call,
)
from shader_lsp.semantics.model.symbols import Function, Symbol
from shader_lsp.semantics.model.types import FLOAT, INT, UINT, Array, Type
from shader_lsp.semantics.overloads import Cost
from shader_lsp.syntax.translation_unit import Unit

_LENGTH = Function("length", (), INT, operation="length")


def _explained(rows: Iterable[tuple[str, Word]], kind: NameKind) -> list[CompletionCandidate]:
    return [CompletionCandidate(name, kind, "", word.text) for name, word in rows]


def _statement_so_far(before: Sequence[str]) -> Sequence[str]:
    return before[next((at + 1 for at in reversed(range(len(before))) if before[at] in (";", "{", "}")), 0) :]


def _cost(source: Type, target: Type) -> int | None:
    """Features know an argument's type, but not whether it is a literal, which Godot would convert."""
    return 0 if source == target else 1 if source in (INT, UINT) and target in (INT, UINT, FLOAT) else None


class GodotIdeSupport(IdeSupport[Place]):
    swizzle_letters = SWIZZLE_SETS
    has_precisions = True

    def words(self, situation: Situation[Place]) -> Sequence[CompletionCandidate]:
        return _words(situation.state or Place())

    def builtins_named(self, name: str, situation: Situation[Place]) -> Sequence[Symbol]:
        place = situation.state or Place()
        other = builtins.variables_in(*place).get(name) or TYPES.get(name)
        return (*builtins.functions_named(name, place.shader_type), *([other] if other else ()))

    def special_words(self, before: Sequence[str], situation: Situation[Place]) -> Sequence[CompletionCandidate] | None:
        shader_type = (situation.state or Place()).shader_type
        match statement := _statement_so_far(before):
            case ["shader_type"]:
                return _explained(words("shader_type").items(), NameKind.ATTRIBUTE)
            case ["render_mode" | "stencil_mode" as kind, *_]:
                return _explained(
                    (row for row in words(kind).items() if row[1].is_for(shader_type)), NameKind.ATTRIBUTE
                )
            case ["group_uniforms", *_]:
                return []
            case ["void"]:
                rows = ((name, words("processor")[name]) for name in PROCESSORS.get(shader_type, ()))
                return _explained(rows, NameKind.KEYWORD)
            case [*_, ":" | ","] if "uniform" in statement and ":" in statement and open_call(statement) is None:
                return _explained(_hints_for(statement, shader_type), NameKind.ATTRIBUTE)
        return None

    def is_label(self, before: Sequence[str]) -> bool:
        return "group_uniforms" in _statement_so_far(before)

    def is_reserved(self, name: str, situation: Situation[Place]) -> bool:
        shader_type = (situation.state or Place()).shader_type
        return builtins.is_keyword(name) or bool(builtins.rows_of(name, shader_type)) or not name.isascii()

    def conversion_cost(self, situation: Situation[Place]) -> Cost:
        return _cost

    def final_state(self, unit: Unit[Place]) -> Place:
        return Place(SHADER_TYPE.read(unit.final_state) or "")

    def methods(self, type_: Type, situation: Situation[Place]) -> Sequence[Function]:
        return (_LENGTH,) if isinstance(type_, Array) else ()


def _hints_for(declaration: Sequence[str], shader_type: str) -> list[tuple[str, Word]]:
    type_name = next(("sampler" if "sampler" in each else each for each in declaration if each in TYPES), "")
    return [
        (name, word)
        for name, word in words("hint").items()
        if not type_name or not misfit(word, type_name, is_array="[" in declaration, shader_type=shader_type)
    ]


@lru_cache(maxsize=32)
def _words(place: Place) -> list[CompletionCandidate]:
    variables = builtins.variables_in(*place).values()
    functions = (name for name in builtins.FUNCTIONS.names if builtins.functions_named(name, place.shader_type))
    return [
        *(CompletionCandidate(each.name, NameKind.VARIABLE, PRINTER.type(each.type)) for each in variables),
        *candidates_named(functions, NameKind.FUNCTION),
        *candidates_named(TYPES, NameKind.TYPE),
        *_explained(keywords().items(), NameKind.KEYWORD),
        *candidates_named(("true", "false"), NameKind.KEYWORD),
    ]


IDE_SUPPORT = GodotIdeSupport()
