"""The structs and blocks that a file declares, from its text alone, so that few files need an analysis."""

import re
from typing import NamedTuple

from shader_lsp.source.text import SourceFile
from shader_lsp.workspace.files.names import language_from_name
from shader_lsp.workspace.planning.language_detection import code_of

_HEAD = re.compile(r"(?:struct|uniform|buffer)\s+(?:alignas\s*\(\w*\)\s*)?(\w+)\s*(?::[^{};]{0,80})?\{([^{}]*)")
_DECLARED = re.compile(r"[\w>,]\s+(\w+)(?=\s*[;,\[:])|\b(\w+)(?=\s*:)")
_LENGTH = re.compile(r"[\[,]\s*([A-Za-z_]\w*)\s*[\]>]")
# The 32-bit types of the three languages; the groups hold the sizes.
_PLAIN_TYPE = re.compile(
    r"\b(?:[iu]?vec([234])(?:[fiu]|<[fiu]32>)?|(?:float|u?int)([234])?|[fiu]32|(mat4|mat4x4(?:f|<f32>)?|float4x4))(?![\w<])"
)
_LAYOUT_WORDS = ("std140", "std430", "scalar", "row_major", "pack_matrix")
_COMPUTE_WORDS = ("local_size_", "numthreads", "NumThreads", "@compute")
_MOST_LENGTHS = 4


class Declared(NamedTuple):
    members: frozenset[str]  # their names, and perhaps a few other words
    shape: int  # equal for two that surely have one layout
    outline: int  # equal for two with the same members, whatever their languages and rules
    may_compute: bool  # its file may hold a compute stage


def member_names(code: str) -> list[str]:
    return [one or other for one, other in _DECLARED.findall(code)]


def structs_declared_in(file: SourceFile) -> dict[str, Declared]:
    """By name. One with directives among its members is left out: its layout depends on how it is built."""
    if not _HEAD.search(file.text):
        return {}
    code, found = code_of(file), dict[str, Declared | None]()
    context = language_from_name(file.path), *(word in code for word in _LAYOUT_WORDS)
    may_compute = any(word in code for word in _COMPUTE_WORDS)
    for name, body in _HEAD.findall(code):
        if name in found or "#" in body:
            found[name] = None
            continue
        lengths = tuple(_definition(each, code) for each in _LENGTH.findall(body)[:_MOST_LENGTHS])
        shape = hash(("".join(body.split()), context, lengths))
        names = member_names(body)
        found[name] = Declared(frozenset(names), shape, _outline(body, names, lengths), may_compute)
    return {name: each for name, each in found.items() if each}


def _outline(body: str, names: list[str], lengths: tuple[str, ...]) -> int:
    plain, known = _PLAIN_TYPE.sub(lambda each: f" T{16 if each[3] else each[1] or each[2] or 1} ", body), set(names)
    words = (word for word in re.findall(r"\w+", plain) if word not in known)
    return hash((tuple(names), tuple(words), tuple(re.findall(r"\b\d+", " ".join(lengths)))))


def _definition(name: str, code: str) -> str:
    """The line that first names a constant."""
    start = code.find(name)
    return code[start : start + 80].partition("\n")[0]
