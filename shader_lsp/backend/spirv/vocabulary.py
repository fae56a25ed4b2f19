"""The numbers of SPIR-V's opcodes and enumerants, and what each needs. They are facts from Khronos's grammar."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from shader_lsp.backend.ir.model import UnsupportedError

Version = tuple[int, int]
NEVER: Version = (9, 9)  # in no version of the core


class Term(NamedTuple):
    number: int
    since: Version
    capabilities: tuple[str, ...]  # any one will do; for a capability, those that it implies
    extension: str


def parse_version(text: str) -> Version:
    major, minor = text.split(".")
    return int(major), int(minor)


@cache
def terms() -> dict[str, dict[str, Term]]:
    """By kind and name."""
    result: dict[str, dict[str, Term]] = {}
    section: dict[str, Term] = {}
    for line in Path(__file__).with_name("vocabulary.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = result[line.strip("[]")] = {}
        elif line and not line.startswith("#"):
            name, number, since, capabilities, extension = [*line.split(), "1.0", "-", "-"][:5]
            version = NEVER if since == "-" else parse_version(since)
            needed = () if capabilities == "-" else tuple(capabilities.split("|"))
            section[name] = Term(int(number), version, needed, extension.strip("-"))
    return result


def term(kind: str, name: str) -> Term:
    if (found := terms()[kind].get(name)) is None:
        raise UnsupportedError(f"the SPIR-V {kind} '{name}'")
    return found
