"""Turns a shader's names into identifiers of the host's language."""

import re
from collections.abc import Container

_FOREIGN = re.compile(r"[^A-Za-z0-9_]+")


class Names:
    """One namespace, in which no identifier is given twice."""

    def __init__(self, *reserved: Container[str]) -> None:
        self._reserved = reserved
        self._taken: set[str] = set()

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
