"""Checks that two stages declare the bindings, blocks and uniforms that they share in the same way."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from shader_lsp.ide.layout.table import block_layout
from shader_lsp.ide.pipelines.interfaces import Interface, Resource
from shader_lsp.ide.pipelines.ports import Conflict, Side
from shader_lsp.ide.pipelines.type_matching import are_alike
from shader_lsp.semantics.layout import Placed, descend
from shader_lsp.semantics.model.options import Target
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import Image, Sampler, Struct, innermost
from shader_lsp.workspace import codes


def resource_conflicts(first: Interface, second: Interface) -> Iterator[Conflict]:
    # A Vulkan stage that uses nothing special is taken for OpenGL's.
    target = Target.VULKAN if Target.VULKAN in (first.target, second.target) else first.target
    others, reported = _by_identity(second, target), set()
    for identity, ones in _by_identity(first, target).items():
        # Several declarations of one binding in one stage are aliases, made on purpose.
        if len(ones) != 1 or len(others.get(identity, ())) != 1 or ones[0].variable in reported:
            continue
        one, other = ones[0], others[identity][0]
        if target is Target.OPENGL and len({_binding(one), _binding(other)} - {None}) > 1:
            continue
        if difference := _difference(one, first, other, second):
            reported.add(one.variable)
            sides = (
                Side(interface, resource.place, f"the {interface.stage.words} stage's declaration")
                for interface, resource in ((first, one), (second, other))
            )
            message = f"{identity[0]} is declared in two ways: {difference}"
            yield Conflict(codes.RESOURCE_MISMATCH, message, next(sides), next(sides))


def _binding(resource: Resource) -> int | None:
    return resource.variable.qualifiers.layout.get("binding")


def _by_identity(interface: Interface, target: Target | None) -> dict[tuple[str, Hashable], list[Resource]]:
    """By what makes two declarations one resource: its description, and the namespace that this holds in."""
    result: dict[tuple[str, Hashable], list[Resource]] = defaultdict(list)
    for resource in interface.resources:
        qualifiers, type_ = resource.variable.qualifiers, innermost(resource.variable.type)
        binding, group = _binding(resource), qualifiers.layout.get("set") or 0
        kind = (qualifiers.storage, type_.use if isinstance(type_, Image) else type(type_).__name__)
        if "push_constant" in qualifiers.layout:
            result["the push constant block", None].append(resource)
        elif target in (Target.VULKAN, Target.WEBGPU):
            # A texture and a sampler may share a binding, as the two halves of a combined one.
            if binding is not None and not isinstance(type_, Sampler):
                word = "set" if target is Target.VULKAN else "group"
                result[f"binding {binding} of {word} {group}", None].append(resource)
        else:
            # Direct3D gives each stage its own registers, and OpenGL each kind of resource its own bindings.
            result[f"'{resource.name}'", qualifiers.storage].append(resource)
            if binding is not None and target is Target.OPENGL:
                result[f"binding {binding}", kind].append(resource)
    return result


def _difference(one: Resource, first: Interface, other: Resource, second: Interface) -> str | None:
    def contrast(here: str, there: str) -> str:
        return f"{here} in the {first.stage.words} stage, but {there} in the {second.stage.words} stage"

    def describe(interface: Interface, name: str, placed: Placed) -> str:
        stride = placed.layout.array_stride
        words = f"'{name}' is '{interface.printer.type(placed.member.type)}' at offset {placed.offset}"
        return f"{words} with stride {stride}" if stride else words

    if not (one.block and other.block):
        if not (one.block or other.block) and are_alike(innermost(one.variable.type), innermost(other.variable.type)):
            return None
        return contrast(f"it is {_kind(first, one)}", _kind(second, other))
    if one.variable.qualifiers.storage is not other.variable.qualifiers.storage:
        return contrast(f"it is {_kind(first, one)}", _kind(second, other))
    if not (one.block.struct.is_complete and other.block.struct.is_complete):
        return None
    ours, theirs = _leaves(one.block), _leaves(other.block)
    at = {placed.offset: name for name, placed in theirs.items()}
    for name, placed in ours.items():
        twin = name if name in theirs else at.get(placed.offset)
        if twin and not _agree(placed, theirs[twin]):
            return contrast(describe(first, name, placed), describe(second, twin, theirs[twin]))
    # A block that OpenGL matches by name must be whole; elsewhere a stage may declare just the part that it uses.
    is_by_name = first.target is second.target is Target.OPENGL and None in (_binding(one), _binding(other))
    if is_by_name and (odd := ours.keys() ^ theirs.keys()):
        name = min(odd)
        return contrast(*(f"it {'has' if name in each else 'lacks'} '{name}'" for each in (ours, theirs)))
    return None


def _kind(interface: Interface, resource: Resource) -> str:
    if resource.block:
        return f"the {resource.block.kind} '{resource.block.name}'"
    return f"'{interface.printer.type(resource.variable.type)}'"


def _leaves(block: Block) -> dict[str, Placed]:
    return {
        ".".join(member.name for member in (*path, placed.member)): placed
        for path, placed in descend(block_layout(block))
        if not isinstance(placed.member.type, Struct)
    }


def _agree(one: Placed, other: Placed) -> bool:
    def shape(placed: Placed) -> tuple[object, ...]:
        return placed.offset, placed.layout.array_stride, placed.layout.matrix_stride

    return shape(one) == shape(other) and are_alike(one.member.type, other.member.type)
