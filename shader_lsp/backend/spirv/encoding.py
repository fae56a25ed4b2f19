"""Encodes a finished module as a binary, and as a listing."""

import math
import re
import struct
from collections.abc import Iterator

from shader_lsp.backend.spirv.assembly import Assembly, Id, Line, Number, Operand, Section, Word
from shader_lsp.backend.spirv.id_names import id_names
from shader_lsp.backend.spirv.vocabulary import term
from shader_lsp.semantics.model.types import Kind
from shader_lsp.semantics.model.values import format_float, to_bits
from shader_lsp.source.spans import Span

_MAGIC = 0x07230203
_RESULT_COLUMN = 20
_INFINITE_EXPONENT = {16: 16, 32: 128, 64: 1024}
_STARTS_PARAGRAPH = (Section.STRINGS, Section.NAMES, Section.DECORATIONS, Section.DECLARATIONS)


def _operands(line: Line) -> list[Operand]:
    return [*(each for each in (line.type, line.result) if each), *line.operands]


def _numbering(assembly: Assembly) -> dict[Id, int]:
    """In order of first mention, as an assembler numbers the listing."""
    numbers: dict[Id, int] = {}
    for line in assembly:
        for operand in _operands(line):
            if isinstance(operand, Id) and operand not in numbers:
                numbers[operand] = len(numbers) + 1
    return numbers


def binary(assembly: Assembly) -> bytes:
    numbers = _numbering(assembly)
    major, minor = assembly.version
    words = [_MAGIC, major << 16 | minor << 8, 0, len(numbers) + 1, 0]
    for line in assembly:
        body = [word for operand in _operands(line) for word in _words(operand, numbers)]
        words += [(len(body) + 1) << 16 | term("Op", line.op).number, *body]
    return struct.pack(f"<{len(words)}I", *words)


def _words(operand: Operand, numbers: dict[Id, int]) -> list[int]:
    if isinstance(operand, Id):
        return [numbers[operand]]
    if isinstance(operand, Word):
        return [sum(term(operand.kind, name).number for name in operand.names.split("|"))]
    if isinstance(operand, Number):
        scalar, value = operand
        bits = int(value) if scalar.kind is Kind.INT else to_bits(scalar, value)  # a narrow int keeps its sign
        return [bits & 0xFFFFFFFF, bits >> 32 & 0xFFFFFFFF][: 2 if scalar.bits == 64 else 1]
    if isinstance(operand, str):
        data = operand.encode(errors="replace")
        return list(struct.unpack(f"<{len(data) // 4 + 1}I", data + bytes(4 - len(data) % 4)))
    return [operand & 0xFFFFFFFF]


def listing(assembly: Assembly) -> Iterator[tuple[str, Span | None, bool]]:
    """Each line, its source, and whether it is a step that runs."""
    names = {id_: f"%{name}" for id_, name in id_names(assembly).items()}
    yield "; SPIR-V {}.{} for Vulkan".format(*assembly.version), None, False
    yield from ((f"; {note}", None, False) for note in assembly.notes)
    for section, lines in assembly.sections.items():
        for position, line in enumerate(lines):
            if line.op == "OpFunction" or (position == 0 and section in _STARTS_PARAGRAPH):
                yield "", None, False
            result = f"{names[line.result]} = " if line.result else ""
            operands = [_text(operand, names) for operand in _operands(line) if operand is not line.result]
            is_step = section is Section.FUNCTIONS and line.op != "OpVariable"
            yield " ".join([result.rjust(_RESULT_COLUMN) + line.op, *operands]), line.source, is_step


def _text(operand: Operand, names: dict[Id, str]) -> str:
    if isinstance(operand, Id):
        return names[operand]
    if isinstance(operand, Word):
        return operand.names.removeprefix("Op") if operand.kind == "Op" else operand.names
    if isinstance(operand, Number):
        return _float(operand) if operand.scalar.is_float else str(int(operand.value))
    if isinstance(operand, str):
        return '"' + re.sub(r'(["\\])', r"\\\1", operand) + '"'
    return str(operand & 0xFFFFFFFF)


def _float(number: Number) -> str:
    scalar, value = number
    if not math.isfinite(value):
        sign = "-" if math.copysign(1, value) < 0 else ""
        return f"{sign}0x1{'.8' if math.isnan(value) else ''}p+{_INFINITE_EXPONENT[scalar.bits]}"
    # An assembler does not round a decimal to the nearest half, so that one is given exactly.
    return repr(float(value)) if scalar.bits == 16 else format_float(scalar, value)
