"""Entry points: their stage, their modes, and the attributes that each stage needs."""

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.checking.summary import Candidate, Heading
from shader_lsp.languages.hlsl.declarations.attributes import Attributes
from shader_lsp.languages.hlsl.declarations.signatures import Signature
from shader_lsp.languages.hlsl.effects.interfaces import interface_faults
from shader_lsp.languages.hlsl.rules import work_graphs
from shader_lsp.languages.hlsl.rules.availability import stage_name
from shader_lsp.languages.hlsl.rules.entry_detection import candidate_stage, evident_stage
from shader_lsp.languages.hlsl.rules.interfaces import check_interface, semantics_of
from shader_lsp.languages.hlsl.validation.payloads import check_ray_parameter
from shader_lsp.languages.hlsl.validation.signatures import check_signatures
from shader_lsp.languages.hlsl.validation.stage_attributes import check_attributes
from shader_lsp.languages.hlsl.validation.stage_parameters import check_parameters
from shader_lsp.languages.hlsl.validation.strictness import Judge, is_chosen
from shader_lsp.semantics.language import EntryPoint
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function
from shader_lsp.semantics.model.types import ERROR, VOID, Array, Opaque, Struct, is_error
from shader_lsp.source import codes
from shader_lsp.source.phrases import listed
from shader_lsp.source.problems import Note
from shader_lsp.syntax.nodes import Node

_REQUIRED = {
    Stage.COMPUTE: ("numthreads",),
    Stage.TASK: ("numthreads",),
    Stage.MESH: ("numthreads", "outputtopology"),
    Stage.GEOMETRY: ("maxvertexcount",),
    Stage.TESS_CONTROL: ("patchconstantfunc", "outputtopology", "outputcontrolpoints"),
    Stage.TESS_EVALUATION: ("domain",),
}
_WITH_RESULT = (Stage.VERTEX, Stage.FRAGMENT, Stage.TESS_CONTROL, Stage.TESS_EVALUATION)
_RAY_PARAMETERS = {
    Stage.RAY_GENERATION: (),
    Stage.INTERSECTION: (),
    Stage.ANY_HIT: ("payload", "attributes"),
    Stage.CLOSEST_HIT: ("payload", "attributes"),
    Stage.MISS: ("payload",),
    Stage.CALLABLE: ("payload",),
}
_CORNERS = {"point": 1, "line": 2, "triangle": 3, "lineadj": 4, "triangleadj": 6}
_COUNT_MODES = {"maxvertexcount": "max_vertices", "instance": "invocations", "outputcontrolpoints": "vertices"}
_FLAG_MODES = {"earlydepthstencil": "early_fragment_tests", "vk::post_depth_coverage": "post_depth_coverage"}
_WORD_MODES = {
    "point": "points",
    "line": "lines",
    "triangle": "triangles",
    "lineadj": "lines_adjacency",
    "triangleadj": "triangles_adjacency",
}
_STREAM_MODES = {"PointStream": "points", "LineStream": "line_strip", "TriangleStream": "triangle_strip"}
_DEPTH_MODES = {"sv_depthgreaterequal": "depth_greater", "sv_depthlessequal": "depth_less"}
_AXES = ("local_size_x", "local_size_y", "local_size_z")


def check(context: Context, name: Node, signature: Signature) -> None:
    """For each function with a body, while that is still open."""
    function, attributes = signature.function, signature.specified.attributes
    if "export" in signature.specified.words:
        context.summary.exports.append(function)
    marked = attributes.get("shader")
    if marked:
        context.summary.is_library = True
        stated = Stage(marked.word) if marked.word else None
        context.summary.entry_points.append(_entry_point(context, name, signature, stated))
        if marked.text.lower() == "node":
            _check_node(context, name, signature)
        elif stated:
            _check_stage(context, name, signature, stated)
            work_graphs.check_other_stage(context, attributes)
    elif function.name == (context.options.entry or "main"):
        stage = context.options.stage or evident_stage(context, signature)
        context.summary.entry_points.append(_entry_point(context, name, signature, stage))
        if stage:
            _check_stage(context, name, signature, stage)
        elif not context.item.is_broken and not context.version.compiler:
            check_interface(context, name, signature, None)
    elif context.options.entry is None and (stage := candidate_stage(context, signature)):
        with context.changed(problems=[]):
            entry_point = _entry_point(context, name, signature, stage)
            _check_stage(context, name, signature, stage)
            context.summary.candidates.append(Candidate(entry_point, context.span(name), context.problems))


def _is_chosen(context: Context, signature: Signature) -> bool:
    return is_chosen(context.options, signature.function.name, is_marked="shader" in signature.specified.attributes)


def _entry_point(context: Context, name: Node, signature: Signature, stage: Stage | None) -> EntryPoint:
    launch = work_graphs.launch_of(signature.specified.attributes)
    heading = Heading(signature.function, context.span(name), _is_chosen(context, signature), launch)
    context.summary.headings.append(heading)
    patch_function = _patch_function(context, signature.function, signature.specified.attributes)
    return EntryPoint(signature.function, stage, _modes(signature, stage), (), patch_function)


def _check_stage(context: Context, name: Node, signature: Signature, stage: Stage) -> None:
    function, attributes = signature.function, signature.specified.attributes
    if context.item.is_broken:
        return
    if context.version.compiler:
        _check_for_fxc(context, name, signature, stage)
        return
    judge = Judge(context, _is_chosen(context, signature))
    for word in _REQUIRED.get(stage, ()):
        if word not in attributes:
            context.report(
                codes.INVALID_ENTRY_POINT, name, f"a {stage_name(stage)} shader needs the attribute '{word}'"
            )
    if stage not in _WITH_RESULT and function.result not in (VOID, ERROR):
        context.report(codes.INVALID_ENTRY_POINT, name, f"a {stage_name(stage)} shader must return 'void'")
    elif stage in _RAY_PARAMETERS:
        _check_ray_parameters(context, name, signature, stage)
    else:
        check_signatures(judge, stage, *check_interface(context, name, signature, stage))
        check_parameters(judge, name, signature, stage)
    if stage is Stage.GEOMETRY:
        _check_geometry_parameters(context, signature)
    check_attributes(judge, name, attributes, stage)


def _check_node(context: Context, name: Node, signature: Signature) -> None:
    attributes = signature.specified.attributes
    if (launch := work_graphs.launch_of(attributes)) and not context.item.is_broken:
        work_graphs.check_node(context, name, signature, launch)
        sizes: Attributes = {word: attributes[word] for word in ("numthreads", "wavesize") if word in attributes}
        check_attributes(Judge(context, is_chosen=True), name, sizes, Stage.COMPUTE)


def _check_for_fxc(context: Context, name: Node, signature: Signature, stage: Stage) -> None:
    """A guess gives no errors, as FXC minds only what it is told to compile."""
    if not _is_chosen(context, signature):
        return
    for word in _REQUIRED.get(stage, ()):
        if word not in signature.specified.attributes:
            context.report(
                codes.INVALID_ENTRY_POINT, name, f"a {stage_name(stage)} shader needs the attribute '{word}'"
            )
    for message, span in interface_faults(signature.function, stage, is_direct3d_9=False):
        context.report(hlsl_codes.INVALID_SEMANTIC, name, message, *[Note("declared here", span)] * bool(span))


def _check_ray_parameters(context: Context, name: Node, signature: Signature, stage: Stage) -> None:
    roles, parameters = _RAY_PARAMETERS[stage], signature.function.parameters
    if len(parameters) != len(roles):
        wanted = f"its {listed(roles, 'and')}" if roles else "no parameters"
        context.report(codes.INVALID_ENTRY_POINT, name, f"this {stage_name(stage)} shader must take {wanted}")
        return
    for role, parameter, (node, _) in zip(roles, parameters, signature.parameters, strict=True):
        where = node if node.text else name
        if not isinstance(parameter.type, Struct) and not is_error(parameter.type):
            context.report(codes.INVALID_ENTRY_POINT, where, f"the {role} must be a struct")
        elif role == "payload" and parameter.qualifiers.storage is not Storage.INOUT_PARAMETER:
            context.report(codes.INVALID_ENTRY_POINT, where, "the payload must be 'inout'")
        else:
            check_ray_parameter(context, where, parameter, role, stage)


def _check_geometry_parameters(context: Context, signature: Signature) -> None:
    for parameter, (node, specified) in zip(signature.function.parameters, signature.parameters, strict=True):
        type_ = parameter.type
        for word, where in specified.words.items():
            if word in _CORNERS and isinstance(type_, Array) and type_.length != _CORNERS[word]:
                message = f"a '{word}' input must be an array of {_CORNERS[word]}"
                context.report(codes.INVALID_ENTRY_POINT, where, message)
        if isinstance(type_, Opaque) and type_.name in _STREAM_MODES and not parameter.is_written and node.text:
            context.report(codes.INVALID_ENTRY_POINT, node, "a stream must be 'inout'")


def _patch_function(context: Context, entry: Function, attributes: Attributes) -> Function | None:
    attribute = attributes.get("patchconstantfunc")
    if attribute is None or not attribute.text:
        return None
    if isinstance(found := context.lookup(attribute.text), tuple):
        return patch_overload(found)
    context.summary.patch_names.append((entry, attribute.text, context.span(attribute.node)))
    return None


def patch_overload(overloads: tuple[Function, ...]) -> Function:
    """DXC takes the last that gives tessellation factors."""
    giving = (each for each in reversed(overloads) if "sv_tessfactor" in semantics_of(each, is_output=True))
    return next(giving, overloads[-1])


def _modes(signature: Signature, stage: Stage | None) -> dict[str, int | None]:
    function, attributes = signature.function, signature.specified.attributes
    modes: dict[str, int | None] = {}
    for name, attribute in attributes.items():
        if name == "numthreads":
            modes |= {axis: attribute.number(index) or 1 for index, axis in enumerate(_AXES)}
        elif name in _COUNT_MODES:
            modes[_COUNT_MODES[name]] = attribute.number() or 0
        elif name in _FLAG_MODES:
            modes[_FLAG_MODES[name]] = None
        elif name == "outputtopology" and stage is Stage.TESS_CONTROL and attribute.word in ("points", "lines"):
            modes |= {"point_mode": None} if attribute.word == "points" else {}
        elif name in ("domain", "partitioning", "outputtopology") and attribute.word:
            modes[attribute.word] = None
    for parameter, (_, specified) in zip(function.parameters, signature.parameters, strict=True):
        type_, words = parameter.type, specified.words
        modes |= {_WORD_MODES[word]: None for word in words if word in _WORD_MODES}
        if isinstance(type_, Opaque) and type_.name in _STREAM_MODES:
            modes[_STREAM_MODES[type_.name]] = None
        elif isinstance(type_, Array) and ("vertices" in words or "indices" in words):
            modes["max_vertices" if "vertices" in words else "max_primitives"] = type_.length
    outputs = semantics_of(function, is_output=True)
    return modes | {mode: None for semantic, mode in _DEPTH_MODES.items() if semantic in outputs}
