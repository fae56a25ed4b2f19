"""The IR as text. It is what the view shows and what the tests compare."""

from collections.abc import Iterator
from itertools import count

from shader_lsp.backend.ir.model import (
    Block,
    Constant,
    Cooperative,
    Entry,
    Function,
    Global,
    Instruction,
    Program,
    Ptr,
    SpecializedArray,
    Value,
)
from shader_lsp.backend.ir.shapes import part_type
from shader_lsp.semantics.layout import Layout
from shader_lsp.semantics.model import values
from shader_lsp.semantics.model.qualifiers import Qualifiers
from shader_lsp.semantics.model.types import (
    BOOL,
    STRING,
    VOID,
    Array,
    BufferReference,
    Image,
    ImageUse,
    Kind,
    Matrix,
    Sampler,
    Scalar,
    Struct,
    Type,
    Vector,
)
from shader_lsp.source.interludes import interlude
from shader_lsp.source.spans import Span

Line = tuple[str, Span | None]
_PREFIXES = {Kind.INT: "i", Kind.UINT: "u", Kind.FLOAT: "f"}
_IMAGES = {ImageUse.COMBINED: "sampled_texture", ImageUse.SAMPLED: "texture", ImageUse.STORAGE: "texture_storage"}
_SHOWN_NUMBERS = ("location", "component", "index", "input_attachment_index")
_HEADINGS = {"if": ("true", "false"), "loop": ("body", "continuing")}


def lines_of(program: Program) -> list[Line]:
    return _Printer(program).run()


class _Printer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._names: dict[Value | Struct, str] = {}
        self._taken: set[str] = set()
        self._numbers = count(1)
        self._structs: dict[Struct, list[Layout]] = {}

    def run(self) -> list[Line]:
        program = self._program
        entries = {entry.function: entry for entry in program.entries}
        for pointer in (*program.references.values(), *(each.type for each in program.globals)):
            self._note_layouts(pointer.pointee, pointer.layout and pointer.layout.innermost)
        top: list[Line] = []
        for override in program.overrides:
            default = self._value(Constant(override.type, override.default))
            top.append((f"{self._typed(override)} = override {default} @id({override.id})", override.source))
        top += [*self._block(program.specialized, 0), *map(self._global, program.globals)]
        functions = [list(self._function(each, entries.get(each))) for each in program.functions]
        paragraphs: list[list[Line]] = [
            [(f"// {note}", None) for note in program.notes],
            *self._struct_paragraphs(),
            top,
            *functions,
        ]
        return [line for paragraph in paragraphs if paragraph for line in (("", None), *paragraph)][1:]

    def _note_layouts(self, type_: Type, layout: Layout | None) -> None:
        while isinstance(type_, Array):
            type_ = type_.element
        if isinstance(type_, Struct) and layout and layout not in self._structs.setdefault(type_, []):
            self._structs[type_].append(layout)
            for member, placed in zip(type_.members, layout.members, strict=True):
                self._note_layouts(member.type, placed.layout.innermost)

    def _struct_paragraphs(self) -> Iterator[list[Line]]:
        """A struct is listed once for each layout that it has. Listing one can bring up others."""
        done: set[Struct] = set()
        while pending := [struct for struct in self._structs if struct not in done]:
            done.update(pending)
            for struct in pending:
                layouts: list[Layout | None] = [*self._structs[struct]]
                for layout in layouts or [None]:
                    yield list(self._struct(struct, layout))

    def _struct(self, struct: Struct, layout: Layout | None) -> Iterator[Line]:
        yield f"{self._type(struct)} = struct{f' @align({layout.align})' if layout else ''} {{", struct.span
        for index, member in enumerate(struct.members):
            text = f"  {member.name}:{self._type(member.type)}"
            if layout:
                placed = layout.members[index]
                strides = {"stride": placed.layout.array_stride, "matrix_stride": placed.layout.matrix_stride}
                text += f" @offset({placed.offset})" + "".join(
                    f" @{name}({each})" for name, each in strides.items() if each
                )
                text += " @row_major" * placed.layout.is_row_major
            yield text + (_attributes(member.qualifiers) if struct.is_block else ""), member.span
        yield "}", struct.span

    def _global(self, variable: Global) -> Line:
        layout = variable.qualifiers.layout
        initial = f" {self._value(variable.initializer)}" if variable.initializer else ""
        binding = f" @binding_point({layout.get('set')}, {layout['binding']})" if "binding" in layout else ""
        return f"{self._typed(variable)} = var{initial}{binding}{_attributes(variable.qualifiers)}", variable.source

    def _function(self, function: Function, entry: Entry | None) -> Iterator[Line]:
        head = ""
        if entry:
            head = f"@{entry.stage.name.lower()} "
            if entry.workgroup_size:
                head += f"@workgroup_size({', '.join(map(self._value, entry.workgroup_size))}) "
            modes = {word: number for word, number in entry.modes.items() if not word.startswith(("local_size", "xfb"))}
            head += "".join(f"@{word} " if number is None else f"@{word}({number}) " for word, number in modes.items())
        name, parameters = self._value(function), ", ".join(map(self._typed, function.parameters))
        yield f"{name} = {head}func({parameters}):{self._type(function.type)} {{", function.source
        yield from self._block([*function.variables, *function.body], 1)
        yield "}", function.body[-1].source

    def _block(self, block: Block, depth: int) -> Iterator[Line]:
        indent = "  " * depth
        for instruction in block:
            interlude()
            text = self._instruction(instruction)
            if not instruction.blocks:
                yield indent + text, instruction.source
                continue
            yield f"{indent}{text} {{", instruction.source
            labels = (
                ", ".join("default" if each is None else str(each) for each in case) for case in instruction.cases
            )
            headings = _HEADINGS.get(instruction.op) or [f"case {each}" for each in labels]
            for heading, inner in zip(headings, instruction.blocks, strict=True):
                if inner or instruction.op == "switch":
                    yield f"{indent}  {heading}:", instruction.source
                    yield from self._block(inner, depth + 2)
            yield f"{indent}}}", instruction.source

    def _instruction(self, instruction: Instruction) -> str:
        result = "" if instruction.type is VOID else f"{self._typed(instruction)} = "
        operands, detail = [self._value(each) for each in instruction.operands], instruction.detail
        if instruction.op == "swizzle" and max(map(int, detail)) < 4:
            operands.append("".join("xyzw"[int(index)] for index in detail))
        elif detail and isinstance(instruction.operands[0].type if instruction.operands else None, Image):
            operands[2:] = [f"{role}: {operand}" for role, operand in zip(detail, operands[2:], strict=True)]
        else:
            operands += map(str, detail)
        return f"{result}{instruction.op} {', '.join(operands)}".rstrip()

    def _unique(self, owner: Value | Struct, prefix: str, wish: str) -> str:
        if owner not in self._names:
            name = prefix + (wish or str(next(self._numbers)))
            if name in self._taken:
                name = next(each for number in count(1) if (each := f"{name}_{number}") not in self._taken)
            self._taken.add(name)
            self._names[owner] = name
        return self._names[owner]

    def _typed(self, value: Value) -> str:
        return f"{self._value(value)}:{self._type(value.type)}"

    def _value(self, value: Value) -> str:
        if not isinstance(value, Constant):
            return self._unique(value, "%", value.name)
        type_, known = value.type, value.value
        if type_ is STRING:
            return value.name
        if known is None:
            return f"{self._type(type_)}()"
        if type_ is BOOL:
            return "true" if known else "false"
        if isinstance(type_, Scalar):
            text = values.format_float(type_, values.number(known)) if type_.is_float else str(known)
            return text + (_PREFIXES[type_.kind] if type_.bits == 32 else self._type(type_))
        parts = [self._value(Constant(part_type(type_, at), each)) for at, each in enumerate(values.parts(known))]
        is_splat = isinstance(type_, Vector) and len(set(parts)) == 1
        return f"{self._type(type_)}({parts[0] if is_splat else ', '.join(parts)})"

    def _type(self, type_: Type) -> str:
        match type_:
            case Scalar():
                return "bool" if type_ is BOOL else f"{_PREFIXES[type_.kind]}{type_.bits}"
            case Cooperative():
                shape = [self._value(each) if isinstance(each, Value) else str(each) for each in type_.shape]
                return f"cooperative<{self._type(type_.scalar)}, {', '.join(shape)}>"
            case Vector():
                return f"vec{type_.components}<{self._type(type_.scalar)}>"
            case Matrix():
                return f"mat{type_.columns}x{type_.rows}<{self._type(type_.scalar)}>"
            case SpecializedArray(size=Value() as size):
                return f"array<{self._type(type_.element)}, {self._value(size)}>"
            case Array():
                return f"array<{self._type(type_.element)}{'' if type_.length is None else f', {type_.length}'}>"
            case Struct():
                self._structs.setdefault(type_, [])
                return self._unique(type_, "", type_.name or "unnamed")
            case Ptr():
                return f"ptr<{type_.space.value}, {self._type(type_.pointee)}>"
            case BufferReference():
                return f"ref<{type_.name}>"
            case Image():
                shape = [_IMAGES[type_.use], *["depth"] * type_.is_depth, *["multisampled"] * type_.is_multisampled]
                shape += [type_.dimension.value.lower(), *["array"] * type_.is_arrayed]
                return f"{'_'.join(shape)}<{type_.format or self._type(type_.texel)}>"
            case Sampler():
                return "sampler"
        return str(getattr(type_, "name", type_))


def _attributes(qualifiers: Qualifiers) -> str:
    words = [f"builtin({qualifiers.builtin})"] if qualifiers.builtin else []
    words += [f"{word}({qualifiers.layout[word]})" for word in _SHOWN_NUMBERS if word in qualifiers.layout]
    return "".join(f" @{word}" for word in (*words, *sorted(qualifiers.flags - {"const", "default-precision"})))
