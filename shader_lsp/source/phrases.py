"""Small pieces of English for messages, and the search for a misspelt name."""

from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from itertools import islice
from operator import eq

_COMPARED = 200
_CUTOFF = 0.74


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def listed(words: Iterable[str], conjunction: str = "or") -> str:
    *first, last = words
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def with_article(noun: str) -> str:
    """Type names that start with `u` (uint, uvec3) are read as "you"."""
    return f"an {noun}" if noun.lstrip("`'")[:1].lower() in "aeio" else f"a {noun}"


def of_like_length(word: str, names: Iterable[str]) -> list[str]:
    """The only ones that `closest` looks at."""
    sizes = frozenset(range(len(word) - 2, len(word) + 3))
    return [name for name in names if len(name) in sizes]


def closest(word: str, names: Iterable[str]) -> str | None:
    """The name that `word` is most likely a slip for."""
    lowered, size = word.lower(), len(word)
    # difflib is too slow to see thousands of names on a keystroke; a slip rarely changes both ends of a word.
    head, tail = lowered[: 1 if size < 5 else 2], lowered[-1 if size < 5 else -2 :]
    alike = of_like_length(word, names)
    near = islice((name for name in alike if (low := name.lower()).startswith(head) or low.endswith(tail)), _COMPARED)
    # Of names that differ only in case, the one most like the word comes last, and so stays.
    ordered = sorted(near, key=lambda name: (sum(map(eq, name, word)), name))
    by_lowered = {name.lower(): name for name in ordered if name != word}
    if not by_lowered:
        return None
    swapped = (lowered[:at] + lowered[at + 1] + lowered[at] + lowered[at + 2 :] for at in range(size - 1))
    matches = [each for each in swapped if each in by_lowered and size > 2 and lowered not in by_lowered]
    if not matches:
        # No more letters can match than the word has among its own: a bound that is far cheaper than difflib's.
        others = dict.fromkeys(map(ord, lowered))
        sharing = (it for it in by_lowered if 2 * (len(it) - len(it.translate(others))) >= _CUTOFF * (len(it) + size))
        matches = get_close_matches(lowered, sharing, n=1, cutoff=_CUTOFF)
    return by_lowered[matches[0]] if matches else None


def did_you_mean(suggestion: str | None) -> str:
    return f"; did you mean '{suggestion}'?" if suggestion else ""


def slips_between(first: str, second: str) -> int:
    """How many letters must be added, dropped or changed, whatever their case. Two swapped letters count as two."""
    steps = SequenceMatcher(None, first.lower(), second.lower(), autojunk=False).get_opcodes()
    return sum(max(end - start, to - at) for kind, start, end, at, to in steps if kind != "equal")
