"""Judges whether two shaders that declare a struct of one name mean the same buffer. The name alone proves nothing."""

import re
from collections.abc import Set
from enum import Enum, auto
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from shader_lsp import languages
from shader_lsp.ide.drift.differences import STRUCTURED_BUFFER, Use, is_padding
from shader_lsp.semantics.analysis import Analysis
from shader_lsp.semantics.model.options import Stage
from shader_lsp.semantics.model.qualifiers import Storage
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.model.types import Opaque, innermost
from shader_lsp.source.text import Location

# Words that say what kind of thing a struct is, and nothing of what it holds.
_STOCK_WORDS = re.compile(
    r"(?:ubo|ssbo|cbuffer|cb|pc|uniform|buffer|buf|block|object|constant|const|push|root|param|parameter|arg|argument"
    r"|data|info|setting|config|option|global|local|input|output|in|out|storage|struct|type|shader|var|value|my|our"
    r"|per|draw|pass|scene|material|model|matrices|vert|vertex|frag|fragment|pixel|compute|pushconst|[a-z])s?"
)
_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+")


class Nearness(Enum):
    PIPELINE = auto()  # stages that the settings list together
    PORT = auto()  # one shader in two languages
    FOLDER = auto()
    WORKSPACE = auto()


class Holder(NamedTuple):
    """A struct in one shader's buffer."""

    use: Use
    place: Location  # of the struct's name
    memory: str  # "uniform", "storage" or "push"
    variable: str
    binding: tuple[int, int] | None
    is_filled: bool  # a compute stage can write it


def memory_of(block: Block) -> str:
    if block.kind == STRUCTURED_BUFFER or (block.variable and block.variable.qualifiers.storage is Storage.BUFFER):
        return "storage"
    return "push" if "push" in block.kind else "uniform"


def holder_of(use: Use, analysis: Analysis) -> Holder | None:
    block, place = use.block, analysis.declaration_of(use.struct)
    if place is None or block.variable is None:
        return None
    qualifiers, type_, memory = block.variable.qualifiers, innermost(block.variable.type), memory_of(block)
    is_read_only = type_.name == "StructuredBuffer" if isinstance(type_, Opaque) else "readonly" in qualifiers.flags
    computes = any(each.stage is Stage.COMPUTE for each in analysis.module.entry_points)
    binding = qualifiers.layout.get("binding")
    # An array that a nameless block holds is that buffer's name in the code.
    arrays = (each.name for each in block.struct.members if innermost(each.type) is use.struct)
    return Holder(
        use,
        place,
        memory,
        (block.variable.name or next(arrays, "")).lower(),
        None if binding is None else (qualifiers.layout.get("set") or 0, binding),
        memory == "storage" and computes and not is_read_only,
    )


@lru_cache(maxsize=1024)
def is_stock_name(name: str) -> bool:
    return all(_STOCK_WORDS.fullmatch(word.lower()) for word in _WORD.findall(name))


def telling_names(use: Use) -> set[str]:
    return {each.name for each in use.struct.members if not is_padding(each.name)}


def are_mostly_alike(ours: Set[str], theirs: Set[str]) -> bool:
    shared = len(ours & theirs)
    return shared >= 2 and shared * 3 >= max(len(ours), len(theirs)) * 2


@lru_cache(maxsize=256)
def port_folders(folder: str) -> list[str]:
    """`shaders/hlsl/sky` for `shaders/glsl/sky`."""
    parts = PurePath(folder).parts
    return [
        str(PurePath(*parts[:index], other, *parts[index + 1 :]))
        for index, part in enumerate(parts)
        if part in languages.NAMES
        for other in languages.NAMES
        if other != part
    ]


def port_name(path: str) -> str:
    """The same for `sky.vert` and `sky.vert.hlsl`."""
    stem, _, extension = (name := PurePath(path).name).rpartition(".")
    return stem if extension in languages.NAMES else name


def why_shared(ours: Holder, theirs: Holder, nearness: Nearness) -> str | None:
    """The evidence, for the user. None if there is too little."""
    if not are_mostly_alike(telling_names(ours.use), telling_names(theirs.use)):
        return None
    has_same_name = ours.variable == theirs.variable
    has_same_binding = ours.binding is not None and ours.binding == theirs.binding
    is_stock, is_filled = is_stock_name(ours.use.struct.name), ours.is_filled or theirs.is_filled
    if ours.memory != theirs.memory and not (is_filled and has_same_name and ours.variable):
        return None
    if nearness is Nearness.PORT:
        return "it is this shader in another language" if has_same_name or has_same_binding else None
    if nearness is Nearness.PIPELINE and has_same_binding:
        return "it is in the same pipeline, at the same binding"
    if nearness is Nearness.WORKSPACE:
        is_telling = not is_stock and len(telling_names(ours.use) & telling_names(theirs.use)) >= 3
        is_filled = is_telling and ours.is_filled != theirs.is_filled
    elif is_stock:
        is_filled = ours.is_filled != theirs.is_filled and has_same_name and bool(ours.variable)
    if is_filled:
        return "a compute stage fills the buffer"
    if is_stock or nearness is Nearness.WORKSPACE:
        return None
    if has_same_name and ours.variable:
        return "the buffer has the same name there"
    return "the buffer has the same binding there" if has_same_binding else None
