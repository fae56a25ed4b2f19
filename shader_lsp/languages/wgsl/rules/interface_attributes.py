"""The attributes of one input or output: what can be judged without knowing its entry point."""

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.rules import limits
from shader_lsp.languages.wgsl.rules.attributes import Attribute, Attributes, number_of, report
from shader_lsp.languages.wgsl.tables.words import builtin_values
from shader_lsp.languages.wgsl.types.traits import has_error
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.types import BOOL, FLOAT, INT, Array, Member, Numeric, Scalar, Struct, Type, Vector
from shader_lsp.source.problems import Note

# Marks an input or output whose attributes have an error, so that the entry point's rules skip it.
RECOVERED = "recovered"

_TYPE_FLAGS = {"perspective": "smooth", "linear": "noperspective", "flat": "flat", "per_vertex": "flat"}
_DEPTH_FLAGS = {"less": "depth_less", "greater": "depth_greater"}


def interface_qualifiers(
    context: Context, attributes: Attributes, type_: Type, storage: Storage = Storage.LOCAL
) -> Qualifiers:
    reported = len(context.problems)
    layout: dict[str, int | None] = {}
    flags: set[str] = set()
    builtin = ""
    if attribute := attributes.get("builtin"):
        builtin = _builtin(context, attribute, type_, layout)
    if attribute := attributes.get("location"):
        layout["location"] = number_of(context, attribute)
        is_per_vertex = context.is_naga and isinstance(type_, Array) and type_.length == 3
        if not (has_error(type_) or is_per_vertex or (isinstance(type_, Scalar | Vector) and type_.scalar is not BOOL)):
            report(
                context,
                attribute.node,
                f"'@location' needs a number or a vector of numbers, not {context.quoted(type_)}",
            )
    if attribute := attributes.get("blend_src"):
        layout["index"] = number_of(context, attribute, most=1)
        if layout.get("location", 1):
            report(context, attribute.node, "'@blend_src' needs '@location(0)'")
    if attribute := attributes.get("interpolate"):
        flags = _interpolation(context, attribute)
        if "location" not in attributes and not context.has_unknown_attribute:
            report(context, attribute.node, "'@interpolate' needs '@location'")
        elif flags and "flat" not in flags and isinstance(type_, Numeric) and type_.scalar.is_integer:
            report(context, attribute.node, "integers cannot be interpolated; use '@interpolate(flat)'")
    elif context.is_naga and "location" in attributes and isinstance(type_, Numeric) and type_.scalar.is_integer:
        flags = {"flat"}
    if attribute := attributes.get("invariant"):
        flags.add("invariant")
        if builtin != "position" and len(context.problems) == reported and not context.has_unknown_attribute:
            report(context, attribute.node, "'@invariant' needs '@builtin(position)'")
    if (
        len(context.problems) > reported
        or context.has_unknown_attribute
        or "second_blend_source" in attributes
        or any(each.arguments is None for each in attributes.values())
    ):
        flags.add(RECOVERED)
    spirv_name = builtin_values(context.is_naga)[builtin].spirv_name if builtin else ""
    return Qualifiers(storage, flags=frozenset(flags), layout=layout, builtin=spirv_name, semantic=builtin)


def _builtin(context: Context, attribute: Attribute, type_: Type, layout: dict[str, int | None]) -> str:
    if not attribute.arguments or not (
        name := context.word(attribute.arguments[0], "built-in value", builtin_values(context.is_naga))
    ):
        return ""
    value = builtin_values(context.is_naga)[name]
    context.require(value.extension, attribute.node, f"'{name}'")
    if name == "clip_distances":
        fits = type(type_) is Array and type_.element is FLOAT and 0 < (type_.length or 0) <= limits.CLIP_DISTANCES
        wanted = f"'{value.type}' with N up to {limits.CLIP_DISTANCES}"
    else:
        fits, wanted = context.printer.type(type_) == value.type and not isinstance(type_, Struct), f"'{value.type}'"
    is_as_before = name == "view_index" and type_ is INT  # in naga before 28
    if not (fits or is_as_before) and not has_error(type_):
        report(context, attribute.node, f"'{name}' has the type {wanted}, not {context.quoted(type_)}")
    for mode in attribute.arguments[1:]:
        if name != "frag_depth":
            report(context, mode, "only 'frag_depth' takes a second argument")
        elif word := context.word(mode, "depth mode"):
            layout[_DEPTH_FLAGS[word]] = None
    return name


def _interpolation(context: Context, attribute: Attribute) -> set[str]:
    if not attribute.arguments or not (kind := context.word(attribute.arguments[0], "interpolation type")):
        return set()
    flags = {_TYPE_FLAGS[kind]}
    for node in attribute.arguments[1:]:
        sampling = context.word(node, "interpolation sampling")
        if sampling and (sampling in ("first", "either")) != (kind == "flat"):
            choices = "'first' or 'either'" if kind == "flat" else "'center', 'centroid' or 'sample'"
            report(context, node, f"'{kind}' goes with {choices}")
        elif sampling in ("centroid", "sample"):
            flags.add(sampling)
    return flags


def slot_of(qualifiers: Qualifiers) -> str:
    """The attributes that no two inputs, and no two outputs, may share."""
    if qualifiers.semantic:
        return f"@builtin({qualifiers.semantic})"
    layout = qualifiers.layout
    return f"@location({layout.get('location')})" + (f" @blend_src({layout['index']})" if "index" in layout else "")


def used_twice(slot: str) -> str:
    return f"'{slot}' is used twice"


def check_locations(context: Context, struct: Struct) -> None:
    if not struct.is_complete or any(RECOVERED in member.qualifiers.flags for member in struct.members):
        return
    located = [member for member in struct.members if "location" in member.qualifiers.layout]
    taken: dict[str, Member] = {}
    for member in located:
        slot = slot_of(member.qualifiers)
        if (first := taken.setdefault(slot, member)) is not member and member.span:
            note = Note("the first is here", first.span)
            context.report(wgsl_codes.INVALID_INTERFACE, member.span, used_twice(slot), note)
            return
    _check_blend_sources(context, located)


def _check_blend_sources(context: Context, located: list[Member]) -> None:
    """A struct with `@blend_src` has just two members with a location: sources 0 and 1, of one type."""
    sources = [member for member in located if "index" in member.qualifiers.layout]
    if not sources:
        return
    if len(sources) < len(located):
        culprit = next(member for member in located if member not in sources)
        message = "a struct with '@blend_src' needs it on every member with '@location'"
    elif len(sources) == 1:
        culprit, message = sources[-1], "a struct with '@blend_src' needs one member for source 0 and one for source 1"
    elif sources[0].type != sources[1].type and not any(has_error(member.type) for member in sources):
        culprit, message = sources[1], "the two blend sources must have one type"
    else:
        return
    if culprit.span:
        context.report(wgsl_codes.INVALID_INTERFACE, culprit.span, message)
