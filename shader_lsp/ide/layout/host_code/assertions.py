"""Compile-time assertions about the structs that a host's author wrote by hand. Their compiler is the judge."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from shader_lsp.ide.layout.host_code.c_names import RESERVED
from shader_lsp.ide.layout.host_code.names import Names, words_of
from shader_lsp.ide.layout.host_code.records import STRUCTURED_BUFFER, whole_size
from shader_lsp.ide.layout.host_code.request import Choices, HostCodeError, Source
from shader_lsp.ide.layout.host_code.rust import RAW_KEYWORDS
from shader_lsp.ide.layout.table import block_layout, used_bytes
from shader_lsp.semantics.layout import REGISTER, Layout, Placed, is_runtime_sized, round_up
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import Array, Matrix, Struct, Type, Vector
from shader_lsp.source.phrases import closest, did_you_mean

_MEMBER_CASES: dict[str, Callable[[tuple[str, ...]], str]] = {
    "snake": "_".join,
    "camel": lambda words: "".join((*words[:1], *map(str.capitalize, words[1:]))),
    "pascal": lambda words: "".join(map(str.capitalize, words)),
}
_NAME = r"(?:r#)?[^\W\d]\w*"
_TYPE = re.compile(rf"(?:::)?{_NAME}(?:::{_NAME})*(?:<[\w:]+>)?")
_MEMBER = re.compile(rf"{_NAME}(?:\.{_NAME})*")


class _Fact(NamedTuple):
    """The offset or size of a member, or with no member the size of the type, lies from `least` to `most`."""

    type: str
    member: str
    is_offset: bool
    least: int
    most: int
    message: str

    def condition(self, value: str) -> str:
        if self.least == self.most:
            return f"{value} == {self.least}"
        return f"{value} >= {self.least} && {value} <= {self.most}"


def write_cpp(sources: Sequence[Source], choices: Choices) -> str:
    def line(fact: _Fact) -> str:
        sized = f"{fact.type}::{fact.member}" if fact.member else fact.type
        value = f"offsetof({fact.type}, {fact.member})" if fact.is_offset else f"sizeof({sized})"
        return f"static_assert({fact.condition(value)}, {json.dumps(fact.message, ensure_ascii=False)});"

    groups = _Reader(choices, lambda name: Names(RESERVED).new(name) if name in RESERVED else name).read(sources)
    heading = "// Include this after the types that it names.\n#include <cstddef>"
    return "\n\n".join([heading, *("\n".join(map(line, facts)) for facts in groups)]) + "\n"


def write_rust(sources: Sequence[Source], choices: Choices) -> str:
    def line(fact: _Fact) -> str:
        if fact.is_offset:
            value = f"core::mem::offset_of!({fact.type}, {fact.member})"
        elif fact.member:
            value = f"size_of_member(|it: &{fact.type}| core::ptr::addr_of!(it.{fact.member}))"
        else:
            value = f"core::mem::size_of::<{fact.type}>()"
        message = json.dumps(fact.message.replace("{", "{{").replace("}", "}}"), ensure_ascii=False)
        return f"    const _: () = assert!({fact.condition(value)}, {message});"

    groups = _Reader(choices, lambda name: f"r#{name}" if name in RAW_KEYWORDS else name).read(sources)
    heading = (
        "// Use `include!` on this where the types that it names are in scope.\n"
        "const _: () = {\n"
        "    #[allow(dead_code)]\n"
        "    const fn size_of_member<T, M>(_: fn(&T) -> *const M) -> usize {\n"
        "        core::mem::size_of::<M>()\n"
        "    }"
    )
    return "\n\n".join([heading, *("\n".join(map(line, facts)) for facts in groups)]) + "\n};\n"


class _Reader:
    _rule: str

    def __init__(self, choices: Choices, escaped: Callable[[str], str]) -> None:
        self._choices, self._escaped = choices, escaped
        self._groups: dict[str, dict[tuple[object, ...], _Fact]] = {}
        self._met: set[str] = set()
        self._seen: dict[object, Layout] = {}

    def read(self, sources: Sequence[Source]) -> list[list[_Fact]]:
        """The facts about each type."""
        for key, name in self._choices.names.items():
            if name and not (_MEMBER if "." in key else _TYPE).fullmatch(name):
                raise HostCodeError(f"'{name}' cannot be the name of a {'member' if '.' in key else 'type'}")
        for block in (block for source in sources for block in source.blocks):
            self._block(block)
        for key in self._choices.names:
            if key not in self._met:
                raise HostCodeError(f"there is no '{key}' to map{did_you_mean(closest(key, sorted(self._met)))}")
        if not self._groups:
            raise HostCodeError("no block here has a struct to make assertions about")
        return [list(each.values()) for each in self._groups.values()]

    def _block(self, block: Block) -> None:
        self._rule = block.rules.name
        layout, size, variable = block_layout(block), whole_size(block), block.variable
        # A variable that is no struct, such as a buffer of vectors, has no type of its own on the host.
        if variable and block.struct.members[0].span == variable.span:
            only = layout.members[0]
            self._parts(only.member.type, only.layout, only.layout.size, only.layout.size)
            return
        is_uniform = variable.qualifiers.storage is Storage.UNIFORM if variable else bool(block.gathered)
        # Hosts round the size of a uniform buffer up, as some APIs demand.
        may_round = is_uniform and block.kind != STRUCTURED_BUFFER
        self._parts(block.struct, layout, size, round_up(size, REGISTER) if may_round else size)

    def _parts(self, type_: Type, layout: Layout, least: int, most: int) -> None:
        """`least` and `most` bound its size."""
        if isinstance(type_, Array) and layout.element and layout.array_stride:
            self._parts(type_.element, layout.element, layout.array_stride, layout.array_stride)
        if not isinstance(type_, Struct) or (key := (type_, id(layout.members), least, most)) in self._seen:
            return
        self._seen[key], name = layout, type_.name
        members = list(_members(layout, 0))
        self._met.update([name, *(f"{owner}.{each.member.name}" for owner in (name, "*") for each, _ in members)])
        facts: list[_Fact] = []
        host = self._type_name(name)
        starts = sorted(offset for _, offset in members)
        for placed, offset in members:
            member, inner = self._member_name(name, placed.member.name), placed.layout
            following = bisect_right(starts, offset)
            bounds = _bounds(placed, starts[following] - offset if following < len(starts) else None)
            if not member:
                continue
            self._parts(placed.member.type, inner, inner.size, round_up(inner.size, inner.align))
            if not is_runtime_sized(placed.member.type):
                what = f"{name}.{placed.member.name}"
                facts.append(_Fact(host, member, True, offset, offset, f"the shader has {what} at offset {offset}"))
                facts.append(_Fact(host, member, False, *bounds, f"the shader gives {what} {inner.size} bytes"))
        if host and facts:
            before = " before its runtime array" if is_runtime_sized(type_) else ""
            facts.append(_Fact(host, "", False, least, most, f"the shader gives {name} {least} bytes{before}"))
            ruled = (fact._replace(message=f"{fact.message} ({self._rule})") for fact in facts)
            self._groups.setdefault(host, {}).update({fact[:-1]: fact for fact in ruled})

    def _type_name(self, name: str) -> str:
        """Empty for one that is left out."""
        if name in self._choices.names:
            return self._choices.names[name]
        own = name if _TYPE.fullmatch(name) else Names().new(name)
        return "::".join((*self._choices.namespace, self._escaped(own)))

    def _member_name(self, owner: str, name: str) -> str:
        for key in (f"{owner}.{name}", f"*.{name}"):
            if key in self._choices.names:
                return self._escaped(self._choices.names[key])
        if case := _MEMBER_CASES.get(self._choices.member_case):
            name = name[: len(name) - len(name.lstrip("_"))] + case(words_of(name))
        return self._escaped(name)


def _members(layout: Layout, base: int) -> Iterator[tuple[Placed, int]]:
    """Those that have an address: no bit-fields, and the members of an unnamed struct in its place."""
    for placed in layout.members:
        member = placed.member
        if not member.name:
            yield from _members(placed.layout, base + placed.offset)
        elif "bits" not in member.qualifiers.layout and (used_bytes(member.type) or is_runtime_sized(member.type)):
            yield placed, base + placed.offset


def _bounds(placed: Placed, room: int | None) -> tuple[int, int]:
    """The host's member may take in the padding after its last part, and a vector of three may be one of four."""
    type_, layout = placed.member.type, placed.layout
    most = round_up(layout.size, layout.align) if isinstance(type_, Struct | Matrix) else layout.size
    if isinstance(type_, Array):
        most = (type_.length or 0) * (layout.array_stride or 0)
    elif isinstance(type_, Vector) and type_.components == 3:
        most = layout.size // 3 * 4
    stride = layout.array_stride or layout.matrix_stride
    if (
        stride and room and room < most
    ):  # what follows lies in the last stride, so the last part may be a member of its own
        return most - stride or layout.size, room
    return layout.size, max(most, placed.size)
