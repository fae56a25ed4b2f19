"""The edit that moves a member, or a struct's end, to where the other side has it.

C++ gets unnamed bit-fields: a named member would shift the values of every `Lamp{1, tint}` in the host's code.
"""

import re
from itertools import count, islice

from shader_lsp.ide.drift.comparison import HostLayout
from shader_lsp.ide.drift.differences import Difference, Measure, Use
from shader_lsp.semantics.model.types import FLOAT
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Edit
from shader_lsp.source.text import Location, indentation, line_break_of

_MOST_BYTES = 64


def padding_edit(difference: Difference, use: Use, host: HostLayout, printer: TypePrinter) -> Edit | None:
    """Not yet verified."""
    is_at_end = difference.measure is Measure.ELEMENT
    if is_at_end:
        place, host_end, where = host.record.end, host.layout.end, f"at the end of '{difference.name}'"
        shader_end = max((each.offset + each.size for each in use.layout.members), default=0)
    elif difference.measure is Measure.OFFSET:
        slot, where = host.layout.slots[difference.name], f"before '{difference.name}'"
        placed = next(each for each in use.layout.members if each.member.name == difference.name)
        place, host_end, shader_end = slot.field.start, slot.after, placed.offset - placed.padding
    else:
        return None
    is_for_host = difference.theirs < difference.ours
    size = difference.ours - host_end if is_for_host else difference.theirs - shader_end
    if place is None or not 0 < size <= _MOST_BYTES or (size % 4 and not is_for_host):
        return None
    if is_for_host:
        unit, bits = ("unsigned char", 8) if size % 4 or host_end % 4 else ("unsigned", 32)
        code = f"{unit} {', '.join([f': {bits}'] * (size * 8 // bits))}; // padding"
    else:
        taken = set(re.findall(r"\bpadding\d+", place.file.text))
        names = (name for number in count() if (name := f"padding{number}") not in taken)
        code = " ".join(f"{printer.type(FLOAT)} {name};" for name in islice(names, size // 4))
    title = f"Add {counted(size, 'byte')} of padding {where}, for {'C++' if is_for_host else 'the shader'}"
    return _inserted(title, place, "#ifdef" if is_for_host else "#ifndef", code, is_at_end=is_at_end)


def _inserted(title: str, place: Location, directive: str, code: str, *, is_at_end: bool) -> Edit:
    file, line = place.file, place.line
    before, line_break = file.text[file.line_starts[line] : place.start], line_break_of(file)
    indent = indentation(file.line_text(line - 1) if is_at_end and line and not before.strip() else before)
    lines = [f"{directive} __cplusplus", indent + code, "#endif"]
    if before.strip():
        spaces = Location(file, place.start - len(before) + len(before.rstrip()), place.start)
        return Edit(title, spaces, line_break.join(["", *lines, indent]))
    while not is_at_end and line and file.line_text(line - 1).lstrip().startswith("//"):
        line -= 1  # a comment stays with its member
    start = file.line_starts[line]
    return Edit(title, Location(file, start, start), line_break.join([*lines, ""]))
