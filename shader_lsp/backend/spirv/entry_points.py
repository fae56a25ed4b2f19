"""Entry points and their execution modes."""

from collections.abc import Iterator

from shader_lsp.backend.ir.builder import known_integer
from shader_lsp.backend.ir.model import Entry, Global, Space, interface_of, reachable
from shader_lsp.backend.ir.passes.interfaces import is_discrete
from shader_lsp.backend.spirv.assembly import Id, Section, Word
from shader_lsp.backend.spirv.declarations import Declarations
from shader_lsp.backend.spirv.decorations import require_for_builtin
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.types import UINT, Struct, innermost, vector

MODELS = {  # with the capability that each needs
    Stage.VERTEX: ("Vertex", "Shader"),
    Stage.TESS_CONTROL: ("TessellationControl", "Tessellation"),
    Stage.TESS_EVALUATION: ("TessellationEvaluation", "Tessellation"),
    Stage.GEOMETRY: ("Geometry", "Geometry"),
    Stage.FRAGMENT: ("Fragment", "Shader"),
    Stage.COMPUTE: ("GLCompute", "Shader"),
    Stage.TASK: ("TaskEXT", "MeshShadingEXT"),
    Stage.MESH: ("MeshEXT", "MeshShadingEXT"),
    Stage.RAY_GENERATION: ("RayGenerationKHR", "RayTracingKHR"),
    Stage.INTERSECTION: ("IntersectionKHR", "RayTracingKHR"),
    Stage.ANY_HIT: ("AnyHitKHR", "RayTracingKHR"),
    Stage.CLOSEST_HIT: ("ClosestHitKHR", "RayTracingKHR"),
    Stage.MISS: ("MissKHR", "RayTracingKHR"),
    Stage.CALLABLE: ("CallableKHR", "RayTracingKHR"),
}
_TESSELLATION = {
    "vertices": "OutputVertices",
    "triangles": "Triangles",
    "quads": "Quads",
    "isolines": "Isolines",
    "equal_spacing": "SpacingEqual",
    "fractional_even_spacing": "SpacingFractionalEven",
    "fractional_odd_spacing": "SpacingFractionalOdd",
    "cw": "VertexOrderCw",
    "ccw": "VertexOrderCcw",
    "point_mode": "PointMode",
}
_GEOMETRY_INPUTS = {
    "lines": "InputLines",
    "lines_adjacency": "InputLinesAdjacency",
    "triangles": "Triangles",
    "triangles_adjacency": "InputTrianglesAdjacency",
}
_GEOMETRY_OUTPUTS = {"line_strip": "OutputLineStrip", "triangle_strip": "OutputTriangleStrip"}
_DERIVATIVES = {
    "derivative_group_quadsnv": "DerivativeGroupQuadsKHR",
    "derivative_group_quadskhr": "DerivativeGroupQuadsKHR",
    "derivative_group_linearnv": "DerivativeGroupLinearKHR",
    "derivative_group_linearkhr": "DerivativeGroupLinearKHR",
}
_OF_ANY_STAGE = {
    "maximally_reconverges": "MaximallyReconvergesKHR",
    "subgroup_uniform_control_flow": "SubgroupUniformControlFlowKHR",
    "quad_derivatives": "QuadDerivativesKHR",
}
_MODES = {
    Stage.TESS_CONTROL: _TESSELLATION,
    Stage.TESS_EVALUATION: _TESSELLATION,
    Stage.GEOMETRY: {
        **_GEOMETRY_INPUTS,
        **_GEOMETRY_OUTPUTS,
        "max_vertices": "OutputVertices",
        "invocations": "Invocations",
    },
    Stage.COMPUTE: _DERIVATIVES,
    Stage.TASK: _DERIVATIVES,
    Stage.MESH: {
        **_DERIVATIVES,
        "points": "OutputPoints",
        "lines": "OutputLinesEXT",
        "triangles": "OutputTrianglesEXT",
        "max_vertices": "OutputVertices",
        "max_primitives": "OutputPrimitivesEXT",
    },
    Stage.FRAGMENT: {
        "early_fragment_tests": "EarlyFragmentTests",
        "post_depth_coverage": "PostDepthCoverage",
        "depth_greater": "DepthGreater",
        "depth_less": "DepthLess",
        "depth_unchanged": "DepthUnchanged",
        "pixel_interlock_ordered": "PixelInterlockOrderedEXT",
        "pixel_interlock_unordered": "PixelInterlockUnorderedEXT",
        "sample_interlock_ordered": "SampleInterlockOrderedEXT",
        "sample_interlock_unordered": "SampleInterlockUnorderedEXT",
        "shading_rate_interlock_ordered": "ShadingRateInterlockOrderedEXT",
        "shading_rate_interlock_unordered": "ShadingRateInterlockUnorderedEXT",
        "early_and_late_fragment_tests_amd": "EarlyAndLateFragmentTestsAMD",
        "full_quads": "RequireFullQuadsKHR",
    },
}
_WRITTEN_BUILTINS = {"FragDepth": "DepthReplacing", "FragStencilRefEXT": "StencilRefReplacingEXT"}
_VARYING_IN_RAY_STAGES = ("Subgroup", "SMIDNV", "WarpIDNV")


def write_entry(declarations: Declarations, entry: Entry) -> None:
    assembly, function = declarations.assembly, declarations.ids[entry.function]
    assembly.source = entry.function.source
    variables = interface_of(entry)
    listed = [
        each for each in variables if assembly.version >= (1, 4) or each.type.space in (Space.INPUT, Space.OUTPUT)
    ]
    model = Word("ExecutionModel", MODELS[entry.stage][0])
    assembly.add(
        Section.ENTRY_POINTS, "OpEntryPoint", model, function, entry.function.name, *map(declarations.id, listed)
    )
    for mode, number in dict(_modes(entry, variables)).items():
        assembly.add(
            Section.MODES,
            "OpExecutionMode",
            function,
            Word("ExecutionMode", mode),
            *([] if number is None else [number]),
        )
    if "primitive_culling" in entry.modes:
        assembly.require("RayTraversalPrimitiveCullingKHR")
    if entry.workgroup_size:
        _write_size(declarations, entry, function)
    for variable in variables:
        if entry.stage is Stage.FRAGMENT and variable.type.space is Space.INPUT and not variable.is_arrayed:
            _flatten_members(declarations, variable)
        require_for_builtin(assembly, variable.qualifiers.builtin, entry.stage)
        if _is_volatile(declarations, entry, variable.qualifiers.builtin):
            assembly.decorate(declarations.id(variable), "Volatile")


def _flatten_members(declarations: Declarations, variable: Global) -> None:
    """Vulkan interpolates neither integers nor doubles, and wants that said of each member of a block."""
    if variable.type.is_block and isinstance(block := innermost(variable.type.pointee), Struct):
        for index, member in enumerate(block.members):
            if is_discrete(member.type):
                declarations.assembly.decorate(declarations.type(block, block=Space.INPUT), "Flat", member=index)


def _is_volatile(declarations: Declarations, entry: Entry, builtin: str) -> bool:
    if builtin == "HelperInvocation":
        return declarations.assembly.version >= (1, 6)
    is_changed_by_report = builtin == "RayTmaxKHR" and entry.stage is Stage.INTERSECTION
    return is_changed_by_report or (
        MODELS[entry.stage][1] == "RayTracingKHR" and builtin.startswith(_VARYING_IN_RAY_STAGES)
    )


def _modes(entry: Entry, variables: list[Global]) -> Iterator[tuple[str, int | None]]:
    words = dict(entry.modes)
    used = {instruction.op for instruction in reachable(entry.function)}
    for variable in variables:
        qualifiers = variable.qualifiers
        if variable.type.space is Space.OUTPUT and qualifiers.builtin in _WRITTEN_BUILTINS:
            yield _WRITTEN_BUILTINS[qualifiers.builtin], None
            words.update({word: None for word in (*qualifiers.layout, *qualifiers.flags) if word.startswith("depth_")})
        if "xfb_buffer" in qualifiers.layout:
            yield "Xfb", None
    if entry.stage is Stage.FRAGMENT:
        yield "OriginUpperLeft", None
        if "post_depth_coverage" in words:
            yield "EarlyFragmentTests", None
        if "beginInvocationInterlock" in used and not any("interlock" in word for word in words):
            yield "PixelInterlockOrderedEXT", None
    elif entry.stage is Stage.GEOMETRY:
        yield "Invocations", 1
        for choices, otherwise in ((_GEOMETRY_INPUTS, "InputPoints"), (_GEOMETRY_OUTPUTS, "OutputPoints")):
            if words.keys().isdisjoint(choices):
                yield otherwise, None
    known = _MODES.get(entry.stage, {}) | _OF_ANY_STAGE
    yield from ((known[word], number) for word, number in words.items() if word in known)


def _write_size(declarations: Declarations, entry: Entry, function: Id) -> None:
    assembly, sizes = declarations.assembly, entry.workgroup_size
    known = [size for each in sizes if (size := known_integer(each)) is not None]
    if len(known) == len(sizes):
        assembly.add(Section.MODES, "OpExecutionMode", function, Word("ExecutionMode", "LocalSize"), *known)
    elif assembly.version >= (1, 6):
        assembly.add(
            Section.MODES,
            "OpExecutionModeId",
            function,
            Word("ExecutionMode", "LocalSizeId"),
            *map(declarations.id, sizes),
        )
    elif sum(bool(each.workgroup_size) for each in declarations.program.entries) > 1:
        assembly.needs_version((1, 6), "an overridden work group size beside other compute entry points")
    else:
        parts, type_, whole = list(map(declarations.id, sizes)), declarations.type(vector(UINT, 3)), Id("WorkgroupSize")
        assembly.add(Section.DECLARATIONS, "OpSpecConstantComposite", *parts, type_=type_, result=whole)
        assembly.decorate(whole, "BuiltIn", Word("BuiltIn", "WorkgroupSize"))
