"""Translates a whole IR program into a SPIR-V module."""

from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from shader_lsp.backend.ir.model import Entry, Function, Global, Override, Program, Space, UnsupportedError
from shader_lsp.backend.ir.shapes import scalar_of
from shader_lsp.backend.spirv import decorations
from shader_lsp.backend.spirv.assembly import Assembly, Id, Number, Section
from shader_lsp.backend.spirv.declarations import Declarations, is_reference, storage_class
from shader_lsp.backend.spirv.emitter import Emitter
from shader_lsp.backend.spirv.entry_points import MODELS, write_entry
from shader_lsp.backend.spirv.functions import FunctionWriter
from shader_lsp.backend.spirv.vocabulary import Version
from shader_lsp.semantics.model.types import BOOL, Array, Image, ImageUse, Struct, innermost

DEFAULT_VERSION: Version = (1, 6)


def write(program: Program, version: Version = DEFAULT_VERSION) -> Assembly:
    """Raises `UnsupportedError`."""
    assembly = Assembly(version)
    assembly.notes += program.notes
    try:
        _write(assembly, program)
    except UnsupportedError as error:
        error.source = error.source or assembly.source
        raise
    return assembly


def _write(assembly: Assembly, program: Program) -> None:
    assembly.require("Shader")
    if program.needs_memory_model:
        assembly.require("VulkanMemoryModel")
    for entry in program.entries:
        assembly.source = entry.function.source
        assembly.require(MODELS[entry.stage][1])
    declarations = Declarations(assembly, program)
    emitter = Emitter(declarations, program)
    writer = FunctionWriter(emitter)
    for override in program.overrides:
        _write_override(declarations, override)
    writer.write_specialized(program.specialized)
    shared_blocks = sum(each.type.space is Space.WORKGROUP and each.type.is_block for each in program.globals)
    for variable in program.globals:
        _write_global(declarations, variable, shared_blocks)
    declarations.ids.update({function: Id(function.name) for function in program.functions})
    for entry, functions in _by_entry(program):
        emitter.stage = entry.stage
        for function in sorted(functions, key=attrgetter("rank")):  # so that a new call moves none in a listing
            writer.write(function)
    for entry in program.entries:
        write_entry(declarations, entry)
    assembly.finish()


def _by_entry(program: Program) -> Iterator[tuple[Entry, list[Function]]]:
    """Each entry point comes after the functions that were lowered for it."""
    functions = program.functions
    ends = [functions.index(each.function) + 1 for each in program.entries[:-1]]
    for entry, start, end in zip(program.entries, [0, *ends], [*ends, len(functions)], strict=True):
        yield entry, functions[start:end]


def _write_override(declarations: Declarations, override: Override) -> None:
    assembly = declarations.assembly
    assembly.source = override.source
    result = declarations.ids[override] = Id(override.name)
    type_ = declarations.type(override.type)
    if override.type is BOOL:
        op = "OpSpecConstantTrue" if override.default else "OpSpecConstantFalse"
        assembly.add(Section.DECLARATIONS, op, type_=type_, result=result)
    else:
        default = Number(scalar_of(override.type), override.default)
        assembly.add(Section.DECLARATIONS, "OpSpecConstant", default, type_=type_, result=result)
    assembly.name(result, override.name)
    assembly.decorate(result, "SpecId", override.id or 0)


def _write_global(declarations: Declarations, variable: Global, shared_blocks: int) -> None:
    assembly, pointer = declarations.assembly, variable.type
    assembly.source = variable.source
    result = declarations.ids[variable] = Id(variable.name or f"_{getattr(innermost(pointer.pointee), 'name', '')}")
    type_ = declarations.type(pointer)
    initial = [declarations.constant(variable.initializer)] if variable.initializer else []
    assembly.add(Section.DECLARATIONS, "OpVariable", storage_class(pointer.space), *initial, type_=type_, result=result)
    assembly.name(result, variable.name)
    qualifiers, inner = variable.qualifiers, innermost(pointer.pointee)
    if pointer.space is Space.HANDLE and not (isinstance(inner, Image) and inner.use is ImageUse.STORAGE):
        qualifiers = replace(qualifiers, flags=frozenset())
    decorations.decorate(assembly, result, qualifiers, pointer.space)
    declarations.require_narrow_access(pointer)
    if pointer.is_block and isinstance(inner, Struct) and "perprimitiveEXT" in qualifiers.flags:
        block = declarations.type(inner, block=pointer.space)
        for member in range(len(inner.members)):
            assembly.decorate(block, "PerPrimitiveEXT", member=member)
    if isinstance(pointer.pointee, Array) and pointer.pointee.length is None:
        assembly.require("RuntimeDescriptorArray")
    if is_reference(pointer.pointee):
        assembly.decorate(result, "AliasedPointer")
    if pointer.space is Space.WORKGROUP and pointer.is_block:
        assembly.require("WorkgroupMemoryExplicitLayoutKHR")
        if shared_blocks > 1:
            assembly.decorate(result, "Aliased")
