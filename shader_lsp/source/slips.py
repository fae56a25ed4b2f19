"""How far apart two spellings are."""

from difflib import SequenceMatcher


def slips_between(first: str, second: str) -> int:
    """How many letters must be added, dropped or changed, whatever their case. Two swapped letters count as two."""
    steps = SequenceMatcher(None, first.lower(), second.lower(), autojunk=False).get_opcodes()
    return sum(max(end - start, to - at) for kind, start, end, at, to in steps if kind != "equal")
