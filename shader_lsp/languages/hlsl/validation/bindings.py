"""The resources and the groupshared memory that an entry point uses: their registers, and their sizes."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.layout.packing import CBUFFER, STRUCTURED
from shader_lsp.languages.hlsl.layout.vulkan_layout import GLOBALS
from shader_lsp.languages.hlsl.root_signatures.coverage import Use
from shader_lsp.languages.hlsl.rules.availability import stage_name
from shader_lsp.languages.hlsl.tables import objects
from shader_lsp.languages.hlsl.types.traits import is_unknown
from shader_lsp.languages.hlsl.validation.dataflow import variable_of
from shader_lsp.languages.hlsl.validation.reach import Reach, Survival
from shader_lsp.languages.hlsl.validation.strictness import Strictness
from shader_lsp.semantics.layout import Rules, layout_of
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Block, Variable
from shader_lsp.semantics.model.types import Array, Image, Opaque, Struct, Type, contains, innermost, is_opaque
from shader_lsp.source import codes
from shader_lsp.source.problems import Code, Note, Problem
from shader_lsp.source.spans import Span

_CBUFFER_BYTES, _ELEMENT_BYTES = 65_536, 2_048
_COUNTED = ("AppendStructuredBuffer", "ConsumeStructuredBuffer")
_GROUPSHARED_BYTES = {Stage.COMPUTE: 32_768, Stage.TASK: 32_768, Stage.MESH: 28_672}


class Binding(NamedTuple):
    variable: Variable
    name: str
    letter: str
    space: int
    register: int | None  # None if DXC chooses it
    length: int | None  # None for an array with no bound

    @property
    def end(self) -> float:
        return (self.register or 0) + (self.length or math.inf)


class Resource(NamedTuple):
    binding: Binding
    excess: str  # which limit on size it passes, if any
    is_ordered: bool


@lru_cache(maxsize=1024)
def size_of(type_: Type, rules: Rules = STRUCTURED, is_row_major: bool = False) -> int:
    """0 if it is not known."""
    return 0 if is_unknown(type_) or contains(type_, is_opaque) else layout_of(type_, rules, is_row_major).size


def resource_of(variable: Variable, block: Block | None) -> Resource | None:
    """`block` is its layout, if it is a buffer."""
    type_, layout, count = variable.type, variable.qualifiers.layout, 1
    while isinstance(type_, Array):
        count *= type_.length or 0
        type_ = type_.element
    letter, name = objects.tag_of(type_, "register"), variable.name
    if isinstance(type_, Struct) and type_.is_block and block:
        letter, name = "t" if block.kind == "texture buffer" else "b", type_.name
    if not letter:
        return None
    binding = Binding(variable, name, letter, layout.get("space") or 0, layout.get("register"), count or None)
    return Resource(binding, _excess(name, block) if block else "", _is_ordered(type_))


def _is_ordered(type_: Type) -> bool:
    row = objects.row_of(innermost(type_))
    return row is not None and row.name.startswith("RasterizerOrdered")


def _excess(name: str, block: Block) -> str:
    if (
        block.kind == "constant buffer"
        and (size := size_of(block.struct, CBUFFER, block.is_row_major)) > _CBUFFER_BYTES
    ):
        return f"'{name}' takes {size:,} bytes, and a constant buffer holds {_CBUFFER_BYTES:,} at most"
    if block.kind == "structured buffer" and (size := size_of(block.struct)) > _ELEMENT_BYTES:
        return f"an element of '{name}' takes {size:,} bytes, and may take {_ELEMENT_BYTES:,} at most"
    return ""


def _fault(
    reach: Reach, strictness: Strictness, code: Code, message: str, *culprits: Variable, on_vulkan: Code | None = None
) -> Iterator[Problem]:
    """At the first of the variables, if the optimizer leaves them all."""
    survival = min(map(reach.survival_of, culprits))
    found = strictness.code(code, on_vulkan, is_sure=survival is Survival.KEPT)
    if survival and found and (span := culprits[0].span):
        notes = tuple(Note("declared here", each.span) for each in culprits[1:2])
        yield Problem(found, message, span, notes)


def resource_problems(reach: Reach, strictness: Strictness, resources: list[Resource]) -> Iterator[Problem]:
    """`resources` are those that it reaches, as they are declared."""
    for code, message, culprits in _suspicions(tuple(resources), reach.entry.stage, strictness.version.shader_model):
        yield from _fault(reach, strictness, code, message, *culprits)


@lru_cache(maxsize=16)
def _suspicions(
    resources: tuple[Resource, ...], stage: Stage | None, model: tuple[int, int]
) -> list[tuple[Code, str, tuple[Variable, ...]]]:
    """Faults, if the variables survive. Few edits change them."""
    found: list[tuple[Code, str, tuple[Variable, ...]]] = [
        (code, message, (each.binding.variable,)) for each in resources for code, message in _own(each, stage, model)
    ]
    for later, message, earlier in _overlaps([each.binding for each in resources]):
        found.append((hlsl_codes.OVERLAPPING_REGISTERS, message, (later.variable, earlier.variable)))
    return found


def _own(resource: Resource, stage: Stage | None, model: tuple[int, int]) -> Iterator[tuple[Code, str]]:
    binding = resource.binding
    type_, flags = innermost(binding.variable.type), binding.variable.qualifiers.flags
    if resource.excess:
        yield hlsl_codes.TOO_LARGE, resource.excess
    if resource.is_ordered and stage and stage is not Stage.FRAGMENT:
        yield codes.WRONG_STAGE, f"'{binding.name}' is rasterizer-ordered, which is only for pixel shaders"
    if "coherent" in flags and isinstance(type_, Opaque) and type_.name in _COUNTED:
        yield codes.INVALID_QUALIFIER, f"'{type_.name}' cannot be 'globallycoherent'"
    if binding.letter == "u" and isinstance(type_, Image) and type_.is_multisampled and model < (6, 7):
        yield codes.UNAVAILABLE_FEATURE, "a multisampled texture that can be written needs shader model 6.7"


def _overlaps(bindings: list[Binding]) -> Iterator[tuple[Binding, str, Binding]]:
    farthest: dict[tuple[str, int], Binding] = {}
    # DXC puts an array with no bound and no register after all the others.
    placed = [each for each in bindings if each.register is not None or each.length is None]
    for each in sorted(placed, key=lambda each: math.inf if each.register is None else each.register):
        earlier = farthest.setdefault((each.letter, each.space), each)
        if earlier is each:
            continue
        space = f" of space {each.space}" if each.space else ""
        if each.length is None and earlier.length is None:
            yield each, f"'{each.name}' and '{earlier.name}' both have no bound, so each needs its own space", earlier
        elif each.register is not None and each.register < earlier.end:
            yield (
                each,
                f"'{each.name}' shares register {each.letter}{each.register}{space} with '{earlier.name}'",
                earlier,
            )
        if each.end > earlier.end:
            farthest[each.letter, each.space] = each


def root_signature_uses(reach: Reach, resources: list[Resource], loose: list[Block]) -> Iterator[Use]:
    """In the order in which DXC gives out registers."""
    for block in loose:
        if kept := max(
            (reach.survival_of(each) for each in reach.globals.intersection(block.gathered)), default=Survival.REMOVED
        ):
            yield Use(GLOBALS, None, block.struct.span, "b", 0, None, 1, kept is Survival.KEPT)
    counted = _counters(reach)
    # Resources in a global struct take registers too, and are not followed.
    are_all_known = not any(contains(each.type, is_opaque) for each in reach.globals if _is_struct(each.type))
    bindings = sorted((each.binding for each in resources), key=_is_texture_buffer)
    for variable, name, letter, space, register, length in bindings:
        if kept := reach.survival_of(variable):
            is_certain = kept is Survival.KEPT and (are_all_known or register is not None)
            yield Use(
                name, variable.type, variable.span, letter, space, register, length, is_certain, variable in counted
            )


def _is_struct(type_: Type) -> bool:
    return isinstance(innermost(type_), Struct)


def _is_texture_buffer(binding: Binding) -> bool:
    type_ = innermost(binding.variable.type)
    return binding.letter == "t" and (
        _is_struct(type_) or (isinstance(type_, Opaque) and type_.name == "TextureBuffer")
    )


def _counters(reach: Reach) -> dict[Variable, dict[str, Span]]:
    """For each global buffer whose counter is surely used, the first call of each method."""
    found: dict[Variable, dict[str, Span]] = {}
    for usage in reach.notable.values():
        for call in usage.counter_calls:
            variable = variable_of(call.operands[0])
            if variable and variable in reach.globals and reach.survival(usage, call)[0] is Survival.KEPT:
                found.setdefault(variable, {}).setdefault(call.function.name, usage.span(call))
    return found


def counter_problems(reach: Reach, strictness: Strictness, resources: list[Resource]) -> Iterator[Problem]:
    if any(each.binding.letter == "u" for each in resources):
        for variable, calls in _counters(reach).items():
            code = strictness.code(hlsl_codes.INVALID_RESOURCE_USE, is_sure=not isinstance(variable.type, Array))
            if code and len(calls) > 1:
                first, second = calls.values()
                message = f"a shader may increment or decrement the counter of '{variable.name}', but not both"
                yield Problem(code, message, second, (Note("the other call", first),))


def library_problems(used: list[tuple[Reach, list[Resource]]], strictness: Strictness) -> Iterator[Problem]:
    """The entry points of one library share their registers."""
    users: dict[Binding, list[Reach]] = {}
    for reach, resources in used:
        for each in resources:
            users.setdefault(each.binding, []).append(reach)
    for later, message, earlier in _overlaps(list(users)):
        kept = min(max(reach.survival_of(each.variable) for reach in users[each]) for each in (later, earlier))
        code = strictness.code(hlsl_codes.OVERLAPPING_REGISTERS, is_sure=kept is Survival.KEPT)
        if kept and code and later.variable.span:
            yield Problem(code, message, later.variable.span, (Note("declared here", earlier.variable.span),))


def globals_problems(reach: Reach, strictness: Strictness, block: Block) -> Iterator[Problem]:
    """One loose uniform that is used keeps them all."""
    if (excess := _excess(GLOBALS, block)) and (used := [each for each in block.gathered if each in reach.globals]):
        surest = max(used, key=lambda each: (reach.survival_of(each), size_of(each.type)))
        yield from _fault(reach, strictness, hlsl_codes.TOO_LARGE, excess, surest)


def groupshared_problems(reach: Reach, strictness: Strictness, *, is_thread_node: bool) -> Iterator[Problem]:
    stage = reach.entry.stage
    shared = [each for each in reach.globals if each.qualifiers.storage is Storage.WORKGROUP]
    if not shared or stage is None:
        return
    shared.sort(key=lambda each: (-size_of(each.type), each.name))
    if stage not in _GROUPSHARED_BYTES or is_thread_node:
        what = "thread node" if is_thread_node else f"{stage_name(stage)} shader"
        for each in shared:
            # The optimizer replaces a lone value that was just stored.
            code = codes.WRONG_STAGE if isinstance(each.type, Array) else hlsl_codes.UNSUPPORTED_USE
            message = f"'{each.name}' is groupshared, and a {what} has no group"
            for problem in _fault(reach, strictness, code, message, each, on_vulkan=code):
                yield _at_first_use(reach, each, problem)
    elif sum(size_of(each.type) for each in shared) > (limit := _GROUPSHARED_BYTES[stage]):
        sizes = [(each, size_of(each.type), reach.survival_of(each)) for each in shared]
        total = sum(size for _, size, survival in sizes if survival)
        # Each member of a struct becomes a variable of its own, and goes if it is not used.
        plain = [(size, survival) for each, size, survival in sizes if not _is_struct(each.type)]
        plain += [(_used_size(reach, each), kept) for each, _, kept in sizes if _is_struct(each.type)]
        sure = sum(size for size, survival in plain if survival is Survival.KEPT)
        found = strictness.code(hlsl_codes.TOO_LARGE, is_sure=sure > limit)
        largest = next((each for each, _, survival in sizes if survival), shared[0])
        if total > limit and found and largest.span:
            user = reach.entry.function.name
            yield Problem(
                found, f"'{user}' uses {total:,} bytes of groupshared memory, and may use {limit:,}", largest.span
            )


def _used_size(reach: Reach, variable: Variable) -> int:
    struct, taken = innermost(variable.type), set[int]()
    assert isinstance(struct, Struct)
    for usage in reach.usages.values():
        fields = (each for each in usage.all_of(tree.Field) if each.operand.type is struct)
        taken |= {each.index for each in fields if variable_of(each) is variable}
    members = [each for index, each in enumerate(struct.members) if index in taken]
    copies = size_of(variable.type) // (size_of(struct) or 1)
    return copies * sum(size_of(each.type) for each in members or struct.members)


def _at_first_use(reach: Reach, variable: Variable, problem: Problem) -> Problem:
    usage = reach.usages.get(reach.entry.function.key)
    names = [each for each in usage.names if each.variable is variable] if usage else []
    if not usage or not names:
        return problem
    first = min(names, key=lambda each: each.start)
    return Problem(problem.code, problem.message, usage.span(first), (Note("declared here", variable.span),))
