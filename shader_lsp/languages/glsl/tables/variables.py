"""Built-in variables and constants as rows of text, built only when a name is first used.

    gl_FragCoord = in highp vec4 ; stage=frag ; One line of documentation.
    gl_{Min,Max}Offset = const int -8|7       a value for each name, or one for all; a vector's is `1,2,3`
    gl_CullPrimitiveEXT = member bool         exists only inside blocks
    struct gl_Range = float near far, int n
    block gl_PerVertex = gl_Position          its members are as their own first rows say
    block gl_PerVertex.legacy = ...           another block of the same name; members can have such a suffix too

Sections, names, tags and types are as in `semantics/builtin_table.py`. Between the storage and the type stand the
precision and any flags. A name may have several rows, of which one has its documentation. The tag `builtin` gives the
SPIR-V name of an input or output (`none` for none) where that is not its own without `gl_` and with `Id` for `ID`.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.languages.glsl.types.names import TYPES
from shader_lsp.languages.glsl.version import Gate
from shader_lsp.semantics.builtin_table import BuiltinTable, names_in, parse_tags, table_lines
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Phase, Variable
from shader_lsp.semantics.model.types import BOOL, Member, Struct
from shader_lsp.semantics.model.values import Value

_FILES = ("variables.txt", "legacy_variables.txt", "constants.txt")
_PRECISIONS = ("lowp", "mediump", "highp")


class Row(NamedTuple):
    name: str
    kind: str  # a storage word, "member", "struct" or "block"
    words: tuple[str, ...]
    tags: str
    position: int  # of the name among those that share the line


class _Index(NamedTuple):
    variables: dict[str, list[Row]]
    structs: dict[str, Row]
    documentation: dict[str, str]


@cache
def _index() -> _Index:
    index = _Index(defaultdict(list), {}, {})
    for file in _FILES:
        for line, section in table_lines(Path(__file__).with_name(file)):
            declaration, own_tags, text = [*line.split(";", 2), "", ""][:3]
            head, _, body = declaration.partition("=")
            *keyword, names = head.split()
            kind, *words = keyword + body.split()
            for position, name in enumerate(names_in(names)):
                row = Row(name, kind, tuple(words), f"{section} {own_tags}", position)
                if keyword:
                    index.structs[name] = row
                else:
                    index.variables[name].append(row)
                if text:
                    index.documentation[name] = text.strip()
    return index


@cache
def gate_of(tags: str) -> Gate:
    return Gate.of(parse_tags(tags))


@cache
def variable_rows() -> Mapping[str, list[Row]]:
    loose = ((name, [row for row in rows if row.kind != "member"]) for name, rows in _index().variables.items())
    return {name: rows for name, rows in loose if rows}


@cache
def struct_rows() -> Mapping[str, Row]:
    """The structs that code can name as types."""
    return {name: row for name, row in _index().structs.items() if row.kind == "struct"}


def documentation_of(name: str) -> str:
    return _index().documentation.get(name, "")


@cache
def variable_of(row: Row) -> Variable:
    words = list(row.words)
    value = _value(_own_choice(words.pop(), row)) if words[-1].lstrip("-")[0].isdigit() else None
    type_ = _type_reader.parse_type(words.pop())
    value = bool(value) if type_ is BOOL and value is not None else value
    storage = Storage.OUTPUT if row.kind == "member" else Storage(row.kind)
    precision = next((word for word in words if word in _PRECISIONS), "")
    qualifiers = Qualifiers(storage, precision, frozenset(words).difference(_PRECISIONS), builtin=_spirv_name(row))
    phase = Phase.CONSTANT if storage is Storage.CONSTANT else Phase.RUNTIME
    return Variable(row.name, type_, None, qualifiers, phase, value)


@cache
def struct_named(key: str) -> Struct:
    row, name = _index().structs[key], key.partition(".")[0]
    if row.kind == "block":
        return Struct(name, tuple(_block_member(each, name) for each in row.words), None, is_block=True)
    groups = map(str.split, " ".join(row.words).split(","))
    members = (Member(each, TYPES[type_], None, owner=name) for type_, *names in groups for each in names)
    return Struct(name, tuple(members), None)


def _block_member(name: str, block: str) -> Member:
    variable = variable_of(_index().variables[name][0])
    own = variable.qualifiers
    # With no storage of its own, since one block serves both gl_in and gl_out.
    qualifiers = Qualifiers(precision=own.precision, flags=own.flags, builtin=own.builtin)
    return Member(name.partition(".")[0], variable.type, None, qualifiers, block)


def _own_choice(text: str, row: Row) -> str:
    choices = names_in(text)
    return choices[row.position] if len(choices) > 1 else choices[0]


def _value(text: str) -> Value:
    return tuple(map(int, text.split(","))) if "," in text else int(text)


def _spirv_name(row: Row) -> str:
    usual = "none" if row.kind in ("const", "uniform") else row.name.removeprefix("gl_").replace("ID", "Id")
    name = _own_choice(parse_tags(row.tags).get("builtin", usual), row)
    return "" if name == "none" else name


_type_reader = BuiltinTable([], lambda name: TYPES.get(name) or struct_named(name))
