"""Facts about the whole module, collected before lowering: its definitions, its globals and its graphics API."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from shader_lsp.semantics.language import Module
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Options, Target
from shader_lsp.semantics.model.qualifiers import Qualifiers, Storage
from shader_lsp.semantics.model.symbols import Function, Phase, Variable
from shader_lsp.semantics.model.types import (
    FLOAT,
    Array,
    Image,
    Member,
    Opaque,
    Struct,
    innermost,
    is_opaque,
    matrix,
    vector,
)
from shader_lsp.source.interludes import interlude
from shader_lsp.source.spans import Anchor

_N = TypeVar("_N")
_LOCAL = (Storage.LOCAL, Storage.IN_PARAMETER, Storage.OUT_PARAMETER, Storage.INOUT_PARAMETER)
FIXED_TRANSFORM = (  # what `ftransform()` multiplies
    Variable("gl_ModelViewProjectionMatrix", matrix(FLOAT, 4, 4), None, Qualifiers(Storage.UNIFORM)),
    Variable("gl_Vertex", vector(FLOAT, 4), None, Qualifiers(Storage.INPUT)),
)


@dataclass(frozen=True, slots=True)
class Anchored(Generic[_N]):
    node: _N
    anchor: Anchor


@dataclass
class Survey:
    definitions: dict[Hashable, list[Anchored[tree.FunctionDefinition]]] = field(default_factory=dict)
    ranks: dict[tree.FunctionDefinition, int] = field(default_factory=dict)  # in the order of the source
    # Globals, and the locals that outlive a call. A built-in that is used has a declaration made for it.
    declarations: dict[Variable, Anchored[tree.Declare]] = field(default_factory=dict)
    constants: dict[Variable, Anchored[tree.Declare]] = field(default_factory=dict)  # the local ones
    set_once: set[Variable] = field(default_factory=set)  # locals that outlive a call, with no constant to start from
    redeclared: dict[Variable, Variable] = field(default_factory=dict)  # the last declaration of the same name
    written: set[Variable] = field(default_factory=set)
    lengths: dict[object, int] = field(default_factory=dict)
    last_uniforms: set[Member] = field(default_factory=set)  # the last member of each uniform block
    added_flags: dict[str, frozenset[str]] = field(default_factory=dict)  # by a later line: `invariant color;`
    is_precise: bool = False
    has_nvidia_hit_objects: bool = False
    operations: set[str] = field(default_factory=set)  # of the built-ins that are called

    @property
    def interpolates(self) -> bool:
        """Whether a built-in reads an input again, at another place in the pixel."""
        return any(each.startswith(("interpolateAt", "EvaluateAttribute")) for each in self.operations)

    def definition(self, function: Function) -> Anchored[tree.FunctionDefinition] | None:
        found = self.definitions.get(function.key, [])
        return next((each for each in found if each.node.function == function), found[0] if found else None)


def survey(module: Module) -> Survey:
    result = Survey()
    for checked in module.items:
        anchor = checked.item.anchor
        for named, flags in checked.added_flags:
            result.is_precise |= "precise" in flags
            if isinstance(named, tree.Name):
                result.added_flags[named.variable.name] = result.added_flags.get(named.variable.name, flags) | flags
        for root in checked.nodes:
            if isinstance(root, tree.FunctionDefinition):
                result.definitions.setdefault(root.function.key, []).append(Anchored(root, anchor))
                result.ranks[root] = len(result.ranks)
                result.is_precise |= any("precise" in each.qualifiers.flags for each in root.parameters)
            for node in tree.walk(root):
                interlude()
                _visit(result, node, anchor, node is root)
    _merge_redeclarations(result)
    return result


def _visit(result: Survey, node: tree.TreeNode, anchor: Anchor, is_top: bool) -> None:
    match node:
        case tree.Name(variable=variable):
            if (
                variable.span is None
                and variable not in result.declarations
                and variable.qualifiers.storage not in _LOCAL
            ):
                result.declarations[variable] = Anchored(tree.Declare(node.start, node.end, variable, None), anchor)
                _open_arrays(result, variable)
            if isinstance(node.type, Array) and node.type.length and _is_open(variable):
                result.lengths[variable] = node.type.length
        case tree.Declare(variable=variable):
            result.is_precise |= "precise" in variable.qualifiers.flags
            result.has_nvidia_hit_objects |= innermost(variable.type) == Opaque("hitObjectNV")
            if is_top or variable.qualifiers.storage not in (*_LOCAL, Storage.CONSTANT):
                result.declarations[variable] = Anchored(node, anchor)
                if not is_top and node.initializer and node.initializer.constant is None:
                    result.set_once.add(variable)
            elif variable.qualifiers.storage is Storage.CONSTANT and variable.phase is not Phase.RUNTIME:
                result.constants[variable] = Anchored(node, anchor)
            _open_arrays(result, variable)
        case tree.Index(operand=operand, index=index):
            _visit(result, _root(operand), anchor, False)  # a built-in is declared by its first use, which may be this
            if (owner := _owner(operand)) in result.lengths:
                if isinstance(index.value, int):
                    result.lengths[owner] = max(result.lengths[owner], index.value + 1)
                elif owner in result.last_uniforms or (isinstance(owner, Variable) and _may_be_unbounded(owner)):
                    del result.lengths[owner]
        case tree.Assign(target=target) | tree.Increment(operand=target) | tree.AddressOf(operand=target):
            _mark_written(result, target)
        case tree.Call(function=Function(operation="ftransform")):
            for variable in FIXED_TRANSFORM:
                _visit(result, tree.Name(node.start, node.end, variable.type, variable), anchor, False)
        case tree.Call():
            result.operations.add(node.function.operation)
            for parameter, operand in zip(node.function.parameters, node.operands, strict=False):
                if parameter.is_written:
                    _mark_written(result, operand)


def _root(node: tree.Expression) -> tree.Expression:
    while isinstance(node, tree.Field | tree.Index):
        node = node.operand
    return node


def _owner(node: tree.Expression) -> Variable | Member | None:
    if isinstance(node, tree.Field) and isinstance(node.operand.type, Struct):
        return node.operand.type.members[node.index]
    return node.variable if isinstance(node, tree.Name) else None


def _is_open(owner: Variable | Member) -> bool:
    return isinstance(owner.type, Array) and owner.type.length is None and owner.type.specialized_length is None


def _may_be_unbounded(variable: Variable) -> bool:
    return variable.qualifiers.storage in (Storage.UNIFORM, Storage.BUFFER)


def _open_arrays(result: Survey, variable: Variable) -> None:
    """An array with no length gets the least that its uses need, unless it is one that a buffer or a set sizes."""
    inner = innermost(variable.type)
    is_block = isinstance(inner, Struct) and inner.is_block
    if _is_open(variable) and (is_block or is_opaque(inner) or not _may_be_unbounded(variable)):
        result.lengths.setdefault(variable, 1)
    if isinstance(inner, Struct):
        result.is_precise |= any("precise" in member.qualifiers.flags for member in inner.members)
        members = inner.members[:-1] if variable.qualifiers.storage is Storage.BUFFER else inner.members
        if variable.qualifiers.storage is Storage.UNIFORM:
            result.last_uniforms.update(members[-1:])
        for member in filter(_is_open, members):
            result.lengths.setdefault(member, 1)


def _mark_written(result: Survey, target: tree.Expression) -> None:
    while isinstance(target, tree.Field | tree.Index | tree.Swizzle | tree.Convert | tree.Increment):
        target = target.operand
    if isinstance(target, tree.Name):
        result.written.add(target.variable)


def _merge_redeclarations(result: Survey) -> None:
    """A built-in, or an array with no length, is the same variable as a later one of its name."""
    latest: dict[str, Variable] = {}
    for variable in reversed(list(result.declarations)):
        later = latest.setdefault(variable.name, variable)
        is_open = variable.span is None or _is_open(variable)
        if later is not variable and variable.name and is_open and variable.qualifiers.storage is not Storage.CONSTANT:
            result.redeclared[variable] = later
            del result.declarations[variable]
            if later in result.lengths:
                result.lengths[later] = max(result.lengths[later], result.lengths.get(variable, 1))


_NOT_IN_VULKAN = ("gl_VertexID", "gl_InstanceID", "gl_FragColor", "gl_FragData", "gl_Vertex", "gl_TexCoord")
_NEEDS_NO_BINDING = ("push_constant", "shaderrecordext", "shaderrecordnv")


def native_api(options: Options, variables: Iterable[Variable]) -> Target:
    """Where the target is only a guess, code that Vulkan's own compilers would take means what it does to them."""
    if options.target and not options.switch("target_is_guessed"):
        return options.target
    declared = list(variables)
    is_opengl = options.target is Target.OPENGL and (any(map(_is_opengl_only, declared)) or _share_bindings(declared))
    return Target.OPENGL if is_opengl else Target.VULKAN


def _is_opengl_only(variable: Variable) -> bool:
    storage, layout, inner = variable.qualifiers.storage, variable.qualifiers.layout, innermost(variable.type)
    members = inner.members if isinstance(inner, Struct) else ()
    if variable.name.startswith("gl_") or any(member.qualifiers.builtin for member in members):
        return variable.name in _NOT_IN_VULKAN or "pixel_center_integer" in layout
    if storage in (Storage.INPUT, Storage.OUTPUT):
        return not any("location" in each for each in (layout, *(member.qualifiers.layout for member in members)))
    is_bound = "binding" in layout or any(word.lower() in _NEEDS_NO_BINDING for word in layout)
    return storage in (Storage.UNIFORM, Storage.BUFFER) and not is_bound


def _share_bindings(variables: list[Variable]) -> bool:
    """Between kinds of resource, which OpenGL numbers apart."""
    kinds = {
        (binding, each.qualifiers.storage, inner.use if isinstance(inner := innermost(each.type), Image) else None)
        for each in variables
        if (binding := each.qualifiers.layout.get("binding")) is not None
    }
    return len(kinds) > len({binding for binding, _, _ in kinds})
