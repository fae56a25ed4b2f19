"""Turns a shader's names into identifiers of the host's language."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from pathlib import PurePath
from typing import NamedTuple

_FOREIGN = re.compile(r"[^A-Za-z0-9_]+")
_WORD_END = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])")


class Names:
    """One namespace, in which no identifier is given twice."""

    def __init__(self, *reserved: Container[str]) -> None:
        self._reserved = reserved
        self._taken: set[str] = set()

    def inner(self, *reserved: Container[str]) -> "Names":
        """The namespace of a type's fields."""
        return Names(*self._reserved, *reserved)

    def new(self, wanted: str) -> str:
        stem = "_".join(filter(None, _FOREIGN.split(wanted))) or "unnamed"
        # C keeps these for the compiler, Python mangles them, and `_` alone is a pattern in Rust.
        if re.match(r"\d|__|_[A-Z]|_$", stem):
            stem = f"X{stem}" if stem.isupper() else f"x{stem}"
        if any(stem in each for each in self._reserved):
            stem += "_"
        name, count = stem, 1
        while name in self._taken:
            count += 1
            name = f"{stem.removesuffix('_')}_{count}"
        self._taken.add(name)
        return name


def words_of(name: str) -> tuple[str, ...]:
    """`viewProjLH`, `view_proj_lh` and `ViewProjLH` have the same words."""
    return tuple(word.lower() for word in _WORD_END.sub(" ", name).replace("_", " ").replace("-", " ").split())


def stem_of(path: str) -> str:
    """Empty for standard input."""
    return PurePath(path).name.lstrip(".-").partition(".")[0]


class Claim(NamedTuple):
    """The name that a definition wants, with its layout rule and the path of the first shader that has it."""

    name: str
    rule: str
    shader: str


_SUFFIXES: tuple[Callable[[Claim], str], ...] = (
    lambda claim: claim.rule,
    lambda claim: stem_of(claim.shader),
    lambda claim: PurePath(claim.shader).name,
    lambda claim: f"{PurePath(claim.shader).parent.name}_{stem_of(claim.shader)}",
    lambda claim: f"{PurePath(claim.shader).parent.name}_{PurePath(claim.shader).name}",
    lambda claim: f"{PurePath(claim.shader).name}_{claim.rule}",
)


def clash_suffixes(claims: Sequence[Claim]) -> dict[int, str]:
    """For each claim that has rivals, by its index: the first kind of suffix that best tells them apart."""
    rivals: dict[str, dict[int, Claim]] = defaultdict(dict)
    for index, claim in enumerate(claims):
        rivals[claim.name][index] = claim
    result: dict[int, str] = {}
    for group in (each for each in rivals.values() if len(each) > 1):
        ways = [{index: way(claim) for index, claim in group.items()} for way in _SUFFIXES]
        result |= max(ways, key=lambda suffixes: len(set(suffixes.values())))
    return result
