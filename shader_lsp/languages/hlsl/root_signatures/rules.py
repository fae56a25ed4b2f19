"""What a root signature must keep to beyond its syntax, whatever shader it goes with."""

from collections.abc import Iterator

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.root_signatures.model import ALL, LARGEST, Clause, Fault, Range, RootSignature
from shader_lsp.languages.hlsl.root_signatures.vocabulary import DATA_FLAGS, TABLE

_FIRST_RESERVED_SPACE = 0xFFFF_FFF0
_MOST_WORDS = 64
_WORDS = {TABLE: 1, "CBV": 2, "SRV": 2, "UAV": 2}  # of 32 bits; root constants take one each
_BOUNDS = {"mipLODBias": (-16, 15.99), "maxAnisotropy": (0, 16)}


def faults_of(signature: RootSignature, *, is_local: bool) -> Iterator[Fault]:
    for flag in signature.flags:
        if flag.text == "LOCAL_ROOT_SIGNATURE" and not is_local:
            yield Fault(flag, f"'{flag.text}' is only for a 'LocalRootSignature'")
    for clause in signature.clauses:
        for each in (clause, *clause.ranges):
            yield from _flag_faults(each)
            yield from _number_faults(each)
        if clause.keyword.text == TABLE:
            yield from _table_faults(clause)
    yield from _overlaps(signature.ranges())
    if not is_local:
        yield from _size_faults(signature)


def _flag_faults(clause: Clause) -> Iterator[Fault]:
    flags = {flag.text: flag for flag in clause.words("flags")}
    data = [flag for flag in flags.values() if flag.text in DATA_FLAGS]
    if data and clause.keyword.text == "Sampler":
        yield Fault(data[0], f"a sampler has no data, so it cannot be '{data[0].text}'")
    elif len(data) > 1:
        yield Fault(data[1], f"'{data[1].text}' cannot be combined with '{data[0].text}'")
    elif "DATA_STATIC" in flags and "DESCRIPTORS_VOLATILE" in flags:
        yield Fault(flags["DATA_STATIC"], "'DATA_STATIC' cannot be combined with 'DESCRIPTORS_VOLATILE'")


def _number_faults(clause: Clause) -> Iterator[Fault]:
    if clause.integer("space", 0) >= _FIRST_RESERVED_SPACE:
        yield Fault(clause.words("space")[0], f"the spaces from {_FIRST_RESERVED_SPACE} on belong to the system")
    for name, (least, most) in _BOUNDS.items():
        if (setting := clause.settings.get(name)) and not least <= setting.number <= most:
            yield Fault(setting.words[0], f"'{name}' must be from {least} to {most}")


def _table_faults(table: Clause) -> Iterator[Fault]:
    if not table.ranges:
        yield Fault(table.keyword, f"a '{TABLE}' needs at least one range")
    following: int | None = 0  # None after a range that has no end
    for each in table.ranges:
        count, offset = each.integer("numDescriptors", 1), each.integer("offset", LARGEST)
        start = following if offset == LARGEST else offset
        if (each.keyword.text == "Sampler") != (table.ranges[0].keyword.text == "Sampler"):
            yield Fault(each.keyword, "samplers need a table of their own", table.ranges[0].keyword)
            return
        if count == 0:
            yield Fault(each.words("numDescriptors")[0], "a range needs at least one descriptor")
        elif start is None:
            yield Fault(each.keyword, "this range follows an unbounded one, so it needs an 'offset'")
        elif start > LARGEST or (count != LARGEST and max(start, each.first) + count - 1 > LARGEST):
            yield Fault(each.keyword, f"this range goes past {LARGEST}, the last register and offset")
        following = None if count == LARGEST else (start or 0) + count


def _overlaps(ranges: list[Range]) -> Iterator[Fault]:
    """Two ranges may share a register only if no stage sees both."""
    furthest: dict[tuple[str, int], dict[str, Range]] = {}  # for each visibility, the range that reaches furthest
    for each in sorted((each for each in ranges if each.last >= each.first), key=lambda each: each.first):
        seen = furthest.setdefault((each.letter, each.space), {})
        rivals = (
            other for other in seen.values() if each.visibility in (ALL, other.visibility) or other.visibility == ALL
        )
        if rival := next((other for other in rivals if other.last >= each.first), None):
            earlier, later = sorted((rival.where, each.where), key=lambda word: word.start)
            space = f" of space {each.space}" if each.space else ""
            yield Fault(later, f"the root signature gives '{each.letter}{each.first}'{space} twice", earlier)
        if each.visibility not in seen or seen[each.visibility].last < each.last:
            seen[each.visibility] = each


def _size_faults(signature: RootSignature) -> Iterator[Fault]:
    """DXC lets this pass; Direct3D then refuses to create the root signature."""
    sizes = [_WORDS.get(each.keyword.text) or each.integer("num32BitConstants", 0) for each in signature.clauses]
    total = 0
    for clause, size in zip(signature.clauses, sizes, strict=True):
        if (total := total + size) > _MOST_WORDS:
            message = (
                f"this root signature takes {sum(sizes)} words of 32 bits, and Direct3D allows {_MOST_WORDS}: "
                "one for each table or constant, two for each root descriptor"
            )
            yield Fault(clause.keyword, message, code=hlsl_codes.LARGE_ROOT_SIGNATURE)
            return
