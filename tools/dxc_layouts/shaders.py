"""Seeded random shaders that read one number at a time from each member of their buffers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

_WIDE = ["float"] * 6 + ["int", "uint", "bool", "half", "double", "int64_t", "uint64_t"]
_MINIMUM = ["min16float", "min16float", "min16int", "min16uint"]
_NARROW = ["half", "half", "float16_t", "int16_t", "uint16_t"]
_ORDERS = ["row_major", "column_major"]
_MOST_READS = 12  # of one type: structs that hold arrays of structs would multiply them


class Cell(NamedTuple):
    row: int
    column: int


Path = tuple[str | int | Cell, ...]  # names of members and components, indices, and places in matrices


class Shape(NamedTuple):
    """A type, with the paths to read it by."""

    text: str
    paths: list[Path]


class Read(NamedTuple):
    variable: str  # empty for a loose uniform, or a member of a cbuffer
    element: int | None  # of a structured buffer
    path: Path

    def text(self, *, loads_whole_matrix: bool = False) -> str:
        text = self.variable if self.element is None else f"{self.variable}[{self.element}]"
        for step in self.path:
            if isinstance(step, Cell):
                text = f"{f'(-{text})' if loads_whole_matrix else text}[{step.row}][{step.column}]"
            else:
                text += f"[{step}]" if isinstance(step, int) else f".{step}" if text else step
        return text


@dataclass
class RandomShader:
    rng: Random
    vulkan_layout: str | None  # None for D3D
    has_16_bit_types: bool
    is_row_major: bool
    lines: list[str] = field(default_factory=lambda: ["enum Mode { off, on };"])
    reads: list[Read] = field(default_factory=list)
    blocks: int = 0
    _named: list[Shape] = field(default_factory=list)
    _structs: list[Shape] = field(default_factory=list)
    _with_bit_fields: set[str] = field(default_factory=set)
    _count: int = 0

    def source(self) -> str:
        for _ in range(3):
            self._typedef()
        self._template()
        for _ in range(3):
            self._structs.append(self._struct(may_be_empty=True))
        for make in (self._globals, self._cbuffer, self._constant, self._structured, *self._some_buffers()):
            self.blocks += 1
            make()
        # On D3D, a subscript into a structured buffer's 16-bit matrix takes each number for 4 bytes; a load does not.
        reads = [each.text(loads_whole_matrix=not self.vulkan_layout) for each in self.reads]
        body = [f"results[{index}] = (float){read};" for index, read in enumerate(reads)]
        main = ["RWStructuredBuffer<float> results;", "[numthreads(1, 1, 1)] void main() {", *body, "}"]
        return "\n".join([*self.lines, *main, ""])

    def _some_buffers(self) -> list[Callable[[], None]]:
        return self.rng.choices([self._cbuffer, self._constant, self._structured], k=4)

    def _chance(self, share: float) -> bool:
        return self.rng.random() < share

    def _name(self, letter: str) -> str:
        self._count += 1
        return f"{letter}{self._count}"

    def _pragma(self) -> str:
        if not self._chance(0.06):
            return ""
        text = f"pack_matrix({self.rng.choice(_ORDERS)})"
        return self.rng.choice([f"\n#pragma {text}\n", f'_Pragma("{text}") '])

    def _scalar(self) -> str:
        return self.rng.choice(_WIDE + (_NARROW if self.has_16_bit_types else _MINIMUM))

    def _matrix(self, *, may_have_order: bool = True) -> Shape:
        scalar, rows, columns = self._scalar(), self.rng.randint(1, 4), self.rng.randint(1, 4)
        order = self.rng.choice(["", "", *_ORDERS]) if may_have_order else ""
        if self.vulkan_layout and scalar not in ("float", "half", "double", "min16float", "float16_t"):
            scalar, order = (scalar, "row_major") if order else ("float", "")  # DXC refuses them by columns
        text = f"matrix<{scalar}, {rows}, {columns}>" if self._chance(0.1) else f"{scalar}{rows}x{columns}"
        corners = dict.fromkeys([(0, 0), (rows - 1, columns - 1), (0, columns - 1)])
        return Shape(f"{order} {text}".strip(), [(Cell(*each),) for each in corners])

    def _numeric(self, *, may_have_order: bool = True) -> Shape:
        if self._chance(0.25):
            return self._matrix(may_have_order=may_have_order)
        if self._chance(0.5):
            return Shape("Mode" if self._chance(0.04) else self._scalar(), [()])
        count = self.rng.randint(1, 4)
        return Shape(f"{self._scalar()}{count}", [("xyzw"[count - 1],)])

    def _dimensions(self, paths: list[Path]) -> tuple[str, list[Path]]:
        lengths = [self.rng.randint(1, 3) for _ in range(self.rng.choice([0] * 9 + [1, 1, 1, 2]))]
        if lengths and paths:
            paths = [(*[0] * len(lengths), *paths[0]), *((*(n - 1 for n in lengths), *path) for path in paths)]
        return "".join(f"[{length}]" for length in lengths), paths

    def _typedef(self) -> None:
        name, shape = self._name("T"), self._matrix()
        dimensions, paths = self._dimensions(shape.paths)
        self.lines.append(f"{self._pragma()}typedef {shape.text} {name}{dimensions};{self._pragma()}")
        self._named.append(Shape(name, paths))

    def _template(self) -> None:
        name, held, own = self._name("S"), self._matrix(may_have_order=False), self._member()
        text = f"template<typename T> struct {name} {{ T held; {own.text} }};"
        self.lines.append(self._pragma() + text + self._pragma())
        self._named.append(Shape(f"{name}<{held.text} >", [*(("held", *path) for path in held.paths), *own.paths]))

    def _member(self, suffix: str = "") -> Shape:
        choices = self._structs if self._chance(0.2) else self._named if self._chance(0.1) else []
        name, shape = self._name("m"), self.rng.choice(choices) if choices else self._numeric()
        dimensions, paths = self._dimensions(shape.paths)
        return Shape(f"{self._pragma()}{shape.text} {name}{dimensions}{suffix};", [(name, *path) for path in paths])

    def _bit_fields(self) -> Shape:
        sizes = {
            "uint": 32,
            "int": 32,
            "uint64_t": 64,
            "Mode": 32,
            **({"uint16_t": 16} if self.has_16_bit_types else {}),
        }
        texts, paths, type_ = [], [], "uint"
        for _ in range(self.rng.randint(1, 4)):
            type_ = self.rng.choice([*sizes, "uint", "int"]) if self._chance(0.5) else type_
            name = "" if paths and self._chance(0.12) and type_ != "Mode" else self._name("m")
            width = 0 if not name and self._chance(0.4) else self.rng.randint(2, sizes[type_] * 5 // 8)
            texts.append(f"{type_} {name} : {width};")
            paths += [(name,)] if name else []
        return Shape(" ".join(texts), paths)

    def _body(self, count: int, *, may_be_unnamed: bool = True) -> Shape:
        members = []
        for index in range(count):
            if self._chance(0.1):
                members.append(self._bit_fields())
            elif self._chance(0.05) and may_be_unnamed:
                inner = self._body(self.rng.randint(1, 2))
                members.append(Shape(f"struct {{ {inner.text} }};", inner.paths))
            elif self._chance(0.02):
                member = self._member()
                members.append(Shape(f"[[vk::offset({(index + 1) << 16})]] {member.text}", member.paths))
            else:
                members.append(self._member())
        return Shape(" ".join(each.text for each in members), [path for each in members for path in each.paths])

    def _struct(self, *, may_be_empty: bool = False, is_pushed: bool = False) -> Shape:
        name = self._name("S")
        # For Vulkan, DXC reads the wrong member of a base that has bit-fields.
        bases = [each for each in self._structs if not (self.vulkan_layout and each.text in self._with_bit_fields)]
        base = self.rng.choice(bases) if bases and self._chance(0.2) else Shape("", [])
        count = 0 if may_be_empty and self._chance(0.15) else self.rng.randint(1, 3 if may_be_empty else 6)
        body = self._body(count, may_be_unnamed=not is_pushed)
        # DXC loses the base and the unnamed structs of push constants, and takes a struct with no data of its own for
        # a resource.
        if is_pushed or (self.vulkan_layout and not body.paths and may_be_empty):
            base = Shape("", [])
        if not may_be_empty:
            last = self._name("m")
            body = Shape(f"{body.text} float {last};", [*body.paths, (last,)])
        self.lines.append(f"struct {name}{base.text and ' : '}{base.text} {{ {body.text} }};")
        if " : " in body.text or self._with_bit_fields.intersection(body.text.split()):
            self._with_bit_fields.add(name)
        paths = base.paths + body.paths
        return Shape(name, self.rng.sample(paths, _MOST_READS) if may_be_empty and len(paths) > _MOST_READS else paths)

    def _loose(self, placing: str) -> str:
        """Declared places are far apart and rising, so that nothing overlaps."""
        share = self.rng.choice([0, 0, 0, 0.3])
        members = [
            self._member(placing.format((index + 1) * 300 + self.rng.randint(0, 1)) if self._chance(share) else "")
            for index in range(self.rng.randint(2, 8))
        ]
        if "packoffset" in placing and self._chance(0.3):
            name, component = self._name("m"), self.rng.choice("yzw")
            members.append(Shape(f"float {name} : packoffset(c3000.{component});", [(name,)]))
        self.reads += [Read("", None, path) for each in members for path in each.paths]
        return " ".join(each.text for each in members)

    def _globals(self) -> None:
        self.lines.append(self._loose(f" : register({self.rng.choice('cccbi')}{{}})"))

    def _cbuffer(self) -> None:
        keyword = "tbuffer" if self._chance(0.2) else "cbuffer"
        placing = " : register(c{})" if self._chance(0.15) else " : packoffset(c{})"
        self.lines.append(f"{keyword} {self._name('C')} {{ {self._loose(placing)} }};")

    def _constant(self) -> None:
        is_pushed = self.vulkan_layout and self.blocks == 3 and self._chance(0.4)  # a shader can have only one
        name, shape = self._name("b"), self._struct(is_pushed=bool(is_pushed))
        holder = "TextureBuffer" if self.blocks > 4 and self._chance(0.3) else "ConstantBuffer"
        type_ = f"[[vk::push_constant]] {shape.text}" if is_pushed else f"{holder}<{shape.text}>"
        self.lines.append(f"{type_} {name};")
        self.reads += [Read(name, None, path) for path in shape.paths]

    def _structured(self) -> None:
        name, shape = self._name("b"), self._numeric(may_have_order=False) if self._chance(0.15) else self._struct()
        self.lines.append(f"{self.rng.choice(['', 'RW'])}StructuredBuffer<{shape.text} > {name};")
        self.reads += [*(Read(name, 0, path) for path in shape.paths), Read(name, 1, shape.paths[0])]
