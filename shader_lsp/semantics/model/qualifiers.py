"""What a declaration says of a variable or member besides its type."""

from collections.abc import Mapping
from dataclasses import field
from enum import Enum

from shader_lsp.source.immutable import immutable


class Storage(Enum):
    """Where a variable lives. The values are the words of the tree view."""

    LOCAL = "temp"
    PRIVATE = "global"
    CONSTANT = "const"
    IN_PARAMETER = "in parameter"
    OUT_PARAMETER = "out parameter"
    INOUT_PARAMETER = "inout parameter"
    INPUT = "in"
    OUTPUT = "out"
    UNIFORM = "uniform"
    BUFFER = "buffer"
    WORKGROUP = "shared"
    TASK_PAYLOAD = "taskPayloadSharedEXT"
    RAY_PAYLOAD = "rayPayloadEXT"
    INCOMING_RAY_PAYLOAD = "rayPayloadInEXT"
    HIT_ATTRIBUTE = "hitAttributeEXT"
    CALLABLE_DATA = "callableDataEXT"
    INCOMING_CALLABLE_DATA = "callableDataInEXT"
    HIT_OBJECT_ATTRIBUTE = "hitObjectAttributeEXT"
    TILE_IMAGE = "tileImageEXT"

    __hash__ = object.__hash__  # Enum's own is written in Python


@immutable()
class Qualifiers:
    """All languages use GLSL's words in `flags` and `layout`, so that what follows the checker needs only one set.

    `flags`: "const" (read-only), "flat", "centroid", "invariant", "readonly", "coherent", "patch" and so on.
    `layout`: "location", "set", "binding", "offset", "align", "size", "constant_id" and so on with their numbers;
    "row_major", "column_major", "push_constant", "std430" or an image format with None.
    """

    storage: Storage = Storage.LOCAL
    precision: str = ""
    flags: frozenset[str] = frozenset()
    layout: Mapping[str, int | None] = field(default_factory=dict)
    builtin: str = ""  # the name that SPIR-V gives a built-in input or output: "Position", "FragCoord"
    semantic: str = ""  # HLSL's, as written


NO_QUALIFIERS = Qualifiers()
WRITTEN_PARAMETERS = (Storage.OUT_PARAMETER, Storage.INOUT_PARAMETER)
