"""`location`, `component` and `index`: who needs one, and what each takes up."""

from collections.abc import Iterator

from shader_lsp.languages.glsl import codes as glsl_codes
from shader_lsp.languages.glsl.checking.context import Context
from shader_lsp.languages.glsl.checking.declared import Declared, Place
from shader_lsp.languages.glsl.checking.summary import Claim
from shader_lsp.languages.glsl.overlay import assigns_slots
from shader_lsp.languages.glsl.rules import overlaps
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.types.implicit_sizes import sizing_of
from shader_lsp.languages.glsl.types.traits import element_count
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.types import Array, Matrix, Numeric, Scalar, Struct, Type, Vector, innermost, is_error
from shader_lsp.source.environment import Key
from shader_lsp.source.problems import Problem
from shader_lsp.syntax.nodes import Node

_SPACES = {
    Storage.INCOMING_RAY_PAYLOAD: Storage.RAY_PAYLOAD,
    Storage.INCOMING_CALLABLE_DATA: Storage.CALLABLE_DATA,
}
_ES_OUTPUTS = Key[bool]("fragment outputs")  # absent before the first; False while a lone one has no location
_IS_TAKEN = Key[bool]("location")
_MOST_LOCATIONS = 4096
_SAMPLING = frozenset(("flat", "noperspective", "centroid", "sample", "patch"))


def location_key(storage: Storage, location: object) -> Key[bool]:
    """Set where a ray payload, callable data or hit object attribute has that location."""
    return _IS_TAKEN.of(_SPACES.get(storage, storage).value).of(location)


def check(context: Context, declared: Declared) -> None:
    if declared.place not in (Place.VARIABLE, Place.BLOCK) or is_error(declared.type):
        return
    location = declared.layout.get("location")
    if declared.is_interface:
        _check_interface(context, declared, location)
    elif location is not None and not declared.written.subroutine:
        is_uniform = declared.storage is Storage.UNIFORM
        space = _SPACES.get(declared.storage, declared.storage).value
        count = element_count(declared.type) if is_uniform or declared.storage is Storage.TILE_IMAGE else 1
        span = context.span(declared.place_of("location"))
        context.summary.locations.append(Claim(space, location, location + count, declared.name.text, span))
        if not is_uniform:
            context.environment.set_state(location_key(declared.storage, location), True)


def _check_interface(context: Context, declared: Declared, location: int | None) -> None:
    type_ = declared.type
    if isinstance(type_, Array) and sizing_of(context.stage, declared.storage, declared.flags, declared.name.text):
        type_ = type_.element
    elif isinstance(type_, Array) and context.stage is None:
        return  # whether it has an element for each vertex is not known
    if context.version.is_es and context.stage is Stage.FRAGMENT and declared.storage is Storage.OUTPUT:
        _check_es_output(context, declared, location)
    located = [member for member in declared.members if "location" in member.layout]
    if located and declared.is_builtin:
        _reject(context, located[0].place_of("location"), "a built-in has no location")
    elif located and isinstance(type_, Array):
        _reject(context, declared.name, "the members of an array of blocks cannot have locations")
    elif located and location is None and len(located) < len(declared.members):
        _reject(context, declared.name, "give the block a location, or every one of its members")
    elif located or (declared.members and location is not None and not isinstance(type_, Array)):
        for member in declared.members:
            location = _claim(context, member, member.type, member.layout.get("location", location) or 0)
    elif location is not None:
        _claim(context, declared, type_, location)
    elif all(each.written.is_complete for each in (declared, *declared.members)):
        _check_unlocated(context, declared)


def _check_es_output(context: Context, declared: Declared, location: int | None) -> None:
    if declared.is_builtin or not declared.written.is_complete or context.has_extension("EXT_blend_func_extended"):
        return
    were_located = context.environment.state(_ES_OUTPUTS)
    if were_located is not None and not context.is_vulkan and not (were_located and location is not None):
        message = "in GLSL ES, each of several fragment outputs needs 'layout(location = ...)'"
        context.report(glsl_codes.MISSING_LOCATION, declared.name, message)
    context.environment.set_state(_ES_OUTPUTS, location is not None or were_located is not None)


def _check_unlocated(context: Context, declared: Declared) -> None:
    for each in (declared, *declared.members):
        for key in filter(each.layout.__contains__, ("component", "index")):
            _reject(context, each.place_of(key), f"'{key}' needs a 'location'")
    if assigns_slots(context.options):
        return
    if context.is_vulkan and context.version.is_declared and not declared.is_builtin and "taskNV" not in declared.flags:
        message = f"in Vulkan, '{declared.name.text}' needs 'layout(location = ...)'"
        context.report(glsl_codes.MISSING_LOCATION, declared.name, message)


def _reject(context: Context, where: Node, message: str) -> None:
    context.report(glsl_codes.INVALID_LOCATION, where, message)


def _claim(context: Context, declared: Declared, type_: Type, location: int) -> int:
    """Gives the next free location."""
    is_vertex_input = context.stage in (Stage.VERTEX, None) and declared.storage is Storage.INPUT
    if "perviewNV" in declared.flags and isinstance(type_, Array):
        type_ = type_.element
    end = location + _slots(type_, wide_slots=1 if is_vertex_input else 2)
    element, where = innermost(type_), declared.place_of("location")
    components = _components(context, declared, element)
    is_output = context.stage is Stage.FRAGMENT and declared.storage is Storage.OUTPUT
    if is_output and context.version.is_es and end > (most := builtins.limit("gl_MaxDrawBuffers")):
        context.report(glsl_codes.RESOURCE_LIMIT, where, f"there are only {most} outputs (see 'gl_MaxDrawBuffers')")
    may_alias = is_vertex_input and not context.version.is_es and not context.is_vulkan
    if components and not may_alias:
        scalar = element.scalar if isinstance(element, Numeric) else None
        kind = scalar and (scalar.is_float, scalar.bits), declared.flags & _SAMPLING
        space = f"{declared.storage.value} {declared.layout.get('index', 0)}"
        claim = Claim(space, location, end, declared.name.text, context.span(where), components, kind)
        context.summary.locations += _halves(claim) if len(components) == 6 and not is_vertex_input else [claim]
    return end


def _halves(claim: Claim) -> list[Claim]:
    """Each 'dvec3' leaves half of its second location free."""
    return [
        claim._replace(start=at, end=at + 1, components=range(2 if (at - claim.start) % 2 else 4))
        for at in range(claim.start, min(claim.end, claim.start + _MOST_LOCATIONS))
    ]


def _components(context: Context, declared: Declared, element: Type) -> range | None:
    first, where = declared.layout.get("component"), declared.place_of("component")
    if not isinstance(element, Scalar | Vector):
        if first is not None:
            _reject(context, where, "'component' is only for scalars and vectors")
        return range(4)
    width = 2 if element.scalar.bits == 64 else 1
    taken = range(first or 0, (first or 0) + element.components * width)
    if first is None or first > 3:
        return taken if first is None else None
    if taken.stop > 4:
        _reject(context, where, f"{context.quoted(element)} does not fit in a location from component {first} on")
    elif first % width:
        _reject(context, where, f"{context.quoted(element)} must start at component 0 or 2")
    return taken


def _slots(type_: Type, wide_slots: int) -> int:
    """`wide_slots` is what a vector of more than 16 bytes takes."""
    if isinstance(type_, Array):
        return (type_.length or 1) * _slots(type_.element, wide_slots)
    if isinstance(type_, Struct):
        return sum(_slots(member.type, wide_slots) for member in type_.members)
    if isinstance(type_, Matrix):
        return type_.columns * _slots(type_.column, wide_slots)
    return wide_slots if isinstance(type_, Vector) and type_.scalar.bits * type_.components > 128 else 1


def overlap_problems(taken: list[Claim]) -> Iterator[Problem]:
    return overlaps.problems(taken, glsl_codes.INVALID_LOCATION, _judge)


def _judge(earlier: Claim, later: Claim) -> str:
    location = max(earlier.start, later.start)
    if not set(earlier.components).isdisjoint(later.components):
        return f"location {location} is already taken by '{earlier.name}'"
    if earlier.kind != later.kind:
        return f"to share location {location} with '{earlier.name}', it needs the same scalar type and interpolation"
    return ""
