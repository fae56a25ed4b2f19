"""A module as a list of instructions. It declares the capabilities and extensions that they turn out to need."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from shader_lsp.backend.ir.builder import Budget
from shader_lsp.backend.ir.model import UnsupportedError
from shader_lsp.backend.spirv.vocabulary import NEVER, Version, term
from shader_lsp.semantics.model import values
from shader_lsp.semantics.model.types import Scalar
from shader_lsp.source.spans import Span

_LONGEST_INSTRUCTION = 0xFFFF - 3  # operands
_LONGEST_STRING = 16_000  # characters; each may take four bytes
_LIMITS = {  # SPIR-V's universal ones, less the operands that come first
    "OpTypeStruct": (16_383, "a struct of more than {:,} members"),
    "OpTypeFunction": (255, "a function with {:,} parameters or more"),
    "OpAccessChain": (255, "a chain of {:,} indices or more"),
    "OpSwitch": (16_383, "a switch with {:,} cases or more"),
}
_FROM_1_4 = ("SPV_EXT_mesh_shader", "SPV_KHR_ray_tracing", "SPV_KHR_workgroup_memory_explicit_layout")
_UNMARKED = ("OpLabel", "OpFunctionParameter", "OpVariable", "OpFunctionEnd")
# A block may declare these without the device having them. Their uses ask for the capability.
_NEEDED_ONLY_IF_USED = (("BuiltIn", "ClipDistance"), ("BuiltIn", "CullDistance"))


@dataclass(eq=False, slots=True)
class Id:
    name: str = ""  # a wish for the listing; numbers are given out at the end


class Word(NamedTuple):
    """An enumerant, or several bits of a mask joined by `|`."""

    kind: str
    names: str


class Number(NamedTuple):
    """A literal as wide as its type."""

    scalar: Scalar
    value: values.Number


Operand = Id | Word | Number | int | str


class Line(NamedTuple):
    op: str
    type: Id | None
    result: Id | None
    operands: tuple[Operand, ...]
    source: Span | None


class Section(IntEnum):
    CAPABILITIES = auto()
    EXTENSIONS = auto()
    IMPORTS = auto()
    MEMORY_MODEL = auto()
    ENTRY_POINTS = auto()
    MODES = auto()
    STRINGS = auto()
    NAMES = auto()
    DECORATIONS = auto()
    DECLARATIONS = auto()
    FUNCTIONS = auto()


class Assembly:
    def __init__(self, version: Version) -> None:
        self.version = version
        self.notes: list[str] = []
        self.sections: dict[Section, list[Line]] = {section: [] for section in Section}
        self.source: Span | None = None  # of the lines that are being added
        self.capabilities: set[str] = set()  # with those that are implied
        self._budget = Budget()
        self._extensions: set[str] = set()
        self._used: set[tuple[str, str]] = set(_NEEDED_ONLY_IF_USED)
        self._choices: list[tuple[tuple[str, ...], Span | None]] = []
        self._imports: dict[str, Id] = {}
        self._decorations: set[tuple[Operand, ...]] = set()

    def add(
        self, section: Section, op: str, *operands: Operand, type_: Id | None = None, result: Id | None = None
    ) -> None:
        most, what = _LIMITS.get(op, (_LONGEST_INSTRUCTION, "a value of more than {:,} parts"))
        if len(operands) > most * (2 if op == "OpSwitch" else 1):
            raise UnsupportedError(what.format(most))
        self._budget.spend()
        self._use("Op", op)
        for operand in operands:
            if isinstance(operand, str) and len(operand) > _LONGEST_STRING:
                raise UnsupportedError(f"a name or string of more than {_LONGEST_STRING:,} characters")
            if isinstance(operand, Word) and operand.kind != "Capability":
                for name in operand.names.split("|"):
                    self._use(operand.kind, name)
        self.sections[section].append(Line(op, type_, result, operands, self.source))

    def name(self, target: Id, name: str) -> None:
        if name:
            self.add(Section.NAMES, "OpName", target, name)

    def decorate(self, target: Id, decoration: str, *operands: Operand, member: int | None = None) -> None:
        line = (target, *([] if member is None else [member]), Word("Decoration", decoration), *operands)
        is_said_by_accesses = decoration in ("Coherent", "Volatile") and "VulkanMemoryModel" in self.capabilities
        if line not in self._decorations and not is_said_by_accesses:
            self._decorations.add(line)
            self.add(Section.DECORATIONS, "OpDecorate" if member is None else "OpMemberDecorate", *line)

    def imported(self, name: str) -> Id:
        if name not in self._imports:
            self._imports[name] = Id(name)
            self.add(Section.IMPORTS, "OpExtInstImport", name, result=self._imports[name])
        return self._imports[name]

    def require(self, capability: str) -> None:
        if capability in self.capabilities:
            return
        self.add(Section.CAPABILITIES, "OpCapability", Word("Capability", capability))
        pending = [capability]
        while pending:
            self.capabilities.add(name := pending.pop())
            self._make_available("Capability", name)
            pending += term("Capability", name).capabilities

    def extend(self, extension: str) -> None:
        if extension not in self._extensions:
            if extension in _FROM_1_4:
                self.needs_version((1, 4), f"what needs {extension}")
            self._extensions.add(extension)
            self.add(Section.EXTENSIONS, "OpExtension", extension)

    def needs_version(self, version: Version, what: str) -> None:
        if self.version < version:
            raise UnsupportedError(f"{what} before SPIR-V {version[0]}.{version[1]}")

    def _use(self, kind: str, name: str) -> None:
        if (kind, name) in self._used:
            return
        self._used.add((kind, name))
        needed = term(kind, name).capabilities
        if needed in ((), ("Shader",)):
            self._make_available(kind, name)
        elif len(needed) == 1:
            self.require(needed[0])
        else:
            self._choices.append((needed, self.source))

    def _make_available(self, kind: str, name: str) -> None:
        found = term(kind, name)
        if found.since > self.version and found.extension:
            self.extend(found.extension)
        elif found.since != NEVER:
            self.needs_version(found.since, f"the {kind.lower()} {name}")

    def finish(self) -> None:
        for choices, source in self._choices:
            self.source = source
            if self.capabilities.isdisjoint(choices):
                self.require(choices[0])
        self.source = None
        addressing = "PhysicalStorageBuffer64" if "PhysicalStorageBufferAddresses" in self.capabilities else "Logical"
        model = "Vulkan" if "VulkanMemoryModel" in self.capabilities else "GLSL450"
        self.add(Section.MEMORY_MODEL, "OpMemoryModel", Word("AddressingModel", addressing), Word("MemoryModel", model))

    def mark_lines(self, number_of: Callable[[Span], int]) -> None:
        """Adds an `OpLine` wherever the source of a function's instructions changes."""
        self.add(Section.STRINGS, "OpString", "source", result=(file := Id()))
        marked: list[Line] = []
        for line in self.sections[Section.FUNCTIONS]:
            last = marked[-1] if marked else None
            is_new = last is None or last.op == "OpLabel" or last.source != line.source
            if line.source and is_new and line.op not in _UNMARKED and not (last and last.op.endswith("Merge")):
                marked.append(Line("OpLine", None, None, (file, number_of(line.source), 0), line.source))
            marked.append(line)
        self.sections[Section.FUNCTIONS] = marked

    def __iter__(self) -> Iterator[Line]:
        for lines in self.sections.values():
            yield from lines
