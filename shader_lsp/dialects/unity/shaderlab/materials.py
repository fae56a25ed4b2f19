"""Holds the programs to what a material gives them: the types of its properties, and one buffer for all passes."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from shader_lsp.dialects.linked_globals import declaring_items
from shader_lsp.dialects.unity import codes as unity_codes
from shader_lsp.dialects.unity.shaderlab.document import Document, Property
from shader_lsp.dialects.unity.shaderlab.programs import Assembled
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import ExposedMember, Variable
from shader_lsp.semantics.model.types import (
    Array,
    Dimension,
    Image,
    Matrix,
    Member,
    Opaque,
    Scalar,
    Struct,
    Type,
    Vector,
    is_error,
)
from shader_lsp.source.problems import Diagnostic, Related
from shader_lsp.source.text import Location
from shader_lsp.syntax.preprocessing.preprocessor import LACKS_CONTEXT

BUFFER = "UnityPerMaterial"
_SAMPLERS = {"sampler2D": Dimension.D2, "sampler3D": Dimension.D3, "samplerCUBE": Dimension.CUBE}
_TOGGLES = {"Toggle": ["on"], "ToggleOff": ["off"]}
TEXTURE_SHAPES = {
    "2d": (Dimension.D2, False),
    "rect": (Dimension.D2, False),
    "2darray": (Dimension.D2, True),
    "3d": (Dimension.D3, False),
    "cube": (Dimension.CUBE, False),
    "cubearray": (Dimension.CUBE, True),
    "any": None,
}


class Facts(NamedTuple):
    """Of one analysis, and so worked out again only when that program changes."""

    analysis: Analysis
    names: frozenset[str]
    variables: dict[str, Variable | Member]
    buffer: Struct | None


def facts_of(analysis: Analysis, names: frozenset[str], known: Facts | None) -> Facts:
    if known and known.analysis is analysis and known.names == names:
        return known
    variables: dict[str, Variable | Member] = {}
    for name, checked in declaring_items(analysis, names).items():
        symbol = checked.declared[name]
        if isinstance(symbol, ExposedMember):
            variables[name] = symbol.member
        elif isinstance(symbol, Variable) and symbol.qualifiers.storage is Storage.UNIFORM:
            variables[name] = symbol
    buffer = next((each.struct for each in analysis.blocks if each.name == BUFFER), None)
    is_known = buffer and buffer.is_complete and not any(is_error(each.type) for each in buffer.members)
    return Facts(
        analysis, names, variables, buffer if is_known and not LACKS_CONTEXT.read(analysis.unit.final_state) else None
    )


def derived_names(declared: Property, name: str, *, has_surface: bool) -> list[str]:
    """The variables and keywords that Unity sets for the property, if it has that name."""
    found: list[str] = []
    if declared.type in TEXTURE_SHAPES:
        found += (f"sampler{name}", *(f"{name}_{each}" for each in ("ST", "TexelSize", "HDR", "MipInfo")))
        found += (f"uv{number}{name}" for number in ("", 2, 3, 4) if has_surface)
    for attribute in declared.node.attributes.children:
        drawer = attribute.name.text.removeprefix("Material")
        choices = [each.strip() for each in attribute.arguments.text.strip("()").split(",") if each.strip()]
        endings = choices if drawer == "KeywordEnum" else [] if choices else _TOGGLES.get(drawer, [])
        found += (f"{name}_{each}".upper().replace(" ", "_") for each in endings)
    return found


def _fits(declared: Property, type_: Type) -> bool:
    """Unity converts between numbers of any kind, and a vector may be cut short."""
    if declared.type in TEXTURE_SHAPES:
        if isinstance(type_, Image):
            return TEXTURE_SHAPES[declared.type] in (None, (type_.dimension, type_.is_arrayed))
        if isinstance(type_, Opaque) and type_.name in _SAMPLERS:
            return TEXTURE_SHAPES[declared.type] in (None, (_SAMPLERS[type_.name], False))
        return not isinstance(type_, Scalar | Vector | Matrix | Struct)
    if isinstance(type_, Scalar | Vector):
        return (type_.components > 1) == (declared.type in ("color", "vector"))
    return not isinstance(type_, Image | Opaque | Matrix | Struct | Array)


def type_diagnostics(document: Document, facts: Sequence[Facts]) -> Iterator[Diagnostic]:
    for declared in document.frame.properties:
        name, node = declared.name.text, declared.node
        for analysis, _, variables, _ in facts:
            if (variable := variables.get(name)) and not _fits(declared, variable.type):
                written, kind = analysis.language.printer.type(variable.type), node.type.text or "Range"
                message = f"the property '{name}' is a {kind}, but its variable is a '{written}'"
                place, related = document.location(node.type.start, node.type.end), analysis.declaration_of(variable)
                yield unity_codes.diagnostic(
                    unity_codes.PROPERTY_TYPE_MISMATCH, place, message, Related("the variable", related)
                )
                break


def buffer_diagnostics(document: Document, passes: Sequence[tuple[Assembled, Facts]]) -> Iterator[Diagnostic]:
    """Each pass is compared with the first of its subshader that has the buffer. A pass may do without it."""
    firsts: dict[object, tuple[Assembled, Facts]] = {}
    for assembled, facts in passes:
        block = assembled.snippet.block
        if facts.buffer is None or not block.is_program:
            continue
        subshader = next((each for each in assembled.snippet.scopes if each.kind == "subshader"), None)
        first, theirs = firsts.setdefault(subshader, (assembled, facts))
        assert theirs.buffer
        pairs = zip_longest(facts.buffer.members, theirs.buffer.members) if facts.buffer is not theirs.buffer else ()
        if pair := next(((a, b) for a, b in pairs if not (a and b and _are_alike(facts, a, b))), None):
            own, other = (f"'{_spelt(facts, each)}'" if each else "nothing" for each in pair)
            message = (
                f"'{BUFFER}' has {own} here where pass '{first.program.name}' has {other};"
                " the SRP Batcher needs it to be the same in every pass"
            )
            place = facts.analysis.declaration_of(pair[0] or facts.buffer)
            notes = [Related("in the other pass", theirs.analysis.declaration_of(pair[1] or theirs.buffer))]
            if place is None or place.in_document.file.path != document.file.path:
                notes.insert(0, Related("in this pass", place))
                place = Location(document.file, block.start, block.code_start)
            yield unity_codes.diagnostic(unity_codes.MATERIAL_BUFFER_MISMATCH, place, message, *notes)


def _are_alike(facts: Facts, one: Member, other: Member) -> bool:
    """A `half` takes the room of a `float`."""
    first, second = (_spelt(facts, each) for each in (one, other))
    return one.name == other.name and first.replace("half", "float") == second.replace("half", "float")


def _spelt(facts: Facts, member: Member) -> str:
    return f"{facts.analysis.language.printer.type(member.type)} {member.name}"
