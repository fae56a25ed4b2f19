"""Built-in functions as rows of text, expanded only when a name is first used.

    # A comment.
    family Float = float | double            alternatives for a variable; a family may name earlier ones
    family Shape = 2D 2 | Cube 3             several words each: for several variables at once; `-` is an empty word
    [gl=130 stage=frag]                      tags for the rows below, up to the next such line; `[]` clears them
    distance: How far apart two points are.  one line of documentation for a name
    distance(a: $T[$N], b: $T[$N]) -> $T ; T=Float N=1..4 ; es=300

A row is a signature, its variables and its own tags. `sin|cos(...)` and `dFd{x,y}(...)` serve several names. Variables
are written `$T` or `${T}`, and are substituted in the tags too; `S,N=Shape` binds two, and `G=-|i|u` needs no family. A
row's own tags override those of its section. In types, `float[3]` is a vector (a scalar for 1), `float[4,3]` a matrix
of 4 columns and 3 rows, and `array(int[2], 4)` an array; any other word is the language's to read. A parameter may
start with `out`, `inout` or flags such as `constant`; `?bias` makes it and those after it optional. The tag `op` names
the operation where that is not the function's name. All other tags are the language's own; a tag with no value has the
value "true".
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

from shader_lsp.semantics.ide_support import CompletionCandidate, NameKind
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import IN, Function, Parameter
from shader_lsp.semantics.model.types import Array, Scalar, Type, matrix, scalar_or_vector

_HEAD = re.compile(r"([\w.|{,}]+)([(:])")
_BRACES = re.compile(r"\{(.*?)\}")
_SIGNATURE = re.compile(r"\((.*)\)\s*->\s*(.+)")
_NEXT_PARAMETER = re.compile(r",\s*(?=(?:\w+ )*\??\w+:)")
_SHAPED = re.compile(r"([\w-]+)\[(\d+)(?:,(\d+))?\]")
_ARRAY = re.compile(r"array\((.+?)(?:,\s*(\d+))?\)")
_RANGE = re.compile(r"(\d+)\.\.(\d+)")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_DIRECTIONS = {"out": Storage.OUT_PARAMETER, "inout": Storage.INOUT_PARAMETER}


class _Row(NamedTuple):
    text: str  # from the opening parenthesis on
    section_tags: str

    @property
    def tags(self) -> str:
        return " ".join([self.section_tags, *self.text.split(";")[2:]])


_Signature = tuple[tuple[Parameter, ...], Type, dict[str, str]]  # with the result and the tags


class _Index(NamedTuple):
    rows: dict[str, list[_Row]]
    documentation: dict[str, str]
    families: dict[str, list[str]]


def parse_tags(text: str) -> dict[str, str]:
    """A tag that substitution left empty (`ext=`) is dropped."""
    pairs = (word.partition("=") for word in text.split())
    return {name: value or "true" for name, sign, value in pairs if value or not sign}


_shared_tags = cache(parse_tags)


def names_in(text: str) -> list[str]:
    """The names that `a|b{x,y}` stands for: a, bx and by."""
    if "{" not in text:
        return text.split("|")
    choices = ([part.split(",") for part in _BRACES.split(each)] for each in text.split("|"))
    return ["".join(parts) for each in choices for parts in product(*each)]


def table_lines(path: Path) -> Iterator[tuple[str, str]]:
    """The lines of a table that are not blank or comments, each with the tags of its `[section]`."""
    section = ""
    for line in map(str.strip, path.read_text("utf-8").splitlines()):
        if line.startswith("["):
            section = line[1:-1]
        elif line and not line.startswith("#"):
            yield line, section


class BuiltinTable:
    def __init__(self, paths: list[Path], type_named: Callable[[str], Type]) -> None:
        self._paths = paths
        self._type_named = type_named
        self._types: dict[str, Type] = {}
        self._parameters: dict[str, Parameter] = {}
        self._known_bindings: dict[str, list[dict[str, str]]] = {}
        self._signatures: dict[_Row, list[_Signature]] = {}
        self._rows: dict[tuple[str, _Row], list[Function]] = {}
        self._overloads: dict[str, tuple[Function, ...]] = {}

    @property
    def names(self) -> Mapping[str, object]:
        return self._index.rows

    def documentation(self, name: str) -> str:
        return self._index.documentation.get(name, "")

    def row_tags(self, name: str) -> list[str]:
        """The tags of each of a name's rows as written, without the cost of expanding them."""
        return [row.tags for row in self._index.rows.get(name, ())]

    def names_tagged(self, tag: str) -> frozenset[str]:
        rows = self._index.rows.items()
        return frozenset(name for name, each in rows for row in each if tag in "".join(row) and tag in row.tags)

    def overloads(self, name: str) -> tuple[Function, ...]:
        if name not in self._overloads and name in self.names:
            rows = self._index.rows[name]
            self._overloads[name] = tuple(each for row in rows for each in self._expanded(name, row))
        return self._overloads.get(name, ())

    def overloads_where(self, name: str, admits: Callable[[Mapping[str, str]], bool]) -> Iterator[Function]:
        """Those whose tags pass. A row whose tags fail as they are written is not expanded."""
        for row in self._index.rows.get(name, ()):
            if "$" in (tags := row.tags):
                yield from (each for each in self._expanded(name, row) if admits(each.tags))
            elif admits(_shared_tags(tags)):
                yield from self._expanded(name, row)

    def parse_type(self, text: str) -> Type:
        if text not in self._types:
            self._types[text] = self._read_type(text)
        return self._types[text]

    def _read_type(self, text: str) -> Type:
        if match := _ARRAY.fullmatch(text):
            return Array(self.parse_type(match[1]), int(match[2]) if match[2] else None)
        if not (match := _SHAPED.fullmatch(text)):
            return self._type_named(text)
        element = self._type_named(match[1])
        assert isinstance(element, Scalar), text
        return matrix(element, int(match[2]), int(match[3])) if match[3] else scalar_or_vector(element, int(match[2]))

    @cached_property
    def _index(self) -> _Index:
        rows: dict[str, list[_Row]] = defaultdict(list)
        documentation: dict[str, str] = {}
        families: dict[str, list[str]] = {}
        for line, section in (each for path in self._paths for each in table_lines(path)):
            if line.startswith("family "):
                name, _, alternatives = line.removeprefix("family ").partition("=")
                families[name.strip()] = _alternatives(alternatives, families)
                continue
            head = _HEAD.match(line)
            assert head, line
            if head[2] == ":":
                documentation.update(dict.fromkeys(names_in(head[1]), line[head.end() :].strip()))
                continue
            row = _Row(line[head.end(1) :], section)
            for name in names_in(head[1]):
                rows[name].append(row)
        return _Index(dict(rows), documentation, families)

    def _expanded(self, name: str, row: _Row) -> list[Function]:
        if (name, row) not in self._rows:
            if row not in self._signatures:  # one row may serve several names
                self._signatures[row] = list(self._expand(row))
            self._rows[name, row] = [
                Function(name, parameters, result, None, tags.get("op", name), tags)
                for parameters, result, tags in self._signatures[row]
            ]
        return self._rows[name, row]

    def _expand(self, row: _Row) -> Iterator[_Signature]:
        signature, variables = [*map(str.strip, row.text.split(";")), ""][:2]
        match = _SIGNATURE.fullmatch(signature)
        assert match, row.text
        # One substitution for each overload: that is most of the cost of expanding a row.
        pieces = [row.tags, match[2], *filter(None, _NEXT_PARAMETER.split(match[1]))]
        template = _VARIABLE.sub(r"%(\1\2)s", "\n".join(pieces).replace("%", "%%"))
        required = next((index for index, text in enumerate(pieces[2:]) if "?" in text), len(pieces) - 2)
        for binding in self._bindings(variables):
            tag_text, result, *texts = (template % binding).split("\n")
            tags = _shared_tags(tag_text)
            parameters = tuple(map(self._parameter, texts))
            for count in range(required, len(texts) + 1):
                yield parameters[:count], self.parse_type(result), tags

    def _bindings(self, variables: str) -> list[dict[str, str]]:
        if variables not in self._known_bindings:
            choices = []
            for names, _, values in (variable.partition("=") for variable in variables.split()):
                alternatives = _alternatives(values, self._index.families)
                choices.append([list(zip(names.split(","), each.split(), strict=True)) for each in alternatives])
            self._known_bindings[variables] = [
                {name: "" if word == "-" else word for pairs in choice for name, word in pairs}
                for choice in product(*choices)
            ]
        return self._known_bindings[variables]

    def _parameter(self, text: str) -> Parameter:
        if text not in self._parameters:
            self._parameters[text] = self._read_parameter(text)
        return self._parameters[text]

    def _read_parameter(self, text: str) -> Parameter:
        head, _, type_text = text.partition(":")
        *words, name = head.split()
        qualifiers = IN
        if words:
            storage = next((_DIRECTIONS[word] for word in words if word in _DIRECTIONS), Storage.IN_PARAMETER)
            qualifiers = Qualifiers(storage, flags=frozenset(words).difference(_DIRECTIONS))
        return Parameter(name.lstrip("?"), self.parse_type(type_text.strip()), qualifiers)


def _alternatives(text: str, families: Mapping[str, list[str]]) -> list[str]:
    result: list[str] = []
    for each in map(str.strip, text.split("|")):
        if match := _RANGE.fullmatch(each):
            result += map(str, range(int(match[1]), int(match[2]) + 1))
        else:
            result += families.get(each, [each])
    return result


@cache
def section_of(table: Path, wanted: str) -> dict[str, str]:
    """Each line is `words : text`."""
    rows = (line.partition(" : ") for line, section in table_lines(table) if section == wanted)
    return {name: text for words, _, text in rows for word in words.split() for name in names_in(word)}


def explained(names: Iterable[str], kind: NameKind, table: Path, section: str) -> list[CompletionCandidate]:
    texts = section_of(table, section)
    return [CompletionCandidate(name, kind, "", texts.get(name, "")) for name in names]
