"""Built-in variables and functions, by shader type and function. An empty shader type is one that is not known."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.languages.godot.tables.words import PROCESSORS, keywords, words
from shader_lsp.languages.godot.types.names import TYPES
from shader_lsp.semantics.builtin_table import BuiltinTable, names_in, table_lines
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Function, Phase, Symbol, Variable
from shader_lsp.semantics.model.types import ERROR, FLOAT
from shader_lsp.semantics.model.values import round_float

_FOLDER = Path(__file__).parent
_ANY_FUNCTION, _ANYWHERE = "*", "**"
_VALUES = {"PI": math.pi, "TAU": math.tau, "E": math.e}
FUNCTIONS = BuiltinTable([_FOLDER / "functions.txt"], TYPES.__getitem__)


class Row(NamedTuple):
    shader_type: str
    function: str
    variable: Variable
    documentation: str


@cache
def _rows() -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = {}
    for line, section in table_lines(_FOLDER / "variables.txt"):
        head, _, text = line.partition(" : ")
        names, type_name, *functions = head.split()
        shader_types = [each for each in section.split() if each in PROCESSORS]
        read_only = Storage.UNIFORM if "uniform" in section.split() else Storage.INPUT
        for name in names_in(names):
            for function in functions:
                variable = _variable(name, type_name, Storage.OUTPUT if function.endswith("!") else read_only)
                rows.setdefault(name, []).extend(
                    Row(each, function.rstrip("!"), variable, text) for each in shader_types
                )
    return rows


def _variable(name: str, type_name: str, storage: Storage) -> Variable:
    if name in _VALUES:
        value = round_float(FLOAT, _VALUES[name])
        return Variable(name, FLOAT, None, Qualifiers(Storage.CONSTANT), Phase.CONSTANT, value)
    return Variable(name, TYPES[type_name], None, Qualifiers(storage, builtin=name))


def rows_of(name: str, shader_type: str = "") -> list[Row]:
    return [row for row in _rows().get(name, ()) if shader_type in ("", row.shader_type)]


@cache
def variables_in(shader_type: str, function: str) -> Mapping[str, Variable]:
    """`function` is empty outside any."""
    places = (_ANYWHERE, _ANY_FUNCTION, function) if function else (_ANYWHERE,)
    found = {name: [row.variable for row in rows_of(name, shader_type) if row.function in places] for name in _rows()}
    return {name: _most_lenient(variables) for name, variables in found.items() if variables}


def _most_lenient(variables: list[Variable]) -> Variable:
    """Shader types may differ on a variable: `VERTEX` is a vec2 or a vec3."""
    chosen = max(variables, key=lambda each: each.qualifiers.storage is Storage.OUTPUT)
    is_agreed = all(each.type == chosen.type for each in variables)
    return chosen if is_agreed else Variable(chosen.name, ERROR, None, chosen.qualifiers)


def functions_named(name: str, shader_type: str) -> tuple[Function, ...]:
    overloads = FUNCTIONS.overloads(name)
    is_offered = overloads and (not shader_type or shader_type in overloads[0].tags.get("types", shader_type))
    return overloads if is_offered else ()


def is_keyword(name: str) -> bool:
    return name in TYPES or name in keywords() or name in words("hint") or name in ("true", "false")


def documentation(symbol: Symbol) -> str:
    if isinstance(symbol, Function):
        return FUNCTIONS.documentation(symbol.name)
    rows = rows_of(symbol.name) if isinstance(symbol, Variable) else []
    return next((row.documentation for row in rows if row.variable is symbol), "")
