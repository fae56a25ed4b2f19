"""Which built-in functions, variables and types a piece of GLSL can see. A stage or target of None admits any."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.languages.glsl.tables import extensions
from shader_lsp.languages.glsl.tables.unavailable_messages import Refusal, refusal
from shader_lsp.languages.glsl.tables.variables import (
    documentation_of,
    gate_of,
    struct_named,
    struct_rows,
    variable_of,
    variable_rows,
)
from shader_lsp.languages.glsl.types.descriptions import describe_type
from shader_lsp.languages.glsl.types.names import ANY, CALLBACK, NAME_OF, TYPES, gate_of_type
from shader_lsp.languages.glsl.version import Gate, LanguageVersion
from shader_lsp.semantics.builtin_table import BuiltinTable
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.semantics.model.symbols import IN, Function, Symbol, Variable
from shader_lsp.semantics.model.types import STRING, Member, Opaque, Struct, Type

_TABLE_TYPES = {"string": STRING, "function": CALLBACK, "any": ANY, "coopmatNV": Opaque("coopmatNV")}
# A file may use the families of those before it.
_TOPICS = """
    math packing textures sparse_textures legacy_textures memory stages subgroups ray_tracing hit_objects cooperative
    vendors gpu_shader4
"""
FUNCTIONS = BuiltinTable(
    [Path(__file__).with_name(f"{topic}.txt") for topic in _TOPICS.split()],
    lambda name: _TABLE_TYPES.get(name) or TYPES[name],
)
# These let the stages with work groups call the functions tagged `derivatives`.
_DERIVATIVE_EXTENSIONS: dict[Stage | None, tuple[str, ...]] = {
    Stage.COMPUTE: ("GL_KHR_compute_shader_derivatives", "GL_NV_compute_shader_derivatives"),
    Stage.TASK: ("GL_KHR_compute_shader_derivatives",),
    Stage.MESH: ("GL_KHR_compute_shader_derivatives",),
}
# With these, a parameter of that name no longer needs a constant.
_FREED_PARAMETERS = {"GL_EXT_texture_offset_non_const": ("offset",), "GL_NV_gpu_shader5": ("offset", "offsets")}


class Finders(NamedTuple):
    """By name. They remember their answers, as a shader asks for the same few again and again."""

    type: Callable[[str], Type | None]
    functions: Callable[[str], tuple[Function, ...]]
    variable: Callable[[str], Variable | None]


@lru_cache(maxsize=64)
def finders(version: LanguageVersion, stage: Stage | None, target: Target | None) -> Finders:
    remembered = lru_cache(maxsize=1024)
    return Finders(
        remembered(lambda name: type_named(name, version, target)),
        remembered(lambda name: functions_named(name, version, stage, target)),
        remembered(lambda name: variable_named(name, version, stage, target)),
    )


def functions_named(
    name: str, version: LanguageVersion, stage: Stage | None, target: Target | None
) -> tuple[Function, ...]:
    return _available_overloads(name, version, stage, target) if name in FUNCTIONS.names else ()


@lru_cache(maxsize=4096)
def _available_overloads(
    name: str, version: LanguageVersion, stage: Stage | None, target: Target | None
) -> tuple[Function, ...]:
    has_derivatives = version.since(None, None, *_DERIVATIVE_EXTENSIONS.get(stage, ()))
    found: dict[object, Function] = {}
    find_type = finders(version, None, target).type

    def admits(tags: Mapping[str, str]) -> bool:
        acting_stage = Stage.FRAGMENT if has_derivatives and "derivatives" in tags else stage
        return _gate_of_tags(tuple(tags.items())).admits(version, acting_stage, target)

    for function in FUNCTIONS.overloads_where(name, admits):
        if not _missing_type(function, find_type):
            found.setdefault(function.key, function)
    free = [name for extension, names in _FREED_PARAMETERS.items() if extension in version.extensions for name in names]
    if free:
        return tuple(_with_free(function, free) for function in found.values())
    return tuple(found.values())


@cache
def _gate_of_tags(tags: tuple[tuple[str, str], ...]) -> Gate:
    return Gate.of(dict(tags))


def _missing_type(function: Function, find_type: Callable[[str], Type | None]) -> str | None:
    """The name of a parameter's type that the code cannot have. Such an overload could only mislead."""
    for name in map(NAME_OF.get, function.key[1]):
        if name and not find_type(name):
            return name
    return None


def _with_free(function: Function, names: list[str]) -> Function:
    parameters = (replace(each, qualifiers=IN) if each.name in names else each for each in function.parameters)
    return replace(function, parameters=tuple(parameters))


def variable_named(name: str, version: LanguageVersion, stage: Stage | None, target: Target | None) -> Variable | None:
    """Where a name is an input in one stage and an output in another, an unknown stage gets the output."""
    rows = [row for row in variable_rows().get(name, ()) if gate_of(row.tags).admits(version, stage, target)]
    return variable_of(min(rows, key=lambda row: row.kind != "out")) if rows else None


@cache
def limit(name: str) -> int:
    """The value of a constant such as `gl_MaxDrawBuffers`; `name.1` is a component of a vector."""
    constant, _, component = name.partition(".")
    value = variable_of(variable_rows()[constant][0]).value
    value = value[int(component)] if isinstance(value, tuple) else value
    assert isinstance(value, int)
    return value


def type_named(name: str, version: LanguageVersion, target: Target | None) -> Type | None:
    if name in TYPES:
        return TYPES[name] if gate_of_type(name).admits(version, None, target) else None
    row = struct_rows().get(name) if name.startswith("gl_") else None
    return struct_named(name) if row and gate_of(row.tags).admits(version, None, target) else None


def symbol_gates(name: str) -> Iterator[Gate]:
    yield from map(gate_of, FUNCTIONS.row_tags(name))
    yield from (gate_of(row.tags) for row in variable_rows().get(name, ()))


def _type_gates(name: str) -> Iterator[Gate]:
    if name in TYPES:
        yield gate_of_type(name)
    elif name in struct_rows():
        yield gate_of(struct_rows()[name].tags)


def why_unavailable(name: str, version: LanguageVersion, stage: Stage | None, target: Target | None) -> Refusal | None:
    """What would allow a built-in that is not available here.

    `texture2D` and the like are both a function and a type: the answer is about the one that is missing.
    """
    gates = list(symbol_gates(name))
    if gates and not (functions_named(name, version, stage, target) or variable_named(name, version, stage, target)):
        if any(gate.admits(version, stage, target) for gate in gates):
            find_type = finders(version, None, target).type
            missing = filter(None, (_missing_type(each, find_type) for each in FUNCTIONS.overloads(name)))
            gates = [gate_of_type(next(missing))]
        return refusal(f"'{name}'", gates, version, stage, target)
    gates = list(_type_gates(name))
    if gates and type_named(name, version, target) is None:
        return refusal(f"'{name}'", gates, version, stage, target)
    return None


def why_no_overload(
    name: str, types: tuple[Type, ...], version: LanguageVersion, stage: Stage | None, target: Target | None
) -> Refusal | None:
    """What would allow a built-in that takes exactly these types, if there is one."""
    gates = [Gate.of(each.tags) for each in FUNCTIONS.overloads(name) if each.key[1] == types]
    if not gates or any(gate.admits(version, stage, target) for gate in gates):
        return None
    return refusal(f"'{name}' with these arguments", gates, version, stage, target)


@lru_cache(maxsize=32)
def visible_names(version: LanguageVersion, stage: Stage | None, target: Target | None) -> Sequence[str]:
    """For suggestions. It may hold a function whose every overload needs a type that is not available."""
    admits = cache(lambda gate: gate.admits(version, stage, target))
    symbols = (name for name in (*FUNCTIONS.names, *variable_rows()) if any(map(admits, symbol_gates(name))))
    types = (name for name in (*TYPES, *struct_rows()) if any(map(admits, _type_gates(name))))
    return tuple(dict.fromkeys((*symbols, *types)))


@cache
def names_tagged(tag: str) -> frozenset[str]:
    return FUNCTIONS.names_tagged(tag)


def is_vulkan_only(name: str) -> bool:
    """Whether it is a function or variable whose use shows that code is written for Vulkan."""
    return (name in FUNCTIONS.names or name in variable_rows()) and all(map(_needs_vulkan, symbol_gates(name)))


def _needs_vulkan(gate: Gate) -> bool:
    needs_extension = gate.desktop is None and gate.es is None
    return gate.target is Target.VULKAN or (needs_extension and all(map(extensions.is_vulkan_only, gate.extensions)))


def documentation(symbol: Symbol) -> str:
    """One line about a built-in; empty for anything else."""
    match symbol:
        case Function():
            return FUNCTIONS.documentation(symbol.name) if symbol.operation else ""
        case Member(span=None):
            return documentation_of(symbol.name) or documentation_of(symbol.owner)
        case Variable(span=None) | Struct(span=None):
            return documentation_of(symbol.name)
        case Type():
            return describe_type(symbol)
    return ""
