"""What code reads and writes, its calls included, and so whether it may change places with other code.

In doubt, two things conflict. All buffers and images are one place, since a host may bind one memory twice.
"""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from shader_lsp.ide.refactoring.code_motion.body import CONDITION, Body
from shader_lsp.ide.refactoring.speculative_edits import RefusalError
from shader_lsp.semantics.flow.builtin_kinds import is_convergent, only_reads
from shader_lsp.semantics.flow.components import PARTS
from shader_lsp.semantics.flow.summaries import OWN_STORAGE
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Function, Phase, Variable
from shader_lsp.semantics.model.tree import Expression, JumpKind, Op
from shader_lsp.semantics.model.types import (
    Image,
    ImageUse,
    Numeric,
    Opaque,
    Pointer,
    Struct,
    Type,
    contains,
    is_opaque,
)
from shader_lsp.source.source_map import has_hole

_READ_ONLY = ("ConstantBuffer", "TextureBuffer", "StructuredBuffer", "ByteAddressBuffer", "InputPatch", "OutputPatch")
_UNSHARED = (*OWN_STORAGE, Storage.PRIVATE, Storage.CONSTANT, Storage.UNIFORM, Storage.INPUT)
_CHANGING_INPUT = re.compile("Helper|Ray|Subgroup|Warp|SM")
_UNORDERED = ("volatile", "coherent")
_TAKES_PLACE = re.compile("interpolateAt|Evaluate|GetAttribute|.*tomic|Interlocked|coop")
_ENDS_INVOCATION = re.compile(
    "clip|abort|IgnoreHit|AcceptHit|ignoreIntersection|terminateRay|EmitMeshTasks|DispatchMesh"
)
CONVERSIONS = (tree.Convert, tree.Construct, tree.Flatten)
_WITHIN_FUNCTION = (JumpKind.BREAK, JumpKind.CONTINUE, JumpKind.RETURN)


class Outside(Enum):
    MEMORY = auto()  # buffers and images
    STATE = auto()  # what barriers, `EmitVertex` and their like see and change
    PRIVATE = auto()  # every global of the invocation's own, for code that we cannot see


Place = Variable | Outside
_SHARED = (Outside.MEMORY, Outside.STATE)


@dataclass(slots=True)
class Effects:
    reads: set[Place] = field(default_factory=set)
    writes: set[Place] = field(default_factory=set)
    is_convergent: bool = False  # it depends on which invocations run it together
    jumps: bool = False  # what follows it may not be reached
    ends: bool = False  # it may end the invocation, as `discard` does
    may_trap: bool = False  # it is defined only for some values, so a condition may be guarding it

    def add(self, other: "Effects") -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.is_convergent |= other.is_convergent
        self.jumps |= other.jumps
        self.ends |= other.ends
        self.may_trap |= other.may_trap

    def conflict(self, other: "Effects") -> str:
        """What makes the order of the two matter, for a message. Empty if nothing does."""
        places = self.writes & (other.reads | other.writes) | other.writes & self.reads
        names = sorted(f"'{each.name}'" for each in places if isinstance(each, Variable) and each.name)
        return names[0] if names else "globals" if Outside.PRIVATE in places else "memory" if places else ""


class Way(NamedTuple):
    """How a function gets from one point to an expression."""

    effects: Effects  # of all that may run in between
    is_conditional: bool  # so it is too, if it is repeated


def _is_writable_handle(type_: Type) -> bool:
    if isinstance(type_, Image):
        return type_.use is ImageUse.STORAGE
    return isinstance(type_, Opaque) and type_.name not in _READ_ONLY


class EffectsIn:
    """For the code of one function. Raises RefusalError where it calls one that cannot be known."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._summaries: dict[Hashable, Effects] = {}
        self._pointees: dict[Variable, set[Place]] = {}
        self._found = Effects()
        self._note_pointers(body.definition)

    def of(self, *nodes: tree.TreeNode) -> Effects:
        outer, self._found = self._found, Effects()
        for node in nodes:
            self._visit(node)
        found, self._found = self._found, outer
        return found

    def way_to(self, node: tree.TreeNode, since: int) -> Way:
        """The operands beside it all count, as compilers differ in their order."""
        self._found, is_conditional = Effects(), False
        for child, parent in self._body.around(node):
            children, is_inside = parent.children(), self._body.written(parent).start >= since
            if is_inside and isinstance(parent, tree.Loop) and child is not parent.initializer:
                self._visit(parent)
            elif isinstance(parent, tree.Assign) and not parent.op and child is parent.source:
                self._place(parent.target)
            else:
                earlier = children if isinstance(parent, Expression) else children[: children.index(child)]
                for each in earlier[:1] if isinstance(parent, tree.If) else earlier:
                    if each is not child and each.end > since:
                        self._visit(each)
            if not is_inside:
                break
            is_conditional |= _is_optional(child, parent)
        return Way(self._found, is_conditional)

    def needs_place(self, node: Expression) -> bool:
        """Whether it stands where a copy of its value would not do."""
        for child, parent in self._body.around(node):
            if isinstance(parent, tree.Call):
                at, function = parent.children().index(child), parent.function
                is_written = any(each.is_written for each in function.parameters[at : at + 1])
                return is_written or (at == 0 and _TAKES_PLACE.match(function.operation) is not None)
            if isinstance(parent, tree.Assign):
                return child is parent.target
            if not isinstance(parent, (*PARTS, *CONVERSIONS)) or child is not parent.children()[0]:
                return isinstance(parent, tree.Increment | tree.AddressOf)
        return False

    def _note_pointers(self, definition: tree.FunctionDefinition) -> None:
        outer, self._found = self._found, Effects()
        for node in tree.walk(definition):
            if isinstance(node, tree.Declare) and isinstance(node.variable.type, Pointer) and node.initializer:
                self._pointees[node.variable] = self._pointee(node.initializer)
        self._found = outer

    def _visit(self, node: tree.TreeNode) -> None:
        found = self._found
        match node:
            case tree.Name() | tree.Field() | tree.Swizzle() | tree.Index() | tree.Dereference():
                found.reads.update(self._place(node))
                return
            case tree.AddressOf():
                self._place(node.operand)
                return
            case tree.Assign():
                self._write(self._place(node.target), is_read=node.op is not None)
                self._visit(node.source)
                return
            case tree.Increment():
                self._write(self._place(node.operand))
                return
            case tree.Call():
                self._call(node)
                return
            case tree.Declare():
                found.writes.add(node.variable)
            case tree.Jump():
                found.jumps = True
                if node.kind not in _WITHIN_FUNCTION:
                    self._act(ends=True)
            case tree.Binary(op=Op.DIVIDE | Op.REMAINDER, type=Numeric() as type_) if type_.scalar.is_integer:
                found.may_trap |= node.right.constant is None
            case tree.Invalid():
                raise RefusalError("it involves code that was not fully checked")
        for child in node.children():
            self._visit(child)

    def _write(self, places: Iterable[Place], *, is_read: bool = True) -> None:
        self._found.writes.update(places)
        self._found.reads.update(places if is_read else ())

    def _act(self, *, ends: bool = False) -> None:
        self._found.add(Effects(jumps=ends, ends=ends))
        self._write(_SHARED)
        self._found.is_convergent = self._found.may_trap = True

    def _place(self, node: Expression) -> set[Place]:
        """What it is a part of. Finding that out is an effect too."""
        if isinstance(node, tree.Name):
            return self._places_of(node.variable)
        if isinstance(node, tree.Dereference) and isinstance(node.operand.type, Pointer):
            return self._pointee(node.operand)
        if isinstance(node, tree.Index):
            self._visit(node.index)
            self._found.may_trap |= node.index.constant is None or is_opaque(node.operand.type)
        if isinstance(node, tree.Field) and isinstance(struct := node.operand.type, Struct):
            self._note_flags(struct.members[node.index].qualifiers.flags)
        if not isinstance(node, (*PARTS, tree.Dereference)):
            if isinstance(node, CONVERSIONS) and len(parts := node.children()) == 1:  # HLSL assigns to casts
                return self._place(parts[0])
            self._visit(node)
            return {Outside.MEMORY} if isinstance(node, tree.Call) and "place" in node.function.tags else set()
        if isinstance(node, PARTS) and not is_opaque(node.operand.type):
            return self._place(node.operand)
        self._visit(node.operand)
        self._found.may_trap |= not is_opaque(node.operand.type)
        return {Outside.MEMORY} if _is_writable_handle(node.operand.type) or not is_opaque(node.operand.type) else set()

    def _note_flags(self, flags: frozenset[str]) -> None:
        if any(flag.endswith(_UNORDERED) for flag in flags):  # each read may give another value
            self._act()

    def _places_of(self, variable: Variable) -> set[Place]:
        qualifiers, found = variable.qualifiers, self._found
        self._note_flags(qualifiers.flags)
        if contains(variable.type, _is_writable_handle):
            found.reads.add(Outside.MEMORY)
        if qualifiers.storage not in _UNSHARED or _CHANGING_INPUT.search(qualifiers.builtin):
            found.reads.add(Outside.STATE)
        if qualifiers.storage is Storage.PRIVATE and variable.phase is Phase.RUNTIME:
            found.reads.add(Outside.PRIVATE)
        is_block = contains(variable.type, lambda part: isinstance(part, Struct) and part.is_block)
        if qualifiers.storage is Storage.BUFFER or (qualifiers.storage is Storage.WORKGROUP and is_block):
            return {variable, Outside.MEMORY}
        return {variable} if variable.phase is Phase.RUNTIME or self._body.is_local(variable) else set()

    def _pointee(self, pointer: Expression) -> set[Place]:
        if isinstance(pointer, tree.AddressOf):
            return self._place(pointer.operand)
        self._visit(pointer)
        is_own = isinstance(pointer.type, Pointer) and pointer.type.space in ("function", "private")
        outside: set[Place] = set() if is_own else set(_SHARED)
        if isinstance(pointer, tree.Name):
            return self._pointees.get(pointer.variable, {pointer.variable}) | outside
        return outside

    def _call(self, call: tree.Call) -> None:
        function, found = call.function, self._found
        is_reading = bool(function.operation) and only_reads(function.operation)
        for at, operand in enumerate(call.operands):
            if isinstance(operand.type, Pointer):
                places = self._pointee(operand)
                self._write(() if is_reading else places)
            elif any(each.is_written for each in function.parameters[at : at + 1]):
                self._write(self._place(operand))
            else:
                self._visit(operand)
        if not function.operation:
            found.add(self._summary(function))
        elif is_reading:
            found.is_convergent |= is_convergent(function.operation)
            found.may_trap |= any(is_opaque(each.type) for each in call.operands)
        else:
            self._act(ends=_ENDS_INVOCATION.match(function.operation) is not None)

    def _summary(self, function: Function) -> Effects:
        """What a caller can notice."""
        if function.key not in self._summaries:
            self._summaries[function.key] = Effects()  # a shader with errors may recurse
            flow = self._body.analysis.flow.of(function)
            if flow is None or not flow.is_sound:
                raise RefusalError(f"what '{function.name}' does is not known")
            self._note_pointers(flow.definition)
            own = self.of(flow.definition.body)
            code = self._body.analysis.unit.locate(flow.span(flow.definition))
            if code and (CONDITION.search(code.text) or has_hole(code)):  # it may do anything in another variant
                own.add(Effects(set(Outside), set(Outside), is_convergent=True))
            reads, writes = (
                {each for each in places if isinstance(each, Outside) or each.qualifiers.storage not in OWN_STORAGE}
                for places in (own.reads, own.writes)
            )
            self._summaries[function.key] = Effects(reads, writes, own.is_convergent, own.ends, own.ends, may_trap=True)
        return self._summaries[function.key]


def _is_optional(child: tree.TreeNode, parent: tree.TreeNode) -> bool:
    """Whether the parent may run without running the child just once."""
    if isinstance(parent, tree.Loop):
        return child is not parent.initializer
    if isinstance(parent, tree.Declare):
        return parent.variable.qualifiers.storage is Storage.PRIVATE  # a static one
    is_choice = isinstance(parent, tree.If | tree.Switch | tree.Conditional)
    if is_choice or (isinstance(parent, tree.Binary) and parent.op in (Op.LOGICAL_AND, Op.LOGICAL_OR)):
        return child is not parent.children()[0]
    return isinstance(parent, tree.Length)
