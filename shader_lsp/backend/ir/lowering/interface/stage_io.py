"""An entry point's parameters and result, flattened into one input or output variable for each leaf."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from shader_lsp.backend.ir.builder import Builder
from shader_lsp.backend.ir.lowering.frame import Lowering
from shader_lsp.backend.ir.lowering.interface.builtin_inputs import as_native
from shader_lsp.backend.ir.lowering.places import Adapted, Held, Memory, Picked, Place, Split, Subscript
from shader_lsp.backend.ir.model import Global, Ptr, Space, UnsupportedError, Value
from shader_lsp.backend.ir.shapes import part_count, part_type
from shader_lsp.semantics.constants.folding import component_count
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.types import (
    BOOL,
    FLOAT,
    UINT,
    Array,
    Matrix,
    Numeric,
    Struct,
    Type,
    matrix,
    scalar_or_vector,
    vector,
)
from shader_lsp.source.spans import Span

_STEPS_PER_LEAF = 100
_UINT3 = vector(UINT, 3)
_INDICES = {1: "PrimitivePointIndicesEXT", 2: "PrimitiveLineIndicesEXT", 3: "PrimitiveTriangleIndicesEXT"}
# Built-ins that a language lets its user declare in other shapes than SPIR-V's.
_BUILTIN_TYPES: dict[str, Type] = {
    **dict.fromkeys(("GlobalInvocationId", "LocalInvocationId", "WorkgroupId", "NumWorkgroups"), _UINT3),
    **dict.fromkeys(("Position", "FragCoord"), vector(FLOAT, 4)),
    **dict.fromkeys(("FrontFacing", "CullPrimitiveEXT", "FullyCoveredEXT", "HelperInvocation"), BOOL),
    **dict.fromkeys(("FragDepth", "PointSize"), FLOAT),
    **dict.fromkeys(("VertexIndex", "InstanceIndex", "InvocationId", "PrimitiveId", "LocalInvocationIndex"), UINT),
    **dict.fromkeys(("SampleId", "Layer", "ViewportIndex", "ViewIndex", "FragStencilRefEXT", "ShadingRateKHR"), UINT),
    **dict.fromkeys(("PrimitiveShadingRateKHR", "BaseVertex", "BaseInstance", "DrawIndex", "DeviceIndex"), UINT),
    **{name: scalar_or_vector(UINT, count) for count, name in _INDICES.items()},
    **dict.fromkeys(("BaryCoordKHR", "BaryCoordNoPerspKHR"), vector(FLOAT, 3)),
    "TessCoord": vector(FLOAT, 3),
    "TessLevelOuter": Array(FLOAT, 4),
    "TessLevelInner": Array(FLOAT, 2),
    "SampleMask": Array(UINT, 1),
}
# Indices that SPIR-V lacks, and the position that each counts.
_COUNTED = {"GlobalInvocationIndex": "GlobalInvocationId", "WorkgroupIndex": "WorkgroupId"}
_PACKED = ("ClipDistance", "CullDistance")  # all leaves with one of these share an array
_PASSED_ON = frozenset(
    {"flat", "noperspective", "centroid", "sample", "invariant", "patch", "perprimitiveEXT", "pervertexEXT"}
)


@dataclass(eq=False)
class Leaf:
    """`count` is the number of vertices or primitives that each have one, if that is how it is passed."""

    name: str
    type: Type
    qualifiers: Qualifiers
    source: Span | None
    space: Space
    count: int | None
    variable: Global | None = None
    first_scalar: int = 0  # within a packed array


Tree = Leaf | tuple[Type, list["Tree"]]


class Interface:
    """First `add` all that is passed, then `declare` it, and then ask for each `place`."""

    def __init__(self, lowering: Lowering, stage: Stage) -> None:
        self._lowering, self._stage = lowering, stage
        self._leaves: list[Leaf] = []
        self.variables: list[Global] = []

    def add(self, leaf: Leaf) -> Tree:
        self._lowering.budget.spend(_STEPS_PER_LEAF)
        type_, given = leaf.type, leaf.qualifiers
        if isinstance(type_, Struct):
            parts = [
                replace(
                    leaf,
                    name=each.name,
                    type=each.type,
                    qualifiers=_within(given, each.qualifiers, index),
                    source=each.span,
                )
                for index, each in enumerate(type_.members)
            ]
            return type_, [self.add(part) for part in parts]
        if isinstance(type_, Array) and not isinstance(type_.element, Numeric) and not given.builtin:
            self._lowering.budget.spend(part_count(type_) * _STEPS_PER_LEAF)
            elements = [
                replace(
                    leaf,
                    name=f"{leaf.name}_{index}",
                    type=type_.element,
                    qualifiers=_within(given, Qualifiers(), index),
                )
                for index in range(part_count(type_))
            ]
            return type_, [self.add(element) for element in elements]
        if given.builtin in _COUNTED:
            return leaf
        leaf.qualifiers = replace(given, builtin=self._builtin(leaf))
        self._leaves.append(leaf)
        return leaf

    def _builtin(self, leaf: Leaf) -> str:
        """A struct may serve several stages, so what a member stands for depends on where it is passed."""
        name, is_input = leaf.qualifiers.builtin, leaf.space is Space.INPUT
        if "indices" in leaf.qualifiers.flags:
            return _INDICES[min(component_count(leaf.type), 3)]
        if is_input and self._stage is Stage.VERTEX and name in ("Position", *_PACKED):
            return ""
        if self._stage is Stage.FRAGMENT:
            return {"Position": "FragCoord", "PrimitiveShadingRateKHR": "ShadingRateKHR"}.get(name, name)
        if name in ("InstanceIndex", "VertexIndex") and not (is_input and self._stage is Stage.VERTEX):
            return ""
        if name in ("Layer", "ViewportIndex") and is_input:
            return ""
        return {"FragCoord": "Position", "ShadingRateKHR": "PrimitiveShadingRateKHR"}.get(name, name)

    def declare(self) -> None:
        shared: dict[tuple[str, Space], list[Leaf]] = {}
        for leaf in self._leaves:
            key = leaf.qualifiers.builtin or (leaf.qualifiers.semantic.upper() if leaf.space is Space.INPUT else "")
            shared.setdefault((key or str(id(leaf)), leaf.space), []).append(leaf)
        for leaves in shared.values():
            first, type_ = leaves[0], self._passed_type(leaves[0])
            if first.qualifiers.builtin in _PACKED:
                type_ = Array(FLOAT, _pack(leaves))
            variable = self._variable(first, type_)
            for leaf in leaves:
                leaf.variable = variable

    def _passed_type(self, leaf: Leaf) -> Type:
        if leaf.qualifiers.builtin:
            return _BUILTIN_TYPES.get(leaf.qualifiers.builtin, leaf.type)
        return self._plain_type(leaf.type)

    def _plain_type(self, type_: Type) -> Type:
        if isinstance(type_, Array):
            return Array(self._plain_type(type_.element), type_.length)
        if isinstance(type_, Matrix) and 1 in (type_.rows, type_.columns):
            type_ = scalar_or_vector(type_.scalar, type_.components)
        elif isinstance(type_, Matrix) and self._lowering.conventions.passes_matrices_by_row:
            type_ = matrix(type_.scalar, type_.rows, type_.columns)
        return type_.with_scalar(UINT) if isinstance(type_, Numeric) and type_.scalar is BOOL else type_

    def _variable(self, leaf: Leaf, type_: Type) -> Global:
        qualifiers = leaf.qualifiers
        if qualifiers.builtin or (self._stage, leaf.space) in (
            (Stage.VERTEX, Space.INPUT),
            (Stage.FRAGMENT, Space.OUTPUT),
        ):
            kept = {
                "invariant",
                "patch",
                "perprimitiveEXT",
                *(["sample", "centroid"] if "Bary" in qualifiers.builtin else []),
            }
            qualifiers = replace(qualifiers, flags=qualifiers.flags & kept)
        if leaf.space is Space.INPUT:
            qualifiers = replace(qualifiers, flags=qualifiers.flags - {"invariant"})
        pointer = Ptr(Array(type_, leaf.count) if leaf.count else type_, leaf.space)
        variable = self._lowering.add_global(leaf.name, pointer, qualifiers, leaf.source)
        variable.is_arrayed = leaf.count is not None
        if qualifiers.builtin:
            self._lowering.builtins[qualifiers.builtin, leaf.space] = variable
        self.variables.append(variable)
        return variable

    def place(self, b: Builder, tree: Tree, index: Subscript | None = None) -> Place:
        """That of one vertex or primitive, if there is an `index`."""
        if not isinstance(tree, Leaf):
            return Split(tree[0], [self.place(b, part, index) for part in tree[1]])
        if tree.variable is None:
            return Held.of(self._linear_index(b, tree.qualifiers.builtin))
        memory: Place = Memory.at(tree.variable) if index is None else Memory.at(tree.variable).part(b, index)
        if tree.space is Space.INPUT:
            memory = as_native(self._lowering, memory, tree.qualifiers)
        by_row = self._lowering.conventions.passes_matrices_by_row
        if memory.type == tree.type and not (by_row and _has_matrix(tree.type)):
            return memory
        scalars = list(_scalars(b, memory))[tree.first_scalar :]
        if len(scalars) < component_count(tree.type):
            raise UnsupportedError(f"'{tree.name}', which has more components than its built-in", tree.source)
        return _spread(tree.type, iter(scalars), by_row)

    def _linear_index(self, b: Builder, builtin: str) -> Value:
        lowering = self._lowering
        x, y, z = b.parts(lowering.builtin_input(_COUNTED[builtin], _UINT3).load(b))
        extent = lowering.builtin_input("NumWorkgroups", _UINT3).load(b)
        if builtin == "GlobalInvocationIndex":
            extent = b.apply("mul", extent, b.construct(_UINT3, lowering.workgroup_size))
        rows = b.apply("add", b.apply("mul", z, b.extract(extent, 1)), y)
        return b.apply("add", b.apply("mul", rows, b.extract(extent, 0)), x)

    def array(self, tree: Tree, type_: Type) -> Place:
        return Picked(type_, lambda b, index: self.place(b, tree, index))


def _within(outer: Qualifiers, own: Qualifiers, position: int) -> Qualifiers:
    """A member has the flags of what holds it. Only the first takes its location; the rest follow on."""
    layout = {
        **({"location": outer.layout["location"]} if "location" in outer.layout and not position else {}),
        **own.layout,
    }
    semantic = f"{outer.semantic}.{position}" if outer.semantic else own.semantic
    return replace(own, flags=own.flags | (outer.flags & _PASSED_ON), layout=layout, semantic=semantic)


def _pack(leaves: list[Leaf]) -> int:
    """Places the leaves in the order of their semantics' numbers, and gives the length of the array."""
    starts: dict[int, int] = {}
    total = 0
    for number, leaf in sorted(((_semantic_number(leaf), leaf) for leaf in leaves), key=lambda each: each[0]):
        if number not in starts:
            starts[number], total = total, total + component_count(leaf.type)
        leaf.first_scalar = starts[number]
    return total


def _semantic_number(leaf: Leaf) -> int:
    digits = re.search(r"\d+$", leaf.qualifiers.semantic)
    return int(digits[0]) if digits else 0


def _has_matrix(type_: Type) -> bool:
    return _has_matrix(type_.element) if isinstance(type_, Array) else isinstance(type_, Matrix)


def _scalars(b: Builder, place: Place) -> Iterator[Place]:
    if not part_count(place.type):
        yield place
    for index in b.positions(place.type):
        yield from _scalars(b, place.part(b, index))


def _spread(type_: Type, scalars: Iterator[Place], by_row: bool) -> Place:
    """A place of the type, over scalars of another shape or kind."""
    if isinstance(type_, Matrix) and by_row:
        rows = [[_spread(type_.scalar, scalars, by_row) for _ in range(type_.columns)] for _ in range(type_.rows)]
        columns = [Split(part_type(type_), each) if len(each) > 1 else each[0] for each in zip(*rows, strict=True)]
        return Split(type_, columns)
    if part_count(type_):
        return Split(type_, [_spread(part_type(type_), scalars, by_row) for _ in range(part_count(type_))])
    scalar = next(scalars)
    return Adapted(
        type_,
        lambda b: b.convert(scalar.load(b), type_),
        lambda b, value: scalar.store(b, b.convert(value, scalar.type)),
    )
