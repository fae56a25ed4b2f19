"""The part of a hover that says where C++ puts the members of a struct that it shares with the shader."""

from shader_lsp.ide.drift.comparison import HostLayouts
from shader_lsp.ide.drift.differences import Use, uses_of
from shader_lsp.ide.drift.shared_headers import SharedHeaders
from shader_lsp.ide.markup import Code, Part, Sentence, quote
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.types import Member, Struct
from shader_lsp.source.phrases import listed

_ROWS_SHOWN = 120


def host_parts(analysis: Analysis, symbol: Member | Struct, shared: SharedHeaders) -> list[Part]:
    uses = (each for each in uses_of(analysis) if each.struct is symbol or symbol in each.struct.members)
    by_rules = {each.block.rules.name: each for each in uses}
    use = next(iter(by_rules.values()), None)
    if use is None or (host := shared.layouts_of(analysis, use.struct)) is None:
        return []
    if isinstance(symbol, Member):
        parts = [_member_sentence(symbol, list(by_rules.values()), host)]
    else:
        sizes = _either([each.layout.whole and each.layout.whole.size for each in host.choices])
        heading = Sentence(f"In **C++**: {sizes} bytes" if sizes else "In **C++**: only partly known")
        parts = [heading, _table(list(by_rules.values()), host)]
    if len({repr([slot[1:] for slot in each.layout.slots.values()]) for each in host.choices}) > 1 and host.guessed:
        names = listed([quote(each.strip("'")) for each in host.guessed], "and")
        parts.append(Sentence(f"That depends on how C++ aligns {names}."))
    return parts


def _either(numbers: list[int | None]) -> str:
    """Empty if any is unknown."""
    known = sorted({each for each in numbers if each is not None})
    return "" if None in numbers else listed([*map(str, known)], "or")


def _offsets(name: str, host: HostLayouts) -> str:
    return _either([slot.offset if (slot := each.layout.slots.get(name)) else None for each in host.choices])


def _member_sentence(member: Member, uses: list[Use], host: HostLayouts) -> Part:
    if not (offsets := _offsets(member.name, host)):
        return Sentence("In C++, its offset is not known.")
    sizes = _either([each.layout.slots[member.name].size for each in host.choices])
    index = uses[0].struct.members.index(member)
    own = listed([f"{each.layout.members[index].offset} in {each.block.rules.name}" for each in uses], "and")
    size = f", size {sizes}" if sizes else ""
    return Sentence(f"In C++: **offset {offsets}** in {quote(uses[0].struct.name)}{size} (the shader has {own})")


def _table(uses: list[Use], host: HostLayouts) -> Code:
    rows = [["offset of", *(each.block.rules.name for each in uses), "C++"]]
    for index, member in enumerate(uses[0].struct.members[:_ROWS_SHOWN]):
        own = (str(each.layout.members[index].offset) for each in uses)
        rows.append([member.name, *own, _offsets(member.name, host) or "?"])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows)
    return Code("\n".join(lines), "shader-layout")
