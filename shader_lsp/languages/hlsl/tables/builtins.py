"""The built-in functions, methods, constants and structs that a piece of HLSL can see."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

from shader_lsp.languages.hlsl.effects.compiler import FXC, EffectCompiler
from shader_lsp.languages.hlsl.syntax import keywords
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.tables.objects import object_rows
from shader_lsp.languages.hlsl.tables.rows import TABLES, Row, read_rows
from shader_lsp.languages.hlsl.types.entities import CONSTANT, Enumeration, Pattern, Record
from shader_lsp.languages.hlsl.types.names import basic_types
from shader_lsp.languages.hlsl.version import LanguageVersion
from shader_lsp.semantics.builtin_table import BuiltinTable, parse_tags, table_lines
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Function, Phase, Symbol, Variable
from shader_lsp.semantics.model.types import UINT, Kind, Matrix, Member, Numeric, Scalar, Struct, Type, Vector
from shader_lsp.source.phrases import counted

VULKAN_NAMESPACE = "vk::"
_PATTERN = re.compile(r"(\w+)<(.*)>")
_NOUNS = {Kind.INT: "signed integer", Kind.UINT: "unsigned integer", Kind.FLOAT: "floating-point number"}
_SHAPES = ("vector", "matrix")
WHOLE_TYPE_PATTERNS = ("T", "Struct", "Object", "Element")


def _table_type(text: str) -> Type:
    if match := _PATTERN.fullmatch(text):
        scalar = basic_types(True).get(match[1])
        return Pattern(scalar if isinstance(scalar, Scalar) else match[1], tuple(filter(None, match[2].split("x"))))
    if text in WHOLE_TYPE_PATTERNS:
        return Pattern(text, ())
    if row := object_rows().get(text):
        return Pattern(text, ()) if row.parameters else objects.object_type(row)
    return basic_types(True).get(text) or _structs()[text][0]


FUNCTIONS = BuiltinTable([TABLES / f"{topic}.txt" for topic in ("math", "stages", "methods")], _table_type)


@cache
def _structs() -> dict[str, tuple[Record, Row]]:
    result = {}
    for row in read_rows("structs"):
        fields = {name: basic_types(True)[word] for name, word in row.tags.items() if name != "subobject"}
        members = tuple(Member(name, type_, None, owner=row.name) for name, type_ in fields.items())
        result[row.name] = Record(row.name, members, None), row
    return result


def is_subobject(type_: Type) -> bool:
    """Whether it describes part of a ray tracing pipeline, and is no data."""
    return any(struct is type_ and "subobject" in row.tags for struct, row in _structs().values())


@cache
def _variables() -> dict[str, Variable]:
    lines = (line for line, _ in table_lines(TABLES / "constants.txt"))
    return {
        **{heap.name: Variable(heap.name, heap, None, Qualifiers(Storage.UNIFORM)) for heap in objects.HEAPS},
        **{
            name: Variable(name, UINT, None, CONSTANT, Phase.CONSTANT, int(value))
            for line in lines
            for name, value in parse_tags(line).items()
        },
    }


@cache
def _other_types() -> dict[str, Type]:
    typedefs = {section: UINT for _, section in table_lines(TABLES / "constants.txt") if section}
    return {**typedefs, **{name: row[0] for name, row in _structs().items()}}


@cache
def type_names() -> frozenset[str]:
    return frozenset((*basic_types(True), *object_rows(), *_other_types(), *_SHAPES))


@cache
def template_names() -> frozenset[str]:
    return frozenset((*_SHAPES, *(name for name, row in object_rows().items() if row.parameters)))


def is_for_vulkan(name: str) -> bool:
    return name in object_rows() and "vulkan" in object_rows()[name].tags


def _is_for_fxc(name: str) -> bool:
    return name in object_rows() and "fxc" in object_rows()[name].tags


@lru_cache(maxsize=4096)
def _lacks(compiler: EffectCompiler, name: str) -> bool:
    return name not in compiler.has_anyway and compiler.lacks.fullmatch(name) is not None


@cache
def _functions_of(compiler: EffectCompiler) -> BuiltinTable:
    def type_named(text: str) -> Type:
        row = compiler.objects().get(text)
        return Pattern(text, ()) if row and row.parameters else objects.object_type(row) if row else _table_type(text)

    return BuiltinTable([compiler.functions], type_named)


@lru_cache(maxsize=1024)
def _own_overloads(compiler: EffectCompiler, name: str) -> tuple[Function, ...]:
    """Each carries its documentation, as a name may have another in each compiler."""
    table = _functions_of(compiler)
    text = table.documentation(name) or FUNCTIONS.documentation(name)
    return tuple(replace(each, tags={**each.tags, "documentation": text}) for each in table.overloads(name))


def plain_type(name: str, version: LanguageVersion) -> Type | None:
    """A built-in type that is neither a template nor an object."""
    if compiler := version.compiler:
        if _lacks(compiler, name):
            return None
        name = name if name in _SHAPES else compiler.synonym(name)
    return basic_types(version.has_16_bit_types).get(name) or _other_types().get(name)


def object_row(name: str, version: LanguageVersion) -> objects.ObjectRow | None:
    if compiler := version.compiler:
        name = compiler.synonym(name)
        if name in compiler.objects() or _lacks(compiler, name):
            return compiler.objects().get(name)
    elif _is_for_fxc(name):
        return None
    return object_rows().get(name) if version.admits_vulkan or not is_for_vulkan(name) else None


def variable_named(name: str) -> Variable | None:
    return _variables().get(name)


def functions_named(name: str, version: LanguageVersion) -> tuple[Function, ...]:
    """Their types may be patterns."""
    if compiler := version.compiler:
        own = _own_overloads(compiler, name)
        if own or _lacks(compiler, name):
            return own
    found = FUNCTIONS.overloads(name.replace(VULKAN_NAMESPACE, "vk."))
    return () if found and "sixteen" in found[0].tags and not version.has_16_bit_types else found


def _groups(type_: Type) -> list[str]:
    return objects.tag_of(type_, "methods").split(",")


def methods_named(type_: Type, name: str) -> tuple[Function, ...]:
    return tuple(each for group in _groups(type_) for each in FUNCTIONS.overloads(f"{group}.{name}"))


def method_names(type_: Type) -> list[str]:
    groups = _groups(type_)
    return [name for group, _, name in (each.partition(".") for each in FUNCTIONS.names) if name and group in groups]


def why_unavailable(name: str, version: LanguageVersion) -> str:
    if compiler := version.compiler:
        is_own = name in _functions_of(compiler).names or name in compiler.objects()
        is_known = name in FUNCTIONS.names or name in type_names() or name in _variables()
        if is_known and not is_own and _lacks(compiler, name):
            return f"{compiler.name} has no '{name}'"
    elif _is_for_fxc(name) or name in _functions_of(FXC).names:
        return f"DXC has no '{name}'; if this code is for FXC, set 'hlsl_version' to 'fxc'"
    is_16_bit_type = name in basic_types(True) and name not in basic_types(False)
    needs_16_bits = is_16_bit_type or any("sixteen" in tags for tags in FUNCTIONS.row_tags(name))
    if needs_16_bits and not version.has_16_bit_types:
        return f"'{name}' needs 16-bit types to be enabled"
    if not version.admits_vulkan and (name == "vk" or is_for_vulkan(name)):
        return f"'{name}' exists only when the target is Vulkan"
    return ""


@lru_cache(maxsize=8)
def visible_names(version: LanguageVersion) -> Sequence[str]:
    functions = (name for name in FUNCTIONS.names if "." not in name)
    variables = (name for name in _variables() if "::" not in name)
    compiler = version.compiler
    names = (
        *functions,
        *((*_functions_of(compiler).names, *compiler.objects()) if compiler else ()),
        *variables,
        *sorted(type_names()),
        *sorted((keywords.RESERVED | keywords.QUALIFIERS) - keywords.UNUSED),
    )
    return tuple(name for name in dict.fromkeys(names) if not why_unavailable(name, version))


def _described(type_: Numeric) -> str:
    scalar = type_.scalar
    noun = "boolean" if scalar.kind is Kind.BOOL else f"{scalar.bits}-bit {_NOUNS[scalar.kind]}"
    hint = " It may be computed with less precision." if scalar.flavor.startswith("min") else ""
    if isinstance(type_, Matrix):
        return f"A matrix of {noun}s, with {counted(type_.rows, 'row')} and {counted(type_.columns, 'column')}.{hint}"
    return (f"A vector of {counted(type_.components, noun)}." if isinstance(type_, Vector) else f"A {noun}.") + hint


def documentation(symbol: Symbol) -> str:
    """One line about a built-in; empty for anything else."""
    match symbol:
        case Function(tags={"documentation": text}):
            return str(text)
        case Function(name=name, operation=operation) if operation:
            return FUNCTIONS.documentation(name.replace(VULKAN_NAMESPACE, "vk."))
        case Struct(span=None) if symbol.name in _structs():
            return _structs()[symbol.name][1].documentation
        case Variable(span=None) if symbol.type in objects.HEAPS:
            return "All that the bound descriptor heap holds, by index. An element converts to any type of its kind."
        case Numeric() if not isinstance(symbol, Enumeration):
            return _described(symbol)
        case Type() if row := objects.row_of(symbol):
            return row.documentation
    return ""
