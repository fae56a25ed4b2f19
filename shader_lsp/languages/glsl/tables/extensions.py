"""The extensions that we understand, by their full names (`GL_EXT_ray_query`)."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from shader_lsp.languages.glsl.version import LanguageVersion
from shader_lsp.semantics.builtin_table import names_in, parse_tags, table_lines

_OBSOLETE = "GL_EXT_gpu_shader4"


@cache
def _table() -> dict[str, Mapping[str, str]]:
    table: dict[str, Mapping[str, str]] = {}
    for line, section in table_lines(Path(__file__).with_name("extensions.txt")):
        head, _, own_tags = line.partition(";")
        tags = parse_tags(f"{section} {own_tags}")
        table.update({f"GL_{name}": tags for name in names_in(head.strip())})
    return table


@cache
def names() -> Sequence[str]:
    return tuple(_table())


@cache
def _versions() -> dict[str, Mapping[str, str]]:
    lines = table_lines(Path(__file__).with_name("extension_versions.txt"))
    return {f"GL_{name}": parse_tags(section) for name, section in lines}


def lowest_version(name: str, is_es: bool) -> int | None:
    """None if the profile never has it."""
    lowest = _versions().get(name, {}).get("es" if is_es else "gl", "0")
    return None if lowest == "none" else int(lowest)


def works_in(name: str, version: LanguageVersion) -> bool:
    lowest = lowest_version(name, version.is_es)
    return not version.is_declared or (lowest is not None and version.number >= lowest)


def is_known(name: str) -> bool:
    return name in _table()


def is_vulkan_only(name: str) -> bool:
    return "vulkan" in _table().get(name, ())


def with_implied(name: str) -> frozenset[str]:
    """The extension, and all that enabling it also enables."""
    implied = _table().get(name, {}).get("implies")
    return frozenset([name]).union(*(with_implied(f"GL_{each}") for each in (names_in(implied) if implied else ())))


@cache
def macro_names(is_es: bool) -> Sequence[str]:
    """The extensions whose names are predefined as 1."""
    profile = "es" if is_es else "gl"
    return tuple(name for name, tags in _table().items() if profile in tags.get("macro", "").split("|"))


def best_for(candidates: Sequence[str], is_es: bool) -> str | None:
    """The extension to recommend, of several that bring one thing."""
    foreign = ("GL_ARB_", "GL_AMD_", "GL_3DL_", "GL_NV_gpu_shader5") if is_es else ("GL_OES_",)
    usable = [name for name in candidates if is_known(name) and not name.startswith((*foreign, _OBSOLETE))]
    usable = [name for name in usable if lowest_version(name, is_es) is not None]
    if not is_es:
        usable = [name for name in usable if _table()[name].get("macro") != "es"]
    return next(iter(usable), None)
