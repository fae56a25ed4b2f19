"""Turns a shader's names into identifiers of the host's language."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import takewhile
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


def paths_apart(paths: Sequence[str]) -> list[tuple[str, ...]]:
    """The parts of each without the folders that all share, whose names differ from one checkout to the next."""
    levels = zip(*(PurePath(each).parent.parts for each in paths), strict=False)
    shared = len([*takewhile(lambda folders: len(set(folders)) == 1, levels)])
    return [PurePath(each).parts[shared:] for each in paths]


def _suffixes(rule: str, parts: tuple[str, ...]) -> tuple[str, ...]:
    """From the shortest."""
    stem = stem_of(parts[-1])
    return rule, stem, parts[-1], "_".join((*parts[-2:-1], stem)), "_".join(parts), "_".join((*parts, rule))


def clash_suffixes(claims: Sequence[Claim]) -> dict[int, str]:
    """For each claim that has rivals, by its index: the first kind of suffix that best tells them apart."""
    rivals: dict[str, dict[int, Claim]] = defaultdict(dict)
    for index, claim in enumerate(claims):
        rivals[claim.name][index] = claim
    result: dict[int, str] = {}
    for group in (each for each in rivals.values() if len(each) > 1):
        places = paths_apart([claim.shader for claim in group.values()])
        kinds = zip(*map(_suffixes, (claim.rule for claim in group.values()), places), strict=True)
        result.update(zip(group, max(kinds, key=lambda suffixes: len(set(suffixes))), strict=True))
    return result
