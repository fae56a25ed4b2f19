"""The heading of a work graph's node: its launch, its records and its outputs."""

import math
from collections.abc import Iterator

from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.codes import INVALID_ATTRIBUTE, INVALID_SEMANTIC
from shader_lsp.languages.hlsl.declarations.attributes import Attributes
from shader_lsp.languages.hlsl.declarations.signatures import Signature
from shader_lsp.languages.hlsl.rules.interfaces import parameter_values
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.traits import holds_numbers, is_unknown
from shader_lsp.semantics.model.symbols import Parameter
from shader_lsp.semantics.model.types import (
    ERROR,
    VOID,
    Array,
    Kind,
    Member,
    Opaque,
    Scalar,
    Struct,
    Type,
    Vector,
    contains,
    innermost,
    is_opaque,
)
from shader_lsp.source.codes import INVALID_ENTRY_POINT, UNAVAILABLE_FEATURE
from shader_lsp.source.environment import Key
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Extent
from shader_lsp.syntax.nodes import ABSENT, Node

BROADCASTING, COALESCING, THREAD = "broadcasting", "coalescing", "thread"
_TRACKED = Key[bool]("tracks sharing")  # of a struct's name
_INPUTS = {
    BROADCASTING: ("DispatchNodeInputRecord", "RWDispatchNodeInputRecord"),
    COALESCING: ("GroupNodeInputRecords", "RWGroupNodeInputRecords", "EmptyNodeInput"),
    THREAD: ("ThreadNodeInputRecord", "RWThreadNodeInputRecord"),
}
_ANY_INPUT = frozenset(name for names in _INPUTS.values() for name in names)
_OUTPUT_ARRAYS = ("NodeOutputArray", "EmptyNodeOutputArray")
_OUTPUTS = ("NodeOutput", "EmptyNodeOutput", *_OUTPUT_ARRAYS)
_SEMANTICS = {
    BROADCASTING: ("sv_groupthreadid", "sv_groupindex", "sv_groupid", "sv_dispatchthreadid"),
    COALESCING: ("sv_groupthreadid", "sv_groupindex"),
    THREAD: (),
}
# The types of parameter that each attribute is for.
_SUITED = {
    "maxrecords": ((*_OUTPUTS, *_INPUTS[COALESCING]), "an output, or the input of a coalescing node"),
    **dict.fromkeys(("maxrecordssharedwith", "allowsparsenodes"), (_OUTPUTS, "an output")),
    **dict.fromkeys(("nodearraysize", "unboundedsparsenodes"), (_OUTPUT_ARRAYS, "an array of outputs")),
}
_GRIDS = ("nodedispatchgrid", "nodemaxdispatchgrid")
_GRID_SIDE, _GRID_GROUPS, _RECURSION = 2**16 - 1, 2**24 - 1, 32
_UNBOUNDED = (-1, 2**32 - 1)


def launch_of(attributes: Attributes) -> str:
    """Empty if it is no node, or the launch is not understood."""
    if (marked := attributes.get("shader")) is None or marked.text.lower() != "node":
        return ""
    launch = attributes["nodelaunch"].text.lower() if "nodelaunch" in attributes else BROADCASTING
    return launch if launch in _INPUTS else ""


def note_record(context: Context, name: Node, attributes: Attributes) -> None:
    if "nodetrackrwinputsharing" in attributes:
        context.environment.set_state(_TRACKED.of(name.text), True)


def check_sharing(context: Context, where: Extent, holder: Type) -> None:
    """For a call of `FinishedCrossGroupSharing`."""
    if isinstance(record := objects.element_of(holder), Struct) and not _is_tracked(context, record):
        message = f"'FinishedCrossGroupSharing' needs '[NodeTrackRWInputSharing]' on '{record.name}'"
        context.report(INVALID_ATTRIBUTE, where, message)


def _is_tracked(context: Context, record: Struct) -> bool:
    return bool(context.environment.state(_TRACKED.of(record.name.partition("<")[0].rpartition("::")[2])))


def check_other_stage(context: Context, attributes: Attributes) -> None:
    for word in filter(attributes.__contains__, (*_GRIDS, "nodelaunch")):
        context.report(INVALID_ATTRIBUTE, attributes[word].node, f"'{attributes[word].row.name}' is only for nodes")


def check_node(context: Context, name: Node, signature: Signature, launch: str) -> None:
    function, attributes = signature.function, signature.specified.attributes
    if context.version.shader_model < (6, 8):
        context.report(UNAVAILABLE_FEATURE, attributes["shader"].node, "a node needs shader model 6.8")
    if function.result not in (VOID, ERROR):
        context.report(INVALID_ENTRY_POINT, name, "a node must return 'void'")
    _check_launch(context, name, attributes, launch)
    inputs: list[Type] = []
    outputs = [each.name for each in function.parameters if _name_of(each.type) in _OUTPUTS]
    for parameter, (node, specified) in zip(function.parameters, signature.parameters, strict=True):
        where = name if node is ABSENT else node
        if _name_of(parameter.type) in _ANY_INPUT:
            inputs.append(parameter.type)
            if len(inputs) == 2:
                context.report(INVALID_ENTRY_POINT, where, "a node has one input at most")
        if not is_unknown(parameter.type):
            _check_parameter(context, where, parameter, launch)
            _check_limits(context, parameter, specified.attributes, outputs)
    records = [each for each in map(objects.element_of, inputs) if isinstance(each, Struct)]
    is_known = all(each.is_complete for each in records) and not any(is_unknown(p.type) for p in function.parameters)
    is_open = launch == BROADCASTING and "nodemaxdispatchgrid" in attributes and "nodedispatchgrid" not in attributes
    if is_open and is_known and not any(next(_grid_members(each), None) for each in records):
        message = "with 'NodeMaxDispatchGrid', the input record needs a member with 'SV_DispatchGrid'"
        context.report(INVALID_ENTRY_POINT, name, message)


def _name_of(type_: Type) -> str:
    return type_.name if isinstance(type_, Opaque) else ""


def _check_launch(context: Context, name: Node, attributes: Attributes, launch: str) -> None:
    threads, grids = attributes.get("numthreads"), [attributes[each] for each in _GRIDS if each in attributes]
    if launch == THREAD and threads and any(each not in (1, None) for each in threads.values):
        context.report(INVALID_ATTRIBUTE, threads.node, "a thread node has a group of one thread")
    elif launch != THREAD and not threads:
        context.report(INVALID_ENTRY_POINT, name, f"a {launch} node needs the attribute 'numthreads'")
    elif launch == BROADCASTING and len(grids) != 1:
        message = "a broadcasting node needs either 'NodeDispatchGrid' or 'NodeMaxDispatchGrid'"
        context.report(INVALID_ENTRY_POINT, grids[1].node if grids else name, message + ", not both" * bool(grids))
    for grid in grids:
        sizes = [each for each in grid.values if isinstance(each, int)]
        if launch != BROADCASTING:
            context.report(INVALID_ATTRIBUTE, grid.node, f"'{grid.row.name}' is only for broadcasting nodes")
        elif not all(0 < each <= _GRID_SIDE for each in sizes) or math.prod(sizes) > _GRID_GROUPS:
            message = f"a grid has from 1 to {_GRID_SIDE:,} groups along each axis, and at most {_GRID_GROUPS:,} in all"
            context.report(INVALID_ATTRIBUTE, grid.node, message)
    if (depth := attributes.get("nodemaxrecursiondepth")) and (depth.number() or 0) > _RECURSION:
        context.report(INVALID_ATTRIBUTE, depth.node, f"a node recurses {_RECURSION} deep at most")


def _check_parameter(context: Context, where: Node, parameter: Parameter, launch: str) -> None:
    kind = _name_of(innermost(parameter.type))
    if "Node" not in kind:
        semantics = [each.qualifiers.semantic for each in parameter_values(parameter)]
        if "" in semantics or is_opaque(innermost(parameter.type)):
            context.report(INVALID_SEMANTIC, where, "a node's parameter must be a record, an output or a system value")
        elif wrong := [each for each in semantics if each.lower().rstrip("0") not in _SEMANTICS[launch]]:
            context.report(INVALID_SEMANTIC, where, f"a {launch} node has no '{wrong[0]}'")
    elif isinstance(parameter.type, Array):
        context.report(INVALID_ENTRY_POINT, where, f"'{kind}' cannot be in an array")
    elif kind in _ANY_INPUT and kind not in _INPUTS[launch]:
        allowed = listed(f"'{each}'" for each in _INPUTS[launch])
        context.report(INVALID_ENTRY_POINT, where, f"the input of a {launch} node must be {allowed}")
    elif isinstance(record := objects.element_of(parameter.type), Struct) and record.is_complete:
        _check_record(context, where, record)
        if kind in _ANY_INPUT and kind != "RWDispatchNodeInputRecord" and _is_tracked(context, record):
            message = f"'{record.name}' has '[NodeTrackRWInputSharing]', which needs 'RWDispatchNodeInputRecord'"
            context.report(INVALID_ENTRY_POINT, where, message)


def _check_record(context: Context, where: Node, record: Struct) -> None:
    if contains(record, is_opaque):
        context.report(INVALID_ENTRY_POINT, where, f"'{record.name}' is a record, and cannot hold a resource")
    elif not holds_numbers(record) and not is_unknown(record):
        context.report(INVALID_ENTRY_POINT, where, f"'{record.name}' is a record, and cannot be empty")
    for position, member in zip(range(2), _grid_members(record), strict=False):
        if position or not _is_grid(member.type):
            fault = "only once in a record" if position else "for up to three 'uint' or 'uint16_t'"
            span = member.span or context.span(where)
            context.problems.append(Problem(INVALID_SEMANTIC, f"'SV_DispatchGrid' is {fault}", span))


def _grid_members(record: Struct) -> Iterator[Member]:
    def is_grid(member: Member) -> bool:
        return member.qualifiers.semantic.lower() == "sv_dispatchgrid"

    for member in record.members:
        if is_grid(member):
            yield member
        elif isinstance(inner := member.type, Struct) and contains(
            inner, lambda each: isinstance(each, Struct) and any(map(is_grid, each.members))
        ):
            yield from _grid_members(inner)


def _is_grid(type_: Type) -> bool:
    count: int | None = 1
    if isinstance(type_, Vector):
        type_, count = type_.scalar, type_.components
    elif isinstance(type_, Array):
        count, type_ = type_.length, type_.element
    is_unsigned = isinstance(type_, Scalar) and type_.kind is Kind.UINT and not type_.flavor.startswith("min")
    return is_unknown(type_) or (isinstance(type_, Scalar) and is_unsigned and type_.bits <= 32 and (count or 0) <= 3)


def _check_limits(context: Context, parameter: Parameter, attributes: Attributes, outputs: list[str]) -> None:
    for word, (suited, what) in _SUITED.items():
        if (attribute := attributes.get(word)) and _name_of(innermost(parameter.type)) not in suited:
            context.report(INVALID_ATTRIBUTE, attribute.node, f"'{attribute.row.name}' is only for {what}")
            return
    if (shared := attributes.get("maxrecordssharedwith")) and shared.values:
        if "maxrecords" in attributes:
            context.report(INVALID_ATTRIBUTE, shared.node, "an output has 'MaxRecords' or shares another's, not both")
        elif (other := shared.node.items[0]).text == parameter.name or other.text not in outputs:
            context.report(INVALID_ATTRIBUTE, other, "'MaxRecordsSharedWith' must name another output of this node")
    size = attributes.get("nodearraysize")
    if size and "unboundedsparsenodes" in attributes and size.number() not in (None, *_UNBOUNDED):
        context.report(INVALID_ATTRIBUTE, size.node, "an array with 'UnboundedSparseNodes' has no size")
